//! Each folder of `src` imports only those before it.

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

fn check(path: &Path, later: &[&str]) {
    if path.is_dir() {
        return std::fs::read_dir(path)
            .unwrap()
            .for_each(|entry| check(&entry.unwrap().path(), later));
    }
    // Tests may use anything.
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let is_test = path.iter().rev().take(2).any(|part| part == "tests" || part == "tests.rs");
    for line in code.lines().filter(|line| !is_test && !line.trim_start().starts_with("//")) {
        assert!(
            !later.iter().any(|layer| line.contains(&format!("crate::{layer}"))),
            "{}: {line}",
            path.display()
        );
    }
}

#[test]
fn no_layer_imports_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (index, layer) in LAYERS.iter().enumerate() {
        check(&source.join(layer), &LAYERS[index + 1..]);
    }
    let folders =
        std::fs::read_dir(source).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), LAYERS.len());
}
