//! Checks a proposed arc against the walker's inertia, and makes the link that is left of it.

use rustc_hash::FxHashMap;

use crate::geometry::{Aabb, ChunkKey, Span, Vec2, polyline};
use crate::graph::{Link, Neighborhood, SurfaceRef};
use crate::margins;
use crate::traversal::airborne::{arcs, steer};
use crate::traversal::moves::{Move, MoveSequence};
use crate::traversal::{LinkKind, Traversal, Windows, walk};
use crate::walker::Walker;
use crate::walker::handling::Inertia;

use super::arc::{Departure, InertialArc};
use super::guide::{Opening, Retrace, wanted_margin};

/// Seconds added to the cost of an arc that a controller which is a little off might miss.
pub const RISK_SURCHARGE: f64 = 0.35;

/// An arc that would work if steering were instant.
pub struct Proposal {
    pub from: SurfaceRef,
    pub to: SurfaceRef,
    /// The feet at both ends, as the flood would take it.
    pub ends: [Vec2; 2],
    pub takeoff: Span,
    pub landing: Span,
    /// Seconds.
    pub cost: f64,
    pub sequence: MoveSequence,
    pub is_cut: bool,
}

/// Its buffers, and what it has learned of the ground, are reused from one arc to the next.
#[derive(Default)]
pub struct Fitter<'a> {
    retrace: Retrace,
    /// Each surface's line, and how far a walk goes on from it.
    runways: FxHashMap<SurfaceRef, (&'a [Vec2], Span)>,
}

impl<'a> Fitter<'a> {
    /// The link, unless no run-up leads to the landing, and whether it has a margin for errors.
    pub fn fit(
        &mut self,
        proposal: Proposal,
        around: &mut Neighborhood<'a>,
        walker: &Walker,
    ) -> Option<(Link, bool)> {
        let Proposal {
            ends: [start, end],
            sequence,
            ..
        } = proposal;
        let (inertia, dt) = (walker.inertia?, walker.dt);
        let mut ground = |surface: SurfaceRef, at: Vec2| {
            if surface.chunk == ChunkKey::OVERLAY {
                return Some((&[][..], Span::ALL));
            }
            self.runway(surface, at, around, &inertia, walker)
        };
        let ((line, before), (_, after)) =
            (ground(proposal.from, start)?, ground(proposal.to, end)?);
        let on = |runway: Span, span: Span| match inertia.is_by_input() {
            true => span.intersection(runway),
            false => Some(span),
        };
        let is_dash = (sequence.actions.first()).is_some_and(|it| it.first == 0);
        let coast = sequence.heights.iter().take_while(|it| **it == 0.0).count();
        let departure = if line.is_empty() {
            Departure::Ladder(start.x)
        } else if coast > 0 && !is_dash {
            let direction = (start.x - polyline::span(line).middle() + f64::MIN_POSITIVE).signum();
            Departure::Ledge {
                brink: start.x,
                clear: start.x + direction * arcs::run_up(line, direction),
                ticks: coast as u16,
            }
        } else {
            Departure::Pad(on(before, proposal.takeoff)?)
        };
        let mut arc = InertialArc {
            departure,
            landing: on(after, proposal.landing)?,
            runways: [before, after],
            thrusts: thrusts(&sequence, [start.x, end.x], walker),
            top_speed: walker.speed,
            is_cut: proposal.is_cut,
            sequence,
        };
        if !self.retrace.run(&arc, &inertia, dt) {
            return None;
        }

        let (mut takeoff, mut is_roomy) = (None::<Span>, !inertia.is_by_input());
        for opening in Opening::all(&arc, &self.retrace.set, &inertia, dt) {
            let x = opening.places.clamp(opening.viable.middle());
            let nearest = opening.places.clamp(arc.landing.middle());
            is_roomy |= opening.margin(x) >= wanted_margin(nearest, arc.landing, &inertia);
            takeoff = Some(takeoff.map_or(opening.places, |it| it.union(opening.places)));
        }
        let takeoff = takeoff?;
        let start = start.with_x(takeoff.clamp(start.x));
        let end = end.with_x(arc.landing.clamp(end.x));
        let range = arc.sequence.ticks() as f64 * walker.stride();
        let range = arc
            .sequence
            .windows
            .map(|it| it.range.max(0.0))
            .unwrap_or(range);
        let is_between_floors = !line.is_empty() && !arc.sequence.ends_on_ladder;
        arc.sequence.windows = is_between_floors.then_some(Windows {
            takeoff,
            landing: arc.landing,
            range,
        });
        let link = Link {
            from: proposal.from.index,
            to: proposal.to,
            start,
            end,
            cost: proposal.cost + if is_roomy { 0.0 } else { RISK_SURCHARGE },
            traversal: Traversal::Inertial(Box::new(arc)),
        };
        Some((link, is_roomy))
    }

