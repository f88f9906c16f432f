//! The next crossing of a route, as the follower needs it: where to stop, and until when.

use std::collections::VecDeque;

use crate::graph::NavLocation;
use crate::plan::Route;
use crate::traversal::deck::Course;

use super::crossing::{Crossing, MARGIN};
use super::stops::{Gait, Stop, next_crossing};
use super::traffic::Traffic;

/// Ticks of walking within which a crossing is timed. One that is further off is timed on getting there.
const FORESIGHT: f64 = 3.0;

/// The holds from where a walker is to the next place at which it looks ahead again. With none, the
/// rest of its route is clear.
pub(crate) type Passage = VecDeque<Hold>;

/// A place on a route at which the follower has something to do.
#[derive(Clone, Debug)]
pub(crate) struct Hold {
    pub x: f64,
    pub links_left: usize,
    /// The way along x that it is walked to, or zero if a link ends there.
    pub direction: f64,
    pub onward: Onward,
}

/// What the follower does at a [`Hold`].
#[derive(Clone, Debug)]
pub(crate) enum Onward {
    /// It times what comes next.
    Look,
    /// The same, at the end of a crossing.
    Out,
    Go {
        /// It waits for this time, and is out of time after `latest`.
        earliest: f64,
        latest: f64,
        /// It is not safe to stop from here on.
        commits: bool,
        course: Option<Course>,
    },
}

impl Traffic<'_> {
    /// For a body that goes along x at `speed`. `None` if the next crossing does not fit. One
    /// who is `in_a_hurry` will take any margin.
    pub fn passage(
        &self,
        route: &Route,
        from: NavLocation,
        speed: f64,
        in_a_hurry: bool,
    ) -> Option<Passage> {
        let dt = self.graph.walker().dt;
        let stops = self.stops(route, from, false);
        let Some(range) = next_crossing(&stops, 0) else {
            // A goal that moves can change only the last walk, so that is looked at on getting there.
            let last_walk = stops
                .iter()
                .find(|it| it.links_left == 0)
                .filter(|_| !route.is_walk());
            return Some(
                last_walk
                    .map(|it| hold(it, Onward::Look))
                    .into_iter()
                    .collect(),
            );
        };
        let (gate, end) = (*range.start(), *range.end());
        let approach = || stops[1..gate + 1].iter().map(|it| &it.leg);
        if approach().any(|it| it.gait != Gait::Walk)
            || approach().map(|it| it.seconds).sum::<f64>() > FORESIGHT * dt.max(self.moment.dt)
        {
            return Some([hold(&stops[gate], Onward::Look)].into());
        }

        let stops = &stops[..=end];
        let top_speed = self.graph.walker().speed * self.pace;
        let is_at_rest = stops
            .get(1)
            .is_none_or(|it| speed * it.leg.direction < 0.95 * top_speed);
        let margins = [MARGIN, MARGIN / 2.0, 0.0]
            .into_iter()
            .take(if in_a_hurry { 3 } else { 1 });
        let departures = (margins.filter(|_| end > 0)).find_map(|it| {
            Crossing::new(*self, stops, self.now, it)
                .time(is_at_rest)
                .ok()
        })?;
        let go = |(index, departure): (usize, super::crossing::Departure)| {
            let (stop, gait) = (&stops[index], stops.get(index + 1)?.leg.gait);
            let is_exact = departure.has_waited || gait != Gait::Walk;
            let is_aboard = self.graph.deck(stop.location.surface).is_some();
            let onward = Onward::Go {
                earliest: if is_exact {
                    departure.time
                } else {
                    f64::NEG_INFINITY
                },
                latest: departure.time
                    + if gait == Gait::Leap {
                        dt / 2.0
                    } else {
                        MARGIN / 2.0 + dt
                    },
                commits: index >= gate,
                course: departure.course,
            };
            (is_exact || is_aboard || index == gate).then(|| hold(stop, onward))
        };
        let holds = departures.into_iter().enumerate().filter_map(go);
        Some(holds.chain([hold(&stops[end], Onward::Out)]).collect())
    }
}

fn hold(stop: &Stop, onward: Onward) -> Hold {
    Hold {
        x: stop.location.x,
        links_left: stop.links_left,
        direction: stop.leg.direction,
        onward,
    }
}
