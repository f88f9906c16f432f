//! `cargo xtask platforms`: each target, tried as far as a Debian machine on x86-64 can.

mod binaries;
mod game;
pub mod wine;

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::demo::AUTOPLAY;
use crate::engine_tests;
use crate::godot::{self, Godot};
use crate::project::{Files, Project};
use crate::tally::Tally;
use crate::targets::{Family, TARGETS, Target, cargo_setting};
use crate::workspace::Workspace;
use crate::{cache, process};

const EMULATED_LIMIT: Duration = Duration::from_secs(3600);
/// Node's default memory and stack are too small for a bake.
const NODE_FLAGS: &str = "-Clink-args=-sALLOW_MEMORY_GROWTH -Clink-args=-sSTACK_SIZE=8MB";

pub fn run(workspace: &Workspace, name: Option<&str>) -> Result<()> {
    let chosen = name.map(Target::named).transpose()?;
    for target in TARGETS
        .iter()
        .filter(|it| chosen.is_none_or(|one| one.name == it.name))
    {
        let outcome = try_out(workspace, target)?;
        println!("{}: {outcome}", target.name);
    }
    Ok(())
}

/// Says what has been shown.
fn try_out(workspace: &Workspace, target: &Target) -> Result<&'static str> {
    let triple = target.triples[0];
    if matches!(target.family, Family::Apple | Family::Android) {
        process::run(
            workspace
                .cargo()
                .args(["check", "--package=surefoot", "--target", triple]),
        )?;
        return Ok("type-checks");
    }
    let library = target.build(workspace)?;
    binaries::check(&library)?;
    match target.family {
        Family::Linux if target.is_host() => {
            game::run(workspace, &library)?;
            Ok("the zip runs the tutorials in an empty project and in an exported game")
        }
        Family::Linux => {
            let project = Project::lock(&workspace.stage("arm64"))?;
            project.sync(&Files::product_for(workspace, target, &library)?)?;
            project.import(&Godot::get()?)?;
            let root = godot::debian::unpack_arm64(&cache::root()?)?;
            let mut qemu = Command::new("qemu-aarch64");
            qemu.arg("-L").arg(&root).arg(root.join("usr/bin/godot"));
            qemu.arg("--path").arg(&project.folder);
            qemu.arg("--headless")
                .args(godot::script_arguments(AUTOPLAY));
            godot::run_clean(qemu, EMULATED_LIMIT, |line| println!("{line}"))?;
            Ok("the samples play under QEMU")
        }
        Family::Windows => {
            test_cores(workspace, triple, "wine", "")?;
            Ok("builds, and the cores' tests pass under Wine")
        }
        Family::Web { has_threads: false } => {
            test_cores(workspace, triple, "node", NODE_FLAGS)?;
            let mut tally = Tally::default();
            engine_tests::run(
                workspace,
                &Godot::get()?,
                &engine_tests::NO_THREADS_IN_FULL,
                "",
                &mut tally,
            )?;
            ensure!(tally.failed == 0, "with no threads: {tally}");
            Ok("builds; the cores' tests pass under Node, and the in-engine tests with no threads")
        }
        _ => Ok("builds"),
    }
}

fn test_cores(workspace: &Workspace, triple: &str, runner: &str, flags: &str) -> Result<()> {
    let mut cargo = workspace.cargo();
    cargo.args([
        "test",
        "--quiet",
        "--tests",
        "--no-fail-fast",
        "--target",
        triple,
    ]);
    cargo.args([
        "--package=surefoot-platformer",
        "--package=surefoot-topdown",
    ]);
    if runner == "node" {
        cargo.arg("--no-default-features");
    } else {
        wine::prepare(&mut cargo, &workspace.target.join("wine"))?;
    }
    cargo
        .env(cargo_setting(triple, "RUNNER"), runner)
        .env(cargo_setting(triple, "RUSTFLAGS"), flags);

    process::run(&mut cargo)
}
