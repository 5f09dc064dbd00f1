//! The state of a search, and the ways to add to its problem.

use super::analyse::Analysis;
use super::arena::{Arena, Class, Info};
use super::belief_propagation::BeliefPropagation;
use super::orders::Orders;
use super::phases::Phases;
use super::propagate::{Consequence, Watch};
use super::propagators::Propagators;
use super::relaxing::Relaxing;
use super::schedule::Schedule;
use super::sharing::Outbox;
use super::vsids::Vsids;
use super::watch_lists::WatchLists;
use crate::engine::lp::Creep;
use crate::model::{Cause, Fact, Flat, LearnStore, Lit, Snapshot, Var};

/// An at-most-one of no more literals than this is stored as pairs.
const PAIRWISE: usize = 4;

pub(super) struct Solver<'a> {
    pub flat: &'a Flat,
    /// Facts and clauses that were given beside the model, kept so that it can be loaded afresh.
    pub clues: Vec<Fact>,
    pub added: Vec<Vec<Fact>>,

    pub store: LearnStore,
    pub arena: Arena,
    /// For each literal, the clauses to visit when it becomes false.
    pub watches: WatchLists<Watch>,
    /// For each literal, what follows when it becomes true.
    pub consequences: WatchLists<Consequence>,
    /// Each at-most-one: its length, then its literals.
    pub groups: Vec<Lit>,
    pub propagators: Propagators,
    /// Whether it is to have a relaxation, which is built at the root.
    pub is_relaxed: bool,
    pub relaxing: Option<Box<Relaxing>>,
    pub creep: Option<Creep>,
    /// How much of the trail has had its consequences drawn, and how much its watches visited.
    pub drawn: usize,
    pub visited: usize,

    /// The variables that may be open when every boolean is set, and how many are known to be fixed.
    pub ordered: Vec<Var>,
    pub fixed_ordered: usize,
    pub orders: Orders,
    /// The boolean that was probed last.
    pub next_probe: usize,
    pub vsids: Vsids,
    pub belief_propagation: BeliefPropagation,
    pub phases: Phases,
    pub analysis: Analysis,
    pub schedule: Schedule,
    pub outbox: Outbox,
    /// Assumption `i` is the decision of level `i + 1`, which is empty if it was true already.
    pub assumptions: Vec<Lit>,
    /// There is no solution, whatever is assumed.
    pub is_refuted: bool,
    /// Steps taken, each of about ten nanoseconds.
    pub work: u64,
    /// With more booleans than this, it is loaded afresh to be rid of those made on demand.
    pub most_booleans: usize,
    /// Loading takes long enough to need the limits, so it waits for the first search.
    pub is_loaded: bool,
    /// If not, it gives up instead.
    pub can_reload: bool,
}

impl<'a> Solver<'a> {
    /// A solver for the solutions of `flat` in which the clues hold.
    pub(super) fn new(flat: &'a Flat, clues: &[Fact]) -> Self {
        let store = LearnStore::new(&Flat::default(), &[], Vec::new());
        Self {
            clues: clues.to_vec(),
            ..Self::empty(flat, store, Propagators::default(), Orders::default())
        }
    }

    /// A solver with the domains of `store`, and nothing else yet.
    pub(super) fn empty(
        flat: &'a Flat,
        store: LearnStore,
        propagators: Propagators,
        orders: Orders,
    ) -> Self {
        let mut solver = Self {
            flat,
            clues: Vec::new(),
            added: Vec::new(),
            store,
            arena: Arena::default(),
            watches: WatchLists::default(),
            consequences: WatchLists::default(),
            groups: Vec::new(),
            propagators,
            is_relaxed: false,
            relaxing: None,
            creep: None,
            drawn: 0,
            visited: 0,
            ordered: Vec::new(),
            fixed_ordered: 0,
            orders,
            next_probe: 0,
            belief_propagation: BeliefPropagation::default(),
            vsids: Vsids::default(),
            phases: Phases::default(),
            analysis: Analysis::default(),
            schedule: Schedule::default(),
            outbox: Outbox::default(),
            assumptions: Vec::new(),
            is_refuted: false,
            work: 0,
            most_booleans: usize::MAX,
            is_loaded: false,
            can_reload: true,
        };
        solver.grow();
        solver
    }

    /// Makes room for the booleans that the store has added.
    #[inline]
    pub(super) fn grow(&mut self) {
        if self.phases.len() < self.store.trail.booleans() {
            self.grow_to(self.store.trail.booleans());
        }
    }

    /// A boolean that stands for no fact.
    pub(super) fn add_boolean(&mut self) -> Lit {
        let lit = self.store.add_boolean();
        self.grow();
        lit
    }

    fn grow_to(&mut self, booleans: usize) {
        self.watches.grow(booleans);
        self.consequences.grow(booleans);
        self.vsids.grow(booleans);
        let is_timed = |boolean| {
            self.store
                .fact_of(Lit::new(boolean, true))
                .is_some_and(|fact| self.orders.is_timed(fact.var))
        };
        self.vsids.is_barred.extend((self.vsids.is_barred.len()..booleans).map(is_timed));
        self.phases.grow(&self.store);
        self.analysis.grow(booleans);
    }

    #[inline]
    pub(super) fn level(&self) -> u32 {
        self.store.trail.level()
    }

