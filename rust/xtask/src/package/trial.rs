//! The package as a user meets it: unzipped into an empty project, opened in the editor, and run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use zip::ZipArchive;

use crate::engine_tests;
use crate::godot::{self, Godot};
use crate::project::{Files, Project};
use crate::tally::Tally;
use crate::workspace::Workspace;

const OPEN_LIMIT: Duration = Duration::from_secs(300);

/// The in-engine tests that need nothing but the addon.
const FILTERS: [&str; 2] = ["addon/contents_test", "tutorial_test"];

/// With the tests' build of the library, since an optimised one would double the time of a run.
pub fn run(workspace: &Workspace, godot: &Godot, tally: &mut Tally) -> Result<()> {
    let library = engine_tests::VARIANTS[0].library(workspace)?;
    try_zip(
        workspace,
        godot,
        &library,
        tempfile::tempdir()?.path(),
        tally,
    )
    .map(drop)
}

/// Returns the project, which is in `scratch`.
pub fn try_zip(
    workspace: &Workspace,
    godot: &Godot,
    library: &Path,
    scratch: &Path,
    tally: &mut Tally,
) -> Result<PathBuf> {
    let (archive, folder) = (scratch.join("addon.zip"), scratch.join("game"));
    super::write(workspace, &[library.to_owned()], &archive)?;
    ZipArchive::new(File::open(archive)?)?.extract(&folder)?;

    let project = Project::lock(&folder)?;
    let mut files = Files::default();
    engine_tests::add_tests(workspace, &mut files)?;
    engine_tests::stage(&project, &files)?;
    // Staging tells Godot of the extension, which a user's editor has to find by itself.
    fs::remove_file(folder.join(".godot/extension_list.cfg"))?;
    let editor = engine_tests::editor::script(godot, &project, "res://tests/runner/first_open.gd");
    godot::run_quietly(editor, OPEN_LIMIT).context("opening the project failed")?;
    for filter in FILTERS {
        let limit = engine_tests::limit_seconds()?;
        engine_tests::play(&project, godot, filter, limit, tally, |line| {
            println!(
                "{}",
                line.replacen("PASS ", "PASS package: ", 1)
                    .replacen("FAIL ", "FAIL package: ", 1)
            )
        })?;
    }
    Ok(folder)
}
