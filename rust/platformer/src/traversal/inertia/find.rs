//! Finds the jumps, falls and drops that a body with inertia can make from one surface.

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::{LandingPad, Link, SurfaceRef};
use crate::margins;
use crate::terrain::Terrain;
use crate::traversal::airborne::arcs::{self, Arcs, CLEARANCE, TIGHT_SURCHARGE};
use crate::traversal::airborne::find::{descend, is_ledge_free, is_needed, most_links};
use crate::traversal::airborne::flood::Departure;
use crate::traversal::moves::MoveSequence;
use crate::traversal::{LinkKind, Traversal};
use crate::walker::Walker;
use crate::walker::handling::Inertia;

use super::fit::{Fitter, Proposal, RISK_SURCHARGE};
use super::rise::{Rise, Rises};

/// The most jumps that are searched from one pad.
const MAX_RISES: usize = 12;
/// Cells. A jump that stays further than this under a ceiling is also tried against it.
const NEAR_CEILING: f64 = 0.2;
/// The share of its height by which a jump by buttons should clear what it lands on.
const SPARE_HEIGHT: f64 = 0.08;

/// Pixels. A controller's nudge could take it through a floor that is less far under its own.
const LEAST_DROP: f64 = 4.0;

/// Finds the links of one chunk.
pub struct Finder<'a> {
    fitter: Fitter<'a>,
    rises: Option<Rises<'a>>,
    inertia: Inertia,
    terrain: &'a Terrain,
}

/// A link that the flood has found, and that has yet to show that it is needed and can be steered.
struct Candidate<'a> {
    link: Link,
    rise: Rise,
    /// Where it may start, and the part of that which is safe.
    takeoff: [Span; 2],
    landing: Span,
    target: &'a LandingPad,
    /// For a jump that may be higher than it needs to be, its pad and the least height to try.
    lowering: Option<(&'a LandingPad, f64)>,
    best_cost: f64,
}

impl<'a> Finder<'a> {
    /// `None` for a walker with no inertia.
    pub fn new(walker: &'a Walker, terrain: &'a Terrain) -> Option<Self> {
        let inertia = walker.inertia?;
        Some(Self {
            fitter: Fitter::default(),
            rises: Rises::of(&inertia, walker),
            inertia,
            terrain,
        })
    }

    /// `ledges` are the directions in which the surface ends with nothing to walk on to.
    pub fn links(
        &mut self,
        (surface, line): (SurfaceRef, &[Vec2]),
        ledges: &[f64],
        pads: &'a [LandingPad],
        ladders: &[Aabb],
        arcs: &mut Arcs<'a>,
        links: &mut Vec<Link>,
    ) {
        let walker = arcs.walker;
        let mut found = Vec::new();
        let mut free_ledges = Vec::new();
        for &direction in ledges {
            if is_ledge_free(line, direction, &mut arcs.around) {
                let ledge = LandingPad::at(surface.index, arcs::ledge_start(line, direction));
                // One tick more, since the one that clears the ledge may go a whole stride past it.
                let coast = (arcs::run_up(line, direction) / walker.stride()).ceil() as u16 + 1;
                self.flood(
                    LinkKind::Fall,
                    &ledge,
                    None,
                    Rise::fall(coast),
                    arcs,
                    &mut found,
                );
                free_ledges.push((direction, ledge.span.lo));
            }
        }
        for pad in pads {
            // A controller drops by a nudge down, which a slope would only put back.
            let is_nudged_through = !self.inertia.is_by_input() || pad.span.length() > 0.0;
            let parts = arcs::droppable_parts(pad, ladders, walker).into_iter();
            for part in parts.filter(|_| is_nudged_through) {
                self.flood(
                    LinkKind::Drop,
                    &part,
                    Some(pad),
                    Rise::fall(0),
                    arcs,
                    &mut found,
                );
            }
            self.jumps(pad, arcs, &mut found);
        }

        sort_by(&mut found, |a, b| a.best_cost.total_cmp(&b.best_cost));
        let first = links.len();
        for candidate in found {
            if links.len() - first < most_links(line, walker)
                && is_needed(
                    &candidate.link,
                    candidate.best_cost,
                    &links[first..],
                    walker,
                )
                && let Some(link) = self.finish(&candidate, surface, arcs)
                && is_needed(&link, link.cost, &links[first..], walker)
            {
                links.push(link);
            }
        }
        for (direction, x) in free_ledges {
            let falls = |it: &Link| it.kind() == LinkKind::Fall && it.start.x == x;
            if !links[first..].iter().any(falls) {
                descend(surface, line, direction, arcs, links);
            }
        }
    }

