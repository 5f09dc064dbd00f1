//! Merges unknowns that are equal, or that differ by a constant or a sign.
//!
//! One stands in for the other everywhere, and a single equation gives the other its value.

use rustc_hash::FxHashSet;

use super::Gain;
use crate::constraints::equal::Equal;
use crate::model::{Fact, Flat, Form, Posted, Relation, Snapshot, Var, View};

struct Merger {
    /// By variable: a view of another that equals it, and the rule that says so.
    stand_ins: Vec<Option<(View, u32)>>,
    /// How many variables each stands for. The fewer give way, which keeps chains short.
    sizes: Vec<u32>,
}

pub(super) fn merge_equals(flat: &mut Flat) -> Gain {
    let count = flat.variables.len();
    let mut merger = Merger { stand_ins: vec![None; count], sizes: vec![1; count] };
    let is_equation = |posted: &&Posted| posted.certain_form() == Form::Equal;
    let equations = flat.constraints.iter().filter(is_equation);
    let equations = equations.map(|it| ([it.scope[0].clone(), it.scope[1].clone()], it.rule));
    let equations: Vec<([View; 2], u32)> = equations.chain(equivalences(flat)).collect();
    let merged =
        equations.into_iter().filter_map(|(sides, rule)| merger.merge(sides, rule, flat)).count();
    if merged == 0 || flat.is_refuted {
        return Gain::Nothing;
    }

    let mut constraints = std::mem::take(&mut flat.constraints);
    for Posted { scope, guard, .. } in &mut constraints {
        scope.iter_mut().for_each(|view| *view = merger.resolved(view, flat));
        *guard = guard.map(|guard| merger.fact(guard, flat));
    }
    constraints.retain(|it| it.constraint.form() != Form::Equal || it.scope[0] != it.scope[1]);
    flat.constraints = constraints;
    let clauses = std::mem::take(&mut flat.clauses);
    for (index, clause) in clauses.iter().enumerate() {
        let mut facts: Vec<Fact> = clause.iter().map(|&fact| merger.fact(fact, flat)).collect();
        facts.dedup();
        if facts.len() != 2 || facts[0] != !facts[1] {
            flat.add_clause(facts, clauses.rule(index));
        }
    }
    for (var, stand_in) in flat.vars().zip(merger.stand_ins) {
        if let Some((view, rule)) = stand_in {
            flat.post(Equal, vec![var.into(), view], rule);
        }
    }
    Gain::of_part(merged, flat)
}

/// The pairs of facts that two clauses make equivalent, of which the first is about a boolean.
fn equivalences(flat: &Flat) -> impl Iterator<Item = ([View; 2], u32)> {
    let mut seen = FxHashSet::default();
    flat.clauses.iter().enumerate().filter_map(move |(index, clause)| {
        let &[a, b] = clause else { return None };
        let (a, b) = (flat.canonical(a.min(b)), flat.canonical(a.max(b)));
        (flat.is_boolean(a.var) || flat.is_boolean(b.var)).then(|| seen.insert((a, b)))?;
        seen.contains(&(!a, !b)).then(|| ([a.into(), (!b).into()], flat.clauses.rule(index)))
    })
}

impl Merger {
    fn merge(&mut self, sides: [View; 2], rule: u32, flat: &mut Flat) -> Option<()> {
        let mut sides = sides.map(|side| self.resolved(&side, flat));
        let (a, b) = sides[0].var().zip(sides[1].var()).filter(|(a, b)| a != b)?;
        if (self.sizes[a.index()], b) > (self.sizes[b.index()], a) {
            sides.swap(0, 1);
        }
        let (var, view) =
            solved(&sides[0], &sides[1], flat).or_else(|| solved(&sides[1], &sides[0], flat))?;
        let own = flat.variables[var.index()].clone();
        let holes = own.holes.iter().map(|&hole| (Relation::Unequal, hole));
        let above = own.max.checked_add(1).map(|next| (Relation::Below, next));
        for (relation, value) in holes.chain(above).chain([(Relation::AtLeast, own.min)]) {
            flat.cut(view.fact(relation, value)?);
        }
        self.sizes[view.var()?.index()] += self.sizes[var.index()];
        self.stand_ins[var.index()] = Some((view, rule));
        Some(())
    }

    fn resolved(&self, view: &View, flat: &Flat) -> View {
        let mut view = view.clone();
        while let Some((inner, _)) = view.var().and_then(|var| self.stand_ins[var.index()].as_ref())
            && let Some(composed) = composed(&view, inner, flat)
        {
            view = composed;
        }
        view
    }

    fn fact(&self, fact: Fact, flat: &Flat) -> Fact {
        self.resolved(&fact.into(), flat).as_fact().unwrap_or(fact)
    }
}

/// The variable of `own`, and the view that it equals when the two are equal.
fn solved(own: &View, other: &View, flat: &Flat) -> Option<(Var, View)> {
    match (own, other) {
        (&View::Fact(fact), &View::Fact(other))
            if flat.is_boolean(fact.var) && flat.truth(fact).is_none() =>
        {
            Some((fact.var, other.is(fact.holds(1)).into()))
        }
        (
            &View::Affine { var, scale: sign @ (1 | -1), offset },
            &View::Affine { scale: 1 | -1, .. },
        ) => {
            let inverse = View::Affine { var, scale: sign, offset: offset.checked_mul(-sign)? };
            Some((var, composed(&inverse, other, flat)?))
        }
        _ => None,
    }
}

/// `outer`, with `inner` in place of its variable's code.
fn composed(outer: &View, inner: &View, flat: &Flat) -> Option<View> {
    match (outer, inner) {
        (&View::Fact(fact), _) => inner.fact(fact.relation, fact.value).map(View::from),
        (&View::Affine { scale: 1, offset: 0, .. }, _) => Some(inner.clone()),
        (
            &View::Affine { scale, offset, .. },
            &View::Affine { var, scale: its_scale, offset: its_offset },
        ) => {
            let at = |value: i64| scale.checked_mul(value)?.checked_add(offset);
            at(inner.min(flat)).and(at(inner.max(flat)))?;
            Some(View::Affine {
                var,
                scale: scale.checked_mul(its_scale)?,
                offset: at(its_offset)?,
            })
        }
        (View::Table { .. }, &View::Affine { var, .. }) if !flat.is_refuted => {
            let table =
                (flat.min(var)..=flat.max(var)).map(|code| outer.at(inner.at(code))).collect();
            Some(View::Table { var, first: flat.min(var), table })
        }
        _ => None,
    }
}
