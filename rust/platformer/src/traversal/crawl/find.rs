//! Finds the links of one chunk that have a face at an end, and keeps those that are needed.

use tiny_sort::stable::{sort_by, sort_by_key};

use crate::geometry::{Aabb, ChunkGrid, ChunkKey, Span, Vec2, polyline};
use crate::graph::{
    CrawlLink, CrawlLinks, FaceMap, FloorMap, LandingPad, Neighborhood, Obstacle, Site, SurfaceRef,
};
use crate::traversal::contract::Traverse;
use crate::walker::Walker;

use super::outline::{CEILING, SEAM};
use super::pounce::{Launch, Pounce};
use super::{Face, Transfer, Way, mount};

/// Cells between the places on a face at which arcs start and end.
const HOLD_SPACING: f64 = 2.0;
/// Cells. A shorter face has no such place, and no arc is shorter.
const LEAST: f64 = 0.25;
/// Cells that an arc covers sideways at the most, and that one which ends on a face comes down.
const MAX_REACH: f64 = 12.0;
const MAX_CATCH_DEPTH: f64 = 6.0;
/// Cells by which an arc clears a floor that it lands on, and lands away from a wall that it left.
const CLEARANCE: f64 = 0.25;
/// An arc is left out if another does its job for the price of crawling this many cells more.
const DETOUR: f64 = 1.5;
/// Seconds added to an arc's cost, so that crawling wins close calls.
const POUNCE_SURCHARGE: f64 = 0.15;
/// Seconds added for getting on and for getting off.
const MOUNT_SURCHARGE: f64 = 0.02;

/// Where an arc can start or end: a pad's safe span, or one point on a face.
#[derive(Clone, Copy)]
struct Spot {
    site: Site,
    span: Span,
    y: f64,
    /// `None` on a floor.
    hold: Option<Hold>,
}

#[derive(Clone, Copy)]
struct Hold {
    normal: Vec2,
    /// Pixels along the face.
    distance: f64,
}

/// A link, and the seconds of walking or crawling from the start of each surface to its end there.
struct Placed {
    link: CrawlLink,
    times: [f64; 2],
}

struct Finder<'a> {
    faces: &'a FaceMap,
    grid: ChunkGrid,
    walker: &'a Walker,
    around: Neighborhood<'a>,
    launches: &'a [Launch],
    found: Vec<Placed>,
}

pub fn links(
    chunk: ChunkKey,
    floors: &FloorMap,
    faces: &FaceMap,
    grid: ChunkGrid,
    walker: &Walker,
) -> CrawlLinks {
    let mut finder = Finder {
        faces,
        grid,
        walker,
        around: Neighborhood::new(floors, grid),
        launches: &Launch::all(walker),
        found: Vec::new(),
    };
    let own = &floors[&chunk];
    for (surface, index) in own.standing_surfaces().iter().zip(0..) {
        finder.add_mounts(SurfaceRef { chunk, index }, &surface.points);
    }
    for (face, index) in faces[&chunk].iter().zip(0..) {
        finder.add_seams(SurfaceRef { chunk, index }, face);
    }
    let area = finder.reach(grid.area(chunk).grown(Vec2::ONE));
    let mut holds: Vec<Spot> = (finder.faces_in(area))
        .flat_map(|(site, face)| holds(site, face, walker))
        .collect();
    let is_own = |it: &&Spot| it.site.surface().chunk == chunk;
    let pads = (own.pads.iter()).filter_map(|pad| {
        let index = pad.surface;
        Spot::on_floor(SurfaceRef { chunk, index }, pad)
    });
    let sources: Vec<Spot> = pads.chain(holds.iter().filter(is_own).copied()).collect();
    sort_by(&mut holds, |a, b| a.y.total_cmp(&b.y));
    for spots in sources.chunk_by(|a, b| a.site == b.site) {
        finder.add_pounces(spots, &holds);
    }
    let looked_at = finder.around.looked_at();
    CrawlLinks {
        links: finder.found.into_iter().map(|it| it.link).collect(),
        depends_on: looked_at.union(area),
    }
}

impl<'a> Finder<'a> {
    fn add_mounts(&mut self, floor: SurfaceRef, line: &[Vec2]) {
        let walker = self.walker;
        for direction in [-1.0, 1.0] {
            let area = Aabb::at(polyline::end(line, direction)).grown(Vec2::splat(mount::REACH));
            for (site, face) in self.faces_in(area) {
                self.around.move_on();
                let near = (self.around).near(area.grown(walker.size()), Vec2::ZERO);
                let way = mount::way(line, direction, face, &near.obstacles, walker);
                let Some([stand, corner, hold]) = way else {
                    continue;
                };
                let along = face.distance_of(hold) / walker.crawl_speed();
                let ends = [
                    (Site::Floor(floor), stand, stand.x / walker.speed),
                    (site, hold, along),
                ];
                self.add_both_ways(ends, Way::Mount { corner }, MOUNT_SURCHARGE);
            }
        }
    }

