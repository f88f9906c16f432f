//! Listing and copying files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The files below a folder, sorted and relative to it. Like Godot, it passes over hidden ones.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if !folder.exists() {
        return Ok(files);
    }
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    for entry in walk.filter_entry(|entry| {
        entry.file_name() == ".gdignore" || !entry.file_name().to_string_lossy().starts_with('.')
    }) {
        let entry = entry?;
        if entry.path().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

/// Copies by way of a rename, since overwriting a library crashes an editor that has it loaded.
pub fn replace_file(source: &Path, destination: &Path) -> Result<()> {
    let replace = || -> Result<()> {
        let folder = destination.parent().context("it has no parent folder")?;
        fs::create_dir_all(folder)?;
        let new = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        fs::copy(source, &new)?;
        Ok(new.persist(destination)?)
    };
    replace().with_context(|| {
        format!(
            "cannot copy {} to {}",
            source.display(),
            destination.display()
        )
    })
}

pub fn extension(path: &Path) -> &str {
    path.extension()
        .and_then(|text| text.to_str())
        .unwrap_or_default()
}
