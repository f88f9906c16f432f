//! Ladders: a surface for each stretch that the body fits along, joined to every floor that it touches.

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, ChunkKey, Span, Vec2, polyline};
use crate::graph::{Link, Neighborhood, Obstacle, Overlay, OverlayKind, SurfaceRef};
use crate::margins;
use crate::traversal::Traversal;
use crate::walker::Walker;

use super::mount::LadderMount;

/// Cells by which a ladder may stop short of a ledge beside it.
const SHORTFALL: f64 = 0.25;
/// A wall of vines has a surface for each cell of its width, up to this many.
const MAX_COLUMNS: f64 = 64.0;
/// Seconds added for getting on and for getting off, so that a ladder is not used as a bridge.
const SURCHARGE: f64 = 0.05;

/// From a floor to the surface: up off the floor, and then across.
struct Entrance {
    surface: SurfaceRef,
    way: [Vec2; 3],
}

struct Run {
    heights: Span,
    entrances: Vec<Entrance>,
}

struct Site<'a> {
    ladder: Aabb,
    obstacles: Vec<&'a Obstacle>,
    surfaces: Vec<(SurfaceRef, &'a [Vec2])>,
    walker: &'a Walker,
}

/// `ladder`, with the one-way tile that may cap it.
pub fn with_cap(ladder: Aabb, walker: &Walker) -> Aabb {
    Aabb {
        min: ladder.min - Vec2::Y * (walker.cell + 1.0),
        ..ladder
    }
}

/// Whether a surface is no more than a rung of one of `capped`, which are [`with_cap`].
pub fn is_rung(line: &[Vec2], capped: &[Aabb], walker: &Walker) -> bool {
    capped.iter().any(|ladder| {
        let columns = ladder.x().grown(walker.size().x / 2.0 + margins::SIDE);
        let heights = Span::new(ladder.min.y + 1.5 * walker.cell + 1.0, ladder.max.y - 1.0);
        line.iter()
            .all(|point| columns.contains(point.x) && heights.contains(point.y))
    })
}

pub fn add<'a>(
    ladder: Aabb,
    around: &mut Neighborhood<'a>,
    walker: &'a Walker,
    overlay: &mut Overlay,
) {
    let area = with_cap(ladder, walker).grown(walker.size() + 1.0);
    around.move_on();
    let obstacles = around.near(area, Vec2::ZERO).obstacles.iter().copied();
    // Nothing stays on a sliver, so that is no entrance.
    let site = Site {
        ladder,
        obstacles: obstacles.filter(|it| it.one_way_lean.is_none()).collect(),
        surfaces: (around.surfaces(area))
            .filter(|(_, line)| polyline::span(line).length() >= 2.0 * margins::ONE_WAY_EDGE)
            .filter(|(_, line)| Aabb::around(line.iter().copied()).overlaps(area))
            .collect(),
        walker,
    };
    let count = (ladder.size().x / walker.cell)
        .round()
        .clamp(1.0, MAX_COLUMNS);
    let width = ladder.size().x / count;
    for index in 0..count as usize {
        let middle = ladder.min.x + width * (index as f64 + 0.5);
        let (x, runs) = site.best_column(middle, width);
        for run in runs {
            let line = [run.heights.lo, run.heights.hi].map(|y| Vec2::new(x, y));
            let width = width + 2.0 * (x - middle).abs();
            let column = overlay.add(line, OverlayKind::Ladder { width });
            for Entrance { surface, way } in run.entrances {
                let [floor, corner, rung] = way;
                overlay
                    .links
                    .push((surface, link(surface, way, column, walker)));
                overlay
                    .links
                    .push((column, link(column, [rung, corner, floor], surface, walker)));
            }
        }
    }
}

fn link(from: SurfaceRef, way: [Vec2; 3], to: SurfaceRef, walker: &Walker) -> Link {
    let mut link = Link {
        from: from.index,
        to,
        start: way[0],
        end: way[2],
        cost: SURCHARGE,
        traversal: Traversal::Mount(LadderMount {
            corner: way[1],
            is_leaving: from.chunk == ChunkKey::OVERLAY,
        }),
    };
    link.cost += link.duration(walker);
    link
}

