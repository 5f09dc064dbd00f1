//! Batches of sudokus with a second solution sought, beside the better of tdoku and Schoku.
//!
//! The peers are `schoku`, and `tdoku`: a driver that takes a limit on solutions as its argument
//! and calls the library once for each line of its input. The data folder holds `sudoku/SET.txt`.

use std::fs;
use std::path::Path;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::timing::{Bench, Table, Timing};

/// Each set, and how many of its puzzles are about a second's work for the peers.
const SETS: &[(&str, usize)] = &[
    ("easy", 1_000_000),
    ("17_clue", 400_000),
    ("top1465", 120_000),
    ("hardest_11plus", 20_000),
    ("hardest_1106", 12_000),
];

pub fn run(bench: &Bench) {
    let mut files = Vec::new();
    let mut table = Table::new("Proving uniqueness on one thread");
    for &(set, count) in SETS {
        let Some(source) = bench.data(&format!("sudoku/{set}.txt")) else { continue };
        let file = bench.write(&format!("{set}.txt"), repeated(&source, count));
        let ours = proved(bench, &file, "--threads 1", count);
        if let Some((peer, theirs)) = better_peer(bench, &file) {
            table.row(&format!("{set} x {count}"), &ours, peer, &theirs);
        }
        files.push((set, count, file, Timing { stdout: String::new(), ..ours }));
    }
    table.finish();

    let mut table = Table::new("Two threads beside one");
    for (set, count, file, one) in &files {
        table.row(set, &proved(bench, file, "--threads 2", *count), "one thread", one);
    }
    table.finish();

    if let Some(file) = bench.data("sudoku/16x16.txt") {
        let run = bench.solve().arg("sudoku").arg(file).args("-D size=16 --threads 1").time();
        println!("\n{} 16x16 puzzles: {:.4} s.", run.stdout.lines().count(), run.seconds);
    }
}

fn proved(bench: &Bench, file: &Path, options: &str, count: usize) -> Timing {
    let timing = bench.solve().arg("sudoku").arg(file).arg("--unique").args(options).time();
    let unique = timing.stdout.lines().filter(|line| line.ends_with(" unique")).count();
    assert_eq!(unique, count, "{}", file.display());
    timing
}

fn better_peer(bench: &Bench, file: &Path) -> Option<(&'static str, Timing)> {
    let tdoku = bench.peer("tdoku").map(|run| ("tdoku", run.arg("2").stdin(file).time()));
    let schoku = bench.peer("schoku").map(|run| {
        ("schoku", run.args("-t1 -rM").arg(file).arg(bench.write("solutions.txt", "")).time())
    });
    tdoku.into_iter().chain(schoku).min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds))
}

/// `count` puzzles, going round the set and shuffling each afresh.
fn repeated(source: &Path, count: usize) -> Vec<u8> {
    let text = fs::read_to_string(source).expect("a readable set");
    let mut puzzles: Vec<&str> = text.lines().filter(|line| line.len() == 81).collect();
    let mut random = Pcg64Mcg::seed_from_u64(1);
    puzzles.shuffle(&mut random);
    let mut lines = Vec::with_capacity(count * 82);
    for puzzle in puzzles.iter().cycle().take(count) {
        let (rows, columns) = (shuffled_lines(&mut random), shuffled_lines(&mut random));
        let (down, across) = if random.random() { (9, 1) } else { (1, 9) };
        let mut digits = *b"123456789";
        digits.shuffle(&mut random);
        for cell in 0..81 {
            lines.push(
                match puzzle.as_bytes()[rows[cell / 9] * down + columns[cell % 9] * across] {
                    clue @ b'1'..=b'9' => digits[usize::from(clue - b'1')],
                    _ => b'.',
                },
            );
        }
        lines.push(b'\n');
    }
    lines
}

/// An order of the rows, or of the columns, that keeps the boxes whole.
fn shuffled_lines(random: &mut Pcg64Mcg) -> Vec<usize> {
    let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
    bands.shuffle(random);
    bands.iter_mut().for_each(|band| band.shuffle(random));
    bands.concat()
}
