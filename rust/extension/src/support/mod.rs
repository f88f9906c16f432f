//! What all the classes need of the engine, and that belongs to none of them.

pub mod addon;
pub mod convert;
pub mod editor_warnings;
pub mod export_notice;
pub mod lenient;
pub mod monitors;
pub mod node_ref;
pub mod optional;
pub mod overlay;
pub mod reentry;
pub mod results;
pub mod sanitized;
pub mod settings;
pub mod signals;
pub mod threads;
pub mod tick_rate;
pub mod warnings;
pub mod workers;
