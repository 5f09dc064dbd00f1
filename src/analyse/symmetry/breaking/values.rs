//! Interchangeable values: variables that are only ever compared for equality with each other.
//!
//! Above every value that the model names, such variables' values can be permuted freely. So they
//! can be made to appear in order, from the least. That never raises the greatest value in use, so
//! it still holds where all the variables share an upper bound, or their maximum is minimised.

use super::Classes;
use super::graph::Graph;
use crate::model::{Fact, Flat, Form, Posted, Relation, Sense, Snapshot, Var, View};

/// The first appearances of values are ordered among this many variables.
const ORDERED_VARIABLES: usize = 32;
/// The most ordered pairs of differing variables that are worth listing.
const MOST_PAIRS: usize = 1 << 23;

/// A reason for a variable to prefer low values.
#[derive(Clone, Debug, PartialEq)]
enum Cap {
    /// It is a term, with this offset, of the maximum in the constraint with this number.
    Maximum(usize, i64),
    /// `scale * it + other_scale * other <= most`
    Below { scale: i128, other_scale: i128, other: View, most: i128 },
}

#[derive(Clone, Debug, Default)]
struct Uses {
    /// No value from this one up is singled out.
    floor: Option<i64>,
    caps: Vec<Cap>,
    /// The numbers of the unguarded `all_different`s that it is in.
    differences: Vec<usize>,
    /// Whether it is in anything but those and its caps.
    has_more: bool,
}

struct Survey<'a> {
    flat: &'a Flat,
    classes: Classes,
    uses: Vec<Uses>,
}

pub(super) fn order_interchangeable(flat: &mut Flat) {
    let uses = vec![Uses::default(); flat.variables.len()];
    let mut survey = Survey { flat, classes: Classes::new(flat), uses };
    flat.clauses.iter().flatten().for_each(|&fact| survey.note_fact(fact));
    flat.objective.iter().for_each(|objective| survey.note_other(&objective.value));
    let minimised = minimised_alone(flat);
    for (index, posted) in flat.constraints.iter().enumerate() {
        survey.note_constraint(index, posted, minimised);
    }
    let Survey { classes, uses, .. } = survey;
    let mut pairs_left = MOST_PAIRS;
    for class in classes.free() {
        // A lone variable with no cap has nothing to gain.
        if class.len() > 1 || !uses[class[0].index()].caps.is_empty() {
            order_class(flat, &class, &uses, &mut pairs_left);
        }
    }
}

/// The objective's variable, if lower is better and it appears just once in the rest of the model.
fn minimised_alone(flat: &Flat) -> Option<Var> {
    let objective = flat.objective.as_ref()?;
    let View::Affine { var, scale, .. } = objective.value else { return None };
    let in_constraints = flat.constraints.iter().flat_map(|posted| {
        posted.scope.iter().filter_map(View::var).chain(posted.guard.map(|guard| guard.var))
    });
    let everywhere = in_constraints.chain(flat.clauses.iter().flatten().map(|fact| fact.var));
    let is_alone = everywhere.filter(|&other| other == var).count() == 1;
    let is_minimised = (scale > 0) == (objective.sense == Sense::Minimize);
    (is_alone && is_minimised && flat.holes(var).is_empty()).then_some(var)
}

impl Survey<'_> {
    fn note_fact(&mut self, Fact { var, relation, value }: Fact) {
        let floor = match relation {
            Relation::Equal | Relation::Unequal => value.saturating_add(1),
            Relation::AtLeast | Relation::Below => value,
        };
        let uses = &mut self.uses[var.index()];
        (uses.floor, uses.has_more) = (uses.floor.max(Some(floor)), true);
    }

    fn note_other(&mut self, view: &View) {
        match *view {
            View::Constant(_) => {}
            View::Fact(fact) => self.note_fact(fact),
            View::Affine { var, .. } | View::Table { var, .. } => self.classes.pin(var),
        }
    }

    fn note_constraint(&mut self, index: usize, posted: &Posted, minimised: Option<Var>) {
        let Posted { constraint, scope, guard, .. } = posted;
        guard.iter().for_each(|&guard| self.note_fact(guard));
        let is_different = constraint.form() == Form::AllDifferent;
        if (is_different || constraint.form() == Form::Equal) && scope.iter().all(is_plain) {
            let vars = || scope.iter().filter_map(View::var);
            self.classes.join(vars());
            let constant =
                scope.iter().filter(|view| view.var().is_none()).map(|view| view.at(0)).max();
            for var in vars() {
                constant.into_iter().for_each(|value| self.note_fact(Fact::equal(var, value)));
                let uses = &mut self.uses[var.index()];
                if is_different && guard.is_none() && uses.differences.last() != Some(&index) {
                    uses.differences.push(index);
                } else {
                    uses.has_more = true;
                }
            }
            return;
        }
        let is_minimised_maximum = guard.is_none() && self.is_minimised_maximum(posted, minimised);
        for (at, view) in scope.iter().enumerate() {
            let cap = match *view {
                View::Affine { scale: 1, offset, .. }
                    if is_minimised_maximum && at + 1 < scope.len() =>
                {
                    Some(Cap::Maximum(index, offset))
                }
                View::Affine { .. } if guard.is_none() && is_plain(view) => {
                    self.upper_bound(posted, at)
                }
                _ => None,
            };
            match (view.var(), cap) {
                (Some(var), Some(cap)) => self.uses[var.index()].caps.push(cap),
                _ => self.note_other(view),
            }
        }
    }

    /// Whether lowering its terms can only improve the objective.
    fn is_minimised_maximum(&self, posted: &Posted, minimised: Option<Var>) -> bool {
        let Some((result, terms)) = posted.scope.split_last() else { return false };
        posted.constraint.form() == Form::Greatest
            && minimised.is_some_and(|var| *result == var.into())
            && terms.iter().any(|term| term.min(self.flat) >= result.min(self.flat))
    }

    /// The cap that a sum of two terms is on one of them, if lowering that one cannot break it.
    fn upper_bound(&self, posted: &Posted, at: usize) -> Option<Cap> {
        let Form::Sum { scales: scales @ [_, _], least, most } = posted.constraint.form() else {
            return None;
        };
        let sign = i128::from(scales[at].signum());
        let (least, most) =
            if sign > 0 { (least, most) } else { (most.saturating_neg(), least.saturating_neg()) };
        let scales = [at, 1 - at].map(|at| sign * i128::from(scales[at]));
        let lowest = |scale: i128, view: &View| {
            scale * i128::from(if scale > 0 { view.min(self.flat) } else { view.max(self.flat) })
        };
        let other = &posted.scope[1 - at];
        (sign != 0
            && lowest(scales[0], &posted.scope[at]).saturating_add(lowest(scales[1], other))
                >= least)
            .then(|| Cap::Below {
                scale: scales[0],
                other_scale: scales[1],
                other: other.clone(),
                most,
            })
    }
}

