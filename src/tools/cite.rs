//! Names a rule in the author's terms: its label, its line, its loop values and its cells.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::{Map, json};

use super::models::json_of;
use crate::base::text::{printable, with_commas};
use crate::base::{Array, Location, Position, Span, Value};
use crate::model::{Clue, Model, Rule, Step, Var};

/// A longer loop value is left out, and the rule's cells stand for it.
const LONGEST_VALUE: usize = 32;
const LONGEST_SOURCE: usize = 72;
const MOST_NAMES: usize = 6;

pub(crate) struct Citation<'a> {
    model: &'a Model,
    rule: &'a Rule,
    /// The clue that it states, by `given` or from within a loop over a grid param.
    pub clue: Option<Clue>,
    /// The other loop values, outermost first.
    bindings: Vec<(&'a str, Value)>,
    /// The calls that led to it, outermost first.
    calls: Vec<Span>,
}

/// Splits a rule's loop values, outermost first, into the clue of a grid param and the rest.
pub(super) fn loop_values<'a>(
    model: &Model,
    rule: &'a Rule,
) -> (Option<Clue>, Vec<(Span, &'a Value)>) {
    split_loop_values(model, rule, |_| true)
}

/// Whether a grid labels rooms: it is full, and has several values, each in one patch.
fn is_rooms(grid: &Array) -> bool {
    let Some(size) = grid.rectangle().filter(|size| size.area() == grid.len()) else {
        return false;
    };
    let (mut seen, mut labels) = (FxHashSet::default(), FxHashSet::default());
    for start in size.positions() {
        let label = grid.get(&start.into());
        if !seen.contains(&start) && !labels.insert(label) {
            return false;
        }
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            if grid.get(&at.into()) == label && seen.insert(at) {
                pending.extend([at.step(0, 1), at.step(1, 0), at.step(0, -1), at.step(-1, 0)]);
            }
        }
    }
    (2..size.area()).contains(&labels.len())
}

fn split_loop_values<'a>(
    model: &Model,
    rule: &'a Rule,
    holds_clues: impl Fn(&Array) -> bool,
) -> (Option<Clue>, Vec<(Span, &'a Value)>) {
    let binding = |step: &'a Step| match step {
        Step::Binding(span, value) => Some((*span, value)),
        _ => None,
    };
    let mut bindings: Vec<_> = rule.origin.context.steps().filter_map(binding).collect();
    bindings.reverse();
    if let Some(clue) = &rule.origin.clue {
        return (Some(Clue::clone(clue)), bindings);
    }
    let is_clue = |pair: &[(Span, &Value)]| {
        let (value, key) = (pair[0].1, pair[1].1);
        let grids = model.params.values().filter_map(Value::as_array);
        key.as_position().is_some()
            && grids
                .filter(|it| it.rectangle().is_some())
                .any(|grid| grid.get(key) == Some(value) && holds_clues(grid))
    };
    let clue = bindings.windows(2).position(is_clue).map(|at| {
        let (value, key) = (bindings.remove(at).1, bindings.remove(at).1);
        Clue { key: key.clone(), value: value.clone() }
    });
    (clue, bindings)
}

/// The names in a pattern such as `(p, q)`, each with its part of the value.
fn unpacked<'a>(pattern: &'a str, value: &Value) -> Vec<(&'a str, Value)> {
    let inner = pattern.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let names: Option<Vec<&str>> = inner
        .filter(|it| !it.contains(['(', '#']))
        .map(|it| it.split(',').map(str::trim).collect());
    match names.zip(value.items()) {
        Some((names, parts)) if names.len() == parts.len() => {
            names.into_iter().zip(parts.iter()).collect()
        }
        _ => vec![(pattern, value.clone())],
    }
}

impl<'a> Citation<'a> {
    pub(crate) fn new(model: &'a Model, rule: usize) -> Self {
        let rule = &model.rules[rule];
        let (clue, bindings) = split_loop_values(model, rule, |grid| !is_rooms(grid));
        let call = |step: &Step| if let Step::Call(span) = step { Some(*span) } else { None };
        let mut calls: Vec<Span> = rule.origin.context.steps().filter_map(call).collect();
        calls.reverse();
        let bindings = bindings
            .into_iter()
            .flat_map(|(span, value)| unpacked(model.sources.text(span), value));
        Self { model, rule, clue, bindings: bindings.collect(), calls }
    }

    pub(crate) fn scope(&self) -> Vec<Var> {
        self.model.exprs.variables(self.rule.condition)
    }

