use crate::support::reentry::Reentrant;
use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationTree, INode};
use godot::prelude::*;
use godot::signal::ConnectHandle;

use super::checks::{Checks, impl_checks};
use super::mover::ClickToMove;
use super::unit;
use crate::support::node_ref::NodeRef;
use crate::support::warnings::WarnOnce;

const NO_TREE: &str = "Add an AnimationTree under the body, or assign animation_tree";

/// Writes its unit's measured speed to a parameter of an [AnimationTree], on every physics tick.
///
/// Make it a child of the [CharacterBody3D]. It adds a [ClickToMove] if there is none.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct AnimatorBinding {
    /// Empty finds the first one under the body, at any depth.
    #[export]
    #[var(get, set)]
    animation_tree: PhantomVar<Option<Gd<AnimationTree>>>,
    /// The parameter that gets the speed, in metres a second. The default suits an
    /// [AnimationNodeBlendSpace1D] named Speed, in a blend tree or a state machine.
    #[export]
    #[var(set)]
    #[init(val = "parameters/Speed/blend_position".into())]
    speed_parameter: StringName,

    assigned: NodeRef<AnimationTree>,
    found: NodeRef<AnimationTree>,
    /// A model may be added later, but searching for it on every tick would be slow.
    ticks_to_search: u32,
    is_checked: bool,
    mover: NodeRef<ClickToMove>,
    connection: Option<ConnectHandle>,
    warnings: WarnOnce,
    base: Base<Node>,
}

impl_checks!(AnimatorBinding);

#[godot_api]
impl INode for AnimatorBinding {
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
        match what {
            NodeNotification::READY if unit::is_game() => {
                self.base_mut().set_physics_process_internal(true);
                unit::once_parent_is_ready(self, Self::listen);
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.listen(),
            NodeNotification::EXIT_TREE => self.forget(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = unit::warnings(&self.base());
        match self.assigned.get().or_else(|| self.search()) {
            Some(tree) => warnings.extend(
                self.misfit(&tree)
                    .map(|it| GString::from(&format!("{it}."))),
            ),
            None => warnings.push(&format!("There is nothing to animate. {NO_TREE}.")),
        }
        warnings
    }
}

#[godot_api]
impl AnimatorBinding {
    #[func]
    fn get_animation_tree(&self) -> Option<Gd<AnimationTree>> {
        self.assigned.get()
    }

    #[func]
    fn set_animation_tree(&mut self, tree: Option<Gd<AnimationTree>>) {
        self.assigned = NodeRef::new(tree.as_ref());
        self.is_checked = false;
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_speed_parameter(&mut self, parameter: StringName) {
        self.speed_parameter = parameter;
        self.is_checked = false;
        self.base_mut().update_configuration_warnings();
    }
}

impl AnimatorBinding {
    fn listen(&mut self) {
        if self.mover.get().is_some_and(|it| it.is_inside_tree()) {
            return;
        }
        self.forget();
        if let Some(mover) = ClickToMove::beside(self) {
            self.mover = NodeRef::new(Some(&mover));
            self.connection = Some(
                mover
                    .signals()
                    .measured_speed_changed()
                    .connect_other(self, Self::write),
            );
        }
    }

    fn forget(&mut self) {
        if let Some(connection) = self
            .connection
            .take()
            .filter(|it| self.mover.get().is_some() && it.is_connected())
        {
            connection.disconnect();
        }
        (self.mover, self.found, self.ticks_to_search) = Default::default();
    }

    fn write(&mut self, speed: f64) {
        let Some(mut tree) = self.tree().filter(|_| self.base().can_process()) else {
            return;
        };
        if let Some(misfit) = (!self.is_checked).then(|| self.misfit(&tree)).flatten() {
            return self.complain("parameter", misfit);
        }
        self.is_checked = true;
        let parameter = self.speed_parameter.clone();
        let _reentrant = (self.keep_alive(), self.base_mut());
        tree.set(&parameter, &speed.to_variant());
    }

    fn tree(&mut self) -> Option<Gd<AnimationTree>> {
        if let Some(tree) = self
            .assigned
            .get()
            .or_else(|| self.found.get().filter(|it| it.is_inside_tree()))
        {
            return Some(tree);
        }
        if self.ticks_to_search > 0 {
            self.ticks_to_search -= 1;
            return None;
        }
        let tree = self.search();
        (self.found, self.is_checked) = (NodeRef::new(tree.as_ref()), false);
        if tree.is_none() {
            self.ticks_to_search = 15;
            self.complain("tree", format!("it has nothing to animate. {NO_TREE}"));
        }
        tree
    }

    fn search(&self) -> Option<Gd<AnimationTree>> {
        let body = self.base().get_parent()?;
        let trees = body
            .find_children_ex("*")
            .type_("AnimationTree")
            .owned(false)
            .done();
        trees.front()?.try_cast().ok()
    }

    fn misfit(&self, tree: &Gd<AnimationTree>) -> Option<String> {
        let parameter = &self.speed_parameter;
        let is_number = matches!(
            tree.get(parameter).get_type(),
            VariantType::FLOAT | VariantType::INT
        );
        (!is_number).then(|| {
            format!("\"{parameter}\" is not a number of the AnimationTree. Copy the parameter's path from the tree's inspector into speed_parameter")
        })
    }
}
