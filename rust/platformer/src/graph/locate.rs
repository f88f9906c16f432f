//! From points in the world to places to stand.

use crate::geometry::{Aabb, Convex, Span, Vec2, polyline};
use crate::margins;

use super::{Graph, NavLocation, SurfaceId};

/// Cells around a point inside terrain in which a floor is looked for.
const BURIED_REACH: f64 = 2.0;
/// Cells around a point that are searched for the nearest floor before the whole level is.
const NEARBY: f64 = 4.0;
/// Pixels by which a body may be in a wall and count as touching it.
const GRAZE: f64 = 0.05;

impl Graph {
    /// Where a body whose feet are at `feet` is standing.
    pub fn location_under(&self, feet: Vec2) -> Option<NavLocation> {
        let location = self.location_near(feet, self.walker.footing())?;
        Some(NavLocation {
            x: feet.x,
            ..location
        })
    }

    /// The surface that such a body stands on. Where two meet on a slope, feet that are a little low
    /// are nearer to the next one, so the `expected` one has the benefit of the doubt.
    pub(crate) fn surface_under(&self, feet: Vec2, expected: SurfaceId) -> Option<SurfaceId> {
        let nearest = self.location_under(feet)?.surface;
        let off = polyline::point_at(self.line(expected), feet.x) - feet;
        let is_on_it = self.is_floor(expected)
            && off.x.abs() < margins::LEVEL
            && off.y.abs() <= self.walker.footing();
        Some(if is_on_it { expected } else { nearest })
    }

    /// Points away from the floor that a body whose feet are at `feet` is standing on.
    pub fn floor_normal(&self, feet: Vec2) -> Option<Vec2> {
        let line = self.line(self.location_under(feet)?.surface);
        let [left, right] = [-1.0, 1.0].map(|it| polyline::point_at(line, feet.x + it));
        Some(Vec2::ZERO - (right - left).try_normalize()?.perp())
    }

    /// What a user means by `point`: the ladder that it is part-way up, the wall or ceiling that it
    /// is at for a crawler, or else [`Self::floor_for`].
    pub fn locate(&self, point: Vec2) -> Option<NavLocation> {
        let hanging = self
            .location_on_ladder(point)
            .filter(|_| self.location_under(point).is_none());
        hanging.or_else(|| {
            let floor = self.floor_for(point);
            self.face_for(point, floor).or(floor)
        })
    }

    /// The floor that `point` is on or above, or the nearest floor if it is inside the terrain. It is
    /// far enough from any edge to stand there.
    pub fn floor_for(&self, point: Vec2) -> Option<NavLocation> {
        let mask = self.walker.spec().mask;
        let location = if !point.is_finite() {
            None
        } else if let Some(location) = self.location_under(point) {
            Some(location)
        } else if self.terrain.is_occupied(point, mask) {
            let nearest = || {
                self.location_near(
                    point,
                    BURIED_REACH * self.walker.cell + self.walker.size().x / 2.0,
                )
            };
            self.location_on(point).or_else(nearest)
        } else {
            self.terrain
                .floor_below(point, mask)
                .and_then(|floor| self.location_on(floor))
        };
        location.map(|location| self.steadied(location))
    }

    /// Whether a body at `feet` is at a one-way piece, and has no corner in a wall.
    pub fn is_among_one_ways(&self, feet: Vec2) -> bool {
        let body = self.walker.outline.translated(feet);
        let around = body
            .bounds()
            .grown(Vec2::splat(self.walker.stride() + self.walker.footing()));
        let pieces = || self.terrain.pieces_in(around, self.walker.spec().mask);
        let is_inside = |wall: &Convex| {
            body.points()
                .iter()
                .any(|point| wall.contains(*point, -GRAZE))
        };
        pieces().any(|piece| piece.kind.is_one_way())
            && !pieces().any(|piece| piece.kind.is_wall() && is_inside(&piece.shape))
    }

    /// Whether a body on a floor or a face, or in a jump from one, can touch `area` of the world.
    pub fn leads_into(&self, area: Aabb) -> bool {
        let (walker, mut body) = (&self.walker, self.walker.outline.bounds());
        body.min.y -= walker.full_rise();
        let feet = (walker.up().area_to_frame(area)).plus(Aabb::around([-body.min, -body.max]));
        let level = self.terrain.bounds().grown(body.size());
        feet.intersection(level).is_some_and(|feet| {
            let is_in = |line: &[Vec2]| Aabb::around(line.iter().copied()).overlaps(feet);
            self.lines_in(feet).any(|it| is_in(it.1)) || self.faces_in(feet).next().is_some()
        })
    }

    /// What to get near to when `location`, which was found for `point`, is out of reach.
    pub(crate) fn place_of(&self, location: Option<NavLocation>, point: Vec2) -> Vec2 {
        location
            .filter(|location| !self.is_platform(location.surface))
            .map_or(point, |location| self.position(location))
    }

