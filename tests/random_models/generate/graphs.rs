//! `connected`, `apart`, `single_loop`, `single_path` and `circuit`, on grids and on any graph.

use super::{Generator, Kind, Number, Structure, constant, is_tour, phrase, values};

type Edge = (usize, usize);

/// The edges between the cells of a grid that share a side, in sorted order.
pub(super) fn grid_edges(height: usize, width: usize) -> Vec<Edge> {
    let onward = |cell: usize| {
        let right = (cell % width + 1 < width).then_some((cell, cell + 1));
        right.into_iter().chain((cell / width + 1 < height).then_some((cell, cell + width)))
    };
    (0..height * width).flat_map(onward).collect()
}

/// The nodes that these edges join to `start`.
pub(super) fn reached(start: usize, edges: &[Edge]) -> Vec<usize> {
    let mut found = vec![start];
    while let Some(&(a, b)) = edges.iter().find(|(a, b)| found.contains(a) != found.contains(b)) {
        found.push(if found.contains(&a) { b } else { a });
    }
    found
}

fn is_one_group(edges: &[Edge]) -> bool {
    let group = edges.first().map(|first| reached(first.0, edges)).unwrap_or_default();
    edges.iter().all(|edge| group.contains(&edge.0))
}

/// Whether the edges are one group, in which `ends` have one edge and every other node two.
fn is_line(edges: &[Edge], ends: &[usize]) -> bool {
    let nodes = || edges.iter().flat_map(|&(a, b)| [a, b]);
    let fits = |node: usize| {
        nodes().filter(|&own| own == node).count() == if ends.contains(&node) { 1 } else { 2 }
    };
    !edges.is_empty() && is_one_group(edges) && nodes().chain(ends.iter().copied()).all(fits)
}

/// Each node as it is written, and the edges.
struct Network {
    names: Vec<String>,
    edges: Vec<Edge>,
}

impl Network {
    fn grid(height: usize, width: usize) -> Self {
        let names = (0..height * width).map(|cell| format!("({}, {})", cell / width, cell % width));
        Self { names: names.collect(), edges: grid_edges(height, width) }
    }

    fn written_edges(&self) -> Vec<String> {
        self.edges
            .iter()
            .map(|&(a, b)| format!("edge({}, {})", self.names[a], self.names[b]))
            .collect()
    }
}

impl Generator {
    fn any_graph(&mut self) -> Network {
        let count = self.between(3, 6) as usize;
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        let edges =
            pairs.filter(|&pair| pair == (0, 1) || self.between(0, 4) < 3).take(9).collect();
        Network { names: (0..count).map(|node| node.to_string()).collect(), edges }
    }

    pub(super) fn on_nodes(&mut self) -> Structure {
        let (network, arguments, nodes): (Network, &str, Vec<usize>) = if self.flip() {
            let network = Network::grid(self.between(1, 3) as usize, self.between(2, 3) as usize);
            let cells = (0..network.names.len()).filter(|&cell| cell < 2 || self.between(0, 7) > 0);
            let cells = cells.collect();
            (network, "on", cells)
        } else {
            let network = self.any_graph();
            let count = network.names.len();
            self.text += &format!("let g = graph({:?}, 0..<{count})\n", network.edges);
            (network, "on, g", (0..count).collect())
        };
        let keys: Vec<String> = nodes.iter().map(|&node| network.names[node].clone()).collect();
        let on = self.booleans(&format!("[{}]", keys.join(", ")), &keys);
        let constraints = self.several(1, 2, |this| {
            let (is_apart, wanted) = (this.between(0, 2) == 0, this.between(0, 3).min(1));
            let word = if is_apart { "apart" } else { "connected" };
            let arguments = match wanted {
                0 => arguments.replace("on", "{k: not v for v at k in on}"),
                _ => arguments.to_owned(),
            };
            let (nodes, edges) = (nodes.clone(), network.edges.clone());
            phrase(format!("{word}({arguments})"), move |at| {
                let chosen = nodes.iter().zip(at).filter(|(_, value)| **value == wanted);
                let chosen: Vec<usize> = chosen.map(|(node, _)| *node).collect();
                let mut inside = edges.clone();
                inside.retain(|(a, b)| chosen.contains(a) && chosen.contains(b));
                match is_apart {
                    true => inside.is_empty(),
                    false => {
                        chosen.first().is_none_or(|&it| reached(it, &inside).len() == chosen.len())
                    }
                }
            })
        });
        (on, constraints)
    }

    pub(super) fn on_edges(&mut self) -> Structure {
        let (height, width) = self.one_of(&[(2, 2), (2, 3), (3, 2), (2, 4), (3, 3)]);
        let (network, listed) = match self.between(0, 3) {
            0 => (Network::grid(height, width), format!("links(cells({height}, {width}))")),
            1 => (
                Network::grid(height, width),
                format!("borders(cells({}, {}))", height - 1, width - 1),
            ),
            kind => {
                let mut network =
                    if kind == 2 { Network::grid(height, width) } else { self.any_graph() };
                network.edges.retain(|&edge| edge == (0, 1) || self.between(0, 7) > 0);
                let listed = format!("[{}]", network.written_edges().join(", "));
                (network, listed)
            }
        };
        let on = self.booleans(&listed, &network.written_edges());
        let edges = network.edges.clone();
        let drawn = move |at: &[i64]| -> Vec<Edge> {
            edges.iter().zip(at).filter(|(_, value)| **value == 1).map(|(edge, _)| *edge).collect()
        };
        let constraint = match self.between(0, 4) {
            0 => phrase("connected(on)".into(), move |at| is_one_group(&drawn(at))),
            1..=2 => phrase("single_loop(on)".into(), move |at| is_line(&drawn(at), &[])),
            _ => {
                let [a, b] = ["a", "b"].map(|name| self.path_end(name, &network));
                phrase(format!("single_path(on, {}, {})", a.text, b.text), move |at| {
                    let [a, b] = [&a, &b].map(|end| (end.value)(at).unwrap() as usize);
                    if a == b { drawn(at).is_empty() } else { is_line(&drawn(at), &[a, b]) }
                })
            }
        };
        (on, vec![constraint])
    }

    /// A node that has an edge, or an unknown between two such nodes.
    fn path_end(&mut self, name: &str, network: &Network) -> Number {
        let (a, b) = self.one_of(&network.edges);
        if self.between(0, 2) > 0 {
            let node = self.one_of(&[a, b]);
            return Number { text: network.names[node].clone(), ..constant(node as i64) };
        }
        self.text += &format!("var {name} in [{}, {}]\n", network.names[a], network.names[b]);
        self.add(name.into(), Kind::Number, vec![a as i64, b as i64])
    }

    pub(super) fn on_successors(&mut self) -> Structure {
        let count = self.between(2, 6);
        let targets = |node: i64| -> Vec<i64> {
            (0..count)
                .filter(|&to| to == (node + 1) % count || self.between(0, count) < 3)
                .collect()
        };
        let targets: Vec<Vec<i64>> = (0..count).map(targets).collect();
        self.text += &format!("var next[i in 0..<{count}] in {targets:?}[i]\n");
        let add = |(node, own)| self.add(format!("next[{node}]"), Kind::Number, own);
        let next: Vec<Number> = targets.into_iter().enumerate().map(add).collect();
        let all = next.clone();
        (next, vec![phrase("circuit(next)".into(), move |at| is_tour(&values(&all, at).unwrap()))])
    }
}
