//! A batch says of each entry just what a run on that entry alone says.

mod common;

use std::collections::BTreeSet;

use common::solve_with_files;
use puzlang::{Recipe, Value};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

#[test]
fn a_batch_counts_as_its_entries_do_alone() {
    let mut rng = Pcg64Mcg::seed_from_u64(0);
    for rules in [
        "var x[2, 2] in 1..3\nfor r in rows(x) { all_different(r) }\ngiven(x, clues)",
        "var x[2, 2] in 2..5\nall_different(x)\ngiven(x, clues)",
        "var x[2] in 1..3\nx[0] != x[1]\ngiven({p: x[p[1]] for p in cells(2, 2)}, clues)",
        "var x[3] in 1..3\nall_different(x)\ngiven({p: x[p[0] + p[1]] for p in cells(2, 2)}, clues)",
        "var x in 1..3\ngiven({p: x for p in cells(2, 2)}, clues)",
        "var x[2, 2] in 1..3\ngiven({p: x[p[1], p[0]] for p in cells(2, 2)}, clues)\nx[0, 1] < x[1, 0]",
        "var x[2, 2] in 1..3\ngiven(x, clues)\nmaximize sum(x) % 4",
        "var a[2] in 1..3\nhelper x[2, 2] in 1..3\ngiven(x, clues)\na[0] == x[0, 0]; a[1] > x[1, 1]",
        "var x[2, 2] in 1..3\nvar b in bool\nif b { given(x, clues) }",
    ] {
        let rules = format!("param clues: grid[2, 2] of 1..3\n{rules}");
        let mut grid =
            || (0..4).map(|_| ['.', '.', '1', '2', '3'][rng.random_range(0..5)]).collect();
        let grids: Vec<String> = (0..40).map(|_| grid()).collect();
        let alone = grids.iter().map(|grid| {
            let puzzle = Recipe::text(&rules).set("clues", Value::text(grid)).compile().unwrap();
            puzzle.count().unwrap().to_string()
        });
        let files = [("a.puz", &rules[..]), ("grids", &grids.join("\n"))];
        let batch = solve_with_files("a.puz grids --count", &files).stdout;
        let counts: Vec<&str> = batch.lines().filter_map(|line| line.split(' ').next()).collect();
        assert_eq!(counts, alone.collect::<Vec<_>>(), "{rules}");
    }
}

fn line_of_all(declaration: &str) -> String {
    let rules = format!("param n = 1\nenum Name {{ A }}\n{declaration}");
    let run = solve_with_files(
        "a.puz one.jsonl --all --sorted",
        &[("a.puz", &rules), ("one.jsonl", "{}\n")],
    );
    run.stdout
        .strip_suffix(" solved\n")
        .unwrap_or_else(|| panic!("{}", run.transcript()))
        .to_owned()
}

#[test]
fn values_in_a_line_can_be_told_apart() {
    for (domain, line) in [
        (r#"["-", "a;b", "a,b", "a b", "", "ab"]"#, r#""-";"a;b";"a,b";"a b";"";ab"#),
        (r#"[1, "1", "2", A, "A", "B"]"#, r#"1;"1";2;A;"A";B"#),
        (r#"[[1, [2]], "[1]", [1], []]"#, r#"[1,[2]];"[1]";[1];[]"#),
    ] {
        assert_eq!(line_of_all(&format!("var x in {domain}")), line);
    }
    assert_eq!(line_of_all(r#"var x[2] in ["-", "o"]"#), "--;-o;o-;oo");

    let pairs = line_of_all(r#"var x[2] in [1, 11, "1", "11", "", "[1", "1]", [1, 1], ",", "-"]"#);
    assert_eq!(pairs.split(';').collect::<BTreeSet<_>>().len(), 100);
}
