//! Symmetries as they move the options of an exact-cover matrix.

use rustc_hash::FxHashMap;

use super::automorphism::{ColouredGraph, Group, Permutation, Work};
use crate::data::matrix::Matrix;

/// The options are the points. Each is joined to its items, through their colours if it gives any.
/// Options are alike only if they stand for equally many `copies`, where those are given.
pub(crate) fn graph(matrix: &Matrix, copies: &[u32]) -> ColouredGraph {
    let options = matrix.option_count();
    let (mut colours, mut kinds) = (vec![0; options], FxHashMap::default());
    colours[..copies.len()].copy_from_slice(copies);
    for item in matrix.items() {
        let fresh = kinds.len() as u32 + 1;
        colours.push(*kinds.entry(item).or_insert(fresh));
    }
    let (mut edges, mut shades) =
        (Vec::with_capacity(matrix.entries().len()), FxHashMap::default());
    for (option, entries) in (0..).zip(matrix.options()) {
        for entry in entries {
            let mut vertex = options as u32 + entry.item;
            if entry.colour > 0 {
                vertex = *shades.entry(entry).or_insert_with(|| {
                    edges.push((vertex, colours.len() as u32));
                    colours.push(0);
                    colours.len() as u32 - 1
                });
            }
            edges.push((option, vertex));
        }
    }
    ColouredGraph::new(colours, options, &edges)
}

/// A graph's group, acting on the options of a matrix whose solutions it keeps.
///
/// The order of a group that it gives is that on all the graph's points, so it may count some
/// permutations of the options several times.
pub(crate) struct Action<'a> {
    graph: &'a ColouredGraph,
    pub whole: Group,
    /// The point that each option is, and the other way round.
    points: Vec<u32>,
    options: FxHashMap<u32, u32>,
}

impl<'a> Action<'a> {
    /// `None` unless the group keeps the options' points among themselves.
    pub(crate) fn on(graph: &'a ColouredGraph, group: &Group, points: Vec<u32>) -> Option<Self> {
        let options = points.iter().copied().zip(0..).collect();
        let mut action = Self { graph, whole: Group::trivial(), points, options };
        action.whole = action.restrict(group)?;
        Some(action)
    }

    pub(crate) fn option_count(&self) -> usize {
        self.points.len()
    }

    /// The symmetries that leave these options in place, unless the work runs out.
    pub(crate) fn stabiliser(
        &self,
        options: impl Iterator<Item = u32>,
        work: &mut Work,
    ) -> Option<Group> {
        let fixed: Vec<u32> = options.map(|option| self.points[option as usize]).collect();
        self.restrict(&self.graph.automorphisms(&fixed, work)).filter(|group| group.is_complete)
    }

    fn restrict(&self, group: &Group) -> Option<Group> {
        let restrict = |generator: &Permutation| {
            let moves = generator.moves().iter();
            let moves = moves.filter_map(|(from, to)| Some((*self.options.get(from)?, to)));
            let moves = moves.map(|(from, to)| Some((from, *self.options.get(to)?)));
            moves.collect::<Option<_>>().map(Permutation::from_moves)
        };
        let generators = group.generators.iter().map(restrict).collect::<Option<_>>()?;
        Some(Group { generators, order: group.order.clone(), is_complete: group.is_complete })
    }
}
