//! What all the classes need of the engine, and that belongs to none of them.

pub mod complaints;
pub mod convert;
pub mod export_notice;
pub mod findings;
pub mod lenient;
pub mod mended;
pub mod monitors;
pub mod node_ref;
pub mod optional;
pub mod overlay;
pub mod settings;
pub mod tick_rate;
pub mod wiring;
pub mod workers;
