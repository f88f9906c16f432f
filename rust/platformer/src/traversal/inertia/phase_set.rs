//! A convex set of states of a body that moves along a line.

use crate::geometry::{Span, Vec2};

/// A set with more corners than this loses those that add least to it.
const MAX_CORNERS: usize = 48;

/// A convex polygon, anticlockwise, in which x is a place and y is a sideways speed.
#[derive(Clone, Debug, Default)]
pub struct PhaseSet(Vec<Vec2>);

impl PhaseSet {
    pub fn fill(&mut self, places: Span, speeds: Span) {
        self.0.clear();
        self.0.extend([
            Vec2::new(places.lo, speeds.lo),
            Vec2::new(places.hi, speeds.lo),
            Vec2::new(places.hi, speeds.hi),
            Vec2::new(places.lo, speeds.hi),
        ]);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn places(&self) -> Span {
        self.extent(|corner| corner.x)
    }

    /// Where its states were `seconds` ago, at the speeds that they have.
    pub fn places_before(&self, seconds: f64) -> Span {
        self.extent(|corner| corner.x - corner.y * seconds)
    }

    pub fn speeds(&self) -> Span {
        self.extent(|corner| corner.y)
    }

    /// The places that are in it at `speed`.
    pub fn slice(&self, speed: f64) -> Option<Span> {
        let mut places = Span::new(f64::INFINITY, f64::NEG_INFINITY);
        let mut a = *self.0.last()?;
        for &b in &self.0 {
            if a.y != b.y && Span::between(a.y, b.y).grown(1e-9).contains(speed) {
                let share = ((speed - a.y) / (b.y - a.y)).clamp(0.0, 1.0);
                places = places.union(Span::at(a.x + (b.x - a.x) * share));
            }
            a = b;
        }
        (places.lo <= places.hi).then_some(places)
    }

    /// Keeps the states whose dot product with `normal` is at most `limit`.
    pub fn cut(&mut self, normal: Vec2, limit: f64, spare: &mut Self) {
        let beyond = |corner: Vec2| corner.dot(normal) - limit;
        let Some(mut a) = self.0.last().copied() else {
            return;
        };
        if self.0.iter().all(|corner| beyond(*corner) <= 0.0) {
            return;
        }
        spare.0.clear();
        for &b in &self.0 {
            let (from, to) = (beyond(a), beyond(b));
            if from * to < 0.0 {
                spare.0.push(a + (b - a) * (from / (from - to)));
            }
            if to <= 0.0 {
                spare.0.push(b);
            }
            a = b;
        }
        std::mem::swap(self, spare);
    }

    /// Keeps the states that are in `span` along `axis`.
    pub fn keep(&mut self, axis: Vec2, span: Span, spare: &mut Self) {
        if span.hi.is_finite() {
            self.cut(axis, span.hi, spare);
        }
        if span.lo.is_finite() {
            self.cut(-axis, -span.lo, spare);
        }
    }

    /// Becomes the states that lead into it in `ticks` ticks of `dt` seconds, in each of which the
    /// speed changes by one same amount, up to `change`.
    pub fn step_back(&mut self, ticks: f64, change: f64, dt: f64, spare: &mut Self) {
        let push = Vec2::new(-dt * ticks * (ticks - 1.0) / 2.0, ticks) * change;
        let (mut first, mut last) = ((0, f64::INFINITY), (0, f64::NEG_INFINITY));
        for (index, corner) in self.0.iter_mut().enumerate() {
            corner.x -= corner.y * ticks * dt;
            let across = push.perp_dot(*corner);
            if across < first.1 {
                first = (index, across);
            }
            if across > last.1 {
                last = (index, across);
            }
        }
        // The side that faces along the push moves with it, and the other against it.
        spare.0.clear();
        for (from, to, shift) in [(first.0, last.0, push), (last.0, first.0, -push)] {
            let parts = if from <= to {
                [self.0.get(from..=to), None]
            } else {
                [self.0.get(from..), self.0.get(..=to)]
            };
            for part in parts.into_iter().flatten() {
                spare.0.extend(part.iter().map(|corner| *corner + shift));
            }
        }
        std::mem::swap(self, spare);
        while self.0.len() > MAX_CORNERS {
            self.drop_flattest_corner();
        }
    }

    fn drop_flattest_corner(&mut self) {
        let count = self.0.len();
        let area = |index: &usize| {
            let [a, b, c] = [count - 1, 0, 1].map(|it| self.0[(index + it) % count]);
            (b - a).perp_dot(c - b)
        };
        let areas = (0..count).map(|index| (index, area(&index)));
        if let Some((index, _)) = areas.min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.0.remove(index);
        }
    }

    fn extent(&self, of: impl Fn(&Vec2) -> f64) -> Span {
        let nothing = Span::new(f64::INFINITY, f64::NEG_INFINITY);
        (self.0.iter()).fold(nothing, |span, corner| span.union(Span::at(of(corner))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_is_reached_from_as_far_back_as_braking_takes() {
        let (mut set, mut spare) = (PhaseSet::default(), PhaseSet::default());
        set.fill(Span::new(-0.01, 0.01), Span::new(-0.01, 0.01));
        for _ in 0..10 {
            set.step_back(1.0, 10.0, 0.1, &mut spare);
        }
        // Speeds of 90, 80 and so on, for a tenth of a second each.
        assert!((set.slice(100.0).unwrap().middle() + 45.0).abs() < 0.1);
        // From rest: up to 50 and down again.
        assert!((set.slice(0.0).unwrap().hi - 25.0).abs() < 0.1);
        assert_eq!(set.slice(101.0), None);
    }
}
