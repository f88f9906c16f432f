//! Searching Godot's navigation map.

use godot::classes::{
    NavigationPathQueryParameters2D, NavigationPathQueryParameters3D, NavigationPathQueryResult2D,
    NavigationPathQueryResult3D, NavigationServer2D, NavigationServer3D,
};
use godot::obj::NewGd;
use godot::prelude::*;
use surefoot_topdown::path::{Link, Path};
use surefoot_topdown::space::{MESH_FLOAT, Vec3, flat_distance};
use surefoot_topdown::stitch::{self, Limits};

use super::Request;
use crate::support::monitors;
use crate::topdown::convert::{Dimension, Vector, points_to_core};
use crate::topdown::world::{Lag, MapCopy};

/// Godot's own default, in polygons.
const BUDGET: i32 = 4096;
const NEARBY: i32 = 32;
const NO_BUDGET: i32 = 0;
const SAME_POINT: f64 = 0.05;
const MIN_PROGRESS: f64 = 0.5;
/// The engine's type for the point at which a link begins.
const LINK_TYPE: i32 = 1;

/// What a search has come to.
pub enum Found {
    Path(Path),
    /// The map has no polygons on these layers.
    NoMesh,
    /// The start is too far from any.
    OffMesh,
    /// The map still holds a region that has left the tree, as just after a change of scene.
    Stale,
}

/// Searches one map, and makes up for that being behind its moving regions.
pub struct Search {
    objects: Objects,
    layers: u32,
    /// For the start and the goal of the current request.
    lags: [Option<Lag>; 2],
    /// The node of each point that the last query gave.
    owners: Vec<u64>,
    /// The node and the ends of each link that the request's queries have crossed.
    links: Vec<(u64, Vec3, Vec3)>,
}

/// The engine's objects for a query, which are kept since they are slow to make.
enum Objects {
    Two(
        Gd<NavigationPathQueryParameters2D>,
        Gd<NavigationPathQueryResult2D>,
    ),
    Three(
        Gd<NavigationPathQueryParameters3D>,
        Gd<NavigationPathQueryResult3D>,
    ),
}

impl Objects {
    /// The points, with the type and the owner of each.
    fn query(
        &mut self,
        from: Vec3,
        to: Vec3,
        budget: i32,
    ) -> (Vec<Vec3>, PackedInt32Array, Vec<u64>) {
        macro_rules! query {
            ($server:ident, $parameters:ident, $result:ident) => {{
                $parameters.set_start_position(Vector::from_core(from));
                $parameters.set_target_position(Vector::from_core(to));
                $parameters.set_path_search_max_polygons(budget);
                $result.reset();
                $server::singleton().query_path(&*$parameters, &*$result);
                let owners = $result
                    .get_path_owner_ids()
                    .as_slice()
                    .iter()
                    .map(|&it| it as u64)
                    .collect();
                (
                    points_to_core($result.get_path().as_slice()),
                    $result.get_path_types(),
                    owners,
                )
            }};
        }
        monitors::count_queries(1);
        match self {
            Self::Two(parameters, result) => query!(NavigationServer2D, parameters, result),
            Self::Three(parameters, result) => query!(NavigationServer3D, parameters, result),
        }
    }

    /// The nearest point of these regions, where the map has them.
    fn snap_to(&mut self, regions: &[Rid], point: Vec3) -> Option<Vec3> {
        self.include(regions);
        let found = self.query(point, point, BUDGET).0.pop();
        self.include(&[]);
        found
    }

    fn include(&mut self, regions: &[Rid]) {
        let regions = Array::from(regions);
        match self {
            Self::Two(it, _) => it.set_included_regions(&regions),
            Self::Three(it, _) => it.set_included_regions(&regions),
        }
    }
}

impl Search {
    pub fn new(dimension: Dimension) -> Self {
        Self {
            objects: match dimension {
                Dimension::Two => Objects::Two(NewGd::new_gd(), NewGd::new_gd()),
                Dimension::Three => Objects::Three(NewGd::new_gd(), NewGd::new_gd()),
            },
            layers: 0,
            lags: [None; 2],
            owners: Vec::new(),
            links: Vec::new(),
        }
    }

    pub fn aim(&mut self, map: Rid, layers: u32) {
        self.layers = layers;
        match &mut self.objects {
            Objects::Two(it, _) => (it.set_map(map), it.set_navigation_layers(layers)),
            Objects::Three(it, _) => (it.set_map(map), it.set_navigation_layers(layers)),
        };
    }

