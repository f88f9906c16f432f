//! Which zones lie on each surface and link. It follows from the graph, and is never stored.

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::margins;
use crate::terrain::GrownZone;

use super::search_graph::units;
use super::{Graph, Link, LinkId, NavLocation, SurfaceId, Window};

/// Pixels from a closed zone at which a body stops.
pub(crate) const ZONE_CLEARANCE: f64 = 1.0;

/// A part of a surface on which the body touches a zone. At the surface's end it goes on for ever.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ZoneSpan {
    /// Its index in the terrain.
    pub zone: u32,
    pub window: Window,
}

/// A zone that some way of taking a link touches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ZoneCrossing {
    pub zone: u32,
    /// The time inside, in the search's units.
    pub cost: u32,
}

/// Empty if the level has no zones.
#[derive(Debug, Default)]
pub(super) struct ZoneMap {
    spans: Runs<ZoneSpan>,
    crossings: Runs<ZoneCrossing>,
}

/// A zone for the walker as it stands, and as it crouches.
type ByStance = [GrownZone; 2];

/// A short list for each of many owners.
#[derive(Debug)]
struct Runs<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl ZoneMap {
    pub fn new(graph: &Graph) -> Self {
        let mut map = Self::default();
        let zones = graph.terrain.zones().iter();
        let grown: Vec<ByStance> = zones
            .map(|zone| {
                [false, true]
                    .map(|it| zone.grown(&graph.walker.in_stance(it).outline, margins::ZONE))
            })
            .collect();
        if grown.is_empty() {
            return map;
        }
        let all: Vec<(u32, &ByStance)> = (0..).zip(&grown).collect();
        let near = |area: Aabb| {
            let zones = all
                .iter()
                .filter(|(_, zone)| zone.iter().any(|it| it.bounds.overlaps(area)));
            zones.copied().collect::<Vec<_>>()
        };
        let grid = graph.terrain.grid();
        let by_chunk: Vec<_> = (graph.chunks.iter())
            .map(|chunk| {
                let looked_at = [chunk.links.depends_on]
                    .into_iter()
                    .chain(chunk.links.moves_depend_on);
                near(looked_at.fold(grid.area(chunk.key), Aabb::union))
            })
            .collect();
        let home_zones = |surface: SurfaceId| {
            let home = graph.homes.get(surface.0 as usize);
            home.map_or(&all, |chunk| &by_chunk[*chunk as usize])
        };
        for surface in graph.surfaces() {
            // A destination on board, or a learned deck, is at no one place.
            let zones = home_zones(surface)
                .iter()
                .filter(|_| !graph.is_aboard(surface) && graph.deck(surface).is_none());
            map.spans.push(zones.flat_map(|(zone, shape)| {
                let windows =
                    windows_in(graph, surface, &shape[usize::from(graph.is_low(surface))])
                        .into_iter();
                windows.map(|window| ZoneSpan {
                    zone: *zone,
                    window,
                })
            }));
        }
        let baked = graph.first_link[graph.chunks.len()];
        for surface in graph.surfaces() {
            for link in graph.exits(surface) {
                let is_baked = graph.edge(link).source < baked;
                let zones = if is_baked { home_zones(surface) } else { &all };
                let crossings = map.crossings_of(graph, surface, link, zones);
                map.crossings.push(crossings);
            }
        }
        map
    }

    fn crossings_of(
        &self,
        graph: &Graph,
        from: SurfaceId,
        id: LinkId,
        zones: &[(u32, &ByStance)],
    ) -> Vec<ZoneCrossing> {
        let (edge, walker) = (graph.edge(id), &graph.walker);
        if zones.is_empty() || (graph.is_aboard(edge.to) && graph.link(id).is_ride()) {
            return Vec::new();
        }
        let link = graph.link(id);
        let tracks = outermost_tracks(link, graph);
        let bounds = Aabb::around(tracks.iter().flatten().copied());
        let ends = [(from, edge.takeoff), (edge.to, edge.landing)];
        let crossing = |&(zone, shape): &(u32, &ByStance)| {
            let shape = &shape[usize::from(graph.is_low(from))];
            let is_at_an_end = ends.iter().any(|(surface, window)| {
                let mut spans = self.spans.of(surface.0).iter();
                spans.any(|span| span.zone == zone && span.window.gap(*window) == 0)
            });
            // What lies between the ends of a custom link does not count.
            let is_near = shape.bounds.overlaps(bounds) && link.traversal.passage().is_none();
            let share = if is_near {
                share_inside(&tracks, shape)
            } else {
                0.0
            };
            (is_at_an_end || share > 0.0).then(|| ZoneCrossing {
                zone,
                cost: units(share * link.duration(walker) * walker.speed) as u32,
            })
        };
        zones.iter().filter_map(crossing).collect()
    }
}

