//! Keeps its distance, and shoots.

mod company;

use crate::ballistics::{Gun, Mark, Shot};
use crate::geometry::{Aabb, Span, Vec2};

use super::group::Presence;
use super::position::Wish;
use super::{
    Actor, Command, Event, Footing, Outbox, Perception, RangedSettings, Tactic, Target, has_passed,
};

/// Seconds between two looks at its position, and after a search that found none.
const THINK_INTERVAL: f64 = 0.2;
const SEARCH_PAUSE: f64 = 0.6;
/// Cells: the least width of the band, so that there is somewhere in it.
const MIN_BAND: f64 = 1.0;
/// Pixels by which a shot from a place that it has yet to go to must clear, as it may stop a little off.
const ARRIVAL_SLACK: f64 = 0.75;
const MAX_SHUNNED: usize = 8;

/// What the projectile's scene says of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ammunition {
    pub radius: f64,
    pub mask: u32,
    pub passes_one_way: bool,
    pub passes_allies: bool,
    pub hits_areas: bool,
}

impl Ammunition {
    pub(super) fn hits(&self, ally: &Presence) -> bool {
        let areas = if self.hits_areas { ally.area_layers } else { 0 };
        !self.passes_allies && (ally.layers | areas) & self.mask != 0
    }
}

/// The tactics of an enemy that shoots from a distance.
#[derive(Debug, Default)]
pub struct Ranged {
    pub settings: RangedSettings,
    pub ammunition: Ammunition,
    /// From the feet, in place of the settings' height.
    pub muzzle: Option<Vec2>,
    /// Seconds a tick, at full speed.
    pub tick: f64,
    phase: Phase,
    fired_at: Option<f64>,
    next_thought: f64,
    next_search: f64,
    shunned: Vec<Vec2>,
    company: company::Company,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Unplaced,
    Travelling {
        to: Vec2,
        is_retreat: bool,
    },
    Arrived {
        at: Vec2,
    },
    /// It knows of no position, and makes for the target.
    Closing,
    Placed,
    Aiming {
        since: f64,
    },
}

impl Tactic for Ranged {
    fn engage(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        out: &mut Outbox,
    ) -> Option<bool> {
        let is_due =
            tracked.now >= self.next_thought && perception.agent.footing != Footing::Airborne;
        if !perception.agent.has_order {
            out.face(perception, &tracked.body);
        }
        match self.phase {
            Phase::Aiming { since } if has_passed(self.settings.aim_windup, since, tracked.now) => {
                self.fire(perception, tracked, out)
            }
            Phase::Aiming { .. } => {}
            // It thinks on the next tick, when the muzzle has turned with it.
            Phase::Travelling { to, .. } if !perception.agent.has_order => {
                (self.phase, self.next_thought) = (Phase::Arrived { at: to }, tracked.now);
            }
            _ if is_due => self.think(perception, tracked, out),
            _ => {}
        }
        self.claim(perception, tracked, out);
        match self.phase {
            Phase::Closing => perception.agent.is_route_complete,
            Phase::Unplaced | Phase::Arrived { .. } => None,
            _ => Some(true),
        }
    }

    fn can_engage(&self, perception: &Perception, tracked: &Target) -> bool {
        self.search(perception, &tracked.body, false).is_some()
            || self.has_shot(perception, &tracked.body)
    }

    fn is_in_position(&self) -> bool {
        match self.phase {
            Phase::Travelling { is_retreat, .. } => is_retreat,
            phase => phase == Phase::Placed,
        }
    }

    fn abort(&mut self) {
        (self.phase, self.next_thought, self.next_search) = (Phase::Unplaced, 0.0, 0.0);
        self.company.reset();
    }
}

impl Ranged {
    fn think(&mut self, perception: &Perception, tracked: &Target, out: &mut Outbox) {
        self.next_thought = tracked.now + THINK_INTERVAL;
        let (target, band) = (&tracked.settled, self.band(perception));
        if let Phase::Travelling { to, is_retreat } = self.phase {
            let distance = to.distance(target.feet);
            let is_still_good = if is_retreat {
                distance > perception.me.feet.distance(target.feet) - 1.0
            } else {
                distance <= band.hi
                    && distance >= self.crowding(perception)
                    && self.would_have_shot(perception, to, target, &[])
            };
            if is_still_good {
                return;
            }
        }
        let distance = perception.me.feet.distance(target.feet);
        let has_shot = self.has_shot(perception, target);
        let is_loaded = self.reloaded_at() <= tracked.now + 1e-6;
        let nearest = match self.phase {
            // Or a target that keeps coming would never be shot at.
            Phase::Arrived { .. } if is_loaded => 0.0,
            Phase::Arrived { .. } | Phase::Placed => self.crowding(perception),
            _ => band.lo,
        };
        if let Phase::Arrived { at } = self.phase
            && (!has_shot || at.distance(perception.me.feet) > perception.cell())
        {
            self.shunned.truncate(MAX_SHUNNED - 1);
            self.shunned.insert(0, at);
        }
        let is_firm = perception.agent.footing == Footing::Firm;
        let is_content = has_shot && is_firm && distance >= nearest;
        if let Some(to) = self.regroup(perception, tracked, is_content, out) {
            self.phase = Phase::Travelling {
                to,
                is_retreat: false,
            };
            return out.command(Command::MoveTo(to));
        }
        if !is_content && tracked.now >= self.next_search {
            let is_retreat = has_shot && is_firm;
            if let Some(to) = self.search(perception, target, is_retreat) {
                self.phase = Phase::Travelling { to, is_retreat };
                return out.command(Command::MoveTo(to));
            }
            self.next_search = tracked.now + SEARCH_PAUSE;
            self.shunned.pop();
        }
        if !has_shot {
            self.phase = Phase::Closing;
            return out.command(Command::Follow {
                target: target.id,
                distance: 0.0,
            });
        }
        out.halt(perception);
        self.phase = Phase::Placed;
        if !is_loaded {
            self.next_thought = self.next_thought.min(self.reloaded_at() - 1e-6);
        } else if self.shot(perception, tracked).is_some() && out.turn.ask(perception, tracked) {
            self.phase = Phase::Aiming { since: tracked.now };
            out.begin_attack(target.id);
        }
    }

