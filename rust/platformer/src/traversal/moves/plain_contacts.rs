//! Which pads a plain jump or fall touches each wall from. That holds for all the searches of a chunk.

use std::ptr;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Span};
use crate::graph::{LandingPad, LandingTarget, Neighborhood, Wall};
use crate::walker::Walker;

use super::leg::Leg;
use super::tracer::{Findings, Tracer, Wanted};

/// Pads, each with a stretch of one wall that its full jump touches. The longest comes first.
type Jumps<'a> = Rc<[(LandingTarget<'a>, Span)]>;

/// Each answer is worked out when it is first asked for.
pub struct PlainContacts<'a> {
    walker: &'a Walker,
    /// Pixels under a pad to which its jumps and falls count.
    depth: f64,
    tracer: Tracer<'a>,
    found: Findings<'a>,
    ledges: FxHashMap<*const Wall, Option<LandingTarget<'a>>>,
    by_pad: FxHashMap<*const LandingPad, Vec<(*const Wall, Span)>>,
    by_wall: FxHashMap<*const Wall, Jumps<'a>>,
}

impl<'a> PlainContacts<'a> {
    pub fn new(around: Neighborhood<'a>, walker: &'a Walker) -> Self {
        Self {
            walker,
            depth: (walker.jump_height + walker.size().y + walker.cell).min(walker.max_fall),
            tracer: Tracer::new(around, walker),
            found: Findings::default(),
            ledges: FxHashMap::default(),
            by_pad: FxHashMap::default(),
            by_wall: FxHashMap::default(),
        }
    }

    pub fn looked_at(&self) -> Aabb {
        self.tracer.around.looked_at()
    }

    /// The pad that `wall` is the side of, if a body that walks off it can keep to the whole wall.
    pub fn ledge_over(&mut self, wall: &Wall) -> Option<LandingTarget<'a>> {
        *self.ledges.entry(wall).or_insert_with(|| {
            let [top, bottom] = wall.line;
            let corner = 1.0
                + if self.walker.rounding() > 0.0 {
                    self.walker.size().x / 2.0
                } else {
                    0.0
                };
            let behind = Span::between(top.x, top.x - f64::from(wall.facing) * corner);
            let area = Aabb::new(behind, Span::new(top.y - corner, top.y));
            let mut pads = (self.tracer.around.survey(area))
                .flat_map(|(chunk, floors)| floors.targets_in(area, chunk));
            pads.find(|it| {
                !it.pad.precarious && top.x == bottom.x && bottom.y <= it.pad.y + self.depth
            })
        })
    }

    pub fn jumps_at(&mut self, wall: &Wall) -> Jumps<'a> {
        let key = ptr::from_ref(wall);
        if let Some(jumps) = self.by_wall.get(&key) {
            return jumps.clone();
        }
        let (rise, depth) = (self.walker.jump_height, self.depth);
        let range = self.walker.speed * self.walker.gravity.air_time(rise, rise + depth);
        let area = (wall.bounds()).plus(Aabb::new(
            Span::at(0.0).grown(range),
            Span::new(-depth, rise),
        ));
        let mut jumps = Vec::new();
        for (chunk, floors) in self.tracer.around.survey(area) {
            for target in floors
                .targets_in(area, chunk)
                .filter(|it| !it.pad.precarious)
            {
                let own = self.of_pad(target.pad).iter().filter(|it| it.0 == key);
                jumps.extend(own.map(|it| (target, it.1)));
            }
        }
        sort_by(&mut jumps, |a, b| b.1.length().total_cmp(&a.1.length()));
        self.by_wall.entry(key).or_insert(jumps.into()).clone()
    }

    fn of_pad(&mut self, pad: &LandingPad) -> &[(*const Wall, Span)] {
        self.by_pad.entry(pad).or_insert_with(|| {
            let mut contacts: Vec<(*const Wall, Span)> = Vec::new();
            let Some(mut leg) = Leg::full_jump(pad.y, self.walker) else {
                return contacts;
            };
            leg.lowest = pad.y + self.depth;
            self.tracer.trail.clear();
            self.tracer.around.move_on();
            let origin = self.tracer.trail.take_off(pad.span, pad.y);
            self.tracer
                .flood(origin, &leg, Wanted::default(), &mut self.found);
            for contact in &self.found.contacts {
                let is_same = |it: &&mut (*const Wall, Span)| {
                    ptr::eq(it.0, contact.wall) && it.1.overlaps(contact.heights)
                };
                match contacts.iter_mut().find(is_same) {
                    Some((_, heights)) => *heights = heights.union(contact.heights),
                    None => contacts.push((contact.wall, contact.heights)),
                }
            }
            contacts
        })
    }
}
