//! The file that `NavGraph2D` writes for a bug report.

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::Error;
use godot::prelude::*;
use surefoot_platformer::Snapshot;

use super::NavGraph2D;
use super::baking::BakeTiming;
use crate::support::warnings;

#[godot_api(secondary)]
impl NavGraph2D {
    /// Writes the terrain and every body and profile in use to a text file. Attach it to a bug
    /// report: the bake can be repeated from it without your project.
    #[func]
    fn export_snapshot(&mut self, path: GString) -> Error {
        if !self.is_usable("export_snapshot") {
            return Error::ERR_UNCONFIGURED;
        }
        if !self.is_baked {
            self.rebake(BakeTiming::AtOnce);
        }
        let links = self.links.all().unwrap_or_default();
        let walkers = self.cache.handles().map(|handle| handle.spec.clone());
        let Some(Ok(text)) = self
            .cache
            .terrain()
            .map(|terrain| Snapshot::new(terrain, walkers).with_links(&links).to_ron())
        else {
            return Error::ERR_INVALID_DATA;
        };
        let error = match FileAccess::open(&path, ModeFlags::WRITE) {
            Some(mut file) => {
                if file.store_string(&text) {
                    Error::OK
                } else {
                    Error::ERR_FILE_CANT_WRITE
                }
            }
            None => FileAccess::get_open_error(),
        };
        if error != Error::OK {
            warnings::warn(
                &self.node(),
                format!(
                    "cannot write \"{path}\". Give a file in a folder that exists, such as user://"
                ),
            );
        }
        error
    }
}
