//! Symmetries of the pattern of clues.

use crate::base::{Diagnostic, Rectangle};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum CluePattern {
    #[default]
    None,
    Rotate180,
    Rotate90,
    /// Left mirrors right.
    Mirror,
    /// Top mirrors bottom.
    Flip,
    Diagonal,
    /// Every turn and mirror that the grid has.
    Full,
}

impl CluePattern {
    /// The sets of cells, by index in reading order, that have clues all or none.
    pub(crate) fn orbits(self, size: Rectangle) -> Result<Vec<Vec<usize>>, Diagnostic> {
        let Rectangle { height, width } = size;
        if matches!(self, CluePattern::Rotate90 | CluePattern::Diagonal) && height != width {
            return Err(format!("this symmetry needs a square grid, not {height}x{width}").into());
        }
        let images = |cell: usize| {
            let (row, column) = (cell / width, cell % width);
            let (other_row, other_column) = (height - 1 - row, width - 1 - column);
            let images = match self {
                CluePattern::None => vec![],
                CluePattern::Rotate180 => vec![(other_row, other_column)],
                CluePattern::Rotate90 => vec![(column, other_row)],
                CluePattern::Mirror => vec![(row, other_column)],
                CluePattern::Flip => vec![(other_row, column)],
                CluePattern::Diagonal => vec![(column, row)],
                CluePattern::Full if height == width => vec![(column, row), (row, other_column)],
                CluePattern::Full => vec![(other_row, column), (row, other_column)],
            };
            images.into_iter().map(|(row, column)| row * width + column)
        };
        let (mut orbits, mut is_taken) = (Vec::new(), vec![false; size.area()]);
        for first in 0..size.area() {
            let (mut orbit, mut pending) = (Vec::new(), vec![first]);
            while let Some(cell) = pending.pop() {
                if !std::mem::replace(&mut is_taken[cell], true) {
                    orbit.push(cell);
                    pending.extend(images(cell));
                }
            }
            orbits.extend((!orbit.is_empty()).then_some(orbit));
        }
        Ok(orbits)
    }
}
