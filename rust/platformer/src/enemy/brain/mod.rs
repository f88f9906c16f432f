//! Detection, giving up and stun: what all enemies share.

mod alarm;

use crate::geometry::{Up, Vec2};

use super::dead_end::DeadEnd;
use super::patrol::Patrol;
use super::search::Search;
use super::{
    Actor, Claims, Command, Event, Outbox, Output, Perception, Scripted, State, Tactic, Target,
    has_passed,
};

/// Seconds between two looks around, and between two tries at a target that was unreachable.
const LOOK_INTERVAL: f64 = 0.1;
const RETRY_INTERVAL: f64 = 0.5;
/// Seconds before it tries a dead end again. Only trying tells whether an unbaked door has opened.
const DEAD_END_INTERVAL: f64 = 5.0;
/// Cells by which another target must be nearer for it to change over.
const LOYALTY: f64 = 1.0;
/// Seconds out of sight after which one that searches makes for where it last saw its target.
const BLINK: f64 = 0.3;

/// What one enemy decides from tick to tick. `T` is its kind of attack.
#[derive(Debug, Default)]
pub struct Brain<T> {
    pub tactic: T,
    out: Outbox,
    patrol: Patrol,
    hunt: Option<Hunt>,
    search: Option<Search>,
    tidings: alarm::Tidings,
    spurned: Vec<Spurned>,
    /// Whether a stun has ended since its last step.
    has_woken: bool,
    /// A target of the brain that had the body before.
    inherited: Option<i64>,
    now: f64,
    next_look: f64,
    /// The places that it keeps are in its frame.
    up: Up,
}

/// What one brain passes on to the next that takes over its body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory {
    /// In the world.
    pub home: Option<Vec2>,
    pub target: Option<i64>,
    pub is_stunned: bool,
}

#[derive(Debug)]
struct Hunt {
    tracked: Target,
    is_seen: bool,
    is_reachable: bool,
    /// Seconds for which the target has been out of range, unseen or unreachable.
    doubt: f64,
    dead_end: Option<DeadEnd>,
    /// Where and when it last saw the target in range, or was told of it.
    last_seen: (Vec2, f64),
    /// Its way there, while it has lost sight.
    trail: Option<Search>,
    /// Until then it stays with a target that it has been told of, wherever that is.
    sworn_until: f64,
}

/// A target that it gave up as unreachable.
#[derive(Debug)]
struct Spurned {
    id: i64,
    tried_at: f64,
    dead_end: Option<DeadEnd>,
}

impl<T: Tactic> Brain<T> {
    /// Enemies with different seeds wander differently.
    pub fn start(&mut self, seed: u64, memory: Memory) {
        self.patrol.seed = seed;
        (self.patrol.home, self.patrol.is_home_inherited) =
            (memory.home.map(|it| self.up.to_frame(it)), true);
        self.inherited = memory.target;
        if memory.is_stunned {
            self.out.set_state(State::Stunned);
        }
    }

    /// Carries on with another agent, which has none of its orders.
    pub fn change_agent(&mut self) {
        self.interrupt();
        self.out.end_attack();
        self.spurned.clear();
        self.patrol.is_home_inherited = true;
        if let Some(hunt) = &mut self.hunt {
            (hunt.is_reachable, hunt.dead_end) = (true, None);
        }
    }

    /// Drops everything, and says that its target is lost. It leaves the agent's order as it is.
    pub fn release(&mut self) -> Memory {
        let memory = Memory {
            home: self.patrol.home.map(|it| self.up.to_world(it)),
            target: self.target().or(self.inherited),
            is_stunned: self.state() == State::Stunned,
        };
        self.interrupt();
        self.lose();
        self.out.set_state(State::Idle);
        self.patrol = Patrol::default();
        self.spurned.clear();
        (self.search, self.tidings) = Default::default();
        (self.inherited, self.has_woken, self.next_look) = (None, false, self.now);
        memory
    }

