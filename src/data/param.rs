//! The types of params, and fitting a value to one.

use super::error::{DataError, excerpt};
use super::grid::{GridSpec, Legend, read_drawn_entry};
use crate::base::limits::{GRAPH_SIZE, GRID_SIZE};
use crate::base::text::counted;
use crate::base::{Array, Data, Graph, Position, Rectangle, Source, Value};

#[derive(Clone, Debug, Default)]
pub enum ParamType {
    #[default]
    Any,
    Int,
    Bool,
    Text,
    List,
    Graph,
    Grid(GridSpec),
}

/// Checks a value against a param's type, and converts it where it has another form.
pub(crate) fn conform(value: Value, to: &ParamType) -> Result<Value, String> {
    let (fits, wanted) = match to {
        ParamType::Any => return Ok(value),
        ParamType::Int => (matches!(value.data(), Data::Int(_)), "an integer"),
        ParamType::Bool => (value.as_bool().is_some(), "`true` or `false`"),
        ParamType::Text => (matches!(value.data(), Data::Text(_) | Data::Name(_)), "a text"),
        ParamType::List => (value.items().is_some(), "a list"),
        ParamType::Graph => return graph_from(&value),
        ParamType::Grid(spec) => return grid_from(&value, spec).map_err(Misfit::into_message),
    };
    if fits { Ok(value) } else { Err(unexpected(wanted, &value)) }
}

fn unexpected(wanted: &str, found: &Value) -> String {
    format!("expected {wanted}, found `{}`", excerpt(found.quoted()))
}

/// A graph from a list of pairs, or from an array with the keys `nodes` and `edges`.
fn graph_from(value: &Value) -> Result<Value, String> {
    if value.as_graph().is_some() {
        return Ok(value.clone());
    }
    let part = |name: &str| value.as_array()?.get(&Value::text(name));
    let items = |list: &Value| {
        let items =
            list.sequence().ok_or_else(|| unexpected("a graph or a list of edges", list))?;
        GRAPH_SIZE.check(items.len()).map(|()| items.iter().collect::<Vec<_>>())
    };
    let mut keys = value.as_array().into_iter().flat_map(|it| it.entries()).map(|(key, _)| key);
    if part("edges").is_some()
        && let Some(key) = keys.find(|key| !matches!(key.as_text(), Some("nodes" | "edges")))
    {
        return Err(unexpected("the key `nodes` or `edges`", &key));
    }
    // `[1, null, 2]` has two items as well.
    let has_gap = |edge: &Value| {
        edge.as_array()
            .is_some_and(|it| !it.is_list() && it.entries().any(|(key, _)| key.as_int().is_some()))
    };
    let nodes = part("nodes").map(items).transpose()?;
    let edges = items(part("edges").unwrap_or(value))?.into_iter().map(|edge| match edge.items() {
        Some(ends) if ends.len() == 2 && !has_gap(&edge) => Ok((ends.get(0), ends.get(1))),
        _ => Err(unexpected("an edge: a pair of nodes", &edge)),
    });
    let edges = edges.collect::<Result<Vec<_>, _>>()?;
    if let Some(nodes) = &nodes {
        let listed: rustc_hash::FxHashSet<&Value> = nodes.iter().collect();
        if let Some(end) = edges.iter().flat_map(|(a, b)| [a, b]).find(|end| !listed.contains(end))
        {
            return Err(format!(
                "an edge ends at `{}`, which is not among the nodes",
                excerpt(end.quoted())
            ));
        }
    }
    Ok(Graph::new(nodes.unwrap_or_default(), edges).into())
}

/// Why some rows are no grid, and the row and column at fault.
pub(super) struct Misfit {
    pub error: DataError,
    pub path: Vec<usize>,
}

impl Misfit {
    fn new(message: String, path: &[usize]) -> Self {
        Self { error: DataError::new(message), path: path.to_vec() }
    }

    fn into_message(self) -> String {
        let message = &self.error.diagnostic.message;
        match self.path[..] {
            [row, column] => format!("at ({row}, {column}): {message}"),
            [row] => format!("in row {row}: {message}"),
            _ => message.clone(),
        }
    }
}

