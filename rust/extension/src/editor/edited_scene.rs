//! The scene that is being edited, and the editor around it.

use godot::classes::editor_toaster::Severity;
use godot::classes::{EditorInterface, EditorUndoRedoManager};
use godot::prelude::*;

use crate::platformer::graph::{NavGraph2D, registry};

pub fn root() -> Option<Gd<Node>> {
    EditorInterface::singleton().get_edited_scene_root()
}

/// The root and all under it, instanced scenes included.
pub fn nodes() -> Vec<Gd<Node>> {
    let below = |root: &Gd<Node>| root.find_children_ex("*").owned(false).done();
    root().map_or(Vec::new(), |root| {
        let mut nodes: Vec<_> = below(&root).iter_shared().collect();
        nodes.push(root);
        nodes
    })
}

pub fn graphs() -> Vec<Gd<NavGraph2D>> {
    let mut graphs = registry::all();
    graphs.retain(|graph| graph.is_part_of_edited_scene());
    graphs
}

pub fn selection() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    selection.map_or(Vec::new(), |it| {
        it.get_selected_nodes().iter_shared().collect()
    })
}

/// The selected node, if it is alone and a `T`.
pub fn selected<T: Inherits<Node>>() -> Option<Gd<T>> {
    let [node] = selection().try_into().ok()?;
    Gd::<Node>::try_cast(node).ok()
}

/// Makes one step of the scene's history, and does it.
pub fn record(name: &str, context: &Gd<Node>, fill: impl FnOnce(&mut EditorUndoRedoManager)) {
    if let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() {
        history
            .create_action_ex(name)
            .custom_context(context)
            .done();
        fill(&mut history);
        history.commit_action();
    }
}

pub fn record_property(name: &str, node: &Gd<Node>, property: &str, [old, new]: [Variant; 2]) {
    record(name, node, |history| {
        history.add_do_property(node, property, &new);
        history.add_undo_property(node, property, &old);
    });
}

/// Says why a button did nothing.
pub fn refuse(message: &str) {
    if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
        let text = format!("Surefoot: {message}.");
        toaster
            .push_toast_ex(&text)
            .severity(Severity::WARNING)
            .done();
    }
}

pub fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}
