//! Graphs, and the edges that lines on a grid follow.

use rustc_hash::FxHashMap;

use super::Builtin;
use super::sizes::reserve_groups;
use crate::base::{Graph, Position, Value};
use crate::compile::arithmetic::Sum;
use crate::compile::compiler::Compiler;
use crate::compile::fault::Outcome;
use crate::model::Expr;

pub(super) const ALL: &[Builtin] = &[
    Builtin::new(
        "graph(edges, nodes?)",
        "The graph of these pairs. `nodes` adds any that have no edge.",
        graph,
    )
    .on_constants(&[0, 1]),
    Builtin::new("nodes(g)", "The list of a graph's nodes.", |c, args| {
        Ok(as_graph(c, &args[0])?.nodes().clone())
    }),
    Builtin::new("edges(g)", "The list of a graph's edges.", |c, args| {
        Ok(as_graph(c, &args[0])?.edges().clone())
    }),
    Builtin::new(
        "edge(a, b)",
        "The edge between `a` and `b`, which is also `edge(b, a)`.",
        |_, args| Ok(Value::edge(args[0].clone(), args[1].clone())),
    )
    .on_constants(&[0, 1]),
    Builtin::new("links(g)", "The edges between neighbouring cells.", links).remembered(),
    Builtin::new(
        "borders(g)",
        "The edges between cell corners. A cell's position is also its top left corner.",
        borders,
    )
    .remembered(),
    Builtin::new("sides(p)", "The four borders of a cell.", |c, args| {
        Ok(Value::list(sides(c.position(&args[0])?).map(edge)))
    })
    .on_constants(&[0]),
    Builtin::new(
        "degree(line, p)",
        "The sum of `line`, an array keyed by edges, over the edges at `p`.",
        degree,
    )
    .on_constants(&[1]),
];

fn as_graph<'v>(compiler: &Compiler, value: &'v Value) -> Outcome<&'v Graph> {
    value.as_graph().map(|graph| &**graph).ok_or_else(|| {
        compiler
            .mismatch("a graph", value)
            .map(|error| error.help("`graph([(1, 2), (2, 3)])` makes one from pairs"))
    })
}

fn graph(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let pairs = compiler.array(&args[0])?;
    reserve_groups(compiler, pairs.len(), 2)?;
    let edges = pairs
        .items()
        .iter()
        .map(|pair| compiler.unpack(pair, 2).map(|ends| (ends[0].clone(), ends[1].clone())));
    let edges: Vec<(Value, Value)> = edges.collect::<Outcome<_>>()?;
    let nodes = args.get(1).map(|nodes| compiler.array(nodes)).transpose()?;
    Ok(Graph::new(nodes.iter().flat_map(|nodes| nodes.items()).cloned(), edges).into())
}

fn edge((a, b): (Position, Position)) -> Value {
    Value::edge(a.into(), b.into())
}

fn sorted_edges(compiler: &mut Compiler, mut edges: Vec<(Position, Position)>) -> Outcome<Value> {
    edges.sort_unstable();
    edges.dedup();
    reserve_groups(compiler, edges.len(), 2)?;
    Ok(Value::list(edges.into_iter().map(edge)))
}

fn links(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let area = compiler.area(&args[0])?;
    let links =
        area.positions().into_iter().flat_map(|at| [(at, at.step(0, 1)), (at, at.step(1, 0))]);
    sorted_edges(compiler, links.filter(|&(_, other)| area.contains(other)).collect())
}

fn sides(at: Position) -> [(Position, Position); 4] {
    let (right, below, across) = (at.step(0, 1), at.step(1, 0), at.step(1, 1));
    [(at, right), (at, below), (right, across), (below, across)]
}

fn borders(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    let area = compiler.area(&args[0])?;
    sorted_edges(compiler, area.positions().into_iter().flat_map(sides).collect())
}

fn degree(compiler: &mut Compiler, args: &[Value]) -> Outcome<Value> {
    if let Some(graph) = args[0].as_graph() {
        return Ok(graph.neighbours(&args[1]).map_or(0, Iterator::count).into());
    }
    let line = compiler.array(&args[0])?;
    let incident = compiler.remember(&line, "incident", |this| {
        let mut incident: FxHashMap<Value, smallvec::SmallVec<[usize; 4]>> = FxHashMap::default();
        this.spend(line.len())?;
        for (index, (key, _)) in line.entries().enumerate() {
            let ends = key
                .items()
                .filter(|ends| ends.len() == 2)
                .ok_or_else(|| this.mismatch("an edge for each key", &key))?;
            ends.iter().for_each(|end| incident.entry(end).or_default().push(index));
        }
        Ok(incident)
    })?;
    incident.keys().next().map_or(Ok(()), |node| compiler.check_alike(node, &args[1]))?;
    let mut sum = Sum::default();
    for &index in incident.get(&args[1]).into_iter().flatten() {
        compiler.add(&mut sum, 1, &line.items()[index], Expr::TRUE)?;
    }
    compiler.total(sum)
}
