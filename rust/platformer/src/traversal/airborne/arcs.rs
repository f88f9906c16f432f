//! Turns floods into candidate links: the falls, drops and jumps from one place.

use smallvec::SmallVec;

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::{LandingPad, LandingTarget, Link, Neighborhood, SurfaceRef};
use crate::margins;
use crate::traversal::{LinkKind, Traversal};
use crate::walker::Walker;

use super::envelope::{Gate, JumpEnvelope, Launch};
use super::flood::{Departure, Flood, Hit};

/// Cells by which a jump clears what it lands on, where there is room.
pub const CLEARANCE: f64 = 0.25;
/// The most jump heights that are searched from one pad.
const MAX_HEIGHTS: usize = 12;
/// Seconds added to a link's cost, so that walking and roomy landings win close calls.
const JUMP_SURCHARGE: f64 = 0.012;
pub const TIGHT_SURCHARGE: f64 = 0.2;

/// A link that works, but has yet to show that it is needed.
pub struct Candidate<'a> {
    pub link: Link,
    /// The least that it may cost once its jump is lowered.
    pub best_cost: f64,
    /// For a jump that may be higher than it needs to be.
    lowering: Option<Lowering<'a>>,
}

#[derive(Clone, Copy)]
struct Lowering<'a> {
    source: &'a LandingPad,
    target: &'a LandingPad,
    heights: Span,
}

/// Runs floods for one walker, and reuses their buffers.
pub struct Arcs<'a> {
    pub around: Neighborhood<'a>,
    pub walker: &'a Walker,
    /// Surfaces that can be walked to, and so are not worth a link.
    pub skipped: Vec<SurfaceRef>,
    pub flood: Flood<'a>,
}

impl<'a> Arcs<'a> {
    pub fn new(around: Neighborhood<'a>, walker: &'a Walker) -> Self {
        Self {
            around,
            walker,
            skipped: Vec::new(),
            flood: Flood::default(),
        }
    }

    /// Walking off from `start`, which is `run_up` pixels short of being clear of the ledge.
    pub fn falls(
        &mut self,
        surface: u32,
        start: Vec2,
        run_up: f64,
        found: &mut Vec<Candidate<'a>>,
    ) {
        let ledge = LandingPad::at(surface, start);
        let launch = Launch {
            speed: 0.0,
            coast: (run_up / self.walker.stride()).ceil() as u16,
        };
        self.flood
            .run(departure(&ledge, launch), &mut self.around, self.walker);
        found.extend(
            self.candidates(LinkKind::Fall, &ledge, launch)
                .map(|(it, _)| it),
        );
    }

    /// Down through `pad`, if it is one-way, except where one of `ladders` leads down from it.
    pub fn drops(&mut self, pad: &'a LandingPad, ladders: &[Aabb], found: &mut Vec<Candidate<'a>>) {
        let launch = Launch {
            speed: 0.0,
            coast: 0,
        };
        for part in droppable_parts(pad, ladders, self.walker) {
            let through = Departure {
                through: Some(pad),
                ..departure(&part, launch)
            };
            self.flood.run(through, &mut self.around, self.walker);
            found.extend(
                self.candidates(LinkKind::Drop, &part, launch)
                    .map(|(it, _)| it),
            );
        }
    }

    /// The full jump reaches everything except what takes staying under a ceiling. So the heights
    /// to search are its own, and that of each ceiling that a search has come up against.
    pub fn jumps(&mut self, pad: &'a LandingPad, found: &mut Vec<Candidate<'a>>) {
        let useful = Span::new(2.0 * margins::SIDE, self.walker.jump_height - margins::LIFT);
        if useful.length() < 0.0 {
            return;
        }
        let mut heights = vec![useful.hi];
        let mut searched = 0;
        while let Some(&height) = heights.get(searched).filter(|_| searched < MAX_HEIGHTS) {
            searched += 1;
            let launch = self.launch(height);
            self.flood
                .run(departure(pad, launch), &mut self.around, self.walker);
            for (mut candidate, lowerable) in self.candidates(LinkKind::Jump, pad, launch) {
                if let Some(target) = lowerable {
                    self.plan_lowering(&mut candidate, pad, target.pad, height);
                }
                found.push(candidate);
            }
            for under in self.flood.ceilings().iter().map(|y| pad.y - y) {
                if useful.contains(under)
                    && heights.iter().all(|it| (it - under).abs() > margins::SIDE)
                {
                    heights.push(under);
                }
            }
        }
    }

    /// The candidate's link, with about the lowest jump that still lands well.
    pub fn finish(&mut self, candidate: Candidate<'a>) -> Link {
        let Some(Lowering {
            source,
            target,
            heights,
        }) = candidate.lowering
        else {
            return candidate.link;
        };
        for share in [0.0, 0.15, 0.45] {
            let launch = self.launch(heights.lo + heights.length() * share);
            let aimed = Departure {
                from: source
                    .span
                    .toward(candidate.link.takeoff(self.walker).grown(self.walker.cell)),
                only: Some(target),
                ..departure(source, launch)
            };
            self.flood.run(aimed, &mut self.around, self.walker);
            let lower = (self.flood.hits.iter())
                .map(|hit| self.link(LinkKind::Jump, source, aimed.from, launch, hit))
                .filter_map(|(link, is_safe)| is_safe.then_some(link))
                .min_by(|a, b| {
                    let shift = |link: &Link| (link.start.x - candidate.link.start.x).abs();
                    shift(a).total_cmp(&shift(b))
                });
            if let Some(link) = lower {
                return link;
            }
        }
        candidate.link
    }

