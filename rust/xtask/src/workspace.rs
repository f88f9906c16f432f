//! Where the checkout and its build directory are.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process;

/// The addon's folder, in the checkout and in any project that uses it.
pub const ADDON: &str = "addons/surefoot";
pub const SAMPLES: &str = "godot-project";

/// The repository's root, and the folder that cargo builds into.
pub struct Workspace {
    pub root: PathBuf,
    pub target: PathBuf,
}

impl Workspace {
    /// Asks cargo, since checkouts may share one target directory and so one xtask binary.
    pub fn locate() -> Result<Self> {
        let output =
            process::capture(cargo().args(["metadata", "--no-deps", "--format-version=1"]))?;
        let metadata: Value = serde_json::from_str(&output)?;
        let path = |key: &str| {
            let value = metadata[key].as_str().map(PathBuf::from);
            value.with_context(|| format!("`cargo metadata` did not report {key}"))
        };
        Ok(Self {
            root: path("workspace_root")?,
            target: path("target_directory")?,
        })
    }

    pub fn cargo(&self) -> Command {
        let mut command = cargo();
        // A relative CARGO_TARGET_DIR would mean something else from the root.
        command
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", &self.target);
        command
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    pub fn stage(&self, name: &str) -> PathBuf {
        self.target.join("stage").join(name)
    }
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}
