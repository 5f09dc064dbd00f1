//! Lowers a flat model to an exact-cover matrix, with one cover for each of its solutions.
//!
//! An option is a variable and one of its values, and each variable is a primary item. The
//! constraints in [`direct`] become items on those options. Any other becomes primary items whose
//! options are its allowed tuples, and which colour the terms that it reads ([`tabled`]).

mod direct;
mod tabled;
mod tabulate;

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::Diagnostic;
use crate::base::limits::MATRIX_SIZE;
use crate::data::matrix::{Entry, Item, Matrix};
use crate::model::{Flat, Model, Posted, Snapshot, Var, View};

pub(crate) use tabulate::flatten_for_cover;

/// The most entries that a lowering may have.
const MOST_ENTRIES: u64 = MATRIX_SIZE.most as u64;

#[derive(Clone, Copy, Default)]
pub(crate) struct Lowering<'a> {
    /// Refuse any constraint that would need options of its own.
    pub direct_only: bool,
    /// Let variables with the same options share them, which loses the solutions that only exchange
    /// their values.
    pub merges_like: bool,
    /// Name the items after this model's variables, for printing.
    pub names: Option<&'a Model>,
}

#[derive(Debug)]
pub(crate) struct Lowered {
    pub matrix: Matrix,
    /// The variable and the code that each of the first options stands for.
    pub meanings: Vec<(Var, i64)>,
    /// Each variable's code when none of its options is chosen.
    defaults: Vec<i64>,
    /// For a variable whose options others share, the next of those.
    next_like: FxHashMap<Var, Var>,
    /// How many constraints needed options of their own.
    pub tabled: usize,
}

/// What keeps a model from being lowered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// This variable has too many values.
    Variable(Var),
    /// A constraint from this written rule has too many tuples.
    Rule(u32),
}

impl Obstacle {
    /// A variable that flattening made is blamed on the rule that it serves.
    pub(crate) fn of_variable(flat: &Flat, var: Var) -> Self {
        let serves = |posted: &&Posted| posted.scope.iter().any(|view| view.var() == Some(var));
        match var.index() < flat.written {
            true => Obstacle::Variable(var),
            false => {
                Obstacle::Rule(flat.constraints.iter().find(serves).map_or(0, |posted| posted.rule))
            }
        }
    }

    /// An error that names the line.
    pub(crate) fn explain(self, model: &Model) -> Diagnostic {
        self.explain_as(model, "as an exact-cover matrix")
    }

    /// The same, for a puzzle that is too large for some other `purpose`.
    pub(crate) fn explain_as(self, model: &Model, purpose: &str) -> Diagnostic {
        let rule = |rule: u32| {
            model
                .rules
                .get(rule as usize)
                .map(|rule| &rule.origin)
                .or(model.objective.as_ref().map(|o| &o.origin))
        };
        let (span, label) = match self {
            Obstacle::Variable(var) => {
                (Some(model.declaration_of(var).span), "these unknowns have too many values")
            }
            Obstacle::Rule(index) => {
                (rule(index).map(|origin| origin.span), "this has too many combinations of values")
            }
        };
        let error = Diagnostic::error(format!("the puzzle is too large {purpose}")).label(label);
        span.into_iter().fold(error, |error, span| error.at(model.sources.locate(span)))
    }
}

impl Lowered {
    /// The variable and the code that an option stands for, unless it stands for a tuple.
    pub(crate) fn meaning(&self, option: usize) -> Option<(Var, i64)> {
        self.meanings.get(option).copied()
    }

    /// The code that a variable has when none of its options is chosen, if that can happen.
    pub(crate) fn unstated(&self, var: Var) -> Option<i64> {
        let (own, code) =
            (self.meanings.partition_point(|(own, _)| *own < var), self.defaults[var.index()]);
        self.meanings[own..]
            .iter()
            .take_while(|(own, _)| *own == var)
            .all(|&(_, stated)| stated != code)
            .then_some(code)
    }

