//! The preview for a flyer, which needs no graph: its body at each probe, and the flight between them.

use std::sync::Arc;

use surefoot_platformer::flight::{Airspace, Airways};
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::terrain::Terrain;
use surefoot_platformer::{CustomLink, Path};

use super::canvas::{self, BAD, Canvas, GOOD};
use crate::platformer::graph::Flyer;

/// Cells between the probes when they are first put down.
const PROBE_DISTANCE: f64 = 8.0;

/// The air that one kind of flyer has.
pub struct PreviewFlight {
    terrain: Arc<Terrain>,
    flyer: Flyer,
    air: Arc<Airspace>,
}

impl PreviewFlight {
    pub fn new(terrain: Arc<Terrain>, flyer: Flyer) -> Option<Self> {
        let closed = terrain.closed_zones(flyer.layers);
        let air = Airspace::with_closed_zones(terrain.clone(), flyer.spec.clone(), closed).ok()?;
        Some(Self {
            terrain,
            flyer,
            air: Arc::new(air),
        })
    }

    pub fn is_for(&self, terrain: &Arc<Terrain>, flyer: &Flyer) -> bool {
        Arc::ptr_eq(&self.terrain, terrain)
            && self.flyer == *flyer
            && terrain.closed_zones(flyer.layers) == self.air.closed_zones()
    }

    pub fn flyer(&self) -> &Flyer {
        &self.flyer
    }

    pub fn path(&self, [from, to]: [Vec2; 2], links: Arc<[CustomLink]>) -> Path {
        let cell = self.terrain.cell_size();
        let airways = Airways {
            air: self.air.clone(),
            links,
            speed: self.flyer.profile.fly_speed * cell,
            acceleration: self.flyer.profile.acceleration * cell,
        };
        airways.find_path(from, to, true)
    }

    pub fn first_probes(&self) -> [Vec2; 2] {
        let half = Vec2::X * PROBE_DISTANCE / 2.0 * self.terrain.cell_size();
        [canvas::center() - half, canvas::center() + half]
    }

    pub fn draw_body(&self, feet: Vec2, canvas: &mut Canvas) {
        let color = if self.air.fits(feet) { GOOD } else { BAD };
        let corners = self.flyer.spec.outline.points();
        let outline: Vec<Vec2> = corners
            .iter()
            .chain(corners.first())
            .map(|it| feet + *it)
            .collect();
        canvas.line(&outline, color);
    }
}
