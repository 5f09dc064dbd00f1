//! What the text in a cell means.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, GridEntry, GridSpec};
use crate::base::limits::LIST_SIZE;
use crate::base::{Array, Data, Location, Rectangle, Value};
use crate::data::DataError;
use crate::data::error::excerpt;
use crate::data::fields::{value_of, without_zero_fraction};

/// The values that a grid's cells may have.
pub(in crate::data) enum Legend {
    Anything,
    Range(RangeInclusive<i64>),
    Listed { list: Value, values: FxHashSet<Value>, spellings: FxHashMap<String, Value> },
}

pub(super) fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "." | "_" | "-")
}

fn letter(cell: &str) -> Option<u8> {
    if let [letter] = cell.as_bytes() {
        letter.is_ascii_alphabetic().then_some(*letter)
    } else {
        None
    }
}

impl Legend {
    pub fn new(spec: &GridSpec) -> Self {
        let Some(list) = &spec.values else { return Self::Anything };
        if let Data::Range(range) = list.data() {
            return Self::Range(range.start as i64..=(range.end - 1) as i64);
        }
        let values: FxHashSet<Value> = list.items().into_iter().flat_map(|it| it.iter()).collect();
        let spellings = values.iter().map(|value| (value.to_string(), value.clone())).collect();
        Self::Listed { list: list.clone(), values, spellings }
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self, Self::Anything)
    }

    pub(super) fn has_letters(&self) -> bool {
        matches!(self, Self::Range(range) if *range.end() > 9)
    }

    /// Whether no cell needs more than one character, so that spaces between cells mean nothing.
    pub(super) fn is_narrow(&self) -> bool {
        match self {
            Self::Anything => false,
            Self::Range(range) => *range.start() >= 0 && *range.end() <= 9,
            Self::Listed { spellings, .. } => spellings.keys().all(|it| it.chars().count() == 1),
        }
    }

    fn find(&self, value: &Value) -> Option<Value> {
        match self {
            Self::Anything => Some(value.clone()),
            Self::Range(range) => value.as_int().filter(|it| range.contains(it)).map(Value::from),
            Self::Listed { values, .. } => values.get(value).cloned(),
        }
    }

    fn stray(&self, cell: impl ToString) -> String {
        let values = match self {
            Self::Anything => String::new(),
            Self::Range(range) => format!("{}..{}", range.start(), range.end()),
            Self::Listed { list, .. } => excerpt(list),
        };
        format!("`{}` is not one of this grid's values, {values}", excerpt(cell))
    }

    /// The cell that a value stands for, or `None` for a blank.
    pub fn admit(&self, value: Value) -> Result<Option<Value>, String> {
        match (self.find(&value), value.data()) {
            (Some(found), _) => Ok(Some(found.loosened())),
            (None, Data::Int(0)) => Ok(None),
            (None, Data::Text(text)) => self.read(text, None),
            (None, _) => Err(self.stray(value)),
        }
    }

    /// The same for a drawn cell. `first_letter` is the worth of `A`, where letters are numbers.
    fn read(&self, cell: &str, first_letter: Option<i64>) -> Result<Option<Value>, String> {
        if is_blank(cell) {
            return Ok(None);
        }
        if let Self::Listed { spellings, .. } = self
            && let Some(value) = spellings.get(cell)
        {
            return Ok(Some(value.clone().loosened()));
        }
        let value = match (first_letter, letter(cell)) {
            (Some(first), Some(letter)) => {
                (first + i64::from(letter.to_ascii_uppercase() - b'A')).into()
            }

            _ if !self.is_open() => value_of(without_zero_fraction(cell))?,
            _ => value_of(cell)?,
        };
        match self.find(&value) {
            Some(found) => Ok(Some(found.loosened())),
            None if value.as_int() == Some(0) || matches!(cell, "·" | "–" | "—") => Ok(None),
            None => Err(self.stray(cell)),
        }
    }

    /// Whether a cell is a blank that can be seen, unlike an empty field.
    pub(super) fn is_blank_mark(&self, cell: &str) -> bool {
        !cell.is_empty() && self.read(cell, None) == Ok(None)
    }

    /// Whether some grid could have this cell.
    pub(super) fn allows(&self, cell: &str) -> bool {
        match (self, cell.as_bytes()) {
            (Self::Anything, _) | (_, b"0" | b".") => true,
            (Self::Range(range), [digit @ b'1'..=b'9']) => range.contains(&i64::from(digit - b'0')),
            (Self::Range(_), [b'a'..=b'z' | b'A'..=b'Z']) if !self.has_letters() => false,
            _ => [1, 10]
                .iter()
                .any(|&first| self.read(cell, self.has_letters().then_some(first)).is_ok()),
        }
    }

    /// The worth of `A` in a grid of these cells, if letters are numbers.
    fn first_letter(&self, cells: &[Location]) -> Result<Option<i64>, DataError> {
        if !self.has_letters() {
            return Ok(None);
        }
        let find = |test: &dyn Fn(&str) -> bool| cells.iter().find(|cell| test(cell.text()));
        let zero_is_blank = self.find(&0_i64.into()).is_none();
        if zero_is_blank && let (Some(zero), Some(_)) = (find(&|it| it == "0"), find(&is_blank)) {
            return Err(DataError::new("`0` may be a blank or a value, since the grid has other blanks")
                .at(zero.clone())
                .help("mark all blanks alike; the values start at 1, so a grid of 0 to F needs each raised by one"));
        }
        let of_case = |case: fn(&u8) -> bool| find(&|it| letter(it).is_some_and(|it| case(&it)));
        if let (Some(small), Some(_)) =
            (of_case(u8::is_ascii_lowercase), of_case(u8::is_ascii_uppercase))
        {
            return Err(
                DataError::new("this letter is small, and others are capitals").at(small.clone())
            );
        }
        let is_number =
            |it: &str| it.parse::<i64>().is_ok_and(|number| number != 0 || !zero_is_blank);
        Ok(Some(if find(&is_number).is_some() { 10 } else { 1 }))
    }

    /// The grid of these cells, in reading order.
    pub(super) fn entry(
        &self,
        location: &Location,
        size: Rectangle,
        places: Vec<Location>,
    ) -> Entry {
        LIST_SIZE.check(size.area()).map_err(|why| DataError::new(why).at(location.clone()))?;
        let first_letter = self.first_letter(&places)?;
        let cells = places.iter().map(|cell| {
            self.read(cell.text(), first_letter).map_err(|why| {
                let error = DataError::new(why).at(cell.clone());
                match first_letter.zip(letter(cell.text())) {
                    Some((10, _)) => error.help("the grid has digits, so `A` is 10"),
                    _ => error.help("a blank cell is `.`"),
                }
            })
        });
        let value = Array::grid(size, cells.collect::<Result<Vec<_>, _>>()?).into();
        Ok(GridEntry { value, location: location.clone(), size, places })
    }
}
