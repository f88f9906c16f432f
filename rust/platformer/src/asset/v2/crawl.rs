//! What is stored for a crawler.

use serde::{Deserialize, Serialize};

/// The stored layout of the live type. It stops compiling when that gains a field.
#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Crawl")]
pub struct Settings {
    can_crawl_walls: bool,
    can_crawl_ceilings: bool,
    crawl_speed: f64,
}
