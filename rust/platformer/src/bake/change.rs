//! How one chunk's floors differ from the last bake's. Links that have not looked there still hold.

use crate::geometry::{Aabb, Span};
use crate::graph::{Floors, LandingPad};

/// Items that are searched for the next match. Past that, more counts as changed than has.
const LOOKAHEAD: usize = 32;

/// The difference between a chunk's old floors and its new ones.
pub struct Change {
    /// Holds all that has come, gone or changed.
    pub area: Aabb,
    /// The new index of each old surface that is still there.
    pub surfaces: Vec<Option<u32>>,
}

impl Change {
    pub fn between(old: &Floors, new: &Floors) -> Self {
        let mut area = Aabb::EMPTY;
        let surfaces = matched(&old.surfaces, &new.surfaces, PartialEq::eq, |surface| {
            area = area.union(Aabb::around(surface.points.iter().copied()));
        });
        let is_same = |old: &LandingPad, new: &LandingPad| {
            surfaces[old.surface as usize] == Some(new.surface)
                && LandingPad {
                    surface: new.surface,
                    ..*old
                } == *new
        };
        let can_crouch = old.crouched.is_some() || new.crouched.is_some();
        for is_crouched in [false].into_iter().chain(can_crouch.then_some(true)) {
            let [(_, old_pads, old_obstacles), (_, pads, obstacles)] =
                [old, new].map(|it| it.felt(is_crouched));
            matched(old_pads, pads, is_same, |pad| {
                area = area.union(Aabb::new(pad.span, Span::at(pad.y)))
            });
            matched(old_obstacles, obstacles, PartialEq::eq, |obstacle| {
                area = area.union(obstacle.bounds)
            });
        }
        Self { area, surfaces }
    }
}

/// For each of `old`, its index in `new`. Matches keep their order, and all others go to `unmatched`.
fn matched<T>(
    old: &[T],
    new: &[T],
    is_same: impl Fn(&T, &T) -> bool,
    mut unmatched: impl FnMut(&T),
) -> Vec<Option<u32>> {
    let mut next = 0;
    let find = |item: &T| {
        let Some(skipped) = new[next..]
            .iter()
            .take(LOOKAHEAD)
            .position(|other| is_same(item, other))
        else {
            unmatched(item);
            return None;
        };
        new[next..next + skipped].iter().for_each(&mut unmatched);
        next += skipped + 1;
        Some(next as u32 - 1)
    };
    let indices = old.iter().map(find).collect();
    new[next..].iter().for_each(unmatched);
    indices
}
