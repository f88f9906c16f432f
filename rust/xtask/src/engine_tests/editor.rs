//! The tests in tests/cases/editor, which run inside an editor with no window.

use std::process::Command;

use anyhow::Result;

use super::VARIANTS;
use crate::godot::Godot;
use crate::project::Project;
use crate::tally::Tally;
use crate::workspace::Workspace;

/// Their folder, and their stage: they save files, which other tests must not meet.
pub const NAME: &str = "editor";

pub fn run(workspace: &Workspace, godot: &Godot, filter: &str, tally: &mut Tally) -> Result<()> {
    let (project, files) = super::prepare(workspace, &VARIANTS[0], NAME)?;
    tally.require("import", project.import(godot));
    project.return_new_uids(&files)?;
    let filter = if filter.is_empty() { "editor/" } else { filter };
    let limit = super::limit_seconds()?;
    super::play(&project, godot, filter, limit, tally, |line| {
        println!("{line}")
    })
}

/// Has the editor run a script that extends `SceneTree`. Further arguments go to the script.
pub fn script(godot: &Godot, project: &Project, script: &str) -> Command {
    let mut command = godot.command(&project.folder);
    command.args(["--headless", "--editor", "--fixed-fps", "60"]);
    command.args(["res://tests/runner/editor_boot.tscn", "--"]);
    command.env("SUREFOOT_EDITOR_SCRIPT", script);
    // Where the system allows, the user's editor settings are neither read nor written.
    for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA"] {
        command.env(variable, project.folder.join(".godot/home"));
    }
    command
}
