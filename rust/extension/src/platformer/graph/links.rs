//! What `NavGraph2D` does about the links in its level: it hands them out, and warns of their ends.

use std::sync::{Arc, Weak};

use surefoot_platformer::CustomLink;
use surefoot_platformer::terrain::Terrain;

use super::{LinkTracker, NavGraph2D};
use crate::platformer::scene::link::NavLink2D;
use crate::support::warnings;

/// The links and the terrain that were last checked against each other.
#[derive(Default)]
pub struct LinkCheck {
    links: Option<Arc<[CustomLink]>>,
    terrain: Weak<Terrain>,
    /// The ids of those that have had their warning.
    warned: Vec<u64>,
}

impl NavGraph2D {
    pub fn links(&self) -> &Arc<LinkTracker> {
        &self.links
    }

    /// Warns of links that lead nowhere and draws them anew, if they or the terrain have changed.
    pub(super) fn check_links(&mut self) {
        let is_settled = self.is_baked && !self.cache.is_baking();
        let Some(terrain) = self.cache.terrain().filter(|_| is_settled).cloned() else {
            return;
        };
        let (links, check) = (self.links.all(), &mut self.link_check);
        let is_same = links.as_ref().map(Arc::as_ptr) == check.links.as_ref().map(Arc::as_ptr);
        if is_same && (links.is_none() || check.terrain.as_ptr() == Arc::as_ptr(&terrain)) {
            return;
        }
        let all = links.as_deref().unwrap_or_default();
        let frames = self.cache.frames_of(&terrain);
        check.warned.retain(|id| all.iter().any(|it| it.id == *id));
        for link in all.iter().filter(|it| it.settings.enabled) {
            if !check.warned.contains(&link.id) && warn_of(link, &frames, self.collision_mask.0) {
                check.warned.push(link.id);
            }
        }
        (check.links, check.terrain) = (links, Arc::downgrade(&terrain));
        if !is_same {
            self.redraw();
        }
    }
}

/// Warns if `link` has an end that is of no use in any of `frames`, and says whether it has.
pub(super) fn warn_of(link: &CustomLink, frames: &[Arc<Terrain>], mask: u32) -> bool {
    let faults = frames.iter().map(|terrain| link.fault(terrain, mask));
    let fault =
        (faults.reduce(|first, other| other.and(first)).flatten()).zip(NavLink2D::of(link.id));
    fault
        .map(|(fault, node)| warnings::warn(&node.upcast(), fault))
        .is_some()
}
