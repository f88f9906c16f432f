//! Has the graphs look their level over after each edit, and the scene dock ask for warnings again.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use godot::classes::class_db::ApiType;
use godot::classes::{ClassDb, EditorInterface, ProjectSettings, SceneTree};
use godot::prelude::*;

use super::edited_scene;
use crate::support::signals;

/// Seconds between reviews during a drag, and how many times its own length a review waits at least.
const MIN_PAUSE: f64 = 0.05;
const PAUSE_FACTOR: f64 = 4.0;

/// Decides when the edited scene is checked for mistakes again.
pub struct Reviews {
    is_due: Arc<AtomicBool>,
    /// Seconds until there may be another.
    pause: f64,
    connections: Vec<(Signal, Callable)>,
}

impl Reviews {
    pub fn new(tree: Gd<SceneTree>) -> Self {
        let mut reviews = Self {
            is_due: Arc::new(AtomicBool::new(true)),
            pause: 0.0,
            connections: Vec::new(),
        };
        if let Some(history) = EditorInterface::singleton().get_editor_undo_redo() {
            reviews.listen(&history, "history_changed");
            reviews.listen(&history, "version_changed");
        }
        if let Some(files) = EditorInterface::singleton().get_resource_filesystem() {
            reviews.listen(&files, "filesystem_changed");
        }
        let settings = ProjectSettings::singleton();
        reviews.listen(&settings, "settings_changed");
        reviews.listen(&tree, "node_added");
        reviews.listen(&tree, "node_removed");
        reviews
    }

    /// Lets `seconds` pass, and says whether there was a review.
    pub fn advance(&mut self, seconds: f64) -> bool {
        self.pause -= seconds;
        // Painting reaches the history only when the stroke ends.
        let is_due = self.is_due.load(Ordering::Relaxed)
            || (edited_scene::graphs().iter_mut()).any(|it| it.bind_mut().is_review_due(seconds));
        self.is_due
            .store(is_due && self.pause > 0.0, Ordering::Relaxed);
        if !is_due || self.pause > 0.0 {
            return false;
        }
        let start = Instant::now();
        for mut graph in edited_scene::graphs() {
            graph.bind_mut().review_level();
        }
        let classes = ClassDb::singleton();
        for mut node in edited_scene::nodes() {
            if classes.class_get_api_type(&StringName::from(&node.get_class()))
                == ApiType::EXTENSION
            {
                node.update_configuration_warnings();
            }
        }
        self.pause = MIN_PAUSE.max(start.elapsed().as_secs_f64() * PAUSE_FACTOR);
        true
    }

    fn listen<T: Inherits<Object>>(&mut self, object: &Gd<T>, signal: &str) {
        let is_due = self.is_due.clone();
        let listener = Callable::from_fn("Surefoot review", move |arguments| {
            // The editor's own controls come and go in the same tree.
            let node = arguments
                .first()
                .and_then(|it| it.try_to::<Gd<Node>>().ok());
            if node.is_none_or(|node| node.is_part_of_edited_scene()) {
                is_due.store(true, Ordering::Relaxed);
            }
        });
        signals::connect(object, signal, &listener);
        self.connections
            .push((Signal::from_object_signal(object, signal), listener));
    }
}

impl Drop for Reviews {
    fn drop(&mut self) {
        for (signal, listener) in &self.connections {
            if signal.object().is_some() && signal.is_connected(listener) {
                signal.disconnect(listener);
            }
        }
    }
}
