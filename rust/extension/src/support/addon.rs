//! The addon's own files, in whichever folder it has been put.

use godot::classes::GDExtensionManager;
use godot::prelude::*;

pub const MANIFEST: &str = "surefoot.gdextension";

/// The full path of a file in the addon's folder.
pub fn file(relative: &str) -> Option<GString> {
    let loaded = GDExtensionManager::singleton().get_loaded_extensions();
    let manifest = loaded
        .as_slice()
        .iter()
        .find(|it| it.get_file() == MANIFEST)?;
    Some(manifest.get_base_dir().path_join(relative))
}