    fn add_seams(&mut self, own: SurfaceRef, face: &Face) {
        let (end, own) = (face.ends()[1], Site::Face(own));
        for (site, next) in self.faces_in(Aabb::at(end).grown(Vec2::splat(SEAM))) {
            let start = next.ends()[0];
            if site != own && start.distance(end) <= SEAM {
                let along = face.length / self.walker.crawl_speed();
                self.add_both_ways([(own, end, along), (site, start, 0.0)], Way::Seam, 0.0);
            }
        }
    }

    fn add_both_ways(&mut self, [a, b]: [(Site, Vec2, f64); 2], way: Way, surcharge: f64) {
        for (from, to) in [(a, b), (b, a)] {
            let link = self.link([from.0, to.0], [from.1, to.1], way, surcharge);
            let times = [from.2, to.2];
            self.found.push(Placed { link, times });
        }
    }

    /// `sources` are all of one surface, and `holds` are from the highest to the lowest.
    fn add_pounces(&mut self, sources: &[Spot], holds: &[Spot]) {
        let (walker, launches, site) = (self.walker, self.launches, sources[0].site);
        let bounds = (sources.iter()).fold(Aabb::EMPTY, |all, it| all.union(it.bounds()));
        let area = self.reach(bounds);
        let first = holds.partition_point(|it| it.y < area.min.y);
        let mut targets: Vec<Spot> = (holds[first..].iter())
            .take_while(|it| it.y <= bounds.max.y + MAX_CATCH_DEPTH * walker.cell)
            .filter(|it| it.site != site && area.x().overlaps(it.span))
            .copied()
            .collect();
        if targets.is_empty() && sources[0].hold.is_none() {
            return;
        }
        self.around.move_on();
        let near = self.around.near(area, Vec2::ZERO);
        let pads = near.targets.iter().filter(|_| sources[0].hold.is_some());
        let pads = pads.filter(|it| it.pad.bounds().overlaps(area));
        targets.extend(pads.filter_map(|it| Spot::on_floor(it.surface, it.pad)));
        let mut obstacles: Vec<&Obstacle> = near.obstacles.clone();

        let mut candidates = Vec::new();
        for (from, to) in sources
            .iter()
            .flat_map(|a| targets.iter().map(move |b| (a, b)))
        {
            let quickest = pounces(from, to, launches, walker).next();
            candidates.extend(quickest.map(|it| (it.ticks, from, to)));
        }
        sort_by_key(&mut candidates, |it| it.0);
        let mut kept: Vec<usize> = (0..self.found.len())
            .filter(|it| self.found[*it].link.from == site)
            .collect();
        let allowance = DETOUR * walker.cell / walker.crawl_speed();
        for (_, from, to) in candidates {
            let times = |it: &Pounce| [from.time(it.ends[0], walker), to.time(it.ends[1], walker)];
            let is_needed = |pounce: &Pounce| {
                let cost = pounce.ticks as f64 * walker.dt + POUNCE_SURCHARGE;
                let rivals = kept.iter().map(|it| &self.found[*it]);
                rivals.filter(|it| it.link.to == to.site).all(|rival| {
                    let ([a, b], [c, d]) = (rival.times, times(pounce));
                    rival.link.cost + (a - c).abs() + (b - d).abs() - allowance > cost
                })
            };
            let mut needed = pounces(from, to, launches, walker).take_while(is_needed);
            if let Some(pounce) = needed.find(|it| it.is_clear(&mut obstacles)) {
                let way = Way::Pounce {
                    launch_speed: pounce.launch.speed,
                    ticks: pounce.ticks as u16,
                };
                let link = self.link([site, to.site], pounce.ends, way, POUNCE_SURCHARGE);
                let times = times(&pounce);
                kept.push(self.found.len());
                self.found.push(Placed { link, times });
            }
        }
    }

    fn link(&self, [from, to]: [Site; 2], ends: [Vec2; 2], way: Way, surcharge: f64) -> CrawlLink {
        let ends_on_face = matches!(to, Site::Face(_));
        CrawlLink {
            from,
            to,
            ends,
            cost: Transfer { way, ends_on_face }.duration(ends, self.walker) + surcharge,
            way,
        }
    }

    /// All that an arc from within `area` can come near.
    fn reach(&self, area: Aabb) -> Aabb {
        let (walker, highest) = (self.walker, &self.launches[self.launches.len() - 1]);
        let aside = (highest.most_ticks() as f64 * walker.stride()).min(MAX_REACH * walker.cell);
        let heights = Span::new(-highest.height(), walker.max_fall);
        (area.plus(Aabb::new(Span::at(0.0).grown(aside), heights))).grown(Vec2::ONE)
    }

