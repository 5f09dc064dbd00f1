//! Cover cuts: of some items that together weigh too much, one must be left out.

use super::{Literal, Round};
use crate::engine::lp::row::{LinearSum, Row};

pub(super) fn separate(row: &Row, round: &mut Round) {
    if row.terms.iter().all(|&(_, scale)| scale.abs() == 1) {
        return;
    }
    for side in row.sides() {
        round.work += 30 * row.terms.len() as u64;
        let (mut items, capacity) = round.knapsack(row, side);
        let value = |item: &(Literal, i64)| item.0.value(round.point);
        items.sort_by(|a, b| value(b).total_cmp(&value(a)).then(b.1.cmp(&a.1)));
        let mut weight = 0;
        let is_over = |item: &(Literal, i64)| {
            weight += item.1;
            weight > capacity
        };
        let Some(last) = items.iter().position(is_over) else { continue };
        let mut others = items.split_off(last + 1);
        // The least used go first, while the rest are still too heavy.
        for at in (0..items.len()).rev() {
            if weight - items[at].1 > capacity {
                weight -= items[at].1;
                others.push(items.remove(at));
            }
        }
        round.offer(lifted(items, &others));
    }
}

/// Another item counts for as many of the cover's heaviest as it outweighs together (Balas).
fn lifted(mut cover: Vec<(Literal, i64)>, others: &[(Literal, i64)]) -> LinearSum {
    cover.sort_by_key(|&(_, weight)| -weight);
    let (mut cut, mut totals) = (LinearSum::of([], 1 - cover.len() as i128), Vec::new());
    for &(literal, weight) in &cover {
        literal.add_to(&mut cut, 1);
        totals.push(totals.last().unwrap_or(&0) + weight);
    }
    for &(literal, weight) in others {
        literal.add_to(&mut cut, totals.partition_point(|&total| total <= weight) as i128);
    }
    cut
}
