//! One tick of all the walkers: along their links, and then lane by lane.
//!
//! With spacing, a lane takes no more walkers than it has room for, counting those on their way to it.
//! So a full floor holds back the floors that lead to it.

use rustc_hash::FxHashMap;

use crate::agent::Tick;
use crate::geometry::Span;
use crate::graph::{Graph, LinkId, NavLocation, Window};
use crate::motor::State;
use crate::plan::{GoalField, Leg};

use super::SwarmEvent;
use super::guide::Guide;
use super::lanes::{Access, Lane};
use super::loose::Solo;
use super::member::{self, Member, Mode};
use super::spacing::Spreader;
use super::track::Tracks;

/// The share of a tick's stride under which a walker does not bother to move.
const LEAST_MOVE: f64 = 0.02;
/// Pixels from its aim within which a walker does not turn to face it.
const TURNING_DISTANCE: f64 = 0.5;
/// The share of its speed below which a walker on a link does not turn.
const TURNING_SPEED: f64 = 0.15;
/// Cells within which a walker makes straight for a target that is in its lane.
const SIGHT: f64 = 4.0;
/// How many later legs have a say in where an arc lands.
const FORESIGHT: usize = 3;
/// With spacing, the walkers from one lane that may be waiting for a mover or riding one.
const MAX_WAITING: u32 = 8;

/// What is kept from tick to tick, and scratch space.
#[derive(Default)]
pub(super) struct March {
    /// Seconds.
    now: f64,
    tracks: Tracks,
    /// By link, the time from which the next walker may take it. Empty with no spacing.
    next_turn: Vec<f64>,
    needs_timing: FxHashMap<LinkId, bool>,
    tallies: Vec<Tally>,
    /// The walkers in the lanes, lane after lane: each one's x in the high half, and its index.
    order: Vec<u64>,
    wishes: Vec<Wish>,
    places: Vec<f64>,
    spreader: Spreader,
}

/// The walkers of one lane.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Those in it, and then where they end in the order.
    end: u32,
    /// With those on their way to it.
    booked: u32,
    waiting: u32,
}

/// Where a walker that stays in its lane is making for.
#[derive(Clone, Copy)]
struct Wish {
    index: u32,
    aim: f64,
    /// How far it can go in this tick, to the left and to the right.
    strides: Span,
    is_last_leg: bool,
}

/// What holds for all walkers in a tick.
#[derive(Clone, Copy)]
struct Scene<'a> {
    guide: &'a Guide,
    graph: &'a Graph,
    dt: f64,
    spacing: f64,
}

impl March {
    pub fn start_afresh(&mut self) {
        self.tracks = Tracks::default();
        self.next_turn.clear();
        self.needs_timing.clear();
    }

    pub fn step(
        &mut self,
        members: &mut [Member],
        guide: &Guide,
        tick: &Tick,
        spacing: f64,
        events: &mut Vec<SwarmEvent>,
    ) {
        let scene = Scene {
            guide,
            graph: &guide.graph,
            dt: tick.dt,
            spacing,
        };
        self.now += tick.dt;
        if spacing > 0.0 {
            self.next_turn.resize(scene.graph.link_count(), 0.0);
        }
        self.line_up(members, scene);
        for member in members.iter_mut() {
            member.cooldown -= tick.dt as f32;
            match member.mode {
                Mode::Approaching(_) => approach(member, scene),
                Mode::OnLink(..) => follow_track(member, scene),
                Mode::Thrown(_) | Mode::Solo(_) => {
                    let has_fallen = member.step_loose(guide, tick);
                    events.extend(has_fallen.then_some(SwarmEvent::Fell(member.id())));
                }
                Mode::New | Mode::InLane | Mode::Fallen | Mode::Removed => {}
            }
        }
        let (mut order, mut start) = (std::mem::take(&mut self.order), 0);
        for lane in 0..self.tallies.len() {
            let end = self.tallies[lane].end as usize;
            if start < end {
                self.walk_lane(members, &mut order[start..end], lane, scene);
            }
            start = end;
        }
        self.order = order;
    }