/// A grid from a grid, an array keyed by positions, a list of rows, or a drawing in a text.
pub(super) fn grid_from(value: &Value, spec: &GridSpec) -> Result<Value, Misfit> {
    let whole = |message| Misfit::new(message, &[]);
    let no_grid = || whole(unexpected("a grid or a list of rows", value));
    let drawn = |text: String| {
        let source = Source::new("", text);
        let grid = read_drawn_entry(&source, 0..source.text.len(), spec);
        grid.map(|entry| entry.value).map_err(|error| Misfit { error, path: Vec::new() })
    };
    if let Some(text) = value.as_text() {
        return drawn(text.into());
    }
    let is_keyed = |it: &Array| !it.is_list() || it.is_empty() && spec.size.is_some();
    if let Some(array) = value.as_array().filter(|it| it.rectangle().is_some() || is_keyed(it)) {
        let size = array.rectangle().or_else(|| extent(array, spec.size)).ok_or_else(no_grid)?;
        GRID_SIZE.check(size.area()).map_err(whole)?;
        let cell =
            |row, column| array.get(&Position::new(row as i32, column as i32).into()).cloned();
        let rows =
            (0..size.height).map(|row| (0..size.width).map(|column| cell(row, column)).collect());
        return grid_from_rows(rows.collect(), spec);
    }
    let rows = value.sequence().ok_or_else(no_grid)?;
    GRID_SIZE.check(rows.len()).map_err(whole)?;
    if !rows.is_empty() && rows.iter().all(|row| row.as_text().is_some()) {
        if let Some(row) = rows
            .iter()
            .position(|row| row.as_text().is_some_and(|it| it.trim_matches(' ').is_empty()))
        {
            return Err(Misfit::new("this row has no cells; a blank cell is `.`".into(), &[row]));
        }
        return drawn(rows.iter().map(|row| format!("{row}\n")).collect());
    }
    let mut cells = Vec::new();
    for row in rows.iter() {
        let items = row.sequence().ok_or_else(no_grid)?;
        GRID_SIZE.check(items.len().saturating_mul(rows.len())).map_err(whole)?;
        cells.push(items.iter().map(Some).collect());
    }
    grid_from_rows(cells, spec)
}

/// The least rectangle, no smaller than `declared`, that holds every key as a position.
fn extent(array: &Array, declared: Option<Rectangle>) -> Option<Rectangle> {
    let least = declared.unwrap_or(Rectangle { height: 0, width: 0 });
    array.entries().try_fold(least, |size, (key, _)| {
        let at = key.as_position()?;
        let (row, column) = (usize::try_from(at.row).ok()?, usize::try_from(at.column).ok()?);
        Some(Rectangle { height: size.height.max(row + 1), width: size.width.max(column + 1) })
    })
}

pub(super) fn grid_from_rows(
    rows: Vec<Vec<Option<Value>>>,
    spec: &GridSpec,
) -> Result<Value, Misfit> {
    let usual = super::fields::commonest(rows.iter().map(Vec::len)).unwrap_or(0);
    let fitting =
        spec.size.map(|size| size.width).filter(|width| rows.iter().any(|row| row.len() == *width));
    let size = Rectangle { height: rows.len(), width: fitting.unwrap_or(usual) };
    if let Some(odd) = rows.iter().position(|row| row.len() != size.width) {
        let found = counted(rows[odd].len(), "cell");
        return Err(Misfit::new(
            format!("this row has {found}, but it must have {}", size.width),
            &[odd],
        ));
    }
    if let Some(declared) = spec.size.filter(|declared| *declared != size) {
        return Err(Misfit { error: DataError::wrong_size(size, declared), path: Vec::new() });
    }
    GRID_SIZE.check(size.area()).map_err(|why| Misfit::new(why, &[]))?;
    let legend = Legend::new(spec);
    let cells = rows.into_iter().flatten().enumerate().map(|(index, cell)| {
        let cell = cell.map_or(Ok(None), |value| legend.admit(value));
        cell.map_err(|why| Misfit::new(why, &[index / size.width, index % size.width]))
    });
    Ok(Array::grid(size, cells.collect::<Result<Vec<_>, _>>()?).into())
}
