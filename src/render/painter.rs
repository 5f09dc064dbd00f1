//! Fills a model's composition with what is known of its variables.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::composition::Composition;
use super::picture::{Figure, Picture};
use super::styled::Line;
use super::{layers, pieces, table};
use crate::base::Value;
use crate::model::{Declaration, Model, Var};

/// What is known of one variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Known {
    Code(i64),
    /// It is not set, and has these codes left: there may be just one, or none.
    Among(Vec<i64>),
    Nothing,
}

/// More candidates than this are not worth writing out.
const MOST_CANDIDATES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Unsolved,
    Partial,
    Solved,
}

/// The variables as one picture shows them.
pub(super) struct Knowledge<'a> {
    pub model: &'a Model,
    pub stage: Stage,
    known: &'a dyn Fn(Var) -> Known,
    marked: FxHashSet<Var>,
}

impl Knowledge<'_> {
    /// The values that it may still have, or none if nothing is known.
    pub(super) fn candidates(&self, var: usize) -> SmallVec<[Value; 1]> {
        let domain = &self.model.variables[var].domain;
        match (self.known)(Var(var as u32)) {
            Known::Code(code) => smallvec![domain.value(code)],
            Known::Among(codes) => codes.iter().map(|code| domain.value(*code)).collect(),
            Known::Nothing => SmallVec::new(),
        }
    }

    /// Its candidates, if they are few enough to write out.
    pub(super) fn values(&self, var: usize) -> SmallVec<[Value; 1]> {
        Some(self.candidates(var)).filter(|it| it.len() <= MOST_CANDIDATES).unwrap_or_default()
    }

    /// Its value, if it is set. A last candidate is not yet that.
    pub(super) fn value(&self, var: usize) -> Option<Value> {
        let Known::Code(code) = (self.known)(Var(var as u32)) else { return None };
        Some(self.model.variables[var].domain.value(code))
    }

    /// Whether its domain is wiped out.
    pub(super) fn has_none_left(&self, var: usize) -> bool {
        matches!((self.known)(Var(var as u32)), Known::Among(codes) if codes.is_empty())
    }

    pub(super) fn is_marked(&self, var: usize) -> bool {
        self.marked.contains(&Var(var as u32))
    }
}

/// Draws one model. Making it reads the rules, so keep it for all of the model's solutions.
pub(crate) struct Painter<'a> {
    model: &'a Model,
    composition: Composition<'a>,
}

impl<'a> Painter<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        Self { model, composition: Composition::new(model, model.answers()) }
    }

    /// A painter of just one `var` or `helper`.
    pub(crate) fn of(model: &'a Model, declaration: &'a Declaration) -> Self {
        Self { model, composition: Composition::new(model, [declaration].into_iter()) }
    }

    /// Whether it draws any variable on a board.
    pub(crate) fn has_board(&self) -> bool {
        !self.composition.sheets.is_empty() || self.composition.tiling.is_some()
    }

    pub(crate) fn solution(&self, assignment: &[i64]) -> Picture {
        self.solution_marking(assignment, &[])
    }

    pub(crate) fn solution_marking(&self, assignment: &[i64], marked: &[Var]) -> Picture {
        self.picture(Stage::Solved, &|var| Known::Code(assignment[var.index()]), marked)
    }

    /// The puzzle as it was read: its boards with their clues, its other params and unknowns.
    pub(crate) fn puzzle(&self) -> Picture {
        let mut picture = self.puzzle_marking(&[]);
        let listed = table::summary(self.model, &self.composition);
        picture.figures.extend(listed.figures);
        picture
    }

    /// The boards with their clues, and some variables marked. It is empty if there is no board.
    pub(crate) fn puzzle_marking(&self, marked: &[Var]) -> Picture {
        self.picture(Stage::Unsolved, &|_| Known::Nothing, marked)
    }

    /// A puzzle that is partly solved, with candidates as pencil marks.
    pub(crate) fn paint(&self, known: &dyn Fn(Var) -> Known, marked: &[Var]) -> Picture {
        self.picture(Stage::Partial, known, marked)
    }

    /// Two solutions, with the variables marked in which they differ.
    pub(crate) fn differences(&self, first: &[i64], second: &[i64]) -> Picture {
        let answers = self.model.answers().flat_map(|it| it.variables.clone());
        let differing: Vec<Var> =
            answers.filter(|&var| first[var] != second[var]).map(|var| Var(var as u32)).collect();
        let [mut first, mut second] =
            [first, second].map(|it| self.solution_marking(it, &differing));
        if let ([Figure::Boards(left)], [Figure::Boards(right)]) =
            (&mut first.figures[..], &mut second.figures[..])
            && left.len() == 1
        {
            left.append(right);
        } else {
            first.figures.push(Figure::Text(vec![Line::default()]));
            first.append(second);
        }
        first
    }

    pub(super) fn picture(
        &self,
        stage: Stage,
        known: &dyn Fn(Var) -> Known,
        marked: &[Var],
    ) -> Picture {
        let knowledge =
            Knowledge { model: self.model, stage, known, marked: marked.iter().copied().collect() };
        let (mut figures, mut listed) = (Vec::new(), self.composition.listed.clone());
        for sheet in &self.composition.sheets {
            figures.push(Figure::Boards(vec![layers::paint(sheet, &knowledge)]));
        }
        if let Some(tiling) = &self.composition.tiling {
            match pieces::paint(tiling, &knowledge) {
                Some(drawn) => figures.extend(drawn),
                None => listed.extend(&tiling.declarations),
            }
        }
        if stage != Stage::Unsolved && !listed.is_empty() {
            figures.push(Figure::Text(table::lines(&listed, &knowledge)));
        }
        Picture { figures }
    }
}
