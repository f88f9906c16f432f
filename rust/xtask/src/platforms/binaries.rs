//! What a release library exports and needs.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{paths, process};

const ENTRY: &str = "surefoot_init";

const MAX_SIZE: u64 = 8_000_000;
const NEWEST_GLIBC_MINOR: u32 = 28;
const SYSTEM_DLLS: [&str; 7] = [
    "api-ms-win-",
    "bcryptprimitives.",
    "kernel32.",
    "msvcrt.",
    "ntdll.",
    "userenv.",
    "ws2_32.",
];

pub fn check(library: &Path) -> Result<()> {
    let (name, size) = (library.display(), fs::metadata(library)?.len());
    println!("{name}: {:.2} MB", size as f64 / 1e6);
    ensure!(size < MAX_SIZE, "{name} is over {MAX_SIZE} bytes");

    let print =
        |tool: &str, flags: &[&str]| process::capture(Command::new(tool).args(flags).arg(library));
    let symbols = match paths::extension(library) {
        "so" => print("readelf", &["--dyn-syms", "--wide"])?,
        "dll" => print("x86_64-w64-mingw32-objdump", &["-p"])?,
        _ => {
            let list = "const wasm = new WebAssembly.Module(fs.readFileSync(process.argv[1])); \
                        [...WebAssembly.Module.exports(wasm), ...WebAssembly.Module.imports(wasm)].map(it => it.name).join(' ')";
            print("node", &["-p", list])?
        }
    };
    ensure!(symbols.contains(ENTRY), "{name} does not export {ENTRY}");
    let needs = foreign_needs(&symbols);
    ensure!(needs.is_empty(), "{name} needs {}", needs.join(", "));
    Ok(())
}

/// The symbols and the DLLs in a listing that a player's machine may lack.
fn foreign_needs(listing: &str) -> Vec<&str> {
    let is_lacking = |word: &&str| {
        let minor = word
            .split_once("@GLIBC_2.")
            .and_then(|it| it.1.split('.').next()?.parse().ok());
        let is_for_exceptions = *word == "__cpp_exception" || word.starts_with("invoke_");
        is_for_exceptions || minor.is_some_and(|it: u32| it > NEWEST_GLIBC_MINOR)
    };
    let dlls = listing
        .lines()
        .filter_map(|it| it.trim().strip_prefix("DLL Name: "));
    let is_foreign = |dll: &&str| {
        !SYSTEM_DLLS
            .iter()
            .any(|it| dll.to_lowercase().starts_with(it))
    };
    listing
        .split_whitespace()
        .filter(is_lacking)
        .chain(dlls.filter(is_foreign))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_glibc_and_a_compiler_s_dll_are_found() {
        let listing = "UND free@GLIBC_2.2.5 (2)\nUND statx@GLIBC_2.28\nUND dlsym@GLIBC_2.34 (3)\n\
                       \tDLL Name: KERNEL32.dll\n\tDLL Name: libgcc_s_seh-1.dll\n";
        assert_eq!(
            foreign_needs(listing),
            ["dlsym@GLIBC_2.34", "libgcc_s_seh-1.dll"]
        );
    }
}
