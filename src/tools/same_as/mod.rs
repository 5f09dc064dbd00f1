//! Whether two models have the same solutions, each with the same objective value.
//!
//! A few solutions of each are tried on the other, which finds most differences. Then comes a
//! proof, which does not go through the solutions: no solution of the one breaks any rule of the
//! other. Rules with helpers need only hold for *some* values of them; `witness` sees to those.
//! `objective` turns the values of solutions into one more answer to compare.

mod objective;
mod pairing;
mod premises;
mod sums;
mod witness;

use self::objective::Epigraph;
use self::pairing::Pairing;
use self::premises::Premises;
use self::witness::Component;
use super::answer::Answer;
use super::graft::Graft;
use super::models::{answer_vars, other_than, require, require_on_demand, whole};
use super::{Effort, Trouble};
use crate::engine::Halt;
use crate::engine::learn::Session;
use crate::model::{Expr, Fact, Flat, Model, Sense, Var};

/// How many solutions of each model are tried before the proof.
const SAMPLES: u64 = 24;
/// Past this size, the proof stops gathering witnesses and rules out solutions one by one.
const MOST_WITNESSED_SIZE: usize = 1 << 21;

#[derive(Debug)]
pub(crate) enum Difference {
    Solution(Counterexample),
    /// The solutions are the same, but only one model has an objective, or they pull opposite ways.
    Sense([Option<Sense>; 2]),
    /// A solution of both, as the first model's assignment, and what each makes it worth.
    Value {
        solution: Vec<i64>,
        values: [i64; 2],
    },
}

/// A solution of one model that is none of the other.
#[derive(Debug)]
pub(crate) struct Counterexample {
    /// Which of the two models has it.
    pub owner: usize,
    pub solution: Vec<i64>,
    /// The same as an answer to the other model, or else a variable whose value that one lacks.
    pub translated: Result<Answer, Var>,
}

/// A difference, or `None` if the models are the same.
pub(crate) fn difference(
    models: [&Model; 2],
    effort: &mut Effort,
) -> Result<Option<Difference>, Trouble> {
    difference_after(SAMPLES, models, effort)
}

pub(super) fn difference_after(
    samples: u64,
    models: [&Model; 2],
    effort: &mut Effort,
) -> Result<Option<Difference>, Trouble> {
    let senses = models.map(|model| model.objective.as_ref().map(|it| it.sense));
    let plain = models.map(|model| Model { objective: None, ..model.clone() });
    // A wrong solution says more than a wrong value, so that is sought first.
    if let Some(found) = counterexample(samples, plain.each_ref(), [None; 2], effort)? {
        return Ok(Some(Difference::Solution(found)));
    }
    let Some(epigraphs) = Epigraph::of_both(models) else {
        return Ok((senses[0] != senses[1]).then_some(Difference::Sense(senses)));
    };
    let [first, second] = epigraphs.each_ref();
    let found = counterexample(
        samples,
        [&first.model, &second.model],
        [Some(first), Some(second)],
        effort,
    )?;
    found.map(|found| objective::values_of(found, models, effort)).transpose()
}

