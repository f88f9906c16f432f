//! Calls from the game's own threads. Godot lets none of them read or change nodes that are in a tree.

use godot::classes::node::ProcessThreadGroup;
use godot::init::is_main_thread;
use godot::prelude::*;

use super::warnings::WarnOnce;

/// Whether this thread may use `node` and its relatives. A node that the game has put in a
/// sub-thread process group runs on a worker, and so is taken to be on the right one.
pub fn can_access(node: &Gd<Node>) -> bool {
    let own_group = || {
        std::iter::successors(Some(node.clone()), |it| it.get_parent())
            .map(|it| it.get_process_thread_group())
            .find(|group| *group != ProcessThreadGroup::INHERIT)
    };
    is_main_thread()
        || !node.is_inside_tree()
        || own_group() == Some(ProcessThreadGroup::SUB_THREAD)
}

/// Like [`can_access`], with one warning for each `method` that is refused.
pub fn check(node: &Gd<Node>, method: &str, warnings: &mut WarnOnce) -> bool {
    let is_allowed = can_access(node);
    if !is_allowed {
        let message = format!(
            "{method} needs the scene tree, and was called from another thread. Call it on the main thread, for example with call_deferred"
        );
        warnings.once(node, &message, &message);
    }
    is_allowed
}
