//! Running Windows programs here.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::workspace::Workspace;
use crate::{cache, process};

/// Rust's standard library imports this from a DLL that Debian 12's Wine does not have.
const RANDOM_BYTES: &str = "#include <windows.h>
BOOLEAN WINAPI SystemFunction036(void *, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return SystemFunction036(bytes, count);
}
";

/// Sets up the environment of a command that is `wine`, or that starts it.
pub fn prepare(command: &mut Command, workspace: &Workspace) -> Result<()> {
    let folder = workspace.target.join("wine");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("random.c"), RANDOM_BYTES)?;
    let mut compiler = Command::new("x86_64-w64-mingw32-gcc");
    compiler.args(["-shared", "random.c", "-obcryptprimitives.dll"]);
    process::capture(compiler.current_dir(&folder))?;
    // A Wine that has the DLL finds its own first.
    command.env("WINEPATH", folder);
    command.env(
        "WINEDEBUG",
        cache::setting("WINEDEBUG").unwrap_or("-all".into()),
    );
    Ok(())
}
