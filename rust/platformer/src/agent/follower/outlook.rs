//! What the follower has still to do, as a path for users.

use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};
use crate::plan::Path;
use crate::terrain::PlatformState;
use crate::traversal::LinkKind;

use super::{PathFollower, Phase};

impl PathFollower {
    /// Where the arc in progress ends.
    pub fn landing(&self) -> Option<Vec2> {
        self.maneuver()?.remaining()?.0.last().copied()
    }

    /// See [`crate::plan::Route::comes_near`].
    pub fn comes_near(&self, zone: u32) -> bool {
        (self.plan.as_ref()).is_some_and(|(route, at)| route.comes_near(*at, zone))
    }

    /// Where a climber or a crawler is, or where a rider will be when its platform is next docked.
    pub fn next_footing(
        &self,
        graph: &Graph,
        platforms: &[PlatformState],
        feet: Vec2,
    ) -> Option<NavLocation> {
        let Phase::Aboard(rider) = &self.phase else {
            let on_ladder = || self.rung(feet).and_then(|_| graph.location_on_ladder(feet));
            return self.location_held(graph).or_else(on_ladder);
        };
        let deck = platforms.iter().find(|deck| deck.id == rider.platform)?;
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
            Phase::OnLink(kind, maneuver) => match maneuver.remaining() {
                Some(([points @ .., _], duration)) => {
                    let count = if every_tick {
                        points.len()
                    } else {
                        points.len().min(1)
                    };
                    return path.after(*kind, &points[..count], duration);
                }
                Some(([], _)) | None => (*kind, 0.0),
            },
            Phase::Climbing if self.grip.is_some() => return path,
            Phase::Climbing => (LinkKind::Climb, 0.0),
            Phase::Aboard(rider) => (LinkKind::Ride, rider.ride_left.max(0.0)),
            Phase::Free | Phase::Walking(_) | Phase::Resting | Phase::Homing(_) => return path,
        };
        let mut path = path.after(kind, &[feet], seconds);
        if !every_tick {
            path.join_parts();
        }
        path
    }
}
