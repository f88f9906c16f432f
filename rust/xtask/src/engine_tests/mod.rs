//! Staging the in-engine tests, and reading what tests/runner/run.gd prints.

pub mod editor;
#[cfg(test)]
mod runner_tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::godot::{self, Godot};
use crate::process::Watched;
use crate::project::{Files, Project};
use crate::tally::Tally;
use crate::targets::Target;
use crate::workspace::Workspace;
use crate::{build, cache, paths};

/// A build of the library that tests run on. Each has its own stage.
pub struct Variant {
    pub name: &'static str,
    cargo_flags: &'static [&'static str],
    /// The tests that it runs, as a filter.
    pub tests: &'static str,
    built: OnceLock<PathBuf>,
}

pub static VARIANTS: [Variant; 2] = [
    Variant {
        name: "default",
        cargo_flags: &["--features=probe"],
        tests: "",
        built: OnceLock::new(),
    },
    Variant {
        name: "no-threads",
        cargo_flags: &[
            "--no-default-features",
            "--features=probe,engine-threads,whole-api",
            // Optimising would take longer than its few tests do.
            "--config=profile.dev.package.surefoot-platformer.opt-level=0",
        ],
        tests: "platformer/baking_test.gd",
        built: OnceLock::new(),
    },
];

/// The web's bake, quick enough for every test. The tests' own threads still need `engine-threads`.
pub static NO_THREADS_IN_FULL: Variant = Variant {
    name: "no-threads-in-full",
    cargo_flags: &[
        "--no-default-features",
        "--features=probe,engine-threads,whole-api",
    ],
    tests: "",
    built: OnceLock::new(),
};

const DEFAULT_LIMIT_SECONDS: u32 = 300;

/// Time for the runner to report a slow test itself, and go on, before the engine is killed.
const GRACE: Duration = Duration::from_secs(10);

/// An error logged every tick would otherwise bury the report.
const MAX_LOG_LINES: usize = 60;

/// Tests hold values of any type, whatever the sample project demands of its own scripts.
/// A test gets Jolt by starting another engine with the feature `jolt`.
const SETTINGS: &str = "[application]
run/flush_stdout_on_print=true
[debug]
gdscript/warnings/untyped_declaration=0
file_logging/enable_file_logging.pc=false
[physics]
3d/physics_engine.jolt=\"Jolt Physics\"
";

impl Variant {
    /// Builds it once, and keeps a copy, so that its tests can start while cargo builds something else.
    pub fn library(&self, workspace: &Workspace) -> Result<PathBuf> {
        if let Some(copy) = self.built.get() {
            return Ok(copy.clone());
        }
        let built = build::library(workspace, self.cargo_flags)?;
        let name = Target::host()?.file;
        let copy = workspace.target.join("variants").join(self.name).join(name);
        paths::replace_file(&built, &copy)?;
        Ok(self.built.get_or_init(|| copy).clone())
    }
}

pub fn run(
    workspace: &Workspace,
    godot: &Godot,
    variant: &Variant,
    filter: &str,
    tally: &mut Tally,
) -> Result<()> {
    let limit = limit_seconds()?;
    let (project, files) = prepare(workspace, variant, variant.name)?;
    // One bad file need not keep the other tests from running.
    tally.require("import", project.import(godot));
    project.return_new_uids(&files)?;
    play(&project, godot, filter, limit, tally, |line| {
        println!("{line}")
    })
}

/// Builds the library, and fills the stage called `name` with the product and its tests.
pub fn prepare(workspace: &Workspace, variant: &Variant, name: &str) -> Result<(Project, Files)> {
    let project = Project::lock(&workspace.stage(name))?;
    let library = variant.library(workspace)?;
    let mut files = Files::product(workspace, &library)?;
    add_tests(workspace, &mut files)?;
    stage(&project, &files)?;
    Ok((project, files))
}

pub fn add_tests(workspace: &Workspace, files: &mut Files) -> Result<()> {
    files.add_folder(&workspace.path("tests"), "tests")?;
    for page in paths::list(&workspace.path("docs"))? {
        if paths::extension(&page) == "md" {
            files.add_file(
                &workspace.path("docs").join(&page),
                Path::new("tests/docs").join(page),
            );
        }
    }
    Ok(())
}

pub fn limit_seconds() -> Result<u32> {
    let Some(text) = cache::setting("SUREFOOT_TEST_LIMIT") else {
        return Ok(DEFAULT_LIMIT_SECONDS);
    };
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0);
    seconds.with_context(|| {
        format!("SUREFOOT_TEST_LIMIT={text} must be a whole number of seconds above 0")
    })
}

pub fn stage(project: &Project, files: &Files) -> Result<()> {
    project.sync(files)?;
    Ok(fs::write(project.folder.join("override.cfg"), SETTINGS)?)
}

/// Counts the tests' results. An error is a fault that the runner could not report itself.
pub fn play(
    project: &Project,
    godot: &Godot,
    filter: &str,
    limit_seconds: u32,
    tally: &mut Tally,
    mut print: impl FnMut(&str),
) -> Result<()> {
    let mut command = if filter.starts_with(editor::NAME) {
        editor::script(godot, project, "res://tests/runner/run_in_editor.gd")
    } else {
        godot.script(&project.folder, "res://tests/runner/run.gd")
    };
    command
        .arg(limit_seconds.to_string())
        .args((!filter.is_empty()).then_some(filter));
    let patience = Duration::from_secs(limit_seconds.into()) + GRACE;
    let mut engine = Watched::spawn(command)?;
    engine.allow(patience);

    let failed_before = tally.failed;
    let mut running = None;
    let mut done = false;
    let mut stray = None;
    let mut panicked = false;
    // The running test's warnings and errors, which are only noise if it passes.
    let mut held = Vec::new();
    let mut in_message = false;
    while let Some(line) = engine.next() {
        let starts_message = godot::is_error(&line) || line.starts_with("WARNING:");
        in_message = starts_message || (in_message && line.starts_with(char::is_whitespace));
        if let Some(title) = line.strip_prefix("RUN ") {
            running = Some(title.to_owned());
            engine.allow(patience);
        } else if line.starts_with("PASS ") || line.starts_with("FAIL ") {
            if line.starts_with("PASS ") && !panicked {
                tally.passed += 1;
                held.clear();
                print(&line);
            } else {
                tally.failed += 1;
                held.drain(..).for_each(|line: String| print(&line));
                print(&line.replacen("PASS ", "FAIL ", 1));
            }
            (running, panicked) = (None, false);
        } else if line == "DONE" {
            done = true;
        } else if in_message && running.is_some() {
            // A panic on a thread of Rust's own may never reach the runner's logger.
            panicked |= godot::is_panic(&line);
            if held.len() < MAX_LOG_LINES {
                held.push(line);
            }
        } else if !line.is_empty()
            && !line.starts_with("Godot Engine v")
            && !godot::is_progress(&line)
        {
            print(&line);
            // Indented lines are the runner's account of a test that it has counted.
            if starts_message && !line.starts_with(' ') {
                stray.get_or_insert(line);
            }
        }
    }
    held.iter().for_each(|line| print(line));

    let place = running.map_or("outside any test".into(), |title| format!("in {title}"));
    let status = engine
        .finish()
        .with_context(|| format!("Godot hung {place}"))?;
    let explained = status.success() || (status.code() == Some(1) && tally.failed > failed_before);
    ensure!(done && explained, "Godot stopped {place} ({status})");
    ensure!(
        stray.is_none(),
        "logged outside any test: {}",
        stray.unwrap_or_default()
    );
    Ok(())
}
