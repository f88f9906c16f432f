use crate::geometry::{Span, Vec2};
use crate::traversal::contract::{LinkKind, Traverse};
use crate::traversal::maneuver::Maneuver;
use crate::walker::Walker;

/// Onto a moving deck, off one, or from one to another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leap {
    /// One way that it can go, which is what is drawn. The way that it does go depends on the time.
    pub kind: LinkKind,
    pub example: Box<[Vec2]>,
    /// Where the feet leave what they start on, if they walk off it.
    pub edges: Span,
    pub is_from_one_way: bool,
}

impl Traverse for Leap {
    fn kind(&self) -> LinkKind {
        self.kind
    }

    fn duration(&self, _: [Vec2; 2], walker: &Walker) -> f64 {
        (self.example.len() - 1) as f64 * walker.dt
    }

    /// The follower starts a leap itself, on the course that was timed for it.
    fn begin(&self, _: [Vec2; 2], _: &Walker) -> Option<Box<dyn Maneuver>> {
        None
    }

    fn track(&self, _: [Vec2; 2], _: &Walker) -> Vec<Vec2> {
        self.example.to_vec()
    }
}
