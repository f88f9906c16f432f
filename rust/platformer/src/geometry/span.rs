use tiny_sort::stable::sort_by;

/// A closed range along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub lo: f64,
    pub hi: f64,
}

impl Span {
    pub const ALL: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);

    pub const fn new(lo: f64, hi: f64) -> Self {
        Self { lo, hi }
    }

    pub const fn at(value: f64) -> Self {
        Self::new(value, value)
    }

    pub fn between(a: f64, b: f64) -> Self {
        Self::new(min(a, b), max(a, b))
    }

    pub fn length(self) -> f64 {
        self.hi - self.lo
    }

    pub fn middle(self) -> f64 {
        (self.lo + self.hi) / 2.0
    }

    /// The end that something moving in `direction` leaves by.
    pub fn end(self, direction: f64) -> f64 {
        if direction > 0.0 { self.hi } else { self.lo }
    }

    pub fn contains(self, value: f64) -> bool {
        self.lo <= value && value <= self.hi
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.lo <= other.hi) & (other.lo <= self.hi)
    }

    /// The nearest value inside. Unlike `f64::clamp`, this survives ends that rounding has crossed.
    pub fn clamp(self, value: f64) -> f64 {
        min(max(value, self.lo), self.hi)
    }

    /// The part inside `other`, or the end nearest to it if they are apart.
    pub fn toward(self, other: Self) -> Self {
        Self::new(self.clamp(other.lo), self.clamp(other.hi))
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        self.overlaps(other)
            .then(|| Self::new(max(other.lo, self.lo), min(other.hi, self.hi)))
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(min(other.lo, self.lo), max(other.hi, self.hi))
    }

    pub fn grown(self, by: f64) -> Self {
        Self::new(self.lo - by, self.hi + by)
    }

    pub fn shifted(self, by: f64) -> Self {
        Self::new(self.lo + by, self.hi + by)
    }

    /// Shorter at both ends, down to its middle at most.
    pub fn inset(self, by: f64) -> Self {
        let middle = self.middle();
        Self::new((self.lo + by).min(middle), (self.hi - by).max(middle))
    }

    /// The distance between the two, which is zero if they overlap.
    pub fn gap(self, other: Self) -> f64 {
        max(other.lo - self.hi, max(self.lo - other.hi, 0.0))
    }

    /// From low to high, with those that overlap made one.
    pub(crate) fn merged(mut spans: Vec<Self>) -> Vec<Self> {
        sort_by(&mut spans, |a, b| a.lo.total_cmp(&b.lo));
        spans.dedup_by(|next, kept| {
            let is_joined = kept.overlaps(*next);
            if is_joined {
                *kept = kept.union(*next);
            }
            is_joined
        });
        spans
    }

    /// What is left after cutting out `holes`, from low to high. Sorts `holes`.
    pub(crate) fn without(self, holes: &mut [Self]) -> impl Iterator<Item = Self> {
        holes.sort_unstable_by(|a, b| a.lo.total_cmp(&b.lo));
        let mut from = self.lo;
        let last = Self::at(f64::INFINITY);
        holes.iter().copied().chain([last]).filter_map(move |hole| {
            let part = Self::new(from, min(hole.lo, self.hi));
            from = max(hole.hi, from);
            (part.lo < part.hi).then_some(part)
        })
    }
}

/// `b` if either is NaN, which makes it one instruction where `f64::min` is several.
fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutting_out_overlapping_holes_leaves_the_gaps_between_them() {
        let mut holes = [(6.0, 12.0), (1.0, 3.0), (2.0, 2.5)].map(|(lo, hi)| Span::new(lo, hi));
        let parts: Vec<Span> = Span::new(0.0, 10.0).without(&mut holes).collect();
        assert_eq!(parts, [Span::new(0.0, 1.0), Span::new(3.0, 6.0)]);
    }
}
