//! Many puzzles, one to a lane. Each lane backtracks on a stack of its own, so what a puzzle yields
//! does not depend on its lane or on its neighbours.

use fearless_simd::Level;

use super::lanes::{LaneSet, Lanes};
use super::{CELLS, Grid, LANES};

/// How the search of one puzzle went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub solutions: u32,
    pub nodes: u32,
    pub failures: u32,
    /// False if it ran out of nodes.
    pub finished: bool,
}

/// The puzzle in a lane.
#[derive(Clone, Copy, Default)]
struct Job {
    puzzle: usize,
    depth: usize,
    tally: Tally,
}

pub(crate) struct Batch {
    lanes: Box<Lanes>,
    /// The branches still to try: `saved[depth][lane]`.
    saved: Vec<[Grid; LANES]>,
}

impl Batch {
    pub(crate) fn new(level: Level) -> Self {
        Self { lanes: Lanes::new(level), saved: Vec::new() }
    }

    /// Seeks `wanted` solutions of each puzzle in at most `max_nodes` nodes, and fills its tally.
    ///
    /// `found` gets a puzzle's index, the number of its earlier solutions, and a solution.
    #[inline]
    pub(crate) fn solve(
        &mut self,
        puzzles: &[Grid],
        wanted: u32,
        max_nodes: u32,
        tallies: &mut [Tally],
        mut found: impl FnMut(usize, u32, &Grid),
    ) {
        let mut jobs = [Job::default(); LANES];
        let mut waiting = 0..puzzles.len();
        let mut busy = LaneSet::default();
        let mut grid = [0; CELLS];
        loop {
            for (lane, index) in busy.complement().zip(&mut waiting) {
                self.lanes.put(lane, &puzzles[index]);
                let tally = Tally { nodes: 1, ..Tally::default() };
                jobs[lane] = Job { puzzle: index, depth: 0, tally };
                busy.insert(lane);
            }
            if busy.is_empty() {
                return;
            }
            let verdicts = self.lanes.propagate(busy);
            for lane in verdicts.solved {
                let job = &mut jobs[lane];
                self.lanes.get(lane, &mut grid);
                found(job.puzzle, job.tally.solutions, &grid);
                job.tally.solutions += 1;
            }
            for lane in verdicts.ended {
                let job = &mut jobs[lane];
                job.tally.failures += u32::from(!verdicts.solved.contains(lane));
                job.tally.finished = job.depth == 0 || job.tally.solutions == wanted;
                if job.tally.finished || job.tally.nodes >= max_nodes {
                    tallies[job.puzzle] = job.tally;
                    busy.remove(lane);
                } else {
                    job.depth -= 1;
                    job.tally.nodes += 1;
                    self.lanes.put(lane, &self.saved[job.depth][lane]);
                }
            }
            for lane in verdicts.stuck {
                let job = &mut jobs[lane];
                if job.tally.nodes >= max_nodes {
                    tallies[job.puzzle] = job.tally;
                    busy.remove(lane);
                    continue;
                }
                if job.depth == self.saved.len() {
                    self.saved.push([[0; CELLS]; LANES]);
                }
                self.lanes.guess(lane, &mut self.saved[job.depth][lane]);
                job.depth += 1;
                job.tally.nodes += 1;
            }
        }
    }
}