    /// The square that it is about: its clue's, or its one loop value that is a position.
    pub(crate) fn position(&self) -> Option<Position> {
        let keys =
            self.clue.iter().map(|clue| &clue.key).chain(self.bindings.iter().map(|it| &it.1));
        let mut positions = keys.filter_map(Value::as_position);
        positions.next().filter(|_| positions.next().is_none())
    }

    /// The source that stands for it. Without a label, a call says more than the line it led to.
    fn heading(&self) -> Span {
        let call = self.calls.first().filter(|_| self.rule.origin.label().is_none());
        call.copied().unwrap_or(self.rule.origin.span)
    }

    /// Its label, or else its source.
    pub(crate) fn title(&self) -> String {
        let source = || excerpt(self.model.sources.text(self.heading()));
        self.rule.origin.label().map_or_else(source, str::to_owned)
    }

    /// What tells it from the other rules of its line. It is empty if nothing needs to.
    pub(crate) fn instance(&self) -> String {
        let is_short = |value: &Value| {
            !value.has_unknowns()
                && value.extent().0 <= LONGEST_VALUE
                && value.quoted().to_string().len() <= LONGEST_VALUE
        };
        let short = self.bindings.iter().filter(|(_, value)| is_short(value));
        let values: Vec<String> =
            short.map(|(name, value)| format!("{name} = {}", value.quoted())).collect();
        let has_left_out = values.len() < self.bindings.len();
        let place = match &self.clue {
            Some(Clue { key, value }) => Some(format!("the clue {value} at {}", key.quoted())),
            None if has_left_out && values.is_empty() => Some(self.cells()),
            None if has_left_out || values.is_empty() => self.shape(),
            None => None,
        };
        let call = self.calls.first().filter(|&&span| span != self.heading()).map(|&span| {
            let call = self.model.sources.locate(span);
            format!("from {} at {}", excerpt(call.text()), file_and_line(&call))
        });
        let parts = place.into_iter().chain(values).chain(call);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    fn cells(&self) -> String {
        let scope = self.scope();
        let declaration = scope.first().map(|&var| self.model.declaration_of(var));
        match declaration.filter(|it| it.variables.clone().eq(scope.iter().map(|var| var.index())))
        {
            Some(whole) if scope.len() > 1 => format!("all of {}", whole.name),
            _ => self.shape().unwrap_or_else(|| names(self.model, &scope)),
        }
    }

    /// The scope as a line or a box, if it fills one and is not a whole array.
    fn shape(&self) -> Option<String> {
        let scope = self.scope();
        let declaration = self.model.declaration_of(*scope.first()?);
        let position = |var: usize| declaration.key(Var(var as u32))?.as_position();
        let own = |var: &Var| Some(var.index()).filter(|it| declaration.variables.contains(it));
        let cells: Vec<Position> =
            scope.iter().map(|var| position(own(var)?)).collect::<Option<_>>()?;
        let span = |of: fn(&Position) -> i32| {
            cells.iter().map(of).fold((i32::MAX, i32::MIN), |(a, b), it| (a.min(it), b.max(it)))
        };
        let ((top, bottom), (left, right)) = (span(|it| it.row), span(|it| it.column));
        let area = (i64::from(bottom) - i64::from(top) + 1)
            .checked_mul(i64::from(right) - i64::from(left) + 1)?;
        if area != cells.len() as i64 || area == 1 || cells.len() == declaration.variables.len() {
            return None;
        }
        let is_all = |is_in_line: &dyn Fn(&Position) -> bool| {
            declaration.variables.clone().filter_map(position).filter(is_in_line).count()
                == cells.len()
        };
        Some(match (top == bottom, left == right) {
            (true, _) if is_all(&|it| it.row == top) => format!("row {top}"),
            (true, _) => format!("row {top}, columns {left}-{right}"),
            (_, true) if is_all(&|it| it.column == left) => format!("column {left}"),
            (_, true) => format!("column {left}, rows {top}-{bottom}"),
            _ => format!("the box at rows {top}-{bottom}, columns {left}-{right}"),
        })
    }

    pub(crate) fn json(&self) -> Map<String, serde_json::Value> {
        let location = self.model.sources.locate(self.rule.origin.span);
        let place = |at: &Location| [("file", json!(at.source.name)), ("line", json!(at.line()))];
        let mut fields = place(&location).to_vec();
        if let Some(Clue { key, value }) = &self.clue {
            fields.extend([("clue", json_value(key)), ("value", json_value(value))]);
        }
        fields.extend(self.rule.origin.label().map(|label| ("label", json!(label))));
        fields.push(("source", json!(excerpt(location.text()))));
        let instance = self.instance();
        fields.extend((!instance.is_empty()).then(|| ("where", json!(instance))));
        let known = self.bindings.iter().filter(|(_, value)| !value.has_unknowns());
        let bindings = object(known.map(|(name, value)| (*name, json_value(value))));
        fields.extend((!bindings.is_empty()).then(|| ("bindings", bindings.into())));
        let calls = self.calls.iter().map(|&span| object(place(&self.model.sources.locate(span))));
        fields.extend((!self.calls.is_empty()).then(|| ("calls", calls.collect())));
        object(fields)
    }
}

fn object<'a>(
    fields: impl IntoIterator<Item = (&'a str, serde_json::Value)>,
) -> Map<String, serde_json::Value> {
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

pub(crate) fn json_value(value: &Value) -> serde_json::Value {
    // Only a value too deep for the JSON reader fails, and its text will do.
    let text = json_of(value);
    serde_json::from_str(&text).unwrap_or(text.into())
}

fn file_and_line(location: &Location) -> String {
    format!("{}:{}", location.source.name, location.line())
}

/// Source text on one line, cut short.
fn excerpt(source: &str) -> String {
    let line = source.split_whitespace().take(LONGEST_SOURCE).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST_SOURCE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// `a`, `a and b`, or `a, b, c, d, e, f and 3 more`.
pub(crate) fn names(model: &Model, vars: &[Var]) -> String {
    let shown = if vars.len() > MOST_NAMES + 1 { MOST_NAMES } else { vars.len() };
    let more = (shown < vars.len()).then(|| format!("{} more", with_commas(vars.len() - shown)));
    and_list(vars[..shown].iter().map(|&var| model.name_of(var)).chain(more))
}

/// What some variables are: `x is 3; line is true at (0, 0)-(0, 1) and (0, 1)-(1, 1)`.
pub(crate) fn statement(model: &Model, values: impl IntoIterator<Item = (Var, String)>) -> String {
    let mut alike: IndexMap<(usize, String), Vec<Var>> = IndexMap::new();
    for (var, value) in values {
        alike.entry((model.declaration_of(var).variables.start, value)).or_default().push(var);
    }
    let key = |key: Value| match key.as_edge() {
        Some([a, b]) => format!("{}-{}", a.quoted(), b.quoted()),
        None => key.quoted().to_string(),
    };
    let clause = |((_, value), vars): ((usize, String), Vec<Var>)| {
        let declaration = model.declaration_of(vars[0]);
        let keys: Vec<Value> = vars.iter().filter_map(|&var| declaration.key(var)).collect();
        if keys.len() > 1 || keys.iter().any(|it| it.as_edge().is_some()) {
            format!("{} is {value} at {}", declaration.name, and_list(keys.into_iter().map(key)))
        } else {
            format!("{} is {value}", model.name_of(vars[0]))
        }
    };
    alike.into_iter().map(clause).collect::<Vec<_>>().join("; ")
}

pub(crate) fn and_list(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// A heading for each line of source, and under it each of its rules with a remark, if any.
pub(crate) fn listing<'a>(cited: impl IntoIterator<Item = (&'a Citation<'a>, String)>) -> String {
    let mut groups: IndexMap<(Span, String), (&Citation, Vec<String>)> = IndexMap::new();
    for (citation, remark) in cited {
        let key = (citation.heading(), citation.title());
        let parts = [citation.instance(), remark];
        let parts: Vec<String> = parts.into_iter().filter(|it| !it.is_empty()).collect();
        let (_, lines) = groups.entry(key).or_insert((citation, Vec::new()));
        lines.extend((!parts.is_empty()).then(|| parts.join(": ")));
    }
    let mut text = String::new();
    for ((span, title), (first, lines)) in groups {
        let location = first.model.sources.locate(span);
        text += &match first.rule.origin.label() {
            Some(_) => {
                format!("  {title}  ({}: {})\n", file_and_line(&location), excerpt(location.text()))
            }
            None => format!("  {title}  ({})\n", file_and_line(&location)),
        };
        lines.iter().for_each(|line| text += &format!("    {line}\n"));
    }
    printable(&text).into_owned()
}

/// The same without the source: `label: this; that`, a line to a label.
pub(crate) fn summary(cited: &[Citation]) -> Vec<String> {
    let mut groups: IndexMap<String, Vec<String>> = IndexMap::new();
    for citation in cited {
        let instance = Some(citation.instance()).filter(|it| !it.is_empty());
        groups.entry(citation.title()).or_default().extend(instance);
    }
    let line = |(title, instances): (String, Vec<String>)| match instances.len() {
        0 => title,
        1..=MOST_NAMES => format!("{title}: {}", instances.join("; ")),
        many => format!("{title}: in {} places", with_commas(many)),
    };
    groups.into_iter().map(line).map(|line| printable(&line).into_owned()).collect()
}
