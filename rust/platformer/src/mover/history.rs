//! What a node has been seen to do, and the period in it.

use std::collections::VecDeque;

use crate::geometry::{Aabb, Transform, Vec2};

use super::cycle::{FRAME, Pose};

/// Frames. Anything quicker is a flicker or a shake.
const MIN_PERIOD: usize = 12;
/// Pixels by which two cycles may differ.
const TOLERANCE: f64 = 0.3;
/// Pixels that something must move in a cycle, unless it switches.
const MIN_SWING: f64 = 2.0;
/// Pixels: the most that one frame counts against a period, so that a teleport does not decide it.
const MAX_ERROR: f64 = 4.0;
/// Periods that are tried for each frame, once the whole number of frames is about known.
const FINENESS: usize = 8;

/// A node's pose in each of the last frames.
#[derive(Debug, Default)]
pub(super) struct History {
    samples: VecDeque<Sample>,
    /// The time of the newest sample.
    time: f64,
    /// The last that was recorded, and when.
    seen: Option<(f64, Sample)>,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    pose: Pose,
    /// Two opposite corners of its bounds.
    corners: [Vec2; 2],
    /// It has just been put somewhere else, or is about to be.
    is_cut: bool,
}

/// The last cycle that a node went through.
pub(super) struct Repetition {
    pub period: f64,
    /// The time of the first pose.
    pub origin: f64,
    pub poses: Vec<Pose>,
}

impl History {
    /// Keeps the last `seconds`. What has moved faster than `teleport_speed` has not passed between.
    pub fn record(
        &mut self,
        now: f64,
        pose: Pose,
        corners: [Vec2; 4],
        seconds: f64,
        teleport_speed: f64,
    ) {
        let sample = Sample {
            pose,
            corners: [corners[0], corners[2]],
            is_cut: false,
        };
        let Some((then, before)) = self
            .seen
            .replace((now, sample))
            .filter(|it| now - it.0 < seconds)
        else {
            self.samples = [sample].into();
            self.time = now;
            return;
        };
        while self.time + FRAME <= now + 1e-6 {
            self.time += FRAME;
            let share = ((self.time - then) / (now - then)).min(1.0);
            self.samples
                .push_back(before.toward(&sample, share, teleport_speed * (now - then)));
        }
        let excess = self
            .samples
            .len()
            .saturating_sub((seconds / FRAME) as usize + 1);
        self.samples.drain(..excess);
    }

    /// The shortest period, of up to `longest` seconds, that the last `cycles` cycles all had. Each
    /// sample may be `jitter` seconds early or late.
    pub fn repetition(
        &self,
        cycles: usize,
        longest: f64,
        jitter: f64,
        teleport_speed: f64,
    ) -> Option<Repetition> {
        let (count, slack) = (self.samples.len(), (jitter / FRAME).ceil() as usize);
        let last = count.checked_sub(1)?;
        let changed = (1..count).rfind(|index| self.changes_at(*index))?;
        let most = ((longest / FRAME) as usize + slack).min(count.checked_sub(4 * slack + 2)? / 2);

        let (mut swing, mut switches) = ([Aabb::EMPTY; 2], false);
        let lag = (1..=most).find(|lag| {
            let sample = &self.samples[count - lag];
            swing = [0, 1].map(|it| swing[it].union(Aabb::at(sample.corners[it])));
            switches |= sample.pose.is_on != self.samples[last].pose.is_on;
            let is_lively = switches || swing.iter().any(|it| it.size().max_element() >= MIN_SWING);
            *lag >= MIN_PERIOD
                && is_lively
                && count - lag <= changed
                && self.repeats(*lag, cycles, changed, slack)
        })?;

        let reach = teleport_speed * FRAME;
        let error = |lag: &f64| -> f64 {
            let recent = count - lag.ceil() as usize..count;
            recent
                .map(|index| {
                    self.samples[index].error(
                        &self.at(index as f64 - lag, reach),
                        self.share_on(index as f64 - lag),
                    )
                })
                .sum()
        };
        let lags =
            (0..=(2 * slack + 1) * FINENESS).map(|step| lag as f64 + step as f64 / FINENESS as f64);
        let (lag, _) = lags
            .map(|lag| (lag, error(&lag)))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;

        let frames = lag.round() as usize;
        let first = last as f64 - lag;
        Some(Repetition {
            period: lag * FRAME,
            origin: self.time - lag * FRAME,
            poses: (0..frames)
                .map(|it| self.at(first + lag * it as f64 / frames as f64, reach).pose)
                .collect(),
        })
    }

