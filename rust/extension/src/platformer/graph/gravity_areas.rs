//! Agents fall by their profile and their body's up. An area that overrides gravity does not move them,
//! which its user is told.

use godot::classes::Area2D;
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Span, shapes::sides_for};

use super::NavGraph2D;
use crate::platformer::body_shape::shapes::{self, Geometry, Segments};
use crate::support::convert::transform_to_core;
use crate::support::warnings;

const OVERRIDES_GRAVITY: &str = "it overrides gravity where agents go, and they ignore that. Set their body's up_direction or their profile's gravity from a script, or put the area in the group nav_ignore";

impl NavGraph2D {
    /// Warns of each area that has been seen to override gravity since the last call, if agents go there.
    pub(super) fn check_gravity_areas(&mut self) {
        let is_settled = self.is_baked && !self.cache.is_baking();
        let watcher = self.watcher.as_mut().filter(|_| is_settled);
        for area in watcher
            .map(|it| it.take_gravity_areas())
            .unwrap_or_default()
        {
            let bounds = bounds_of(&area);
            let mut graphs = self.cache.handles().filter_map(|it| it.graph());
            if graphs.any(|it| it.leads_into(bounds)) {
                // Once for all copies of a scene, which a game may spawn without end.
                let (scene, node) = (area.get_scene_file_path(), area.upcast());
                let name = if scene.is_empty() {
                    warnings::label(&node).to_string()
                } else {
                    scene.to_string()
                };
                (self.warnings).once(&node, &format!("gravity {name}"), OVERRIDES_GRAVITY);
            }
        }
    }
}

fn bounds_of(area: &Gd<Area2D>) -> Aabb {
    let transform = transform_to_core(area.get_global_transform());
    let placed = shapes::read(
        &area.clone().upcast(),
        transform,
        sides_for,
        Segments::Hollow,
    );
    let bounds = placed.into_iter().map(|shape| match shape.geometry {
        Geometry::Parts(parts) => Aabb::around(parts.into_iter().flatten()),
        Geometry::HalfPlane { .. } => Aabb::new(Span::ALL, Span::ALL),
    });
    bounds.fold(Aabb::EMPTY, Aabb::union)
}
