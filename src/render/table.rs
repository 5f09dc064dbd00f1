//! Variables that stand on no board: as `x = 3`, as lists, and as aligned tables.

use anstyle::Style;
use indexmap::IndexSet;
use unicode_width::UnicodeWidthStr;

use super::composition::Composition;
use super::painter::Knowledge;
use super::picture::{Picture, label, one_line};
use super::styled::Line;
use super::terminal::{MARK, MARKED};
use crate::base::text::counted;
use crate::base::{Keys, Value};
use crate::model::{Declaration, Domain, Model};

/// A param or a domain is cut short after this many characters.
const MOST_SUMMARY: usize = 200;

type Entry = (String, Style);

fn plain(text: impl Into<String>) -> Entry {
    (text.into(), Style::new())
}

fn entry(var: usize, knowledge: &Knowledge) -> Entry {
    let text = match &knowledge.values(var)[..] {
        [] if !knowledge.has_none_left(var) => "?".into(),
        [value] if knowledge.value(var).is_some() => label(value),
        values => format!("{{{}}}", values.iter().map(label).collect::<Vec<_>>().join(" ")),
    };
    if knowledge.is_marked(var) { (format!("{MARK}{text}"), MARKED) } else { plain(text) }
}

fn keys_of(declaration: &Declaration) -> impl Iterator<Item = Value> + Clone {
    declaration
        .keys
        .iter()
        .flat_map(|keys| (0..declaration.variables.len()).map(|index| keys.key(index)))
}

pub(super) fn lines(declarations: &[&Declaration], knowledge: &Knowledge) -> Vec<Line> {
    let is_table = |it: &Declaration| {
        !matches!(it.keys, None | Some(Keys::Indices))
            && !is_set(it, knowledge)
            && axes(it).is_none()
    };
    let share_table = |a: &&Declaration, b: &&Declaration| {
        is_table(a) && is_table(b) && keys_of(a).eq(keys_of(b))
    };
    let mut lines = Vec::new();
    let mut was_table = false;
    for group in declarations.chunk_by(share_table) {
        let first = group[0];
        let drawn = match (&first.keys, axes(first)) {
            (None, _) => vec![equation(
                first,
                ["", ""],
                first.variables.clone().map(|var| entry(var, knowledge)),
            )],
            (Some(Keys::Indices), _) => vec![equation(
                first,
                ["[", "]"],
                first.variables.clone().map(|var| entry(var, knowledge)),
            )],
            (_, Some(axes)) => matrix(first, &axes, knowledge),
            _ if is_set(first, knowledge) => vec![set(first, knowledge)],
            _ => columns(group, knowledge),
        };
        if !lines.is_empty() && (was_table || drawn.len() > 1) {
            lines.push(Line::default());
        }
        was_table = drawn.len() > 1;
        lines.extend(drawn);
    }
    lines
}

fn equation(
    declaration: &Declaration,
    [open, close]: [&str; 2],
    entries: impl Iterator<Item = Entry>,
) -> Line {
    let name = &declaration.name;
    let mut line =
        Line::plain(&if name.is_empty() { open.into() } else { format!("{name} = {open}") });
    for (index, (text, style)) in entries.enumerate() {
        line.push(if index > 0 { ", " } else { "" }, Style::new());
        line.push(&text, style);
    }
    line.push(close, Style::new());
    line
}

/// Whether it is booleans keyed by edges or lists, of which only the true ones are worth naming.
fn is_set(declaration: &Declaration, knowledge: &Knowledge) -> bool {
    let mut variables = declaration.variables.clone();
    keys_of(declaration).all(|key| key.items().is_some())
        && variables.all(|var| {
            knowledge.model.variables[var].domain == Domain::Bool && knowledge.value(var).is_some()
        })
}

fn set(declaration: &Declaration, knowledge: &Knowledge) -> Line {
    let members = keys_of(declaration).zip(declaration.variables.clone());
    let members = members.filter(|(_, var)| knowledge.value(*var) == Some(true.into()));
    let entries = members.map(|(key, var)| match knowledge.is_marked(var) {
        true => (format!("{MARK}{}", label(&key)), MARKED),
        false => plain(label(&key)),
    });
    equation(declaration, ["{", "}"], entries)
}

/// The rows and columns of an array whose keys are tuples that fill most of a table.
fn axes(declaration: &Declaration) -> Option<[IndexSet<Value>; 2]> {
    let mut axes = [IndexSet::new(), IndexSet::new()];
    for key in keys_of(declaration) {
        for (axis, part) in axes.iter_mut().zip(split_key(&key)?) {
            axis.insert(part);
        }
    }
    let area = axes[0].len() * axes[1].len();
    (1..=declaration.variables.len() * 3 / 2).contains(&area).then_some(axes)
}