    /// It lasts for as long as the agent stays suspended.
    pub fn stun(&mut self, seconds: f64) {
        self.interrupt();
        self.out.command(Command::Suspend(seconds));
        self.out.command(Command::Stop);
        self.out.set_state(State::Stunned);
    }

    /// For a tick in which the agent is of no use.
    pub fn stand_by(&mut self, is_suspended: bool) {
        self.abort_tactic();
        self.out.end_attack();
        if self.state() == State::Stunned && !is_suspended {
            self.has_woken = true;
            self.out.set_state(match self.hunt {
                Some(_) => State::Chase,
                None => State::Idle,
            });
        }
    }

    pub fn state(&self) -> State {
        self.out.state()
    }

    pub fn target(&self) -> Option<i64> {
        self.hunt.as_ref().map(|hunt| hunt.tracked.body.id)
    }

    /// The share of its speed that the agent should move at.
    pub fn pace(&self) -> f64 {
        self.out.pace.unwrap_or(1.0)
    }

    /// The side of its target that the agent should follow on: -1, 1, or 0 for either.
    pub fn side(&self) -> i8 {
        self.out.side
    }

    /// What its allies should know, after any step or change.
    pub fn claims(&mut self) -> Claims {
        let is_attacking = self.state() == State::Attack;
        (self.out.turn).update(is_attacking, self.now, &mut self.out.claims);
        self.out.claims.target = self.target();
        self.out.claims
    }

    /// Where it is going to look for something, or is looking.
    pub fn place_of_interest(&self) -> Option<Vec2> {
        let trail = self.hunt.as_ref().and_then(|hunt| hunt.trail);
        self.search.or(trail).map(|it| it.place)
    }

    /// Whether the next step wants all the candidates.
    pub fn is_looking(&self) -> bool {
        self.now >= self.next_look
    }

    pub fn next_output(&mut self) -> Option<Output> {
        self.out.pop()
    }

    /// The one that its last step had. Its commands and shots are in that frame.
    pub fn up(&self) -> Up {
        self.up
    }

    /// Brings what it knows into the frame of its agent's up.
    fn turn_to(&mut self, perception: &Perception) {
        let up = perception.query.terrain().up();
        let turn = up.after(std::mem::replace(&mut self.up, up));
        if turn.is_upright() {
            return;
        }
        self.change_agent();
        self.patrol.home = self.patrol.home.map(|it| turn.to_frame(it));
        if let Some(search) = &mut self.search {
            search.place = turn.to_frame(search.place);
        }
        if let Some(hunt) = &mut self.hunt {
            hunt.last_seen.0 = turn.to_frame(hunt.last_seen.0);
            let feet = turn.to_frame(hunt.tracked.body.feet);
            hunt.tracked = Target::new(
                Actor {
                    feet,
                    ..hunt.tracked.body
                },
                self.now,
            );
        }
    }

    pub fn step(&mut self, perception: &Perception) {
        self.turn_to(perception);
        let is_looking = self.is_looking();
        self.now += perception.dt;
        self.out.pace = None;
        self.patrol.settle(perception);
        let is_stunned = self.state() == State::Stunned;
        let was_stunned = std::mem::take(&mut self.has_woken) || is_stunned;
        let had_target = self.hunt.is_some();
        self.watch(perception, is_looking);
        self.heed(perception);
        if is_stunned && perception.agent.is_suspended {
            let inherited = self.inherited.take();
            let body = (perception.candidates.iter()).find(|it| Some(it.id) == inherited);
            if let Some(body) = body.filter(|_| self.hunt.is_none()) {
                self.detect(*body);
            }
            self.next_look = self.now;
            return;
        }
        let is_out_of_range = |hunt: &Hunt| {
            perception.cells_to(&hunt.tracked.body) > perception.detection.give_up_range
                && self.now >= hunt.sworn_until
        };
        if was_stunned && self.hunt.as_ref().is_some_and(is_out_of_range) {
            self.lose();
        }
        if is_looking {
            // Enemies made in the same frame must not all look in the same tick ever after.
            self.next_look =
                self.now + LOOK_INTERVAL * (0.5 + (self.patrol.seed % 8) as f64 / 16.0);
            self.look(perception);
        }
        self.fight(perception);
        let had_target = had_target || self.search.is_some();
        (self.search).take_if(|search| !search.step(perception, &mut self.out));
        match () {
            () if self.hunt.is_some() || self.search.is_some() => {}
            () if was_stunned && !self.patrol.is_far_from_home(perception) => {
                self.patrol.resume(perception, &mut self.out)
            }
            () if was_stunned || had_target || self.state() == State::Chase => {
                self.patrol.go_home(perception, &mut self.out);
            }
            () => self.patrol.step(perception, &mut self.out),
        }
    }

