//! Keeps `NavAgent2D` on the graph that suits its body, profile and place as they change.

use std::sync::Arc;

use godot::prelude::*;
use surefoot_platformer::agent::GraphNeed;
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::{Graph, WalkerSpec};

use super::NavAgent2D;
use crate::platformer::agents::host::Host;
use crate::platformer::agents::node::{AgentNode, shape_of};
use crate::platformer::agents::setup::{NO_BODY, NO_GRAPH, NO_SHAPE};
use crate::platformer::body_shape::BodyShape;
use crate::platformer::graph::{GraphHandle, GraphStatus, GraphUser, LinkTracker, NavGraph2D};
use crate::platformer::resources::movement_profile::MovementProfile;
use crate::support::reentry::Reentrant;
use crate::support::tick_rate;

/// Seconds without an edit after which a profile is baked for, and the longest that it can wait.
const EDIT_PAUSE: f64 = 0.1;
const MAX_EDIT_WAIT: f64 = 1.0;

/// The graph that a walker uses now, and the profile edits that are yet to be baked for.
#[derive(Default)]
pub struct GraphBinding {
    pub handle: Option<Arc<GraphHandle>>,
    /// Those that it had for other ways up, so that flipping back needs no bake.
    pub(super) former: [Option<Arc<GraphHandle>>; 4],
    links: Arc<LinkTracker>,
    profile_revision: u64,
    /// Seconds since the first edit that has not been baked for.
    edited_for: Option<f64>,
    was_baking: bool,
    /// For an agent that shares its class's graph, once an order has needed it.
    best_of_class: Option<Arc<GraphHandle>>,
    /// Its class's graph has lacked a way that its own may have.
    needs_own: bool,
    /// The last that it has acted on.
    need: Option<GraphNeed>,
}

impl GraphBinding {
    /// Lets a tick pass, counts `rebind_in` down, and says whether it is time to check the graph.
    fn is_due(&mut self, rebind_in: &mut f64, delta: f64, profile_revision: u64) -> bool {
        if std::mem::replace(&mut self.profile_revision, profile_revision) != profile_revision
            && *rebind_in > 0.0
        {
            let waited = *self.edited_for.get_or_insert(0.0);
            *rebind_in = EDIT_PAUSE.min(MAX_EDIT_WAIT - waited);
        }
        self.edited_for = self.edited_for.map(|time| time + delta);
        *rebind_in -= delta;
        *rebind_in <= 0.0
    }
}

#[godot_dyn]
impl GraphUser for NavAgent2D {
    fn spec(&self, box_mask: u32) -> Option<WalkerSpec> {
        let host = self.host()?;
        let standing = self
            .shared
            .body_shape
            .clone()
            .filter(|_| self.shared.stance.is_crouched());
        let shape = standing.or_else(|| shape_of(&host));
        let mask = match &host {
            Host::Body(body) => shape.as_ref().map(|_| body.get_collision_mask())?,
            Host::Bodiless(_) => box_mask,
        };
        self.spec_with(&host, shape.as_ref(), mask)
    }

    fn is_for(&self, graph: &Gd<NavGraph2D>) -> bool {
        self.shared
            .assigned_graph
            .get()
            .is_none_or(|assigned| assigned == *graph)
    }
}

impl NavAgent2D {
    /// The graph to answer a query with, baked now if need be.
    pub fn graph_now(&mut self) -> Option<Arc<Graph>> {
        self.rebind(true);
        self.graph_in_use()
    }

    pub fn graph_in_use(&self) -> Option<Arc<Graph>> {
        Some(self.with_links(self.binding.handle.as_ref()?.graph()?))
    }

    fn with_links(&self, baked: Arc<Graph>) -> Arc<Graph> {
        self.binding
            .links
            .lay_over(baked, self.shared.core.navigation_layers())
    }

    /// The state of its graph for this tick.
    pub(super) fn rebind_if_due(&mut self, delta: f64) -> GraphStatus {
        self.notice_up();
        let revision = self
            .profile
            .as_ref()
            .map_or(0, |profile| profile.bind().revision());
        let state = |binding: &GraphBinding| {
            binding
                .handle
                .as_ref()
                .map_or(GraphStatus::Failed, |handle| handle.state())
        };
        let before = state(&self.binding);
        // Which graph is nearest is only known once they have their terrain.
        let has_been_baked = self.binding.was_baking && !matches!(before, GraphStatus::Baking);
        let is_due = self
            .binding
            .is_due(&mut self.shared.rebind_in, delta, revision);
        let need = self.shared.core.graph_need();
        let is_due = is_due || std::mem::replace(&mut self.binding.need, need) != need;
        let now = if is_due || has_been_baked || matches!(before, GraphStatus::Abandoned) {
            self.rebind(false);
            state(&self.binding)
        } else {
            before
        };
        if let Some(best) = &self.binding.best_of_class {
            // If that cannot be baked, its own has to tell.
            self.binding.needs_own |= matches!(best.state(), GraphStatus::Failed);
            let layers = self.shared.core.navigation_layers();
            let graph = best
                .graph()
                .map(|it| self.binding.links.lay_over(it, layers));
            self.shared.core.set_best_of_class(graph);
        }
        self.binding.was_baking = matches!(now, GraphStatus::Baking);
        match now {
            GraphStatus::Ready(baked) => GraphStatus::Ready(self.with_links(baked)),
            other => other,
        }
    }

