//! Finds the walkers in a circle. A few questions look at them all, and many share a sort by x.

use tiny_sort::stable::sort;

use crate::geometry::Vec2;

use super::Member;

/// Questions between two ticks that cost as much as the sort.
const MANY: u32 = 12;

#[derive(Default)]
pub(super) struct Nearby {
    questions: u32,
    /// Each walker's x and index, or empty.
    by_x: Vec<(f32, u32)>,
}

impl Nearby {
    /// For when the walkers have moved, or their indices have changed.
    pub fn forget(&mut self) {
        self.questions = 0;
        self.by_x.clear();
    }

    pub fn within(&mut self, members: &[Member], center: Vec2, radius: f64) -> Vec<u64> {
        let is_inside = |it: &&Member| {
            it.feet().distance_squared(center) <= radius * radius && !it.is_removed()
        };
        self.questions = self.questions.saturating_add(1);
        if self.questions <= MANY {
            return members.iter().filter(is_inside).map(Member::id).collect();
        }
        if self.by_x.is_empty() {
            (self.by_x).extend(members.iter().map(|it| it.feet().x as f32).zip(0..));
            self.by_x.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        }
        let first = (self.by_x).partition_point(|it| f64::from(it.0) < center.x - radius);
        let column = self.by_x[first..].iter();
        let mut ids: Vec<u64> = (column.take_while(|it| f64::from(it.0) <= center.x + radius))
            .map(|it| &members[it.1 as usize])
            .filter(is_inside)
            .map(Member::id)
            .collect();
        sort(&mut ids);
        ids
    }
}
