//! What stands above the edges of an edge list: titles, counts and a header.

use super::edge_list::{Table, is_number};
use super::{Listing, is_weight};
use crate::base::Diagnostic;
use crate::data::fields::{has_word, unquoted, without_zero_fraction};

/// How the names of the columns of an edge's ends start.
const END_NAMES: [[&str; 2]; 6] = [
    ["from", "to"],
    ["source", "target"],
    ["src", "dst"],
    ["origin", "destination"],
    ["node1", "node2"],
    ["nodea", "nodeb"],
];

const HEADER_HELP: &str =
    "name the columns `source` and `target`, in the header or in a new first line";

pub(super) struct Heading<'a> {
    /// How many lines it takes.
    pub length: usize,
    pub header: Option<&'a str>,
    pub names_the_ends: bool,
    /// The columns of an edge's ends.
    pub columns: [usize; 2],
    counts: Vec<&'a str>,
}

impl<'a> Heading<'a> {
    pub(super) const MOST_LINES: usize = 20;

    /// Takes the lines that cannot be edges. A first line that may or may not be one is an error.
    pub(super) fn read(table: &Table<'a>, listing: &Listing) -> Result<Self, Diagnostic> {
        let mut heading = Self {
            length: 0,
            header: None,
            names_the_ends: false,
            columns: [0, 1],
            counts: Vec::new(),
        };
        let top = &table.lines[..table.lines.len().min(Self::MOST_LINES)];
        let named =
            top.iter().enumerate().find_map(|(at, line)| Some((at, ends_in_header(table, line)?)));
        for (at, &line) in top.iter().enumerate() {
            let fields = table.fields(line);
            let has_numbers = fields.iter().any(|it| is_weight(unquoted(it)));
            let is_words =
                fields.first().is_some_and(|it| !is_number(it)) && !names_a_node(table, line);
            match (&fields[..], named) {
                (&[count], _) if is_number(count) && heading.counts.len() < 2 => {
                    heading.counts.push(count)
                }
                (_, Some((header, columns))) if header == at => {
                    (heading.header, heading.columns, heading.names_the_ends) =
                        (Some(line), columns, true);
                }
                (_, Some((header, _))) if header > at && is_words && fields.len() < table.width => {
                }
                _ if heading.names_the_ends => break,
                _ if is_words
                    && table.is_numbered
                    && fields.len() != table.width
                    && has_word(line) => {}
                _ if is_words
                    && !has_numbers
                    && fields.len() == table.width
                    && is_over_numbers(table, &fields) =>
                {
                    if fields.len() > 2 && is_no_end(fields[0]) {
                        return Err(listing
                            .error(line, "this header does not say which columns are the nodes")
                            .help(HEADER_HELP));
                    }
                    heading.header = Some(line);
                }
                _ if heading.counts.is_empty() => {
                    if !heading.take_counts(table, at, listing)? {
                        if heading.header.is_none() {
                            check_first_edge(table, line, listing)?;
                        }
                        break;
                    }
                }
                _ => break,
            }
            heading.length += 1;
        }
        Ok(heading)
    }

    /// The columns of the ends, if the fields give them their usual names.
    pub(super) fn named_ends(fields: &[&str]) -> Option<[usize; 2]> {
        let names: Vec<String> = fields.iter().take(100).map(|it| plain(it)).collect();
        END_NAMES.iter().find_map(|[from, to]| {
            names.iter().enumerate().find_map(|(at, name)| {
                let partner = format!("{to}{}", name.strip_prefix(from)?);
                Some([at, names.iter().position(|it| *it == partner)?])
            })
        })
    }

    /// Takes a line of `NODES EDGES` or `NODES NODES EDGES`, if no edge is written like that.
    fn take_counts(
        &mut self,
        table: &Table<'a>,
        at: usize,
        listing: &Listing,
    ) -> Result<bool, Diagnostic> {
        let (fields, rest) = (table.fields(table.lines[at]), &table.lines[at + 1..]);
        let (nodes, edges) = match fields[..] {
            [nodes, edges] => (nodes, edges),
            [nodes, again, edges] if nodes == again => (nodes, edges),
            _ => return Ok(false),
        };
        let number = |field: &str| without_zero_fraction(unquoted(field)).parse::<usize>().ok();
        let Some((n, m)) = number(nodes).zip(number(edges)).filter(|_| !rest.is_empty()) else {
            return Ok(false);
        };
        let highest = rest
            .iter()
            .flat_map(|it| table.fields(it).into_iter().take(2))
            .filter_map(number)
            .max()
            .unwrap_or(0);
        let is_exact = m == rest.len() && n >= highest;
        if is_exact && fields.len() != table.width {
            self.counts = vec![nodes, edges];
            return Ok(true);
        }
        let is_swapped = n == rest.len() && n > highest && m >= highest;
        let is_stale = n.wrapping_sub(highest) < 2 && m > highest + 1;
        if is_exact || (fields.len() == 2 && (is_swapped || is_stale)) {
            return Err(listing.error(table.lines[at], "this may be an edge, or the counts of the nodes and the edges")
                .help("give each count a line of its own, nodes first; or put the header `source target` above an edge"));
        }
        Ok(false)
    }

