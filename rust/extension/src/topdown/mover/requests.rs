//! Getting paths from the provider, whatever it does.

use godot::prelude::*;
use surefoot_topdown::path::Path;
use surefoot_topdown::space::Vec3;

use super::{Driver, MoverState};
use crate::support::node_ref::NodeRef;
use crate::support::threads;
use crate::topdown::checks::Checks;
use crate::topdown::paths::{OwnProvider, Reply, Request};
use crate::topdown::unit;

const METHOD: &str = "request_path";
/// While the map keeps changing, as it does under a moving region, a unit replans this often.
const REPLAN_EVERY: f64 = 0.2;
/// Seconds that a script's provider has for its answer.
const PATIENCE: f64 = 5.0;
/// Seconds that a falling unit waits to land on the navmesh.
const LANDING_PATIENCE: f64 = 3.0;

/// What `path_provider` has been set to.
#[derive(Default)]
pub enum Assigned {
    #[default]
    Unset,
    Null,
    Object(NodeRef<Object>),
    /// Kept alive, as a script's own variable would keep it.
    Counted(Gd<RefCounted>),
}

/// What the current path was made from.
#[derive(Default)]
pub struct Plan {
    /// That of the map, if a provider of ours has searched it.
    iteration: Option<u32>,
    is_on_mesh: bool,
    /// A new path is wanted in place of one that was on a navmesh.
    needs_mesh: bool,
    /// Seconds until a change of the map can make it replan again.
    cooldown: f64,
}

/// A request to a script's provider.
pub struct Pending {
    provider: NodeRef<Object>,
    reply: Reply,
    waited: f64,
}

/// A unit that is far from the navmesh may only be on its way down to it.
#[derive(Default)]
pub struct Landing {
    airborne_for: f64,
    grounded_ticks: u8,
}

impl Landing {
    pub fn observe(&mut self, is_grounded: bool, delta: f64) {
        (self.airborne_for, self.grounded_ticks) = if is_grounded {
            (0.0, self.grounded_ticks.saturating_add(1))
        } else {
            (self.airborne_for + delta, 0)
        };
    }

    /// After a teleport, the first tick still reports the old floor.
    fn is_awaited(&self) -> bool {
        self.grounded_ticks < 2 && self.airborne_for < LANDING_PATIENCE
    }
}

impl MoverState {
    pub(super) fn provider(&self, mover: &Gd<Node>) -> Option<Gd<Object>> {
        let assigned = match &self.assigned {
            Assigned::Null => return None,
            Assigned::Unset => None,
            Assigned::Object(it) => it.get(),
            Assigned::Counted(it) => Some(it.clone().upcast()),
        };
        // In the editor, one that was only found would be saved as if it had been assigned.
        assigned.or_else(|| {
            let siblings =
                (unit::is_game() && threads::can_access(mover)).then(|| unit::siblings(mover))?;
            let method = StringName::from(METHOD);
            siblings
                .into_iter()
                .find(|it| it.has_method(&method))
                .map(Gd::upcast)
        })
    }

    pub(super) fn replan(&mut self) {
        self.pending = None;
        self.unit.mover.repath();
    }

    pub(super) fn notice_map_change(&mut self, delta: f64) {
        self.plan.cooldown -= delta;
        let Some(planned) = self
            .plan
            .iteration
            .filter(|_| self.plan.cooldown <= 0.0 && self.unit.mover.is_moving())
        else {
            return;
        };
        let is_due = self.parts().is_some_and(|parts| {
            let mut map = parts.habitat.map.lock();
            map.iteration != planned && map.take_replan()
        });
        if is_due {
            (self.plan.iteration, self.plan.cooldown) = (None, REPLAN_EVERY);
            self.replan_on_mesh();
        }
    }

    /// If the navmesh under the unit has gone, the order ends rather than go on in a straight line.
    pub(super) fn replan_on_mesh(&mut self) {
        self.plan.needs_mesh = self.plan.is_on_mesh;
        self.replan();
    }
}

