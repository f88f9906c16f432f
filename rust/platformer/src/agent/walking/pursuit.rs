//! Where to aim for a target that moves. A target in mid-jump is taken to be on the floor that it
//! left, so that its follower does not set off for every ledge and pit that it passes over.

use crate::agent::order::TargetState;
use crate::agent::tick::Tick;
use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};

/// Seconds at one height, or at one speed on a ladder, after which a target is not in mid-jump.
const HOVER_TIME: f64 = 0.1;
/// Seconds off the floor after which a target is flying rather than jumping.
const FLIGHT_TIME: f64 = 2.0;

/// What has been seen of a followed target.
#[derive(Debug, Default)]
pub struct Pursuit {
    aim: Option<Aim>,
    last_feet: Vec2,
    last_rise: f64,
    level_time: f64,
    air_time: f64,
}

/// A point to go to, and its place in the graph if it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub point: Vec2,
    pub location: Option<NavLocation>,
}

impl Pursuit {
    pub fn aim(&self) -> Option<Aim> {
        self.aim
    }

    pub fn watch(&mut self, target: TargetState, graph: &Graph, tick: &Tick) {
        let dt = tick.dt;
        let moved = (target.feet - self.last_feet).abs();
        let is_steady = (std::mem::replace(&mut self.last_rise, moved.y) - moved.y).abs() < 0.01;
        self.last_feet = target.feet;
        self.level_time = if moved.y < 1e-3 || (is_steady && is_holding_on(target.feet, graph)) {
            self.level_time + dt
        } else {
            0.0
        };
        if let Some(location) = self.deck_of(target, graph, tick) {
            self.air_time = 0.0;
            self.aim = Some(Aim {
                point: target.feet,
                location: Some(location),
            });
            return;
        }
        if self.aim.is_some_and(|aim| aim.point == target.feet) {
            self.air_time = 0.0;
            return;
        }
        let is_walking = || {
            moved.y <= moved.x * graph.walker().max_slope
                && graph.location_under(target.feet).is_some()
        };
        let is_settled = target.on_floor || self.level_time >= HOVER_TIME || is_walking();
        self.air_time = if is_settled { 0.0 } else { self.air_time + dt };
        let location = if is_settled {
            place_of(target, graph)
        } else {
            graph.floor_for(target.feet)
        };
        let surface = |location: Option<NavLocation>| location.map(|location| location.surface);
        self.aim = match self.aim {
            Some(aim) if !is_settled && self.air_time < FLIGHT_TIME => match location {
                Some(below) if surface(location) == surface(aim.location) => Some(Aim {
                    point: graph.position(below),
                    location,
                }),
                _ => Some(aim),
            },
            _ => Some(Aim {
                point: target.feet,
                location,
            }),
        };
    }

    /// Where on a deck the target is standing, or jumping.
    fn deck_of(&self, target: TargetState, graph: &Graph, tick: &Tick) -> Option<NavLocation> {
        let (id, offset) = graph.deck_below(target.feet, tick.platforms)?;
        let location = graph.location_aboard(id, offset)?;
        let was_there = self
            .aim
            .and_then(|aim| aim.location)
            .is_none_or(|old| old.surface == location.surface);
        let stands = match tick.platform(id) {
            Some(deck) => deck.holds(target.feet, graph.walker().footing(), tick.dt),
            None => graph.deck_layers_at(target.feet) != 0,
        };
        (stands || was_there).then_some(location)
    }

    /// For a new graph, in which the old surfaces mean nothing.
    pub fn relocate(&mut self, graph: &Graph) {
        if let Some(aim) = &mut self.aim {
            aim.location = graph.locate(aim.point);
        }
    }
}

/// A wider body can stand further over an edge than its follower can. It is still on that floor,
/// not on the one far below its middle.
fn place_of(target: TargetState, graph: &Graph) -> Option<NavLocation> {
    let beside = target
        .on_floor
        .then(|| graph.location_near(target.feet, graph.walker().cell));
    beside
        .flatten()
        .map(|location| graph.steadied(location))
        .or_else(|| graph.locate(target.feet))
}

fn is_holding_on(feet: Vec2, graph: &Graph) -> bool {
    let on_face = || graph.location_on_face(feet, graph.walker().size().x);
    graph.location_on_ladder(feet).or_else(on_face).is_some()
}
