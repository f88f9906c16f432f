//! How fast a unit may go, and how fast it does.

use std::collections::BTreeMap;

use crate::space::{Vec3, flat_distance};

/// Ticks that an executor may take to carry out a teleport.
const JUMP_TICKS: u32 = 2;

/// The horizontal speed from one tick to the next, without teleports.
#[derive(Default)]
pub struct Speedometer {
    last: Option<Vec3>,
    speed: f64,
    jump: Option<(Vec3, u32)>,
}

impl Speedometer {
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Whether measuring the last position again would change nothing.
    pub fn is_still(&self) -> bool {
        self.speed == 0.0 && self.jump.is_none() && self.last.is_some()
    }

    /// A teleport has been asked for, which may show only on a later tick, or never.
    pub fn expect_jump(&mut self, to: Vec3) {
        (self.jump, self.speed) = (Some((to, JUMP_TICKS)), 0.0);
    }

    /// A teleport has happened.
    pub fn note_jump(&mut self, to: Vec3) {
        (self.jump, self.last) = (None, Some(to));
    }

    /// Whether a body at `position` has yet to make the expected teleport.
    pub fn awaits_jump(&self, position: Vec3) -> bool {
        self.jump
            .zip(self.last)
            .is_some_and(|((to, _), last)| position.distance(last) < position.distance(to))
    }

    pub fn measure(&mut self, position: Vec3, dt: f64) {
        match self.jump {
            Some((to, _)) if !self.awaits_jump(position) => self.note_jump(to),
            Some((to, ticks)) => self.jump = (ticks > 1).then(|| (to, ticks - 1)),
            None => {}
        }
        let speed = self
            .last
            .replace(position)
            .map_or(0.0, |last| flat_distance(last, position) / dt);
        self.speed = if speed.is_finite() { speed } else { 0.0 };
    }
}

/// Buffs and slows.
#[derive(Default)]
pub struct Modifiers {
    /// Sorted, so that peers which add them in different orders round their sums alike.
    by_id: BTreeMap<String, (f64, f64)>,
    server_sums: Option<(f64, f64)>,
}

impl Modifiers {
    pub fn set(&mut self, id: String, flat: f64, percent: f64) {
        self.by_id.insert(id, (flat, percent));
    }

    pub fn remove(&mut self, id: &str) {
        self.by_id.remove(id);
    }

    /// The sums of the flat and the percent parts, if there is any modifier.
    pub fn sums(&self) -> Option<(f64, f64)> {
        let parts = self.by_id.values().copied();
        parts.reduce(|sum, it| (sum.0 + it.0, sum.1 + it.1))
    }

    /// Takes the server's sums. They replace its own, which a game may set to the same.
    pub fn set_server_sums(&mut self, sums: Option<(f64, f64)>) {
        self.server_sums = sums;
    }

    pub fn apply(&self, base: f64) -> f64 {
        let (flat, percent) = self.server_sums.or_else(|| self.sums()).unwrap_or_default();
        // Each factor by itself, or two strong slows would multiply to a buff.
        (base + flat).max(0.0) * (1.0 + percent / 100.0).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flats_add_before_percents_and_an_id_replaces_itself() {
        let mut modifiers = Modifiers::default();
        modifiers.set("boots".into(), 9.0, 9.0);
        modifiers.set("boots".into(), 1.0, 20.0);
        modifiers.set("haste".into(), 0.0, 30.0);
        assert_eq!(modifiers.apply(5.0), 9.0);
        modifiers.remove("boots");
        assert_eq!(modifiers.apply(5.0), 6.5);
    }

    #[test]
    fn a_teleport_is_not_measured_even_if_it_shows_a_tick_late() {
        let mut meter = Speedometer::default();
        meter.measure(Vec3::ZERO, 0.5);
        meter.expect_jump(Vec3::X * 50.0);
        let speeds = [0.0, 50.0, 51.0].map(|x| {
            meter.measure(Vec3::X * x, 0.5);
            meter.speed()
        });
        assert_eq!(speeds, [0.0, 0.0, 2.0]);
    }

    #[test]
    fn two_slows_past_zero_do_not_make_a_buff() {
        let mut modifiers = Modifiers::default();
        modifiers.set("web".into(), -10.0, -300.0);
        assert_eq!(modifiers.apply(5.0), 0.0);
    }
}
