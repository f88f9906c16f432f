//! Playing through the game's own character controller, which is moved only by buttons.

mod calibration;
mod gamepad;
mod gauge;

pub use calibration::{Calibration, CalibrationError, Step as CalibrationStep};
pub use gamepad::Buttons;
pub(crate) use gamepad::Gamepad;
pub(crate) use gauge::Gauge;
pub use gauge::Mismatch;
