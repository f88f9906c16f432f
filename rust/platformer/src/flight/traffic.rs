//! Movers as a flyer meets them: it goes round their tracks, or through them in time.

use std::sync::{Arc, Mutex, PoisonError};

use tiny_sort::stable::sort_by_key;

use crate::geometry::{Aabb, Convex, Span, Vec2, polyline};
use crate::mover::{Moment, Running};

use super::Airspace;
use super::waypoints::Handling;

/// Cells between two points of a path that are tested.
const SPACING: f64 = 0.25;
/// The most of them.
const MAX_POINTS: usize = 4096;
/// Seconds by which it keeps clear of a mover, and the share by which corners may slow it.
const MARGIN: f64 = 0.1;
const SLOWDOWN: f64 = 1.15;
/// Seconds between two times of leaving that are tried.
const QUANTUM: f64 = 0.05;
/// Cycles of the slowest mover in which a crossing must fit.
const CYCLES: f64 = 3.0;
/// Seconds by which a way round may be longer than one that may need a wait.
const PATIENCE: f64 = 1.5;
/// Cells to which the areas of loose things are rounded, so that they seldom change.
const COARSENESS: f64 = 1.0;
/// Cells within which a flyer looks for a safe place, and the directions that it tries.
const REFUGE_REACH: f64 = 16.0;
const DIRECTIONS: u32 = 16;

/// An airspace with all that is swept as hazards, and those areas.
#[derive(Debug, Default)]
pub(super) struct DetourCache(Mutex<Option<(Vec<Aabb>, Arc<Airspace>)>>);

/// An airspace, and its movers in one tick.
#[derive(Clone, Copy)]
pub(super) struct AirTraffic<'a> {
    pub air: &'a Airspace,
    pub moment: &'a Moment,
    pub handling: Handling,
}

/// The part of a path from its last safe point before something comes to the next safe one.
pub(super) struct Crossing {
    /// Each with its distance along the path.
    points: Vec<(Vec2, f64)>,
    /// Whether it ends at a safe point.
    is_whole: bool,
}

impl Crossing {
    /// Pixels along the path to where it begins.
    pub fn distance(&self) -> f64 {
        self.points[0].1
    }
}

impl Airspace {
    /// Like [`Self::find_path`], among movers. If the path goes round their tracks, it also gives the
    /// airspace in which those are shut.
    pub(super) fn find_way(
        &self,
        [from, to]: [Vec2; 2],
        accept_partial: bool,
        handling: Handling,
        points: &mut Vec<Vec2>,
    ) -> (bool, Option<Arc<Self>>) {
        match self.terrain().moment() {
            Some(moment) => AirTraffic {
                air: self,
                moment: &moment,
                handling,
            }
            .find_path(from, to, accept_partial, points),
            None => (self.find_path(from, to, accept_partial, points), None),
        }
    }
}

