//! Places on walls and ceilings. A location's `x` on a face is its distance along it, stretched so that
//! a walk that long takes as long as the crawl.

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::traversal::crawl::Face;

use super::{Graph, NavLocation, SurfaceId};

/// Cells from a crawler's body within which a point in the open means the face that it is on.
const GOAL_REACH: f64 = 0.5;
/// The same for a point inside the terrain.
const BURIED_REACH: f64 = 2.0;
/// Pixels by which a face must be nearer to a point than the floor is, unless the point is that near
/// to where the feet go.
const FLOOR_BIAS: f64 = 0.5;

impl Graph {
    /// Whether it is a wall or a ceiling that the walker crawls on.
    pub fn is_face(&self, surface: SurfaceId) -> bool {
        self.face(surface).is_some()
    }

    /// Whether it is ground that stays where it is: no ladder, deck or face.
    pub fn is_floor(&self, surface: SurfaceId) -> bool {
        surface.0 < self.floor_count()
    }

    /// The nearest place on a face, if that is within `radius` pixels of `feet`.
    pub fn location_on_face(&self, feet: Vec2, radius: f64) -> Option<NavLocation> {
        let near = self.faces_in(Aabb::at(feet).grown(Vec2::splat(radius)));
        let (distance, location) = self.nearest(near.map(|(id, it)| (id, it.points())), feet)?;
        (distance <= radius).then_some(location)
    }

    /// The range of x that the locations on `surface` have.
    pub fn extent(&self, surface: SurfaceId) -> Span {
        if let Some(face) = self.face(surface) {
            return Span::new(0.0, face.length * self.crawl_scale());
        }
        let x_of = |end| {
            self.location_at(surface, polyline::end(self.line(surface), end))
                .x
        };
        Span::new(x_of(-1.0), x_of(1.0))
    }

    pub(crate) fn face(&self, surface: SurfaceId) -> Option<&Face> {
        let index = surface.0.checked_sub(self.first_face())?;
        self.overlay.faces.all.get(index as usize)
    }

    /// Pixels that the walker walks in the time that it crawls one.
    pub(crate) fn crawl_scale(&self) -> f64 {
        self.walker.speed / self.walker.crawl_speed()
    }

    /// The bends of a face between two xs, in order from `from`. Other surfaces have none.
    pub(crate) fn face_corners(&self, from: NavLocation, to: f64) -> impl Iterator<Item = Vec2> {
        let scale = self.crawl_scale();
        let corners = (self.face(from.surface)).map(|it| it.corners(from.x / scale, to / scale));
        corners.into_iter().flatten().map(|(_, point)| point)
    }

    /// The faces whose bounds touch `area`.
    pub(crate) fn faces_in(&self, area: Aabb) -> impl Iterator<Item = (SurfaceId, &Face)> {
        let faces = &self.overlay.faces;
        let keys = (!faces.all.is_empty() && area.size().is_finite())
            .then(|| self.terrain.grid().keys_in(area));
        (keys.into_iter().flatten())
            .filter_map(|key| faces.by_chunk.get(&key))
            .flat_map(Clone::clone)
            .map(|index| {
                (
                    SurfaceId(self.first_face() + index),
                    &faces.all[index as usize],
                )
            })
            .filter(move |(_, face)| face.bounds.overlaps(area))
    }

    /// The face that a user means by `point`, unless a body on `floor` would be as near to it. The
    /// point may be where the feet are to go, or on the wall or ceiling itself.
    pub(super) fn face_for(&self, point: Vec2, floor: Option<NavLocation>) -> Option<NavLocation> {
        let walker = &self.walker;
        if !walker.crawls() || self.location_under(point).is_some() {
            return None;
        } else if let Some(location) = self.location_on_face(point, FLOOR_BIAS) {
            return Some(location);
        }
        let is_buried = self.terrain.is_occupied(point, walker.spec().mask);
        let reach = if is_buried { BURIED_REACH } else { GOAL_REACH } * walker.cell;
        let body = walker.outline.bounds();
        let gap = |feet: Vec2| body.plus(Aabb::at(feet)).distance_to(point);
        let to_beat = floor.map_or(reach, |it| reach.min(gap(self.position(it)) - FLOOR_BIAS));
        let area = Aabb::around([point - body.min, point - body.max]).grown(Vec2::splat(reach));
        // Each segment has a say, since the feet may be nearest to one and the body to another.
        let places = self.faces_in(area).flat_map(|(surface, face)| {
            (face.points().windows(2)).map(move |it| (surface, polyline::closest_point(it, point)))
        });
        let rank = |feet: Vec2| gap(feet) + 0.1 * feet.distance(point);
        let (surface, feet) = (places.filter(|it| gap(it.1) <= to_beat))
            .min_by(|a, b| rank(a.1).total_cmp(&rank(b.1)))?;
        Some(self.location_at(surface, feet))
    }

    /// The place nearest to `point` on the faces that are wanted, and how far off it is.
    pub(super) fn closest_face(
        &self,
        point: Vec2,
        is_wanted: impl Fn(SurfaceId) -> bool,
    ) -> Option<(f64, NavLocation)> {
        let mut best: Option<(f64, NavLocation)> = None;
        for (face, surface) in
            (self.overlay.faces.all.iter()).zip((self.first_face()..).map(SurfaceId))
        {
            let beats = |distance: f64| best.is_none_or(|it| distance < it.0);
            if beats(face.bounds.distance_to(point)) && is_wanted(surface) {
                let here = self.nearest([(surface, face.points())].into_iter(), point);
                best = here.filter(|it| beats(it.0)).or(best);
            }
        }
        best
    }

    pub(super) fn first_face(&self) -> u32 {
        self.floor_count() + self.overlay.surfaces.len() as u32
    }
}