    fn interrupt(&mut self) {
        self.out.withdraw();
        self.out.pace = None;
        self.abort_tactic();
        if let Some(search) = &mut self.search {
            search.interrupt();
        }
        if let Some(hunt) = &mut self.hunt {
            hunt.trail = None;
        }
    }

    fn abort_tactic(&mut self) {
        self.tactic.abort();
        self.out.drop_claims();
    }

    fn watch(&mut self, perception: &Perception, is_looking: bool) {
        let Some(hunt) = &mut self.hunt else {
            return;
        };
        let Some(body) = perception
            .candidates
            .iter()
            .find(|it| it.id == hunt.tracked.body.id)
        else {
            return self.lose();
        };
        hunt.tracked.watch(*body, self.now);
        if is_looking {
            hunt.is_seen = perception.sees(body);
            if hunt.is_seen && perception.cells_to(body) <= perception.detection.give_up_range {
                (hunt.last_seen, hunt.trail) = ((body.feet, self.now), None);
            }
        }
    }

    fn look(&mut self, perception: &Perception) {
        let detection = &perception.detection;
        let inherited = self.inherited.take();
        let limit = match &self.hunt {
            Some(hunt) if self.state() == State::Attack || self.now < hunt.sworn_until => return,
            Some(hunt) if hunt.doubt == 0.0 => perception.cells_to(&hunt.tracked.body) - LOYALTY,
            _ => f64::INFINITY,
        };
        let is_near = |body: &Actor| perception.cells_to(body) <= detection.detection_range;
        self.spurned.retain(|spurned| {
            perception
                .candidates
                .iter()
                .any(|it| it.id == spurned.id && is_near(it))
        });
        let mut nearest: Option<(f64, Actor)> = None;
        for body in perception.candidates {
            let cells = perception.cells_to(body);
            let is_better =
                cells < nearest.map_or(limit, |it| it.0) && self.target() != Some(body.id);
            let is_known = inherited == Some(body.id) && cells <= detection.give_up_range;
            if is_better
                && (is_known
                    || (is_near(body)
                        && perception.faces(body)
                        && perception.sees(body)
                        && self.is_worth_it(perception, body)))
            {
                nearest = Some((cells, *body));
            }
        }
        if let Some((_, body)) = nearest {
            self.go_for(perception, body);
            self.tidings.cry = Some(body.id).filter(|_| inherited != Some(body.id));
        }
    }

    fn go_for(&mut self, perception: &Perception, body: Actor) {
        self.lose();
        if self.state() != State::Stunned || !perception.agent.is_suspended {
            self.out.halt(perception);
            self.out.set_state(State::Chase);
        }
        self.detect(body);
    }

    fn detect(&mut self, body: Actor) {
        self.hunt = Some(Hunt {
            tracked: Target::new(body, self.now),
            is_seen: true,
            is_reachable: true,
            doubt: 0.0,
            dead_end: None,
            last_seen: (body.feet, self.now),
            trail: None,
            sworn_until: 0.0,
        });
        self.search = None;
        self.out.tell(Event::Detected(body.id));
    }

