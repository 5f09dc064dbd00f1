//! What the text in a cell means.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, GridEntry, GridSpec};
use crate::base::limits::GRID_SIZE;
use crate::base::{Array, Data, Location, Rectangle, Value};
use crate::data::DataError;
use crate::data::brackets::single_quoted;
use crate::data::error::excerpt;
use crate::data::fields::{is_quoted, text_of, value_of, without_zero_fraction};

/// The values that a grid's cells may have.
pub(in crate::data) enum Legend {
    Anything,
    Range(RangeInclusive<i64>),
    Listed { list: Value, values: FxHashSet<Value>, spellings: FxHashMap<String, Value> },
}

pub(super) fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "." | "_" | "-")
}

/// Whether some programs write this for a blank. It is one in a grid that has no other.
fn is_stand_in(cell: &str) -> bool {
    matches!(cell, "x" | "X" | "*" | "?")
}

/// What the marks of one grid mean, beyond what its legend says.
#[derive(Clone, Copy, Default)]
struct Notation<'a> {
    /// The worth of `A`, where letters are numbers.
    first_letter: Option<i64>,
    /// Whether the values from 1 are written from 0.
    counts_from_zero: bool,
    stand_in: Option<&'a str>,
}

fn letter(cell: &str) -> Option<u8> {
    if let [letter] = cell.as_bytes() {
        letter.is_ascii_alphabetic().then_some(*letter)
    } else {
        None
    }
}

impl Legend {
    pub(crate) fn new(spec: &GridSpec) -> Self {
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

    /// Whether a word's letters could all be cells, whatever the word.
    pub(super) fn takes_any_letter(&self) -> bool {
        self.is_open() || self.has_letters()
    }

    /// The last value, if the values are the digits from 1.
    pub(super) fn highest_digit(&self) -> Option<u8> {
        let Self::Range(range) = self else { return None };
        (*range.start() == 1 && (2..=9).contains(range.end())).then(|| *range.end() as u8)
    }

    fn has_letters(&self) -> bool {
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
    pub(crate) fn admit(&self, value: Value) -> Result<Option<Value>, String> {
        match (self.find(&value), value.data()) {
            (Some(found), _) => Ok(Some(found.loosened())),
            (None, Data::Int(0)) => Ok(None),
            (None, Data::Text(text)) => self.read(text, Notation::default()),
            (None, _) => Err(self.stray(value)),
        }
    }

    /// The same for a drawn cell.
    fn read(&self, cell: &str, notation: Notation) -> Result<Option<Value>, String> {
        if is_blank(cell) || notation.stand_in == Some(cell) {
            return Ok(None);
        }
        if let Self::Listed { spellings, .. } = self
            && let Some(value) = spellings.get(cell)
        {
            return Ok(Some(value.clone().loosened()));
        }
        if let Some(inner) = single_quoted(cell).filter(|it| !self.is_open() && !it.contains('\''))
        {
            return self.read(inner.trim(), notation);
        }
        let mut value = match (notation.first_letter, letter(cell)) {
            (Some(first), Some(letter)) => {
                (first + i64::from(letter.to_ascii_uppercase() - b'A')).into()
            }
            _ if !self.is_open() => value_of(without_zero_fraction(cell))?,
            _ => value_of(cell)?,
        };
        if let Some(number) = value.as_int().filter(|_| notation.counts_from_zero) {
            value = number.saturating_add(1).into();
        }
        match self.find(&value) {
            Some(found) => Ok(Some(found.loosened())),
            None if value.as_int() == Some(0)
                || matches!(cell, "·" | "–" | "—" | "None" | "null") =>
            {
                Ok(None)
            }
            None => Err(self.stray(cell)),
        }
    }

    /// Whether a cell is a blank that can be seen, unlike an empty field.
    pub(super) fn is_blank_mark(&self, cell: &str) -> bool {
        !cell.is_empty() && self.read(cell, Notation::default()) == Ok(None)
    }

    /// Whether some grid could have this cell.
    pub(super) fn allows(&self, cell: &str) -> bool {
        match (self, cell.as_bytes()) {
            (Self::Anything, _) | (_, b"0" | b".") => true,
            (Self::Range(range), [digit @ b'1'..=b'9']) => range.contains(&i64::from(digit - b'0')),
            _ if is_stand_in(cell) => true,
            (Self::Range(_), [b'a'..=b'z' | b'A'..=b'Z']) if !self.has_letters() => false,
            _ => [1, 10].iter().any(|&first| {
                let first_letter = self.has_letters().then_some(first);
                self.read(cell, Notation { first_letter, ..Notation::default() }).is_ok()
            }),
        }
    }

    /// The mark that stands for the blanks of a grid that has no plain ones.
    fn stand_in<'a>(&self, cells: &'a [Location], size: Rectangle) -> Option<&'a str> {
        let texts = || cells.iter().map(Location::text);
        let mark =
            texts().find(|it| is_stand_in(it) && self.read(it, Notation::default()).is_err())?;
        let has_blanks = texts().any(|it| self.read(it, Notation::default()) == Ok(None));
        // Among 24 letters or more, `X` is one of them. One alone is as likely a slip as a blank.
        let is_letter = self.has_letters()
            && letter(mark).is_some()
            && texts().any(|it| it != mark && letter(it).is_some())
            && self.find(&24_i64.into()).is_some()
            && size.area() >= 24;
        let is_repeated = texts().filter(|it| *it == mark).nth(1).is_some();
        (is_repeated && !has_blanks && !is_letter).then_some(mark)
    }

