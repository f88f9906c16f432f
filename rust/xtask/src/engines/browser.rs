//! An exported web game, in a headless Chromium.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tiny_http::{Header, Response, Server};

use crate::process::Watched;
use crate::{godot, paths, process};

/// The samples' last line. The unoptimised engine aborts as it exits, with or without the addon.
const PASSED: &str = "Every scene has passed.";
/// What the page logs before an exit code or an exception.
const EXIT: &str = "The game has ended with ";
/// The game needs no network but the server here, and no screen to wait for.
const FLAGS: &str = "--headless --disable-gpu --disable-3d-apis --disable-quic --no-first-run --disable-sync \
                     --disable-background-networking --disable-component-update \
                     --disable-frame-rate-limit --window-size=1280,720 --enable-logging=stderr";
const NO_OTHER_HOSTS: &str = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

/// A page for Godot's export to fill in, which starts the game with these arguments.
pub fn shell(arguments: &[&str]) -> String {
    format!(
        r#"<!DOCTYPE html><link rel="icon" href="data:,"><canvas id="canvas"></canvas>
<script src="$GODOT_URL"></script>
<script>
// Without WebGL the engine says so in a dialog, and then runs on with nothing drawn.
alert = () => {{}};
const end = (code) => console.log("{EXIT}" + code);
addEventListener("error", (event) => end(event.error?.stack ?? event.message));
addEventListener("unhandledrejection", (event) => end(event.reason?.stack ?? event.reason));
new Engine({{...$GODOT_CONFIG, args: {arguments:?}, onExit: end}}).startGame();
</script>"#
    )
}

/// Prints the game's log. Fails on a logged error, an early end or the time limit.
pub fn play(page: &Path, limit: Duration) -> Result<()> {
    let folder = page.parent().context("the page has no folder")?;
    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let url = format!("http://{}/index.html", server.server_addr());
    thread::scope(|scope| {
        scope.spawn(|| serve(&server, folder));
        let outcome = watch(&url, limit);
        server.unblock();
        outcome
    })
}

fn serve(server: &Server, folder: &Path) {
    let files = paths::list(folder).unwrap_or_default();
    for request in server.incoming_requests() {
        let wanted = Path::new(request.url().trim_start_matches('/'));
        let file = files.iter().find(|it| *it == wanted);
        let Some(file) = file.and_then(|it| File::open(folder.join(it)).ok()) else {
            _ = request.respond(Response::empty(404));
            continue;
        };
        let kind = match paths::extension(wanted) {
            "html" => "Content-Type: text/html",
            "js" => "Content-Type: text/javascript",
            "wasm" => "Content-Type: application/wasm",
            _ => "Content-Type: application/octet-stream",
        };
        // Threads need the page to be isolated.
        let headers = [
            kind,
            "Cross-Origin-Opener-Policy: same-origin",
            "Cross-Origin-Embedder-Policy: require-corp",
        ];
        let headers = headers.iter().filter_map(|it| it.parse::<Header>().ok());
        _ = request.respond(headers.fold(Response::from_file(file), Response::with_header));
    }
}

fn watch(url: &str, limit: Duration) -> Result<()> {
    let profile = tempfile::tempdir()?;
    let is_root = process::capture(Command::new("id").arg("-u"))?.trim() == "0";
    let mut chromium = Command::new("chromium");
    chromium.args(FLAGS.split_whitespace()).arg(NO_OTHER_HOSTS);
    // Chromium's sandbox refuses to start as root.
    chromium.args(is_root.then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    chromium.arg(url);
    let mut browser = Watched::spawn(chromium)?;
    browser.allow(limit);
    let mut errors = 0;
    for line in &mut browser {
        let Some(line) = logged(&line) else { continue };
        println!("{line}");
        errors += usize::from(godot::is_error(line));
        ensure!(!line.starts_with(EXIT), "the game ended early");
        if line == PASSED {
            ensure!(errors == 0, "Godot logged {errors} error(s)");
            return Ok(());
        }
    }
    bail!("Chromium ended with {}", browser.finish()?)
}

/// What the page has logged, if this line of Chromium's is that.
fn logged(line: &str) -> Option<&str> {
    let (_, text) = line.split_once(":CONSOLE")?.1.split_once("] \"")?;
    Some(text.rsplit_once("\", source: ").map_or(text, |it| it.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_s_log_is_picked_out_of_the_browser_s() {
        let line =
            r#"[7:7:0101/0.1:INFO:CONSOLE:4] "ERROR: no "x"", source: http://a/index.js (4)"#;
        assert_eq!(logged(line), Some(r#"ERROR: no "x""#));
        assert_eq!(logged("[7:7:0101/0.1:ERROR:bus.cc:4] no bus"), None);
    }
}
