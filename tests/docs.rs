//! The examples in the docs are true.
//!
//! - A `puz` block compiles. With `file=NAME` it is only saved, for later blocks; so is any other block.
//! - In a `console` block, each `$ solve …` prints the lines below it. A line `...` stands for any lines.
//! - A block marked `from=PATH` is a part of that file.

mod common;

use std::path::Path;

use common::{files, project, run_in};

fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap_or((block, "")))
}

fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match (expected, printed) {
        (["...", rest @ ..], _) => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        ([line, rest @ ..], [first, others @ ..]) => {
            line.trim_end() == first.trim_end() && fits(rest, others)
        }
        _ => expected.is_empty() && printed.is_empty(),
    }
}

fn run_console(folder: &Path, block: &str, page: &Path) {
    for example in format!("\n{block}").split("\n$ solve").skip(1) {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let (command, saved) = command
            .split_once(" > ")
            .map_or((command, None), |(command, file)| (command, Some(file)));
        let mut run = run_in(folder, &command.split_whitespace().collect::<Vec<_>>(), "");
        if let Some(file) = saved {
            std::fs::write(folder.join(file.trim()), std::mem::take(&mut run.stdout)).unwrap();
        }
        let printed = run.stdout + &run.stderr;
        let lines = |text: &'_ str| text.trim_end().lines().map(str::to_owned).collect::<Vec<_>>();
        let (expected, lines) = (lines(expected), lines(&printed));
        let [expected, lines] =
            [&expected, &lines].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(fits(&expected, &lines), "{}: `solve{command}` printed\n{printed}", page.display());
    }
}

#[test]
fn every_example_runs_as_shown() {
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
                (.., "console") => run_console(folder.path(), block, &page),
                _ => {}
            }
        }
    }
}

#[test]
fn the_reference_is_that_of_the_source() {
    let (page, made) = (project().join("docs/reference.md"), puzlang::tools::reference::markdown());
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
    for limit in puzlang::base::limits::ALL {
        let row = format!(
            "| {} | {} {} |",
            limit.name,
            puzlang::base::text::with_commas(limit.most),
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
