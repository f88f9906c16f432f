//! The game's physics rate.

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;

/// Physics ticks a second in the game. The editor has a rate of its own.
pub fn get() -> u32 {
    let engine = Engine::singleton();
    if engine.is_editor_hint() {
        let setting =
            ProjectSettings::singleton().get_setting("physics/common/physics_ticks_per_second");
        return setting.try_to().unwrap_or_default();
    }
    engine.get_physics_ticks_per_second() as u32
}
