//! The moving platforms that scripts add to a `NavGraph2D`, or take from it.

use godot::prelude::*;

use super::NavGraph2D;
use crate::platformer::scene::{Role, platforms};
use crate::support::warnings;

#[godot_api(secondary)]
impl NavGraph2D {
    /// Lets agents ride `node`, which has the methods of [MovingPlatform2D].
    #[func]
    fn add_moving_platform(&mut self, node: Option<Gd<Node>>) {
        if !self.check_thread("add_moving_platform") {
            return;
        }
        let fix = match &node {
            Some(node) => platforms::missing_method(node)
                .map(|fix| format!("\"{}\" is left out. {fix}", warnings::label(node))),
            None => Some("add_moving_platform was given no node. Pass the platform".into()),
        };
        match fix {
            Some(fix) => self.warnings.once(&self.node(), &fix, &fix),
            None => self.choose_platform(node, Role::Platform),
        }
    }

    /// Leaves a platform out, however it was found.
    #[func]
    fn remove_moving_platform(&mut self, node: Option<Gd<Node>>) {
        if !self.check_thread("remove_moving_platform") {
            return;
        }
        let platform = node.filter(|node| platforms::missing_method(node).is_none());
        self.choose_platform(platform, Role::Ignored);
    }
}

impl NavGraph2D {
    fn choose_platform(&mut self, node: Option<Gd<Node>>, role: Role) {
        if node.is_some_and(|node| {
            self.platform_choices.insert(node.instance_id(), role) != Some(role)
        }) {
            self.rebake_after_change();
        }
    }
}
