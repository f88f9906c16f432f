//! Property types that take what the engine's own properties take, which godot-rust's refuse.

use std::ops::Deref;

use godot::builtin::{AnyArray, AnyDictionary};
use godot::meta::Element;
use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use super::warnings;

/// A mask of layers. Scripts also write negative ones, such as `~2`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layers(pub u32);

/// A typed array that can be set from an array of any type.
#[derive(Clone, Default)]
pub struct List<T: Element> {
    items: Array<T>,
    /// The first entry that was of no use, and so is empty.
    bad_entry: Option<usize>,
}

/// A dictionary that can be set from one of any type.
#[derive(Clone, Debug)]
pub struct Table(AnyDictionary);

impl Layers {
    pub const ALL: Self = Self(u32::MAX);
}

impl GodotConvert for Layers {
    type Via = i64;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl ToGodot for Layers {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.into()
    }
}

impl FromGodot for Layers {
    fn try_from_godot(via: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(via as u32))
    }
}

impl SimpleVar for Layers {}
impl Export for Layers {}

impl<T: Element> List<T> {
    /// Warns in the name of `owner` if an entry of `property` was not what it should `be`.
    pub fn checked<O: Inherits<Object>>(self, owner: Gd<O>, property: &str, be: &str) -> Self {
        if let Some(index) = self.bad_entry {
            let message = format!("entry {index} of {property} is left empty. Make it {be}");
            match owner.upcast::<Object>().try_cast::<Node>() {
                Ok(node) => warnings::warn(&node, message),
                Err(other) => godot::global::push_warning(vslice![format!(
                    "{}: {message}.",
                    other.get_class()
                )]),
            }
        }
        self.items.into()
    }
}

impl<T: Element> From<Array<T>> for List<T> {
    fn from(items: Array<T>) -> Self {
        Self {
            items,
            bad_entry: None,
        }
    }
}

impl<T: Element> Deref for List<T> {
    type Target = Array<T>;

    fn deref(&self) -> &Self::Target {
        &self.items
    }
}

impl<T: Element> std::fmt::Debug for List<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.items.fmt(formatter)
    }
}

impl<T: Element> GodotConvert for List<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> ToGodot for List<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.items.clone().upcast_any_array()
    }
}

impl<T: Element + Default> FromGodot for List<T> {
    fn try_from_godot(via: Self::Via) -> Result<Self, ConvertError> {
        Ok(via.try_cast_array().map_or_else(
            |other| {
                let entries: Vec<Option<T>> = other
                    .iter_shared()
                    .map(|it| it.try_to_relaxed().ok())
                    .collect();
                let bad_entry = entries.iter().position(Option::is_none);
                Self {
                    items: entries.into_iter().map(Option::unwrap_or_default).collect(),
                    bad_entry,
                }
            },
            Self::from,
        ))
    }
}

impl<T: Element + Default + Clone> SimpleVar for List<T> {}
impl<T: Element + Default + Clone> Export for List<T> {}

impl Default for Table {
    fn default() -> Self {
        Self(VarDictionary::new().upcast_any_dictionary())
    }
}

impl Deref for Table {
    type Target = AnyDictionary;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl GodotConvert for Table {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for Table {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}

impl FromGodot for Table {
    fn try_from_godot(via: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(via))
    }
}

impl SimpleVar for Table {}
impl Export for Table {}
