//! Where a flyer flees to.

use std::f64::consts::TAU;

use crate::agent::threat::{self, MAX_TRIES, Threat};
use crate::geometry::Vec2;

use super::Airspace;

/// Ways out that are tried, evenly spread.
const DIRECTIONS: u32 = 24;

impl Airspace {
    /// The points of a way to somewhere `distance` pixels from `point`, or as far as can be. It stays
    /// at `from` if that is far enough, or if it is cornered.
    pub(super) fn escape(&self, from: Vec2, point: Vec2, distance: f64) -> Vec<Vec2> {
        Threat::new(point, distance, from, self.terrain().cell_size())
            .and_then(|threat| self.away_from(&threat, from))
            .unwrap_or_else(|| vec![from])
    }

    fn away_from(&self, threat: &Threat, from: Vec2) -> Option<Vec<Vec2>> {
        let away = (from - threat.point).normalize_or(Vec2::NEG_Y);
        let ring = (0..DIRECTIONS).map(|index| {
            let turn = Vec2::from_angle(TAU * f64::from(index) / f64::from(DIRECTIONS));
            threat.point + turn.rotate(away) * threat.wanted
        });
        let ranked = |place: Vec2| Some((threat.rank(place, place.distance(from))?, place));
        let in_sight = ring.clone().map(|place| self.advance(from, place));
        let straight = threat::best_first(in_sight.filter_map(ranked).collect())
            .map(|place| vec![from, place])
            .find(|way| threat.is_avoided_by(way));
        let is_far_enough = |way: &Vec<Vec2>| way[1].distance(threat.point) > threat.wanted - 0.01;
        if straight.as_ref().is_some_and(is_far_enough) {
            return straight;
        }
        let way_to = |place: Vec2| {
            let mut way = Vec::new();
            (self.find_path(from, place, false, &mut way) && threat.is_avoided_by(&way))
                .then_some(way)
        };
        let open = ring.filter(|place| self.fits(*place));
        let winding = threat::best_first(open.filter_map(ranked).collect())
            .take(MAX_TRIES)
            .find_map(way_to);
        winding.or(straight)
    }
}
