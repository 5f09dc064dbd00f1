//! From a matrix to text that Knuth's programs accept.
//!
//! They take names of at most eight bytes, and colours of one. Other names are replaced, and listed
//! in comments. An item with more colours than there are characters becomes several items, each
//! coloured by one digit of the colour's number.

use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::matrix::{Entry, Item, Matrix};

const LONGEST_NAME: usize = 8;
const DIGITS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Writes a matrix with the same solutions, and its usable options in the same order.
pub(crate) fn write(matrix: &Matrix, out: &mut dyn Write) -> io::Result<()> {
    let colours = Colours::of(matrix);
    let names = Names::of(matrix, &colours.digits);
    let items = || (0..).zip(matrix.items());
    for (item, _) in items().filter(|_| names.replaced) {
        if let Some(name) = matrix.item_name(item) {
            let name = name.replace(char::is_control, " ");
            writeln!(out, "| {} is {name}", names.parts(item).join(" "))?;
        }
    }

    let mut words: Vec<String> = Vec::new();
    for (item, kind) in items() {
        let name = &names.parts(item)[0];
        match *kind {
            Item::ONCE => words.push(name.clone()),
            Item::Primary { least: 0, most: 0 } | Item::Secondary => {}
            Item::Primary { least, most } if least >= most => words.push(format!("{least}|{name}")),
            Item::Primary { least, most } => words.push(format!("{least}:{most}|{name}")),
        }
    }
    // An item line cannot be empty, so the empty solution is written as one option.
    if words.is_empty() {
        return writeln!(out, "nothing\nnothing");
    }
    let secondary = items().filter(|(_, kind)| !kind.is_primary());
    let mut secondary = secondary.flat_map(|(item, _)| names.parts(item)).cloned().peekable();
    words.extend(secondary.peek().map(|_| "|".to_string()));
    words.extend(secondary);
    writeln!(out, "{}", words.join(" "))?;

    let mut line = Vec::new();
    for option in matrix.usable_options().map(|option| matrix.option(option)) {
        line.clear();
        for entry in option {
            for (place, name) in names.parts(entry.item).iter().enumerate() {
                line.extend(name.bytes());
                if entry.colour > 0 {
                    line.extend([b':', colours.character(matrix, *entry, place as u32)]);
                }
                line.push(b' ');
            }
        }
        line.pop();
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}

fn is_word(text: &str, longest: usize) -> bool {
    (1..=longest).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':' && byte != b'|')
}

struct Colours {
    /// Each item's colours, numbered from 0. Empty if the matrix's own names will do.
    numbers: FxHashMap<Entry, usize>,
    /// How many characters each item's colours take.
    digits: Vec<u32>,
}

impl Colours {
    fn of(matrix: &Matrix) -> Self {
        let coloured = || matrix.entries().iter().filter(|entry| entry.colour > 0);
        let fits = |entry: &Entry| matrix.colour_name(entry.colour).is_some_and(|c| is_word(c, 1));
        let (mut numbers, mut counts) = (FxHashMap::default(), vec![0_usize; matrix.items().len()]);
        if !coloured().all(fits) {
            for entry in coloured() {
                numbers.entry(*entry).or_insert_with(|| {
                    counts[entry.item as usize] += 1;
                    counts[entry.item as usize] - 1
                });
            }
        }
        let digits =
            counts.iter().map(|&count| (count.max(2) - 1).ilog(DIGITS.len()) + 1).collect();
        Self { numbers, digits }
    }

    fn character(&self, matrix: &Matrix, entry: Entry, place: u32) -> u8 {
        match self.numbers.get(&entry) {
            Some(number) => DIGITS[number / DIGITS.len().pow(place) % DIGITS.len()],
            None => matrix.colour_name(entry.colour).map_or(b'?', |name| name.as_bytes()[0]),
        }
    }
}

struct Names {
    /// One name for each digit of each item's colours.
    parts: Vec<Vec<String>>,
    replaced: bool,
}

impl Names {
    fn of(matrix: &Matrix, digits: &[u32]) -> Self {
        let mut seen = FxHashSet::default();
        let usable = |(item, &digits)| {
            let name = matrix.item_name(item)?;
            (digits == 1 && is_word(name, LONGEST_NAME) && seen.insert(name))
                .then(|| vec![name.to_string()])
        };
        if let Some(parts) = (0..).zip(digits).map(usable).collect() {
            return Self { parts, replaced: false };
        }
        let mut numbers = 0_u32..;
        let mut fresh = |item: &Item, digits: u32| {
            let initial = if item.is_primary() { 'p' } else { 's' };
            numbers.by_ref().take(digits as usize).map(|n| format!("{initial}{n:x}")).collect()
        };
        let parts = matrix.items().iter().zip(digits).map(|(item, &n)| fresh(item, n)).collect();
        Self { parts, replaced: true }
    }

    fn parts(&self, item: u32) -> &[String] {
        &self.parts[item as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Source;
    use crate::data::dlx::read;

    fn written(matrix: &Matrix) -> String {
        let mut text = Vec::new();
        write(matrix, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    fn parsed(text: &str) -> Matrix {
        read(&Source::new("m.dlx", text)).unwrap().0
    }

    #[test]
    fn a_file_that_knuth_accepts_comes_back_unchanged() {
        let text = "a 2|b 0:3|c | x y\na x:r\nb c y\n";
        assert_eq!(written(&parsed(text)), text);
    }

    #[test]
    fn long_names_and_colours_are_replaced() {
        let text = "first_row | x\nfirst_row x:red\nfirst_row x:blue\n";
        let short = "| p0 is first_row\n| s1 is x\np0 | s1\np0 s1:0\np0 s1:1\n";
        assert_eq!(written(&parsed(text)), short);
    }

    #[test]
    fn many_colours_still_differ() {
        let options: String = (0..140).map(|n| format!("a x:c{}\n", n / 2)).collect();
        let text = written(&parsed(&format!("2|a | x\n{options}")));
        assert!(text.split_whitespace().filter_map(|w| w.split_once(':')).all(|w| w.1.len() == 1));
        let matrix = parsed(&text);
        for (a, b) in (0..140).flat_map(|b| (0..b).map(move |a| (a, b))) {
            assert_eq!(matrix.is_solution(&[a, b]), a / 2 == b / 2);
        }
    }
}
