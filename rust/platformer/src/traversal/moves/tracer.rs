//! Floods one leg, and notes all that it lands on or touches and where the next move could start.

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::{LandingTarget, Neighborhood, Obstacle, Spring, Wall};
use crate::traversal::airborne::cutter::{Cutter, Sweep};
use crate::traversal::airborne::flood::{LOOKAHEAD, thin_out};
use crate::walker::Walker;
use crate::{limits, margins};

use super::leg::Leg;
use super::sequence::Move;
use super::trail::{SampleId, Step, Trail};

/// Pixels from a wall within which the body touches it.
const TOUCH: f64 = 0.6;
/// Pixels that the body goes into a spring, where there is room, so that the game's own area sees it.
const SPRING_DEPTH: f64 = 1.0;
/// Pixels that the tick into a spring may add to its stride, to cross the margin round it.
const SPRING_REACH: f64 = 2.0;

/// Pixels from the ends of a wall within which a controller may miss it.
const FIRM_CONTACT: f64 = 2.0;

/// The body at a wall, at the top of its arc or on the way down.
#[derive(Clone, Copy)]
pub struct Contact<'a> {
    pub wall: &'a Wall,
    pub sample: SampleId,
    /// The part of the sample that touches.
    pub span: Span,
    /// The stretch of wall that this tick stands for.
    pub heights: Span,
}

/// What a flood looks for.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a, 'b> {
    pub pads: &'b [LandingTarget<'a>],
    pub springs: &'b [&'a Spring],
    /// Pixels of descent between two places for a next move, if the body has one left.
    pub spacing: Option<f64>,
    /// Ticks after the take-off at which a dash has cooled down.
    pub dash_ready: u32,
}

/// What a flood has found. Each list is in the order of time.
#[derive(Default)]
pub struct Findings<'a> {
    pub landings: Vec<(LandingTarget<'a>, SampleId)>,
    pub springs: Vec<(&'a Spring, SampleId)>,
    pub contacts: Vec<Contact<'a>>,
    /// Where to try the next move from.
    pub branches: Vec<SampleId>,
    /// Where a launch that cannot be lowered ends against a ceiling.
    pub bumps: Vec<SampleId>,
    /// Heights at which a jump would stay under something that this one rose past or into.
    pub ceilings: Vec<f64>,
}

/// Adds to a trail all that is free of the terrain.
pub struct Tracer<'a> {
    pub trail: Trail,
    pub around: Neighborhood<'a>,
    walker: &'a Walker,
    cutter: Cutter,
    current: Vec<SampleId>,
    next: Vec<SampleId>,
}

/// One tick of a flood, and what it needs to know of the place.
struct Stepper<'a, 'b> {
    trail: &'b mut Trail,
    cutter: &'b mut Cutter,
    obstacles: &'b [&'a Obstacle],
    walls: &'b [&'a Wall],
}

impl Contact<'_> {
    /// Whether a controller that gets there a few ticks early or late still touches an upright wall.
    pub fn is_firm(&self) -> bool {
        let slack = FIRM_CONTACT + 2.0 * self.heights.length();
        let (wall, wanted) = (self.wall.heights(), self.heights);
        self.wall.line[0].x == self.wall.line[1].x
            && wall.contains(wanted.lo - FIRM_CONTACT)
            && wall.contains(wanted.hi + slack)
    }

    /// Whether the body is below the wall by the next tick.
    pub fn is_last(&self) -> bool {
        self.heights.hi > self.wall.heights().hi
    }
}

impl Findings<'_> {
    fn clear(&mut self) {
        self.landings.clear();
        self.springs.clear();
        self.contacts.clear();
        self.branches.clear();
        self.bumps.clear();
        self.ceilings.clear();
    }
}

impl<'a> Tracer<'a> {
    pub fn new(around: Neighborhood<'a>, walker: &'a Walker) -> Self {
        Self {
            trail: Trail::default(),
            around,
            walker,
            cutter: Cutter::default(),
            current: Vec::new(),
            next: Vec::new(),
        }
    }

    /// One step in a straight line to the height `y`, if that is free from some of `origin`.
    pub fn straight(&mut self, origin: SampleId, step: Step, y: f64) -> Option<SampleId> {
        let from = self.trail[origin];
        let sweep = Sweep {
            from_y: from.y,
            to_y: y,
            stride: step.stride(),
            through: None,
        };
        let area = Aabb::new(from.span.grown(sweep.stride + 1.0), sweep.band());
        let near = self.around.near(area, Vec2::splat(self.walker.cell));
        let mut stepper = Stepper {
            trail: &mut self.trail,
            cutter: &mut self.cutter,
            obstacles: &near.obstacles,
            walls: &near.walls,
        };
        self.next.clear();
        stepper.advance(origin, step, sweep, Span::ALL, |id| self.next.push(id));
        let width = |id: &SampleId| self.trail[*id].span.length();
        (self.next.iter().copied()).max_by(|a, b| width(a).total_cmp(&width(b)))
    }

