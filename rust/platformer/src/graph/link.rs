//! Ways from one surface to another.

use crate::geometry::ChunkKey;
use crate::geometry::{Aabb, Span, Vec2};
use crate::walker::Walker;

/// The numbers are the addon's `LINK_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Walk = 0,
    Jump = 1,
    Fall = 2,
    Drop = 3,
    Climb = 4,
    Ride = 5,
}

/// Names a surface for as long as its chunk is not rebaked, whatever happens to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SurfaceRef {
    pub chunk: ChunkKey,
    pub index: u32,
}

/// The links that start in one chunk.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Links {
    /// In the order of the surfaces that they leave.
    pub links: Vec<Link>,
    /// Changes outside this area cannot alter them.
    pub depends_on: Aabb,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    pub kind: LinkKind,
    pub from: u32,
    pub to: SurfaceRef,
    /// An arc can also be flown from and to the other points of its windows.
    pub start: Vec2,
    pub end: Vec2,
    /// Seconds, with a surcharge for effort and risk.
    pub cost: f64,
    pub traversal: Traversal,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Traversal {
    /// Walking on, perhaps over a lip.
    Step,
    Arc(JumpEnvelope),
    /// Down a face too steep to stand on: the feet at every tick.
    Slide(Box<[Vec2]>),
    /// Onto a ladder or off it, by these points.
    Rungs(Box<[Vec2]>),
    /// Onto a docked deck or off it.
    Crossing,
    /// Staying on a deck.
    Ride,
}

/// A family of arcs that share their vertical motion. Any steering is safe that starts in
/// `takeoff`, passes every gate and ends in `landing`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JumpEnvelope {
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

impl Link {
    pub fn takeoff(&self) -> Span {
        match &self.traversal {
            Traversal::Arc(envelope) => envelope.takeoff,
            _ => Span::at(self.start.x),
        }
    }

    /// Where it can end when it starts at `from`.
    pub fn landing(&self, from: Span, walker: &Walker) -> Span {
        match &self.traversal {
            Traversal::Arc(envelope) => {
                let range = f64::from(envelope.ticks) * walker.stride();
                envelope.landing.toward(from.grown(range))
            }
            _ => Span::at(self.end.x),
        }
    }

    pub fn duration(&self, walker: &Walker) -> f64 {
        match &self.traversal {
            Traversal::Step => (self.end.x - self.start.x).abs() / walker.speed,
            Traversal::Arc(envelope) => f64::from(envelope.ticks) * walker.dt,
            Traversal::Slide(points) => (points.len() - 1) as f64 * walker.dt,
            Traversal::Rungs(points) => {
                points
                    .windows(2)
                    .map(|pair| pair[0].distance(pair[1]))
                    .sum::<f64>()
                    / walker.climb_speed
            }
            Traversal::Crossing | Traversal::Ride => self.cost,
        }
    }

    /// The feet at every tick from take-off at `from` to landing at `to`, both within their windows.
    pub fn track(&self, from: f64, to: f64, walker: &Walker) -> Vec<Vec2> {
        match &self.traversal {
            Traversal::Step | Traversal::Crossing | Traversal::Ride => vec![self.start, self.end],
            Traversal::Slide(points) | Traversal::Rungs(points) => points.to_vec(),
            Traversal::Arc(envelope) => {
                let airborne = envelope.launch.heights(self.start.y, walker);
                let airborne = airborne.take(usize::from(envelope.ticks) - 1);
                let heights = [self.start.y]
                    .into_iter()
                    .chain(airborne)
                    .chain([self.end.y]);
                let steering = envelope.steer(from, to);
                steering
                    .into_iter()
                    .zip(heights)
                    .map(|(x, y)| Vec2::new(x, y))
                    .collect()
            }
        }
    }
}

impl JumpEnvelope {
    /// The x for each tick of a string pulled taut through the gates. No other steering has a lower
    /// top speed, so if the walker can fly the envelope at all, it can fly this.
    fn steer(&self, from: f64, to: f64) -> Vec<f64> {
        let ticks = usize::from(self.ticks);
        let mut room = vec![Span::ALL; ticks + 1];
        for gate in &self.gates {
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
}
