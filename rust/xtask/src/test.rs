//! `cargo xtask test`.

use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, ensure};

use crate::engine_tests::{VARIANTS, Variant};
use crate::godot::Godot;
use crate::process::Watched;
use crate::tally::Tally;
use crate::workspace::Workspace;
use crate::{engine_tests, lint, package};

/// The filter that picks the trial of the zip.
const PACKAGE: &str = "package";

pub fn run(filter: &str, engine_only: bool) -> ExitCode {
    let mut tally = Tally::default();
    let outcome = run_all(filter, engine_only, &mut tally);
    tally.require("set-up", outcome);
    println!("{tally}");
    ExitCode::from(u8::from(tally.failed > 0))
}

fn run_all(filter: &str, engine_only: bool, tally: &mut Tally) -> Result<()> {
    let workspace = Workspace::locate()?;
    let godot = Godot::get()?;
    let [default, no_threads] = &VARIANTS;
    default.library(&workspace)?;
    // The default build's in-engine tests take one core, and about as long as all the rest.
    let in_engine = thread::scope(|scope| {
        let in_engine = scope.spawn(|| {
            let mut tally = Tally::default();
            if !names_editor(filter) && filter != PACKAGE {
                on_a_variant(&workspace, &godot, default, filter, &mut tally);
            }
            tally
        });
        if !engine_only {
            lint::run(&workspace, &godot, tally);
            let outcome = rust_tests(&workspace, &godot, tally);
            tally.require("Rust tests", outcome);
        }
        in_the_editor(&workspace, &godot, filter, tally);
        on_a_variant(&workspace, &godot, no_threads, filter, tally);
        in_engine.join()
    });
    *tally += in_engine
        .ok()
        .context("the in-engine tests' thread panicked")?;
    Ok(())
}

fn names_editor(filter: &str) -> bool {
    filter.starts_with(engine_tests::editor::NAME)
}

fn in_the_editor(workspace: &Workspace, godot: &Godot, filter: &str, tally: &mut Tally) {
    if filter.is_empty() || names_editor(filter) {
        let outcome = engine_tests::editor::run(workspace, godot, filter, tally);
        tally.require("editor tests", outcome);
    }
    if filter.is_empty() || filter == PACKAGE {
        let outcome = package::trial::run(workspace, godot, tally);
        tally.require("package tests", outcome);
    }
}

fn on_a_variant(
    workspace: &Workspace,
    godot: &Godot,
    variant: &Variant,
    filter: &str,
    tally: &mut Tally,
) {
    // A filter picks a variant's tests only by naming their file.
    let filter = if filter.is_empty() {
        variant.tests
    } else {
        filter
    };
    if filter.contains(variant.tests) {
        println!("In-engine tests, {} build", variant.name);
        let outcome = engine_tests::run(workspace, godot, variant, filter, tally);
        tally.require("in-engine tests", outcome);
    }
}

fn rust_tests(workspace: &Workspace, godot: &Godot, tally: &mut Tally) -> Result<()> {
    let mut command = workspace.cargo();
    command
        // The extension's tests are those in the engine. Naming it would build its dependencies again.
        .args(["test", "--workspace", "--exclude=surefoot", "--tests"])
        .arg("--no-fail-fast")
        .env("GODOT", &godot.program);
    let mut cargo = Watched::spawn(command)?;
    let mut own = Tally::default();
    for line in &mut cargo {
        println!("{line}");
        if let Some((passed, failed)) = parse_summary(&line) {
            own.passed += passed;
            own.failed += failed;
        }
    }
    *tally += own;
    let status = cargo.finish()?;
    ensure!(
        status.success() || own.failed > 0,
        "they crashed or do not build ({status})"
    );
    ensure!(own != Tally::default(), "cargo reported no tests");
    Ok(())
}

fn parse_summary(line: &str) -> Option<(usize, usize)> {
    let (_verdict, counts) = line.strip_prefix("test result: ")?.split_once(". ")?;
    let (passed, rest) = counts.split_once(" passed; ")?;
    let (failed, _) = rest.split_once(" failed")?;
    Some((passed.parse().ok()?, failed.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_summary_line_is_counted() {
        let summary = "test result: FAILED. 12 passed; 3 failed; 0 ignored; finished in 0.1s";
        assert_eq!(parse_summary(summary), Some((12, 3)));
        assert_eq!(parse_summary("test result::is_kept ... ok"), None);
    }
}
