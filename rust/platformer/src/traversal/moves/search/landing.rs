//! Makes links of the chains that come down on a wanted pad, or climb up to one.

use std::ptr;

use crate::geometry::{ChunkKey, Span, Vec2};
use crate::graph::{LandingTarget, Link};
use crate::traversal::Traversal;
use crate::traversal::airborne::arcs::{CLEARANCE, TIGHT_SURCHARGE};
use crate::traversal::inertia::fit::Proposal;
use crate::traversal::moves::leg::Leg;
use crate::traversal::moves::sequence::{Move, MoveSequence};
use crate::traversal::moves::tracer::{Contact, Findings, Wanted};
use crate::traversal::moves::trail::{SampleId, Step, Trip};

use super::{Candidate, Effort, Search};

/// Milliseconds of priority for which the search looks for better than a tight landing.
const TIGHT_WAIT: u32 = 600;
/// Seconds by which a link must beat the plain way.
const WORTHWHILE: f64 = 0.1;

/// A way to the very edge of a pad, which will do if no better one turns up.
pub struct TightLanding<'a> {
    target: LandingTarget<'a>,
    trip: Trip,
    /// The priority at which the search stops waiting.
    due: u32,
}

impl<'a> Search<'a> {
    pub(super) fn land(
        &mut self,
        candidate: &Candidate<'a>,
        leg: &Leg<'a>,
        found: &Findings<'a>,
        priority: u32,
    ) {
        let effort = candidate.effort;
        let is_from_ladder = self.is_from_ladder;
        for &(target, last) in &found.landings {
            let is_to_ladder = target.surface.chunk == ChunkKey::OVERLAY;
            // A plain arc between two floors is the last stage's to find.
            if (!effort.is_plain() || is_from_ladder || is_to_ladder)
                && self.interests.wants(target)
            {
                let mut trip = self.trip(last, target, effort);
                if trip.is_safe && leg.can_be_lowered(self.walker) && self.walker.inertia.is_none()
                {
                    trip = self.lowered(candidate, leg, target).unwrap_or(trip);
                }
                self.offer(target, trip, priority);
            }
        }
        let Some(ticks) = self.walker.abilities.ledge_climb_ticks else {
            return;
        };
        // The last contact is the nearest to hanging with the top of the body at the corner.
        for contact in found.contacts.iter().rev() {
            for index in 0..self.pads.len() {
                let target = self.pads[index];
                if let Some(last) = self.climb(contact, target, ticks) {
                    let trip = self.trip(last, target, effort);
                    self.offer(target, trip, priority);
                }
            }
        }
    }

    /// Takes the tight landings that have waited long enough at this priority.
    pub(super) fn settle_for_tight(&mut self, priority: u32) {
        while self.tight.first().is_some_and(|it| it.due <= priority) {
            let TightLanding { target, trip, .. } = self.tight.remove(0);
            if self.interests.wants(target) {
                self.accept(target, trip);
            }
        }
    }

    fn trip(&self, last: SampleId, target: LandingTarget, effort: Effort) -> Trip {
        let takeoff = &self.takeoffs[effort.takeoff];
        let safe = [takeoff.safe_span, target.pad.safe_span];
        let mut trip = self.tracer.trail.trip(last, safe, takeoff.kind);
        trip.is_safe &= !target.pad.precarious;
        trip
    }

    /// The same chain with about the lowest last jump that still lands well.
    fn lowered(
        &mut self,
        candidate: &Candidate<'a>,
        leg: &Leg<'a>,
        target: LandingTarget<'a>,
    ) -> Option<Trip> {
        let walker = self.walker;
        let rise = self.tracer.trail[candidate.origin].y - target.pad.y;
        let heights = Span::new(rise.max(0.0) + CLEARANCE * walker.cell, leg.rise(walker));
        let wanted = Wanted {
            pads: &[target],
            ..Wanted::default()
        };
        let mut found = Findings::default();
        let shares = [0.1, 0.5]
            .into_iter()
            .filter(|_| heights.length() > 0.25 * heights.hi);
        shares.into_iter().find_map(|share| {
            let leg = Leg {
                lowest: target.pad.y,
                ..leg.rising_by(heights.lo + share * heights.length(), walker)
            };
            self.tracer
                .flood(candidate.origin, &leg, wanted, &mut found);
            let mut trips = found
                .landings
                .iter()
                .map(|(_, last)| self.trip(*last, target, candidate.effort));
            trips.find(|trip| trip.is_safe)
        })
    }

