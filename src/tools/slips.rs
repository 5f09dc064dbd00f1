//! Warnings of things that are allowed, but seldom meant.

use indexmap::IndexMap;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::cite::{Citation, names};
use super::effort::{Effort, Verdict};
use super::models::{is_given, require_on_demand, whole};
use crate::base::{Diagnostic, Span};
use crate::compile::{Compiled, rule_set};
use crate::engine::learn::Session;
use crate::model::{Evaluation, Expr, Model, Node, Step, Var};

/// Random assignments show most rules to be neither always true nor always false.
const SAMPLES: usize = 8;
/// In a larger model, only the rules that the compiler decided are reported.
const MOST_SEARCHED_SIZE: usize = 20_000;
/// How many of the other rules are put to the solver, and with how many nodes beyond one descent.
const MOST_SEARCHES: usize = 400;
const NODES: u64 = 500;

/// The likely slips in a puzzle. With an effort, rules are also searched for constant truth.
pub(crate) fn find(compiled: &Compiled, effort: Option<&mut Effort>) -> Vec<Diagnostic> {
    let model = &compiled.model;
    let warn =
        |span: &Span, message: String| Diagnostic::warning(message).at(model.sources.locate(*span));
    let mut slips = unconstrained(model);
    slips.extend(compiled.unused_params.iter().map(|span| {
        warn(span, format!("the param `{}` is never used", model.sources.text(*span)))
    }));
    slips.extend(compiled.idle_loops.iter().map(|span| {
        warn(span, "this loop never runs".into()).label("it is empty, or nothing passes a `where`")
    }));
    slips.extend(constant_rules(model, effort));
    slips
}

/// A bundled rule set serves every puzzle, so what is idle in one of them is no slip.
fn is_bundled(model: &Model, span: Span) -> bool {
    let name = &model.sources.get(span.file).name;
    rule_set(name.trim_matches(['<', '>'])).is_some_and(|bundled| bundled.name == *name)
}

fn unconstrained(model: &Model) -> Vec<Diagnostic> {
    let conditions = model.rules.iter().map(|rule| rule.condition);
    let roots = conditions.chain(model.objective.iter().map(|objective| objective.value));
    let mut is_settled: Vec<bool> =
        model.variables.iter().map(|it| it.domain.size() == 1).collect();
    for expr in model.exprs.needed_by(roots) {
        if let Node::Var(var) = model.exprs.node(expr) {
            is_settled[var.index()] = true;
        }
    }
    let mut free: IndexMap<Span, Vec<Var>> = IndexMap::new();
    for var in (0..is_settled.len()).filter(|&var| !is_settled[var]).map(|var| Var(var as u32)) {
        free.entry(model.declaration_of(var).span).or_default().push(var);
    }
    let warning = |(span, vars): (Span, Vec<Var>)| {
        let declaration = model.declaration_of(vars[0]);
        let subject = match vars.len() {
            all if all == declaration.variables.len() => format!("`{}` is", declaration.name),
            1 => format!("`{}` is", model.name_of(vars[0])),
            _ => format!("{} are", names(model, &vars)),
        };
        Diagnostic::warning(format!("{subject} in no constraint"))
            .at(model.sources.locate(span))
            .label("any value will do")
    };
    free.into_iter().map(warning).collect()
}

