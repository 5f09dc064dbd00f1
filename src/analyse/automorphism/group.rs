//! Permutations, the groups that they generate, and orbits.

use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

/// A permutation of vertices, stored as the ones that it moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Permutation(Vec<(u32, u32)>);

impl Permutation {
    pub fn from_images(images: &[u32]) -> Self {
        Self((0..).zip(images.iter().copied()).filter(|(from, to)| from != to).collect())
    }

    /// Each moved vertex with its image, in increasing order.
    pub fn moves(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn image(&self, vertex: u32) -> u32 {
        self.0.binary_search_by_key(&vertex, |&(from, _)| from).map_or(vertex, |at| self.0[at].1)
    }

    /// The images of the first `count` vertices.
    pub fn images(&self, count: usize) -> Vec<u32> {
        let mut images: Vec<u32> = (0..count as u32).collect();
        for &(from, to) in self.0.iter().take_while(|(from, _)| (*from as usize) < count) {
            images[from as usize] = to;
        }
        images
    }

    pub fn inverse(&self) -> Self {
        let mut moves: Vec<_> = self.0.iter().map(|&(from, to)| (to, from)).collect();
        moves.sort_unstable();
        Self(moves)
    }
}

#[derive(Clone, Debug)]
pub struct Group {
    pub generators: Vec<Permutation>,
    /// In how many ways the generators, together, can move the graph's points.
    pub order: BigUint,
    /// Whether these are all of the graph's symmetries.
    pub is_complete: bool,
}

impl Group {
    pub fn trivial() -> Self {
        Self { generators: Vec::new(), order: 1_u32.into(), is_complete: true }
    }

    pub fn orbits(&self, vertices: usize) -> Orbits {
        let mut orbits = Orbits::new(vertices);
        self.generators.iter().for_each(|generator| orbits.join_by(generator));
        orbits
    }

    /// Every element as its images of the `points`, the identity first. For small groups only.
    pub fn elements(&self, points: usize) -> IndexSet<Vec<u32>, FxBuildHasher> {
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

/// The classes of vertices that some permutations can take to one another.
pub struct Orbits {
    parents: Vec<u32>,
    sizes: Vec<u32>,
}

impl Orbits {
    pub fn new(vertices: usize) -> Self {
        Self { parents: (0..vertices as u32).collect(), sizes: vec![1; vertices] }
    }

    /// One vertex of the orbit, the same for all of them.
    pub fn leader(&self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            vertex = self.parents[vertex as usize];
        }
        vertex
    }

    pub fn size(&self, vertex: u32) -> u32 {
        self.sizes[self.leader(vertex) as usize]
    }

    pub fn are_joined(&self, a: u32, b: u32) -> bool {
        self.leader(a) == self.leader(b)
    }

    pub fn join_by(&mut self, permutation: &Permutation) {
        for &(from, to) in permutation.moves() {
            let (a, b) = (self.leader(from) as usize, self.leader(to) as usize);
            if a != b {
                let (small, large) = if self.sizes[a] < self.sizes[b] { (a, b) } else { (b, a) };
                self.parents[small] = large as u32;
                self.sizes[large] += self.sizes[small];
            }
        }
    }
}
