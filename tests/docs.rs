//! The examples in the docs are true.
//!
//! - A `puz` block compiles. With `file=NAME` it is only saved, for later blocks; so is any other block.
//! - In a `console` block, each `$` line is run by `sh`, and prints just the lines below it, on
//!   either stream. Nothing may be left out but the rest of a line in [`UNSTEADY`].
//! - A block marked `from=PATH` is a part of that file.

mod common;

use std::path::Path;
use std::process::Command;

use common::{files, project, run_in};

/// `time: ...` stands for the line that reads the clock, and `found: ...` for the steps on the way
/// to an optimum. Neither is an answer or a status.
const UNSTEADY: [&str; 2] = ["time:", "found:"];

fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap_or((block, "")))
}

/// The lines of an output, with each run of unsteady ones as the docs write it.
fn steady_lines(output: &str) -> Vec<String> {
    let unsteady = |line: &str| UNSTEADY.into_iter().find(|start| line.starts_with(start));
    let steady =
        |line: &str| unsteady(line).map_or(line.trim_end().into(), |it| format!("{it} ..."));
    let mut lines: Vec<String> = output.trim_end().lines().map(steady).collect();
    lines.dedup_by(|a, b| a == b && unsteady(a).is_some());
    lines
}

/// What a command line prints on both streams, in order.
fn shell(folder: &Path, command: &str) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_solve")).parent().unwrap();
    let script = format!("PATH=\"$0:$PATH\"; exec 2>&1; {command}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(binaries).current_dir(folder).env_remove("CLICOLOR_FORCE");
    String::from_utf8(shell.output().unwrap().stdout).unwrap()
}

/// Each example of a block that prints something other than it shows.
fn untrue_examples(folder: &Path, block: &str) -> Vec<String> {
    let untrue = |example: &str| {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let printed = steady_lines(&shell(folder, command));
        let is_true = shown.trim_end().lines().map(str::trim_end).eq(&printed);
        (!is_true).then(|| format!("$ {command}\n{}", printed.join("\n")))
    };
    format!("\n{block}").split("\n$ ").skip(1).filter_map(untrue).collect()
}

#[test]
fn an_example_that_leaves_out_its_answer_or_status_is_untrue() {
    let untrue =
        |shown: &str| untrue_examples(project(), &format!("$ solve queens --count\n{shown}")).len();
    assert_eq!(
        ["92\nsolved", "...", "...\nsolved", "92\n...", "92", ""].map(untrue),
        [0, 1, 1, 1, 1, 1]
    );
}

#[test]
fn every_example_runs_as_shown() {
    let mut untrue = Vec::new();
    for page in files("docs", "md").into_iter().chain([project().join("README.md")]) {
        let (text, folder) =
            (std::fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        std::fs::create_dir(folder.path().join("puzzles")).unwrap();
        for puzzle in files("puzzles", "puz") {
            std::fs::copy(&puzzle, folder.path().join("puzzles").join(puzzle.file_name().unwrap()))
                .unwrap();
        }
        for (info, block) in blocks(&text) {
            match (info.split_once(" file="), info.split_once(" from="), info) {
                (Some((_, name)), ..) => {
                    std::fs::write(folder.path().join(name), format!("{block}\n")).unwrap()
                }
                (_, Some((_, path)), _) => {
                    let whole = std::fs::read_to_string(project().join(path)).unwrap();
                    assert!(
                        whole.contains(block),
                        "{}: the excerpt of {path} is out of date",
                        page.display()
                    );
                }
                (.., "puz") => {
                    let run = run_in(folder.path(), &["check", "-"], block);
                    assert_eq!(run.code, 0, "{}:\n{block}\n{}", page.display(), run.stderr);
                }
                (.., "console") => untrue.extend(
                    untrue_examples(folder.path(), block)
                        .iter()
                        .map(|it| format!("{}:\n{it}", page.display())),
                ),
                _ => {}
            }
        }
    }
    assert!(untrue.is_empty(), "these print something else:\n\n{}", untrue.join("\n\n"));
}

#[test]
fn the_reference_is_that_of_the_source() {
    let (page, made) = (project().join("docs/reference.md"), puzlang::insides::markdown());
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&page, &made).unwrap();
    }
    assert!(
        std::fs::read_to_string(page).unwrap() == made,
        "run `INSTA_UPDATE=always cargo test --test docs`"
    );
}

#[test]
fn every_limit_and_option_is_documented() {
    let read = |page: &str| std::fs::read_to_string(project().join(page)).unwrap();
    let limits = read("docs/limits.md");
    for limit in puzlang::insides::limits::ALL {
        let row = format!(
            "| {} | {} {} |",
            limit.name,
            puzlang::insides::with_commas(limit.most),
            limit.unit
        );
        assert!(limits.contains(&row), "{row}");
    }
    let (reference, completions) =
        (read("docs/command.md"), common::solve("completions fish").stdout);
    let options =
        completions.lines().filter_map(|line| line.strip_prefix("complete")?.split_once(" -l "));
    for option in options.map(|(_, rest)| rest.split_whitespace().next().unwrap()) {
        assert!(reference.contains(&format!("--{option}")), "--{option}");
    }
}
