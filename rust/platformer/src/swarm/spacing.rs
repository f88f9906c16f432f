//! Keeps places along a line apart, and moves them no more than it must.

use crate::geometry::Span;

/// Scratch space: the runs of places that touch, each as its sum and its count.
#[derive(Default)]
pub(super) struct Spreader(Vec<(f64, f64)>);

impl Spreader {
    /// Moves `places` to the nearest, by least squares, that are in order, in `room` and `gap` apart.
    /// Where there is too little room they share what there is.
    ///
    /// Taking the gaps off makes this an isotonic regression, which pooling adjacent violators solves.
    pub fn spread(&mut self, places: &mut [f64], gap: f64, room: Span) {
        let gaps = places.len().saturating_sub(1) as f64;
        let gap = gap.min(room.length() / gaps.max(1.0));
        self.0.clear();
        for (place, index) in places.iter().zip(0..) {
            let (mut sum, mut count) = (place - gap * f64::from(index), 1.0);
            while let Some(before) = self.0.pop_if(|it| it.0 * count > sum * it.1) {
                (sum, count) = (sum + before.0, count + before.1);
            }
            self.0.push((sum, count));
        }
        let starts = Span::new(room.lo, room.hi - gap * gaps);
        let mut index = 0;
        for (sum, count) in &self.0 {
            let start = starts.clamp(sum / count);
            for _ in 0..*count as usize {
                places[index] = start + gap * index as f64;
                index += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread<const N: usize>(mut places: [f64; N], gap: f64) -> [f64; N] {
        Spreader::default().spread(&mut places, gap, Span::new(0.0, 100.0));
        places
    }

    #[test]
    fn only_those_that_are_too_close_move_and_none_leaves_the_room() {
        assert_eq!(
            spread([0.0, 0.0, 50.0, 52.0, 90.0], 10.0),
            [0.0, 10.0, 46.0, 56.0, 90.0]
        );
        assert_eq!(spread([99.0, 99.0, 99.0], 80.0), [0.0, 50.0, 100.0]);
    }
}
