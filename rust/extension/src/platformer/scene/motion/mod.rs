//! Nodes that move or switch on and off. Each is watched from tick to tick, and is terrain while it
//! rests, left out while it moves, and a mover once its cycle is known.

mod animation;
mod pose;
mod watch;

use godot::classes::{AnimatableBody2D, AnimationPlayer, Area2D, Engine};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::geometry::Transform;
use surefoot_platformer::mover::{Clock, FRAME, Moment, Mover, patience};
use surefoot_platformer::terrain::Level;

use super::{LevelPart, Role, ScanSettings};
use animation::Playback;
use watch::Watch;

/// Seconds in which a frame that came late is forgotten, by half.
const JITTER_MEMORY: f64 = 1.0;
/// Seconds: the latest that a mover may be and still be in its cycle.
const MAX_JITTER: f64 = 0.25;
/// Seconds between two bakes for things that have started or stopped.
const BAKE_INTERVAL: f64 = 0.08;

/// Remembers from one scan to the next what has moved, and how.
#[derive(Default)]
pub struct MotionTracker {
    /// Where each node was when it was last read, and how it was switched.
    seen: FxHashMap<InstanceId, (Option<Transform>, u8)>,
    watches: FxHashMap<InstanceId, Watch>,
    players: FxHashMap<InstanceId, Playback>,
    clock: Option<Clock>,
    time: Time,
    epoch: u64,
    /// Seconds: the longest cycle that is learned. Zero learns none.
    longest: f64,
    /// Something has started, stopped or been learned since the level was last read.
    is_bake_due: bool,
    read_at: f64,
    /// The node that was last judged has just been found somewhere else.
    is_undecided: bool,
}

/// The game's time, as the watched nodes keep it.
#[derive(Clone, Copy, Default)]
struct Time {
    now: f64,
    /// The length of the last tick.
    delta: f64,
    /// Seconds by which what the idle step drives may be early or late.
    jitter: f64,
    /// The last frame, and the time of its first tick.
    frame: (u64, f64),
}

impl MotionTracker {
    /// Takes all that it knows, and leaves one with the same clock.
    pub fn lend(&mut self) -> Self {
        let clock = Some(self.clock.get_or_insert_with(Clock::started).clone());
        std::mem::replace(
            self,
            Self {
                clock,
                ..Self::default()
            },
        )
    }

    /// Begins a reading of the whole level, and gives the clock to put in it.
    pub(super) fn begin_scan(&mut self, source: &ScanSettings) -> Clock {
        self.longest = source.longest_cycle;
        self.seen.retain(|id, _| id.lookup_validity());
        self.players.retain(|id, _| id.lookup_validity());
        (self.is_bake_due, self.read_at) = (false, self.time.now);
        self.clock.clone().unwrap_or_default()
    }

    pub(super) fn end_scan(&mut self) {
        self.publish(self.time.delta);
    }

    /// Whether anything needs [`Self::tick`].
    pub fn is_watching(&self) -> bool {
        !self.watches.is_empty() || self.is_bake_due
    }

    /// Counts all that is not learned as terrain again.
    pub fn forget_unlearned(&mut self) {
        self.watches.retain(|_, watch| watch.mover().is_some());
        self.seen.retain(|id, _| self.watches.contains_key(id));
    }

    /// Forgets the level.
    pub fn clear(&mut self) {
        self.watches.clear();
        self.publish(0.0);
        *self = Self::default();
    }

    /// The cycle of `node`, and its period as it is kept now, if it has been learned.
    pub fn period_of(&self, node: InstanceId) -> Option<f64> {
        self.watches.get(&node)?.period()
    }

    /// The nodes whose cycles have been learned since the last call, and are among `baked`.
    pub fn take_learned(&mut self, baked: &[std::sync::Arc<Mover>]) -> Vec<InstanceId> {
        let news = self
            .watches
            .iter_mut()
            .filter_map(|(id, watch)| watch.take_news(baked).then_some(*id));
        let mut news: Vec<InstanceId> = news.collect();
        news.sort_unstable();
        news
    }

    /// Looks at every watched node, before any has had this tick's turn, and says whether the level
    /// should be baked again. `idle_delta` is the length of the last frame.
    pub fn tick(&mut self, delta: f64, idle_delta: f64) -> bool {
        self.time.advance(delta, idle_delta);
        let (time, longest, players) = (self.time, self.longest, &self.players);
        let (mut has_changed, mut is_new_epoch) = (false, false);
        self.watches.retain(|id, watch| {
            let before = watch.status().clone();
            let mover = watch.mover().cloned();
            let is_kept = watch.tick(time.now, time.jitter, longest, |reader| {
                forecast(players, *id, reader, time.delta)
            });
            is_new_epoch |= mover.as_ref() != watch.mover().filter(|_| is_kept);
            has_changed |= before != *watch.status();
            is_kept
        });
        self.epoch += u64::from(is_new_epoch);
        self.is_bake_due |= has_changed;
        self.publish(delta);
        // What an animation drives is in the graph before anybody has gone far.
        let is_urgent = is_new_epoch && time.now < BAKE_INTERVAL;
        self.is_bake_due && (is_urgent || time.now - self.read_at >= BAKE_INTERVAL)
    }

