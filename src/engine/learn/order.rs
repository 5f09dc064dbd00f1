//! VSIDS: the next switch to decide is the one most active in recent conflicts.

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

/// Every open switch with any activity is in a max-heap, which drops the others when it meets
/// them. Most switches never have any, and are simply taken in order.
#[derive(Clone, Debug)]
pub struct Order {
    heap: Vec<Key>,
    /// No open switch before this one is missing from the heap.
    next_idle: usize,
    places: Vec<u32>,
    activities: Vec<f32>,
    increment: f32,
}

impl Default for Order {
    fn default() -> Self {
        Self {
            heap: Vec::new(),
            next_idle: 0,
            places: Vec::new(),
            activities: Vec::new(),
            increment: 1.0,
        }
    }
}

impl Order {
    pub fn grow(&mut self, switches: usize) {
        self.places.resize(switches, ABSENT);
        self.activities.resize(switches, 0.0);
    }

    #[inline]
    pub fn activity(&self, switch: usize) -> f32 {
        self.activities[switch]
    }

    #[inline]
    pub fn insert(&mut self, switch: usize) {
        if self.activities[switch] <= 0.0 {
            self.next_idle = self.next_idle.min(switch);
        } else if self.places[switch] == ABSENT {
            let key = key(self.activities[switch], switch);
            self.heap.push(key);
            self.sift_up(self.heap.len() - 1, key);
        }
    }

    /// Adds one conflict's worth of activity to a switch that is set.
    #[inline]
    pub fn bump(&mut self, switch: usize) {
        self.activities[switch] += self.increment;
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
        (0..self.places.len()).for_each(|switch| self.insert(switch));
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
        while let Some(&top) = self.heap.first() {
            if is_open(switch_of(top)) {
                return Some(switch_of(top));
            }
            self.pop();
        }
        let idle = (self.next_idle..self.places.len()).find(|&switch| is_open(switch));
        self.next_idle = idle.unwrap_or(self.places.len());
        idle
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
