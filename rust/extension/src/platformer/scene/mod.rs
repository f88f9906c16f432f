//! Reads a scene's colliders into plain data for the core.

mod figure;
mod shapes;
mod tiles;

pub use figure::Figure;

use godot::classes::{
    CharacterBody2D, PhysicsBody2D, PhysicsServer2D, RigidBody2D, StaticBody2D, TileMapLayer,
    Viewport,
};
use godot::prelude::*;
use surefoot_platformer::geometry::{Convex, shapes::sides_for};
use surefoot_platformer::terrain::{Boundary, Kind, Level, Piece};

use crate::support::convert::transform_to_core;
use shapes::Geometry;

const IGNORE_GROUP: &str = "nav_ignore";
/// Pixels, where there are no tiles to go by.
pub const DEFAULT_CELL_SIZE: f64 = 16.0;

/// What to read.
pub struct Source {
    pub root: Gd<Node>,
    pub ignored: Vec<Gd<Node>>,
    /// Zero takes it from the tiles.
    pub cell_size: f64,
    /// Whether the graph itself is running. Bodies that are disabled along with it still count.
    pub is_running: bool,
}

#[derive(Default)]
pub struct Reading {
    pub level: Level,
    pub characters: Vec<Gd<CharacterBody2D>>,
    /// Colliders that were left out for having numbers that are not finite.
    pub broken: Vec<Gd<Node>>,
    /// The cell count and cell width of the layer with the most cells.
    largest_layer: Option<(usize, f64)>,
}

impl Source {
    /// Scene tiles' scripts may run in here, so the caller must not hold a borrow that they need.
    pub fn read(&self) -> Reading {
        let mut reading = Reading::default();
        let ignore_group = StringName::from(IGNORE_GROUP);
        let world = self
            .root
            .get_viewport()
            .and_then(|viewport| viewport.find_world_2d());
        let mut pending = vec![self.root.clone()];
        while let Some(node) = pending.pop() {
            let is_gone = !node.is_instance_valid()
                || !node.is_inside_tree()
                || node.is_queued_for_deletion();
            if is_gone || node.is_in_group(&ignore_group) || self.ignored.contains(&node) {
                continue;
            }
            match_class! { node.clone(),
                mut layer @ TileMapLayer => {
                    tiles::instantiate_scenes(&mut layer);
                    reading.add_tiles(&layer);
                },
                character @ CharacterBody2D => {
                    // Whatever a character carries moves with it.
                    reading.characters.push(character);
                    continue;
                },
                body @ StaticBody2D => self.add_body(body.upcast(), &mut reading),
                body @ RigidBody2D => if body.is_freeze_enabled() {
                    self.add_body(body.upcast(), &mut reading);
                },
                viewport @ Viewport => if viewport.find_world_2d() != world {
                    continue;
                },
                _ => {},
            }
            // A TileMap keeps its layers as internal children.
            pending.extend(
                node.get_children_ex()
                    .include_internal(true)
                    .done()
                    .iter_shared(),
            );
        }
        let from_tiles = reading
            .largest_layer
            .map_or(DEFAULT_CELL_SIZE, |(_, width)| width);
        reading.level.cell_size = if self.cell_size == 0.0 {
            from_tiles
        } else {
            self.cell_size
        };
        reading
    }

    fn add_body(&self, body: Gd<PhysicsBody2D>, reading: &mut Reading) {
        let is_in_physics = PhysicsServer2D::singleton()
            .body_get_space(body.get_rid())
            .is_valid();
        if is_in_physics || !self.is_running {
            reading.add_body(body);
        }
    }
}

impl Reading {
    fn add_tiles(&mut self, layer: &Gd<TileMapLayer>) {
        if !layer.get_global_transform().is_finite() {
            return self.broken.push(layer.clone().upcast());
        }
        if let Some((tiles, width)) =
            tiles::read(layer).filter(|(tiles, _)| !tiles.cells.is_empty())
        {
            if self
                .largest_layer
                .is_none_or(|(cells, _)| tiles.cells.len() >= cells)
            {
                self.largest_layer = Some((tiles.cells.len(), width));
            }
            self.level.tile_layers.push(tiles);
        }
    }

    fn add_body(&mut self, body: Gd<PhysicsBody2D>) {
        let layers = body.get_collision_layer();
        let transform = transform_to_core(body.get_global_transform());
        let mut is_broken = false;
        for shape in shapes::read(&body.clone().upcast(), transform, sides_for) {
            let kind = shape.one_way_margin.map_or(Kind::Solid, |margin| {
                Kind::one_way(&shape.transform, margin)
            });
            match shape.geometry {
                Geometry::Parts(parts) => {
                    for shape in parts.into_iter().map(Convex::hull) {
                        is_broken |= shape.is_none();
                        self.level.pieces.extend(shape.map(|shape| Piece {
                            shape,
                            kind,
                            layers,
                        }));
                    }
                }
                Geometry::HalfPlane { point, normal }
                    if point.is_finite() && normal.is_normalized() =>
                {
                    self.level.boundaries.push(Boundary {
                        point,
                        normal,
                        kind,
                        layers,
                    });
                }
                Geometry::HalfPlane { .. } => is_broken = true,
            }
        }
        self.broken.extend(is_broken.then(|| body.upcast()));
    }
}
