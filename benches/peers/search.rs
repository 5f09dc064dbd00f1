//! One hard solution, or an optimum, beside the fastest of Gecode, Chuffed and CP-SAT on each.
//!
//! The peers are `fzn-gecode`, `fzn-chuffed`, and a `python3` that has `ortools`. The data is
//! `latin/*.txt`, `sudoku/25x25.txt`, and `graphs/colouring` and `graphs/bandwidth`, each
//! with an `answers.tsv` of names and optima.

use std::path::Path;

use crate::answers::{completes, listed, numbers, proves};
use crate::bench::{Bench, files, read, stem};
use crate::counts::{Goal, gecode};
use crate::run::{Output, Run};
use crate::table::Table;

const LIMIT: f64 = 5.0;

const LATIN_SQUARE: &str = "
param clues: grid
let n = height(clues)
var cell[n, n] in 1..n
given(cell, clues)
for line in rows(cell) ++ columns(cell) { all_different(line) }
";

pub fn run(bench: &Bench) {
    bench.report.table("Completing Latin squares", LIMIT, |table| {
        let rules = bench.write("latin.puz", LATIN_SQUARE);
        for file in files(bench.data("latin"), "txt") {
            let (clues, ours) =
                (numbers(&read(&file).replace('.', "0")), bench.solve("").arg(&rules));
            square(bench, table, &stem(&file), ours.arg(file), &clues, false);
        }
    });
    bench.report.table("Sudokus of 25x25", LIMIT, |table| {
        let Some(file) = bench.data("sudoku/25x25.txt") else { return };
        for (number, line) in (1..).zip(read(&file).lines()) {
            let clues: Vec<usize> =
                line.bytes().map(|b| b.saturating_sub(b'A' - 1).into()).collect();
            let ours = bench.solve("sudoku -D size=25").arg(bench.write("sudoku.txt", line));
            square(bench, table, &format!("no. {number}"), ours, &clues, true);
        }
    });
    bench.report.table("Fewest colours", LIMIT, |table| graphs(bench, table, "colouring", "col"));
    bench.report.table("Least bandwidth", LIMIT, |table| graphs(bench, table, "bandwidth", "txt"));
    bench.report.table("Shortest Golomb rulers", LIMIT, |table| {
        for (marks, best) in [(10, "55"), (11, "72")] {
            let ours =
                bench.solve(&format!("-D n={marks}")).arg(bench.project("puzzles/golomb.puz"));
            let gecode = gecode(bench, "golomb", &format!("n={marks};P=bounds"), Goal::Optimum);
            let peers = [gecode, bench.cp_sat(&format!("golomb {marks}"))];
            optimum(table, &format!("{marks} marks"), ours, peers, best);
        }
    });
}

fn square(
    bench: &Bench,
    table: &mut Table,
    work: &str,
    ours: Run,
    clues: &[usize],
    has_boxes: bool,
) {
    let is_right = |output: &Output| completes(clues, &listed(output), has_boxes);
    let file = bench.write("clues.json", format!("{clues:?}"));
    let peers = peers(bench, if has_boxes { "sudoku" } else { "latin" }, &file);
    let ours = ours.args("--one --format json").check(is_right);
    table.race(work, ours, peers.map(|run| Some(run?.check(is_right))));
}

fn graphs(bench: &Bench, table: &mut Table, rules: &str, ending: &str) {
    let Some(answers) = bench.data(&format!("graphs/{rules}/answers.tsv")) else { return };
    for (name, best) in read(&answers).lines().filter_map(|line| line.split_once('\t')) {
        let file = answers.with_file_name(format!("{name}.{ending}"));
        optimum(table, name, bench.solve(rules).arg(&file), peers(bench, rules, &file), best);
    }
}

/// FlatZinc's row of `=` says that the search is complete; the number before it is the objective.
fn optimum<const N: usize>(
    table: &mut Table,
    work: &str,
    ours: Run,
    peers: [Option<Run>; N],
    best: &str,
) {
    let is_right = |output: &Output| {
        let (proved, _) = output.stdout.split_once("==========").unwrap_or_default();
        numbers(proved).pop() == best.parse().ok()
    };
    let ours = ours.args("--format json").check(proves(best));
    table.race(work, ours, peers.map(|run| Some(run?.check(is_right))));
}

/// The three solvers on a model in `models.py`.
fn peers(bench: &Bench, model: &str, file: &Path) -> [Option<Run>; 3] {
    let flatzinc = |name, program, options| {
        let run = bench.peer(name, program)?.args(options);
        let flat = bench.script("models.py")?.arg(program).arg(model).arg(file).stdout();
        Some(run.arg(bench.write(&format!("{program}.fzn"), flat)))
    };
    [
        flatzinc("Chuffed", "fzn-chuffed", "-f"),
        flatzinc("Gecode", "fzn-gecode", "-c-d 1 -a-d 1"),
        bench.cp_sat(model).map(|run| run.arg(file)),
    ]
}
