//! Graphs, as DIMACS `.col` or as a pair of nodes to a line.

use std::sync::Arc;

use super::fields::{
    Separator, commonest, garbled_integer, has_word, is_comment, is_hollow, is_integer, is_space,
    is_wrapping, place, trim, value_of, without_zero_fraction,
};
use crate::base::limits::{LIST_SIZE, VARIABLES};
use crate::base::text::counted;
use crate::base::{Diagnostic, Graph, Location, Source, Value};

/// The graph, and warnings about it. A loop is dropped, and an edge counts once.
pub fn read_graph(source: &Arc<Source>) -> Result<(Value, Vec<Diagnostic>), Diagnostic> {
    let is_content = |line: &&str| !is_hollow(line) && !is_comment(line) && !is_wrapping(line);
    let lines = source.text.lines().map(trim).filter(is_content);
    LIST_SIZE.check(lines.clone().count())?;
    let lines: Vec<&str> = lines.collect();
    let mut listing = Listing::new(source.at(0..0));
    if lines.iter().any(|line| is_dimacs(line)) {
        lines.iter().try_for_each(|line| listing.read_dimacs(line))?;
    } else {
        listing.read_pairs(&lines)?;
    }
    listing.finish()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c| is_space(c) || matches!(c, ',' | ';' | '"')).filter(|word| !word.is_empty())
}

fn is_dimacs(line: &str) -> bool {
    let mut words = words(line);
    words.next().is_some_and(|tag| matches!(tag, "p" | "e" | "P" | "E"))
        && words.filter(|word| is_integer(word)).count() >= 2
}

/// A number that the file states, and where.
#[derive(Clone, Copy)]
struct Count<'a> {
    number: usize,
    text: &'a str,
}