    /// Two counts are of nodes and edges. One is of the nodes, unless it fits only the edges.
    pub(super) fn state_counts(&self, listing: &mut Listing<'a>) -> Result<(), Diagnostic> {
        let counts: Vec<&str> =
            self.counts.iter().map(|it| without_zero_fraction(unquoted(it))).collect();
        match counts[..] {
            [nodes, edges] => listing.state_counts(nodes, edges)?,
            [text] => {
                let count = listing.count(text)?;
                let named = listing.named_nodes()?.len();
                listing.node_count = Some(count);
                if count.number == listing.edges.len() && count.number != named {
                    if listing.all_nodes().is_ok() {
                        return Err(listing
                            .error(text, "this may count the nodes or the edges")
                            .help("give both counts, each on its own line, nodes first"));
                    }
                    listing.node_count = None;
                } else if count.number == listing.edges.len() && listing.all_nodes().is_err() {
                    listing.node_count = None;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn plain(name: &str) -> String {
    unquoted(name).to_lowercase().replace([' ', '_', '-', ':'], "")
}

/// Whether a column's name says that it holds no nodes.
fn is_no_end(name: &str) -> bool {
    matches!(
        &*plain(name),
        "" | "id" | "no" | "index" | "edge" | "edgeid" | "weight" | "cost" | "length" | "distance"
    )
}

/// Whether one of a line's first two fields stands in a different line too.
fn names_a_node<'a>(table: &Table<'a>, line: &'a str) -> bool {
    let copies = table.lines.iter().filter(|other| **other == line).count();
    let fields = table.fields(line);
    fields
        .iter()
        .take(2)
        .any(|it| table.names.get(unquoted(it)).is_some_and(|count| *count > copies))
}

fn ends_in_header<'a>(table: &Table<'a>, line: &'a str) -> Option<[usize; 2]> {
    let fields = table.fields(line);
    let columns = Heading::named_ends(&fields)?;
    // `node1 node2` is an edge where `node3` is a node.
    let is_node = |name: &&&str| plain(name).starts_with("node");
    let has_kin = is_node(&&fields[columns[0]]) && table.names.keys().filter(is_node).count() > 2;
    (!has_kin && !names_a_node(table, line)).then_some(columns)
}

/// Whether these words head columns of numbers: numbered nodes, or weights.
fn is_over_numbers(table: &Table, fields: &[&str]) -> bool {
    let last = table.lines.last().map(|line| table.fields(line)).unwrap_or_default();
    let heads_weights = fields.iter().zip(last).skip(2).any(|(name, below)| {
        is_weight(unquoted(below))
            && !name.contains(|c: char| c.is_ascii_digit())
            && name.contains(char::is_alphabetic)
    });
    fields.iter().any(|it| it.contains(char::is_alphabetic)) && (table.is_numbered || heads_weights)
}

/// Among named nodes, nothing tells a header from an edge whose ends have no other.
fn check_first_edge<'a>(
    table: &Table<'a>,
    line: &'a str,
    listing: &Listing,
) -> Result<(), Diagnostic> {
    let fields = table.fields(line);
    let is_texts = fields.len() == table.width && fields.iter().take(2).all(|it| !is_number(it));
    let has_weight = fields.iter().skip(2).any(|it| is_weight(unquoted(it)));
    // Nobody heads `c d` and `e f` with `a b`.
    let starts_letters =
        || table.names.keys().all(|it| it.len() == 1 && *it >= unquoted(fields[0]));
    if is_texts
        && table.lines.len() > 1
        && !has_weight
        && !names_a_node(table, line)
        && !starts_letters()
    {
        return Err(listing
            .error(line, "this may be a header or an edge, since no other edge has these nodes")
            .help(HEADER_HELP));
    }
    Ok(())
}
