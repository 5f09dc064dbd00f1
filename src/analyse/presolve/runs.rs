//! Gives each run of a line a variable for its start.
//!
//! The line's own propagator explains itself by cells alone. Where a search is long, what it needs to
//! learn is where the runs lie, and without a name for that its clauses are exponentially many.

use super::Gain;
use crate::model::{Fact, Flat, Form, Posted, View};

/// All the lines together may take this many clauses.
const MOST_CLAUSES: usize = 1 << 20;

pub(crate) fn name_run_starts(flat: &mut Flat) -> Gain {
    let line = |posted: &Posted| {
        let Form::Runs(lengths) = posted.certain_form() else { return None };
        let cells: Vec<Fact> = posted.scope.iter().map(View::as_fact).collect::<Option<_>>()?;
        let slack = lengths
            .iter()
            .try_fold(cells.len() + 1, |left, length| left.checked_sub(*length)?.checked_sub(1))?;
        (!lengths.is_empty()).then(|| (cells, lengths.to_vec(), slack, posted.rule))
    };
    let lines: Vec<(Vec<Fact>, Vec<usize>, usize, u32)> =
        flat.constraints.iter().filter_map(line).collect();
    let clauses: usize = lines
        .iter()
        .map(|(cells, lengths, slack, _)| cells.len() + 3 * lengths.len() * slack)
        .sum();
    if lines.is_empty() || clauses > MOST_CLAUSES {
        return Gain::Nothing;
    }
    let role = flat.role_of_new_variables();
    for (cells, lengths, slack, rule) in lines {
        let (mut first, mut before) = (0, None);
        for length in lengths.into_iter().map(|length| length as i64) {
            let start = flat.add_variable(first, first + slack as i64, role);
            for (at, &cell) in (0..).zip(&cells) {
                let is_over =
                    before.map_or(Fact::TRUE, |(it, length)| Fact::at_most(it, at - length));
                flat.add_clause(
                    [Fact::at_least(start, at + 1), Fact::at_most(start, at - length), cell],
                    rule,
                );
                flat.add_clause([!is_over, Fact::at_most(start, at), !cell], rule);
                if let Some((earlier, length)) = before {
                    flat.add_clause(
                        [Fact::below(earlier, at), Fact::at_least(start, at + length + 1)],
                        rule,
                    );
                }
            }
            (first, before) = (first + length + 1, Some((start, length)));
        }
        for ((at, &cell), (last, length)) in (0..).zip(&cells).zip(before.into_iter().cycle()) {
            flat.add_clause([Fact::at_least(last, at + 1 - length), !cell], rule);
        }
    }
    Gain::Great
}