    pub(super) fn backtrack(&mut self, level: u32) {
        if level >= self.level() {
            return;
        }
        let Self { store, vsids, phases, .. } = self;
        store.backtrack(level, |lit| {
            phases.save(lit);
            vsids.insert(lit.boolean());
        });
        // What is left of the trail is at a fixed point.
        self.drawn = self.store.trail.lits().len();
        self.visited = self.drawn;
        self.fixed_ordered = 0;
        self.propagators.backtrack(level);
        self.creep.iter_mut().for_each(Creep::rest);
        if let Some(relaxing) = &mut self.relaxing {
            relaxing.agreed = relaxing.agreed.min(self.drawn);
            relaxing.pseudocosts.backtrack();
        }
    }

    /// Opens a level with a literal that is not false.
    #[inline]
    pub(super) fn decide(&mut self, lit: Lit) {
        self.store.open_level();
        self.propagators.deferral.open_level();
        if self.store.trail.is_open(lit) {
            self.store.trail.assign(lit, Cause::Decision);
        }
    }

    /// Adds to the assumptions, at the root, once it is loaded.
    pub(super) fn assume(&mut self, fact: Fact) {
        self.store.conjuncts(fact, &mut self.assumptions);
        self.grow();
    }

    /// Keeps only the first `count` assumptions.
    pub(super) fn retract(&mut self, count: usize) {
        self.backtrack(count as u32);
        self.assumptions.truncate(count);
    }

    /// Requires one of the facts from now on.
    pub(super) fn require(&mut self, facts: &[Fact]) {
        self.backtrack(0);
        if self.is_loaded {
            self.add_facts(facts, &mut Vec::new());
        }
        self.added.push(facts.to_vec());
    }

    /// Adds a clause of facts, at the root. `lits` is working space.
    pub(super) fn add_facts(&mut self, facts: &[Fact], lits: &mut Vec<Lit>) {
        lits.clear();
        facts.iter().for_each(|&fact| self.store.conjuncts(!fact, lits));
        lits.iter_mut().for_each(|lit| *lit = !*lit);
        self.add_clause(lits);
    }

    /// Adds a clause, at the root. It uses up `lits`.
    pub(super) fn add_clause(&mut self, lits: &mut Vec<Lit>) {
        self.grow();
        let trail = &self.store.trail;
        if lits.iter().any(|&lit| trail.is_true(lit)) {
            return;
        }
        lits.retain(|&lit| trail.is_open(lit));
        lits.sort_unstable();
        lits.dedup();
        match lits[..] {
            [] => self.is_refuted = true,
            [only] => self.store.trail.assign(only, Cause::Decision),
            _ if lits.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => _ = self.attach(lits, Info::of(Class::Given)),
        }
    }

    /// Adds a unit clause, at the root.
    pub(super) fn add_unit(&mut self, lit: Lit) {
        self.grow();
        self.is_refuted |= self.store.imply(lit, Cause::Decision).is_err();
    }

    /// Stores a clause of two or more literals, and returns the cause that it is for the first.
    #[inline]
    pub(super) fn attach(&mut self, lits: &[Lit], info: Info) -> Cause {
        let (first, second) = (lits[0], lits[1]);
        if lits.len() == 2 {
            self.consequences.push(!first, Consequence::literal(second));
            self.consequences.push(!second, Consequence::literal(first));
            return Cause::Implied(!second);
        }
        let clause = self.arena.add(lits, info);
        self.watch(clause, first, second);
        Cause::Clause(clause)
    }

    #[inline]
    pub(super) fn watch(&mut self, clause: u32, first: Lit, second: Lit) {
        self.watches.push(first, Watch { blocker: second, clause });
        self.watches.push(second, Watch { blocker: first, clause });
    }

    /// Lets at most one of the literals be true, at the root. It reorders `lits`.
    pub(super) fn add_at_most_one(&mut self, lits: &mut [Lit]) {
        self.grow();
        lits.sort_unstable();
        for at in 1..lits.len() {
            if lits[at - 1] == lits[at] {
                self.add_unit(!lits[at]);
            }
        }
        if let Some(&chosen) = lits.iter().find(|&&lit| self.store.trail.is_true(lit)) {
            return lits.iter().filter(|&&lit| lit != chosen).for_each(|&lit| self.add_unit(!lit));
        }
        let start = self.groups.len();
        self.groups.push(Lit(0));
        self.groups.extend(lits.iter().filter(|&&lit| self.store.trail.is_open(lit)));
        let open = &self.groups[start + 1..];
        if open.len() > PAIRWISE {
            open.iter().for_each(|&lit| self.consequences.push(lit, Consequence::group(start)));
            self.groups[start] = Lit(open.len() as u32);
            return;
        }
        for &lit in open {
            for &other in open.iter().filter(|&&other| other != lit) {
                self.consequences.push(lit, Consequence::literal(!other));
            }
        }
        self.groups.truncate(start);
    }

    /// Lets exactly one of the literals be true, at the root. It uses up `lits`.
    pub(super) fn add_exactly_one(&mut self, lits: &mut Vec<Lit>) {
        self.add_at_most_one(lits);
        if !lits.iter().any(|&lit| self.store.trail.is_true(lit)) {
            self.add_clause(lits);
            self.belief_propagation.add_choice(lits);
        }
    }

    /// Steers the search towards a solution, which has codes for the first few variables.
    pub(super) fn follow(&mut self, solution: &[i64]) {
        let code = |var: Var| solution.get(var.index()).copied();
        self.phases.follow(&self.store, code);
        let orders =
            (0..self.phases.len()).filter_map(|boolean| self.orders.suiting(boolean, code));
        orders.for_each(|lit| self.phases.prefer(lit));
    }

    /// Writes each variable's code, once all are fixed.
    pub(super) fn read_assignment(&self, assignment: &mut Vec<i64>) {
        let now = self.store.now();
        assignment.clear();
        assignment.extend(self.flat.vars().map(|var| now.min(var)));
    }
}
