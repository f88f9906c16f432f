use crate::support::reentry::Reentrant;
use godot::classes::notify::NodeNotification;
use godot::classes::{CharacterBody3D, INode};
use godot::prelude::*;

use super::slide;
use crate::support::warnings::WarnOnce;
use crate::topdown::checks::{Checks, impl_checks};
use crate::topdown::unit;

/// Moves its parent, a [CharacterBody3D], sliding along collisions and up steps under 0.5 m.
///
/// A [ClickToMove] adds one where it finds no other executor.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct LocalMovementExecutor {
    warnings: WarnOnce,
    base: Base<Node>,
}

impl_checks!(LocalMovementExecutor);

#[godot_api]
impl INode for LocalMovementExecutor {
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        unit::warnings(&self.base())
    }
}

#[godot_api]
impl LocalMovementExecutor {
    /// Moves the body by `displacement`, in metres, which already includes gravity.
    #[func(rename = move)]
    fn move_body(&mut self, displacement: Vector3) {
        move_body(self, displacement);
    }

    /// Puts the body at the global `position`.
    #[func]
    fn teleport(&mut self, position: Vector3) {
        teleport(self, position);
    }

    /// Whether the last move left the body on a floor.
    #[func]
    fn is_grounded(&self) -> bool {
        is_grounded(&self.base(), true)
    }
}

pub(super) fn move_body(executor: &mut impl Checks, displacement: Vector3) {
    if let Some(mut body) =
        body_for(executor, "move", displacement).filter(|it| it.is_inside_tree())
    {
        let _reentrant = (executor.keep_alive(), executor.base_mut());
        let delta = slide::delta(&body);
        slide::slide(&mut body, displacement, delta);
    }
}

/// Returns whether it did.
pub(super) fn teleport(executor: &mut impl Checks, position: Vector3) -> bool {
    let body = body_for(executor, "teleport", position);
    let _reentrant = (executor.keep_alive(), executor.base_mut());
    body.map(|mut body| slide::place(&mut body, position))
        .is_some()
}

pub(super) fn is_grounded(executor: &Node, is_moved_here: bool) -> bool {
    unit::body_of(executor).is_some_and(|mut body| {
        if is_moved_here {
            body.is_on_floor()
        } else {
            slide::is_over_floor(&mut body)
        }
    })
}

fn body_for(
    executor: &mut impl Checks,
    method: &str,
    given: Vector3,
) -> Option<Gd<CharacterBody3D>> {
    executor.point(method, given)?;
    let body = unit::body_of(&executor.node());
    if body.is_none() {
        executor.complain("body", unit::NO_BODY);
    }
    body
}
