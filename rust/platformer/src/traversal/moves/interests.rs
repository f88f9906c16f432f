//! What is worth a move from one place: the pads that plain links reach late or never, the springs,
//! and the stretches of wall that no plain jump from nearby touches.
//!
//! A wall that a plain jump touches is left to the search from that jump's pad. That keeps each
//! search local, and a shaft from getting a link between every two of its ledges.

use std::ptr;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::geometry::{Aabb, ChunkKey, Span, Vec2};
use crate::graph::{LandingPad, LandingTarget, LinkMap, Neighborhood, Spring, SurfaceRef, Wall};
use crate::walker::Walker;
use crate::walker::abilities::Charges;

use super::bound::Bound;
use super::plain_contacts::PlainContacts;
use super::travel_times::TravelTimes;

/// A pad needs no move if plain links reach it in this many times what a move might take,
const DETOUR: f64 = 2.0;
/// and this many seconds.
const DETOUR_SECONDS: f64 = 0.5;
/// The share of a wall jump's height that is too short a stretch of wall to look into.
const SLIVER: f64 = 0.05;
/// The ways into one spring that are followed, unless a later one is higher by over this many pixels.
const SPRING_ENTRIES: usize = 3;
const SAME_ENTRY: f64 = 2.0;

/// Something that a leg may be flooded for.
#[derive(Clone, Copy)]
pub enum Interest<'a> {
    Pad(LandingTarget<'a>),
    Wall(&'a Wall),
    Spring(&'a Spring),
}

/// Which of the things round one place have yet to be reached from it.
pub struct Interests<'a> {
    pub times: TravelTimes<'a>,
    walker: &'a Walker,
    around: Neighborhood<'a>,
    source: Aabb,
    /// The least that any chain from now on takes, in seconds.
    least_cost: f64,
    /// What is wanted changes only with this.
    revision: u32,
    pads: FxHashMap<*const LandingPad, Need>,
    /// Ladders that have a link from here.
    ladders: Vec<SurfaceRef>,
    walls: FxHashMap<*const Wall, Coverage>,
    spring_entries: Vec<(Aabb, f64, Charges)>,
    plain_contacts: PlainContacts<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    WantedAt(u32),
    Met,
}

/// The stretches of one wall that need no more looking into, each for a body with up to so many moves.
#[derive(Default)]
struct Coverage {
    done: SmallVec<[(Span, Charges); 4]>,
    checked_at: Option<u32>,
}

impl<'a> Interests<'a> {
    pub fn new(around: Neighborhood<'a>, links: &'a LinkMap, walker: &'a Walker) -> Self {
        Self {
            times: TravelTimes::new(links, walker),
            walker,
            source: Aabb::EMPTY,
            least_cost: 0.0,
            revision: 0,
            pads: FxHashMap::default(),
            ladders: Vec::new(),
            walls: FxHashMap::default(),
            spring_entries: Vec::new(),
            plain_contacts: PlainContacts::new(around.fresh(), walker),
            around,
        }
    }

    pub fn looked_at(&self) -> Aabb {
        let times = self.times.looked_at.grown(Vec2::splat(self.walker.cell));
        times
            .union(self.around.looked_at())
            .union(self.plain_contacts.looked_at())
    }

    pub fn start_from(&mut self, surface: SurfaceRef, area: Aabb) {
        self.source = area;
        self.least_cost = 0.0;
        self.pads.clear();
        self.ladders.clear();
        self.walls.clear();
        self.spring_entries.clear();
        self.times.clear();
        self.times.arrive(surface, area.x(), 0.0);
    }

    /// Notes that the chains which are left take `seconds` or more, and so beat fewer plain ways.
    pub fn raise_least_cost(&mut self, seconds: f64) {
        if seconds > self.least_cost + DETOUR_SECONDS {
            self.least_cost = seconds;
            self.revision += 1;
        }
    }

    /// Adds all that is in `area`, wanted or not.
    pub fn survey(&mut self, area: Aabb, all: &mut Vec<Interest<'a>>) {
        let rebounds = self.walker.abilities.rebounds();
        let first = all.len();
        for (chunk, floors) in self.around.survey(area) {
            all.extend(floors.targets_in(area, chunk).map(Interest::Pad));
            let walls = floors
                .walls
                .iter()
                .filter(|it| rebounds && it.bounds().overlaps(area));
            all.extend(walls.map(Interest::Wall));
            for spring in floors
                .springs
                .iter()
                .filter(|it| it.keep_out.overlaps(area))
            {
                if !all[first..]
                    .iter()
                    .any(|it| matches!(it, Interest::Spring(other) if *other == spring))
                {
                    all.push(Interest::Spring(spring));
                }
            }
        }
    }

    /// Where the feet have to get for `interest`, if that is within `bound` and still worth it.
    pub fn goal(
        &mut self,
        interest: Interest<'a>,
        bound: &Bound,
        charges: Charges,
    ) -> Option<Aabb> {
        match interest {
            Interest::Pad(target) => {
                let mut area = target.pad.bounds();
                if self.walker.abilities.ledge_climb_ticks.is_some() {
                    let size = self.walker.size();
                    area = area.plus(Aabb::new(
                        Span::at(0.0).grown(size.x),
                        Span::new(0.0, size.y),
                    ));
                }
                (bound.reaches(area) && self.wants(target)).then_some(area)
            }
            Interest::Wall(wall) => {
                let columns = wall.bounds().x().grown(1.0);
                if !bound.reaches(Aabb::new(columns, wall.heights())) {
                    return None;
                }
                let fresh = self
                    .fresh_parts(wall, charges)
                    .into_iter()
                    .map(|it| Aabb::new(columns, it));
                fresh.filter(|it| bound.reaches(*it)).reduce(Aabb::union)
            }
            Interest::Spring(spring) => {
                let area = spring.keep_out.grown(Vec2::splat(2.0));
                (bound.reaches(area) && self.wants_spring(spring, spring.keep_out.min.y, charges))
                    .then_some(area)
            }
        }
    }

    pub fn wants(&mut self, target: LandingTarget) -> bool {
        if target.surface.chunk == ChunkKey::OVERLAY {
            return !self.ladders.contains(&target.surface);
        }
        let key = ptr::from_ref(target.pad);
        match self.pads.get(&key) {
            Some(Need::Met) => return false,
            Some(Need::WantedAt(revision)) if *revision == self.revision => return true,
            Some(Need::WantedAt(_)) | None => {}
        }
        let limit = DETOUR * self.least_time(target.pad).max(self.least_cost) + DETOUR_SECONDS;
        let is_reached = self.times.reaches(target.surface, target.pad.span, limit);
        self.pads.insert(
            key,
            if is_reached {
                Need::Met
            } else {
                Need::WantedAt(self.revision)
            },
        );
        !is_reached
    }

    /// Notes that `target` is reached in `seconds`, and with it all that plain links lead on to.
    pub fn reach(&mut self, target: LandingTarget, landing: Span, seconds: f64) {
        if target.surface.chunk == ChunkKey::OVERLAY {
            return self.ladders.push(target.surface);
        }
        self.pads.insert(target.pad, Need::Met);
        // A long climb would otherwise leave all the pads round its top wanted.
        self.times.arrive(
            target.surface,
            landing,
            seconds.min(self.least_time(target.pad)),
        );
        self.revision += 1;
    }

    /// The stretches of `wall` that have yet to be looked into with this many moves left.
    pub fn fresh_parts(&mut self, wall: &'a Wall, charges: Charges) -> SmallVec<[Span; 2]> {
        let walker = self.walker;
        if self
            .plain_contacts
            .ledge_over(wall)
            .is_some_and(|it| !self.wants(it))
        {
            return SmallVec::new();
        }
        let key = ptr::from_ref(wall);
        let mut coverage = self.walls.remove(&key).unwrap_or_default();
        let mut fresh = coverage.gaps(wall, charges, walker);
        if !fresh.is_empty() && coverage.checked_at.replace(self.revision) != Some(self.revision) {
            let contacts = self.plain_contacts.jumps_at(wall);
            for &(target, heights) in contacts.iter() {
                if fresh.iter().any(|it| it.overlaps(heights)) && !self.wants(target) {
                    coverage.add(heights, walker.abilities.charges);
                    fresh = coverage.gaps(wall, charges, walker);
                }
            }
        }
        self.walls.insert(key, coverage);
        fresh
    }

    pub fn cover(&mut self, wall: &Wall, heights: Span, charges: Charges) {
        self.walls.entry(wall).or_default().add(heights, charges);
    }

    /// Counts one more way into `spring`, at the height `y`, unless it has enough that are as high.
    pub fn enter(&mut self, spring: &Spring, y: f64, charges: Charges) -> bool {
        let is_wanted = self.wants_spring(spring, y, charges);
        self.spring_entries
            .extend(is_wanted.then_some((spring.keep_out, y, charges)));
        is_wanted
    }

    fn wants_spring(&self, spring: &Spring, y: f64, charges: Charges) -> bool {
        let as_good = self.spring_entries.iter().filter(|(it, height, had)| {
            *it == spring.keep_out && *height <= y + SAME_ENTRY && had.covers(charges)
        });
        as_good.count() < SPRING_ENTRIES
    }

    /// About the least that a trip with moves to `pad` would cost. It takes a move for each jump's
    /// height that it rises after the first, and one at least.
    fn least_time(&self, pad: &LandingPad) -> f64 {
        let Walker {
            abilities,
            gravity,
            jump_height,
            speed,
            cell,
            ..
        } = *self.walker;
        let rise = self.source.y().clamp(pad.y) - pad.y;
        let height = jump_height
            .max(abilities.air_jump_height)
            .max(abilities.wall_jump_height)
            .max(cell);
        let arcs = (rise / height).ceil().max(1.0);
        let vertical = arcs * gravity.air_time(rise.max(0.0) / arcs, (-rise).max(0.0));
        vertical.max(self.source.x().gap(pad.span) / speed) + (arcs - 1.0).max(1.0) * abilities.cost
    }
}

impl Coverage {
    fn add(&mut self, heights: Span, charges: Charges) {
        match (self.done.iter_mut()).find(|(done, had)| *had == charges && done.overlaps(heights)) {
            Some((done, _)) => *done = done.union(heights),
            None => self.done.push((heights, charges)),
        }
    }

    fn gaps(&self, wall: &Wall, charges: Charges, walker: &Walker) -> SmallVec<[Span; 2]> {
        let done = self.done.iter().filter(|(_, had)| had.covers(charges));
        let mut done: SmallVec<[Span; 8]> = done.map(|(heights, _)| *heights).collect();
        let sliver = SLIVER * walker.abilities.wall_jump_height.max(walker.cell);
        let gaps = wall.heights().without(&mut done);
        gaps.filter(|it| it.length() > sliver).collect()
    }
}
