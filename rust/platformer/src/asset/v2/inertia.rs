//! How version 2 stores a controller's handling, and the arcs of a body with inertia.

use serde::{Deserialize, Serialize};

use crate::asset::v1::Span;
use crate::traversal::inertia::{self, InertialArc};

use super::moves::Sequence;

/// The stored layout of the live type. It stops compiling when that gains a field.
#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Handling")]
pub struct Handling {
    air_acceleration: f64,
    deceleration: f64,
    air_deceleration: f64,
    jump_cut: f64,
    #[serde(with = "Control")]
    control: crate::Control,
}

/// The stored layout of the live type. It stops compiling when that gains a variant.
#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Control")]
enum Control {
    Body,
    Stick,
    Keys,
}

/// An arc between two floors.
#[derive(Serialize, Deserialize)]
pub struct StoredArc {
    sequence: Sequence,
    departure: Departure,
    runways: [Span; 2],
    thrusts: Box<[(u16, f64)]>,
    top_speed: f64,
    is_cut: bool,
}

#[derive(Serialize, Deserialize)]
enum Departure {
    Pad(Span),
    Ledge { brink: f64, clear: f64, ticks: u16 },
}

impl StoredArc {
    /// `None` for one from or to a ladder, which is never in a chunk.
    pub fn store(arc: &InertialArc) -> Option<Self> {
        Some(Self {
            sequence: Sequence::store(&arc.sequence)?,
            departure: match arc.departure {
                inertia::Departure::Pad(span) => Departure::Pad(span.into()),
                inertia::Departure::Ledge {
                    brink,
                    clear,
                    ticks,
                } => Departure::Ledge {
                    brink,
                    clear,
                    ticks,
                },
                inertia::Departure::Ladder(_) => return None,
            },
            runways: arc.runways.map(Into::into),
            thrusts: arc.thrusts.clone(),
            top_speed: arc.top_speed,
            is_cut: arc.is_cut,
        })
    }

    pub fn load(self) -> Option<InertialArc> {
        let sequence = self.sequence.load()?;
        Some(InertialArc {
            landing: sequence.windows?.landing,
            sequence,
            departure: match self.departure {
                Departure::Pad(span) => inertia::Departure::Pad(span.into()),
                Departure::Ledge {
                    brink,
                    clear,
                    ticks,
                } => inertia::Departure::Ledge {
                    brink,
                    clear,
                    ticks,
                },
            },
            runways: self.runways.map(Into::into),
            thrusts: self.thrusts,
            top_speed: self.top_speed,
            is_cut: self.is_cut,
        })
    }
}
