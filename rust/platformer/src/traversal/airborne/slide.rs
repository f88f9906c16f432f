use crate::geometry::Vec2;
use crate::traversal::contract::{LinkKind, Traverse};
use crate::traversal::inertia::Tumble;
use crate::traversal::maneuver::Maneuver;
use crate::walker::Walker;

use super::playback::ArcPlayback;

/// Down a face too steep to stand on: the feet at every tick.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Slide(pub Box<[Vec2]>);

impl Traverse for Slide {
    fn kind(&self) -> LinkKind {
        LinkKind::Fall
    }

    fn duration(&self, _: [Vec2; 2], walker: &Walker) -> f64 {
        (self.0.len() - 1) as f64 * walker.dt
    }

    fn begin(&self, ends: [Vec2; 2], walker: &Walker) -> Option<Box<dyn Maneuver>> {
        if walker.is_by_input() {
            return Some(Box::new(Tumble::new(self.track(ends, walker), walker)));
        }
        Some(Box::new(ArcPlayback::new(self.track(ends, walker), walker)))
    }

    fn track(&self, _: [Vec2; 2], _: &Walker) -> Vec<Vec2> {
        self.0.to_vec()
    }
}
