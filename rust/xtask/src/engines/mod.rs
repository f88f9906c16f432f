//! `cargo xtask engines`: the samples, exported for Windows and for the web, in engines built here.

mod browser;
mod source;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::demo::AUTOPLAY;
use crate::godot::{self, Godot};
use crate::platforms::wine;
use crate::project::{Files, Project};
use crate::targets::{Family, Target};
use crate::workspace::Workspace;

const PLAY_LIMIT: Duration = Duration::from_secs(3600);
/// The web engine takes any display for its own, and so crashes with `--headless`.
const NO_SOUND: [&str; 2] = ["--audio-driver", "Dummy"];

/// Plays the `scenes`, or with none all of them.
pub fn run(workspace: &Workspace, name: &str, scenes: &[&str]) -> Result<()> {
    let target = Target::named(name)?;
    let arguments = [&godot::script_arguments(AUTOPLAY), scenes].concat();
    match target.family {
        Family::Windows => {
            let template = source::template(
                "platform=windows arch=x86_64 opengl3=no windows_subsystem=console",
                "godot.windows.template_debug.x86_64.exe",
            )?;
            let options = format!(
                "custom_template/debug={template:?}\napplication/modify_resources=false\n\
                 binary_format/architecture=\"x86_64\"\ndebug/export_console_wrapper=0\n"
            );
            let game = export(workspace, target, ["Windows Desktop", &options], "game.exe")?;
            let mut command = Command::new("wine");
            command.arg(&game).arg("--headless").args(arguments);
            wine::prepare(
                &mut command,
                game.parent().context("the game has no folder")?,
            )?;
            godot::run_clean(command, PLAY_LIMIT, |line| println!("{line}"))
        }
        Family::Web { has_threads } => {
            let tag = if has_threads { "" } else { ".nothreads" };
            let template = source::template(
                &format!("platform=web dlink_enabled=yes threads={has_threads}"),
                &format!("godot.web.template_debug.wasm32{tag}.dlink.zip"),
            )?;
            let shell = tempfile::NamedTempFile::with_suffix(".html")?;
            fs::write(
                &shell,
                browser::shell(&[&NO_SOUND, &arguments[..]].concat()),
            )?;
            let options = format!(
                "custom_template/debug={template:?}\nhtml/custom_html_shell={:?}\n\
                 variant/extensions_support=true\nvariant/thread_support={has_threads}\n",
                shell.path()
            );
            let page = export(workspace, target, ["Web", &options], "index.html")?;
            browser::play(&page, PLAY_LIMIT)
        }
        _ => bail!("no engine is built for `{name}`; choose from windows, web and web-threads"),
    }
    .with_context(|| format!("the samples failed on {name}"))
}

/// Exports the samples with the library that ships, and returns the game's `file`.
fn export(
    workspace: &Workspace,
    target: &Target,
    [platform, options]: [&str; 2],
    file: &str,
) -> Result<PathBuf> {
    let godot = Godot::get()?;
    let project = Project::lock(&workspace.stage("engines"))?;
    let library = target.build(workspace)?;
    project.sync(&Files::product_for(workspace, target, &library)?)?;
    project.import(&godot)?;

    let game = workspace.target.join("games").join(target.name).join(file);
    project.export(&godot, [platform, options], "--export-debug", &game)?;
    Ok(game)
}
