//! `cargo xtask demo`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::godot::{self, Godot};
use crate::project::{Files, Project};
use crate::workspace::{ADDON, SAMPLES, Workspace};
use crate::{build, cache, paths, process};

/// The script that plays the samples.
pub const AUTOPLAY: &str = "res://autoplay/autoplay.gd";
const AUTOPLAY_LIMIT: Duration = Duration::from_secs(600);

pub fn run(workspace: &Workspace, scene: Option<&str>, headless: bool) -> Result<()> {
    let samples = workspace.path(SAMPLES);
    ensure!(
        samples.join("project.godot").exists(),
        "{} holds no project.godot; the checkout is incomplete",
        samples.display()
    );
    let names = scene_names(&samples)?;
    let scene = scene.map(|wanted| pick(&names, wanted)).transpose()?;

    let godot = Godot::get()?;
    build::run(workspace, None)?;
    let project = Project::lock(&samples)?;
    let mut files = Files::default();
    files.add_folder(&workspace.path(ADDON), ADDON)?;
    project.sync(&files)?;
    project.import(&godot)?;
    drop(project);

    if headless || !has_display() {
        let mut command = godot.script(&samples, AUTOPLAY);
        command.args(scene);
        godot::run_clean(command, AUTOPLAY_LIMIT, |line| println!("{line}"))
            .context("the demo failed")
    } else {
        let scene = scene.map(|name| format!("res://scenes/{name}.tscn"));
        process::run(godot.command(&samples).args(scene))
    }
}

fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .into_iter()
            .any(|name| cache::setting(name).is_some())
}

fn scene_names(samples: &Path) -> Result<Vec<String>> {
    Ok(paths::list(&samples.join("scenes"))?
        .iter()
        .filter(|path| path.components().count() == 1)
        .filter_map(|path| Some(path.to_str()?.strip_suffix(".tscn")?.to_owned()))
        .collect())
}

fn pick<'a>(names: &'a [String], wanted: &str) -> Result<&'a str> {
    let matches: Vec<&str> = names
        .iter()
        .map(String::as_str)
        .filter(|name| name.starts_with(wanted))
        .collect();
    match matches[..] {
        [] => bail!(
            "there is no scene `{wanted}`; choose from {}",
            names.join(", ")
        ),
        // The names are sorted, so an exact match comes first.
        [first, ..] if first == wanted || matches.len() == 1 => Ok(first),
        _ => bail!(
            "`{wanted}` fits several scenes; choose from {}",
            matches.join(", ")
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_is_picked_by_its_name_or_an_unambiguous_prefix() {
        let names = ["01_basics", "01_basics_more", "02_profiles"].map(String::from);
        assert_eq!(pick(&names, "02").unwrap(), "02_profiles");
        assert_eq!(pick(&names, "01_basics").unwrap(), "01_basics");
        let error = |wanted| pick(&names, wanted).unwrap_err().to_string();
        assert!(error("01").ends_with("from 01_basics, 01_basics_more"));
        assert!(error("9").ends_with("from 01_basics, 01_basics_more, 02_profiles"));
    }
}