    /// What `node` adds to the level, given that it has just been read as `part`. The watcher, which
    /// looks at even intervals, also says what it was `baked` as.
    pub(super) fn judge(
        &mut self,
        node: &Gd<Node>,
        part: LevelPart,
        baked: Option<&LevelPart>,
        source: &ScanSettings,
    ) -> LevelPart {
        // In the editor, it is the user who moves things.
        if !node.is_instance_valid() || Engine::singleton().is_editor_hint() {
            return part;
        }
        let id = node.instance_id();
        self.longest = source.longest_cycle;
        if let Ok(player) = node.clone().try_cast::<AnimationPlayer>() {
            self.look_at_player(&player, source);
            return part;
        }
        if self
            .watches
            .get(&id)
            .is_some_and(|watch| watch.role() != source.role_of(node))
        {
            self.drop_watch(id);
        }
        if !self.watches.contains_key(&id) && self.has_stirred(node, &part, baked) {
            self.watch(node, source);
            let has_moved = baked.is_some_and(|it| {
                it.place
                    .zip(part.place)
                    .is_some_and(|(old, new)| old != new)
            });
            self.is_undecided = has_moved && self.watches.contains_key(&id);
        }
        let Some(watch) = self.watches.get_mut(&id) else {
            return part;
        };
        let mover = watch.mover().cloned();
        let part = watch.judge(part, baked.is_some(), source);
        self.epoch += u64::from(mover.as_ref() != watch.mover());
        part
    }

    /// Whether the node that was last judged may yet turn out to be moving. If so, the bake for it
    /// comes from [`Self::tick`], once that is known.
    pub(super) fn postpones_bake(&mut self) -> bool {
        if self.is_undecided && !std::mem::replace(&mut self.is_bake_due, true) {
            self.read_at = self.time.now;
        }
        std::mem::take(&mut self.is_undecided)
    }

    /// Whether a node that is not watched has moved or switched, or is of a kind that is about to.
    fn has_stirred(
        &mut self,
        node: &Gd<Node>,
        part: &LevelPart,
        baked: Option<&LevelPart>,
    ) -> bool {
        let id = node.instance_id();
        let is_there = part.level != Level::default();
        let area = is_there
            .then(|| node.clone().try_cast::<Area2D>().ok())
            .flatten();
        let switches = area.map_or(0, |it| pose::area_switches(&it)) << 1 | u8::from(is_there);
        let is_reshaped =
            |baked: &LevelPart| baked.level != part.level && part.level.tile_layers.is_empty();
        match self.seen.insert(id, (part.place, switches)) {
            Some(before) => {
                before != (part.place, switches) || (is_there && baked.is_some_and(is_reshaped))
            }
            None => {
                is_there
                    && (!part.level.platforms.is_empty()
                        || node.clone().try_cast::<AnimatableBody2D>().is_ok())
            }
        }
    }

    fn watch(&mut self, node: &Gd<Node>, source: &ScanSettings) {
        let (id, role) = (node.instance_id(), source.role_of(node));
        if role == Role::Ignored || !node.is_inside_tree() {
            return;
        }
        let is_animated = self.players.values().any(|it| it.drives(id));
        if let Some(watch) = Watch::new(node, role, source, self.time.now, is_animated) {
            self.epoch += u64::from(watch.mover().is_some());
            self.watches.insert(id, watch);
        }
    }

    fn drop_watch(&mut self, node: InstanceId) {
        self.epoch += u64::from(self.watches.remove(&node).is_some());
    }

    fn look_at_player(&mut self, player: &Gd<AnimationPlayer>, source: &ScanSettings) {
        let id = player.instance_id();
        if self.longest <= 0.0 || self.players.get(&id).is_some_and(|it| it.is_of(player)) {
            return;
        }
        let playback = Playback::of(player, source);
        let driven: Vec<InstanceId> = playback.driven().collect();
        let before = self.players.insert(id, playback);
        for node in before
            .iter()
            .flat_map(Playback::driven)
            .chain(driven.iter().copied())
        {
            if let Some(watch) = self.watches.get_mut(&node) {
                watch.start_over(driven.contains(&node));
                self.epoch += 1;
            } else if let Ok(node) = Gd::try_from_instance_id(node) {
                self.watch(&node, source);
            }
        }
    }

    fn publish(&self, dt: f64) {
        let mut moment = Moment {
            now: self.time.now,
            dt,
            patience: patience(self.longest),
            epoch: self.epoch,
            ..Moment::default()
        };
        for watch in self.watches.values() {
            watch.add_to(&mut moment, self.longest);
        }
        if let Some(clock) = &self.clock {
            clock.set(moment);
        }
    }
}

impl Time {
    fn advance(&mut self, delta: f64, idle_delta: f64) {
        // What is seen now was moved by the tick before.
        let last = std::mem::replace(&mut self.delta, delta);
        self.now += if last > 0.0 { last } else { delta };
        let frame = Engine::singleton().get_process_frames();
        if self.frame.0 != frame {
            self.frame = (frame, self.now);
        }
        let lateness = (self.now - self.frame.1 + delta).max(idle_delta).max(last);
        let remembered = self.jitter * 0.5_f64.powf(delta / JITTER_MEMORY);
        self.jitter = lateness.max(remembered).clamp(FRAME, MAX_JITTER);
    }
}

/// The cycle of `node`, if one animation and no more drives it.
fn forecast(
    players: &FxHashMap<InstanceId, Playback>,
    node: InstanceId,
    reader: &pose::PoseReader,
    delta: f64,
) -> Option<surefoot_platformer::mover::Forecast> {
    let mut drivers = players.values().filter(|it| it.drives(node));
    drivers
        .next()
        .filter(|_| drivers.next().is_none())?
        .forecast(reader, delta)
}