impl AirTraffic<'_> {
    fn find_path(
        &self,
        from: Vec2,
        to: Vec2,
        accept_partial: bool,
        points: &mut Vec<Vec2>,
    ) -> (bool, Option<Arc<Airspace>>) {
        let is_complete = self.air.find_path(from, to, accept_partial, points);
        let Some(detour) = self.crossings(points).next().and_then(|_| self.detour()) else {
            return (is_complete, None);
        };
        let mut round = Vec::new();
        let goes_round = detour.find_path(from, to, accept_partial, &mut round);
        let length = |points: &[Vec2]| {
            polyline::segments(points)
                .map(|(a, b)| a.distance(b))
                .sum::<f64>()
        };
        let is_as_good =
            goes_round && length(&round) <= length(points) + PATIENCE * self.handling.speed;
        if !is_as_good && self.crossings(points).all(|it| self.ever_fits(&it)) {
            return (is_complete, None);
        }
        *points = round;
        (goes_round, Some(detour))
    }

    /// Whether anything ever comes to a body that goes through `points`.
    pub fn is_exposed(&self, points: &[Vec2]) -> bool {
        self.crossings(points).next().is_some()
    }

    pub fn is_safe(&self, feet: Vec2) -> bool {
        let body = self.body(Aabb::at(feet));
        !self
            .movers()
            .any(|it| it.mover.ever_touches(body, self.mask()))
            && !self.moment.is_at_risk(body, self.mask())
    }

    /// The crossings of a path, in order.
    pub fn crossings(&self, path: &[Vec2]) -> impl Iterator<Item = Crossing> {
        let area = self.body(Aabb::around(path.iter().copied()));
        let is_near = self.movers().any(|it| it.mover.is_near(area, self.mask()))
            || self.moment.is_at_risk(area, self.mask());
        let spacing = SPACING * self.air.terrain().cell_size();
        let mut flown = 0.0;
        let along = polyline::segments(path).flat_map(move |(a, b)| {
            let (start, length) = (flown, a.distance(b));
            flown += length;
            let steps = (length / spacing).ceil().clamp(1.0, MAX_POINTS as f64);
            (1..=steps as usize)
                .map(move |step| step as f64 / steps)
                .map(move |share| (a.lerp(b, share), start + length * share))
        });
        let points = path.first().map(|it| (*it, 0.0)).into_iter().chain(along);
        let mut points = points.take(if is_near { 4 * MAX_POINTS } else { 0 });
        let mut last_safe = None;
        std::iter::from_fn(move || {
            let first = loop {
                let point = points.next()?;
                if !self.is_safe(point.0) {
                    break point;
                }
                last_safe = Some(point);
            };
            let mut crossing = Crossing {
                points: last_safe.take().into_iter().chain([first]).collect(),
                is_whole: false,
            };
            for point in points.by_ref() {
                crossing.points.push(point);
                if self.is_safe(point.0) {
                    (crossing.is_whole, last_safe) = (true, Some(point));
                    break;
                }
            }
            Some(crossing)
        })
    }

    /// Whether a body that sets out now along the path, at `speed`, gets through. `care` is the share
    /// of the margins that it keeps.
    pub fn is_clear(&self, crossing: &Crossing, speed: f64, care: f64) -> bool {
        self.fits(crossing, self.moment.now - self.moment.dt, 0.0, speed, care)
    }

    /// The nearest safe place that it can fly straight to, if possible in time.
    pub fn refuge(&self, feet: Vec2) -> Option<Vec2> {
        let reach = REFUGE_REACH * self.air.terrain().cell_size();
        let way_out = |step: u32| {
            let direction =
                Vec2::from_angle(std::f64::consts::TAU * f64::from(step) / f64::from(DIRECTIONS));
            let end = self.air.advance(feet, feet + direction * reach);
            self.crossings(&[feet, end]).next().filter(|it| it.is_whole)
        };
        let mut ways: Vec<Crossing> = (0..DIRECTIONS).filter_map(way_out).collect();
        sort_by_key(&mut ways, |it| it.points.len());
        let best = ways
            .iter()
            .find(|it| self.is_clear(it, 0.0, 0.5))
            .or(ways.first())?;
        best.points.last().map(|it| it.0)
    }

    fn ever_fits(&self, crossing: &Crossing) -> bool {
        let area = self.body(Aabb::around(crossing.points.iter().map(|it| it.0)));
        let near = self
            .movers()
            .filter(|it| it.mover.is_near(area, self.mask()));
        let longest = near.fold(0.0, |most, it| it.period.max(most));
        // With room to spare, since it does not wait at the very spot.
        let fits = |step: usize| {
            self.fits(
                crossing,
                self.moment.now + step as f64 * QUANTUM,
                crossing.distance(),
                0.0,
                1.5,
            )
        };
        (0..=(CYCLES * longest / QUANTUM) as usize).any(fits)
    }

    /// The body is `from` pixels along the path at the time `start`, and goes at `speed`.
    fn fits(&self, crossing: &Crossing, start: f64, from: f64, speed: f64, care: f64) -> bool {
        let Handling {
            speed: top,
            acceleration,
            ..
        } = self.handling;
        let speed = speed.min(top);
        let run_up = (top * top - speed * speed) / (2.0 * acceleration);
        let seconds = |way: f64| {
            let reached = (speed * speed + 2.0 * acceleration * way.min(run_up)).sqrt();
            (reached - speed) / acceleration + (way - run_up).max(0.0) / top
        };
        let is_clear = |pair: &[(Vec2, f64)]| {
            let body = self.body(Aabb::around([pair[0].0, pair[1].0]));
            let [early, late] = [pair[0].1, pair[1].1].map(|it| seconds(it - from));
            let time =
                Span::new(early, late * (1.0 + (SLOWDOWN - 1.0) * care)).grown(MARGIN * care);
            let time = Span::new(time.lo.max(0.0), time.hi).shifted(start);
            !self.movers().any(|it| it.touches(body, self.mask(), time))
                && !self.moment.is_at_risk(body, self.mask())
        };
        top > 0.0 && crossing.is_whole && crossing.points.windows(2).all(is_clear)
    }

    fn detour(&self) -> Option<Arc<Airspace>> {
        let step = COARSENESS * self.air.terrain().cell_size();
        let coarse = |area: Aabb| Aabb {
            min: (area.min / step).floor() * step,
            max: (area.max / step).ceil() * step,
        };
        let loose = (self.moment.loose.iter())
            .filter(|it| it.layers & self.mask() != 0 && !it.area.is_empty());
        let areas: Vec<Aabb> = (self.movers().map(|it| it.mover.sweep))
            .chain(loose.map(|it| coarse(it.area)))
            .collect();

        let mut cached = self
            .air
            .detours
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if cached.as_ref().is_none_or(|it| it.0 != areas) {
            let shapes = areas.iter().filter_map(|it| Convex::hull(it.corners()));
            let terrain = Arc::new(self.air.terrain().with_hazards(shapes));
            let air = Airspace::with_closed_zones(
                terrain,
                self.air.spec().clone(),
                self.air.closed_zones().to_vec(),
            );
            *cached = Some((areas, Arc::new(air.ok()?)));
        }
        cached.as_ref().map(|it| it.1.clone())
    }

    fn movers(&self) -> impl Iterator<Item = &Running> {
        let passes = self.air.spec().passes_one_way;
        let matters = move |it: &&Running| {
            it.mover.layers & self.mask() != 0
                && !(passes && it.mover.pieces.iter().all(|piece| piece.kind.is_one_way()))
        };
        self.moment.running.iter().filter(matters)
    }

    fn body(&self, feet: Aabb) -> Aabb {
        // A mover under a flyer is no floor to it.
        feet.plus(self.air.spec().outline.bounds())
            .plus(Aabb::around([Vec2::ZERO, Vec2::Y * 0.5]))
    }

    fn mask(&self) -> u32 {
        self.air.spec().mask
    }
}
