//! Finds a shooter somewhere to fire from.

use tiny_sort::stable::sort_by;

use crate::geometry::{Span, Vec2, polyline};

use super::nav_query::Place;
use super::{Actor, Perception};

/// Shots and ways that one search tries, and usable places that it compares.
const MAX_SHOTS: usize = 400;
const MAX_WAYS: usize = 16;
const SHORTLIST: usize = 3;
/// Cells inside the band that it likes to be, so that a step by the target does not move it on.
const COMFORT: f64 = 0.5;
/// How many cells of travel are worth one cell nearer to the band.
const BAND_WEIGHT: f64 = 20.0;
/// Cells that a retreat must gain, and that it may lose on the way.
const MIN_GAIN: f64 = 1.0;
const MAX_LOSS: f64 = 0.5;
/// Cells around a place that has been tried in which the others are taken to be like it.
const LIKENESS: f64 = 1.5;

pub(super) struct Wish<'a> {
    pub target: &'a Actor,
    /// Pixels from the target.
    pub band: Span,
    /// It has a shot from where it is, so only a place further off, and not past the target, will do.
    pub is_retreat: bool,
    /// Places that have let it down.
    pub shunned: &'a [Vec2],
    /// Whether its allies leave it a place.
    pub is_free: &'a dyn Fn(Vec2) -> bool,
}

impl Wish<'_> {
    /// The place in the band that is soonest reached, or failing that one that is too near.
    pub fn find(
        &self,
        perception: &Perception,
        has_shot_from: impl Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        let (cell, feet, target) = (perception.cell(), perception.me.feet, self.target.feet);
        let present = feet.distance(target);
        let liked = self.band.inset(COMFORT * cell);
        let misfit = |place: &Place| {
            let distance = place.feet.distance(target);
            let too_near = (self.band.lo - distance).max(0.0);
            let is_outside = if too_near > 0.0 { self.band.hi } else { 0.0 };
            BAND_WEIGHT * (too_near + is_outside) + 2.0 * liked.gap(Span::at(distance)).max(0.0)
        };
        let mut places: Vec<(f64, Place)> = (perception
            .query
            .places(target, self.band.hi - 1.0)
            .into_iter())
        .filter(|place| {
            !self.is_retreat || place.feet.distance(target) >= present + MIN_GAIN * cell
        })
        .filter(|place| {
            self.shunned
                .iter()
                .all(|it| it.distance(place.feet) > cell / 2.0)
        })
        .filter(|place| (self.is_free)(place.feet))
        .map(|place| (misfit(&place) + place.feet.distance(feet), place))
        .collect();
        sort_by(&mut places, |a, b| a.0.total_cmp(&b.0));
        let mut pathfinder = perception.query.pathfinder(feet);
        let mut tried: Vec<Place> = Vec::new();
        let mut found: Vec<(f64, Vec2)> = Vec::new();
        let mut shots = 0;
        for (least_cost, place) in places {
            let is_settled =
                found.len() >= SHORTLIST || found.iter().any(|it| it.0 <= least_cost + 1.0);
            if is_settled || shots >= MAX_SHOTS || tried.len() >= MAX_WAYS {
                break;
            }
            let surface = |place: &Place| place.location.map(|location| location.surface);
            let is_alike = |other: &Place| {
                surface(other) == surface(&place)
                    && other.feet.distance(place.feet) < LIKENESS * cell
            };
            if !pathfinder.may_reach(&place) || tried.iter().any(is_alike) {
                continue;
            }
            shots += 1;
            if !has_shot_from(place.feet) {
                continue;
            }
            tried.push(place);
            let keeps_off = |way: &Vec<Vec2>| {
                let limit = (present - MAX_LOSS * cell).max(present / 2.0);
                !self.is_retreat || polyline::closest_point(way, target).distance(target) >= limit
            };
            if let Some(way) = pathfinder.way_to(&place).filter(keeps_off) {
                let length: f64 = polyline::segments(&way).map(|(a, b)| a.distance(b)).sum();
                found.push((misfit(&place) + length, place.feet));
            }
        }
        found
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|it| it.1)
    }
}
