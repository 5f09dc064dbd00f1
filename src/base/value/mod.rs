//! The values of the language.

mod equality;

use std::fmt;
use std::sync::Arc;

use super::{Array, Graph, Keys};

/// A value. Cloning is cheap.
///
/// Equality, order and hashing go by meaning: `true` is `1`, and a tuple, a range and a list of
/// the same items are the same.
#[derive(Clone)]
pub struct Value {
    data: Data,
    loose: bool,
}

#[derive(Clone, Debug)]
pub enum Data {
    Int(i64),
    Bool(bool),
    Text(Arc<String>),
    Name(Arc<Name>),
    /// A tuple of two small integers, kept inline because grids use so many.
    Position(Position),
    /// The list of the integers in a range.
    Range(Arc<std::ops::Range<i128>>),
    /// Any other tuple, list, array or grid.
    Array(Arc<Array>),
    /// An unordered pair, the lesser end first.
    Edge(Arc<[Value; 2]>),
    Graph(Arc<Graph>),
    /// Depends on the puzzle's variables. It exists only inside the compiler.
    Unknown(UnknownId),
}

/// What tells values that may be compared from those that may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Number,
    Text,
    /// A name of the enum with this id.
    Name(u32),
    Collection,
    Edge,
    Graph,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub row: i32,
    pub column: i32,
}

impl Position {
    /// The steps to the cells that share a side, in reading order.
    pub(crate) const STEPS: [(i32, i32); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

    pub const fn new(row: i32, column: i32) -> Self {
        Self { row, column }
    }

    /// The position `rows` down and `columns` to the right.
    pub fn step(self, rows: i32, columns: i32) -> Self {
        Self::new(self.row.saturating_add(rows), self.column.saturating_add(columns))
    }
}

/// A declared `enum`.
#[derive(Debug)]
pub struct Enumeration {
    pub id: u32,
    pub name: String,
}

/// A member of an `enum`.
#[derive(Debug)]
pub struct Name {
    pub enumeration: Arc<Enumeration>,
    pub index: u32,
    pub spelling: String,
}

/// The compiler's handle on something that depends on variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UnknownId(pub u32);

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Data::Text(Arc::new(text.into())).into()
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Array::list(items.into_iter().collect()).into()
    }

    pub fn tuple(items: &[Value]) -> Self {
        match items {
            [row, column] if !row.loose && !column.loose => position_of(row, column),
            _ => None,
        }
        .map_or_else(|| Array::tuple(items.to_vec()).into(), Value::from)
    }

    /// The integers from `first` to `last`, both included.
    pub fn range(first: i64, last: i64) -> Self {
        let start = i128::from(first);
        Data::Range(Arc::new(start..start.max(i128::from(last) + 1))).into()
    }

    pub fn edge(a: Value, b: Value) -> Self {
        Data::Edge(Arc::new(if a <= b { [a, b] } else { [b, a] })).into()
    }

    #[inline]
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// Whether it came from a grid param or from a collection of mixed kinds, and so may be
    /// tested for equality with anything.
    pub fn is_loose(&self) -> bool {
        self.loose
    }

    pub fn loosened(self) -> Self {
        Self { loose: true, ..self }
    }

    pub fn kind(&self) -> Kind {
        match &self.data {
            Data::Int(_) | Data::Bool(_) => Kind::Number,
            Data::Text(_) => Kind::Text,
            Data::Name(name) => Kind::Name(name.enumeration.id),
            Data::Position(_) | Data::Range(_) | Data::Array(_) => Kind::Collection,
            Data::Edge(_) => Kind::Edge,
            Data::Graph(_) => Kind::Graph,
            Data::Unknown(_) => Kind::Unknown,
        }
    }

    /// An integer, or a boolean as 1 or 0.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match self.data {
            Data::Int(number) => Some(number),
            Data::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(truth) = self.data { Some(truth) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    /// A tuple or list of two small integers.
    #[inline]
    pub fn as_position(&self) -> Option<Position> {
        match &self.data {
            Data::Position(position) => Some(*position),
            Data::Array(_) | Data::Range(_) => {
                let items = self.sequence().filter(|items| items.len() == 2)?;
                position_of(&items.get(0), &items.get(1))
            }
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&Arc<Array>> {
        if let Data::Array(array) = &self.data { Some(array) } else { None }
    }

    pub fn as_edge(&self) -> Option<&[Value; 2]> {
        if let Data::Edge(ends) = &self.data { Some(ends) } else { None }
    }

    pub fn as_graph(&self) -> Option<&Arc<Graph>> {
        if let Data::Graph(graph) = &self.data { Some(graph) } else { None }
    }

    pub fn is_tuple(&self) -> bool {
        matches!(self.data, Data::Position(_)) || self.as_array().is_some_and(|a| a.is_tuple())
    }

    /// Whether any part of it depends on variables.
    #[inline]
    pub fn has_unknowns(&self) -> bool {
        match &self.data {
            Data::Unknown(_) => true,
            Data::Array(array) => array.has_unknowns(),
            _ => false,
        }
    }

    /// The values of a tuple, list, range, array or grid, or the ends of an edge.
    #[inline]
    pub fn items(&self) -> Option<Items<'_>> {
        match &self.data {
            Data::Position(position) => Some(Items::Position(*position)),
            Data::Range(range) => Some(Items::Range {
                first: range.start as i64,
                len: usize::try_from(range.end - range.start).unwrap_or(usize::MAX),
            }),
            Data::Array(array) => Some(Items::Slice(array.items())),
            Data::Edge(ends) => Some(Items::Slice(&ends[..])),
            _ => None,
        }
    }

    /// The items of anything keyed `0..<n`: a tuple, a list or a range.
    pub fn sequence(&self) -> Option<Items<'_>> {
        match &self.data {
            Data::Array(array) if !array.is_list() => None,
            Data::Edge(_) => None,
            _ => self.items(),
        }
    }

    /// How many values it holds at every depth, and how deep they nest.
    pub fn extent(&self) -> (usize, usize) {
        match &self.data {
            Data::Array(array) => array.extent(),
            Data::Edge(ends) => (3, 1 + ends[0].extent().1.max(ends[1].extent().1)),
            _ => (1, 0),
        }
    }

    /// As `Display`, but with a text in quotes, as it would be written in a `.puz` file.
    pub fn quoted(&self) -> impl fmt::Display + '_ {
        fmt::from_fn(move |f| match self.as_text() {
            Some(text) => write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            None => write!(f, "{self}"),
        })
    }
}

