//! Classes of nearly equal walkers, which share one graph. It is baked for the largest and slowest
//! of the class, so that its paths hold for them all.

use crate::geometry::{Convex, Span, Vec2};

use super::profile::Profile;
use super::{Walker, WalkerSpec};

/// The fastest of a class against its slowest.
const SPEED_RATIO: f64 = 1.25;
/// The speed that makes up for a narrower body's hanging less far over the ends of a gap.
const OVERHANG: f64 = 1.04;
/// Walkers whose sizes and speeds are within this ratio are variations of one kind.
const KIND_RATIO: f64 = 1.6;
/// Pixels under a whole number of cells at which classes end: with room to spare in a gap of whole
/// cells, and with next to none. No class has bodies that fit such a gap and bodies that do not.
const ROOMY: f64 = 0.6;
const SNUG: f64 = 0.05;
/// The share of its footing by which a narrower body's feet may be lower on the steepest floor.
const FOOTING_SHARE: f64 = 0.9;
/// Pixels within which two outlines are the same.
const SAME_OUTLINE: f64 = 0.02;

impl WalkerSpec {
    /// Whether the two are equal but for a modest difference in size and speed.
    pub fn is_variation_of(&self, other: &Self, cell: f64) -> bool {
        let figures = |spec: &Self| {
            let size = spec.body(cell).bounds().size();
            [size.x, size.y, spec.profile.move_speed]
        };
        let is_near = |(a, b): (f64, f64)| a <= b * KIND_RATIO && b <= a * KIND_RATIO;
        self.is_alike(other) && figures(self).into_iter().zip(figures(other)).all(is_near)
    }

    /// The largest and slowest walker of its class, if that can stand in for it.
    pub fn class(&self, cell: f64) -> Option<Self> {
        let walker = Walker::new(self.clone(), cell).ok()?;
        let mut class = self.clone();
        class.profile.move_speed = speeds(self.profile.move_speed).lo;
        if !self.depends_on_exact_size() {
            let outline = resized(&walker.outline, sizes(&walker).map(|it| it.hi))?;
            class.outline = Some(Some(outline).filter(|it| encloses(it, &walker.outline))?);
        }
        Walker::new(class.clone(), cell).is_ok().then_some(class)
    }

    /// For a [`Self::class`], its smallest and fastest walker. What that cannot reach, none of them can.
    pub fn best_of_class(&self, cell: f64) -> Self {
        let mut best = self.clone();
        best.profile.move_speed *= SPEED_RATIO * OVERHANG;
        if let Ok(walker) = Walker::new(self.clone(), cell)
            && !self.depends_on_exact_size()
        {
            let least = sizes(&walker).map(|it| it.lo.max(it.hi / 2.0));
            best.outline = resized(&walker.outline, least);
        }
        best
    }

    /// Whether two results of [`Self::class`] are one class.
    pub fn is_same_class(&self, other: &Self, cell: f64) -> bool {
        self.profile.move_speed == other.profile.move_speed && self.is_alike(other) && {
            let [a, b] = [self, other].map(|it| it.body(cell));
            encloses(&a, &b) && encloses(&b, &a)
        }
    }

    /// Whether it touches walls on purpose, or has a second shape.
    fn depends_on_exact_size(&self) -> bool {
        let moves = self.profile.moves;
        self.profile.crawl.is_on()
            || moves.wall_jump_height > 0.0
            || moves.wall_slide_speed > 0.0
            || moves.ledge_grab
            || moves.crouch_height > 0.0
    }

    /// Whether all but size and speed are equal.
    fn is_alike(&self, other: &Self) -> bool {
        let rest = |spec: &Self| Self {
            profile: Profile {
                move_speed: 0.0,
                width: 0.0,
                height: 0.0,
                ..spec.profile
            },
            outline: None,
            crouch_outline: spec.crouch_outline.clone(),
            ..*spec
        };
        rest(self) == rest(other)
    }
}

/// The class of `speed`. The default profile's speed is the slowest of its own.
fn speeds(speed: f64) -> Span {
    let unit = Profile::DEFAULT.move_speed;
    let lo = unit * SPEED_RATIO.powf(((speed / unit).log(SPEED_RATIO) + 1e-9).floor());
    Span::new(lo, lo * SPEED_RATIO)
}