    /// The full jump, and for each ceiling that a search comes up against, one that it does not spoil.
    fn jumps(&self, pad: &'a LandingPad, arcs: &mut Arcs<'a>, found: &mut Vec<Candidate<'a>>) {
        let Some(rises) = &self.rises else { return };
        let (walker, full) = (arcs.walker, rises.full);
        let (mut queue, mut ceilings) = (vec![full], Vec::<f64>::new());
        let mut searched = 0;
        while let Some(&rise) = queue.get(searched).filter(|_| searched < MAX_RISES) {
            searched += 1;
            let before = found.len();
            self.flood(LinkKind::Jump, pad, None, rise, arcs, found);
            for candidate in &mut found[before..] {
                self.plan_lowering(candidate, pad, rises, walker);
            }
            for &y in arcs.flood.ceilings() {
                let room = pad.y - y;
                let is_new = ceilings.iter().all(|it| (it - y).abs() > margins::SIDE);
                if !is_new || !Span::new(2.0 * margins::SIDE, full.height).contains(room) {
                    continue;
                }
                ceilings.push(y);
                let under = rises.at_most(room);
                queue
                    .extend(under.filter(|it| queue.iter().all(|other| other.height != it.height)));
                if under.is_none_or(|it| room - it.height > NEAR_CEILING * walker.cell) {
                    queue.push(full.under(y));
                }
            }
        }
    }

    /// Adds all that one arc from `source` lands on.
    fn flood(
        &self,
        kind: LinkKind,
        source: &LandingPad,
        through: Option<&'a LandingPad>,
        rise: Rise,
        arcs: &mut Arcs<'a>,
        found: &mut Vec<Candidate<'a>>,
    ) {
        let departure = Departure {
            from: source.span,
            y: source.y,
            launch: rise.launch,
            through,
            only: None,
        };
        self.flood_from(departure, kind, source, rise, arcs, found);
    }

    fn flood_from(
        &self,
        departure: Departure<'a>,
        kind: LinkKind,
        source: &LandingPad,
        rise: Rise,
        arcs: &mut Arcs<'a>,
        found: &mut Vec<Candidate<'a>>,
    ) {
        let walker = arcs.walker;
        // What keeps a body out of a hazard or a zone does not stop its head.
        let is_solid = |feet: Vec2| {
            let head = feet + Vec2::Y * (walker.outline.bounds().min.y - margins::SIDE);
            let body = Aabb::at(head).grown(Vec2::X * walker.size().x / 2.0);
            (self.terrain.pieces_in(body, walker.spec().mask))
                .any(|it| it.kind.is_wall() && it.shape.bounds().overlaps(body))
        };
        let bump = rise
            .ceiling
            .map(|y| (y, &is_solid as &dyn Fn(Vec2) -> bool));
        let heights = rise.heights(source.y, walker);
        (arcs.flood).run_along(departure, heights, bump, &mut arcs.around, walker);
        for hit in &arcs.flood.hits {
            let target = hit.target.pad;
            let is_slippery = |pad: &LandingPad| pad.precarious && pad.span.length() == 0.0;
            let is_shallow = kind == LinkKind::Drop && target.y - source.y < LEAST_DROP;
            let is_unsure = is_slippery(source) || is_slippery(target) || is_shallow;
            if arcs.skipped.contains(&hit.target.surface)
                || (self.inertia.is_by_input() && is_unsure)
            {
                continue;
            }
            let (mut link, _) = arcs.link(kind, source, departure.from, rise.launch, hit);
            let spare = rise.height - (source.y - target.y);
            if self.inertia.is_by_input() && spare < SPARE_HEIGHT * rise.height && !rise.is_cut() {
                link.cost += if kind == LinkKind::Jump {
                    RISK_SURCHARGE
                } else {
                    0.0
                };
            }
            found.push(Candidate {
                best_cost: link.cost,
                link,
                rise,
                takeoff: [departure.from, source.safe_span],
                landing: hit.landing,
                target,
                lowering: None,
            });
        }
    }

