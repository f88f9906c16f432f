//! How graphs and paths look with `debug_draw` on.

use std::sync::Arc;

use godot::prelude::*;
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::terrain::Kind;
use surefoot_platformer::{Graph, LinkId, LinkKind, NavigationLayers, Path, SurfaceId};

use super::NavGraph2D;
use crate::support::overlay::{Lines, Overlay};

/// Cells.
const SURFACE_WIDTH: f64 = 0.1;
const PATH_WIDTH: f64 = 0.12;
/// Seconds of its launch that a spring's line shows.
const SPRING_ARROW: f64 = 0.05;
const MOVES_COLOR: Color = Color::from_rgb(1.0, 1.0, 1.0);
const MAX_CHEVRONS: f64 = 1000.0;
const HAZARD_COLOR: Color = Color::from_rgb(1.0, 0.2, 0.2);
const ZONE_COLOR: Color = Color::from_rgb(0.2, 0.9, 0.9);
const SHADE_COLOR: Color = Color::from_rgba(0.85, 0.2, 0.55, 0.35);
const DIM_COLOR: Color = Color::from_rgb(0.62, 0.62, 0.68);

impl NavGraph2D {
    pub(super) fn redraw(&mut self) {
        // The cache keeps the graph of a profile for a while after an edit.
        let in_use = (self.cache.handles()).filter(|it| Arc::strong_count(it) > 1);
        let graph = self
            .listed
            .iter()
            .chain(in_use)
            .chain(self.cache.handles())
            .find_map(|handle| handle.graph());
        let is_shown = self.debug_draw && self.base().is_inside_tree();
        self.overlay = graph.filter(|_| is_shown).map(|graph| {
            let mut overlay = Overlay::new(self.base().get_canvas());
            draw_graph(
                &self.links.lay_over(graph, NavigationLayers(u32::MAX)),
                &mut overlay,
            );
            overlay
        });
    }
}

pub fn draw_graph(graph: &Graph, overlay: &mut Overlay) {
    draw_graph_lit(graph, |_| true, overlay);
}

/// Surfaces that are not lit are grey, and so are the links that leave them.
pub fn draw_graph_lit(graph: &Graph, is_lit: impl Fn(SurfaceId) -> bool, overlay: &mut Overlay) {
    let [mut surfaces, mut links] = [graph.walker().up(); 2].map(Lines::in_frame);
    for surface in graph.surfaces() {
        let kind = match surface {
            _ if graph.is_ladder(surface) => LinkKind::Climb,
            _ if graph.is_face(surface) => LinkKind::Crawl,
            _ if graph.is_platform(surface) => LinkKind::Ride,
            _ if graph.is_low(surface) => LinkKind::Crouch,
            _ => LinkKind::Walk,
        };
        let is_lit = is_lit(surface);
        surfaces.add(
            graph.line(surface),
            if is_lit { color(kind) } else { DIM_COLOR },
        );
        for link in graph.exits(surface) {
            links.add(
                &graph.link_track(link),
                if is_lit {
                    link_color(graph, link).with_alpha(0.55)
                } else {
                    DIM_COLOR.with_alpha(0.25)
                },
            );
        }
    }
    let outline = |points: &[Vec2]| [points, &points[..1]].concat();
    for hazard in graph
        .terrain()
        .pieces()
        .filter(|piece| piece.kind == Kind::Hazard)
        .filter(|piece| graph.terrain().knows_of(piece.shape.bounds()))
    {
        surfaces.add(&outline(hazard.shape.points()), HAZARD_COLOR);
    }
    for shape in graph.terrain().zones().iter().flat_map(|it| &it.shapes) {
        surfaces.add(&outline(shape.points()), ZONE_COLOR);
    }
    if let Some(room) = graph.terrain().room() {
        links.add(&outline(&room.corners()), DIM_COLOR);
    }
    for piece in graph.terrain().pieces() {
        if let Kind::Spring { velocity: [x, y] } = piece.kind {
            let center = piece.shape.bounds().center();
            let tip = center + Vec2::new(x.into(), y.into()) * SPRING_ARROW;
            surfaces.add(&outline(piece.shape.points()), color(LinkKind::Spring));
            surfaces.add(&[center, tip], color(LinkKind::Spring));
        }
    }
    for belt in graph.terrain().belts() {
        // A chevron for each cell, which points the way that it runs.
        let cell = graph.terrain().cell_size();
        let count = (belt.area.size().x / cell).ceil().min(MAX_CHEVRONS);
        for index in 0..count as usize {
            let x = belt.area.min.x + belt.area.size().x * (index as f64 + 0.5) / count;
            let (tip, wing) = (Vec2::new(x, belt.area.min.y + 0.3 * cell), 0.15 * cell);
            let back = tip - Vec2::X * wing.copysign(belt.speed);
            surfaces.add(
                &[back - Vec2::Y * wing, tip, back + Vec2::Y * wing],
                color(LinkKind::Ride),
            );
        }
    }
    for mover in graph.terrain().movers() {
        let color = if mover.is_hazard() {
            HAZARD_COLOR
        } else {
            color(LinkKind::Ride)
        };
        mover
            .track()
            .iter()
            .for_each(|line| surfaces.add(line, color));
        links.add(&outline(&mover.sweep().corners()), color);
    }
    for ladder in graph.terrain().ladders() {
        links.add(&outline(&ladder.corners()), color(LinkKind::Climb));
    }
    overlay.draw(&links, -1.0);
    overlay.draw(
        &surfaces,
        (SURFACE_WIDTH * graph.terrain().cell_size()) as f32,
    );
}

