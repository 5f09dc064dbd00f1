//! Zero-half cuts: half the sum of some rows, rounded down. Odd cycles and blossoms are among them.
//!
//! The rows are chosen by elimination modulo 2, so that the columns that are away from their bounds
//! get even coefficients while the limit stays odd.

use super::Round;
use super::rounding::Equation;
use crate::engine::lp::row::Row;
use fixedbitset::FixedBitSet;

/// So many of the tightest rows take part, and so many of their sums are tried.
const MOST_ROWS: usize = 1000;
const MOST_TRIED: usize = 40;

/// A sum of rows, modulo 2.
#[derive(Clone)]
struct Parity {
    odd_columns: FixedBitSet,
    rows: FixedBitSet,
    is_odd: bool,
    /// No less than the rows' distances from their limits, together.
    slack: f64,
}

pub(super) fn separate<'a>(rows: impl Iterator<Item = &'a Row>, round: &mut Round) {
    let Round { point, bounds, .. } = *round;
    // For each column, the nearer bound and the distance from it.
    let nearest = |at: usize| {
        let [low, high] =
            [bounds[at].0, bounds[at].1].map(|it| (it, (point[at] - it as f64).abs()));
        if low.1 <= high.1 { low } else { high }
    };
    let mut inside: Vec<usize> = (0..point.len()).filter(|&at| nearest(at).1 > 1e-6).collect();
    inside.sort_by(|&a, &b| nearest(b).1.total_cmp(&nearest(a).1));
    let mut places = vec![None; point.len()];
    inside.iter().enumerate().for_each(|(place, &at)| places[at] = Some(place));

    let mut tight: Vec<(f64, i64, &Row)> = Vec::new();
    for row in rows {
        round.work += 5 + 2 * row.terms.len() as u64;
        let sum = row.sum(point);
        let [low, high] = [row.least, row.most].map(|end| ((sum - end as f64).abs(), end, row));
        let is_touched = || row.terms.iter().any(|&(at, _)| places[at as usize].is_some());
        tight.extend(
            Some(if low.0 <= high.0 { low } else { high }).filter(|it| it.0 < 0.9 && is_touched()),
        );
    }
    tight.sort_by(|a, b| a.0.total_cmp(&b.0));
    tight.truncate(MOST_ROWS);
    let parity = |(index, &(slack, end, row)): (usize, &(f64, i64, &Row))| {
        let (odd_columns, rows) =
            (FixedBitSet::with_capacity(inside.len()), FixedBitSet::with_capacity(tight.len()));
        let mut parity = Parity { odd_columns, rows, is_odd: end & 1 == 1, slack };
        parity.rows.toggle(index);
        for &(at, _) in row.terms.iter().filter(|(_, scale)| scale & 1 == 1) {
            parity.is_odd ^= nearest(at as usize).0 & 1 == 1;
            places[at as usize].into_iter().for_each(|place| parity.odd_columns.toggle(place));
        }
        parity
    };
    let mut sums: Vec<Parity> = tight.iter().enumerate().map(parity).collect();

    let loss = |sum: &Parity| {
        sum.slack + sum.odd_columns.ones().map(|place| nearest(inside[place]).1).sum::<f64>()
    };
    let mut promising: Vec<(f64, FixedBitSet)> = Vec::new();
    for place in 0..inside.len() {
        round.work += 2 * sums.len() as u64;
        let size = |sum: &Parity| sum.slack + 1e-4 * sum.rows.count_ones(..) as f64;
        let holders = (0..sums.len()).filter(|&at| sums[at].odd_columns.contains(place));
        let Some(at) = holders.min_by(|&a, &b| size(&sums[a]).total_cmp(&size(&sums[b]))) else {
            continue;
        };
        let pivot = sums.swap_remove(at);
        for sum in sums.iter_mut().filter(|sum| sum.odd_columns.contains(place)) {
            sum.odd_columns ^= &pivot.odd_columns;
            sum.rows ^= &pivot.rows;
            (sum.is_odd, sum.slack) = (sum.is_odd ^ pivot.is_odd, sum.slack + pivot.slack);
            round.work += 40 + tight.len() as u64 / 16;
            let loss =
                if sum.is_odd && sum.odd_columns.count_ones(..) <= 4 { loss(sum) } else { 1.0 };
            promising.extend((loss < 0.95).then(|| (loss, sum.rows.clone())));
        }
    }
    let rank =
        |(loss, rows): &(f64, FixedBitSet)| (1.0 - loss) / (rows.count_ones(..) as f64).sqrt();
    promising.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    for (_, rows) in promising.into_iter().take(MOST_TRIED) {
        // Each is taken with the sign that makes its nearer side an upper limit.
        let signed =
            |at: usize| (tight[at].2, if tight[at].1 == tight[at].2.most { 1 } else { -1 });
        let rows: Vec<(&Row, i64)> = rows.ones().map(signed).collect();
        Equation::of(&rows, round).inspect(|equation| equation.round(&[2], round));
    }
}
