//! Copying files into a Godot project and importing them, with as little work as possible.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::engine_tests::VARIANTS;
use crate::godot::{self, Godot};
use crate::paths::{extension, list, replace_file};
use crate::targets::Target;
use crate::workspace::{ADDON, SAMPLES, Workspace};
use crate::{build, cache};

const IMPORT_LIMIT: Duration = Duration::from_secs(300);

/// The source of each file, by its path in the project.
#[derive(Default)]
pub struct Files(BTreeMap<PathBuf, PathBuf>);

impl Files {
    /// The sample project and the addon, with this library in place of the installed one.
    pub fn product(workspace: &Workspace, library: &Path) -> Result<Self> {
        let mut files = Self::default();
        files.add_folder(&workspace.path(SAMPLES), "")?;
        files.0.retain(|path, _| !path.starts_with("addons"));
        files.add_folder(&workspace.path(ADDON), ADDON)?;
        files.add_file(library, build::library_in_project()?);
        Ok(files)
    }

    /// The same, with the library that ships for another platform too.
    pub fn product_for(workspace: &Workspace, target: &Target, library: &Path) -> Result<Self> {
        let mut files = Self::product(workspace, &VARIANTS[0].library(workspace)?)?;
        files.add_file(library, Path::new(ADDON).join("bin").join(target.file));
        Ok(files)
    }

    pub fn add_folder(&mut self, source: &Path, destination: &str) -> Result<()> {
        for file in list(source)? {
            self.add_file(&source.join(&file), Path::new(destination).join(file));
        }
        Ok(())
    }

    pub fn add_file(&mut self, source: &Path, destination: impl Into<PathBuf>) {
        self.0.insert(destination.into(), source.to_owned());
    }
}

/// A project folder that no other xtask process touches while this value lives.
pub struct Project {
    pub folder: PathBuf,
    _lock: File,
}

impl Project {
    pub fn lock(folder: &Path) -> Result<Self> {
        Ok(Self {
            _lock: cache::lock(&folder.join(".godot/xtask"))?,
            folder: folder.to_owned(),
        })
    }

    /// Copies the files that changed since the last call, and removes those no longer wanted.
    pub fn sync(&self, files: &Files) -> Result<()> {
        let record = self.folder.join(".godot/xtask_synced.json");
        let before: BTreeMap<PathBuf, String> = fs::read(&record)
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok())
            .unwrap_or_default();
        for gone in before.keys().filter(|path| !files.0.contains_key(*path)) {
            let gone = self.folder.join(gone);
            for path in [
                gone.with_added_extension("uid"),
                gone.with_added_extension("import"),
                gone,
            ] {
                if path.exists() {
                    fs::remove_file(path)?;
                }
            }
        }
        let mut after = BTreeMap::new();
        for (path, source) in &files.0 {
            let metadata = fs::metadata(source)
                .with_context(|| format!("cannot read {}", source.display()))?;
            let version = format!("{source:?} {} {:?}", metadata.len(), metadata.modified()?);
            let copy = self.folder.join(path);
            if before.get(path) != Some(&version) || !copy.exists() {
                replace_file(source, &copy)?;
            }
            after.insert(path, version);
        }
        fs::write(record, serde_json::to_vec(&after)?)?;

