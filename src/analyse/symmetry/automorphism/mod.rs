//! The symmetries of a coloured graph, within counted work.
//!
//! This is individualisation and refinement, as in nauty. Vertices are told apart by their colours, then by their neighbours' cells, until nothing more
//! splits. Singling out one vertex after another, the base, ends with every cell a single vertex.
//! A symmetry is another series of choices that splits in the same way. Going back up the base, one
//! is sought for each vertex that could stand in for the base's, unless the symmetries found so far
//! already settle it. Each is checked against every edge before it is kept.

mod group;
mod partition;
#[cfg(test)]
mod tests;

pub(crate) use group::{Group, Permutation};
use partition::Partition;

use crate::base::{Lists, UnionFind};

/// The caller's limits are looked at once in this many steps.
const STEPS_BETWEEN_POLLS: u64 = 1 << 16;

/// An allowance of counted work, at a few nanoseconds to the step.
#[derive(Clone)]
pub(crate) struct Work<'a> {
    left: u64,
    is_halted: &'a dyn Fn() -> bool,
}

impl<'a> Work<'a> {
    pub(crate) fn new(steps: u64, is_halted: &'a dyn Fn() -> bool) -> Self {
        Self { left: steps, is_halted }
    }

    pub(crate) fn is_halted(&self) -> bool {
        (self.is_halted)()
    }

    /// Uses some up, and says whether any is left. None is, once the caller's limits are reached.
    pub(crate) fn spend(&mut self, steps: u64) -> bool {
        let left = self.left.saturating_sub(steps);
        let is_due = left / STEPS_BETWEEN_POLLS < self.left / STEPS_BETWEEN_POLLS;
        self.left = if is_due && self.is_halted() { 0 } else { left };
        self.left > 0
    }
}

/// An undirected graph. A symmetry keeps its edges and each vertex's colour.
pub(crate) struct ColouredGraph {
    colours: Vec<u32>,
    points: usize,
    neighbours: Lists<u32>,
}

impl ColouredGraph {
    /// The first `points` vertices are the ones that matter, and the rest only tie them together:
    /// symmetries that move the points alike count as one. An edge must be listed just once.
    pub(crate) fn new(colours: Vec<u32>, points: usize, edges: &[(u32, u32)]) -> Self {
        let arcs = edges.iter().flat_map(|&(a, b)| [(a as usize, b), (b as usize, a)]);
        Self { neighbours: Lists::grouped(colours.len(), arcs), colours, points }
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.colours.len()
    }

    fn neighbours(&self, vertex: u32) -> &[u32] {
        &self.neighbours[vertex as usize]
    }

    /// The symmetries that leave each of the `fixed` vertices in place.
    ///
    /// If the work runs out, the result is a subgroup.
    pub(crate) fn automorphisms(&self, fixed: &[u32], work: &mut Work) -> Group {
        let mut search = Search {
            graph: self,
            partition: Partition::new(self, fixed),
            base: Vec::new(),
            first_leaf: Vec::new(),
            work,
            marks: vec![0; self.vertex_count()],
        };
        let mut group = Group::trivial();
        group.is_complete = search.run(&mut group).is_ok();
        search.work.spend(search.partition.work);
        group
    }
}

struct OutOfWork;

/// One choice on the way to the first leaf.
struct Level {
    vertex: u32,
    cell: u32,
    /// The partition's mark before the choice.
    mark: usize,
    /// A digest of the splits that followed it.
    trace: u64,
}

struct Search<'a, 'w> {
    graph: &'a ColouredGraph,
    partition: Partition<'a>,
    base: Vec<Level>,
    first_leaf: Vec<u32>,
    work: &'a mut Work<'w>,
    marks: Vec<u8>,
}

impl Search<'_, '_> {
    fn single_out(&mut self, vertex: u32) -> Result<u64, OutOfWork> {
        if !self.work.spend(std::mem::take(&mut self.partition.work)) {
            return Err(OutOfWork);
        }
        Ok(self.partition.single_out(vertex))
    }