    /// Counts the walkers of each lane, and lists those that are in it.
    fn line_up(&mut self, members: &mut [Member], scene: Scene) {
        let guide = scene.guide;
        self.tallies.clear();
        (self.tallies).resize(guide.lanes.lanes.len(), Tally::default());
        let lane_of = |part: u32| guide.part(part).lane as usize;
        for member in members.iter_mut() {
            if matches!(member.mode, Mode::New) {
                member.settle(false, guide);
            }
            match &member.mode {
                Mode::InLane => self.tallies[lane_of(member.part)].end += 1,
                Mode::Approaching(track) => {
                    self.tallies[lane_of(guide.lanes.part_at(track.to))].booked += 1;
                }
                Mode::OnLink(..) => self.tallies[lane_of(member.part)].booked += 1,
                Mode::Solo(solo) => {
                    let is_waiting = matches!(member.state, State::Waiting | State::Idle);
                    if let Some(lane) = solo.origin.filter(|_| is_waiting) {
                        self.tallies[lane as usize].waiting += 1;
                    }
                }
                Mode::New | Mode::Thrown(_) | Mode::Fallen | Mode::Removed => {}
            }
        }
        let mut total = 0;
        for tally in &mut self.tallies {
            tally.booked += tally.end;
            total += std::mem::replace(&mut tally.end, total);
        }
        self.order.resize(total as usize, 0);
        for (member, index) in members.iter().zip(0u64..) {
            if matches!(member.mode, Mode::InLane) {
                let place = &mut self.tallies[lane_of(member.part)].end;
                let x = Window::at(member.x).lo.abs_diff(i32::MIN);
                self.order[*place as usize] = u64::from(x) << 32 | index;
                *place += 1;
            }
        }
    }

    fn walk_lane(&mut self, members: &mut [Member], row: &mut [u64], index: usize, scene: Scene) {
        let lane = &scene.guide.lanes.lanes[index];
        let access = scene
            .guide
            .part(members[row[0] as u32 as usize].part)
            .access;
        let is_spaced = scene.spacing > 0.0 && access == Access::Open;
        if is_spaced {
            row.sort_unstable();
        }
        // A large swarm does not fit in the cache. Fetching a lane's walkers in one loop overlaps the waits.
        for member in row.iter().map(|it| &members[*it as u32 as usize]) {
            std::hint::black_box((member.x, member.part, matches!(member.mode, Mode::InLane)));
        }
        self.wishes.clear();
        self.places.clear();
        let mut room = lane.room;
        for index in row.iter().map(|it| *it as u32) {
            let member = &mut members[index as usize];
            if let Some(wish) = self.steer(member, index, lane, scene) {
                if wish.is_last_leg {
                    room = room.union(Span::at(wish.aim));
                }
                self.places
                    .push(wish.strides.shifted(member.x).clamp(wish.aim));
                self.wishes.push(wish);
            }
        }
        if is_spaced {
            (self.spreader).spread(&mut self.places, scene.spacing * lane.scale, room);
        }
        for (wish, place) in self.wishes.iter().zip(&self.places) {
            walk(&mut members[wish.index as usize], wish, *place, scene);
        }
    }

    /// What a walker wants of its lane, or `None` if it has left it.
    #[inline]
    fn steer(
        &mut self,
        member: &mut Member,
        index: u32,
        lane: &Lane,
        scene: Scene,
    ) -> Option<Wish> {
        let Scene { guide, graph, .. } = scene;
        let (part, x) = (guide.part(member.part), member.x);
        let at = NavLocation {
            surface: part.surface,
            x,
        };
        let mut wish = Wish {
            index,
            aim: x,
            strides: strides(at, scene),
            is_last_leg: true,
        };
        let Some((field, leg)) = guide
            .field()
            .and_then(|it| Some((it, it.leg_from(graph, at)?)))
        else {
            return Some(wish);
        };
        let link = leg.link();
        let in_sight = guide.goal.filter(|(goal, goal_x)| {
            guide.part(*goal).lane == part.lane
                && leg.is_complete()
                && (link.is_none() || (goal_x - x).abs() <= SIGHT * graph.walker().cell)
        });
        let join = (part.joins.iter()).position(|it| it.is_some() && *it == link);
        let (aim, link) = match (in_sight, join) {
            (Some((_, x)), _) => (x, None),
            (None, Some(side)) => ([Span::ALL.lo, Span::ALL.hi][side], None),
            (None, None) => (leg.window.span().clamp(x), link),
        };
        wish.aim = lane.span.clamp(aim);
        wish.is_last_leg = in_sight.is_some() || leg.link().is_none();
        // Others may keep it from the very spot.
        let reach = (scene.spacing * lane.scale).max(wish.strides.length() / 2.0);
        let is_there = Span::between(lane.room.clamp(aim), wish.aim).gap(Span::at(x)) <= reach;
        let has_left = is_there
            && if aim != wish.aim && lane.ends_timed[usize::from(aim > wish.aim)] {
                self.go_solo(member, (field, leg), false, scene)
            } else {
                link.is_some_and(|link| self.take_link(member, link, (field, leg), scene))
            };
        (!has_left).then_some(wish)
    }

