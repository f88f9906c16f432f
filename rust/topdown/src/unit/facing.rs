//! Which way a unit faces. That never bends its route.

use crate::space::Vec2;

/// Nearer than this to a direction, in radians, it faces that way.
const ALIGNED: f64 = 1e-3;

/// The way that a unit faces, and the way that it has been told to.
pub struct Facing {
    direction: Vec2,
    /// It turns to this while it is not walking.
    wanted: Option<Vec2>,
    has_turned: bool,
}

impl Default for Facing {
    fn default() -> Self {
        Self {
            direction: Vec2::NEG_Y,
            wanted: None,
            has_turned: false,
        }
    }
}

impl Facing {
    pub fn direction(&self) -> Vec2 {
        self.direction
    }

    /// Takes the way that the body really faces.
    pub fn set_direction(&mut self, direction: Vec2) {
        self.direction = direction.normalize_or(self.direction);
    }

    pub fn is_turning(&self) -> bool {
        self.wanted.is_some()
    }

    /// Whether the last step changed its direction by turning at the given rate.
    pub fn has_turned(&self) -> bool {
        self.has_turned
    }

    pub(super) fn want(&mut self, direction: Option<Vec2>) {
        self.wanted = direction.and_then(Vec2::try_normalize);
    }

    /// With a `max_turn` of 0 the body is not turned, and so the direction changes at once.
    pub(super) fn turn(&mut self, heading: Option<Vec2>, max_turn: f64) {
        self.has_turned = false;
        let Some(target) = heading.or(self.wanted) else {
            return;
        };
        let (cos, sin) = (self.direction.dot(target), self.direction.perp_dot(target));
        let angle = if cos > 0.0 && sin.abs() < ALIGNED {
            0.0
        } else {
            sin.atan2(cos)
        };
        self.has_turned = angle != 0.0 && max_turn > 0.0;
        if self.has_turned && angle.abs() > max_turn {
            self.direction = Vec2::from_angle(max_turn.copysign(angle)).rotate(self.direction);
        } else {
            self.direction = target;
            self.wanted = self.wanted.filter(|_| heading.is_some());
        }
    }
}
