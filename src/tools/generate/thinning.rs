//! Takes the spare clues out of a finished puzzle. It only compiles and solves, so it serves any
//! rules, even those in which a missing clue says something.

use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::open_puzzle::OpenPuzzle;
use super::{Clues, UniqueClues};
use crate::base::Diagnostic;
use crate::tools::{Effort, Trouble};

pub(super) struct Thinner {
    full: Clues,
    /// The solution to keep. Without it, any will do that is the only one.
    solution: Option<Vec<u8>>,
}

impl Thinner {
    pub(super) fn new(
        frame: &OpenPuzzle,
        mut full: Clues,
        orbits: &[Vec<usize>],
        effort: &mut Effort,
    ) -> Result<Self, Trouble> {
        let solution = Some(frame.only_solution(&full, effort)?);
        let given = full.clone();
        for orbit in orbits.iter().filter(|orbit| orbit.iter().any(|&cell| given[cell].is_none())) {
            orbit.iter().for_each(|&cell| full[cell] = None);
        }
        let thinner = Self { full, solution };
        if thinner.full != given && !thinner.is_enough(frame, &thinner.full, effort)? {
            return Err(Diagnostic::error(
                "no symmetric choice of these clues has just their solution",
            )
            .help("give more clues, or leave out `--symmetry`")
            .into());
        }
        Ok(thinner)
    }

    /// For new clues that are known to have one solution, in whole orbits.
    pub(super) fn of_unique(full: Clues) -> Self {
        Self { full, solution: None }
    }

    fn is_enough(
        &self,
        frame: &OpenPuzzle,
        clues: &Clues,
        effort: &mut Effort,
    ) -> Result<bool, Trouble> {
        match frame.only_solution(clues, effort) {
            Ok(solution) => Ok(self.solution.as_ref().is_none_or(|kept| *kept == solution)),
            Err(Trouble::Stopped) => Err(Trouble::Stopped),
            Err(_) => Ok(false),
        }
    }

    pub(super) fn draft(
        &self,
        frame: &OpenPuzzle,
        orbits: &[Vec<usize>],
        rng: &mut Pcg64Mcg,
        effort: &mut Effort,
    ) -> UniqueClues {
        let mut kept: Vec<&Vec<usize>> =
            orbits.iter().filter(|it| self.full[it[0]].is_some()).collect();
        kept.shuffle(rng);
        let mut clues = self.full.clone();
        // Under such rules, losing one clue can make another spare. So it goes round until a
        // whole turn takes none out.
        let (mut next, mut in_vain) = (0, 0);
        while in_vain < kept.len() {
            next %= kept.len();
            let mut fewer = clues.clone();
            kept[next].iter().for_each(|&cell| fewer[cell] = None);
            match self.is_enough(frame, &fewer, effort) {
                Ok(true) => {
                    (clues, in_vain) = (fewer, 0);
                    kept.remove(next);
                }
                Ok(false) => (next, in_vain) = (next + 1, in_vain + 1),
                Err(_) => break,
            }
        }
        UniqueClues { clues, full: self.full.clone(), is_minimal: in_vain >= kept.len() }
    }
}
