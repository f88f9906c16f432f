//! The walking agent on the kinematic motor.

mod belts;
mod crawling;
mod crouching;
mod fleeing;
mod input;
mod links;
mod movers;
mod moves;
mod one_goal;
mod orders;
mod queue;
mod random_trips;
mod recovery;
mod sharing;
mod traversals;
mod turning;
mod warping;
mod zones;
