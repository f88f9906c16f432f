//! The behaviours that drive an agent, and what they shoot.

mod any_agent;
mod ballistics;
mod behaviour;
mod behaviour_class;
mod custom;
mod drawing;
mod flying_chaser;
mod ground_chaser;
mod handover;
mod membership;
mod projectile;
mod ranged_shooter;
mod scenery;
mod settings;
mod sweep;
mod targets;
