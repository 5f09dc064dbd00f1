//! An ordered partition of a graph's vertices, in which the vertices of a cell have equally many
//! neighbours in every cell.
//!
//! A cell is a stretch of `order`, and is named by where it starts. Where cells lie depends only on
//! the graph's shape and the choices made, never on how its vertices are numbered.

use std::collections::VecDeque;

use super::ColouredGraph;

#[derive(Clone, Copy, Default)]
struct Vertex {
    position: u32,
    cell: u32,
    /// Its neighbours in the cell that is splitting the others.
    links: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    length: u32,
    /// How many members have links. They stand last.
    touched: u32,
    is_queued: bool,
}

pub(super) struct Partition<'a> {
    graph: &'a ColouredGraph,
    order: Vec<u32>,
    vertices: Vec<Vertex>,
    cells: Vec<Cell>,
    /// The cells that were split off, oldest first.
    splits: Vec<u32>,
    queue: VecDeque<u32>,
    pub work: u64,
}

impl<'a> Partition<'a> {
    pub(super) fn new(graph: &'a ColouredGraph, fixed: &[u32]) -> Self {
        let count = graph.vertex_count();
        let mut ranks = vec![0; count];
        (1_u32..).zip(fixed).for_each(|(rank, &vertex)| ranks[vertex as usize] = rank);
        let kind =
            |v: u32| (v as usize >= graph.points, graph.colours[v as usize], ranks[v as usize]);
        let mut order: Vec<u32> = (0..count as u32).collect();
        order.sort_by_key(|&vertex| kind(vertex));

        let (mut vertices, mut cells) =
            (vec![Vertex::default(); count], vec![Cell::default(); count]);
        let (mut queue, mut cell) = (VecDeque::new(), 0);
        for members in order.chunk_by(|&a, &b| kind(a) == kind(b)) {
            for (position, &vertex) in (cell..).zip(members) {
                vertices[vertex as usize] = Vertex { position, cell, links: 0 };
            }
            cells[cell as usize] =
                Cell { length: members.len() as u32, touched: 0, is_queued: true };
            queue.push_back(cell);
            cell += members.len() as u32;
        }
        let work = 4 * count as u64;
        let mut partition = Self { graph, order, vertices, cells, splits: Vec::new(), queue, work };
        partition.refine();
        partition
    }

    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }

    pub(super) fn members(&self, cell: u32) -> &[u32] {
        &self.order[cell as usize..][..self.cells[cell as usize].length as usize]
    }

    pub(super) fn cell_of(&self, vertex: u32) -> u32 {
        self.vertices[vertex as usize].cell
    }

    /// Whether a cell of several vertices starts here.
    pub(super) fn is_wide_cell(&self, cell: u32) -> bool {
        self.cell_of(self.order[cell as usize]) == cell && self.cells[cell as usize].length > 1
    }

    /// The cell to split next: the largest one of points, or else of other vertices.
    pub(super) fn target(&mut self) -> Option<u32> {
        let (mut best, mut longest, mut cell) = (None, 1, 0);
        while cell < self.order.len() && (best.is_none() || cell < self.graph.points) {
            let length = self.cells[cell].length;
            if length > longest {
                (best, longest) = (Some(cell as u32), length);
            }
            cell += length as usize;
            self.work += 1;
        }
        best
    }

    /// The images of a map that takes each cell's stretch of `other` onto that cell. It leaves as
    /// many vertices as it can in place, and keeps the others in order.
    pub(super) fn guess(&self, other: &[u32]) -> Vec<u32> {
        let mut images: Vec<u32> = (0..other.len() as u32).collect();
        let (mut cell, mut stays) = (0, vec![false; other.len()]);
        let (mut leaving, mut arriving): (Vec<u32>, Vec<u32>) = Default::default();
        while cell < other.len() {
            let members = self.members(cell as u32);
            for &vertex in &other[cell..][..members.len()] {
                stays[vertex as usize] = self.cell_of(vertex) == cell as u32;
                leaving.extend((!stays[vertex as usize]).then_some(vertex));
            }
            arriving.extend(members.iter().filter(|&&vertex| !stays[vertex as usize]));
            leaving.sort_unstable();
            arriving.sort_unstable();
            leaving
                .drain(..)
                .zip(arriving.drain(..))
                .for_each(|(from, to)| images[from as usize] = to);
            cell += members.len();
        }
        images
    }

    pub(super) fn mark(&self) -> usize {
        self.splits.len()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        for index in (mark..self.splits.len()).rev() {
            let cell = self.splits[index] as usize;
            let (before, length) = (self.cell_of(self.order[cell - 1]), self.cells[cell].length);
            for &vertex in &self.order[cell..][..length as usize] {
                self.vertices[vertex as usize].cell = before;
            }
            self.cells[before as usize].length += length;
        }
        self.splits.truncate(mark);
    }

    /// Gives a vertex a cell of its own, and returns a digest of the splits that follow.
    pub(super) fn single_out(&mut self, vertex: u32) -> u64 {
        let cell = self.cell_of(vertex);
        self.touch(vertex);
        self.split(cell, &mut 0);
        self.work += 16;
        self.refine()
    }

    /// Adds a link to a vertex. Returns whether it is the first in its cell.
    #[inline]
    fn touch(&mut self, vertex: u32) -> bool {
        let Vertex { position, cell, links } = self.vertices[vertex as usize];
        let record = &mut self.cells[cell as usize];
        if record.length == 1 {
            return false;
        }
        self.vertices[vertex as usize].links += 1;
        if links > 0 {
            return false;
        }
        record.touched += 1;
        let place = cell + record.length - record.touched;
        self.vertices[self.order[place as usize] as usize].position = position;
        self.vertices[vertex as usize].position = place;
        self.order.swap(place as usize, position as usize);
        record.touched == 1
    }

    fn refine(&mut self) -> u64 {
        let (mut trace, mut members, mut touched) = (0, Vec::new(), Vec::new());
        while let Some(splitter) = self.queue.pop_front() {
            self.cells[splitter as usize].is_queued = false;
            members.extend_from_slice(self.members(splitter));
            for member in members.drain(..) {
                let neighbours = self.graph.neighbours(member);
                self.work += 2 + neighbours.len() as u64;
                for &vertex in neighbours {
                    if self.touch(vertex) {
                        touched.push(self.cell_of(vertex));
                    }
                }
            }
            touched.sort_unstable();
            touched.drain(..).for_each(|cell| self.split(cell, &mut trace));
        }
        trace
    }

    /// Splits a cell by its members' links, and queues the parts that can split others.
    fn split(&mut self, cell: u32, trace: &mut u64) {
        let Cell { length, touched, is_queued } = self.cells[cell as usize];
        let (end, first_touched) = (cell + length, cell + length - touched);
        let vertices = &mut self.vertices;
        self.order[first_touched as usize..end as usize]
            .sort_unstable_by_key(|&vertex| vertices[vertex as usize].links);
        self.cells[cell as usize] = Cell { length: length - touched, touched: 0, is_queued };
        self.work += 2 * u64::from(touched);

        let (mark, mut part, mut links) = (self.splits.len(), cell, 0);
        for position in first_touched..end {
            let vertex = &mut vertices[self.order[position as usize] as usize];
            if vertex.links != links {
                links = vertex.links;
                let event = u64::from(position) << 32 | u64::from(links);
                *trace = (trace.rotate_left(23) ^ event).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                if position > cell {
                    part = position;
                    self.cells[part as usize] = Cell::default();
                    self.splits.push(part);
                }
            }
            *vertex = Vertex { position, cell: part, links: 0 };
            self.cells[part as usize].length += 1;
        }
        // The links to one part follow from those to the whole and to the other parts.
        let parts = || [cell].into_iter().chain(self.splits[mark..].iter().copied());
        let largest = parts().max_by_key(|&part| self.cells[part as usize].length);
        let spared = if is_queued { Some(cell) } else { largest };
        for part in parts().filter(|&part| Some(part) != spared) {
            self.cells[part as usize].is_queued = true;
            self.queue.push_back(part);
        }
    }
}