    fn run(&mut self, group: &mut Group) -> Result<(), OutOfWork> {
        while let Some(cell) = self.partition.target() {
            let (vertex, mark) = (self.partition.members(cell)[0], self.partition.mark());
            if self.base.is_empty() && vertex as usize >= self.graph.points {
                return Ok(());
            }
            let trace = self.single_out(vertex)?;
            self.base.push(Level { vertex, cell, mark, trace });
        }
        self.first_leaf = self.partition.order().to_vec();

        let mut orbits = UnionFind::new(self.graph.vertex_count());
        for depth in (0..self.base.len()).rev() {
            let Level { vertex, cell, mark, .. } = self.base[depth];
            self.partition.undo(mark);
            if vertex as usize >= self.graph.points {
                continue;
            }
            // A level joins the group only when it is whole, so that the order is always exact.
            let (mut found, mut unlike) = (Vec::new(), Vec::new());
            for other in self.partition.members(cell).to_vec() {
                self.partition.work += 1 + unlike.len() as u64;
                if [vertex].iter().chain(&unlike).any(|&known| orbits.are_joined(known, other)) {
                    continue;
                }
                match self.symmetry_through(depth, other)? {
                    Some(symmetry) => {
                        symmetry.join(&mut orbits);
                        found.push(symmetry);
                    }
                    None => unlike.push(other),
                }
                self.partition.undo(mark);
            }
            group.generators.append(&mut found);
            group.order *= orbits.size(vertex);
        }
        Ok(())
    }

    /// A symmetry that fixes the base above `top`, and takes the vertex there to `image`.
    fn symmetry_through(
        &mut self,
        top: usize,
        image: u32,
    ) -> Result<Option<Permutation>, OutOfWork> {
        // For each level from `top`: the mark, the latest choice, and the rest once they are needed.
        let mut path = vec![(self.partition.mark(), image, Some(Vec::new()))];
        while let Some(&(_, choice, _)) = path.last() {
            let depth = top + path.len() - 1;
            if self.single_out(choice)? == self.base[depth].trace {
                // Most symmetries move little, and can be guessed without going down to a leaf.
                if depth == top
                    && depth + 1 < self.base.len()
                    && let Some(symmetry) = self.checked(&self.partition.guess(&self.first_leaf))
                {
                    return Ok(Some(symmetry));
                }
                match self.base.get(depth + 1) {
                    Some(next) if self.partition.is_wide_cell(next.cell) => {
                        // Keeping the base's own vertex makes symmetries that move little.
                        let stays = self.partition.cell_of(next.vertex) == next.cell;
                        let choice =
                            if stays { next.vertex } else { self.partition.members(next.cell)[0] };
                        path.push((self.partition.mark(), choice, None));
                        continue;
                    }
                    Some(_) => {}
                    None => {
                        if let Some(symmetry) =
                            self.checked(&self.partition.guess(&self.first_leaf))
                        {
                            return Ok(Some(symmetry));
                        }
                    }
                }
            }
            while let Some((mark, tried, rest)) = path.pop() {
                self.partition.undo(mark);
                let members = self.partition.members(self.base[top + path.len()].cell);
                let mut rest = rest
                    .unwrap_or_else(|| members.iter().copied().filter(|&v| v != tried).collect());
                if let Some(next) = rest.pop() {
                    path.push((mark, next, Some(rest)));
                    break;
                }
            }
        }
        Ok(None)
    }

    /// The permutation with these images, if it is a symmetry.
    fn checked(&mut self, images: &[u32]) -> Option<Permutation> {
        let symmetry = Permutation::from_images(images);
        self.partition.work += images.len() as u64;
        for &(from, to) in symmetry.moves() {
            let (before, after) = (self.graph.neighbours(from), self.graph.neighbours(to));
            self.partition.work += before.len() as u64;
            after.iter().for_each(|&vertex| self.marks[vertex as usize] = 1);
            let kept = before.iter().all(|&v| self.marks[images[v as usize] as usize] == 1);
            after.iter().for_each(|&vertex| self.marks[vertex as usize] = 0);
            let alike = self.graph.colours[from as usize] == self.graph.colours[to as usize];
            if !kept || !alike || before.len() != after.len() {
                return None;
            }
        }
        Some(symmetry)
    }
}
