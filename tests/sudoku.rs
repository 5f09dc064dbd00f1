//! Sudokus, alone and in batches: each short cut gives what the plain engine does.

mod common;

use common::{Run, run_in};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const GRID: &str = "param clues: grid[9, 9] of 1..9\nvar cell[9, 9] in 1..9\ngiven(cell, clues)\n";
const HOUSES: &str = "let houses = rows(cell) ++ columns(cell) ++ boxes(cell, 3, 3)\n";
const DIFFERENT: &str = "for house in houses { all_different(house) }\n";

fn rules(more: &str) -> String {
    format!("{GRID}{HOUSES}{more}\n")
}

/// Runs `solve rules.puz grids.txt` with these options.
fn solve(rules: &str, grids: &str, options: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rules.puz"), rules).unwrap();
    std::fs::write(folder.path().join("grids.txt"), grids).unwrap();
    let arguments = format!("rules.puz grids.txt {options}");
    run_in(folder.path(), &arguments.split_whitespace().collect::<Vec<_>>(), "")
}

/// Parts of full grids whose boxes are `height` by `width`, a line to each. Some have a wrong clue.
fn random_grids(seed: u64, count: usize, (height, width): (usize, usize), blank: f64) -> String {
    let (size, mut random) = (height * width, Pcg64Mcg::seed_from_u64(seed));
    let mut grid = || {
        let mut digits = b"123456789"[..size].to_vec();
        digits.shuffle(&mut random);
        let full = |cell: usize| digits[(cell / size * width + cell / size / height + cell) % size];
        let mut line: Vec<u8> = (0..size * size)
            .map(|cell| if random.random_bool(blank) { b'.' } else { full(cell) })
            .collect();
        if random.random_bool(0.2) {
            line[random.random_range(0..size * size)] = digits[0];
        }
        String::from_utf8(line).unwrap() + "\n"
    };
    (0..count).map(|_| grid()).collect()
}

fn sudokus(seed: u64, count: usize) -> String {
    random_grids(seed, count, (3, 3), 0.55)
}

/// Each puzzle's status and sorted solutions, and the engines that ran where there were solutions.
fn answers(run: &Run) -> (Vec<(String, Vec<String>)>, Vec<String>) {
    let (mut answers, mut engines, mut solutions) = (Vec::new(), Vec::new(), Vec::new());
    for line in run.json() {
        let Some(status) = line["status"].as_str() else {
            solutions.push(line["solution"].to_string());
            continue;
        };
        assert_eq!(line["solutions"], solutions.len(), "{}", run.stderr);
        if !solutions.is_empty() {
            engines.push(line["engine"].as_str().unwrap().to_owned());
        }
        solutions.sort();
        answers.push((status.to_owned(), std::mem::take(&mut solutions)));
    }
    engines.dedup();
    (answers, engines)
}

/// Holds the solutions against the plain engine's, and says whether the kernel found them.
fn agrees_with_plain(rules: &str, grids: &str) -> bool {
    let (found, engines) = answers(&solve(rules, grids, "--all --format json"));
    let (expected, _) = answers(&solve(rules, grids, "--all --format json --plain"));
    assert_eq!(found, expected, "{rules}");
    assert!(!engines.is_empty(), "no grid has a solution under {rules}");
    engines == ["kernel"]
}

#[test]
fn every_way_to_write_the_rules_reaches_the_kernel() {
    let ways = [
        DIFFERENT,
        "for house in reverse(houses) ++ houses { all_different(reverse(house)) }",
        "for house in houses, (a, b) in pairs(house) { a != b }",
        "for house in houses, (a, b) in pairs(house) { abs(a - b) > 0 }",
        "for house in houses { permutation(house, 1..9) }",
        "all(all_different(3 - 2 * x for x in house) for house in houses)",
        "for house in houses, digit in 1..9 { count(x == digit for x in house) == 1 }",
        "for house in houses, digit in 1..9 { digit in house }",
        "for house in houses { all_different(house) }\ncell[0, 0] % 2 == 1\ncell[4, 4] > 2",
    ];
    for (seed, way) in (0..).zip(ways) {
        assert!(agrees_with_plain(&rules(way), &sudokus(seed, 6)), "{way}");
    }
}

#[test]
fn any_nine_values_in_any_arrangement_reach_the_kernel() {
    let shifted = rules(DIFFERENT).replace("in 1..9", "in 0..12") + "for x in cell { 1 <= x <= 9 }";
    let listed = rules(DIFFERENT).replace("in 1..9", "in [4, 9, 1, 2, 8, 3, 7, 5, 6]");
    let scrambled = rules(DIFFERENT).replace(
        "var cell[9, 9] in 1..9",
        "var x[81] in 1..9\nlet cell = {(r, c): x[(r * 9 + c) * 7 % 81] for (r, c) in cells(9, 9)}",
    );
    for (seed, rules) in (20..).zip([shifted, listed, scrambled]) {
        assert!(agrees_with_plain(&rules, &sudokus(seed, 6)), "{rules}");
    }
}

#[test]
fn a_model_that_is_nearly_a_sudoku_goes_to_a_general_engine() {
    let misses = [
        "for house in houses[1..26] { all_different(house) }",
        "for house in houses[0..17] { all_different(house) }",
        "for house in houses { all_different(house) }\ncell[0, 0] != cell[5, 5]",
        "for house in houses { all_different(house) }\ncell[0, 0] < cell[0, 1]",
        "for house in houses { all_different(house) }\ncell[0, 0] + 1 != cell[0, 1]",
        "for house in houses { all_different(house) }\nall_different(x % 8 for x in houses[0][0..1])",
        "for house in houses { all_different(house) }\ncell[0, 0] + cell[0, 1] + cell[3, 3] < 18",
        "for house in houses[0..25] { all_different(house) }\nfor d in 1..8 { d in houses[26] }",
        "for house in houses { all_different(house) }\nminimize cell[0, 0]",
    ];
    for (seed, miss) in (40..).zip(misses) {
        let grids = random_grids(seed, 8, (3, 3), 0.4);
        assert!(!agrees_with_plain(&rules(miss), &grids), "{miss}");
    }
}

