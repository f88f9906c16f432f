use pathfinding::prelude::bfs_reach;

use crate::graph::{Graph, SurfaceId};

impl Graph {
    /// `from`, and every surface that links lead to from it, the fewest links away first.
    pub fn reachable(&self, from: SurfaceId) -> impl Iterator<Item = SurfaceId> {
        bfs_reach(from, |surface| {
            self.exits(*surface).map(|link| self.link_windows(link).2)
        })
    }
}
