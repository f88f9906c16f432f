//! Getting paths from the provider, whatever it does.

use crate::support::reentry::Reentrant;
use godot::prelude::*;
use surefoot_topdown::space::Vec3;

use super::ClickToMove;
use crate::support::node_ref::NodeRef;
use crate::topdown::checks::Checks;
use crate::topdown::convert::{to_core, to_engine};
use crate::topdown::paths::{NavMeshPathProvider, Path, Reply};
use crate::topdown::unit;

const METHOD: &str = "request_path";
const SIGNATURE: &str = "request_path(from: Vector3, to: Vector3, on_complete: Callable)";
/// Seconds that a script's provider has for its answer.
const PATIENCE: f64 = 5.0;
/// Seconds that a falling unit waits to land on the navmesh.
const LANDING_PATIENCE: f64 = 3.0;

#[derive(Default)]
pub enum Assigned {
    #[default]
    Unset,
    Null,
    Object(NodeRef<Object>),
    /// Kept alive, as a script's own variable would keep it.
    Counted(Gd<RefCounted>),
}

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

impl ClickToMove {
    pub(super) fn provider(&self) -> Option<Gd<Object>> {
        let assigned = match &self.assigned {
            Assigned::Null => return None,
            Assigned::Unset => None,
            Assigned::Object(it) => it.get(),
            Assigned::Counted(it) => Some(it.clone().upcast()),
        };
        // In the editor, one that was only found would be saved as if it had been assigned.
        assigned.or_else(|| {
            let siblings = unit::is_game().then(|| unit::siblings(&self.base()))?;
            let method = StringName::from(METHOD);
            siblings
                .into_iter()
                .find(|it| it.has_method(&method))
                .map(Gd::upcast)
        })
    }

    pub(super) fn assign_provider(&mut self, provider: Option<Gd<Object>>) {
        if provider
            .as_ref()
            .is_some_and(|it| unit::is_game() && !it.has_method(METHOD))
        {
            return self.complain(
                "provider",
                format!("that cannot be its path_provider. Give it a method {SIGNATURE}"),
            );
        }
        let is_swap = provider != self.provider();
        self.assigned = match provider.map(Gd::try_cast) {
            Some(Ok(counted)) => Assigned::Counted(counted),
            Some(Err(object)) => Assigned::Object(NodeRef::new(Some(&object))),
            None if is_swap && unit::is_game() && self.base().is_inside_tree() => Assigned::Null,
            None if matches!(self.assigned, Assigned::Null) => Assigned::Null,
            None => Assigned::Unset,
        };
        if is_swap {
            self.replan();
        }
    }

    pub(super) fn replan(&mut self) {
        self.pending = None;
        self.core.repath();
    }

    /// Sends the request that is due, and takes any answer that has come.
    pub(super) fn serve_request(&mut self, delta: f64) {
        self.take_reply(delta);
        if !self.core.is_request_due() {
            return;
        }
        self.pending = None;
        let Some(parts) = self.parts() else {
            return;
        };
        let (position, height) = (
            to_core(parts.body.get_global_position()),
            parts.origin_height,
        );
        if self.speedometer.awaits_jump(position) {
            return;
        }
        let Some(to) = self.core.take_request(position) else {
            return;
        };
        let Some(provider) = self.provider() else {
            return self.answer(&Path::straight(position, to));
        };
        match provider.clone().try_cast::<NavMeshPathProvider>() {
            Ok(mut ours) if ours.get_script().is_none() && ours.is_inside_tree() => {
                let may_land = self.landing.is_awaited() && self.checked_tuning().gravity > 0.0;
                let path = ours
                    .bind_mut()
                    .find(position - Vec3::Y * height, to, may_land);
                match path {
                    Some(path) => self.answer(&path),
                    None => self.core.repath(),
                }
            }
            _ => self.ask(provider, position, to),
        }
    }

    pub(super) fn take_reply(&mut self, delta: f64) {
        let Some(mut pending) = self.pending.take().filter(|_| self.core.is_waiting()) else {
            return;
        };
        pending.waited += delta;
        match pending.reply.get() {
            Some(Ok(path)) => self.answer(path),
            Some(Err(what)) => self.refuse("answer", format!("its path provider answered with {what}. Pass on_complete a PackedVector3Array, or null")),
            None if pending.provider.get().is_none() => self.core.repath(),
            None if pending.waited > PATIENCE => {
                self.refuse("silence", format!("its path provider did not answer within {PATIENCE} s. Call on_complete once for each request"));
            }
            None => self.pending = Some(pending),
        }
    }

    fn ask(&mut self, mut provider: Gd<Object>, from: Vec3, to: Vec3) {
        let reply = Reply::default();
        let arguments = [
            to_engine(from).to_variant(),
            to_engine(to).to_variant(),
            reply.callable().to_variant(),
        ];
        self.pending = Some(Pending {
            provider: NodeRef::new(Some(&provider)),
            reply,
            waited: 0.0,
        });
        let reentrant = (self.keep_alive(), self.base_mut());
        let result = provider.try_call(METHOD, &arguments);
        drop(reentrant);
        if result.is_err() {
            self.refuse(
                "provider",
                format!("its path provider cannot be called. Declare {SIGNATURE}"),
            );
        }
        self.take_reply(0.0);
    }

    fn refuse(&mut self, topic: &str, message: String) {
        self.complain(topic, message);
        self.answer(&Path::default());
    }

    fn answer(&mut self, path: &Path) {
        match self
            .parts
            .as_ref()
            .map(|it| to_core(it.body.get_global_position()))
        {
            Some(position) => self.core.answer(&path.points, path.reaches_goal, position),
            None => self.core.repath(),
        }
    }
}
