//! What single rules add to a board: clues in the margins, signs, and the sums of cages.

use super::{Sheet, rules};
use crate::base::Position;
use crate::model::{Comparison, Expr, Form, Model, Node};
use crate::render::scene::STEPS;

pub(super) fn draw_margins(model: &Model, sheet: &mut Sheet) {
    let lengths = [sheet.area.size.height, sheet.area.size.width];
    let [mut runs, mut counts] = [(); 2].map(|()| lengths.map(|length| vec![Vec::new(); length]));
    for (condition, _) in model.conjuncts() {
        if let Node::Holds(constraint, scope) = model.exprs.node(condition)
            && let Form::Runs(clue) = constraint.form()
            && let Some((way, index)) = cells_of(model, sheet, scope.iter().copied())
                .and_then(|it| whole_line(&it, lengths))
        {
            let clue = if clue.is_empty() { &[0] } else { clue };
            runs[way][index] = clue.iter().map(usize::to_string).collect();
        } else if let Some((cells, total)) = sum(model, sheet, condition)
            && let Some((way, index)) = whole_line(&cells, lengths)
        {
            counts[way][index] = vec![total.to_string()];
        }
    }
    // A count that is the same for every line is a rule of the genre, not a clue.
    let vary = counts.iter().any(|lines| lines.iter().any(|it| *it != lines[0]));
    for (way, margin) in sheet.board.margins.iter_mut().enumerate() {
        let has_any = |lines: &&Vec<Vec<String>>| lines.iter().any(|it| !it.is_empty());
        let found =
            [Some(&runs[way]), vary.then_some(&counts[way])].into_iter().flatten().find(has_any);
        *margin = found.cloned().unwrap_or_default();
    }
}

/// A sign between each two neighbouring cells of which one must be less.
pub(super) fn draw_signs(model: &Model, sheet: &mut Sheet) {
    for (condition, _) in model.conjuncts() {
        let rising = match model.exprs.node(condition) {
            &Node::Compare(Comparison::Less, small, large) => &[small, large][..],
            Node::Holds(constraint, scope) if constraint.name() == "increasing" => scope,
            _ => continue,
        };
        let are_plain = rising.iter().all(|it| matches!(model.exprs.node(*it), Node::Var(_)));
        let cells = cells_of(model, sheet, rising.iter().copied()).filter(|_| are_plain);
        for pair in cells.iter().flat_map(|cells| cells.windows(2)) {
            if let Some(side) = STEPS.iter().position(|it| pair[1].step(it.0, it.1) == pair[0]) {
                sheet.board.edit_border(pair[1], side, |border| border.sign = Some(side));
            }
        }
    }
}

/// Notes a sum in the first cell of its cage, unless a param has given the cage a clue.
pub(super) fn draw_cage_sums(model: &Model, sheet: &mut Sheet) {
    for (condition, _) in model.conjuncts() {
        let Some((cells, total)) = sum(model, sheet, condition) else { continue };
        let board = &mut sheet.board;
        let is_enclosed = |at: Position, side: usize| {
            board.border(at, side).is_cage
                != cells.binary_search(&at.step(STEPS[side].0, STEPS[side].1)).is_ok()
        };
        let is_bare =
            |at: &Position| board.cell(*at).is_some_and(|it| it.is_caged && it.note.is_none());
        if cells.iter().all(|at| is_bare(at) && (0..4).all(|side| is_enclosed(*at, side)))
            && let Some(first) = board.cell_mut(cells[0])
        {
            first.note = Some(total.to_string());
        }
    }
}

/// The place on the board of each term's variable.
fn cells_of(
    model: &Model,
    sheet: &Sheet,
    terms: impl Iterator<Item = Expr>,
) -> Option<Vec<Position>> {
    let cell = |var| sheet.layers.iter().find_map(|layer| layer.cell_of(var));
    terms.map(|term| Some(sheet.area.local(cell(rules::variable(model, term)?)?))).collect()
}

/// The cells, in reading order, that a condition adds up, and the total that it asks for.
fn sum(model: &Model, sheet: &Sheet, condition: Expr) -> Option<(Vec<Position>, i64)> {
    let &Node::Compare(Comparison::Equal, sum, total) = model.exprs.node(condition) else {
        return None;
    };
    let Node::Linear { terms, offset: 0 } = model.exprs.node(sum) else { return None };
    let total =
        model.exprs.as_constant(total).filter(|_| terms.iter().all(|(scale, _)| *scale == 1))?;
    let mut cells = cells_of(model, sheet, terms.iter().map(|(_, term)| *term))?;
    cells.sort_unstable();
    Some((cells, total))
}

/// Whether the cells are all of a row (0) or a column (1), and which.
fn whole_line(cells: &[Position], [height, width]: [usize; 2]) -> Option<(usize, usize)> {
    let first = cells.first()?;
    if cells.len() == width && cells.iter().all(|it| it.row == first.row) {
        Some((0, first.row as usize))
    } else {
        (cells.len() == height && cells.iter().all(|it| it.column == first.column))
            .then_some((1, first.column as usize))
    }
}
