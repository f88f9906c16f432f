//! What a walking agent is told on each tick.

use std::ops::Deref;
use std::sync::Arc;

use crate::graph::Graph;
use crate::motor::StepContext;

use super::order::TargetState;

/// The graph that an agent has, or why it has none.
#[derive(Clone, Copy)]
pub enum Map<'a> {
    Ready(&'a Arc<Graph>),
    /// Orders wait for it.
    Baking,
    /// There will be none until the user fixes something, so orders fail.
    Missing,
}

/// The world as it is in one tick.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub context: StepContext<'a>,
    pub map: Map<'a>,
    pub target: Option<TargetState>,
}

impl<'a> Deref for Tick<'a> {
    type Target = StepContext<'a>;

    fn deref(&self) -> &Self::Target {
        &self.context
    }
}

impl<'a> Map<'a> {
    pub fn graph(self) -> Option<&'a Arc<Graph>> {
        match self {
            Self::Ready(graph) => Some(graph),
            Self::Baking | Self::Missing => None,
        }
    }
}
