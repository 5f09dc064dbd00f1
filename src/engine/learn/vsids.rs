//! VSIDS: the next boolean to decide is the one most active in recent conflicts.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

const ABSENT: u32 = u32::MAX;
const RESCALE_ABOVE: f32 = 1e30;

/// Activity in the high half and the complement of the boolean in the low half, so that comparing
/// two keys compares activities (which are never negative), and ties go to the earlier boolean.
type Key = u64;

fn key(activity: f32, boolean: usize) -> Key {
    u64::from(activity.to_bits()) << 32 | u64::from(!(boolean as u32))
}

fn boolean_of(key: Key) -> usize {
    !(key as u32) as usize
}

/// Every open boolean with any activity is in a max-heap, which drops the others when it meets
/// them. Most booleans never have any, and are simply taken in order.
#[derive(Clone, Debug)]
pub(super) struct Vsids {
    heap: Vec<Key>,
    /// No open boolean before this one is missing from the heap.
    next_idle: usize,
    places: Vec<u32>,
    activities: Vec<f32>,
    increment: f32,
    /// By boolean: whether it is never to be decided.
    pub is_barred: Vec<bool>,
}

impl Default for Vsids {
    fn default() -> Self {
        Self {
            heap: Vec::new(),
            next_idle: 0,
            places: Vec::new(),
            activities: Vec::new(),
            increment: 1.0,
            is_barred: Vec::new(),
        }
    }
}

impl Vsids {
    pub(super) fn grow(&mut self, booleans: usize) {
        self.places.resize(booleans, ABSENT);
        self.activities.resize(booleans, 0.0);
    }

    #[inline]
    pub(super) fn activity(&self, boolean: usize) -> f32 {
        self.activities[boolean]
    }

    /// Its activity, as a number of conflicts that have just happened.
    pub(super) fn recency(&self, boolean: usize) -> f64 {
        (self.activities[boolean] / self.increment).into()
    }

    #[inline]
    pub(super) fn insert(&mut self, boolean: usize) {
        if self.is_barred[boolean] {
        } else if self.activities[boolean] <= 0.0 {
            self.next_idle = self.next_idle.min(boolean);
        } else if self.places[boolean] == ABSENT {
            let key = key(self.activities[boolean], boolean);
            self.heap.push(key);
            self.sift_up(self.heap.len() - 1, key);
        }
    }

    /// Adds one conflict's worth of activity to a boolean that is set.
    #[inline]
    pub(super) fn bump(&mut self, boolean: usize) {
        self.activities[boolean] += self.increment;
        let place = self.places[boolean];
        if place != ABSENT {
            self.sift_up(place as usize, key(self.activities[boolean], boolean));
        }
    }

    /// Makes all activity so far count for `factor` of what it did.
    pub(super) fn decay(&mut self, factor: f32) {
        self.increment /= factor;
        if self.increment > RESCALE_ABOVE {
            self.increment /= RESCALE_ABOVE;
            self.activities.iter_mut().for_each(|activity| *activity /= RESCALE_ABOVE);
            // Small activities have just become equal, which changes their order.
            self.reorder();
        }
    }

    /// Forgets all activity, and puts the booleans in a random order.
    pub(super) fn shuffle(&mut self, rng: &mut Pcg64Mcg) {
        self.increment = 1.0;
        self.activities.fill_with(|| rng.random());
        self.reorder();
        (0..self.places.len()).for_each(|boolean| self.insert(boolean));
    }

    fn reorder(&mut self) {
        for place in 0..self.heap.len() {
            let boolean = boolean_of(self.heap[place]);
            self.sift_up(place, key(self.activities[boolean], boolean));
        }
    }

    /// The most active boolean that `is_open`.
    #[inline]
    pub(super) fn best(&mut self, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        while let Some(&top) = self.heap.first() {
            if is_open(boolean_of(top)) {
                return Some(boolean_of(top));
            }
            self.pop();
        }
        let idle = (self.next_idle..self.places.len())
            .find(|&boolean| is_open(boolean) && !self.is_barred[boolean]);
        self.next_idle = idle.unwrap_or(self.places.len());
        idle
    }

    /// Sinks the hole at the top to a leaf, which takes no unpredictable branch, then fills it.
    fn pop(&mut self) {
        self.places[boolean_of(self.heap[0])] = ABSENT;
        let Some(last) = self.heap.pop().filter(|_| !self.heap.is_empty()) else { return };
        let mut hole = 0;
        while let Some(&[left, right]) = self.heap.get(2 * hole + 1..2 * hole + 3) {
            self.put(hole, left.max(right));
            hole = 2 * hole + 1 + usize::from(right > left);
        }
        if let Some(&only) = self.heap.get(2 * hole + 1) {
            self.put(hole, only);
            hole = 2 * hole + 1;
        }
        self.sift_up(hole, last);
    }

    #[inline]
    fn sift_up(&mut self, mut place: usize, key: Key) {
        while place > 0 && self.heap[(place - 1) / 2] < key {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, key);
    }

    #[inline]
    fn put(&mut self, place: usize, key: Key) {
        self.heap[place] = key;
        self.places[boolean_of(key)] = place as u32;
    }
}
