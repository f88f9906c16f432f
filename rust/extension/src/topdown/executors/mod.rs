//! What carries out a tick's displacement. Each of these serves both the 3D and the 2D world.

mod client_auth;
mod local;
mod nav_mesh;
mod peer;
mod predicted;
mod shared;

pub use client_auth::ClientAuthMovementExecutor;
use godot::prelude::*;
pub use local::LocalMovementExecutor;
pub use nav_mesh::NavMeshMovementExecutor;
pub use peer::Peer;
pub use predicted::{PredictedMovementExecutor, UnitState};

use super::convert::Dimension;

pub const METHODS: [&str; 3] = ["move", "teleport", "is_grounded"];

/// An executor, by how the mover works with it. With ours, it moves the body itself.
#[derive(Clone)]
pub enum Executor {
    Local(Gd<LocalMovementExecutor>),
    NavMesh(Gd<NavMeshMovementExecutor>),
    ClientAuth(Gd<ClientAuthMovementExecutor>),
    Predicted(Gd<PredictedMovementExecutor>),
    Scripted(Gd<Node>),
}

impl Executor {
    pub fn of(node: Gd<Node>, dimension: Dimension) -> Option<Self> {
        // A script's own methods cannot take the Vector2 that a 2D mover would pass.
        let is_plain = node.get_script().is_none() || dimension == Dimension::Two;
        match_class! { node.clone(),
            it @ PredictedMovementExecutor => Some(Self::Predicted(it)),
            it @ ClientAuthMovementExecutor => Some(Self::ClientAuth(it)),
            it @ NavMeshMovementExecutor => Some(Self::NavMesh(it)),
            it @ LocalMovementExecutor => Some(if is_plain { Self::Local(it) } else { Self::Scripted(node) }),
            _ => METHODS.iter().take(dimension.pick(2, 3)).all(|&it| node.has_method(it)).then_some(Self::Scripted(node)),
        }
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Local(it) => it.clone().upcast(),
            Self::NavMesh(it) => it.clone().upcast(),
            Self::ClientAuth(it) => it.clone().upcast(),
            Self::Predicted(it) => it.clone().upcast(),
            Self::Scripted(it) => it.clone(),
        }
    }
}