/// A line is reported if all its rules are always true, or if any is always false.
fn constant_rules(model: &Model, effort: Option<&mut Effort>) -> Vec<Diagnostic> {
    let mut lines: IndexMap<(Span, Option<Span>), Vec<usize>> = IndexMap::new();
    for (index, rule) in model.rules.iter().enumerate() {
        let call = |step: &Step| if let Step::Call(span) = step { Some(*span) } else { None };
        let outermost = rule.origin.context.steps().filter_map(call).last();
        lines.entry((rule.origin.span, outermost)).or_default().push(index);
    }
    let mut truths: Vec<Option<bool>> = (model.rules.iter())
        .map(|rule| model.exprs.as_constant(rule.condition).map(|truth| truth != 0))
        .collect();
    if let Some(effort) = effort.filter(|_| model.exprs.size() <= MOST_SEARCHED_SIZE) {
        search_truths(model, lines.values(), &mut truths, effort);
    }

    let mut slips = Vec::new();
    for ((span, call), rules) in lines {
        let at = model.sources.locate(span);
        let warning = if let Some(&rule) = rules.iter().find(|&&it| truths[it] == Some(false)) {
            let warning = Diagnostic::warning("this is always false, so there is no solution");
            match Citation::new(model, rule).instance() {
                instance if instance.is_empty() => warning.at(at),
                instance => warning.at(at).label(format!("for {instance}")),
            }
        } else if rules.iter().all(|&it| truths[it] == Some(true))
            && !is_bundled(model, call.unwrap_or(span))
        {
            Diagnostic::warning("this is always true, so it rules nothing out").at(at)
        } else {
            continue;
        };
        let calls = call.map(|call| model.sources.locate(call));
        slips.push(calls.into_iter().fold(warning, |it, call| it.related(call, "in this call")));
    }
    slips
}

/// Fills in the truths that a short search proves.
fn search_truths<'a>(
    model: &Model,
    lines: impl Iterator<Item = &'a Vec<usize>>,
    truths: &mut [Option<bool>],
    effort: &mut Effort,
) {
    let mut seen: Vec<[bool; 2]> = vec![[false; 2]; truths.len()];
    let mut evaluation = Evaluation::default();
    let mut note = |assignment: &[i64], seen: &mut [[bool; 2]]| {
        evaluation.run(&model.exprs, assignment);
        for (rule, seen) in model.rules.iter().zip(seen) {
            seen[usize::from(evaluation.value(rule.condition) != 0)] = true;
        }
    };
    let mut rng = Pcg64Mcg::seed_from_u64(0);
    for _ in 0..SAMPLES {
        let bounds = model.variables.iter().map(|variable| variable.domain.bounds());
        note(&bounds.map(|(min, max)| rng.random_range(min..=max)).collect::<Vec<_>>(), &mut seen);
    }

    // Each question is whether a rule can have a truth. A line's later ones wait on its first.
    let mut questions: Vec<Vec<(usize, bool)>> = Vec::new();
    for rules in lines {
        let open = || rules.iter().copied().filter(|&rule| truths[rule].is_none());
        if rules.iter().all(|&rule| !seen[rule][0]) {
            questions.push(open().map(|rule| (rule, false)).collect());
        }
        let never_true = open().filter(|&rule| !seen[rule][1] && !is_given(model, rule));
        questions.extend(never_true.map(|rule| vec![(rule, true)]));
    }
    let mut asking = Model { rules: Vec::new(), objective: None, ..model.clone() };
    let numbered =
        questions.iter().enumerate().flat_map(|(at, all)| all.iter().map(move |it| (at, *it)));
    let switches: Vec<_> = (numbered.take(MOST_SEARCHES))
        .map(|(group, (rule, truth))| {
            let condition: Expr = model.rules[rule].condition;
            let wanted = if truth { condition } else { asking.exprs.not(condition) };
            (group, rule, truth, require_on_demand(&mut asking, wanted))
        })
        .collect();
    let flat = whole(&asking);
    let mut session = Session::new(&flat, &[]);
    let mut is_closed = vec![false; questions.len()];
    for (at, &(group, rule, truth, switch)) in switches.iter().enumerate() {
        if !is_closed[group] && !seen[rule][usize::from(truth)] {
            let others = switches[at + 1..].iter().map(|&(.., other)| !other);
            let assumptions: Vec<_> = others.chain([switch]).collect();
            match effort.attempt(&mut session, &assumptions, NODES + flat.variables.len() as u64) {
                Ok(Verdict::Refuted) => truths[rule] = Some(!truth),
                Ok(Verdict::Solved(assignment)) => note(&assignment, &mut seen),
                Ok(Verdict::Unknown) => {}
                Err(_) => return,
            }
        }
        is_closed[group] |= truths[rule].is_none();
        session.add_clause(&[!switch]);
    }
}
