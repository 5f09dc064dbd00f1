//! The propagator of [`RegionSums`].
//!
//! The cells that are fixed to one value and joined make a *core*: its weight is a lower bound on
//! the region's sum. The cells that could still join it give an upper bound. Only the cores near
//! a change are looked at, and a search for room stops as soon as it has found enough, so the work
//! for a change is about the size of a region, not of the board.

use super::Flood;
use super::board::{Board, Claim};
use super::region_sums::RegionSums;
use crate::model::{
    Domains, Event, Fact, Narrowed, Priority, Propagator, Reason, Relation, Setup, View,
};

/// Each try costs a search, and a core with many ways out seldom needs one of them.
const MOST_EXITS_TRIED: usize = 4;
/// A cell with more values is watched for its bounds only, so a search tries small values first.
const MOST_WATCHED: u64 = 16;

/// A bound on a core's region, and the claim that sets it.
#[derive(Clone, Copy)]
struct Bound {
    value: i64,
    claim: usize,
}

/// What a lazy reason is for. A token is four times the claim's number plus one of these.
const AT_LEAST_CORE: u32 = 0;
const AT_MOST_ROOM: u32 = 1;
/// Added when the total could not follow, and so the condition is false.
const REFUTED: u32 = 2;

pub(super) struct Summing {
    board: Board,
    /// The cells that this run is to look at, and those whose cores it has seen.
    due: Flood,
    done: Flood,
    core: Flood,
    frontier: Flood,
    flood: Flood,
}

impl Summing {
    pub(super) fn new(sums: &RegionSums, scope: &[View], setup: &mut Setup) -> Option<Self> {
        let nodes = sums.network.nodes();
        let (cells, claimed) = scope.split_at(nodes);
        for (cell, view) in (0..).zip(cells) {
            let (min, max) = view.bounds(setup.flat);
            let event = if max.abs_diff(min) < MOST_WATCHED { Event::Any } else { Event::Bounds };
            setup.track(view, event, cell);
        }
        let mut claims = Vec::with_capacity(sums.claims.len());
        for (&cell, pair) in sums.claims.iter().zip(claimed.chunks(2)) {
            let (condition, total) = (pair[0].as_fact()?, pair[1].clone());
            if condition != Fact::TRUE {
                setup.track_fact(condition, cell);
            }
            if total.var().is_some() && total != cells[cell as usize] {
                setup.track(&total, Event::Bounds, cell);
            }
            claims.push(Claim { cell, condition, total });
        }
        setup.priority = Priority::Medium;
        let first = (0..=nodes as u32).map(|cell| sums.claims.partition_point(|&c| c < cell));
        let (network, weights) = (sums.network.clone(), sums.weights.clone());
        let board =
            Board { network, cells: cells.to_vec(), weights, claims, first: first.collect() };
        let [due, done, core, frontier, flood] = [(); 5].map(|()| Flood::new(nodes));
        Some(Self { board, due, done, core, frontier, flood })
    }

    /// Holds a claim to one bound on its region's sum.
    fn bound(&self, d: &mut impl Domains, index: usize, kind: u32, sum: i64) -> Narrowed {
        let Claim { condition, total, .. } = &self.board.claims[index];
        let token = 4 * index as u32 + kind;
        let (min, max) = total.bounds(d);
        let (is_met, is_refuted) = match kind {
            AT_LEAST_CORE => (min >= sum, max < sum),
            _ => (max <= sum, min > sum),
        };
        if is_refuted {
            return d.post_lazily(!*condition, token + REFUTED);
        }
        let mut outcome = Ok(());
        if !is_met && d.is_true(*condition) {
            let post = |fact| outcome = outcome.and_then(|()| d.post_lazily(fact, token));
            match kind {
                AT_LEAST_CORE => total.each_fact(Relation::AtLeast, sum, post),
                _ => total.each_fact(Relation::Below, sum + 1, post),
            }
        }
        outcome
    }

    /// A cell with several values left: is there room for what it claims?
    fn look_at_open(&mut self, d: &mut impl Domains, cell: u32) -> Narrowed {
        for index in self.board.claims_of(cell) {
            let (board, claim) = (&self.board, &self.board.claims[index]);
            if d.is_false(claim.condition) {
                continue;
            }
            let may_join = |other| !board.differ(d, [cell, other], |_, _, _| {});
            if let Some(room) = board.room(&mut self.flood, cell, claim.total.min(d), may_join) {
                self.bound(d, index, AT_MOST_ROOM, room)?;
            }
        }
        Ok(())
    }

