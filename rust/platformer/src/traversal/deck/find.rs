//! Lays the decks of learned movers over a graph, with the leaps that work at some time.

use std::sync::Arc;

use crate::geometry::{Aabb, ChunkKey, Span, Vec2, polyline};
use crate::graph::{Floors, Link, Neighborhood, Obstacle, Overlay, OverlayKind, SurfaceRef};
use crate::mover::{Mover, Running};
use crate::terrain::Terrain;
use crate::traversal::Traversal;
use crate::walker::Walker;

use super::course::{Course, Leaper, Stand};
use super::leap::Leap;
use super::surface::DeckSurface;

/// Seconds between two times at which a leap is tried, and the most of them in a cycle.
const SPACING: f64 = 0.05;
const MAX_SAMPLES: f64 = 160.0;
/// The same for each of two decks.
const MAX_PAIRED_SAMPLES: f64 = 40.0;
/// Of the times at which a leap may work, those that are really tried.
const MAX_TRIES: usize = 16;
/// Seconds by which a deck that comes and goes must be there early, and stay late.
const MARGIN: f64 = 0.05;
/// Seconds for which a leap must work to be preferred to one from further out on the deck.
const EASE: f64 = 0.1;
/// Pixels between a body that waits and the track.
const CLEARANCE: f64 = 1.5;
/// Decks of one mover that are used.
const MAX_DECKS: usize = 32;
/// Seconds added to a leap's cost, so that a way with no deck wins a close call.
const SURCHARGE: f64 = 0.2;

/// One deck and its leaps to and from floors, which the next graph keeps if those floors are the same.
#[derive(Debug, PartialEq)]
pub(crate) struct LaidDeck {
    pub surface: DeckSurface,
    /// Each with the floor that it joins, and whether it leads onto the deck.
    leaps: Vec<(SurfaceRef, bool, Link)>,
    floors: Vec<(ChunkKey, Arc<Floors>)>,
}

/// One end of a leap.
#[derive(Clone, Copy)]
struct End<'a> {
    point: Vec2,
    deck: Option<&'a DeckSurface>,
    edges: Span,
    is_one_way: bool,
}

/// `known` are the decks of the graph before.
pub(crate) fn add(
    terrain: &Terrain,
    around: &Neighborhood,
    walker: &Walker,
    known: &[Arc<LaidDeck>],
    overlay: &mut Overlay,
) {
    let mut laid: Vec<(SurfaceRef, Arc<LaidDeck>)> = Vec::new();
    overlay.first_deck = overlay.surfaces.len() as u32;
    for mover in terrain.movers() {
        let area = reach_of(mover.sweep, walker);
        let floors: Vec<_> = around.shared_chunks(area).collect();
        let is_same = |old: &&Arc<LaidDeck>| {
            old.surface.mover == *mover
                && old.floors.len() == floors.len()
                && (old.floors.iter().zip(&floors))
                    .all(|(a, b)| a.0 == b.0 && Arc::ptr_eq(&a.1, &b.1))
        };
        let mut decks: Vec<Arc<LaidDeck>> = known.iter().filter(is_same).cloned().collect();
        if decks.is_empty() {
            let indices = 0..mover.decks.len().min(MAX_DECKS);
            decks.extend(
                indices.filter_map(|index| lay(mover, index, &floors, walker).map(Arc::new)),
            );
        }
        for deck in decks {
            let line = [deck.surface.span.lo, deck.surface.span.hi].map(|x| deck.surface.point(x));
            laid.push((overlay.add(line, OverlayKind::Learned), deck));
        }
    }

    let may_board = walker.spec().profile.can_ride_platforms;
    // Where a platform's docks serve, they are the better way.
    let reluctance = |deck: &DeckSurface| {
        let has_docks = terrain
            .platforms()
            .iter()
            .any(|it| it.id == deck.mover.node);
        if has_docks { deck.mover.period } else { 0.0 }
    };
    for (surface, deck) in &laid {
        for (floor, is_onto, link) in deck.leaps.iter().filter(|it| may_board || !it.1) {
            let (from, to) = if *is_onto {
                (*floor, *surface)
            } else {
                (*surface, *floor)
            };
            let cost = link.cost
                + if *is_onto {
                    reluctance(&deck.surface)
                } else {
                    0.0
                };
            overlay.links.push((
                from,
                Link {
                    from: from.index,
                    to,
                    cost,
                    ..link.clone()
                },
            ));
        }
        for (to, other) in laid.iter().filter(|it| may_board && it.0 != *surface) {
            let leaps = between(&deck.surface, &other.surface, &deck.floors, walker);
            overlay.links.extend(leaps.into_iter().map(|link| {
                let cost = link.cost + reluctance(&other.surface);
                (
                    *surface,
                    Link {
                        from: surface.index,
                        to: *to,
                        cost,
                        ..link
                    },
                )
            }));
        }
    }
    overlay.decks = laid.into_iter().map(|(_, deck)| deck).collect();
}

