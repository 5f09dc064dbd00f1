//! The tools for setters: minimal sudokus beside tdoku and qqwing, and the others' own times.
//!
//! `tdoku generate N SYMMETRY` is a driver: it fills a grid, and takes out each clue that it can.

use crate::answers::json_lines;
use crate::bench::{Bench, read};
use crate::run::Output;

const SUDOKUS: usize = 500;
const WRONG_GUESS: &str = "cell[0, 1] == 8\n";

pub fn run(bench: &Bench) {
    bench.report.table("Making minimal sudokus", 10.0, |table| {
        for symmetry in ["none", "rotate180"] {
            let is_right = |output: &Output| are_minimal(bench, output, symmetry != "none");
            let ours = bench.solve(&format!("generate sudoku -n {SUDOKUS} --symmetry {symmetry}"));
            let tdoku = bench.peer("tdoku", "tdoku");
            let qqwing = bench.peer("qqwing", "qqwing");
            let peers = [
                tdoku.map(|run| run.args(&format!("generate {SUDOKUS} {symmetry}"))),
                qqwing.map(|run| {
                    run.args(&format!("--generate {SUDOKUS} --symmetry {symmetry} --one-line"))
                }),
            ];
            let work = format!("{SUDOKUS} puzzles, symmetry {symmetry}");
            table.race(&work, ours.check(is_right), peers.map(|run| Some(run?.check(is_right))));
        }
    });
    bench.report.table("Other tools", 10.0, |table| {
        let ours = bench.solve("generate slitherlink --size 10x10").check(|output| {
            let grid = bench.write("grid.txt", &output.stdout);
            bench.solve("slitherlink --count").arg(grid).stdout() == "1\n"
        });
        table.row("generate a 10x10 slitherlink", ours, None);

        let ours = bench.solve("hint --steps --format json");
        let ours = ours
            .arg(bench.project("puzzles/sudoku_hard.puz"))
            .check(|output| json_lines(&output.stdout).any(|line| line["grade"].is_number()));
        table.row("hint every step of a hard sudoku", ours, None);

        let rules =
            bench.write("wrong.puz", read(&bench.project("puzzles/sudoku_hard.puz")) + WRONG_GUESS);
        let ours = bench
            .solve("why --format json")
            .arg(rules)
            .check(|output| json_lines(&output.stdout).any(|line| line["minimal"] == true));
        table.row("why a wrong guess in it fails", ours, None);
    });
}

/// Each puzzle has one solution, and has more without any one clue, or any opposite pair of clues.
/// `solve` is the judge, since the `sudoku` suite holds its verdicts against the peers'.
fn are_minimal(bench: &Bench, output: &Output, in_pairs: bool) -> bool {
    let cells: Vec<u8> = output.stdout.bytes().filter(|b| !b.is_ascii_whitespace()).collect();
    let (mut grids, mut verdicts) = (Vec::new(), Vec::new());
    for puzzle in cells.chunks_exact(81) {
        for removed in (0..81).filter(|&at| puzzle[at] != b'.').map(Some).chain([None]) {
            let is_gone = |at| removed == Some(at) || in_pairs && removed == Some(80 - at);
            grids.extend((0..81).map(|at| if is_gone(at) { b'.' } else { puzzle[at] }));
            grids.push(b'\n');
            verdicts.push(Some(if removed.is_some() { "multiple" } else { "unique" }));
        }
    }
    let judged = bench.solve("sudoku --unique").arg(bench.write("grids.txt", grids)).stdout();
    cells.len() == 81 * SUDOKUS && judged.lines().map(|line| line.rsplit(' ').next()).eq(verdicts)
}
