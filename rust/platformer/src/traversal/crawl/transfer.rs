//! What a link to or from a face stores, and how a body takes it.

use std::collections::VecDeque;

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, StallDetector, State, StepContext};
use crate::traversal::airborne::ArcPlayback;
use crate::traversal::contract::{LinkKind, Traverse};
use crate::traversal::ladder::climb::is_exactly_at;
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::walker::Walker;

use super::pounce;

/// Pixels. Getting off a face ends a hair above the floor, or a little more above a slope.
const LANDING_SNAP: f64 = 1.5;
/// Pixels from its hold within which a body that arrives there catches it.
const CATCH: f64 = 1.0;

/// A link with a face at one end, or at both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transfer {
    pub way: Way,
    pub ends_on_face: bool,
}

/// How a crawler gets from one surface to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    /// Straight on, to the face that starts where this one ends.
    Seam,
    /// Between a floor and a face, by one corner.
    Mount { corner: Vec2 },
    /// Through the air, with one push and no steering. The launch speed is negative, or zero to let go.
    Pounce { launch_speed: f64, ticks: u16 },
}

#[derive(Debug)]
struct Mounting {
    /// What is left of the way.
    ahead: VecDeque<Vec2>,
    ends_on_face: bool,
    stall: StallDetector,
}

/// An arc that ends on a face.
#[derive(Debug)]
struct Catching {
    arc: ArcPlayback,
    hold: Vec2,
}

impl Traverse for Transfer {
    fn kind(&self) -> LinkKind {
        match self.way {
            Way::Seam | Way::Mount { .. } => LinkKind::Crawl,
            Way::Pounce { launch_speed, .. } if launch_speed < 0.0 => LinkKind::Jump,
            Way::Pounce { .. } => LinkKind::Fall,
        }
    }

    fn duration(&self, [start, end]: [Vec2; 2], walker: &Walker) -> f64 {
        match self.way {
            Way::Seam => start.distance(end) / walker.crawl_speed(),
            Way::Mount { corner } => {
                (start.distance(corner) + corner.distance(end)) / walker.crawl_speed() + walker.dt
            }
            Way::Pounce { ticks, .. } => f64::from(ticks) * walker.dt,
        }
    }

    fn begin(&self, ends: [Vec2; 2], walker: &Walker) -> Option<Box<dyn Maneuver>> {
        let arc = || ArcPlayback::new(self.track(ends, walker), walker);
        match self.way {
            Way::Seam => None,
            Way::Mount { corner } => Some(Box::new(Mounting {
                ahead: [corner, ends[1]].into(),
                ends_on_face: self.ends_on_face,
                stall: StallDetector::default(),
            })),
            Way::Pounce { .. } if self.ends_on_face => Some(Box::new(Catching {
                arc: arc(),
                hold: ends[1],
            })),
            Way::Pounce { .. } => Some(Box::new(arc())),
        }
    }

    fn track(&self, [start, end]: [Vec2; 2], walker: &Walker) -> Vec<Vec2> {
        match self.way {
            Way::Seam => vec![start, end],
            Way::Mount { corner } => vec![start, corner, end],
            Way::Pounce {
                launch_speed,
                ticks,
            } => {
                let step = (end.x - start.x) / f64::from(ticks);
                let airborne = (0..ticks).zip(pounce::descents(launch_speed, walker));
                let points = airborne.map(|(tick, y)| start + Vec2::new(f64::from(tick) * step, y));
                points.chain([end]).collect()
            }
        }
    }
}

impl Maneuver for Mounting {
    fn step(&mut self, body: &Body, _: &mut Vec2, context: &StepContext) -> Motion {
        while self.ahead.len() > 1 && is_exactly_at(body.feet, self.ahead[0]) {
            self.ahead.pop_front();
        }
        let way = self.ahead.front().map_or(Vec2::ZERO, |it| *it - body.feet);
        let after = body.feet + way.clamp_length_max(super::stride(context));
        let lands = !self.ends_on_face && self.ahead.iter().all(|it| is_exactly_at(after, *it));
        Motion {
            snap: if lands { LANDING_SNAP } else { 0.0 },
            ..super::motion_to(after, body, context)
        }
    }

    fn observe(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Progress {
        *velocity = Vec2::ZERO;
        let asked = motion.velocity * context.dt;
        if motion.snap > 0.0 {
            Progress::Landing(body.feet.x)
        } else if self.ends_on_face && self.ahead.iter().all(|it| is_exactly_at(body.feet, *it)) {
            Progress::OnFace
        } else if self.stall.is_blocked(asked, moved, context.dt) {
            Progress::Failed
        } else {
            Progress::Underway
        }
    }

    fn state(&self) -> Option<State> {
        Some(State::Crawling)
    }
}

impl Maneuver for Catching {
    fn step(&mut self, body: &Body, velocity: &mut Vec2, context: &StepContext) -> Motion {
        Motion {
            snap: 0.0,
            ..self.arc.step(body, velocity, context)
        }
    }

    fn observe(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Progress {
        let progress = self.arc.observe(moved, motion, body, velocity, context);
        if self.arc.is_over() && body.feet.distance(self.hold) <= CATCH {
            *velocity = Vec2::ZERO;
            Progress::OnFace
        } else if progress == Progress::Underway {
            progress
        } else {
            Progress::Failed
        }
    }

    fn state(&self) -> Option<State> {
        None
    }

    fn is_airborne(&self) -> bool {
        true
    }

    fn heading(&self, context: &StepContext) -> f64 {
        self.arc.heading(context)
    }

    fn remaining(&self) -> Option<(&[Vec2], f64)> {
        self.arc.remaining()
    }
}
