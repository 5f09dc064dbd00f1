//! The scorer of `circuit`: how many pieces must be joined, worked out afresh each time.

use crate::model::Scorer;

pub(crate) struct Cycles {
    next: Vec<i64>,
    is_reached: Vec<bool>,
}

impl Cycles {
    pub(crate) fn new(nodes: usize) -> Self {
        Self { next: vec![0; nodes], is_reached: vec![false; nodes] }
    }
}

impl Scorer for Cycles {
    fn add(&mut self, place: usize, value: i64) {
        self.next[place] = value;
    }

    fn remove(&mut self, _place: usize, _value: i64) {}

    /// Each walk after the first counts, and so does each that fails to come back to its start.
    fn violation(&mut self) -> u32 {
        self.is_reached.fill(false);
        let mut faults = 0;
        for start in 0..self.next.len() {
            if !self.is_reached[start] {
                let mut node = start;
                while self.is_reached.get(node) == Some(&false) {
                    self.is_reached[node] = true;
                    node = self.next[node] as usize;
                }
                faults += u32::from(start > 0) + u32::from(node != start);
            }
        }
        faults
    }

    fn is_incremental(&self) -> bool {
        false
    }
}
