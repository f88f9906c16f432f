//! The questions that scripts ask of `NavGraph2D`.

use std::sync::Arc;

use godot::prelude::*;
use surefoot_platformer::{
    Answer, Graph, GroundReach, NavigationLayers, PlatformState, Question, ReachMap,
};

use super::NavGraph2D;
use crate::platformer::resources::movement_profile::MovementProfile;
use crate::platformer::resources::nav_path::NavPath2D;
use crate::platformer::resources::nav_reach::{self, NavReach2D};
use crate::platformer::scene::DEFAULT_CELL_SIZE;
use crate::support::convert::{to_core, to_engine};
use crate::support::optional::OrNull;
use crate::support::reentry::Reentrant;
use crate::support::workers;

#[godot_api(secondary)]
impl NavGraph2D {
    /// The cell size in use, in pixels. See [member cell_size].
    #[func]
    fn get_effective_cell_size(&mut self) -> f64 {
        let baked = self.cache.terrain().filter(|_| self.is_baked);
        match baked.map(|terrain| terrain.cell_size()) {
            _ if self.cell_size > 0.0 => self.cell_size,
            Some(size) => size,
            None if !self.check_thread("get_effective_cell_size") => DEFAULT_CELL_SIZE,
            None => self.read().1.cell_size(),
        }
    }

    /// The quickest way between two points for a box with `profile`, or with the default profile.
    ///
    /// A point in the air means the floor below it, and one inside terrain the nearest floor within
    /// two cells. It answers at once, baking first if need be. Once [method is_baked] is true, any
    /// thread may call it.
    #[func]
    fn find_path(
        &mut self,
        from: Vector2,
        to: Vector2,
        #[opt(default = OrNull(None))] profile: OrNull<MovementProfile>,
    ) -> Gd<NavPath2D> {
        let graph = self
            .are_finite("find_path", &[from, to])
            .then(|| self.graph_for_profile("find_path", profile.0));
        let path = graph.flatten().and_then(|graph| {
            let from = graph.locate(to_core(from))?;
            let platforms = self.platforms_now(&graph);
            Some(Answer::new(&graph, from, to_core(to), &platforms))
        });
        NavPath2D::wrap(path.unwrap_or_default())
    }

    /// All that a box with `profile`, or with the default profile, can get to from `from` in
    /// `max_seconds`. It takes points and threads as [method find_path] does.
    #[func]
    fn get_reach(
        &mut self,
        from: Vector2,
        #[opt(default = OrNull(None))] profile: OrNull<MovementProfile>,
        #[opt(default = f64::INFINITY)] max_seconds: f64,
    ) -> Gd<NavReach2D> {
        let method = "get_reach";
        if let Some(fault) = nav_reach::fault_of(max_seconds) {
            self.warnings.once(&self.node(), "max_seconds", fault);
            return NavReach2D::wrap(None);
        }
        let graph = self
            .are_finite(method, &[from])
            .then(|| self.graph_for_profile(method, profile.0));
        NavReach2D::wrap(
            graph
                .flatten()
                .and_then(|graph| -> Option<Box<dyn ReachMap>> {
                    let (from, layers) =
                        (graph.locate(to_core(from))?, NavigationLayers::default());
                    Some(Box::new(GroundReach::new(
                        &graph,
                        from,
                        layers,
                        max_seconds,
                    )))
                }),
        )
    }

    /// Why [method find_path] finds no way: where it ends, and the smallest change that would give one,
    /// such as a higher jump, a move, a smaller body or a longer fall. It is empty if there is a path.
    ///
    /// It is for debugging and for tests of a level. It bakes the level once for each change that it
    /// tries, which is some tens of times.
    #[func]
    fn explain(
        &mut self,
        from: Vector2,
        to: Vector2,
        #[opt(default = OrNull(None))] profile: OrNull<MovementProfile>,
    ) -> GString {
        let method = "explain";
        if !self.are_finite(method, &[from, to]) {
            return "The start or the goal is not a finite position.".into();
        }
        let Some(graph) = self.baked_for_profile(method, profile.0) else {
            return "There is no graph for this profile. See the warning in the Output panel."
                .into();
        };
        let question = Question {
            links: self.links.all().unwrap_or_default(),
            platforms: self.platforms_now(&graph),
            layers: NavigationLayers::default(),
            graph,
            from: to_core(from),
            to: to_core(to),
        };
        let explanation = question.explain(&workers::get(), &|| false);
        explanation.map_or_else(GString::new, |it| GString::from(&it.to_string()))
    }

    /// The nearest place where a box with `profile`, or with the default profile, can stand. If
    /// there is none at all, `point` itself.
    #[func]
    fn get_closest_point(
        &mut self,
        point: Vector2,
        #[opt(default = OrNull(None))] profile: OrNull<MovementProfile>,
    ) -> Vector2 {
        let method = "get_closest_point";
        let graph = self
            .are_finite(method, &[point])
            .then(|| self.graph_for_profile(method, profile.0));
        let closest = graph
            .flatten()
            .and_then(|graph| Some(graph.position(graph.closest_location(to_core(point))?)));
        closest.map_or(point, to_engine)
    }
}

impl NavGraph2D {
    fn platforms_now(&mut self, graph: &Graph) -> Arc<[PlatformState]> {
        if graph.terrain().platforms().is_empty() {
            return Arc::default();
        }
        let platforms = self.cache.platforms.clone();
        let delta = self.base().get_physics_process_delta_time();
        self.call_out(|| platforms.now(graph.terrain(), delta))
    }

    /// With the links on the default navigation layer.
    fn graph_for_profile(
        &mut self,
        method: &str,
        profile: Option<Gd<MovementProfile>>,
    ) -> Option<Arc<Graph>> {
        let baked = self.baked_for_profile(method, profile)?;
        Some(self.links.lay_over(baked, NavigationLayers::default()))
    }

    fn baked_for_profile(
        &mut self,
        method: &str,
        profile: Option<Gd<MovementProfile>>,
    ) -> Option<Arc<Graph>> {
        // A baked graph answers with no look at the scene, and so on any thread.
        if !self.is_baked {
            self.is_usable(method).then(|| self.need_terrain())?;
        }
        let spec = self.box_spec(profile.as_ref())?;
        if self
            .queried
            .as_ref()
            .is_none_or(|handle| handle.spec != spec || handle.graph().is_none())
        {
            self.queried = Some(self.handle_for(spec, &self.node(), true));
        }
        self.queried.as_ref()?.graph()
    }

    fn are_finite(&mut self, method: &str, points: &[Vector2]) -> bool {
        let bad = points.iter().find(|point| !point.is_finite());
        if let Some(point) = bad {
            self.warnings.once(
                &self.node(),
                method,
                format!("{method} was given {point}. Pass finite positions"),
            );
        }
        bad.is_none()
    }
}
