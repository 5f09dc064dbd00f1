//! New puzzles with one solution and no spare clue.
//!
//! Each puzzle has a number, and its randomness comes from that and the seed, so threads change
//! nothing.

mod catalogue;
pub(super) mod difficulty;
mod drawing;
mod open_puzzle;
mod setter;
mod sudoku;
mod symmetry;
mod thinning;

use std::ops::{ControlFlow, Range};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashSet;

use self::catalogue::{Catalogue, changed_declaration};
pub(crate) use self::open_puzzle::OpenPuzzle;
use self::setter::{Rivals, Setter};
pub(crate) use self::symmetry::CluePattern;
use self::{sudoku::SudokuSetter, thinning::Thinner};
use super::fingerprint::Fingerprint;
use super::hint::Difficulty;
use super::models::json_of;
use super::{Effort, Trouble};
use crate::base::{Diagnostic, Rectangle, Value};
use crate::compile::CompileError;
use crate::model::Evaluation;
use crate::puzzle::{Inputs, Puzzle};
use crate::search::ordered::in_order;

/// How many sudokus are thinned in step.
const BLOCK: u64 = 256;
/// How many solutions may have clues that do not pin them down, for one puzzle.
const MOST_AMBIGUOUS: u32 = 200;
/// After this many repeats in a row, there are taken to be no more puzzles.
const MOST_REPEATS: u32 = 40;

/// A clue or a blank for each cell, in reading specification.
pub(crate) type Clues = Vec<Option<Value>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Specification {
    /// For a grid whose size nothing else settles.
    pub size: Option<Rectangle>,
    pub symmetry: CluePattern,
    pub difficulty: Option<Difficulty>,
    /// Without the sudoku kernel.
    pub plain: bool,
    pub seed: u64,
}

/// A puzzle with one solution.
struct UniqueClues {
    clues: Clues,
    /// The clues before thinning.
    full: Clues,
    is_minimal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    Minimal,
    /// Some spare clues were put back, to make it as easy as was asked.
    Eased,
    /// A limit was reached first: it may have spare clues, and was not graded.
    Stopped,
}

pub(crate) struct Generated {
    pub clues: Clues,
    pub finish: Finish,
}

enum Maker {
    Sudoku(Box<SudokuSetter>),
    FromSolution(Box<Setter>),
    Thinning(Thinner),
}

pub(crate) struct Generator {
    pub frame: OpenPuzzle,
    /// The puzzle that it starts from: a blank grid, or the one to thin.
    pub start: Puzzle,
    specification: Specification,
    orbits: Vec<Vec<usize>>,
    maker: Maker,
    /// Whether each clue only gives one unknown its value, so that clues cannot work together.
    are_clues_givens: bool,
    effort: Effort,
}

impl Generator {
    pub(crate) fn new(
        inputs: &Inputs,
        specification: Specification,
        mut effort: Effort,
    ) -> Result<Self, Trouble> {
        let (frame, given) = OpenPuzzle::new(inputs, specification.size, &effort)?;
        let orbits = specification.symmetry.orbits(frame.size)?;
        let advice = format!(
            "only `{}` is generated; set any other param with `-D NAME=VALUE` or `-D NAME=@FILE`",
            frame.name()
        );
        let start = frame.compile(&given, &effort).map_err(|error| match error {
            CompileError::Invalid(error) => error.note(advice).into(),
            stopped => stopped,
        })?;
        let with_slot = frame.with_slot(&effort);
        let kernel = || {
            SudokuSetter::recognise(&frame, with_slot.as_ref().filter(|_| !specification.plain)?)
        };
        let maker = if given.iter().any(Option::is_some) {
            Maker::Thinning(Thinner::new(&frame, given, &orbits, &mut effort)?)
        } else if let Some(setter) = kernel() {
            Maker::Sudoku(setter.into())
        } else {
            Maker::FromSolution(Setter::new(Catalogue::new(&frame, start.model(), &effort)?).into())
        };
        Ok(Self {
            frame,
            start,
            specification,
            orbits,
            maker,
            are_clues_givens: with_slot.is_some(),
            effort,
        })
    }

