//! The stops of moving platforms: always drawn, and dragged when the platform is selected.

use std::sync::Arc;

use godot::prelude::*;
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::terrain::Terrain;

use super::canvas::{BAD, Canvas, GOOD, Gesture, Pointer};
use super::edited_scene;
use crate::platformer::body_shape::BodyShape;
use crate::platformer::scene::moving_platform::MovingPlatform2D;
use crate::support::convert::{to_core, to_engine};
use crate::support::node_ref::NodeRef;

const ROUTE_COLOR: Color = Color::from_rgb(0.75, 0.65, 1.0);

/// The handles on the stops of moving platforms, and the drag in progress.
#[derive(Default)]
pub struct Stops {
    platforms: Vec<NodeRef<MovingPlatform2D>>,
    drag: Option<Drag>,
}

struct Drag {
    platform: NodeRef<MovingPlatform2D>,
    stop: usize,
    before: PackedVector2Array,
    /// Where the handle and the mouse were at the press.
    handle: Vec2,
    grip: Vec2,
}

impl Stops {
    pub fn find_platforms(&mut self) {
        let platforms = edited_scene::nodes()
            .into_iter()
            .filter_map(|it| it.try_cast().ok());
        self.platforms = platforms.map(|it| NodeRef::new(Some(&it))).collect();
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let selected = edited_scene::selected::<MovingPlatform2D>();
        for mut platform in self.platforms.iter().filter_map(NodeRef::get) {
            if platform.is_visible_in_tree() {
                let is_selected = selected.as_ref() == Some(&platform);
                draw_platform(&mut platform, is_selected, canvas);
            }
        }
    }

    /// Says whether the event was for a stop.
    pub fn handle(&mut self, pointer: &Pointer) -> bool {
        if pointer.gesture == Gesture::Press {
            self.drag = Drag::begin(pointer);
        }
        let Some((drag, mut platform)) =
            (self.drag.as_ref()).and_then(|it| Some((it, it.platform.get()?)))
        else {
            return false;
        };
        match pointer.gesture {
            Gesture::Press => return true,
            Gesture::Move => {
                let stops = drag.stops_for(&mut platform, pointer);
                platform.set("stops", &stops.to_variant());
                return true;
            }
            Gesture::Cancel => platform.set("stops", &drag.before.to_variant()),
            Gesture::Release => {
                let values = [drag.before.to_variant(), platform.get("stops")];
                if values[0] != values[1] {
                    let name = format!("Move Stop {}", drag.stop);
                    edited_scene::record_property(&name, &platform.upcast(), "stops", values);
                }
            }
        }
        self.drag = None;
        true
    }
}

impl Drag {
    fn begin(pointer: &Pointer) -> Option<Self> {
        let mut platform =
            edited_scene::selected::<MovingPlatform2D>().filter(|it| it.is_visible_in_tree())?;
        let handles = handles(&mut platform);
        let stop = pointer.grab(&handles)?;
        let before = platform.bind().get_stops();
        Some(Self {
            platform: NodeRef::new(Some(&platform)),
            stop,
            before,
            handle: handles[stop],
            grip: pointer.position,
        })
    }

    fn stops_for(
        &self,
        platform: &mut Gd<MovingPlatform2D>,
        pointer: &Pointer,
    ) -> PackedVector2Array {
        let shift = pointer.shift_from(self.grip);
        let width = platform.bind_mut().get_width();
        let dock = terrain_of(platform)
            .filter(|_| !pointer.is_control_down)
            .and_then(|terrain| terrain.dock_near(self.handle + shift, width, pointer.reach));
        let shift = dock.map_or(shift, |dock| dock - self.handle);
        // Stops are in the coordinates of the node's position.
        let to_parent = platform.get_transform() * platform.get_global_transform().affine_inverse();
        let mut stops = self.before.clone();
        stops[self.stop] += to_parent.basis_xform(to_engine(shift));
        stops
    }
}

fn draw_platform(platform: &mut Gd<MovingPlatform2D>, is_selected: bool, canvas: &mut Canvas) {
    let (handles, terrain) = (handles(platform), terrain_of(platform));
    let is_loop = platform.bind().is_loop() && handles.len() > 2;
    let next = handles
        .iter()
        .skip(1)
        .chain(handles.first().filter(|_| is_loop));
    for (from, to) in handles.iter().zip(next) {
        canvas.dashes(*from, *to, ROUTE_COLOR);
    }
    let deck = BodyShape::of(&platform.clone().upcast()).map(|it| it.outline);
    let width = platform.bind_mut().get_width();
    for (stop, at) in handles.into_iter().enumerate() {
        let color = match &terrain {
            Some(terrain) if terrain.is_dock(at, width, u32::MAX) => GOOD,
            Some(_) => BAD,
            None => ROUTE_COLOR,
        };
        if let Some(deck) = &deck {
            let deck = deck.translated(at + Vec2::Y * deck.bounds().size().y);
            canvas.line(&[deck.points(), &deck.points()[..1]].concat(), color);
        }
        canvas.handle(at, &stop.to_string(), color, is_selected);
    }
}

/// The deck's top centre at each stop.
fn handles(platform: &mut Gd<MovingPlatform2D>) -> Vec<Vec2> {
    let mut platform = platform.bind_mut();
    // This measures the deck anew.
    platform.get_width();
    (0..platform.get_stop_count())
        .map(|stop| to_core(platform.get_stop_position(stop)))
        .collect()
}

/// The cell size of the graph whose agents may ride the platform.
fn terrain_of(platform: &Gd<MovingPlatform2D>) -> Option<Arc<Terrain>> {
    let id = platform.instance_id().to_i64() as u64;
    (edited_scene::graphs().iter())
        .filter_map(|graph| graph.bind().last_review().terrain.clone())
        .find(|terrain| terrain.platforms().iter().any(|it| it.id == id))
}
