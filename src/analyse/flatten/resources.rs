//! Sums like `sum(need[i] for i in tasks where s[i] <= t < s[i] + d[i]) <= capacity`, and the
//! resource that they spell when `t` runs through a span of times, or through the tasks' starts.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Flattener;
use super::machines::Precedence;
use crate::constraints::scheduling::cumulative::{Cumulative, Resource};
use crate::model::{Comparison, Expr, Exprs, Fact, Model, Node, SharedConstraint, Snapshot, Var};

/// Fewer rules than this are left as they are.
const FEWEST_RULES: usize = 3;
/// A rule is compared with this many of the latest resources.
const MOST_OPEN: usize = 16;

/// A term that is `need` when `start` is from `first` to `last` past the time, and otherwise 0.
/// An end that the domains make needless may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Running {
    start: Var,
    need: i64,
    first: Option<i128>,
    last: Option<i128>,
}

/// A limit on a sum of such terms.
struct Load {
    rule: usize,
    /// The variable that is the time, or else the time is counted from 0.
    clock: Option<Var>,
    /// In order, one for each start.
    terms: Vec<Running>,
    /// What the terms may add up to.
    room: i128,
}

/// By start, each task's duration and need.
type Tasks = BTreeMap<Var, (i128, i64)>;

impl Load {
    fn of(exprs: &Exprs, rule: usize, condition: Expr) -> Option<Self> {
        let Node::Compare(comparison @ (Comparison::AtMost | Comparison::Less), sum, limit) =
            *exprs.node(condition)
        else {
            return None;
        };
        let (Node::Linear { terms, offset }, Some(limit)) =
            (exprs.node(sum), exprs.as_constant(limit))
        else {
            return None;
        };
        matches!(exprs.node(terms[0].1), Node::All(_) | Node::Compare(..)).then_some(())?;
        let links = |term: Expr| match exprs.node(term) {
            Node::All(parts) if parts.len() == 2 => Some(
                [Precedence::of(exprs, parts[0], true)?, Precedence::of(exprs, parts[1], true)?]
                    .to_vec(),
            ),
            _ => Some(vec![Precedence::of(exprs, term, true)?]),
        };
        // A task is running at its own start.
        let is_sure = |term: Expr| {
            links(term)
                .is_some_and(|all| all.iter().all(|it| it.earlier == it.later && it.gap <= 0))
        };
        let (sure, terms): (Vec<(i64, Expr)>, Vec<_>) =
            terms.iter().partition(|term| is_sure(term.1));
        let first = *links(terms.first()?.1)?.first()?;
        let is_shared = |var: &Option<Var>| {
            let has = |it: &Precedence| it.earlier == *var || it.later == *var;
            terms.len() > 1 && links(terms[1].1).is_some_and(|links| links.iter().any(has))
        };
        let clock = [first.earlier, first.later].into_iter().find(is_shared)?;
        let running = |&(need, term): &(i64, Expr)| {
            let (mut start, mut first, mut last) = (None, None, None);
            for Precedence { earlier, gap, later } in links(term).filter(|_| need > 0)? {
                let (own, end, value) = match (earlier == clock, later == clock) {
                    (true, false) => (later, &mut first, gap),
                    (false, true) => (earlier, &mut last, -gap),
                    _ => return None,
                };
                (end.replace(value).is_none() && *start.get_or_insert(own) == own).then_some(())?;
            }
            Some(Running { start: start??, need, first, last })
        };
        let mut terms: Vec<Running> = terms.iter().map(running).collect::<Option<_>>()?;
        terms.sort_unstable();
        let room = i128::from(limit)
            - i128::from(*offset)
            - sure.iter().map(|term| i128::from(term.0)).sum::<i128>()
            - i128::from(comparison == Comparison::Less);
        terms.is_sorted_by(|a, b| a.start < b.start).then_some(Self { rule, clock, terms, room })
    }

    /// The time that it is about: the latest start of a task that is then running.
    fn time(&self) -> Option<i128> {
        self.terms.iter().find_map(|term| term.last)
    }

    /// Whether it says just that these tasks are within the capacity at `time` past its clock.
    fn is_check(&self, tasks: &Tasks, capacity: i128, time: i128, d: &impl Snapshot) -> bool {
        let (mut terms, mut room) = (self.terms.iter().peekable(), capacity);
        let bounds =
            |var: Option<Var>| var.map_or((0, 0), |it| (d.min(it).into(), d.max(it).into()));
        for (&start, &(duration, need)) in tasks {
            let (own, clock): ((i128, i128), _) = (bounds(Some(start)), bounds(self.clock));
            let (min, max) =
                if Some(start) == self.clock { (0, 0) } else { (own.0 - clock.1, own.1 - clock.0) };
            let wanted = ((time + 1 - duration).max(min), time.min(max));
            let written = terms.next_if(|term| term.start == start);
            let span = |it: &Running| {
                (it.first.map_or(min, |it| it.max(min)), it.last.map_or(max, |it| it.min(max)))
            };
            match written.map(|term| (term.need, span(term))) {
                Some(term) if term == (need, wanted) => {}
                Some((_, span)) if span.0 > span.1 && wanted.0 > wanted.1 => {}
                None if wanted == (min, max) => room -= i128::from(need),
                None if wanted.0 > wanted.1 => {}
                _ => return false,
            }
        }
        terms.next().is_none() && room == self.room
    }
}

