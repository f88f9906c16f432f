//! A unit is a node in space whose children are its components.

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::convert::Dimension;

/// What a component says of a parent that it cannot move.
pub fn no_body(dimension: Dimension) -> String {
    let it = dimension.suffix();
    format!("its parent is not a CharacterBody{it} or another Node{it}. Make it a child of one")
}

pub fn is_game() -> bool {
    !Engine::singleton().is_editor_hint()
}

/// The component itself is among them.
pub fn siblings(component: &Node) -> Vec<Gd<Node>> {
    let children = component.get_parent().map(|parent| parent.get_children());
    children.map_or(Vec::new(), |it| it.iter_shared().collect())
}

/// Godot refuses a new child while a node is readying those that it has.
pub fn takes_children(node: &Node) -> bool {
    !node.is_inside_tree() || node.is_node_ready()
}

/// Calls `then` as soon as the component's parent takes children.
pub fn once_parent_is_ready<T>(component: &mut T, then: fn(&mut T))
where
    T: WithBaseField<Base = Node> + Inherits<Node>,
{
    match component
        .base()
        .get_parent()
        .filter(|parent| !takes_children(parent))
    {
        Some(parent) => {
            let ready = parent.signals().ready();
            ready
                .builder()
                .flags(ConnectFlags::ONE_SHOT)
                .connect_other_mut(&component.to_gd(), then);
        }
        None => then(component),
    }
}

/// Adds `node` under its class's name.
pub fn add_component(body: &mut Gd<Node>, node: &Gd<Node>) {
    body.add_child_ex(node).force_readable_name(true).done();
}
