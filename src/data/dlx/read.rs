//! From the text of a `.dlx` file to a matrix.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::ones;
use crate::base::limits::{LIST_SIZE, MATRIX_SIZE, VARIABLES};
use crate::base::text::counted;
use crate::base::{Diagnostic, Location, Source};
use crate::data::error::excerpt;
use crate::data::fields::{error_at, place, trim};
use crate::data::matrix::{Entry, Item, Matrix};

/// The matrix, and any warnings about it. Its options are numbered as they stand in the file.
pub(crate) fn read(source: &Arc<Source>) -> Result<(Matrix, Vec<Diagnostic>), Diagnostic> {
    let lines =
        || source.text.lines().map(trim).filter(|it| !it.is_empty() && !it.starts_with('|'));
    let first = lines().next().ok_or_else(|| {
        Diagnostic::error("this matrix has no items")
            .at(source.at(0..0))
            .help("the first line lists the items; a line that starts with `|` is a comment")
    })?;
    let file = source.at(0..0);
    let named = read_named(source, first, lines().skip(1));
    let matrix = match (named, ones::read(&file, lines())) {
        (Ok(_), Some(Ok(_))) => {
            return Err(error_at(
                &file,
                first,
                "this line may name the items, or be a row of zeros and ones",
            )
            .help("put a line of other names above the rows, such as `a b`"));
        }
        (Err(_), Some(rows)) => rows?,
        (named, _) => named?,
    };

    let mut dropped = (0..matrix.option_count()).filter(|&it| !matrix.has_primary_item(it));
    let first_dropped =
        dropped.next().and_then(|it| lines().nth_back(matrix.option_count() - 1 - it));
    let warning = first_dropped.map(|line| {
        let warning = Diagnostic::warning("this option has no primary item, so it is dropped")
            .at(place(&file, line));
        match dropped.count() {
            0 => warning,
            others => warning.note(format!("so too for {}", counted(others, "later option"))),
        }
    });
    Ok((matrix, warning.into_iter().collect()))
}

/// An error unless a matrix may have one more option, of this many entries.
pub(super) fn check_room(matrix: &Matrix, entries: usize) -> Result<(), String> {
    MATRIX_SIZE
        .check(matrix.entries().len() + entries)
        .and(LIST_SIZE.check(matrix.option_count() + 1))
}

fn read_named<'a>(
    source: &'a Arc<Source>,
    item_line: &'a str,
    options: impl Iterator<Item = &'a str>,
) -> Result<Matrix, Diagnostic> {
    let mut reader = Reader {
        source,
        matrix: Matrix::default(),
        names: IndexSet::default(),
        colours: IndexSet::default(),
        last_option: Vec::new(),
        entries: Vec::new(),
    };
    reader.items(item_line)?;
    for line in options {
        reader.option(line)?;
    }
    let Reader { mut matrix, names, colours, .. } = reader;
    matrix.name_items(names.into_iter().map(String::from).collect());
    matrix.name_colours(colours.into_iter().map(String::from).collect());
    Ok(matrix)
}

/// Every `&'a str` here is a slice of the source, and so knows its own place.
struct Reader<'a> {
    source: &'a Arc<Source>,
    matrix: Matrix,
    names: IndexSet<&'a str, FxBuildHasher>,
    colours: IndexSet<&'a str, FxBuildHasher>,
    /// The latest option that holds each item.
    last_option: Vec<usize>,
    entries: Vec<Entry>,
}

impl<'a> Reader<'a> {
    fn locate(&self, part: &'a str) -> Location {
        place(&self.source.at(0..0), part)
    }

    fn error(&self, part: &'a str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.locate(part))
    }

    fn items(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let mut secondary = false;
        for word in line.split_whitespace() {
            // As in Knuth's programs, the bar needs no space after it.
            let word = match word.strip_prefix('|') {
                Some(_) if secondary => {
                    return Err(self.error(word, "the item line has a second `|`"));
                }
                Some(rest) => {
                    secondary = true;
                    rest
                }
                None => word,
            };
            if !word.is_empty() {
                self.item(word, secondary)?;
            }
        }
        self.last_option = vec![usize::MAX; self.names.len()];
        Ok(())
    }

    fn item(&mut self, word: &'a str, secondary: bool) -> Result<(), Diagnostic> {
        let (item, name) = match word.split_once('|') {
            Some(_) if secondary => {
                return Err(self.error(word, "a secondary item cannot have a multiplicity"));
            }
            Some((bounds, name)) => (self.multiplicity(bounds)?, name),
            None => (if secondary { Item::Secondary } else { Item::ONCE }, word),
        };
        if name.is_empty() {
            return Err(self.error(word, "this multiplicity has no item's name after its `|`"));
        }
        if name.contains([':', '|']) {
            return Err(self
                .error(name, "an item's name cannot hold `:` or `|`")
                .help("colours stand in options, and a multiplicity is written `2:3|name`"));
        }
        if let Some(&first) = self.names.get(name) {
            return Err(self
                .error(name, format!("the item `{name}` is listed twice"))
                .related(self.locate(first), "first listed here"));
        }
        VARIABLES.check(self.names.len() + 1).map_err(|why| self.error(name, why))?;
        self.names.insert(name);
        self.matrix.add_item(item);
        Ok(())
    }

