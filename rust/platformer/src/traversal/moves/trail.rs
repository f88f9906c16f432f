//! Everywhere that one search has been, as a tree of samples, and the link to any one of them.

use std::ops::Index;

use crate::geometry::{Span, Vec2};
use crate::traversal::airborne::Gate;
use crate::traversal::{LinkKind, Windows};

use super::sequence::{Action, Move, MoveSequence};

/// Pixels. Less than this is rounding.
const SAME: f64 = 1e-6;

/// The index of a sample in its trail.
pub type SampleId = u32;

/// Where the feet can be after a step, which is one tick or a straight run of several.
#[derive(Clone, Copy)]
pub struct Sample {
    pub span: Span,
    pub y: f64,
    /// What they stay within during the step.
    pub room: Span,
    pub step: Step,
    /// `None` at a take-off.
    pub before: Option<SampleId>,
    /// Ticks since the take-off.
    pub elapsed: u32,
}

/// What one step allows.
#[derive(Clone, Copy)]
pub struct Step {
    /// How far it can go sideways. With no choice, this is one value.
    pub shift: Span,
    pub ticks: u16,
    /// Whether a step with no choice runs into a wall, and so may fall short.
    pub meets_wall: bool,
    pub what: Option<Move>,
}

/// The samples of one search. Each names the one before it.
#[derive(Default)]
pub struct Trail(Vec<Sample>);

/// A sequence, and the feet at its two ends.
pub struct Trip {
    pub sequence: MoveSequence,
    pub start: Vec2,
    pub end: Vec2,
    /// Whether both ends are in the spans that were preferred.
    pub is_safe: bool,
}

impl Step {
    pub fn new(shift: Span, ticks: u16, what: Option<Move>) -> Self {
        Self {
            shift,
            ticks,
            meets_wall: false,
            what,
        }
    }

    pub fn is_forced(&self) -> bool {
        self.shift.length() == 0.0
    }

    pub fn stride(&self) -> f64 {
        self.shift.hi.max(-self.shift.lo)
    }

    /// Where it can end from `start`, if nothing is in the way.
    pub fn reach(&self, start: Span) -> Span {
        Span::new(start.lo + self.shift.lo, start.hi + self.shift.hi)
    }
}

impl Sample {
    /// Where its step can end from `start`.
    fn after(&self, start: Span) -> Span {
        self.room.toward(self.step.reach(start))
    }

    /// Where its step can start, to end in `end`.
    fn before(&self, end: Span) -> Span {
        let Step { shift, .. } = self.step;
        let start = Span::new(end.lo - shift.hi, end.hi - shift.lo);
        let wall = Span::at(self.room.end(shift.lo));
        let is_stopped = self.step.meets_wall && end.gap(wall) < SAME;
        self.room
            .toward(if is_stopped { start.union(wall) } else { start })
    }
}

impl Index<SampleId> for Trail {
    type Output = Sample;

    fn index(&self, id: SampleId) -> &Sample {
        &self.0[id as usize]
    }
}

impl Trail {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn push(&mut self, sample: Sample) -> SampleId {
        self.0.push(sample);
        self.0.len() as SampleId - 1
    }

    pub fn take_off(&mut self, span: Span, y: f64) -> SampleId {
        self.push(Sample {
            span,
            y,
            room: Span::ALL,
            step: Step::new(Span::at(0.0), 0, None),
            before: None,
            elapsed: 0,
        })
    }

    /// Adds where `step` leads from the sample `before`.
    pub fn extend(
        &mut self,
        before: SampleId,
        step: Step,
        room: Span,
        span: Span,
        y: f64,
    ) -> SampleId {
        self.push(Sample {
            span,
            y,
            room,
            step,
            before: Some(before),
            elapsed: self[before].elapsed + u32::from(step.ticks),
        })
    }

    /// Adds a copy of a sample that has only `span` of it.
    pub fn narrow(&mut self, id: SampleId, span: Span) -> SampleId {
        self.push(Sample { span, ..self[id] })
    }

