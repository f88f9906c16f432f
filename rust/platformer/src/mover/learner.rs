//! Watches one node from tick to tick, and says what it is: terrain, something to keep clear of, or a
//! mover.

use std::sync::Arc;

use crate::geometry::{Aabb, Vec2};
use crate::terrain::Kind;

use super::cycle::{FRAME, Mover, MoverShape, Pose, TELEPORT_SPEED};
use super::history::History;
use super::moment::Loose;
use super::running::Running;

/// Seconds of rest after which it is terrain. The bake then comes within half a second.
const REST: f64 = 0.4;
/// Seconds of rest after which nobody waits for it to be learned.
const PAUSE: f64 = 4.0;
/// Seconds between two searches for a period.
const SEARCH_INTERVAL: f64 = 0.2;
/// Seconds of its past, and of its future at its present speed, that are kept clear of.
const WAKE: f64 = 2.0;
const LEAD: f64 = 0.5;
/// Seconds that a history is kept for, besides two of the longest cycles.
const SPARE: f64 = 1.0;
/// Cycles that it must keep to for its false starts to be forgotten.
const GOOD_RECORD: u32 = 8;
/// Moves or switches after which a hazard is kept clear of while it rests too.
const RESTLESS: u32 = 2;
/// Each false start doubles the cycles that it must show, up to this many times.
const MAX_STRIKES: u32 = 10;
/// What goes one way for this many seconds, and for under this many cells a second, is only creeping.
const CREEP_TIME: f64 = 3.0;
const CREEP_SPEED: f64 = 0.5;

/// What a watched node is to the graph.
#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// Terrain, where it is.
    Resting,
    /// Left out of the terrain, and kept clear of.
    Moving,
    Learned(Arc<Mover>),
}

/// A cycle that is known from what drives it.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub period: f64,
    /// Seconds of it that are over.
    pub elapsed: f64,
    /// The node's, evenly spread over the cycle.
    pub poses: Vec<Pose>,
}

/// What has been seen of one node.
#[derive(Debug)]
pub struct Learner {
    node: u64,
    shape: MoverShape,
    history: History,
    running: Option<Running>,
    now: f64,
    last: Option<(Pose, [Vec2; 4])>,
    velocity: Vec2,
    /// The last two times at which it moved. What moves once has only been put somewhere else.
    moved_at: [f64; 2],
    /// When it last moved or switched, and how often it has begun to since a long rest.
    active_at: f64,
    strokes: u32,
    /// When it last set out, and from where, unless it has turned since.
    stroke: (f64, Option<Vec2>),
    /// When it began to move or switch after a long rest, and where it has been since.
    since: f64,
    range: Aabb,
    /// Where it has been in this span of [`WAKE`] seconds and in the one before, and when this began.
    wake: ([Aabb; 2], f64),
    searched_at: f64,
    strikes: u32,
}

impl Learner {
    /// `is_expected` says that it may be about to move, though it has not yet.
    pub fn new(node: u64, shape: MoverShape, now: f64, is_expected: bool) -> Self {
        Self {
            node,
            shape,
            history: History::default(),
            running: None,
            now,
            last: None,
            velocity: Vec2::ZERO,
            moved_at: [now - 4.0 * REST, now - 2.0 * REST],
            strokes: u32::from(is_expected),
            active_at: if is_expected {
                now - PAUSE / 2.0
            } else {
                now - PAUSE
            },
            since: now,
            stroke: (now, None),
            range: Aabb::EMPTY,
            wake: ([Aabb::EMPTY; 2], now),
            searched_at: now,
            strikes: 0,
        }
    }

    pub fn shape(&self) -> &MoverShape {
        &self.shape
    }

    pub fn running(&self) -> Option<&Running> {
        self.running.as_ref()
    }

    pub fn status(&self) -> Status {
        match &self.running {
            Some(running) => Status::Learned(running.mover.clone()),
            None if self.is_moving() => Status::Moving,
            None => Status::Resting,
        }
    }

    /// Seconds since it last moved or switched.
    pub fn idle_time(&self) -> f64 {
        self.now - self.active_at
    }

    /// Whether it keeps moving, and there is no hope of a cycle of up to `longest` seconds.
    pub fn is_hopeless(&self, longest: f64) -> bool {
        let age = self.now - self.since;
        let (stroke, here) = (
            self.now - self.stroke.0,
            self.last.map(|it| Aabb::around(it.1).center()),
        );
        let creeps = (self.stroke.1.zip(here)).is_some_and(|(start, here)| {
            stroke > CREEP_TIME && start.distance(here) < CREEP_SPEED * self.shape.cell * stroke
        });
        let is_under_way = self.moved_at[1] == self.now && age > REST;
        self.running.is_none() && is_under_way && (age > patience(longest) || creeps)
    }

