use crate::geometry::Vec2;

/// Pixels from a deck's top within which feet are on it, besides what it moves in a tick or two.
const DECK_FOOTING: f64 = 1.5;

/// What the engine says of a moving platform, now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlatformState {
    pub id: u64,
    pub top_center: Vec2,
    pub width: f64,
    pub velocity: Vec2,
    pub docking: Option<Docking>,
}

/// A platform's stay at a stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Docking {
    pub stop: usize,
    /// The stop before, if it was seen.
    pub after: Option<usize>,
    /// Seconds since it came.
    pub seconds: f64,
}

impl PlatformState {
    /// Whether feet that may stick out by `overhang` pixels are standing on it.
    pub(crate) fn holds(&self, feet: Vec2, overhang: f64, dt: f64) -> bool {
        let lag = 2.0 * self.velocity.abs() * dt;
        let reach = Vec2::new(self.width / 2.0 + overhang, DECK_FOOTING + overhang / 2.0) + lag;
        (feet - self.top_center).abs().cmple(reach).all()
    }

    /// The stop that it is at.
    pub(crate) fn stop(&self) -> Option<usize> {
        self.docking.map(|docking| docking.stop)
    }
}
