//! The platforms that the addon ships for, and how the library is built for each.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::workspace::Workspace;
use crate::{build, cache, paths, process, used_api};

/// The oldest that Godot's own builds run on.
const GLIBC: &str = "2.28";
const ANDROID_API: u32 = 24;
/// Godot's web templates have neither C++ nor wasm exceptions, and bring the C library themselves.
const WEB_FLAGS: &str = "-Cpanic=abort -Clink-args=-sSIDE_MODULE=2 \
     -Zdefault-visibility=hidden -Zlink-native-libraries=no";
const WEB_THREAD_FLAGS: &str = "-Clink-args=-pthread -Ctarget-feature=+atomics";

/// One library of the manifest.
pub struct Target {
    pub name: &'static str,
    /// Its name in the addon's `bin`.
    pub file: &'static str,
    /// Several are joined into one file.
    pub triples: &'static [&'static str],
    pub family: Family,
}

/// Targets that are built alike.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Linux,
    Windows,
    Apple,
    Android,
    Web { has_threads: bool },
}

const WINDOWS: &str = if cfg!(target_env = "msvc") {
    "x86_64-pc-windows-msvc"
} else {
    "x86_64-pc-windows-gnu"
};
const WASM: &str = "wasm32-unknown-emscripten";

pub const TARGETS: [Target; 8] = [
    Target {
        name: "linux",
        file: "libsurefoot.so",
        triples: &["x86_64-unknown-linux-gnu"],
        family: Family::Linux,
    },
    Target {
        name: "linux-arm64",
        file: "libsurefoot.arm64.so",
        triples: &["aarch64-unknown-linux-gnu"],
        family: Family::Linux,
    },
    Target {
        name: "windows",
        file: "surefoot.dll",
        triples: &[WINDOWS],
        family: Family::Windows,
    },
    Target {
        name: "macos",
        file: "libsurefoot.dylib",
        triples: &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        family: Family::Apple,
    },
    Target {
        name: "web",
        file: "surefoot.wasm",
        triples: &[WASM],
        family: Family::Web { has_threads: false },
    },
    Target {
        name: "web-threads",
        file: "surefoot.threads.wasm",
        triples: &[WASM],
        family: Family::Web { has_threads: true },
    },
    Target {
        name: "android",
        file: "libsurefoot.android.so",
        triples: &["aarch64-linux-android"],
        family: Family::Android,
    },
    Target {
        name: "ios",
        file: "libsurefoot.ios.dylib",
        triples: &["aarch64-apple-ios"],
        family: Family::Apple,
    },
];

