//! Stores each distinct node once.
//!
//! In a large model, a hash table would miss the cache at every node. So a node is filed under its
//! newest operand, which is usually near at hand, and only those that find no room there are hashed.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Node;

/// How many nodes are filed under one operand.
const MOST_UNDER_ONE: usize = 4;

/// Ends a chain.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Links {
    /// The first of the nodes filed under this one.
    first_user: u32,
    /// The next node that is filed in the same place as this one.
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Interner {
    pub nodes: Vec<Node>,
    links: Vec<Links>,
    by_variable: Vec<u32>,
    by_hash: FxHashMap<u64, u32>,
}

impl Interner {
    /// The node's number, and whether it is new.
    pub(super) fn insert(&mut self, node: Node) -> (usize, bool) {
        let chain = |first: u32| {
            let next = |at: &u32| Some(self.links[*at as usize].next).filter(|&next| next != NONE);
            std::iter::successors((first != NONE).then_some(first), next).map(|at| at as usize)
        };
        let mut newest = None;
        if !matches!(node, Node::RegionSum(_)) {
            node.for_each_operand(|operand| newest = newest.max(Some(operand.index())));
        }
        let users = || chain(newest.map_or(NONE, |newest| self.links[newest].first_user));
        if let Some(found) = users().find(|&at| self.nodes[at] == node) {
            return (found, false);
        }
        let has_room = users().count() < MOST_UNDER_ONE;

        let fresh = self.nodes.len();
        let next = match (&node, newest) {
            (_, Some(newest)) if has_room => {
                std::mem::replace(&mut self.links[newest].first_user, fresh as u32)
            }
            _ => {
                let first = if let Node::Var(var) = node {
                    self.by_variable.resize(self.by_variable.len().max(var.index() + 1), NONE);
                    &mut self.by_variable[var.index()]
                } else {
                    self.by_hash.entry(FxBuildHasher.hash_one(&node)).or_insert(NONE)
                };
                if let Some(found) = chain(*first).find(|&at| self.nodes[at] == node) {
                    return (found, false);
                }
                std::mem::replace(first, fresh as u32)
            }
        };
        self.nodes.push(node);
        self.links.push(Links { first_user: NONE, next });
        (fresh, true)
    }
}

#[cfg(test)]
mod tests {
    use crate::model::{Comparison, Exprs, Var};

    #[test]
    fn an_expression_is_stored_once_however_crowded_its_operand() {
        let mut exprs = Exprs::default();
        let mut build = || {
            let constants: Vec<_> = (0..20).map(|value| exprs.constant(value)).collect();
            let x = exprs.variable(Var(3), (0, 99));
            constants
                .into_iter()
                .map(|value| exprs.compare(Comparison::Equal, x, value))
                .collect::<Vec<_>>()
        };
        let (first, again) = (build(), build());
        assert!(first == again && first.is_sorted_by(|a, b| a < b));
    }
}
