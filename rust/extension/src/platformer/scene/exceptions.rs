//! The bodies that a body has collision exceptions for.
//!
//! Godot keeps an exception after the other body is freed, and logs an error whenever it is listed.
//! So this remembers the exceptions that it has seen, and removes those of freed bodies first.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use godot::classes::{PhysicsBody2D, PhysicsServer2D};
use godot::prelude::*;

/// Only for bodies that have any.
static SEEN: Mutex<BTreeMap<InstanceId, Seen>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
struct Seen {
    others: Vec<(InstanceId, Rid)>,
    /// An exception has no node. It cannot be removed, and might log an error at each listing.
    has_orphan: bool,
}

/// In the order of their ids.
pub fn of(body: &Gd<PhysicsBody2D>) -> Vec<InstanceId> {
    let mut all = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    let known = all.remove(&body.instance_id());
    let is_new = known.is_none();
    let mut seen = known.unwrap_or_default();
    for (_, other) in seen.others.extract_if(.., |(id, _)| !id.lookup_validity()) {
        PhysicsServer2D::singleton().body_remove_collision_exception(body.get_rid(), other);
    }
    if !seen.has_orphan {
        // Read as variants, since a typed read of an empty entry panics.
        let listed = body.clone().get_collision_exceptions().upcast_any_array();
        let others = listed
            .iter_shared()
            .filter_map(|it| it.try_to::<Gd<PhysicsBody2D>>().ok());
        seen.others = others.map(|it| (it.instance_id(), it.get_rid())).collect();
        seen.others.sort_unstable_by_key(|(id, _)| *id);
        seen.has_orphan = seen.others.len() < listed.len();
    }
    let ids = seen.others.iter().map(|(id, _)| *id).collect();
    if seen.has_orphan || !seen.others.is_empty() {
        if is_new {
            all.retain(|id, _| id.lookup_validity());
        }
        all.insert(body.instance_id(), seen);
    }
    ids
}
