//! Doing work on a long list once: a word list that is filtered for each slot of a crossword is
//! filtered once for each length, and each of its columns of letters is made once.

use std::sync::Arc;

use super::compiler::{Compiler, deeper};
use super::fault::Outcome;
use super::memo::LONG;
use super::program::{Binding, SlotKind};
use super::term::{Choice, Term};
use crate::base::Value;
use crate::syntax::ast::{Comprehension, Expression, ExpressionKind};

/// What an expression inside a comprehension reads, from least to most telling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reads {
    /// Only what never changes.
    Globals,
    /// Constants that are local to a loop or a call around the comprehension.
    Locals,
    /// The comprehension's own names, an unknown, or a `def`, which is not worked out ahead.
    Rounds,
}

impl<'a> Compiler<'a> {
    /// The result of `work`, which runs a comprehension, or that of an earlier run on the same inputs.
    ///
    /// The inputs are its source and its largest loop-invariant parts, such as `len(slot)`. Every
    /// outer local that it reads lies within one of those, so they decide its result.
    pub(super) fn reusing(
        &mut self,
        comprehension: &'a Comprehension,
        source: &Value,
        work: impl FnOnce(&mut Self) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let span = comprehension.item.span;
        let Some(inputs) = self.inputs(comprehension, source) else { return work(self) };
        if let Some(result) = self.memos.comprehension(span, &inputs) {
            return Ok(result);
        }
        let terms = self.terms.len();
        let result = work(self)?;
        if terms == self.terms.len() && !result.has_unknowns() {
            return Ok(self.memos.keep_comprehension(span, inputs, result));
        }
        Ok(result)
    }

    /// `None` if they are not all known: a part may be undefined where the loop never reaches it.
    fn inputs(&mut self, comprehension: &'a Comprehension, source: &Value) -> Option<Vec<Value>> {
        // This is missing if it calls a local `def`, which may read any local.
        let outer = self.program.outer_reads.get(&comprehension.item.span)?;
        let mut invariants = Vec::new();
        for part in comprehension.parts().skip(1) {
            if self.find_invariants(part, outer, &mut invariants) == Reads::Locals {
                invariants.push(part);
            }
        }
        let values = invariants.into_iter().map(|part| self.evaluate(part).ok());
        values.chain([Some(source.clone())]).collect()
    }

    /// If it reads the rounds, adds its largest parts that read `outer` locals but not the rounds.
    fn find_invariants(
        &self,
        expression: &'a Expression,
        outer: &[usize],
        found: &mut Vec<&'a Expression>,
    ) -> Reads {
        let own = match &expression.kind {
            ExpressionKind::Name(name) if let Binding::Slot(slot) = *self.program.binding(name) => {
                let is_constant = self.slots[slot].as_ref().is_some_and(|it| !it.has_unknowns());
                let is_outer = outer.contains(&slot);
                found.extend((is_outer && !is_constant).then_some(expression));
                match self.program.slots[slot].kind {
                    _ if !is_constant => Reads::Rounds,
                    SlotKind::Local if is_outer => Reads::Locals,
                    SlotKind::Local => Reads::Rounds,
                    _ => Reads::Globals,
                }
            }
            ExpressionKind::Call(name, _)
                if matches!(self.program.binding(name), Binding::Def(_)) =>
            {
                Reads::Rounds
            }
            _ => Reads::Globals,
        };
        let parts = expression.parts();
        let each = parts.iter().map(|part| deeper(|| self.find_invariants(part, outer, found)));
        let each: Vec<Reads> = each.collect();
        let reads = each.iter().copied().fold(own, Reads::max);
        if reads == Reads::Rounds {
            found.extend(parts.iter().zip(each).filter(|it| it.1 == Reads::Locals).map(|it| *it.0));
        }
        reads
    }

    /// Each option of a choice at `key`. Choices that share their options share the result.
    pub(super) fn index_options(
        &mut self,
        choice: &Choice,
        key: &Value,
        default: Option<&Value>,
    ) -> Outcome<Value> {
        let at = key.as_int().filter(|_| choice.options.len() >= LONG && default.is_none());
        let memo = at.map(|at| (Arc::as_ptr(&choice.options), at));
        if let Some([_, items]) = memo.and_then(|memo| self.memos.items.get(&memo)) {
            let picked = Choice { options: items.clone(), ..choice.clone() };
            return Ok(self.unknown(Term::Choice(Arc::new(picked))));
        }
        let result = self.split(choice, &mut |this, option, _| this.index(option, key, default))?;
        if let Some((memo, picked)) = memo.zip(self.as_choice(&result))
            && choice.is_plain()
            && picked.options.iter().all(Option::is_some)
        {
            self.memos.items.insert(memo, [choice.options.clone(), picked.options.clone()]);
        }
        Ok(result)
    }
}
