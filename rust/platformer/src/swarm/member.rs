//! One walker of a swarm, and how it finds its place on the graph.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};
use crate::motor::State;

use super::guide::Guide;
use super::lanes::Access;
use super::loose::{Solo, Thrown};
use super::track::Track;

/// One walker. There are many, so it is small.
pub struct Member {
    id: u64,
    feet: glam::Vec2,
    /// Where it stands, or is to land: a part of the lanes, and an x on its surface.
    pub(super) part: u32,
    pub(super) x: f64,
    pub(super) mode: Mode,
    /// Seconds until it may dash again.
    pub(super) cooldown: f32,
    pub(super) state: State,
    pub(super) faces_left: bool,
    pub(super) has_reached: bool,
}

pub(super) enum Mode {
    /// It has yet to be put on the graph.
    New,
    InLane,
    /// It has its turn at a link, and walks the last of the way there through anyone.
    Approaching(Rc<Track>),
    /// With the samples that have gone by.
    OnLink(Rc<Track>, f32),
    Thrown(Box<Thrown>),
    Solo(Box<Solo>),
    /// In a hazard, or under the level.
    Fallen,
    Removed,
}

impl Member {
    pub(super) fn new(id: u64, feet: Vec2) -> Self {
        Self {
            id,
            feet: feet.as_vec2(),
            part: 0,
            x: 0.0,
            mode: Mode::New,
            cooldown: 0.0,
            state: State::Idle,
            faces_left: false,
            has_reached: false,
        }
    }

    #[inline]
    pub fn id(&self) -> u64 {
        self.id
    }

    #[inline]
    pub fn feet(&self) -> Vec2 {
        self.feet.as_dvec2()
    }

    #[inline]
    pub fn state(&self) -> State {
        self.state
    }

    /// -1 for left, or 1.
    #[inline]
    pub fn facing(&self) -> i8 {
        if self.faces_left { -1 } else { 1 }
    }

    #[inline]
    pub(super) fn is_removed(&self) -> bool {
        matches!(self.mode, Mode::Removed)
    }

    pub(super) fn remove(&mut self) {
        self.mode = Mode::Removed;
    }

    #[inline]
    pub(super) fn set_feet(&mut self, feet: Vec2) {
        self.feet = feet.as_vec2();
    }

    /// Turns the way of `heading`, unless that is less than `least`.
    #[inline]
    pub(super) fn face(&mut self, heading: f64, least: f64) {
        if heading.abs() > least {
            self.faces_left = heading < 0.0;
        }
    }

    /// One that is on a custom link takes no notice.
    pub(super) fn knock_back(&mut self, velocity: Vec2, seconds: f64) {
        match &mut self.mode {
            Mode::Thrown(thrown) => thrown.knock_back(velocity, seconds),
            Mode::Fallen => return,
            _ if self.state == State::OnLink => return,
            _ => {
                let mut thrown = Thrown::new(self.feet(), velocity);
                thrown.knock_back(velocity, seconds);
                self.mode = Mode::Thrown(thrown);
            }
        }
        self.state = State::Suspended;
    }

    /// Puts it in the lane at `location`, unless it has to keep time there.
    pub(super) fn stand_at(&mut self, location: NavLocation, guide: &Guide) {
        (self.part, self.x) = (guide.lanes.part_at(location), location.x);
        self.set_feet(guide.graph.position(location));
        self.mode = match guide.part(self.part).access {
            Access::Open | Access::Closed => Mode::InLane,
            Access::Timed => Mode::Solo(Solo::new(location, None, guide)),
        };
    }

    /// Stands it where it is if something holds it up, and otherwise lets it fall.
    pub(super) fn settle(&mut self, is_hanging: bool, guide: &Guide) {
        match hold_at(&guide.graph, self.feet(), is_hanging) {
            Some(location) => self.stand_at(location, guide),
            None => self.mode = Mode::Thrown(Thrown::new(self.feet(), Vec2::ZERO)),
        }
    }
}

/// The place that holds up feet that are on a floor, or that are hanging on to something else.
pub(super) fn hold_at(graph: &Graph, feet: Vec2, is_hanging: bool) -> Option<NavLocation> {
    graph.footing_at(feet, is_hanging)
}

/// Whether walkers hang on to a surface rather than stand on it.
pub(super) fn is_hanging(graph: &Graph, location: NavLocation) -> bool {
    graph.is_ladder(location.surface)
}

/// Moves the walkers from one graph to the next. Those whose ground or way has gone fall.
pub(super) fn transfer(members: &mut [Member], old: &Guide, new: &Guide) {
    let (before, graph) = (&*old.graph, &*new.graph);
    let (outline, mask) = (
        &graph.walker().in_stance(true).outline,
        graph.walker().spec().mask,
    );
    let mut unchanged: FxHashMap<*const Track, bool> = FxHashMap::default();
    for member in members {
        let was_hanging = || {
            let surface = old.part(member.part).surface;
            is_hanging(before, NavLocation { surface, x: 0.0 })
        };
        match &member.mode {
            Mode::InLane | Mode::Approaching(_) => member.settle(was_hanging(), new),
            Mode::OnLink(track, progress) => {
                let is_as_it_was = *unchanged.entry(Rc::as_ptr(track)).or_insert_with(|| {
                    let area = track.bounds().plus(outline.bounds());
                    let [was, is] = [before, graph].map(|it| it.terrain().fingerprint_in(area));
                    was == is && before.walker() == graph.walker()
                });
                let is_blocked = |feet| graph.terrain().buries(outline, feet, mask);
                let is_clear =
                    is_as_it_was || track.is_custom() || !track.rest(*progress).any(is_blocked);
                match hold_at(graph, track.end(), was_hanging()).filter(|_| is_clear) {
                    Some(end) => (member.part, member.x) = (new.lanes.part_at(end), end.x),
                    None if track.is_custom() => {
                        member.mode = Mode::Thrown(Thrown::new(track.end(), Vec2::ZERO));
                    }
                    None => {
                        let velocity = track.velocity_at(*progress);
                        member.mode = Mode::Thrown(Thrown::new(member.feet(), velocity));
                    }
                }
            }
            Mode::Solo(_) => {
                if let Mode::Solo(solo) = &mut member.mode {
                    solo.forget_lanes();
                }
            }
            Mode::New | Mode::Thrown(_) | Mode::Fallen | Mode::Removed => {}
        }
    }
}
