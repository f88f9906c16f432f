//! What carries out a tick's displacement.

mod client_auth;
mod local;
mod peer;
mod predicted;
mod rest;
pub mod slide;

pub use client_auth::ClientAuthMovementExecutor;
use godot::prelude::*;
pub use local::LocalMovementExecutor;
pub use peer::Peer;
pub use predicted::PredictedMovementExecutor;
pub use rest::Rest;

pub const METHODS: [&str; 3] = ["move", "teleport", "is_grounded"];

/// An executor, by how the mover works with it. Ours all slide the body, which the mover does
/// without going through them.
#[derive(Clone)]
pub enum Executor {
    Local(Gd<LocalMovementExecutor>),
    ClientAuth(Gd<ClientAuthMovementExecutor>),
    Predicted(Gd<PredictedMovementExecutor>),
    Scripted(Gd<Node>),
}

impl Executor {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        let is_plain = node.get_script().is_none();
        match_class! { node.clone(),
            it @ PredictedMovementExecutor => Some(Self::Predicted(it)),
            it @ ClientAuthMovementExecutor => Some(Self::ClientAuth(it)),
            it @ LocalMovementExecutor => Some(if is_plain { Self::Local(it) } else { Self::Scripted(node) }),
            _ => METHODS.iter().all(|&it| node.has_method(it)).then_some(Self::Scripted(node)),
        }
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Local(it) => it.clone().upcast(),
            Self::ClientAuth(it) => it.clone().upcast(),
            Self::Predicted(it) => it.clone().upcast(),
            Self::Scripted(it) => it.clone(),
        }
    }
}
