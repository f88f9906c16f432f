//! The pieces of one chunk, and a quick way to those in an area.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use crate::geometry::{Aabb, Vec2};

use super::Piece;

/// Strips that an index cuts its area into, along each axis.
const STRIPS: usize = 16;
const GROUP: usize = u64::BITS as usize;

/// Pieces with their bounds, in an order that depends on them alone.
#[derive(Debug, Default)]
pub(super) struct Bucket {
    pub pieces: Vec<(Aabb, Piece)>,
    pub fingerprint: u64,
    pub layers: u32,
    /// One for each [`GROUP`] of pieces.
    indices: Vec<StripIndex>,
}

/// For each strip along each axis, a bit for the pieces that have begun by it, and for those that
/// have not ended before it. So four words tell which pieces may touch a box.
#[derive(Debug)]
struct StripIndex {
    origin: Vec2,
    strips_per_pixel: Vec2,
    begun: [[u64; STRIPS]; 2],
    going_on: [[u64; STRIPS]; 2],
}

impl Bucket {
    pub fn new(mut pieces: Vec<(Aabb, Piece)>) -> Arc<Self> {
        pieces.sort_unstable_by(|a, b| a.1.compare(&b.1));
        pieces.dedup();
        pieces.shrink_to_fit();
        let (mut hasher, mut layers) = (Xxh3Default::new(), 0);
        for (_, piece) in &pieces {
            piece.feed(&mut hasher);
            if !piece.kind.is_keep_out() {
                layers |= piece.layers;
            }
        }
        Arc::new(Self {
            indices: pieces.chunks(GROUP).map(StripIndex::new).collect(),
            fingerprint: hasher.digest(),
            layers,
            pieces,
        })
    }

    /// Those on a layer in `mask` whose bounds touch `area`, in order.
    #[inline]
    pub fn pieces_in(&self, area: Aabb, mask: u32) -> impl Iterator<Item = &Piece> {
        self.pieces_where(area, mask, move |bounds| bounds.overlaps(area))
    }

    /// Those of them whose bounds are wanted. No bounds are that do not touch `area`.
    #[inline]
    pub fn pieces_where(
        &self,
        area: Aabb,
        mask: u32,
        is_wanted: impl Fn(Aabb) -> bool,
    ) -> impl Iterator<Item = &Piece> {
        let (mut groups, mut left) = (0, 0u64);
        std::iter::from_fn(move || {
            loop {
                while left == 0 {
                    left = self.indices.get(groups)?.near(area);
                    groups += 1;
                }
                let (bounds, piece) =
                    &self.pieces[(groups - 1) * GROUP + left.trailing_zeros() as usize];
                left &= left - 1;
                if is_wanted(*bounds) && piece.layers & mask != 0 {
                    return Some(piece);
                }
            }
        })
    }
}

impl StripIndex {
    fn new(pieces: &[(Aabb, Piece)]) -> Self {
        let all = pieces.iter().fold(Aabb::EMPTY, |all, it| all.union(it.0));
        let mut index = Self {
            origin: all.min,
            strips_per_pixel: STRIPS as f64 / all.size().max(Vec2::ONE),
            begun: [[0; STRIPS]; 2],
            going_on: [[0; STRIPS]; 2],
        };
        for (bit, (bounds, _)) in pieces.iter().enumerate() {
            let [first, last] = [bounds.min, bounds.max].map(|it| index.strips(it));
            for axis in 0..2 {
                let set = |word: &mut u64| *word |= 1 << bit;
                index.begun[axis][first[axis]..].iter_mut().for_each(set);
                index.going_on[axis][..=last[axis]].iter_mut().for_each(set);
            }
        }
        index
    }

    #[inline]
    fn strips(&self, point: Vec2) -> [usize; 2] {
        let strips = (point - self.origin) * self.strips_per_pixel;
        [strips.x, strips.y].map(|it| (it as u32 as usize).min(STRIPS - 1))
    }

    #[inline]
    fn near(&self, area: Aabb) -> u64 {
        let ([left, top], [right, bottom]) = (self.strips(area.min), self.strips(area.max));
        self.begun[0][right]
            & self.going_on[0][left]
            & self.begun[1][bottom]
            & self.going_on[1][top]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::Convex;
    use crate::testing;

    fn any_area() -> impl Strategy<Value = Aabb> {
        let corners = [[-40..40, -40..40], [1..30, 1..30]];
        corners.prop_map(|it: [[i32; 2]; 2]| {
            let [corner, size] = it.map(|[x, y]| Vec2::new(x.into(), y.into()) * 4.0);
            Aabb::around([corner, corner + size])
        })
    }

    proptest! {
        #![proptest_config(testing::seeded(64))]

        #[test]
        fn the_index_finds_what_a_look_at_every_piece_does(
            pieces in prop::collection::vec(any_area(), 0..150),
            areas in prop::collection::vec(any_area(), 20),
        ) {
            let piece = |area: Aabb| (area, Piece::hazard(Convex::rectangle(area)));
            let bucket = Bucket::new(pieces.into_iter().map(piece).collect());
            for area in areas {
                let all = bucket.pieces.iter().filter(|it| it.0.overlaps(area));
                prop_assert!(bucket.pieces_in(area, 1).eq(all.map(|it| &it.1)));
            }
        }
    }
}
