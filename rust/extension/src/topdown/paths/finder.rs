//! What both navmesh providers do: search, wait for the map, or fall back to a straight line.

use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_topdown::path::Path;
use surefoot_topdown::space::Vec3;

use super::readiness::{self, Readiness};
use super::search::{Found, Search};
use crate::topdown::checks::Checks;
use crate::topdown::component::{Component, State};
use crate::topdown::convert::Dimension;
use crate::topdown::world::{MapCopy, Shared};

/// A region that enters the tree with this node is not listed on the map before this many ticks.
const FIRST_TICKS: u64 = 2;
/// Maps sync on a thread, so this is wall time.
const SYNC_PATIENCE: Duration = Duration::from_secs(10);
const FIRST_PROD: Duration = Duration::from_millis(250);

/// A bound navmesh provider.
pub type Finder<'a> = Component<'a, FinderState>;

/// The properties of a provider.
#[derive(Clone, Copy)]
pub struct Properties {
    pub sample_radius: f64,
    pub layers: u32,
    pub falls_back: bool,
    pub max_queries: usize,
    pub map: Rid,
}

/// A path that is wanted.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub from: Vec3,
    pub to: Vec3,
    /// That of the unit, or 0.
    pub radius: f64,
    /// The unit may be on its way down to the navmesh, so it is not taken to be off that.
    pub may_land: bool,
    /// The unit was on a navmesh. If that has gone, a straight line would lead over the gap.
    pub needs_mesh: bool,
}

/// What a provider keeps between requests.
#[derive(Default)]
pub struct FinderState {
    search: Option<Search>,
    copy: Option<Shared<MapCopy>>,
    held: Vec<((Vec3, Vec3), Callable)>,
    entered_at: u64,
    /// And how long after that the map is next prodded.
    waiting_since: Option<(Instant, Duration)>,
}

impl State for FinderState {
    type Properties = Properties;
}

impl FinderState {
    pub(super) fn enter_tree(&mut self) {
        (self.entered_at, self.waiting_since) = (Engine::singleton().get_physics_frames(), None);
    }

    pub(super) fn has_searched(&self) -> bool {
        self.search.is_some()
    }

    pub(super) fn exit_tree(&mut self) {
        self.copy = None;
    }

    fn waits_for(&mut self, dimension: Dimension, map: Rid) -> bool {
        let (since, next_prod) = self
            .waiting_since
            .get_or_insert_with(|| (Instant::now(), FIRST_PROD));
        let waited = since.elapsed();
        if waited > *next_prod && waited < SYNC_PATIENCE {
            *next_prod = waited * 4;
            readiness::prod(dimension, map);
        }
        waited < SYNC_PATIENCE
    }
}

impl Finder<'_> {
    /// The map that it searches. None outside the tree.
    pub fn map(&mut self) -> Option<Rid> {
        let (dimension, chosen) = (self.dimension(), self.properties().map);
        let viewport = self.node().get_viewport()?;
        if chosen.is_valid() {
            if MapCopy::exists(dimension, chosen) {
                return Some(chosen);
            }
            let fix = format!(
                "Set it to a map of NavigationServer{}, or to RID()",
                dimension.suffix()
            );
            self.complain(
                "map",
                format!("its navigation_map is no map, so the world's is used. {fix}"),
            );
        }
        Some(match dimension {
            Dimension::Two => viewport.find_world_2d()?.get_navigation_map(),
            Dimension::Three => viewport.find_world_3d()?.get_navigation_map(),
        })
    }

    /// The path, and whether it is on a navmesh. None means not yet: ask again on the next tick.
    pub fn find(&mut self, request: Request) -> Option<(Path, bool)> {
        let (map, dimension, properties) = (self.map()?, self.dimension(), self.properties());
        let frame = Engine::singleton().get_physics_frames();
        let state = &mut **self;
        let shared = state.copy.take().filter(|it| it.lock().map == map);
        let mut copy = state
            .copy
            .insert(shared.unwrap_or_else(|| MapCopy::of(dimension, map)))
            .lock();
        copy.enter_tick(frame);
        let search = state.search.get_or_insert_with(|| Search::new(dimension));
        search.aim(map, properties.layers);
        let found = search.run(
            &copy,
            request,
            properties.sample_radius,
            properties.max_queries,
        );
        let is_new = frame <= state.entered_at + FIRST_TICKS;
        let now = Some((copy.iteration, properties.layers));
        let readiness = match &found {
            Found::Path(path) if path.reaches_goal || copy.synced == now && !is_new => {
                Readiness::Ready
            }
            Found::Stale => Readiness::Syncing,
            Found::NoMesh | Found::OffMesh if is_new => Readiness::Syncing,
            Found::OffMesh if request.may_land => return None,
            _ => {
                let readiness = readiness::of_map(dimension, &copy, properties.layers, search);
                copy.synced = now.filter(|_| readiness == Readiness::Ready && !is_new);
                readiness
            }
        };
        drop(copy);
        match readiness {
            Readiness::Ready => self.waiting_since = None,
            Readiness::Baking => return None,
            Readiness::Syncing if self.waits_for(dimension, map) => return None,
            Readiness::Syncing => {}
        }
        let fix = match found {
            Found::Path(path) => return Some((path, true)),
            Found::OffMesh => "Place it on the navmesh, or raise sample_radius".into(),
            Found::NoMesh | Found::Stale => format!(
                "Add a NavigationRegion{} on one of its navigation_layers, and bake it",
                dimension.suffix()
            ),
        };
        if !properties.falls_back || request.needs_mesh {
            return Some((Path::default(), false));
        }
        self.complain(
            "mesh",
            format!("the unit is on no navmesh, so it walks in a straight line. {fix}"),
        );
        Some((Path::through(vec![request.from, request.to]), false))
    }

    /// Answers a script's request, now or on a later tick. With no `ends` there is no path.
    pub(super) fn serve(&mut self, ends: Option<(Vec3, Vec3)>, on_complete: Callable) {
        let mut path = Path::default();
        if let Some((from, to)) = ends {
            let Some(found) = self.find(Request {
                from,
                to,
                ..Request::default()
            }) else {
                self.held.push(((from, to), on_complete));
                return self.set_ticking(true);
            };
            path = found.0;
        }
        if on_complete.is_valid() {
            let arguments = [
                self.dimension().points_to_variant(&path.points),
                path.reaches_goal.to_variant(),
            ];
            let count = if on_complete.get_argument_count() == 1 {
                1
            } else {
                2
            };
            self.call_out(|| on_complete.call(&arguments[..count]));
        }
    }

    pub(super) fn serve_held(&mut self) {
        self.set_ticking(false);
        for (ends, on_complete) in std::mem::take(&mut self.held) {
            self.serve(Some(ends), on_complete);
        }
    }

    fn set_ticking(&mut self, is_on: bool) {
        let mut node = self.node();
        self.call_out(|| node.set_physics_process_internal(is_on));
    }
}
