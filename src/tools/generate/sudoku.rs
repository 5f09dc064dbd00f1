//! Sets puzzles for rules that are a 9x9 sudoku, on its kernel.
//!
//! A block of puzzles is thinned in step: each round tries to take one more orbit out of every
//! puzzle, which keeps the kernel's lanes full. A puzzle does not depend on its block.

use fearless_simd::Level;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::UniqueClues;
use super::open_puzzle::OpenPuzzle;
use crate::analyse::sudoku::{CELLS, Grid, SudokuBoard};
use crate::base::Value;
use crate::engine::kernels::sudoku::{Batch, Tally};
use crate::model::ones;
use crate::puzzle::Puzzle;
use crate::tools::Effort;

/// A random solution grows from this many random digits, or from fewer if they have none.
const SEEDS: usize = 20;
const SEEDED_NODES: u32 = 200;

pub(super) struct SudokuSetter {
    candidates: Grid,
    digits: Vec<Value>,
    /// For each cell of the param, its cell on the kernel's board.
    cells: Vec<usize>,
}

struct Work<'a> {
    solution: Grid,
    puzzle: Grid,
    orbits: Vec<&'a [usize]>,
    /// By cell of the param.
    is_kept: [bool; CELLS],
}

impl SudokuSetter {
    /// A setter, if the rules are a sudoku with a solution, and each digit may be given anywhere.
    pub(super) fn recognise(frame: &OpenPuzzle, puzzle: &Puzzle) -> Option<Self> {
        let (slot, board) =
            (puzzle.model().slot.as_ref()?, SudokuBoard::recognise(puzzle.model())?);
        let cell_of = |var| board.variables.iter().position(|it| it == var);
        let cells: Vec<usize> = slot.cells.iter().map(cell_of).collect::<Option<_>>()?;
        let values = frame.spec.values.as_ref()?.items()?;
        let may_be_given = |digit: &Value| values.iter().take(1024).any(|it| it == *digit);
        let covers_board = cells.len() == CELLS && (0..CELLS).all(|cell| cells.contains(&cell));
        let mut tally = [Tally::default()];
        Batch::new(Level::new()).solve(
            &[board.candidates],
            1,
            100 * SEEDED_NODES,
            &mut tally,
            |_, _, _| (),
        );
        let fits = covers_board && tally[0].solutions > 0 && board.digits.iter().all(may_be_given);
        fits.then_some(Self { candidates: board.candidates, digits: board.digits, cells })
    }

    /// A puzzle for each source of randomness.
    pub(super) fn drafts(
        &self,
        orbits: &[Vec<usize>],
        rngs: &mut [Pcg64Mcg],
        effort: &Effort,
    ) -> Vec<UniqueClues> {
        let mut kernel = Batch::new(Level::new());
        let solutions = self.random_solutions(&mut kernel, rngs);
        let mut works: Vec<Work> = (solutions.into_iter().zip(rngs))
            .map(|(solution, rng)| {
                let mut orbits: Vec<&[usize]> = orbits.iter().map(Vec::as_slice).collect();
                orbits.shuffle(rng);
                Work { solution, puzzle: solution, orbits, is_kept: [true; CELLS] }
            })
            .collect();
        let budget = effort.budget();
        let rounds = (0..orbits.len()).take_while(|_| budget.check().is_ok());
        let done = rounds.map(|round| self.thin(&mut kernel, &mut works, round)).count();
        let draft = |work: &Work| {
            let digit =
                |&cell: &usize| self.digits[work.solution[cell].trailing_zeros() as usize].clone();
            let full: Vec<Option<Value>> = self.cells.iter().map(digit).map(Some).collect();
            let clues =
                full.iter().zip(work.is_kept).map(|(it, is_kept)| it.clone().filter(|_| is_kept));
            UniqueClues { clues: clues.collect(), full, is_minimal: done == orbits.len() }
        };
        works.iter().map(draft).collect()
    }

