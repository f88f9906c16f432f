//! Taking orders, and ending them.

use super::standing::Standing;
use super::walking::Walking;
use super::{Event, Issuer, Unit};
use crate::mover::{Goal, Outcome};
use crate::order::{Finish, Order};
use crate::space::{Vec2, Vec3, flat, flat_distance, is_in_world};

/// How many moves may wait.
pub const MAX_QUEUED: usize = 64;
/// A followed target gets a new path at most this often.
const REPATH_TIME: f64 = 0.095;
/// And only once it has moved this far, and this share of the way to it.
const REPATH_DISTANCE: (f64, f64) = (0.05, 0.1);
/// How often a follower that could not get to its target tries again.
const RETRY_TIME: f64 = 1.0;

/// What the mover's order is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Task {
    #[default]
    None,
    Moving {
        facing: Option<Vec2>,
    },
    Following {
        distance: f64,
        since_repath: f64,
        retries: bool,
    },
    /// It has no order, and is going back to where it stood.
    Returning,
}

impl Unit {
    /// Returns false if the order changed nothing: it is the current one, or the queue is full.
    pub fn obey(&mut self, order: &Order, issuer: Issuer, position: Vec3) -> bool {
        match *order {
            Order::Stop => return self.end(Outcome::Cancelled),
            Order::Move(goal) => return self.move_to(goal, Finish::default()),
            Order::Approach(goal, finish) => return self.move_to(goal, finish),
            Order::Queue(goal, finish) => return self.queue_move(goal, finish),
            Order::Follow { distance, .. } => {
                self.replace_order();
                self.mover.stop();
                self.destination = None;
                self.task = Task::Following {
                    distance,
                    since_repath: REPATH_TIME,
                    retries: true,
                };
            }
            Order::Face(point) => self.facing.want(Some(flat(point - position))),
            Order::Suspend(seconds) => self.suspend(seconds, issuer),
            Order::Resume if issuer == Issuer::Owner => self.suspensions[issuer as usize] = 0.0,
            Order::Resume => {
                self.suspensions = [0.0; 2];
                self.end_knockback();
            }
        }
        true
    }

    /// Begins a tick. A follower is given its target's feet, and how near its own can get to them.
    pub fn prepare(&mut self, feet: Vec3, target: Option<(Vec3, f64)>, dt: f64) {
        let Task::Following {
            distance,
            since_repath,
            retries,
        } = &mut self.task
        else {
            return;
        };
        let Some((target, clearance)) = target.filter(|it| is_in_world(it.0)) else {
            self.end(Outcome::Cancelled);
            return;
        };
        *since_repath += dt;
        let least = REPATH_DISTANCE
            .0
            .max(REPATH_DISTANCE.1 * (feet.distance(target) - *distance));
        let has_moved = self
            .destination
            .is_none_or(|it| it.distance(target) > least);
        let is_due = if self.mover.has_order() {
            has_moved
        } else {
            let has_shifted = self
                .destination
                .is_none_or(|it| it.distance(target) > REPATH_DISTANCE.0);
            has_shifted || *retries && *since_repath > RETRY_TIME
        };
        if !is_due || *since_repath < REPATH_TIME || self.mover.is_busy() {
            return;
        }
        (*since_repath, self.destination) = (0.0, Some(target));
        if self.mover.has_order() {
            self.mover.retarget(target);
        } else {
            self.mover.move_to(Goal {
                destination: target,
                accept_partial: true,
            });
            (self.walking, self.standing) = Default::default();
        }
        self.mover.set_stop_distance(distance.max(clearance));
    }

    /// Ends any order with this outcome. Returns whether there was one.
    pub fn end(&mut self, outcome: Outcome) -> bool {
        let had_order = self.has_order();
        if had_order {
            self.last_outcome = Some(outcome);
            self.events.push_back(Event::Finished(outcome));
        }
        self.task = Task::None;
        self.queue.clear();
        self.mover.stop();
        self.crossing = self.crossing.take().filter(|it| !it.is_scripted());
        had_order
    }

    pub fn has_order(&self) -> bool {
        matches!(self.task, Task::Moving { .. } | Task::Following { .. })
    }

    /// Whether it has an order that it has not found to be impossible.
    pub fn is_moving(&self) -> bool {
        self.is_following() || self.has_order() && self.mover.is_moving()
    }

    pub fn is_following(&self) -> bool {
        matches!(self.task, Task::Following { .. })
    }

    /// The distance that it keeps, if it is following something.
    pub fn follows_at(&self) -> Option<f64> {
        match self.task {
            Task::Following { distance, .. } => Some(distance),
            _ => None,
        }
    }

