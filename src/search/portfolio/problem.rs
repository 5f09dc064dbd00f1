//! A model in each of the forms that engines search, each made when it is first asked for.

use std::sync::OnceLock;

use super::measures::Measures;
use crate::analyse::lower::Lowered;
use crate::analyse::presolve::{Gain, name_run_starts, presolve};
use crate::analyse::symmetry::breaking::{Found, keep_representatives};
use crate::engine::Budget;
use crate::model::{Fact, Flat, Model};
use crate::search::Request;
use crate::search::cover::natural_matrix;

/// Narrows a flat model to the solutions that are sought.
type Restriction<'a> = dyn Fn(&mut Flat) + Sync + 'a;

/// How much has been spent on a flat model. An easy puzzle is over before the later stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::search) enum Stage {
    Flattened,
    Presolved,
    /// Presolved, with what only a long search repays: lex-leader constraints for the symmetries of
    /// the model as written, and more variables to learn about.
    Extended,
}

/// What may be done with solutions that are as good as others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Spares {
    Keep,
    /// They may go if the flat model shows that, after it has been restricted.
    DropDominated,
    /// They may go for any reason. The restriction must not care which is kept.
    Drop,
}

pub(in crate::search) struct Problem<'a> {
    pub model: &'a Model,
    pub request: &'a Request,
    spares: Spares,
    restrict: Option<&'a Restriction<'a>>,
    whole: OnceLock<Flat>,
    /// By stage. `None` stands for the one before.
    stages: [OnceLock<Option<Flat>>; 3],
    /// From the extended stage on, if it has a few symmetries: the model with a streamliner for each.
    pub streamlined: OnceLock<(Flat, Vec<Fact>)>,
    matrix: OnceLock<Option<Lowered>>,
    measures: OnceLock<Measures>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(
        model: &'a Model,
        request: &'a Request,
        spares: Spares,
        restrict: Option<&'a Restriction<'a>>,
    ) -> Self {
        let (whole, stages, streamlined, matrix, measures) = Default::default();
        Self { model, request, spares, restrict, whole, stages, streamlined, matrix, measures }
    }

    /// The same problem for another wording of its model. It must have no restriction.
    pub(crate) fn reworded<'m>(&self, model: &'m Model) -> Problem<'m>
    where
        'a: 'm,
    {
        Problem::new(model, self.request, self.spares, None)
    }

    /// The flat model with all the solutions that are sought.
    pub(crate) fn whole(&self) -> &Flat {
        self.whole.get_or_init(|| self.restricted(self.request.flatten(self.model)))
    }

    fn restricted(&self, mut flat: Flat) -> Flat {
        self.restrict.inspect(|restrict| restrict(&mut flat));
        flat
    }

    /// The flat model of the first stage.
    pub(crate) fn flat(&self) -> &Flat {
        let representatives = || {
            let mut flat = match (self.spares, self.restrict) {
                (Spares::Drop, Some(_)) => self.request.flatten(self.model),
                (Spares::Drop, None) => self.whole().clone(),
                _ => return None,
            };
            keep_representatives(&mut flat).then(|| self.restricted(flat))
        };
        self.stages[0].get_or_init(representatives).as_ref().unwrap_or_else(|| self.whole())
    }

    /// The flat model of the latest stage that has been reached.
    pub(crate) fn latest(&self) -> &Flat {
        self.stages
            .iter()
            .rev()
            .find_map(|stage| stage.get()?.as_ref())
            .unwrap_or_else(|| self.flat())
    }

    /// Reaches a stage, within about `work` nanoseconds where that is a choice.
    pub(crate) fn advance(&self, stage: Stage, work: u64, budget: &Budget) -> Gain {
        let mut gain = Gain::Nothing;
        self.stages[stage as usize].get_or_init(|| {
            (!self.request.plain).then_some(())?;
            let mut flat = self.flat().clone();
            if stage == Stage::Extended {
                let has_leaders = self.use_symmetries(&mut flat, work / 4, budget);
                (name_run_starts(&mut flat) > Gain::Nothing || has_leaders).then_some(())?;
                gain = Gain::Great;
            }
            gain = gain.max(presolve(&mut flat, self.spares != Spares::Keep));
            (gain > Gain::Nothing).then_some(flat)
        });
        gain
    }

    /// Keeps the streamlined model, and adds lex-leader constraints. Says whether it added any.
    fn use_symmetries(&self, flat: &mut Flat, work: u64, budget: &Budget) -> bool {
        // Two ways of choosing among symmetric solutions may together leave none.
        let is_untouched = std::ptr::eq(self.flat(), self.whole()) && self.restrict.is_none();
        if self.spares != Spares::Drop || !is_untouched {
            return false;
        }
        let Some(found) = Found::of(self.model, flat, work, &|| budget.check().is_err()) else {
            return false;
        };
        if let Some((mut streamlined, streamliners)) = found.streamlined(flat) {
            presolve(&mut streamlined, false);
            self.streamlined.get_or_init(|| (streamlined, streamliners));
        }
        found.keep_leaders(self.model, flat)
    }

    /// The matrix, if the model is one by nature. Unless spares may go, its covers and the solutions
    /// correspond.
    pub(crate) fn matrix(&self) -> Option<&Lowered> {
        self.matrix
            .get_or_init(|| natural_matrix(self.whole(), self.spares == Spares::Drop))
            .as_ref()
    }

    pub(crate) fn measures(&self) -> &Measures {
        self.measures.get_or_init(|| Measures::of(self.flat()))
    }
}
