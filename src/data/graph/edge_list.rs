//! An edge to a line: two nodes, and perhaps further columns.

use rustc_hash::{FxHashMap, FxHashSet};

use super::heading::Heading;
use super::{Listing, is_weight};
use crate::base::Diagnostic;
use crate::base::limits::GRAPH_SIZE;
use crate::base::text::counted;
use crate::data::brackets::{Brackets, single_quoted};
use crate::data::error::excerpt;
use crate::data::fields::{
    Separator, after_comment_mark, commonest, garbled_integer, is_comment, is_glued_comment,
    is_integer, is_quoted, text_of, trim, unquoted, without_zero_fraction, words,
};

const ARROWS: [&str; 9] = ["-", "--", "->", "-->", "<->", "=>", "–", "—", "→"];

/// The lines that are no comments, and how most of them are written.
pub(super) struct Table<'a> {
    pub lines: Vec<&'a str>,
    separator: Separator,
    is_pasted: bool,
    pub width: usize,
    /// Whether the nodes are mostly integers.
    pub is_numbered: bool,
    /// How often each text stands in the first two columns.
    pub names: FxHashMap<&'a str, usize>,
}

pub(super) fn read<'a>(lines: Vec<&'a str>, listing: &mut Listing<'a>) -> Result<(), Diagnostic> {
    let (comments, lines): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| is_comment(line));
    let table = Table::new(lines, listing)?;
    if let Some(line) = comments.iter().find(|line| table.could_be_edge(line)) {
        return Err(listing
            .error(line, "this may be a comment or an edge")
            .help("put a space after a comment's mark, or the node in double quotes"));
    }
    let heading = Heading::read(&table, listing)?;
    let header = heading.header.map(|line| (line, table.fields(line).len()));
    // Files that were joined repeat their header.
    let is_edge = |line: &&str| header.is_none_or(|(header, _)| header != *line);
    let lines: Vec<&str> = table.lines[heading.length..].iter().copied().filter(is_edge).collect();
    let ends = |line: &&'a str| table.ends(line, heading.columns, header.map(|it| it.1), listing);
    let ends = lines.iter().map(ends).collect::<Result<Vec<_>, _>>()?;
    check_nodes(ends.as_flattened(), listing)?;
    if table.width > 2
        && !heading.names_the_ends
        && let Some(first) = lines.first()
    {
        table.check_columns(&lines, &ends).map_err(|other| {
            listing.error(first, format!("this may be an edge with further columns, or {other}"))
                .help("list an edge to a line, under a header that names the columns `source` and `target`")
        })?;
    }
    for (ends, line) in ends.into_iter().zip(lines) {
        let [a, b] = ends.map(text_of);
        listing.add_edge([without_zero_fraction(&a), without_zero_fraction(&b)], line)?;
    }
    heading.state_counts(listing)
}

pub(super) fn is_number(field: &str) -> bool {
    is_integer(without_zero_fraction(unquoted(field)))
}

impl<'a> Table<'a> {
    fn new(written: Vec<&'a str>, listing: &Listing) -> Result<Self, Diagnostic> {
        let (mut lines, mut brackets, mut is_pasted) = (Vec::new(), Brackets::new(false), false);
        for line in written {
            let rows = brackets.rows(line).inspect(|_| is_pasted = true);
            let rows = rows.unwrap_or_else(|| vec![without_remark(line)]);
            lines.extend(rows.into_iter().filter(|row| !row.is_empty()));
            // The heading's lines are no edges.
            let edges = lines.len().saturating_sub(Heading::MOST_LINES);
            GRAPH_SIZE.check(edges).map_err(|why| listing.error(line, why))?;
        }
        let separators =
            lines.iter().rev().map(|it| Separator::of(it.trim_end_matches([',', ';'])));
        let separator = commonest(separators.filter(|it| *it != Separator::Nothing));
        let separator =
            separator.filter(|it| matches!(it, Separator::Mark(_))).unwrap_or(Separator::Spaces);
        let names = FxHashMap::default();
        let mut table = Self { lines, separator, is_pasted, width: 2, is_numbered: false, names };
        let (mut widths, mut numbered) = (Vec::new(), 0);
        for &line in &table.lines {
            let fields = table.fields(line);
            widths.extend((fields.len() > 1).then_some(fields.len()));
            numbered += usize::from(fields.len() > 1 && fields[..2].iter().all(|it| is_number(it)));
            for name in fields.iter().take(2).filter(|it| !is_number(it)) {
                *table.names.entry(unquoted(name)).or_default() += 1;
            }
        }
        table.is_numbered = numbered > 0 && 2 * numbered + 1 >= widths.len();
        // Of two lines, the second is the less likely to be a title.
        table.width = commonest(widths.into_iter().rev()).unwrap_or(2);
        Ok(table)
    }