    fn look_at_core(&mut self, d: &mut impl Domains, start: u32, value: i64) -> Narrowed {
        let board = &self.board;
        let frontier = &mut self.frontier;
        frontier.clear();
        self.core.fill(&board.network, start, |cell| {
            let view = &board.cells[cell as usize];
            if !view.contains(d, value) {
                return false;
            }
            let is_fixed = view.value(d).is_some();
            if !is_fixed {
                frontier.add(cell);
            }
            is_fixed
        });
        let weight = board.weight(self.core.reached());
        self.core.reached().iter().for_each(|&cell| _ = self.done.add(cell));

        let claims = || self.core.reached().iter().flat_map(|&cell| board.claims_of(cell));
        let (mut least, mut most) = (None::<Bound>, None::<Bound>);
        for claim in claims() {
            let Claim { condition, total, .. } = &board.claims[claim];
            let (min, max) = total.bounds(d);
            if d.is_true(*condition) {
                least = least.filter(|b| b.value >= min).or(Some(Bound { value: min, claim }));
                most = most.filter(|b| b.value <= max).or(Some(Bound { value: max, claim }));
            }
            if min < weight {
                self.bound(d, claim, AT_LEAST_CORE, weight)?;
            }
            if self.frontier.reached().is_empty() && max > weight {
                self.bound(d, claim, AT_MOST_ROOM, weight)?;
            }
        }
        if let Some(most) = most {
            self.keep_out(d, value, weight, most)?;
        }
        match least.filter(|least| least.value > weight) {
            Some(least) => self.draw_in(d, value, least),
            None => Ok(()),
        }
    }

    /// Refuses `value` to each cell of the frontier that would make the core too heavy.
    fn keep_out(&mut self, d: &mut impl Domains, value: i64, weight: i64, most: Bound) -> Narrowed {
        let Self { board, core, frontier, flood, .. } = self;
        for &cell in frontier.reached() {
            let is_beyond = |other| !core.has(other) && board.value(d, other) == Some(value);
            flood.fill(&board.network, cell, is_beyond);
            if weight + board.weight(flood.reached()) > most.value {
                let claim = &board.claims[most.claim];
                board.cells[cell as usize].remove(d, value, |_, why| {
                    why.push(claim.condition);
                    why.at_most(&claim.total, most.value);
                    let joined = core.reached().iter().chain(&flood.reached()[1..]);
                    board.explain_core(joined.copied(), value, why);
                })?;
            }
        }
        Ok(())
    }

    /// Gives `value` to each cell of the frontier without which the core would lack room.
    fn draw_in<D: Domains>(&mut self, d: &mut D, value: i64, least: Bound) -> Narrowed {
        let Self { board, frontier, flood, .. } = self;
        let claim = &board.claims[least.claim];
        let room_without = |d: &D, flood: &mut Flood, shut: Option<u32>| {
            board.room(flood, claim.cell, least.value, |cell| {
                Some(cell) != shut && board.cells[cell as usize].contains(d, value)
            })
        };
        if let Some(room) = room_without(d, flood, None) {
            return self.bound(d, least.claim, AT_MOST_ROOM, room);
        }
        // Only a cell that this search went through can be needed.
        let used: smallvec::SmallVec<[u32; 8]> =
            frontier.reached().iter().copied().filter(|&cell| flood.has(cell)).collect();
        for &cell in used.iter().take(MOST_EXITS_TRIED) {
            if let Some(room) = room_without(d, flood, Some(cell)) {
                board.cells[cell as usize].fix(d, value, |d, why| {
                    why.push(claim.condition);
                    why.at_least(&claim.total, room + 1);
                    why.equal(&board.cells[claim.cell as usize], value);
                    board.explain_room(d, flood, claim.cell, Some(cell), why);
                })?;
            }
        }
        Ok(())
    }
}

impl<D: Domains> Propagator<D> for Summing {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        self.due.clear();
        self.done.clear();
        changed.iter().for_each(|&cell| _ = self.due.add(cell));
        for &cell in changed {
            self.board.network.links(cell).iter().for_each(|link| _ = self.due.add(link.node));
        }
        for at in 0..self.due.reached().len() {
            let cell = self.due.reached()[at];
            match self.board.value(d, cell) {
                _ if self.done.has(cell) => {}
                Some(value) => self.look_at_core(d, cell, value)?,
                None => self.look_at_open(d, cell)?,
            }
        }
        Ok(())
    }

    fn explain(&mut self, token: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        let Self { board, flood, .. } = self;
        let Claim { cell, condition, total } = &board.claims[token as usize / 4];
        let is_refuted = token & REFUTED != 0;
        if !is_refuted {
            reason.push(*condition);
        }
        if token & AT_MOST_ROOM != 0 {
            let room = board.explain_room(then, flood, *cell, None, reason);
            if is_refuted {
                reason.at_least(total, room + 1);
            }
        } else {
            let value = board.cells[*cell as usize].min(then);
            let weight = board.core(then, flood, *cell, value);
            board.explain_core(flood.reached().iter().copied(), value, reason);
            if is_refuted {
                reason.at_most(total, weight - 1);
            }
        }
    }
}
