//! All that one unit does: orders, avoidance, links, knockback and facing, round a [`Mover`].
//!
//! On each tick the caller calls [`Unit::prepare`], serves the mover's request for a path, carries out
//! what [`Unit::step`] returns, and passes on [`Unit::take_event`].

mod crossing;
#[cfg(test)]
mod crowd_tests;
mod facing;
mod impulse;
mod orders;
mod standing;
#[cfg(test)]
pub(crate) mod tests;
mod walking;

use std::collections::VecDeque;

pub use crossing::LinkMode;
pub use orders::MAX_QUEUED;

use crate::crowd::{AgentId, Crowd, Stance, Wish};
use crate::mover::{Body, Goal, Mover, Outcome};
use crate::navmesh::Walkable;
use crate::order::Finish;
use crate::space::{Vec2, Vec3, flat, with_height};
use crate::tuning::Tuning;
use crossing::Crossing;
pub use facing::Facing;
use impulse::Impulse;
use orders::Task;
use standing::Standing;
use walking::Walking;

/// What the game has set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub top_speed: f64,
    pub tuning: Tuning,
    /// It does not step aside while it is idle.
    pub holds_position: bool,
    pub can_leave_navmesh: bool,
    pub link_mode: LinkMode,
    /// Nothing but the navmesh stops it, and its path may leave that.
    pub is_confined: bool,
    /// The server is moving it, so it keeps its order and waits.
    pub is_held: bool,
}

/// What a unit moves among, in one tick.
pub struct Surroundings<'a> {
    pub crowd: &'a mut Crowd,
    pub agent: AgentId,
    pub ground: &'a dyn Walkable,
    pub body: Body,
    pub settings: Settings,
    pub dt: f64,
}

/// What to do with the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Move it by this much, along collisions. Gravity is included.
    Slide(Vec3),
    /// Move it to this position, through anything.
    Fly(Vec3),
    /// It appears at this position.
    Hop(Vec3),
    /// The game is moving it.
    Leave,
}

/// What the game is to be told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Replaced,
    WaypointReached(Vec3),
    LinkReached { id: u64, from: Vec3, to: Vec3 },
    Finished(Outcome),
}

/// Who has given an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Issuer {
    /// The game on the server, or offline.
    Authority,
    /// A client, which cannot end a stun that the server has dealt.
    Owner,
}

/// One unit's state, from tick to tick.
#[derive(Default)]
pub struct Unit {
    pub mover: Mover,
    pub facing: Facing,
    task: Task,
    queue: VecDeque<(Goal, Finish)>,
    /// The seconds left of the suspension by each [`Issuer`].
    suspensions: [f64; 2],
    impulse: Option<Impulse>,
    crossing: Option<Crossing>,
    walking: Walking,
    standing: Standing,
    destination: Option<Vec3>,
    last_outcome: Option<Outcome>,
    events: VecDeque<Event>,
}

impl Unit {
    pub fn step(&mut self, around: &mut Surroundings) -> Step {
        let is_suspended = self.is_suspended() || around.settings.is_held;
        for left in &mut self.suspensions {
            // Rounding in the sum must not add a tick.
            *left = Some(*left - around.dt)
                .filter(|&it| it > 1e-9)
                .unwrap_or(0.0);
        }
        around.crowd.place(around.agent, around.body.feet());
        let (step, heading) = if self.crossing.is_some() {
            self.cross(around)
        } else if self.impulse.is_some() {
            self.take_impulse(around)
        } else if is_suspended && self.mover.is_moving() == self.mover.has_order() {
            self.mover.pause();
            self.walking.excuse(around);
            (self.stand(around, Stance::Fixed), None)
        } else if self.mover.has_order() {
            self.walk(around)
        } else {
            (self.rest(around), None)
        };
        self.facing.turn(
            heading,
            around.settings.tuning.rotation_speed.to_radians() * around.dt,
        );
        self.standing.publish(around);
        step
    }

    /// The whole tick of a unit that has nothing to do. Returns false if it has to [`Self::step`].
    pub fn doze(
        &self,
        crowd: &mut Crowd,
        agent: AgentId,
        feet: Vec3,
        holds_position: bool,
    ) -> bool {
        let dozes = self.is_at_rest() && !crowd.is_shoved(agent);
        if dozes {
            crowd.place(agent, feet);
            crowd.skip_turn(
                agent,
                if holds_position {
                    Stance::Fixed
                } else {
                    Stance::Idle
                },
                Vec2::ZERO,
            );
        }
        dozes
    }

    /// Whether a step would leave it as it is, unless it is shoved or falls.
    pub fn is_at_rest(&self) -> bool {
        !self.mover.has_order()
            && !self.is_following()
            && self.standing.is_home()
            && self.suspensions == [0.0; 2]
            && !self.is_displaced()
            && self.crossing.is_none()
            && !self.facing.is_turning()
    }

    /// Whether it turns or stands aside, with no order.
    pub fn is_fidgeting(&self) -> bool {
        !self.has_order() && (self.facing.is_turning() || !self.standing.is_home())
    }

    /// Drops all that it was going to do, since another peer moves it.
    pub fn idle(&mut self) {
        self.halt();
        self.facing.want(None);
        self.suspensions = [0.0; 2];
    }

    /// Forgets all that has to do with where it was, as after a teleport.
    pub fn halt(&mut self) {
        self.mover.halt();
        (self.impulse, self.standing) = (None, Standing::default());
        self.crossing = self.crossing.take().filter(Crossing::is_scripted);
        if self.task == Task::Returning {
            self.task = Task::None;
            self.mover.stop();
        }
    }

    /// Moves all that it is heading for, as the regions under those places have moved.
    pub fn carry(&mut self, feet: Vec3, moved: impl Fn(Vec3) -> Vec3) {
        self.mover.carry(feet, &moved);
        for (goal, _) in &mut self.queue {
            goal.destination = moved(goal.destination);
        }
        self.destination = self.destination.map(&moved);
        self.standing.carry(&moved);
        if let Some(crossing) = &mut self.crossing {
            crossing.carry(&moved);
        }
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn take_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// A tick in which it goes nowhere of its own accord.
    fn stand(&mut self, around: &mut Surroundings, stance: Stance) -> Step {
        let wish = Wish {
            stance,
            top_speed: around.settings.top_speed,
            ..Wish::default()
        };
        let avoided = around
            .crowd
            .take_turn(around.agent, &wish, around.ground, around.dt);
        if avoided.has_yielded && stance == Stance::Idle && self.task == Task::None {
            self.standing
                .step_aside(around.body.feet(), avoided.is_shoved_by_order);
        }
        self.slide(around, avoided.motion)
    }

    fn slide(&mut self, around: &Surroundings, motion: Vec2) -> Step {
        let rise = self
            .mover
            .fall(&around.body, &around.settings.tuning, around.dt);
        Step::Slide(with_height(motion, rise))
    }
}

impl Step {
    /// How far it moves a body at `position` along the ground.
    pub fn motion_from(self, position: Vec3) -> Vec2 {
        match self {
            Self::Slide(displacement) => flat(displacement),
            Self::Fly(to) | Self::Hop(to) => flat(to - position),
            Self::Leave => Vec2::ZERO,
        }
    }
}
