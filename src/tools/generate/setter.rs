//! Sets a puzzle for any rules whose clues follow from a solution: picks a random solution, writes
//! down all its clues, and takes out those that are not needed to rule out every other.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use rand_pcg::Pcg64Mcg;

use super::catalogue::Catalogue;
use super::{Clues, UniqueClues};
use crate::base::Value;
use crate::engine::learn::Session;
use crate::model::{Evaluation, Expr, Fact, Flat, Snapshot};
use crate::tools::effort::Verdict;
use crate::tools::models::{answer_vars, other_than, require_on_demand, whole};
use crate::tools::{Effort, Trouble};

/// How often a solution may give way to another that its clues cannot tell from it.
const MOST_RIVALS: usize = 8;
/// How many nodes, beyond a few descents, a search is worth before another start is tried.
const NODES: u64 = 1000;

pub(super) struct Setter {
    catalogue: Catalogue,
    flat: Flat,
}

/// For each orbit that a puzzle keeps, one of its cells, and a second solution that the puzzle
/// should have without it.
pub(super) struct Rivals {
    pub solution: Vec<i64>,
    pub without: Vec<(usize, Vec<i64>)>,
}

/// The clues of one orbit, and what they say together.
type Group = Vec<(usize, Value, Expr)>;

impl Setter {
    pub(super) fn new(catalogue: Catalogue) -> Self {
        Self { flat: whole(&catalogue.model), catalogue }
    }

    /// A puzzle, or `None` if even all the clues of the chosen solution may leave another. Some
    /// starts lead to a very long search, so it gives up early at first, and later as `tries` grows.
    pub(super) fn draft(
        &self,
        orbits: &[Vec<usize>],
        tries: u32,
        rng: &mut Pcg64Mcg,
        effort: &mut Effort,
    ) -> Result<Option<(UniqueClues, Rivals)>, Trouble> {
        let nodes = (NODES + 3 * self.flat.variables.len() as u64) << (tries / 4).min(24);
        let Some(mut solution) = self.random_solution(nodes, rng, effort)? else { return Ok(None) };
        let mut most = 0;
        for _ in 0..MOST_RIVALS {
            let mut groups = self.clues_of(&solution, orbits, rng);
            if groups.len() <= most {
                break;
            }
            most = groups.len();
            groups.shuffle(rng);
            let mut model = self.catalogue.model.clone();
            let selectors: Vec<Fact> = (groups.iter())
                .map(|group| {
                    let condition = model.exprs.all(group.iter().map(|clue| clue.2));
                    require_on_demand(&mut model, condition)
                })
                .collect();
            let flat = whole(&model);
            let mut session = Session::new(&flat, &[]);
            session.add_clause(&other_than(&solution, answer_vars(&model)));
            match effort.attempt(&mut session, &selectors, 2 * nodes)? {
                // It has all these clues, and perhaps more.
                Verdict::Solved(rival) => solution = rival,
                Verdict::Refuted => {
                    let (draft, without) = self.thin(&groups, &selectors, session, effort);
                    return Ok(Some((draft, Rivals { solution, without })));
                }
                Verdict::Unknown => break,
            }
        }
        Ok(None)
    }

    /// A solution with as many of some random values as can be had. Left to itself the solver
    /// would find a dull one, such as a loop around one cell.
    fn random_solution(
        &self,
        nodes: u64,
        rng: &mut Pcg64Mcg,
        effort: &mut Effort,
    ) -> Result<Option<Vec<i64>>, Trouble> {
        let flat = &self.flat;
        let mut wishes: Vec<Fact> = answer_vars(&self.catalogue.model)
            .map(|var| Fact::equal(var, rng.random_range(flat.min(var)..=flat.max(var))))
            .collect();
        wishes.shuffle(rng);
        wishes.truncate(wishes.len().div_ceil(2));
        let mut session = Session::new(flat, &[]);
        session.shuffle(rng.next_u64());
        loop {
            match effort.attempt(&mut session, &wishes, nodes)? {
                Verdict::Solved(solution) => return Ok(Some(solution)),
                Verdict::Refuted => {
                    wishes.remove(*session.core().last().ok_or(Trouble::NoSolution)?);
                }
                Verdict::Unknown if wishes.is_empty() => return Ok(None),
                Verdict::Unknown => {
                    wishes.truncate(wishes.len() / 2);
                    session.shuffle(rng.next_u64());
                }
            }
        }
    }

    /// A clue for each cell of the orbits in which every cell has one.
    fn clues_of(&self, solution: &[i64], orbits: &[Vec<usize>], rng: &mut Pcg64Mcg) -> Vec<Group> {
        let mut evaluation = Evaluation::default();
        evaluation.run(&self.catalogue.model.exprs, solution);
        let mut clue = |&cell: &usize| {
            let clues = self.catalogue.clues[cell].iter();
            let true_ones: Vec<_> = clues.filter(|it| evaluation.value(it.1) != 0).collect();
            true_ones.choose(rng).map(|(value, condition)| (cell, value.clone(), *condition))
        };
        orbits.iter().filter_map(|orbit| orbit.iter().map(&mut clue).collect()).collect()
    }

    /// Takes out groups, the last first. The session has just refuted a rival under all of them.
    ///
    /// Invariant: the kept groups leave no rival, and `core` is some of them that suffice.
    fn thin(
        &self,
        groups: &[Group],
        selectors: &[Fact],
        mut session: Session,
        effort: &mut Effort,
    ) -> (UniqueClues, Vec<(usize, Vec<i64>)>) {
        let mut is_kept = vec![true; groups.len()];
        let mut core = session.core().to_vec();
        let (mut is_minimal, mut rivals) = (true, Vec::new());
        for tested in (0..groups.len()).rev() {
            // The latest refutation may have done without it.
            if core.contains(&tested) {
                let mut assumptions = selectors[..=tested].to_vec();
                assumptions[tested] = !selectors[tested];
                match effort.solve(&mut session, &assumptions) {
                    Ok(Some(mut rival)) => {
                        rival.truncate(self.flat.written);
                        rivals.push((groups[tested][0].0, rival));
                        session.add_clause(&[selectors[tested]]);
                        continue;
                    }
                    Ok(None) => core = session.core().to_vec(),
                    Err(_) => {
                        is_minimal = false;
                        break;
                    }
                }
            }
            is_kept[tested] = false;
            session.add_clause(&[!selectors[tested]]);
        }
        let mut full: Clues = vec![None; self.catalogue.clues.len()];
        let mut clues = full.clone();
        for (group, is_kept) in groups.iter().zip(is_kept) {
            for (cell, value, _) in group {
                full[*cell] = Some(value.clone());
                clues[*cell] = is_kept.then(|| value.clone());
            }
        }
        (UniqueClues { clues, full, is_minimal }, rivals)
    }
}