fn is_plain(view: &View) -> bool {
    matches!(view, View::Constant(_) | View::Affine { scale: 1, offset: 0, .. })
}

fn order_class(flat: &mut Flat, class: &[Var], uses: &[Uses], pairs_left: &mut usize) {
    let last = class.iter().map(|&var| flat.max(var)).max().unwrap_or(0);
    let floor = |&var: &Var| {
        let variable = &flat.variables[var.index()];
        let top =
            if variable.max < last { Some(variable.max) } else { variable.holes.last().copied() };
        top.map_or(variable.min, |top| top + 1).max(uses[var.index()].floor.unwrap_or(i64::MIN))
    };
    let first = class.iter().map(floor).max().unwrap_or(last);
    let vars: Vec<Var> = class.iter().copied().filter(|&var| flat.max(var) == last).collect();
    let caps = &uses[vars[0].index()].caps;
    if first >= last || vars.iter().any(|var| uses[var.index()].caps != *caps) {
        return;
    }
    let Some(graph) = graph_of(flat, &vars, uses, pairs_left) else { return };
    let value = |colour: usize| first.saturating_add(colour as i64);
    let colours = graph.greedy_colours();
    let used = colours.iter().max().map_or(0, |&colour| colour + 1);
    let has_no_others = vars.iter().all(|&var| flat.min(var) == first);
    let clique = if has_no_others { graph.clique(used) } else { Vec::new() };
    let order = graph.order(&clique);
    let var_of = |node: u32| vars[node as usize];

    // Where differing is all that they have to do, the greedy colouring is a solution.
    let is_pure = has_no_others && vars.iter().all(|var| !uses[var.index()].has_more);
    if is_pure && (used as u64 - 1) <= last.abs_diff(first) {
        let (mut renamed, mut met) = (vec![None; used], 0..);
        for &node in &order {
            let colour =
                *renamed[colours[node as usize]].get_or_insert_with(|| met.next().unwrap_or(0));
            let greedy = Fact::equal(var_of(node), value(colour));
            if caps.is_empty() || used == clique.len() {
                flat.cut(greedy);
            } else {
                flat.cut(Fact::at_most(greedy.var, value(used - 1)));
                flat.hints.push(greedy);
            }
        }
    }
    flat.is_refuted |= clique.len() as u64 > last.abs_diff(first).saturating_add(1);
    for (at, &node) in order.iter().enumerate() {
        let relation = if at < clique.len() { Fact::equal } else { Fact::at_most };
        flat.cut(relation(var_of(node), value(at)));
    }
    let rest: Vec<Var> =
        order[clique.len()..].iter().take(ORDERED_VARIABLES).map(|&node| var_of(node)).collect();
    let rule = flat.constraints.last().map_or(0, |posted| posted.rule);
    for (at, &var) in rest.iter().enumerate() {
        for before in value(clique.len())..flat.max(var) {
            let earlier = rest[..at].iter().map(|&earlier| Fact::equal(earlier, before));
            flat.add_clause(earlier.chain([Fact::unequal(var, before + 1)]), rule);
        }
    }
}

/// Its nodes are places in `vars`.
fn graph_of(flat: &Flat, vars: &[Var], uses: &[Uses], pairs_left: &mut usize) -> Option<Graph> {
    let scopes =
        |var: &Var| uses[var.index()].differences.iter().map(|&at| &flat.constraints[at].scope);
    *pairs_left = pairs_left.checked_sub(vars.iter().flat_map(scopes).map(Vec::len).sum())?;
    let node = |view: &View| Some(vars.binary_search(&view.var()?).ok()? as u32);
    Some(Graph::new(
        vars.iter().map(|var| scopes(var).flatten().filter_map(node).collect()).collect(),
    ))
}