    /// Works out the height that the jump would need if nothing were in the way.
    fn plan_lowering(
        &self,
        candidate: &mut Candidate<'a>,
        source: &'a LandingPad,
        rises: &Rises,
        walker: &Walker,
    ) {
        let (link, highest) = (&candidate.link, candidate.rise.height);
        let up = source.y - candidate.target.y;
        let spare = if self.inertia.is_by_input() {
            1.15
        } else {
            1.0
        };
        // Beside a ledge it has to gather speed in the air.
        let gathering = (walker.speed / self.inertia.air.pressed).min(0.25) / 4.0;
        let needed = spare * (link.end.x - link.start.x).abs() / walker.speed + gathering;
        let air_time = |height: f64| walker.gravity.air_time(height, height - up);
        let least = up.max(0.0) + CLEARANCE * walker.cell * spare;
        let height = (0..8)
            .map(|step| least + (highest - least) * (f64::from(step) / 8.0).powi(2))
            .take_while(|it| *it < highest)
            .find(|it| air_time(*it) >= needed + 1.5 * walker.dt)
            .map(|it| rises.at_least(it).height)
            .filter(|it| *it < highest - 0.1 * walker.cell && candidate.rise.ceiling.is_none());
        if let Some(height) = height {
            candidate.best_cost -= air_time(highest) - air_time(height);
            candidate.lowering = Some((source, height));
        }
    }

    /// The candidate's link, with about the lowest jump that still lands well.
    fn finish(
        &mut self,
        candidate: &Candidate<'a>,
        from: SurfaceRef,
        arcs: &mut Arcs<'a>,
    ) -> Option<Link> {
        let walker = arcs.walker;
        let mut lower = Vec::new();
        for share in [0.0, 0.4] {
            let Some(((source, least), rises)) = candidate.lowering.zip(self.rises.as_ref()) else {
                break;
            };
            let rise = rises.at_least(least + (candidate.rise.height - least) * share);
            let near = candidate.link.takeoff(walker).grown(walker.cell);
            let aimed = Departure {
                from: source.span.toward(near),
                y: source.y,
                launch: rise.launch,
                through: None,
                only: Some(candidate.target),
            };
            lower.clear();
            self.flood_from(aimed, LinkKind::Jump, source, rise, arcs, &mut lower);
            let shift = |it: &&Candidate| (it.link.start.x - candidate.link.start.x).abs();
            if let Some(nearest) = lower.iter().min_by(|a, b| shift(a).total_cmp(&shift(b)))
                && let Some((link, true)) = self.fit(nearest, true, from, arcs)
            {
                return Some(link);
            }
        }
        let (link, _) = (self.fit(candidate, true, from, arcs))
            .or_else(|| self.fit(candidate, false, from, arcs))?;
        Some(link)
    }

    /// With `is_safe`, only between the safe parts of the two pads.
    fn fit(
        &mut self,
        candidate: &Candidate<'a>,
        is_safe: bool,
        from: SurfaceRef,
        arcs: &mut Arcs<'a>,
    ) -> Option<(Link, bool)> {
        let (link, walker) = (&candidate.link, arcs.walker);
        let Traversal::Arc(envelope) = &link.traversal else {
            return None;
        };
        let (whole, target) = ([candidate.takeoff[0], candidate.landing], candidate.target);
        let safe = (whole[0].intersection(candidate.takeoff[1]))
            .zip(whole[1].intersection(target.safe_span))
            .map(<[Span; 2]>::from);
        let [takeoff, landing] = match (is_safe, safe) {
            (true, safe) => safe?,
            (false, Some(safe)) if safe == whole => return None,
            (false, _) => whole,
        };
        let was_safe = envelope.landing.overlaps(target.safe_span)
            && envelope.takeoff.overlaps(candidate.takeoff[1]);
        let heights = (candidate.rise.heights(link.start.y, walker))
            .take(usize::from(envelope.ticks) - 1)
            .map(|y| (y - link.start.y) as f32);
        let proposal = Proposal {
            from,
            to: link.to,
            ends: [link.start, link.end],
            takeoff,
            landing,
            cost: link.cost
                + if was_safe && !is_safe {
                    TIGHT_SURCHARGE
                } else {
                    0.0
                },
            sequence: MoveSequence {
                kind: envelope.kind,
                heights: heights.collect(),
                gates: envelope.gates.clone(),
                actions: Box::default(),
                windows: None,
                ends_on_ladder: false,
            },
            is_cut: candidate.rise.is_cut(),
        };
        self.fitter.fit(proposal, &mut arcs.around, walker)
    }
}