    /// Takes an orbit out of each puzzle that stays unique without it.
    fn thin(&self, kernel: &mut Batch, works: &mut [Work], round: usize) {
        // A second solution differs in some cell of the orbit. A cell that can go alone goes, so
        // that the next is tested without it.
        let mut tested: Vec<(usize, Grid)> =
            works.iter().map(|work| work.puzzle).enumerate().collect();
        let mut tallies = Vec::new();
        for member in 0.. {
            tested.retain(|&(at, ref puzzle)| {
                let work = &mut works[at];
                let is_spare = member == work.orbits[round].len();
                if is_spare {
                    work.puzzle = *puzzle;
                    work.orbits[round].iter().for_each(|&cell| work.is_kept[cell] = false);
                }
                !is_spare
            });
            if tested.is_empty() {
                return;
            }
            let cell_of = |at: usize| self.cells[works[at].orbits[round][member]];
            let without_digit = |(at, puzzle): &mut (usize, Grid)| {
                let cell = cell_of(*at);
                puzzle[cell] = self.candidates[cell];
                let mut rivals = *puzzle;
                rivals[cell] &= !works[*at].solution[cell];
                rivals
            };
            let rivals: Vec<Grid> = tested.iter_mut().map(without_digit).collect();
            tallies.resize(tested.len(), Tally::default());
            kernel.solve(&rivals, 1, u32::MAX, &mut tallies, |_, _, _| ());
            let mut tallies = tallies.iter();
            tested.retain(|_| tallies.next().is_some_and(|tally| tally.solutions == 0));
        }
    }

    fn random_solutions(&self, kernel: &mut Batch, rngs: &mut [Pcg64Mcg]) -> Vec<Grid> {
        let mut solutions = vec![None; rngs.len()];
        let mut seeds = SEEDS;
        loop {
            let pending: Vec<usize> =
                (0..rngs.len()).filter(|&at| solutions[at].is_none()).collect();
            if pending.is_empty() {
                return solutions.into_iter().flatten().collect();
            }
            // The kernel guesses low digits first, so it sees them in a random order.
            let starts: Vec<([usize; 9], Grid)> = (pending.iter())
                .map(|&at| {
                    let mut order: [usize; 9] = std::array::from_fn(|digit| digit);
                    order.shuffle(&mut rngs[at]);
                    (order, self.seeded(seeds, &mut rngs[at]))
                })
                .collect();
            let renamed = |grid: &Grid, name: &dyn Fn(usize) -> usize| {
                grid.map(|digits| ones(digits.into()).map(|digit| 1 << name(digit)).sum::<u16>())
            };
            let puzzles: Vec<Grid> =
                starts.iter().map(|(order, grid)| renamed(grid, &|digit| order[digit])).collect();
            kernel.solve(
                &puzzles,
                1,
                if seeds == 0 { u32::MAX } else { SEEDED_NODES },
                &mut vec![Tally::default(); pending.len()],
                |index, _, grid| {
                    let original =
                        |name| starts[index].0.iter().take_while(|&&it| it != name).count();
                    solutions[pending[index]] = Some(renamed(grid, &original));
                },
            );
            seeds = seeds * 3 / 4;
        }
    }

    /// The blank board with some random digits that do not clash.
    fn seeded(&self, seeds: usize, rng: &mut Pcg64Mcg) -> Grid {
        let (mut grid, mut taken) = (self.candidates, [0_u16; 27]);
        for _ in 0..seeds {
            let cell = rng.random_range(0..CELLS);
            let houses = [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3];
            let free = houses.iter().fold(grid[cell], |free, &house| free & !taken[house]);
            let choice = rng.random_range(0..free.count_ones().max(1) as usize);
            if let Some(digit) = ones(free.into()).nth(choice) {
                grid[cell] = 1 << digit;
                houses.iter().for_each(|&house| taken[house] |= 1 << digit);
            }
        }
        grid
    }
}
