//! Ordered maps from keys to values: tuples, lists, arrays and grids.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Kind, Position, Value};

/// The size of a grid, whose top left cell is `(0, 0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rectangle {
    pub height: usize,
    pub width: usize,
}

impl Rectangle {
    /// The rectangle whose positions, in reading order, are just these keys.
    pub fn filled_by<'a>(keys: impl ExactSizeIterator<Item = &'a Value> + Clone) -> Option<Self> {
        let corner =
            keys.clone().last()?.as_position().filter(|at| at.row >= 0 && at.column >= 0)?;
        let whole = Self { height: corner.row as usize + 1, width: corner.column as usize + 1 };
        let is_in_place = |(index, key): (usize, &Value)| {
            key.is_tuple() && key.as_position().and_then(|at| whole.index_of(at)) == Some(index)
        };
        (whole.area() == keys.len() && keys.enumerate().all(is_in_place)).then_some(whole)
    }

    pub fn area(self) -> usize {
        self.height * self.width
    }

    /// Where `at` stands in reading order, if it is inside.
    #[inline]
    pub fn index_of(self, at: Position) -> Option<usize> {
        let (row, column) = (usize::try_from(at.row).ok()?, usize::try_from(at.column).ok()?);
        (row < self.height && column < self.width).then(|| row * self.width + column)
    }

    #[inline]
    pub fn position(self, index: usize) -> Position {
        Position::new((index / self.width) as i32, (index % self.width) as i32)
    }

    /// Every position, in reading order.
    pub fn positions(self) -> impl ExactSizeIterator<Item = Position> + Clone {
        (0..self.area()).map(move |index| self.position(index))
    }
}

/// An array's keys, in order.
#[derive(Clone, Debug)]
pub enum Keys {
    /// `0..<n`.
    Indices,
    /// Every position of a rectangle, in reading order.
    Grid(Rectangle),
    Listed(Arc<IndexSet<Value, FxBuildHasher>>),
}

impl Keys {
    #[inline]
    pub fn key(&self, index: usize) -> Value {
        match self {
            Keys::Indices => index.into(),
            Keys::Grid(whole) => whole.position(index).into(),
            Keys::Listed(keys) => keys[index].clone(),
        }
    }

    /// The given keys, in their most compact form.
    pub fn of(keys: IndexSet<Value, FxBuildHasher>) -> Self {
        if keys
            .iter()
            .zip(0..)
            .all(|(key, index)| matches!(key.data(), super::Data::Int(k) if *k == index))
        {
            return Keys::Indices;
        }
        let whole = Rectangle::filled_by(keys.iter());
        whole.map_or_else(|| Keys::Listed(Arc::new(keys)), Keys::Grid)
    }
}

#[derive(Clone, Debug)]
pub struct Array {
    keys: Keys,
    items: Vec<Value>,
    /// A drawn grid keeps its size, though its blank cells have no key.
    frame: Option<Rectangle>,
    is_tuple: bool,
    has_unknowns: bool,
    size: usize,
    depth: u32,
}

impl Array {
    /// Pairs keys with as many items. Items of mixed kinds become loose.
    pub fn new(keys: Keys, mut items: Vec<Value>) -> Self {
        let mut kinds = items.iter().map(Value::kind).filter(|kind| *kind != Kind::Unknown);
        if kinds.next().is_some_and(|first| kinds.any(|kind| kind != first)) {
            items = items.into_iter().map(Value::loosened).collect();
        }
        Self::measured(keys, items)
    }

    fn measured(keys: Keys, items: Vec<Value>) -> Self {
        let (mut has_unknowns, mut size, mut depth) = (false, 1_usize, 0);
        let listed = if let Keys::Listed(keys) = &keys { Some(keys.iter()) } else { None };
        for item in items.iter().chain(listed.into_iter().flatten()) {
            let (item_size, item_depth) = item.extent();
            has_unknowns |= item.has_unknowns();
            size = size.saturating_add(item_size);
            depth = depth.max(item_depth);
        }
        Self {
            keys,
            items,
            frame: None,
            is_tuple: false,
            has_unknowns,
            size,
            depth: depth as u32 + 1,
        }
    }

    pub fn list(items: Vec<Value>) -> Self {
        Self::new(Keys::Indices, items)
    }

    pub(super) fn tuple(items: Vec<Value>) -> Self {
        Self { is_tuple: true, ..Self::measured(Keys::Indices, items) }
    }

    /// An array of these entries, or the first key that stands twice.
    pub fn from_entries(entries: impl IntoIterator<Item = (Value, Value)>) -> Result<Self, Value> {
        let entries: Vec<(Value, Value)> = entries.into_iter().collect();
        if let Some(whole) = Rectangle::filled_by(entries.iter().map(|(key, _)| key)) {
            return Ok(Self::new(
                Keys::Grid(whole),
                entries.into_iter().map(|(_, item)| item).collect(),
            ));
        }
        let count = entries.len();
        let mut keys = IndexSet::with_capacity_and_hasher(count, FxBuildHasher);
        let mut items = Vec::with_capacity(count);
        for (key, item) in entries {
            if let Some(repeated) = keys.replace(key) {
                return Err(repeated);
            }
            items.push(item);
        }
        Ok(Self::new(Keys::of(keys), items))
    }

    /// A grid from its cells in reading order, `None` for a blank.
    pub fn grid(frame: Rectangle, cells: impl IntoIterator<Item = Option<Value>>) -> Self {
        let filled = frame.positions().zip(cells).filter_map(|(at, cell)| Some((at, cell?)));
        let (positions, items): (Vec<Position>, Vec<Value>) = filled.unzip();
        let keys = if items.len() == frame.area() {
            Keys::Grid(frame)
        } else {
            Keys::Listed(Arc::new(positions.into_iter().map(Value::from).collect()))
        };
        Self::new(keys, items).framed(Some(frame))
    }

    pub fn framed(self, frame: Option<Rectangle>) -> Self {
        Self { frame, ..self }
    }

    /// The same keys and frame with other items, as many.
    pub fn with_items(&self, items: Vec<Value>) -> Self {
        let array =
            if self.is_tuple { Self::tuple(items) } else { Self::new(self.keys.clone(), items) };
        array.framed(self.frame)
    }

    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    #[inline]
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Whether it is keyed `0..<n`. Tuples are.
    pub fn is_list(&self) -> bool {
        matches!(self.keys, Keys::Indices)
    }

    pub fn is_tuple(&self) -> bool {
        self.is_tuple
    }

    pub fn has_unknowns(&self) -> bool {
        self.has_unknowns
    }

    pub(super) fn extent(&self) -> (usize, usize) {
        (self.size, self.depth as usize)
    }

    /// The whole rectangle, blanks too, if it is a drawn grid or fills one.
    pub fn rectangle(&self) -> Option<Rectangle> {
        match self.keys {
            Keys::Grid(whole) => self.frame.or(Some(whole)),
            _ => self.frame,
        }
    }

    /// The key of the item at `index`.
    #[inline]
    pub fn key(&self, index: usize) -> Value {
        self.keys.key(index)
    }

    #[inline]
    pub fn index_of(&self, key: &Value) -> Option<usize> {
        match &self.keys {
            Keys::Indices => {
                usize::try_from(key.as_int()?).ok().filter(|index| *index < self.len())
            }
            Keys::Grid(whole) => whole.index_of(key.as_position()?),
            Keys::Listed(keys) => keys.get_index_of(key),
        }
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<&Value> {
        self.index_of(key).map(|index| &self.items[index])
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Value, &Value)> + Clone {
        self.items.iter().enumerate().map(|(index, item)| (self.key(index), item))
    }
}
