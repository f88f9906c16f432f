//! A jump over another walker, on one floor.

use crate::geometry::{Aabb, Span, Vec2};

use super::floors::FloorCache;
use super::member::Member;

/// Pixels between the feet and the other's head.
const CLEARANCE: f64 = 2.0;

/// Straight up until the feet are above `over`, and then across to `x`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hop {
    pub x: f64,
    pub over: f64,
    pub height: f64,
    pub direction: f64,
}

impl Hop {
    /// The lowest hop of `member` over `other`, were both `shift` pixels further along its way. It
    /// comes with the columns that the body goes up and comes down in.
    pub(super) fn over(
        member: &Member,
        other: &Member,
        shift: f64,
        floors: &mut FloorCache,
    ) -> Option<(Self, [Aabb; 2])> {
        let (floor, direction) = (floors.under(member)?, member.heading.x);
        let (graph, walker) = (&floor.graph, floor.graph.walker());
        let beyond = other.feet.x + direction * member.girth.midpoint(other.girth);
        let [from, middle, to] =
            [member.feet.x, other.feet.x, beyond].map(|x| floor.point(x + direction * shift));
        let is_on_the_way = (other.feet.x - member.feet.x) * direction > 0.0
            && (to.x - member.feet.x) * direction <= member.way.length() + 1.0
            && floor.span_from(member.feet.x).contains(to.x);
        (member.can_move && other.is_on_floor && floor.holds(other.feet) && is_on_the_way)
            .then_some(())?;

        let over = (middle.y - other.size.y).min(to.y) - CLEARANCE;
        let gathering = walker
            .inertia
            .map_or(0.0, |it| 1.2 * walker.speed / it.air.pressed);
        let seconds = (to.x - from.x).abs() / walker.speed + gathering + 2.0 * walker.dt;
        let gravity = walker.gravity.rising.max(walker.gravity.falling);
        let height = from.y - over + gravity * seconds * seconds / 8.0;
        let top = from.y - height - member.size.y;
        let column = |feet: Vec2| {
            Aabb::new(
                Span::at(feet.x).grown(member.size.x / 2.0),
                Span::new(top, feet.y),
            )
        };
        let across = column(from).union(column(to));
        let ground = from.y.min(middle.y).min(to.y);
        let air = Aabb::new(across.x(), Span::new(top - 1.0, ground - 1.0));
        let is_blocked = (graph.terrain().pieces_in(air, walker.spec().mask))
            .any(|it| it.shape.cropped(air).is_some());
        let is_safe = [from, middle, to].iter().all(|it| floor.is_safe(it.x));
        let hop = Self {
            x: to.x,
            over,
            height,
            direction,
        };
        (height <= walker.jump_height && !is_blocked && is_safe)
            .then(|| (hop, [column(from), column(to)]))
    }
}
