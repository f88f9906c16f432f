use crate::geometry::Span;
use crate::motor::StepContext;

/// One tick of a walk on a floor that carries the body. All is in pixels and seconds, along x.
pub(crate) struct Stride {
    /// The floor's speed.
    pub drift: f64,
    /// The walker's own.
    pub top_speed: f64,
    /// The way to where the walk may stop, and to the furthest that it may go.
    pub remaining: f64,
    pub furthest: f64,
    pub brakes: bool,
}

impl Stride {
    /// The speed over the ground for a body that last had `speed`. It leans into the belt at once, and
    /// so speeds up and slows down as it would on firm ground.
    pub fn speed(&self, speed: f64, context: &StepContext) -> f64 {
        let StepContext { dt, walker, .. } = *context;
        let wanted = match self.remaining {
            0.0 => 0.0,
            way if self.brakes => (2.0 * walker.acceleration * way.abs()).sqrt().copysign(way),
            way => f64::MAX.copysign(way),
        };
        let speed = Span::at(speed)
            .grown(walker.acceleration * dt)
            .clamp(wanted);
        let speed = Span::at(self.drift).grown(self.top_speed).clamp(speed);
        // The last step ends on the spot, even where the belt is too fast to stay there.
        let overshoots =
            self.remaining != 0.0 && (speed * dt - self.furthest) * self.remaining > 0.0;
        if overshoots {
            self.furthest / dt
        } else {
            speed
        }
    }
}
