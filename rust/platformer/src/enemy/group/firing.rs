//! What its allies mean to a shooter: places that are taken, bodies in the way, and lines to keep out of.

use crate::enemy::{Actor, Ammunition, Perception};
use crate::geometry::{Aabb, Vec2};

use super::{CROWDED, LineOfFire, ROOMY, Role, squad::Member};

/// Pixels by which a shot must clear an ally.
const CLEARANCE: f64 = 1.0;
/// Seconds for which an ally must have been kept from firing before it is offered a post.
const SWAP_AFTER: f64 = 1.0;

/// One shooter's view of its allies.
#[derive(Clone, Copy)]
pub struct Firing<'a> {
    pub perception: &'a Perception<'a>,
    pub target: &'a Actor,
    pub ammunition: Ammunition,
}

impl<'a> Firing<'a> {
    /// The allies that a shot could hit in the next `seconds`.
    pub fn obstacles_now(self, seconds: f64) -> Vec<Aabb> {
        let up = self.perception.query.terrain().up();
        self.obstacles(|ally| ally.sweep(seconds, up))
    }

    /// The same once they have taken up their posts.
    pub fn obstacles_later(self) -> Vec<Aabb> {
        let up = self.perception.query.terrain().up();
        self.obstacles(|ally| {
            let post = (ally.claims.post).filter(|_| ally.claims.role == Role::Distant);
            ally.bounds_at(post.unwrap_or(ally.presence.body.feet), up)
        })
    }

    /// Whether another shooter has its post where this one stands.
    pub fn is_crowded(self) -> bool {
        let (feet, least) = (self.perception.me.feet, CROWDED * self.perception.spacing());
        (self.peers()).any(|it| it.claims.post.is_some_and(|at| at.distance(feet) < least))
    }

    /// Tells whether a place is clear of the other shooters' posts and lines of fire.
    pub fn vacancies(self) -> impl Fn(Vec2) -> bool + use<> {
        let (me, mark) = (self.perception.me, self.target.center());
        let (own, least) = (
            self.perception.allies.own_presence(),
            ROOMY * self.perception.spacing(),
        );
        let posts: Vec<Vec2> = self.peers().filter_map(|it| it.claims.post).collect();
        let lines: Vec<LineOfFire> = (self.peers().filter_map(|it| it.claims.line_of_fire))
            .filter(|line| line.ammunition.hits(&own))
            .collect();
        move |feet| {
            let bounds = Actor { feet, ..me }.bounds();
            let cuts = |line: &LineOfFire| {
                let margin = Vec2::splat(line.ammunition.radius + 2.0 * CLEARANCE);
                bounds.grown(margin).is_crossed_by(line.muzzle, mark)
            };
            posts.iter().all(|it| it.distance(feet) >= least) && !lines.iter().any(cuts)
        }
    }

    /// The other side of the target, if it is on the side with more shooters.
    pub fn emptier_side(self) -> Option<i8> {
        let own = (self.perception.me.feet.x - self.target.feet.x).signum() as i8;
        let count = |side| (self.perception.allies).count_on(side, self.target.id, Role::Distant);
        (self.perception.group.surround && count(own) > count(-own)).then_some(-own)
    }

    /// The shooter behind it that has waited longest for a clear line, and that one's post.
    pub fn longest_blocked(self) -> Option<(i64, Vec2)> {
        let own = self.perception.me.feet.x - self.target.feet.x;
        let is_behind = |post: &Vec2| (post.x - self.perception.me.feet.x) * own > 0.0;
        (self.peers().filter(|it| it.claims.blocked_for > SWAP_AFTER))
            .filter_map(|it| Some((it, it.claims.post.filter(is_behind)?)))
            .max_by(|a, b| a.0.claims.blocked_for.total_cmp(&b.0.claims.blocked_for))
            .map(|(ally, post)| (ally.presence.body.id, post))
    }

    /// The post that an ally has left to it.
    pub fn offer(self) -> Option<Vec2> {
        let mut swaps = self.peers().filter_map(|it| it.claims.swap);
        (swaps.find(|(with, _)| *with == self.perception.me.id)).map(|(_, post)| post)
    }

    fn peers(self) -> impl Iterator<Item = &'a Member> {
        self.perception.allies.peers(self.target.id, Role::Distant)
    }

    fn obstacles(self, bounds: impl Fn(&Member) -> Aabb) -> Vec<Aabb> {
        if self.ammunition.passes_allies {
            return Vec::new();
        }
        (self.perception.allies.all())
            .filter(|ally| {
                self.ammunition.hits(&ally.presence) && ally.presence.body.id != self.target.id
            })
            .map(|ally| bounds(ally).grown(Vec2::splat(CLEARANCE)))
            .collect()
    }
}
