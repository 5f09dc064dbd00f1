//! Watches dancing links.

use super::page::{MOST_COLUMNS, MOST_ROWS, Panel};
use super::{Extent, Fate, Trace, Visit};
use crate::analyse::lower::Lowered;
use crate::base::text::counted;
use crate::data::matrix::Matrix;
use crate::engine::cover::{Sight, watch};
use crate::engine::{Budget, Meter};
use crate::model::{Model, Var};
use crate::render::{Known, Painter, Picture};

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Matrix(&'a Matrix),
    /// A model and its lowering, with named items.
    Model(&'a Model, &'a Lowered),
}

pub(crate) fn covering(subject: Subject, extent: Extent, budget: &Budget) -> Trace {
    let (matrix, model) = match subject {
        Subject::Matrix(matrix) => (matrix, None),
        Subject::Model(model, lowered) => {
            (&lowered.matrix, Some((model, lowered, Painter::new(model))))
        }
    };
    let item_name =
        |item: u32| matrix.item_name(item).map_or_else(|| format!("i{item}"), str::to_owned);
    let option_name = |option: u32| {
        let meaning = model.as_ref().and_then(|(model, lowered, _)| {
            let (var, code) = lowered.meaning(option as usize)?;
            let value = model.variables.get(var.index())?.domain.value(code);
            Some(format!("{} = {value}", model.name_of(var)))
        });
        meaning.unwrap_or_else(|| format!("option {}", option + 1))
    };
    let (items, options) = (
        0..matrix.items().len().min(MOST_COLUMNS) as u32,
        0..matrix.option_count().min(MOST_ROWS) as u32,
    );
    let row = |option: u32| {
        let mark = |item: u32| match matrix
            .option(option as usize)
            .iter()
            .find(|entry| entry.item == item)
        {
            Some(entry) if entry.colour > 0 => matrix
                .colour_name(entry.colour)
                .map_or_else(|| entry.colour.to_string(), str::to_owned),
            Some(_) => "●".into(),
            None => String::new(),
        };
        (option_name(option), items.clone().map(mark).collect())
    };
    let mut trace = Trace::new("dancing links".into(), extent);
    trace.page.table = Panel {
        title: "Matrix",
        heads: items.clone().map(item_name).collect(),
        rows: options.clone().map(row).collect(),
        left_out: matrix.option_count() - options.len(),
    };

    let walked = watch(matrix, &mut Meter::new(budget), &mut |sight| {
        let choice = match sight.choice {
            None => "start".into(),
            Some((item, Some(option))) => {
                format!("cover {} with {}", item_name(item), option_name(option))
            }
            Some((item, None)) => format!("cover {} no further", item_name(item)),
        };
        let (effect, verdict) = match sight.next {
            None => (String::new(), Fate::Solution),
            Some((item, 0)) => {
                (format!("nothing is left to cover {}", item_name(item)), Fate::DeadEnd)
            }
            Some((item, ways)) => (
                format!("next is {}, with {}", item_name(item), counted(ways as usize, "way")),
                Fate::Open,
            ),
        };
        trace.push(Visit { depth: sight.depth, choice, effect, verdict }, || {
            let heads = items.clone().map(|item| match sight.next {
                Some((next, _)) if next == item => 's',
                _ if sight.is_covered(item) => 'x',
                _ => 'o',
            });
            let state = |option: u32| {
                if sight.chosen().contains(&option) {
                    "s"
                } else if sight.is_live(option) {
                    "o"
                } else {
                    "x"
                }
            };
            let board = model
                .as_ref()
                .map(|(model, lowered, painter)| board(model, lowered, painter, &sight));
            (
                board.unwrap_or_default(),
                [heads.collect()]
                    .into_iter()
                    .chain(options.clone().map(|option| state(option).to_owned()))
                    .collect(),
            )
        })
    });
    trace.finish(walked)
}

fn board(model: &Model, lowered: &Lowered, painter: &Painter, sight: &Sight) -> Picture {
    let mut assignment = Vec::new();
    lowered.assign(
        &sight.chosen().iter().map(|&option| option.into()).collect::<Vec<i64>>(),
        &mut assignment,
    );
    if sight.next.is_none() {
        return painter.solution(&assignment[..model.variables.len()]);
    }
    let (mut left, mut is_set) =
        (vec![Vec::new(); assignment.len()], vec![false; assignment.len()]);
    for (option, (var, code)) in
        (0..).map_while(|option| Some((option as u32, lowered.meaning(option)?)))
    {
        left[var.index()].extend(sight.is_live(option).then_some(code));
        is_set[var.index()] |= sight.chosen().contains(&option);
    }
    let known = |var: Var| match (&left[var.index()][..], lowered.unstated(var)) {
        _ if is_set[var.index()] => Known::Code(assignment[var.index()]),
        ([], Some(code)) => Known::Code(code),
        (codes, unstated) => {
            Known::Among(unstated.into_iter().chain(codes.iter().copied()).collect())
        }
    };
    painter.paint(&known, &[])
}
