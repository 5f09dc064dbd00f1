//! Undirected graphs.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Value;

#[derive(Debug)]
pub struct Graph {
    index: IndexSet<Value, FxBuildHasher>,
    adjacent: Vec<Vec<u32>>,
    nodes: Value,
    edges: Value,
}

impl Graph {
    /// The `nodes` as listed, then any other ends of `edges` in increasing order.
    /// An edge counts once, however often it is listed.
    pub fn new(
        nodes: impl IntoIterator<Item = Value>,
        edges: impl IntoIterator<Item = (Value, Value)>,
    ) -> Self {
        let edges: IndexSet<Value, FxBuildHasher> =
            edges.into_iter().map(|(a, b)| Value::edge(a, b)).collect();
        let ends = || edges.iter().filter_map(Value::as_edge);
        let mut index: IndexSet<Value, FxBuildHasher> = nodes.into_iter().collect();
        let mut unlisted: Vec<&Value> =
            ends().flatten().filter(|end| !index.contains(*end)).collect();
        unlisted.sort();
        index.extend(unlisted.into_iter().cloned());

        let mut adjacent = vec![Vec::new(); index.len()];
        for [a, b] in ends() {
            let (Some(a), Some(b)) = (index.get_index_of(a), index.get_index_of(b)) else {
                continue;
            };
            adjacent[a].push(b as u32);
            if a != b {
                adjacent[b].push(a as u32);
            }
        }
        Self {
            nodes: Value::list(index.iter().cloned()),
            edges: Value::list(edges),
            index,
            adjacent,
        }
    }

    /// The list of nodes.
    pub fn nodes(&self) -> &Value {
        &self.nodes
    }

    /// The list of edges.
    pub fn edges(&self) -> &Value {
        &self.edges
    }

    /// The nodes one edge away, or `None` if `node` is not in the graph.
    pub fn neighbours(&self, node: &Value) -> Option<impl Iterator<Item = &Value>> {
        let adjacent = &self.adjacent[self.index.get_index_of(node)?];
        Some(adjacent.iter().map(|&other| &self.index[other as usize]))
    }
}
