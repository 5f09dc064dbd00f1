//! The evaluator's state, and the limits on its work.

use std::any::Any;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::fault::{Fault, Outcome};
use super::memo::Memos;
use super::placed::Regions;
use super::program::Program;
use super::supply::{CompileOptions, Supply};
use super::term::Term;
use crate::base::limits::{EXPRESSION_DEPTH, LIST_SIZE, LOOP_WORK, MODEL_SIZE, NESTING};
use crate::base::{Array, Diagnostic, Span, Value};
use crate::model::{Context, Evaluation, Expr, Model, Step};
use crate::syntax::ast::Expression;

/// The clock and the model's size are looked at once in this many steps.
const STEPS_BETWEEN_CHECKS: usize = 4096;

/// What making a tuple or a list, declaring a variable or calling a def counts for. A list's item counts for 1.
pub(super) const OVERHEAD: usize = 5;

/// At most this many results of work on an array are remembered.
const MOST_REMEMBERED: usize = 256;

/// Each item of a param earns this many steps for the rounds that a `where` turns down, since a
/// list of data is often filtered once for each of many unknowns. Such rounds keep no memory.
const ALLOWANCE_PER_ITEM: usize = 500;
const MOST_ALLOWANCE: usize = 5 * LOOP_WORK.most;

/// A round that takes more steps than this may have left something large in a cache.
const MOST_FORGIVEN: usize = 1000;

/// The furthest that any round of a loop got.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    #[default]
    Nowhere,
    Filter,
    Body,
}

/// A call, loop or label in force. Its `Context` is made only when a rule needs it.
pub(super) struct TrailEntry {
    pub step: Step,
    context: Option<Context>,
}

pub(super) type Values = SmallVec<[Value; 3]>;

/// Runs `work` with room on the stack for another level of evaluation.
#[inline]
pub(super) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

/// One `show`, as it stood in one round of the loops around it.
#[derive(Debug)]
pub(super) struct Show {
    pub expression: Arc<Expression>,
    pub guard: Expr,
    pub locals: Vec<(usize, Value)>,
}

/// The solution in which a `show` is evaluated.
pub(super) struct Solved<'a> {
    pub terms: &'a [Term],
    pub evaluation: &'a Evaluation,
}

type Remembered = (Arc<Array>, Arc<dyn Any + Send + Sync>);