    /// How others should treat it while it is not learned. `None` once it has long been terrain.
    pub fn loose(&self, longest: f64) -> Option<Loose> {
        let (pose, corners) = self.last.filter(|_| self.running.is_none())?;
        let is_pending = self.idle_time() < PAUSE
            && self.now - self.since <= patience(longest)
            && self.strokes > 0;
        // A flame that has come back once will come back again.
        let is_lurking = is_pending
            && self.strokes >= RESTLESS
            && self.shape.pieces.iter().any(|it| it.kind == Kind::Hazard);
        let here = Aabb::around(corners);
        let ahead = here.plus(Aabb::at(self.velocity * LEAD));
        let is_in_the_way = self.is_moving() && pose.is_on;
        (is_pending || is_in_the_way).then(|| Loose {
            area: if is_lurking {
                self.range.union(here)
            } else if is_in_the_way {
                self.wake.0[0].union(self.wake.0[1]).union(ahead)
            } else {
                Aabb::EMPTY
            },
            here,
            range: self.range.union(here),
            layers: self
                .shape
                .pieces
                .iter()
                .fold(0, |all, piece| all | piece.layers),
            is_pending: is_pending && longest > 0.0,
        })
    }

    /// Gives it other colliders, which is as good as another node.
    pub fn reshape(&mut self, shape: MoverShape) {
        self.shape = shape;
        (self.history, self.running, self.last) = Default::default();
    }

    /// Takes a cycle on trust. The next pose that is off it drops it.
    pub fn foresee(&mut self, forecast: &Forecast) {
        let mover = Mover::new(self.node, &self.shape, forecast.period, &forecast.poses);
        let changes = !mover.is_steady || mover.top_speed != Vec2::ZERO;
        if changes && mover.sweep.size().is_finite() {
            self.running = Some(Running::new(
                Arc::new(mover),
                self.now - forecast.elapsed,
                self.now,
            ));
        }
    }

    /// Drops its cycle, as when what drove it has stopped.
    pub fn unlearn(&mut self) {
        if self.running.take().is_some() {
            self.since = self.now;
        }
    }

    /// Takes in the node's `pose` at the time `now`, which may be `jitter` seconds early or late. It
    /// looks for cycles of up to `longest` seconds.
    pub fn observe(&mut self, now: f64, pose: Pose, jitter: f64, longest: f64) {
        let corners = self.shape.corners()(&pose.transform);
        let teleport_speed = TELEPORT_SPEED * self.shape.cell;
        self.note_change(now, pose, corners, teleport_speed);
        if longest <= 0.0 {
            return self.unlearn();
        }
        self.history
            .record(now, pose, corners, patience(longest), teleport_speed);

        if let Some(running) = &mut self.running {
            if running.cycles() >= GOOD_RECORD {
                self.strikes = 0;
            }
            if !running.keeps_to(now, pose, jitter, corners)
                || running.period > longest + 2.0 * FRAME
            {
                self.strikes +=
                    u32::from(running.cycles() < GOOD_RECORD && self.strikes < MAX_STRIKES);
                self.unlearn();
            }
        } else if now - self.searched_at >= SEARCH_INTERVAL && self.idle_time() < longest {
            self.searched_at = now;
            let found =
                (self.history).repetition(2 << self.strikes, longest, jitter, teleport_speed);
            self.running = found.and_then(|it| {
                let mover = Arc::new(Mover::new(self.node, &self.shape, it.period, &it.poses));
                let mut running = Running::new(mover, it.origin, now);
                running
                    .keeps_to(now, pose, jitter, corners)
                    .then_some(running)
            });
        }
    }

    fn is_moving(&self) -> bool {
        self.now - self.moved_at[1] < REST - 1e-6 && self.moved_at[1] - self.moved_at[0] < REST
    }

    fn note_change(&mut self, now: f64, pose: Pose, corners: [Vec2; 4], teleport_speed: f64) {
        let dt = now - std::mem::replace(&mut self.now, now);
        let before = self.last.replace((pose, corners));
        let here = Aabb::around(corners);
        let Some((before, old_corners)) = before else {
            return;
        };
        let has_moved = before.transform != pose.transform;
        let velocity = (here.center() - Aabb::around(old_corners).center()) / dt;
        let is_teleported = !velocity.is_finite() || velocity.length() > teleport_speed;
        if has_moved && now - self.moved_at[1] >= REST {
            self.stroke = (now, Some(here.center()));
        } else if has_moved {
            let is_onward = |start: &Vec2| (here.center() - *start).dot(velocity) > 0.0;
            self.stroke.1 = self.stroke.1.filter(is_onward);
        }
        self.velocity = if is_teleported { Vec2::ZERO } else { velocity };
        if has_moved || before.is_on != pose.is_on {
            if now - self.active_at >= PAUSE {
                (self.since, self.range, self.strokes) = (now, Aabb::EMPTY, 0);
            }
            let is_new_stroke = before.is_on != pose.is_on || now - self.moved_at[1] >= REST;
            self.strokes = self.strokes.saturating_add(is_new_stroke.into());
            self.active_at = now;
        }
        if is_teleported || !self.is_moving() {
            self.wake = ([Aabb::EMPTY; 2], now);
        } else if now - self.wake.1 >= WAKE {
            self.wake = ([Aabb::EMPTY, self.wake.0[0]], now);
        }
        if has_moved {
            self.moved_at = [self.moved_at[1], now];
        }
        self.wake.0[0] = self.wake.0[0].union(here);
        self.range = self.range.union(here);
    }
}

/// Seconds in which a cycle of up to `longest` seconds shows.
pub fn patience(longest: f64) -> f64 {
    if longest > 0.0 {
        2.0 * longest + SPARE
    } else {
        0.0
    }
}
