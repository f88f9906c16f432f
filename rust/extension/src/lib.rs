//! Surefoot's Godot classes. Each reads the engine, steps an engine-free core, applies the result
//! and only then emits signals.
//!
//! Doc comments on classes and their members become Godot's F1 help, so they speak to GDScript users.

mod editor;
mod platformer;
mod support;
mod topdown;

use godot::init::InitStage;
use godot::prelude::*;

struct Surefoot;

// SAFETY: the one entry point of this library, named in the addon's manifest.
#[gdextension(entry_symbol = surefoot_init)]
unsafe impl ExtensionLibrary for Surefoot {
    fn on_stage_init(stage: InitStage) {
        support::export_notice::suppress(stage);
        if stage == InitStage::MainLoop {
            support::monitors::add();
        }
    }

    fn on_main_loop_frame() {
        support::monitors::update();
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            support::monitors::remove();
        }
        if stage == InitStage::Scene {
            support::workers::shut_down();
        }
    }
}
