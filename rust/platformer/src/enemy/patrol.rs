//! Where an enemy goes when it has no target.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::geometry::Vec2;

use super::{Command, Footing, Outbox, Perception, State};

/// Places that are tried for one stroll.
const TRIES: usize = 8;
/// Seconds that it rests at the least when there was nowhere to go.
const RETRY_TIME: f64 = 1.0;
/// Cells from home that count as being there.
const HOME_SLACK: f64 = 1.0;
/// How many times its radius a stroll may lead from home on the way.
const DETOUR: f64 = 1.5;

#[derive(Debug, Default)]
pub(super) struct Patrol {
    /// `None` until it has had its feet on something.
    pub home: Option<Vec2>,
    /// Whether the home may be that of another agent, such as a flyer's in mid-air.
    pub is_home_inherited: bool,
    pub seed: u64,
    rolls: u64,
    next_point: usize,
    rest_left: f64,
    /// The way that it faced when it last rested.
    facing: i8,
}

impl Patrol {
    pub fn settle(&mut self, perception: &Perception) {
        if std::mem::take(&mut self.is_home_inherited)
            && let Some(home) = self.home
        {
            let place = perception.query.resting_place(home);
            if place.distance(home) > HOME_SLACK * perception.cell() {
                self.home = Some(place);
            }
        }
        if perception.agent.footing != Footing::Airborne {
            self.home.get_or_insert(perception.me.feet);
        }
    }

    pub fn is_far_from_home(&self, perception: &Perception) -> bool {
        let reach = (perception.detection.patrol_radius + HOME_SLACK) * perception.cell();
        self.home
            .is_some_and(|home| home.distance(perception.me.feet) > reach)
    }

    pub fn go_home(&mut self, perception: &Perception, out: &mut Outbox) {
        out.command(Command::MoveTo(self.home.unwrap_or(perception.me.feet)));
        out.set_state(State::Return);
    }

    /// Sets out again at once, for the same patrol point if it was on its way to one.
    pub fn resume(&mut self, perception: &Perception, out: &mut Outbox) {
        self.rest_left = 0.0;
        if !self.set_out(perception, out) {
            out.set_state(State::Idle);
        }
    }

    pub fn step(&mut self, perception: &Perception, out: &mut Outbox) {
        if out.state() == State::Patrol {
            out.pace = Some(perception.detection.patrol_speed_scale);
        }
        if perception.agent.has_order || perception.agent.is_suspended {
            return;
        }
        if out.state() == State::Idle {
            self.facing = perception.agent.facing;
            self.rest_left -= perception.dt;
            if self.rest_left <= 1e-6 {
                self.set_out(perception, out);
            }
            return;
        }
        // A guard that cannot see behind it takes up its watch again.
        if out.state() == State::Return
            && perception.detection.view_angle < 360.0
            && self.facing != 0
        {
            out.command(Command::Face(self.facing));
        }
        self.next_point += usize::from(out.state() == State::Patrol);
        self.rest_left = perception.detection.patrol_wait;
        out.set_state(State::Idle);
    }

    fn set_out(&mut self, perception: &Perception, out: &mut Outbox) -> bool {
        if perception.agent.footing == Footing::Airborne {
            return false;
        }
        let goal = match perception.patrol_points {
            [] => self.stroll(perception),
            points => self.next_of(points, perception),
        };
        match goal {
            Some(goal) => {
                out.pace = Some(perception.detection.patrol_speed_scale);
                out.command(Command::MoveTo(goal));
                out.set_state(State::Patrol);
            }
            None => self.rest_left = perception.detection.patrol_wait.max(RETRY_TIME),
        }
        goal.is_some()
    }

    /// Skips the points that are cut off.
    fn next_of(&mut self, points: &[Vec2], perception: &Perception) -> Option<Vec2> {
        for _ in 0..points.len().min(TRIES) {
            let point = points[self.next_point % points.len()];
            let is_there = point.distance(perception.me.feet) < 1.0;
            if !is_there && perception.query.connects(perception.me.feet, point) {
                return Some(point);
            }
            self.next_point += 1;
        }
        None
    }

    fn stroll(&mut self, perception: &Perception) -> Option<Vec2> {
        let (query, feet) = (perception.query, perception.me.feet);
        let is_away = self.home?.distance(feet) > HOME_SLACK * perception.cell();
        if is_away && perception.agent.footing == Footing::Firm && !query.connects(feet, self.home?)
        {
            self.home = Some(feet);
        }
        let home = self.home?;
        if self.is_far_from_home(perception) {
            return Some(home);
        }
        let radius = perception.detection.patrol_radius * perception.cell();
        if radius == 0.0 {
            return None;
        }
        let mut places = query.places(home, radius);
        places.retain(|place| {
            place.feet.distance(feet) >= (radius / 3.0).min(2.0 * perception.cell())
        });
        let mut pathfinder = query.pathfinder(feet);
        let stays_near = |way: Vec<Vec2>| {
            way.iter()
                .all(|it| it.distance(home) <= DETOUR * radius + perception.cell())
        };
        for _ in 0..TRIES {
            places.retain(|place| pathfinder.may_reach(place));
            let place = places.swap_remove(self.roll(places.len())?);
            if pathfinder.way_to(&place).is_some_and(stays_near) && query.connects(place.feet, home)
            {
                return Some(place.feet);
            }
        }
        None
    }

    fn roll(&mut self, sides: usize) -> Option<usize> {
        self.rolls += 1;
        (xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.seed) as usize).checked_rem(sides)
    }
}
