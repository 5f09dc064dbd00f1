//! The graph under a constraint, with its nodes and edges numbered.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Graph, Lists, Rectangle, Value};

type Names = IndexSet<Value, FxBuildHasher>;

/// One end of an edge, seen from the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link {
    pub node: u32,
    pub edge: u32,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Network {
    ends: Vec<[u32; 2]>,
    /// By node.
    links: Lists<Link>,
}

impl Network {
    pub fn new(nodes: usize, ends: Vec<[u32; 2]>) -> Self {
        let links = (0..).zip(&ends).flat_map(|(edge, &[a, b])| {
            [(a as usize, Link { node: b, edge }), (b as usize, Link { node: a, edge })]
        });
        Self { links: Lists::grouped(nodes, links), ends }
    }

    /// The network whose edges are these keys, and its nodes in order.
    pub fn of_edges(keys: &[Value]) -> Result<(Self, Names), String> {
        let mut nodes = Names::default();
        let mut ends = Vec::with_capacity(keys.len());
        for key in keys {
            let pair = key.as_edge().ok_or_else(|| {
                format!(
                    "expected an array keyed by edges, such as `links(g)`, `borders(g)` or \
                     `edges(g)`, but one key is {}",
                    key.quoted()
                )
            })?;
            ends.push([0, 1].map(|end| nodes.insert_full(pair[end].clone()).0 as u32));
        }
        Ok((Self::new(nodes.len(), ends), nodes))
    }

    /// The network whose nodes are these cells, joined through their sides. A cell is a position
    /// in any number of dimensions, the same for all.
    pub fn of_cells(keys: &[Value]) -> Result<Self, String> {
        if let Some(whole) = Rectangle::filled_by(keys.iter()) {
            return Ok(Self::of_rectangle(whole));
        }
        let mut cells: IndexSet<Vec<i64>, FxBuildHasher> = IndexSet::default();
        for key in keys {
            let cell = key.sequence().and_then(|items| items.iter().map(|n| n.as_int()).collect());
            let cell = cell
                .or_else(|| Some(vec![key.as_int()?]))
                .filter(|cell| cells.first().is_none_or(|first| first.len() == cell.len()));
            cells.insert(cell.ok_or_else(|| {
                format!(
                    "the key {} is not a position; for the nodes of a graph, give the graph too",
                    key.quoted()
                )
            })?);
        }
        let (mut ends, mut next) = (Vec::new(), Vec::new());
        for (index, cell) in (0..).zip(&cells) {
            for axis in (0..cell.len()).filter(|&axis| cell[axis] < i64::MAX) {
                next.clone_from(cell);
                next[axis] += 1;
                ends.extend(cells.get_index_of(&next).map(|other| [index, other as u32]));
            }
        }
        Ok(Self::new(keys.len(), ends))
    }

    fn of_rectangle(whole: Rectangle) -> Self {
        let (height, width) = (whole.height as u32, whole.width as u32);
        let mut ends = Vec::with_capacity(2 * whole.area());
        for row in 0..height {
            for column in 0..width {
                let cell = row * width + column;
                ends.extend((row + 1 < height).then_some([cell, cell + width]));
                ends.extend((column + 1 < width).then_some([cell, cell + 1]));
            }
        }
        Self::new(whole.area(), ends)
    }

    /// The part of `graph` among these of its nodes.
    pub fn of_nodes(keys: &[Value], graph: &Graph) -> Result<Self, String> {
        let nodes: Names = keys.iter().cloned().collect();
        let mut ends = Vec::new();
        for (index, key) in keys.iter().enumerate() {
            let around = graph
                .neighbours(key)
                .ok_or_else(|| format!("the key {} is not a node of the graph", key.quoted()))?;
            let later = around.filter_map(|other| nodes.get_index_of(other)).filter(|&o| o > index);
            ends.extend(later.map(|other| [index as u32, other as u32]));
        }
        Ok(Self::new(keys.len(), ends))
    }

    /// A network with a node for each edge of this one, followed by this one's own nodes.
    pub fn subdivided(&self) -> Self {
        let edges = self.edges() as u32;
        let halves =
            (0..).zip(&self.ends).flat_map(|(edge, ends)| ends.map(|end| [edge, edges + end]));
        Self::new(self.edges() + self.nodes(), halves.collect())
    }

    pub fn nodes(&self) -> usize {
        self.links.len()
    }

    pub fn edges(&self) -> usize {
        self.ends.len()
    }

    pub fn all_ends(&self) -> &[[u32; 2]] {
        &self.ends
    }

    #[inline]
    pub fn ends(&self, edge: u32) -> [u32; 2] {
        self.ends[edge as usize]
    }

    /// An edge from a node to itself is listed twice.
    #[inline]
    pub fn links(&self, node: u32) -> &[Link] {
        &self.links[node as usize]
    }

    /// The nodes that can be reached from `start` by links that are `open`.
    pub fn reach(&self, start: u32, open: impl Fn(Link) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.nodes()];
        reached[start as usize] = true;
        let mut stack = vec![start];
        while let Some(node) = stack.pop() {
            for &link in self.links(node) {
                if open(link) && !std::mem::replace(&mut reached[link.node as usize], true) {
                    stack.push(link.node);
                }
            }
        }
        reached
    }

    /// Whether the edges whose value is true are one group, or there are none.
    pub fn edges_are_joined(&self, values: &[i64]) -> bool {
        let mut drawn = self.ends.iter().zip(values).filter(|(_, value)| **value != 0);
        let Some((&[start, _], _)) = drawn.next() else { return true };
        let reached = self.reach(start, |link| values[link.edge as usize] != 0);
        drawn.all(|(ends, _)| reached[ends[0] as usize])
    }

    /// How many true edges meet at `node`.
    pub fn degree(&self, node: u32, values: &[i64]) -> usize {
        self.links(node).iter().filter(|link| values[link.edge as usize] != 0).count()
    }
}
