//! Counting exact covers, beside the fastest of Knuth's programs for each matrix.
//!
//! The peers are `ssxcc`, `ssxcc-frb0`, `ssxcc-frb`, `ssmcc`, `dlx2`, `dlx6` and `dlx6-nomrv`.
//! The data folder holds `exact_cover/sgb-words.txt` and `exact_cover/queendom-8-5.dlx`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use fearless_simd::Level;
use puzlang::base::Source;
use puzlang::data::dlx;
use puzlang::engine::cover::{self, Cover, Purpose, Settings};
use puzlang::engine::{Budget, Count, Meter, Tree};

use crate::timing::{Bench, Table, Timing};

const SEARCHERS: &[&str] = &["ssxcc", "ssxcc-frb0", "ssxcc-frb", "dlx2"];
const MEMOISERS: &[&str] = &["dlx6-nomrv", "dlx6"];
const ALL: &[&str] = &["ssxcc", "ssxcc-frb0", "ssxcc-frb", "dlx2", "dlx6-nomrv", "dlx6"];

const MATRICES: &[(&str, &str, &[&str])] = &[
    ("queens14", "365596", ALL),
    ("langford12", "216288", ALL),
    ("pent6x10", "9356", ALL),
    ("soma", "11520", ALL),
    ("y10x15", "8954", ALL),
    ("latin6row", "1128960", ALL),
    ("sudoku16", "166754", ALL),
    ("bell12", "4213597", ALL),
    ("domino12x12", "53060477521960000", MEMOISERS),
    ("xcc-grid4c4", "6000732", ALL),
    ("xcc-macmahonp", "468", ALL),
    ("xcc-words1000", "0", SEARCHERS),
    ("mcc-queens2x8", "477136", &["ssmcc"]),
    ("queendom-8-5", "4860", &["ssmcc"]),
];

pub fn run(bench: &Bench) {
    beside_knuth(bench);
    from_rules(bench);
    on_two_threads(bench);
    at_each_vector_level(bench);
}

fn beside_knuth(bench: &Bench) {
    let mut table = Table::new("Counting on one thread");
    for &(name, count, peers) in MATRICES {
        let Some(file) = matrix(bench, name) else { continue };
        let ours = counted(bench, &file, "--threads 1", count);
        if let Some((peer, theirs)) = fastest(bench, &file, peers, count) {
            table.row(name, &ours, peer, &theirs);
        }
    }
    table.finish();
}

fn from_rules(bench: &Bench) {
    let Some(file) = matrix(bench, "pent6x10") else { return };
    let Some((peer, theirs)) = fastest(bench, &file, &["ssxcc"], "9356") else { return };
    let (rules, mut table) =
        (bench.project("puzzles/pentominoes.puz"), Table::new("Pentominoes from their rules"));
    table.row("all", &counted(bench, &rules, "--threads 1", "9356"), peer, &theirs);
    table.row("distinct", &counted(bench, &rules, "--threads 1 --distinct", "2339"), peer, &theirs);
}

fn on_two_threads(bench: &Bench) {
    let mut table = Table::new("Two threads beside one");
    for (name, count) in [("queens16", "14772512"), ("langford15", "79619280")] {
        let Some(file) = matrix(bench, name) else { continue };
        let [one, two] =
            ["--threads 1", "--threads 2"].map(|threads| counted(bench, &file, threads, count));
        table.row(name, &two, "one thread", &one);
    }
}

/// Only bit columns use vectors, so these are matrices that they are chosen for.
fn at_each_vector_level(bench: &Bench) {
    println!("\n### Vector levels\n\n| matrix | level | seconds |\n| --- | --- | --- |");
    for name in ["queens14", "xcc-macmahonp", "xcc-words1000", "mcc-queens2x8"] {
        let Some(file) = matrix(bench, name) else { continue };
        let text = std::fs::read_to_string(file).expect("the file just written");
        let (matrix, _) = dlx::read(&Source::new(name, text)).expect("a sound matrix");
        for (level_name, level) in
            [("no vectors", Level::fallback())].into_iter().chain(cover::levels())
        {
            let (start, budget, mut total) = (Instant::now(), Budget::default(), Count::ZERO);
            let settings = Settings { level, ..Settings::new(Purpose::Count, false) };
            let tree = Cover::new(&matrix, settings, &budget).expect("no limit");
            let (mut walker, mut meter) = (tree.walker(), Meter::new(&budget));
            (0..tree.tasks())
                .try_for_each(|task| walker.count(task, &mut meter, &mut total))
                .expect("no limit");
            assert!(MATRICES.iter().any(|row| row.0 == name && row.1 == total.to_string()));
            println!("| {name} | {level_name} | {:.4} |", start.elapsed().as_secs_f64());
        }
    }
}

fn matrix(bench: &Bench, name: &str) -> Option<PathBuf> {
    let maker =
        || Some(bench.peer("python3")?.arg(bench.project("benches/peers/make_matrices.py")));
    let run = match name {
        "queendom-8-5" => return bench.data("exact_cover/queendom-8-5.dlx"),
        "xcc-words1000" => maker()?.stdin(&bench.data("exact_cover/sgb-words.txt")?),
        _ => maker()?,
    };
    Some(bench.write(&format!("{name}.dlx"), run.arg(name).time().stdout))
}

fn counted(bench: &Bench, file: &Path, options: &str, count: &str) -> Timing {
    let timing = bench.solve().arg(file).arg("--count").args(options).time();
    assert_eq!(timing.stdout.trim(), count, "{}", file.display());
    timing
}

/// Each peer is given only as long as the best so far.
fn fastest<'a>(
    bench: &Bench,
    file: &Path,
    peers: &[&'a str],
    count: &str,
) -> Option<(&'a str, Timing)> {
    let mut best: Option<(&str, Timing)> = None;
    for &peer in peers {
        let Some(run) = bench.peer(peer) else { continue };
        let timing = run.stdin(file).limit(best.as_ref().map_or(60.0, |(_, t)| t.seconds)).time();
        if timing.finished {
            assert!(
                timing.stderr.contains(&format!(" {count} solution")),
                "{peer}: {}",
                timing.stderr
            );
            best = Some((peer, timing));
        }
    }
    best
}