    fn launch(&self, height: f64) -> Launch {
        Launch {
            speed: self.walker.gravity.launch_speed(height, self.walker.dt),
            coast: 0,
        }
    }

    /// The last flood's hits, each with its target if it lands well enough to try a lower jump.
    fn candidates(
        &self,
        kind: LinkKind,
        source: &LandingPad,
        launch: Launch,
    ) -> impl Iterator<Item = (Candidate<'a>, Option<LandingTarget<'a>>)> {
        let hits = self
            .flood
            .hits
            .iter()
            .filter(|hit| !self.skipped.contains(&hit.target.surface));
        hits.map(move |hit| {
            let (link, is_safe) = self.link(kind, source, source.span, launch, hit);
            let candidate = Candidate {
                best_cost: link.cost,
                link,
                lowering: None,
            };
            (candidate, is_safe.then_some(hit.target))
        })
    }

    /// Works out the height that the jump would need if nothing were in the way.
    fn plan_lowering(
        &self,
        candidate: &mut Candidate<'a>,
        source: &'a LandingPad,
        target: &'a LandingPad,
        height: f64,
    ) {
        let Walker {
            gravity,
            speed,
            dt,
            cell,
            ..
        } = *self.walker;
        let link = &candidate.link;
        let rise = source.y - target.y;
        // A tick can be lost against the wall at each end.
        let needed = (link.end.x - link.start.x).abs() / speed + 1.5 * dt;
        let air_time = |height: f64| gravity.air_time(height, height - rise);
        let mut heights = Span::new(rise.max(0.0) + CLEARANCE * cell, height);
        if heights.length() > 0.0 && air_time(heights.lo) < needed {
            for _ in 0..7 {
                let middle = heights.middle();
                *(if air_time(middle) < needed {
                    &mut heights.lo
                } else {
                    &mut heights.hi
                }) = middle;
            }
            heights = Span::new(heights.hi, height);
        }
        if heights.length() > 0.1 * cell {
            candidate.best_cost -= air_time(height) - air_time(heights.lo);
            candidate.lowering = Some(Lowering {
                source,
                target,
                heights,
            });
        }
    }

    /// Narrows a hit's windows to the safe parts of both pads, and says whether both have one.
    pub fn link(
        &self,
        kind: LinkKind,
        source: &LandingPad,
        from: Span,
        launch: Launch,
        hit: &Hit,
    ) -> (Link, bool) {
        let stride = self.walker.stride();
        let range = f64::from(hit.ticks) * stride;
        let target = hit.target.pad;
        let gates: SmallVec<[Gate; 16]> = self.flood.gates(hit).collect();
        let landing = hit.landing.toward(target.safe_span);
        let takeoff = (gates.iter())
            .map(|gate| gate.span.grown(f64::from(gate.first) * stride))
            .chain([landing.grown(range), source.safe_span])
            .fold(from, Span::toward);
        let landing = landing.toward(takeoff.grown(range));
        let is_safe = landing.overlaps(target.safe_span) && takeoff.overlaps(source.safe_span);

        let start = takeoff.toward(landing).middle();
        let tight_places = [!is_safe, source.precarious, target.precarious]
            .into_iter()
            .filter(|it| *it);
        let link = Link {
            from: source.surface,
            to: hit.target.surface,
            start: Vec2::new(start, source.y),
            end: Vec2::new(landing.clamp(start), target.y),
            cost: f64::from(hit.ticks) * self.walker.dt
                + if kind == LinkKind::Jump {
                    JUMP_SURCHARGE
                } else {
                    0.0
                }
                + TIGHT_SURCHARGE * tight_places.count() as f64,
            traversal: Traversal::Arc(JumpEnvelope {
                kind,
                launch,
                ticks: hit.ticks,
                takeoff,
                landing,
                gates: gates[..].into(),
            }),
        };
        (link, is_safe)
    }
}

/// The parts of `pad` that can be dropped through, which is not where one of `ladders` leads down.
pub fn droppable_parts(pad: &LandingPad, ladders: &[Aabb], walker: &Walker) -> Vec<LandingPad> {
    if !pad.one_way || !walker.spec().profile.can_drop_through {
        return Vec::new();
    }
    let mut caps: Vec<Span> = (ladders.iter())
        .filter(|ladder| ladder.min.y <= pad.y && pad.y + 1.0 < ladder.max.y)
        .map(|ladder| ladder.x().grown(walker.size().x / 2.0))
        .collect();
    (Span::ALL.without(&mut caps))
        .filter_map(|free| free.intersection(pad.span))
        .map(|span| LandingPad {
            span,
            safe_span: span.toward(pad.safe_span),
            ..*pad
        })
        .collect()
}

/// Where a fall off one end of `line` starts.
pub fn ledge_start(line: &[Vec2], direction: f64) -> Vec2 {
    let x = polyline::span(line)
        .inset(margins::ONE_WAY_EDGE)
        .end(direction);
    let behind = x - direction * (margins::SIDE + 0.02);
    let highest = polyline::highest(
        line,
        Span::between(behind, polyline::end(line, direction).x),
    );
    Vec2::new(x, highest - margins::LIFT)
}

/// Pixels from [`ledge_start`] to being clear of the ledge.
pub fn run_up(line: &[Vec2], direction: f64) -> f64 {
    (polyline::end(line, direction).x - ledge_start(line, direction).x).abs() + margins::SIDE + 0.01
}

fn departure<'a>(pad: &LandingPad, launch: Launch) -> Departure<'a> {
    Departure {
        from: pad.span,
        y: pad.y,
        launch,
        through: None,
        only: None,
    }
}
