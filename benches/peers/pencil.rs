//! Pencil puzzles on one thread, uniqueness proved, beside cspuz_core.
//!
//! The data folder holds `pencil/GENRE.jsonl`, with one puzzle's params to a line, and
//! `pencil/nurikabe_sparse.txt`, a drawn grid.
//!
//! cspuz_core is a library, so the peer is a driver: `cspuz-pencil GENRE FILE.jsonl SECONDS`. For
//! each line it calls that genre's `solve_*` function, gives up after SECONDS, and prints a line
//! that ends in `solved`, `none` or `stopped`.

use std::path::Path;

use crate::timing::{Bench, Table};

const GENRES: &[&str] = &[
    "slitherlink",
    "masyu",
    "kakuro",
    "heyawake",
    "hashi",
    "star_battle",
    "akari",
    "hitori",
    "nurikabe",
    "fillomino",
    "shikaku",
    "nonogram",
];

pub fn run(bench: &Bench) {
    let mut table = Table::new("Published puzzles, each given at most 10 s");
    for genre in GENRES {
        if let Some(batch) = bench.data(&format!("pencil/{genre}.jsonl")) {
            compare(bench, &mut table, genre, &batch, 10);
        }
    }
    table.finish();

    if let Some(drawing) = bench.data("pencil/nurikabe_sparse.txt") {
        let drawing = std::fs::read_to_string(drawing).expect("a readable grid");
        let row = |line: &str| line.split_whitespace().map(|cell| cell.parse().ok()).collect();
        let clues: Vec<Vec<Option<u32>>> = drawing.trim_end().lines().map(row).collect();
        let batch =
            bench.write("sparse.jsonl", format!("{}\n", serde_json::json!({"clues": clues})));
        compare(bench, &mut Table::new("A nurikabe with few clues"), "nurikabe", &batch, 120);
    }
}

fn compare(bench: &Bench, table: &mut Table, genre: &str, batch: &Path, seconds: u32) {
    const WHOLE_BATCH: f64 = 3600.0;
    let Some(peer) = bench.peer("cspuz-pencil") else { return };
    let options = format!("--unique --threads 1 --timeout {seconds}s");
    let ours = bench.solve().arg(genre).arg(batch).args(&options).limit(WHOLE_BATCH).time();
    let theirs = peer.arg(genre).arg(batch).arg(seconds.to_string()).limit(WHOLE_BATCH).time();
    assert_eq!(ours.stdout.lines().count(), theirs.stdout.lines().count(), "{}", ours.stderr);
    let is_settled = |line: &str| line.ends_with(" unique") || line.ends_with(" multiple");
    assert!(ours.stdout.lines().all(is_settled), "{genre}: {}", ours.stderr);
    table.row(genre, &ours, "cspuz_core", &theirs);
}
