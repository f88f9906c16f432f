//! Debug lines in world coordinates, over everything. They are no node, so they are never saved,
//! duplicated or found among a user's children.

use godot::classes::RenderingServer;
use godot::prelude::*;
use surefoot_platformer::geometry::{Up, Vec2};

use super::convert::to_engine;

/// Separate segments, each with a colour.
#[derive(Default)]
pub struct Lines {
    points: Vec<Vector2>,
    colors: Vec<Color>,
    up: Up,
}

/// A canvas item to draw debug lines on, which is freed with this value.
pub struct Overlay {
    item: Rid,
}

impl Lines {
    /// For lines that are given in the frame of `up`.
    pub fn in_frame(up: Up) -> Self {
        Self {
            up,
            ..Self::default()
        }
    }

    pub fn add(&mut self, line: &[Vec2], color: Color) {
        for pair in line.windows(2) {
            (self.points).extend(pair.iter().map(|it| to_engine(self.up.to_world(*it))));
            self.colors.push(color);
        }
    }
}

impl Overlay {
    pub fn new(canvas: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let item = server.canvas_item_create();
        server.canvas_item_set_parent(item, canvas);
        server.canvas_item_set_z_index(item, RenderingServer::CANVAS_ITEM_Z_MAX);
        Self { item }
    }

    pub fn clear(&mut self) {
        RenderingServer::singleton().canvas_item_clear(self.item);
    }

    /// A negative width is one pixel of the screen at any zoom.
    pub fn draw(&mut self, lines: &Lines, width: f32) {
        if !lines.points.is_empty() {
            let points = PackedVector2Array::from(&lines.points[..]);
            let colors = PackedColorArray::from(&lines.colors[..]);
            let mut server = RenderingServer::singleton();
            server
                .canvas_item_add_multiline_ex(self.item, &points, &colors)
                .width(width)
                .done();
        }
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.item);
    }
}