    /// The nearest place to stand or for a crawler to hold on, however far.
    pub fn closest_location(&self, point: Vec2) -> Option<NavLocation> {
        let face = self.closest_face(point, |_| true);
        (self.closest_floor(point, |_| true).into_iter().chain(face))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, location)| self.steadied(location))
    }

    /// The place nearest to `point`, on a floor, ladder or face, that some way leads to from `from`.
    pub(crate) fn closest_reachable(&self, from: SurfaceId, point: Vec2) -> Option<NavLocation> {
        let reach = self.reach(from);
        self.closest_among(|surface| reach.includes(surface), point)
    }

    /// The place nearest to `point` on the floors, ladders and faces that are wanted.
    pub(super) fn closest_among(
        &self,
        is_wanted: impl Fn(SurfaceId) -> bool,
        point: Vec2,
    ) -> Option<NavLocation> {
        let overlay = (self.floor_count()..self.first_face()).map(SurfaceId);
        let ladders = overlay
            .filter(|it| self.is_ladder(*it) && is_wanted(*it))
            .map(|it| (it, self.line(it)));
        let places = [
            self.closest_floor(point, &is_wanted),
            self.nearest(ladders, point),
            self.closest_face(point, &is_wanted),
        ];
        places
            .into_iter()
            .flatten()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, location)| self.steadied(location))
    }

    fn closest_floor(
        &self,
        point: Vec2,
        is_wanted: impl Fn(SurfaceId) -> bool,
    ) -> Option<(f64, NavLocation)> {
        let radius = NEARBY * self.walker.cell;
        let lines = self
            .lines_in(Aabb::at(point).grown(Vec2::splat(radius)))
            .filter(|(surface, _)| is_wanted(*surface));
        let mut best = self.nearest(lines, point);
        if best.is_some_and(|(distance, _)| distance <= radius) {
            return best;
        }
        let grid = self.terrain.grid();
        let mut chunks: Vec<(f64, usize)> = (self.chunks.iter().zip(0..))
            .map(|(chunk, index)| (grid.area(chunk.key).distance_to(point), index))
            .collect();
        chunks.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (at_least, chunk) in chunks {
            if best.is_some_and(|best| best.0 <= at_least) {
                break;
            }
            let here = self.nearest(
                self.lines_of(chunk)
                    .filter(|(surface, _)| is_wanted(*surface)),
                point,
            );
            best = best
                .into_iter()
                .chain(here)
                .min_by(|a, b| a.0.total_cmp(&b.0));
        }
        best
    }

    pub(crate) fn location_near(&self, point: Vec2, radius: f64) -> Option<NavLocation> {
        let (distance, location) = self.nearest(
            self.lines_in(Aabb::at(point).grown(Vec2::splat(radius))),
            point,
        )?;
        (distance <= radius).then_some(location)
    }

    /// Where the feet are when the body stands at a point on the terrain's own outline: above it on
    /// a slope, and beside it next to a wall.
    pub(crate) fn location_on(&self, floor: Vec2) -> Option<NavLocation> {
        let walker = &self.walker;
        let aside = walker.size().x / 2.0 + walker.footing();
        let columns = Span::at(floor.x).grown(aside);
        let above = aside * walker.max_slope + walker.max_lip + walker.footing();
        let heights = Span::new(
            floor.y - above.min(walker.size().y),
            floor.y + walker.footing(),
        );
        (self.lines_in(Aabb::new(columns, heights)))
            .map(|(surface, line)| (surface, polyline::point_at(line, floor.x)))
            .filter(|(_, point)| columns.contains(point.x) && heights.contains(point.y))
            .min_by(|a, b| a.1.distance(floor).total_cmp(&b.1.distance(floor)))
            .map(|(surface, point)| NavLocation {
                surface,
                x: point.x,
            })
    }

    pub(crate) fn steadied(&self, location: NavLocation) -> NavLocation {
        if self.is_ladder(location.surface) {
            return location;
        } else if self.is_face(location.surface) {
            let x = self.extent(location.surface).clamp(location.x);
            return NavLocation { x, ..location };
        }
        NavLocation {
            x: self
                .walker
                .steady_x(self.line(location.surface), location.x),
            ..location
        }
    }

    pub(crate) fn lines_in(&self, area: Aabb) -> impl Iterator<Item = (SurfaceId, &[Vec2])> {
        (self.terrain.grid().keys_in(area))
            .filter_map(|key| self.chunk_index.get(&key))
            .flat_map(|chunk| self.lines_of(*chunk))
            .filter(move |(_, line)| polyline::span(line).overlaps(area.x()))
    }

    fn lines_of(&self, chunk: usize) -> impl Iterator<Item = (SurfaceId, &[Vec2])> {
        let surfaces = &self.chunks[chunk].floors.surfaces;
        (self.surface_ids(chunk).map(SurfaceId))
            .zip(surfaces.iter().map(|surface| &surface.points[..]))
    }

    pub(super) fn nearest<'a>(
        &self,
        lines: impl Iterator<Item = (SurfaceId, &'a [Vec2])>,
        point: Vec2,
    ) -> Option<(f64, NavLocation)> {
        let (distance, surface, closest) = lines
            .map(|(surface, line)| {
                let closest = polyline::closest_point(line, point);
                (closest.distance_squared(point), surface, closest)
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((distance.sqrt(), self.location_at(surface, closest)))
    }
}
