//! A node that an agent moves with no physics.

use godot::prelude::*;
use surefoot_platformer::geometry::Vec2;

use crate::support::convert::{to_core, to_engine};

/// Pixels by which a position may differ from the one that was set, besides rounding.
const UNMOVED: f64 = 0.01;

/// Holds a position that is finer than the node's own, and notices when the game moves the node.
pub struct BodilessNode<Motor> {
    node: Gd<Node2D>,
    pub motor: Motor,
    /// As the last move left them.
    feet: Option<Vec2>,
}

impl<Motor: Default> BodilessNode<Motor> {
    pub fn new(node: Gd<Node2D>) -> Self {
        Self {
            node,
            motor: Motor::default(),
            feet: None,
        }
    }

    /// The feet, which are `offset` from the node's origin, and whether the game has put them there.
    pub fn read(&mut self, offset: Vec2) -> (Vec2, bool) {
        let seen = to_core(self.node.get_global_position()) + offset;
        let slack = UNMOVED + 4.0 * f64::from(f32::EPSILON) * seen.abs().max_element();
        let kept = (self.feet).filter(|it| (seen - *it).abs().cmple(Vec2::splat(slack)).all());
        (*self.feet.insert(kept.unwrap_or(seen)), kept.is_none())
    }

    pub fn write(&mut self, feet: Vec2, offset: Vec2) {
        if self.feet.replace(feet) != Some(feet) {
            self.node.set_global_position(to_engine(feet - offset));
        }
    }
}
