//! What all that moves in a level is doing in one tick.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::geometry::{Aabb, Up, Vec2};
use crate::support::per_up::PerUp;

use super::running::Running;

/// Where a level's movers are in their cycles. The game sets it on each tick, and every terrain and
/// graph of that level shares it.
#[derive(Clone, Debug, Default)]
pub struct Clock(Option<Arc<Shared>>);

#[derive(Debug, Default)]
struct Shared {
    /// So that a level in which nothing moves takes no lock.
    is_set: AtomicBool,
    moment: Mutex<Option<(Arc<Moment>, PerUp<Moment>)>>,
}

/// The movers in one tick, after they have made that tick's move.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    /// Seconds of the game's time.
    pub now: f64,
    /// Seconds that this tick lasts.
    pub dt: f64,
    /// The most seconds that learning a cycle takes.
    pub patience: f64,
    /// Changes whenever a mover is learned or unlearned.
    pub epoch: u64,
    pub running: Vec<Running>,
    pub loose: Vec<Loose>,
}

/// Something that moves or has just moved, and whose cycle is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loose {
    /// What to keep clear of. Empty while it rests, and is terrain.
    pub area: Aabb,
    /// Its bounds.
    pub here: Aabb,
    /// All that it has been seen to cover.
    pub range: Aabb,
    pub layers: u32,
    /// Whether it may soon be learned, or come to rest.
    pub is_pending: bool,
}

/// A level is the same level at any time.
impl PartialEq for Clock {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Clock {
    /// One that can be set. The default one never has a moment.
    pub fn started() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn set(&self, moment: Moment) {
        let Some(shared) = &self.0 else { return };
        let is_set = !moment.running.is_empty() || !moment.loose.is_empty();
        *shared.moment.lock().unwrap_or_else(PoisonError::into_inner) =
            is_set.then(|| (Arc::new(moment), PerUp::default()));
        shared.is_set.store(is_set, Ordering::Relaxed);
    }

    /// In the frame of `up`. `None` while nothing moves.
    pub fn moment(&self, up: Up) -> Option<Arc<Moment>> {
        let shared = self
            .0
            .as_ref()
            .filter(|it| it.is_set.load(Ordering::Relaxed))?;
        let set = shared.moment.lock().unwrap_or_else(PoisonError::into_inner);
        let (moment, turned) = set.as_ref()?;
        Some(if up.is_upright() {
            moment.clone()
        } else {
            turned.get(up, || moment.turned(up))
        })
    }
}

impl Moment {
    /// `None` if the mover with this serial has left its cycle.
    pub(crate) fn find(&self, serial: u64) -> Option<&Running> {
        self.running.iter().find(|it| it.mover.serial == serial)
    }

    /// Whether a body that fills `body` is in the way of something whose cycle is not known.
    pub(crate) fn is_at_risk(&self, body: Aabb, mask: u32) -> bool {
        // What is level with the floor is in nobody's way.
        let body = Aabb {
            max: body.max - Vec2::Y * 0.2,
            ..body
        };
        (self.loose.iter()).any(|it| it.layers & mask != 0 && it.area.overlaps(body))
    }

    /// Whether anything ever comes to a body that fills `body`.
    pub(crate) fn is_exposed(&self, body: Aabb, mask: u32) -> bool {
        self.running
            .iter()
            .any(|it| it.mover.ever_touches(body, mask))
            || self.is_at_risk(body, mask)
    }
}
