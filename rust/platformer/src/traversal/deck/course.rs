//! The course of a leap that starts at a given time.
//!
//! As in the bake, a launch settles the height at every tick, and the places that the feet can be in
//! are a few spans of x. Here the obstacles and the landing move meanwhile.

use smallvec::SmallVec;

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::Obstacle;
use crate::mover::{Running, heights_at_risk};
use crate::traversal::airborne::{Gate, steer};
use crate::traversal::{LinkKind, Maneuver};
use crate::walker::Walker;
use crate::{limits, margins};

use super::playback::LeapPlayback;
use super::stride::{self, Stride};

/// The share of its speed that a leap counts on. The rest makes up for a deck that is a little off.
const USABLE: f64 = 0.94;
/// Cells by which a jump rises above what it lands on.
const CLEARANCE: f64 = 0.2;
/// Shares of the full jump that are tried, the lowest first.
const HEIGHTS: [f64; 4] = [0.25, 0.5, 0.75, 1.0];
/// Cells that a stride may cover, besides the body's width.
const STRIDE_REACH: f64 = 2.0;
/// Seconds by which a deck may be early or late.
const DECK_JITTER: f64 = 0.025;
const MAX_INTERVALS: usize = 8;

/// A place to stand, on a floor or on a deck.
#[derive(Clone, Copy)]
pub(crate) struct Stand<'a> {
    /// The feet. On a deck, that is where it is laid out.
    pub point: Vec2,
    pub carrier: Option<&'a Running>,
}

/// The feet at every tick of a leap.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Course {
    /// A stride is a ride, as stepping onto a docked platform is.
    pub kind: LinkKind,
    pub track: Vec<Vec2>,
    /// The ticks in which it jumps again.
    air_jumps: Vec<usize>,
}

/// Works out the courses between two stands.
#[derive(Clone, Copy)]
pub(crate) struct Leaper<'a> {
    pub walker: &'a Walker,
    pub from: Stand<'a>,
    pub to: Stand<'a>,
    /// Where the feet leave what `from` is on.
    pub edges: Span,
    pub is_from_one_way: bool,
    pub obstacles: &'a [&'a Obstacle],
    /// Movers to keep clear of, and by how many seconds.
    pub movers: &'a [&'a Running],
    pub margin: f64,
}

/// How a course begins, which settles its height at every tick.
#[derive(Clone, Copy)]
struct Launch {
    kind: LinkKind,
    speed: f64,
    /// Ticks for which it walks before it falls.
    coast: usize,
    air_jumps: i64,
    /// Each air jump waits until the body is back at the height of the last launch, to go further.
    is_late: bool,
}

/// Where the feet can be at one tick, by one way of getting there.
#[derive(Clone, Copy)]
struct Interval {
    reach: Span,
    /// The gap between obstacles that it is in.
    free: Span,
    parent: usize,
}

impl Stand<'_> {
    pub fn at(&self, time: f64) -> Vec2 {
        self.point + self.carrier.map_or(Vec2::ZERO, |it| it.shift_at(time))
    }

    /// All the places that it goes to.
    pub fn range(&self) -> Aabb {
        Aabb::at(self.point).plus(
            self.carrier
                .map_or(Aabb::at(Vec2::ZERO), |it| it.mover.travel),
        )
    }

    fn holds(&self, time: Span) -> bool {
        self.carrier.is_none_or(|it| it.holds(time))
    }

    fn top_speed(&self) -> Vec2 {
        self.carrier.map_or(Vec2::ZERO, |it| it.mover.top_speed)
    }

    fn is_on(&self, running: &Running) -> bool {
        self.carrier.is_some_and(|it| it.mover == running.mover)
    }
}

impl Course {
    pub fn begin(self, walker: &Walker) -> Box<dyn Maneuver> {
        if self.kind == LinkKind::Ride {
            Box::new(Stride::new(self.track, walker))
        } else {
            Box::new(LeapPlayback::new(self.track, self.air_jumps, walker))
        }
    }
}

impl Walker {
    /// Pixels that a leap can rise.
    pub(crate) fn leap_height(&self) -> f64 {
        self.jump_height + self.spec().profile.moves.air_jumps as f64 * self.air_leap_height()
    }

    /// Seconds that no leap to `drop` pixels below its start outlasts.
    pub(crate) fn leap_time(&self, drop: f64) -> f64 {
        let (height, again) = (self.jump_height, self.air_leap_height());
        let air_jumps = self.spec().profile.moves.air_jumps as f64;
        let seconds = self.gravity.air_time(height, (height + drop).max(0.0))
            + air_jumps * self.gravity.air_time(again, again + height);
        let striding = (STRIDE_REACH * self.cell + self.size().x) / self.speed;
        (seconds + 2.0 * self.dt)
            .max(striding)
            .min(limits::MAX_AIR_TIME)
    }