/// Loads that agree on their tasks' needs, and the tasks as far as they show them.
#[derive(Default)]
struct Family {
    loads: Vec<Load>,
    tasks: Tasks,
}

impl Family {
    fn suits(&self, load: &Load) -> bool {
        let agrees = |term: &Running| self.tasks.get(&term.start).map(|task| task.1 == term.need);
        let is_new = |old: &Load| old.clock.is_none() || old.clock != load.clock;
        self.loads[0].clock.is_some() == load.clock.is_some()
            && self.loads.iter().take(self.tasks.len() + 1).all(is_new)
            && load.terms.iter().filter_map(agrees).min() == Some(true)
    }

    fn add(&mut self, load: Load) {
        for term in &load.terms {
            let task = self.tasks.entry(term.start).or_insert((0, term.need));
            task.0 = term.first.zip(term.last).map_or(task.0, |(first, last)| last - first + 1);
        }
        self.loads.push(load);
    }
}

impl Flattener<'_> {
    /// Requires each resource that the rules spell, and marks those rules as required.
    pub(super) fn require_resources(&mut self, model: &Model) {
        let mut families: Vec<Family> = Vec::new();
        let rules = model.rules.iter().enumerate();
        for load in rules.filter_map(|(at, rule)| Load::of(&model.exprs, at, rule.condition)) {
            let open = families.len().saturating_sub(MOST_OPEN)..families.len();
            match open.rev().find(|&at| families[at].suits(&load)) {
                Some(at) => families[at].add(load),
                None => families.push_mut(Family::default()).add(load),
            }
        }
        for Family { loads, mut tasks } in
            families.into_iter().filter(|it| it.loads.len() >= FEWEST_RULES)
        {
            tasks.retain(|_, task| task.0 > 0);
            let capacity = loads.iter().map(|load| load.room).max().unwrap_or(0);
            let found = match loads[0].clock {
                Some(_) => self.by_starts(&loads, &tasks),
                None => self.by_times(&loads, &tasks, capacity),
            };
            let Some((constraint, capacity, checks)) = found else { continue };
            let sizes =
                tasks.values().map(|task| task.0).chain(tasks.values().map(|task| task.1.into()));
            let Ok(sizes) =
                sizes.chain([capacity]).map(i64::try_from).collect::<Result<Vec<i64>, _>>()
            else {
                continue;
            };
            let start =
                |&var: &Var| self.exprs.variable(var, model.variables[var.index()].domain.bounds());
            let mut scope: Vec<Expr> = tasks.keys().map(start).collect();
            scope.extend(sizes.into_iter().map(|size| self.exprs.constant(size)));
            let whole = self.exprs.holds(constraint, scope);
            self.rule = checks[0] as u32;
            self.require(whole, true, Fact::TRUE);
            checks
                .into_iter()
                .for_each(|rule| self.notes(model.rules[rule].condition).is_required[1] = true);
        }
    }

    /// The load is greatest when some task starts, so a check at each start is a check at all times.
    fn by_starts(
        &self,
        loads: &[Load],
        tasks: &Tasks,
    ) -> Option<(SharedConstraint, i128, Vec<usize>)> {
        let own = |load: &Load| Some(load.room + i128::from(tasks.get(&load.clock?)?.1));
        let capacity = loads.iter().find_map(own).filter(|&capacity| capacity >= 0)?;
        let checks: Vec<&Load> =
            loads.iter().filter(|it| it.is_check(tasks, capacity, 0, &self.flat)).collect();
        let is_checked = |start: &Var| checks.iter().any(|load| load.clock == Some(*start));
        let rules = checks.iter().map(|load| load.rule).collect();
        tasks.keys().all(is_checked).then(|| (Cumulative.into(), capacity, rules))
    }

    /// The longest run of times that are each checked.
    fn by_times(
        &self,
        loads: &[Load],
        tasks: &Tasks,
        capacity: i128,
    ) -> Option<(SharedConstraint, i128, Vec<usize>)> {
        let check = |load: &Load| {
            load.time()
                .filter(|&time| load.is_check(tasks, capacity, time, &self.flat))
                .map(|it| (it, load.rule))
        };
        let mut checks: Vec<(i128, usize)> = loads.iter().filter_map(check).collect();
        checks.sort_unstable();
        let run = checks.chunk_by(|a, b| b.0 - a.0 <= 1).max_by_key(|run| run.len())?;
        let window: Range<i128> = run[0].0..run[run.len() - 1].0 + 1;
        let rules = run.iter().map(|check| check.1).collect();
        (run.len() >= FEWEST_RULES).then(|| (Resource { window }.into(), capacity, rules))
    }
}
