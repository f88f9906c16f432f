//! Where routes come from.

mod nav_mesh;
mod readiness;
mod reply;
mod search;
mod stitcher;

pub use nav_mesh::NavMeshPathProvider;
pub use reply::Reply;
use surefoot_topdown::space::Vec3;

/// A provider's answer. No points means no path.
#[derive(Default)]
pub struct Path {
    pub points: Vec<Vec3>,
    pub reaches_goal: bool,
}

impl Path {
    pub fn straight(from: Vec3, to: Vec3) -> Self {
        Self {
            points: vec![from, to],
            reaches_goal: true,
        }
    }
}
