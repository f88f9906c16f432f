//! The nodes that agents move with no physics body. Like characters, neither they nor what they carry
//! are part of the level.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

/// For each, how many agents it has.
static CARRIERS: Mutex<BTreeMap<InstanceId, u32>> = Mutex::new(BTreeMap::new());

/// Marks a node as a carrier until it is dropped.
pub struct Carrier(InstanceId);

impl Carrier {
    pub fn new(node: InstanceId) -> Self {
        *carriers().entry(node).or_default() += 1;
        Self(node)
    }
}

impl Drop for Carrier {
    fn drop(&mut self) {
        let mut carriers = carriers();
        let count = carriers.entry(self.0).or_insert(1);
        *count -= 1;
        if *count == 0 {
            carriers.remove(&self.0);
        }
    }
}

pub fn includes(node: &Gd<Node>) -> bool {
    carriers().contains_key(&node.instance_id_unchecked())
}

fn carriers() -> MutexGuard<'static, BTreeMap<InstanceId, u32>> {
    CARRIERS.lock().unwrap_or_else(PoisonError::into_inner)
}
