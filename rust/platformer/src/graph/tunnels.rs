//! The low surfaces of a graph, on which a walker must crouch.

use crate::motor::Body;

use super::{Graph, SurfaceId};

impl Graph {
    /// Whether the walker can only crouch on it.
    pub fn is_low(&self, surface: SurfaceId) -> bool {
        self.has_low_surfaces
            && self.homes.get(surface.0 as usize).is_some_and(|chunk| {
                let index = surface.0 - self.first_surface[*chunk as usize];
                self.chunks[*chunk as usize].floors.is_low(index)
            })
    }

    /// Pixels a second along `surface`.
    pub(crate) fn speed_on(&self, surface: SurfaceId) -> f64 {
        self.walker.in_stance(self.is_low(surface)).speed
    }

    /// Whether a body that can crouch has to, where it is now.
    pub(crate) fn is_too_low_for(&self, body: &Body) -> bool {
        self.walker.crouch.as_ref().is_some_and(|crouch| {
            match body
                .on_floor
                .then(|| self.location_under(body.feet))
                .flatten()
            {
                Some(location) => self.is_low(location.surface),
                None => !crouch.has_headroom(&self.terrain, body.feet),
            }
        })
    }
}
