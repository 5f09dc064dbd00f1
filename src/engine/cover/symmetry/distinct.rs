//! One solution for each class of a matrix's solutions under its symmetries.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use num_traits::ToPrimitive;

use super::orbital::Orbital;
use super::twins::without_twins;
use super::{Refusal, burnside};
use crate::analyse::lower::Lowered;
use crate::analyse::symmetry::Symmetries;
use crate::analyse::symmetry::automorphism::Work;
use crate::analyse::symmetry::matrix::{Action, graph};
use crate::base::{big_product, limits};
use crate::data::matrix::Matrix;
use crate::engine::cover::links::{Dance, Links, Residual};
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
pub(crate) struct Distinct<'a> {
    /// Searches whose tasks follow one another, each with the weight of its solutions.
    parts: Vec<(Cover<'a>, u64)>,
    /// When listing, the test of each solution, and the options that it knows, in increasing order.
    filter: Option<(Orbital, Vec<u32>)>,
    carried: Mutex<Count>,
}

impl<'a> Distinct<'a> {
    /// The classes under the matrix's own symmetries, and how many of those there are.
    pub(crate) fn new(
        matrix: &'a Matrix,
        settings: Settings,
        budget: &Budget,
    ) -> Result<(Self, Count), Refusal> {
        // Options and items that bear on no solution neither add symmetries nor break them.
        let (rest, copies) = without_twins(Links::new(matrix).residual());
        let (graph, is_halted) = (graph(&rest.matrix, &copies), || budget.check().is_err());
        let group =
            graph.automorphisms(&[], &mut Work::new(limits::SYMMETRY_WORK.most as u64, &is_halted));
        let action = Action::on(&graph, &group, (0..rest.options.len() as u32).collect());
        let action =
            action.filter(|_| group.is_complete).ok_or_else(|| Refusal::out_of_work(budget))?;
        let shuffles = copies.iter().flat_map(|&copies| 2..=copies).map(Count::from);
        let order = &group.order * big_product(shuffles.collect());
        Ok((Self::under(matrix, rest, &action, settings, budget)?, order))
    }

    /// The classes of a model's solutions, if its symmetries take options to options.
    pub(crate) fn of_model(
        lowered: &'a Lowered,
        symmetries: &Symmetries,
        settings: Settings,
        budget: &Budget,
    ) -> Result<Option<Self>, Refusal> {
        let rest = Links::new(&lowered.matrix).residual();
        let literals: Option<Vec<_>> =
            rest.options.iter().map(|&it| lowered.meaning(it as usize)).collect();
        let action = literals.and_then(|literals| symmetries.restricted_to(&literals));
        action
            .map(|action| Self::under(&lowered.matrix, rest, &action, settings, budget))
            .transpose()
    }

    fn under(
        matrix: &'a Matrix,
        rest: Residual,
        action: &Action,
        settings: Settings,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let (group, carried) = (&action.whole, Mutex::default());
        let is_idle = group.generators.iter().all(|generator| generator.moves().is_empty());
        if is_idle && rest.options.len() == matrix.option_count() {
            return Ok(Self {
                parts: vec![(Cover::new(matrix, settings, budget)?, 1)],
                filter: None,
                carried,
            });
        }
        let is_small =
            |order| order <= MOST_ELEMENTS && order * rest.options.len() as u64 <= MOST_IMAGES;
        if settings.purpose == Purpose::Count
            && (is_idle || group.order.to_u64().is_some_and(is_small))
        {
            let part = |(fixed, size)| Ok((Cover::of(Cow::Owned(fixed), settings, budget)?, size));
            let parts = burnside::terms(&rest.matrix, group).into_iter().map(part);
            return Ok(Self { parts: parts.collect::<Result<_, Halt>>()?, filter: None, carried });
        }
        let is_halted = || budget.check().is_err();
        let mut work = Work::new(limits::SYMMETRY_WORK.most as u64, &is_halted);
        let (orbital, leaves) =
            Orbital::new(Dance::new(&rest.matrix, None), action, &mut work, budget)?;
        let filter = Some((orbital, rest.options.clone()));
        let settings = Settings { purpose: Purpose::List, ..settings };
        let plan = plan::below(rest, leaves, settings, budget)?;
        let parts = vec![(Cover { matrix: Cow::Borrowed(matrix), settings, plan }, 1)];
        Ok(Self { parts, filter, carried })
    }

    /// The parts' weighted counts add up to this many times the number of classes.
    fn divisor(&self) -> u64 {
        self.parts.iter().map(|(_, weight)| weight).sum()
    }

    pub(crate) fn method(&self) -> String {
        let lemma = if self.divisor() > 1 { "; classes by Burnside's lemma" } else { "" };
        self.parts[0].0.method() + lemma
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