    /// Reports `count` different puzzles, in order, or fewer if it finds no more. A puzzle that a
    /// limit cut short is the last.
    pub(crate) fn run(
        &self,
        count: u64,
        threads: usize,
        mut report: impl FnMut(Generated) -> ControlFlow<()>,
    ) -> Result<(), Trouble> {
        let is_batched =
            matches!(self.maker, Maker::Sudoku(_)) && self.specification.difficulty.is_none();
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
        let base = Pcg64Mcg::seed_from_u64(self.specification.seed).next_u64();
        let mut rngs: Vec<_> =
            numbers.map(|it| Pcg64Mcg::seed_from_u64(base.wrapping_add(it))).collect();
        let mut effort = self.effort.clone();
        effort.budget().check()?;
        match (&self.maker, self.specification.difficulty) {
            (_, Some(level)) => Ok(vec![self.graded(level, &mut rngs[0], &mut effort)?]),
            (Maker::Sudoku(setter), None) => {
                let drafts = setter.drafts(&self.orbits, &mut rngs, &effort);
                Ok(drafts.into_iter().map(Generated::from).collect())
            }
            (_, None) => Ok(vec![self.draft(&mut rngs[0], &mut effort)?.into()]),
        }
    }

    fn draft(&self, rng: &mut Pcg64Mcg, effort: &mut Effort) -> Result<UniqueClues, Trouble> {
        let setter = match &self.maker {
            Maker::Thinning(thinner) => {
                return Ok(thinner.draft(&self.frame, &self.orbits, rng, effort));
            }
            Maker::Sudoku(setter) => {
                return Ok(setter
                    .drafts(&self.orbits, std::slice::from_mut(rng), effort)
                    .remove(0));
            }
            Maker::FromSolution(setter) => setter,
        };
        for tries in 0..MOST_AMBIGUOUS {
            let Some((mut draft, rivals)) = setter.draft(&self.orbits, tries, rng, effort)? else {
                continue;
            };
            // The catalogue only sampled how clues combine, so the rules as written have the last word.
            let has_no_spare = self.frame.only_solution(&draft.clues, effort).and_then(|_| {
                Ok(!draft.is_minimal
                    || self.are_clues_givens
                    || self.needs_each_orbit(&draft.clues, &rivals, effort)?)
            });
            match has_no_spare {
                Ok(true) => {}
                Ok(false) => {
                    let thinned = Thinner::of_unique(draft.clues).draft(
                        &self.frame,
                        &self.orbits,
                        rng,
                        effort,
                    );
                    draft = UniqueClues { full: draft.full, ..thinned };
                }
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

    /// Whether the rivals prove that no orbit is spare. That takes no search: without each, the
    /// rules as written must allow both the solution and its rival.
    fn needs_each_orbit(
        &self,
        clues: &Clues,
        rivals: &Rivals,
        effort: &Effort,
    ) -> Result<bool, Trouble> {
        let mut evaluation = Evaluation::default();
        for (cell, rival) in &rivals.without {
            let mut fewer = clues.clone();
            let orbit = self.orbits.iter().filter(|orbit| orbit[0] == *cell).flatten();
            orbit.for_each(|&cell| fewer[cell] = None);
            let puzzle = match self.frame.compile(&fewer, effort) {
                Err(CompileError::Invalid(_)) => continue,
                compiled => compiled?,
            };
            let model = puzzle.model();
            let mut allows = |it: &[i64]| model.broken_rules(it, &mut evaluation).next().is_none();
            let is_alike = model.objective.is_none()
                && changed_declaration(self.start.model(), model).is_none();
            if !(is_alike && allows(&rivals.solution) && allows(rival)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl From<UniqueClues> for Generated {
    fn from(draft: UniqueClues) -> Self {
        let finish = if draft.is_minimal { Finish::Minimal } else { Finish::Stopped };
        Self { clues: draft.clues, finish }
    }
}

/// Two puzzles that share this count as one, which at worst skips a puzzle.
fn fingerprint(clues: &Clues) -> u64 {
    let mut fingerprint = Fingerprint::default();
    for clue in clues {
        match clue.as_ref().map(|clue| clue.as_int().ok_or(clue)) {
            None => fingerprint.text(""),
            Some(Ok(number)) => fingerprint.text(itoa::Buffer::new().format(number)),
            Some(Err(other)) => fingerprint.text(&json_of(other)),
        }
    }
    fingerprint.finish()
}