/// What a file lists, before it is held against the counts that it states.
struct Listing<'a> {
    file: Location,
    node_count: Option<Count<'a>>,
    edge_count: Option<Count<'a>>,
    edges: Vec<([Value; 2], &'a str)>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Listing<'a> {
    fn new(file: Location) -> Self {
        Self { file, node_count: None, edge_count: None, edges: Vec::new(), warnings: Vec::new() }
    }

    fn error(&self, piece: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(place(&self.file, piece))
    }

    fn warn(&mut self, piece: &str, message: impl Into<String>) {
        self.warnings.push(Diagnostic::warning(message).at(place(&self.file, piece)));
    }

    fn count(&self, text: &'a str) -> Result<Count<'a>, Diagnostic> {
        let number =
            text.parse().map_err(|_| self.error(text, "a count must be a whole number"))?;
        Ok(Count { number, text })
    }

    fn add_edge(&mut self, ends: [&str; 2], line: &'a str) -> Result<(), Diagnostic> {
        let [a, b] = ends.map(|end| value_of(end).map_err(|why| self.error(end, why)));
        self.edges.push(([a?, b?], line));
        Ok(())
    }

    fn read_dimacs(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let is_above_all = self.node_count.is_none() && self.edges.is_empty();
        match words(line).collect::<Vec<_>>()[..] {
            [] | ["c" | "C", ..] => {}
            ["p" | "P", ..] if self.node_count.is_some() => {
                return Err(self.error(line, "a second `p` line; a file holds one graph"));
            }
            ["p" | "P", _, nodes, edges] | ["p" | "P", nodes, edges] => {
                (self.node_count, self.edge_count) =
                    (Some(self.count(nodes)?), Some(self.count(edges)?));
            }
            ["e" | "E", a, b] if is_integer(a) && is_integer(b) => self.add_edge([a, b], line)?,
            [tag, ..] if is_above_all && tag.len() > 1 && has_word(line) => {}
            _ => {
                return Err(self
                    .error(line, "this is not a line of a DIMACS graph")
                    .help("the lines are `c COMMENT`, `p edge NODES EDGES` and `e NODE NODE`"));
            }
        }
        Ok(())
    }

    fn read_pairs(&mut self, lines: &[&'a str]) -> Result<(), Diagnostic> {
        let separators = lines.iter().rev().map(|line| Separator::of(line));
        let mark = commonest(separators.filter(|it| *it != Separator::Nothing));
        let separator =
            mark.filter(|it| matches!(it, Separator::Mark(_))).unwrap_or(Separator::Spaces);
        let rows: Vec<Vec<&str>> = lines.iter().map(|line| pair_fields(line, separator)).collect();
        let is_numbers = |fields: &Vec<&str>| fields.iter().all(|field| is_integer(field));
        let is_numbered = rows
            .iter()
            .position(is_numbers)
            .is_some_and(|first| rows[first..].iter().all(is_numbers));
        let data = rows.iter().skip_while(|fields| !fields.iter().any(|it| is_integer(it)));
        if let Some((odd, why)) = garbled_integer(data.flatten().copied()) {
            return Err(self.error(odd, why));
        }
        let has_pairs = rows.iter().any(|fields| fields.len() == 2);
        let mut counts = Vec::new();
        for (&line, fields) in lines.iter().zip(&rows) {
            let is_above_all = self.edges.is_empty();
            let is_words = is_above_all
                && !fields.iter().any(|it| is_integer(it))
                && line.contains(char::is_alphabetic);
            let has_words = is_above_all && fields.iter().any(|field| has_word(field));
            match fields[..] {
                [count] if is_above_all && is_integer(count) && counts.len() < 2 => {
                    counts.push(self.count(count)?)
                }
                [a, b] if is_above_all && (is_header(a, b) || is_header(b, a)) => {}
                _ if is_numbered && (is_words || (has_words && fields.len() != 2)) => {}
                [a, b] if a.is_empty() || b.is_empty() => {
                    return Err(self.error(line, "this edge lacks a node"));
                }
                [a, b] => {
                    if is_numbered && has_words {
                        self.warn(
                            line,
                            "this is read as an edge; if it is a title, start it with `#`",
                        );
                    }
                    self.add_edge([a, b], line)?;
                }
                _ if is_words && has_pairs => {
                    self.warn(line, "this line is no pair of nodes, and is skipped as a title")
                }
                _ => {
                    let found = counted(fields.len(), "field");
                    return Err(self
                        .error(line, format!("an edge is two nodes, but this line has {found}")));
                }
            }
        }
        self.take_counts(&counts);
        Ok(())
    }

    /// Two counts are of nodes and edges. One is of the nodes, unless it fits only the edges.
    fn take_counts(&mut self, counts: &[Count<'a>]) {
        let numbers = |ends: &[Value; 2]| Some([ends[0].as_int()?, ends[1].as_int()?]);
        let highest = |edges: &[([Value; 2], &str)]| {
            edges.iter().filter_map(|(ends, _)| numbers(ends)).flatten().max().unwrap_or(0)
        };
        match *counts {
            [nodes, edges] => (self.node_count, self.edge_count) = (Some(nodes), Some(edges)),
            [count] if count.number != self.edges.len() => self.node_count = Some(count),
            [count]
                if count.number as i64 > highest(&self.edges) + 1 && highest(&self.edges) > 0 =>
            {
                self.warn(count.text, "this is read as the count of edges; to count nodes too, give both, nodes first");
            }
            [] if let [(ends, line), rest @ ..] = &self.edges[..]
                && let Some([nodes, edges]) = numbers(ends)
                && edges > 2
                && edges == rest.len() as i64
                && highest(rest) <= nodes =>
            {
                self.warn(line, "this is read as an edge; if it counts the nodes and edges, give each count a line");
            }
            _ => {}
        }
    }

    /// The nodes that a stated count stands for: from 1, or from 0 if an edge has that node.
    fn counted_nodes(&self) -> Result<Vec<Value>, Diagnostic> {
        let ends =
            || self.edges.iter().flat_map(|(ends, line)| ends.iter().map(move |end| (end, line)));
        let Some(count) = self.node_count else { return Ok(Vec::new()) };
        if ends().any(|(end, _)| end.as_int().is_none()) {
            return Ok(Vec::new());
        }
        VARIABLES.check(count.number).map_err(|why| self.error(count.text, why))?;
        let first = i64::from(ends().all(|(end, _)| end.as_int() != Some(0)));
        let last = first + count.number as i64 - 1;
        match ends().find(|(end, _)| end.as_int().is_some_and(|end| end < first || end > last)) {
            Some((end, line)) => Err(self
                .error(line, format!("there is no node {end}: the nodes are {first} to {last}"))
                .related(place(&self.file, count.text), "they are counted here")),
            None => Ok((first..=last).map(Value::from).collect()),
        }
    }

    fn finish(mut self) -> Result<(Value, Vec<Diagnostic>), Diagnostic> {
        if self.edges.is_empty() && self.node_count.is_none() {
            return Err(format!("`{}` holds no graph", self.file.source.name).into());
        }
        let mut nodes = self.counted_nodes()?;
        if nodes.is_empty() {
            nodes = self.edges.iter().flat_map(|(ends, _)| ends.clone()).collect();
            nodes.sort_unstable();
        }
        let listed = self.edges.len();
        let (loops, edges): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.edges).into_iter().partition(|([a, b], _)| a == b);
        if let Some(([node, _], line)) = loops.first() {
            let others = loops.iter().filter(|([other, _], _)| other != node).count();
            let more = if others > 0 {
                format!(", with {}", counted(others, "other loop"))
            } else {
                String::new()
            };
            self.warn(line, format!("the loop at node {node} is dropped{more}"));
        }
        if let Some(count) = self.edge_count {
            // Some files count each edge in both directions, and list it in one.
            if count.number > listed && count.number != 2 * listed {
                let message = format!(
                    "this promises {}, but the file lists {listed}",
                    counted(count.number, "edge")
                );
                return Err(self
                    .error(count.text, message)
                    .help("if none is missing, mend the count"));
            }
        }
        let graph = Graph::new(nodes, edges.into_iter().map(|([a, b], _)| (a, b)));
        Ok((graph.into(), self.warnings))
    }
}

/// The fields of a line of pairs, without a dash between them or a comment after them.
fn pair_fields(line: &str, separator: Separator) -> Vec<&str> {
    let mut fields = separator.split(line);
    if fields.len() == 1 && words(line).all(is_integer) {
        fields = words(line).collect();
    }
    fields.truncate(fields.iter().position(|field| *field == "#").unwrap_or(fields.len()));
    fields.retain(|field| !matches!(*field, "-" | "--" | "{}"));
    while fields.pop_if(|last| last.is_empty()).is_some() {}
    fields.into_iter().map(without_zero_fraction).collect()
}

/// Whether two fields are the usual names of an edge list's columns.
fn is_header(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.to_lowercase().replace([' ', '_'], ""));
    matches!(
        (a.as_str(), b.as_str()),
        ("from", "to")
            | ("source", "target")
            | ("src", "dst")
            | ("node1", "node2")
            | ("nodea", "nodeb")
    )
}
