//! Whether a navigation map has caught up with its regions. Its iteration count does not tell: the
//! first iteration may be empty, and regions are built on threads, each in its own time.

use godot::classes::{
    NavigationRegion2D, NavigationRegion3D, NavigationServer2D, NavigationServer3D,
};
use godot::prelude::*;
use surefoot_topdown::space::Vec3;

use super::search::Search;
use crate::topdown::convert::{Dimension, Vector};
use crate::topdown::world::{MapCopy, on_server};

/// Each tile is a region, and each probe looks at them all. So of more than this, a sample is probed.
const MAX_PROBES: usize = 64;

/// How far a map is from being of use, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    Ready,
    Syncing,
    Baking,
}

pub fn of_map(dimension: Dimension, copy: &MapCopy, layers: u32, search: &mut Search) -> Readiness {
    let regions: Vec<_> = on_server!(dimension, server => {
        let all = server.map_get_regions(copy.map);
        let used = all.iter_shared().filter(|&it| server.region_get_enabled(it) && server.region_get_navigation_layers(it) & layers != 0);
        used.map(|it| (it, server.region_get_owner_id(it), server.region_get_iteration_id(it) > 0)).collect()
    });
    let stride = regions.len().div_ceil(MAX_PROBES);
    let states = regions
        .iter()
        .rev()
        .enumerate()
        .map(|(index, &(region, owner, is_built))| {
            let point = match node_of(owner).map(|it| point_on(&it)) {
                Some(Some((None, true))) => return Readiness::Baking,
                Some(Some((None, false))) => return Readiness::Ready,
                Some(Some((point, _))) => point,
                _ if !is_built => return Readiness::Syncing,
                _ if index % stride != 0 => return Readiness::Ready,
                _ => point_in_server(dimension, region),
            };
            let is_in_map = match point.filter(|_| !copy.is_moving(owner)) {
                Some(point) => search
                    .snap(point)
                    .is_some_and(|it| it.distance(point) < 0.25),
                None => is_built && search.snap(Vec3::ZERO).is_some(),
            };
            if is_in_map {
                Readiness::Ready
            } else {
                Readiness::Syncing
            }
        });
    states.max().unwrap_or(Readiness::Ready)
}

/// Godot 4.6 loses a change to a region that comes while it is building that region, and the map
/// then never catches up. Handing the meshes over again makes it build them anew.
pub fn prod(dimension: Dimension, map: Rid) {
    for region in on_server!(dimension, server => server.map_get_regions(map)).iter_shared() {
        let Some(node) =
            node_of(on_server!(dimension, server => server.region_get_owner_id(region)))
        else {
            continue;
        };
        match_class! { node,
            it @ NavigationRegion3D => if let Some(mesh) = it.get_navigation_mesh() {
                NavigationServer3D::singleton().region_set_navigation_mesh(region, &mesh);
            },
            it @ NavigationRegion2D => if let Some(mesh) = it.get_navigation_polygon() {
                NavigationServer2D::singleton().region_set_navigation_polygon(region, &mesh);
            },
            _ => {},
        }
    }
}

fn node_of(owner: u64) -> Option<Gd<Node>> {
    let node = Gd::<Node>::try_from_instance_id(InstanceId::try_from_i64(owner as i64)?);
    node.ok().filter(|it| it.is_inside_tree())
}

/// For a region node: a corner of its mesh if it has one, and whether it is baking.
fn point_on(node: &Gd<Node>) -> Option<(Option<Vec3>, bool)> {
    macro_rules! read {
        ($region:ident, $mesh:ident) => {{
            let corner = $region
                .$mesh()
                .filter(|it| it.get_polygon_count() > 0)
                .and_then(|mesh| {
                    let index = mesh.get_polygon(0).get(0)?;
                    mesh.get_vertices().get(index as usize)
                });
            Some((
                corner.map(|it| ($region.get_global_transform() * it).to_core()),
                $region.is_baking(),
            ))
        }};
    }
    match_class! { node.clone(),
        it @ NavigationRegion3D => read!(it, get_navigation_mesh),
        it @ NavigationRegion2D => read!(it, get_navigation_polygon),
        _ => None,
    }
}

/// A point of a region that has been built. None if that is empty.
fn point_in_server(dimension: Dimension, region: Rid) -> Option<Vec3> {
    on_server!(dimension, server => {
        let bounds = server.region_get_bounds(region);
        (bounds.size.length() > 0.0).then(|| server.region_get_closest_point(region, bounds.position).to_core())
    })
}