impl Site<'_> {
    /// The middle, unless the body gets further by keeping to one side, as a wide one must by a wall.
    fn best_column(&self, middle: f64, width: f64) -> (f64, Vec<Run>) {
        let in_the_way = self
            .obstacles
            .iter()
            .map(|it| it.bounds.x().grown(margins::SIDE + 0.01));
        let mut columns: Vec<f64> = in_the_way
            .filter(|span| span.contains(middle))
            .flat_map(|span| [span.lo, span.hi])
            .filter(|x| (x - middle).abs() <= width / 2.0)
            .collect();
        sort_by(&mut columns, |a, b| {
            (a - middle)
                .abs()
                .total_cmp(&(b - middle).abs())
                .then(a.total_cmp(b))
        });
        columns.dedup();
        let worth = |runs: &[Run]| {
            let joins: usize = runs
                .iter()
                .map(|run| run.entrances.len().saturating_sub(1))
                .sum();
            let length: f64 = runs.iter().map(|run| run.heights.length()).sum();
            (joins, (length / self.walker.cell).round() as u64)
        };
        let others = columns.into_iter().map(|x| (x, self.runs(x)));
        others.fold((middle, self.runs(middle)), |best, other| {
            if worth(&other.1) > worth(&best.1) {
                other
            } else {
                best
            }
        })
    }

    fn runs(&self, x: f64) -> Vec<Run> {
        let (ladder, walker) = (self.ladder, self.walker);
        let within_reach = Span::new(
            with_cap(ladder, walker).min.y,
            ladder.max.y + walker.size().y - 1.0,
        );
        let mut blocked: Vec<Span> = (self.obstacles.iter())
            .filter_map(|it| it.y_extent(Span::at(x).grown(margins::SIDE)))
            .map(|heights| {
                Span::new(
                    // A surface may lie a hair under a piece that is as good as level with it.
                    heights.lo - margins::FLOOR + margins::LEVEL,
                    heights.hi + margins::HEADROOM / 2.0,
                )
            })
            .collect();
        let runs = within_reach.without(&mut blocked).filter_map(|free| {
            let entrances: Vec<Entrance> = (self.surfaces.iter())
                .filter_map(|(surface, line)| self.entrance(*surface, line, x, free))
                .collect();
            let rungs = free.inset(0.01).intersection(ladder.y())?;
            let heights = entrances
                .iter()
                .fold(rungs, |all, it| all.union(Span::at(it.way[2].y)));
            let has_way_on = !entrances.is_empty() || walker.spec().profile.moves.can_grab_ladders;
            (has_way_on && heights.length() > 1.0).then_some(Run { heights, entrances })
        });
        runs.collect()
    }

    fn entrance(&self, surface: SurfaceRef, line: &[Vec2], x: f64, free: Span) -> Option<Entrance> {
        let walker = self.walker;
        let half_width = walker.size().x / 2.0;
        let span = polyline::span(line);
        let touching = self.ladder.x().toward(Span::at(x).grown(walker.cell / 2.0));
        if span.gap(touching) >= half_width {
            return None;
        }
        let firm = span.inset(margins::ONE_WAY_EDGE.max(0.75 * half_width));
        let stand = walker.steady_x(line, firm.clamp(x));
        let above = |columns: Span| {
            polyline::highest(line, columns.grown(margins::SIDE + 0.02)) - margins::LIFT
        };
        let height = above(Span::between(stand, x));
        let is_capped = span.contains(x);
        let is_touched = is_capped || height >= self.ladder.min.y - SHORTFALL * walker.cell;
        let across = Aabb::new(Span::between(stand, x), Span::at(height));
        let floor = Vec2::new(stand, above(Span::at(stand)));
        let up = Aabb::new(Span::at(stand), Span::new(height, floor.y));
        let is_clear = !self
            .obstacles
            .iter()
            .any(|it| it.touches(across) || it.touches(up));
        (free.contains(height) && is_touched && is_clear).then_some(Entrance {
            surface,
            way: [floor, floor.with_y(height), Vec2::new(x, height)],
        })
    }
}