    /// Sets a walker on its way to take `link`, if it is its turn and there is room beyond.
    fn take_link(
        &mut self,
        member: &mut Member,
        id: LinkId,
        (field, leg): (&GoalField, &Leg),
        scene: Scene,
    ) -> bool {
        let Scene { guide, graph, .. } = scene;
        let turn = self
            .next_turn
            .get(id.0 as usize)
            .filter(|_| scene.spacing > 0.0);
        if turn.is_some_and(|it| *it > self.now + scene.dt) {
            return false;
        }
        let (from, to) = ends(graph, id, (field, leg), member.x);
        let beyond = guide.part(guide.lanes.part_at(to));
        let is_timed = beyond.access == Access::Timed
            || (!graph.terrain().movers().is_empty()
                && *self
                    .needs_timing
                    .entry(id)
                    .or_insert_with(|| graph.needs_timing(id)));
        if is_timed {
            return self.go_solo(member, (field, leg), true, scene);
        }
        let tally = &mut self.tallies[beyond.lane as usize];
        if beyond.lane != guide.part(member.part).lane
            && !guide.lanes.lanes[beyond.lane as usize].has_room(tally.booked, scene.spacing)
        {
            return false;
        }
        let track = self.tracks.get(graph, id, from, to.x);
        if track
            .cooldown
            .is_some_and(|[most, _]| member.cooldown > most)
        {
            return false;
        }
        tally.booked += 1;
        if let Some(turn) = self.next_turn.get_mut(id.0 as usize) {
            *turn = turn.max(self.now) + scene.spacing / graph.walker().speed;
        }
        member.mode = Mode::Approaching(track);
        approach(member, scene);
        true
    }

    /// Makes a walker an agent as far as the next open place on its way, if it is its turn.
    fn go_solo(
        &mut self,
        member: &mut Member,
        (field, leg): (&GoalField, &Leg),
        is_at_link: bool,
        scene: Scene,
    ) -> bool {
        let (guide, x) = (scene.guide, member.x);
        let part = guide.part(member.part);
        if scene.spacing > 0.0 && self.tallies[part.lane as usize].waiting >= MAX_WAITING {
            return false;
        }
        let stops = field
            .way(leg)
            .skip(is_at_link.into())
            .map(|leg| NavLocation {
                surface: leg.surface,
                x: leg.window.span().clamp(x),
            });
        let mut stops = stops.map(|it| (it, guide.part(guide.lanes.part_at(it))));
        let beyond =
            stops.find(|(_, it)| it.access == Access::Open && (is_at_link || it.lane != part.lane));
        if let Some((_, beyond)) = beyond {
            let lane = beyond.lane as usize;
            if !guide.lanes.lanes[lane].has_room(self.tallies[lane].booked, scene.spacing) {
                return false;
            }
        }
        self.tallies[part.lane as usize].waiting += 1;
        let surface = part.surface;
        let to = beyond.map(|it| it.0);
        member.mode = Mode::Solo(Solo::new(NavLocation { surface, x }, to, guide));
        true
    }
}

