use std::time::{Duration, Instant};

use crate::support::reentry::Reentrant;
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, INode};
use godot::prelude::*;
use surefoot_topdown::space::Vec3;

use super::Path;
use super::readiness::{self, Readiness};
use super::search::{Found, Search};
use super::stitcher::MAX_QUERIES;
use crate::support::lenient::Layers;
use crate::support::warnings::WarnOnce;
use crate::topdown::checks::{Checks, impl_checks};
use crate::topdown::convert::points_to_engine;

/// A region that enters the tree with this node is not listed on the map before this many ticks.
const FIRST_TICKS: u64 = 2;
/// Maps sync on a thread, so this is wall time.
const SYNC_PATIENCE: Duration = Duration::from_secs(10);
const FIRST_PROD: Duration = Duration::from_millis(250);

/// Finds paths on Godot's navigation map, as baked by a [NavigationRegion3D].
///
/// Put it beside a [ClickToMove], which finds it. It answers at once, except that it holds a
/// request while the map is still syncing or baking at start-up.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct NavMeshPathProvider {
    /// How far each end of a request may be from the navmesh. A goal within it counts as reached at
    /// the nearest point of the mesh; one further out gets a partial path.
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.5)]
    sample_radius: f64,
    /// Only regions and links on these layers are used.
    #[export(flags_3d_navigation)]
    #[var(set)]
    #[init(val = Layers::ALL)]
    navigation_layers: Layers,
    /// A unit that is on no navmesh walks in a straight line, with one warning. Off gives it no path.
    #[export]
    #[var(get = is_fallback_to_straight_line_enabled)]
    #[init(val = true)]
    fallback_to_straight_line: bool,
    /// The most searches for one request. A search that has looked at 4096 polygons stops, and is
    /// resumed from its end. With 2 or more, the last runs from the start with no such budget, so a
    /// goal that can be reached always is. With 1, a far goal may get a partial path.
    #[export(range = (1.0, 16.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 4)]
    max_path_queries: i64,

    search: Option<Search>,
    held: Vec<(Vec3, Vec3, Callable)>,
    entered_at: u64,
    /// The map has been seen to hold all of its regions.
    is_settled: bool,
    /// And how long after that the map is next prodded.
    waiting_since: Option<(Instant, Duration)>,
    warnings: WarnOnce,
    base: Base<Node>,
}

impl_checks!(NavMeshPathProvider);

#[godot_api]
impl INode for NavMeshPathProvider {
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
        match what {
            NodeNotification::ENTER_TREE => {
                self.entered_at = Engine::singleton().get_physics_frames();
                (self.is_settled, self.waiting_since) = (false, None);
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                self.base_mut().set_physics_process_internal(false);
                for (from, to, on_complete) in std::mem::take(&mut self.held) {
                    self.serve(from, to, on_complete);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = PackedStringArray::new();
        if self.navigation_layers.0 == 0 {
            warnings.push("No navmesh can be used. Turn on at least one of the Navigation Layers.");
        }
        warnings
    }
}

#[godot_api]
impl NavMeshPathProvider {
    /// Calls `on_complete(points, reaches_goal)` once. `points` is a [PackedVector3Array], which is
    /// empty if there is no path, and `reaches_goal` is false for a partial path.
    #[func]
    fn request_path(&mut self, from: Vector3, to: Vector3, on_complete: Callable) {
        match (
            self.point("request_path", from),
            self.point("request_path", to),
        ) {
            (Some(from), Some(to)) => self.serve(from, to, on_complete),
            _ => self.answer(&Path::default(), &on_complete),
        }
    }

    #[func]
    fn set_sample_radius(&mut self, radius: f64) {
        self.sample_radius = self
            .at_least("sample_radius", radius, 0.01)
            .unwrap_or(self.sample_radius);
    }

    #[func]
    fn set_navigation_layers(&mut self, layers: Layers) {
        self.navigation_layers = layers;
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn is_fallback_to_straight_line_enabled(&self) -> bool {
        self.fallback_to_straight_line
    }

    #[func]
    fn set_max_path_queries(&mut self, count: i64) {
        self.max_path_queries = count.clamp(1, MAX_QUERIES);
    }
}

impl NavMeshPathProvider {
    /// None means not yet: ask again on the next tick. A unit that `may_land` is not taken to be off
    /// the mesh.
    pub fn find(&mut self, from: Vec3, to: Vec3, may_land: bool) -> Option<Path> {
        let map = self
            .base()
            .get_viewport()?
            .find_world_3d()?
            .get_navigation_map();
        let search = self.search.get_or_insert_with(Search::new);
        search.aim(map, self.navigation_layers.0);
        let found = search.run(from, to, self.sample_radius, self.max_path_queries as usize);
        let is_new = Engine::singleton().get_physics_frames() <= self.entered_at + FIRST_TICKS;
        let readiness = match &found {
            Found::Path(path) if path.reaches_goal || self.is_settled => Readiness::Ready,
            Found::Stale => Readiness::Syncing,
            Found::NoMesh | Found::OffMesh if is_new => Readiness::Syncing,
            Found::OffMesh if may_land => return None,
            _ => {
                let readiness = readiness::of_map(map, self.navigation_layers.0, search);
                self.is_settled = readiness == Readiness::Ready && !is_new;
                readiness
            }
        };
        match readiness {
            Readiness::Ready => self.waiting_since = None,
            Readiness::Baking => return None,
            Readiness::Syncing if self.waits_for(map) => return None,
            Readiness::Syncing => {}
        }
        let fix = match found {
            Found::Path(path) => return Some(path),
            Found::OffMesh => "Place it on the navmesh, or raise sample_radius",
            Found::NoMesh | Found::Stale => {
                "Add a NavigationRegion3D on one of its navigation_layers, and bake it"
            }
        };
        if !self.fallback_to_straight_line {
            return Some(Path::default());
        }
        self.complain(
            "mesh",
            format!("the unit is on no navmesh, so it walks in a straight line. {fix}"),
        );
        Some(Path::straight(from, to))
    }

    fn waits_for(&mut self, map: Rid) -> bool {
        let (since, next_prod) = self
            .waiting_since
            .get_or_insert_with(|| (Instant::now(), FIRST_PROD));
        let waited = since.elapsed();
        if waited > *next_prod && waited < SYNC_PATIENCE {
            *next_prod = waited * 4;
            readiness::prod(map);
        }
        waited < SYNC_PATIENCE
    }

    fn serve(&mut self, from: Vec3, to: Vec3, on_complete: Callable) {
        if let Some(path) = self.find(from, to, false) {
            self.answer(&path, &on_complete);
        } else {
            self.held.push((from, to, on_complete));
            self.base_mut().set_physics_process_internal(true);
        }
    }

    fn answer(&mut self, path: &Path, on_complete: &Callable) {
        if on_complete.is_valid() {
            let arguments = [
                points_to_engine(&path.points).to_variant(),
                path.reaches_goal.to_variant(),
            ];
            let count = if on_complete.get_argument_count() == 1 {
                1
            } else {
                2
            };
            let _reentrant = (self.keep_alive(), self.base_mut());
            on_complete.call(&arguments[..count]);
        }
    }
}
