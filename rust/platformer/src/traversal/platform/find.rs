//! Moving platforms: a surface for each visit of a deck to a stop, and the ways on and off.

use crate::geometry::{Aabb, Convex, Span, Vec2, polyline};
use crate::graph::{Link, Neighborhood, Overlay, OverlayKind, SurfaceRef};
use crate::terrain::{Kind, Platform, Terrain};
use crate::traversal::{Traversal, Traverse};
use crate::walker::Walker;

use super::boarding::Boarding;
use super::drops;
use super::ride::Ride;

/// Pixels between a rider and the end of the deck, or whatever the deck passes.
const ROOM: f64 = 0.5;
/// Pixels above a deck or a ledge at which a body on it is tested for being in the clear.
const OFF_THE_FLOOR: f64 = 0.25;
/// Cells from the deck within which the floor to wait on must begin. A track that slants over the
/// ledge pushes it back.
const WAITING_REACH: f64 = 3.0;

struct Site<'a> {
    terrain: &'a Terrain,
    walker: &'a Walker,
    index: usize,
    platform: &'a Platform,
}

/// Where to wait for a deck, and where to step onto it.
struct Dock {
    surface: SurfaceRef,
    ledge: Vec2,
    deck: Vec2,
}

pub fn add<'a>(
    index: usize,
    terrain: &'a Terrain,
    around: &mut Neighborhood<'a>,
    walker: &'a Walker,
    overlay: &mut Overlay,
) {
    let platform = &terrain.platforms()[index];
    let site = Site {
        terrain,
        walker,
        index,
        platform,
    };
    let Some(offsets) = site
        .safe_offsets()
        .filter(|_| platform.layers & walker.spec().mask != 0)
    else {
        return;
    };
    let line = |stop: usize| [offsets.lo, offsets.hi].map(|x| platform.stops[stop] + Vec2::X * x);
    let middle = |stop: usize| platform.stops[stop] + Vec2::X * offsets.middle();
    let ride = |from: SurfaceRef, stops: [usize; 2], to: SurfaceRef, cost: f64| {
        let [start, end] = stops.map(middle);
        (
            from,
            Link {
                from: from.index,
                to,
                start,
                end,
                cost,
                traversal: Traversal::Ride(Ride(cost)),
            },
        )
    };
    let aboard = overlay.add(line(0), OverlayKind::Aboard { platform: index });
    let visits = platform.visits();
    let platforms: Vec<SurfaceRef> = (visits
        .iter()
        .zip(visits.iter().cycle().skip(visits.len() - 1)))
    .map(|(visit, before)| {
        let kind = OverlayKind::Deck {
            platform: index,
            stop: visit.stop,
            after: Some(before.stop),
        };
        overlay.add(line(visit.stop), kind)
    })
    .collect();
    // Each ride counts the stay before it, so that getting off early is weighed fairly.
    let dwell = platform.dwell();
    let wait = (platform.timetable.cycle / 2.0 - dwell).max(0.0);
    let may_board = walker.spec().profile.can_ride_platforms;
    for (number, (visit, deck)) in visits.iter().zip(&platforms).enumerate() {
        let next = (number + 1) % visits.len();
        overlay.links.push(ride(
            *deck,
            [visit.stop, visits[next].stop],
            platforms[next],
            dwell + visit.travel,
        ));
        overlay
            .links
            .push(ride(*deck, [visit.stop, 0], aboard, 0.0));
        for side in [-1.0, 1.0] {
            let dock = site.dock(visit.stop, side, offsets, around);
            let in_time =
                |dock: &Dock| walker.crossing_time(dock.deck.x - dock.ledge.x, 1.0) <= dwell;
            if let Some(dock) = dock.filter(in_time) {
                let on = Boarding {
                    platform: platform.id,
                    stop: visit.stop,
                    is_leaving: false,
                    wait,
                };
                let off = Boarding {
                    is_leaving: true,
                    wait: 0.0,
                    ..on
                };
                let (aboard, ashore) = ((*deck, dock.deck), (dock.surface, dock.ledge));
                overlay.links.push(site.crossing(aboard, ashore, off));
                let on = site.crossing(ashore, aboard, on);
                overlay.links.extend(may_board.then_some(on));
            }
        }
    }
    for stop in (0..platform.stops.len()).filter(|_| may_board) {
        let kind = OverlayKind::Deck {
            platform: index,
            stop,
            after: None,
        };
        let drops = drops::onto(index, line(stop), around, walker);
        let mut deck = None;
        for (from, mut link) in drops {
            let body = walker.outline.bounds().plus(Aabb::at(link.start));
            let can_wait = !terrain
                .movers()
                .iter()
                .any(|it| it.ever_touches(body, walker.spec().mask));
            if can_wait && link.duration(walker) + walker.crossing_time(0.0, 1.0) <= dwell {
                link.to = *deck.get_or_insert_with(|| overlay.add(line(stop), kind));
                link.cost += wait;
                overlay.links.push((from, link));
            }
        }
        overlay
            .links
            .extend(deck.map(|deck| ride(deck, [stop, 0], aboard, 0.0)));
    }
}

impl Walker {
    /// Seconds that a deck must stay for it to step on, from the best of docks.
    pub fn least_boarding_time(&self) -> f64 {
        self.crossing_time(self.size().x + 3.0 * ROOM, 1.0)
    }
}

