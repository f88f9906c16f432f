//! One way through a link, sample by sample. Walkers that take the same way share it.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use crate::geometry::{Aabb, Vec2, polyline};
use crate::graph::{Graph, Link, LinkId, NavLocation};
use crate::motor::State;
use crate::walker::Walker;
use crate::{LinkKind, Transport};

/// The most that a slow glide is cut into.
const MAX_SAMPLES: f64 = 512.0;
/// Of a sample. The engine's time step is the planned one, but for rounding.
const SAME_TICK: f32 = 1e-3;

pub(super) struct Track {
    /// These two are of the graph that it was made from.
    pub from: NavLocation,
    pub to: NavLocation,
    pub start: Vec2,
    /// The feet, from the start.
    offsets: Box<[glam::Vec2]>,
    /// Each with the first sample that it holds for. In `None` the walker jumps or falls.
    states: Box<[(u16, Option<State>)]>,
    /// Seconds from one sample to the next.
    interval: f32,
    /// Seconds of a dash's cooldown that may be left at the start, and that are left at the end.
    pub cooldown: Option<[f32; 2]>,
}

/// The tracks that walkers are on.
#[derive(Default)]
pub(super) struct Tracks {
    known: FxHashMap<(LinkId, [u32; 2]), Weak<Track>>,
}

impl Tracks {
    /// From and to these xs, which count only if the link has windows.
    pub fn get(&mut self, graph: &Graph, id: LinkId, from: NavLocation, to: f64) -> Rc<Track> {
        let key = (id, [from.x, to].map(|it| (it as f32).to_bits()));
        if let Some(track) = self.known.get(&key).and_then(Weak::upgrade) {
            return track;
        }
        if self.known.len() == self.known.capacity() {
            self.known.retain(|_, it| it.strong_count() > 0);
            self.known.reserve(self.known.len() / 2);
        }
        let track = Rc::new(Track::new(graph, id, from, to));
        self.known.insert(key, Rc::downgrade(&track));
        track
    }
}

impl Track {
    fn new(graph: &Graph, id: LinkId, from: NavLocation, x: f64) -> Self {
        let (link, walker) = (graph.link(id), graph.walker());
        let ends = link.ends(from.x, x, walker);
        let (points, interval) = samples(link, ends, walker);
        let usual = usual_state(link, ends, walker);
        let state_at = |tick: usize| link.traversal.state_at(tick).or(usual);
        let mut states: Vec<_> = (1..points.len())
            .map(|it| (it as u16, state_at(it)))
            .collect();
        let last_dash = states.iter().rposition(|it| it.1 == Some(State::Dashing));
        let cooldown = (link.traversal.first_dash(walker).zip(last_dash)).map(|(first, last)| {
            let since = (states.len() - 1 - last) as f64 * interval;
            [first, walker.spec().profile.moves.dash_cooldown - since].map(|it| it as f32)
        });
        states.dedup_by_key(|it| it.1);
        Self {
            from,
            to: NavLocation {
                surface: graph.edge(id).to,
                x,
            },
            start: points[0],
            offsets: points
                .iter()
                .map(|it| (*it - points[0]).as_vec2())
                .collect(),
            states: states.as_slice().into(),
            interval: interval as f32,
            cooldown,
        }
    }

    /// The samples that have gone by, `dt` seconds after `progress`.
    pub fn advance(&self, progress: f32, dt: f64) -> f32 {
        let step = dt as f32 / self.interval;
        progress
            + if (step - 1.0).abs() < SAME_TICK {
                1.0
            } else {
                step
            }
    }

    /// The feet, the move from the sample before to the one after, and the state. `None` once it is over.
    #[inline]
    pub fn at(&self, progress: f32) -> Option<(Vec2, glam::Vec2, State)> {
        let index = progress as usize;
        let [a, b] = *self.offsets.get(index..)?.first_chunk()?;
        let share = progress - index as f32;
        let tick = index + usize::from(share > 0.0);
        let state = self
            .states
            .iter()
            .rfind(|it| usize::from(it.0) <= tick.max(1))?
            .1;
        let in_air = if b.y < a.y {
            State::Jumping
        } else {
            State::Falling
        };
        let feet = self.start + a.lerp(b, share).as_dvec2();
        Some((feet, b - a, state.unwrap_or(in_air)))
    }

    pub fn velocity_at(&self, progress: f32) -> Vec2 {
        (self.at(progress)).map_or(Vec2::ZERO, |it| (it.1 / self.interval).as_dvec2())
    }

    /// The feet at each sample after `progress`.
    pub fn rest(&self, progress: f32) -> impl DoubleEndedIterator<Item = Vec2> {
        let first = (progress as usize).min(self.offsets.len() - 1);
        (self.offsets[first..].iter()).map(|it| self.start + it.as_dvec2())
    }

    pub fn end(&self) -> Vec2 {
        self.start + self.offsets[self.offsets.len() - 1].as_dvec2()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.rest(0.0))
    }

    /// Whether it is a custom link, which goes through anything.
    pub fn is_custom(&self) -> bool {
        self.states[0].1 == Some(State::OnLink)
    }
}

/// The feet at even times, and the seconds between two. An arc comes tick by tick already, and any
/// other link is taken at one speed.
fn samples(link: &Link, ends: [Vec2; 2], walker: &Walker) -> (Vec<Vec2>, f64) {
    let points = link.traversal.track(ends, walker);
    let passage = link.traversal.passage();
    if passage.is_some_and(|it| it.settings.transport == Transport::Teleport) {
        return (points, 0.0);
    }
    let seconds = link.traversal.duration(ends, walker);
    let ticks = (seconds / walker.dt - 1e-6).ceil().max(1.0);
    if ticks as usize + 1 == points.len() {
        return (points, walker.dt);
    }
    let count = ticks.min(MAX_SAMPLES);
    let length: f64 = polyline::segments(&points)
        .map(|(a, b)| a.distance(b))
        .sum();
    let point_at = |mut left: f64| {
        for (a, b) in polyline::segments(&points) {
            if left < a.distance(b) {
                return a.move_towards(b, left);
            }
            left -= a.distance(b);
        }
        ends[1]
    };
    let even = (0..=count as u32).map(|it| point_at(length * f64::from(it) / count));
    (even.collect(), walker.dt * ticks / count)
}

/// What a body does on a link, unless that is flying through the air.
fn usual_state(link: &Link, ends: [Vec2; 2], walker: &Walker) -> Option<State> {
    if link.traversal.passage().is_some() {
        return Some(State::OnLink);
    } else if link.kind() == LinkKind::Walk {
        return Some(State::Walking);
    } else if link.windows(walker).is_some() {
        return None;
    }
    let maneuver = link.traversal.begin(ends, walker)?;
    maneuver.state().filter(|_| !maneuver.is_airborne())
}
