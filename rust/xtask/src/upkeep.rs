//! `cargo xtask api` and `cargo xtask resave`, which have Godot write files that the tests compare.

use std::fs;
use std::time::Duration;

use anyhow::Result;

use crate::engine_tests::{self, VARIANTS, editor};
use crate::godot::{self, Godot};
use crate::paths;
use crate::workspace::{ADDON, SAMPLES, Workspace};

const LIMIT: Duration = Duration::from_secs(600);
const SNAPSHOT: &str = "tests/api/snapshot.txt";

/// Adds new members to the snapshot. Only a reset lets one go or change.
pub fn api(workspace: &Workspace, is_reset: bool) -> Result<()> {
    let godot = Godot::get()?;
    let (project, _) = engine_tests::prepare(workspace, &VARIANTS[0], VARIANTS[0].name)?;
    project.import(&godot)?;
    let mut command = godot.script(&project.folder, "res://tests/api/update.gd");
    command
        .arg(workspace.path(SNAPSHOT))
        .args(is_reset.then_some("reset"));
    godot::run_clean(command, LIMIT, |line| println!("{line}"))
}

/// Opens and saves each scene in the editor, and takes over the files that this changes.
pub fn resave(workspace: &Workspace) -> Result<()> {
    let godot = Godot::get()?;
    let (project, _) = engine_tests::prepare(workspace, &VARIANTS[0], editor::NAME)?;
    project.import(&godot)?;
    let command = editor::script(&godot, &project, "res://tests/runner/resave.gd");
    godot::run_quietly(command, LIMIT)?;
    for file in paths::list(&project.folder)? {
        let home = if file.starts_with(ADDON) { "" } else { SAMPLES };
        let (saved, source) = (project.folder.join(&file), workspace.path(home).join(&file));
        let is_text = matches!(paths::extension(&file), "tscn" | "tres" | "import");
        if is_text && source.exists() && fs::read(&saved)? != fs::read(&source)? {
            paths::replace_file(&saved, &source)?;
            println!("Wrote {}", source.display());
        }
    }
    Ok(())
}
