//! Draws a flat model as a coloured graph.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::side_of;
use crate::analyse::automorphism::ColouredGraph;
use crate::constraints::all_different::AllDifferent;
use crate::constraints::count::Count;
use crate::constraints::equal::Equal;
use crate::constraints::extreme::Extreme;
use crate::constraints::linear::{Linear, LinearUnequal, sum_bounds};
use crate::constraints::pairs::Pairs;
use crate::model::{Arithmetic, Flat, Posted, SharedConstraint, Snapshot, Var, View};

const MOST_VERTICES: usize = 100_000;
/// A term of a variable whose bounds are closer than this is told by its values.
const WIDEST_LISTED: u64 = 256;

/// What a vertex stands for. Only vertices of one colour can be exchanged.
#[derive(PartialEq, Eq, Hash)]
enum Colour {
    /// The role, the span and the holes.
    Side(u8, i64, Vec<i64>),
    /// A kind of constraint, and its constants.
    Known(&'static str, Vec<i128>),
    Other(SharedConstraint),
    /// A place in a scope, and the term's values along a side.
    Listed(usize, Vec<i128>),
    /// A place, the value at a side's start, and the slope.
    Sloped(usize, i128, i128),
    Unlisted(usize, View),
    Scale(u128),
}

/// The place of a guard. Places that may be exchanged are all 0.
const GUARD: usize = usize::MAX;

pub(super) struct Drawing<'a> {
    flat: &'a Flat,
    /// Each open variable's first vertex: the side that counts up.
    vertices: Vec<u32>,
    palette: IndexSet<Colour, FxBuildHasher>,
    colours: Vec<u32>,
    edges: Vec<(u32, u32)>,
}

