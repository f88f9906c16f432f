//! Thousands of walkers after one target, each of which is little more than a place on the graph.
//!
//! One search from the target tells them all their way. They walk in [`lanes`], which keep them apart,
//! and play back each link's [`track`]. Only one that is thrown, or that has to time its way among
//! movers, has a motor for a while: see [`loose`].

mod guide;
mod lanes;
mod loose;
mod marching;
mod member;
mod nearby;
mod spacing;
#[cfg(test)]
mod tests;
mod track;

use std::sync::Arc;

use crate::agent::{Map, Tick};
use crate::geometry::Vec2;
use crate::graph::Graph;
use crate::{NavigationLayers, limits};

use guide::Guide;
use marching::March;
pub use member::Member;
use nearby::Nearby;

/// The share of `reach_distance`, and the pixels, by which a walker must leave it to reach it again.
const REARM_SHARE: f64 = 1.1;
const REARM_MARGIN: f64 = 1.0;

/// What the game has set. The lengths are finite, and in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct SwarmSettings {
    pub layers: NavigationLayers,
    pub spacing: f64,
    pub reach_distance: f64,
    /// Where to go while the ticks have no target.
    pub point: Option<Vec2>,
}

/// What has happened to the walker with this id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwarmEvent {
    Reached(u64),
    /// It is in a hazard or under the level. The caller is to remove it.
    Fell(u64),
}

/// The walkers, and what they share.
#[derive(Default)]
pub struct Swarm {
    pub settings: SwarmSettings,
    /// In the order of their ids. Those that have been removed stay until the next tick.
    members: Vec<Member>,
    removed: usize,
    last_id: u64,
    guide: Option<Guide>,
    march: March,
    nearby: Nearby,
    events: Vec<SwarmEvent>,
}

impl Swarm {
    pub fn new(settings: SwarmSettings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    /// The new walker's id, which is above 0, or `None` if there are as many as there may be.
    pub fn add(&mut self, feet: Vec2) -> Option<u64> {
        if self.members.len() >= 2 * limits::MAX_WALKERS {
            self.sweep();
        }
        (self.len() < limits::MAX_WALKERS).then(|| {
            self.last_id += 1;
            self.members.push(Member::new(self.last_id, feet));
            self.nearby.forget();
            self.last_id
        })
    }

    /// Says whether there was such a walker.
    pub fn remove(&mut self, id: u64) -> bool {
        let index = self.index_of(id);
        if let Some(index) = index {
            self.members[index].remove();
            self.removed += 1;
        }
        index.is_some()
    }

    pub fn clear(&mut self) {
        *self = Self {
            last_id: self.last_id,
            ..Self::new(self.settings)
        };
    }

    pub fn len(&self) -> usize {
        self.members.len() - self.removed
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, id: u64) -> Option<&Member> {
        Some(&self.members[self.index_of(id)?])
    }

    /// In the order of their ids.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|it| !it.is_removed())
    }

    /// The ids of those whose feet are in the circle, in order.
    pub fn within(&mut self, center: Vec2, radius: f64) -> Vec<u64> {
        self.nearby.within(&self.members, center, radius)
    }

    /// Throws a walker, which does not steer for `seconds`. Says whether there was such a walker.
    pub fn knock_back(&mut self, id: u64, velocity: Vec2, seconds: f64) -> bool {
        let index = self.index_of(id);
        if let Some(index) = index {
            self.members[index].knock_back(velocity, seconds);
        }
        index.is_some()
    }

    /// Moves every walker. With no graph they stay where they are.
    pub fn step(&mut self, tick: &Tick) {
        self.sweep();
        let Map::Ready(graph) = tick.map else { return };
        if self.members.is_empty() {
            self.guide = None;
            return;
        }
        self.nearby.forget();
        self.notice_graph(graph);
        let Some(guide) = &mut self.guide else { return };
        guide.update(tick, self.settings.point, self.members.len());
        let (members, events) = (&mut self.members, &mut self.events);
        (self.march).step(members, guide, tick, self.settings.spacing, events);
        self.notice_arrivals();
    }

    pub fn take_events(&mut self) -> Vec<SwarmEvent> {
        std::mem::take(&mut self.events)
    }

    /// The links that lead to the target, each as the feet along it.
    pub fn ways(&self) -> impl Iterator<Item = (crate::LinkKind, Vec<Vec2>)> {
        self.guide.iter().flat_map(Guide::ways)
    }

    fn index_of(&self, id: u64) -> Option<usize> {
        let index = self.members.binary_search_by_key(&id, Member::id).ok();
        index.filter(|it| !self.members[*it].is_removed())
    }

    fn sweep(&mut self) {
        if std::mem::take(&mut self.removed) > 0 {
            self.members.retain(|it| !it.is_removed());
            self.nearby.forget();
        }
    }

    /// Puts the walkers on another graph, or on the same one with other zones closed.
    fn notice_graph(&mut self, graph: &Arc<Graph>) {
        let layers = self.settings.layers;
        if self
            .guide
            .as_ref()
            .is_some_and(|it| it.is_for(graph, layers))
        {
            return;
        }
        let mut old = self.guide.take();
        let guide = Guide::new(graph, layers, old.as_mut());
        if let Some(old) = old {
            member::transfer(&mut self.members, &old, &guide);
        }
        self.march.start_afresh();
        self.guide = Some(guide);
    }

    fn notice_arrivals(&mut self) {
        let target = self.guide.as_ref().and_then(|it| it.reach_point);
        let near = self.settings.reach_distance;
        let limits = [near, near * REARM_SHARE + REARM_MARGIN].map(|it| it * it);
        for member in &mut self.members {
            let limit = limits[usize::from(member.has_reached)];
            let is_near = target.is_some_and(|it| it.distance_squared(member.feet()) <= limit);
            if is_near && !member.has_reached {
                self.events.push(SwarmEvent::Reached(member.id()));
            }
            member.has_reached = is_near;
        }
    }
}
