//! Checking the numbers that scripts pass in. Each check warns once.

use godot::obj::WithBaseField;
use godot::prelude::*;
use surefoot_topdown::space::{Vec3, is_in_world};
use surefoot_topdown::tuning::is_amount;

use super::convert::to_core;
use crate::support::warnings::WarnOnce;

pub trait Checks: WithBaseField<Base = Node> + Inherits<Node> {
    fn warnings(&mut self) -> &mut WarnOnce;

    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn complain(&mut self, topic: &str, message: impl std::fmt::Display) {
        let node = self.node();
        self.warnings().once(&node, topic, message);
    }

    /// `value`, if it is finite and 0 or more.
    fn amount(&mut self, name: &str, value: f64) -> Option<f64> {
        if !is_amount(value) {
            self.complain(
                name,
                format!("{name} cannot be {value}. Use a finite number, 0 or more"),
            );
        }
        is_amount(value).then_some(value)
    }

    /// `value` raised to `least`, if it is finite.
    fn at_least(&mut self, name: &str, value: f64, least: f64) -> Option<f64> {
        self.amount(name, if value < least { least } else { value })
    }

    fn point(&mut self, method: &str, given: Vector3) -> Option<Vec3> {
        let point = Some(to_core(given)).filter(|&it| is_in_world(it));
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
        }
    };
}

pub(super) use impl_checks;
