//! `cargo xtask package`.

mod notices;
pub mod trial;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::paths;
use crate::targets::TARGETS;
use crate::workspace::{ADDON, Workspace};

const MANIFEST: &str = "surefoot.gdextension";

/// What ships of the addon's folder, besides the libraries and the notices.
const FILES: [&str; 4] = [MANIFEST, "surefoot.gdextension.uid", "README.md", "LICENSE"];
const FOLDERS: [(&str, &[&str]); 2] = [
    ("icons", &["svg", "import"]),
    ("presets", &["tres", "tscn", "gd", "uid", "svg", "import"]),
];

/// Takes the libraries in `prebuilt`, or without it builds each whose tools are here.
pub fn run(workspace: &Workspace, prebuilt: Option<&str>) -> Result<()> {
    let libraries = match prebuilt.map(Path::new) {
        Some(folder) => every_library(folder)?,
        None => build_what_can_be(workspace)?,
    };
    let name = format!("surefoot-{}.zip", env!("CARGO_PKG_VERSION"));
    let archive = workspace.target.join("dist").join(name);
    write(workspace, &libraries, &archive)?;
    println!("{}", archive.display());
    Ok(())
}

fn write(workspace: &Workspace, libraries: &[PathBuf], archive: &Path) -> Result<()> {
    let read =
        |file: &Path| fs::read(file).with_context(|| format!("cannot read {}", file.display()));
    let addon = workspace.path(ADDON);
    let mut entries = BTreeMap::new();
    for file in included(&addon)? {
        entries.insert(file.clone(), read(&addon.join(file))?);
    }
    for library in libraries {
        let name = library.file_name().context("a library has no name")?;
        entries.insert(Path::new("bin").join(name), read(library)?);
    }
    let manifest = manifest_for(&fs::read_to_string(addon.join(MANIFEST))?, libraries);
    entries.insert(MANIFEST.into(), manifest.into_bytes());
    let notices = notices::generate(workspace)?;
    entries.insert("THIRD-PARTY-NOTICES.md".into(), notices.into_bytes());

    let zip = || -> Result<()> {
        fs::create_dir_all(archive.parent().context("it has no parent folder")?)?;
        let mut zip = ZipWriter::new(File::create(archive)?);
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        for (path, bytes) in &entries {
            // An unoptimised build of this program takes long over a large file otherwise.
            let level = (bytes.len() > 32 << 20).then_some(1);
            zip.start_file_from_path(
                Path::new(ADDON).join(path),
                options.compression_level(level),
            )?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish().map(drop)?)
    };
    zip().with_context(|| format!("cannot write {}", archive.display()))
}

fn included(addon: &Path) -> Result<Vec<PathBuf>> {
    let mut files = FILES.map(PathBuf::from).to_vec();
    for (folder, extensions) in FOLDERS {
        let all = paths::list(&addon.join(folder))?.into_iter();
        let wanted = all.filter(|file| extensions.contains(&paths::extension(file)));
        files.extend(wanted.map(|file| Path::new(folder).join(file)));
    }
    Ok(files)
}

/// The library of each target, so that a release cannot lack a platform.
fn every_library(folder: &Path) -> Result<Vec<PathBuf>> {
    let libraries = TARGETS.map(|it| folder.join(it.file));
    for library in &libraries {
        ensure!(
            library.is_file(),
            "there is no {}; put every platform's library in the folder, or name no folder",
            library.display()
        );
    }
    Ok(libraries.into())
}

fn build_what_can_be(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let (mut libraries, mut left_out) = (Vec::new(), Vec::new());
    for target in &TARGETS {
        match target.missing_tools().filter(|_| !target.is_host()) {
            Some(steps) => left_out.push(format!("Left out {}. To get it, {steps}.", target.name)),
            None => libraries.push(target.build(workspace)?),
        }
    }
    left_out.iter().for_each(|it| eprintln!("{it}"));
    Ok(libraries)
}

/// The manifest without the platforms that have no library. Godot then says so when one is exported to.
fn manifest_for(manifest: &str, libraries: &[PathBuf]) -> String {
    let is_kept = |line: &&str| {
        let file = line.split('"').find_map(|it| it.strip_prefix("bin/"));
        file.is_none_or(|file| libraries.iter().any(|it| it.ends_with(file)))
    };
    manifest.split_inclusive('\n').filter(is_kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::targets::Target;

    #[test]
    fn all_of_the_addon_ships_but_no_stray_file() -> Result<()> {
        let addon = Workspace::locate()?.path(ADDON);
        let (mut all, mut shipped) = (paths::list(&addon)?, included(&addon)?);
        all.retain(|file| !file.starts_with("bin"));
        all.sort();
        shipped.sort();
        assert_eq!(all, shipped);

        let littered = tempfile::tempdir()?;
        fs::create_dir(littered.path().join("icons"))?;
        for stray in ["notes.txt", "icons/draft.xcf"] {
            fs::write(littered.path().join(stray), "")?;
        }
        assert_eq!(included(littered.path())?, FILES.map(PathBuf::from));
        Ok(())
    }

    #[test]
    fn a_release_needs_the_library_of_every_platform() -> Result<()> {
        let folder = tempfile::tempdir()?;
        for Target { file, .. } in TARGETS {
            let error = every_library(folder.path()).unwrap_err();
            assert!(error.to_string().contains(file), "{error}");
            fs::write(folder.path().join(file), "")?;
        }
        assert_eq!(every_library(folder.path())?.len(), TARGETS.len());
        Ok(())
    }

    #[test]
    fn the_manifest_names_just_the_libraries_that_ship() -> Result<()> {
        let whole = fs::read_to_string(Workspace::locate()?.path(ADDON).join(MANIFEST))?;
        let all = TARGETS.map(|it| Path::new("built").join(it.file));
        assert_eq!(manifest_for(&whole, &all), whole);
        for (library, target) in all.into_iter().zip(TARGETS) {
            let manifest = manifest_for(&whole, &[library]);
            assert_eq!(manifest.matches("\"bin/").count(), 1, "{}", target.name);
            assert!(manifest.contains(target.file) && manifest.contains("[icons]"));
        }
        Ok(())
    }
}
