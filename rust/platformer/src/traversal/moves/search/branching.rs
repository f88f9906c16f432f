//! The legs that can follow on from one that has been flooded.

use std::ptr;

use smallvec::SmallVec;

use crate::geometry::Span;
use crate::graph::Wall;
use crate::traversal::moves::leg::Leg;
use crate::traversal::moves::sequence::Move;
use crate::traversal::moves::tracer::{Contact, Findings};
use crate::traversal::moves::trail::{SampleId, Step};
use crate::{limits, margins};

use super::{Candidate, Effort, Search, Start, spacing};

/// The most ceilings that one jump is lowered for.
const MAX_LOWERINGS: usize = 6;
/// Pixels by which a wall jump round an overhang passes its corner.
const PAST_CORNER: f64 = 1.5;
/// Seconds that a body which can slide spends on a wall before it leaves. That is long enough to be
/// seen, and loses it only a pixel or two of height.
const SLIDE_TIME: f64 = 0.06;

/// A wall, its new stretches, and the height from which the next rebound is tried.
type Touched<'a> = (&'a Wall, SmallVec<[Span; 2]>, f64);

impl<'a> Search<'a> {
    /// The arc that a candidate comes to. A dash before it moves the candidate on to where that ends.
    pub(super) fn leg_of(&mut self, candidate: &mut Candidate<'a>) -> Option<Leg<'a>> {
        let y = self.tracer.trail[candidate.origin].y;
        let leg = match candidate.start {
            Start::Arc(leg) => leg,
            Start::Dash(way) => {
                let abilities = &self.walker.abilities;
                let shift = Span::at(f64::from(way) * abilities.dash_distance);
                let dash = Step::new(shift, abilities.dash_ticks, Some(Move::Dash(way)));
                candidate.origin = self.tracer.straight(candidate.origin, dash, y)?;
                candidate.effort.dash_ready =
                    self.tracer.trail[candidate.origin].elapsed + abilities.dash_cooldown_ticks;
                Leg::fall(y, self.walker)
            }
        };
        // A fall counts from the highest place that a move was made at.
        candidate.effort.lowest = candidate.effort.lowest.min(leg.lowest);
        Some(Leg {
            lowest: candidate.effort.lowest,
            ..leg
        })
    }

    pub(super) fn branch(&mut self, parent: &Candidate<'a>, leg: &Leg<'a>, found: &Findings<'a>) {
        let (walker, effort) = (self.walker, parent.effort);
        if leg.can_be_lowered(walker) && !parent.is_lowered {
            self.lower(parent, leg, &found.ceilings);
        }
        for &origin in &found.branches {
            self.branch_in_the_air(parent, origin);
        }
        for &origin in &found.bumps {
            let fall = Leg {
                steering: leg.steering,
                ..Leg::fall(self.tracer.trail[origin].y, walker)
            };
            self.add(origin, Start::Arc(fall), effort, parent.interests.clone());
        }
        for &(spring, origin) in &found.springs {
            let y = self.tracer.trail[origin].y;
            if self.interests.enter(spring, y, effort.charges) {
                let leg = Leg::bounce(spring, y, walker);
                let effort = Effort {
                    lowest: leg.lowest,
                    ..effort.after_move()
                };
                self.add(origin, Start::Arc(leg), effort, None);
                self.futile_floods = 0;
            }
        }
        if walker.abilities.rebounds() {
            self.branch_at_walls(parent, &found.contacts);
        }
    }

    /// No arc touches a ceiling, so each gets a jump of its own that stays under it. A wall jump
    /// also gets one that only just passes it, which leaves the most time to get round an overhang.
    fn lower(&mut self, parent: &Candidate<'a>, leg: &Leg<'a>, ceilings: &[f64]) {
        let y = self.tracer.trail[parent.origin].y;
        let useful = Span::new(2.0 * margins::SIDE, leg.rise(self.walker) - margins::SIDE);
        let corner = if self.walker.rounding() > 0.0 {
            self.walker.size().x / 2.0
        } else {
            0.0
        };
        let past = matches!(leg.what, Some(Move::WallJump(_))).then_some(corner + PAST_CORNER);
        let margins = || [0.0].into_iter().chain(past);
        let heights =
            (ceilings.iter()).flat_map(|ceiling| margins().map(move |margin| y - ceiling + margin));
        for height in heights
            .filter(|it| useful.contains(*it))
            .take(MAX_LOWERINGS)
        {
            self.enqueue(Candidate {
                start: Start::Arc(leg.rising_by(height, self.walker)),
                is_lowered: true,
                ..parent.clone()
            });
        }
    }

    fn branch_in_the_air(&mut self, parent: &Candidate<'a>, origin: SampleId) {
        let sample = self.tracer.trail[origin];
        let effort = parent.effort.after_move();
        if let Some(left) = effort.charges.air_jumps.checked_sub(1) {
            let mut effort = effort;
            effort.charges.air_jumps = left;
            let height = self.walker.abilities.air_jump_height;
            let leg = Leg::jump(Move::AirJump, sample.y, height, self.walker);
            self.add(origin, Start::Arc(leg), effort, parent.interests.clone());
        }
        if let Some(left) = effort.charges.air_dashes.checked_sub(1)
            && sample.elapsed >= effort.dash_ready
        {
            let mut effort = effort;
            effort.charges.air_dashes = left;
            for way in [-1, 1] {
                self.add(origin, Start::Dash(way), effort, parent.interests.clone());
            }
        }
    }

    /// A plain arc rebounds from every wall that it touches, and any other only from new stretches.
    fn branch_at_walls(&mut self, parent: &Candidate<'a>, contacts: &[Contact<'a>]) {
        let (effort, spacing) = (parent.effort, spacing(self.walker));
        let mut walls: SmallVec<[Touched; 8]> = SmallVec::new();
        let is_by_input = self.walker.is_by_input();
        for contact in contacts.iter().filter(|it| !is_by_input || it.is_firm()) {
            let index = walls.iter().position(|it| ptr::eq(it.0, contact.wall));
            let index = index.unwrap_or_else(|| {
                let fresh = if effort.is_plain() {
                    [Span::ALL].into_iter().collect()
                } else {
                    self.interests.fresh_parts(contact.wall, effort.charges)
                };
                walls.push((contact.wall, fresh, f64::NEG_INFINITY));
                walls.len() - 1
            });
            let (_, fresh, next_y) = &mut walls[index];
            let y = self.tracer.trail[contact.sample].y;
            let is_last = contact.is_last();
            let is_fresh = fresh
                .iter()
                .any(|it| it.lo <= y && y < it.hi - spacing / 8.0 || is_last && it.contains(y));
            if is_fresh && (y >= *next_y || is_last) {
                *next_y = y + spacing;
                self.rebound(parent, contact);
            }
            self.interests
                .cover(contact.wall, contact.heights, effort.charges);
        }
    }