impl Site<'_> {
    /// The widest part of the deck, about its middle, on which a rider meets nothing all cycle long.
    fn safe_offsets(&self) -> Option<Span> {
        let Self {
            platform, walker, ..
        } = *self;
        let visits = platform.visits();
        let mut blocked = Vec::new();
        for (visit, next) in visits.iter().zip(visits.iter().cycle().skip(1)) {
            let [from, to] = [visit.stop, next.stop].map(|stop| platform.stops[stop]);
            let in_the_way = self.in_the_way(from, to, platform.width / 2.0);
            blocked.extend(in_the_way.into_iter().map(|span| span.grown(ROOM / 2.0)));
        }
        let deck = Span::at(0.0).grown(platform.width / 2.0);
        let deck = deck.inset(walker.size().x / 2.0 + ROOM).grown(0.01);
        deck.without(&mut blocked)
            .max_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// The sideways shifts, of up to `leeway`, at which feet that go from `from` to `to` meet something.
    fn in_the_way(&self, from: Vec2, to: Vec2, leeway: f64) -> Vec<Span> {
        let Self {
            terrain, walker, ..
        } = *self;
        let area = Aabb::around([from, to])
            .grown(Vec2::new(leeway + ROOM, 0.0))
            .plus(walker.outline.bounds());
        let pieces = terrain
            .pieces_in(area, walker.spec().mask)
            .filter(|piece| match piece.kind {
                // It would lift a rider off a deck that goes down through it.
                Kind::OneWay { .. } if !piece.kind.is_turned() => {
                    piece.shape.bounds().y().overlaps(Span::new(from.y, to.y)) && to.y > from.y
                }
                _ => true,
            });
        let tracks = terrain
            .tracks_in(area)
            .filter(|(platform, _)| *platform != self.index);
        let sweeps: Vec<Convex> = (terrain.movers().iter())
            .filter(|it| {
                it.is_near(area, walker.spec().mask)
                    && terrain
                        .platforms()
                        .iter()
                        .all(|platform| platform.id != it.node)
            })
            .filter_map(|it| Convex::hull(it.sweep.corners()))
            .collect();
        let Some(way) = Convex::hull([Vec2::ZERO, from - to]) else {
            return Vec::new();
        };
        let sweep = walker.outline.reflected().plus(&way);
        (pieces
            .map(|piece| &piece.shape)
            .chain(tracks.map(|(_, track)| track))
            .chain(&sweeps))
        .filter_map(|shape| {
            shape
                .plus(&sweep)
                .x_extent(Span::at(from.y - OFF_THE_FLOOR))
        })
        .map(|span| Span::new(span.lo - from.x, span.hi - from.x))
        .collect()
    }

    fn dock(
        &self,
        stop: usize,
        side: f64,
        offsets: Span,
        around: &mut Neighborhood,
    ) -> Option<Dock> {
        let Self {
            terrain,
            walker,
            platform,
            ..
        } = *self;
        let top = platform.stops[stop];
        let edge = top.x + side * platform.width / 2.0;
        let beside = |x: f64| x + side * (walker.size().x / 2.0 + 2.0 * ROOM);
        // The floor goes on under the track of a platform whose cycle is known, but is no place to wait.
        let heights = Span::new(top.y - walker.size().y - 2.0 * ROOM, top.y - ROOM);
        let overhead = (platform.tracks().filter(|_| terrain.is_learned(platform)))
            .filter_map(|it| it.x_extent(heights))
            .filter(|it| it.overlaps(Span::between(top.x, beside(edge))));
        let clear = beside(overhead.fold(Span::at(edge), Span::union).end(side));
        if (clear - beside(edge)).abs() > WAITING_REACH * walker.cell {
            return None;
        }
        let reach = Span::between(edge, clear + side * WAITING_REACH * walker.cell);
        let area = Aabb::new(reach, Span::at(top.y).grown(terrain.dock_rise()));
        let (surface, ledge) = (around.surfaces(area))
            .map(|(surface, line)| {
                (
                    surface,
                    polyline::point_at(line, walker.steady_x(line, clear)),
                )
            })
            .filter(|(_, point)| area.overlaps(Aabb::at(*point)))
            .min_by(|a, b| (a.1.x - clear).abs().total_cmp(&(b.1.x - clear).abs()))?;
        let deck = top + Vec2::X * offsets.end(side);
        let height = ledge.y.min(top.y);
        let in_the_way = self.in_the_way(ledge.with_y(height), deck.with_y(height), 0.0);
        let is_clear = !in_the_way.iter().any(|span| span.contains(0.0));
        (is_clear && self.is_floored(Span::between(edge, ledge.x), top.y)).then_some(Dock {
            surface,
            ledge,
            deck,
        })
    }

    /// Whether the floor at `height` has no gap in `columns` that the body would not bridge.
    fn is_floored(&self, columns: Span, height: f64) -> bool {
        const STEP: f64 = 0.25;
        let widest = self.terrain.dock_gap().min(self.walker.size().x / 2.0);
        let mut gap = 0.0;
        (0..=(columns.length() / STEP) as usize).all(|step| {
            let point = Vec2::new(columns.lo + step as f64 * STEP, height);
            let floor = self.terrain.flush_floor(point, self.walker.spec().mask);
            gap = if floor.is_some() { 0.0 } else { gap + STEP };
            gap <= widest
        })
    }

    fn crossing(
        &self,
        from: (SurfaceRef, Vec2),
        to: (SurfaceRef, Vec2),
        boarding: Boarding,
    ) -> (SurfaceRef, Link) {
        let link = Link {
            from: from.0.index,
            to: to.0,
            start: from.1,
            end: to.1,
            cost: boarding.duration([from.1, to.1], self.walker),
            traversal: Traversal::Boarding(boarding),
        };
        (from.0, link)
    }
}
