//! Watches the textbook search.

use super::page::{MOST_COLUMNS, MOST_ROWS, Panel};
use super::{Extent, Fate, Trace, Visit};
use crate::base::Diagnostic;
use crate::base::text::counted;
use crate::engine::textbook::{Backtracker, Method, Target, Textbook};
use crate::engine::{Budget, Meter};
use crate::model::{Model, Var};
use crate::render::{Known, Painter};

/// A step names at most this many of the variables that lost values, and this many values of each.
const MOST_NAMED: usize = 4;

pub(crate) fn backtracking(
    model: &Model,
    method: Method,
    seed: u64,
    extent: Extent,
    budget: &Budget,
) -> Result<Trace, Diagnostic> {
    let textbook = Textbook::new(model, method, Target::Improve, seed)?;
    let (mut trace, painter) =
        (Trace::new(format!("backtracking: {method}"), extent), Painter::new(model));
    let vars = || (0..model.variables.len() as u32).map(Var);
    let value = |var: Var, code: i64| model.variables[var.index()].domain.value(code).to_string();
    let codes = |var: Var| {
        let (min, max) = model.variables[var.index()].domain.bounds();
        (min..=max).take(MOST_COLUMNS)
    };
    let rows = vars()
        .take(MOST_ROWS)
        .map(|var| (model.name_of(var), codes(var).map(|code| value(var, code)).collect()));
    trace.page.table = Panel {
        title: "Domains",
        heads: Vec::new(),
        rows: rows.collect(),
        left_out: model.variables.len().saturating_sub(MOST_ROWS),
    };

    let walked = textbook.search().run(&mut Meter::new(budget), &mut |search, node| {
        let step = Visit {
            depth: node.depth,
            choice: node.choice.map_or("start".into(), |(var, code)| {
                format!("{} = {}", model.name_of(var), value(var, code))
            }),
            effect: effect(model, search),
            verdict: if node.is_solution {
                Fate::Solution
            } else if node.has_failed {
                Fate::DeadEnd
            } else {
                Fate::Open
            },
        };
        trace.push(step, || {
            let known = |var: Var| match search.candidates(var) {
                codes if search.is_set(var) => Known::Code(codes[0]),
                codes => Known::Among(codes),
            };
            let row = |var: Var| {
                let (left, kept) =
                    (search.candidates(var), if search.is_set(var) { 's' } else { 'o' });
                let lost = if left.is_empty() { 'w' } else { 'x' };
                codes(var)
                    .map(|code| if left.binary_search(&code).is_ok() { kept } else { lost })
                    .collect()
            };
            let marked = node.choice.map(|(var, _)| var);
            (painter.paint(&known, marked.as_slice()), vars().take(MOST_ROWS).map(row).collect())
        })
    });
    Ok(trace.finish(walked))
}

/// What propagation did at a node.
fn effect(model: &Model, search: &Backtracker) -> String {
    let mut removed = search.just_removed().to_vec();
    removed.sort_unstable();
    let by_variable: Vec<&[(Var, i64)]> = removed.chunk_by(|a, b| a.0 == b.0).collect();
    if let Some(emptied) = by_variable.iter().find(|own| search.candidates(own[0].0).is_empty()) {
        return format!("{} has no value left", model.name_of(emptied[0].0));
    }
    if by_variable.len() > MOST_NAMED {
        return format!(
            "{} lose {}",
            counted(by_variable.len(), "variable"),
            counted(removed.len(), "value")
        );
    }
    let losses = by_variable.iter().map(|own| {
        let values: Vec<String> = own
            .iter()
            .map(|&(var, code)| model.variables[var.index()].domain.value(code).to_string())
            .collect();
        let values =
            if own.len() > MOST_NAMED { counted(own.len(), "value") } else { values.join(", ") };
        format!("{} loses {values}", model.name_of(own[0].0))
    });
    losses.collect::<Vec<String>>().join("; ")
}
