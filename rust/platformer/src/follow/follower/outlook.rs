//! What the follower has still to do, as a path for users.

use crate::geometry::Vec2;
use crate::graph::{Graph, LinkKind, NavLocation, PlatformState};
use crate::plan::Path;

use super::{PathFollower, Phase};

impl PathFollower {
    /// Where the arc in progress ends.
    pub fn landing(&self) -> Option<Vec2> {
        match &self.phase {
            Phase::Flying(flight) => Some(flight.end()),
            _ => None,
        }
    }

    /// Where a climber is, or where a rider will be when its platform is next docked.
    pub fn next_footing(
        &self,
        graph: &Graph,
        platforms: &[PlatformState],
        feet: Vec2,
    ) -> Option<NavLocation> {
        let id = match &self.phase {
            Phase::Climbing(_) => return graph.location_on_ladder(feet),
            Phase::Aboard(rider) => rider.platform,
            _ => return None,
        };
        let deck = platforms.iter().find(|deck| deck.id == id)?;
        let docked = PlatformState {
            docking: deck.docking.or_else(|| graph.next_docking(deck)),
            ..*deck
        };
        graph.location_docked(&docked, feet.x - deck.top_center.x)
    }

    /// What is left of the route, from where the walker stands or is about to land or to dock.
    pub fn path(&self, platforms: &[PlatformState], every_tick: bool) -> Option<Path> {
        let (route, at) = self.plan.as_ref()?;
        let mut path = route.path(*at, every_tick);
        if let Some((platform, stop)) = route.graph.platform_of(at.surface)
            && route.graph.is_aboard(at.surface)
            && let Some(deck) = platforms.iter().find(|deck| deck.id == platform.id)
        {
            let shift = deck.top_center - platform.stops[stop];
            path.points.iter_mut().for_each(|point| *point += shift);
        }
        Some(path)
    }

    /// `path` with the rest of the arc, climb or ride in progress put before it.
    pub fn with_lead_in(&self, path: Path, feet: Vec2, every_tick: bool) -> Path {
        let (kind, seconds) = match &self.phase {
            Phase::Flying(flight) => {
                let (points, duration) = flight.rest();
                let count = if every_tick {
                    points.len()
                } else {
                    points.len().min(1)
                };
                return path.after(flight.kind, &points[..count], duration);
            }
            Phase::Climbing(_) => (LinkKind::Climb, 0.0),
            Phase::Crossing(_) => (LinkKind::Ride, 0.0),
            Phase::Aboard(rider) => (LinkKind::Ride, rider.ride_left.max(0.0)),
            _ => return path,
        };
        let mut path = path.after(kind, &[feet], seconds);
        if !every_tick {
            path.join_parts();
        }
        path
    }
}
