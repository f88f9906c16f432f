//! Builds, tests and runs Surefoot. See docs/development.md.

mod bench;
mod build;
mod cache;
mod demo;
mod engine_tests;
mod engines;
mod gdtoolkit;
mod godot;
mod lint;
mod package;
mod paths;
mod platforms;
mod process;
mod project;
mod tally;
mod targets;
mod test;
mod upkeep;
mod used_api;
mod workspace;

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::workspace::Workspace;

const USAGE: &str = "\
Usage: cargo xtask <COMMAND>

  build [TARGET]             Build the optimised library into addons/surefoot/bin
  bench [NAME]               Measure the optimised library in Godot, beside baselines
  demo [SCENE] [--headless]  Run the sample project; with no display, play it by script
  test                       Run the lints, the Rust tests and the in-engine tests
  test --engine              Run the in-engine tests only
  test FILTER                Run the in-engine tests whose file::method contains FILTER
  package [FOLDER]           Zip the addon, with each library that can be built or those in FOLDER
  platforms [TARGET]         Build for each platform, and run what can be run here
  engines TARGET [SCENE...]  Build Godot for windows, web or web-threads, and play the samples in it
  api [--reset]              Add new classes and members to the API snapshot, or write it anew
  resave                     Put the sample scenes in the form that the editor saves them in";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    run(&arguments).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(arguments: &[String]) -> Result<ExitCode> {
    let (flags, words): (Vec<&str>, Vec<&str>) = arguments
        .iter()
        .map(String::as_str)
        .partition(|argument| argument.starts_with('-'));
    match (&words[..], &flags[..]) {
        ([] | ["help"], []) | (_, ["-h" | "--help"]) => println!("{USAGE}"),
        (["build"] | ["build", _], []) => build::run(&Workspace::locate()?, words.get(1).copied())?,
        (["platforms"] | ["platforms", _], []) => {
            platforms::run(&Workspace::locate()?, words.get(1).copied())?
        }
        (["engines", name, scenes @ ..], []) => engines::run(&Workspace::locate()?, name, scenes)?,
        (["bench"] | ["bench", _], []) => bench::run(&Workspace::locate()?, words.get(1).copied())?,
        (["demo"] | ["demo", _], [] | ["--headless"]) => {
            let scene = words.get(1).copied();
            demo::run(&Workspace::locate()?, scene, !flags.is_empty())?;
        }
        (["test"] | ["test", _], [] | ["--engine"]) => {
            let filter = words.get(1).copied();
            let engine_only = filter.is_some() || !flags.is_empty();
            return Ok(test::run(filter.unwrap_or_default(), engine_only));
        }
        (["package"] | ["package", _], []) => {
            package::run(&Workspace::locate()?, words.get(1).copied())?
        }
        (["api"], [] | ["--reset"]) => upkeep::api(&Workspace::locate()?, !flags.is_empty())?,
        (["resave"], []) => upkeep::resave(&Workspace::locate()?)?,
        _ => bail!("`{}` is not a command\n\n{USAGE}", arguments.join(" ")),
    }
    Ok(ExitCode::SUCCESS)
}
