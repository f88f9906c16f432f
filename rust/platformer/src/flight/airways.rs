//! The paths of one flyer, as users see them.

use std::sync::Arc;

use crate::geometry::Vec2;
use crate::{LinkKind, Path};

use super::Airspace;

/// Where a flyer can go, and how fast.
#[derive(Clone, Debug)]
pub struct Airways {
    pub air: Arc<Airspace>,
    /// Pixels a second.
    pub speed: f64,
}

impl Airways {
    pub fn find_path(&self, from: Vec2, to: Vec2, accept_partial: bool) -> Path {
        let mut points = Vec::new();
        let is_complete = self.air.find_path(from, to, accept_partial, &mut points);
        as_path(points, is_complete, self.speed)
    }
}

pub(super) fn as_path(points: Vec<Vec2>, is_complete: bool, speed: f64) -> Path {
    let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    Path {
        kinds: vec![LinkKind::Walk; points.len().saturating_sub(1)],
        duration: length / speed,
        points,
        is_complete,
    }
}
