//! Builds a solver from a flat model.

use super::decomposition::Decomposition;
use super::orders::Orders;
use super::propagate::Consequence;
use super::propagators::Propagators;
use super::solver::Solver;
use super::sums::{Cliques, Sets};
use super::writer::Writer;
use crate::engine::lp::Creep;
use crate::engine::{Budget, Halt};
use crate::model::{
    Event, Fact, Flat, Form, Kind, LearnStore, Lit, Posted, Relation, Setup, Snapshot, Usage, Var,
    View, Watch, change,
};

/// Where only propagators care about a variable's codes, more than this many get literals on demand.
const MOST_WATCHED_CODES: u64 = 64;
/// The most literals that all forms together may hold. Later constraints keep their propagators.
const MOST_FORM_LITS: u64 = 12 << 20;
/// Writing a form takes about this many steps for each of its terms.
const STEPS_PER_FORM_TERM: usize = 32;
/// The first dive waits until the search has cost about as much as a dive does.
const ITERATIONS_BEFORE_DIVING: u64 = 100;

fn is_extreme(posted: &&Posted) -> bool {
    matches!(posted.constraint.form(), Form::Least | Form::Greatest)
}

/// What the model does with each variable, which settles its encoding.
struct Usages<'a> {
    domains: &'a Flat,
    of: Vec<Usage>,
}

impl Usages<'_> {
    fn note_fact(&mut self, Fact { var, relation, value }: Fact) {
        let (min, max, usage) =
            (self.domains.min(var), self.domains.max(var), &mut self.of[var.index()]);
        match relation {
            Relation::Equal | Relation::Unequal => usage.codes = true,
            _ => usage.bounds |= min.saturating_add(1) < value && value < max,
        }
    }

    /// Each value of the view gets a literal.
    fn note_values(&mut self, view: &View) {
        match *view {
            View::Constant(_) => {}
            View::Fact(fact) => self.note_fact(fact),
            View::Affine { var, .. } => self.of[var.index()].codes = true,
            View::Table { var, .. } => {
                let usage = &mut self.of[var.index()];
                (usage.codes, usage.table) = (true, true);
            }
        }
    }

    /// A maximum is spelled out if that spares its terms an order encoding, so it is settled last.
    fn extreme<'p>(&self, posted: &'p Posted) -> Option<Decomposition<'p>> {
        let (View::Affine { .. }, terms) =
            posted.scope.split_last().filter(|_| is_extreme(&posted))?
        else {
            return None;
        };
        let is_direct = |var: Var| {
            let usage = self.of[var.index()];
            usage.codes && !usage.bounds || self.domains.size(var) <= 2
        };
        terms
            .iter()
            .filter_map(View::var)
            .all(is_direct)
            .then(|| Decomposition::Usual(posted.constraint.form()))
    }

    fn note_propagator(&mut self, posted: &Posted, watches: &[Watch]) {
        for var in posted.scope.iter().filter_map(View::var).chain(posted.guard.map(|g| g.var)) {
            self.of[var.index()].read = true;
        }
        let tables = posted.scope.iter().filter(|view| matches!(view, View::Table { .. }));
        tables.for_each(|view| self.note_values(view));
        for &Watch { var, event, .. } in watches {
            match event {
                Event::True(relation, value) => self.note_fact(Fact { var, relation, value }),
                Event::Fixed | Event::Any => {
                    self.of[var.index()].codes |= self.domains.size(var) <= MOST_WATCHED_CODES
                }
                Event::Min | Event::Max | Event::Bounds => self.of[var.index()].bounds = true,
            }
        }
    }
}

