//! Lines of sight in a sum.
//!
//! A list with `while` gives the conditions `a`, `a and b`, `a and b and c`, and so on. The count
//! of those that hold becomes one variable, whose bounds stand for the conditions. A sum of such
//! lengths then knows that a far cell is seen only with all the nearer ones.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Flattener;
use super::sums::Sum;
use crate::model::{Expr, Fact, Node};

type Terms = SmallVec<[(i64, Expr); 8]>;

/// A shorter line gains nothing from a variable.
const SHORTEST: usize = 3;
/// The expression store never copies a conjunction longer than this into another.
const MOST_PARTS: usize = 17;

/// The term that comes next on a line, and the condition that it adds.
type Next = Option<(usize, Expr)>;

impl Flattener<'_> {
    /// Moves the terms that are lines of sight into the sum.
    pub(super) fn gather_sight(&mut self, sum: &mut Sum, sign: i128, terms: &mut Terms) {
        let is_conjunction = |term: &&(i64, Expr)| matches!(self.exprs.node(term.1), Node::All(_));
        if terms.iter().filter(is_conjunction).count() < SHORTEST - 1 {
            return;
        }
        let next = self.link_terms(terms);
        let mut is_taken = vec![false; terms.len()];
        for first in 0..terms.len() {
            let start = Some((first, terms[first].1)).filter(|_| !is_taken[first]);
            let onward = |&(at, _): &(usize, Expr)| next[at].filter(|&(at, _)| !is_taken[at]);
            let line: Vec<(usize, Expr)> = std::iter::successors(start, onward).collect();
            if line.len() < SHORTEST {
                continue;
            }
            let length = self.new_variable((0, line.len() as i64));
            for (seen, &(at, condition)) in (1..).zip(&line) {
                is_taken[at] = true;
                let (reaches, is_clear) = (Fact::at_least(length, seen), self.fact(condition));
                self.clause(reaches, [is_clear]);
                self.clause(Fact::at_least(length, seen - 1), [!is_clear, reaches]);
            }
            sum.add(sign * i128::from(terms[first].0), length.into(), &self.flat);
        }
        let mut is_taken = is_taken.into_iter();
        terms.retain(|_| is_taken.next() == Some(false));
    }

    /// For each term, one with the same scale that is it and one more condition.
    fn link_terms(&self, terms: &Terms) -> Vec<Next> {
        let parts = |term: Expr| match self.exprs.node(term) {
            Node::All(parts) if parts.len() <= MOST_PARTS => &parts[..],
            _ => &[],
        };
        let mut by_parts: FxHashMap<&[Expr], usize> = FxHashMap::default();
        for (at, (_, term)) in terms.iter().enumerate() {
            by_parts.extend([(std::slice::from_ref(term), at), (parts(*term), at)]);
        }
        let mut next = vec![None; terms.len()];
        for (at, &(scale, term)) in terms.iter().enumerate() {
            let step = parts(term).iter().find_map(|&added| {
                let rest: SmallVec<[Expr; MOST_PARTS]> =
                    parts(term).iter().copied().filter(|&part| part != added).collect();
                let before = *by_parts.get(&rest[..])?;
                (terms[before].0 == scale && next[before].is_none()).then_some((before, added))
            });
            if let Some((before, added)) = step {
                next[before] = Some((at, added));
            }
        }
        next
    }
}
