//! Whether two models have the same solutions.
//!
//! A few solutions of each are tried on the other, which finds most differences. Then comes a
//! proof, which does not go through the solutions: no solution of the one breaks any rule of the
//! other. Rules with helpers need only hold for *some* values of them; `witness` sees to those.

mod pairing;
mod premises;
mod sums;
mod witness;

use self::pairing::Pairing;
use self::premises::Premises;
use self::witness::Knot;
use super::answer::Answer;
use super::graft::Graft;
use super::models::{answer_vars, other_than, require, require_on_demand, whole};
use super::{Effort, Trouble};
use crate::engine::Halt;
use crate::engine::learn::Session;
use crate::model::{Expr, Fact, Flat, Model, Var};

/// How many solutions of each model are tried before the proof.
const SAMPLES: u64 = 24;
/// Past this size, the proof stops gathering witnesses and rules out solutions one by one.
const MOST_WITNESSED_SIZE: usize = 1 << 21;

/// A solution of one model that is none of the other.
#[derive(Debug)]
pub struct Difference {
    /// Which of the two models has it.
    pub owner: usize,
    pub solution: Vec<i64>,
    /// The same as an answer to the other model, or else a variable whose value that one lacks.
    pub translated: Result<Answer, Var>,
}

/// A difference, or `None` if the models have the same solutions. They must have no objective.
pub fn difference(models: [&Model; 2], effort: &mut Effort) -> Result<Option<Difference>, Trouble> {
    difference_after(SAMPLES, models, effort)
}

pub(super) fn difference_after(
    samples: u64,
    models: [&Model; 2],
    effort: &mut Effort,
) -> Result<Option<Difference>, Trouble> {
    let pairings = [Pairing::new(models[0], models[1])?, Pairing::new(models[1], models[0])?];
    let flats = models.map(whole);
    let mut unproved = Vec::new();
    for (owner, pairing) in pairings.iter().enumerate() {
        let mut inclusion =
            Inclusion { owner, pairing, other: Session::new(&flats[1 - owner], &[]) };
        match inclusion.sample(samples, &flats[owner], effort)? {
            Sampled::Differs(difference) => return Ok(Some(difference)),
            Sampled::More => unproved.push(inclusion),
            Sampled::All => {}
        }
    }
    for mut inclusion in unproved {
        if let Some(difference) = inclusion.prove(effort)? {
            return Ok(Some(difference));
        }
    }
    Ok(None)
}

enum Sampled {
    Differs(Difference),
    /// Every solution was tried.
    All,
    More,
}

/// The claim that each solution of one model is a solution of the other.
struct Inclusion<'a> {
    owner: usize,
    pairing: &'a Pairing<'a>,
    other: Session<'a>,
}

impl Inclusion<'_> {
    /// The other model's assignment for the same solution, helpers included, if it has one.
    fn test(
        &mut self,
        solution: &[i64],
        effort: &mut Effort,
    ) -> Result<Result<Vec<i64>, Difference>, Halt> {
        let translated = self.pairing.translate(solution);
        if let Ok(answer) = &translated {
            let facts =
                answer.iter().zip(0..).filter_map(|(it, var)| Some(Fact::equal(Var(var), (*it)?)));
            if let Some(assignment) = effort.solve(&mut self.other, &facts.collect::<Vec<_>>())? {
                return Ok(Ok(assignment));
            }
        }
        let solution = solution[..self.pairing.from.variables.len()].to_vec();
        Ok(Err(Difference { owner: self.owner, solution, translated }))
    }

    fn sample(&mut self, samples: u64, flat: &Flat, effort: &mut Effort) -> Result<Sampled, Halt> {
        let mut session = Session::new(flat, &[]);
        for sample in 0..samples {
            let Some(solution) = effort.solve(&mut session, &[])? else { return Ok(Sampled::All) };
            if let Err(difference) = self.test(&solution, effort)? {
                return Ok(Sampled::Differs(difference));
            }
            session.add_clause(&other_than(&solution, answer_vars(self.pairing.from)));
            if session.conflicts() < 100 * (sample + 1) {
                session.shuffle(sample);
            }
        }
        Ok(Sampled::More)
    }

    fn prove(&mut self, effort: &mut Effort) -> Result<Option<Difference>, Trouble> {
        let Pairing { from, to, .. } = *self.pairing;
        let (mut graft, own) = Graft::over(from);
        for condition in graft.copy_rules(from, &own)? {
            require(&mut graft.model, condition);
        }
        let (images, mut claims) = self.pairing.images(&mut graft.model.exprs, &own)?;
        let (plain, knots) = witness::untangle(to);
        claims.extend(graft.copy(&to.exprs, &plain, &images)?);

        let premises = Premises::of(&graft.model);
        let claims = premises.doubtful(&mut graft.model.exprs, claims);
        // Each obligation is some claims, and for a knot the guesses to fall back on.
        let mut obligations = vec![(claims, None)];
        for knot in &knots {
            let ways = knot.guess(self.pairing, &mut graft, &own, &images, &premises)?;
            let guesses: Vec<Expr> =
                ways.iter().map(|way| graft.model.exprs.all(way.clone())).collect();
            obligations.push((ways[0].clone(), Some((knot, guesses))));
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
        for (doubts, (_, knot)) in doubts.into_iter().zip(obligations) {
            let mut solution = None;
            for doubt in doubts {
                if solution.is_none() {
                    solution = effort.solve(&mut session, &[doubt])?;
                }
                session.add_clause(&[!doubt]);
            }
            let Some(solution) = solution else { continue };
            let difference = match (self.test(&solution, effort)?, knot) {
                (Err(difference), _) => Some(difference),
                (Ok(_), Some((knot, guesses))) => {
                    self.refine(knot, guesses, &mut graft, &images, effort)?
                }
                (Ok(_), None) => unreachable!("the solution breaks a rule without helpers"),
            };
            if difference.is_some() {
                return Ok(difference);
            }
        }
        Ok(None)
    }

    /// Proves a knot whose helpers were not guessed. Each solution that the witnesses so far do not
    /// serve gives one more witness, until there is no such solution.
    fn refine(
        &mut self,
        knot: &Knot,
        mut served: Vec<Expr>,
        graft: &mut Graft,
        images: &[Expr],
        effort: &mut Effort,
    ) -> Result<Option<Difference>, Trouble> {
        let premises = graft.model.rules.len();
        let scope: Vec<Var> = knot.answers.iter().map(|&var| self.pairing.source(var)).collect();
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
                let Some(solution) = effort.solve(&mut session, &[])? else {
                    graft.model.rules.truncate(premises);
                    return Ok(None);
                };
                match self.test(&solution, effort)? {
                    Err(difference) => return Ok(Some(difference)),
                    Ok(witness) if has_room(graft) => {
                        served.push(knot.under(&witness, self.pairing.to, graft, images)?);
                    }
                    Ok(_) => {}
                }
                session.add_clause(&other_than(&solution, scope.iter().copied()));
            }
            tries *= 2;
        }
    }
}
