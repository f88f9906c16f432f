//! Getting across an off-mesh link.

use super::{Event, Step, Surroundings, Unit};
use crate::crowd::Stance;
use crate::space::{STOREY, Vec2, Vec3, flat, flat_distance};

/// No jump is quicker.
const SHORTEST_JUMP: f64 = 0.35;
/// A slowed unit still jumps at this speed.
const LEAST_SPEED: f64 = 3.0;
/// A script that has put the body this near to an end of the link has put it there.
const AT_END: f64 = 0.6;

/// How a unit crosses a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LinkMode {
    #[default]
    Jump = 0,
    Teleport = 1,
    /// The game moves it, and then calls [`Unit::finish_link`].
    Script = 2,
}

/// A link that is being crossed. Its ends are places for the feet.
pub(super) struct Crossing {
    from: Vec3,
    to: Vec3,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// `share` of the way is done, and the arc rises `height` above the straight line.
    Flying {
        share: f64,
        duration: f64,
        height: f64,
    },
    Teleporting,
    Waiting {
        has_left: bool,
    },
    Finishing,
}

impl Crossing {
    pub(super) fn is_scripted(&self) -> bool {
        matches!(self.phase, Phase::Waiting { .. } | Phase::Finishing)
    }

    /// Whether it waits for a script that has not moved it yet, and so can still go elsewhere.
    pub(super) fn can_be_left(&self) -> bool {
        self.phase == Phase::Waiting { has_left: false }
    }

    pub(super) fn carry(&mut self, moved: impl Fn(Vec3) -> Vec3) {
        (self.from, self.to) = (moved(self.from), moved(self.to));
    }

    fn fly(&mut self, speed: f64, height: f64, least_duration: f64) {
        let duration = (self.from.distance(self.to) / speed.max(LEAST_SPEED)).max(least_duration);
        self.phase = Phase::Flying {
            share: 0.0,
            duration,
            height,
        };
    }
}

impl Unit {
    pub fn is_on_link(&self) -> bool {
        self.crossing.is_some()
    }

    /// Whether it waits for [`Self::finish_link`].
    pub fn awaits_script(&self) -> bool {
        self.crossing.as_ref().is_some_and(Crossing::is_scripted)
    }

    /// It goes on from the far end, to which it glides if the game has left it elsewhere.
    pub fn finish_link(&mut self) {
        if let Some(crossing) = self.crossing.as_mut().filter(|it| it.is_scripted()) {
            crossing.phase = Phase::Finishing;
        }
    }

    /// Returns false if there is no room to land yet.
    pub(super) fn enter_link(
        &mut self,
        around: &mut Surroundings,
        (id, from, to): (u64, Vec3, Vec3),
    ) -> bool {
        let (mode, ground) = (around.settings.link_mode, around.ground);
        let landing = match mode {
            LinkMode::Script => Some(to),
            _ => around.crowd.free_spot(around.agent, to, |it| {
                ground.is_straight_walk(to, it) && ground.contains(it)
            }),
        };
        let Some(landing) = landing else {
            return false;
        };
        let mut crossing = Crossing {
            from: around.body.feet(),
            to: landing,
            phase: Phase::Waiting { has_left: false },
        };
        match mode {
            LinkMode::Jump => {
                let height = 0.2 * flat_distance(from, to).max(2.0) + 0.6 * (to.y - from.y).abs();
                let height = if around.settings.tuning.gravity > 0.0 {
                    height
                } else {
                    0.0
                };
                crossing.fly(around.settings.top_speed, height, SHORTEST_JUMP);
            }
            LinkMode::Teleport => crossing.phase = Phase::Teleporting,
            LinkMode::Script => {}
        }
        if mode == LinkMode::Teleport {
            around.crowd.place(around.agent, landing);
        }
        self.crossing = Some(crossing);
        self.mover.pass_link();
        self.events.push_back(Event::LinkReached { id, from, to });
        true
    }

    pub(super) fn cross(&mut self, around: &mut Surroundings) -> (Step, Option<Vec2>) {
        let Some(mut crossing) = self.crossing.take() else {
            return (Step::Leave, None);
        };
        let (feet, lift) = (around.body.feet(), Vec3::Y * around.body.origin_height);
        let is_at =
            |end: Vec3| flat_distance(feet, end) < AT_END && (feet.y - end.y).abs() < STOREY;
        self.walking.leave_line();
        self.walking.excuse(around);
        around
            .crowd
            .skip_turn(around.agent, Stance::Fixed, Vec2::ZERO);
        if !crossing.is_scripted() {
            // That keeps the others from where it will land.
            around.crowd.place(around.agent, crossing.to);
        }
        let mut heading = flat(crossing.to - crossing.from).try_normalize();
        let step = match &mut crossing.phase {
            Phase::Teleporting => return (Step::Hop(crossing.to + lift), None),
            Phase::Waiting { has_left } => {
                *has_left |= !is_at(crossing.from);
                heading = None;
                Step::Leave
            }
            Phase::Finishing if is_at(crossing.to) || !self.mover.has_order() => {
                return (Step::Leave, None);
            }
            Phase::Finishing => {
                crossing.from = feet;
                crossing.fly(around.settings.top_speed, 0.0, around.dt);
                Step::Leave
            }
            Phase::Flying {
                share,
                duration,
                height,
            } => {
                *share = (*share + around.dt / *duration).min(1.0);
                let arc = Vec3::Y * 4.0 * *height * *share * (1.0 - *share);
                let step = Step::Fly(crossing.from.lerp(crossing.to, *share) + arc + lift);
                if *share == 1.0 {
                    // The mesh floats, so a little of the fall is still to come.
                    let rise = crossing.to.y - crossing.from.y - 4.0 * *height;
                    self.mover.launch((rise / *duration).min(0.0));
                    return (step, heading);
                }
                step
            }
        };
        self.crossing = Some(crossing);
        (step, heading)
    }
}
