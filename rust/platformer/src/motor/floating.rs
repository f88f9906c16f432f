//! Moves a flyer through the terrain with no engine, as a floating `move_and_slide` would.

use std::sync::Arc;

use crate::flight::Airspace;
use crate::geometry::{Aabb, Vec2};

use super::surroundings::{MAX_SLIDES, Surroundings, first_contact, moving_colliders};

/// A body with the flyer's outline, which slides along the terrain and the learned movers.
#[derive(Clone, Debug, Default)]
pub struct FloatingMotor {
    surroundings: Surroundings,
}

impl FloatingMotor {
    /// Where a move by `way` takes `feet`, and whether anything was in the way.
    pub fn fly(&mut self, mut feet: Vec2, mut way: Vec2, air: &Arc<Airspace>) -> (Vec2, bool) {
        let (terrain, spec) = (air.terrain(), air.spec());
        if self.surroundings.enter(air) && terrain.buries(&spec.outline, feet, spec.mask) {
            feet = air.place_near(feet).unwrap_or(feet);
        }
        let area = Aabb::at(feet).grown(Vec2::splat(way.length() + 1.0));
        let (moment, outline) = (terrain.moment(), &spec.outline);
        let moving = moving_colliders(area, terrain, moment.as_deref(), &[], outline, spec.mask);
        let mut colliders = (self.surroundings).near(area, terrain, outline, spec.mask, &moving);
        colliders.retain(|it| it.kind.stops(spec.passes_one_way) || it.kind.is_turned());
        for collider in &colliders {
            feet += collider.way_out(feet).unwrap_or_default();
        }
        for slide in 0..MAX_SLIDES {
            let Some(contact) = first_contact(colliders.iter().copied(), feet, way) else {
                return (feet + way, slide > 0);
            };
            feet += way * contact.share;
            way *= 1.0 - contact.share;
            way -= contact.normal * way.dot(contact.normal).min(0.0);
        }
        (feet, true)
    }

    /// For when the body has been put somewhere else.
    pub fn start_afresh(&mut self) {
        self.surroundings.forget();
    }
}
