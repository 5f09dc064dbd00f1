//! Batches of sudokus with a second solution sought, beside the fastest of three specialists.
//!
//! The peers are `schoku`, and the drivers `tdoku` and `sudoku-crate`. A driver calls its library
//! for at most two solutions of each line of its input, and prints `unique`, `multiple` or `none`.
//! The data is `sudoku/SET.txt`.

use std::path::Path;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::answers::completes;
use crate::bench::{Bench, read};
use crate::run::{Entrant, Output};

/// Each set, and how many of its puzzles are about a second's work for the peers.
const SETS: &[(&str, usize)] = &[
    ("easy", 1_000_000),
    ("17_clue", 400_000),
    ("top1465", 120_000),
    ("hardest_11plus", 20_000),
    ("hardest_1106", 12_000),
];

pub fn run(bench: &Bench) {
    let shuffled = |&(set, count)| {
        let source = bench.data(&format!("sudoku/{set}.txt"))?;
        let file = bench.write(&format!("{set}.txt"), repeated(&source, count));
        Some((format!("{set}, {count} puzzles"), file, count))
    };
    let sets: Vec<_> = SETS.iter().filter_map(shuffled).collect();
    bench.report.table("Sudoku batches", 10.0, |table| {
        for (work, file, count) in &sets {
            let is_right = |output: &Output| output.stdout == "unique\n".repeat(*count);
            let driver =
                |name, program| Some(bench.peer(name, program)?.stdin(file).check(is_right));
            let peers = [
                driver("tdoku", "tdoku"),
                schoku(bench, file),
                driver("sudoku crate", "sudoku-crate"),
            ];
            table.race(work, proved(bench, file, 1), peers);
        }
    });
    bench.report.table("Sudoku batches on two threads", 10.0, |table| {
        for (work, file, _) in sets.iter().step_by(SETS.len() - 1) {
            table.race(work, proved(bench, file, 2), [bench.one_thread(proved(bench, file, 1))]);
        }
    });
}

fn proved<'a>(bench: &Bench, file: &'a Path, threads: usize) -> Entrant<'a> {
    let run = bench.solve_on(threads, "sudoku --unique").arg(file);
    run.check(|output| solves(file, output.stdout.lines().map(|line| line.strip_suffix(" unique"))))
}

/// It writes each puzzle, a comma and the solution, and reports those that have several.
fn schoku<'a>(bench: &Bench, file: &'a Path) -> Option<Entrant<'a>> {
    let solutions = bench.write("solutions.txt", "");
    let run = bench.peer("Schoku", "schoku")?.args("-t1 -rM").arg(file).arg(&solutions);
    Some(run.check(move |output| {
        !output.stdout.contains("more than one solution")
            && solves(file, read(&solutions).lines().map(|line| line.get(82..)))
    }))
}

fn solves<'a>(file: &Path, mut solutions: impl Iterator<Item = Option<&'a str>>) -> bool {
    let digits =
        |line: &str| line.bytes().map(|b| b.saturating_sub(b'0').into()).collect::<Vec<_>>();
    read(file).lines().all(|puzzle| {
        let solution = solutions.next().flatten().unwrap_or_default();
        completes(&digits(puzzle), &digits(solution), true)
    })
}

/// `count` puzzles, going round the set and shuffling each afresh.
fn repeated(source: &Path, count: usize) -> Vec<u8> {
    let text = read(source);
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
