//! Godot's API, cut down to the methods that the library can call.
//!
//! godot-rust looks up every method that it has bindings for as it loads, and that code and those
//! names would be a fifth of the library. A method that is wrongly left out is a compile error.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::workspace::Workspace;
use crate::{paths, process};

/// Where godot-rust looks for the file.
pub const SETTING: &str = "GDRUST_GODOT_API_JSON";
/// The crates whose source may name a method.
const CALLERS: [&str; 3] = ["surefoot", "godot-core", "godot-macros"];

/// Writes the file, and returns its path.
pub fn write(workspace: &Workspace) -> Result<PathBuf> {
    let mut cargo = workspace.cargo();
    cargo.args(["metadata", "--format-version=1", "--locked"]);
    let metadata: Value = serde_json::from_str(&process::capture(&mut cargo)?)?;
    let mut code = String::new();
    for name in CALLERS {
        let source = folder_of(&metadata, name)?.join("src");
        for file in paths::list(&source)? {
            code += &fs::read_to_string(source.join(file))?;
        }
    }
    let whole = folder_of(&metadata, "gdextension-api")?.join("src/4.5/extension_api.json");
    let mut api: Value = serde_json::from_str(&fs::read_to_string(whole)?)?;
    trim(&mut api, &code)?;

    // Cargo builds the bindings again when the path changes, and not when the contents do.
    let text = api.to_string();
    let name = hex::encode(&<sha2::Sha256 as sha2::Digest>::digest(&text)[..8]);
    let file = workspace.target.join(format!("used_api_{name}.json"));
    fs::create_dir_all(&workspace.target)?;
    fs::write(&file, text)?;
    Ok(file)
}

fn folder_of<'a>(metadata: &'a Value, name: &str) -> Result<&'a Path> {
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages.find(|it| it["name"] == name);
    (manifest.and_then(|it| Path::new(it["manifest_path"].as_str()?).parent()))
        .with_context(|| format!("`cargo metadata` did not report {name}"))
}

/// Keeps virtual methods, which cost nothing, and the others that `code` names on a class in use.
fn trim(api: &mut Value, code: &str) -> Result<()> {
    let lines = code.lines().filter(|it| !it.trim_start().starts_with("//"));
    let words = lines.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'));
    // godot-rust has its own case for some classes, and several forms of a method.
    let words: HashSet<String> = words
        .map(|it| it.trim_start_matches("raw_").trim_end_matches("_ex"))
        .map(str::to_lowercase)
        .collect();
    let is_named = |it: &Value| words.contains(&text(&it["name"]).to_lowercase());
    let classes = api["classes"].as_array_mut();
    let classes = classes.context("Godot's API lists no classes")?;

    // A class is in use if it is named, or one that is in use inherits it or returns it.
    let mut used = HashSet::new();
    let mut left: Vec<&Value> = classes.iter().filter(|it| is_named(it)).collect();
    while let Some(class) = left.pop() {
        if used.insert(text(&class["name"]).to_owned()) {
            let methods = class["methods"].as_array().into_iter().flatten();
            let returned = methods.filter(|it| is_named(it));
            let names = returned.map(|it| &it["return_value"]["type"]);
            for name in names.chain([&class["inherits"]]).map(text) {
                let name = name.trim_start_matches("typedarray::");
                left.extend(classes.iter().find(|it| it["name"] == name));
            }
        }
    }
    for class in classes {
        let is_used = used.contains(text(&class["name"]));
        if let Some(methods) = class.get_mut("methods").and_then(Value::as_array_mut) {
            methods.retain(|it| it["is_virtual"] == true || (is_used && is_named(it)));
        }
    }
    Ok(())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_method_is_kept_if_it_is_virtual_or_is_called_on_a_class_in_use() -> Result<()> {
        let methods = [
            json!({"name": "_draw", "is_virtual": true}),
            json!({"name": "add_child"}),
            json!({"name": "connect", "return_value": {"type": "typedarray::Returned"}}),
            json!({"name": "show", "return_value": {"type": "Unused"}}),
        ];
        let api = |counts: [usize; 4]| {
            json!({"classes": [
                {"name": "RDShader", "inherits": "Base", "methods": methods[..counts[0]]},
                {"name": "Base", "methods": methods[..counts[1]]},
                {"name": "Returned", "methods": methods[..counts[2]]},
                {"name": "Unused", "methods": methods[..counts[3]]},
            ]})
        };
        let mut trimmed = api([4; 4]);
        trim(
            &mut trimmed,
            "RdShader::add_child_ex(a).raw_connect();\n// it.show()",
        )?;
        assert_eq!(trimmed, api([3, 3, 3, 1]));
        Ok(())
    }
}
