//! Whether a shape that physics has reported is a one-way floor, which the server does not say.

use godot::classes::physics_server_2d::BodyState;
use godot::classes::{
    CollisionObject2D, Geometry2D, PhysicsServer2D, TileMapLayer, TileSetAtlasSource,
};
use godot::prelude::*;

use super::runtime_tiles;
use super::tile::Polygon;
use crate::support::convert::points_to_engine;

/// `shape` is the index of a shape of the physics body `body`, which belongs to `collider`.
pub fn is_one_way(collider: Gd<Object>, body: Rid, shape: i32) -> bool {
    let node = match collider.try_cast::<CollisionObject2D>() {
        Ok(object) => {
            return object.is_shape_owner_one_way_collision_enabled(object.shape_find_owner(shape));
        }
        Err(other) => other.try_cast::<Node>(),
    };
    let (Ok(node), Some(point)) = (node, point_inside(body, shape)) else {
        return false;
    };
    match node.try_cast::<TileMapLayer>() {
        Ok(layer) => has_one_way_at(&layer, point),
        // A `TileMap` keeps its layers as internal children.
        Err(map) => (map
            .get_children_ex()
            .include_internal(true)
            .done()
            .iter_shared())
        .filter_map(|child| child.try_cast().ok())
        .any(|layer| has_one_way_at(&layer, point)),
    }
}

/// A tile layer's shapes are convex polygons. A contact point would not do: it may be on the seam
/// with a tile of the other kind. The uneven weights keep this one off the seams between merged tiles.
fn point_inside(body: Rid, shape: i32) -> Option<Vector2> {
    let server = PhysicsServer2D::singleton();
    let points: PackedVector2Array = server
        .shape_get_data(server.body_get_shape(body, shape))
        .try_to()
        .ok()?;
    let (mut sum, mut total) = (Vector2::ZERO, 0.0);
    for (index, point) in points.as_slice().iter().enumerate() {
        let weight = (index as f32 + 2.0).sqrt();
        (sum, total) = (sum + *point * weight, total + weight);
    }
    let placed: Transform2D = server
        .body_get_state(body, BodyState::TRANSFORM)
        .try_to()
        .ok()?;
    Some(placed * server.body_get_shape_transform(body, shape) * (sum / total))
}

fn has_one_way_at(layer: &Gd<TileMapLayer>, point: Vector2) -> bool {
    let point = layer.to_local(point);
    let home = layer.local_to_map(point);
    let Some(tile_set) = layer.get_tile_set() else {
        return false;
    };
    // A tile's polygon may reach into the cells around it.
    let mut cells = [0, -1, 1]
        .into_iter()
        .flat_map(|y| [0, -1, 1].map(|x| home + Vector2i::new(x, y)));
    cells.any(|cell| {
        let Some(tile) = layer.get_cell_tile_data(cell) else {
            return false;
        };
        let point = unturned(
            point - layer.map_to_local(cell),
            layer.get_cell_alternative_tile(cell),
        );
        let polygons = runtime_tiles::last_seen(layer, cell)
            .unwrap_or_else(|| Polygon::all_of(&tile, &tile_set).into());
        polygons.iter().any(|polygon| {
            polygon.one_way_margin.is_some()
                && Geometry2D::singleton()
                    .is_point_in_polygon(point, &points_to_engine(&polygon.points))
        })
    })
}

fn unturned(point: Vector2, alternative: i32) -> Vector2 {
    let sign = |flag: i32| if alternative & flag == 0 { 1.0 } else { -1.0 };
    let x = point.x * sign(TileSetAtlasSource::TRANSFORM_FLIP_H);
    let y = point.y * sign(TileSetAtlasSource::TRANSFORM_FLIP_V);
    if alternative & TileSetAtlasSource::TRANSFORM_TRANSPOSE == 0 {
        Vector2::new(x, y)
    } else {
        Vector2::new(y, x)
    }
}