fn position_of(row: &Value, column: &Value) -> Option<Position> {
    let (Data::Int(row), Data::Int(column)) = (&row.data, &column.data) else { return None };
    Some(Position::new((*row).try_into().ok()?, (*column).try_into().ok()?))
}

/// The values of a collection, however it stores them.
#[derive(Clone, Copy)]
pub enum Items<'a> {
    Slice(&'a [Value]),
    Position(Position),
    Range { first: i64, len: usize },
}

impl<'a> Items<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Items::Slice(items) => items.len(),
            Items::Position(_) => 2,
            Items::Range { len, .. } => len,
        }
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The item at `index`, which must be less than the length.
    #[inline]
    pub fn get(self, index: usize) -> Value {
        match self {
            Items::Slice(items) => items[index].clone(),
            Items::Position(at) => i64::from([at.row, at.column][index]).into(),
            Items::Range { first, .. } => first.wrapping_add(index as i64).into(),
        }
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.get(index))
    }
}

impl From<Data> for Value {
    #[inline]
    fn from(data: Data) -> Self {
        Self { data, loose: false }
    }
}

impl From<i64> for Value {
    #[inline]
    fn from(number: i64) -> Self {
        Data::Int(number).into()
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Data::Int(number as i64).into()
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Data::Bool(truth).into()
    }
}

impl From<Position> for Value {
    fn from(position: Position) -> Self {
        Data::Position(position).into()
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Data::Array(Arc::new(array)).into()
    }
}

impl From<Graph> for Value {
    fn from(graph: Graph) -> Self {
        Data::Graph(Arc::new(graph)).into()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.data {
            Data::Int(number) => write!(f, "{number}"),
            Data::Bool(truth) => write!(f, "{truth}"),
            Data::Text(text) => f.write_str(text),
            Data::Name(name) => f.write_str(&name.spelling),
            Data::Position(at) => write!(f, "({}, {})", at.row, at.column),
            Data::Range(range) => write!(f, "{}..{}", range.start, range.end - 1),
            Data::Edge(ends) => write!(f, "edge({}, {})", ends[0].quoted(), ends[1].quoted()),
            Data::Graph(graph) => write!(f, "graph({})", graph.edges()),
            Data::Unknown(_) => f.write_str("?"),
            Data::Array(array) => {
                let (open, close) = match array.keys() {
                    Keys::Indices if array.is_tuple() => ("(", ")"),
                    Keys::Indices => ("[", "]"),
                    _ => ("{", "}"),
                };
                f.write_str(open)?;
                for (index, item) in array.items().iter().enumerate() {
                    f.write_str(if index > 0 { ", " } else { "" })?;
                    if !array.is_list() {
                        write!(f, "{}: ", array.key(index).quoted())?;
                    }
                    write!(f, "{}", item.quoted())?;
                }
                f.write_str(close)
            }
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.quoted())
    }
}
