//! The release zip in an empty project, and in a game that is exported from it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cache;
use crate::godot::{self, Godot};
use crate::package::trial;
use crate::project::Project;
use crate::tally::Tally;
use crate::workspace::Workspace;

const LIMIT: Duration = Duration::from_secs(300);
const SETTINGS: &str =
    "config_version=5\n[application]\nrun/main_scene=\"res://tests/runner/exported.tscn\"\n";

pub fn run(workspace: &Workspace, library: &Path) -> Result<()> {
    let (godot, scratch, mut tally) = (Godot::get()?, tempfile::tempdir()?, Tally::default());
    let folder = trial::try_zip(workspace, &godot, library, scratch.path(), &mut tally)?;
    ensure!(tally.failed == 0, "in an empty project: {tally}");

    let beside_editor = || godot.program.with_file_name("godot-template-release");
    let template = cache::setting("SUREFOOT_TEMPLATE").map_or_else(beside_editor, Into::into);
    ensure!(
        template.is_file(),
        "there is no {}; name a Linux export template in SUREFOOT_TEMPLATE",
        template.display()
    );
    let options =
        format!("custom_template/release={template:?}\nbinary_format/architecture=\"x86_64\"\n");
    fs::write(folder.join("project.godot"), SETTINGS)?;
    // The addon has to work from any folder.
    fs::rename(folder.join("addons/surefoot"), folder.join("navigation"))?;
    fs::remove_dir_all(folder.join(".godot"))?;
    fs::create_dir(folder.join(".godot"))?;
    fs::write(
        folder.join(".godot/extension_list.cfg"),
        "res://navigation/surefoot.gdextension\n",
    )?;

    let game = scratch.path().join("game.x86_64");
    Project::lock(&folder)?.export(&godot, ["Linux", &options], "--export-release", &game)?;
    let mut play = Command::new(game);
    play.args(["--headless", "--fixed-fps", "60"]);
    godot::run_clean(play, LIMIT, |line| println!("{line}")).context("the exported game failed")
}
