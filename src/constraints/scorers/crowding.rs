//! The scorer of `all_different`: how many places would have to change.

use rustc_hash::FxHashMap;

use super::Suspects;
use crate::model::Scorer;

/// Values are looked up in an array if they span at most this many for each place.
const WIDEST_ARRAY: u64 = 16;

/// The places that have one value.
#[derive(Clone, Copy, Default)]
struct Crowd {
    size: u32,
    /// The exclusive or of the places, which names one that is alone.
    places: u32,
}

enum Crowds {
    Array { first: i64, crowds: Vec<Crowd> },
    Map(FxHashMap<i64, Crowd>),
}

pub(crate) struct Crowding {
    crowds: Crowds,
    surplus: u32,
    values: Vec<i64>,
    suspects: Suspects,
}

impl Crowding {
    /// For places whose values have these bounds.
    pub(crate) fn new(bounds: &[(i64, i64)]) -> Self {
        let hull = bounds.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (first, last) = hull.unwrap_or_default();
        let span = last.abs_diff(first);
        let crowds = if span <= WIDEST_ARRAY * bounds.len() as u64 {
            Crowds::Array { first, crowds: vec![Crowd::default(); span as usize + 1] }
        } else {
            Crowds::Map(FxHashMap::default())
        };
        Self {
            crowds,
            surplus: 0,
            values: vec![0; bounds.len()],
            suspects: Suspects::new(bounds.len()),
        }
    }
}

impl Crowds {
    fn get(&self, value: i64) -> Crowd {
        match self {
            Crowds::Array { first, crowds } => crowds[(value - first) as usize],
            Crowds::Map(crowds) => crowds.get(&value).copied().unwrap_or_default(),
        }
    }

    fn set(&mut self, value: i64, crowd: Crowd) {
        match self {
            Crowds::Array { first, crowds } => crowds[(value - *first) as usize] = crowd,
            Crowds::Map(crowds) if crowd.size == 0 => _ = crowds.remove(&value),
            Crowds::Map(crowds) => _ = crowds.insert(value, crowd),
        }
    }
}

impl Scorer for Crowding {
    fn add(&mut self, place: usize, value: i64) {
        let Crowd { size, places } = self.crowds.get(value);
        if size == 1 {
            self.suspects.add(places);
        }
        if size > 0 {
            self.suspects.add(place as u32);
            self.surplus += 1;
        }
        self.values[place] = value;
        self.crowds.set(value, Crowd { size: size + 1, places: places ^ place as u32 });
    }

    fn remove(&mut self, place: usize, value: i64) {
        let Crowd { size, places } = self.crowds.get(value);
        self.surplus -= u32::from(size > 1);
        self.crowds.set(value, Crowd { size: size - 1, places: places ^ place as u32 });
    }

    fn violation(&mut self) -> u32 {
        self.surplus
    }

    fn would_break(&self, _place: usize, value: i64) -> bool {
        self.crowds.get(value).size > 0
    }

    fn culprit(&mut self, random: u32) -> Option<usize> {
        self.suspects.pick(random, |place| self.crowds.get(self.values[place]).size > 1)
    }
}
