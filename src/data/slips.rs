//! A file with one slip in it is never read as a smaller one, in silence.

use std::io::Cursor;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;
use crate::base::{Rectangle, Source, Value};

const CHARACTERS: [&str; 12] = ["O", "l", "x", "c", "Z", "#", "%", "?", "*", "é", "(", "\""];
const WORDS: [&str; 9] = ["two", "Oops", "n/a", "//", "#7", "#2 pen", "1O", "--", "3?"];

/// The rows as lines, one of which has a wrong cell, a cell too few or too many, or another separator.
fn with_slip(rows: &[Vec<String>], separator: &str, random: &mut Pcg64Mcg) -> String {
    let mut lines: Vec<String> = rows.iter().map(|row| row.join(separator)).collect();
    let at = *[0, rows.len() - 1, random.random_range(0..rows.len())].choose(random).unwrap();
    let (mut row, mut own) = (rows[at].clone(), separator);
    let column = *[0, random.random_range(0..row.len())].choose(random).unwrap();
    match random.random_range(0..6) {
        0 if row.len() > 2 => drop(row.remove(column)),
        1 => row.push(CHARACTERS.choose(random).unwrap().to_string()),
        2 if row.iter().any(|it| !it.is_empty()) => own = [" ", ",", ";"].choose(random).unwrap(),
        3 if !separator.is_empty() => {
            row[column] = WORDS.choose(random).unwrap().replace(separator, "")
        }
        _ => row[column] = CHARACTERS.choose(random).unwrap().to_string(),
    }
    lines[at] = row.join(own);
    lines.join("\n")
}

fn table(height: usize, width: usize, mut cell: impl FnMut() -> String) -> Vec<Vec<String>> {
    (0..height).map(|_| (0..width).map(|_| cell()).collect()).collect()
}

#[test]
fn no_row_of_a_grid_is_lost() {
    let texts = |texts: &[&str]| Some(Value::list(texts.iter().map(|it| Value::text(*it))));
    let kinds: [(&[&str], Option<Value>); 6] = [
        (&[".", ".", "0", "2", "3"], Some(Value::range(0, 4))),
        (&[".", ".", "5", "1"], Some(Value::range(1, 9999))),
        (&[".", "w", "b"], texts(&["w", "b"])),
        (&[".", "#", "o"], texts(&["#", "o"])),
        (&["a", "b", "c", "d"], None),
        (&[".", "#", "7"], None),
    ];
    let random = &mut Pcg64Mcg::seed_from_u64(1);
    let mut lost = Vec::new();
    for _ in 0..6000 {
        let (cells, values) = kinds.choose(random).unwrap();
        let size =
            Rectangle { height: random.random_range(3..7), width: random.random_range(3..7) };
        let separator = *["", " ", ",", ";", "\t"].choose(random).unwrap();
        let blank = if separator == "," && random.random() { "" } else { "." };
        let rows =
            table(size.height, size.width, || cells.choose(random).unwrap().replace('.', blank));
        let text = with_slip(&rows, separator, random);
        let spec =
            GridSpec { size: random.random_bool(0.3).then_some(size), values: values.clone() };
        let entries = GridReader::new("f", Cursor::new(text.clone()), &spec);
        let heights = entries.map(|it| Some(it.ok()?.value.as_array()?.rectangle()?.height));
        if heights.collect::<Option<Vec<_>>>().is_some_and(|it| it != [size.height]) {
            lost.push(text);
        }
    }
    assert!(lost.is_empty(), "{} such as {:#?}", lost.len(), &lost[..lost.len().min(25)]);
}

#[test]
fn no_grid_of_a_batch_is_lost() {
    let spec = GridSpec {
        size: Some(Rectangle { height: 4, width: 4 }),
        values: Some(Value::range(1, 4)),
    };
    let random = &mut Pcg64Mcg::seed_from_u64(2);
    for _ in 0..1000 {
        let rows = table(3, 16, || [".", ".", "1", "4"].choose(random).unwrap().to_string());
        let text = with_slip(&rows, ["", ","].choose(random).unwrap(), random);
        assert_eq!(GridReader::new("f", Cursor::new(text.clone()), &spec).count(), 3, "{text}");
    }
}

#[test]
fn no_edge_or_item_is_lost() {
    let random = &mut Pcg64Mcg::seed_from_u64(3);
    let mut lost = Vec::new();
    for _ in 0..3000 {
        let (stem, length) = (*["", "town"].choose(random).unwrap(), random.random_range(3..7));
        let (is_weighted, separator) =
            (random.random_bool(0.3), *[" ", ",", "\t"].choose(random).unwrap());
        // A wheel's spokes and rim, so that each node is in several edges.
        let edges = (1..=length).flat_map(|node| [[0, node], [node, node % length + 1]]);
        let row = |ends: [usize; 2]| {
            ends.iter()
                .map(|it| format!("{stem}{it}"))
                .chain(is_weighted.then(|| "9".into()))
                .collect()
        };
        let text = with_slip(&edges.map(row).collect::<Vec<_>>(), separator, random);
        // A comment's mark alone, or before numbers, is a comment.
        let is_comment = |line: &str| {
            fields::after_comment_mark(line)
                .is_some_and(|it| stem.is_empty() || it.starts_with([' ', '\t']))
        };
        if let Ok((graph, _)) = read_graph(&Source::new("f", &text))
            && graph.as_graph().unwrap().edges().items().unwrap().len() != 2 * length
            && !text.lines().any(is_comment)
        {
            lost.push(text);
        }

        let text = with_slip(&table(length, 1, || format!("{stem}7")), ",", random);
        if read_list(&Source::new("f", &text)).is_ok_and(|it| it.items().unwrap().len() != length) {
            lost.push(text);
        }
    }
    assert!(lost.is_empty(), "{} such as {:#?}", lost.len(), &lost[..lost.len().min(25)]);
}

#[test]
fn no_clue_of_a_nonogram_is_lost() {
    let random = &mut Pcg64Mcg::seed_from_u64(4);
    for _ in 0..1000 {
        let clues = with_slip(&table(3, random.random_range(1..3), || "1".into()), ",", random);
        let size = if random.random() { "height 3\nwidth 1\n" } else { "" };
        let text = format!("{size}rows\n{clues}\ncolumns\n1\n");
        // With no size to go by, a comment may be all that it seems.
        if size.is_empty() && clues.lines().any(|it| fields::is_comment(it) && !it.ends_with(",1"))
        {
            continue;
        }
        if let Ok([(_, rows), _]) = read_nonogram(&Source::new("f", &text)) {
            assert_eq!(rows.items().unwrap().len(), 3, "{text}");
        }
    }
}
