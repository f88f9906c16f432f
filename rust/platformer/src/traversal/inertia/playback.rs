//! Performs an arc with inertia. A body that the agent moves follows a track that is worked out at
//! the take-off. One that is moved by buttons is steered anew on each tick, from where it really is.

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, Press, State, StepContext};
use crate::traversal::airborne::ArcPlayback;
use crate::traversal::contract::{LinkKind, Traverse};
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::traversal::moves::{Action, Move, MovePlayback};
use crate::walker::Walker;

use super::arc::{Departure, InertialArc};
use super::guide::Guide;

/// Seconds for which a controller may take to answer a button, or to notice a wall or a spring.
const PATIENCE: f64 = 0.25;
/// Seconds before a move off a wall from which the body is pressed to it.
const WALL_LEAD: f64 = 0.05;
/// Pixels from a wall's pin within which a body that has stopped is touching the wall.
const TOUCH: f64 = 1.0;

/// `speeds` are the body's, and the one at which it means to leave a ledge.
pub fn begin(
    arc: &InertialArc,
    guide: Guide,
    ends: [Vec2; 2],
    speeds: [f64; 2],
    walker: &Walker,
) -> Box<dyn Maneuver> {
    if guide.inertia.is_by_input() {
        return Box::new(InputPlayback {
            track: arc.track(ends, walker),
            is_airborne: false,
            clock: arc.first_tick() as f64,
            begun: 0,
            told: usize::from(arc.kind() == LinkKind::Jump),
            waited: 0.0,
            time_left: 2.0 * arc.sequence.ticks() as f64 * walker.dt + 1.0,
            holds_jump: false,
            exit_speed: speeds[1],
            arc: arc.clone(),
            guide,
            dt: walker.dt,
        });
    }
    let (track, lead) = track(arc, &guide, ends, speeds, walker.dt);
    let mut sequence = arc.sequence.clone();
    for action in &mut sequence.actions {
        let shifted =
            |tick: u16| (usize::from(tick) + lead).saturating_sub(arc.first_tick()) as u16;
        (action.first, action.last) = (shifted(action.first), shifted(action.last));
    }
    let playback = ArcPlayback::new(track, walker);
    Box::new(MovePlayback::new(playback, &sequence, walker))
}

/// The feet at each tick, and how many of the ticks it takes to get clear of a ledge.
fn track(
    arc: &InertialArc,
    guide: &Guide,
    [start, end]: [Vec2; 2],
    [mut speed, exit_speed]: [f64; 2],
    dt: f64,
) -> (Vec<Vec2>, usize) {
    let (mut track, mut x) = (vec![start], start.x);
    if let Departure::Ledge { brink, clear, .. } = arc.departure {
        let direction = (clear - brink).signum();
        let exit_speed = direction * exit_speed.abs().max(0.1 * arc.top_speed);
        while (clear - x) * direction > 0.0 {
            speed = guide.inertia.change(speed, exit_speed, true, dt);
            speed = direction * (speed * direction).max(0.05 * arc.top_speed);
            x += speed * dt;
            track.push(start.with_x(x));
        }
    }
    let lead = track.len() - 1;
    let heights = arc.heights([start, end]);
    for tick in arc.first_tick()..heights.len() - 1 {
        speed = guide.steer(tick, x, speed, end.x);
        x = guide.room(tick + 1).clamp(x + speed * dt);
        if tick + 2 == heights.len() {
            x = arc.landing.clamp(x);
        }
        track.push(Vec2::new(x, heights[tick + 1]));
    }
    (track, lead)
}

/// An arc that a body is in the middle of, moved by the game's own controller.
#[derive(Debug)]
struct InputPlayback {
    arc: InertialArc,
    guide: Guide,
    /// The feet at each planned tick, as near as that can be known.
    track: Vec<Vec2>,
    dt: f64,
    is_airborne: bool,
    /// The planned tick that the body's height and moves are at.
    clock: f64,
    /// How many of the moves have begun, and how many the game has been told of.
    begun: usize,
    told: usize,
    /// Seconds for which the clock has waited for the controller.
    waited: f64,
    time_left: f64,
    holds_jump: bool,
    exit_speed: f64,
}

impl InputPlayback {
    fn tick(&self) -> usize {
        (self.clock.round() as usize).min(self.track.len() - 2)
    }

    fn end(&self) -> Vec2 {
        self.track[self.track.len() - 1]
    }

    fn next_action(&self) -> Option<Action> {
        self.arc.sequence.actions.get(self.begun).copied()
    }

    /// The move that has begun and has yet to end.
    fn action(&self) -> Option<Action> {
        let last = self.arc.sequence.actions[..self.begun].last();
        last.filter(|it| self.tick() < it.last.into()).copied()
    }

