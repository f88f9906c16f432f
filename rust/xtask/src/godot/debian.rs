//! Godot from Debian testing, unpacked beside its own libraries.
//!
//! apt runs on private state, so it checks signatures as usual, needs no root and leaves the
//! system's packages alone.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, paths, process};

/// The first release with Godot 4.5 or later.
pub const SUITE: &str = "forky";
pub const STABLE: &str = "trixie";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Each is both a package and a program in it.
const PROGRAMS: [&str; 3] = ["godot", "godot-template-debug", "godot-template-release"];

/// Godot opens OpenGL at run time, and the system's copy may not suit the newer C library.
const EXTRA_PACKAGES: [&str; 3] = ["patchelf", "libgl1", "libglx-mesa0"];

pub fn is_host() -> bool {
    fs::read_to_string("/etc/os-release")
        .is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

pub fn install(cache: &Path) -> Result<PathBuf> {
    let prefix = cache.join(format!("godot-debian-{SUITE}"));
    cache::install_once(&prefix, || {
        eprintln!(
            "Getting Godot from Debian {SUITE} into {}",
            prefix.display()
        );
        unpack(&prefix, &[], &[&PROGRAMS[..], &EXTRA_PACKAGES].concat())?;
        relocate(&prefix)
    })?;
    Ok(prefix.join("usr/bin/godot"))
}

/// Returns a root folder for an emulator, with the arm64 editor in it.
pub fn unpack_arm64(cache: &Path) -> Result<PathBuf> {
    let prefix = cache.join(format!("godot-debian-{SUITE}-arm64"));
    cache::install_once(&prefix, || {
        let options = ["-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64"];
        // The last holds the link from /lib, where the program looks for its loader.
        unpack(&prefix, &options, &["godot", "base-files"])
    })?;
    Ok(prefix)
}

fn unpack(prefix: &Path, options: &[&str], packages: &[&str]) -> Result<()> {
    let state = prefix.join("apt");
    for package in download(&state, options, packages)? {
        process::capture(
            Command::new("dpkg-deb")
                .arg("--extract")
                .arg(package)
                .arg(prefix),
        )?;
    }
    Ok(fs::remove_dir_all(state)?)
}

fn download(state: &Path, options: &[&str], packages: &[&str]) -> Result<Vec<PathBuf>> {
    let mut apt = updated_apt(state, "deb", SUITE, options)?;
    apt.args([
        "install",
        "--yes",
        "--download-only",
        "--no-install-recommends",
    ]);
    process::capture(apt.args(packages))?;

    let archives = state.join("archives");
    let files = paths::list(&archives)?.into_iter();
    Ok(files
        .filter(|file| paths::extension(file) == "deb")
        .map(|file| archives.join(file))
        .collect())
}

/// Returns the archive of a package's source as its makers released it.
pub fn download_source(state: &Path, suite: &str, package: &str) -> Result<PathBuf> {
    let mut apt = updated_apt(state, "deb-src", suite, &[])?;
    let folder = state.join(package);
    fs::create_dir(&folder)?;
    apt.args(["source", "--tar-only", "--download-only", package]);
    process::capture(apt.current_dir(&folder))?;
    let archive = paths::list(&folder)?.into_iter().next();
    Ok(folder.join(archive.with_context(|| format!("{package} has no source archive"))?))
}

/// An `apt-get` that knows one suite, and keeps its state in the folder.
fn updated_apt(state: &Path, kind: &str, suite: &str, options: &[&str]) -> Result<Command> {
    let sources = process::capture(Command::new("apt-get").args(["update", "--print-uris"]))?;
    let mirror = mirror(&sources).context("apt's sources name no Debian mirror")?;
    for folder in ["lists/partial", "archives/partial"] {
        fs::create_dir_all(state.join(folder))?;
    }
    // With nothing recorded as installed, apt fetches every dependency down to the C library.
    fs::write(state.join("status"), "")?;
    fs::write(
        state.join("sources.list"),
        format!("{kind} [signed-by={KEYRING}] {mirror} {suite} main\n"),
    )?;

    let apt = || {
        let mut apt = Command::new("apt-get");
        apt.args(options).args([
            "-qq",
            "-oDebug::NoLocking=true",
            "-oDir::Etc::SourceParts=-",
        ]);
        for (option, path) in [
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::State::Lists", "lists"),
            ("Dir::State::status", "status"),
            ("Dir::Cache", ""),
        ] {
            apt.arg(format!("-o{option}={}", state.join(path).display()));
        }
        apt
    };
    process::capture(apt().args(["update", "--error-on=any"]))?;
    Ok(apt())
}

/// Picks the main archive out of `apt-get update --print-uris`.
fn mirror(uris: &str) -> Option<&str> {
    uris.lines()
        .filter_map(|line| line.strip_prefix('\'')?.split_once("/dists/"))
        // Other vendors' archives end in /debian too, but have no `main` component.
        .find(|(archive, rest)| {
            (archive.ends_with("/debian") || archive.ends_with("/debian.list"))
                && rest.contains("/main/")
        })
        .map(|(archive, _)| archive)
}

/// Ties the programs to the unpacked loader and libraries. A wrapper script would not do: the
/// editor starts its own executable to run a scene.
fn relocate(prefix: &Path) -> Result<()> {
    let libraries = prefix.join(format!("usr/lib/{ARCH}-linux-gnu"));
    let names = paths::list(&libraries)?;
    let named = |start: &'static str| {
        let found = names
            .iter()
            .filter(move |name| name.to_string_lossy().starts_with(start));
        found.map(|name| libraries.join(name))
    };
    let loader = named("ld-linux")
        .next()
        .context("the packages hold no dynamic loader")?;
    let patchelf = || {
        let mut command = Command::new(&loader);
        command
            .arg("--library-path")
            .arg(&libraries)
            .arg(prefix.join("usr/bin/patchelf"));
        // RPATH, unlike RUNPATH, also applies to the libraries' own dependencies.
        command.args(["--force-rpath", "--set-rpath"]);
        command.arg(format!("{0}:{0}/pulseaudio", libraries.display()));
        command
    };
    for program in PROGRAMS.map(|name| prefix.join("usr/bin").join(name)) {
        process::capture(
            patchelf()
                .arg("--set-interpreter")
                .arg(&loader)
                .arg(program),
        )?;
    }
    // PulseAudio's libraries would otherwise look for their private parts under /usr.
    for library in
        named("libpulse").filter(|path| paths::extension(path) == "0" && path.is_symlink())
    {
        process::capture(patchelf().arg(library))?;
    }
    process::capture(Command::new(prefix.join("usr/bin/godot")).arg("--version")).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_neither_the_security_archive_nor_another_vendor() {
        let others = "'http://a.example/debian-security/dists/x/main/Packages.xz' a 0\n\
                      'http://b.example/linux/debian/dists/x/stable/Packages.xz' b 0\n";
        assert_eq!(mirror(others), None);
        let all = format!("{others}'http://c.example/debian/dists/x/main/Packages.xz' c 0\n");
        assert_eq!(mirror(&all), Some("http://c.example/debian"));
    }
}