    pub fn run(
        &mut self,
        copy: &MapCopy,
        request: Request,
        radius: f64,
        max_queries: usize,
    ) -> Found {
        let lag_at = |point| {
            copy.lag_at(point, self.layers, |regions, it| {
                self.objects.snap_to(regions, it)
            })
        };
        self.lags = [request.from, request.to].map(lag_at);
        let mut found = self.find(request.from, request.to, radius, max_queries);
        if let Found::Path(path) = &mut found {
            let link_at = |(start, ends): (usize, &[Vec3])| {
                let link = self
                    .links
                    .iter()
                    .find(|it| it.1.distance(ends[0]) < 1e-3 && it.2 == ends[1]);
                link.map(|it| Link { start, id: it.0 })
            };
            path.links = path
                .points
                .windows(2)
                .enumerate()
                .filter_map(link_at)
                .collect();
            if matches!(self.objects, Objects::Two(..)) && request.radius > 0.0 {
                let ground = copy.ground(self.layers);
                let clear_of_edges = |it| ground.inset(it, request.radius).clear_of_edges(it);
                if let Some(end) = path.points.last_mut() {
                    *end = clear_of_edges(*end);
                }

                path.round_corners(request.radius, &ground, |it| copy.is_tile(it, self.layers));
                path.pull_taut(request.radius, |it| copy.is_tile(it, self.layers));
                path.bend_clear(request.radius, clear_of_edges);
            }
        }
        self.lags = [None; 2];
        self.links.clear();
        found
    }

    fn find(&mut self, from: Vec3, to: Vec3, radius: f64, max_queries: usize) -> Found {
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
            flat_distance(point, onto).hypot(rise - rise.clamp(0.0, MESH_FLOAT)) <= radius
        };
        if !snaps(from, *start) {
            return Found::OffMesh;
        }
        // Snapping looks at every polygon, so it is skipped where the answer is plain.
        let is_plain = flat_distance(end, to) < SAME_POINT && (end.y - to.y).abs() <= MESH_FLOAT;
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
            links: Vec::new(),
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
        let way = self.query_between([self.lags[1]; 2], snapped, plumb, NEARBY);
        let length: f64 = way.windows(2).map(|it| flat_distance(it[0], it[1])).sum();
        way.last()
            .copied()
            .filter(|&end| flat_distance(end, point) < aside / 2.0 && length < 1.2 * aside)
    }

    /// Unlike `map_get_closest_point`, this heeds the layers and logs nothing on an empty map.
    pub fn snap(&mut self, point: Vec3) -> Option<Vec3> {
        self.query_between([self.lags[1]; 2], point, point, BUDGET)
            .pop()
    }

    fn query(&mut self, from: Vec3, to: Vec3, budget: i32) -> Vec<Vec3> {
        self.query_between(self.lags, from, to, budget)
    }

    fn query_between(
        &mut self,
        lags: [Option<Lag>; 2],
        from: Vec3,
        to: Vec3,
        budget: i32,
    ) -> Vec<Vec3> {
        let in_map =
            |lag: Option<Lag>, point| lag.map_or(point, |it| it.to_map.transform_point3(point));
        let (mut points, types, owners) =
            self.objects
                .query(in_map(lags[0], from), in_map(lags[1], to), budget);
        let is_link = |index: usize| types.get(index) == Some(LINK_TYPE);
        let mut lag = lags[0];
        for (index, (point, owner)) in points.iter_mut().zip(&owners).enumerate() {
            // A link begins on the region that the path has come over.
            if !is_link(index) {
                lag = lags.into_iter().flatten().find(|it| it.owner == *owner);
            }
            *point = lag.map_or(*point, |it| it.to_map.inverse().transform_point3(*point));
        }
        let starts = (1..points.len().min(owners.len()))
            .map(|it| it - 1)
            .filter(|&it| is_link(it) && points[it] != points[it + 1]);
        self.links
            .extend(starts.map(|it| (owners[it], points[it], points[it + 1])));
        self.owners = owners;
        points
    }

    fn is_stale(&self) -> bool {
        let owner = self
            .owners
            .first()
            .and_then(|&it| InstanceId::try_from_i64(it as i64));
        owner.is_some_and(|id| match Gd::<Object>::try_from_instance_id(id) {
            Ok(owner) => owner
                .try_cast::<Node>()
                .is_ok_and(|node| !node.is_inside_tree()),
            Err(_) => true,
        })
    }
}
