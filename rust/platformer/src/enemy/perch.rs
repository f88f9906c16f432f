//! Places in the air from which to dive at a target, or to wait for it.

use crate::flight::Airspace;
use crate::geometry::Vec2;

use super::group::{ROOMY, Role};
use super::{Actor, Perception, SwoopSettings};

/// Pixels above the target's feet, so that the floor is not in the way.
const SKIM: f64 = 0.5;
/// Multiples of the side offset and shares of the hover height, in the order that they are tried.
const HIGH_OFFSETS: [f64; 4] = [1.0, -1.0, 0.5, -0.5];
const LOW_OFFSETS: [f64; 4] = [1.5, 2.0, 3.0, 1.0];
const LOW_HEIGHTS: [f64; 3] = [1.0 / 3.0, 0.0, 2.0 / 3.0];
const WAITING_HEIGHTS: [f64; 4] = [1.0, 2.0 / 3.0, 1.0 / 3.0, 0.1];
/// Cells: the least side offset of a low perch.
const MIN_LOW_OFFSET: f64 = 1.5;
/// Cells from the target within which the end of a shelter is looked for.
const SHELTER_REACH: f64 = 24.0;
/// Cells further that it goes to stay on its own side of a shelter.
const SIDE_BIAS: f64 = 4.0;
/// Steps of the spacing, outward and upward together, by which it moves off a place that is taken.
const MAX_SHIFT: u8 = 5;
/// Times that the aim is moved to where the target will be when the last aim arrives.
const LEAD_ROUNDS: usize = 6;

/// Positions are the flyer's feet, and a side is -1 or 1.
pub(super) struct Survey<'a> {
    pub perception: &'a Perception<'a>,
    pub air: &'a Airspace,
    pub settings: &'a SwoopSettings,
    pub target: &'a Actor,
    /// The place that it has claimed, from the target's feet.
    pub held: Option<Vec2>,
}

