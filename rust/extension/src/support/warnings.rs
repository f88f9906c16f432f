//! Warnings about the user's set-up, each given once however often it comes up.

use std::cell::RefCell;
use std::fmt::Display;

use godot::classes::Engine;
use godot::prelude::*;

use super::reentry;

thread_local! {
    static COLLECTED: RefCell<Option<Vec<Warning>>> = const { RefCell::new(None) };
}

/// A message about one node.
pub struct Warning {
    pub node: InstanceId,
    pub message: String,
}

/// Remembers which topics have been warned of, so that none is repeated.
#[derive(Default)]
pub struct WarnOnce {
    topics: Vec<String>,
}

impl WarnOnce {
    /// Warns in the name of `node`, unless there has been a warning on this topic.
    pub fn once(&mut self, node: &Gd<Node>, topic: &str, message: impl Display) {
        if COLLECTED.with_borrow(Option::is_some) {
            warn(node, message);
        } else if !self.topics.iter().any(|it| it == topic) {
            self.topics.push(topic.to_owned());
            warn(node, message);
        }
    }
}

/// Runs `work`, and returns the warnings that it gives instead of logging them, even those that have
/// been given before. So a configuration warning says what the game would.
pub fn collect<R>(work: impl FnOnce() -> R) -> (R, Vec<Warning>) {
    let outer = COLLECTED.replace(Some(Vec::new()));
    let result = work();
    (result, COLLECTED.replace(outer).unwrap_or_default())
}

/// Messages as the sentences of `get_configuration_warnings`, each once.
pub fn as_warnings(messages: impl IntoIterator<Item = String>) -> PackedStringArray {
    let mut warnings = PackedStringArray::new();
    for mut message in messages {
        let starts_with_property = message.split(' ').next().is_some_and(|it| it.contains('_'));
        if let Some(initial) = message.get_mut(..1).filter(|_| !starts_with_property) {
            initial.make_ascii_uppercase();
        }
        let sentence = GString::from(&format!("{message}."));
        if !warnings.contains(&sentence) {
            warnings.push(&sentence);
        }
    }
    warnings
}

/// Logs a warning that names `node`, unless the game has just freed it.
pub fn warn(node: &Gd<Node>, message: impl Display) {
    let (id, message) = (node.instance_id_unchecked(), message.to_string());
    if !node.is_instance_valid() || reentry::is_freed(id) {
        return;
    }
    if COLLECTED.with_borrow(Option::is_some) {
        let warning = Warning { node: id, message };
        return COLLECTED.with_borrow_mut(|all| all.get_or_insert_default().push(warning));
    }
    let text = format!("{} \"{}\": {message}.", node.get_class(), label(node));
    godot::global::push_warning(&[text.to_variant()]);
}

/// The node's path or name, for a message.
pub fn label(node: &Gd<Node>) -> String {
    if !godot::init::is_main_thread() {
        return node.get_name().to_string();
    }
    let tree = node
        .get_tree_or_null()
        .filter(|_| Engine::singleton().is_editor_hint());
    let edited = tree.and_then(|tree| tree.get_edited_scene_root());
    if let Some(root) = edited.filter(|root| root.is_ancestor_of(node)) {
        root.get_path_to(node).to_string()
    } else if node.is_inside_tree() {
        node.get_path().to_string()
    } else {
        node.get_name().to_string()
    }
}
