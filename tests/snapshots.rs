//! Adding a test here is adding a file. `cargo insta review` shows what changed.

mod common;

use common::{files, run_in};

/// Snapshots `solve ARGUMENTS FILE` for each `.puz` file in a folder, and checks its exit code.
fn snapshot_each(folder: &str, label: &str, arguments: &[&str], code: i32) {
    let files = files(folder, "puz");
    assert!(!files.is_empty());
    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.set_snapshot_path(format!("snapshots/{label}"));
    let _bound = settings.bind_to_scope();
    for file in files {
        let name = file.file_name().unwrap().to_str().unwrap();
        let mut run = run_in(file.parent().unwrap(), &[arguments, &[name]].concat(), "");
        assert_eq!(run.code, code, "{name}: {}", run.stderr);
        // The way to an optimum is the engines' own affair.
        run.stderr =
            run.stderr.split_inclusive('\n').filter(|line| !line.starts_with("found:")).collect();
        insta::assert_snapshot!(name.trim_end_matches(".puz"), run.transcript());
    }
}

#[test]
fn examples() {
    snapshot_each("puzzles", "examples", &[], 0);
}

#[test]
fn errors() {
    snapshot_each("tests/errors", "errors", &[], 2);
}

#[test]
fn exported_matrices() {
    snapshot_each("tests/export", "matrices", &["export", "--to", "dlx"], 0);
}

#[test]
fn exported_models() {
    snapshot_each("tests/export", "models", &["export", "--to", "model"], 0);
}