    /// The side on which the wall is, if the next move is at one and is nearly due.
    fn wall_ahead(&self) -> Option<f64> {
        let next = self.next_action()?;
        let side = match next.what {
            Move::WallJump(away) => -away,
            Move::WallSlide(side) | Move::LedgeGrab(side) => side,
            Move::Jump | Move::AirJump | Move::Dash(_) | Move::Spring => return None,
        };
        let seconds = (f64::from(next.first) - self.clock) * self.dt;
        (seconds <= WALL_LEAD.max(2.0 * self.dt)).then_some(side.into())
    }

    /// Begins the next move if it is due and the body is ready for it.
    fn begin_action(&mut self, body: &Body) -> Option<Move> {
        let next = self.next_action()?;
        let is_due = self.tick() >= next.first.into();
        let at_wall = || {
            let pin = self.track[usize::from(next.first)].x;
            (body.feet.x - pin).abs() <= TOUCH && body.velocity.x.abs() < 1.0
        };
        let is_ready = match next.what {
            Move::Jump | Move::AirJump => is_due && !self.holds_jump,
            Move::WallJump(_) => is_due && !self.holds_jump && at_wall(),
            Move::WallSlide(_) | Move::LedgeGrab(_) => is_due && at_wall(),
            Move::Dash(_) => is_due,
            Move::Spring => {
                let is_near = (f64::from(next.first) - self.clock) * self.dt < PATIENCE / 2.0;
                let launch = self.track.get(usize::from(next.first) + 1)?.y
                    - self.track[usize::from(next.first)].y;
                is_near && body.velocity.y <= 0.6 * launch.min(0.0) / self.dt
            }
        };
        is_ready.then(|| {
            (self.begun, self.clock, self.waited) = (self.begun + 1, next.first.into(), 0.0);
            next.what
        })
    }

    /// Whether letting go of jump now would have it peak where it should.
    fn is_high_enough(&self, body: &Body, walker: &Walker) -> bool {
        let (share, speed) = (self.guide.inertia.jump_cut, body.velocity.y);
        let rest = crate::gravity::jump_height(speed * share, walker.gravity.rising, self.dt);
        let peak = self.track.iter().map(|it| it.y).fold(f64::MAX, f64::min);
        let one_more_tick = -speed * self.dt * (1.0 - share * share);
        self.arc.is_cut && body.feet.y - rest <= peak + 0.35 * one_more_tick
    }

    /// Sets the clock by the time on the way up, and by the height on the way down.
    fn keep_time(&mut self, body: &Body, seconds: f64) {
        let before = self.clock;
        let last = (self.next_action()).map_or(self.track.len() - 1, |it| it.first.into());
        let first = (self.arc.sequence.actions[..self.begun].last())
            .map_or(self.arc.first_tick(), |it| it.last.into())
            .min(last);
        let by_height = |a: &usize, b: &usize| self.track[*a].y.total_cmp(&self.track[*b].y);
        let peak = (first..=last).min_by(by_height).unwrap_or(first);
        self.clock = if self.action().is_some() || body.velocity.y < 0.0 {
            (self.clock + seconds / self.dt).min(peak as f64)
        } else {
            let off = |tick: &usize| (self.track[*tick].y - body.feet.y).abs();
            let nearest = (peak..=last).min_by(|a, b| off(a).total_cmp(&off(b)));
            let is_past_it = body.feet.y >= self.track[last].y;
            (nearest.filter(|_| !is_past_it).unwrap_or(last) as f64).max(before)
        };
        let is_held_up =
            self.clock == before && self.tick() >= last && self.next_action().is_some();
        self.waited += if is_held_up { seconds } else { 0.0 };
    }

    fn has_left_the_ground(&self, body: &Body) -> bool {
        match self.arc.departure {
            Departure::Ledge { brink, clear, .. } => {
                !body.on_floor && (body.feet.x - brink) * (clear - brink) > 0.0
            }
            _ if self.action().is_some_and(|it| it.what != Move::Jump) => true,
            Departure::Ladder(_) => body.velocity.y != 0.0,
            Departure::Pad(_) if self.is_jump() => !body.on_floor && body.velocity.y <= 0.0,
            Departure::Pad(_) => !body.on_floor || body.feet.y > self.track[0].y + 2.0,
        }
    }

    fn is_over_landing(&self, body: &Body) -> bool {
        let direction = self.exit_speed.signum();
        (body.feet.x - self.arc.landing.end(-direction)) * direction >= 0.0
            && (body.feet.y - self.end().y).abs() <= TOUCH
    }

    fn is_jump(&self) -> bool {
        self.track[1].y < self.track[0].y && self.track.len() > 2
    }

    fn is_drop(&self) -> bool {
        matches!(self.arc.departure, Departure::Pad(_))
            && !self.is_jump()
            && (self.arc.sequence.actions.first()).is_none_or(|it| it.first > 0)
    }
}

