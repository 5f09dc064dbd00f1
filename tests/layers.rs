//! The shape of the source: which part of `src` may use what.

use std::collections::BTreeSet;
use std::path::Path;

const LAYERS: [&str; 13] = [
    "base",
    "syntax",
    "data",
    "model",
    "constraints",
    "compile",
    "analyse",
    "engine",
    "search",
    "puzzle",
    "render",
    "tools",
    "cli",
];

/// Each line of code outside the tests, with its file's path from `src`.
fn lines() -> Vec<(String, String)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut waiting, mut lines) = (vec![source.clone()], Vec::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        if name.ends_with(".rs") && !name.contains("/tests") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let code = code.split("\n#[test]").next().unwrap();
            let code = code.lines().filter(|line| !line.trim_start().starts_with("//"));
            lines.extend(code.map(|line| (name.clone(), line.to_owned())));
        }
    }
    lines
}

/// The files that have any of these words.
fn files_with(words: &[&str]) -> BTreeSet<String> {
    let has = |(_, line): &(String, String)| words.iter().any(|word| line.contains(word));
    lines().into_iter().filter(has).map(|(file, _)| file).collect()
}

#[test]
fn no_layer_imports_a_later_one() {
    for (file, line) in lines() {
        let Some((folder, _)) = file.split_once('/') else { continue };
        let later = &LAYERS[LAYERS.iter().position(|layer| *layer == folder).unwrap() + 1..];
        assert!(
            !later.iter().any(|layer| line.contains(&format!("crate::{layer}"))),
            "{file}: {line}"
        );
    }
}

#[test]
fn nothing_knows_a_constraint_by_its_type() {
    // One picks the store for a propagator, and the other remembers the results of built-ins.
    let users = files_with(&["downcast", "dyn Any", "type_id", "TypeId"]);
    assert_eq!(Vec::from_iter(users), ["compile/compiler.rs", "model/constraint.rs"]);
}

#[test]
fn the_core_meets_the_operating_system_in_few_places() {
    let core = |words| {
        Vec::from_iter(
            files_with(words)
                .into_iter()
                .filter(|file| !file.starts_with("cli/") && file != "main.rs"),
        )
    };
    assert_eq!(
        core(&["std::fs", "stdin()", ".is_file()", ".exists()", "canonicalize"]),
        ["data/files.rs"]
    );
    assert_eq!(
        core(&["thread::"]),
        ["puzzle/solving.rs", "search/ordered.rs", "search/request.rs"]
    );
    assert_eq!(
        core(&["std::time::Instant", "Duration, Instant", "std::env", "std::process", "clap::"]),
        [""; 0]
    );
}
