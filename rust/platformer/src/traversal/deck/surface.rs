//! A deck as one walker can use it, and the graph's questions about decks.

use std::sync::Arc;

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::{Graph, NavLocation, Obstacle, SurfaceId};
use crate::mover::{Deck, Moment, Mover, Running, heights_at_risk};
use crate::walker::Walker;

/// Pixels between a rider and the end of the deck, or whatever the deck passes.
const ROOM: f64 = 1.0;
/// Pixels above a deck at which a rider is tested for being in the clear.
const OFF_THE_FLOOR: f64 = 0.25;
/// Places in a cycle at which a deck is tested against the terrain.
const SAMPLES: usize = 240;
/// Pixels from a deck's top within which feet are on it, besides what it moves in a tick or two.
const FOOTING: f64 = 1.5;

/// The part of a mover's top that a walker fits on, where it is laid out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DeckSurface {
    pub mover: Arc<Mover>,
    /// Names it in every graph. It is no platform's id.
    pub id: u64,
    pub y: f64,
    /// Where the feet can be.
    pub span: Span,
    /// Where all of the body is over the deck.
    pub inner: Span,
    /// Where the feet leave it.
    pub edges: Span,
    /// Where a rider meets no terrain all cycle long.
    pub clear: Option<Span>,
}

impl DeckSurface {
    /// `obstacles` are those around its track.
    pub(super) fn new(
        mover: &Arc<Mover>,
        index: usize,
        walker: &Walker,
        obstacles: &[&Obstacle],
    ) -> Option<Self> {
        let Deck { span, y, layers } = mover.decks[index];
        let (outline, mask) = (walker.outline.bounds(), walker.spec().mask);
        let for_feet = |it: Span| Span::new(it.lo - outline.max.x, it.hi - outline.min.x);
        let mut covered: Vec<Span> = (mover.pieces.iter())
            .filter(|piece| !piece.kind.is_one_way())
            .filter_map(|piece| {
                piece
                    .shape
                    .x_extent(heights_at_risk(piece, outline.y().shifted(y), mask, false)?)
            })
            .map(|it| for_feet(it).grown(ROOM))
            .collect();
        // It may land a tick early or late.
        let top = span
            .inset(ROOM + 0.1 * walker.size().x + mover.top_speed.x * walker.dt)
            .grown(0.01);
        let free = widest(top, &mut covered).filter(|_| layers & mask != 0)?;

        let mut met = Vec::new();
        let shift = |sample: usize| mover.shift_at(sample as f64 / SAMPLES as f64);
        for sample in 0..SAMPLES {
            let [from, to] = [shift(sample), shift(sample + 1)];
            let way = Aabb::around([from, to]);
            met.extend(
                in_the_way(obstacles, y, way.y(), to.y > from.y)
                    .map(|it| Span::new(it.lo - way.max.x, it.hi - way.min.x)),
            );
        }
        Some(Self {
            mover: mover.clone(),
            id: u64::MAX - (mover.serial << 10) - index as u64,
            y,
            span: free,
            inner: free.toward(span.inset(walker.size().x / 2.0 + ROOM)),
            edges: for_feet(span),
            clear: widest(free, &mut met),
        })
    }

    pub fn point(&self, x: f64) -> Vec2 {
        Vec2::new(x, self.y)
    }

    /// Where feet that stay within `columns` of it go in a cycle.
    pub fn range(&self, columns: Span) -> Aabb {
        Aabb::new(columns, Span::at(self.y)).plus(self.mover.travel)
    }

    /// Whether a rider within `columns` meets any of `obstacles` while the deck goes from one shift to another.
    pub fn scrapes(&self, columns: Span, [from, to]: [Vec2; 2], obstacles: &[&Obstacle]) -> bool {
        let way = Aabb::around([from, to]);
        let columns = Span::new(columns.lo + way.min.x, columns.hi + way.max.x);
        in_the_way(obstacles, self.y, way.y(), to.y > from.y).any(|it| it.overlaps(columns))
    }

