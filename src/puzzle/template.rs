//! A batch whose entries differ only in their clues, so that it is compiled once.

use rustc_hash::FxHashSet;

use super::{Batch, Entries, Puzzle};
use crate::base::{Diagnostic, Stop, Value};
use crate::compile::CompileOptions;
use crate::data::GridBlock;
use crate::model::{Clue, ClueSlot, Comparison, Model, Origin, Rule};

/// The puzzle that a batch's entries share. Its model has a [`ClueSlot`].
pub struct Template {
    pub puzzle: Puzzle,
    /// The clue that each code of a [`Block`] stands for, from code 1.
    pub clues: Vec<i64>,
    /// The file that the entries are in.
    pub file: String,
}

/// Consecutive entries of a batch that has a [`Template`].
pub struct Block {
    /// For each entry, a code for each cell of the slot: 0 for a blank.
    pub codes: Vec<u8>,
    /// The line on which each entry starts.
    pub lines: Vec<usize>,
    /// The entries that could not be read, by their index in the block.
    pub errors: Vec<(usize, Diagnostic)>,
}

impl Batch {
    /// Compiles the rules without clues, if the entries are grids of numbers that only a `given` reads.
    pub fn template(&self, stop: Stop) -> Option<Template> {
        let Entries::Grids { param, spec, reader } = &self.entries else { return None };
        let (size, values) = spec.size.zip(spec.values.as_ref()).filter(|_| spec.has_codes())?;
        let clues = values.items()?.iter().map(|value| value.as_int()).collect::<Option<_>>()?;
        let mut inputs = self.shared.clone();
        inputs.set(*param, spec.grid_of(&vec![0; size.area()]));
        let slot = Some(self.shared.program.params()[*param].name());
        // If this fails, compiling each entry will say why.
        let puzzle = inputs.compile(CompileOptions { stop, slot }).ok()?;
        // A template keeps one clue for each unknown, so no two cells may share one.
        let cells = &puzzle.model().slot.as_ref()?.cells;
        (FxHashSet::from_iter(cells).len() == cells.len()).then_some(())?;
        Some(Template { puzzle, clues, file: reader.name().into() })
    }

    /// Up to `most` more entries of a batch that has a [template](Self::template).
    pub fn next_block(&mut self, most: usize) -> Option<Block> {
        let Entries::Grids { param, reader, .. } = &mut self.entries else { return None };
        let mut block = GridBlock::default();
        reader.read_block(&mut block, most).then_some(())?;
        let program = &self.shared.program;
        let explained = |(index, error)| (index, program.explain(error, &program.params()[*param]));
        let errors = block.errors.into_iter().map(explained).collect();
        Some(Block { codes: block.codes, lines: block.lines, errors })
    }
}

impl Template {
    pub fn slot(&self) -> &ClueSlot {
        self.puzzle.model().slot.as_ref().expect("a template has a slot")
    }

    /// The code that one entry's clues give each variable.
    pub fn given(&self, codes: &[u8]) -> Vec<Option<i64>> {
        let mut given = vec![None; self.puzzle.model().variables.len()];
        for (cell, clue) in self.filled_cells(codes) {
            given[self.slot().cells[cell].index()] = Some(clue);
        }
        given
    }

    /// The model of one entry, with a rule for each clue.
    pub fn model(&self, codes: &[u8]) -> Model {
        let ClueSlot { rectangle, cells, origin, .. } = self.slot();
        let mut model = Model { slot: None, ..self.puzzle.model().clone() };
        let Model { exprs, variables, rules, .. } = &mut model;
        let givens = self.filled_cells(codes).map(|(cell, clue)| {
            let var = cells[cell];
            let unknown = exprs.variable(var, variables[var.index()].domain.bounds());
            let constant = exprs.constant(clue);
            let clue = Clue { key: rectangle.position(cell).into(), value: Value::from(clue) };
            Rule {
                condition: exprs.compare(Comparison::Equal, unknown, constant),
                origin: Origin { clue: Some(Box::new(clue)), ..origin.clone() },
            }
        });
        rules.splice(0..0, givens.collect::<Vec<_>>());
        model
    }

    fn filled_cells(&self, codes: &[u8]) -> impl Iterator<Item = (usize, i64)> {
        let filled = codes.iter().enumerate().filter(|&(_, &code)| code != 0);
        filled.map(|(cell, &code)| (cell, self.clues[usize::from(code) - 1]))
    }
}
