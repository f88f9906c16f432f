use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::shared;
use crate::support::reentry::Reentrant;
use crate::support::warnings::WarnOnce;
use crate::topdown::checks::impl_checks;
use crate::topdown::world::{MapCopy, Shared};

/// Moves its parent, any [Node3D], along the navmesh with no physics. A [ClickToMove] adds one under
/// a parent that is no [CharacterBody3D].
///
/// The node keeps the height above the navmesh at which it was put. It collides with nothing, so set
/// [member ClickToMove.avoidance] to [constant ClickToMove.AVOID_ALL] to keep such units apart.
///
/// It serves 2D bodies too. Its own methods then take `Vector3(x, y, 0)`, in pixels.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct NavMeshMovementExecutor {
    map: Option<Shared<MapCopy>>,
    warnings: WarnOnce,
    base: Base<Node>,
}

impl_checks!(NavMeshMovementExecutor);

#[godot_api]
impl INode for NavMeshMovementExecutor {
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        shared::warnings(&self.base())
    }
}

#[godot_api]
impl NavMeshMovementExecutor {
    /// Moves the node by `displacement`, as far as the world's navmesh goes. The height follows the mesh.
    #[func(rename = move)]
    fn move_body(&mut self, displacement: Vector3) {
        if let Some((body, displacement)) = shared::body_for(self, "move", displacement) {
            let mut map = self.map.take();
            shared::move_body(self, body.without_physics(), displacement, &mut map);
            self.map = map;
        }
    }

    /// Puts the node at the global `position`.
    #[func]
    fn teleport(&mut self, position: Vector3) {
        if let Some((mut body, position)) = shared::body_for(self, "teleport", position) {
            self.call_out(|| body.place(position));
        }
    }

    /// Always true, since the node never falls.
    #[func]
    fn is_grounded(&self) -> bool {
        true
    }
}