    pub fn is_clear(&self, columns: Span) -> bool {
        (self.clear).is_some_and(|it| it.lo <= columns.lo + 1e-6 && columns.hi <= it.hi + 1e-6)
    }

    /// Whether `feet` are standing on it.
    fn holds(&self, running: &Running, feet: Vec2, dt: f64) -> bool {
        let feet = feet - running.shift();
        let overhang = self.span.gap(Span::at(feet.x));
        running.pose.is_on
            && self.edges.contains(feet.x)
            && (feet.y - self.y).abs()
                <= FOOTING + overhang / 2.0 + 2.0 * self.mover.top_speed.y * dt
    }
}

impl Graph {
    /// Where on a learned deck `feet` are standing.
    pub(crate) fn location_on_deck(&self, feet: Vec2, moment: &Moment) -> Option<NavLocation> {
        self.decks_at(feet.x, moment)
            .find_map(|(surface, deck, running)| {
                deck.holds(running, feet, self.walker().dt)
                    .then(|| NavLocation {
                        surface,
                        x: feet.x - running.shift().x,
                    })
            })
    }

    /// The highest learned deck that `point` is on or above: its id, its x for the point, and its height now.
    pub(crate) fn learned_deck_below(&self, point: Vec2) -> Option<(u64, f64, f64)> {
        let moment = self.terrain().moment()?;
        (self.decks_at(point.x, &moment))
            .map(|(_, deck, running)| (deck, running, deck.y + running.shift().y))
            .filter(|(deck, running, top)| {
                deck.holds(running, point.with_y(point.y.max(*top)), self.walker().dt)
            })
            .map(|(deck, running, top)| (deck.id, point.x - running.shift().x, top))
            .min_by(|a, b| a.2.total_cmp(&b.2))
    }

    /// The place to stand that is nearest to `x` on the learned deck with this id.
    pub(crate) fn location_on_deck_with(&self, id: u64, x: f64) -> Option<NavLocation> {
        let (surface, deck) = self.decks().find(|(_, deck)| deck.id == id)?;
        let x = deck.clear.unwrap_or(deck.span).clamp(deck.inner.clamp(x));
        Some(NavLocation { surface, x })
    }

    /// The physics layers of the learned deck that `feet` are at, or zero.
    pub fn deck_layers_at(&self, feet: Vec2) -> u32 {
        let moment = self.terrain().moment();
        let location = moment.and_then(|it| self.location_on_deck(feet, &it));
        location
            .and_then(|it| self.deck(it.surface))
            .map_or(0, |deck| deck.mover.layers)
    }

    /// The obstacles that touch `area`. One that lies across a chunk's border may come twice.
    pub(crate) fn obstacles_in(&self, area: Aabb) -> Vec<&Obstacle> {
        (self.floors_in(area).flat_map(|floors| &floors.obstacles))
            .filter(|it| it.bounds.overlaps(area))
            .collect()
    }

    fn decks_at<'a>(
        &'a self,
        x: f64,
        moment: &'a Moment,
    ) -> impl Iterator<Item = (SurfaceId, &'a DeckSurface, &'a Running)> {
        (self.decks())
            .filter(move |(_, deck)| deck.range(deck.edges).x().contains(x))
            .filter_map(|(surface, deck)| Some((surface, deck, moment.find(deck.mover.serial)?)))
    }
}

/// The ranges of x in which feet on a deck at `y` meet something while it is shifted by `heights`.
fn in_the_way<'a>(
    obstacles: &'a [&Obstacle],
    y: f64,
    heights: Span,
    is_sinking: bool,
) -> impl Iterator<Item = Span> + 'a {
    let band = heights.shifted(y - OFF_THE_FLOOR);
    // A one-way floor would lift a rider off a deck that goes down through it.
    (obstacles
        .iter()
        .filter(move |it| is_sinking || it.one_way_lean != Some(0.0)))
    .filter_map(move |it| Some(it.x_extent(band)?.grown(ROOM / 3.0)))
}

fn widest(span: Span, holes: &mut [Span]) -> Option<Span> {
    span.without(holes)
        .max_by(|a, b| a.length().total_cmp(&b.length()))
}
