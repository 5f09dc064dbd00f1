//! The figures in the prose of the docs are true. `docs.rs` has the examples, and the table of limits.

mod common;

use std::path::Path;

use common::{files, project, solve};
use puzlang::Puzzle;

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(project().join(path)).unwrap()
}

#[track_caller]
fn assert_says(page: &str, words: &str) {
    let text = read(page).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains(words), "{page} should say: {words}");
}

/// The text of every Rust file in a folder, at any depth.
fn sources(folder: &Path) -> String {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| if path.is_dir() { sources(&path) } else { read(path) }).collect()
}

/// The value of the one constant of this name in a folder of `src`, as the docs would write it.
fn constant(folder: &str, name: &str) -> String {
    let source = sources(&project().join("src").join(folder));
    let [_, rest] = source.split(&format!("const {name}:")).collect::<Vec<_>>()[..] else {
        panic!("src/{folder} should have one {name}");
    };
    let written = rest.split(['=', ';']).nth(1).unwrap();
    let words = written.split(|c: char| !c.is_ascii_digit() && c != '_');
    let numbers: Vec<u64> = words.filter_map(|word| word.replace('_', "").parse().ok()).collect();
    match numbers[..] {
        [number, shift] if written.contains("<<") => with_commas(number << shift),
        [number] if written.contains("from_millis") => (number as f64 / 1000.0).to_string(),
        [number] => with_commas(number),
        _ => panic!("{name} is no plain number: {written}"),
    }
}

fn with_commas(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), number % 1000),
    }
}

#[test]
fn bounds_are_those_of_the_source() {
    for (page, words, folder, name) in [
        ("README.md", "may have # unknowns", "base", "VARIABLES"),
        ("docs/command.md", "at most # combinations", "engine/textbook", "MOST_COMBINATIONS"),
        ("docs/command.md", "for at most # s", "cli", "LIMIT"),
        ("docs/extending.md", "at most # combinations", "analyse/lower", "MOST_TUPLES"),
        ("docs/limits.md", "up to # combinations unless", "analyse/lower", "MOST_TUPLES"),
        ("docs/limits.md", "matrix size | # entries", "base", "MATRIX_SIZE"),
        ("docs/limits.md", "values, up to # combinations", "compile", "MOST_CASES"),
        ("docs/long-runs.md", "It samples for # s", "cli", "SAMPLING"),
        ("docs/pictures.md", "from 4 to # rows", "render", "MOST_RANKS"),
        ("docs/setting.md", "with more than # values", "tools", "MOST_ASKED"),
        ("docs/setting.md", "more than # are in solutions", "tools", "MOST_SPARSE"),
        ("docs/setting.md", "a contradiction | # more", "tools/hint", "SUPPOSING"),
        ("docs/setting.md", "a search | # more", "tools/hint", "SUPPOSING"),
        ("docs/setting.md", "Up to # puzzles", "tools/generate", "MOST_GRADED"),
    ] {
        assert_says(page, &words.replace('#', &constant(folder, name)));
    }
}

#[test]
fn defaults_are_those_of_the_command_and_the_rule_sets() {
    let help = solve("trace --help").stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let default = |option: &str| -> u64 {
        let after = help.split_once(option).unwrap().1.split_once("[default: ").unwrap().1;
        after.split_once(']').unwrap().0.parse().unwrap()
    };
    assert_says("docs/command.md", &format!("{} by default", with_commas(default("--max-steps"))));
    assert_says("docs/command.md", &format!("random; {} by default", default("--seed")));
    for (rule_set, param) in [("star_battle", "stars"), ("sudoku", "size")] {
        let rules = read(format!("puzzles/rules/{rule_set}.puz"));
        let line = rules.lines().find(|line| line.starts_with(&format!("param {param}"))).unwrap();
        assert_says("docs/genres.md", &format!("`{param}` ({})", line.split_once("= ").unwrap().1));
    }
    let manifest = read("Cargo.toml");
    let version = manifest.split("rust-version = \"").nth(1).unwrap().split('"').next().unwrap();
    assert_says("README.md", &format!("Rust {version} or later"));
}

#[test]
fn the_levels_of_difficulty_are_those_of_the_grader() {
    let grader = read("src/tools/hint/grade.rs");
    let arms = grader.lines().filter_map(|line| line.trim().split_once(" => ")?.0.split_once(".."));
    let cells = arms.map(|(least, most)| match (least, most.trim_start_matches('=')) {
        ("0", most) => format!("to {most}"),
        (least, "") => format!("from {least}"),
        (least, most) => format!("{least} to {most}"),
    });
    assert_says(
        "docs/setting.md",
        &format!("| hardest step | {} |", cells.collect::<Vec<_>>().join(" | ")),
    );
}

#[test]
fn the_answers_to_the_exercises_are_right() {
    let teaching = read("docs/teaching.md");
    let friends = teaching.split("file=reference.puz").nth(1).unwrap().split("```").next().unwrap();
    let spaced = "def spaced(xs, gap) = all(abs(a - b) >= gap for (a, b) in windows(xs, 2))
        var x[5] in 1..5; all_different(x); spaced(x, 2)";
    for (question, puzzle) in
        [("How many orders are there?", friends), ("differ by at least 2.", spaced)]
    {
        let count = Puzzle::from_text(puzzle).unwrap().count().unwrap();
        assert_says("docs/teaching.md", &format!("{question} *({count})*"));
    }
}

#[test]
fn the_sizes_of_puzzles_and_pictures_are_right() {
    assert_says("docs/genres.md", "each in at most 15 lines");
    assert!(files("puzzles/genres", "puz").iter().all(|genre| read(genre).lines().count() <= 15));
    assert_says("README.md", "five lines");
    let queens = read("README.md").split("```").nth(1).unwrap().to_owned();
    assert_eq!(queens.lines().skip(1).filter(|line| !line.is_empty()).count(), 5);
    let has_board = |n: usize| solve(&format!("check queens -D n={n}")).stdout.contains('┌');
    assert_eq!([3, 4, 40, 41].map(has_board), [false, true, true, false]);
}