fn counterexample(
    samples: u64,
    models: [&Model; 2],
    epigraphs: [Option<&Epigraph>; 2],
    effort: &mut Effort,
) -> Result<Option<Counterexample>, Trouble> {
    let pairings = [Pairing::new(models[0], models[1])?, Pairing::new(models[1], models[0])?];
    let flats = models.map(whole);
    let mut unproved = Vec::new();
    for (owner, pairing) in pairings.iter().enumerate() {
        let mut inclusion = Inclusion {
            owner,
            pairing,
            epigraph: epigraphs[owner],
            other: Session::new(&flats[1 - owner], &[]),
        };
        match inclusion.sample(samples, &flats[owner], effort)? {
            Sampled::Differs(found) => return Ok(Some(found)),
            Sampled::More => unproved.push(inclusion),
            Sampled::All => {}
        }
    }
    for mut inclusion in unproved {
        if let Some(found) = inclusion.prove(effort)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

enum Sampled {
    Differs(Counterexample),
    /// Every solution was tried.
    All,
    More,
}

/// The claim that each solution of one model is a solution of the other.
struct Inclusion<'a> {
    owner: usize,
    pairing: &'a Pairing<'a>,
    /// The first model, if it is one.
    epigraph: Option<&'a Epigraph>,
    other: Session<'a>,
}

impl Inclusion<'_> {
    /// The next solution to test. Of an epigraph, it is one that stands for all those above it.
    fn next(&self, session: &mut Session, effort: &mut Effort) -> Result<Option<Vec<i64>>, Halt> {
        let mut solution = effort.solve(session, &[])?;
        if let Some((epigraph, solution)) = self.epigraph.zip(solution.as_mut()) {
            epigraph.tighten(solution);
        }
        Ok(solution)
    }

    /// A clause against what a solution that passed its test has settled, on these variables.
    fn blocking(&self, solution: &[i64], vars: impl Iterator<Item = Var>) -> Vec<Fact> {
        let mut clause = other_than(solution, vars);
        self.epigraph.inspect(|epigraph| epigraph.widen(&mut clause));
        clause
    }

    /// The other model's assignment for the same solution, helpers included, if it has one.
    fn test(
        &mut self,
        solution: &[i64],
        effort: &mut Effort,
    ) -> Result<Result<Vec<i64>, Counterexample>, Halt> {
        let translated = self.pairing.translate(solution);
        if let Ok(answer) = &translated {
            let facts =
                answer.iter().zip(0..).filter_map(|(it, var)| Some(Fact::equal(Var(var), (*it)?)));
            if let Some(assignment) = effort.solve(&mut self.other, &facts.collect::<Vec<_>>())? {
                return Ok(Ok(assignment));
            }
        }
        let solution = solution[..self.pairing.from.variables.len()].to_vec();
        Ok(Err(Counterexample { owner: self.owner, solution, translated }))
    }

    fn sample(&mut self, samples: u64, flat: &Flat, effort: &mut Effort) -> Result<Sampled, Halt> {
        let mut session = Session::new(flat, &[]);
        for sample in 0..samples {
            let Some(solution) = self.next(&mut session, effort)? else { return Ok(Sampled::All) };
            if let Err(found) = self.test(&solution, effort)? {
                return Ok(Sampled::Differs(found));
            }
            session.add_clause(&self.blocking(&solution, answer_vars(self.pairing.from)));
            if session.conflicts() < 100 * (sample + 1) {
                session.shuffle(sample);
            }
        }
        Ok(Sampled::More)
    }

    /// Asks, claim by claim, for a solution that breaks a rule of the other model. A claim that
    /// has none is added to the session, so each proof may use those before it.
    fn prove(&mut self, effort: &mut Effort) -> Result<Option<Counterexample>, Trouble> {
        let Pairing { from, to, .. } = *self.pairing;
        let (mut graft, own) = Graft::over(from);
        for condition in graft.copy_rules(from, &own)? {
            require(&mut graft.model, condition);
        }
        let (images, mut claims) = self.pairing.images(&mut graft.model.exprs, &own)?;
        let (plain, components) = witness::components_of(to);
        claims.extend(graft.copy(&to.exprs, &plain, &images)?);

        let premises = Premises::of(&graft.model);
        let claims = premises.doubtful(&mut graft.model.exprs, claims);
        // Each obligation is some claims, and for a component the guesses to fall back on.
        let mut obligations = vec![(claims, None)];
        for component in &components {
            let ways = component.guess(self.pairing, &mut graft, &own, &images, &premises)?;
            let guesses: Vec<Expr> =
                ways.iter().map(|way| graft.model.exprs.all(way.clone())).collect();
            obligations.push((ways[0].clone(), Some((component, guesses))));
        }

        let mut doubting = graft.model.clone();
        let mut doubt = |&claim: &Expr| {
            let denial = doubting.exprs.not(claim);
            require_on_demand(&mut doubting, denial)
        };
        let doubts: Vec<Vec<Fact>> =
            obligations.iter().map(|(claims, _)| claims.iter().map(&mut doubt).collect()).collect();
        let flat = whole(&doubting);
        let mut session = Session::new(&flat, &[]);
        for (doubts, (_, component)) in doubts.into_iter().zip(obligations) {
            let mut solution = None;
            for doubt in doubts {
                if solution.is_none() {
                    solution = effort.solve(&mut session, &[doubt])?;
                }
                session.add_clause(&[!doubt]);
            }
            let Some(solution) = solution else { continue };
            let found = match (self.test(&solution, effort)?, component) {
                (Err(found), _) => Some(found),
                (Ok(_), Some((component, guesses))) => {
                    self.refine(component, guesses, &mut graft, &images, effort)?
                }
                (Ok(_), None) => unreachable!("the solution breaks a rule without helpers"),
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Proves a component whose helpers were not guessed, by counterexample-guided refinement (CEGAR):
    /// each solution that the witnesses so far do not serve gives one more, until there is none.
    fn refine(
        &mut self,
        component: &Component,
        mut served: Vec<Expr>,
        graft: &mut Graft,
        images: &[Expr],
        effort: &mut Effort,
    ) -> Result<Option<Counterexample>, Trouble> {
        let premises = graft.model.rules.len();
        let scope: Vec<Var> =
            component.answers.iter().map(|&var| self.pairing.source(var)).collect();
        let mut tries = 1_u64;
        loop {
            for claim in served.drain(..) {
                let denial = graft.model.exprs.not(claim);
                require(&mut graft.model, denial);
            }
            let flat = whole(&graft.model);
            let mut session = Session::new(&flat, &[]);
            let has_room = |graft: &Graft| graft.model.exprs.size() < MOST_WITNESSED_SIZE;
            let is_last = !has_room(graft);
            for _ in 0..if is_last { u64::MAX } else { tries } {
                let Some(solution) = self.next(&mut session, effort)? else {
                    graft.model.rules.truncate(premises);
                    return Ok(None);
                };
                match self.test(&solution, effort)? {
                    Err(found) => return Ok(Some(found)),
                    Ok(witness) if has_room(graft) => {
                        served.push(component.under(&witness, self.pairing.to, graft, images)?);
                    }
                    Ok(_) => {}
                }
                session.add_clause(&self.blocking(&solution, scope.iter().copied()));
            }
            tries *= 2;
        }
    }
}
