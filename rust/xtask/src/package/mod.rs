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

use crate::workspace::{ADDON, Workspace};
use crate::{build, paths};

const MANIFEST: &str = "surefoot.gdextension";

/// What ships of the addon's folder, besides the libraries and the notices.
const FILES: [&str; 4] = [MANIFEST, "surefoot.gdextension.uid", "README.md", "LICENSE"];
const FOLDERS: [(&str, &[&str]); 2] = [
    ("icons", &["svg", "import"]),
    ("presets", &["tres", "tscn", "gd", "uid", "svg", "import"]),
];

/// Takes the libraries in `prebuilt`, or without it builds this platform's.
pub fn run(workspace: &Workspace, prebuilt: Option<&str>) -> Result<()> {
    let libraries = match prebuilt.map(Path::new) {
        Some(folder) => every_library(&workspace.path(ADDON), folder)?,
        None => vec![build::library(workspace, &["--release"])?],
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

/// Each library that the manifest names, so that a release cannot lack a platform.
fn every_library(addon: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let manifest = fs::read_to_string(addon.join(MANIFEST))?;
    let names = manifest.split('"').filter_map(|it| it.strip_prefix("bin/"));
    let mut libraries: Vec<PathBuf> = names.map(|name| folder.join(name)).collect();
    libraries.dedup();
    for library in &libraries {
        ensure!(
            library.is_file(),
            "there is no {}; put every platform's library in the folder, or name no folder",
            library.display()
        );
    }
    Ok(libraries)
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let (addon, folder) = (Workspace::locate()?.path(ADDON), tempfile::tempdir()?);
        for name in ["libsurefoot.so", "surefoot.dll", "libsurefoot.dylib"] {
            let error = every_library(&addon, folder.path()).unwrap_err();
            assert!(error.to_string().contains(name), "{error}");
            fs::write(folder.path().join(name), "")?;
        }
        assert_eq!(every_library(&addon, folder.path())?.len(), 3);
        Ok(())
    }
}
