//! Who hears of a change to each variable.

use crate::base::Lists;
use crate::model::{Event, Fact, Flat, Snapshot, Var, Watch};

/// A list for each variable.
fn per_variable<T: Copy>(flat: &Flat, pairs: &[(Var, T)]) -> Lists<T> {
    Lists::grouped(flat.variables.len(), pairs.iter().map(|&(var, item)| (var.index(), item)))
}

/// The propagators of one word of the queue that each kind of change wakes.
#[derive(Clone, Copy, Default)]
pub(super) struct Wake {
    pub word: usize,
    pub any: u64,
    pub min: u64,
    pub max: u64,
    pub fixed: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Wakes a propagator, and reports a tag to it if there is one.
    Wake(u32, Option<u32>),
    /// Looks at a clause that has lost a fact.
    Clause(u32),
    /// Posts the other fact of a clause of two.
    Post(Fact),
    /// Removes the variable's code plus an offset from another variable.
    Remove(Var, i64),
}

/// What to do when a fact becomes true.
#[derive(Clone, Copy)]
pub(super) struct Trigger {
    /// The bits of a narrow domain for which the fact is false.
    pub against: u64,
    pub fact: Fact,
    pub action: Action,
}

pub(super) struct Wiring {
    pub wakes: Lists<Wake>,
    pub on_fixed: Lists<Action>,
    /// Tracked events other than those.
    pub on_change: Lists<(Event, Action)>,
    pub triggers: Lists<Trigger>,
    /// Whether a variable has anything but wakes.
    pub has_actions: Vec<bool>,
}

#[derive(Default)]
pub(super) struct WiringBuilder {
    wakes: Vec<(Var, Wake)>,
    on_fixed: Vec<(Var, Action)>,
    on_change: Vec<(Var, (Event, Action))>,
    triggers: Vec<(Var, Trigger)>,
}

impl WiringBuilder {
    pub(super) fn watch(
        &mut self,
        flat: &Flat,
        propagator: usize,
        Watch { var, event, tag }: Watch,
    ) {
        let (bit, action) = (1 << (propagator % 64), Action::Wake(propagator as u32, tag));
        let mut wake = Wake { word: propagator / 64, ..Wake::default() };
        match event {
            _ if flat.value(var).is_some() => return,
            Event::True(relation, value) => {
                return self.when_true(flat, Fact { var, relation, value }, action);
            }
            Event::Fixed if tag.is_some() => return self.when_fixed(var, action),
            _ if tag.is_some() => return self.on_change.push((var, (event, action))),
            Event::Fixed => wake.fixed = bit,
            Event::Min => wake.min = bit,
            Event::Max => wake.max = bit,
            Event::Bounds => (wake.min, wake.max) = (bit, bit),
            Event::Any => wake.any = bit,
        }
        self.wakes.push((var, wake));
    }

    pub(super) fn when_fixed(&mut self, var: Var, action: Action) {
        self.on_fixed.push((var, action));
    }

    pub(super) fn when_true(&mut self, flat: &Flat, fact: Fact, action: Action) {
        if flat.truth(fact).is_none() {
            self.triggers.push((
                fact.var,
                Trigger { against: !fact.word(flat.min(fact.var)), fact, action },
            ));
        }
    }

    pub(super) fn finish(mut self, flat: &Flat) -> Wiring {
        self.wakes.sort_by_key(|(var, wake)| (*var, wake.word));
        self.wakes.dedup_by(|(var, later), (earlier_var, earlier)| {
            let merges = var == earlier_var && later.word == earlier.word;
            if merges {
                earlier.any |= later.any;
                earlier.min |= later.min;
                earlier.max |= later.max;
                earlier.fixed |= later.fixed;
            }
            merges
        });
        let on_fixed = per_variable(flat, &self.on_fixed);
        let on_change = per_variable(flat, &self.on_change);
        let triggers = per_variable(flat, &self.triggers);
        let has_actions = |var: Var| {
            on_fixed[var.index()].len() + on_change[var.index()].len() + triggers[var.index()].len()
                > 0
        };
        let has_actions = flat.vars().map(has_actions).collect();
        Wiring {
            wakes: per_variable(flat, &self.wakes),
            on_fixed,
            on_change,
            triggers,
            has_actions,
        }
    }
}
