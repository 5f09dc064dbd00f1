//! Data that holds many puzzles, read one at a time.

use std::sync::Arc;

use super::inputs::{Datum, Inputs};
use crate::base::{Diagnostic, Location};
use crate::data::{GridReader, GridSpec, JsonLines};

/// An iterator over the puzzles in a `.jsonl` file, or in a file of several grids.
pub struct Batch {
    /// What all its entries have in common.
    pub shared: Inputs,
    pub entries: Entries,
}

pub enum Entries {
    Objects(JsonLines),
    Grids {
        param: usize,
        spec: GridSpec,
        reader: Box<GridReader>,
    },
    /// Grids whose cells may list candidates, which no template can hold.
    Candidates {
        param: usize,
        reader: Box<GridReader>,
    },
}

/// One puzzle of a batch. A bad one costs only itself.
pub struct Entry {
    /// The value of its key `id`, as JSON text.
    pub id: Option<String>,
    pub location: Option<Location>,
    pub inputs: Result<Inputs, Diagnostic>,
}

impl Iterator for Batch {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let mut inputs = self.shared.clone();
        let (mut id, mut location) = (None, None);
        let filled = match &mut self.entries {
            Entries::Objects(lines) => lines.next()?.and_then(|mut object| {
                (id, location) = (object.id.take(), Some(object.location.clone()));
                inputs.fill(object)
            }),
            Entries::Grids { param, reader, .. } | Entries::Candidates { param, reader } => {
                match reader.next()? {
                    Ok(grid) => {
                        location = Some(grid.location.clone());
                        inputs.data[*param] = Some((Datum::Grid(Arc::new(grid)), false));
                        Ok(())
                    }
                    Err(error) => {
                        Err(inputs.program.explain(error, &inputs.program.params()[*param]))
                    }
                }
            }
        };
        Some(Entry { id, location, inputs: filled.map(|()| inputs) })
    }
}

impl Batch {
    pub(super) fn only_entry(mut self) -> Result<Inputs, Diagnostic> {
        match (self.next(), self.next()) {
            (Some(only), None) => only.inputs,
            (None, _) => Err(Diagnostic::error("the data holds no puzzle")),
            (Some(_), Some(second)) => {
                let error = Diagnostic::error("the data holds several puzzles, but this takes one");
                Err(second.location.into_iter().fold(error, Diagnostic::at))
            }
        }
    }
}
