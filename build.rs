//! Lists the rule sets in `puzzles/rules`, so that adding a file there bundles it.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=puzzles/rules");
    let mut entries = Vec::new();
    for entry in fs::read_dir("puzzles/rules")? {
        let file = entry?.file_name();
        if let Some(name) = file.to_string_lossy().strip_suffix(".puz") {
            let path =
                format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles/rules/{name}.puz")"#);
            entries.push(format!("({name:?}, include_str!({path})),"));
        }
    }
    entries.sort();
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("rule_sets.rs"),
        format!("&[{}]", entries.concat()),
    )?;
    Ok(())
}
