//! Which switch to decide next: the one most active in recent conflicts.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

const ABSENT: u32 = u32::MAX;
const RESCALE_ABOVE: f32 = 1e30;

/// Activity in the high half and the complement of the switch in the low half, so that comparing
/// two keys compares activities (which are never negative), and ties go to the earlier switch.
type Key = u64;

fn key(activity: f32, switch: usize) -> Key {
    u64::from(activity.to_bits()) << 32 | u64::from(!(switch as u32))
}

fn switch_of(key: Key) -> usize {
    !(key as u32) as usize
}

/// A max-heap of switches. It holds every open switch, and drops the others when it meets them.
#[derive(Clone, Debug)]
pub struct Order {
    heap: Vec<Key>,
    places: Vec<u32>,
    activities: Vec<f32>,
    increment: f32,
}

impl Default for Order {
    fn default() -> Self {
        Self { heap: Vec::new(), places: Vec::new(), activities: Vec::new(), increment: 1.0 }
    }
}

impl Order {
    pub fn grow(&mut self, switches: usize) {
        for switch in self.places.len()..switches {
            self.places.push(self.heap.len() as u32);
            self.activities.push(0.0);
            self.heap.push(key(0.0, switch));
        }
    }

    #[inline]
    pub fn activity(&self, switch: usize) -> f32 {
        self.activities[switch]
    }

    #[inline]
    pub fn insert(&mut self, switch: usize) {
        if self.places[switch] == ABSENT {
            let key = key(self.activities[switch], switch);
            self.heap.push(key);
            self.sift_up(self.heap.len() - 1, key);
        }
    }

    /// Adds `share` of one conflict's worth of activity.
    #[inline]
    pub fn bump(&mut self, switch: usize, share: f32) {
        self.activities[switch] += self.increment * share;
        let place = self.places[switch];
        if place != ABSENT {
            self.sift_up(place as usize, key(self.activities[switch], switch));
        }
    }

    /// Makes all activity so far count for `factor` of what it did.
    pub fn decay(&mut self, factor: f32) {
        self.increment /= factor;
        if self.increment > RESCALE_ABOVE {
            self.increment /= RESCALE_ABOVE;
            self.activities.iter_mut().for_each(|activity| *activity /= RESCALE_ABOVE);
            // Small activities have just become equal, which changes their order.
            self.reorder();
        }
    }

    /// Forgets all activity, and puts the switches in a random order.
    pub fn shuffle(&mut self, rng: &mut Pcg64Mcg) {
        self.increment = 1.0;
        self.activities.fill_with(|| rng.random());
        self.reorder();
    }

    fn reorder(&mut self) {
        for place in 0..self.heap.len() {
            let switch = switch_of(self.heap[place]);
            self.sift_up(place, key(self.activities[switch], switch));
        }
    }

    /// The most active switch that `is_open`.
    #[inline]
    pub fn best(&mut self, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let top = switch_of(*self.heap.first()?);
            if is_open(top) {
                return Some(top);
            }
            self.pop();
        }
    }

    /// Sinks the hole at the top to a leaf, which takes no unpredictable branch, then fills it.
    fn pop(&mut self) {
        self.places[switch_of(self.heap[0])] = ABSENT;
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
        self.places[switch_of(key)] = place as u32;
    }
}