    fn rebind(&mut self, is_urgent: bool) {
        self.notice_up();
        self.postpone_rebind();
        self.binding.edited_for = None;
        self.binding.handle = self.find_handle(is_urgent);
    }

    fn find_handle(&mut self, is_urgent: bool) -> Option<Arc<GraphHandle>> {
        let node = self.node();
        let Some(host) = self.host() else {
            self.warn_once("parent", NO_BODY);
            return None;
        };
        let body = host.clone().into_body();
        let mask = body.as_ref().map_or(0, |it| it.get_collision_mask());
        if !self.pad.is_crouching() {
            self.shared.measure(&host);
        }
        self.shared.target.measure(mask, self.shared.core.up());
        if let Some(fault) = self.crouch_shape_fault() {
            self.warn_once("crouch_shape", fault);
        }
        if body.is_some() && self.shared.body_shape.is_none() {
            self.warn_once("shape", NO_SHAPE);
            return None;
        }
        let mut spec = self.spec_with(&host, self.shared.body_shape.as_ref(), mask)?;
        if !host.node().is_inside_tree() {
            return None;
        }
        let Some(mut graph) = self.shared.find_graph(&host) else {
            // An agent may well be there before its level is, or outlive it, if it has nothing to do.
            if self.shared.core.has_order() || is_urgent {
                self.warn_once("graph", NO_GRAPH);
            }
            return None;
        };
        self.binding.links = graph.bind().links().clone();
        if body.is_none() {
            spec.mask = self.call_out(|| {
                let mut graph = graph.bind_mut();
                if is_urgent {
                    graph.need_terrain();
                }
                graph.box_mask()
            });
        }
        let need = self.shared.core.graph_need();
        self.binding.needs_own |= need == Some(GraphNeed::Own);
        // A controller goes at its own speed, whatever a shared graph is baked for.
        let baked_for = if self.binding.needs_own || self.is_by_input() {
            spec.clone()
        } else {
            graph.bind_mut().spec_to_share(spec.clone())
        };
        let pace = spec.profile.move_speed / baked_for.profile.move_speed;
        let pace = (baked_for != spec).then_some(pace);
        self.shared.core.share_graph(pace);
        let cell = graph.bind().terrain().map(|it| it.cell_size());
        let best =
            (cell.filter(|_| pace.and(need).is_some())).map(|it| baked_for.best_of_class(it));
        let mut handle_for = |spec: WalkerSpec| match &body {
            Some(body) => (graph.bind_mut()).handle_for_body(body, spec, &node, is_urgent),
            None => graph.bind_mut().handle_for(spec, &node, is_urgent),
        };
        let (handle, best) = self.call_out(|| (handle_for(baked_for), best.map(&mut handle_for)));
        self.binding.best_of_class = best;
        Some(handle)
    }

    /// The graph to find a way to `to` on: its own, if the one that it shares has none.
    pub(super) fn graph_toward(&mut self, to: Vec2) -> Option<Arc<Graph>> {
        let mut graph = self.graph_now()?;
        // First for the best of its class, and then for its own.
        for _ in 0..2 {
            let best = self
                .binding
                .best_of_class
                .as_ref()
                .and_then(|it| it.graph());
            self.shared
                .core
                .set_best_of_class(best.map(|it| self.with_links(it)));
            let feet = self.feet();
            if self.shared.core.doubts_dead_end(&graph, feet, to) {
                graph = self.graph_now()?;
            }
        }
        Some(graph)
    }

    /// Why `crouch_shape` is not used, if it is set.
    pub(super) fn crouch_shape_fault(&self) -> Option<&'static str> {
        let (shape, host) = (self.crouch_shape.as_ref()?, self.host()?);
        let Some(crouched) = BodyShape::of_shape(shape, &host.clone().into_node()) else {
            return Some(
                "crouch_shape is not a solid with a size. Make it a rectangle, capsule, circle or convex polygon",
            );
        };
        let standing = self.shared.body_shape.clone().or_else(|| shape_of(&host))?;
        let height = |it: &BodyShape| {
            it.clone()
                .standing(self.body_up())
                .outline
                .bounds()
                .size()
                .y
        };
        (height(&crouched) >= height(&standing))
            .then_some("crouch_shape is no lower than the body. Make it lower, or clear it")
    }

    fn spec_with(
        &self,
        host: &Host,
        body_shape: Option<&BodyShape>,
        mask: u32,
    ) -> Option<WalkerSpec> {
        let profile = MovementProfile::checked(self.profile.as_ref(), &self.node())?;
        let profile = self.playable(profile);
        let crouched = (self.crouch_shape.as_ref())
            .filter(|_| profile.moves.crouch_height > 0.0 && self.crouch_shape_fault().is_none())
            .and_then(|shape| BodyShape::of_shape(shape, &host.clone().into_node()));
        let up = self.body_up();
        Some(WalkerSpec {
            profile,
            crouch_outline: crouched.map(|it| it.standing(up).outline),
            outline: (body_shape.filter(|_| self.shared.fit_to_body))
                .map(|it| it.clone().standing(up).outline),
            mask,
            tick_rate: tick_rate::get(),
            up,
        })
    }
}
