//! The walking agent on the kinematic motor.

mod orders;
mod random_trips;
mod recovery;
mod traversals;
