//! Whether a navigation map has caught up with its regions. Its iteration count does not tell: the
//! first iteration may be empty, and regions are built on threads, each in its own time.

use godot::classes::{NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;

use super::search::Search;
use crate::topdown::convert::to_core;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    Ready,
    Syncing,
    Baking,
}

pub fn of_map(map: Rid, layers: u32, search: &mut Search) -> Readiness {
    let server = NavigationServer3D::singleton();
    let regions = server.map_get_regions(map);
    let is_used = |&it: &Rid| {
        server.region_get_enabled(it) && server.region_get_navigation_layers(it) & layers != 0
    };
    let states = regions.iter_shared().filter(is_used).map(|region| {
        let point = match node_of(region) {
            Some(node) => match point_on(&node) {
                None if node.is_baking() => return Readiness::Baking,
                None => return Readiness::Ready,
                point => point,
            },
            None => None,
        };
        let is_in_map = match point.map(to_core) {
            Some(point) => search
                .snap(point)
                .is_some_and(|it| it.distance(point) < 0.25),
            None => {
                server.region_get_iteration_id(region) > 0
                    && search.snap(Default::default()).is_some()
            }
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
pub fn prod(map: Rid) {
    let mut server = NavigationServer3D::singleton();
    for region in server.map_get_regions(map).iter_shared() {
        if let Some(mesh) = node_of(region).and_then(|it| it.get_navigation_mesh()) {
            server.region_set_navigation_mesh(region, &mesh);
        }
    }
}

fn node_of(region: Rid) -> Option<Gd<NavigationRegion3D>> {
    let owner = NavigationServer3D::singleton().region_get_owner_id(region);
    let node =
        Gd::<NavigationRegion3D>::try_from_instance_id(InstanceId::try_from_i64(owner as i64)?);
    node.ok().filter(|it| it.is_inside_tree())
}

fn point_on(region: &Gd<NavigationRegion3D>) -> Option<Vector3> {
    let mesh = region
        .get_navigation_mesh()
        .filter(|it| it.get_polygon_count() > 0)?;
    let corner = mesh.clone().get_polygon(0).get(0)?;
    Some(region.get_global_transform() * mesh.get_vertices().get(corner as usize)?)
}