    pub fn flood(
        &mut self,
        origin: SampleId,
        leg: &Leg,
        wanted: Wanted<'a, '_>,
        found: &mut Findings<'a>,
    ) {
        let walker = self.walker;
        let start = self.trail[origin];
        found.clear();
        self.cutter.begin_arc(walker);
        self.current.clear();
        self.current.push(origin);
        let ticks = (limits::MAX_AIR_TIME / walker.dt)
            .min(limits::MAX_SEQUENCE_TIME / walker.dt - f64::from(start.elapsed))
            .min(limits::MAX_DRIFT * walker.cell / leg.steering.hi.max(-leg.steering.lo));
        let highest = start.y - limits::MAX_FALL * walker.cell;
        let touches_walls =
            walker.abilities.rebounds() || walker.abilities.ledge_climb_ticks.is_some();
        let mut heights = leg.launch.heights(start.y, walker).peekable();
        let (mut from_y, mut own_spring) = (start.y, leg.spring);
        let mut next_branch = None;
        let mut others = Vec::new();
        for tick in 0..ticks as u16 {
            let (Some(y), Some(&next_y)) = (heights.next(), heights.peek()) else {
                break;
            };
            let spans = self.current.iter().map(|id| self.trail[*id].span);
            let Some(spread) = spans.reduce(Span::union).filter(|_| y > highest) else {
                break;
            };
            own_spring =
                own_spring.filter(|it| it.keep_out.overlaps(Aabb::new(spread, Span::at(from_y))));
            let mut step = leg.step(tick);
            step.what = own_spring.map_or(step.what, |_| Some(Move::Spring));
            let sweep = Sweep {
                from_y,
                to_y: y,
                stride: step.stride(),
                through: leg.through,
            };
            let area = Aabb::new(
                spread.grown(sweep.stride + SPRING_REACH + 1.0),
                sweep.band().grown(2.0),
            );
            let ahead = Vec2::new(sweep.stride, (y - from_y).abs()) * LOOKAHEAD + walker.cell;
            let near = self.around.near(area, ahead);
            let mut stepper = Stepper {
                trail: &mut self.trail,
                cutter: &mut self.cutter,
                obstacles: own_spring.map_or(&near.obstacles, |it| {
                    without(it, &near.obstacles, &mut others)
                }),
                walls: &near.walls,
            };

            let descent = Span::new(from_y, y.min(leg.lowest));
            for target in wanted
                .pads
                .iter()
                .filter(|it| y > from_y && descent.contains(it.pad.y))
            {
                let sweep = Sweep {
                    to_y: target.pad.y,
                    ..sweep
                };
                for id in &self.current {
                    stepper.advance(*id, step, sweep, target.pad.span, |id| {
                        found.landings.push((*target, id))
                    });
                }
            }
            let is_near = |it: &&&Spring| it.keep_out.overlaps(area) && Some(**it) != own_spring;
            for spring in wanted.springs.iter().filter(is_near) {
                let entries = self
                    .current
                    .iter()
                    .filter_map(|id| stepper.enter(spring, *id, step, sweep));
                found.springs.extend(entries.map(|id| (*spring, id)));
            }
            if y >= leg.lowest && y > from_y {
                break;
            }
            self.next.clear();
            for id in &self.current {
                stepper.advance(*id, step, sweep, Span::ALL, |id| self.next.push(id));
                if leg.spring.is_some() && y < from_y {
                    stepper.bump(*id, step, sweep, &mut found.bumps);
                }
            }
            std::mem::swap(&mut self.current, &mut self.next);
            thin_out(&mut self.current, |id| stepper.trail[*id].span);

            if next_y > y && tick >= leg.launch.coast {
                for id in self.current.iter().filter(|_| touches_walls) {
                    stepper.touch(*id, [from_y, next_y], &mut found.contacts);
                }
                let is_ready = start.elapsed + u32::from(tick) + 1 == wanted.dash_ready;
                if let Some(spacing) = wanted.spacing
                    && tick + 1 >= leg.push.0
                    && (is_ready || next_branch.is_none_or(|it| y >= it))
                {
                    // The body is slowest near the top, so the first stretch takes the most time.
                    next_branch = Some(y + spacing * next_branch.map_or(0.3, |_| 1.0));
                    found.branches.extend(&self.current);
                }
            }
            from_y = y;
        }
        found.ceilings.extend(self.cutter.ceilings());
    }
}

