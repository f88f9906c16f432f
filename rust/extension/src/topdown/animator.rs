use crate::support::reentry::Reentrant;
use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationTree, INode};
use godot::prelude::*;

use super::body::Body;
use super::checks::{Checks, impl_checks};
use super::convert::Dimension;
use super::mover::AnyMover;
use super::unit;
use crate::support::node_ref::NodeRef;
use crate::support::warnings::WarnOnce;

const SIGNAL: &str = "measured_speed_changed";
const NO_TREE: &str = "Add an AnimationTree under the body, or assign animation_tree";

/// Writes its unit's measured speed to a parameter of an [AnimationTree], on every physics tick.
///
/// Make it a child of the unit's body. It adds a [ClickToMove], or in 2D a [ClickToMove2D], if there
/// is none.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct AnimatorBinding {
    /// Empty finds the first one under the body, at any depth.
    #[export]
    #[var(get, set)]
    animation_tree: PhantomVar<Option<Gd<AnimationTree>>>,
    /// The parameter that gets the speed, in metres or pixels a second. The default suits an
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
    mover: NodeRef<Node>,
    listener: Option<Callable>,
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
        let mut warnings = Body::warnings(Body::of_any(&self.base()), Dimension::Three);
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
        self.review();
    }

    #[func]
    fn set_speed_parameter(&mut self, parameter: StringName) {
        self.speed_parameter = parameter;
        self.is_checked = false;
        self.review();
    }
}

impl AnimatorBinding {
    fn review(&mut self) {
        if !unit::is_game() {
            self.base_mut().update_configuration_warnings();
        }
    }

    fn listen(&mut self) {
        if self.mover.get().is_some_and(|it| it.is_inside_tree()) {
            return;
        }
        self.forget();
        let Some(body) = Body::of_any(&self.base()) else {
            return self.complain("body", unit::no_body(Dimension::Three));
        };
        if let Some(mut mover) = self.call_out(|| AnyMover::find_or_add(&body)?.node()) {
            let this = NodeRef::new(Some(&self.to_gd()));
            let listener = crate::support::signals::for_any_thread("write", move |arguments| {
                if let Some((mut this, speed)) = this
                    .get()
                    .zip(arguments.first().and_then(|it| it.try_to().ok()))
                {
                    this.bind_mut().write(speed);
                }
            });
            mover.connect(SIGNAL, &listener);
            (self.mover, self.listener) = (NodeRef::new(Some(&mover)), Some(listener));
        }
    }

    fn forget(&mut self) {
        let connection = self.mover.get().zip(self.listener.take());
        if let Some((mut mover, listener)) =
            connection.filter(|it| it.0.is_connected(SIGNAL, &it.1))
        {
            mover.disconnect(SIGNAL, &listener);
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
        self.call_out(|| tree.set(&parameter, &speed.to_variant()));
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
