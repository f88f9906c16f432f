use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::shared;
use crate::support::reentry::Reentrant;
use crate::support::warnings::WarnOnce;
use crate::topdown::checks::{Checks, impl_checks};
use crate::topdown::world::{MapCopy, Shared};

/// Moves its parent, a [CharacterBody3D], sliding along collisions and up steps under 0.5 m. A
/// [ClickToMove] adds one where it finds no other executor.
///
/// It serves 2D bodies too. Its own methods then take `Vector3(x, y, 0)`, in pixels.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct LocalMovementExecutor {
    map: Option<Shared<MapCopy>>,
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
        shared::warnings(&self.base())
    }
}

#[godot_api]
impl LocalMovementExecutor {
    /// Moves the body by `displacement`, which already includes gravity.
    #[func(rename = move)]
    fn move_body(&mut self, displacement: Vector3) {
        if let Some((body, displacement)) = shared::body_for(self, "move", displacement) {
            let mut map = self.map.take();
            shared::move_body(self, body, displacement, &mut map);
            self.map = map;
        }
    }

    /// Puts the body at the global `position`.
    #[func]
    fn teleport(&mut self, position: Vector3) {
        if let Some((mut body, position)) = shared::body_for(self, "teleport", position) {
            self.call_out(|| body.place(position));
        }
    }

    /// Whether the last move left the body on a floor. In 2D it always is.
    #[func]
    fn is_grounded(&self) -> bool {
        shared::is_grounded(&self.node(), true)
    }
}
