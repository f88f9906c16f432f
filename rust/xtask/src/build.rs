//! `cargo xtask build`, and the other builds of the library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::targets::Target;
use crate::workspace::{ADDON, Workspace};
use crate::{paths, process};

/// A named target is built as it ships. Without one, the build is quicker and for this machine only.
pub fn run(workspace: &Workspace, name: Option<&str>) -> Result<()> {
    let target = name.map_or_else(Target::host, Target::named)?;
    let built = match name {
        Some(_) => target.build(workspace)?,
        None => library(workspace, &["--release"])?,
    };
    let installed = workspace.path(ADDON).join("bin").join(target.file);
    paths::replace_file(&built, &installed)?;
    eprintln!("Built {}", installed.display());
    Ok(())
}

/// Builds the extension with these cargo flags, and returns the file that cargo wrote.
pub fn library(workspace: &Workspace, flags: &[&str]) -> Result<PathBuf> {
    let messages = process::capture(
        workspace
            .cargo()
            .args([
                "build",
                "--package=surefoot",
                "--message-format=json-render-diagnostics",
            ])
            .args(flags)
            .stderr(Stdio::inherit()),
    )
    // The error would repeat cargo's JSON, and the diagnostics are on the terminal already.
    .ok()
    .context("the extension does not build; see cargo's messages above")?;
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter_map(|message| message["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .find(|file| file.ends_with(library_name()))
        .with_context(|| {
            format!(
                "cargo built no {}; is it set to cross-compile?",
                library_name()
            )
        })
}

/// Where the manifest looks for this platform's library.
pub fn library_in_project() -> Result<PathBuf> {
    Ok(Path::new(ADDON).join("bin").join(Target::host()?.file))
}

fn library_name() -> String {
    format!("{DLL_PREFIX}surefoot{DLL_SUFFIX}")
}