    /// Hangs at `contact`, goes up along the wall and then across onto `target`, if that is its ledge.
    fn climb(&mut self, contact: &Contact, target: LandingTarget, ticks: u16) -> Option<SampleId> {
        let (size, pad) = (self.walker.size(), target.pad);
        let (x, y) = (contact.span.middle(), self.tracer.trail[contact.sample].y);
        let way = -contact.wall.facing;
        let across = pad.safe_span.clamp(x) - x;
        let is_its_ledge = Span::new(y - size.y, y).contains(pad.y)
            && Span::new(0.0, size.x + 1.0).contains(across * f64::from(way))
            && pad.span.gap(Span::at(x)) <= size.x / 2.0 + 2.0
            && !pad.precarious
            && target.surface.chunk != ChunkKey::OVERLAY;
        if !is_its_ledge || !self.interests.wants(target) {
            return None;
        }
        let mut at = self.tracer.trail.narrow(contact.sample, Span::at(x));
        let (hanging, crossing) = (ticks / 4, ticks / 4);
        let parts = [
            (0.0, y, hanging),
            (0.0, pad.y, ticks - hanging - crossing),
            (across, pad.y, crossing),
        ];
        for (shift, y, ticks) in parts {
            let step = Step::new(Span::at(shift), ticks.max(1), Some(Move::LedgeGrab(way)));
            at = self.tracer.straight(at, step, y)?;
        }
        self.tracer.trail[at]
            .span
            .grown(0.01)
            .overlaps(pad.span)
            .then_some(at)
    }

    fn offer(&mut self, target: LandingTarget<'a>, trip: Trip, priority: u32) {
        if trip.is_safe {
            self.accept(target, trip);
        } else if !self
            .tight
            .iter()
            .any(|it| ptr::eq(it.target.pad, target.pad))
        {
            let due = priority.saturating_add(TIGHT_WAIT);
            self.tight.push(TightLanding { target, trip, due });
        }
    }

    fn accept(&mut self, target: LandingTarget<'a>, trip: Trip) {
        let Trip {
            mut sequence,
            start,
            end,
            is_safe,
        } = trip;
        let is_charged =
            |what: Move| !matches!(what, Move::Jump | Move::Spring | Move::WallSlide(_));
        let moves = sequence
            .actions
            .iter()
            .filter(|it| is_charged(it.what))
            .count();
        let cost = sequence.ticks() as f64 * self.walker.dt
            + moves as f64 * self.walker.abilities.cost
            + if is_safe { 0.0 } else { TIGHT_SURCHARGE };
        sequence.ends_on_ladder = target.surface.chunk == ChunkKey::OVERLAY;
        let Some((link, landing)) = self.link(target, sequence, [start, end], cost) else {
            return;
        };
        let is_beaten = self
            .interests
            .times
            .reaches(target.surface, landing, cost + WORTHWHILE);
        self.interests.reach(target, landing, cost);
        if is_beaten {
            return;
        }
        self.futile_floods = 0;
        self.links.push(link);
    }

    /// The link and where it can land, unless the walker's inertia rules it out.
    fn link(
        &mut self,
        target: LandingTarget<'a>,
        mut sequence: MoveSequence,
        [start, end]: [Vec2; 2],
        cost: f64,
    ) -> Option<(Link, Span)> {
        let (takeoff, landing) = (sequence.windows)
            .map_or((Span::at(start.x), Span::at(end.x)), |it| {
                (it.takeoff, it.landing)
            });
        if sequence.ends_on_ladder || self.is_from_ladder {
            sequence.windows = None;
        }
        let cost = cost.min(crate::limits::MAX_CYCLE_TIME);
        if self.walker.inertia.is_some() {
            let proposal = Proposal {
                from: self.from,
                to: target.surface,
                ends: [start, end],
                takeoff,
                landing,
                cost,
                sequence,
                is_cut: false,
            };
            let (link, _) = (self.fitter).fit(proposal, &mut self.tracer.around, self.walker)?;
            return Some((link, landing));
        }
        let link = Link {
            from: self.from.index,
            to: target.surface,
            start,
            end,
            cost,
            traversal: Traversal::Moves(Box::new(sequence)),
        };
        Some((link, landing))
    }
}
