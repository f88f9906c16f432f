//! What a unit can be told to do. These are also what its owner may send to a server, so none of
//! them holds a speed or a position for the body.

use serde::{Deserialize, Serialize};

use crate::mover::Goal;
use crate::space::{Vec2, Vec3, WORLD_LIMIT, is_in_world};

/// The longest name of a followed target, in bytes.
pub const MAX_TARGET_NAME: usize = 256;

/// One instruction to a unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Stop,
    Move(Goal),
    /// A move that ends in a particular way.
    Approach(Goal, Finish),
    /// A move that waits for those before it.
    Queue(Goal, Finish),
    /// `target` is a relative node path, which only the network needs.
    Follow {
        target: String,
        distance: f64,
    },
    Face(Vec3),
    /// For so many seconds, which may be infinite.
    Suspend(f64),
    Resume,
}

/// How a move ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    pub stop_distance: f64,
    /// The direction that it then turns to.
    pub facing: Option<Vec2>,
}

impl Order {
    /// The shortest form of a move.
    pub fn moving(goal: Goal, finish: Finish) -> Self {
        if finish == Finish::default() {
            Self::Move(goal)
        } else {
            Self::Approach(goal, finish)
        }
    }

    /// Whether the unit has somewhere to go after it.
    pub fn sets_out(&self) -> bool {
        matches!(
            self,
            Self::Move(_) | Self::Approach(..) | Self::Queue(..) | Self::Follow { .. }
        )
    }

    /// Whether obeying `earlier` just before it would make no difference.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        let is_about_suspension = matches!(earlier, Self::Suspend(_) | Self::Resume);
        match (self, earlier) {
            (Self::Resume, _) => is_about_suspension,
            (Self::Suspend(new), Self::Suspend(old)) => new >= old,
            (Self::Face(_), Self::Face(_)) => true,
            (Self::Suspend(_) | Self::Face(_) | Self::Queue(..), _) => false,
            _ => !is_about_suspension,
        }
    }

    /// Whether every number in it is in range, and a target's path stays under the root.
    pub fn is_valid(&self) -> bool {
        let is_length = |it: &f64| (0.0..=WORLD_LIMIT).contains(it);
        match self {
            Self::Stop | Self::Resume => true,
            Self::Move(goal) => is_in_world(goal.destination),
            Self::Approach(goal, finish) | Self::Queue(goal, finish) => {
                is_in_world(goal.destination)
                    && is_length(&finish.stop_distance)
                    && finish.facing.is_none_or(Vec2::is_normalized)
            }
            Self::Follow { target, distance } => {
                let is_name = |it: &str| {
                    !it.is_empty() && !it.contains(|c: char| c.is_control() || ".:%".contains(c))
                };
                is_length(distance)
                    && target.len() <= MAX_TARGET_NAME
                    && target.split('/').all(is_name)
            }
            Self::Face(point) => is_in_world(*point),
            Self::Suspend(seconds) => *seconds >= 0.0,
        }
    }
}
