//! When a crawler takes hold of a wall or a ceiling, or loses it, other than on its route.

use crate::agent::tick::{Map, Tick};
use crate::geometry::Vec2;
use crate::motor::Body;

use super::WalkingAgent;

/// Cells from a wall or a ceiling within which a crawler that is put there holds on.
const PLACING_REACH: f64 = 0.25;

impl WalkingAgent {
    /// Points away from the wall or ceiling that it is crawling on, in the world.
    pub fn face_normal(&self) -> Option<Vec2> {
        let normal = self.locomotion.follower.face_normal();
        normal.map(|it| self.up.to_world(it))
    }

    /// Makes a crawler fall from its wall or ceiling.
    pub fn lose_grip(&mut self) {
        self.locomotion.is_airborne |= self.face_normal().is_some();
        self.locomotion.follower.lose_grip();
    }

    /// Whether it is a crawler that is to stay where it was put until a bake tells if it has a hold there.
    pub fn awaits_hold(&self, body: &Body, tick: &Tick) -> bool {
        matches!(tick.map, Map::Baking)
            && tick.walker.crawls()
            && !self.locomotion.has_been_placed
            && !body.on_floor
            && body.velocity == Vec2::ZERO
    }

    /// Has a crawler that has just been put by a wall or a ceiling stay there.
    pub(super) fn notice_placing(&mut self, body: &Body, tick: &Tick) {
        if let Some(graph) = tick.map.graph()
            && !std::mem::replace(&mut self.locomotion.has_been_placed, true)
            && body.velocity == Vec2::ZERO
            && self.locomotion.follower.is_free()
        {
            let reach = PLACING_REACH * tick.walker.cell;
            self.locomotion.follower.take_hold(graph, body, reach);
        }
    }

    /// Has a crawler that is wedged with no floor under it take hold of a side. Says whether it has.
    pub(super) fn crawl_free(&mut self, body: &Body, tick: &Tick) -> bool {
        let graph = tick.map.graph().filter(|_| !self.is_suspended());
        graph
            .is_some_and(|it| (self.locomotion.follower).take_hold(it, body, tick.walker.footing()))
    }
}
