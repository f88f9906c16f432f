//! Checking the numbers that scripts pass in. Each check warns once.

use godot::prelude::*;
use surefoot_topdown::space::{Vec3, is_in_world};
use surefoot_topdown::tuning::is_amount;

use super::convert::Vector;
use crate::support::threads;
use crate::support::warnings::WarnOnce;

/// A node that warns of what it is given.
pub trait Checks {
    fn warnings(&mut self) -> &mut WarnOnce;

    fn node(&self) -> Gd<Node>;

    /// Whether this thread may call `method`.
    fn may_call(&mut self, method: &str) -> bool {
        godot::init::is_main_thread() || threads::check(&self.node(), method, self.warnings())
    }

    fn complain(&mut self, topic: &str, message: impl std::fmt::Display)
    where
        Self: Sized,
    {
        let node = self.node();
        self.warnings().once(&node, topic, message);
    }

    /// `value`, if it is finite and 0 or more.
    fn amount(&mut self, name: &str, value: f64) -> Option<f64>
    where
        Self: Sized,
    {
        if !is_amount(value) {
            self.complain(
                name,
                format!("{name} cannot be {value}. Use a finite number, 0 or more"),
            );
        }
        is_amount(value).then_some(value)
    }

    /// `value` raised to `least`, if it is finite.
    fn at_least(&mut self, name: &str, value: f64, least: f64) -> Option<f64>
    where
        Self: Sized,
    {
        self.amount(name, if value < least { least } else { value })
    }

    /// `value`, if it is one of the `count` constants whose names start with `prefix`.
    fn choice(&mut self, name: &str, value: i32, count: usize, prefix: &str) -> Option<i32>
    where
        Self: Sized,
    {
        let is_known = usize::try_from(value).is_ok_and(|it| it < count);
        if !is_known {
            self.complain(
                name,
                format!("{name} cannot be {value}. Use one of the {prefix} constants"),
            );
        }
        is_known.then_some(value)
    }

    fn point(&mut self, method: &str, given: impl Vector) -> Option<Vec3>
    where
        Self: Sized,
    {
        let point = Some(given.to_core()).filter(|&it| is_in_world(it));
        if point.is_none() {
            let fix = "Pass finite coordinates, within 1,000 km of the origin";
            self.complain(method, format!("{method} was given {given}. {fix}"));
        }
        point
    }
}

/// For a class with a field named `warnings`.
macro_rules! impl_checks {
    ($class:ty) => {
        impl $crate::topdown::checks::Checks for $class {
            fn warnings(&mut self) -> &mut $crate::support::warnings::WarnOnce {
                &mut self.warnings
            }

            fn node(&self) -> Gd<Node> {
                self.to_gd().upcast()
            }
        }
    };
}

pub(super) use impl_checks;