impl Survey<'_> {
    /// Where the flyer is when it is in the middle of the target, or as near to that as the floor lets it.
    pub fn aim(&self) -> Vec2 {
        let level = self.target.center() + Vec2::Y * self.perception.me.size.y / 2.0;
        level.with_y(level.y.min(self.target.feet.y - SKIM))
    }

    pub fn can_dive_from(&self, feet: Vec2) -> bool {
        let me = |feet: Vec2| Actor {
            feet,
            ..self.perception.me
        };
        // A wall just behind the target may stop a flyer that is wider than it.
        let end = me(self.air.advance(feet, self.aim()));
        let slack = ((end.size - self.target.size).max_element() / 2.0).max(0.0) + 1.0;
        end.feet.distance(self.aim()) <= 2.0 * slack
            && self
                .perception
                .has_sight(me(feet).center(), self.target.center())
    }

    /// Where a dive at `speed` meets the target if that keeps its `velocity`, if the way there is clear.
    pub fn intercept(&self, velocity: Vec2, speed: f64) -> Option<Vec2> {
        let feet = self.perception.me.feet;
        let lead = (0..LEAD_ROUNDS).fold(Vec2::ZERO, |lead, _| {
            velocity * feet.distance(self.aim() + lead) / speed
        });
        let ahead = Survey {
            target: &Actor {
                feet: self.target.feet + lead,
                ..*self.target
            },
            ..*self
        };
        (velocity.length() < speed && ahead.can_dive_from(feet)).then(|| ahead.aim())
    }

    pub fn high_perch(&self, side: f64) -> Option<Vec2> {
        let offset = side * self.settings.hover_side_offset;
        self.first_usable(
            HIGH_OFFSETS
                .into_iter()
                .map(|share| self.place(share * offset, 1.0)),
        )
    }

    pub fn low_perch(&self, side: f64) -> Option<Vec2> {
        let offset = self.settings.hover_side_offset.max(MIN_LOW_OFFSET);
        let offsets = [side, -side]
            .into_iter()
            .flat_map(|side| LOW_OFFSETS.map(|it| it * side * offset));
        self.first_usable(
            offsets.flat_map(|aside| LOW_HEIGHTS.map(|height| self.place(aside, height))),
        )
    }

    /// Just past the end of the target's shelter, and low enough to see in if that can be done.
    pub fn lookout(&self, side: f64) -> Option<Vec2> {
        let cost = |(at, bias): &(Vec2, f64)| {
            (at.x - self.target.feet.x).abs() / self.perception.cell() + bias
        };
        let ends = [(side, 0.0), (-side, SIDE_BIAS)]
            .map(|(side, bias)| Some((self.lookout_on(side)?, bias)));
        ends.into_iter()
            .flatten()
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .map(|it| self.vacancy_at(it.0, |at| self.is_open(at)))
    }

    fn lookout_on(&self, side: f64) -> Option<Vec2> {
        let cell = self.perception.cell();
        // On a fixed grid, so that it holds still while the target paces about.
        let snap = (self.target.feet.x / cell).round() - self.target.feet.x / cell;
        let is_open = |aside: f64| {
            self.air
                .has_clear_line(self.place(aside, 1.0), self.place(aside, 1.0 / 3.0))
        };
        let reach = SHELTER_REACH.min(self.perception.detection.give_up_range - 1.0);
        let mut columns = (1..=reach as i32).map(|cells| snap + side * f64::from(cells));
        let edge = columns.find(|aside| is_open(*aside))?;
        let aside = if is_open(edge + side) {
            edge + side
        } else {
            edge
        };
        let places = WAITING_HEIGHTS.map(|height| self.place(aside, height));
        let has_view = |feet: &Vec2| {
            let eye = Actor {
                feet: *feet,
                ..self.perception.me
            }
            .center();
            self.air.fits(*feet) && self.perception.has_sight(eye, self.target.center())
        };
        let place = places.into_iter().find(has_view).unwrap_or(places[0]);
        self.air
            .connects(self.perception.me.feet, place)
            .then_some(place)
    }

    /// `aside` is in cells, and `height` a share of the hover height.
    fn place(&self, aside: f64, height: f64) -> Vec2 {
        let offset =
            Vec2::new(aside, -height * self.settings.hover_height) * self.perception.cell();
        let place = self.target.feet + offset;
        place.with_y(place.y.min(self.aim().y))
    }

    fn first_usable(&self, mut places: impl Iterator<Item = Vec2>) -> Option<Vec2> {
        let from = self.perception.me.feet;
        let is_usable =
            |at: Vec2| self.air.fits(at) && self.can_dive_from(at) && self.air.connects(from, at);
        let place = places.find(|at| is_usable(*at))?;
        Some(self.vacancy_at(place, is_usable))
    }

    fn is_open(&self, at: Vec2) -> bool {
        self.air.fits(at) && self.air.connects(self.perception.me.feet, at)
    }

    /// `place`, or if an ally has that, a free one further out or higher up. It keeps the one it has.
    fn vacancy_at(&self, place: Vec2, is_usable: impl Fn(Vec2) -> bool) -> Vec2 {
        let (origin, spacing) = (self.target.feet, self.perception.spacing());
        let taken: Vec<Vec2> = (self.perception.allies.peers(self.target.id, Role::Perched))
            .filter_map(|ally| Some(origin + ally.claims.post?))
            .collect();
        if taken.is_empty() {
            return place;
        }
        let step = Vec2::new((place.x - origin.x).signum(), -1.0) * ROOMY * spacing;
        let fan = || {
            (0..=MAX_SHIFT)
                .flat_map(|sum| (0..=sum).map(move |up| Vec2::new((sum - up).into(), up.into())))
                .map(|shift| place + shift * step)
        };
        let held = fan().find(|at| self.held.is_some_and(|it| at.distance(origin + it) < 1.0));
        (held.into_iter().chain(fan()))
            .find(|at| taken.iter().all(|it| it.distance(*at) >= spacing) && is_usable(*at))
            .unwrap_or(place)
    }
}
