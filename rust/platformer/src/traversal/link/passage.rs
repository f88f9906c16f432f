//! A custom link in one direction, with its ends where the body can be.

use serde::{Deserialize, Serialize};

use crate::geometry::Vec2;
use crate::traversal::contract::{LinkKind, Traverse};
use crate::traversal::maneuver::Maneuver;
use crate::walker::Walker;

use super::LinkSettings;

/// Seconds that a teleport counts as, so that no way through links is free.
const INSTANT: f64 = 0.02;

/// What gets a body from one end to the other. The numbers are the addon's `KIND_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Transport {
    Teleport = 0,
    Glide = 1,
    Script = 2,
}

/// One way through a [`super::CustomLink`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passage {
    /// Its id.
    pub link: u64,
    pub from: Vec2,
    pub to: Vec2,
    /// Sanitized.
    pub settings: LinkSettings,
}

impl Passage {
    /// How long it takes. For a script, the cost is the only guess that there is.
    pub(crate) fn seconds(&self) -> f64 {
        let seconds = match self.settings.transport {
            Transport::Teleport => 0.0,
            Transport::Glide => self.from.distance(self.to) / self.settings.speed,
            Transport::Script => self.settings.cost,
        };
        seconds.max(INSTANT)
    }

    /// The seconds that a search charges for it.
    pub(crate) fn cost(&self) -> f64 {
        match self.settings.transport {
            Transport::Teleport | Transport::Glide => self.seconds() + self.settings.cost,
            Transport::Script => self.seconds(),
        }
    }
}

impl Traverse for Passage {
    fn kind(&self) -> LinkKind {
        LinkKind::Custom
    }

    fn duration(&self, _: [Vec2; 2], _: &Walker) -> f64 {
        self.seconds()
    }

    fn begin(&self, _: [Vec2; 2], _: &Walker) -> Option<Box<dyn Maneuver>> {
        None
    }

    fn passage(&self) -> Option<&Passage> {
        Some(self)
    }

    fn outruns_walking(&self) -> bool {
        true
    }
}
