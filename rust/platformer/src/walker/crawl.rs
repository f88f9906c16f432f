//! What a walker can hold on to besides floors and ladders.

use serde::{Deserialize, Serialize};

use super::Walker;

/// As the user wrote it, in cells and seconds. The addon's `MovementProfile` documents each field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Crawl {
    pub can_crawl_walls: bool,
    pub can_crawl_ceilings: bool,
    pub crawl_speed: f64,
}

impl Crawl {
    pub const NONE: Self = Self {
        can_crawl_walls: false,
        can_crawl_ceilings: false,
        crawl_speed: 3.0,
    };

    pub fn is_on(&self) -> bool {
        self.can_crawl_walls || self.can_crawl_ceilings
    }

    pub(super) fn is_default(&self) -> bool {
        *self == Self::NONE
    }

    /// The speed's name and value, and the least and the most that it may be.
    pub(super) fn range(&self) -> (&'static str, f64, f64, f64) {
        let least = if self.is_on() { 0.1 } else { 0.0 };
        ("crawl_speed", self.crawl_speed, least, 1000.0)
    }
}

impl Default for Crawl {
    fn default() -> Self {
        Self::NONE
    }
}

impl Walker {
    /// Whether it holds on to walls or to ceilings.
    pub fn crawls(&self) -> bool {
        self.spec.profile.crawl.is_on()
    }

    /// Pixels a second.
    pub fn crawl_speed(&self) -> f64 {
        self.spec.profile.crawl.crawl_speed * self.cell
    }
}
