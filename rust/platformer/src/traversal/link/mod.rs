//! Ways that the bake cannot see, and that the user has drawn: a teleporter, a door, a rope.
//!
//! They are in no chunk and no asset. [`crate::Graph::with_links`] lays them over a baked graph.

mod find;
mod passage;

pub use passage::{Passage, Transport};

use serde::{Deserialize, Serialize};

use crate::NavigationLayers;
use crate::geometry::Vec2;
use crate::limits;
use crate::settings::{ABOVE_ZERO, Sanitizer, Settings, ZERO_OR_MORE, check_ranges};
use crate::terrain::{NoFloor, Terrain};

/// One link, as the user has placed it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CustomLink {
    pub id: u64,
    pub start: Vec2,
    pub end: Vec2,
    pub settings: LinkSettings,
}

/// In pixels and seconds. The addon's `NavLink2D` documents each field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkSettings {
    pub transport: Transport,
    pub bidirectional: bool,
    pub cost: f64,
    pub speed: f64,
    pub timeout: f64,
    pub enabled: bool,
    pub layers: u32,
}

/// Why no walker can use a link. It names the end.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum LinkFault {
    #[error("its {0} is not a finite position near the level. Move it onto a floor")]
    Nowhere(&'static str),
    #[error("its {0} is inside the terrain, so no agent can use it. Move it onto a floor")]
    Buried(&'static str),
    #[error("its {0} has no floor below it, so no walker can use it. Move it onto a floor")]
    NoFloor(&'static str),
    #[error("its {0} is over a hazard, so no walker can use it. Move it onto a safe floor")]
    Hazard(&'static str),
}

impl Default for LinkSettings {
    fn default() -> Self {
        Self {
            transport: Transport::Teleport,
            bidirectional: true,
            cost: 0.5,
            speed: 120.0,
            timeout: 10.0,
            enabled: true,
            layers: NavigationLayers::default().0,
        }
    }
}

impl Settings for LinkSettings {
    fn sanitize(&mut self, sanitizer: &mut Sanitizer) {
        check_ranges!(sanitizer, self, cost: ZERO_OR_MORE, speed: ABOVE_ZERO, timeout: ABOVE_ZERO);
    }
}

impl CustomLink {
    pub fn is_open_to(&self, layers: NavigationLayers) -> bool {
        self.settings.enabled && self.settings.layers & layers.0 != 0
    }

    /// What is wrong with its ends, whatever the body.
    pub fn fault(&self, terrain: &Terrain, mask: u32) -> Option<LinkFault> {
        let mut ends = [("start", self.start), ("end", self.end)].into_iter();
        ends.find_map(|(name, point)| fault_at(name, terrain.up().to_frame(point), terrain, mask))
    }

    /// One for each direction, between the places that `snap` finds for its ends.
    pub(crate) fn passages<Place: Copy>(
        &self,
        snap: impl Fn(Vec2) -> Option<(Vec2, Place)>,
    ) -> Vec<(Passage, [Place; 2])> {
        let snap = |point: Vec2| is_in_range(point).then(|| snap(point)).flatten();
        let Some((start, end)) = snap(self.start).zip(snap(self.end)) else {
            return Vec::new();
        };
        let settings = self.settings.sanitized().0;
        let ways = [(start, end), (end, start)].into_iter();
        ways.take(1 + usize::from(settings.bidirectional))
            .map(|((from, entry), (to, exit))| {
                (
                    Passage {
                        link: self.id,
                        from,
                        to,
                        settings,
                    },
                    [entry, exit],
                )
            })
            .collect()
    }
}

fn is_in_range(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(limits::MAX_COORDINATE)).all()
}

fn fault_at(name: &'static str, point: Vec2, terrain: &Terrain, mask: u32) -> Option<LinkFault> {
    if !is_in_range(point) {
        return Some(LinkFault::Nowhere(name));
    }
    match terrain.floor_for(point, mask) {
        Ok(floor) => terrain
            .is_hazard_at(floor - Vec2::Y)
            .then_some(LinkFault::Hazard(name)),
        Err(NoFloor::Buried) => Some(LinkFault::Buried(name)),
        Err(NoFloor::Void) => Some(LinkFault::NoFloor(name)),
    }
}
