//! Keeps `NavAgent2D` on the graph that suits its body, profile and place as they change.

use std::sync::Arc;

use godot::classes::CharacterBody2D;
use godot::prelude::*;
use surefoot_platformer::{Graph, WalkerSpec};

use super::NavAgent2D;
use crate::platformer::agent_warnings::{NO_BODY, NO_GRAPH, NO_SHAPE};
use crate::platformer::figure::Figure;
use crate::platformer::graph::{GraphUser, NavGraph2D, Slot, SlotState};
use crate::platformer::movement_profile::MovementProfile;
use crate::support::reentry::Reentrant;
use crate::support::tick_rate;

/// Seconds without an edit after which a profile is baked for, and the longest that it can wait.
const EDIT_PAUSE: f64 = 0.1;
const MAX_EDIT_WAIT: f64 = 1.0;

#[derive(Default)]
pub struct Fitting {
    pub slot: Option<Arc<Slot>>,
    /// Seconds until the next look.
    due_in: f64,
    profile_revision: u64,
    /// Seconds since the first edit that has not been baked for.
    edited_for: Option<f64>,
    was_baking: bool,
}

impl Fitting {
    pub fn expire(&mut self) {
        self.due_in = 0.0;
    }

    /// Lets a tick pass, and says whether it is time for a look.
    fn is_due(&mut self, delta: f64, profile_revision: u64) -> bool {
        if std::mem::replace(&mut self.profile_revision, profile_revision) != profile_revision
            && self.due_in > 0.0
        {
            let waited = *self.edited_for.get_or_insert(0.0);
            self.due_in = EDIT_PAUSE.min(MAX_EDIT_WAIT - waited);
        }
        self.edited_for = self.edited_for.map(|time| time + delta);
        self.due_in -= delta;
        self.due_in <= 0.0
    }
}

#[godot_dyn]
impl GraphUser for NavAgent2D {
    fn spec(&self) -> Option<WalkerSpec> {
        let body = self.body()?;
        self.spec_with(&body, &Figure::of(&body.clone().upcast())?)
    }

    fn is_for(&self, graph: &Gd<NavGraph2D>) -> bool {
        self.assigned_graph
            .get()
            .is_none_or(|assigned| assigned == *graph)
    }
}

impl NavAgent2D {
    /// The graph to answer a question with, baked now if need be.
    pub fn graph_now(&mut self) -> Option<Arc<Graph>> {
        self.refit(true);
        self.fitting.slot.as_ref()?.graph()
    }

    /// The state of its graph for this tick.
    pub(super) fn keep_fit(&mut self, delta: f64) -> SlotState {
        let revision = self
            .profile
            .as_ref()
            .map_or(0, |profile| profile.bind().revision());
        let state = |fitting: &Fitting| {
            fitting
                .slot
                .as_ref()
                .map_or(SlotState::Failed, |slot| slot.state())
        };
        let before = state(&self.fitting);
        // Which graph is nearest is only known once they have their terrain.
        let has_been_baked = self.fitting.was_baking && !matches!(before, SlotState::Baking);
        let is_due = self.fitting.is_due(delta, revision);
        let now = if is_due || has_been_baked || matches!(before, SlotState::Abandoned) {
            self.refit(false);
            state(&self.fitting)
        } else {
            before
        };
        self.fitting.was_baking = matches!(now, SlotState::Baking);
        now
    }

    fn refit(&mut self, is_urgent: bool) {
        self.fitting.due_in = self.check_interval();
        self.fitting.edited_for = None;
        self.fitting.slot = self.find_slot(is_urgent);
    }

    fn find_slot(&mut self, is_urgent: bool) -> Option<Arc<Slot>> {
        let node = self.node();
        let Some(body) = self.body() else {
            self.warnings.once(&node, "parent", NO_BODY);
            return None;
        };
        self.measure(&body);
        self.quarry.measure(body.get_collision_mask());
        let Some(figure) = &self.figure else {
            self.warnings.once(&node, "shape", NO_SHAPE);
            return None;
        };
        let spec = self.spec_with(&body, figure)?;
        if !body.is_inside_tree() {
            return None;
        }
        let Some(mut graph) = self.find_graph(&body) else {
            // An agent may well be there before its level is, or outlive it, if it has nothing to do.
            if self.core.has_order() || is_urgent {
                self.warnings.once(&node, "graph", NO_GRAPH);
            }
            return None;
        };
        Some(self.call_out(|| {
            graph
                .bind_mut()
                .slot_for_body(&body, spec, &node, is_urgent)
        }))
    }

    fn spec_with(&self, body: &Gd<CharacterBody2D>, figure: &Figure) -> Option<WalkerSpec> {
        Some(WalkerSpec {
            profile: MovementProfile::checked(self.profile.as_ref(), &self.node())?,
            outline: self.fit_to_body.then(|| figure.outline.clone()),
            mask: body.get_collision_mask(),
            tick_rate: tick_rate::get(),
        })
    }
}
