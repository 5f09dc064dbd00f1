//! The symmetries of a puzzle, and what they are used for.
//!
//! A *literal* is a variable with one of its values, and a solution is a set of literals. A symmetry
//! is a permutation of the literals that maps the rules onto themselves. It may exchange variables
//! with values, as turning a board of queens does.
//!
//! The [`encoding`] draws the model as written as a coloured graph, and [`automorphism`] finds that
//! graph's group. The group then picks one solution of each class ([`orbit`]), lets one solution be
//! counted for its whole class ([`lex_leader`]), and is put into [`words`]. A [`matrix`] that comes
//! with no model is its own graph. Where any one solution will do, [`breaking`] adds rules.

pub(crate) mod automorphism;
pub(crate) mod breaking;
mod encoding;
mod lex_leader;
mod literals;
pub(crate) mod matrix;
mod orbit;
#[cfg(test)]
mod tests;
mod words;

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use self::automorphism::{ColouredGraph, Group, Work};
use self::encoding::{Encoded, Reach, encode};
pub(crate) use self::lex_leader::LexLeader;
use self::literals::Literals;
use crate::base::limits::SYMMETRY_WORK;
use crate::base::{Diagnostic, Span, big_product};
use crate::model::{Model, Var};

/// All the symmetries of a model.
///
/// Values of one variable that no rule tells apart are *twins*. The group moves only the first of
/// each set of them, which stands for the rest.
pub(crate) struct Symmetries {
    literals: Literals,
    graph: ColouredGraph,
    group: Group,
}

/// Why the symmetries are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unsettled {
    /// The caller's limits were reached.
    Halted,
    /// The variables declared here have too many values.
    TooWide(Span),
    /// The rule here is too large to draw.
    TooLarge(Span),
    /// The rule here calls a constraint that does not describe itself, on too many values to try.
    Opaque(Span, &'static str),
    /// The group, or a class of solutions, is too large to sort out.
    TooMuchWork,
}

impl Symmetries {
    /// The symmetries of the rules, and of the objective's having this value.
    pub(crate) fn of(
        model: &Model,
        objective: Option<i64>,
        is_halted: &dyn Fn() -> bool,
    ) -> Result<Self, Unsettled> {
        let allowance = || Work::new(SYMMETRY_WORK.most as u64, is_halted);
        let search = |dead: &[(Var, i64)]| {
            let Encoded { literals, graph, unsupported } =
                encode(model, objective, Reach::All(dead), allowance())?;
            let mut work = allowance();
            let group = graph.automorphisms(&[], &mut work);
            if group.is_complete {
                Ok((Self { literals, graph, group }, unsupported))
            } else {
                Err(work.excuse())
            }
        };
        // Shuffling values that are in no solution is no symmetry worth counting. Whole orbits of
        // them go, so that no other symmetry is lost.
        match search(&[])? {
            (symmetries, unsupported) if unsupported.is_empty() => Ok(symmetries),
            (symmetries, unsupported) => Ok(search(&symmetries.orbits_of(&unsupported))?.0),
        }
    }

    /// The answers' literals that some symmetry takes to one of these, in order.
    fn orbits_of(&self, some: &[u32]) -> Vec<(Var, i64)> {
        let mut orbits = self.group.orbits(self.graph.vertex_count());
        let twins = self.literals.twin_sets().flat_map(|twins| twins.windows(2));
        twins.for_each(|pair| _ = orbits.union(pair[0], pair[1]));
        let met: FxHashSet<u32> = some.iter().map(|&literal| orbits.find(literal)).collect();
        let all = (0..self.literals.answers as u32).filter(|&it| met.contains(&orbits.find(it)));
        all.map(|literal| self.literals.meaning(literal)).collect()
    }

    /// How many there are, the identity among them.
    pub(crate) fn order(&self) -> BigUint {
        let shuffles = self.literals.twin_sets().flat_map(|twins| 2..=twins.len());
        &self.group.order * big_product(shuffles.map(BigUint::from).collect())
    }

    /// Each twin but the first of its set. Every class has a solution with none of them.
    pub(crate) fn later_twins(&self) -> impl Iterator<Item = (Var, i64)> {
        let later = self.literals.twin_sets().flat_map(|twins| &twins[1..]);
        later.map(|&twin| self.literals.meaning(twin))
    }

    pub(crate) fn moves_only_twins(&self) -> bool {
        self.group.order == 1_u32.into()
    }

    /// The same group as it moves some of the literals, numbered as they are listed. `None` if it
    /// takes one of them to a literal that is not listed.
    pub(crate) fn restricted_to(&self, listed: &[(Var, i64)]) -> Option<matrix::Action<'_>> {
        let points = listed.iter().map(|&(var, code)| self.literals.literal(var, code));
        matrix::Action::on(&self.graph, &self.group, points.collect::<Option<_>>()?)
    }
}

impl Work<'_> {
    /// Why it has run out.
    pub(crate) fn excuse(&self) -> Unsettled {
        if self.is_halted() { Unsettled::Halted } else { Unsettled::TooMuchWork }
    }
}

impl Unsettled {
    /// An error that names the line, where one is to blame.
    pub(crate) fn explain(self, model: Option<&Model>) -> Diagnostic {
        let at = |span: Span, message: String| {
            let error = Diagnostic::error(message);
            model.into_iter().fold(error, |error, model| error.at(model.sources.locate(span)))
        };
        let unseen = "`--distinct` cannot see through this rule";
        match self {
            Unsettled::TooWide(span) => {
                at(span, "`--distinct` cannot look for symmetries among so many values".into())
                    .label("these unknowns have too many")
                    .help("narrow their domains")
            }
            Unsettled::TooLarge(span) => at(span, unseen.into())
                .label("this has too many combinations of values")
                .note(SYMMETRY_WORK.message()),
            Unsettled::Opaque(span, name) => at(span, unseen.into())
                .label(format!("`{name}` has too many combinations of values to try them all"))
                .help("give the constraint a `form`, `symmetries`, `automaton` or `lower`"),
            Unsettled::Halted | Unsettled::TooMuchWork => {
                Diagnostic::error(SYMMETRY_WORK.message())
                    .note("the puzzle has too many symmetries for `--distinct` to sort out")
                    .help("fix a part of the answer, which leaves fewer symmetries")
            }
        }
    }
}
