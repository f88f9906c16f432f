//! The allies of one world, and what each has claimed.

use crate::enemy::Actor;
use crate::geometry::{Aabb, Up, Vec2};

/// Rounds after which a member that has not been heard from, being paused, claims nothing.
const SILENCE: u64 = 2;

/// The enemies that have the same targets.
#[derive(Debug, Default)]
pub struct Squad {
    members: Vec<Option<Member>>,
    vacancies: Vec<usize>,
    /// Counts the ticks in which any member ran, so that a pause of the whole game silences nobody.
    round: u64,
    tick: u64,
    next_ticket: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct MemberId(usize);

/// A member's body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Presence {
    /// In the frame of `up`, as its claims are.
    pub body: Actor,
    pub up: Up,
    /// The physics layers of the body, and of its areas.
    pub layers: u32,
    pub area_layers: u32,
}

/// What an enemy tells its allies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Claims {
    pub(in crate::enemy) target: Option<i64>,
    pub(in crate::enemy) role: Role,
    /// The side of the target that it is on or is making for: -1, 1, or 0 while it is far off.
    pub(in crate::enemy) side: i8,
    /// Where it attacks from. A flyer's moves with the target, and is measured from that.
    pub(in crate::enemy) post: Option<Vec2>,
    /// Its place in the queue to attack. The lowest go first.
    pub(in crate::enemy) ticket: Option<u64>,
    /// Whether it has lately asked for a turn.
    pub(in crate::enemy) contends: bool,
    pub(in crate::enemy) line_of_fire: Option<LineOfFire>,
    /// Seconds for which allies have been in the way of its shot.
    pub(in crate::enemy) blocked_for: f64,
    /// The ally whose post it is taking, and the one that it leaves to that ally.
    pub(in crate::enemy) swap: Option<(i64, Vec2)>,
}

/// Only those with the same role compete for places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Close,
    Perched,
    Distant,
}

/// A straight shot at the target, which allies should keep out of.
#[derive(Clone, Copy, Debug)]
pub struct LineOfFire {
    pub muzzle: Vec2,
    pub ammunition: crate::enemy::Ammunition,
}

#[derive(Debug, Default)]
pub struct Member {
    pub presence: Presence,
    pub claims: Claims,
    /// Pixels a second, in its frame.
    velocity: Vec2,
    round: Option<u64>,
    /// A target that an ally has told it of.
    heard: Option<i64>,
}

/// The rest of a squad, as one member sees it. The default is nobody.
#[derive(Clone, Copy, Default)]
pub struct Allies<'a>(Option<(&'a Squad, &'a Member)>);

impl Squad {
    pub fn join(&mut self) -> MemberId {
        let index = self.vacancies.pop().unwrap_or_else(|| {
            self.members.push(None);
            self.members.len() - 1
        });
        self.members[index] = Some(Member::default());
        MemberId(index)
    }

    pub fn leave(&mut self, id: MemberId) {
        self.members[id.0] = None;
        self.vacancies.push(id.0);
    }

    /// Says where a member is in the engine's tick `tick`, which is `dt` seconds long.
    pub fn report(&mut self, id: MemberId, presence: Presence, tick: u64, dt: f64) {
        self.round += u64::from(std::mem::replace(&mut self.tick, tick) != tick);
        if let Some(member) = &mut self.members[id.0] {
            let has_kept_up = member.round.is_some() && member.presence.up == presence.up;
            let step = presence.body.feet - member.presence.body.feet;
            member.velocity = if has_kept_up { step / dt } else { Vec2::ZERO };
            (member.presence, member.round) = (presence, Some(self.round));
        }
    }

    pub fn post(&mut self, id: MemberId, claims: Claims) {
        self.next_ticket = self.next_ticket.max(claims.ticket.map_or(0, |it| it + 1));
        if let Some(member) = &mut self.members[id.0] {
            member.claims = claims;
        }
    }

    /// Tells the members within `radius` pixels of this one about `target`.
    pub fn raise_alarm(&mut self, id: MemberId, target: i64, radius: f64) {
        let Some(crier) = self.members[id.0].as_ref().map(|it| it.presence) else {
            return;
        };
        for member in self.members.iter_mut().flatten() {
            let is_in_earshot = member.feet(crier.up).distance(crier.body.feet) <= radius;
            if is_in_earshot
                && member.is_running(self.round)
                && member.presence.body.id != crier.body.id
            {
                member.heard = Some(target);
            }
        }
    }

    /// The target of an alarm that has reached it since the last call.
    pub fn take_alarm(&mut self, id: MemberId) -> Option<i64> {
        self.members[id.0].as_mut()?.heard.take()
    }

    pub fn allies_of(&self, id: MemberId) -> Allies<'_> {
        Allies(self.members[id.0].as_ref().map(|member| (self, member)))
    }

    pub fn has_body(&self, body: i64) -> bool {
        (self.members.iter().flatten()).any(|it| it.presence.body.id == body)
    }
}

impl Member {
    pub fn feet(&self, up: Up) -> Vec2 {
        up.after(self.presence.up).to_frame(self.presence.body.feet)
    }

    /// The box that it would fill with its feet at `feet`, which is in its own frame, seen in that of `up`.
    pub fn bounds_at(&self, feet: Vec2, up: Up) -> Aabb {
        let body = Actor {
            feet,
            ..self.presence.body
        };
        up.after(self.presence.up).area_to_frame(body.bounds())
    }

    /// All that it will pass through in `seconds`, if it keeps going.
    pub fn sweep(&self, seconds: f64, up: Up) -> Aabb {
        let feet = self.presence.body.feet;
        (self.bounds_at(feet, up)).union(self.bounds_at(feet + self.velocity * seconds, up))
    }

    fn is_running(&self, round: u64) -> bool {
        self.round.is_some_and(|it| round <= it + SILENCE)
    }
}

impl<'a> Allies<'a> {
    pub fn is_empty(self) -> bool {
        self.all().next().is_none()
    }

    pub(in crate::enemy) fn all(self) -> impl Iterator<Item = &'a Member> {
        self.0.into_iter().flat_map(|(squad, me)| {
            (squad.members.iter().flatten())
                .filter(|it| it.round.is_some() && it.presence.body.id != me.presence.body.id)
        })
    }

    /// Those that are after `target`.
    pub(in crate::enemy) fn after(self, target: i64) -> impl Iterator<Item = &'a Member> {
        let round = self.0.map_or(0, |(squad, _)| squad.round);
        (self.all()).filter(move |it| it.claims.target == Some(target) && it.is_running(round))
    }

    /// Those that are after `target` in the same way, and whose claims are in the same frame.
    pub(in crate::enemy) fn peers(
        self,
        target: i64,
        role: Role,
    ) -> impl Iterator<Item = &'a Member> {
        let up = self.own_presence().up;
        (self.after(target)).filter(move |it| it.claims.role == role && it.presence.up == up)
    }

    /// How many peers have claimed `side` of the target.
    pub(in crate::enemy) fn count_on(self, side: i8, target: i64, role: Role) -> usize {
        (self.peers(target, role).filter(|it| it.claims.side == side)).count()
    }

    pub(in crate::enemy) fn own_presence(self) -> Presence {
        self.0.map(|(_, me)| me.presence).unwrap_or_default()
    }

    pub(super) fn next_ticket(self) -> u64 {
        self.0.map_or(0, |(squad, _)| squad.next_ticket)
    }
}
