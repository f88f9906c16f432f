//! Searching Godot's navigation map.

use godot::classes::navigation_path_query_parameters_3d::PathMetadataFlags;
use godot::classes::{
    NavigationPathQueryParameters3D, NavigationPathQueryResult3D, NavigationServer3D,
};
use godot::prelude::*;
use surefoot_topdown::space::{Vec3, flat_distance};
use surefoot_topdown::stitch::{self, Limits};

use super::Path;
use crate::support::monitors;
use crate::topdown::convert::{points_to_core, to_engine};

/// Godot's own default, in polygons.
const BUDGET: i32 = 4096;
const NEARBY: i32 = 32;
const NO_BUDGET: i32 = 0;
const SAME_POINT: f64 = 0.05;
const MIN_PROGRESS: f64 = 0.5;
/// How far a baked mesh floats above the floor, at most.
const FLOAT: f64 = 0.55;

pub enum Found {
    Path(Path),
    /// The map has no polygons on these layers.
    NoMesh,
    /// The start is too far from any.
    OffMesh,
    /// The map still holds a region that has left the tree, as just after a change of scene.
    Stale,
}

pub struct Search {
    parameters: Gd<NavigationPathQueryParameters3D>,
    result: Gd<NavigationPathQueryResult3D>,
}

impl Search {
    pub fn new() -> Self {
        let mut parameters = NavigationPathQueryParameters3D::new_gd();
        parameters.set_metadata_flags(PathMetadataFlags::OWNERS);
        Self {
            parameters,
            result: NavigationPathQueryResult3D::new_gd(),
        }
    }

    pub fn aim(&mut self, map: Rid, layers: u32) {
        self.parameters.set_map(map);
        self.parameters.set_navigation_layers(layers);
    }

    pub fn run(&mut self, from: Vec3, to: Vec3, radius: f64, max_queries: usize) -> Found {
        let mut points = self.query(from, to, BUDGET);
        let (Some(start), Some(&end)) = (points.first(), points.last()) else {
            return Found::NoMesh;
        };
        if self.is_stale() {
            return Found::Stale;
        }
        // The height at which the mesh floats does not count against a small radius.
        let snaps = |point: Vec3, onto: Vec3| {
            let rise = onto.y - point.y;
            flat_distance(point, onto).hypot(rise - rise.clamp(0.0, FLOAT)) <= radius
        };
        if !snaps(from, *start) {
            return Found::OffMesh;
        }
        // Snapping looks at every polygon, so it is skipped where the answer is plain.
        let is_plain = flat_distance(end, to) < SAME_POINT && (end.y - to.y).abs() <= FLOAT;
        let goal = if is_plain {
            end
        } else {
            self.snap(to).unwrap_or(to)
        };
        let is_whole = |points: &[Vec3]| {
            points
                .last()
                .is_some_and(|it| it.distance(goal) < SAME_POINT)
        };
        if !is_whole(&points) && max_queries > 1 {
            let limits = Limits {
                max_queries: max_queries - 1,
                min_progress: MIN_PROGRESS,
                goal_tolerance: SAME_POINT,
            };
            points = stitch::resume(points, from, goal, limits, |from, to| {
                self.query(from, to, BUDGET)
            });
            if !is_whole(&points) {
                points = self.query(from, goal, NO_BUDGET);
            }
        }
        let reaches_goal = is_whole(&points) && snaps(to, goal);
        if let Some(end) = points.last_mut().filter(|_| reaches_goal) {
            *end = self.plumb(to, *end).unwrap_or(*end);
        }
        Found::Path(Path {
            points,
            reaches_goal,
        })
    }

    /// On a slope a point snaps sideways, along the normal. This is the mesh straight above or below it.
    fn plumb(&mut self, point: Vec3, snapped: Vec3) -> Option<Vec3> {
        let normal = snapped - point;
        let aside = flat_distance(point, snapped);
        let is_slope = aside > 1e-3 && aside < 2.0 * normal.y.abs();
        let plumb = is_slope.then(|| point + Vec3::Y * normal.length_squared() / normal.y)?;
        // Beside a ledge it may be on top of that, so it has to be a straight walk away.
        let way = self.query(snapped, plumb, NEARBY);
        let length: f64 = way.windows(2).map(|it| flat_distance(it[0], it[1])).sum();
        way.last()
            .copied()
            .filter(|&end| flat_distance(end, point) < aside / 2.0 && length < 1.2 * aside)
    }

    /// Unlike `map_get_closest_point`, this heeds the layers and logs nothing on an empty map.
    pub fn snap(&mut self, point: Vec3) -> Option<Vec3> {
        self.query(point, point, BUDGET).pop()
    }

    fn query(&mut self, from: Vec3, to: Vec3, budget: i32) -> Vec<Vec3> {
        self.parameters.set_start_position(to_engine(from));
        self.parameters.set_target_position(to_engine(to));
        self.parameters.set_path_search_max_polygons(budget);
        self.result.reset();
        monitors::count_queries(1);
        NavigationServer3D::singleton().query_path(&self.parameters, &self.result);
        points_to_core(&self.result.get_path())
    }

    fn is_stale(&self) -> bool {
        let owner = self
            .result
            .get_path_owner_ids()
            .get(0)
            .and_then(InstanceId::try_from_i64);
        owner.is_some_and(|id| match Gd::<Object>::try_from_instance_id(id) {
            Ok(owner) => owner
                .try_cast::<Node>()
                .is_ok_and(|node| !node.is_inside_tree()),
            Err(_) => true,
        })
    }
}
