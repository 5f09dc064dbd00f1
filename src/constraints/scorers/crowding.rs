//! The scorer of `all_different`: how many places would have to change.

use rustc_hash::FxHashMap;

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

pub struct Crowding {
    crowds: Crowds,
    surplus: u32,
    values: Vec<i64>,
    /// Every place that shares its value, and some that no longer do.
    suspects: Vec<u32>,
    is_suspect: Vec<bool>,
}

impl Crowding {
    /// For places whose values have these bounds.
    pub fn new(bounds: &[(i64, i64)]) -> Self {
        let hull = bounds.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (first, last) = hull.unwrap_or_default();
        let span = last.abs_diff(first);
        let crowds = if span <= WIDEST_ARRAY * bounds.len() as u64 {
            Crowds::Array { first, crowds: vec![Crowd::default(); span as usize + 1] }
        } else {
            Crowds::Map(FxHashMap::default())
        };
        let (values, is_suspect) = (vec![0; bounds.len()], vec![false; bounds.len()]);
        Self { crowds, surplus: 0, values, suspects: Vec::new(), is_suspect }
    }

    fn crowd(&self, value: i64) -> Crowd {
        match &self.crowds {
            Crowds::Array { first, crowds } => crowds[(value - first) as usize],
            Crowds::Map(crowds) => crowds.get(&value).copied().unwrap_or_default(),
        }
    }

    fn set_crowd(&mut self, value: i64, crowd: Crowd) {
        match &mut self.crowds {
            Crowds::Array { first, crowds } => crowds[(value - *first) as usize] = crowd,
            Crowds::Map(crowds) if crowd.size == 0 => _ = crowds.remove(&value),
            Crowds::Map(crowds) => _ = crowds.insert(value, crowd),
        }
    }

    fn suspect(&mut self, place: u32) {
        if !std::mem::replace(&mut self.is_suspect[place as usize], true) {
            self.suspects.push(place);
        }
    }
}

impl Scorer for Crowding {
    fn add(&mut self, place: usize, value: i64) {
        let Crowd { size, places } = self.crowd(value);
        if size == 1 {
            self.suspect(places);
        }
        if size > 0 {
            self.suspect(place as u32);
            self.surplus += 1;
        }
        self.values[place] = value;
        self.set_crowd(value, Crowd { size: size + 1, places: places ^ place as u32 });
    }

    fn remove(&mut self, place: usize, value: i64) {
        let Crowd { size, places } = self.crowd(value);
        self.surplus -= u32::from(size > 1);
        self.set_crowd(value, Crowd { size: size - 1, places: places ^ place as u32 });
    }

    fn violation(&self) -> u32 {
        self.surplus
    }

    fn would_break(&self, _place: usize, value: i64) -> bool {
        self.crowd(value).size > 0
    }

    fn culprit(&mut self, random: u32) -> Option<usize> {
        loop {
            let at = (random as usize).checked_rem(self.suspects.len())?;
            let place = self.suspects[at] as usize;
            if self.crowd(self.values[place]).size > 1 {
                return Some(place);
            }
            self.suspects.swap_remove(at);
            self.is_suspect[place] = false;
        }
    }
}
