//! Running Windows programs here.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{cache, process};

/// Rust's standard library imports this from a DLL that Debian 12's Wine does not have.
const RANDOM_BYTES: &str = "#include <windows.h>
BOOLEAN WINAPI SystemFunction036(void *, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return SystemFunction036(bytes, count);
}
";

/// Sets up a command that is `wine`, or that starts it, and puts the missing DLL in `folder`. Godot
/// looks for it only beside the game.
pub fn prepare(command: &mut Command, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("random.c"), RANDOM_BYTES)?;
    let mut compiler = Command::new("x86_64-w64-mingw32-gcc");
    compiler.args(["-shared", "random.c", "-obcryptprimitives.dll"]);
    process::capture(compiler.current_dir(folder))?;
    command.env("WINEPATH", folder);
    command.env(
        "WINEDEBUG",
        cache::setting("WINEDEBUG").unwrap_or("-all".into()),
    );
    Ok(())
}
