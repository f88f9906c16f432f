//! What moves, in the frame of a body whose up is another.

use std::sync::Arc;

use crate::geometry::{Transform, Up};

use super::{Loose, Moment, Mover, MoverShape, Pose, Running};

impl Mover {
    /// It keeps its serial, and has decks on whichever sides are then on top.
    pub(crate) fn turned(&self, turn: Up) -> Arc<Self> {
        self.turned.get(turn, || {
            let shape = MoverShape {
                pieces: self.pieces.iter().map(|it| it.turned(turn)).collect(),
                placed: Transform::IDENTITY,
                carries: self.carries,
                cell: self.cell,
            };
            let poses: Vec<Pose> = self.frames.iter().map(|it| it.pose.turned(turn)).collect();
            let mut turned = Self::new(self.node, &shape, self.period, &poses);
            turned.serial = self.serial;
            turned
        })
    }
}

impl Moment {
    pub(super) fn turned(&self, turn: Up) -> Self {
        let running = |running: &Running| {
            let mut turned = running.clone();
            turned.mover = running.mover.turned(turn);
            turned.pose = running.pose.turned(turn);
            turned.pose.transform *= turned.mover.unplace;
            turned
        };
        let loose = |loose: &Loose| Loose {
            area: turn.area_to_frame(loose.area),
            here: turn.area_to_frame(loose.here),
            range: turn.area_to_frame(loose.range),
            ..*loose
        };
        Self {
            running: self.running.iter().map(running).collect(),
            loose: self.loose.iter().map(loose).collect(),
            ..*self
        }
    }
}

impl Pose {
    fn turned(self, turn: Up) -> Self {
        Self {
            transform: turn.transform_to_frame(self.transform),
            ..self
        }
    }
}