impl Drawing<'_> {
    /// The sides of `vars` are the first vertices, and `points` of them are the answers'.
    pub(super) fn of(flat: &Flat, vars: &[Var], points: usize) -> Option<ColouredGraph> {
        let vertices = vec![0; flat.variables.len()];
        let mut drawing = Drawing {
            flat,
            vertices,
            palette: IndexSet::default(),
            colours: Vec::new(),
            edges: Vec::new(),
        };
        for &var in vars {
            let [up, down] = [false, true].map(|is_down| {
                let side = side_of(flat, var, is_down);
                let mut holes: Vec<i64> =
                    flat.holes(var).into_iter().map(|hole| side.at(hole)).collect();
                holes.sort_unstable();
                drawing.vertex(Colour::Side(flat.role(var) as u8, side.max(flat), holes), &[])
            });
            drawing.vertices[var.index()] = up;
            drawing.edges.push((up, down));
        }
        for clause in
            flat.clauses.iter().filter(|clause| !clause.iter().any(|&fact| flat.is_true(fact)))
        {
            let node = drawing.vertex(Colour::Known("clause", Vec::new()), &[]);
            clause
                .iter()
                .filter(|&&fact| !flat.is_false(fact))
                .for_each(|&fact| drawing.term(node, 0, &fact.into(), (1, 0)));
            (drawing.colours.len() < MOST_VERTICES).then_some(())?;
        }
        for posted in &flat.constraints {
            for node in drawing.constraint(posted) {
                posted
                    .guard
                    .into_iter()
                    .for_each(|guard| drawing.term(node, GUARD, &guard.into(), (1, 0)));
            }
            (drawing.colours.len() < MOST_VERTICES).then_some(())?;
        }
        Some(ColouredGraph::new(drawing.colours, points, &drawing.edges))
    }

    fn vertex(&mut self, colour: Colour, neighbours: &[u32]) -> u32 {
        let vertex = self.colours.len() as u32;
        self.colours.push(self.palette.insert_full(colour).0 as u32);
        self.edges.extend(neighbours.iter().map(|&neighbour| (neighbour, vertex)));
        vertex
    }

    /// Joins a constraint to a term, whose values are multiplied by `sign` and then lose `origin`.
    fn term(&mut self, node: u32, place: usize, view: &View, (sign, origin): (i128, i128)) {
        let (flat, read) = (self.flat, |value: i64| sign * i128::from(value) - origin);
        let Some(var) = view.var().filter(|_| view.value(flat).is_none()) else {
            self.vertex(Colour::Listed(place, vec![read(view.min(flat))]), &[node]);
            return;
        };
        let (up, min, max) = (self.vertices[var.index()], flat.min(var), flat.max(var));
        if let View::Affine { scale, .. } = *view {
            let slope = sign * i128::from(scale);
            let start = read(view.at(if slope > 0 { min } else { max }));
            self.vertex(
                Colour::Sloped(place, start, slope.abs()),
                &[node, up + u32::from(slope < 0)],
            );
        } else if max.abs_diff(min) < WIDEST_LISTED {
            let values: Vec<i128> = flat.codes(var).map(|code| read(view.at(code))).collect();
            self.vertex(
                Colour::Listed(place, values.iter().rev().copied().collect()),
                &[node, up + 1],
            );
            self.vertex(Colour::Listed(place, values), &[node, up]);
        } else {
            // The view names its variable, which therefore stays where it is, and so does this reading.
            let reading = self.vertex(Colour::Unlisted(place, view.clone()), &[node, up]);
            self.vertex(Colour::Sloped(place, origin, sign), &[reading]);
        }
    }

    /// Draws each reading of a constraint, and returns their vertices.
    fn constraint(&mut self, Posted { constraint, scope, .. }: &Posted) -> Vec<u32> {
        let flat = self.flat;
        let is_affine =
            |view: &View| matches!(view, View::Affine { .. }) || view.value(flat).is_some();
        if let Some(sum) = constraint.downcast::<Linear>().filter(|_| scope.iter().all(is_affine)) {
            return self.sum("sum", sum, scope).into();
        }
        if let Some(sum) =
            constraint.downcast::<LinearUnequal>().filter(|_| scope.iter().all(is_affine))
        {
            let opposite = Linear { scales: sum.scales.clone(), least: sum.value, most: sum.value };
            return self.sum("other sum", &opposite, scope).into();
        }
        if constraint.downcast::<Pairs>().is_some()
            && scope.iter().all(|view| is_affine(view) && view.value(flat).is_none())
        {
            return self.pairs(constraint, scope);
        }
        let name = constraint
            .downcast::<AllDifferent>()
            .map(|_| "different")
            .or(constraint.downcast::<Equal>().map(|_| "equal"));
        if let Some(name) = name {
            let ends = scope.iter().flat_map(|view| <[i64; 2]>::from(view.bounds(flat)));
            let readings = [1, -1].map(|sign| {
                let origin = ends.clone().map(|end| sign * i128::from(end)).min().unwrap_or(0);
                let node = self.vertex(Colour::Known(name, Vec::new()), &[]);
                scope.iter().for_each(|view| self.term(node, 0, view, (sign, origin)));
                node
            });
            return readings.into();
        }
        // How many of the first terms may be exchanged.
        let (colour, alike) = if let Some(count) = constraint.downcast::<Count>() {
            (Colour::Known("count", vec![count.least.into(), count.most.into()]), scope.len())
        } else if let Some(&extreme) = constraint.downcast::<Extreme>() {
            (Colour::Known("extreme", vec![extreme as i128]), scope.len() - 1)
        } else if let Some(&op) = constraint.downcast::<Arithmetic>() {
            (
                Colour::Known("arithmetic", vec![op as i128]),
                if op == Arithmetic::Product { 2 } else { 0 },
            )
        } else if let Some(sum) = constraint.downcast::<Linear>() {
            let node = self.vertex(Colour::Known("terms", vec![sum.least, sum.most]), &[]);
            scope
                .iter()
                .zip(&sum.scales)
                .for_each(|(view, &scale)| self.term(node, 0, view, (scale.into(), 0)));
            return vec![node];
        } else {
            (Colour::Other(constraint.clone()), 0)
        };
        let node = self.vertex(colour, &[]);
        for (place, view) in scope.iter().enumerate() {
            self.term(node, if place < alike { 0 } else { place }, view, (1, 0));
        }
        vec![node]
    }

    /// A sum is read up from its least value, and down from its greatest.
    fn sum(&mut self, name: &'static str, sum: &Linear, scope: &[View]) -> [u32; 2] {
        let (flat, (low, high)) = (self.flat, sum_bounds(self.flat, &sum.scales, scope));
        let (least, most) = (sum.least.max(low), sum.most.min(high));
        [(false, vec![least - low, most - low]), (true, vec![high - most, high - least])].map(
            |(is_down, limits)| {
                let node = self.vertex(Colour::Known(name, limits), &[]);
                for (&outer, view) in
                    sum.scales.iter().zip(scope).filter(|(_, view)| view.value(flat).is_none())
                {
                    if let View::Affine { var, scale, .. } = *view {
                        let slope = i128::from(outer) * i128::from(scale);
                        let side = self.vertices[var.index()] + u32::from((slope < 0) != is_down);
                        self.vertex(Colour::Scale(slope.unsigned_abs()), &[node, side]);
                    }
                }
                node
            },
        )
    }

    /// A relation is read from either side of either variable, as a table of which codes go together.
    fn pairs(&mut self, relation: &SharedConstraint, scope: &[View]) -> Vec<u32> {
        let flat = self.flat;
        let sides: Vec<[(u32, Vec<i64>); 2]> = scope
            .iter()
            .filter_map(|view| {
                let var = view.var()?;
                let values: Vec<i64> = flat.codes(var).take(64).map(|code| view.at(code)).collect();
                let up = self.vertices[var.index()];
                Some([(up, values.clone()), (up + 1, values.into_iter().rev().collect())])
            })
            .collect();
        let mut nodes = Vec::new();
        for (first, second) in [(0, 1), (1, 0)] {
            for ((row_side, rows), (column_side, columns)) in
                sides[first].iter().flat_map(|a| sides[second].iter().map(move |b| (a, b)))
            {
                let holds =
                    |a: i64, b: i64| relation.holds(&if first == 0 { [a, b] } else { [b, a] });
                let table = rows
                    .iter()
                    .map(|&a| columns.iter().fold(0, |row, &b| 2 * row + i128::from(holds(a, b))));
                let node = self.vertex(Colour::Known("pairs", table.collect()), &[*row_side]);
                self.vertex(Colour::Scale(0), &[node, *column_side]);
                nodes.push(node);
            }
        }
        nodes
    }
}