    /// A line's fields, still in their quotes, but for empty ones at its end and an arrow between the nodes.
    pub(super) fn fields(&self, line: &'a str) -> Vec<&'a str> {
        let is_spaced = self.separator == Separator::Spaces;
        let mut fields =
            self.separator.fields(if is_spaced { line.trim_end_matches([',', ';']) } else { line });
        while fields.pop_if(|last| unquoted(last).is_empty()).is_some() {}
        if fields.len() == 1 && words(line).all(is_integer) {
            fields = words(line).collect();
        }
        if fields.len() > 2 && ARROWS.contains(&fields[1]) {
            fields.remove(1);
        }
        fields.truncate(
            fields.iter().skip(2).position(|it| *it == "#").map_or(fields.len(), |at| at + 2),
        );
        if self.is_pasted {
            fields.iter_mut().for_each(|it| *it = single_quoted(it).unwrap_or(it));
        }
        fields
    }

    /// Whether a line that starts as a comment does may start with a node such as `#1 gate`.
    fn could_be_edge(&self, comment: &'a str) -> bool {
        let fields = self.fields(comment);
        let is_known = |field: &str| self.names.contains_key(unquoted(field));
        let is_glued = is_glued_comment(comment);
        let is_marked = |field: &str| after_comment_mark(field).is_some_and(|it| !it.is_empty());
        let is_header = || {
            Heading::named_ends(
                &[&[after_comment_mark(fields[0]).unwrap_or_default()], &fields[1..]].concat(),
            )
            .is_some()
        };
        if fields.len() < 2 {
            return false;
        }
        let fits = fields.len() == self.width;
        if self.is_numbered {
            // `#1,2` is an edge that was put aside, but a spreadsheet's `#N/A,2` is a slip.
            let is_aside = after_comment_mark(fields[0]).is_some_and(is_number);
            return self.separator != Separator::Spaces
                && is_glued
                && fits
                && !is_aside
                && is_number(fields[1]);
        }
        let is_apart = self.separator != Separator::Spaces || is_marked(fields[1]);
        let names_a_node = fields[1..].iter().any(|it| is_known(it));
        (fits && is_known(fields[0]))
            || (is_glued && !is_header() && (names_a_node || (fits && is_apart)))
    }

    fn ends(
        &self,
        line: &'a str,
        columns: [usize; 2],
        header_width: Option<usize>,
        listing: &Listing,
    ) -> Result<[&'a str; 2], Diagnostic> {
        let (fields, width) = (self.fields(line), header_width.unwrap_or(self.width));
        let is_spaced = self.separator == Separator::Spaces;
        // Further columns may be empty, where a mark shows them.
        let is_padded = || !is_spaced && self.separator.fields(line).len() >= width;
        // Among spaces, a word in a further column may as well be half of a node's name.
        let has_words = is_spaced
            && header_width.is_none()
            && !self.is_numbered
            && fields.iter().skip(2).any(|it| !is_weight(it));
        if fields.len() > width || (fields.len() < width && !is_padded()) || has_words {
            let found = counted(fields.len(), "field");
            let error = listing.error(
                line,
                match width {
                    3.. if !has_words => {
                        format!("this line has {found}, but the others have {width}")
                    }
                    _ => format!("an edge is two nodes, but this line has {found}"),
                },
            );
            return Err(error.help(
                "start a title or a comment with `# `; put a name with a space in double quotes",
            ));
        }
        match columns.map(|column| fields.get(column).filter(|it| !unquoted(it).is_empty())) {
            [Some(a), Some(b)] => Ok([a, b]),
            _ => Err(listing.error(line, "this edge lacks a node")),
        }
    }

    /// What else a table with unnamed further columns may be, than edges in the first two.
    fn check_columns(&self, lines: &[&'a str], ends: &[[&'a str; 2]]) -> Result<(), &'static str> {
        let is_numbers = |end: usize| ends.iter().all(|it| is_number(it[end]));
        if is_numbers(0) != is_numbers(1) {
            return Err("have its nodes in other columns");
        }
        let heads: FxHashMap<&str, &str> =
            ends.iter().map(|it| it[0]).zip(lines.iter().copied()).collect();
        let is_square = lines.len() == self.width && self.width <= GRAPH_SIZE.most.isqrt();
        if is_square {
            let rows: Vec<Vec<&str>> = lines.iter().map(|line| self.fields(line)).collect();
            let is_binary = rows.iter().flatten().all(|it| matches!(*it, "0" | "1"));
            if is_binary || rows.iter().enumerate().all(|(at, row)| row.get(at) == Some(&"0")) {
                return Err("a row of an adjacency matrix");
            }
        }
        if heads.len() == lines.len() && lines.len() * self.width <= 2 * GRAPH_SIZE.most {
            let pairs = |(&head, line): (&&'a str, &&'a str)| {
                self.fields(line).into_iter().skip(1).map(move |it| (head, it))
            };
            let pairs: FxHashSet<(&str, &str)> = heads.iter().flat_map(pairs).collect();
            if pairs.iter().all(|&(a, b)| a != b && pairs.contains(&(b, a))) {
                return Err("a node and its neighbours");
            }
        }
        Ok(())
    }
}

