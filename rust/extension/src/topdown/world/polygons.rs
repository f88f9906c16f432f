//! Reading the polygons of navigation regions from their nodes. The server does not give them back.

use std::hash::{Hash, Hasher};

use godot::classes::{
    NavigationPolygon, NavigationRegion2D, NavigationRegion3D, NavigationServer2D, TileMapLayer,
};
use godot::prelude::*;
use rustc_hash::{FxHashSet, FxHasher};
use surefoot_topdown::navmesh::Region;
use surefoot_topdown::space::Vec3;

use crate::topdown::convert::{Vector, points_to_core};

/// Changes whenever the polygons do. None for a node whose polygons cannot be read.
pub fn signature(owner: &Gd<Node>, regions: &[Rid]) -> Option<u64> {
    let mut hasher = FxHasher::default();
    let (count, vertices) = match_class! { owner.clone(),
        it @ NavigationRegion3D => it.get_navigation_mesh().map(|it| (it.get_polygon_count(), points_to_core(it.get_vertices().as_slice()))).unwrap_or_default(),
        it @ NavigationRegion2D => it.get_navigation_polygon().map(|it| (it.get_polygon_count(), points_to_core(it.get_vertices().as_slice()))).unwrap_or_default(),
        _ @ TileMapLayer => {
            let server = NavigationServer2D::singleton();
            regions.iter().for_each(|&it| (it.to_u64(), server.region_get_iteration_id(it)).hash(&mut hasher));
            Default::default()
        },
        _ => return None,
    };
    count.hash(&mut hasher);
    vertices
        .iter()
        .for_each(|it| it.to_array().map(f64::to_bits).hash(&mut hasher));
    Some(hasher.finish())
}

/// In the node's own space. `regions` are all on the navigation `layers`.
pub fn read(owner: &Gd<Node>, regions: &[Rid], layers: u32) -> Vec<Vec<Vec3>> {
    let polygons = match_class! { owner.clone(),
        it @ NavigationRegion3D => it.get_navigation_mesh().map(|mesh| {
            let vertices = points_to_core(mesh.get_vertices().as_slice());
            (0..mesh.get_polygon_count()).map(|it| corners(&vertices, &mesh.get_polygon(it))).collect()
        }),
        it @ NavigationRegion2D => it.get_navigation_polygon().map(|it| flat_polygons(it, Vec3::ZERO)),
        it @ TileMapLayer => tiles(&it, regions, layers),
        _ => None,
    };
    polygons.unwrap_or_default()
}

/// Godot joins tiles that touch only at a corner, and leads paths between the walls on either side. This
/// turns off the edge connections of those tiles. They stay joined to all that they share an edge with.
pub fn part_diagonal_tiles(owner: &Gd<Node>, regions: &[Rid], copy: &Region) {
    let Ok(tiles) = owner.clone().try_cast::<TileMapLayer>() else {
        return;
    };
    let cell_at = |point| tiles.local_to_map(tiles.to_local(point));
    let cells: FxHashSet<_> = copy
        .pinches()
        .into_iter()
        .map(|it| cell_at(Vector2::from_core(it)))
        .collect();
    let mut server = NavigationServer2D::singleton();
    for &region in regions.iter().filter(|_| !cells.is_empty()) {
        // Godot loses a change to a region that it is building. The tiles are read again after that.
        if server.region_get_iteration_id(region) > 0
            && cells.contains(&cell_at(server.region_get_transform(region).origin))
            && server.region_get_use_edge_connections(region)
        {
            server.region_set_use_edge_connections(region, false);
        }
    }
}

/// Each tile is a region. Going by those leaves out the tiles whose navigation a script has removed.
fn tiles(tiles: &Gd<TileMapLayer>, regions: &[Rid], layers: u32) -> Option<Vec<Vec<Vec3>>> {
    let (server, tile_set) = (NavigationServer2D::singleton(), tiles.get_tile_set()?);
    let indices = 0..tile_set.get_navigation_layers_count();
    let indices: Vec<_> = indices
        .filter(|&it| tile_set.get_navigation_layer_layers(it) == layers)
        .collect();
    let mut polygons = Vec::new();
    for &region in regions {
        let cell = tiles.local_to_map(tiles.to_local(server.region_get_transform(region).origin));
        let Some(data) = tiles.get_cell_tile_data(cell) else {
            continue;
        };
        for &index in &indices {
            let polygon = data
                .get_navigation_polygon_ex(index)
                .flip_h(tiles.is_cell_flipped_h(cell))
                .flip_v(tiles.is_cell_flipped_v(cell))
                .transpose(tiles.is_cell_transposed(cell))
                .done();
            polygons.extend(
                polygon
                    .into_iter()
                    .flat_map(|it| flat_polygons(it, tiles.map_to_local(cell).to_core())),
            );
        }
    }
    Some(polygons)
}

fn flat_polygons(mesh: Gd<NavigationPolygon>, offset: Vec3) -> Vec<Vec<Vec3>> {
    let vertices: Vec<_> = mesh
        .get_vertices()
        .as_slice()
        .iter()
        .map(|it| it.to_core() + offset)
        .collect();
    (0..mesh.get_polygon_count())
        .map(|it| corners(&vertices, &mesh.get_polygon(it)))
        .collect()
}

fn corners(vertices: &[Vec3], indices: &PackedInt32Array) -> Vec<Vec3> {
    indices
        .as_slice()
        .iter()
        .filter_map(|&it| vertices.get(it as usize).copied())
        .collect()
}
