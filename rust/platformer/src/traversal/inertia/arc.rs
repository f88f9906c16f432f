//! What an arc of a body with inertia stores.

use crate::geometry::{Span, Vec2};
use crate::traversal::contract::{LinkKind, Traverse, Windows};
use crate::traversal::maneuver::Maneuver;
use crate::traversal::moves::MoveSequence;
use crate::walker::Walker;

use super::guide::Guide;
use super::playback;

/// Where and how the body leaves the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Departure {
    /// From anywhere in this span, at any speed that works.
    Pad(Span),
    /// By walking from `brink` to `clear`, which stands for the first `ticks` of the sequence.
    Ledge { brink: f64, clear: f64, ticks: u16 },
    /// From rest, at this x.
    Ladder(f64),
}

/// A trip through the air that a run-up leads into, and that ends with room to brake.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct InertialArc {
    /// Its heights, gates and moves. A plain arc has no moves.
    pub sequence: MoveSequence,
    pub departure: Departure,
    pub landing: Span,
    /// The ground that there is to run on before it, and after it.
    pub runways: [Span; 2],
    /// The ticks in which a move leaves no steering, and how far each goes.
    pub thrusts: Box<[(u16, f64)]>,
    pub top_speed: f64,
    /// Whether jump is released on the way up.
    pub is_cut: bool,
}

impl InertialArc {
    /// Whether it is between two floors, with no move and no spring.
    pub fn is_plain(&self) -> bool {
        self.sequence.actions.is_empty() && self.sequence.windows.is_some()
    }

    /// The tick at which the body is in the air's hands.
    pub fn first_tick(&self) -> usize {
        match self.departure {
            Departure::Ledge { ticks, .. } => ticks.into(),
            Departure::Pad(_) | Departure::Ladder(_) => 0,
        }
    }

    /// The height at each tick, both ends included.
    pub fn heights(&self, [start, end]: [Vec2; 2]) -> Vec<f64> {
        let airborne = (self.sequence.heights.iter()).map(|it| start.y + f64::from(*it));
        let all = [start.y].into_iter().chain(airborne).chain([end.y]);
        all.collect()
    }
}

impl Traverse for InertialArc {
    fn kind(&self) -> LinkKind {
        self.sequence.kind
    }

    fn duration(&self, ends: [Vec2; 2], walker: &Walker) -> f64 {
        self.sequence.duration(ends, walker)
    }

    /// From rest. After a run-up, it is [`super::RunUp`] that begins it.
    fn begin(&self, ends: [Vec2; 2], walker: &Walker) -> Option<Box<dyn Maneuver>> {
        let guide = Guide::new(self, walker.inertia?, walker.dt);
        Some(playback::begin(self, guide, ends, [0.0; 2], walker))
    }

    fn track(&self, ends: [Vec2; 2], walker: &Walker) -> Vec<Vec2> {
        self.sequence.track(ends, walker)
    }

    fn windows(&self, _: &Walker) -> Option<Windows> {
        self.sequence.windows
    }

    fn first_dash(&self, walker: &Walker) -> Option<f64> {
        self.sequence.first_dash(walker)
    }
}
