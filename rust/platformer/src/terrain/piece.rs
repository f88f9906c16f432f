use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::geometry::{Convex, Transform, Vec2};

/// A one-way shape turned further from upright than this cosine is no floor any more.
const MIN_UPRIGHT: f64 = 0.2;

/// One convex collider, in world pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub shape: Convex,
    pub kind: Kind,
    /// The physics layers that it is on.
    pub layers: u32,
}

/// How a piece treats a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Solid,
    /// In the way from every side, but nowhere to stand.
    Blocker,
    /// Stops a body that comes in through a face that looks along `up`, and pushes out one that is
    /// less than `margin` pixels under such a face.
    OneWay {
        up: [f32; 2],
        margin: f32,
    },
    /// Stops nothing, and must not be touched. It is on every layer.
    Hazard,
    /// Stops nothing, and gives a body that touches it this velocity. It is on every layer.
    Spring {
        velocity: [f32; 2],
    },
}

impl Kind {
    /// The kind of a one-way shape that `transform` has put in the world.
    pub fn one_way(transform: &Transform, margin: f64) -> Self {
        let up = -transform.matrix2.y_axis.normalize_or(Vec2::Y);
        Self::OneWay {
            up: (up + Vec2::ZERO).as_vec2().to_array(),
            margin: if margin.is_finite() {
                margin.max(0.0) as f32
            } else {
                0.0
            },
        }
    }

    /// Whether a body can come down on it and stay.
    pub fn is_floor(self) -> bool {
        matches!(self, Self::Solid | Self::OneWay { .. }) && !self.is_turned()
    }

    /// Whether it stops a body from every side.
    pub fn is_wall(self) -> bool {
        matches!(self, Self::Solid | Self::Blocker)
    }

    /// Whether it is a one-way shape on its side or upside down: a door or a trap, and no floor.
    pub fn is_turned(self) -> bool {
        matches!(self, Self::OneWay { up, .. } if f64::from(-up[1]) < MIN_UPRIGHT)
    }

    /// Whether it is no collider, but an area that paths stay out of.
    pub fn is_keep_out(self) -> bool {
        matches!(self, Self::Hazard | Self::Spring { .. })
    }

    pub fn is_one_way(self) -> bool {
        matches!(self, Self::OneWay { .. })
    }
}

impl Piece {
    pub fn hazard(shape: Convex) -> Self {
        Self {
            shape,
            kind: Kind::Hazard,
            layers: u32::MAX,
        }
    }

    pub fn spring(shape: Convex, velocity: Vec2) -> Self {
        let velocity = (velocity + Vec2::ZERO).as_vec2().to_array();
        Self {
            kind: Kind::Spring { velocity },
            ..Self::hazard(shape)
        }
    }

    /// Equal for pieces that differ only in shape. Solids sort first.
    pub(crate) fn material(&self) -> [u32; 5] {
        match self.kind {
            Kind::Solid => [0, self.layers, 0, 0, 0],
            Kind::Blocker => [1, self.layers, 0, 0, 0],
            Kind::Hazard => [3, self.layers, 0, 0, 0],
            Kind::Spring { velocity: [x, y] } => [4, self.layers, x.to_bits(), y.to_bits(), 0],
            Kind::OneWay { up, margin } => [
                2,
                self.layers,
                up[0].to_bits(),
                up[1].to_bits(),
                margin.to_bits(),
            ],
        }
    }

    /// An order that does not depend on the order of the scene's nodes and cells.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        self.material()
            .cmp(&other.material())
            .then_with(|| self.shape.compare(&other.shape))
    }

    pub(crate) fn feed(&self, hasher: &mut Xxh3Default) {
        for word in self.material() {
            hasher.update(&word.to_le_bytes());
        }
        self.shape.feed(hasher);
    }
}
