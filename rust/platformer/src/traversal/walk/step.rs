use crate::geometry::Vec2;
use crate::traversal::contract::{LinkKind, Traverse};
use crate::traversal::maneuver::Maneuver;
use crate::walker::Walker;

/// Walking on from the end of a surface, perhaps over a lip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step;

impl Traverse for Step {
    fn kind(&self) -> LinkKind {
        LinkKind::Walk
    }

    fn duration(&self, [start, end]: [Vec2; 2], walker: &Walker) -> f64 {
        (end.x - start.x).abs() / walker.speed
    }

    fn begin(&self, _: [Vec2; 2], _: &Walker) -> Option<Box<dyn Maneuver>> {
        None
    }
}
