//! The tools for setters: minimal sudokus beside qqwing, and the others' own times.
//!
//! The data folder holds `sudoku/{easy,top1465,hardest_1106}.txt`, with a grid to a line.

use serde_json::Value;

use crate::timing::{Bench, Table, Timing};

const SUDOKUS: usize = 500;
const GRADED: usize = 10;

pub fn run(bench: &Bench) {
    beside_qqwing(bench);
    println!("\n### On their own\n\n| work | solve (s) | result |\n| --- | --- | --- |");
    let row = |work: &str, timing: &Timing, result: &str| {
        assert!(timing.finished, "{work}");
        println!("| {work} | {:.4} | {result} |", timing.seconds);
    };
    let generate =
        |rules: &str| bench.solve().args(&format!("generate {rules} --threads 1")).time();

    for (name, rules, size) in
        [("sudoku", "sudoku", ""), ("10x10 slitherlink", "slitherlink", "--size 10x10")]
    {
        let made = generate(&format!("{rules} {size}"));
        row(&format!("generate a {name}"), &made, made.stderr.trim());
        // The last clue is put out by one.
        let at = made.stdout.rfind(|c: char| c.is_ascii_digit()).expect("a clue");
        let wrong = if &made.stdout[at..=at] == "1" { "2" } else { "1" };
        let grid = bench
            .write("wrong.txt", format!("{}{wrong}{}", &made.stdout[..at], &made.stdout[at + 1..]));
        let why = bench.solve().args(&format!("why {rules}")).arg(grid).time();
        row("why, with one clue changed", &why, why.stderr.trim());
    }

    for set in ["easy", "top1465", "hardest_1106"] {
        let Some(path) = bench.data(&format!("sudoku/{set}.txt")) else { continue };
        let text = std::fs::read_to_string(path).expect("readable grids");
        let grids = text.lines().filter(|line| line.len() >= 81 && !line.starts_with('#'));
        let hint = |grid: &str| {
            bench
                .solve()
                .args("hint sudoku --steps --format json")
                .arg(bench.write("grid.txt", grid))
                .time()
        };
        let mut runs: Vec<Timing> = grids.take(GRADED).map(hint).collect();
        let grade =
            |run: &Timing| serde_json::from_str::<Value>(&run.stdout).ok()?["grade"].as_f64();
        let mut grades: Vec<f64> = runs.iter().map(|run| grade(run).expect("a grade")).collect();
        grades.sort_by(f64::total_cmp);
        runs.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let result = format!("grades {} to {}", grades[0], grades[grades.len() - 1]);
        row(&format!("hint --steps, slowest of {} from {set}", runs.len()), &runs[0], &result);
    }
}

fn beside_qqwing(bench: &Bench) {
    let mut table = Table::new("Minimal sudokus, on one thread");
    for symmetry in ["none", "rotate180"] {
        let (Some(setter), Some(judge)) = (bench.peer("qqwing"), bench.peer("qqwing")) else {
            return;
        };
        let ours = bench
            .solve()
            .args(&format!("generate sudoku -n {SUDOKUS} --symmetry {symmetry} --threads 1"))
            .time();
        let theirs =
            setter.args(&format!("--generate {SUDOKUS} --symmetry {symmetry} --one-line")).time();
        let grids = bench.write("generated.txt", &ours.stdout);
        let verdicts = judge.args("--solve --count-solutions --nosolution").stdin(&grids).time();
        assert_eq!(verdicts.stdout.matches("is unique").count(), SUDOKUS, "{}", ours.stderr);
        table.row(&format!("{SUDOKUS} puzzles, symmetry {symmetry}"), &ours, "qqwing", &theirs);
    }
    table.finish();
}
