//! The legs that a search has flooded. One that starts much as another did finds nothing new.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::geometry::Span;
use crate::traversal::moves::leg::Leg;
use crate::traversal::moves::trail::Sample;
use crate::walker::Walker;
use crate::walker::abilities::Charges;

/// The share of a row by which a leg must start higher than another to count as new.
const HIGHER: f64 = 0.2;

/// The row that a leg starts in, and its launch speed and its push, as bits.
type Key = (i64, u64, u64);
/// Where a leg starts, across and down, and the moves that it has left.
type Origin = (Span, f64, Charges);

/// The starts of the legs so far, by height.
pub struct Visited {
    row_height: f64,
    /// Pixels by which a leg must start further to the side than another to count as new.
    tolerance: f64,
    legs: FxHashMap<Key, SmallVec<[Origin; 2]>>,
}

impl Visited {
    pub fn new(row_height: f64, walker: &Walker) -> Self {
        Self {
            row_height,
            tolerance: walker.cell / 8.0,
            legs: FxHashMap::default(),
        }
    }

    pub fn clear(&mut self) {
        self.legs.clear();
    }

    pub fn has(&self, origin: &Sample, leg: &Leg, charges: Charges) -> bool {
        let Some(legs) = self.legs.get(&self.key(origin, leg)) else {
            return false;
        };
        let as_good = legs
            .iter()
            .filter(|(_, y, had)| had.covers(charges) && *y <= origin.y + HIGHER * self.row_height);
        let mut covered: SmallVec<[Span; 4]> = as_good
            .map(|(span, ..)| span.grown(self.tolerance))
            .collect();
        origin
            .span
            .grown(0.01)
            .without(&mut covered)
            .next()
            .is_none()
    }

    pub fn add(&mut self, origin: &Sample, leg: &Leg, charges: Charges) {
        let legs = self.legs.entry(self.key(origin, leg)).or_default();
        legs.push((origin.span, origin.y, charges));
    }

    fn key(&self, origin: &Sample, leg: &Leg) -> Key {
        let row = (origin.y / self.row_height).floor() as i64;
        (row, leg.launch.speed.to_bits(), leg.push.1.to_bits())
    }
}
