//! Finds what a body in the air can make use of by touching it: walls and springs.

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::{Spring, Wall};
use crate::terrain::Kind;
use crate::walker::Walker;
use crate::{limits, margins};

use super::grow::{Grown, outward};

/// The least x of a wall's normal. It takes in faces that lean by up to about 30°.
const UPRIGHT: f64 = 0.85;
/// Pixels at each end of a wall at which the body barely overlaps it.
const CORNER: f64 = 0.5;

/// The open sides of the solid pieces, within `area`.
pub fn walls(grown: &[Grown], area: Aabb, walker: &Walker) -> Vec<Wall> {
    if !walker.abilities.needs_walls() {
        return Vec::new();
    }
    let heights = area.y().grown(2.0 * CORNER);
    let mut walls = Vec::new();
    for item in grown.iter().filter(|it| it.piece.kind == Kind::Solid) {
        for (a, b) in item.shape.edges() {
            let is_face = || {
                let mut faces = item.piece.shape.edges();
                faces.any(|(c, d)| (d - c).perp_dot(b - a).abs() < 1e-9)
            };
            let normal = outward(a, b);
            let is_floor = normal.y < 0.0 && walker.can_stand_on(a, b);
            if normal.x.abs() < UPRIGHT || is_floor || (a.x != b.x && !is_face()) {
                continue;
            }
            let whole = Wall {
                line: if a.y < b.y { [a, b] } else { [b, a] },
                facing: normal.x.signum() as i8,
            };
            let wall = whole
                .between(heights)
                .filter(|it| it.bounds().overlaps(area));
            walls.extend(wall.into_iter().flat_map(|it| open_parts(it, grown)));
        }
    }
    join(&mut walls);
    let own = |wall: Wall| {
        let wall = wall.between(wall.heights().inset(CORNER).intersection(area.y())?)?;
        // One that lies along the border of two chunks belongs to the right one.
        (wall.bounds().min.x < area.max.x).then_some(wall)
    };
    walls.into_iter().filter_map(own).collect()
}

/// The springs that touch `area`.
pub fn springs(grown: &[Grown], area: Aabb, walker: &Walker) -> Vec<Spring> {
    let spring = |item: &Grown| {
        let Kind::Spring { velocity: [x, y] } = item.piece.kind else {
            return None;
        };
        let velocity = Vec2::new(x.into(), y.into());
        let is_usable = velocity.length() <= limits::MAX_LAUNCH_SPEED * walker.cell;
        (is_usable && item.bounds.overlaps(area)).then(|| Spring {
            trigger: item.piece.shape.plus(&walker.outline.reflected()),
            keep_out: item.bounds,
            velocity,
        })
    };
    grown.iter().filter_map(spring).collect()
}

/// The parts of `wall` that have room for the feet beside them.
fn open_parts(wall: Wall, grown: &[Grown]) -> Vec<Wall> {
    let aside = Vec2::X * f64::from(wall.facing) * margins::SIDE;
    let [top, bottom] = wall.line.map(|end| end + aside);
    let beside = Aabb::around([top, bottom]);
    let mut buried: Vec<Span> = (grown.iter())
        .filter(|it| it.bounds.overlaps(beside) && !it.piece.kind.is_one_way())
        .filter_map(|it| it.shape.clip(top, bottom, |_| 0.0))
        .collect();
    let height = |share: f64| top.y + (bottom.y - top.y) * share;
    (Span::new(0.0, 1.0).without(&mut buried))
        .filter_map(|open| wall.between(Span::new(height(open.lo), height(open.hi))))
        .collect()
}

/// Makes one wall of upright ones that overlap or follow on.
fn join(walls: &mut Vec<Wall>) {
    sort_by(walls, |a, b| {
        (a.facing.cmp(&b.facing))
            .then(a.line[0].x.total_cmp(&b.line[0].x))
            .then(a.line[0].y.total_cmp(&b.line[0].y))
    });
    walls.dedup_by(|next, run| {
        let joins = next.facing == run.facing
            && (run.line.iter().chain(&next.line)).all(|end| end.x == run.line[0].x)
            && next.line[0].y <= run.line[1].y + margins::LEVEL;
        if joins {
            run.line[1].y = run.line[1].y.max(next.line[1].y);
        }
        joins
    });
}
