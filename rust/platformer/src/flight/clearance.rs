//! Where one flying body fits, asked of the terrain itself.

use std::sync::Arc;

use crate::geometry::{Aabb, Convex, Vec2};
use crate::terrain::{Kind, MAX_MARGIN, Piece, Probe, Terrain};

use super::zones::AirZones;

/// Pixels that a path keeps from the terrain. Godot holds a body 0.08 px from what it touches.
const PATH_MARGIN: f64 = 0.2;
/// The same for a body that drifts off its path, which must be less for the path itself to pass.
const DRIFT_MARGIN: f64 = 0.1;
/// Pixels more from a hazard, where a graze is not put right by sliding.
const HAZARD_MARGIN: f64 = 1.0;
/// Pixels past the margin to which a body is moved out of the terrain, or stopped short of it.
const SPARE: f64 = 0.03;
const MAX_PUSHES: usize = 6;

/// Everything about a body that decides where it can fly.
#[derive(Clone, Debug, PartialEq)]
pub struct AirSpec {
    /// In pixels, about the feet.
    pub outline: Convex,
    pub mask: u32,
    pub passes_one_way: bool,
}

/// Positions are the body's feet.
#[derive(Debug)]
pub(super) struct Clearance {
    /// With closed zones as hazards.
    pub terrain: Arc<Terrain>,
    pub zones: AirZones,
    pub spec: AirSpec,
    probe: Probe,
    /// From the feet.
    pub center: Vec2,
}

impl Clearance {
    pub fn new(terrain: Arc<Terrain>, spec: AirSpec, closed: Vec<u32>) -> Self {
        let zones = AirZones::new(terrain, &spec.outline, closed);
        Self {
            terrain: zones.hazardous_terrain(),
            zones,
            probe: Probe::of(&spec.outline),
            center: spec.outline.bounds().center(),
            spec,
        }
    }

    /// The size of the gap that it needs.
    pub fn room(&self) -> Vec2 {
        self.probe.extent(PATH_MARGIN) * 2.0
    }

    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        !self.is_blocked(from, to, PATH_MARGIN)
    }

    pub fn can_drift(&self, from: Vec2, to: Vec2) -> bool {
        !self.is_blocked(from, to, DRIFT_MARGIN)
    }

    /// Like [`Self::is_clear`], for a body that is in a hazard already.
    pub fn can_escape(&self, from: Vec2, to: Vec2) -> bool {
        let margin = |piece: &Piece| piece.kind.stops(self.spec.passes_one_way).then_some(0.0);
        let line = (from + self.center, to + self.center);
        (self
            .terrain
            .sweep(&self.probe, line, self.spec.mask, margin))
        .is_none()
    }

    /// How far it gets on the way from `from` to `to`.
    pub fn advance(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.sweep(from, to, PATH_MARGIN + SPARE / 2.0)
            .map_or(to, |share| from.lerp(to, share))
    }

    /// `at`, moved the short way out of whatever is too near.
    pub fn pushed_out(&self, mut at: Vec2) -> Option<Vec2> {
        for _ in 0..MAX_PUSHES {
            let pushes = (self.obstacles_in(Aabb::at(at)))
                .filter_map(|piece| self.way_out(piece, at))
                .filter(|push| push.length() > SPARE / 4.0);
            match pushes.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())) {
                Some(push) => at += push,
                None => return Some(at),
            }
        }
        None
    }

    /// The pieces that may be in its way while it is in `area`.
    pub fn obstacles_in(&self, area: Aabb) -> impl Iterator<Item = &Piece> {
        let area = area.plus(Aabb::at(self.center).grown(self.probe.extent(MAX_MARGIN)));
        (self.terrain.pieces_in(area, self.spec.mask)).filter(|it| self.margin(it, 0.0).is_some())
    }

    /// The box outside which it does not touch `piece`.
    pub fn shadow(&self, piece: &Piece) -> Aabb {
        let margin = self.margin(piece, PATH_MARGIN).unwrap_or_default();
        (piece.shape.bounds()).plus(Aabb::at(-self.center).grown(self.probe.extent(margin)))
    }

    pub fn touches(&self, piece: &Piece, from: Vec2, to: Vec2) -> bool {
        self.margin(piece, PATH_MARGIN).is_some_and(|margin| {
            let (from, to) = (from + self.center, to + self.center);
            self.probe.touch(&piece.shape, from, to, margin).is_some()
        })
    }

    pub fn way_out(&self, piece: &Piece, at: Vec2) -> Option<Vec2> {
        let margin = self.margin(piece, PATH_MARGIN + SPARE)?;
        self.probe.way_out(&piece.shape, at + self.center, margin)
    }

    fn is_blocked(&self, from: Vec2, to: Vec2, margin: f64) -> bool {
        let line = (from + self.center, to + self.center);
        let margin = |piece: &Piece| self.margin(piece, margin);
        (self.terrain).is_touched_along(&self.probe, line, self.spec.mask, margin)
    }

    fn sweep(&self, from: Vec2, to: Vec2, margin: f64) -> Option<f64> {
        let line = (from + self.center, to + self.center);
        (self.terrain).sweep(&self.probe, line, self.spec.mask, |it| {
            self.margin(it, margin)
        })
    }

    fn margin(&self, piece: &Piece, margin: f64) -> Option<f64> {
        match piece.kind {
            Kind::Hazard | Kind::Spring { .. } => Some(margin + HAZARD_MARGIN),
            kind => kind.stops(self.spec.passes_one_way).then_some(margin),
        }
    }
}