    /// The assignment that a cover stands for.
    pub(crate) fn assign(&self, options: &[i64], assignment: &mut Vec<i64>) {
        assignment.clone_from(&self.defaults);
        let mut takers: FxHashMap<Var, Var> = FxHashMap::default();
        for &(mut var, code) in
            options.iter().filter_map(|&option| self.meanings.get(option as usize))
        {
            if self.next_like.contains_key(&var) {
                var = *takers
                    .entry(var)
                    .and_modify(|last| *last = self.next_like[last])
                    .or_insert(var);
            }
            assignment[var.index()] = code;
        }
    }
}

/// A constraint's part of the matrix would pass the limit.
struct TooLarge;

struct Builder<'a> {
    flat: &'a Flat,
    names: Option<(&'a Model, Vec<String>)>,
    items: Vec<Item>,
    /// Each variable's stretch of `codes`, whose indices are the options. A fixed one has none.
    stretches: Vec<Range<usize>>,
    codes: Vec<i64>,
    is_dead: Vec<bool>,
    /// What each option holds besides its variable's item.
    entries: Vec<(u32, Entry)>,
    /// The options that stand for tuples.
    extra: Vec<Vec<Entry>>,
    /// The secondary item that carries each term's value as a colour, and the colours given out.
    carriers: FxHashMap<View, u32>,
    colours: FxHashMap<(u32, i64), u32>,
    colour_counts: FxHashMap<u32, u32>,
    size: u64,
}

pub(crate) fn lower(flat: &Flat, how: Lowering) -> Result<Lowered, Obstacle> {
    let mut builder = Builder::new(flat, how.names)?;
    let mut tabled = 0;
    if flat.is_refuted {
        builder.refute();
        return Ok(builder.finish(0, false));
    }
    for (index, clause) in flat.clauses.iter().enumerate() {
        builder.clause(clause).map_err(|TooLarge| Obstacle::Rule(flat.clauses.rule(index)))?;
    }
    for posted in &flat.constraints {
        let obstacle = |TooLarge| Obstacle::Rule(posted.rule);
        if !builder.direct(posted).map_err(obstacle)? {
            tabled += 1;
            if how.direct_only { Err(TooLarge) } else { builder.tabled(posted) }
                .map_err(obstacle)?;
        }
    }
    Ok(builder.finish(tabled, how.merges_like))
}

impl<'a> Builder<'a> {
    fn new(flat: &'a Flat, names: Option<&'a Model>) -> Result<Self, Obstacle> {
        let mut size: u64 = 0;
        for var in flat.vars() {
            size = size.saturating_add(flat.size(var));
            if size > MOST_ENTRIES / 4 {
                return Err(Obstacle::of_variable(flat, var));
            }
        }
        let (mut stretches, mut codes) = (Vec::new(), Vec::new());
        for var in flat.vars() {
            let start = codes.len();
            if flat.value(var).is_none() {
                codes.extend(flat.codes(var));
            }
            stretches.push(start..codes.len());
        }
        Ok(Self {
            flat,
            names: names.map(|model| (model, Vec::new())),
            items: Vec::new(),
            is_dead: vec![false; codes.len()],
            stretches,
            codes,
            entries: Vec::new(),
            extra: Vec::new(),
            carriers: FxHashMap::default(),
            colours: FxHashMap::default(),
            colour_counts: FxHashMap::default(),
            size,
        })
    }

    fn item(&mut self, item: Item, name: impl FnOnce() -> String) -> u32 {
        self.items.push(item);
        if let Some((_, names)) = &mut self.names {
            names.push(name());
        }
        self.items.len() as u32 - 1
    }

    /// Leaves the matrix with no cover.
    fn refute(&mut self) {
        self.item(Item::ONCE, || "never".into());
    }

    fn spend(&mut self, entries: u64) -> Result<(), TooLarge> {
        self.size = self.size.saturating_add(entries);
        if self.size <= MOST_ENTRIES { Ok(()) } else { Err(TooLarge) }
    }

    /// A term's live options, and its value in each. A term that is fixed has none.
    fn options<'v>(&'v self, view: &'v View) -> impl Iterator<Item = (u32, i64)> + 'v {
        let stretch = view.var().map_or(0..0, |var| self.stretches[var.index()].clone());
        stretch
            .filter(|&option| !self.is_dead[option])
            .map(|option| (option as u32, view.at(self.codes[option])))
    }

    /// A term's value, if it has no options.
    fn fixed(&self, view: &View) -> Option<i64> {
        view.var().map_or(Some(0), |var| self.flat.value(var)).map(|code| view.at(code))
    }

