//! Argument types that can have an empty default, which godot-rust refuses for objects and callables.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

/// An object argument whose default is null.
pub struct OrNull<T: GodotClass>(pub Option<Gd<T>>);

impl<T: GodotClass> Clone for OrNull<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: GodotClass> std::fmt::Debug for OrNull<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T: GodotClass> GodotConvert for OrNull<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl<T: GodotClass> ToGodot for OrNull<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}

impl<T: GodotClass> FromGodot for OrNull<T> {
    fn try_from_godot(via: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(via))
    }
}

// SAFETY: the trait keeps calls from sharing a mutable default, and the only default given is null.
unsafe impl<T: GodotClass> GodotImmutable for OrNull<T> {}

/// A callable argument whose default is [`Self::none`].
#[derive(Clone, Debug)]
pub struct OptionalCallable(Callable);

impl OptionalCallable {
    pub fn none() -> Self {
        Self(Callable::invalid())
    }

    pub fn given(self) -> Option<Callable> {
        (!self.0.is_null()).then_some(self.0)
    }
}

impl GodotConvert for OptionalCallable {
    type Via = Callable;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl ToGodot for OptionalCallable {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}

impl FromGodot for OptionalCallable {
    fn try_from_godot(via: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(via))
    }
}

// SAFETY: as above, and the only default given is the empty callable.
unsafe impl GodotImmutable for OptionalCallable {}
