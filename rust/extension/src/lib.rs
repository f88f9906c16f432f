//! Surefoot's Godot classes. Each reads the engine, steps an engine-free core, applies the result
//! and only then emits signals.
//!
//! Doc comments on classes and their members become Godot's F1 help, so they speak to GDScript users.

mod editor;
mod entry;
mod platformer;
mod support;
mod topdown;

#[cfg(not(any(feature = "whole-api", feature = "used-api")))]
compile_error!("Turn on `whole-api`. Without it the library would need a newer Godot than 4.5.");

use godot::init::InitStage;
use godot::prelude::*;

struct Surefoot;

// SAFETY: only `entry::surefoot_init`, which the addon's manifest names, calls it.
#[gdextension(entry_symbol = surefoot_load)]
unsafe impl ExtensionLibrary for Surefoot {
    fn on_stage_init(stage: InitStage) {
        entry::end_stage();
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
