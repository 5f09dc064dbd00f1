//! Solves the entries of a batch on one exact-cover matrix, lowered once from the rules alone.
//!
//! A clue is an option that is already chosen, so an entry's matrix is what its clues leave of the
//! whole. An entry that this does not settle quickly is left open, for the ordinary search.

use rustc_hash::FxHashMap;

use super::{Outcome, Request, Stats};
use crate::analyse::lower::{Lowered, Lowering, lower};
use crate::analyse::{Flattening, flatten};
use crate::data::matrix::{Entry, Item, Matrix};
use crate::engine::cover::{Cover, Purpose, Settings};
use crate::engine::{Budget, Halt, Meter, Tree};
use crate::model::{Evaluation, Model, Var};

/// An entry with more solutions than this is left open, if all are wanted.
const MOST_SOLUTIONS: u64 = 32;
/// The counted work that an entry gets, in nanoseconds.
const WORK: u64 = 2_000_000;
/// Past this many values in all, scanning the whole matrix costs more than lowering each entry.
const MOST_OPTIONS: u64 = 1 << 16;

pub(crate) struct SharedMatrix<'a> {
    model: &'a Model,
    request: &'a Request,
    lowered: Lowered,
    /// The option that gives a variable a code.
    options: FxHashMap<(Var, i64), usize>,
}

impl<'a> SharedMatrix<'a> {
    /// There is one if every rule is an item that no two options may share.
    pub(crate) fn new(model: &'a Model, request: &'a Request) -> Option<Self> {
        let sizes = model.variables.iter().map(|variable| variable.domain.size());
        let is_small = sizes.fold(0, u64::saturating_add) <= MOST_OPTIONS;
        let is_free = request.allows_short_cuts() && request.max_nodes.is_none();
        (is_small && is_free && model.objective.is_none()).then_some(())?;
        let flat = flatten(model, Flattening { plain: false, selectors: false });
        let lowered = lower(&flat, Lowering { direct_only: true, ..Lowering::default() }).ok()?;
        let matrix = &lowered.matrix;
        let is_plain =
            matrix.items().iter().all(|item| [Item::ONCE, Item::Secondary].contains(item))
                && matrix.entries().iter().all(|entry| entry.colour == 0);
        let options = lowered.meanings.iter().copied().zip(0..).collect();
        (is_plain && !flat.has_helpers()).then_some(Self { model, request, lowered, options })
    }

    /// The outcome and the solutions of the entry whose variables have these codes, unless it is left open.
    pub(crate) fn solve(&self, given: &[Option<i64>]) -> Option<(Outcome, Vec<Vec<i64>>)> {
        let clues = (0..).map(Var).zip(given).filter_map(|(var, code)| Some((var, (*code)?)));
        let chosen: Vec<usize> =
            clues.map(|clue| self.options.get(&clue).copied()).collect::<Option<_>>()?;
        let (matrix, left) = self.left_by(&chosen)?;

        let wanted = self.request.wanted().filter(|&wanted| wanted <= MOST_SOLUTIONS);
        let most = wanted.unwrap_or(MOST_SOLUTIONS + 1);
        let budget = Budget::default();
        let cover =
            Cover::within(&matrix, Settings::new(Purpose::First(most), false), WORK, &budget)
                .ok()??;
        let (mut meter, mut solutions) = (Meter::new(&budget), Vec::new());
        let listed = cover.walker().list(0, &mut meter, &mut |options| {
            let all =
                options.iter().map(|&option| left[option as usize]).chain(chosen.iter().copied());
            let all: Vec<i64> = all.map(|option| option as i64).collect();
            self.lowered.assign(&all, solutions.push_mut(Vec::new()));
            if (solutions.len() as u64) < most { Ok(()) } else { Err(Halt::Enough) }
        });
        let is_settled = listed.is_ok() || listed == Err(Halt::Enough) && wanted.is_some();
        // After a failed check, the ordinary search names the fault.
        let is_sound = solutions.iter().all(|solution| self.is_solution(solution, given));
        debug_assert!(is_sound, "the shared matrix gave a wrong answer");
        (is_settled && is_sound)
            .then(|| (self.outcome(solutions.len(), listed.err(), &meter), solutions))
    }

    /// The matrix that the chosen options leave, and the number in the whole of each of its
    /// options. There is none if two of them conflict.
    fn left_by(&self, chosen: &[usize]) -> Option<(Matrix, Vec<usize>)> {
        const COVERED: u32 = u32::MAX;
        let whole = &self.lowered.matrix;
        let mut numbers = vec![0; whole.items().len()];
        for entry in chosen.iter().flat_map(|&option| whole.option(option)) {
            if std::mem::replace(&mut numbers[entry.item as usize], COVERED) == COVERED {
                return None;
            }
        }
        let (mut matrix, mut left) = (Matrix::default(), Vec::new());
        for (number, &item) in numbers.iter_mut().zip(whole.items()) {
            if *number != COVERED {
                *number = matrix.add_item(item);
            }
        }
        for (option, entries) in whole.options().enumerate() {
            let items = entries.iter().map(|entry| numbers[entry.item as usize]);
            if items.clone().fold(0, u32::max) != COVERED {
                matrix.add_option(items.map(Entry::plain));
                left.push(option);
            }
        }
        Some((matrix, left))
    }

    fn is_solution(&self, assignment: &[i64], given: &[Option<i64>]) -> bool {
        given.iter().zip(assignment).all(|(clue, code)| clue.is_none_or(|clue| clue == *code))
            && self.model.broken_rules(assignment, &mut Evaluation::default()).next().is_none()
    }

    fn outcome(&self, solutions: usize, halt: Option<Halt>, meter: &Meter) -> Outcome {
        let stats = Stats {
            engine: "dlx",
            reason: "every rule is an exact-cover item, in one matrix for the batch".into(),
            nodes: meter.nodes,
            failures: meter.failures,
            tasks: 1,
            ..Stats::default()
        };
        Outcome::of(self.request.goal, solutions.into(), halt, stats)
    }
}