    /// The way to the sample `last`. It starts and ends in the spans of `safe` if it can.
    pub fn trip(&self, last: SampleId, safe: [Span; 2], kind: LinkKind) -> Trip {
        let ids = std::iter::successors(Some(last), |id| self[*id].before);
        let mut chain: Vec<Sample> = ids.map(|id| self[id]).collect();
        chain.reverse();
        let last = chain.len() - 1;
        let is_pinned: Vec<bool> = (0..=last).map(|index| is_pinned(&chain, index)).collect();

        chain[last].span = chain[last].span.toward(safe[1]);
        narrow_backward(&mut chain);
        chain[0].span = chain[0].span.toward(safe[0]);
        for index in 0..=last {
            if index > 0 {
                let reached = chain[index].after(chain[index - 1].span);
                chain[index].span = chain[index].span.toward(reached);
            }
            if is_pinned[index] {
                chain[index].span = Span::at(chain[index].span.middle());
            }
        }
        narrow_backward(&mut chain);

        let (takeoff, landing) = (chain[0].span, chain[last].span);
        let mut pins = (0..=last).filter(|index| is_pinned[*index]);
        let first_pin = pins.next().map(|index| chain[index].span);
        let start = takeoff.toward(first_pin.unwrap_or(landing)).middle();
        let mut sequence = sequence(&chain, &is_pinned, kind);
        let range = if first_pin.is_some() {
            (landing.hi - takeoff.lo).max(takeoff.hi - landing.lo)
        } else {
            sequence.ticks() as f64 * chain[last].step.stride()
        };
        sequence.windows = Some(Windows {
            takeoff,
            landing,
            range,
        });
        Trip {
            sequence,
            start: Vec2::new(start, chain[0].y),
            end: Vec2::new(landing.clamp(start), chain[last].y),
            is_safe: takeoff.overlaps(safe[0]) && landing.overlaps(safe[1]),
        }
    }
}

/// Whether the feet have to be at one point there. Steering is worked out for one kind of step at a
/// time, so the points between two kinds are settled by the bake.
fn is_pinned(chain: &[Sample], index: usize) -> bool {
    let own = Some(chain[index].step).filter(|_| index > 0);
    let next = chain.get(index + 1).map(|it| it.step);
    own.iter()
        .chain(&next)
        .any(|step| step.is_forced() || step.ticks > 1)
        || own
            .zip(next)
            .is_some_and(|(own, next)| own.shift != next.shift)
}

/// Leaves of each span only what leads on to the next.
fn narrow_backward(chain: &mut [Sample]) {
    for index in (1..chain.len()).rev() {
        let leads_on = chain[index].before(chain[index].span);
        chain[index - 1].span = chain[index - 1].span.toward(leads_on);
    }
}

fn sequence(chain: &[Sample], is_pinned: &[bool], kind: LinkKind) -> MoveSequence {
    let mut heights = Vec::new();
    let (mut gates, mut actions) = (Vec::<Gate>::new(), Vec::<Action>::new());
    for index in 1..chain.len() {
        let (from, to) = (&chain[index - 1], &chain[index]);
        let first = heights.len() as u16;
        let mut ticks = f64::from(to.step.ticks);
        if to.step.meets_wall {
            let share = (to.span.lo - from.span.lo) / to.step.shift.lo;
            ticks = (ticks * share - SAME).ceil().clamp(1.0, ticks);
        }
        let height = |tick: u16| from.y + (to.y - from.y) * f64::from(tick) / ticks - chain[0].y;
        heights.extend((1..=ticks as u16).map(|tick| height(tick) as f32));
        let last = heights.len() as u16;

        let is_straight = is_pinned[index - 1] && is_pinned[index];
        match gates.last_mut() {
            _ if is_straight || to.room == Span::ALL => {}
            Some(gate) if (gate.last, gate.span) == (first, to.room) => gate.last = last,
            _ => gates.push(Gate {
                first,
                last,
                span: to.room,
            }),
        }
        // The middle of a run at one speed is on the line between its ends anyway.
        let is_alike = |next: &Sample| {
            next.step.shift == to.step.shift
                && !next.step.meets_wall
                && next.step.ticks == to.step.ticks
        };
        let is_midway = to.step.is_forced()
            && !to.step.meets_wall
            && chain.get(index + 1).is_some_and(is_alike);
        if is_pinned[index] && !is_midway {
            gates.push(Gate {
                first: last,
                last,
                span: to.span,
            });
        }

        match (actions.last_mut(), to.step.what) {
            (_, None) => {}
            (Some(action), Some(what @ (Move::LedgeGrab(_) | Move::Spring)))
                if (action.what, action.last) == (what, first) =>
            {
                action.last = last;
            }
            (_, Some(what)) => actions.push(Action { first, last, what }),
        }
    }
    heights.pop();
    let has_spring = actions.iter().any(|action| action.what == Move::Spring);
    MoveSequence {
        kind: if has_spring { LinkKind::Spring } else { kind },
        heights: heights.into(),
        gates: gates.into(),
        actions: actions.into(),
        windows: None,
        ends_on_ladder: false,
    }
}
