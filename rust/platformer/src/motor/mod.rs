//! How a wish becomes motion. The follower asks for a [`Motion`] and is told of the [`Body`]. In the
//! addon a physics body carries it out, and a [`KinematicMotor`] does so with no engine.

mod floating;
mod kinematic;
mod motion;
mod stall;
mod state;
mod surroundings;

pub use floating::FloatingMotor;
pub use kinematic::KinematicMotor;
pub use motion::{Body, Motion, Press, StepContext};
pub(crate) use motion::{beyond, way_left};
pub(crate) use stall::StallDetector;
pub use state::State;