impl Graph {
    /// Whether every walk costs its length, and every link its own price.
    #[inline]
    pub(crate) fn is_uniform(&self) -> bool {
        self.zones.spans.ends.is_empty() && !self.has_belts() && !self.has_low_surfaces
    }

    #[inline]
    pub(crate) fn zone_spans(&self, surface: SurfaceId) -> &[ZoneSpan] {
        self.zones.spans.of(surface.0)
    }

    #[inline]
    pub(crate) fn zone_crossings(&self, link: LinkId) -> &[ZoneCrossing] {
        self.zones.crossings.of(link.0)
    }

    /// Whether the two are on one surface, with no zone's border between them.
    pub(crate) fn is_same_stretch(&self, a: NavLocation, b: NavLocation) -> bool {
        let [from, to] = [a.x, b.x].map(Window::at);
        let has_no_border = |span: &ZoneSpan| {
            span.window.gap(from.union(to)) > 0 || span.window.gap_to_all(from.union(to)) == 0
        };
        a.surface == b.surface && self.zone_spans(a.surface).iter().all(has_no_border)
    }

    /// The nearest place to `location`, which may be past its surface's end, where a body can stay.
    pub(crate) fn stop_at(&self, location: NavLocation) -> NavLocation {
        self.steadied(self.location_at(location.surface, self.position(location)))
    }
}

impl<T> Runs<T> {
    fn push(&mut self, run: impl IntoIterator<Item = T>) {
        self.items.extend(run);
        self.ends.push(self.items.len() as u32);
    }

    #[inline]
    fn of(&self, owner: u32) -> &[T] {
        let end_of = |owner: u32| self.ends.get(owner as usize).map_or(0, |end| *end as usize);
        &self.items[end_of(owner.wrapping_sub(1))..end_of(owner)]
    }
}

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            ends: Vec::new(),
        }
    }
}

fn windows_in(graph: &Graph, surface: SurfaceId, zone: &GrownZone) -> Vec<Window> {
    let line = graph.line(surface);
    let along = |point: Vec2| graph.location_at(surface, point).x;
    let parts = polyline::segments(line).flat_map(|(a, b)| {
        let shares = zone.clip(a, b).into_iter();
        // Grown by a hair, so that the parts on two segments overlap.
        shares.map(move |it| {
            Span::between(along(a.lerp(b, it.lo)), along(a.lerp(b, it.hi))).grown(1e-6)
        })
    });
    let whole = Span::new(along(line[0]), along(line[line.len() - 1]));
    let endless = |part: Span| Span {
        lo: if part.lo <= whole.lo {
            Span::ALL.lo
        } else {
            part.lo
        },
        hi: if part.hi >= whole.hi {
            Span::ALL.hi
        } else {
            part.hi
        },
    };
    let parts = Span::merged(parts.collect()).into_iter();
    parts.map(endless).map(Window::of).collect()
}

/// The leftmost and the rightmost way to take a link. All others lie between them.
fn outermost_tracks(link: &Link, graph: &Graph) -> [Vec<Vec2>; 2] {
    [-1.0, 1.0].map(|side| {
        let from = link.takeoff(&graph.walker).end(side);
        let to = link.landing(Span::at(from), &graph.walker).end(side);
        link.track(from, to, &graph.walker)
    })
}

/// The share of a link's time in which some way between its outermost tracks is in `zone`.
fn share_inside([left, right]: &[Vec<Vec2>; 2], zone: &GrownZone) -> f64 {
    let along = |track: &[Vec2]| {
        let steps = polyline::segments(track);
        steps.map(|(a, b)| zone.share_inside(a, b)).sum::<f64>() / (track.len().max(2) - 1) as f64
    };
    if left == right || left.len() != right.len() {
        return along(left).max(along(right));
    }
    let steps = polyline::segments(left).zip(polyline::segments(right));
    let inside = steps.filter(|((a, b), (c, d))| zone.touches(Aabb::around([*a, *b, *c, *d])));
    inside.count() as f64 / (left.len().max(2) - 1) as f64
}
