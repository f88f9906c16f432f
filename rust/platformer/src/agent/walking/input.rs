//! A walker whose body the game's own controller moves. It learns what its buttons did a tick later.

use crate::agent::tick::Tick;
use crate::geometry::Vec2;
use crate::graph::{Graph, LinkId};
use crate::input::{Buttons, Gamepad, Gauge, Mismatch};
use crate::motor::{Body, Motion};
use crate::plan::QueryFilter;
use crate::traversal::LinkKind;
use crate::walker::profile::Profile;

use super::WalkingAgent;

/// The most failed links that are remembered.
const MAX_FAILURES: usize = 256;

/// What a walker knows of the controller that it plays through.
#[derive(Debug, Default)]
pub struct Player {
    gamepad: Gamepad,
    gauge: Gauge,
    /// The body before the last tick, what it was asked to do, and by which buttons.
    pending: Option<(Body, Motion, Buttons)>,
    /// The links that have failed, by their ends, which a rebake elsewhere leaves as they are.
    failures: Vec<([Vec2; 2], u32)>,
    /// How often it has been unable to move on a ladder.
    failed_climbs: u32,
    mismatch: Option<Mismatch>,
    /// What the controller has failed at twice and never done, and so is taken to have no code for.
    cannot_drop: bool,
    cannot_climb: bool,
}

impl Player {
    pub fn let_go(&mut self) {
        self.pending = None;
    }

    pub fn miss(&mut self, link: LinkId, graph: &Graph) {
        let link = graph.link(link);
        let ends = [link.start, link.end];
        if link.kind() == LinkKind::Climb && !self.gauge.has_climbed {
            self.miss_climb(link.start);
        } else if let Some((_, count)) = self.failures.iter_mut().find(|it| it.0 == ends) {
            *count += 1;
            self.cannot_drop |= link.kind() == LinkKind::Drop && !self.gauge.has_dropped;
            self.mismatch = Some(self.gauge.blame(link, graph.walker()));
        } else if self.failures.len() < MAX_FAILURES {
            self.failures.push((ends, 1));
        }
    }

    /// The body has not moved on the ladder that it is at.
    pub fn miss_climb(&mut self, feet: Vec2) {
        self.failed_climbs += 1;
        if self.failed_climbs >= 2 && !self.gauge.has_climbed {
            self.cannot_climb = true;
            self.mismatch = Some(Mismatch {
                kind: LinkKind::Climb,
                start: feet,
                setting: Some("can_climb_ladders"),
                values: None,
            });
        }
    }

    /// The links of `graph` that have failed twice.
    fn left_out(&self, graph: &Graph) -> impl Iterator<Item = LinkId> {
        let failed = self.failures.iter().filter(|(_, count)| *count >= 2);
        failed.flat_map(move |([start, end], _)| {
            let places = [
                graph.location_under(*start),
                graph.location_on_ladder(*start),
            ];
            let exits = places
                .into_iter()
                .flatten()
                .flat_map(|it| graph.exits(it.surface));
            exits.filter(move |it| (graph.link(*it).start, graph.link(*it).end) == (*start, *end))
        })
    }
}

impl WalkingAgent {
    /// Takes in what the last buttons did to the body, and gives this tick's. It stands for both
    /// [`Self::step`] and [`Self::observe`].
    pub fn press(&mut self, body: &Body, tick: &Tick) -> Buttons {
        let player = self.locomotion.player.get_or_insert_default();
        if let Some((before, motion, buttons)) = player.pending.take() {
            if is_put_elsewhere(&before, body, tick) {
                self.release(None);
            } else {
                (player.gauge).watch(buttons, [&before, body], tick.walker, motion.duration);
                self.observe(before.feet, &motion, body, tick);
            }
        }
        if self.is_on_link() || self.relocation.is_some() {
            return Buttons::default();
        }
        if let Some(graph) = tick
            .map
            .graph()
            .filter(|_| self.locomotion.follower.route().is_none())
        {
            self.notice_graph(tick.map, body);
            let left_out = self.filter(graph).links;
            if let Some(order) = &mut self.order {
                let links = &mut order.attempt.recovery.filter.links;
                links.retain(|it| !left_out.contains(it));
                links.extend(left_out);
            }
        }

        let motion = self.step(body, tick);
        let is_climbing = self.is_climbing();
        let is_idle = self.locomotion.is_coasting && (body.carry.x == 0.0 || !body.on_floor);
        let player = self.locomotion.player.get_or_insert_default();
        let mut buttons = player.gamepad.press(&motion, is_climbing, body, tick);
        if is_idle || (self.locomotion.is_coasting && self.order.is_none()) {
            buttons.direction.x = 0.0;
        }
        player.pending = Some((*body, motion, buttons));
        buttons
    }

    /// Why a link has been left out of its plans, if that has happened since the last call.
    pub fn take_mismatch(&mut self) -> Option<Mismatch> {
        self.locomotion.player.as_mut()?.mismatch.take()
    }

    /// Forgets all that it has learned of a controller, which is another now or no longer in use.
    pub fn forget_controller(&mut self) {
        self.locomotion.player = None;
    }

    /// Gives all that the controller has failed at another chance.
    pub fn forgive_controller(&mut self) {
        if let Some(player) = &mut self.locomotion.player {
            **player = Player {
                pending: player.pending,
                ..Player::default()
            };
        }
    }

    /// `profile` without what the controller has shown that it cannot do at all.
    pub fn playable(&self, mut profile: Profile) -> Profile {
        if let Some(player) = &self.locomotion.player {
            profile.can_drop_through &= !player.cannot_drop;
            profile.can_climb_ladders &= !player.cannot_climb;
        }
        profile
    }

    /// Whether it has begun a jump, a climb or the like, and so goes on pressing buttons with no order.
    pub fn is_committed(&self) -> bool {
        self.locomotion.follower.is_committed()
    }

    /// What all its searches in `graph` may use.
    pub(super) fn filter(&self, graph: &Graph) -> QueryFilter {
        let players = self.locomotion.player.iter();
        QueryFilter {
            links: players.flat_map(|it| it.left_out(graph)).collect(),
            ..QueryFilter::new(self.layers)
        }
    }
}

/// Whether the game has moved the body further than its speed explains, as on a respawn.
fn is_put_elsewhere(before: &Body, after: &Body, tick: &Tick) -> bool {
    let speed = |body: &Body| body.velocity.length() + body.carry.length();
    let reach = (speed(before) + speed(after) + tick.walker.speed) * tick.dt + tick.walker.cell;
    before.feet.distance(after.feet) > reach
}