/// Where a walker at `x` takes off for the link of `leg`, and lands: as near as it can to where it goes next.
fn ends(
    graph: &Graph,
    id: LinkId,
    (field, leg): (&GoalField, &Leg),
    x: f64,
) -> (NavLocation, NavLocation) {
    let (link, walker, fixed) = (graph.link(id), graph.walker(), graph.link_ends(id));
    let (from, to) = link
        .windows(walker)
        .map_or((fixed.start_x, fixed.end.x), |windows| {
            let mut later = [Span::ALL; FORESIGHT];
            for (span, leg) in later.iter_mut().zip(field.way(leg).skip(1)) {
                *span = leg.window.span();
            }
            let from = windows.takeoff.clamp(leg.window.span().clamp(x));
            let aim = later.iter().rfold(from, |aim, span| span.clamp(aim));
            (from, link.landing(Span::at(from), walker).clamp(aim))
        });
    let surface = leg.surface;
    (
        NavLocation { surface, x: from },
        NavLocation { x: to, ..fixed.end },
    )
}

#[inline]
fn strides(at: NavLocation, scene: Scene) -> Span {
    let stride = Span::at(0.0).grown(scene.graph.speed_on(at.surface) * scene.dt);
    if !scene.graph.has_belts() {
        return stride;
    }
    let mut belts = scene.graph.belts_on(at.surface).iter();
    let belt = belts.find(|it| it.span.contains(at.x));
    stride.shifted(belt.map_or(0.0, |it| it.speed * scene.dt))
}

/// Takes a walker toward `place`, which is where its wish and the others leave it.
#[inline]
fn walk(member: &mut Member, wish: &Wish, place: f64, scene: Scene) {
    let Scene { guide, graph, .. } = scene;
    let lane = &guide.lanes.lanes[guide.part(member.part).lane as usize];
    let way = wish.strides.clamp(place - member.x);
    let x = lane.span.union(Span::at(member.x)).clamp(member.x + way);
    let moves = (x - member.x).abs() > LEAST_MOVE * wish.strides.length() / 2.0;
    let heading = wish.aim - member.x;
    if moves {
        (member.part, member.x) = (guide.lanes.walk(member.part, x), x);
    }
    let part = guide.part(member.part);
    let at = NavLocation {
        surface: part.surface,
        x: member.x,
    };
    if moves && part.access == Access::Timed {
        member.stand_at(at, guide);
    } else if moves {
        member.set_feet(graph.position(at));
    }
    let resting = if wish.is_last_leg {
        State::Idle
    } else {
        State::Waiting
    };
    member.state = stance(graph, at).unwrap_or(if moves { State::Walking } else { resting });
    if !member::is_hanging(graph, at) {
        member.face(heading, TURNING_DISTANCE);
    }
}

/// The state of any walker at `location`, if that is not plain ground.
#[inline]
fn stance(graph: &Graph, location: NavLocation) -> Option<State> {
    if graph.is_ladder(location.surface) {
        Some(State::Climbing)
    } else {
        graph.is_low(location.surface).then_some(State::Crouching)
    }
}

/// One tick of the walk to a take-off, or if it is there, the first of the link.
fn approach(member: &mut Member, scene: Scene) {
    let Mode::Approaching(track) = &member.mode else {
        return;
    };
    let (guide, from) = (scene.guide, track.from);
    let stride = scene.graph.speed_on(from.surface) * scene.dt;
    let way = from.x - member.x;
    if way.abs() <= LEAST_MOVE * stride {
        (member.part, member.x) = (guide.lanes.part_at(track.to), track.to.x);
        member.mode = Mode::OnLink(track.clone(), 0.0);
        return follow_track(member, scene);
    }
    member.x += way.clamp(-stride, stride);
    let at = NavLocation {
        x: member.x,
        ..from
    };
    member.set_feet(scene.graph.position(at));
    member.state = stance(scene.graph, at).unwrap_or(State::Walking);
    if !member::is_hanging(scene.graph, at) {
        member.face(way, TURNING_DISTANCE);
    }
}

fn follow_track(member: &mut Member, scene: Scene) {
    let Mode::OnLink(track, progress) = &mut member.mode else {
        return;
    };
    *progress = track.advance(*progress, scene.dt);
    if let Some((feet, way, state)) = track.at(*progress) {
        member.set_feet(feet);
        member.state = state;
        return member.face(way.x.into(), TURNING_SPEED * scene.graph.walker().stride());
    }
    member.cooldown = track.cooldown.map_or(member.cooldown, |[_, left]| left);
    let at = NavLocation {
        surface: scene.guide.part(member.part).surface,
        x: member.x,
    };
    member.stand_at(at, scene.guide);
    member.state = stance(scene.graph, at).unwrap_or(State::Walking);
}
