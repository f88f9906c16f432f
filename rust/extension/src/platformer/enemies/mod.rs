//! The behaviours that drive an agent, and what they shoot.

mod ballistics;
mod behaviour;
mod behaviour_class;
mod custom;
mod flying_chaser;
mod ground_chaser;
mod handover;
mod mover;
mod projectile;
mod ranged_shooter;
mod settings;
mod sweep;
mod targets;
