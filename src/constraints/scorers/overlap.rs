//! The scorer of `exact_cover`: how far each item is from being covered once.

use super::Suspects;
use crate::constraints::exact_cover::ExactCover;
use crate::model::Scorer;

pub(crate) struct Overlap {
    parts: Vec<Vec<Option<Box<[u32]>>>>,
    /// By item, how often it is covered, and a part for each choice that holds it.
    covers: Vec<u32>,
    holders: Vec<Vec<u32>>,
    suspects: Suspects,
    violation: u32,
}

impl Overlap {
    pub(crate) fn new(cover: &ExactCover) -> Self {
        let items = cover.items.len();
        let (mut holders, mut suspects) = (vec![Vec::new(); items], Suspects::new(items));
        for (part, choices) in cover.parts.iter().enumerate() {
            choices
                .iter()
                .flatten()
                .flatten()
                .for_each(|&item| holders[item as usize].push(part as u32));
        }
        (0..items as u32).for_each(|item| suspects.add(item));
        Self {
            parts: cover.parts.clone(),
            covers: vec![0; items],
            holders,
            suspects,
            violation: items as u32,
        }
    }

    fn change(&mut self, part: usize, choice: i64, by: i32) {
        let Some(Some(held)) = self.parts[part].get(choice as usize) else {
            self.violation = self.violation.wrapping_add_signed(by);
            return;
        };
        for &item in held {
            let covers = &mut self.covers[item as usize];
            self.violation -= covers.abs_diff(1);
            *covers = covers.wrapping_add_signed(by);
            self.violation += covers.abs_diff(1);
            self.suspects.add(item);
        }
    }
}

impl Scorer for Overlap {
    fn add(&mut self, place: usize, value: i64) {
        self.change(place, value, 1);
    }

    fn remove(&mut self, place: usize, value: i64) {
        self.change(place, value, -1);
    }

    fn violation(&mut self) -> u32 {
        self.violation
    }

    fn would_break(&self, place: usize, value: i64) -> bool {
        let held = self.parts[place].get(value as usize).and_then(Option::as_ref);
        held.is_none_or(|held| held.iter().any(|&item| self.covers[item as usize] > 0))
    }

    fn culprit(&mut self, random: u32) -> Option<usize> {
        let holders = &self.holders[self.suspects.pick(random, |item| self.covers[item] != 1)?];
        let at = (random.swap_bytes() as usize).checked_rem(holders.len())?;
        Some(holders[at] as usize)
    }
}
