//! Warning the body and the executor. They are looked for again only when the body's children change.

use crate::support::reentry::Reentrant;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use super::ClickToMove;
use crate::topdown::checks::Checks;
use crate::topdown::executors::{
    Executor, LocalMovementExecutor, METHODS, PredictedMovementExecutor,
};
use crate::topdown::unit;
use crate::topdown::watch::Watch;

pub struct Parts {
    pub body: Gd<CharacterBody3D>,
    pub origin_height: f64,
    executor: Executor,
    is_checked: bool,
    watch: Watch,
}

impl Parts {
    pub fn is_local(&self) -> bool {
        matches!(self.executor, Executor::Local(_)) && !self.watch.has_changed()
    }
}

/// The default executor, for as long as the body cannot take it as a child.
#[derive(Default)]
pub struct Spare(Option<Gd<LocalMovementExecutor>>);

impl Drop for Spare {
    fn drop(&mut self) {
        if let Some(executor) = self.0.take().filter(Gd::is_instance_valid) {
            executor.free();
        }
    }
}

impl ClickToMove {
    /// None out of the tree, and once a script has changed the unit under it.
    pub(super) fn parts(&self) -> Option<&Parts> {
        self.parts.as_ref().filter(|it| !it.watch.has_changed())
    }

    pub(super) fn executor(&self) -> Option<Executor> {
        self.parts().map(|it| it.executor.clone())
    }

    pub(super) fn predicted(&self) -> Option<Gd<PredictedMovementExecutor>> {
        match &self.parts()?.executor {
            Executor::Predicted(it) => Some(it.clone()),
            _ => None,
        }
    }

    pub(super) fn find_parts(&mut self) {
        if self.parts().is_some() && self.spare.0.is_none() || !self.base().is_inside_tree() {
            return;
        }
        let Some(body) = unit::body_of(&self.base()) else {
            return self.complain("body", unit::NO_BODY);
        };
        self.parts = self.choose_executor().map(|executor| Parts {
            origin_height: unit::origin_height(&body),
            watch: Watch::new(body.clone().upcast(), "child_order_changed"),
            body,
            executor,
            is_checked: false,
        });
        self.rest = None;
    }

    /// What is wrong with the body, and the fix.
    pub(super) fn faults(&self) -> Vec<(&'static str, &'static str)> {
        let mut faults = Vec::new();
        let Some(body) = unit::body_of(&self.base()) else {
            return faults;
        };
        let collides = !matches!(self.executor(), Some(Executor::Scripted(_)));
        if collides && body.get_shape_owners().is_empty() {
            faults.push((
                "would fall through the floor",
                "Add a CollisionShape3D to it",
            ));
        }
        if unit::sibling::<Self>(&self.base()).is_some_and(|first| first != self.to_gd()) {
            faults.push((
                "has another ClickToMove, and both would move it",
                "Remove one",
            ));
        }
        faults
    }

    /// On a tick rather than at once, so that a script can finish building the unit.
    pub(super) fn check_parts(&mut self) {
        if self
            .parts
            .as_mut()
            .is_some_and(|it| !std::mem::replace(&mut it.is_checked, true))
        {
            for (fault, fix) in self.faults() {
                self.complain(fault, format!("its body {fault}. {fix}"));
            }
        }
    }

    /// Any other executor goes before a plain local one, which may only be the default.
    pub(super) fn choose_executor(&mut self) -> Option<Executor> {
        let mut body = unit::body_of(&self.base())?;
        let siblings = unit::siblings(&self.base());
        let executors = siblings.iter().cloned().filter_map(Executor::of);
        let found = executors.min_by_key(|it| matches!(it, Executor::Local(_)));
        if found.is_some() || !unit::is_game() {
            self.spare = Spare::default();
            return found;
        }
        for sibling in siblings {
            let missing: Vec<_> = METHODS
                .into_iter()
                .filter(|&it| !sibling.has_method(it))
                .collect();
            if let [method] = missing[..] {
                let name = sibling.get_name();
                self.complain(
                    "executor",
                    format!(
                        "\"{name}\" is not used as its executor. Give it a method named {method}"
                    ),
                );
            }
        }
        let executor = self
            .spare
            .0
            .take()
            .filter(Gd::is_instance_valid)
            .unwrap_or_else(LocalMovementExecutor::new_alloc);
        if unit::takes_children(&body) {
            let _reentrant = (self.keep_alive(), self.base_mut());
            unit::add_component(&mut body, &executor.clone().upcast());
        } else {
            self.spare.0 = Some(executor.clone());
        }
        Some(Executor::Local(executor))
    }

    pub(super) fn call_executor(
        &mut self,
        mut executor: Gd<Node>,
        method: &str,
        arguments: &[Variant],
    ) -> Variant {
        let reentrant = (self.keep_alive(), self.base_mut());
        let result = executor.try_call(method, arguments);
        drop(reentrant);
        result.unwrap_or_else(|_| {
            let fix = "Declare move(displacement: Vector3), teleport(position: Vector3) and is_grounded()";
            self.complain("executor", format!("its executor's {method} cannot be called. {fix}"));
            Variant::nil()
        })
    }

    pub(super) fn tell_executor(&mut self) {
        if self.parts().is_some()
            && std::mem::take(&mut self.is_untold)
            && let Some(mut executor) = self.predicted()
        {
            executor.bind_mut().tell_of_order(self.core.goal(), true);
        }
    }
}
