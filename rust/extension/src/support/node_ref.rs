//! Weak references to nodes.

use std::marker::PhantomData;

use godot::prelude::*;

/// A reference to a node that reads as empty once the node is freed, where a `Gd` would panic.
pub struct NodeRef<T>(Option<InstanceId>, PhantomData<fn() -> T>);

impl<T: GodotClass> NodeRef<T> {
    pub fn new(node: Option<&Gd<T>>) -> Self {
        Self(node.map(Gd::instance_id_unchecked), PhantomData)
    }

    pub fn get(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }

    pub fn id(&self) -> Option<InstanceId> {
        self.0
    }

    pub fn is(&self, node: &Gd<T>) -> bool {
        self.0 == Some(node.instance_id_unchecked())
    }
}

impl<T> Default for NodeRef<T> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<T> Clone for NodeRef<T> {
    fn clone(&self) -> Self {
        Self(self.0, PhantomData)
    }
}
