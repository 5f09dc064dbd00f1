//! Jobs that cannot overlap cannot all start early, nor all end late (Queyranne's inequalities).
//!
//! Values that all differ are jobs of length 1: any `k` of them add up to at least the `k` least.

use super::Round;
use crate::engine::lp::row::{Bounds, LinearSum};

pub(in crate::engine::lp) struct Job {
    pub start: LinearSum,
    /// The bounds of its start.
    pub window: Bounds,
    pub length: i64,
}

pub(in crate::engine::lp) struct Machine {
    pub jobs: Vec<Job>,
}

impl Machine {
    pub(super) fn separate(&self, round: &mut Round) {
        let is_small = |job: &Job| {
            [job.window.0, job.window.1, job.length].iter().all(|it| it.unsigned_abs() < 1 << 30)
        };
        if self.jobs.iter().all(is_small) {
            [1, -1].into_iter().for_each(|sign| self.separate_from_one_end(sign, round));
        }
    }

    /// With `sign` -1 time runs backwards, so that a job begins at the negation of its end.
    fn separate_from_one_end(&self, sign: i128, round: &mut Round) {
        round.work += 60 * self.jobs.len() as u64;
        let shift = |job: &Job| if sign > 0 { 0 } else { -i128::from(job.length) };
        let begin = |job: &Job| sign as f64 * job.start.value(round.point) + shift(job) as f64;
        let mut jobs: Vec<(f64, &Job)> = self.jobs.iter().map(|job| (begin(job), job)).collect();
        let middle = |(begin, job): &(f64, &Job)| begin + job.length as f64 / 2.0;
        jobs.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        // In any order, the lengths times the waits add up to the products of the pairs of lengths.
        let (mut release, mut length, mut pairs, mut sum) = (i128::MAX, 0, 0, 0.0);
        let mut best = (1e-3, 0, 0);
        for (count, &(begin, job)) in (1..).zip(&jobs) {
            let [first, last, own] = [job.window.0, job.window.1, job.length].map(i128::from);
            release = release.min(shift(job) + i128::min(sign * first, sign * last));
            (pairs, length, sum) = (pairs + length * own, length + own, sum + own as f64 * begin);
            let least = release * length + pairs;
            let depth = (least as f64 - sum) / length as f64 * (count as f64).sqrt();
            best = if depth > best.0 { (depth, count, least) } else { best };
        }
        let mut cut = LinearSum::of([], best.2);
        for (_, job) in &jobs[..best.1] {
            cut.add(-sign * i128::from(job.length), &job.start);
            cut.add_constant(-i128::from(job.length), shift(job));
        }
        round.offer(cut);
    }
}