    fn repeats(&self, lag: usize, cycles: usize, changed: usize, slack: usize) -> bool {
        let count = self.samples.len();
        let agrees = |index: usize| {
            self.is_among(index, index - lag, slack) && self.is_among(index - lag, index, slack)
        };
        let Some(mut first) = count.checked_sub(cycles * lag).map(|it| it + lag) else {
            return false;
        };
        if !agrees(changed) || !(first..count).step_by(31).all(agrees) {
            return false;
        }
        // A lift on a switch does the same each time. Only its rests give it away.
        while first > lag && !self.changes_at(first) {
            first -= 1;
        }
        (first..count).all(agrees)
    }

    /// Whether one sample is like those within `slack` frames of another.
    fn is_among(&self, index: usize, other: usize, slack: usize) -> bool {
        let sample = &self.samples[index];
        let end = other + slack + 1;
        let near = || {
            self.samples
                .range(other.saturating_sub(slack)..end.min(self.samples.len()))
        };
        // The frames that would have matched it may be just outside the record.
        let is_at_edge = other < slack || end > self.samples.len();
        let is_between = |corner: usize| {
            let area = Aabb::around(near().map(|it| it.corners[corner]));
            let leeway = turn_leeway(near().map(|it| it.corners[corner]))
                + if is_at_edge {
                    area.size().length()
                } else {
                    0.0
                };
            area.distance_to(sample.corners[corner]) <= TOLERANCE + leeway
        };
        // How far it gets before a teleport depends on when the ticks fall.
        (is_at_edge || near().any(|it| it.pose.is_on == sample.pose.is_on))
            && ((is_between(0) && is_between(1)) || near().any(|it| it.is_cut))
    }

    fn changes_at(&self, index: usize) -> bool {
        let [before, now] = [index - 1, index].map(|it| &self.samples[it]);
        before.pose.is_on != now.pose.is_on || before.distance(now) > 1e-3
    }

    fn at(&self, place: f64, reach: f64) -> Sample {
        let index = place.max(0.0) as usize;
        let next = self.samples.get(index + 1).unwrap_or(&self.samples[index]);
        self.samples[index].toward(next, place.fract().max(0.0), reach)
    }

    fn share_on(&self, place: f64) -> f64 {
        let on = |index: usize| {
            self.samples
                .get(index)
                .map_or(0.0, |it| f64::from(u8::from(it.pose.is_on)))
        };
        on(place as usize) * (1.0 - place.fract()) + on(place as usize + 1) * place.fract()
    }
}

/// Pixels by which something that turns back between two of `points` may have gone past them.
pub(super) fn turn_leeway(mut points: impl Iterator<Item = Vec2>) -> f64 {
    let first = points.next().unwrap_or_default();
    let (last, length) = points.fold((first, 0.0), |(at, length), to| {
        (to, length + at.distance(to))
    });
    length - first.distance(last)
}

impl Sample {
    fn distance(&self, other: &Self) -> f64 {
        (self.corners[0].distance(other.corners[0])).max(self.corners[1].distance(other.corners[1]))
    }

    fn error(&self, other: &Self, share_on: f64) -> f64 {
        let switched = f64::from(u8::from(self.pose.is_on)) - share_on;
        self.distance(other).min(MAX_ERROR).powi(2) + switched * switched
    }

    /// Part of the way to `next`, or the nearer of the two if they are over `reach` pixels apart.
    fn toward(&self, next: &Self, share: f64, reach: f64) -> Self {
        let nearer = if share < 0.5 { self } else { next };
        if self.distance(next) > reach {
            return Self {
                is_cut: true,
                ..*nearer
            };
        }
        let [from, to] = [self, next].map(|it| it.pose.transform);
        Self {
            pose: Pose {
                transform: Transform::from_cols(
                    from.matrix2.x_axis.lerp(to.matrix2.x_axis, share),
                    from.matrix2.y_axis.lerp(to.matrix2.y_axis, share),
                    from.translation.lerp(to.translation, share),
                ),
                is_on: nearer.pose.is_on,
            },
            corners: [0, 1].map(|it| self.corners[it].lerp(next.corners[it], share)),
            is_cut: false,
        }
    }
}