/// Tints the space that a body takes up on each of `surfaces`.
pub fn shade(graph: &Graph, surfaces: &[SurfaceId], overlay: &mut Overlay) {
    let (mut lines, height) = (
        Lines::in_frame(graph.walker().up()),
        graph.walker().size().y,
    );
    for surface in surfaces {
        let middles = graph
            .line(*surface)
            .iter()
            .map(|it| *it - Vec2::Y * height / 2.0);
        lines.add(&middles.collect::<Vec<_>>(), SHADE_COLOR);
    }
    overlay.draw(&lines, height as f32);
}

pub fn draw_path(path: &Path, cell_size: f64, overlay: &mut Overlay) {
    let mut lines = Lines::default();
    for (pair, kind) in path.points.windows(2).zip(&path.kinds) {
        lines.add(pair, color(*kind).lerp(Color::WHITE, 0.5));
    }
    overlay.draw(&lines, (PATH_WIDTH * cell_size) as f32);
}

fn link_color(graph: &Graph, link: LinkId) -> Color {
    let kind = graph.link_kind(link);
    if graph.has_moves(link) && kind != LinkKind::Spring {
        MOVES_COLOR
    } else {
        color(kind)
    }
}

pub fn color(kind: LinkKind) -> Color {
    match kind {
        LinkKind::Walk => Color::from_rgb(0.3, 0.95, 0.45),
        LinkKind::Jump => Color::from_rgb(1.0, 0.85, 0.2),
        LinkKind::Fall => Color::from_rgb(0.3, 0.75, 1.0),
        LinkKind::Drop => Color::from_rgb(1.0, 0.4, 0.85),
        LinkKind::Climb => Color::from_rgb(1.0, 0.55, 0.15),
        LinkKind::Crouch => Color::from_rgb(0.75, 0.6, 0.35),
        LinkKind::Spring => Color::from_rgb(0.75, 1.0, 0.1),
        LinkKind::Ride => Color::from_rgb(0.65, 0.5, 1.0),
        LinkKind::Crawl => Color::from_rgb(0.1, 0.75, 0.65),
        LinkKind::Custom => Color::from_rgb(1.0, 0.7, 0.6),
    }
}