/// All but the last part of a tuple, and the last.
fn split_key(key: &Value) -> Option<[Value; 2]> {
    let mut parts: Vec<Value> = key.items().filter(|_| key.is_tuple())?.iter().collect();
    let last = parts.pop().filter(|_| !parts.is_empty())?;
    Some([if let [only] = &parts[..] { only.clone() } else { Value::tuple(&parts) }, last])
}

fn matrix(
    declaration: &Declaration,
    [rows, columns]: &[IndexSet<Value>; 2],
    knowledge: &Knowledge,
) -> Vec<Line> {
    let mut table = vec![vec![plain(""); columns.len() + 1]; rows.len() + 1];
    table[0][0] = plain(&declaration.name);
    for (key, var) in keys_of(declaration).zip(declaration.variables.clone()) {
        let Some([row, column]) = split_key(&key) else { continue };
        if let (Some(down), Some(across)) = (rows.get_index_of(&row), columns.get_index_of(&column))
        {
            table[down + 1][0] = plain(label(&row));
            table[0][across + 1] = plain(label(&column));
            table[down + 1][across + 1] = entry(var, knowledge);
        }
    }
    aligned(table, true)
}

/// Arrays with the same keys, a column to each.
fn columns(group: &[&Declaration], knowledge: &Knowledge) -> Vec<Line> {
    let has_header = !group[0].name.is_empty();
    let header = [plain("")].into_iter().chain(group.iter().map(|it| plain(&it.name))).collect();
    let rows = keys_of(group[0]).enumerate().map(|(index, key)| {
        let entries = group.iter().map(|it| entry(it.variables.start + index, knowledge));
        [plain(label(&key))].into_iter().chain(entries).collect()
    });
    aligned(has_header.then_some(header).into_iter().chain(rows).collect(), has_header)
}

/// Columns of numbers stand flush right, and others flush left.
fn aligned(table: Vec<Vec<Entry>>, has_header: bool) -> Vec<Line> {
    let mut lines = vec![Line::default(); table.len()];
    for column in 0..table.first().map_or(0, Vec::len) {
        let entries = || table.iter().map(|row| &row[column]);
        let width = entries().map(|(text, _)| text.width()).max().unwrap_or(0);
        let is_number = |(text, _): &Entry| {
            text.is_empty() || text.trim_start_matches(MARK).parse::<i64>().is_ok()
        };
        let is_numeric = entries().skip(has_header.into()).all(is_number);
        for (row, (line, (text, style))) in lines.iter_mut().zip(entries()).enumerate() {
            let spare = width - text.width();
            let before = if is_numeric { spare } else { 0 };
            line.repeat(' ', before + if column > 0 { 2 } else { 0 }, Style::new());
            line.push(text, if has_header && row == 0 { style.bold() } else { *style });
            line.repeat(' ', spare - before, Style::new());
        }
    }
    lines
}

/// The params that no board shows, and each unknown with its domain.
pub(super) fn summary(model: &Model, composition: &Composition) -> Picture {
    let mut picture = Picture::default();
    let say = |mut text: String| {
        if let Some((end, _)) = text.char_indices().nth(MOST_SUMMARY) {
            text.replace_range(end.., "…");
        }
        Picture::of_value(&Value::text(one_line(text)))
    };
    for (name, value) in
        model.params.iter().filter(|(name, value)| !composition.shows_param(name, value))
    {
        if value.as_array().is_some_and(|array| array.rectangle().is_some()) {
            picture.append(say(format!("param {name} =")));
            picture.append(Picture::of_value(value));
        } else if let Some(graph) = value.as_graph() {
            let [nodes, edges] =
                [graph.nodes(), graph.edges()].map(|it| it.items().map_or(0, |it| it.len()));
            picture.append(say(format!(
                "param {name}: {}, {}",
                counted(nodes, "node"),
                counted(edges, "edge")
            )));
        } else {
            picture.append(say(format!("param {name} = {}", value.quoted())));
        }
    }
    for declaration in composition.listed.iter().filter(|it| !composition.draws(it)) {
        let variables = &model.variables[declaration.variables.clone()];
        let domain = match variables.first().map(|it| &it.domain) {
            Some(first) if variables.iter().any(|it| it.domain.bounds() != first.bounds()) => {
                String::new()
            }
            Some(Domain::Bool) => " in bool".into(),
            Some(Domain::Interval { min, max }) => format!(" in {min}..{max}"),
            Some(Domain::Listed(values))
                if variables.iter().all(|it| it.domain == variables[0].domain) =>
            {
                format!(" in {}", Value::list(values.iter().take(MOST_SUMMARY).cloned()))
            }
            _ => String::new(),
        };
        let count =
            declaration.keys.as_ref().map(|_| format!(": {}", counted(variables.len(), "unknown")));
        picture.append(say(format!(
            "var {}{}{domain}",
            declaration.name,
            count.unwrap_or_default()
        )));
    }
    picture
}
