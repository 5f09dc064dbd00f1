//! The constraints that are items on the variables' own options.

use super::{Builder, TooLarge};
use crate::base::Value;
use crate::data::matrix::{Entry, Item};
use crate::model::{Fact, Form, Parts, Posted, Snapshot, View};

impl Builder<'_> {
    /// Lowers a constraint if it is of such a kind, and says whether it was.
    pub(super) fn direct(&mut self, posted: &Posted) -> Result<bool, TooLarge> {
        match posted.guard.map_or(Some(true), |guard| self.flat.truth(guard)) {
            Some(true) => {}
            truth => return Ok(truth.is_some()),
        }
        let scope = &posted.scope[..];
        match posted.constraint.form() {
            Form::AllDifferent => self.all_different(scope)?,
            Form::ExactCover { items, parts } => self.exact_cover(items, parts, scope)?,
            Form::Count { least, most } => return self.count(scope, least, most),
            Form::Equal
                if scope[0].var() != scope[1].var()
                    && scope.iter().all(|view| self.fixed(view).is_none()) =>
            {
                let number = self.items.len();
                let item = self.item(Item::Secondary, || format!("same{number}"));
                scope.iter().try_for_each(|view| self.paint(view, item))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// An item that these options hold, of which from `least` to `most` are chosen. Fixed terms have
    /// covered it `taken` times, and an option may be listed twice only if `most` is 1.
    fn bounded(
        &mut self,
        options: &mut Vec<u32>,
        (least, most): (u32, u32),
        taken: u32,
        name: impl FnOnce() -> String,
    ) {
        let (least, Some(most)) = (least.saturating_sub(taken), most.checked_sub(taken)) else {
            return self.refute();
        };
        options.sort_unstable();
        for alike in options.chunk_by(|a, b| a == b).filter(|alike| alike.len() > most as usize) {
            self.is_dead[alike[0] as usize] = true;
        }
        options.retain(|&option| !self.is_dead[option as usize]);
        if least == 0 && options.len() <= most as usize {
            return;
        }
        let item = self.item(
            if (least, most) == (0, 1) { Item::Secondary } else { Item::Primary { least, most } },
            name,
        );
        self.entries.extend(options.iter().map(|&option| (option, Entry::plain(item))));
    }

    fn all_different(&mut self, scope: &[View]) -> Result<(), TooLarge> {
        self.spend(scope.iter().filter_map(View::var).map(|var| self.flat.size(var)).sum())?;
        let mut holders: Vec<(i64, Option<u32>)> = Vec::new();
        for view in scope {
            holders.extend(self.fixed(view).map(|value| (value, None)));
            holders.extend(self.options(view).map(|(option, value)| (value, Some(option))));
        }
        holders.sort_unstable();
        let by_value = || holders.chunk_by(|a, b| a.0 == b.0);
        // With no value to spare, each must be taken.
        let least = u32::from(by_value().count() <= scope.len());
        let (number, mut options) = (self.items.len(), Vec::new());
        for alike in by_value() {
            options.clear();
            options.extend(alike.iter().filter_map(|&(_, option)| option));
            let taken = (alike.len() - options.len()) as u32;
            self.bounded(&mut options, (least, 1), taken, || format!("d{number}={}", alike[0].0));
        }
        Ok(())
    }

    fn exact_cover(
        &mut self,
        items: &[Value],
        parts: &Parts,
        scope: &[View],
    ) -> Result<(), TooLarge> {
        let mut holders: Vec<(Vec<u32>, u32)> = vec![Default::default(); items.len()];
        for (view, choices) in scope.iter().zip(parts) {
            let held = |choice: i64| choices.get(choice as usize).and_then(Option::as_deref);
            match self.fixed(view).map(held) {
                Some(Some(items)) => items.iter().for_each(|&item| holders[item as usize].1 += 1),
                Some(None) => self.refute(),
                None => {}
            }
            for (option, choice) in self.options(view).collect::<Vec<(u32, i64)>>() {
                self.is_dead[option as usize] |= held(choice).is_none();
                let items = held(choice).unwrap_or_default();
                self.spend(items.len() as u64)?;
                items.iter().for_each(|&item| holders[item as usize].0.push(option));
            }
        }
        for ((mut options, taken), item) in holders.into_iter().zip(items) {
            self.bounded(&mut options, (1, 1), taken, || item.to_string());
        }
        Ok(())
    }

    /// The options that make each condition true, in increasing order.
    fn true_options(&mut self, conditions: &[View]) -> Result<Vec<u32>, TooLarge> {
        let cases = conditions.iter().flat_map(|view| self.options(view));
        let mut options: Vec<u32> =
            cases.filter(|&(_, value)| value != 0).map(|(option, _)| option).collect();
        options.sort_unstable();
        self.spend(options.len() as u64).map(|()| options)
    }

    fn count(&mut self, scope: &[View], least: u32, most: u32) -> Result<bool, TooLarge> {
        self.spend(
            scope.iter().filter_map(View::var).map(|var| self.flat.size(var)).sum::<u64>() / 4,
        )?;
        let mut options = self.true_options(scope)?;
        if most > 1 && options.windows(2).any(|pair| pair[0] == pair[1]) {
            return Ok(false);
        }
        let taken =
            scope.iter().filter(|view| self.fixed(view).is_some_and(|value| value != 0)).count()
                as u32;
        let number = self.items.len();
        self.bounded(&mut options, (least, most), taken, || format!("n{number}"));
        Ok(true)
    }

    pub(super) fn clause(&mut self, facts: &[Fact]) -> Result<(), TooLarge> {
        let views = |truth: bool| {
            facts.iter().map(|fact| View::from(fact.is(truth))).collect::<Vec<View>>()
        };
        if facts.len() == 2 {
            return self.count(&views(false), 0, 1).map(drop);
        }
        let views = views(true);
        if views.iter().any(|view| self.fixed(view) == Some(1)) {
            return Ok(());
        }
        let mut options = self.true_options(&views)?;
        options.dedup();
        let number = self.items.len();
        self.bounded(&mut options, (1, facts.len() as u32), 0, || format!("or{number}"));
        Ok(())
    }
}