/// Without NetworkX's `{'weight': 2}`, or a comment after nothing but numbers.
fn without_remark(line: &str) -> &str {
    let before = |mark| line.split_once(mark).map(|(before, _)| trim(before));
    let edge = before(" {").filter(|_| line.ends_with('}'));
    let is_edge = |text: &&str| {
        words(text).nth(1).is_some() && words(text).all(|it| is_weight(it) || ARROWS.contains(&it))
    };
    edge.or_else(|| ["#", "//", "%"].into_iter().filter_map(before).find(is_edge)).unwrap_or(line)
}

/// Refuses a node that is more likely a slip or punctuation than a name. One in quotes is a name.
fn check_nodes(ends: &[&str], listing: &Listing) -> Result<(), Diagnostic> {
    if let Some((odd, why)) =
        garbled_integer(ends.iter().map(|it| without_zero_fraction(unquoted(it))))
    {
        return Err(listing.error(odd, why));
    }
    let texts = || ends.iter().filter(|it| !is_number(it));
    let is_lone_text = ends.len() > 2 && texts().nth(1).is_none();
    let is_broken = |name: &str| {
        let count = |marks: &[char]| name.matches(marks).count();
        count(&['(', '[', '{']) != count(&[')', ']', '}'])
            || name.starts_with('"')
            || name.ends_with([':', ',', ';'])
            || ARROWS.contains(&name)
    };
    texts().find(|it| !is_quoted(it) && (is_lone_text || is_broken(it))).map_or(Ok(()), |odd| {
        Err(listing
            .error(odd, format!("`{}` may be a node's name, or a slip", excerpt(odd)))
            .help("put a name in double quotes, on one line; start a title with `# `"))
    })
}