impl<'a> Solver<'a> {
    /// Encodes the model, and builds its propagators.
    pub(super) fn load(flat: &'a Flat, clues: &[Fact], budget: &Budget) -> Result<Self, Halt> {
        let mut pace = budget.pacer();
        let domains = first_domains(flat, clues, budget)?;
        let mut usages =
            Usages { domains: &domains, of: vec![Usage::default(); flat.variables.len()] };
        flat.clauses.iter().flatten().for_each(|&fact| usages.note_fact(fact));
        if let Some(var) = flat.objective.as_ref().and_then(|objective| objective.value.var()) {
            usages.of[var.index()].bounds = true;
        }

        let (mut propagators, mut setup) = (Propagators::default(), Setup::new(flat, true));
        let (mut forms, mut watches) = (Vec::new(), Vec::new());
        let (cliques, mut room) = (Cliques::of(flat), MOST_FORM_LITS);
        let others = flat.constraints.iter().filter(|posted| !is_extreme(posted));
        for posted in others.chain(flat.constraints.iter().filter(is_extreme)) {
            pace(posted.scope.len())?;
            let form = Decomposition::of(posted)
                .or_else(|| Sets::of(posted, &cliques, &domains).map(Decomposition::Sets))
                .or_else(|| usages.extreme(posted));
            if let Some(form) = form.filter(|form| form.fits(posted, &domains, &mut room)) {
                if let Some(result) =
                    posted.scope.last().and_then(View::var).filter(|_| is_extreme(&posted))
                {
                    usages.of[result.index()].bounds = true;
                }
                posted.guard.into_iter().for_each(|guard| usages.note_fact(guard));
                posted.scope.iter().for_each(|view| usages.note_values(view));
                forms.push((form, posted));
            } else {
                let propagator = setup.build(posted);
                let index = propagators.add(propagator, &setup);
                usages.note_propagator(posted, &setup.watches);
                watches.extend(setup.watches.iter().map(|&watch| (index, watch, posted.guard)));
            }
        }

        let mut store = LearnStore::new(&domains, &usages.of, setup.cells);
        let orders = Orders::of(flat, &mut store);
        let mut solver = Solver::empty(flat, store, propagators, orders);
        (solver.clues, solver.creep) = (clues.to_vec(), Creep::new(flat));
        (solver.is_refuted, solver.is_loaded) = (domains.is_refuted, true);
        let mut lits = Vec::new();
        for var in flat.vars() {
            pace(1)?;
            match solver.store.kind(var) {
                Kind::Direct if !usages.of[var.index()].read => solver.add_one_code(var, &mut lits),
                Kind::NarrowOrder | Kind::WideOrder => solver.ordered.push(var),
                _ => {}
            }
        }
        for clause in flat.clauses.iter() {
            pace(clause.len())?;
            solver.add_facts(clause, &mut lits);
        }
        let mut writer = Writer::new(&mut solver, &domains);
        for (form, posted) in forms {
            pace(posted.scope.len() * STEPS_PER_FORM_TERM)?;
            writer.write(form, posted);
        }
        let unseen = flat.clauses.len() + watches.len();
        watches
            .into_iter()
            .for_each(|(propagator, watch, guard)| solver.subscribe(propagator, watch, guard));
        solver.phases.follow_hints(&solver.store, &flat.hints);
        solver.allow_booleans_on_demand(0);
        // Belief propagation guides well only if it sees most of the problem.
        let open = solver.store.trail.booleans() - solver.store.trail.lits().len();
        if solver.belief_propagation.size() >= 2 * open + 8 * unseen {
            solver
                .schedule
                .start_diving(solver.belief_propagation.size() as u64 * ITERATIONS_BEFORE_DIVING);
        }
        Ok(solver)
    }

    fn add_one_code(&mut self, var: Var, lits: &mut Vec<Lit>) {
        lits.clear();
        lits.extend(
            self.store.code_lits(var).iter().filter(|&&lit| !self.store.trail.is_false(lit)),
        );
        self.add_exactly_one(lits);
    }

    fn subscribe(
        &mut self,
        propagator: u32,
        Watch { var, event, tag }: Watch,
        guard: Option<Fact>,
    ) {
        let subscription = self.propagators.subscribe(propagator, tag);
        let changes = match event {
            Event::Fixed => change::FIXED,
            Event::Min => change::MIN,
            Event::Max => change::MAX,
            Event::Bounds => change::MIN | change::MAX,
            Event::Any => change::ANY,
            Event::True(relation, value) => {
                return self.subscribe_to_fact(Fact { var, relation, value }, subscription);
            }
        };
        if self.store.kind(var) != Kind::Binary {
            let guard = guard.map_or(Lit::TRUE, |guard| self.single_lit(guard));
            return self.propagators.notify_on(var, changes, subscription, guard);
        }
        let is_greater = Fact::equal(var, self.store.max(var));
        if changes != change::MAX {
            self.subscribe_to_fact(is_greater, subscription);
        }
        if changes != change::MIN {
            self.subscribe_to_fact(!is_greater, subscription);
        }
    }

    fn subscribe_to_fact(&mut self, fact: Fact, subscription: usize) {
        let lit = self.single_lit(fact);
        // The first run sees what is settled already.
        if self.store.trail.is_open(lit) {
            self.consequences.push(lit, Consequence::subscription(subscription));
        }
    }

    /// The literal of a fact that the encodings were chosen for.
    pub(super) fn single_lit(&mut self, fact: Fact) -> Lit {
        let lit = self
            .store
            .lit_of(fact)
            .expect("a variable that is compared for order has an order encoding");
        self.grow();
        lit
    }
}

/// A model of domains alone: those of `flat`, less what the clues rule out at a glance. In a puzzle
/// that is mostly clues, this saves making most of the literals.
fn first_domains(flat: &Flat, clues: &[Fact], budget: &Budget) -> Result<Flat, Halt> {
    let mut pace = budget.pacer();
    let mut domains =
        Flat { variables: flat.variables.clone(), is_refuted: flat.is_refuted, ..Flat::default() };
    clues.iter().for_each(|&clue| domains.cut(clue));
    let (mut taken, mut open) = (Vec::new(), Vec::new());
    for posted in flat.constraints.iter().filter(|posted| posted.guard.is_none()) {
        if let (Form::Greatest, [terms @ .., result]) =
            (posted.constraint.form(), &posted.scope[..])
            && let Some(above) = result.max(&domains).checked_add(1)
        {
            terms
                .iter()
                .filter_map(|term| term.fact(Relation::Below, above))
                .for_each(|fact| domains.cut(fact));
        }
        if posted.constraint.form() != Form::AllDifferent {
            continue;
        }
        taken.clear();
        open.clear();
        for view in &posted.scope {
            match view.value(&domains) {
                Some(value) => taken.push(value),
                None => open.push(view),
            }
        }
        if taken.len() * open.len() <= 1 << 20 {
            pace(taken.len() * open.len())?;
            taken.sort_unstable();
            for (view, &value) in open.iter().flat_map(|view| taken.iter().map(move |v| (view, v)))
            {
                view.fact(Relation::Unequal, value).into_iter().for_each(|fact| domains.cut(fact));
            }
        }
    }
    Ok(domains)
}
