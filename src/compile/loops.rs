//! Loops, comprehensions and patterns.

use std::sync::Arc;

use super::compiler::{Compiler, deeper};
use super::fault::{Fault, Outcome};
use super::memo::LONG;
use super::placed::{Mapped, Placed};
use super::program::Binding;
use super::term::{Members, Region, Term};
use crate::base::Value;
use crate::base::limits::{LIST_SIZE, LOOP_WORK};
use crate::model::{Expr, Step};
use crate::syntax::ast::{Binder, Comprehension, Generator, Pattern};

/// A comprehension starts with room for its source's items, up to this many.
const MOST_FORESEEN: usize = 64;

/// Runs once for each round of a loop, given the condition under which that round counts.
pub(super) type Round<'r, 'a> = dyn FnMut(&mut Compiler<'a>, Expr) -> Outcome<()> + 'r;

impl<'a> Compiler<'a> {
    #[inline]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) -> Outcome<()> {
        match pattern {
            Pattern::Name(name) => {
                if let Binding::Slot(slot) = *self.program.binding(name) {
                    self.slots[slot] = Some(value);
                }
                Ok(())
            }
            Pattern::Unpacking(patterns, span) => {
                let parts = self
                    .unpack(&value, patterns.len())
                    .map_err(|fault| self.place(fault, *span))?;
                patterns.iter().zip(parts).try_for_each(|(pattern, part)| self.bind(pattern, part))
            }
        }
    }

    /// Runs `work` with a loop's names bound, and on the trail.
    #[inline]
    pub(super) fn with_bound<T>(
        &mut self,
        binder: &Binder,
        value: Value,
        key: impl FnOnce() -> Value,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.bind(&binder.value, value.clone())?;
        self.within(Step::Binding(binder.value.span(), value), |this| match &binder.key {
            None => work(this),
            Some(pattern) => {
                let key = key();
                this.bind(pattern, key.clone())?;
                this.within(Step::Binding(pattern.span(), key), work)
            }
        })
    }

    /// Runs nested loops. Adds to `defined` what must hold for their sources to be defined.
    pub(super) fn each(
        &mut self,
        generators: &'a [Generator],
        guard: Expr,
        defined: &mut Vec<Expr>,
        round: &mut Round<'_, 'a>,
    ) -> Outcome<()> {
        let Some(generator) = generators.first() else { return round(self, guard) };
        let source = self.evaluate(&generator.source)?;
        deeper(|| self.each_of(&source, generators, guard, defined, round))
            .map_err(|fault| self.place(fault, generator.source.span))
    }

    /// A round counts where `guard` holds, its item is a member, no `while` has failed up to it, and
    /// each `where` passes. One that cannot count is skipped.
    fn each_of(
        &mut self,
        source: &Value,
        generators: &'a [Generator],
        guard: Expr,
        defined: &mut Vec<Expr>,
        round: &mut Round<'_, 'a>,
    ) -> Outcome<()> {
        let generator = &generators[0];
        let members = if source.items().is_some() { None } else { Some(self.members(source)?) };
        let listed =
            members.as_ref().map(|members| crate::base::Items::Slice(members.list.items()));
        let Some(items) = listed.or(source.items()) else { return Ok(()) };
        if let Some(members) = &members {
            self.met_unknown |= members.is_open;
            defined.push(self.model.exprs.implies(guard, members.defined));
            if members.present.is_some() && generator.binder.key.is_some() {
                return Err("a list whose members depend on unknowns has no keys for `at`".into());
            }
        }
        if generator.stops.is_empty() {
            LOOP_WORK.check(items.len())?;
        }

        let mut unbroken = Expr::TRUE;
        for (index, item) in items.iter().enumerate() {
            let before = (self.work, self.terms.len());
            self.spend(1)?;
            let present = members.as_ref().map_or(Expr::TRUE, |members| members.presence(index));
            let key = || source.as_array().map_or(index.into(), |array| array.key(index));
            self.with_bound(&generator.binder, item, key, |this| {
                for stop in &generator.stops {
                    let goes_on = this.test(stop)?;
                    let goes_on = this.model.exprs.implies(present, goes_on);
                    unbroken = this.model.exprs.all([unbroken, goes_on]);
                }
                let is_certain = [guard, present, unbroken] == [Expr::TRUE; 3];
                let mut counts = if is_certain {
                    Expr::TRUE
                } else {
                    this.model.exprs.all([guard, present, unbroken])
                };
                for filter in &generator.filters {
                    if counts != Expr::FALSE {
                        let passes = this.test(filter)?;
                        counts = if counts == Expr::TRUE {
                            passes
                        } else {
                            this.model.exprs.all([counts, passes])
                        };
                    }
                }
                match &generators[1..] {
                    _ if counts == Expr::FALSE => {
                        this.reject_round(before);
                        Ok(())
                    }
                    [] => round(this, counts),
                    inner => this.each(inner, counts, defined, round),
                }
            })?;
            if unbroken == Expr::FALSE {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn comprehend(&mut self, comprehension: &'a Comprehension) -> Outcome<Value> {
        let first = &comprehension.generators[0];
        let source = self.evaluate(&first.source)?;
        if let Some(Term::Region(region)) = self.term(&source).cloned()
            && let Some(items) = self.map_region(&region.items, comprehension)?
        {
            return Ok(self.unknown(Term::Region(Region { items, ..region })));
        }
        match source.as_array().filter(|list| list.len() >= LONG && !list.has_unknowns()) {
            Some(_) => {
                self.reusing(comprehension, &source, |this| this.collect(comprehension, &source))
            }
            None => self.collect(comprehension, &source),
        }
    }

    /// Runs a comprehension whose first source has this value.
    fn collect(&mut self, comprehension: &'a Comprehension, source: &Value) -> Outcome<Value> {
        let room = source.items().map_or(0, |items| items.len().min(MOST_FORESEEN));
        let (mut keys, mut items, mut present, mut defined) =
            (Vec::new(), Vec::with_capacity(room), Vec::with_capacity(room), Vec::new());
        let mut round = |this: &mut Self, counts: Expr| {
            if let Some(key) = &comprehension.key {
                keys.push(this.known(key)?);
            }
            items.push(this.evaluate(&comprehension.item)?);
            present.push(counts);
            Ok(LIST_SIZE.check(items.len())?)
        };
        let generators = &comprehension.generators;
        let ((), is_open) = self
            .noting(|this| this.each_of(source, generators, Expr::TRUE, &mut defined, &mut round))
            .map_err(|fault| self.place(fault, generators[0].source.span))?;
        let defined = self.model.exprs.all(defined);
        if comprehension.key.is_none() {
            let list = self.list_of(Members::new(items, present, defined, is_open));
            return self.measured(list);
        }
        if defined != Expr::TRUE || present.iter().any(|&present| present != Expr::TRUE) {
            return Err(Fault::from("an array's keys must be known before the search starts"));
        }
        self.keyed(keys.into_iter().zip(items).collect())
    }

    /// A comprehension over a region as other items on its board, if its filters are constant.
    fn map_region(
        &mut self,
        placed: &Arc<Placed>,
        comprehension: &'a Comprehension,
    ) -> Outcome<Option<Arc<Placed>>> {
        let [generator] = &comprehension.generators[..] else { return Ok(None) };
        if comprehension.key.is_some()
            || generator.binder.key.is_some()
            || !generator.stops.is_empty()
        {
            return Ok(None);
        }
        let memo = (comprehension.item.span, Arc::as_ptr(placed));
        let slots = self.program.outer_reads.get(&memo.0);
        let read = slots.map(|slots| slots.iter().map(|&slot| self.slots[slot].clone()).collect());
        if let Some(last) =
            self.regions.mapped.get(&memo).filter(|m| Some(&m.read) == read.as_ref())
        {
            return Ok(Some(last.result.clone()));
        }
        self.spend(placed.cells.len())?;
        let (mut cells, mut items) = (Vec::new(), Vec::new());
        for (&cell, item) in placed.cells.iter().zip(placed.list.items()) {
            let passes = self.with_bound(
                &generator.binder,
                item.clone(),
                || item.clone(),
                |this| {
                    for filter in &generator.filters {
                        match this.noting(|this| this.test(filter))?.0 {
                            Expr::TRUE => {}
                            other => return Ok(other),
                        }
                    }
                    cells.push(cell);
                    items.push(this.evaluate(&comprehension.item)?);
                    Ok(Expr::TRUE)
                },
            )?;
            if passes != Expr::TRUE && passes != Expr::FALSE {
                return Ok(None);
            }
        }
        let mapped = placed.with(cells, items);
        if let Some(read) = read {
            let last = Mapped { _source: placed.clone(), read, result: mapped.clone() };
            self.regions.mapped.insert(memo, last);
        }
        Ok(Some(mapped))
    }
}
