//! One body of logic for a 3D class and its 2D twin, since neither can inherit from the other.

use std::ops::{Deref, DerefMut};

use godot::prelude::*;

use super::checks::Checks;
use super::convert::Dimension;
use crate::support::warnings::WarnOnce;

/// What a pair of classes keeps beside its properties.
pub trait State {
    /// A copy of the properties, with lengths in metres.
    type Properties;
}

/// A class that holds a state.
pub trait Host<S: State>: Checks {
    fn state(&self) -> &S;
    fn state_mut(&mut self) -> &mut S;
    fn properties(&self) -> S::Properties;
    fn dimension(&self) -> Dimension;
    /// Runs `work`, in which the game may call this node or free it.
    fn run(&mut self, work: &mut dyn FnMut());
}

/// A bound node of either class. The shared logic is its methods, and it derefs to the state.
pub struct Component<'a, S: State>(pub &'a mut dyn Host<S>);

impl<S: State> Component<'_, S> {
    pub fn properties(&self) -> S::Properties {
        self.0.properties()
    }

    pub fn dimension(&self) -> Dimension {
        self.0.dimension()
    }

    /// Afterwards the node may be outside the tree, and any other node may be gone.
    pub fn call_out<R: Default>(&mut self, work: impl FnOnce() -> R) -> R {
        let (mut work, mut result) = (Some(work), None);
        self.0.run(&mut || result = work.take().map(|it| it()));
        result.unwrap_or_default()
    }

    pub fn emit(&mut self, signal: &str, arguments: &[Variant]) {
        let mut node = self.node();
        self.call_out(|| {
            node.emit_signal(signal, arguments);
        });
    }
}

impl<S: State> Checks for Component<'_, S> {
    fn warnings(&mut self) -> &mut WarnOnce {
        self.0.warnings()
    }

    fn node(&self) -> Gd<Node> {
        self.0.node()
    }
}

impl<S: State> Deref for Component<'_, S> {
    type Target = S;

    fn deref(&self) -> &S {
        self.0.state()
    }
}

impl<S: State> DerefMut for Component<'_, S> {
    fn deref_mut(&mut self) -> &mut S {
        self.0.state_mut()
    }
}

/// For a class with the fields `state` and `warnings`, and a method `read_properties`.
macro_rules! impl_host {
    ($class:ty, $state:ty, $vector:ty) => {
        $crate::topdown::checks::impl_checks!($class);

        impl $crate::topdown::component::Host<$state> for $class {
            fn state(&self) -> &$state {
                &self.state
            }

            fn state_mut(&mut self) -> &mut $state {
                &mut self.state
            }

            fn properties(&self) -> <$state as $crate::topdown::component::State>::Properties {
                self.read_properties()
            }

            fn dimension(&self) -> $crate::topdown::convert::Dimension {
                <$vector as $crate::topdown::convert::Vector>::DIMENSION
            }

            fn run(&mut self, work: &mut dyn FnMut()) {
                $crate::support::reentry::Reentrant::call_out(self, work);
            }
        }
    };
}

pub(super) use impl_host;
