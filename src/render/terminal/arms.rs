//! Links as the cells see them.

use crate::render::scene::{Board, Link, STEPS, Strand, Stroke};

/// For each cell, the links that leave it by each side.
pub(super) fn arms_of(board: &Board) -> Vec<[Stroke; 4]> {
    let mut arms = vec![[Stroke::default(); 4]; board.cells.len()];
    // Where bridges could cross, the one that is there is drawn last.
    let (drawn, absent): (Vec<&Link>, Vec<&Link>) =
        board.links.iter().partition(|link| link.stroke.is_drawn());
    for link in absent.into_iter().chain(drawn) {
        let [mut cell, end] = link.ends;
        let side = if cell.row == end.row { 1 } else { 2 };
        while cell < end {
            let next = cell.step(STEPS[side].0, STEPS[side].1);
            for (cell, side) in [(cell, side), (next, (side + 2) % 4)] {
                if let Some(index) = board.size.index_of(cell) {
                    arms[index][side] = link.stroke;
                }
            }
            cell = if link.stroke.strand == Strand::Crossed { end } else { next };
        }
    }
    arms
}