    fn fire(&mut self, perception: &Perception, tracked: &Target, out: &mut Outbox) {
        if let Some(shot) = self.shot(perception, tracked) {
            self.fired_at = Some(tracked.now);
            self.company.has_fired = true;
            out.tell(Event::Fired(tracked.body.id, shot));
        }
        (self.phase, self.next_thought) = (Phase::Placed, tracked.now);
        out.end_attack();
    }

    fn reloaded_at(&self) -> f64 {
        self.fired_at
            .map_or(0.0, |then| then + self.settings.fire_cooldown)
    }

    /// Pixels.
    fn band(&self, perception: &Perception) -> Span {
        let RangedSettings {
            min_range,
            max_range,
            retreat_distance,
            ..
        } = self.settings;
        let least = min_range
            .max(retreat_distance)
            .min(max_range - MIN_BAND)
            .max(0.0);
        Span::new(least * perception.cell(), max_range * perception.cell())
    }

    fn crowding(&self, perception: &Perception) -> f64 {
        (self.settings.retreat_distance * perception.cell()).min(self.band(perception).lo)
    }

    /// A place of its own with a clear line, or else one of its own, or else any.
    fn search(&self, perception: &Perception, target: &Actor, is_retreat: bool) -> Option<Vec2> {
        (self.search_among_allies(perception, target, is_retreat))
            .or_else(|| self.find(perception, target, is_retreat, &|_| true, &[]))
    }

    fn find(
        &self,
        perception: &Perception,
        target: &Actor,
        is_retreat: bool,
        is_free: &dyn Fn(Vec2) -> bool,
        allies: &[Aabb],
    ) -> Option<Vec2> {
        let wish = Wish {
            target,
            band: self.band(perception),
            is_retreat,
            shunned: &self.shunned,
            is_free,
        };
        wish.find(perception, |feet| {
            self.would_have_shot(perception, feet, target, allies)
        })
    }

    fn has_shot(&self, perception: &Perception, target: &Actor) -> bool {
        perception.me.feet.distance(target.feet) <= self.band(perception).hi
            && self
                .aim(
                    perception,
                    perception.me.feet,
                    self.muzzle,
                    mark(target),
                    0.0,
                    &[],
                )
                .is_some()
    }

    fn would_have_shot(
        &self,
        perception: &Perception,
        feet: Vec2,
        target: &Actor,
        allies: &[Aabb],
    ) -> bool {
        let turned = self
            .muzzle
            .map(|muzzle| muzzle.with_x(muzzle.x.copysign(target.feet.x - feet.x)));
        self.aim(
            perception,
            feet,
            turned,
            mark(target),
            ARRIVAL_SLACK,
            allies,
        )
        .is_some()
    }

    fn shot(&self, perception: &Perception, tracked: &Target) -> Option<Shot> {
        let velocity = if self.settings.lead_target {
            tracked.traversal()
        } else {
            Vec2::ZERO
        };
        self.aim(
            perception,
            perception.me.feet,
            self.muzzle,
            Mark {
                velocity,
                ..mark(&tracked.body)
            },
            0.0,
            &self.allies_in_the_way(perception, &tracked.body),
        )
    }

    fn aim(
        &self,
        perception: &Perception,
        feet: Vec2,
        muzzle: Option<Vec2>,
        mark: Mark,
        slack: f64,
        allies: &[Aabb],
    ) -> Option<Shot> {
        let (settings, cell) = (&self.settings, perception.cell());
        let is_arc = settings.trajectory == RangedSettings::ARC;
        let gun = Gun {
            speed: settings.projectile_speed * cell,
            gravity: if is_arc {
                settings.projectile_gravity * cell
            } else {
                0.0
            },
            prefers_high: settings.prefer_high_arc,
            lifetime: settings.projectile_lifetime,
            radius: self.ammunition.radius + slack,
            mask: self.ammunition.mask,
            passes_one_way: self.ammunition.passes_one_way,
            tick: self.tick,
        };
        let from = feet + muzzle.unwrap_or(Vec2::NEG_Y * settings.muzzle_height * cell);
        let pokes_through = !perception.has_sight(
            Actor {
                feet,
                ..perception.me
            }
            .center(),
            from,
        );
        let starts_in_ally = allies.iter().any(|it| it.distance_to(from) <= gun.radius);
        let blocks = |from, to| {
            allies.iter().any(|it| it.is_crossed_by(from, to))
                || (perception.scenery).blocks(from, to, gun.mask, gun.passes_one_way)
        };
        (!pokes_through && !starts_in_ally)
            .then(|| gun.aim(perception.query.terrain(), blocks, from, mark))?
    }
}

fn mark(target: &Actor) -> Mark {
    Mark {
        center: target.center(),
        radius: target.size.min_element() / 2.0,
        velocity: Vec2::ZERO,
    }
}
