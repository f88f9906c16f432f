//! The GDScript formatter and linter, in a virtual environment of their own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, process};

/// Pinned, because the formatter's output changes between versions.
const VERSION: &str = "4.5.0";

const NEEDS_PYTHON: &str = "gdformat and gdlint need Python 3 with its venv module; \
    install it (on Debian and Ubuntu: apt-get install python3-venv)";

/// An installation of gdformat and gdlint.
pub struct Gdtoolkit {
    python: PathBuf,
}

impl Gdtoolkit {
    pub fn get() -> Result<Self> {
        let venv = cache::root()?.join(format!("gdtoolkit-{VERSION}"));
        let python = venv.join(if cfg!(windows) {
            "Scripts/python.exe"
        } else {
            "bin/python"
        });
        cache::install_once(&venv, || install(&venv, &python))?;
        Ok(Self { python })
    }

    pub fn formatter(&self) -> Command {
        module(&self.python, "gdtoolkit.formatter")
    }

    pub fn linter(&self) -> Command {
        module(&self.python, "gdtoolkit.linter")
    }
}

fn install(venv: &Path, python: &Path) -> Result<()> {
    let system = ["python3", "python", "py"]
        .into_iter()
        .map(Path::new)
        .find(|name| process::capture(Command::new(name).args(["-c", "import venv"])).is_ok())
        .context(NEEDS_PYTHON)?;
    eprintln!("Installing gdtoolkit {VERSION} into {}", venv.display());
    let mut pip = module(python, "pip");
    if process::capture(module(system, "venv").arg(venv)).is_err() {
        // Debian ships venv without the part that installs pip, but a pip outside can fill it.
        process::capture(module(system, "venv").arg("--without-pip").arg(venv))
            .context(NEEDS_PYTHON)?;
        process::capture(module(system, "pip").arg("--version"))
            .ok()
            .context(NEEDS_PYTHON)?;
        pip = module(system, "pip");
        pip.arg("--python").arg(python);
    }
    process::capture(pip.args(["install", "--quiet", &format!("gdtoolkit=={VERSION}")]))
        .context("cannot install gdtoolkit; check the network and pip's settings")?;
    Ok(())
}

fn module(python: &Path, name: &str) -> Command {
    let mut command = Command::new(python);
    command.args(["-m", name]);
    command
}
