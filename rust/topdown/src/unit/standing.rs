//! A unit with nowhere to go: it steps aside for others, and comes back.

use super::orders::Task;
use super::walking::Walking;
use super::{Step, Surroundings, Unit};
use crate::crowd::Stance;
use crate::mover::{Body, Goal};
use crate::path::Path;
use crate::space::{Vec2, Vec3, flat, flat_distance};

/// How long it is left alone before it goes back.
const CALM: f64 = 0.5;
/// How often it sets out to go back, after it has last made way for a unit with an order.
const MAX_RETURNS: u8 = 2;
/// The radii from its place beyond which it does not settle for where it is, and how often it then
/// sets out. That is further than a unit with no order can push it, so the shuffling ends.
const FAR: f64 = 3.0;
const MAX_FAR_RETURNS: u8 = 5;

/// Where a unit at rest belongs.
#[derive(Default)]
pub(super) struct Standing {
    /// Set while it stands aside.
    home: Option<Vec3>,
    calm_for: f64,
    /// It has stepped aside for a unit with an order, and so may have others step aside for it, once.
    /// Those may not in their turn, so the shuffling ends.
    may_insist: bool,
    returns: u8,
    /// What it has come as near to as it could.
    goal: Option<Vec3>,
}

impl Standing {
    pub(super) fn is_home(&self) -> bool {
        self.home.is_none()
    }

    pub(super) fn step_aside(&mut self, feet: Vec3, is_for_order: bool) {
        if is_for_order {
            (self.may_insist, self.returns) = (true, 0);
        }
        self.home.get_or_insert(feet);
        self.calm_for = 0.0;
    }

    pub(super) fn take_right_to_insist(&mut self, body: &Body) -> bool {
        std::mem::take(&mut self.may_insist) || self.is_far(body)
    }

    /// It is back, or as near as it got this time.
    pub(super) fn end_return(&mut self, body: &Body) {
        if !self.is_far(body) {
            self.adopt_place();
        }
    }

    fn is_far(&self, body: &Body) -> bool {
        self.home
            .is_some_and(|it| flat_distance(it, body.position) > FAR * body.radius)
    }

    fn may_return(&self, body: &Body) -> bool {
        self.returns < MAX_RETURNS || self.returns < MAX_FAR_RETURNS && self.is_far(body)
    }

    /// It belongs where it is now.
    pub(super) fn adopt_place(&mut self) {
        self.home = None;
    }

    pub(super) fn arrive_at(&mut self, goal: Option<Vec3>) {
        self.goal = goal;
    }

    pub(super) fn carry(&mut self, moved: impl Fn(Vec3) -> Vec3) {
        (self.home, self.goal) = (self.home.map(&moved), self.goal.map(&moved));
    }

    pub(super) fn publish(&self, around: &mut Surroundings) {
        around
            .crowd
            .settle(around.agent, self.home.map(flat), self.goal.map(flat));
    }
}

impl Unit {
    pub(super) fn rest(&mut self, around: &mut Surroundings) -> Step {
        if !self.is_following() {
            self.mover.pause();
        }
        let is_fixed = around.settings.holds_position || around.settings.top_speed <= 0.0;
        let step = self.stand(
            around,
            if is_fixed {
                Stance::Fixed
            } else {
                Stance::Idle
            },
        );
        self.standing.calm_for += around.dt;
        let home = self
            .standing
            .home
            .filter(|_| self.standing.calm_for > CALM && self.task == Task::None);
        if let Some(home) = home.filter(|_| step.motion_from(around.body.position) == Vec2::ZERO) {
            if !self.standing.may_return(&around.body) {
                self.standing.adopt_place();
                return step;
            }
            self.standing.returns += 1;
            let (position, feet) = (around.body.position, around.body.feet());
            (self.task, self.walking) = (Task::Returning, Walking::default());
            self.mover.move_to(Goal {
                destination: home,
                accept_partial: true,
            });
            let is_straight = around.ground.is_straight_walk(feet, home);
            if is_straight {
                // That line may graze a corner, so it has to be held to the mesh.
                self.walking.leave_line();
            }
            if is_straight || !around.ground.contains(home) {
                self.mover.take_request(position);
                self.mover
                    .answer(&Path::through(vec![position, home]), position);
            }
        }
        step
    }
}
