//! From points in the world to places to stand.

use crate::geometry::{Aabb, Convex, Span, Vec2, polyline};

use super::{Graph, Spot, SurfaceId};

/// Cells around a point inside terrain in which a floor is looked for.
const BURIED_REACH: f64 = 2.0;
/// Cells around a point that are searched for the nearest floor before the whole level is.
const NEARBY: f64 = 4.0;
/// Pixels by which a body may be in a wall and count as touching it.
const GRAZE: f64 = 0.05;

impl Graph {
    /// Where a body whose feet are at `feet` is standing.
    pub fn spot_under(&self, feet: Vec2) -> Option<Spot> {
        let spot = self.spot_near(feet, self.walker.footing())?;
        Some(Spot { x: feet.x, ..spot })
    }

    /// What a user means by `point`: the ladder that it is part-way up, or else [`Self::floor_for`].
    pub fn spot_for(&self, point: Vec2) -> Option<Spot> {
        let hanging = self
            .spot_on_ladder(point)
            .filter(|_| self.spot_under(point).is_none());
        hanging.or_else(|| self.floor_for(point))
    }

    /// The floor that `point` is on or above, or the nearest floor if it is inside the terrain. It is
    /// far enough from any edge to stand there.
    pub fn floor_for(&self, point: Vec2) -> Option<Spot> {
        let mask = self.walker.spec().mask;
        let spot = if !point.is_finite() {
            None
        } else if let Some(spot) = self.spot_under(point) {
            Some(spot)
        } else if self.terrain.is_occupied(point, mask) {
            let nearest = || {
                self.spot_near(
                    point,
                    BURIED_REACH * self.walker.cell + self.walker.size().x / 2.0,
                )
            };
            self.spot_on(point).or_else(nearest)
        } else {
            self.terrain
                .floor_below(point, mask)
                .and_then(|floor| self.spot_on(floor))
        };
        spot.map(|spot| self.steadied(spot))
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

    /// What to get near to when `spot`, which was found for `point`, is out of reach.
    pub(crate) fn place_of(&self, spot: Option<Spot>, point: Vec2) -> Vec2 {
        spot.filter(|spot| !self.is_deck(spot.surface))
            .map_or(point, |spot| self.position(spot))
    }

    /// The nearest place to stand, however far.
    pub fn closest_spot(&self, point: Vec2) -> Option<Spot> {
        self.closest_floor(point, |_| true)
            .map(|(_, spot)| self.steadied(spot))
    }

    /// The place nearest to `point`, on a floor or a ladder, that some way leads to from `from`.
    pub(crate) fn closest_reachable(&self, from: SurfaceId, point: Vec2) -> Option<Spot> {
        let reach = self.reach(from);
        let lanes = (self.floor_count()..self.surfaces().len() as u32).map(SurfaceId);
        let ladders = lanes
            .filter(|it| self.is_ladder(*it) && reach.includes(*it))
            .map(|it| (it, self.line(it)));
        let places = [
            self.closest_floor(point, |it| reach.includes(it)),
            self.nearest(ladders, point),
        ];
        places
            .into_iter()
            .flatten()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, spot)| self.steadied(spot))
    }

    fn closest_floor(
        &self,
        point: Vec2,
        is_wanted: impl Fn(SurfaceId) -> bool,
    ) -> Option<(f64, Spot)> {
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

    pub(crate) fn spot_near(&self, point: Vec2, radius: f64) -> Option<Spot> {
        let (distance, spot) = self.nearest(
            self.lines_in(Aabb::at(point).grown(Vec2::splat(radius))),
            point,
        )?;
        (distance <= radius).then_some(spot)
    }

    /// Where the feet are when the body stands at a point on the terrain's own outline: above it on
    /// a slope, and beside it next to a wall.
    pub(crate) fn spot_on(&self, floor: Vec2) -> Option<Spot> {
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
            .map(|(surface, point)| Spot {
                surface,
                x: point.x,
            })
    }

    pub(crate) fn steadied(&self, spot: Spot) -> Spot {
        if self.is_ladder(spot.surface) {
            return spot;
        }
        Spot {
            x: self.walker.steady_x(self.line(spot.surface), spot.x),
            ..spot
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

    fn nearest<'a>(
        &self,
        lines: impl Iterator<Item = (SurfaceId, &'a [Vec2])>,
        point: Vec2,
    ) -> Option<(f64, Spot)> {
        let (distance, surface, closest) = lines
            .map(|(surface, line)| {
                let closest = polyline::closest_point(line, point);
                (closest.distance_squared(point), surface, closest)
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((distance.sqrt(), self.spot_at(surface, closest)))
    }
}