/// All that a leap to or from something that stays in `range` can come near.
fn reach_of(range: Aabb, walker: &Walker) -> Aabb {
    let across = walker.speed * walker.leap_time(walker.max_fall);
    let up_or_down = walker.max_fall + walker.leap_height();
    range.grown(Vec2::new(across, up_or_down) + walker.size())
}

fn obstacles_in(floors: &[(ChunkKey, Arc<Floors>)], area: Aabb) -> Vec<&Obstacle> {
    let all = floors.iter().flat_map(|(_, floors)| &floors.obstacles);
    all.filter(|it| it.bounds.overlaps(area)).collect()
}

fn lay(
    mover: &Arc<Mover>,
    index: usize,
    floors: &[(ChunkKey, Arc<Floors>)],
    walker: &Walker,
) -> Option<LaidDeck> {
    let near_track = obstacles_in(floors, mover.sweep.grown(walker.size()));
    let deck = DeckSurface::new(mover, index, walker, &near_track)?;
    let track = deck.range(deck.span);

    let mut leaps = Vec::new();
    for (chunk, own) in floors {
        for pads in own.pads.chunk_by(|a, b| a.surface == b.surface) {
            let surface = SurfaceRef {
                chunk: *chunk,
                index: pads[0].surface,
            };
            let edges = polyline::span(&own.surfaces[surface.index as usize].points);
            let beside = mover.sweep.x().grown(walker.size().x / 2.0 + CLEARANCE);
            // The place nearest to the track, for each of these.
            let place_for = |x: f64| {
                let places = pads.iter().map(|pad| End {
                    point: Vec2::new(pad.safe_span.clamp(x), pad.y + crate::margins::LIFT),
                    deck: None,
                    edges,
                    is_one_way: pad.one_way,
                });
                places.min_by(|a, b| (a.point.x - x).abs().total_cmp(&(b.point.x - x).abs()))
            };
            let mut places: Vec<End> = Vec::new();
            for place in [beside.lo, beside.hi, beside.middle(), edges.lo, edges.hi]
                .into_iter()
                .filter_map(place_for)
            {
                if places
                    .iter()
                    .all(|it| it.point.distance(place.point) > walker.cell / 4.0)
                {
                    places.push(place);
                }
            }
            // Both sides of the track get a leap if they can, and any other place only if neither does.
            let sides = places
                .iter()
                .take_while(|it| !beside.inset(0.01).contains(it.point.x))
                .count()
                .min(2);
            for is_onto in [true, false] {
                let before = leaps.len();
                for (number, place) in places.iter().enumerate() {
                    if number >= sides && leaps.len() > before {
                        break;
                    }
                    let mut found =
                        ends_of(&deck, place.point.x - track.center().x).filter_map(|aboard| {
                            let [from, to] = if is_onto {
                                [*place, aboard]
                            } else {
                                [aboard, *place]
                            };
                            leap(from, to, floors, walker)
                        });
                    let link = found.next().map(|(first, is_easy)| {
                        let easy = (!is_easy).then(|| found.find(|it| it.1)).flatten();
                        easy.map_or(first, |it| it.0)
                    });
                    leaps.extend(link.map(|link| (surface, is_onto, link)));
                }
            }
        }
    }
    Some(LaidDeck {
        surface: deck,
        leaps,
        floors: floors.to_vec(),
    })
}

/// The places on a deck to try, the best first, for something that lies to this `side` of its track.
fn ends_of(deck: &DeckSurface, side: f64) -> impl Iterator<Item = End<'_>> {
    let inner = deck
        .clear
        .map_or(deck.inner, |clear| clear.toward(deck.inner));
    let mut xs = vec![inner.end(side)];
    for x in [deck.span.end(side), inner.end(-side.signum())] {
        xs.extend(xs.iter().all(|it| (it - x).abs() > 1.0).then_some(x));
    }
    xs.into_iter().map(|x| End {
        point: deck.point(x),
        deck: Some(deck),
        edges: deck.edges,
        is_one_way: false,
    })
}

