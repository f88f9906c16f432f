//! Export templates, built from Debian's source of Godot.
//!
//! Debian leaves out the libraries that it packages apart, so their sources are put back. The
//! templates are unoptimised and draw no text, which keeps each build under an hour on one core.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::godot::debian::{self, STABLE, SUITE};
use crate::{cache, paths, process};

/// A source package, its suite, the part of it that Godot wants, and where Godot wants it.
const PARTS: [(&str, &str, &str, &str); 8] = [
    ("godot", SUITE, "", ""),
    ("libwebp", SUITE, "", "thirdparty/libwebp"),
    ("enet", STABLE, "", "thirdparty/enet"),
    ("libpng1.6", STABLE, "", "thirdparty/libpng"),
    ("libzstd", STABLE, "lib", "thirdparty/zstd"),
    ("mbedtls", STABLE, "", "thirdparty/mbedtls"),
    (
        "recastnavigation",
        STABLE,
        "",
        "thirdparty/recastnavigation",
    ),
    ("zlib", STABLE, "", "thirdparty/zlib"),
];

/// Stand-ins for the files that Godot adds to those libraries.
const ADDITIONS: [(&str, &str); 5] = [
    ("thirdparty/certs/ca-bundle.crt", ""),
    (
        "thirdparty/libpng/pnglibconf.h",
        "#include \"scripts/pnglibconf.h.prebuilt\"\n",
    ),
    (
        "thirdparty/mbedtls/library/godot_core_mbedtls_platform.c",
        "#include \"platform.c\"\n#include \"platform_util.c\"\n",
    ),
    (
        "thirdparty/mbedtls/include/godot_core_mbedtls_config.h",
        "#define MBEDTLS_AES_C\n#define MBEDTLS_BASE64_C\n#define MBEDTLS_CIPHER_MODE_CBC\n\
         #define MBEDTLS_CIPHER_MODE_CFB\n#define MBEDTLS_CTR_DRBG_C\n#define MBEDTLS_ENTROPY_C\n\
         #define MBEDTLS_MD_C\n#define MBEDTLS_MD5_C\n#define MBEDTLS_NO_PLATFORM_ENTROPY\n\
         #define MBEDTLS_PLATFORM_C\n#define MBEDTLS_SHA1_C\n#define MBEDTLS_SHA256_C\n",
    ),
    (
        "modules/enet/SCsub",
        "Import('env', 'env_modules')\nenet = env_modules.Clone()\n\
         enet.Prepend(CPPPATH=['#thirdparty/enet/include'], CPPDEFINES=['HAS_SOCKLEN_T'])\n\
         enet.add_source_files(env.modules_sources, Glob('#thirdparty/enet/*.c'))\n\
         enet.add_source_files(env.modules_sources, '*.cpp')\n",
    ),
];

const MODULES: &str =
    "enet gdscript godot_physics_2d godot_physics_3d multiplayer navigation_2d navigation_3d webp";
const LEFT_OUT: &str = "accesskit brotli builtin_certs d3d12 debug_symbols disable_path_overrides \
                        modules_enabled_by_default sdl vulkan warnings";

/// Builds a debug template with these options of Godot's, and returns the file in `bin`.
pub fn template(options: &str, file: &str) -> Result<PathBuf> {
    let folder = cache::root()?.join(format!("godot-source-{SUITE}"));
    cache::install_once(&folder, || assemble(&folder))?;
    let _lock = cache::lock(&folder)?;
    let mut scons = Command::new("scons");
    scons.current_dir(&folder).args(options.split(' '));
    scons.args(["target=template_debug", "optimize=none", "scu_build=yes"]);
    scons.args(["disable_xr=yes", "--silent"]);
    scons.args(LEFT_OUT.split_whitespace().map(|it| format!("{it}=no")));
    scons.args((MODULES.split(' ')).map(|it| format!("module_{it}_enabled=yes")));
    eprintln!("Building {file} in {}", folder.display());
    process::run(&mut scons)?;
    Ok(folder.join("bin").join(file))
}

fn assemble(folder: &Path) -> Result<()> {
    let scratch = tempfile::tempdir_in(folder)?;
    for (package, suite, part, place) in PARTS {
        let archive = debian::download_source(&scratch.path().join(suite), suite, package)?;
        let unpacked = scratch.path().join(package);
        fs::create_dir(&unpacked)?;
        let mut tar = Command::new("tar");
        tar.args(["--extract", "--strip-components=1", "--file"]);
        process::capture(tar.arg(archive).current_dir(&unpacked))?;
        for file in paths::list(&unpacked.join(part))? {
            let destination = folder.join(place).join(&file);
            fs::create_dir_all(destination.parent().context("a file has no folder")?)?;
            fs::copy(unpacked.join(part).join(file), destination)?;
        }
    }
    for (file, text) in ADDITIONS {
        let file = folder.join(file);
        fs::create_dir_all(file.parent().context("a file has no folder")?)?;
        fs::write(file, text)?;
    }
    Ok(())
}