    fn rebound(&mut self, parent: &Candidate<'a>, contact: &Contact<'a>) {
        let walker = self.walker;
        let effort = parent.effort.after_move();
        // The interests of a plain arc allow for one rebound.
        let interests = parent
            .interests
            .clone()
            .filter(|_| parent.effort.is_plain());
        if interests.is_none() {
            self.futile_floods = 0;
        }
        let touching = self.tracer.trail.narrow(contact.sample, contact.span);
        let (wall, y) = (contact.wall, self.tracer.trail[touching].y);
        let speed =
            (walker.abilities.wall_slide_speed).min(walker.gravity.pull(0.0, SLIDE_TIME / 2.0));
        let slid = self.slide(touching, wall, speed * SLIDE_TIME);
        let height = walker.abilities.wall_jump_height;
        if height > 0.0 {
            let origin = slid.unwrap_or(touching);
            let leg = Leg::jump(
                Move::WallJump(wall.facing),
                self.tracer.trail[origin].y,
                height,
                walker,
            );
            self.add(origin, Start::Arc(leg), effort, interests.clone());
        }
        // Sliding off the very bottom leaves the most time to steer in under the wall.
        let off_the_bottom = contact
            .is_last()
            .then(|| self.slide(touching, wall, wall.heights().hi - y - 0.01));
        if let Some(origin) = off_the_bottom.unwrap_or(slid) {
            let leg = Leg::fall(self.tracer.trail[origin].y, walker);
            self.add(origin, Start::Arc(leg), effort, interests);
        }
    }

    /// A slide of `distance` pixels down `wall`, if the body can slide and the wall goes on that far.
    fn slide(&mut self, from: SampleId, wall: &Wall, distance: f64) -> Option<SampleId> {
        let walker = self.walker;
        let seconds = (distance / walker.abilities.wall_slide_speed)
            .max(walker.gravity.air_time(0.0, distance));
        let y = self.tracer.trail[from].y + distance;
        let is_upright = wall.line[0].x == wall.line[1].x;
        let fits = distance > 0.0 && seconds <= limits::MAX_MOVE_TIME && wall.heights().contains(y);
        let ticks = (seconds / walker.dt).ceil() as u16;
        let step = Step::new(Span::at(0.0), ticks, Some(Move::WallSlide(-wall.facing)));
        (is_upright && fits).then(|| self.tracer.straight(from, step, y))?
    }
}