pub(super) struct Compiler<'a> {
    pub program: &'a Program,
    pub supply: &'a mut dyn Supply,
    pub options: CompileOptions<'a>,
    pub model: Model,
    pub terms: Vec<Term>,
    pub slots: Vec<Option<Value>>,
    /// The top-level slots being worked out, to catch one that needs itself.
    pub pending: Vec<usize>,
    pub files_run: Vec<bool>,
    pub var_names: FxHashSet<&'a str>,
    pub trail: Vec<TrailEntry>,
    pub calls: usize,
    /// While a block is evaluated as a condition, its lines so far.
    pub collected: Option<Vec<Expr>>,
    /// The outermost call in progress that need not simply hold.
    pub conditional_call: Option<Span>,
    /// The depth of the file whose `find` stands, and its place.
    pub goal_source: Option<(usize, Span)>,
    pub shows: Vec<Show>,
    /// Present while a `show` is evaluated.
    pub solved: Option<Solved<'a>>,
    pub regions: Regions,
    /// The indices of the choices that `is_number` has been asked about.
    pub tested: FxHashSet<Expr>,
    /// For working out functions of one variable.
    pub scratch: (Evaluation, Vec<i64>),
    /// Whether an undefined case was met since this was last cleared.
    pub met_undefined: bool,
    /// Whether a condition that depends on unknowns was tested, within the innermost `noting`.
    pub met_unknown: bool,
    /// Each loop of rules that was reached, by its first source, and how far it got.
    pub loops: IndexMap<Span, Reach, FxBuildHasher>,
    /// Each range that the program watches and that was reached, and whether it always ran backwards.
    pub ranges: IndexMap<Span, bool, FxBuildHasher>,
    /// How many rounds of loops a `where` has turned down.
    pub rejections: usize,
    pub memos: Memos,
    pub warnings: Vec<Diagnostic>,
    warned: FxHashSet<Span>,
    remembered: FxHashMap<(*const Array, &'static str), Remembered>,
    pub work: usize,
    /// The steps that may still be forgiven to rounds that a `where` turns down.
    allowance: usize,
    next_check: usize,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(
        program: &'a Program,
        supply: &'a mut dyn Supply,
        options: CompileOptions<'a>,
    ) -> Self {
        Self {
            program,
            supply,
            options,
            model: Model::default(),
            // These two serve every condition that the domains decide.
            terms: vec![Term::Truth(Expr::FALSE), Term::Truth(Expr::TRUE)],
            slots: vec![None; program.slots.len()],
            pending: Vec::new(),
            files_run: vec![false; program.files.len()],
            var_names: FxHashSet::default(),
            trail: Vec::new(),
            calls: 0,
            collected: None,
            conditional_call: None,
            goal_source: None,
            shows: Vec::new(),
            solved: None,
            regions: Regions::default(),
            tested: FxHashSet::default(),
            scratch: Default::default(),
            met_undefined: false,
            met_unknown: false,
            loops: IndexMap::default(),
            ranges: IndexMap::default(),
            rejections: 0,
            memos: Memos::default(),
            warnings: Vec::new(),
            warned: FxHashSet::default(),
            remembered: FxHashMap::default(),
            work: 0,
            allowance: 0,
            next_check: STEPS_BETWEEN_CHECKS,
        }
    }

    /// Counts steps of work, and now and then looks at the limits.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.work = self.work.saturating_add(steps);
        if self.work < self.next_check { Ok(()) } else { self.check_limits() }
    }

    #[cold]
    pub(super) fn check_limits(&mut self) -> Outcome<()> {
        self.next_check = self.work.saturating_add(STEPS_BETWEEN_CHECKS);
        let size = self.model.exprs.size() + self.terms.len() / 4 + 2 * self.model.rules.len();
        // Either can fill the memory, so what one takes of its limit the other loses.
        let [work, size] = [(self.work, LOOP_WORK), (size, MODEL_SIZE)]
            .map(|(used, limit)| used as f64 / limit.most as f64);
        if work + size > 1.0 {
            return Err(if work > size { LOOP_WORK } else { MODEL_SIZE }.message().into());
        }
        EXPRESSION_DEPTH.check(self.model.exprs.deepest())?;
        if self.options.stop.has_come() { Err(Fault::Stopped) } else { Ok(()) }
    }

    /// Lets loops filter a param's value many times over.
    pub(super) fn allow_for(&mut self, data: &Value) {
        let earned = data.extent().0.saturating_mul(ALLOWANCE_PER_ITEM);
        self.allowance = self.allowance.saturating_add(earned).min(MOST_ALLOWANCE);
    }

    /// Notes that a `where` turned down the round that began with this much work and this many terms.
    #[inline]
    pub(super) fn reject_round(&mut self, (work, terms): (usize, usize)) {
        self.rejections += 1;
        let steps = self.work - work;
        if steps <= MOST_FORGIVEN.min(self.allowance) && terms == self.terms.len() {
            self.allowance -= steps;
            self.work = work;
            self.next_check = self.next_check.saturating_sub(steps);
        }
    }

    /// Runs `work`, and says whether it tested a condition that depends on unknowns.
    #[inline]
    pub(super) fn noting<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<(T, bool)> {
        let outer = std::mem::take(&mut self.met_unknown);
        let result = work(self);
        let met_unknown = std::mem::replace(&mut self.met_unknown, outer);
        Ok((result?, met_unknown))
    }

    /// Accounts for a list of `len` items before it is made.
    pub(super) fn reserve(&mut self, len: usize) -> Outcome<()> {
        LIST_SIZE.check(len)?;
        self.spend(len)
    }

    /// Checks the size of a new collection. Sharing can make one far larger than the work it took.
    pub(super) fn measured(&mut self, value: Value) -> Outcome<Value> {
        let (size, depth) = value.extent();
        self.spend(if depth > 0 { OVERHEAD } else { 0 })?;
        LIST_SIZE.check(size / 8)?;
        NESTING.check(depth)?;
        Ok(value)
    }

    /// Runs `work` with one more step on the trail.
    #[inline]
    pub(super) fn within<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        self.trail.push(TrailEntry { step, context: None });
        let result = work(self);
        self.trail.pop();
        result
    }

    pub(super) fn context(&mut self) -> Context {
        let made = self.trail.iter().rposition(|entry| entry.context.is_some());
        let mut context = made.and_then(|at| self.trail[at].context.clone()).unwrap_or_default();
        for entry in &mut self.trail[made.map_or(0, |at| at + 1)..] {
            context = context.then(entry.step.clone());
            entry.context = Some(context.clone());
        }
        context
    }

    /// Warns once for each place.
    pub(super) fn warn(&mut self, span: Span, warning: impl FnOnce() -> Diagnostic) {
        if self.warned.insert(span) {
            self.warnings.push(self.in_context(warning(), span));
        }
    }

    /// The result of some work on an array, done once however often a loop asks for it.
    pub(super) fn remember<T: Any + Send + Sync>(
        &mut self,
        array: &Arc<Array>,
        topic: &'static str,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<Arc<T>> {
        let key = (Arc::as_ptr(array), topic);
        if let Some(known) =
            self.remembered.get(&key).and_then(|(_, known)| known.clone().downcast().ok())
        {
            return Ok(known);
        }
        let result = Arc::new(work(self)?);
        if self.remembered.len() >= MOST_REMEMBERED {
            self.remembered.clear();
        }
        // Holding the array keeps its address from being reused.
        self.remembered.insert(key, (array.clone(), result.clone()));
        Ok(result)
    }
}
