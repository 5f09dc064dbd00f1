//! Propagators, and how one tells its engine when to run it.

use super::checking::Checking;
use super::guarded::Guarded;
use super::{Cell, Domains, Fact, Flat, Narrowed, Posted, Reason, Relation, Var, View};

/// Narrows domains on behalf of one constraint. It is written once, for every store.
///
/// It must never remove a value that is part of a solution, and once its whole scope is fixed it
/// must fail unless the constraint holds. State that has to follow the search goes in cells.
pub trait Propagator<D: Domains>: Send {
    /// Runs once at the start, and then after each event that it watches.
    ///
    /// `changed` has the tags of the tracked events since the last run, in any order, perhaps with
    /// repeats and false alarms. On the first run it has every tag.
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed;

    /// The reason for a fact that was posted lazily, from the domains just before it was.
    fn explain(&mut self, _token: u32, _fact: Fact, _then: &D::Past<'_>, _reason: &mut Reason) {
        unreachable!("a propagator that posts lazily must implement `explain`")
    }

    /// Whether the constraint can no longer hold; if so, and `D::EXPLAINS`, it writes why.
    ///
    /// This is asked in place of `propagate` while a guard is open. Saying no is always allowed.
    fn is_refuted(&mut self, _d: &D, _reason: &mut Reason) -> bool {
        false
    }
}

/// What `Constraint::propagator` makes.
pub type Boxed<D> = Box<dyn Propagator<D>>;

/// A change to a domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    /// One value is left.
    Fixed,
    /// The least value rose.
    Min,
    /// The greatest value fell.
    Max,
    /// Either of those.
    Bounds,
    /// A value went.
    Any,
    /// This comparison with a value became true.
    True(Relation, i64),
}

/// Cheaper propagators run first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    #[default]
    Cheap,
    Medium,
    Costly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Watch {
    pub var: Var,
    pub event: Event,
    /// What to add to `changed`.
    pub tag: Option<u32>,
}

/// Collects what propagators ask of their engine. An engine calls [`Setup::build`] for each posted
/// constraint, reads the public fields after each, and at the end takes `cells`.
#[derive(Debug)]
pub struct Setup<'a> {
    /// The domains before any propagation, and the rest of the model.
    pub flat: &'a Flat,
    /// Whether stronger and slower propagation is likely to pay, as it does on hard single solutions.
    pub is_thorough: bool,
    /// With up to this many terms open, 0, 2 or 3, a short sum may look at their holes. That has no
    /// short reasons, so it is for engines that do not learn.
    pub exact_terms: u8,
    /// Those of the latest propagator.
    pub watches: Vec<Watch>,
    pub priority: Priority,
    /// Set by a propagator that leaves nothing for a second run: its own changes then do not wake it.
    pub is_idempotent: bool,
    /// Set by a propagator whose runs take the time of `cost`, however many terms it watches.
    pub(crate) is_incremental: bool,
    /// About how long a run takes, in units of 4 ns. It starts as the length of the scope.
    pub cost: u32,
    /// The first contents of the cells of all propagators so far.
    pub cells: Vec<u64>,
}

impl<'a> Setup<'a> {
    pub fn new(flat: &'a Flat, is_thorough: bool) -> Self {
        let (watches, cells) = (Vec::new(), Vec::new());
        Self {
            flat,
            is_thorough,
            exact_terms: 0,
            cost: 0,
            watches,
            priority: Priority::Cheap,
            is_idempotent: false,
            is_incremental: false,
            cells,
        }
    }

    /// The constraint's own propagator or the default one, under its guard if it has one.
    pub fn build<D: Domains>(&mut self, posted: &Posted) -> Boxed<D> {
        self.watches.clear();
        (self.priority, self.is_idempotent, self.is_incremental) = (Priority::Cheap, false, false);
        self.cost = posted.scope.len() as u32;
        let own = posted.constraint.propagator_for::<D>(&posted.scope, self);
        let inner = own.unwrap_or_else(|| Box::new(Checking::new(posted, self)));
        match posted.guard {
            Some(guard) => Box::new(Guarded::new(guard, inner, posted, self)),
            None => inner,
        }
    }

    /// Runs the propagator after this event on a view.
    pub fn watch(&mut self, view: &View, event: Event) {
        self.add(view, event, None);
    }

    pub fn watch_all(&mut self, views: &[View], event: Event) {
        views.iter().for_each(|view| self.watch(view, event));
    }

    /// As `watch`, and reports `tag` in `changed`.
    pub fn track(&mut self, view: &View, event: Event, tag: u32) {
        self.add(view, event, Some(tag));
    }

    /// Runs the propagator when a fact becomes true.
    pub fn watch_fact(&mut self, fact: Fact) {
        self.add_fact(fact, None);
    }

    pub fn track_fact(&mut self, fact: Fact, tag: u32) {
        self.add_fact(fact, Some(tag));
    }

    /// Makes consecutive cells with these contents, and returns the first.
    pub fn new_cells(&mut self, contents: impl IntoIterator<Item = u64>) -> Cell {
        let first = Cell(self.cells.len() as u32);
        self.cells.extend(contents);
        first
    }

    /// Each tag of the latest propagator once: what `changed` has on its first run.
    pub fn tags(&self) -> Vec<u32> {
        let mut tags: Vec<u32> = self.watches.iter().filter_map(|watch| watch.tag).collect();
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    fn add_fact(&mut self, fact: Fact, tag: Option<u32>) {
        self.watches.push(Watch {
            var: fact.var,
            event: Event::True(fact.relation, fact.value),
            tag,
        });
    }

    fn add(&mut self, view: &View, event: Event, tag: Option<u32>) {
        let (var, event) = match (view, event) {
            (View::Table { var, .. }, _) => (*var, Event::Any),
            (_, Event::True(relation, value)) => {
                return self.add_fact(view.fact(relation, value).unwrap_or(Fact::TRUE), tag);
            }
            // Nothing will happen, but the tag is due on the first run.
            (View::Constant(_), _) if tag.is_some() => return self.add_fact(Fact::TRUE, tag),
            (View::Constant(_), _) => return,
            (View::Fact(fact), Event::Min) => return self.add_fact(*fact, tag),
            (View::Fact(fact), Event::Max) => return self.add_fact(!*fact, tag),
            (View::Fact(fact), _) => {
                self.add_fact(*fact, tag);
                return self.add_fact(!*fact, tag);
            }
            (View::Affine { var, scale: ..0, .. }, Event::Min) => (*var, Event::Max),
            (View::Affine { var, scale: ..0, .. }, Event::Max) => (*var, Event::Min),
            (View::Affine { var, .. }, _) => (*var, event),
        };
        self.watches.push(Watch { var, event, tag });
    }
}
