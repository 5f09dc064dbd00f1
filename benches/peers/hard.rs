//! Hard single solutions and optima, beside the faster of Chuffed and CP-SAT on each.
//!
//! The peers are `fzn-chuffed`, and a `python3` that has the `ortools` package. The data folder
//! holds `latin/*.txt`, `sudoku/25x25.txt`, and `graphs/colouring` and `graphs/bandwidth`, each
//! with an `answers.tsv` of names and optima.

use std::fs;
use std::path::{Path, PathBuf};

use crate::timing::{Bench, Run, Table, Timing};

/// A peer that takes longer counts as taking this long.
const LIMIT: f64 = 20.0;

const LATIN_SQUARE: &str = "
param clues: grid
let n = height(clues)
var cell[n, n] in 1..n
given(cell, clues)
for line in rows(cell) ++ columns(cell) { all_different(line) }
";

pub fn run(bench: &Bench) {
    let squares = bench.data("latin").and_then(|folder| fs::read_dir(folder).ok());
    let mut squares: Vec<PathBuf> =
        squares.into_iter().flatten().flatten().map(|file| file.path()).collect();
    squares.sort();
    let rules = bench.write("latin.puz", LATIN_SQUARE);
    race(bench, "Completing Latin squares", "latin", &squares, |file| {
        solved(bench.solve().arg(&rules).arg(file), "solved")
    });

    let lines = bench.data("sudoku/25x25.txt").and_then(|file| fs::read_to_string(file).ok());
    let as_file = |(at, line)| bench.write(&format!("sudoku_{}.txt", at + 1), line);
    let sudokus: Vec<PathBuf> =
        lines.unwrap_or_default().lines().enumerate().map(as_file).collect();
    race(bench, "Sudokus of 25 by 25", "sudoku", &sudokus, |file| {
        solved(bench.solve().arg("sudoku").arg(file).args("-D size=25 --one"), "solved")
    });

    let graphs = optima(bench, "colouring", "col");
    let files: Vec<PathBuf> = graphs.iter().map(|(file, _)| file.clone()).collect();
    race(bench, "Fewest colours", "colouring", &files, |file| {
        let at = files.iter().position(|own| own == file).expect("one of the files");
        proved(bench, "colouring", &graphs[at])
    });

    println!("\n### Least bandwidth\n\n| work | solve (s) |\n| --- | --- |");
    for graph in optima(bench, "bandwidth", "txt") {
        println!("| {} | {:.4} |", name(&graph.0), proved(bench, "bandwidth", &graph).seconds);
    }
}

fn race(bench: &Bench, title: &str, kind: &str, files: &[PathBuf], ours: impl Fn(&Path) -> Timing) {
    let (mut table, mut totals) = (Table::new(title), [0.0; 2]);
    for file in files {
        let peers =
            [("Chuffed", chuffed(bench, kind, file)), ("CP-SAT", cp_sat(bench, kind, file))];
        let timed = peers.into_iter().filter_map(|(peer, timing)| Some((peer, timing?)));
        if let Some((peer, theirs)) = timed.min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds)) {
            let ours = ours(file);
            table.row(&name(file), &ours, peer, &theirs);
            totals = [totals[0] + ours.seconds, totals[1] + theirs.seconds];
        }
    }
    table.finish();
    println!("In all, {:.3} s against {:.3} s.", totals[0], totals[1]);
}

fn name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn optima(bench: &Bench, rules: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let Some(folder) = bench.data(&format!("graphs/{rules}")) else { return Vec::new() };
    let answers = fs::read_to_string(folder.join("answers.tsv")).unwrap_or_default();
    let rows = answers.lines().filter_map(|line| line.split_once('\t'));
    rows.map(|(name, best)| (folder.join(format!("{name}.{extension}")), best.into())).collect()
}

fn solved(run: Run, status: &str) -> Timing {
    let timing = run.args("--threads 1 --format json").limit(LIMIT).time();
    assert!(
        !timing.finished || timing.stdout.contains(&format!(r#""status":"{status}""#)),
        "{}",
        timing.stderr
    );
    timing
}

fn proved(bench: &Bench, rules: &str, (file, best): &(PathBuf, String)) -> Timing {
    let timing = solved(bench.solve().arg(rules).arg(file), "optimal");
    if let Some(closing) = timing.stdout.lines().last().filter(|_| timing.finished) {
        let closing: serde_json::Value = serde_json::from_str(closing).expect("a line of JSON");
        assert_eq!(closing["objective"].to_string(), *best, "{}", file.display());
    }
    timing
}

fn model(bench: &Bench, peer: &str, kind: &str, file: &Path) -> Option<Run> {
    let script = bench.project("benches/peers/hard_models.py");
    Some(bench.peer("python3")?.arg(script).arg(peer).arg(kind).arg(file))
}

fn chuffed(bench: &Bench, kind: &str, file: &Path) -> Option<Timing> {
    let run = bench.peer("fzn-chuffed")?;
    let flatzinc = bench.write("model.fzn", model(bench, "flatzinc", kind, file)?.time().stdout);
    let timing = run.arg("-f").arg(flatzinc).limit(LIMIT).time();
    assert!(!timing.finished || timing.stdout.contains("----------"), "{}", timing.stderr);
    Some(timing)
}

fn cp_sat(bench: &Bench, kind: &str, file: &Path) -> Option<Timing> {
    let timing = model(bench, "cp-sat", kind, file)?.limit(LIMIT).time();
    if !timing.finished {
        return Some(timing);
    }
    let seconds =
        timing.stdout.trim().parse().inspect_err(|_| println!("skipped: CP-SAT did not run"));
    Some(Timing { seconds: seconds.ok()?, ..timing })
}