    fn faces_in(&self, area: Aabb) -> impl Iterator<Item = (Site, &'a Face)> + use<'a> {
        let faces = self.faces;
        let chunks = (self.grid.keys_in(area.grown(Vec2::ONE)))
            .filter_map(move |key| Some((key, faces.get(&key)?)));
        chunks.flat_map(move |(chunk, faces)| {
            (faces.iter().zip(0..))
                .filter(move |(face, _)| face.bounds.overlaps(area))
                .map(move |(face, index)| (Site::Face(SurfaceRef { chunk, index }), face))
        })
    }
}

impl Spot {
    /// `None` for a corner, a peak or a sliver.
    fn on_floor(surface: SurfaceRef, pad: &LandingPad) -> Option<Self> {
        (!pad.precarious).then_some(Self {
            site: Site::Floor(surface),
            span: pad.safe_span,
            y: pad.y,
            hold: None,
        })
    }

    fn bounds(&self) -> Aabb {
        Aabb::new(self.span, Span::at(self.y))
    }

    /// See [`Placed::times`].
    fn time(&self, point: Vec2, walker: &Walker) -> f64 {
        (self.hold).map_or(point.x / walker.speed, |it| {
            it.distance / walker.crawl_speed()
        })
    }

    /// The x of its normal if it is on a wall, or else zero.
    fn lean(&self) -> f64 {
        let on_wall = self.hold.filter(|it| it.normal.y.abs() <= CEILING);
        on_wall.map_or(0.0, |it| it.normal.x)
    }

    fn is_overhead(&self) -> bool {
        self.hold.is_some_and(|it| it.normal.y > CEILING)
    }
}

fn holds(site: Site, face: &Face, walker: &Walker) -> impl Iterator<Item = Spot> {
    let least = LEAST * walker.cell;
    let span = Span::new(0.0, face.length).inset(least / 2.0);
    let gaps = (span.length() / (HOLD_SPACING * walker.cell)).ceil();
    let count = if face.length > least { gaps + 1.0 } else { 0.0 };
    (0..count as usize).map(move |index| {
        let distance = span.lo + span.length() * index as f64 / gaps;
        let (point, normal) = (face.point_at(distance), face.normal_at(distance));
        Spot {
            site,
            span: Span::at(point.x),
            y: point.y,
            hold: Some(Hold { normal, distance }),
        }
    })
}

/// The arcs from one spot to another if nothing is in the way, from the quickest.
fn pounces<'a>(
    from: &'a Spot,
    to: &'a Spot,
    launches: &'a [Launch],
    walker: &'a Walker,
) -> impl Iterator<Item = Pounce<'a>> {
    let (descent, cell) = (to.y - from.y, walker.cell);
    let most_descent = match to.hold {
        Some(_) => walker.max_fall.min(MAX_CATCH_DEPTH * cell),
        None => walker.max_fall,
    };
    // An arc leaves a wall outward, and comes to one from outside.
    let [least, most] = [to.span.lo - from.span.hi, to.span.hi - from.span.lo];
    let is_toward = |side: f64| side == 0.0 || (side * least).max(side * most) > 0.5;
    let is_possible = descent <= most_descent
        && from.span.gap(to.span) <= MAX_REACH * cell
        && is_toward(from.lean())
        && is_toward(-to.lean());
    let launches = match from.hold {
        _ if !is_possible => &[],
        None => &launches[1..],
        Some(_) if from.is_overhead() => &launches[..1],
        Some(_) => launches,
    };
    let rising = (launches.iter().rev())
        .filter(move |_| to.hold.is_some() && descent < 0.0)
        .filter_map(move |launch| Some((launch, launch.rises_to(descent)?)));
    let clearance = to.hold.map_or(CLEARANCE * cell, |_| 0.0);
    let falling = (launches.iter())
        .filter(move |launch| !to.is_overhead() && launch.height() + descent >= clearance)
        .filter_map(move |launch| Some((launch, launch.falls_to(descent)?)));
    rising.chain(falling).filter_map(move |(launch, ticks)| {
        let range = ticks as f64 * walker.stride();
        let start = from.span.clamp(to.span.lo + to.lean() * range / 2.0);
        let end = (to.span).clamp(start + from.lean() * range.min(CLEARANCE * cell));
        let ends = [Vec2::new(start, from.y), Vec2::new(end, to.y)];
        let is_long_enough = || ends[0].distance(ends[1]) >= LEAST * cell;
        ((end - start).abs() <= range.min(MAX_REACH * cell) && is_long_enough()).then_some(Pounce {
            launch,
            ticks,
            ends,
        })
    })
}
