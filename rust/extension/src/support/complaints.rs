//! Warnings about the user's set-up, each given once however often it comes up.

use std::fmt::Display;

use godot::prelude::*;

#[derive(Default)]
pub struct Complaints {
    topics: Vec<String>,
}

impl Complaints {
    /// Warns in the name of `node`, unless there has been a warning on this topic.
    pub fn once(&mut self, node: &Gd<Node>, topic: &str, message: impl Display) {
        if !self.topics.iter().any(|it| it == topic) {
            self.topics.push(topic.to_owned());
            warn(node, message);
        }
    }
}

pub fn warn(node: &Gd<Node>, message: impl Display) {
    let text = format!("{} \"{}\": {message}.", node.get_class(), label(node));
    godot::global::push_warning(&[text.to_variant()]);
}

/// Enough for the user to find the node by.
pub fn label(node: &Gd<Node>) -> String {
    if node.is_inside_tree() {
        node.get_path().to_string()
    } else {
        node.get_name().to_string()
    }
}
