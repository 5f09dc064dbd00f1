//! How far a schedule goes over a capacity.

use std::ops::Range;

use crate::model::Scorer;

/// The area of the load above the capacity within a window, and 1 for each negative size. With no
/// `needs`, each task needs 1.
pub(super) fn overload(
    [starts, durations, needs]: [&[i64]; 3],
    capacity: i64,
    window: &Range<i128>,
) -> u128 {
    let mut events: Vec<(i128, i128)> = vec![(window.start, 0), (window.end, 0)];
    for (at, (&start, &duration)) in starts.iter().zip(durations).enumerate() {
        let need = needs.get(at).map_or(1, |&need| i128::from(need));
        let ends = [start.into(), i128::from(start) + i128::from(duration)];
        let [start, end] = ends.map(|time: i128| time.clamp(window.start, window.end));
        events.extend([(start, need), (end, -need)]);
    }
    events.sort_unstable();
    let (mut excess, mut area) = (-i128::from(capacity), 0_u128);
    for pair in events.windows(2) {
        excess += pair[0].1;
        area = area
            .saturating_add((excess.max(0) as u128).saturating_mul(pair[1].0.abs_diff(pair[0].0)));
    }
    area.saturating_add(durations.iter().chain(needs).filter(|&&size| size < 0).count() as u128)
}

/// Grades a whole scope anew each time.
pub(super) struct Regrading<F> {
    pub values: Vec<i64>,
    pub grade: F,
}

impl<F: Fn(&[i64]) -> u128 + Send> Scorer for Regrading<F> {
    fn add(&mut self, place: usize, value: i64) {
        self.values[place] = value;
    }

    fn remove(&mut self, _: usize, _: i64) {}

    fn violation(&mut self) -> u32 {
        (self.grade)(&self.values).min(1 << 30) as u32
    }

    fn is_incremental(&self) -> bool {
        false
    }
}