impl<'a> Stepper<'a, '_> {
    /// Adds the parts of `end` that `step` can lead to from the sample `from`.
    fn advance(
        &mut self,
        from: SampleId,
        step: Step,
        sweep: Sweep,
        end: Span,
        mut emit: impl FnMut(SampleId),
    ) {
        let span = self.trail[from].span;
        if span.gap(end) > sweep.stride {
            return;
        }
        self.cutter.cut(span, sweep, self.obstacles, |room, start| {
            let reach = step.reach(start);
            let way = step.shift.lo;
            let is_in_the_way = |wall: &&Wall| {
                f64::from(wall.facing) * way < 0.0
                    && wall.heights().grown(1.0).contains(sweep.to_y)
                    && touching(wall, sweep.to_y).contains(room.end(way))
            };
            let meets_wall = step.is_forced()
                && !room.contains(reach.end(way))
                && self.walls.iter().any(is_in_the_way);
            let reached = if meets_wall {
                Some(room.toward(reach))
            } else {
                room.intersection(reach)
            };
            if let Some(span) = reached.and_then(|it| it.intersection(end)) {
                emit(
                    self.trail
                        .extend(from, Step { meets_wall, ..step }, room, span, sweep.to_y),
                );
            }
        });
    }

    /// Takes the body from the sample `from` into `spring`, if this tick can.
    fn enter(
        &mut self,
        spring: &Spring,
        from: SampleId,
        step: Step,
        sweep: Sweep,
    ) -> Option<SampleId> {
        let top = spring.trigger.bounds().min.y;
        let is_from_above = sweep.from_y < top - margins::KEEP_OUT
            && sweep.to_y + margins::FLOOR >= spring.keep_out.min.y;
        let heights = if is_from_above {
            &[top + SPRING_DEPTH, top - margins::LIFT][..]
        } else {
            &[sweep.to_y][..]
        };
        let step = if step.is_forced() {
            step
        } else {
            Step {
                shift: step.shift.grown(SPRING_REACH),
                ..step
            }
        };
        let mut others = Vec::new();
        let mut stepper = Stepper {
            obstacles: without(spring, self.obstacles, &mut others),
            trail: self.trail,
            cutter: self.cutter,
            walls: self.walls,
        };
        heights.iter().find_map(|y| {
            let inside = spring
                .trigger
                .x_extent(Span::new(*y, y + 2.0 * margins::LIFT))?;
            let sweep = Sweep {
                to_y: *y,
                stride: step.stride(),
                ..sweep
            };
            let mut entry = None;
            stepper.advance(from, step, sweep, inside.inset(margins::EDGE), |id| {
                entry = Some(id)
            });
            entry
        })
    }

    /// Adds where this tick takes the body from the sample `from` up against the flat underside of something.
    fn bump(&mut self, from: SampleId, step: Step, sweep: Sweep, bumps: &mut Vec<SampleId>) {
        for obstacle in self.obstacles.iter().filter(|it| it.one_way_lean.is_none()) {
            let y = obstacle.bounds.max.y + 2.0 * margins::CEILING;
            if Span::new(sweep.to_y - margins::CEILING, sweep.from_y).contains(y)
                && let Some(under) = obstacle.x_extent(Span::at(obstacle.bounds.max.y))
            {
                self.advance(from, step, Sweep { to_y: y, ..sweep }, under, |id| {
                    bumps.push(id)
                });
            }
        }
    }

    /// Adds the walls that a sample is at. `around` are the heights a tick before and a tick after.
    fn touch(&self, id: SampleId, [before, after]: [f64; 2], contacts: &mut Vec<Contact<'a>>) {
        let sample = &self.trail[id];
        if sample.room.inset(TOUCH).toward(sample.span) == sample.span {
            return;
        }
        for wall in self
            .walls
            .iter()
            .filter(|it| it.heights().contains(sample.y))
        {
            if let Some(span) = touching(wall, sample.y).intersection(sample.span) {
                let top = wall.heights().lo;
                contacts.push(Contact {
                    wall,
                    sample: id,
                    span,
                    heights: Span::new(if before < top { top } else { sample.y }, after),
                });
            }
        }
    }
}

/// Where feet at the height `y` are if the body touches `wall`.
fn touching(wall: &Wall, y: f64) -> Span {
    let x = wall.x_at(y);
    Span::between(x, x + f64::from(wall.facing) * TOUCH)
}

/// `obstacles` but for the one round `spring`.
fn without<'a, 'b>(
    spring: &Spring,
    obstacles: &[&'a Obstacle],
    buffer: &'b mut Vec<&'a Obstacle>,
) -> &'b [&'a Obstacle] {
    buffer.clear();
    buffer.extend(obstacles.iter().filter(|it| it.bounds != spring.keep_out));
    buffer
}
