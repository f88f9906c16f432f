//! What one node adds to a level.

use godot::classes::{
    Area2D, CollisionObject2D, PhysicsServer2D, RigidBody2D, StaticBody2D, TileMapLayer,
};
use godot::prelude::*;
use surefoot_platformer::geometry::{Convex, Transform, Vec2, shapes::sides_for};
use surefoot_platformer::limits;
use surefoot_platformer::terrain::{Belt, Boundary, Kind, Level, Piece, Zone};

use super::spring::NavSpring2D;
use super::zone::NavZone2D;
use super::{Role, ScanSettings, exceptions, platforms, tiles};
use crate::platformer::body_shape::shapes::{self, Geometry, PlacedShape, Segments};
use crate::support::convert::transform_to_core;

/// The terrain, ladders and platforms of one node.
#[derive(Default, PartialEq)]
pub struct LevelPart {
    /// For a tile layer, with the width of its tiles as the cell size.
    pub level: Level,
    /// The physics layers of its ladders' solid colliders, and those of all its others.
    pub ladder_layers: u32,
    pub other_layers: u32,
    /// Where it is, if it is something that should stay there.
    pub place: Option<Transform>,
    /// Why it is left out, and the fix.
    pub problem: Option<String>,
    /// The atlas coordinates of tiles whose overrides disagree with their colliders.
    pub disputed_tiles: Vec<Vector2i>,
    /// The bodies that it has collision exceptions for.
    pub exceptions: Vec<InstanceId>,
    pub tile_cache: tiles::TileCache,
}

impl LevelPart {
    /// An earlier reading, `before`, only saves time. A platform's script runs in here.
    pub fn read(node: &Gd<Node>, source: &ScanSettings, before: Option<&tiles::TileCache>) -> Self {
        let mut part = Self {
            tile_cache: before.cloned().unwrap_or_default(),
            ..Self::default()
        };
        if !node.is_inside_tree() {
            return part;
        }
        match source.role_of(node) {
            Role::Ignored => {}
            Role::Platform => match platforms::read(node) {
                Ok(platform) => part.level.platforms.extend(platform),
                Err(problem) => part.problem = Some(problem),
            },
            role => {
                if let Ok(node) = node.clone().try_cast() {
                    part.add_node(&node, role, source);
                }
            }
        }
        if part.level != Level::default()
            && let Ok(body) = Gd::try_from_instance_id(node.instance_id_unchecked())
        {
            part.exceptions = exceptions::of(&body);
        }
        part
    }

    /// The colliders and hazards of `node`, in a `role`, also while its shapes are all disabled.
    pub(super) fn read_even_if_off(node: &Gd<Node2D>, role: Role, source: &ScanSettings) -> Self {
        let mut part = Self::default();
        part.add_node(node, role, source);
        let object = node.clone().try_cast::<CollisionObject2D>().ok();
        let collides = node.is_class("StaticBody2D");
        if let Some(object) =
            object.filter(|_| part.level == Level::default() && (collides || role == Role::Hazard))
        {
            let transform = transform_to_core(node.get_global_transform());
            let placed = shapes::read_all(&object, transform, sides_for, Segments::Filled);
            part.add_placed(&object, placed, role, collides);
        }
        part
    }

    /// The level that `parts` make for a body that passes through the nodes in `excepted`. Their
    /// ladders and hazards still count.
    pub fn join(parts: &[(InstanceId, Self)], cell_size: f64, excepted: &[InstanceId]) -> Level {
        let mut level = Level {
            cell_size,
            ..Level::default()
        };
        for (id, Self { level: part, .. }) in parts {
            let collides = !excepted.contains(id);
            let counts = |kind: Kind| collides || kind.is_keep_out();
            level.tile_layers.extend_from_slice(&part.tile_layers);
            level
                .pieces
                .extend(part.pieces.iter().filter(|it| counts(it.kind)).cloned());
            level
                .boundaries
                .extend(part.boundaries.iter().filter(|it| counts(it.kind)).cloned());
            level.ladders.extend_from_slice(&part.ladders);
            level.belts.extend(part.belts.iter().filter(|_| collides));
            level
                .movers
                .extend(part.movers.iter().filter(|_| collides).cloned());
            level.zones.extend_from_slice(&part.zones);
            level
                .platforms
                .extend(part.platforms.iter().filter(|_| collides).cloned());
        }
        level.movers.sort_by_key(|mover| mover.node);
        level.platforms.sort_by_key(|platform| platform.id);
        level
    }

    /// Adds a block of a tile layer.
    pub(super) fn include(&mut self, block: &Self) {
        let (all, own) = (&mut self.level, &block.level);
        all.tile_layers.extend_from_slice(&own.tile_layers);
        all.ladders.extend_from_slice(&own.ladders);
        all.belts.extend_from_slice(&own.belts);
        self.ladder_layers |= block.ladder_layers;
        self.other_layers |= block.other_layers;
        self.disputed_tiles.extend_from_slice(&block.disputed_tiles);
    }

    /// Notes the layers of a collider.
    pub(super) fn count(&mut self, kind: Kind, layers: u32, is_ladder: bool) {
        match kind {
            Kind::Hazard | Kind::Spring { .. } => {}
            Kind::Solid if is_ladder => self.ladder_layers |= layers,
            _ => self.other_layers |= layers,
        }
    }