impl Maneuver for InputPlayback {
    fn step(&mut self, body: &Body, _: &mut Vec2, context: &StepContext) -> Motion {
        let (inertia, top_speed) = (self.guide.inertia, self.guide.top_speed);
        let wall = self.wall_ahead();
        let begun = self.begin_action(body);
        let (tick, end) = (self.tick(), self.end());
        let is_on_ledge = !self.is_airborne && self.arc.first_tick() > 0;
        let speed = match (wall, self.action().map(|it| it.what)) {
            (Some(side), _) => side * top_speed,
            (_, Some(Move::WallSlide(side))) => f64::from(side) * top_speed,
            _ if is_on_ledge => inertia.change(body.velocity.x, self.exit_speed, true, context.dt),
            _ => (self.guide).steer(tick, body.feet.x, body.velocity.x, end.x),
        };

        let is_launch = matches!(begun, Some(Move::AirJump | Move::WallJump(_)))
            || (!self.is_airborne && self.is_jump());
        let jumps_next = self.next_action().is_some_and(|it| {
            matches!(it.what, Move::AirJump | Move::WallJump(_)) && tick + 1 >= it.first.into()
        });
        self.holds_jump = is_launch
            || (self.holds_jump
                && body.velocity.y < 0.0
                && !jumps_next
                && !self.is_high_enough(body, context.walker));
        let is_at_ladder = self.arc.sequence.ends_on_ladder && tick + 3 >= self.track.len();
        Motion {
            velocity: Vec2::new(
                speed,
                (self.track[tick + 1].y - self.track[tick].y) / self.dt,
            ),
            duration: context.dt,
            press: Press {
                jump: self.holds_jump,
                dash: matches!(begun, Some(Move::Dash(_))),
                drop: !self.is_airborne && self.is_drop(),
                up: is_at_ladder,
            },
            ..Motion::default()
        }
    }

    fn observe(
        &mut self,
        _: Vec2,
        motion: &Motion,
        body: &Body,
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Progress {
        let (walker, end) = (context.walker, self.end());
        *velocity = body.velocity;
        self.time_left -= motion.duration;
        if !self.is_airborne {
            self.is_airborne = self.has_left_the_ground(body);
            let is_walking_off = self.arc.first_tick() > 0;
            // A controller's snapping takes it down a small step with no tick in the air.
            if is_walking_off && body.on_floor && self.is_over_landing(body) {
                return Progress::Landing(body.feet.x);
            }
            self.waited += if is_walking_off { 0.0 } else { motion.duration };
        }
        if self.is_airborne {
            self.keep_time(body, motion.duration);
        }
        let is_hanging = body.velocity.y.abs() <= 1.2 * walker.climb_speed
            && (body.feet - end)
                .abs()
                .cmple(Vec2::new(walker.size().x, walker.cell))
                .all();
        if motion.press.up && is_hanging {
            *velocity = Vec2::ZERO;
            return Progress::OnLadder;
        }
        let is_passing = self
            .action()
            .is_some_and(|it| matches!(it.what, Move::Dash(_)))
            || (self.next_action())
                .is_some_and(|it| it.what == Move::Spring && self.tick() + 1 >= it.first.into());
        // A round body may touch the corner again as it rolls off.
        let is_rolling = self.arc.first_tick() > 0
            && self.tick() <= self.arc.first_tick() + 1
            && body.feet.y < end.y - walker.footing();
        let has_landed = self.is_airborne && body.on_floor && body.velocity.y >= 0.0;
        let is_below = self.next_action().is_none()
            && body.velocity.y > 0.0
            && body.feet.y > end.y + walker.cell
            && self.tick() + 2 >= self.track.len();
        if (has_landed && !is_passing && !is_rolling)
            || is_below
            || self.waited > PATIENCE
            || self.time_left < 0.0
        {
            return Progress::Landing(self.arc.landing.inset(walker.footing()).clamp(end.x));
        }
        Progress::Underway
    }

    fn state(&self) -> Option<State> {
        self.action()?.what.state()
    }

    fn is_airborne(&self) -> bool {
        true
    }

    fn heading(&self, _: &StepContext) -> f64 {
        let way = self.end().x - self.track[self.tick()].x;
        let of_move = self.action().and_then(|it| it.what.heading());
        of_move.unwrap_or(way.trunc())
    }

    fn remaining(&self) -> Option<(&[Vec2], f64)> {
        let ticks = (self.track.len() - 1 - self.tick()) as f64;
        Some((&self.track[self.tick()..], ticks * self.dt))
    }

    fn take_move(&mut self) -> Option<Move> {
        let action = self.arc.sequence.actions[..self.begun].get(self.told)?;
        self.told += 1;
        Some(action.what)
    }
}
