//! Arithmetic puzzles: each shortcut of the backtracker gives what a plain search gives.

mod common;

use common::{solve, solve_with_input};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A node limit keeps even a small tree from being searched before it is planned.
const PLANNED: &str = "--engine csp --max-nodes 100000000";

/// One line of each list, with each `A`, `B` and `C` a random index and each `K` a small number.
fn random_puzzle(seed: u64, start: &str, choices: &[&[&str]]) -> String {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let lines: Vec<&str> =
        choices.iter().map(|lines| *lines.choose(&mut random).unwrap()).collect();
    let filled = lines
        .join("\n")
        .chars()
        .map(|letter| match letter {
            'A' | 'B' | 'C' => random.random_range(0..5).to_string(),
            'K' => random.random_range(1..7).to_string(),
            _ => letter.to_string(),
        })
        .collect::<String>();
    format!("{start}\n{filled}\n")
}

#[test]
fn counts_by_symmetry_and_by_fused_differences_are_right() {
    let spread = &[
        "all_different(x)",
        "all_different(b - a for (a, b) in windows(x, 2))",
        "all_different(abs(b - a) for (a, b) in windows(x, 2))",
        "all_different(x[i] + x[(i + 1) % 5] for i in 0..<5)",
        "all_different(abs(x[i] - x[(i + 2) % 5]) for i in 0..<5)",
        "for (a, b) in windows(x, 2) { abs(a - b) >= 2 }",
        "sum(x) == 12",
        "count(v == 2 or v == 3 for v in x) == 2",
    ][..];
    let extra = &[
        "",
        "",
        "x[A] != K",
        "x[A] + x[B] != x[C] + K",
        "x[A] < x[B] or x[C] == K",
        "x[A] * x[B] > K",
        "max(x) - min(x) <= K",
    ][..];
    let mut with_symmetry = 0;
    for seed in 0..40 {
        let text = random_puzzle(seed, "var x[5] in 0..5", &[spread, spread, extra]);
        let ours = solve_with_input(&format!("- --count --stats {PLANNED}"), &text);
        assert_eq!(
            ours.stdout,
            solve_with_input("- --count --plain --engine learn", &text).stdout,
            "{text}"
        );
        assert_ne!(ours.code, 2, "{}", ours.stderr);
        with_symmetry += usize::from(ours.stderr.contains("symmetries"));
    }
    assert!(with_symmetry >= 10, "only {with_symmetry} had symmetries");
}

#[test]
fn rulers_keep_their_optimum_whatever_else_is_asked() {
    let start = "var x[5] in 0..20\nincreasing(x)\nall_different(b - a for (a, b) in pairs(x))";
    let anchor = &["x[0] == 0", "x[0] == 0", "x[0] >= K", ""][..];
    let extra = &[
        "",
        "x[2] >= 6",
        "x[1] - x[0] >= K",
        "x[A] != K",
        "x[4] - x[3] <= K",
        "x[2] - x[1] != K",
        "x[A] % 2 == 1",
    ][..];
    for seed in 0..20 {
        let text = random_puzzle(
            seed,
            start,
            &[anchor, extra, &["minimize x[4]", "minimize x[4] - x[0]"]],
        );
        let best = |options: &str| {
            solve_with_input(&format!("- --format json {options}"), &text).json().pop().unwrap()["objective"].clone()
        };
        assert_eq!(best("--engine csp"), best("--engine learn --plain"), "{text}");
    }
}

#[test]
fn priced_limits_keep_the_optimum() {
    let start = "var x[5] in 0..3";
    let limit = &[
        "K * x[0] + K * x[1] + K * x[2] + K * x[3] + K * x[4] <= 3 * K",
        "K * x[0] - K * x[1] + K * x[2] + x[4] >= K",
        "sum(x) == K",
    ][..];
    let goal = &[
        "maximize K * x[0] + K * x[1] + K * x[2] + K * x[3] + K * x[4]",
        "minimize 7 - K * x[0] + K * x[1] + K * x[2] - x[3] + K * x[4]",
    ][..];
    for seed in 0..20 {
        let text = random_puzzle(seed, start, &[limit, limit, goal]);
        let best =
            |options: &str| solve_with_input(&format!("- --all --sorted {options}"), &text).stdout;
        assert_eq!(best(""), best("--engine csp --plain"), "{text}");
    }
}

#[test]
fn the_examples_have_their_known_counts() {
    for (puzzle, count) in
        [("magic_square.puz", 7040), ("costas.puz -D n=8", 444), ("all_interval.puz -D n=10", 296)]
    {
        assert_eq!(solve(&format!("puzzles/{puzzle} --count")).stdout, format!("{count}\n"));
    }
}

#[test]
fn a_listing_is_the_same_on_any_number_of_threads() {
    let list = |threads: usize| {
        solve(&format!("puzzles/costas.puz -D n=8 --all --threads {threads}")).stdout
    };
    assert_eq!(list(1), list(3));
}

#[test]
fn wide_and_free_domains_cost_nothing() {
    let run =
        solve_with_input("- --count", "var a, b, c in 0..10**12\na + b == 10**12\na - b == 2");
    assert_eq!(run.stdout, "1000000000001\n");
}

#[test]
fn an_impossible_cycle_of_wide_unknowns_is_refuted_at_once() {
    for rules in ["a < b; b < a", "a < b; b <= c; c == a", "a + 5 <= b; b == c + 1; c < a + 4"] {
        let run =
            solve_with_input("- --timeout 20s", &format!("var a, b, c in 0..10**12\n{rules}"));
        assert_eq!(run.code, 1, "{rules}");
    }
    assert_eq!(solve_with_input("-", "var a, b in 0..10**12\na < b; b <= a + 1").code, 0);
}

#[test]
fn rulers_are_proved_in_few_nodes() {
    let closing =
        solve("puzzles/golomb.puz -D n=9 --count --max-nodes 200000 --format json").json();
    assert_eq!(closing[0]["status"], "optimal");
    assert_eq!((&closing[0]["objective"], &closing[0]["solutions"]), (&44.into(), &2.into()));
}

#[test]
fn an_easy_puzzle_takes_one_engine_and_a_vast_one_takes_local_search() {
    let magic = solve("puzzles/magic_square.puz -D n=3 --stats");
    assert!(magic.stderr.contains("no other had a turn"), "{}", magic.stderr);
    let several =
        solve_with_input("- --unique --stats", "var x[5000] in 0..<5000\nall_different(x)");
    assert!(several.code == 4 && several.stderr.contains("engine: local"), "{}", several.stderr);
}

#[test]
fn an_optimum_is_reached_the_same_way_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let run = solve(&format!("puzzles/golomb.puz -D n=9 --stats --threads {threads}"));
        let stats = run
            .stderr
            .lines()
            .filter(|line| ["engine", "nodes"].iter().any(|word| line.starts_with(word)));
        (stats.collect::<String>(), run.stdout)
    });
    assert!(one.0.contains("a portfolio of"), "{}", one.0);
    assert_eq!(one, three);
}
