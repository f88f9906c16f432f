//! Godot's official builds, checked against the release's SHA-512 sums.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::{cache, process};

const RELEASE: &str = "4.6.3-stable";
const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
const SUMS: &str = "SHA512-SUMS.txt";

pub fn install(cache: &Path) -> Result<PathBuf> {
    let releases = cache::setting("SUREFOOT_GODOT_RELEASES").unwrap_or_else(|| RELEASES.into());
    install_from(&releases, &Build::for_platform(OS, ARCH)?, cache)
}

struct Build {
    archive: String,
    program: String,
}

impl Build {
    fn for_platform(os: &str, arch: &str) -> Result<Self> {
        let platform = match (os, arch) {
            ("linux", "x86_64") => "linux.x86_64",
            ("linux", "aarch64") => "linux.arm64",
            ("windows", "x86_64") => "win64.exe",
            ("windows", "aarch64") => "windows_arm64.exe",
            ("macos", _) => "macos.universal",
            _ => bail!("no official build is known for {os} on {arch}"),
        };
        let name = format!("Godot_v{RELEASE}_{platform}");
        Ok(Self {
            archive: format!("{name}.zip"),
            program: match os {
                "macos" => "Godot.app/Contents/MacOS/Godot".into(),
                // The other executable is not attached to the terminal.
                _ => name.replace(".exe", "_console.exe"),
            },
        })
    }
}

fn install_from(releases: &str, build: &Build, cache: &Path) -> Result<PathBuf> {
    let folder = cache.join(format!("godot-{RELEASE}"));
    let program = folder.join(&build.program);
    cache::install_once(&folder, || {
        eprintln!("Downloading {} into {}", build.archive, folder.display());
        let downloads = tempfile::tempdir_in(&folder)?;
        let fetch = |name: &str| {
            let file = downloads.path().join(name);
            let url = format!("{}/{RELEASE}/{name}", releases.trim_end_matches('/'));
            download(&url, &file).map(|()| file)
        };
        let sums = fs::read_to_string(fetch(SUMS)?)?;
        let archive = fetch(&build.archive)?;
        verify(&archive, &build.archive, &sums)?;
        ZipArchive::new(File::open(archive)?)?.extract(&folder)?;
        ensure!(
            program.is_file(),
            "{} holds no {}",
            build.archive,
            build.program
        );
        Ok(())
    })?;
    Ok(program)
}

/// curl comes with Windows and macOS, knows the system's proxies and certificates, and spares
/// every build of xtask a TLS stack.
fn download(url: &str, file: &Path) -> Result<()> {
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--location", "--silent", "--show-error"]);
    curl.args([
        "--connect-timeout",
        "30",
        "--speed-limit",
        "1",
        "--speed-time",
        "60",
    ]);
    if url.starts_with("http://127.0.0.1:") {
        curl.args(["--noproxy", "127.0.0.1"]);
    }
    process::capture(curl.arg("--output").arg(file).args(["--url", url]))
        .map(drop)
        .with_context(|| format!("cannot download {url}"))
}

fn verify(file: &Path, name: &str, sums: &str) -> Result<()> {
    let (expected, _) = sums
        .lines()
        .filter_map(|line| line.split_once(' '))
        .find(|(_, listed)| listed.trim().trim_start_matches('*') == name)
        .with_context(|| format!("{SUMS} does not list {name}"))?;
    let mut hasher = Sha512::new();
    io::copy(&mut File::open(file)?, &mut hasher)?;
    ensure!(
        hex::encode(hasher.finalize()).eq_ignore_ascii_case(expected),
        "{name} does not match its checksum in {SUMS}; try again"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::{TcpListener, TcpStream};
    use std::thread;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn archive(program: &str) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(
            program,
            SimpleFileOptions::default().unix_permissions(0o755),
        )?;
        zip.write_all(b"the engine")?;
        Ok(zip.finish()?.into_inner())
    }

    fn reply(status: &str, body: &[u8]) -> Vec<u8> {
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        [head.as_bytes(), body].concat()
    }

    /// Installs from a loopback server that lists the sum of `listed` and sends `answer` for it.
    fn install_served(
        build: &Build,
        listed: &[u8],
        answer: &[u8],
        cache: &Path,
    ) -> Result<PathBuf> {
        let sums = format!(
            "00  other.zip\n{}  {}\n",
            hex::encode(Sha512::digest(listed)),
            build.archive
        );
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let address = listener.local_addr()?;
        thread::scope(|scope| {
            scope.spawn(|| {
                for mut stream in listener.incoming().map_while(Result::ok) {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                    let Some(request) = head.first() else { break };
                    let asks_for = |name| request.starts_with(&format!("GET /{RELEASE}/{name} "));
                    if asks_for(SUMS) {
                        stream.write_all(&reply("200 OK", sums.as_bytes())).unwrap();
                    } else if asks_for(&build.archive) {
                        stream.write_all(answer).unwrap();
                    }
                }
            });
            let outcome = install_from(&format!("http://{address}"), build, cache);
            // A connection with no request ends the server.
            TcpStream::connect(address)?;
            outcome
        })
    }

    #[test]
    fn a_good_download_is_unpacked_and_not_fetched_again() -> Result<()> {
        for os in ["linux", "windows", "macos"] {
            let (build, cache) = (Build::for_platform(os, "x86_64")?, tempfile::tempdir()?);
            let zip = archive(&build.program)?;
            let program = install_served(&build, &zip, &reply("200 OK", &zip), cache.path())?;
            assert_eq!(fs::read(&program)?, b"the engine");
            #[cfg(unix)]
            assert!(which::which(&program).is_ok(), "not executable");
            assert_eq!(install_served(&build, &zip, b"", cache.path())?, program);
        }
        Ok(())
    }

    #[test]
    fn a_bad_download_is_named_and_does_not_spoil_the_next_try() -> Result<()> {
        let build = Build::for_platform("linux", "x86_64")?;
        let (zip, other) = (archive(&build.program)?, archive("something else")?);
        let good = reply("200 OK", &zip);
        for (listed, answer, cause) in [
            (&other, &good[..], "does not match its checksum"),
            (&zip, &good[..good.len() - 20], "curl: (18)"),
            (&zip, &reply("404 Not Found", b"")[..], "error: 404"),
            (&other, &reply("200 OK", &other)[..], "holds no Godot_v"),
        ] {
            let cache = tempfile::tempdir()?;
            let error = install_served(&build, listed, answer, cache.path()).unwrap_err();
            assert!(format!("{error:#}").contains(cause), "{error:#}");
            assert!(!holds_program(&build, cache.path())?);
            assert!(install_served(&build, &zip, &good, cache.path())?.is_file());
        }
        Ok(())
    }

    fn holds_program(build: &Build, cache: &Path) -> Result<bool> {
        Ok(crate::paths::list(cache)?
            .iter()
            .any(|file| file.ends_with(&build.program)))
    }
}
