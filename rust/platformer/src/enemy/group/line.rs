//! Which side of the target an enemy that fights at close range takes, and where it waits its turn.
//! The agents' spacing lines up those on one side.

use crate::enemy::{Actor, Command, Footing, Outbox, Perception, Target};
use crate::geometry::Vec2;

use super::{Role, squad::Member};

/// Seconds between two looks at the others.
const THINK_INTERVAL: f64 = 0.2;
/// Cells past the end of the line within which it counts as having joined it.
const FRINGE: f64 = 3.0;
/// Cells beyond its reach at which it waits, and within which it steps back.
const WAITING_GAP: f64 = 1.0;
const TOO_NEAR: f64 = 0.25;
/// Seconds of standing still after which a way to the far side is taken to be shut, and before it
/// then looks for one again.
const STALL_TIME: f64 = 0.6;
const CROSSING_PAUSE: f64 = 3.0;

/// One enemy's place among those that close in on its target.
#[derive(Debug, Default)]
pub struct Line {
    /// Whether an ally closes in on the same target.
    pub has_company: bool,
    /// Whether it is near enough for a turn to be of use, and not stuck behind an ally.
    pub is_at_hand: bool,
    crossing: Option<Crossing>,
    is_stepping_back: bool,
    next_thought: f64,
    next_crossing: f64,
    next_step_back: f64,
}

#[derive(Clone, Copy, Debug)]
struct Crossing {
    side: i8,
    moved_at: f64,
}

impl Line {
    /// Chooses its side. `reach` is the pixels from which it attacks.
    pub fn think(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        reach: f64,
        out: &mut Outbox,
    ) {
        if let Some(crossing) = self
            .crossing
            .as_mut()
            .filter(|_| !perception.agent.is_still)
        {
            crossing.moved_at = tracked.now;
        }
        if tracked.now < self.next_thought {
            return;
        }
        self.next_thought = tracked.now + THINK_INTERVAL;
        let (target, cell) = (&tracked.settled, perception.cell());
        let offset = perception.me.feet - target.feet;
        let own = match out.claims.side {
            side if side != 0 && offset.x.abs() < 1.0 => side,
            _ => offset.x.signum() as i8,
        };
        let crowd = Crowd::around(perception, target, own);
        let length = reach + crowd.on_own_side as f64 * perception.spacing() + FRINGE * cell;
        let is_near = offset.length() <= length;
        self.has_company = crowd.is_any;
        self.is_at_hand = (is_near || perception.agent.is_still)
            && !crowd.is_in_the_way
            && perception.agent.is_route_complete != Some(false);
        if let Some(crossing) = self.crossing {
            let has_stalled = tracked.now - crossing.moved_at > STALL_TIME;
            if has_stalled {
                self.next_crossing = tracked.now + CROSSING_PAUSE;
            }
            if has_stalled || crossing.side == own || tracked.is_on_the_move() {
                self.crossing = None;
            }
        } else if perception.group.surround
            && is_near
            && crowd.is_ahead
            && crowd.on_own_side > crowd.on_far_side
            && !tracked.is_on_the_move()
            && tracked.now >= self.next_crossing
        {
            let aside = reach / 2.0 + crowd.on_far_side as f64 * perception.spacing();
            if place_beside(perception, target, -own, aside).is_some() {
                self.crossing = Some(Crossing {
                    side: -own,
                    moved_at: tracked.now,
                });
            } else {
                self.next_crossing = tracked.now + CROSSING_PAUSE / 3.0;
            }
        }
        out.claims.side = match self.crossing {
            Some(crossing) => crossing.side,
            None if is_near => own,
            None => 0,
        };
        out.side = if crowd.is_any { out.claims.side } else { 0 };
    }

    /// Whether it is on its way past the target, and should not stop to attack.
    pub fn is_crossing(&self, perception: &Perception) -> bool {
        self.crossing.is_some() && !perception.agent.is_still
    }

    /// Its turn has come.
    pub fn step_up(&mut self) {
        self.is_stepping_back = false;
    }

    /// Keeps just out of `reach`. From nearer than that, it goes to the back of the line.
    pub fn wait(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        reach: f64,
        out: &mut Outbox,
    ) {
        let (target, cell) = (&tracked.settled, perception.cell());
        let distance = reach + WAITING_GAP * cell;
        self.is_stepping_back &= perception.agent.has_order;
        if !self.is_stepping_back
            && self.crossing.is_none()
            && perception.me.feet.distance(target.feet) < reach + TOO_NEAR * cell
            && perception.agent.footing == Footing::Firm
            && tracked.now >= self.next_step_back
        {
            self.next_step_back = tracked.now + 2.0 * THINK_INTERVAL;
            if let Some(place) = back_of_line(perception, target, out.claims.side, distance) {
                self.is_stepping_back = true;
                out.command(Command::MoveTo(place));
            }
        }
        if !self.is_stepping_back {
            out.follow(perception, &tracked.body, distance);
        }
    }
}

/// The allies that close in on the same target.
#[derive(Default)]
struct Crowd {
    is_any: bool,
    on_own_side: usize,
    on_far_side: usize,
    /// Whether one on its side is nearer to the target, and whether its body cannot pass that one.
    is_ahead: bool,
    is_in_the_way: bool,
}

impl Crowd {
    fn around(perception: &Perception, target: &Actor, own: i8) -> Self {
        let rank = |body: &Actor| (body.feet.distance(target.feet), body.id);
        let own_rank = rank(&perception.me);
        let is_solid = |ally: &Member| ally.presence.layers & perception.query.mask() != 0;
        let has_body = perception.allies.own_presence().layers != 0;
        let mut crowd = Self::default();
        for ally in perception.allies.peers(target.id, Role::Close) {
            crowd.is_any = true;
            crowd.on_far_side += usize::from(ally.claims.side == -own);
            if ally.claims.side == own {
                let is_ahead = rank(&ally.presence.body) < own_rank;
                crowd.on_own_side += 1;
                crowd.is_ahead |= is_ahead;
                crowd.is_in_the_way |= is_ahead && has_body && is_solid(ally);
            }
        }
        crowd
    }
}

/// The furthest place that there is room for on `side`, or failing that on the other.
fn back_of_line(perception: &Perception, target: &Actor, side: i8, first: f64) -> Option<Vec2> {
    [side, -side].into_iter().find_map(|side| {
        let others = (perception.allies).count_on(side, target.id, Role::Close);
        let mut ranks = std::iter::successors(Some(others), |it| (*it > 0).then(|| it * 2 / 3));
        ranks.find_map(|rank| {
            let aside = first + rank as f64 * perception.spacing();
            place_beside(perception, target, side, aside)
        })
    })
}

/// Somewhere `aside` pixels to one side of the target, with a view of it and a way there and back.
fn place_beside(perception: &Perception, target: &Actor, side: i8, aside: f64) -> Option<Vec2> {
    let query = perception.query;
    let point = target.feet + Vec2::X * f64::from(side) * aside;
    let feet = query.place_in_column(point, aside.min(3.0 * perception.cell()) + 1.0)?;
    let there = Actor {
        feet,
        ..perception.me
    };
    let is_usable = side != 0
        && perception.has_sight(there.center(), target.center())
        && query.connects(perception.me.feet, feet)
        && query.connects(feet, target.feet);
    is_usable.then_some(feet)
}
