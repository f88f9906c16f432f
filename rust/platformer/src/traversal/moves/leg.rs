//! One arc of a move sequence: from a take-off or a move to the next.

use crate::geometry::Span;
use crate::graph::{LandingPad, Spring};
use crate::margins;
use crate::traversal::airborne::Launch;
use crate::walker::Walker;

use super::sequence::Move;
use super::trail::Step;

/// How an arc begins, and how it can be steered.
#[derive(Clone, Copy)]
pub struct Leg<'a> {
    pub launch: Launch,
    /// Ticks with no steering at its start, and how far each goes sideways.
    pub push: (u16, f64),
    /// How far each later tick can go sideways.
    pub steering: Span,
    pub what: Option<Move>,
    /// For a drop, the pad whose one-way floor does not count.
    pub through: Option<&'a LandingPad>,
    /// The spring that it starts in.
    pub spring: Option<&'a Spring>,
    /// The greatest y at which it may land.
    pub lowest: f64,
}

impl<'a> Leg<'a> {
    /// From rest at height `y`.
    pub fn fall(y: f64, walker: &Walker) -> Self {
        Self {
            launch: Launch {
                speed: 0.0,
                coast: 0,
            },
            push: (0, 0.0),
            steering: Span::at(0.0).grown(walker.stride()),
            what: None,
            through: None,
            spring: None,
            lowest: y + walker.max_fall + margins::EDGE,
        }
    }

    /// A jump of any kind, which peaks `height` up.
    pub fn jump(what: Move, y: f64, height: f64, walker: &Walker) -> Self {
        let abilities = &walker.abilities;
        let push = match what {
            Move::WallJump(away) => (
                abilities.wall_lock_ticks,
                f64::from(away) * abilities.wall_jump_speed * walker.dt,
            ),
            _ => (0, 0.0),
        };
        Self {
            push,
            what: Some(what),
            ..Self::fall(y, walker)
        }
        .rising_by(height, walker)
    }

    /// The highest jump from a floor or a ladder, unless the walker has none.
    pub fn full_jump(y: f64, walker: &Walker) -> Option<Self> {
        let height = walker.jump_height - margins::LIFT;
        (height >= 2.0 * margins::SIDE).then(|| Self::jump(Move::Jump, y, height, walker))
    }

    /// The body can keep the sideways speed that the spring gives, or steer as it always does.
    pub fn bounce(spring: &'a Spring, y: f64, walker: &Walker) -> Self {
        let fall = Self::fall(y, walker);
        Self {
            launch: Launch {
                speed: spring.velocity.y,
                coast: 0,
            },
            steering: fall.steering.union(Span::at(spring.velocity.x * walker.dt)),
            what: Some(Move::Spring),
            spring: Some(spring),
            ..fall
        }
    }

    pub fn rising_by(mut self, height: f64, walker: &Walker) -> Self {
        self.launch.speed = walker.gravity.launch_speed(height, walker.dt);
        self
    }

    /// Whether the body chooses how high it goes.
    pub fn can_be_lowered(&self, walker: &Walker) -> bool {
        walker.inertia.is_none_or(|it| it.chooses_launch())
            && matches!(
                self.what,
                Some(Move::Jump | Move::AirJump | Move::WallJump(_))
            )
    }

    /// Pixels from its start up to its peak.
    pub fn rise(&self, walker: &Walker) -> f64 {
        crate::gravity::jump_height(self.launch.speed.min(0.0), walker.gravity.rising, walker.dt)
    }

    pub fn step(&self, tick: u16) -> Step {
        let (push_ticks, push) = self.push;
        let shift = if tick < push_ticks {
            Span::at(push)
        } else {
            self.steering
        };
        Step::new(shift, 1, self.what.filter(|_| tick == 0))
    }
}