    /// The colour that stands for a value on an item.
    fn colour(&mut self, item: u32, value: i64) -> Entry {
        let colour = self.colours.entry((item, value)).or_insert_with(|| {
            let count = self.colour_counts.entry(item).or_default();
            *count += 1;
            *count
        });
        Entry::coloured(item, *colour)
    }

    /// Makes each option of a term colour `item` with the term's value.
    fn paint(&mut self, view: &View, item: u32) -> Result<(), TooLarge> {
        let options: Vec<(u32, i64)> = self.options(view).collect();
        self.spend(options.len() as u64)?;
        for (option, value) in options {
            let entry = self.colour(item, value);
            self.entries.push((option, entry));
        }
        Ok(())
    }

    fn finish(mut self, tabled: usize, merges_like: bool) -> Lowered {
        let mut entries = std::mem::take(&mut self.entries);
        entries.sort_by_key(|&(option, _)| option);
        let mut held: Vec<&[(u32, Entry)]> = vec![&[]; self.codes.len()];
        entries.chunk_by(|a, b| a.0 == b.0).for_each(|own| held[own[0].0 as usize] = own);

        let mut options: Vec<(Option<u32>, usize)> = Vec::new();
        let (mut meanings, mut defaults) = (Vec::new(), Vec::new());
        let (mut leaders, mut next_like) = (FxHashMap::default(), FxHashMap::default());
        for var in self.flat.vars() {
            let stretch = self.stretches[var.index()].clone();
            let mut live: Vec<usize> =
                stretch.clone().filter(|&option| !self.is_dead[option]).collect();
            // A value that touches nothing, as "false" mostly does, needs no option: it is what is left.
            let has_primary = |option: usize| {
                held[option].iter().any(|(_, entry)| self.items[entry.item as usize].is_primary())
            };
            let idle = live.iter().position(|&option| held[option].is_empty());
            let idle = idle.filter(|&idle| {
                live.iter().all(|&option| option == live[idle] || has_primary(option))
            });
            defaults.push(idle.map_or(self.flat.min(var), |idle| self.codes[live.remove(idle)]));
            let name =
                self.names.as_ref().map(|(model, _)| match var.index() < model.variables.len() {
                    true => model.name_of(var),
                    false => format!("aux{}", var.index() - model.variables.len()),
                });
            let kind = match (idle, live.len()) {
                _ if stretch.is_empty() => None,
                (None, _) => Some(Item::ONCE),
                (Some(_), 2..) => Some(Item::Secondary),
                (Some(_), _) => None,
            };
            // Two that share their options must not be able to take the same one.
            let is_exclusive = |&option: &usize| {
                held[option]
                    .iter()
                    .any(|(_, it)| it.colour == 0 && self.items[it.item as usize].bounds().1 == 1)
            };
            if merges_like && kind == Some(Item::ONCE) && live.iter().all(is_exclusive) {
                let contents = |&option: &usize| {
                    (self.codes[option], held[option].iter().map(|it| it.1).collect())
                };
                let key: Vec<(i64, Vec<Entry>)> = live.iter().map(contents).collect();
                let (item, last) = leaders.entry(key).or_insert((self.items.len(), var));
                if *last != var {
                    next_like.insert(std::mem::replace(last, var), var);
                    let count = self.items[*item].bounds().1 + 1;
                    self.items[*item] = Item::Primary { least: count, most: count };
                    continue;
                }
            }
            let own = kind.map(|kind| self.item(kind, || name.unwrap_or_default()));
            meanings.extend(live.iter().map(|&option| (var, self.codes[option])));
            options.extend(live.into_iter().map(|option| (own, option)));
        }

        let mut matrix = Matrix::default();
        for &item in &self.items {
            matrix.add_item(item);
        }
        for (own, option) in options {
            matrix.add_option(
                own.map(Entry::plain)
                    .into_iter()
                    .chain(held[option].iter().map(|&(_, entry)| entry)),
            );
        }
        for option in self.extra {
            matrix.add_option(option);
        }
        matrix.name_items(self.names.map(|(_, names)| names).unwrap_or_default());
        Lowered { matrix, meanings, defaults, next_like, tabled }
    }
}