    /// The line of the surface that `at` is on, and the part of the ground there that is safe to run on.
    fn runway(
        &mut self,
        surface: SurfaceRef,
        at: Vec2,
        around: &mut Neighborhood<'a>,
        inertia: &Inertia,
        walker: &Walker,
    ) -> Option<(&'a [Vec2], Span)> {
        if let Some(known) = self.runways.get(&surface) {
            return Some(*known);
        }
        let area = Aabb::at(at).grown(Vec2::splat(margins::ONE_WAY_EDGE));
        let (_, own) = around.surfaces(area).find(|it| it.0 == surface)?;
        let enough = inertia.runway(walker.speed, walker.dt);
        let [lo, hi] = [-1.0, 1.0].map(|direction| {
            let (mut surface, mut line) = (surface, own);
            let reached = |line: &[Vec2]| polyline::end(line, direction).x;
            while (reached(line) - reached(own)).abs() < enough {
                around.move_on();
                match walk::find::step(surface, line, direction, around, walker) {
                    Some((link, next)) => (surface, line) = (link.to, next),
                    None => break,
                }
            }
            reached(line)
        });
        let runway = Span::new(lo, hi).inset(walker.edge_margin());
        // A body that is stopped by buttons does not stay on less.
        let runway = Some(runway).filter(|it| !inertia.is_by_input() || it.length() > 0.0)?;
        self.runways.insert(surface, (own, runway));
        Some((own, runway))
    }
}

/// The ticks of `sequence` in which a move or a spring sets the sideways speed, and how far each goes.
fn thrusts(sequence: &MoveSequence, [from, to]: [f64; 2], walker: &Walker) -> Box<[(u16, f64)]> {
    if sequence.actions.is_empty() {
        return Box::default();
    }
    let xs = steer(&sequence.gates, sequence.ticks(), from, to);
    let is_pin = |tick: u16| {
        (sequence.gates.iter()).any(|it| (it.first, it.last, it.span.length()) == (tick, tick, 0.0))
    };
    let is_in_a_move = |tick: u16| {
        sequence.actions.iter().any(|action| {
            let last = match action.what {
                Move::Jump | Move::AirJump | Move::Spring => action.first,
                Move::WallJump(_) => action.first + walker.abilities.wall_lock_ticks,
                Move::WallSlide(_) | Move::Dash(_) | Move::LedgeGrab(_) => action.last,
            };
            (action.first..last).contains(&tick)
        })
    };
    let is_sprung = |tick: u16, shift: f64| {
        sequence.kind == LinkKind::Spring
            && (shift.abs() > walker.stride() + 1e-6 || (is_pin(tick) && is_pin(tick + 1)))
    };
    (xs.windows(2).zip(0..))
        .map(|(pair, tick)| (tick, pair[1] - pair[0]))
        .filter(|(tick, shift)| is_in_a_move(*tick) || is_sprung(*tick, *shift))
        .collect()
}
