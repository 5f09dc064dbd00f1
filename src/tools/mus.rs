//! Shrinks a set of assumptions that conflict to a minimal unsatisfiable subset (MUS).
//!
//! The method is deletion-based, with clause-set refinement: each member in turn is left out, and
//! if the rest still conflict, they shrink at once to the refutation's core.

use super::effort::{Effort, Verdict};
use crate::engine::Halt;
use crate::engine::learn::Session;
use crate::model::Fact;

/// A member's first test may take this many nodes beyond a few descents. The hard ones wait,
/// since the easy ones often take them along.
const FIRST_NODES: u64 = 500;

pub(super) struct Deletion<'a> {
    /// Assumed throughout.
    pub background: &'a [Fact],
    pub members: &'a [Fact],
    /// Whether the members are selectors, so that turning one off only saves work.
    pub are_selectors: bool,
    /// How many variables the session has.
    pub variables: usize,
    /// How many times to come back to the hard members, each time with more nodes.
    pub rounds: u32,
}

impl Deletion<'_> {
    /// Drops indices from `conflict`, trying the last first. It is still a conflict after a halt.
    pub(super) fn run(
        &self,
        conflict: &mut Vec<usize>,
        session: &mut Session,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        self.run_with(conflict, session, effort, |_, _, _| Ok(None))
    }

    /// Where the session gives up, `can_hold` gets the same members and nodes for a second opinion.
    ///
    /// Invariant: `conflict` is unsatisfiable with the background, and is satisfiable without any
    /// one member that `is_needed`. Such a member stays needed as `conflict` shrinks.
    pub(super) fn run_with(
        &self,
        conflict: &mut Vec<usize>,
        session: &mut Session,
        effort: &mut Effort,
        mut can_hold: impl FnMut(&[usize], u64, &mut Effort) -> Result<Option<bool>, Halt>,
    ) -> Result<(), Halt> {
        let mut is_needed = vec![false; self.members.len()];
        let mut is_in = vec![false; self.members.len()];
        conflict.iter().for_each(|&member| is_in[member] = true);
        let mut nodes = FIRST_NODES + 3 * self.variables as u64;
        for _ in 0..self.rounds {
            for tested in conflict.clone().into_iter().rev() {
                if is_needed[tested] || !is_in[tested] {
                    continue;
                }
                is_in[tested] = false;
                let rest: Vec<usize> = conflict.iter().copied().filter(|&it| is_in[it]).collect();
                let mut assumptions = self.background.to_vec();
                if self.are_selectors {
                    let off = self.members.iter().zip(&is_in).filter(|(_, is_in)| !**is_in);
                    assumptions.extend(off.map(|(&selector, _)| !selector));
                }
                let first = assumptions.len();
                assumptions.extend(rest.iter().map(|&member| self.members[member]));
                match effort.attempt(session, &assumptions, nodes)? {
                    Verdict::Refuted => {
                        let core = session.core().iter().filter_map(|at| at.checked_sub(first));
                        *conflict = core.map(|at| rest[at]).collect();
                        is_in.fill(false);
                        conflict.iter().for_each(|&member| is_in[member] = true);
                    }
                    Verdict::Solved(_) => (is_needed[tested], is_in[tested]) = (true, true),
                    Verdict::Unknown => match can_hold(&rest, nodes, effort)? {
                        Some(false) => *conflict = rest,
                        verdict => (is_needed[tested], is_in[tested]) = (verdict.is_some(), true),
                    },
                }
            }
            if conflict.iter().all(|&member| is_needed[member]) {
                break;
            }
            nodes = nodes.saturating_mul(4);
        }
        Ok(())
    }
}