impl Target {
    pub fn named(name: &str) -> Result<&'static Self> {
        TARGETS.iter().find(|it| it.name == name).with_context(|| {
            let names = TARGETS.map(|it| it.name).join(", ");
            format!("there is no target `{name}`; choose from {names}")
        })
    }

    /// The one that this machine's editor loads.
    pub fn host() -> Result<&'static Self> {
        Self::named(match (OS, ARCH) {
            ("linux", "aarch64") => "linux-arm64",
            _ => OS,
        })
    }

    pub fn is_host(&self) -> bool {
        Self::host().is_ok_and(|it| it.name == self.name)
    }

    /// What to do before it can be built here, if anything.
    pub fn missing_tools(&self) -> Option<String> {
        let has = |program: &str| which::which(program).is_ok();
        let tool = match self.family {
            Family::Linux if !has("cargo-zigbuild") => {
                Some("run `pip install cargo-zigbuild ziglang`")
            }
            Family::Windows if OS != "windows" && !has("x86_64-w64-mingw32-gcc") => {
                Some("install mingw-w64")
            }
            Family::Apple if OS != "macos" => Some("use a Mac with Xcode"),
            Family::Android if android_linker().is_none() => {
                Some("set ANDROID_NDK_HOME to an Android NDK")
            }
            Family::Web { .. } if !has("emcc") => Some("put Emscripten 4's `emcc` on the PATH"),
            Family::Web { .. } if !rustc_has(&["--print=sysroot"], "lib/rustlib/src") => {
                Some("run `rustup component add rust-src`")
            }
            _ => None,
        };
        let absent = |it: &&&str| !rustc_has(&["--print=target-libdir", "--target", it], "");
        let additions = self
            .triples
            .iter()
            .filter(absent)
            .map(|it| format!("run `rustup target add {it}`"));
        let steps: Vec<String> = tool
            .map(String::from)
            .into_iter()
            .chain(additions)
            .collect();
        (!steps.is_empty()).then(|| steps.join(", and "))
    }

    /// Builds the library that ships, and returns a file of its name in the manifest.
    pub fn build(&self, workspace: &Workspace) -> Result<PathBuf> {
        let built = match self.missing_tools() {
            None => self
                .triples
                .iter()
                .map(|it| self.build_for(workspace, it))
                .collect::<Result<_>>()?,
            Some(steps) if self.is_host() => {
                eprintln!("This build is for machines like this one. For one to ship, {steps}.");
                vec![build::library(workspace, &["--profile=ship"])?]
            }
            Some(steps) => bail!("to build for {}, {steps}", self.name),
        };
        let library = workspace.target.join("libraries").join(self.file);
        paths::replace_file(&built[0], &library)?;
        if built.len() > 1 {
            process::run(
                Command::new("lipo")
                    .args(["-create", "-output"])
                    .arg(&library)
                    .args(built),
            )?;
            process::run(
                Command::new("codesign")
                    .args(["--force", "--sign", "-"])
                    .arg(&library),
            )?;
        }
        Ok(library)
    }

    /// The extension's features, besides its API.
    fn features(&self) -> &'static str {
        // A page's main thread may not wait for another, so neither web build bakes on threads.
        match self.family {
            Family::Web { has_threads: true } => "web,engine-threads",
            Family::Web { has_threads: false } => "web-nothreads",
            _ => "threads",
        }
    }

    fn build_for(&self, workspace: &Workspace, triple: &str) -> Result<PathBuf> {
        // Each web build has settings of its own, which would have a shared folder built anew each time.
        let folder = match self.family {
            Family::Web { .. } => workspace.target.join(self.name),
            _ => workspace.target.clone(),
        };
        let mut cargo = workspace.cargo();
        cargo.env("CARGO_TARGET_DIR", &folder);
        match self.family {
            Family::Linux => cargo.args(["zigbuild", &format!("--target={triple}.{GLIBC}")]),
            _ => cargo.args(["build", "--target", triple]),
        };
        match self.family {
            Family::Linux | Family::Apple => {}
            // With the C runtime linked in, players need no redistributable.
            Family::Windows => {
                _ = cargo.env(
                    cargo_setting(triple, "RUSTFLAGS"),
                    "-Ctarget-feature=+crt-static",
                )
            }
            Family::Android => {
                cargo.env(
                    cargo_setting(triple, "LINKER"),
                    android_linker().context("there is no NDK")?,
                );
                cargo.env(
                    cargo_setting(triple, "RUSTFLAGS"),
                    "-Clink-arg=-Wl,-z,max-page-size=16384",
                );
            }
            Family::Web { has_threads } => {
                let more = if has_threads { WEB_THREAD_FLAGS } else { "" };
                cargo.env(
                    cargo_setting(triple, "RUSTFLAGS"),
                    format!("{WEB_FLAGS} {more}"),
                );
                // The standard library has to be built with the same flags, which stable Rust locks away.
                cargo
                    .env("RUSTC_BOOTSTRAP", "1")
                    .args(["-Zbuild-std=std,panic_abort", "-Zbuild-std-features="]);
            }
        }
        cargo
            .args([
                "--profile=ship",
                "--package=surefoot",
                "--no-default-features",
            ])
            .arg(format!("--features=used-api,{}", self.features()))
            .env(used_api::SETTING, used_api::write(workspace)?);
        process::run(&mut cargo)?;
        // The file has no tag before its extension.
        let (stem, _) = self
            .file
            .split_once('.')
            .context("the file has no extension")?;
        let name = Path::new(stem).with_extension(paths::extension(Path::new(self.file)));
        Ok(folder.join(triple).join("ship").join(name))
    }
}

/// The environment variable that sets `key` for builds of one triple.
pub fn cargo_setting(triple: &str, key: &str) -> String {
    format!(
        "CARGO_TARGET_{}_{key}",
        triple.to_uppercase().replace('-', "_")
    )
}

/// Whether there is `inside` in the folder that rustc prints.
fn rustc_has(arguments: &[&str], inside: &str) -> bool {
    let folder = process::capture(Command::new("rustc").args(arguments));
    folder.is_ok_and(|it| Path::new(it.trim()).join(inside).is_dir())
}

fn android_linker() -> Option<PathBuf> {
    let prebuilt = Path::new(&cache::setting("ANDROID_NDK_HOME")?).join("toolchains/llvm/prebuilt");
    let tools = fs::read_dir(prebuilt)
        .ok()?
        .next()?
        .ok()?
        .path()
        .join("bin");
    which::which(tools.join(format!("aarch64-linux-android{ANDROID_API}-clang"))).ok()
}