/// The classes of its width and its height.
fn sizes(walker: &Walker) -> [Span; 2] {
    // On a slope, the feet of a narrower body are lower than the graph has them.
    let narrower = |width: f64| {
        width - 2.0 * FOOTING_SHARE * Walker::footing_at(width) / walker.max_slope.max(1.0)
    };
    let lower = |height: f64| height - walker.cell / 2.0;
    let size = walker.size();
    [
        size_class(size.x, walker.cell, narrower),
        size_class(size.y, walker.cell, lower),
    ]
}

/// Steps down from the next whole cell, each time to the `next` limit, until it has passed `size`.
fn size_class(size: f64, cell: f64, next: impl Fn(f64) -> f64) -> Span {
    let size = size - SAME_OUTLINE / 2.0;
    let whole = ((size + SNUG) / cell).ceil() * cell;
    let mut class = Span::new(whole - ROOMY, whole - SNUG);
    while size <= class.lo {
        class = Span::new(next(class.lo), class.lo);
    }
    Span::new(class.lo.max(whole - cell - SNUG), class.hi)
}

/// `outline` with this width and height. Its two ends keep their proportions, as a capsule's do.
fn resized(outline: &Convex, [width, height]: [f64; 2]) -> Option<Convex> {
    let size = outline.bounds().size();
    let scale = width / size.x;
    Convex::hull(outline.points().iter().map(|point| {
        let y = if point.y >= -size.y / 2.0 {
            point.y * scale
        } else {
            (point.y + size.y) * scale - height
        };
        Vec2::new(point.x * scale, y.clamp(-height, 0.0))
    }))
}

fn encloses(outer: &Convex, inner: &Convex) -> bool {
    (inner.points().iter()).all(|point| outer.contains(*point, SAME_OUTLINE))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{self, CELL};

    fn varied(size: f64, speed: f64) -> WalkerSpec {
        let usual = Profile::DEFAULT;
        testing::spec(Profile {
            width: usual.width * size,
            height: usual.height * size,
            move_speed: usual.move_speed * speed,
            ..usual
        })
    }

    #[test]
    fn walkers_that_vary_by_a_fifth_fall_into_few_classes() {
        let factors = || (0..=40).map(|step| 0.8 + f64::from(step) / 100.0);
        let mut classes: Vec<WalkerSpec> = Vec::new();
        for spec in factors().flat_map(|size| factors().map(move |speed| varied(size, speed))) {
            assert!(spec.is_variation_of(&varied(1.0, 1.0), CELL));
            let class = spec.class(CELL).unwrap();
            if !classes.iter().any(|it| it.is_same_class(&class, CELL)) {
                classes.push(class);
            }
        }
        assert!(classes.len() <= 8, "{}", classes.len());
    }

    #[test]
    fn another_jump_or_twice_the_size_is_another_kind() {
        let mut jumper = varied(1.0, 1.0);
        jumper.profile.jump_height += 0.1;
        assert!(!jumper.is_variation_of(&varied(1.0, 1.0), CELL));
        assert!(!varied(2.0, 1.0).is_variation_of(&varied(1.0, 1.0), CELL));
    }

    proptest! {
        #![proptest_config(testing::seeded(256))]

        #[test]
        fn a_class_spans_the_walker_and_no_whole_number_of_cells(spec in testing::any_walker(), width in 0.2..3.0) {
            let spec = WalkerSpec { profile: Profile { width, ..spec.profile }, ..spec };
            let Some(class) = spec.class(CELL) else { return Ok(()) };
            let best = class.best_of_class(CELL);
            let [least, own, most] = [&best, &spec, &class].map(|it| it.body(CELL).bounds().size());
            prop_assert!(own.cmple(most + SAME_OUTLINE).all() && least.x <= own.x.max(most.x / 2.0) + SAME_OUTLINE);
            prop_assert_eq!(((own + SNUG / 2.0) / CELL).floor(), (most / CELL).floor());
            prop_assert!((class.profile.move_speed..best.profile.move_speed).contains(&spec.profile.move_speed));
            prop_assert!(class.class(CELL).is_some_and(|again| again.is_same_class(&class, CELL)));
        }
    }
}