/// Each leap that may serve, since which of them does depends on how the two cycles fall.
fn between(
    from: &DeckSurface,
    to: &DeckSurface,
    floors: &[(ChunkKey, Arc<Floors>)],
    walker: &Walker,
) -> Vec<Link> {
    let [here, there] = [from, to].map(|it| it.range(it.span));
    if !is_in_reach(here, there, walker) {
        return Vec::new();
    }
    let side = there.center().x - here.center().x;
    (ends_of(from, side).zip(ends_of(to, -side)))
        .filter_map(|(from, to)| Some(leap(from, to, floors, walker)?.0))
        .collect()
}

fn is_in_reach(from: Aabb, to: Aabb, walker: &Walker) -> bool {
    let drops = Span::new(to.min.y - from.max.y, to.max.y - from.min.y);
    drops.overlaps(Span::new(
        -walker.leap_height() - walker.max_lip - 1.0,
        walker.max_fall,
    )) && from.x().gap(to.x()) <= walker.speed * walker.leap_time(drops.hi.min(walker.max_fall))
}

/// The link between two ends, if it works at any phase of their decks. Its surfaces are left open.
/// It also says whether the leap works for more than an instant.
fn leap(
    from: End,
    to: End,
    floors: &[(ChunkKey, Arc<Floors>)],
    walker: &Walker,
) -> Option<(Link, bool)> {
    let range = |end: &End| {
        end.deck
            .map_or(Aabb::at(end.point), |it| it.range(Span::at(end.point.x)))
    };
    if !is_in_reach(range(&from), range(&to), walker) {
        return None;
    }
    let is_one_mover = from
        .deck
        .zip(to.deck)
        .is_some_and(|(a, b)| a.mover == b.mover);
    let most = if from.deck.and(to.deck).is_some() && !is_one_mover {
        MAX_PAIRED_SAMPLES
    } else {
        MAX_SAMPLES
    };
    // Each deck, at each phase that it may be in when the leap starts.
    let timings = |end: &End| -> Vec<Option<Running>> {
        let Some(mover) = end.deck.map(|it| &it.mover) else {
            return vec![None];
        };
        let count = (mover.period / SPACING).ceil().min(most);
        let at = |sample: usize| {
            Some(Running::new(
                mover.clone(),
                -mover.period * sample as f64 / count,
                0.0,
            ))
        };
        (0..count as usize).map(at).collect()
    };
    let (starts, landings) = (timings(&from), timings(&to));
    let obstacles = obstacles_in(floors, Leaper::area(range(&from), range(&to), walker));
    let pairs = (0..starts.len()).flat_map(|a| (0..landings.len()).map(move |b| (a, b)));
    let leapers: Vec<Leaper> = (pairs.filter(|(a, b)| !is_one_mover || a == b))
        .map(|(a, b)| Leaper {
            walker,
            from: Stand {
                point: from.point,
                carrier: starts[a].as_ref(),
            },
            to: Stand {
                point: to.point,
                carrier: landings[b].as_ref(),
            },
            edges: from.edges,
            is_from_one_way: from.is_one_way,
            obstacles: &obstacles,
            movers: &[],
            margin: MARGIN,
        })
        .collect();

    let mut hopeful: Vec<&Leaper> = leapers.iter().filter(|it| it.may_work(0.0)).collect();
    // Those whose landing is nearest after a jump's time, and then some of all sorts.
    let flight = walker
        .gravity
        .air_time(walker.jump_height, walker.jump_height);
    hopeful.sort_by_cached_key(|it| it.to.at(flight).distance(it.from.at(0.0)) as u64);
    let (nearest, others) = hopeful.split_at(hopeful.len().min(MAX_TRIES / 4));
    let mut tries = nearest
        .iter()
        .chain(others.iter().step_by(others.len() / MAX_TRIES + 1));
    let (leaper, Course { kind, track, .. }) = tries.find_map(|it| Some((it, it.course(0.0)?)))?;
    let is_easy = [-EASE, EASE]
        .into_iter()
        .any(|time| leaper.course(time).is_some());

    // Someone who comes at a random time has missed the chance with this likelihood, and then waits
    // for half of the time that it is gone.
    let gone = 1.0 - hopeful.len() as f64 / leapers.len() as f64;
    let period = [from, to]
        .iter()
        .filter_map(|it| it.deck)
        .fold(0.0, |most, it| it.mover.period.max(most));
    let link = Link {
        from: 0,
        to: SurfaceRef {
            chunk: ChunkKey::OVERLAY,
            index: 0,
        },
        start: from.point,
        end: to.point,
        cost: (track.len() - 1) as f64 * walker.dt + gone * gone * period / 2.0 + SURCHARGE,
        traversal: Traversal::Leap(Leap {
            kind,
            example: track.into(),
            edges: from.edges,
            is_from_one_way: from.is_one_way,
        }),
    };
    Some((link, is_easy))
}
