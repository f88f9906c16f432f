//! One library serves the editor and exported games, so it always holds the F1 help. godot-rust
//! warns of that in each exported game, in words meant for us, and only an environment variable
//! turns that off.

use godot::classes::Os;
use godot::init::InitStage;
use godot::prelude::*;

const VARIABLE: &str = "GDRUST_SUPPRESSED_WARNINGS";
const NOTICE: &str = ",RegisterDocsInExport";

/// Sets the environment variable for just the stage that gives the warning.
pub fn suppress(stage: InitStage) {
    if !matches!(stage, InitStage::Servers | InitStage::Scene) {
        return;
    }
    let os = Os::singleton();
    if os.has_feature("editor") {
        return;
    }
    let value = os.get_environment(VARIABLE).to_string();
    match value.strip_suffix(NOTICE) {
        _ if stage == InitStage::Servers => {
            os.set_environment(VARIABLE, &format!("{value}{NOTICE}"))
        }
        Some("") => os.unset_environment(VARIABLE),
        Some(before) => os.set_environment(VARIABLE, before),
        None => {}
    }
}