    fn add_node(&mut self, node: &Gd<Node2D>, role: Role, source: &ScanSettings) {
        let transform = transform_to_core(node.get_global_transform());
        let is_in_physics = |body: Rid| {
            !source.is_running || PhysicsServer2D::singleton().body_get_space(body).is_valid()
        };
        let is_sound = match_class! { node.clone(),
            layer @ TileMapLayer => {
                let is_overridden = source.overridden.is_none() || source.overridden == layer.get_tile_set();
                tiles::add(&layer, role, if is_overridden { &source.overrides } else { &[] }, self);
                transform.is_finite()
            },
            body @ StaticBody2D => !is_in_physics(body.get_rid()) || self.add_shapes(&body.upcast(), transform, role, true),
            body @ RigidBody2D => {
                !body.is_freeze_enabled() || !is_in_physics(body.get_rid()) || self.add_shapes(&body.upcast(), transform, role, true)
            },
            zone @ NavZone2D => {
                let is_plain = role == Role::Terrain;
                self.add_zone(&zone, transform) && (is_plain || self.add_shapes(&zone.upcast(), transform, role, false))
            },
            area @ Area2D => role == Role::Terrain || self.add_shapes(&area.upcast(), transform, role, false),
            spring @ NavSpring2D => {
                match spring.bind().piece() {
                    Ok(piece) => self.level.pieces.push(piece),
                    Err(fix) => self.problem = Some(fix),
                }
                true
            },
            _ => true,
        };
        if let Ok(body) = node.clone().try_cast::<StaticBody2D>() {
            let speed = f64::from(body.get_constant_linear_velocity().x);
            let floors = self
                .level
                .pieces
                .iter()
                .filter(|it| speed.is_normal() && it.kind.is_floor());
            self.level.belts.extend(floors.map(|it| Belt {
                area: it.shape.bounds(),
                speed,
                layers: it.layers,
            }));
        }
        if !is_sound {
            *self = Self {
                problem: Some("Give it a finite position and shape".into()),
                ..Self::default()
            };
        } else if self.level != Level::default() {
            self.place = Some(transform);
        }
    }

    /// Adds `zone`, and says whether all of its shapes are finite.
    fn add_zone(&mut self, zone: &Gd<NavZone2D>, transform: Transform) -> bool {
        let mut parts = Vec::new();
        for shape in shapes::read(
            &zone.clone().upcast(),
            transform,
            sides_for,
            Segments::Filled,
        ) {
            match shape.geometry {
                Geometry::Parts(more) => parts.extend(more),
                Geometry::HalfPlane { .. } => return false,
            }
        }
        let is_in_range =
            |point: &Vec2| point.abs().cmple(Vec2::splat(limits::MAX_COORDINATE)).all();
        if !parts.iter().flatten().all(is_in_range) {
            return false;
        }
        self.level.zones.extend((!parts.is_empty()).then(|| Zone {
            id: zone.instance_id().to_i64() as u64,
            shapes: parts.into_iter().filter_map(Convex::hull).collect(),
            rules: zone.bind().rules(),
        }));
        true
    }

    /// Adds the shapes of `object`, and says whether all of them are finite.
    fn add_shapes(
        &mut self,
        object: &Gd<CollisionObject2D>,
        transform: Transform,
        role: Role,
        collides: bool,
    ) -> bool {
        // What an area marks is its inside, however its polygon is built.
        let segments = if collides {
            Segments::Hollow
        } else {
            Segments::Filled
        };
        let placed = shapes::read(object, transform, sides_for, segments);
        self.add_placed(object, placed, role, collides)
    }

    fn add_placed(
        &mut self,
        object: &Gd<CollisionObject2D>,
        placed: Vec<PlacedShape>,
        role: Role,
        collides: bool,
    ) -> bool {
        for shape in placed {
            let own = shape.one_way_margin.map_or(Kind::Solid, |margin| {
                Kind::one_way(&shape.transform, margin)
            });
            let collider = collides.then(|| (own, object.get_collision_layer()));
            let hazard = (role == Role::Hazard).then_some((Kind::Hazard, u32::MAX));
            let materials = || collider.into_iter().chain(hazard);
            materials().for_each(|(kind, layers)| self.count(kind, layers, role == Role::Ladder));
            match shape.geometry {
                Geometry::Parts(parts) => {
                    let Some(parts) = parts
                        .into_iter()
                        .map(Convex::hull)
                        .collect::<Option<Vec<_>>>()
                    else {
                        return false;
                    };
                    for shape in parts {
                        self.level
                            .ladders
                            .extend((role == Role::Ladder).then(|| shape.bounds()));
                        let piece = |(kind, layers)| Piece {
                            shape: shape.clone(),
                            kind,
                            layers,
                        };
                        self.level.pieces.extend(materials().map(piece));
                    }
                }
                Geometry::HalfPlane { point, normal }
                    if point.is_finite() && normal.is_normalized() =>
                {
                    let boundary = |(kind, layers)| Boundary {
                        point,
                        normal,
                        kind,
                        layers,
                    };
                    self.level.boundaries.extend(materials().map(boundary));
                }
                Geometry::HalfPlane { .. } => return false,
            }
        }
        true
    }
}