    fn notation<'a>(
        &self,
        cells: &'a [Location],
        size: Rectangle,
    ) -> Result<Notation<'a>, DataError> {
        let stand_in = self.stand_in(cells, size);
        let (Self::Range(range), true) = (self, self.has_letters()) else {
            return Ok(Notation { stand_in, ..Notation::default() });
        };
        let marks = || cells.iter().filter(|it| Some(it.text()) != stand_in);
        let find = |test: &dyn Fn(&str) -> bool| marks().find(|cell| test(cell.text()));
        let number = |it: &str| it.parse::<i64>().ok();
        let letters = || marks().filter_map(|it| Some((it, letter(it.text())?)));
        if let Some((small, _)) = letters().find(|it| it.1.is_ascii_lowercase())
            && letters().any(|it| it.1.is_ascii_uppercase())
        {
            return Err(
                DataError::new("this letter is small, and others are capitals").at(small.clone())
            );
        }
        let zero_is_blank = !range.contains(&0);
        let has_digits =
            find(&|it| number(it).is_some_and(|it| it != 0 || !zero_is_blank)).is_some();
        if let Some((cell, letter)) = letters().next().filter(|_| has_digits) {
            let is_lookalike =
                letters().all(|it| b"OoIlXx".contains(&it.1) && it.1 == letter) && size.width < 18;
            if is_lookalike || find(&|it| number(it).is_some_and(|it| it > 9)).is_some() {
                return Err(DataError::new(format!(
                    "`{}` may be a number past 9, or a slip",
                    cell.text()
                ))
                .at(cell.clone())
                .help("write the numbers in digits, with a space between any two cells"));
            }
        }
        let first_letter = Some(if has_digits { 10 } else { 1 });
        let notation = Notation { first_letter, counts_from_zero: false, stand_in };
        let zero = find(&|it| it == "0").filter(|_| zero_is_blank && find(&is_blank).is_some());
        let Some(zero) = zero else { return Ok(notation) };
        // A square of side 16 may be written with `0` to `F`.
        let from_zero = Notation { counts_from_zero: true, ..notation };
        let is_latin = *range == (1..=size.width as i64) && size.height == size.width;
        if is_latin && has_digits && marks().all(|it| self.read(it.text(), from_zero).is_ok()) {
            return Ok(from_zero);
        }
        Err(DataError::new("`0` may be a blank or a value, since the grid has other blanks")
            .at(zero.clone())
            .help("mark all blanks alike"))
    }

    /// The grid of these cells, in reading order.
    pub(super) fn entry(
        &self,
        location: &Location,
        size: Rectangle,
        places: Vec<Location>,
    ) -> Entry {
        GRID_SIZE.check(size.area()).map_err(|why| DataError::new(why).at(location.clone()))?;
        let notation = self.notation(&places, size)?;
        let cells = places.iter().map(|cell| {
            let (start, end) = (cell.bytes.start.saturating_sub(1), cell.bytes.end + 1);
            let quoted = cell
                .source
                .text
                .get(start..end)
                .filter(|it| is_quoted(it) && cell.text().len() > 1);
            self.read(&quoted.map_or(cell.text().into(), text_of), notation).map_err(|why| {
                let error = DataError::new(why).at(cell.clone());
                match notation.first_letter.zip(letter(cell.text())) {
                    Some((10, _)) => error.help("the grid has digits, so `A` is 10"),
                    _ => error.help("a blank cell is `.`"),
                }
            })
        });
        let value = Array::grid(size, cells.collect::<Result<Vec<_>, _>>()?).into();
        Ok(GridEntry { value, location: location.clone(), size, places })
    }
}
