//! The checks that read the source and run no test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::gdtoolkit::Gdtoolkit;
use crate::godot::{self, Godot};
use crate::project::{self, Files, Project};
use crate::tally::Tally;
use crate::workspace::{ADDON, SAMPLES, Workspace};
use crate::{engine_tests, paths, process};

/// Godot 4.5 exempts addons by the first of the last two settings, and later versions by the other.
const STRICT_TYPES: &str = "[debug]
gdscript/warnings/enable=true
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}
";

pub fn run(workspace: &Workspace, godot: &Godot, tally: &mut Tally) {
    tally.record(
        "rustfmt",
        process::run(workspace.cargo().args(["fmt", "--all", "--check"])),
    );
    // The whole workspace each time keeps the dependencies' features, and so their builds, the same.
    let sets: [(&str, &[&str]); 3] = [
        ("default features", &[]),
        (
            "test features",
            &["--features=surefoot/probe,surefoot-platformer/bench"],
        ),
        (
            "no bake threads",
            &[
                "--no-default-features",
                "--features=surefoot/engine-threads,surefoot/whole-api",
            ],
        ),
    ];
    for (name, features) in sets {
        let mut clippy = workspace.cargo();
        clippy
            .args(["clippy", "--quiet", "--workspace", "--all-targets"])
            .args(features);
        let outcome = process::run(clippy.args(["--", "--deny=warnings"]));
        tally.record(&format!("clippy ({name})"), outcome);
    }
    let outcome = gdscript(workspace, tally);
    tally.require("GDScript lints", outcome);
    tally.record("GDScript types", types(workspace, godot));
}

fn gdscript(workspace: &Workspace, tally: &mut Tally) -> Result<()> {
    let mut files = Vec::new();
    for folder in [ADDON, SAMPLES, "tests"].map(Path::new) {
        files.extend(
            paths::list(&workspace.path(folder))?
                .iter()
                .map(|file| folder.join(file)),
        );
    }
    files.retain(|file| !file.starts_with(Path::new(SAMPLES).join("addons")));
    tally.record(".uid files", uids(&files, &tracked_files(workspace)));

    files.retain(|file| paths::extension(file) == "gd");
    let toolkit = Gdtoolkit::get()?;
    let check = |command: &mut Command| {
        process::capture(command.current_dir(&workspace.root).args(&files)).map(drop)
    };
    tally.record("gdformat", check(toolkit.formatter().arg("--check")));
    tally.record("gdlint", check(&mut toolkit.linter()));
    Ok(())
}

/// Empty for a source archive, where all that can be checked is that the files exist.
fn tracked_files(workspace: &Workspace) -> Vec<PathBuf> {
    let mut git = Command::new("git");
    let listing = process::capture(git.current_dir(&workspace.root).args(["ls-files", "-z"]));
    listing
        .unwrap_or_default()
        .split_terminator('\0')
        .map(PathBuf::from)
        .collect()
}

/// Without a committed .uid, each clone invents its own and scenes' references go stale.
fn uids(files: &[PathBuf], tracked: &[PathBuf]) -> Result<()> {
    let mut faults = String::new();
    for file in files {
        let uid = file.with_added_extension("uid");
        let fault = match paths::extension(file) {
            "uid" if !files.contains(&file.with_extension("")) => "belongs to no file; delete it",
            _ if !project::needs_uid(file) => continue,
            _ if !files.contains(&uid) => {
                "has no .uid; `cargo xtask test --engine` writes one to commit"
            }
            _ if tracked.contains(file) && !tracked.contains(&uid) => {
                "is in git, but its .uid is not; add it"
            }
            _ => continue,
        };
        faults += &format!("\n     {} {fault}", file.display());
    }
    ensure!(faults.is_empty(), faults);
    Ok(())
}

/// Has a stage of its own, so that the source cannot lean on a class from the tests.
fn types(workspace: &Workspace, godot: &Godot) -> Result<()> {
    let project = Project::lock(&workspace.stage("types"))?;
    let library = engine_tests::VARIANTS[0].library(workspace)?;
    check_types(
        &project,
        godot,
        workspace,
        Files::product(workspace, &library)?,
    )
}

fn check_types(
    project: &Project,
    godot: &Godot,
    workspace: &Workspace,
    mut files: Files,
) -> Result<()> {
    for script in ["tests/runner/type_check.gd", "tests/runner/scripts.gd"] {
        files.add_file(&workspace.path(script), script);
    }
    project.sync(&files)?;
    fs::write(project.folder.join("override.cfg"), STRICT_TYPES)?;
    project.import(godot)?;
    let command = godot.script(&project.folder, "res://tests/runner/type_check.gd");
    godot::run_quietly(command, Duration::from_secs(120))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_untracked_or_stray_uid_is_named() {
        let check = |files: &[&str], tracked: &[&str]| {
            let paths = |names: &[&str]| names.iter().map(PathBuf::from).collect::<Vec<_>>();
            uids(&paths(files), &paths(tracked)).map_err(|error| error.to_string())
        };
        let both = ["a.gd", "a.gd.uid", "b.tscn"];
        assert_eq!(check(&both, &both), Ok(()));
        assert!(
            check(&["a.gd"], &[])
                .unwrap_err()
                .contains("a.gd has no .uid")
        );
        assert!(
            check(&both, &["a.gd"])
                .unwrap_err()
                .contains("its .uid is not")
        );
        assert!(
            check(&["a.gd.uid"], &[])
                .unwrap_err()
                .contains("belongs to no file")
        );
    }

    #[test]
    fn the_type_check_passes_a_typed_variable_and_refuses_an_untyped_one() -> Result<()> {
        let (workspace, godot) = (Workspace::locate()?, Godot::get()?);
        let scratch = tempfile::tempdir()?;
        let project = Project::lock(scratch.path())?;
        let check = |declaration: &str| {
            fs::write(
                scratch.path().join("speed.gd"),
                format!("extends Node\n{declaration}\n"),
            )?;
            check_types(&project, &godot, &workspace, Files::default())
        };
        check("var speed := 1")?;
        let error = format!("{:#}", check("var speed = 1").unwrap_err());
        assert!(error.contains("\"speed\" has no static type"), "{error}");
        Ok(())
    }
}
