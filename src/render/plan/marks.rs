//! What single rules add to a board: runs and counts in the margins, and signs between cells.

use super::{Layer, Look, Sheet, rules};
use crate::base::Position;
use crate::constraints::sequence::runs::Runs;
use crate::model::{Comparison, Expr, Model, Node};
use crate::render::scene::STEPS;

pub(super) fn draw(model: &Model, sheet: &mut Sheet) {
    let (area, board) = (sheet.area, &mut sheet.board);
    let lengths = [area.size.height, area.size.width];
    let [mut runs, mut counts] = [(); 2].map(|()| lengths.map(|length| vec![Vec::new(); length]));
    for layer in sheet.layers.iter().filter(|layer| layer.cells().is_some()) {
        let cell = |expr: Expr| Some(area.local(layer.cell_of(rules::variable(model, expr)?)?));
        for (condition, _) in model.conjuncts() {
            match *model.exprs.node(condition) {
                Node::Holds(ref constraint, ref scope) => {
                    if let Some(Runs { lengths: clue }) = constraint.downcast()
                        && let Some((way, index)) =
                            whole_line(scope.iter().map(|it| cell(*it)), lengths)
                    {
                        let clue = if clue.is_empty() { &[0] } else { &clue[..] };
                        runs[way][index] = clue.iter().map(usize::to_string).collect();
                    }
                }
                Node::Compare(Comparison::Equal, sum, total) => {
                    if let Node::Linear { terms, offset: 0 } = model.exprs.node(sum)
                        && let Some(total) = model.exprs.as_constant(total)
                        && let Some((way, index)) =
                            whole_line(terms.iter().map(|it| cell(it.1)), lengths)
                    {
                        counts[way][index] = vec![total.to_string()];
                    }
                }
                Node::Compare(Comparison::Less, small, large)
                    if are_plain(model, layer, [small, large]) =>
                {
                    let ends = cell(small).zip(cell(large));
                    let side = |(small, large): (Position, Position)| {
                        STEPS.iter().position(|it| large.step(it.0, it.1) == small)
                    };
                    if let Some(((_, large), side)) = ends.zip(ends.and_then(side)) {
                        board.edit_border(large, side, |border| border.sign = Some(side));
                    }
                }
                _ => {}
            }
        }
    }
    // A count that is the same for every line is a rule of the genre, not a clue.
    let vary = counts.iter().any(|lines| lines.iter().any(|it| *it != lines[0]));
    for (way, margin) in board.margins.iter_mut().enumerate() {
        let has_any = |lines: &&Vec<Vec<String>>| lines.iter().any(|it| !it.is_empty());
        let found =
            [Some(&runs[way]), vary.then_some(&counts[way])].into_iter().flatten().find(has_any);
        *margin = found.cloned().unwrap_or_default();
    }
}

fn are_plain(model: &Model, layer: &Layer, exprs: [Expr; 2]) -> bool {
    matches!(layer.look, Look::Values(_))
        && exprs.iter().all(|it| matches!(model.exprs.node(*it), Node::Var(_)))
}

/// Whether the cells are all of a row (0) or a column (1), and which.
fn whole_line(
    cells: impl Iterator<Item = Option<Position>>,
    [height, width]: [usize; 2],
) -> Option<(usize, usize)> {
    let cells: Vec<Position> = cells.collect::<Option<_>>()?;
    let first = cells.first()?;
    if cells.len() == width && cells.iter().all(|it| it.row == first.row) {
        Some((0, first.row as usize))
    } else {
        (cells.len() == height && cells.iter().all(|it| it.column == first.column))
            .then_some((1, first.column as usize))
    }
}
