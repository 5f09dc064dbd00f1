//! Holds the kernel against a plain backtracker, on every vector level and width.

use fearless_simd::{Level, Simd, dispatch, u16x8, u16x32};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::lanes::{Across, LaneSet};
use super::propagate::{Digits, propagate_by};
use super::wide::{Wide, split};
use super::*;
use crate::engine::{Budget, Halt, Meter};

fn levels() -> Vec<Level> {
    crate::engine::cover::levels().into_iter().map(|(_, level)| level).collect()
}

fn houses_of(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

/// Every solution, in increasing order.
fn backtrack(puzzle: &Grid) -> Vec<Grid> {
    fn extend(puzzle: &Grid, grid: &mut Grid, used: &mut [u16; 27], all: &mut Vec<Grid>) {
        let left = |cell: usize| houses_of(cell).iter().fold(puzzle[cell], |it, &h| it & !used[h]);
        let open = (0..CELLS).filter(|&cell| grid[cell] == 0);
        let Some(cell) = open.min_by_key(|&cell| left(cell).count_ones()) else {
            return all.push(*grid);
        };
        let digits = left(cell);
        for digit in (0..9).map(|digit| 1 << digit).filter(|digit| digits & digit != 0) {
            grid[cell] = digit;
            houses_of(cell).iter().for_each(|&house| used[house] ^= digit);
            extend(puzzle, grid, used, all);
            houses_of(cell).iter().for_each(|&house| used[house] ^= digit);
        }
        grid[cell] = 0;
    }
    let mut all = Vec::new();
    extend(puzzle, &mut [0; CELLS], &mut [0; 27], &mut all);
    all.sort_unstable();
    all
}

/// Part of a full grid, with some pencil marks, and now and then a cell that is wrong.
fn random_puzzle(random: &mut Pcg64Mcg) -> Grid {
    let mut digits: [u16; 9] = std::array::from_fn(|digit| 1 << digit);
    digits.shuffle(random);
    let mut puzzle: Grid =
        std::array::from_fn(|cell| digits[(cell / 9 * 3 + cell / 27 + cell % 9) % 9]);
    let mut cells: Vec<usize> = (0..CELLS).collect();
    cells.shuffle(random);
    for &cell in &cells[..random.random_range(44..54)] {
        puzzle[cell] |=
            if random.random_bool(0.8) { ANY_DIGIT } else { random.random_range(0..512) };
    }
    if random.random_bool(0.3) {
        puzzle[cells[random.random_range(0..50)]] = digits[0];
    }
    puzzle
}

fn random_puzzles(seed: u64, count: usize) -> Vec<Grid> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    (0..count).map(|_| random_puzzle(&mut random)).collect()
}

fn solve_batch(
    level: Level,
    puzzles: &[Grid],
    wanted: u32,
    max_nodes: u32,
) -> Vec<(Tally, Vec<Grid>)> {
    let mut tallies = vec![Tally::default(); puzzles.len()];
    let mut solutions = vec![Vec::new(); puzzles.len()];
    Batch::new(level).solve(puzzles, wanted, max_nodes, &mut tallies, |index, earlier, grid| {
        assert_eq!(earlier as usize, solutions[index].len());
        solutions[index].push(*grid);
    });
    tallies.into_iter().zip(solutions).collect()
}

fn list(level: Level, puzzle: &Grid) -> Vec<Grid> {
    let mut solutions = Vec::new();
    let outcome = Wide::new(level).list(puzzle, &mut Meter::new(&Budget::default()), |grid| {
        solutions.push(*grid);
        Ok(())
    });
    assert_eq!(outcome, Ok(()));
    solutions
}

fn sorted(mut grids: Vec<Grid>) -> Vec<Grid> {
    grids.sort_unstable();
    grids
}

#[test]
fn a_batch_finds_every_solution_once() {
    let puzzles = random_puzzles(1, 80);
    let answers = solve_batch(Level::new(), &puzzles, u32::MAX, u32::MAX);
    for (puzzle, (tally, solutions)) in puzzles.iter().zip(&answers) {
        assert!(tally.finished && tally.solutions as usize == solutions.len());
        assert_eq!(sorted(solutions.clone()), backtrack(puzzle));
    }
    for count in 0..3 {
        assert!(answers.iter().any(|(tally, _)| tally.solutions.min(2) == count));
    }
}

#[test]
fn an_answer_depends_on_neither_its_lane_nor_the_vector_level() {
    let mut puzzles = random_puzzles(2, 40);
    let mut expected = solve_batch(Level::new(), &puzzles, 2, u32::MAX);
    for level in levels() {
        puzzles.rotate_left(7);
        expected.rotate_left(7);
        assert_eq!(solve_batch(level, &puzzles, 2, u32::MAX), expected);
    }
}

