//! The walking agent on the kinematic motor.

mod crouching;
mod fleeing;
mod links;
mod moves;
mod orders;
mod queue;
mod random_trips;
mod recovery;
mod traversals;
mod warping;
mod zones;