impl Driver<'_> {
    pub(super) fn assign_provider(&mut self, provider: Option<Gd<Object>>) {
        if provider
            .as_ref()
            .is_some_and(|it| unit::is_game() && !it.has_method(METHOD))
        {
            let signature = self.signature();
            return self.complain(
                "provider",
                format!("that cannot be its path_provider. Give it a method {signature}"),
            );
        }
        let is_swap = provider != self.provider(&self.node());
        self.assigned = match provider.map(Gd::try_cast) {
            Some(Ok(counted)) => Assigned::Counted(counted),
            Some(Err(object)) => Assigned::Object(NodeRef::new(Some(&object))),
            None if is_swap && unit::is_game() && self.node().is_inside_tree() => Assigned::Null,
            None if matches!(self.assigned, Assigned::Null) => Assigned::Null,
            None => Assigned::Unset,
        };
        if is_swap {
            self.plan = Plan::default();
            self.replan();
            self.wake();
        }
    }

    /// Where a path from `from` toward `to` would end. None unless a provider of ours can tell now.
    pub fn nearest_reachable(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let request = Request {
            from,
            to,
            needs_mesh: true,
            ..Request::default()
        };
        let (path, _) =
            OwnProvider::of(self.provider(&self.node())?)?.with(|it| it.find(request))??;
        path.points.last().copied()
    }

    /// Sends the request that is due, and takes any answer that has come.
    pub(super) fn serve_request(&mut self, delta: f64) {
        self.take_reply(delta);
        if !self.unit.mover.is_request_due() || self.unit.is_on_link() || self.unit.is_displaced() {
            return;
        }
        self.pending = None;
        let Some(parts) = self.parts() else {
            return;
        };
        let (position, habitat) = (parts.body.position(), &parts.habitat);
        let (from, radius, iteration) = (
            position - Vec3::Y * habitat.origin_height,
            habitat.radius,
            habitat.map.lock().iteration,
        );
        let can_fall = parts.body.has_physics();
        if self.speedometer.awaits_jump(position) {
            return;
        }
        let Some(to) = self.unit.mover.take_request(position) else {
            return;
        };
        let Some(provider) = self.provider(&self.node()) else {
            return self.answer(&Path::through(vec![position, to]));
        };
        let dimension = self.dimension();
        let is_usable = |it: &mut OwnProvider| {
            it.with(|it| it.dimension() == dimension && it.node().is_inside_tree()) == Some(true)
        };
        let Some(mut ours) =
            OwnProvider::of(provider.clone()).and_then(|mut it| is_usable(&mut it).then_some(it))
        else {
            return self.ask(provider, position, to);
        };
        let may_land = can_fall && self.landing.is_awaited() && self.tuning().gravity > 0.0;
        let request = Request {
            from,
            to,
            radius,
            may_land,
            needs_mesh: self.plan.needs_mesh,
        };
        match ours.with(|it| it.find(request)).flatten() {
            Some((path, is_on_mesh)) => {
                self.plan = Plan {
                    iteration: Some(iteration),
                    is_on_mesh,
                    needs_mesh: false,
                    ..self.plan
                };
                self.answer(&path);
            }
            None => self.unit.mover.repath(),
        }
    }

    pub(super) fn take_reply(&mut self, delta: f64) {
        let Some(mut pending) = self.pending.take().filter(|_| self.unit.mover.is_waiting()) else {
            return;
        };
        pending.waited += delta;
        match pending.reply.get() {
            Some(Ok(path)) => self.answer(path),
            Some(Err(what)) => {
                let it = self.dimension().vector_name();
                self.refuse("answer", format!("its path provider answered with {what}. Pass on_complete a Packed{it}Array, or null"));
            }
            None if pending.provider.get().is_none() => self.unit.mover.repath(),
            None if pending.waited > PATIENCE => {
                self.refuse("silence", format!("its path provider did not answer within {PATIENCE} s. Call on_complete once for each request"));
            }
            None => self.pending = Some(pending),
        }
    }

    fn signature(&self) -> String {
        let it = self.dimension().vector_name();
        format!("{METHOD}(from: {it}, to: {it}, on_complete: Callable)")
    }

    fn ask(&mut self, mut provider: Gd<Object>, from: Vec3, to: Vec3) {
        let (reply, dimension) = (Reply::default(), self.dimension());
        let arguments = [
            dimension.to_variant(from),
            dimension.to_variant(to),
            reply.callable(dimension).to_variant(),
        ];
        self.pending = Some(Pending {
            provider: NodeRef::new(Some(&provider)),
            reply,
            waited: 0.0,
        });
        if !self.call_out(|| provider.try_call(METHOD, &arguments).is_ok()) {
            self.refuse(
                "provider",
                format!(
                    "its path provider cannot be called. Declare {}",
                    self.signature()
                ),
            );
        }
        self.take_reply(0.0);
    }

    fn refuse(&mut self, topic: &str, message: String) {
        self.complain(topic, message);
        self.answer(&Path::default());
    }

    fn answer(&mut self, path: &Path) {
        match self.parts.as_ref().map(|it| it.body.position()) {
            Some(position) => self.unit.answer(path, position),
            None => self.unit.mover.repath(),
        }
    }
}
