//! Graphs: DIMACS, Matrix Market, or an edge to a line.
//!
//! Each form fills a [`Listing`], which holds the edges against the counts that the file states.

mod dimacs;
mod edge_list;
mod heading;
mod market;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::error::excerpt;
use super::fields::{error_at, is_hollow, is_wrapping, place, trim, value_of};
use crate::base::limits::{ENTRY_SIZE, GRAPH_SIZE, LIST_SIZE};
use crate::base::text::counted;
use crate::base::{Diagnostic, Graph, Location, Source, Value};

/// The graph, and warnings about it. An edge counts once, however often it is listed.
pub(crate) fn read_graph(source: &Arc<Source>) -> Result<(Value, Vec<Diagnostic>), Diagnostic> {
    let mut listing = Listing::new(source.at(0..0));
    let mut lines = Vec::new();
    for line in source.text.lines().map(trim).filter(|it| !is_hollow(it) && !is_wrapping(it)) {
        let fits = LIST_SIZE.check(lines.len()).and(ENTRY_SIZE.check(line.len()));
        fits.map_err(|why| listing.error(line, why))?;
        lines.push(line);
    }
    if lines.first().is_some_and(|line| market::is_banner(line)) {
        market::read(&lines, &mut listing)?;
    } else if dimacs::is_meant(&lines) {
        dimacs::read(&lines, &mut listing)?;
    } else {
        edge_list::read(lines, &mut listing)?;
    }
    listing.finish()
}

/// Words for a graph's first loop, if it has one. Most are slips, and few rules are written for them.
pub(crate) fn loop_warning(graph: &Value) -> Option<Diagnostic> {
    let edges = graph.as_graph()?.edges().items()?;
    let node =
        edges.iter().find_map(|it| it.as_edge().filter(|[a, b]| a == b).map(|[a, _]| a.clone()))?;
    Some(
        Diagnostic::warning(format!("an edge joins the node {} to itself", excerpt(node.quoted())))
            .note("the graph keeps its loops; `colouring` asks only that different nodes differ"),
    )
}

/// A number that the file states, and where.
#[derive(Clone, Copy)]
struct Count<'a> {
    number: usize,
    text: &'a str,
}

struct Listing<'a> {
    file: Location,
    node_count: Option<Count<'a>>,
    edge_count: Option<Count<'a>>,
    /// Whether the counted nodes may start at 0.
    allows_zero: bool,
    /// Each with its line, which holds any further columns.
    edges: Vec<([Value; 2], &'a str)>,
    /// The nodes that are named apart from any edge.
    nodes: Vec<(Value, &'a str)>,
}

impl<'a> Listing<'a> {
    fn new(file: Location) -> Self {
        Self {
            file,
            node_count: None,
            edge_count: None,
            allows_zero: true,
            edges: Vec::new(),
            nodes: Vec::new(),
        }
    }

    fn error(&self, piece: &str, message: impl Into<String>) -> Diagnostic {
        error_at(&self.file, piece, message)
    }

    fn count(&self, text: &'a str) -> Result<Count<'a>, Diagnostic> {
        let number =
            text.parse().map_err(|_| self.error(text, "a count must be a whole number"))?;
        Ok(Count { number, text })
    }

    fn state_counts(&mut self, nodes: &'a str, edges: &'a str) -> Result<(), Diagnostic> {
        (self.node_count, self.edge_count) = (Some(self.count(nodes)?), Some(self.count(edges)?));
        Ok(())
    }

    fn node(&self, name: &str, line: &str) -> Result<Value, Diagnostic> {
        let fits = GRAPH_SIZE.check(self.edges.len().max(self.nodes.len()));
        fits.and_then(|()| value_of(name)).map_err(|why| self.error(line, why))
    }

    fn add_edge(&mut self, [a, b]: [&str; 2], line: &'a str) -> Result<(), Diagnostic> {
        self.edges.push(([self.node(a, line)?, self.node(b, line)?], line));
        Ok(())
    }

    /// Each mention of a node, with its line.
    fn mentions(&self) -> impl Iterator<Item = (&Value, &'a str)> {
        let ends = self.edges.iter().flat_map(|(ends, line)| ends.iter().map(|end| (end, *line)));
        ends.chain(self.nodes.iter().map(|(node, line)| (node, *line)))
    }

    /// The nodes in order. A count stands for those from 1, or from 0 if an edge has that node.
    fn all_nodes(&self) -> Result<Vec<Value>, Diagnostic> {
        let is_numbered = self.mentions().all(|(node, _)| node.as_int().is_some());
        let Some(count) = self.node_count.filter(|_| is_numbered) else {
            return self.named_nodes();
        };
        GRAPH_SIZE.check(count.number).map_err(|why| self.error(count.text, why))?;
        let has_zero =
            self.allows_zero && self.mentions().any(|(node, _)| node.as_int() == Some(0));
        let first = i64::from(!has_zero);
        let last = first + count.number as i64 - 1;
        match self.mentions().find(|(it, _)| it.as_int().is_some_and(|it| it < first || it > last))
        {
            Some((node, line)) => Err(self
                .error(line, format!("there is no node {node}: the nodes are {first} to {last}"))
                .related(place(&self.file, count.text), "they are counted here")),
            None => Ok((first..=last).map(Value::from).collect()),
        }
    }

    fn named_nodes(&self) -> Result<Vec<Value>, Diagnostic> {
        let mut nodes: Vec<&Value> = self.mentions().map(|(node, _)| node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        GRAPH_SIZE
            .check(nodes.len())
            .map_err(|why| Diagnostic::error(why).at(self.file.clone()))?;
        if let Some(count) = self.node_count.filter(|count| count.number != nodes.len()) {
            let promised = counted(count.number, "node");
            let message = format!("this promises {promised}, but the edges name {}", nodes.len());
            return Err(self.error(count.text, message));
        }
        Ok(nodes.into_iter().cloned().collect())
    }

    fn check_edge_count(&self, allows_doubling: bool) -> Result<(), Diagnostic> {
        let listed = self.edges.len();
        let is_short =
            |it: &Count| it.number > listed && !(allows_doubling && it.number == 2 * listed);
        self.edge_count.filter(is_short).map_or(Ok(()), |count| {
            let promised = counted(count.number, "edge");
            Err(self
                .error(count.text, format!("this promises {promised}, but the file lists {listed}"))
                .help("if none is missing, mend the count"))
        })
    }

    fn finish(self) -> Result<(Value, Vec<Diagnostic>), Diagnostic> {
        if self.edges.is_empty() && self.node_count.is_none() {
            return Err(format!("`{}` holds no graph", self.file.source.name).into());
        }
        let nodes = self.all_nodes()?;
        // Some files count each edge in both directions, and list it in one.
        self.check_edge_count(true)?;
        let first_loop =
            self.edges.iter().find(|([a, b], _)| a == b).map(|(_, line)| place(&self.file, line));
        let graph = Graph::new(nodes, self.edges.into_iter().map(|([a, b], _)| (a, b))).into();
        let warning = first_loop.and_then(|line| Some(loop_warning(&graph)?.at(line)));
        Ok((graph, warning.into_iter().collect()))
    }
}

/// Whether a field is a number of any kind, as an edge's weight is.
fn is_weight(field: &str) -> bool {
    field.parse::<f64>().is_ok() && field.contains(|c: char| c.is_ascii_digit())
}
