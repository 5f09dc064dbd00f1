//! New puzzles with one solution and no spare clue.
//!
//! Each puzzle has a number, and its randomness comes from that and the seed, so threads change
//! nothing.

mod catalogue;
mod difficulty;
mod drawing;
mod frame;
mod setter;
mod sudoku;
mod symmetry;
mod thinning;

use std::ops::{ControlFlow, Range};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashSet;

pub use self::frame::Frame;
pub use self::symmetry::Symmetry;
use self::{catalogue::Catalogue, setter::Setter, sudoku::SudokuSetter, thinning::Thinner};
use super::hint::Level;
use super::{Effort, Trouble};
use crate::base::{Diagnostic, Rectangle, Value};
use crate::compile::CompileError;
use crate::puzzle::{Inputs, Puzzle};
use crate::search::ordered::in_order;

/// How many sudokus are thinned in step.
const BLOCK: u64 = 256;
/// How many solutions may have clues that do not pin them down, for one puzzle.
const MOST_AMBIGUOUS: u32 = 200;
/// After this many repeats in a row, there are taken to be no more puzzles.
const MOST_REPEATS: u32 = 40;

/// A clue or a blank for each cell, in reading order.
pub type Clues = Vec<Option<Value>>;

#[derive(Clone, Debug, Default)]
pub struct Order {
    /// For a grid whose size nothing else settles.
    pub size: Option<Rectangle>,
    pub symmetry: Symmetry,
    pub difficulty: Option<Level>,
    /// Without the sudoku kernel.
    pub plain: bool,
    pub seed: u64,
}

/// A puzzle with one solution.
struct Draft {
    clues: Clues,
    /// The clues before thinning.
    full: Clues,
    is_minimal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Minimal,
    /// Some spare clues were put back, to make it as easy as was asked.
    Eased,
    /// A limit was reached first: it may have spare clues, and was not graded.
    Stopped,
}

pub struct Generated {
    pub clues: Clues,
    pub finish: Finish,
}

enum Method {
    Sudoku(Box<SudokuSetter>),
    FromSolution(Box<Setter>),
    Thinning(Thinner),
}

pub struct Generator {
    pub frame: Frame,
    /// The puzzle that it starts from: a blank grid, or the one to thin.
    pub start: Puzzle,
    order: Order,
    orbits: Vec<Vec<usize>>,
    method: Method,
    effort: Effort,
}

impl Generator {
    pub fn new(inputs: &Inputs, order: Order, mut effort: Effort) -> Result<Self, Trouble> {
        let (frame, given) = Frame::new(inputs, order.size, &effort)?;
        let orbits = order.symmetry.orbits(frame.size)?;
        let start = frame.compile(&given, &effort).map_err(|error| match error {
 CompileError::Invalid(error) => {
   let name = frame.name();
   error.note(format!("only `{name}` is generated; set any other param with `-D NAME=VALUE` or `-D NAME=@FILE`")).into()
 }
 stopped => stopped,
})?;
        let kernel = || SudokuSetter::recognise(&frame, &effort).filter(|_| !order.plain);
        let method = if given.iter().any(Option::is_some) {
            Method::Thinning(Thinner::new(&frame, given, &orbits, &mut effort)?)
        } else if let Some(setter) = kernel() {
            Method::Sudoku(setter.into())
        } else {
            Method::FromSolution(
                Setter::new(Catalogue::new(&frame, start.model(), &effort)?).into(),
            )
        };
        Ok(Self { frame, start, order, orbits, method, effort })
    }

