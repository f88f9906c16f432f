/// Time for which an agent does not steer. Overlapping spells end with the last of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Suspension {
    left: f64,
    knockback_left: f64,
}

impl Suspension {
    /// A negative time lasts until [`Self::end`].
    pub fn extend(&mut self, seconds: f64) {
        self.left = self.left.max(if seconds < 0.0 {
            f64::INFINITY
        } else {
            seconds
        });
    }

    pub fn knock_back(&mut self, seconds: f64) {
        self.extend(seconds);
        self.knockback_left = seconds.max(0.0);
    }

    pub fn end(&mut self) {
        *self = Self::default();
    }

    pub fn is_active(self) -> bool {
        // Whole ticks must add up to the time asked for, whatever the rounding.
        self.left > 1e-6
    }

    /// Infinite if it lasts until [`Self::end`].
    pub fn seconds_left(self) -> f64 {
        self.left
    }

    /// The share of its speed that a knocked body keeps over `dt`, so that it stops as the time is up.
    pub fn knockback_fade(self, dt: f64) -> Option<f64> {
        (self.knockback_left > 0.0).then(|| self.knockback_left / (self.knockback_left + dt))
    }

    pub fn pass(&mut self, dt: f64) {
        self.left = (self.left - dt).max(0.0);
        self.knockback_left = (self.knockback_left - dt).max(0.0);
    }
}