    fn multiplicity(&self, bounds: &'a str) -> Result<Item, Diagnostic> {
        let bad = |why: &str| self.error(bounds, format!("bad multiplicity `{bounds}`: {why}"));
        let number = |digits: &str| {
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(bad("it must be a whole number, or two with `:` between").help(
                    "write `2|name` or `1:3|name`; the `|` before the secondary items stands alone",
                ));
            }
            digits.parse::<u32>().map_err(|_| bad("the number is too large"))
        };
        let (least, most) = bounds.split_once(':').unwrap_or((bounds, bounds));
        match (number(least)?, number(most)?) {
            (least, most) if least > most => Err(bad("the lower bound is above the upper")),
            (_, 0) => Err(bad("the upper bound must be at least 1")),
            (least, most) => Ok(Item::Primary { least, most }),
        }
    }

    fn option(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let option = self.matrix.option_count();
        for word in line.split_whitespace() {
            let colon = word.bytes().position(|byte| byte == b':');
            let name = &word[..colon.unwrap_or(word.len())];
            let Some(item) = self.names.get_index_of(name) else {
                return Err(self.unknown(word, name));
            };
            if std::mem::replace(&mut self.last_option[item], option) == option {
                return Err(self.error(name, format!("the item `{name}` is twice in this option")));
            }
            let colour = match colon {
                Some(colon) => self.colour(word, colon, item as u32)?,
                None => 0,
            };
            self.entries.push(Entry { item: item as u32, colour });
        }
        check_room(&self.matrix, self.entries.len()).map_err(|why| self.error(line, why))?;
        self.matrix.add_option(self.entries.drain(..));
        Ok(())
    }

    fn colour(&mut self, word: &'a str, colon: usize, item: u32) -> Result<u32, Diagnostic> {
        let (name, colour) = (&word[..colon], &word[colon + 1..]);
        if self.matrix.item(item).is_primary() {
            return Err(self
                .error(word, format!("`{name}` is a primary item, so it cannot have a colour"))
                .help("secondary items stand after `|` in the item line"));
        }
        if colour.is_empty() {
            return Err(self.error(word, "a colour must follow `:`"));
        }
        VARIABLES.check(self.colours.len()).map_err(|why| self.error(word, why))?;
        Ok(self.colours.insert_full(colour).0 as u32 + 1)
    }

    #[cold]
    fn unknown(&self, word: &'a str, name: &'a str) -> Diagnostic {
        if name.is_empty() {
            self.error(word, "this colour has no item's name before its `:`")
        } else if name.contains('|') {
            self.error(word, "an option cannot hold `|`").help("a comment takes a line of its own")
        } else {
            self.error(name, format!("unknown item `{}`", excerpt(name)))
                .label("not in the item line")
                .suggest(&excerpt(name), self.names.iter().copied().take(10_000))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_with_its_multiplicities_colours_and_numbering() {
        let text = "| note\r\n\r\na 2|b 0:3|c | x\r\n a\tx:red\r\nx\r\nx:1\r\nb c x\r\n";
        let (matrix, warnings) = read(&Source::new("m.dlx", text)).unwrap();
        let range = |least, most| Item::Primary { least, most };
        assert_eq!(matrix.items(), [Item::ONCE, range(2, 2), range(0, 3), Item::Secondary]);
        assert_eq!(matrix.option_text(0).to_string(), "a x:red");
        assert_eq!(matrix.option(3), [1, 2, 3].map(Entry::plain));
        let places: Vec<_> = warnings.iter().map(|w| w.location.as_ref().unwrap().line()).collect();
        assert_eq!(places, [5]);
    }

    #[test]
    fn zeros_and_ones_are_rows() {
        for text in [
            "1 0 1\n0 1 0",
            "101\n010",
            "1,0,1\n0,1,0",
            "a b c\n1 0 1\n0 1 0",
            "1 2 3\n1 0 1\n0 1 0",
        ] {
            let (matrix, _) = read(&Source::new("m", text)).unwrap();
            let options: Vec<_> = matrix.options().collect();
            assert_eq!(options, [&[0, 2].map(Entry::plain)[..], &[Entry::plain(1)]], "{text}");
        }
        assert_eq!(read(&Source::new("m", "0 1\n0\n1")).unwrap().0.option(1), [Entry::plain(1)]);
    }

    #[test]
    fn each_fault_is_reported_at_its_place() {
        for (text, place, words) in [
            ("| only a comment", "1:1", "no items"),
            ("a b\na\nb c", "3:3", "unknown item `c`"),
            ("a b\na b a", "2:5", "twice in this option"),
            ("a | x\nx a:1", "2:3", "primary item"),
            ("a | x\na x:", "2:3", "colour must follow"),
            ("a | x\na :1", "2:3", "no item's name"),
            ("a | x\na | x", "2:3", "cannot hold `|`"),
            ("a 3:2|b", "1:3", "lower bound"),
            ("a 0|b", "1:3", "at least 1"),
            ("a -1|b", "1:3", "whole number"),
            ("a 99999999999|b", "1:3", "too large"),
            ("a 2|", "1:3", "no item's name"),
            ("a | 2|b", "1:5", "secondary item"),
            ("a | b | c", "1:7", "second `|`"),
            ("a b:1", "1:3", "cannot hold"),
            ("1 0\n0 1", "1:1", "or be a row of zeros and ones"),
            ("1 O 0\n0 1 1", "1:3", "among zeros and ones"),
            ("1 0 1\n0 1", "2:1", "has 2 cells"),
            ("a b | a", "1:7", "listed twice"),
        ] {
            let error = read(&Source::new("m", text)).unwrap_err();
            assert_eq!(
                error.location.as_ref().unwrap().to_string(),
                format!("m:{place}"),
                "{text}"
            );
            assert!(error.message.contains(words), "{text}: {}", error.message);
        }
    }
}
