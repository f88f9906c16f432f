//! What an enemy can see.

use crate::geometry::Vec2;

use super::{Actor, Perception};

impl Perception<'_> {
    /// Whether no wall hides `body`, or walls do not matter.
    pub(super) fn sees(&self, body: &Actor) -> bool {
        // Head to head as well, so that a low step between the two hides nothing.
        let head = |actor: &Actor| actor.feet - Vec2::Y * actor.size.y * 0.9;
        !self.detection.require_line_of_sight
            || self.has_sight_of(body)
            || self.has_sight(head(&self.me), head(body))
    }

    /// Whether some of `body`, from its head to its feet, is within the view angle.
    pub(super) fn faces(&self, body: &Actor) -> bool {
        let eye = self.me.center();
        let toward = Vec2::new(body.feet.x, body.bounds().y().clamp(eye.y)) - eye;
        let off_axis = (toward.y.abs()).atan2(toward.x * f64::from(self.agent.facing));
        self.detection.view_angle >= 360.0
            || 2.0 * off_axis.to_degrees() <= self.detection.view_angle
    }
}
