//! What a jump, fall or drop stores, and the arc that a body takes through it.

use crate::geometry::{Span, Vec2};
use crate::traversal::contract::{LinkKind, Traverse, Windows};
use crate::traversal::maneuver::Maneuver;
use crate::walker::Walker;

use super::playback::ArcPlayback;

/// A family of arcs that share their vertical motion. Any steering is safe that starts in
/// `takeoff`, passes every gate and ends in `landing`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JumpEnvelope {
    pub kind: LinkKind,
    pub launch: Launch,
    pub ticks: u16,
    pub takeoff: Span,
    pub landing: Span,
    pub gates: Box<[Gate]>,
}

/// Where the feet must be from one tick to another, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gate {
    pub first: u16,
    pub last: u16,
    pub span: Span,
}

/// How an arc begins, which settles its height at every tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Launch {
    /// Negative for a jump, or zero.
    pub speed: f64,
    /// Ticks without gravity at the start of a fall, while the body is still over the ledge.
    pub coast: u16,
}

impl Launch {
    /// The height after each tick, without end.
    pub fn heights(self, from: f64, walker: &Walker) -> impl Iterator<Item = f64> + use<> {
        let (gravity, dt) = (walker.gravity, walker.dt);
        let airborne = std::iter::successors(Some((from, self.speed)), move |(y, speed)| {
            let speed = gravity.pull(*speed, dt);
            Some((y + speed * dt, speed))
        });
        std::iter::repeat_n(from, self.coast.into()).chain(airborne.skip(1).map(|(y, _)| y))
    }
}

impl Traverse for JumpEnvelope {
    fn kind(&self) -> LinkKind {
        self.kind
    }

    fn duration(&self, _: [Vec2; 2], walker: &Walker) -> f64 {
        f64::from(self.ticks) * walker.dt
    }

    fn begin(&self, ends: [Vec2; 2], walker: &Walker) -> Option<Box<dyn Maneuver>> {
        Some(Box::new(ArcPlayback::new(self.track(ends, walker), walker)))
    }

    fn track(&self, [start, end]: [Vec2; 2], walker: &Walker) -> Vec<Vec2> {
        let ticks = usize::from(self.ticks);
        let airborne = self.launch.heights(start.y, walker).take(ticks - 1);
        let heights = [start.y].into_iter().chain(airborne).chain([end.y]);
        let steering = steer(&self.gates, ticks, start.x, end.x);
        (steering.into_iter().zip(heights))
            .map(|(x, y)| Vec2::new(x, y))
            .collect()
    }

    fn windows(&self, walker: &Walker) -> Option<Windows> {
        Some(Windows {
            takeoff: self.takeoff,
            landing: self.landing,
            range: f64::from(self.ticks) * walker.stride(),
        })
    }
}

/// The x for each tick of a string pulled taut through the gates. No other steering has a lower
/// top speed, so if the walker can pass the gates at all, it can take this.
pub(crate) fn steer(gates: &[Gate], ticks: usize, from: f64, to: f64) -> Vec<f64> {
    let mut room = vec![Span::ALL; ticks + 1];
    for gate in gates {
        for span in &mut room[gate.first.into()..=gate.last.into()] {
            *span = span.toward(gate.span);
        }
    }
    let mut xs = vec![from; ticks + 1];
    xs[ticks] = to;
    let mut slack_parts = vec![(0, ticks)];
    while let Some((first, last)) = slack_parts.pop() {
        let step = (xs[last] - xs[first]) / (last - first) as f64;
        let mut worst = (1e-9, None);
        for tick in first + 1..last {
            xs[tick] = xs[first] + step * (tick - first) as f64;
            let outside = room[tick].gap(Span::at(xs[tick]));
            if outside > worst.0 {
                worst = (outside, Some(tick));
            }
        }
        if let Some(tick) = worst.1 {
            xs[tick] = room[tick].clamp(xs[tick]);
            slack_parts.extend([(first, tick), (tick, last)]);
        }
    }
    xs
}