    fn air_leap_height(&self) -> f64 {
        match self.spec().profile.moves.air_jump_height {
            0.0 => self.jump_height,
            cells => cells * self.cell,
        }
    }
}

impl Leaper<'_> {
    /// What the feet stay within on any leap between two ranges.
    pub fn area(from: Aabb, to: Aabb, walker: &Walker) -> Aabb {
        let across = walker.speed * walker.leap_time(to.max.y - from.min.y);
        let near = |range: Aabb| range.x().grown(across);
        let both = from
            .union(to)
            .x()
            .grown(3.0 * walker.cell + walker.size().x);
        let top = from.min.y.max(to.min.y - walker.max_fall) - walker.leap_height();
        let bottom = from
            .max
            .y
            .max(to.max.y)
            .min(from.max.y.min(to.max.y) + walker.max_fall.max(walker.leap_height()));
        Aabb::new(
            both.toward(near(from)).toward(near(to)),
            Span::new(top, bottom).grown(1.0),
        )
    }

    /// A quick test that every time with a course passes, and few others do.
    pub fn may_work(&self, time: f64) -> bool {
        let walker = self.walker;
        let start = self.from.at(time);
        let longest = walker.leap_time(self.to.range().max.y - start.y);
        let steps = (longest / 0.1).ceil();
        let leeway = self.to.top_speed() * longest / steps + walker.stride();
        self.from.holds(Span::at(time))
            && (1..=steps as usize).any(|step| {
                let seconds = longest * step as f64 / steps;
                let way = self.to.at(time + seconds) - start;
                way.x.abs() <= USABLE * walker.speed * seconds + leeway.x
                    && (-walker.leap_height() - leeway.y..=walker.max_fall + leeway.y)
                        .contains(&way.y)
                    && seconds <= walker.leap_time(way.y + leeway.y) + 0.1
                    && self.to.holds(Span::at(time + seconds))
            })
    }

    /// The gentlest course for a body that is at its stand at `time`.
    pub fn course(&self, time: f64) -> Option<Course> {
        if !self.may_work(time) || !self.from.holds(Span::new(time, time + self.margin)) {
            return None;
        }
        let mut heights = Vec::new();
        if self.stride_heights(time, &mut heights).is_some()
            && let Some(course) = self.steer(time, LinkKind::Ride, &heights)
        {
            return Some(course);
        }
        self.launches(time).find_map(|launch| {
            let air_jumps = self.heights(time, launch, &mut heights)?;
            Some(Course {
                air_jumps,
                ..self.steer(time, launch.kind, &heights)?
            })
        })
    }

    /// The course of a body that is in the air at its stand, and goes on at this vertical `speed`.
    pub fn rescue(&self, time: f64, speed: f64) -> Option<Course> {
        let launch = Launch {
            kind: LinkKind::Fall,
            speed,
            coast: 0,
            air_jumps: 0,
            is_late: false,
        };
        let mut heights = Vec::new();
        self.heights(time, launch, &mut heights)?;
        self.steer(time, launch.kind, &heights)
    }

    fn launches(&self, time: f64) -> impl Iterator<Item = Launch> {
        let walker = self.walker;
        let profile = &walker.spec().profile;
        let fall = Launch {
            kind: LinkKind::Fall,
            speed: 0.0,
            coast: 0,
            air_jumps: 0,
            is_late: false,
        };
        let off_the_edge = self.run_up(time).map(|coast| Launch { coast, ..fall });
        let through = (self.is_from_one_way && profile.can_drop_through).then_some(Launch {
            kind: LinkKind::Drop,
            ..fall
        });
        let jump = move |share: f64| Launch {
            kind: LinkKind::Jump,
            speed: (walker.gravity)
                .launch_speed(share * (walker.jump_height - margins::LIFT), walker.dt),
            ..fall
        };
        let doubled = (1..=profile.moves.air_jumps).flat_map(move |air_jumps| {
            [false, true].map(|is_late| Launch {
                air_jumps,
                is_late,
                ..jump(1.0)
            })
        });
        let jumps = HEIGHTS.into_iter().map(jump).chain(doubled);
        (off_the_edge.into_iter().chain(through)).chain(jumps.filter(|_| walker.jump_height > 1.0))
    }

    /// Ticks until the body is past the nearer edge of what it stands on.
    fn run_up(&self, time: f64) -> Option<usize> {
        let walker = self.walker;
        let side = (self.from.point.x - self.edges.middle()).signum();
        let start = self.from.at(time).x;
        let pad = 2.0 * self.side_pad(&self.from) + margins::SIDE;
        let edge = self.edges.end(side) - self.from.point.x + side * pad;
        let most = ((STRIDE_REACH * walker.cell + walker.size().x) / walker.stride()) as usize;
        let ticks = (1..=most).find(|ticks| {
            let way = self.from.at(time + *ticks as f64 * walker.dt).x + edge - start;
            way * side < *ticks as f64 * USABLE * walker.stride()
        })?;
        let walk = Span::new(time, time + ticks as f64 * walker.dt + self.margin);
        self.from.holds(walk).then_some(ticks)
    }

    /// Fills `heights` from the start to the landing, if the body comes down on the other stand. It gives
    /// the ticks of the air jumps.
    fn heights(&self, time: f64, launch: Launch, heights: &mut Vec<f64>) -> Option<Vec<usize>> {
        let walker = self.walker;
        let (gravity, dt) = (walker.gravity, walker.dt);
        let at = |tick: usize| time + tick as f64 * dt;
        let top = |tick: usize| self.to.at(at(tick)).y - margins::LIFT;
        heights.clear();
        heights.extend((0..=launch.coast).map(|tick| self.from.at(at(tick)).y - margins::LIFT));

        let (mut y, mut speed, mut air_jumps) =
            (heights[launch.coast], launch.speed, launch.air_jumps);
        let lowest = (y + walker.max_fall)
            .min(self.to.range().max.y + 1.0)
            .max(y);
        let (mut launched_at, mut is_above, mut launches) = (y, false, Vec::new());
        let clearance = CLEARANCE * walker.cell + self.to.top_speed().y * DECK_JITTER;
        while y <= lowest && (heights.len() as f64) * dt < limits::MAX_AIR_TIME {
            let tick = heights.len();
            let next = gravity.pull(speed, dt);
            if air_jumps > 0 && next > 0.0 && (!launch.is_late || y + next * dt > launched_at) {
                (speed, launched_at) = (gravity.launch_speed(walker.air_leap_height(), dt), y);
                air_jumps -= 1;
                launches.push(tick);
            }
            speed = gravity.pull(speed, dt);
            y += speed * dt;
            // A rising deck is met a tick early, or it would be in the body by then.
            let surface = top(tick).min(top(tick + 1));
            if y >= surface && is_above && speed > 0.0 && air_jumps == 0 {
                heights.push(top(tick));
                let landing = Span::new(at(tick) - self.margin, at(tick) + 2.0 * self.margin);
                return self.to.holds(landing).then_some(launches);
            }
            is_above = y < surface && (is_above || y < surface - clearance);
            heights.push(y);
        }
        None
    }

    /// The same for a walk, if the two stands stay level and near for as long as that takes.
    fn stride_heights(&self, time: f64, heights: &mut Vec<f64>) -> Option<()> {
        let walker = self.walker;
        let start = self.from.at(time).x;
        let most = ((STRIDE_REACH * walker.cell + walker.size().x) / walker.stride()) as usize;
        heights.clear();
        for tick in 0..=most {
            let then = time + tick as f64 * walker.dt;
            let [from, to] = [self.from, self.to].map(|it| it.at(then));
            let side = (to.x - from.x).signum();
            // The stand that it goes to is no further than its own width from the end of its floor.
            let edge = from.x + self.edges.end(side) - self.from.point.x;
            let is_bridged = (to.x - edge) * side <= walker.size().x / 2.0 + 0.1 * walker.cell;
            if (from.y - to.y).abs() > stride::rise(walker) || !is_bridged {
                return None;
            }
            heights.push(from.y.min(to.y) - margins::LIFT);
            if tick > 0 && (to.x - start).abs() < tick as f64 * USABLE * walker.stride() {
                let walk = Span::new(time, then).grown(self.margin);
                return (self.from.holds(walk) && self.to.holds(walk)).then_some(());
            }
        }
        None
    }

    /// Finds the x for each of `heights`.
    fn steer(&self, time: f64, kind: LinkKind, heights: &[f64]) -> Option<Course> {
        let ticks = heights.len() - 1;
        let stride = USABLE * self.walker.stride();
        let (start, end) = (
            self.from.at(time).x,
            self.to.at(time + ticks as f64 * self.walker.dt).x,
        );
        if (end - start).abs() > ticks as f64 * stride {
            return None;
        }

        let mut intervals = vec![Interval {
            reach: Span::at(start),
            free: Span::ALL,
            parent: 0,
        }];
        let (mut frontier, mut blocked) = (0..1, SmallVec::<[Span; 16]>::new());
        for tick in 1..=ticks {
            let useful = Span::at(end).grown((ticks - tick) as f64 * stride + 1e-6);
            let spread = intervals[frontier.clone()]
                .iter()
                .map(|it| it.reach)
                .reduce(Span::union)?;
            blocked.clear();
            self.block(
                time,
                kind,
                heights,
                tick,
                spread.grown(stride),
                &mut blocked,
            );
            for free in Span::ALL.without(&mut blocked) {
                let first = intervals.len();
                for parent in frontier.clone() {
                    let reach = (free.intersection(intervals[parent].reach))
                        .and_then(|it| free.toward(it.grown(stride)).intersection(useful));
                    let is_new = |reach: &Span| {
                        !intervals[first..]
                            .iter()
                            .any(|it| it.reach.lo <= reach.lo && reach.hi <= it.reach.hi)
                    };
                    if let Some(reach) = reach.filter(is_new) {
                        intervals.push(Interval {
                            reach,
                            free,
                            parent,
                        });
                    }
                }
            }
            intervals.truncate(frontier.end + MAX_INTERVALS);
            frontier = frontier.end..intervals.len();
        }

        let back = std::iter::successors(frontier.next(), |index| Some(intervals[*index].parent));
        let gates: Vec<Gate> = (back.zip((1..=ticks as u16).rev()))
            .map(|(index, last)| Gate {
                first: last - 1,
                last,
                span: intervals[index].free,
            })
            .collect();
        let xs = (!gates.is_empty()).then(|| steer(&gates, ticks, start, end))?;
        let track = xs.into_iter().zip(heights).map(|(x, y)| Vec2::new(x, *y));
        Some(Course {
            kind,
            track: track.collect(),
            air_jumps: Vec::new(),
        })
    }

    /// Adds the ranges of x, near `columns`, that the feet cannot be in on the way to `tick`.
    fn block(
        &self,
        time: f64,
        kind: LinkKind,
        heights: &[f64],
        tick: usize,
        columns: Span,
        blocked: &mut SmallVec<[Span; 16]>,
    ) {
        let walker = self.walker;
        let (before, y) = (heights[tick - 1], heights[tick]);
        let is_rising = y < before;
        let Span { lo, hi } = Span::between(before, y);
        // A stride is lifted over what it meets, and a deck may be in its place before the body is.
        let band = Span::new(
            lo - margins::CEILING,
            if kind == LinkKind::Ride { y } else { hi } + margins::FLOOR,
        );
        let swept = Aabb::new(columns.grown(margins::SIDE), band);
        for obstacle in self.obstacles.iter().filter(|it| it.bounds.overlaps(swept)) {
            let is_passed = obstacle.one_way_lean == Some(0.0)
                && (is_rising
                    || (kind == LinkKind::Drop && obstacle.bounds.min.y < heights[0] + 1.0));
            blocked.extend(
                obstacle
                    .x_extent(band)
                    .filter(|_| !is_passed)
                    .map(|it| it.grown(margins::SIDE)),
            );
        }

        let (outline, mask) = (walker.outline.bounds(), walker.spec().mask);
        let then = time + tick as f64 * walker.dt;
        let for_feet =
            |extent: Span| Span::new(extent.lo - outline.max.x, extent.hi - outline.min.x);
        let body = Aabb::new(columns, Span::new(lo, hi)).plus(outline);
        let span = Span::new(then - walker.dt, then).grown(self.margin);
        for running in self
            .movers
            .iter()
            .filter(|it| !self.from.is_on(it) && !self.to.is_on(it))
        {
            if running.mover.is_near(body, mask) {
                running
                    .mover
                    .block(body, mask, running.phases(span), is_rising, |it| {
                        blocked.push(for_feet(it))
                    });
            }
        }

        // Its own decks are taken as they are at the very tick, since the body is to touch them.
        for (stand, is_target) in [(&self.from, false), (&self.to, true)] {
            let Some(running) = stand.carrier.filter(|it| !it.mover.is_off(it.phases(span))) else {
                continue;
            };
            let shift = running.shift_at(then);
            let sunk = shift.y - running.shift_at(then - walker.dt).y;
            let leeway = stand.top_speed().y * DECK_JITTER;
            let mut feet = if kind == LinkKind::Ride {
                Span::at(y)
            } else {
                Span::between(before + sunk, y)
            };
            feet.hi += if is_target && is_rising && kind != LinkKind::Ride {
                leeway + 0.5
            } else {
                0.0
            };
            let body = Span::new(feet.lo + outline.min.y - leeway, feet.hi + outline.max.y)
                .shifted(-shift.y);
            for piece in &running.mover.pieces {
                let extent = heights_at_risk(piece, body, mask, y < before + sunk)
                    .and_then(|it| piece.shape.x_extent(it));
                blocked.extend(
                    extent.map(|it| for_feet(it.shifted(shift.x)).grown(self.side_pad(stand))),
                );
            }
        }
    }

    /// Pixels to keep from the side of a stand's deck.
    fn side_pad(&self, stand: &Stand) -> f64 {
        stand
            .carrier
            .map_or(0.0, |_| 0.4 + stand.top_speed().x * DECK_JITTER)
    }
}
