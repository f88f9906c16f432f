//! Finding the engine and running it.

pub mod debian;
mod official;

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cache;
use crate::process::Watched;

/// An installed Godot editor.
pub struct Godot {
    pub program: PathBuf,
    pub version: String,
}

impl Godot {
    /// Looks at GODOT, then PATH, then the cache, which it fills if need be.
    pub fn get() -> Result<Self> {
        if let Some(name) = cache::setting("GODOT") {
            return which::which(&name)
                .context("there is no such program")
                .and_then(|program| Self::at(&program))
                .with_context(|| {
                    format!("GODOT={name} is unusable (name the editor's executable, or unset it)")
                });
        }
        for program in ["godot", "godot4"]
            .into_iter()
            .flat_map(which::which_all)
            .flatten()
        {
            match Self::at(&program) {
                Ok(godot) => return Ok(godot),
                Err(error) => eprintln!("Passing over {}: {error:#}", program.display()),
            }
        }
        let cache = cache::root()?;
        let install = if debian::is_host() {
            debian::install
        } else {
            official::install
        };
        install(&cache)
            .and_then(|program| Self::at(&program))
            .with_context(|| {
                format!(
                    "cannot get Godot into {} (install 4.5 or later yourself and set GODOT)",
                    cache.display()
                )
            })
    }

    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("--path").arg(project);
        command
    }

    /// Runs a script with no window, as fast as the machine allows. Further arguments go to it.
    pub fn script(&self, project: &Path, script: &str) -> Command {
        let mut command = self.command(project);
        command.arg("--headless").args(script_arguments(script));
        command
    }

    fn at(program: &Path) -> Result<Self> {
        let program = path::absolute(program)?;
        let mut command = Command::new(&program);
        command.arg("--version");
        let mut running = Watched::spawn(command)?;
        running.allow(Duration::from_secs(30));
        let output: Vec<String> = running.collect();
        Ok(Self {
            version: supported_version(&output.join("\n"))?.to_owned(),
            program,
        })
    }
}

/// What makes any build of Godot run a script as fast as it can. Further arguments go to the script.
pub fn script_arguments(script: &str) -> [&str; 5] {
    ["--fixed-fps", "60", "-s", script, "--"]
}

/// Fails on a bad exit status, a logged error, a panic or the time limit.
pub fn run_clean(command: Command, limit: Duration, mut on_line: impl FnMut(&str)) -> Result<()> {
    let mut engine = Watched::spawn(command)?;
    engine.allow(limit);
    let mut errors = 0;
    for line in &mut engine {
        errors += usize::from(is_error(&line));
        on_line(&line);
    }
    let status = engine.finish()?;
    ensure!(status.success(), "Godot ended with {status}");
    ensure!(errors == 0, "Godot logged {errors} error(s)");
    Ok(())
}

/// Like [`run_clean`], but the output shows only in the error.
pub fn run_quietly(command: Command, limit: Duration) -> Result<()> {
    let mut output = String::new();
    run_clean(command, limit, |line| {
        // The import's progress bars would bury the errors.
        if !line.is_empty() && !is_progress(line) {
            output += &format!("\n     {line}");
        }
    })
    .map_err(|error| anyhow::anyhow!("{error:#}{output}"))
}

/// One of the editor's progress bars, or the colour code that follows it.
pub fn is_progress(line: &str) -> bool {
    line.starts_with(['[', '\u{1b}'])
}

pub fn is_error(line: &str) -> bool {
    ["ERROR:", "SCRIPT ERROR:", "SHADER ERROR:"]
        .iter()
        .any(|start| line.starts_with(start))
        || is_panic(line)
}

/// A panic that bypassed the engine's log, or one inside it.
pub fn is_panic(line: &str) -> bool {
    line.contains("[panic") || line.contains("panicked at")
}

fn supported_version(output: &str) -> Result<&str> {
    let (line, major, minor) = output
        .lines()
        .find_map(|line| {
            let mut numbers = line.split('.').map(str::parse::<u32>);
            Some((line, numbers.next()?.ok()?, numbers.next()?.ok()?))
        })
        .with_context(|| format!("`--version` printed no Godot version: {output:?}"))?;
    ensure!(
        major == 4 && minor >= 5,
        "it is Godot {line}, and Surefoot needs 4.5 or a later 4.x"
    );
    Ok(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_godot_4_from_4_5_on_is_supported() {
        for good in [
            "4.5.stable.official",
            "4.10.1.rc1",
            "a warning\n4.6.3.stable",
        ] {
            assert!(supported_version(good).is_ok(), "{good}");
        }
        for bad in [
            "4.4.1.stable",
            "3.6.stable",
            "5.5.dev",
            "ls (GNU coreutils) 9.1",
            "",
        ] {
            assert!(supported_version(bad).is_err(), "{bad}");
        }
    }
}
