//! A model in each of the forms that engines search, each made when it is first asked for.

use std::sync::OnceLock;

use super::measures::Measures;
use crate::analyse::lower::Lowered;
use crate::analyse::symmetry::breaking::keep_representatives;
use crate::model::{Flat, Model};
use crate::search::Request;
use crate::search::cover::natural_matrix;

/// Narrows a flat model to the solutions that are sought.
type Restriction<'a> = dyn Fn(&mut Flat) + Sync + 'a;

pub(in crate::search) struct Problem<'a> {
    pub model: &'a Model,
    pub request: &'a Request,
    /// Whether a solution may be dropped if a symmetric one is kept.
    breaks_symmetry: bool,
    restrict: &'a Restriction<'a>,
    flat: OnceLock<Flat>,
    whole: OnceLock<Flat>,
    matrix: OnceLock<Option<Lowered>>,
    measures: OnceLock<Measures>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(
        model: &'a Model,
        request: &'a Request,
        breaks_symmetry: bool,
        restrict: &'a Restriction<'a>,
    ) -> Self {
        let (flat, whole, matrix, measures) = Default::default();
        Self { model, request, breaks_symmetry, restrict, flat, whole, matrix, measures }
    }

    pub(crate) fn flat(&self) -> &Flat {
        self.flat.get_or_init(|| self.flatten(self.breaks_symmetry))
    }

    /// The flat model with all of its solutions.
    pub(crate) fn whole(&self) -> &Flat {
        match self.breaks_symmetry {
            true => self.whole.get_or_init(|| self.flatten(false)),
            false => self.flat(),
        }
    }

    fn flatten(&self, breaks_symmetry: bool) -> Flat {
        let mut flat = self.request.flatten(self.model);
        if breaks_symmetry {
            keep_representatives(&mut flat);
        }
        (self.restrict)(&mut flat);
        flat
    }

    /// The matrix, if the model is one by nature. Its covers and the solutions correspond.
    pub(crate) fn matrix(&self) -> Option<&Lowered> {
        // Rules against symmetry would be in the way of a matrix.
        self.matrix.get_or_init(|| natural_matrix(self.whole())).as_ref()
    }

    pub(crate) fn measures(&self) -> &Measures {
        self.measures.get_or_init(|| Measures::of(self.flat()))
    }
}
