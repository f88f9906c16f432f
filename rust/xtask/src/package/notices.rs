//! The licences of the crates that are linked into the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::workspace::Workspace;
use crate::{paths, process};

const TARGETS: [&str; 4] = [
    "x86_64-unknown-linux-gnu",
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
];

const INTRODUCTION: &str = "# Third-party notices

Surefoot's library contains Rust's standard library (MIT OR Apache-2.0) and the crates below, all
unmodified. The source code of each is at the address given. The Mozilla Public License 2.0 is at
<https://mozilla.org/MPL/2.0/>; it covers those crates' own files, and not your game.

| Crate | Licence | Authors | Source |
| --- | --- | --- | --- |
";

pub fn generate(workspace: &Workspace) -> Result<String> {
    let mut cargo = workspace.cargo();
    cargo.args(["metadata", "--format-version=1", "--locked"]);
    cargo.args(TARGETS.map(|target| format!("--filter-platform={target}")));
    let metadata: Value = serde_json::from_str(&process::capture(&mut cargo)?)?;

    let mut notices = String::from(INTRODUCTION);
    let mut users_by_text: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for package in linked(&metadata)? {
        let field = |key: &str| {
            let value = package[key].as_str();
            value.with_context(|| format!("the crate {} states no {key}", package["name"]))
        };
        let (name, version) = (field("name")?, field("version")?);
        let (licence, source) = (field("license")?, field("repository")?);
        let authors = items(&package["authors"]).filter_map(|it| it.as_str()?.split(" <").next());
        let authors = authors.collect::<Vec<_>>().join(", ");
        writeln!(
            notices,
            "| {name} {version} | {licence} | {authors} | <{source}> |"
        )?;
        for text in licence_texts(Path::new(field("manifest_path")?))? {
            users_by_text.entry(text).or_default().insert(name);
        }
    }
    for (text, users) in users_by_text {
        let users = Vec::from_iter(users).join(", ");
        writeln!(notices, "\n## {users}\n\n````\n{text}\n````")?;
    }
    Ok(notices)
}

/// By name. Macros and build scripts run in the compiler, and leave nothing of themselves.
fn linked(metadata: &Value) -> Result<Vec<&Value>> {
    let packages = || items(&metadata["packages"]);
    let root = packages().find(|it| it["name"] == "surefoot");
    let mut found = vec![root.context("`cargo metadata` did not report the extension")?];
    let mut next = 0;
    while let Some(&package) = found.get(next) {
        next += 1;
        let node = items(&metadata["resolve"]["nodes"]).filter(|it| it["id"] == package["id"]);
        let needed = (node.flat_map(|it| items(&it["deps"])))
            .filter(|it| items(&it["dep_kinds"]).any(|it| it["kind"].is_null()))
            .filter_map(|dependency| packages().find(|it| it["id"] == dependency["pkg"]))
            .filter(|it| items(&it["targets"]).all(|it| it["kind"][0] != "proc-macro"));
        for package in needed {
            if found.iter().all(|it| it["id"] != package["id"]) {
                found.push(package);
            }
        }
    }
    found.retain(|it| !it["source"].is_null());
    found.sort_by_key(|it| (it["name"].as_str(), it["version"].as_str()));
    Ok(found)
}

fn licence_texts(manifest: &Path) -> Result<Vec<String>> {
    let folder = manifest.parent().context("a manifest has no folder")?;
    let is_licence = |file: &Path| {
        let name = file.to_string_lossy().to_lowercase();
        ["licen", "copying", "notice"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    let mut texts = Vec::new();
    for file in paths::list(folder)?.iter().filter(|it| is_licence(it)) {
        let text = String::from_utf8_lossy(&fs::read(folder.join(file))?).replace('\r', "");
        texts.push(text.trim_matches('\n').to_owned());
    }
    Ok(texts)
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn linked_crates_are_listed_with_their_texts_and_tools_are_not() -> Result<()> {
        let notices = generate(&Workspace::locate()?)?;
        let row = |name: &str| {
            notices
                .lines()
                .find(|it| it.starts_with(&format!("| {name} ")))
        };
        assert!(row("godot-core").is_some_and(|it| it.contains("MPL-2.0")));
        assert!(row("rayon-core").is_some(), "a dependency's dependency");
        for absent in [
            "proptest",
            "godot-codegen",
            "serde_derive",
            "zip",
            "surefoot-platformer",
        ] {
            assert_eq!(row(absent), None);
        }
        assert!(notices.contains("Permission is hereby granted"));
        Ok(())
    }
}
