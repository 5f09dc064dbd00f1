//! Meets a difficulty by setting puzzles until one has that grade.

use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::{Clues, Finish, Generated, Generator, Maker, UniqueClues};
use crate::base::Diagnostic;
use crate::tools::hint::{self, Difficulty, Ending, Grade};
use crate::tools::models::best_only;
use crate::tools::{Effort, Trouble};

/// How many puzzles are graded for one of a difficulty; and how many if they are too hard, since
/// clues can then be put back.
pub(crate) const MOST_GRADED: u32 = 400;
const MOST_TOO_HARD: u32 = 12;

impl Generator {
    /// The grade, or that of the first steps if they are already harder than `level`.
    fn grade(
        &self,
        clues: &Clues,
        level: Difficulty,
        effort: &mut Effort,
    ) -> Result<Difficulty, Trouble> {
        let puzzle = self.frame.compile(clues, effort)?;
        let model = best_only(puzzle.model(), effort)?;
        let path = hint::path(&model, effort, |step| Difficulty::of(step.cost()) <= level)?;
        if path.ending == Ending::Stopped {
            Err(Trouble::Stopped)
        } else {
            Ok(Grade::of(&path.steps).level())
        }
    }

    pub(super) fn graded(
        &self,
        wanted: Difficulty,
        rng: &mut Pcg64Mcg,
        effort: &mut Effort,
    ) -> Result<Generated, Trouble> {
        let (mut hardest, mut too_hard) = (Difficulty::Easy, 0);
        for _ in 0..MOST_GRADED {
            let draft = self.draft(rng, effort)?;
            let stopped =
                |draft: UniqueClues| Generated { clues: draft.clues, finish: Finish::Stopped };
            let level = match self.grade(&draft.clues, wanted, effort) {
                Err(Trouble::Stopped) => return Ok(stopped(draft)),
                level => level?,
            };
            if level == wanted {
                return Ok(draft.into());
            }
            hardest = hardest.max(level);
            too_hard += u32::from(level > wanted);
            let is_quick = matches!(self.maker, Maker::Sudoku(_));
            if level > wanted && too_hard >= MOST_TOO_HARD && !is_quick {
                match self.eased(&draft, wanted, rng, effort) {
                    Ok(Some(clues)) => return Ok(Generated { clues, finish: Finish::Eased }),
                    Ok(None) => {}
                    Err(Trouble::Stopped) => return Ok(stopped(draft)),
                    Err(trouble) => return Err(trouble),
                }
            }
        }
        let error =
            Diagnostic::error(format!("none of {MOST_GRADED} puzzles was {}", wanted.name()));
        Err(match hardest < wanted {
            true => error.note(format!("the hardest was {}", hardest.name())),
            false => error.help("try another difficulty, or another size"),
        }
        .into())
    }

    /// Puts back as few orbits, in a random order, as bring a puzzle down to a level.
    fn eased(
        &self,
        draft: &UniqueClues,
        wanted: Difficulty,
        rng: &mut Pcg64Mcg,
        effort: &mut Effort,
    ) -> Result<Option<Clues>, Trouble> {
        let mut spare: Vec<&Vec<usize>> =
            self.orbits.iter().filter(|it| draft.clues[it[0]] != draft.full[it[0]]).collect();
        spare.shuffle(rng);
        let (mut too_few, mut enough, mut best) = (0, spare.len() + 1, None);
        while too_few + 1 < enough {
            let (count, mut clues) = (usize::midpoint(too_few, enough), draft.clues.clone());
            spare[..count]
                .iter()
                .copied()
                .flatten()
                .for_each(|&cell| clues[cell] = draft.full[cell].clone());
            match self.grade(&clues, wanted, effort) {
                Ok(level) if level <= wanted => {
                    enough = count;
                    best = if level == wanted { Some(clues) } else { best };
                }
                Err(Trouble::Stopped) => return Err(Trouble::Stopped),
                _ => too_few = count,
            }
        }
        let is_unique = |clues: &Clues| self.frame.only_solution(clues, effort).is_ok();
        Ok(best.filter(is_unique))
    }
}
