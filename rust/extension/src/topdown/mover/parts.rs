//! Finding the body and the executor. They are looked for again only when the body's children change.

use godot::prelude::*;
use surefoot_topdown::space::Vec3;

use super::requests::Landing;
use super::surroundings::Habitat;
use super::{AnyMover, Driver, MoverState};
use crate::topdown::body::{Body, Rest};
use crate::topdown::checks::Checks;
use crate::topdown::convert::Dimension;
use crate::topdown::executors::{
    Executor, LocalMovementExecutor, METHODS, NavMeshMovementExecutor, PredictedMovementExecutor,
};
use crate::topdown::watch::Watch;
use crate::topdown::{level_checks, unit};

/// What a mover has while it is in the tree, under a body.
pub struct Parts {
    pub body: Body,
    pub executor: Executor,
    pub habitat: Habitat,
    /// Where the last tick left the body.
    pub position: Vec3,
    /// Set while it stands still, with what it stands on if that takes physics.
    pub rest: Option<Option<Rest>>,
    is_checked: bool,
    watch: Watch,
}

impl Parts {
    /// False once a script has changed the unit under it.
    pub fn is_current(&self) -> bool {
        !self.watch.has_changed()
    }
}

/// The default executor, for as long as the body cannot take it as a child.
#[derive(Default)]
pub struct Spare(Option<Gd<Node>>);

impl Drop for Spare {
    fn drop(&mut self) {
        if let Some(executor) = self.0.take().filter(Gd::is_instance_valid) {
            executor.free();
        }
    }
}

pub fn configuration_warnings(mover: &Gd<Node>, dimension: Dimension) -> PackedStringArray {
    let body = Body::of(mover, dimension);
    let mut warnings = Body::warnings(body.clone(), dimension);
    let executor = unit::siblings(mover)
        .into_iter()
        .find_map(|it| Executor::of(it, dimension));
    let collides = !matches!(executor, Some(Executor::Scripted(_) | Executor::NavMesh(_)));
    if let Some(Body::Character3D(body)) = body.as_ref().filter(|_| collides) {
        warnings.extend(level_checks::footing(mover, body).map(GString::from));
    }
    for (fault, fix) in body
        .map(|it| faults(mover, &it, collides))
        .unwrap_or_default()
    {
        warnings.push(&format!("The body {fault}. {fix}."));
    }
    warnings
}

/// What is wrong with the body, and the fix.
fn faults(mover: &Gd<Node>, body: &Body, collides: bool) -> Vec<(String, &'static str)> {
    let mut faults = Vec::new();
    match body {
        Body::Character3D(it) if collides && it.get_shape_owners().is_empty() => {
            faults.push((
                "would fall through the floor".into(),
                "Add a CollisionShape3D to it",
            ));
        }
        Body::Character2D(it) if collides && it.get_shape_owners().is_empty() => {
            faults.push((
                "would collide with nothing".into(),
                "Add a CollisionShape2D to it",
            ));
        }
        _ => {}
    }
    if let Some(first) = AnyMover::under(&body.node())
        .and_then(|it| it.node())
        .filter(|it| it != mover)
    {
        faults.push((
            format!("has another {}, and both would move it", first.get_class()),
            "Remove one",
        ));
    }
    faults
}

impl MoverState {
    /// None out of the tree, and once a script has changed the unit under it.
    pub(super) fn parts(&self) -> Option<&Parts> {
        self.parts.as_ref().filter(|it| it.is_current())
    }

    pub(super) fn parts_mut(&mut self) -> Option<&mut Parts> {
        self.parts.as_mut().filter(|it| it.is_current())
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

    /// A setting has changed, which a unit at rest would not notice.
    pub(super) fn wake(&mut self) {
        if let Some(parts) = &mut self.parts {
            parts.rest = None;
            parts.habitat.invalidate();
        }
    }

    pub(super) fn leave_body(&mut self) {
        (self.parts, self.overlay, self.unfinished) = (None, None, None);
        (self.speedometer, self.landing) = (Default::default(), Landing::default());
        self.unit.halt();
        self.replan();
    }
}

impl Driver<'_> {
    pub(super) fn find_parts(&mut self) {
        if self.parts().is_some() && self.spare.0.is_none() || !self.node().is_inside_tree() {
            return;
        }
        let dimension = self.dimension();
        let Some(mut body) = Body::of(&self.node(), dimension) else {
            return self.complain("body", unit::no_body(dimension));
        };
        let executor = self.choose_executor(&body).filter(|_| body.is_in_tree());
        let before = self.parts.take();
        let Some(executor) = executor else {
            return;
        };
        if matches!(executor, Executor::NavMesh(_)) {
            body = body.without_physics();
        }
        if before.is_none() {
            self.unit.facing.set_direction(body.forward());
        }
        let habitat = before.map(|it| it.habitat).or_else(|| Habitat::new(&body));
        self.parts = habitat.map(|habitat| Parts {
            watch: Watch::new(body.node().upcast(), "child_order_changed"),
            position: body.position(),
            body,
            executor,
            habitat,
            rest: None,
            is_checked: false,
        });
        self.wake();
    }

    pub(super) fn executor_node(&mut self) -> Option<Gd<Node>> {
        self.find_parts();
        let executor = self
            .executor()
            .or_else(|| self.choose_executor(&Body::of(&self.node(), self.dimension())?));
        executor.map(|it| it.node())
    }

    /// On a tick rather than at once, so that a script can finish building the unit.
    pub(super) fn check_parts(&mut self) {
        let Some(parts) = self.parts_mut().filter(|it| !it.is_checked) else {
            return;
        };
        parts.is_checked = true;
        let (body, collides) = (
            parts.body.clone(),
            !matches!(parts.executor, Executor::Scripted(_)),
        );
        for (fault, fix) in faults(&self.node(), &body, collides) {
            self.complain(&fault, format!("its body {fault}. {fix}"));
        }
    }

    /// Any other executor goes before those that may only be the default.
    fn choose_executor(&mut self, body: &Body) -> Option<Executor> {
        let (siblings, dimension) = (unit::siblings(&self.node()), self.dimension());
        let executors = siblings
            .iter()
            .filter_map(|it| Executor::of(it.clone(), dimension));
        let found = executors.min_by_key(|it| {
            (
                matches!(it, Executor::Local(_)),
                matches!(it, Executor::NavMesh(_)),
            )
        });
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
            .unwrap_or_else(|| {
                if body.has_physics() {
                    LocalMovementExecutor::new_alloc().upcast()
                } else {
                    NavMeshMovementExecutor::new_alloc().upcast()
                }
            });
        let chosen = Executor::of(executor.clone(), dimension);
        if unit::takes_children(&body.node()) {
            self.call_out(|| unit::add_component(&mut body.node(), &executor));
        } else {
            self.spare.0 = Some(executor.clone());
        }
        chosen.filter(|_| executor.is_instance_valid())
    }

    pub(super) fn call_executor(
        &mut self,
        mut executor: Gd<Node>,
        method: &str,
        arguments: &[Variant],
    ) -> Variant {
        let result = self.call_out(|| executor.try_call(method, arguments).ok());
        result.unwrap_or_else(|| {
            let it = self.dimension().vector_name();
            let fix = format!(
                "Declare move(displacement: {it}), teleport(position: {it}) and is_grounded()"
            );
            self.complain(
                "executor",
                format!("its executor's {method} cannot be called. {fix}"),
            );
            Variant::nil()
        })
    }
}