    /// Ends a suspension by `issuer` that would not end by itself.
    pub fn end_endless_suspension(&mut self, issuer: Issuer) {
        let left = &mut self.suspensions[issuer as usize];
        *left = if left.is_finite() { *left } else { 0.0 };
    }

    /// Whether `goal` is all that it has been told to go to.
    pub fn is_sent_to(&self, goal: Goal) -> bool {
        matches!(self.task, Task::Moving { .. })
            && self.queue.is_empty()
            && self.mover.goal() == Some(goal)
    }

    pub fn is_suspended(&self) -> bool {
        self.suspensions != [0.0; 2]
    }

    pub fn is_suspended_by(&self, issuer: Issuer) -> bool {
        self.suspensions[issuer as usize] > 0.0
    }

    /// Where it is heading now, or was last.
    pub fn destination(&self) -> Option<Vec3> {
        self.destination
    }

    /// Where the last of its moves ends.
    pub fn last_stop(&self) -> Option<Vec3> {
        let current = self
            .destination
            .filter(|_| matches!(self.task, Task::Moving { .. }));
        self.queue.back().map(|it| it.0.destination).or(current)
    }

    /// The stops that wait their turn.
    pub fn queued(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.queue.iter().map(|it| it.0.destination)
    }

    /// To its last stop: along its path, and straight where it has none yet.
    pub fn remaining_distance(&self, position: Vec3) -> f64 {
        let goal = self
            .mover
            .goal()
            .filter(|_| self.has_order() && self.mover.is_moving());
        goal.map_or(0.0, |goal| {
            let along = self.mover.end().and(self.mover.remaining(position));
            let stops = [goal.destination].into_iter().chain(self.queued());
            let queued: f64 = stops
                .zip(self.queued())
                .map(|(a, b)| flat_distance(a, b))
                .sum();
            along.unwrap_or_else(|| flat_distance(goal.destination, position)) + queued
        })
    }

    /// None while it has an order, and before its first.
    pub fn last_outcome(&self) -> Option<Outcome> {
        self.last_outcome.filter(|_| !self.has_order())
    }

    pub(super) fn suspend(&mut self, seconds: f64, issuer: Issuer) {
        let left = &mut self.suspensions[issuer as usize];
        *left = left.max(seconds);
    }

    /// The mover has come to the end of its path, or given up.
    pub(super) fn finish_trip(&mut self, outcome: Outcome) {
        let is_there = matches!(outcome, Outcome::Arrived | Outcome::Partial);
        self.mover.stop();
        match &mut self.task {
            Task::None => self.standing.adopt_place(),
            Task::Returning => self.task = Task::None,
            Task::Following { retries, .. } => {
                *retries = !matches!(outcome, Outcome::Arrived | Outcome::Stuck)
            }
            &mut Task::Moving { facing } => {
                if let Some((goal, finish)) = self.queue.pop_front().filter(|_| is_there) {
                    self.events
                        .extend(self.destination.map(Event::WaypointReached));
                    self.set_out(goal, finish);
                } else {
                    self.end(outcome);
                    if facing.is_some() && is_there {
                        self.facing.want(facing);
                    }
                }
            }
        }
    }

    fn move_to(&mut self, goal: Goal, finish: Finish) -> bool {
        let is_new = !self.is_sent_to(goal);
        if is_new {
            self.replace_order();
        }
        self.set_out(goal, finish);
        is_new
    }

    fn queue_move(&mut self, goal: Goal, finish: Finish) -> bool {
        match &mut self.task {
            Task::Moving { .. } if self.queue.len() == MAX_QUEUED => return false,
            Task::Moving { .. } => {
                self.queue.push_back((goal, finish));
                self.mover.make_waypoint();
            }
            _ => {
                self.replace_order();
                self.set_out(goal, finish);
            }
        }
        true
    }

    fn replace_order(&mut self) {
        if self.has_order() && self.events.back() != Some(&Event::Replaced) {
            self.events.push_back(Event::Replaced);
        }
        self.queue.clear();
        self.facing.want(None);
        self.crossing = self.crossing.take().filter(|it| !it.can_be_left());
    }

    fn set_out(&mut self, goal: Goal, finish: Finish) {
        if self.mover.move_to(goal) {
            (self.walking, self.standing) = (Walking::default(), Standing::default());
        }
        if self.queue.is_empty() {
            self.mover.set_stop_distance(finish.stop_distance);
        } else {
            self.mover.make_waypoint();
        }
        self.destination = Some(goal.destination);
        self.task = Task::Moving {
            facing: finish.facing,
        };
    }
}