    /// Reports `count` different puzzles, in order, or fewer if it finds no more. A puzzle that a
    /// limit cut short is the last.
    pub fn run(
        &self,
        count: u64,
        threads: usize,
        mut report: impl FnMut(Generated) -> ControlFlow<()>,
    ) -> Result<(), Trouble> {
        let is_batched =
            matches!(self.method, Method::Sudoku(_)) && self.order.difficulty.is_none();
        let block = if is_batched { BLOCK } else { 1 };
        let (mut seen, mut repeats, mut next) = (FxHashSet::default(), 0, 0_u64);
        let mut ending = None;
        while ending.is_none() && (seen.len() as u64) < count {
            let end = next.saturating_add(count - seen.len() as u64);
            let jobs =
                (next..end).step_by(block as usize).map(|first| first..end.min(first + block));
            let threads = threads.min((end - next).div_ceil(block).min(1 << 16) as usize);
            next = end;
            let mut take = |puzzle: Generated| {
                let is_last = puzzle.finish == Finish::Stopped;
                if !seen.insert(fingerprint(&puzzle.clues)) {
                    repeats += 1;
                } else if report(puzzle).is_break() {
                    return ControlFlow::Break(Ok(()));
                } else {
                    repeats = 0;
                }
                match (is_last, repeats) {
                    (true, _) => ControlFlow::Break(Err(Trouble::Stopped)),
                    (_, MOST_REPEATS) => ControlFlow::Break(Ok(())),
                    _ => ControlFlow::Continue(()),
                }
            };
            in_order(
                threads,
                jobs,
                |feed| {
                    while let Some(numbers) = feed.next() {
                        let puzzles = self.puzzles(numbers);
                        let bytes = block as usize * self.frame.size.area() * size_of::<Value>();
                        if feed.send(puzzles, bytes).is_break() {
                            return;
                        }
                    }
                },
                |puzzles| {
                    let flow = match puzzles {
                        Ok(puzzles) => puzzles.into_iter().try_for_each(&mut take),
                        Err(trouble) => ControlFlow::Break(Err(trouble)),
                    };
                    flow.map_break(|end| ending = Some(end))
                },
            );
        }
        ending.unwrap_or(Ok(()))
    }

    fn puzzles(&self, numbers: Range<u64>) -> Result<Vec<Generated>, Trouble> {
        let base = Pcg64Mcg::seed_from_u64(self.order.seed).next_u64();
        let mut rngs: Vec<_> =
            numbers.map(|it| Pcg64Mcg::seed_from_u64(base.wrapping_add(it))).collect();
        let mut effort = self.effort.clone();
        effort.budget().check()?;
        match (&self.method, self.order.difficulty) {
            (_, Some(level)) => Ok(vec![self.graded(level, &mut rngs[0], &mut effort)?]),
            (Method::Sudoku(setter), None) => {
                let drafts = setter.drafts(&self.orbits, &mut rngs, &effort);
                Ok(drafts.into_iter().map(Generated::from).collect())
            }
            (_, None) => Ok(vec![self.draft(&mut rngs[0], &mut effort)?.into()]),
        }
    }

    fn draft(&self, rng: &mut Pcg64Mcg, effort: &mut Effort) -> Result<Draft, Trouble> {
        let setter = match &self.method {
            Method::Thinning(thinner) => {
                return Ok(thinner.draft(&self.frame, &self.orbits, rng, effort));
            }
            Method::Sudoku(setter) => {
                return Ok(setter
                    .drafts(&self.orbits, std::slice::from_mut(rng), effort)
                    .remove(0));
            }
            Method::FromSolution(setter) => setter,
        };
        for tries in 0..MOST_AMBIGUOUS {
            let Some(mut draft) = setter.draft(&self.orbits, tries, rng, effort)? else { continue };
            // The catalogue only sampled how clues combine, so the rules as written have the last word.
            match self.frame.only_solution(&draft.clues, effort) {
                Ok(_) => {}
                Err(Trouble::Stopped) => draft.is_minimal = false,
                Err(_) => continue,
            }
            return Ok(draft);
        }
        Err(Diagnostic::error("even with all its clues, no solution that was tried is the only one")
            .note(format!("{MOST_AMBIGUOUS} random solutions were tried"))
            .help("add a rule or a kind of clue that tells solutions apart, or try a smaller grid or no `--symmetry`")
            .into())
    }
}

impl From<Draft> for Generated {
    fn from(draft: Draft) -> Self {
        let finish = if draft.is_minimal { Finish::Minimal } else { Finish::Stopped };
        Self { clues: draft.clues, finish }
    }
}

/// Two puzzles that share this count as one, which at worst skips a puzzle.
fn fingerprint(clues: &Clues) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(clues)
}
