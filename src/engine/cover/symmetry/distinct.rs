//! One solution for each class of a matrix's solutions under its symmetries.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use num_traits::{One, ToPrimitive};

use super::orbital::Orbital;
use super::twins::without_twins;
use super::{Refusal, burnside, graph};
use crate::base::limits;
use crate::data::matrix::Matrix;
use crate::engine::cover::links::{Dance, Links};
use crate::engine::cover::plan;
use crate::engine::cover::{Cover, Purpose, Settings};
use crate::engine::{Budget, Count, Found, Halt, Meter, Tree, Walker};

/// Burnside's lemma is used for groups up to this order, whose elements take up to this many words.
const MOST_ELEMENTS: u64 = 1024;
const MOST_IMAGES: u64 = 1 << 24;

/// A search that finds one solution of each class.
///
/// If it is planned for counting, a task's share may be a fraction, which is carried to the next task
/// to end. So one tree must then run all the tasks; shards need [`Purpose::List`].
pub struct Distinct<'a> {
    symmetries: Count,
    /// Searches whose tasks follow one another, each with the weight of its solutions.
    parts: Vec<(Cover<'a>, u64)>,
    /// When listing, the test of each solution, and the options that it knows, in increasing order.
    filter: Option<(Orbital, Vec<u32>)>,
    carried: Mutex<Count>,
}

impl<'a> Distinct<'a> {
    pub fn new(matrix: &'a Matrix, settings: Settings, budget: &Budget) -> Result<Self, Refusal> {
        // Options and items that bear on no solution neither add symmetries nor break them.
        let (rest, copies) = without_twins(Links::new(matrix).residual());
        let (graph, mut work) = (graph(&rest.matrix, &copies), limits::SYMMETRY_WORK.most as u64);
        let group = graph.automorphisms(&[], &mut work);
        if !group.is_complete {
            return Err(Refusal::out_of_work());
        }
        let shuffles: Vec<u32> = copies.iter().flat_map(|&copies| 2..=copies).collect();
        let symmetries = &group.order * product(&shuffles);
        if symmetries.is_one() {
            let parts = vec![(Cover::new(matrix, settings, budget)?, 1)];
            return Ok(Self { symmetries, parts, filter: None, carried: Mutex::default() });
        }
        let is_small =
            |order| order <= MOST_ELEMENTS && order * rest.options.len() as u64 <= MOST_IMAGES;
        if settings.purpose == Purpose::Count && group.order.to_u64().is_some_and(is_small) {
            let part = |(fixed, size)| Ok((Cover::of(Cow::Owned(fixed), settings, budget)?, size));
            let parts = burnside::terms(&rest.matrix, &group).into_iter().map(part);
            return Ok(Self {
                symmetries,
                parts: parts.collect::<Result<_, Halt>>()?,
                filter: None,
                carried: Mutex::default(),
            });
        }
        let (orbital, leaves) =
            Orbital::new(Dance::new(&rest.matrix, None), &graph, group, &mut work, budget)?;
        let filter = Some((orbital, rest.options.clone()));
        let settings = Settings { purpose: Purpose::List, ..settings };
        let plan = plan::below(rest, leaves, settings, budget)?;
        let parts = vec![(Cover { matrix: Cow::Borrowed(matrix), settings, plan }, 1)];
        Ok(Self { symmetries, parts, filter, carried: Mutex::default() })
    }

    /// How many ways there are to permute the options, the identity among them.
    pub fn symmetries(&self) -> &Count {
        &self.symmetries
    }

    /// The parts' weighted counts add up to this many times the number of classes.
    fn divisor(&self) -> u64 {
        self.parts.iter().map(|(_, weight)| weight).sum()
    }

    pub fn method(&self) -> String {
        let lemma = if self.divisor() > 1 { "; classes by Burnside's lemma" } else { "" };
        self.parts[0].0.method() + lemma
    }
}

/// Halving keeps the factors of like size, so that a huge product is quick.
fn product(factors: &[u32]) -> Count {
    match factors {
        [] | [_] => factors.iter().product(),
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}

impl Tree for Distinct<'_> {
    fn tasks(&self) -> usize {
        self.parts.iter().map(|(cover, _)| cover.tasks()).sum()
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(PartWalker { distinct: self, current: None })
    }
}

struct PartWalker<'a> {
    distinct: &'a Distinct<'a>,
    current: Option<(usize, Box<dyn Walker + 'a>)>,
}

impl PartWalker<'_> {
    /// The walker of the part that holds a task, the task's number in it, and its weight.
    fn find(&mut self, mut task: usize) -> (&mut dyn Walker, usize, u64) {
        let (parts, mut part) = (&self.distinct.parts, 0);
        while task >= parts[part].0.tasks() {
            task -= parts[part].0.tasks();
            part += 1;
        }
        self.current.take_if(|(current, _)| *current != part);
        let (_, walker) = self.current.get_or_insert_with(|| (part, parts[part].0.walker()));
        (&mut **walker, task, parts[part].1)
    }
}

impl Walker for PartWalker<'_> {
    fn list(&mut self, task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        let (filter, budget) = (&self.distinct.filter, meter.budget());
        let (walker, task, _) = self.find(task);
        let Some((orbital, options)) = filter else { return walker.list(task, meter, found) };
        let mut chosen = Vec::new();
        walker.list(task, meter, &mut |solution| {
            chosen.clear();
            chosen.extend(
                solution
                    .iter()
                    .map(|&o| options.partition_point(|&known| i64::from(known) < o) as u32),
            );
            if orbital.is_least(&chosen, budget)? { found(solution) } else { Ok(()) }
        })
    }

    fn count(&mut self, task: usize, meter: &mut Meter, total: &mut Count) -> Result<(), Halt> {
        if self.distinct.filter.is_some() {
            return self.list(task, meter, &mut |_| {
                *total += 1_u32;
                Ok(())
            });
        }
        let ((walker, task, weight), mut share) = (self.find(task), Count::ZERO);
        let outcome = walker.count(task, meter, &mut share);
        let (carried, divisor) = (&self.distinct.carried, self.distinct.divisor());
        let mut carried = carried.lock().unwrap_or_else(PoisonError::into_inner);
        *carried += share * weight;
        *total += &*carried / divisor;
        *carried %= divisor;
        outcome
    }
}
