//! Cuts a search tree into tasks, by splitting the largest subtree until there are enough.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Halt;

/// What becomes of a subtree.
pub(super) enum Split<T> {
    /// It is a task as it is.
    Whole,
    /// These share out its solutions, in order, each with a guess at its size. With none, it is dead.
    Parts(Vec<(T, u64)>),
}

/// About `wanted` subtrees that share out the solutions of `roots`, in the order of the tree.
///
/// `split` is given a subtree and its size, which for a root is the greatest. Among equal sizes the
/// older goes first, so a size that falls by one at each level cuts breadth first.
pub(super) fn cut<T>(
    roots: Vec<T>,
    wanted: usize,
    mut split: impl FnMut(&T, u64) -> Result<Split<T>, Halt>,
) -> Result<Vec<T>, Halt> {
    // The subtrees form a linked list, in which a dead one leaves a gap.
    let mut next: Vec<usize> = (1..roots.len()).chain([usize::MAX]).collect();
    let mut largest: BinaryHeap<_> = (0..roots.len()).map(|at| (u64::MAX, Reverse(at))).collect();
    let mut count = roots.len();
    let mut subtrees: Vec<Option<T>> = roots.into_iter().map(Some).collect();
    while count < wanted {
        let Some((size, Reverse(mut at))) = largest.pop() else { break };
        let Some(subtree) = &subtrees[at] else { continue };
        let Split::Parts(parts) = split(subtree, size)? else { continue };
        (subtrees[at], count) = (None, count + parts.len() - 1);
        for (part, size) in parts {
            if subtrees[at].is_some() {
                next.push(next[at]);
                (next[at], at) = (subtrees.len(), subtrees.len());
                subtrees.push(None);
            }
            subtrees[at] = Some(part);
            largest.push((size, Reverse(at)));
        }
    }
    let places = std::iter::successors(Some(0), |&at| next.get(at).copied());
    Ok(places.filter_map(|at| subtrees.get_mut(at)?.take()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_keep_their_order_and_the_dead_go() {
        let split = |range: &std::ops::Range<u64>, _| {
            let third = (range.end - range.start) / 3;
            let ends = [range.start, range.start + third, range.start + 2 * third, range.end];
            Ok(match range.start {
                _ if third == 0 => Split::Whole,
                9 => Split::Parts(Vec::new()),
                _ => Split::Parts(ends.windows(2).map(|ends| (ends[0]..ends[1], third)).collect()),
            })
        };
        let tasks = cut(vec![0..27, 27..28], 7, split).unwrap();
        assert_eq!(tasks, [0..3, 3..6, 6..9, 18..21, 21..24, 24..27, 27..28]);
    }
}
