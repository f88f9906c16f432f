//! What reviews in the editor have found, for each node's configuration warnings to show.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

use super::warnings::Warning;

/// Each warning, after the graph whose review found it.
static FINDINGS: Mutex<Vec<(InstanceId, Warning)>> = Mutex::new(Vec::new());

/// Replaces all that `reviewer` has found before.
pub fn post(reviewer: InstanceId, findings: Vec<Warning>) {
    let mut all = lock();
    all.retain(|(from, _)| *from != reviewer);
    all.extend(findings.into_iter().map(|finding| (reviewer, finding)));
}

pub fn about(node: InstanceId) -> Vec<String> {
    let all = lock();
    let own = all.iter().filter(|(_, finding)| finding.node == node);
    own.map(|(_, finding)| finding.message.clone()).collect()
}

fn lock() -> MutexGuard<'static, Vec<(InstanceId, Warning)>> {
    FINDINGS.lock().unwrap_or_else(PoisonError::into_inner)
}
