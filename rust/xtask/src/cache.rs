//! The folder for fetched tools, which all of a user's checkouts share.

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

pub fn root() -> Result<PathBuf> {
    let folder = setting("SUREFOOT_CACHE")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("surefoot")))
        .context("this user has no cache folder; name one in SUREFOOT_CACHE")?;
    Ok(path::absolute(folder)?)
}

/// An environment variable, unless it is empty.
pub fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Fills the folder unless an earlier call finished doing so.
///
/// Virtual environments and patched programs hold their own absolute path, so they cannot be
/// built elsewhere and renamed. A marker, written last, tells a whole install from a broken one.
pub fn install_once(folder: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let marker = folder.join(".installed");
    let _lock = lock(folder)?;
    if marker.exists() {
        return Ok(());
    }
    if folder.exists() {
        fs::remove_dir_all(folder)
            .with_context(|| format!("cannot clear the unfinished {}", folder.display()))?;
    }
    fs::create_dir(folder)?;
    install()?;
    Ok(fs::write(marker, "")?)
}

/// Keeps other xtask processes out of the folder until the result is dropped.
pub fn lock(folder: &Path) -> Result<File> {
    let path = folder.with_added_extension("lock");
    let file = fs::create_dir_all(path.parent().unwrap_or(folder))
        .and_then(|()| File::create(&path))
        .with_context(|| format!("cannot write {}", path.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            eprintln!(
                "Waiting for another run to finish with {}",
                folder.display()
            );
            file.lock()?;
        }
        other => other?,
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn an_interrupted_install_starts_over_and_a_whole_one_is_kept() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let folder = cache.path().join("tool-1.0");
        let interrupted = install_once(&folder, || {
            fs::write(folder.join("half"), "")?;
            bail!("interrupted")
        });
        assert!(interrupted.is_err());
        install_once(&folder, || Ok(fs::write(folder.join("whole"), "")?))?;
        install_once(&folder, || bail!("installed twice"))?;
        assert!(folder.join("whole").exists() && !folder.join("half").exists());
        Ok(())
    }
}