    /// Without this, it would notice an unreachable target again as soon as it had given it up.
    fn is_worth_it(&mut self, perception: &Perception, body: &Actor) -> bool {
        let Some(spurned) = self.spurned.iter_mut().find(|it| it.id == body.id) else {
            return true;
        };
        let interval = match spurned.dead_end {
            Some(dead_end) if dead_end.may_shelter(perception, body) => DEAD_END_INTERVAL,
            _ => RETRY_INTERVAL,
        };
        if !has_passed(interval, spurned.tried_at, self.now) {
            return false;
        }
        (spurned.tried_at, spurned.dead_end) = (self.now, None);
        self.tactic
            .can_engage(perception, &Target::new(*body, self.now))
    }

    fn fight(&mut self, perception: &Perception) {
        let Some(hunt) = &mut self.hunt else {
            return;
        };
        if self.out.state() == State::Stunned {
            self.out.set_state(State::Chase);
        }
        if perception.agent.is_suspended && self.tactic.needs_agent() {
            if self.out.state() == State::Attack {
                self.out.halt(perception);
            }
            return self.stand_by(true);
        }
        let is_in_range =
            perception.cells_to(&hunt.tracked.body) <= perception.detection.give_up_range;
        let is_on_its_way = self.out.state() != State::Attack && !self.tactic.is_in_position();
        hunt.dead_end = (perception.agent.dead_end.map(DeadEnd).or(hunt.dead_end))
            .filter(|it| is_on_its_way && !it.is_left_behind(perception, &hunt.tracked.body));
        let is_reachable = hunt.is_reachable && hunt.dead_end.is_none();
        let is_sure = is_in_range && hunt.is_seen && is_reachable;
        hunt.doubt = if is_sure {
            0.0
        } else {
            hunt.doubt + perception.dt
        };
        let searches = perception.detection.search_time > 0.0;
        let (last_place, seen_at) = hunt.last_seen;
        let is_trailing =
            searches && self.now - seen_at > BLINK && self.out.state() != State::Attack;
        let mut is_cold = false;
        if is_trailing {
            self.tactic.abort();
            self.out.drop_claims();
            let trail = hunt.trail.get_or_insert(Search::for_target(last_place));
            is_cold = !trail.travel(perception, &mut self.out);
        }
        if is_cold || hunt.doubt > perception.detection.memory_time {
            if searches && !(is_in_range && perception.sees(&hunt.tracked.body)) {
                self.search = hunt.trail.or(Some(Search::for_target(last_place)));
            }
            let id = hunt.tracked.body.id;
            self.spurned.retain(|it| it.id != id);
            self.spurned.extend((!is_reachable).then_some(Spurned {
                id,
                tried_at: self.now,
                dead_end: hunt.dead_end,
            }));
            return self.lose();
        }
        if !is_trailing {
            let is_reachable = self.tactic.engage(perception, &hunt.tracked, &mut self.out);
            hunt.is_reachable = is_reachable.unwrap_or(hunt.is_reachable);
        }
    }

    fn lose(&mut self) {
        if self.hunt.take().is_some() {
            self.abort_tactic();
            self.out.tell(Event::Lost);
        }
    }
}

impl Brain<Scripted> {
    /// Does nothing unless it is chasing, and need not wait its turn.
    pub fn begin_attack(&mut self) {
        if let (Some(target), State::Chase) = (self.target(), self.state())
            && !self.is_holding_back()
        {
            self.tactic.note_attack();
            self.out.begin_attack(target);
        }
    }

    pub fn end_attack(&mut self) {
        self.out.end_attack();
    }

    /// Whether the brain has the agent, to wait for a turn or to look for a target that is out of sight.
    pub fn is_holding_back(&self) -> bool {
        self.tactic.is_waiting() || self.place_of_interest().is_some()
    }
}
