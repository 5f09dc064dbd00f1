//! Permutations, the groups that they generate, and orbits.

use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use crate::base::UnionFind;

/// A permutation of vertices, stored as the ones that it moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Permutation(Vec<(u32, u32)>);

impl Permutation {
    pub(crate) fn from_images(images: &[u32]) -> Self {
        Self((0..).zip(images.iter().copied()).filter(|(from, to)| from != to).collect())
    }

    pub(crate) fn from_moves(mut moves: Vec<(u32, u32)>) -> Self {
        moves.sort_unstable();
        Self(moves)
    }

    /// Each moved vertex with its image, in increasing order.
    pub(crate) fn moves(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub(crate) fn image(&self, vertex: u32) -> u32 {
        self.0.binary_search_by_key(&vertex, |&(from, _)| from).map_or(vertex, |at| self.0[at].1)
    }

    /// The images of the first `count` vertices.
    pub(crate) fn images(&self, count: usize) -> Vec<u32> {
        let mut images: Vec<u32> = (0..count as u32).collect();
        for &(from, to) in self.0.iter().take_while(|(from, _)| (*from as usize) < count) {
            images[from as usize] = to;
        }
        images
    }

    pub(crate) fn inverse(&self) -> Self {
        Self::from_moves(self.0.iter().map(|&(from, to)| (to, from)).collect())
    }

    /// Joins each vertex to its image.
    pub(crate) fn join(&self, orbits: &mut UnionFind) {
        self.0.iter().for_each(|&(from, to)| _ = orbits.union(from, to));
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub generators: Vec<Permutation>,
    /// In how many ways the generators, together, can move the graph's points.
    pub order: BigUint,
    /// Whether these are all of the graph's symmetries.
    pub is_complete: bool,
}

impl Group {
    pub(crate) fn trivial() -> Self {
        Self { generators: Vec::new(), order: 1_u32.into(), is_complete: true }
    }

    /// The classes of the first `vertices` that it can take to one another.
    pub(crate) fn orbits(&self, vertices: usize) -> UnionFind {
        let mut orbits = UnionFind::new(vertices);
        self.generators.iter().for_each(|generator| generator.join(&mut orbits));
        orbits
    }

    /// Every element as its images of the `points`, the identity first. For small groups only.
    pub(crate) fn elements(&self, points: usize) -> IndexSet<Vec<u32>, FxBuildHasher> {
        let generators: Vec<_> = self.generators.iter().map(|g| g.images(points)).collect();
        let mut elements = IndexSet::from_iter([Permutation::default().images(points)]);
        let mut next = 0;
        while next < elements.len() {
            for generator in &generators {
                let element: &Vec<u32> = &elements[next];
                elements.insert(element.iter().map(|&point| generator[point as usize]).collect());
            }
            next += 1;
        }
        elements
    }
}
