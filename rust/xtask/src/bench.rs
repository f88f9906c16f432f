//! `cargo xtask bench`.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::engine_tests;
use crate::godot::{self, Godot};
use crate::process;
use crate::project::{Files, Project};
use crate::targets::Target;
use crate::workspace::Workspace;

const LIMIT: Duration = Duration::from_secs(1800);
/// The one benchmark that needs no engine.
const SEARCHES: &str = "searches";

pub fn run(workspace: &Workspace, filter: Option<&str>) -> Result<()> {
    if filter.is_none_or(|filter| SEARCHES.contains(filter)) {
        let flags = [
            "--quiet",
            "--package=surefoot-platformer",
            "--features=bench",
        ];
        process::run(
            workspace
                .cargo()
                .arg("bench")
                .args(flags)
                .args(["--bench", SEARCHES]),
        )?;
        if filter == Some(SEARCHES) {
            return Ok(());
        }
    }
    let godot = Godot::get()?;
    let project = Project::lock(&workspace.stage("bench"))?;
    let mut files = Files::product(workspace, &Target::host()?.build(workspace)?)?;
    for folder in ["tests/bench", "tests/support"] {
        files.add_folder(&workspace.path(folder), folder)?;
    }
    engine_tests::stage(&project, &files)?;
    project.import(&godot)?;
    project.return_new_uids(&files)?;
    let mut command = godot.script(&project.folder, "res://tests/bench/run.gd");
    command.args(filter);
    godot::run_clean(command, LIMIT, |line| println!("{line}")).context("the benchmarks failed")
}