        let settings = self.folder.join("project.godot");
        if !settings.exists() {
            fs::write(settings, "config_version=5\n")?;
        }
        // An editor that first meets an extension during a headless import aborts as it exits.
        let extensions: String = (list(&self.folder)?.iter())
            .filter(|path| extension(path) == "gdextension")
            .map(|path| format!("res://{}\n", path.display()).replace('\\', "/"))
            .collect();
        Ok(fs::write(
            self.folder.join(".godot/extension_list.cfg"),
            extensions,
        )?)
    }

    /// Runs the editor's import, unless nothing that it reads has changed.
    pub fn import(&self, godot: &Godot) -> Result<()> {
        let record = self.folder.join(".godot/xtask_imported");
        if fs::read_to_string(&record).ok() == Some(self.import_fingerprint(godot)?) {
            return Ok(());
        }
        eprintln!("Importing {}", self.folder.display());
        fs::write(&record, "")?;
        let mut command = godot.command(&self.folder);
        command.args(["--headless", "--import"]);
        godot::run_quietly(command, IMPORT_LIMIT).context("the import failed")?;
        Ok(fs::write(record, self.import_fingerprint(godot)?)?)
    }

    /// Exports it as `game`. `options` are the lines of a preset, and `mode` is Godot's flag.
    pub fn export(
        &self,
        godot: &Godot,
        [platform, options]: [&str; 2],
        mode: &str,
        game: &Path,
    ) -> Result<()> {
        let preset = format!(
            "[preset.0]\nname=\"Game\"\nplatform=\"{platform}\"\nrunnable=true\n\
             export_filter=\"all_resources\"\ninclude_filter=\"*.md\"\nexclude_filter=\"tests/cases/*\"\n\
             [preset.0.options]\n{options}"
        );
        fs::write(self.folder.join("export_presets.cfg"), preset)?;
        fs::create_dir_all(game.parent().context("the game has no folder")?)?;
        let mut command = godot.command(&self.folder);
        command.args(["--headless", mode, "Game"]).arg(game);
        godot::run_quietly(command, IMPORT_LIMIT).context("the export failed")
    }

    /// Hands the .uid files that the import made to sources that have none, to be committed.
    pub fn return_new_uids(&self, files: &Files) -> Result<()> {
        for (path, source) in files.0.iter().filter(|(path, _)| needs_uid(path)) {
            let made = self.folder.join(path).with_added_extension("uid");
            let wanted = source.with_added_extension("uid");
            if made.exists() && source.exists() && !wanted.exists() {
                replace_file(&made, &wanted)?;
                eprintln!("Wrote {}", wanted.display());
            }
        }
        Ok(())
    }

    /// The hash may differ in another Rust version, which costs one more import.
    fn import_fingerprint(&self, godot: &Godot) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        godot.version.hash(&mut hasher);
        for path in list(&self.folder)? {
            path.hash(&mut hasher);
            let read = || fs::read(self.folder.join(&path));
            match extension(&path) {
                // The editor caches only a script's place among the global classes.
                "gd" => String::from_utf8_lossy(&read()?)
                    .lines()
                    .filter(|line| line.contains("class_name ") || line.starts_with("extends "))
                    .for_each(|line| line.hash(&mut hasher)),
                // The first line holds the uid.
                "tscn" | "tres" => read()?
                    .split(|&byte| byte == b'\n')
                    .next()
                    .hash(&mut hasher),
                "so" | "dll" | "dylib" | "json" | "ron" | "md" | "txt" => {}
                _ => read()?.hash(&mut hasher),
            }
        }
        Ok(hasher.finish().to_string())
    }
}

pub fn needs_uid(path: &Path) -> bool {
    matches!(
        extension(path),
        "gd" | "gdshader" | "gdshaderinc" | "gdextension"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stage_follows_its_source_and_wants_an_import_only_for_what_the_editor_caches() -> Result<()>
    {
        let (source, stage) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let project = Project::lock(stage.path())?;
        let godot = Godot {
            program: PathBuf::new(),
            version: String::new(),
        };
        let sync = || {
            let mut files = Files::default();
            files.add_folder(source.path(), "")?;
            project.sync(&files)?;
            project.import_fingerprint(&godot)
        };
        let (script, copy) = (source.path().join("a.gd"), stage.path().join("a.gd"));

        fs::write(&script, "extends Node\n")?;
        let first = sync()?;
        fs::write(&script, "extends Node\nvar a := 1\n")?;
        assert_eq!(sync()?, first);
        assert_eq!(fs::read(&copy)?, fs::read(&script)?);
        fs::write(&script, "class_name A\nextends Node\n")?;
        assert_ne!(sync()?, first);

        fs::write(stage.path().join("a.gd.uid"), "")?;
        fs::remove_file(&script)?;
        sync()?;
        assert_eq!(list(stage.path())?, [Path::new("project.godot")]);
        Ok(())
    }
}