#[test]
fn other_sizes_and_variants_agree_with_the_plain_engine() {
    for (shape, variant) in [((2, 2), ""), ((2, 3), ""), ((2, 3), "cell[0, 0] != cell[5, 4]")] {
        let rules = format!("use sudoku\nsize = {}\n{variant}", shape.0 * shape.1);
        let grids = random_grids(60, 12, shape, 0.7);
        assert!(!agrees_with_plain(&rules, &grids));
        assert_eq!(
            solve(&rules, &grids, "--count").stdout,
            solve(&rules, &grids, "--count --plain").stdout
        );
    }
}

#[test]
fn each_goal_gives_the_statuses_of_the_plain_engine() {
    let grids = random_grids(70, 16, (3, 3), 0.53);
    let statuses = |options: &str| -> Vec<String> {
        let run = solve("use sudoku", &grids, options);
        let from = |line: &str| if line.len() > 81 { 81 } else { 0 };
        run.stdout.lines().map(|line| line[from(line)..].to_owned()).collect()
    };
    for goal in ["--one", "--unique", "--count", "--count -n 3"] {
        assert_eq!(statuses(goal), statuses(&format!("{goal} --plain")), "{goal}");
    }
    let seen = statuses("--unique");
    assert!([" unique", " multiple", "- none"].iter().all(|it| seen.iter().any(|line| line == it)));
}

#[test]
fn a_batch_prints_the_same_on_any_number_of_threads() {
    let grids = random_grids(80, 2100, (3, 3), 0.5);
    let (one, three) =
        (solve("use sudoku", &grids, "--threads 1"), solve("use sudoku", &grids, "--threads 3"));
    assert_eq!(one.stdout.lines().count(), 2100);
    assert_eq!(one.transcript(), three.transcript());
}

#[test]
fn one_grid_with_many_solutions_is_counted_and_listed_alike_on_any_threads() {
    let rows = ["123456789", "456789123", "789123456", "234567891", "567891234", "891234567"];
    let grid = rows.concat() + &".".repeat(27);
    let count = solve("use sudoku", &grid, "--count --plain").stdout;
    assert_eq!(solve("use sudoku", &grid, "--count").stdout, count);
    assert_eq!(
        solve("use sudoku", &format!("{grid}\n{grid}"), "--count").stdout,
        format!("{} solved\n", count.trim()).repeat(2)
    );
    let first = |threads| {
        solve("use sudoku", &".".repeat(81), &format!("-n 50 --format json --threads {threads}"))
    };
    assert_eq!(first(1).stdout, first(3).stdout);
}

#[test]
fn a_bad_line_costs_only_its_own_answer() {
    let full = "123456789456789123789123456234567891567891234891234567345678912678912345912345678";
    let (easy, empty) = (full.replacen('5', ".", 4), ".".repeat(81));
    let clashing = format!("{}7...7....", ".".repeat(72));
    let grids = [&easy, &easy[1..], &clashing, &easy.replace('9', "x"), &empty, &easy].join("\n");
    let run = solve("use sudoku", &grids, "");
    let lines: Vec<&str> = run.stdout.lines().collect();
    let unique = format!("{full} unique");
    assert_eq!(
        [&lines[..4], &lines[5..]].concat(),
        [&unique, "- error", "- none", "- error", &unique]
    );
    assert!(lines[4].ends_with(" multiple"));
    for said in
        ["grids.txt:2", "grids.txt:4:9", "grids.txt:3: the clues cell[8, 0] = 7 and cell[8, 4] = 7"]
    {
        assert!(run.stderr.contains(said), "{}", run.stderr);
    }
    assert_eq!(run.code, 2);
}

#[test]
fn clashing_clues_are_named_at_any_size_under_any_engine() {
    for (size, options) in [(9, ""), (9, "--engine local --one"), (4, "--plain"), (25, "--count")] {
        let blanks = |count: usize| ". ".repeat(count);
        let grid = (blanks(size) + "\n").repeat(size - 2) + &(blanks(size - 1) + "3\n").repeat(2);
        let last = size - 1;
        let said = format!("cell[{}, {last}] = 3 and cell[{last}, {last}] = 3", last - 1);
        for (grids, code) in [(grid.clone(), 1), (format!("{grid}\n{grid}"), 0)] {
            let run = solve(&format!("use sudoku\nsize = {size}"), &grids, options);
            assert!(run.code == code && run.stderr.contains(&said), "{}", run.transcript());
        }
    }
}

#[test]
fn limits_hold_for_each_puzzle_of_a_batch() {
    let full = "123456789456789123789123456234567891567891234891234567345678912678912345912345678";
    let grids = [full, &".".repeat(81), full].join("\n");
    let run = solve("use sudoku", &grids, "--max-nodes 5");
    assert_eq!((run.stdout, run.code), (format!("{full} unique\n- stopped\n{full} unique\n"), 3));
    let run = solve("use sudoku", &grids, "--count --max-nodes 100");
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(lines[1].starts_with(">=") && lines[1].ends_with(" stopped"), "{lines:?}");
    assert_eq!([lines[0], lines[2]], ["1 solved"; 2]);
}