#[test]
fn a_puzzle_that_runs_out_of_nodes_is_unfinished() {
    let puzzles = random_puzzles(3, 32);
    let whole = solve_batch(Level::new(), &puzzles, 2, u32::MAX);
    for ((tally, _), (needed, _)) in solve_batch(Level::new(), &puzzles, 2, 3).iter().zip(&whole) {
        assert_eq!((tally.finished, tally.nodes), (needed.nodes <= 3, needed.nodes.min(3)));
    }
}

#[test]
fn one_puzzle_lists_the_same_solutions_in_the_same_order_on_every_level() {
    for (puzzle, level) in random_puzzles(4, 16).iter().zip(levels().into_iter().cycle()) {
        let solutions = list(level, puzzle);
        assert_eq!(solutions, list(Level::new(), puzzle));
        assert_eq!(sorted(solutions), backtrack(puzzle));
    }
}

#[test]
fn the_parts_of_a_split_share_out_the_solutions() {
    for puzzle in random_puzzles(5, 6) {
        let parts = split(Level::new(), &puzzle, 4);
        assert_eq!(sorted(parts.iter().flat_map(backtrack).collect()), backtrack(&puzzle));
    }
}

#[test]
fn the_widest_and_the_narrowest_vectors_propagate_alike() {
    fn swept<S: Simd, V: Digits<S>>(simd: S, puzzles: &[Grid]) -> Vec<u32> {
        let mut cells =
            std::array::from_fn(|cell| Across(std::array::from_fn(|i| puzzles[i][cell])));
        let mut seen = Vec::new();
        for _ in 0..6 {
            let mut cuts = Across::default();
            let verdicts = propagate_by::<S, V>(simd, &mut cells, &mut cuts, LaneSet(u32::MAX));
            seen.extend([verdicts.ended.0, verdicts.solved.0, verdicts.stuck.0]);
            seen.extend(verdicts.stuck.map(|lane| u32::from(cuts.0[lane])));
            seen.extend(cells.iter().flat_map(|cell| cell.0.map(u32::from)));
        }
        seen
    }
    let puzzles = random_puzzles(6, LANES);
    for level in levels() {
        let narrow = dispatch!(level, simd => swept::<_, u16x8<_>>(simd, &puzzles));
        assert_eq!(narrow, dispatch!(level, simd => swept::<_, u16x32<_>>(simd, &puzzles)));
    }
}

#[test]
fn a_contradiction_hidden_in_a_sparse_grid_is_found_in_few_nodes() {
    let clues =
        b".....9.......................2..................9...1.......725..8193............";
    let puzzle = clues.map(|clue| if clue == b'.' { ANY_DIGIT } else { 1 << (clue - b'1') });
    let budget = Budget::default().with_max_nodes(Some(10_000));
    let outcome =
        Wide::new(Level::new()).list(&puzzle, &mut Meter::new(&budget), |_| Err(Halt::Enough));
    assert_eq!(outcome, Ok(()));
}

#[test]
fn clues_are_read_alike_on_every_level() {
    let mut random = Pcg64Mcg::seed_from_u64(7);
    let masks: [u16; 16] = std::array::from_fn(|_| random.random_range(0..512));
    let candidates: Grid = std::array::from_fn(|_| random.random_range(0..512));
    let codes: digits::Digits = std::array::from_fn(|_| random.random_range(0..16));
    let expected: Grid =
        std::array::from_fn(|cell| masks[usize::from(codes[cell])] & candidates[cell]);
    for level in levels() {
        let mut puzzles = [[0; CELLS]];
        digits::read_clues(level, &[codes], &masks, &candidates, &mut puzzles);
        assert_eq!(puzzles, [expected]);
    }
}

#[test]
fn the_check_refuses_whatever_breaks_a_house_or_a_clue() {
    let with_shift = |shift: fn(usize) -> usize| -> Grid {
        std::array::from_fn(|cell| 1 << ((shift(cell / 9) + cell % 9) % 9))
    };
    let (solution, open) = (with_shift(|row| row * 3 + row / 3), [ANY_DIGIT; CELLS]);
    assert!(digits::solves(&solution, &open) && digits::solves(&solution, &solution));
    assert!(!digits::solves(&with_shift(|row| row), &open), "only its boxes are wrong");
    for cell in 0..CELLS {
        let changed = |mut grid: Grid, bits: u16| {
            grid[cell] = bits;
            grid
        };
        assert!(!digits::solves(&solution, &changed(open, !solution[cell])));
        assert!(
            [0, ANY_DIGIT].iter().all(|&bits| !digits::solves(&changed(solution, bits), &open))
        );
        // A swap within a triad keeps its box, and its row or its column.
        for other in [cell / 3 * 3 + (cell + 1) % 3, cell / 27 * 27 + (cell + 9) % 27] {
            let mut swapped = solution;
            swapped.swap(cell, other);
            assert!(!digits::solves(&swapped, &open));
        }
    }
}
