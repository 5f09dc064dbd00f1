//! What branching needs to know of a model.

use smallvec::SmallVec;

use crate::constraints::bit_coding::BitCoding;
use crate::model::{Flat, FlatRole, Form, Posted, Sense, Snapshot, Var, View};

/// A defined variable passes blame on to at most this many written ones.
const MOST_SOURCES: usize = 4;

/// At most this many permutations are searched for a value with few places.
const MOST_PERMUTATIONS: usize = 128;

/// The variables to branch on come in stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Answers,
    /// Answers in no constraint. They only multiply a count.
    Free,
    /// Everything else, of which one completion is enough.
    Completion,
}

pub(super) struct Shape {
    /// Stage by stage.
    pub vars: Vec<Var>,
    /// Where the first two stages end.
    pub ends: [usize; 2],
    /// How much each variable matters, before any failure has shown it.
    pub stakes: Vec<f32>,
    /// Above 0 if the objective gains by a high value, below if by a low one.
    pub leanings: Vec<i8>,
    /// The `all_different`s in which every value has to be used.
    pub permutations: Vec<BitCoding>,
    written: usize,
    /// For each variable after the written ones, those that it is defined by, if they are few.
    sources: Vec<SmallVec<[Var; MOST_SOURCES]>>,
}

impl Shape {
    /// With `keeps_order`, free answers stay in their places among the others.
    pub(super) fn new(flat: &Flat, keeps_order: bool) -> Self {
        let mut degrees = vec![0_u32; flat.variables.len()];
        flat.each_use(|var| degrees[var.index()] += 1);
        let stage = |var: Var| match (flat.role(var), degrees[var.index()]) {
            _ if flat.value(var).is_some() => None,
            (FlatRole::Answer, 0) if !keeps_order => Some(Stage::Free),
            (FlatRole::Answer, _) => Some(Stage::Answers),
            (_, 0) => None,
            _ => Some(Stage::Completion),
        };
        let mut vars = Vec::new();
        let [answers, free, _] = [Stage::Answers, Stage::Free, Stage::Completion].map(|wanted| {
            vars.extend(flat.vars().filter(|&var| stage(var) == Some(wanted)));
            vars.len()
        });
        let permutations = flat
            .constraints
            .iter()
            .filter_map(|posted| as_permutation(flat, posted))
            .take(MOST_PERMUTATIONS)
            .collect();
        let (leanings, sources) = (leanings(flat), sources(flat));
        let stakes = stakes(flat, &degrees);
        Self {
            vars,
            ends: [answers, free],
            stakes,
            leanings,
            permutations,
            written: flat.written,
            sources,
        }
    }

    /// The stage of the variable at this place in `vars`, and where that stage ends.
    #[inline]
    pub(super) fn stage(&self, at: usize) -> (Stage, usize) {
        match self.ends {
            [end, _] if at < end => (Stage::Answers, end),
            [_, end] if at < end => (Stage::Free, end),
            _ => (Stage::Completion, self.vars.len()),
        }
    }

    /// Whether some defined variables have to use every value. Reasoning on those values is then
    /// worth more than the speed of doing without the variables.
    pub(super) fn places_defined_values(&self) -> bool {
        let lenses = self.permutations.iter().flat_map(|all| &all.lenses);
        lenses.filter_map(|lens| lens.view.var()).any(|var| var.index() >= self.written)
    }

    /// A variable, and the written ones that define it.
    pub(super) fn sources(&self, var: Var) -> impl Iterator<Item = Var> {
        let sources = var.index().checked_sub(self.written).map(|at| &self.sources[at]);
        sources.into_iter().flatten().copied().chain([var])
    }
}

/// Each use counts 1, but in a sum a term counts by its part of the sum's range. A small term
/// changes little, and is best left to be worked out last.
fn stakes(flat: &Flat, degrees: &[u32]) -> Vec<f32> {
    let mut stakes: Vec<f32> = degrees.iter().map(|&degree| 1.0 + degree as f32).collect();
    for posted in &flat.constraints {
        let Form::Sum { scales, .. } = posted.constraint.form() else { continue };
        let sizes = || scales.iter().map(|scale| scale.unsigned_abs() as f32);
        let mean = sizes().sum::<f32>() / scales.len() as f32;
        for (view, size) in posted.scope.iter().zip(sizes()) {
            view.var().into_iter().for_each(|var| stakes[var.index()] += size / mean - 1.0);
        }
    }
    stakes
}

fn as_permutation(flat: &Flat, posted: &Posted) -> Option<BitCoding> {
    if posted.certain_form() != Form::AllDifferent || posted.scope.len() <= 3 {
        return None;
    }
    let can_branch =
        |var: Var| flat.role(var) != FlatRole::Helper && flat.max(var).abs_diff(flat.min(var)) < 64;
    let coding = posted
        .scope
        .iter()
        .filter_map(View::var)
        .all(can_branch)
        .then(|| BitCoding::new(&posted.scope, flat))
        .flatten()?;
    let values = coding.lenses.iter().fold(0, |all, lens| all | lens.root);
    (values.count_ones() as usize == posted.scope.len()).then_some(coding)
}

/// A defined variable is made after all that it depends on, and is last in its definition's scope.
fn sources(flat: &Flat) -> Vec<SmallVec<[Var; MOST_SOURCES]>> {
    let mut all = vec![SmallVec::<[Var; MOST_SOURCES]>::new(); flat.variables.len() - flat.written];
    for posted in flat.constraints.iter().filter(|posted| posted.scope.len() <= MOST_SOURCES + 1) {
        let vars = || posted.scope.iter().filter_map(View::var);
        let Some(defined) = posted.guard.map(|guard| guard.var).or(vars().next_back()) else {
            continue;
        };
        let Some(at) = defined.index().checked_sub(flat.written).filter(|&at| all[at].is_empty())
        else {
            continue;
        };
        let mut own = SmallVec::new();
        for var in vars().filter(|&var| var != defined) {
            match var.index().checked_sub(flat.written) {
                Some(inner) => own.extend_from_slice(&all[inner]),
                None => own.push(var),
            }
        }
        own.truncate(MOST_SOURCES);
        all[at] = own;
    }
    all
}

/// Follows the objective back through the sums that define it.
fn leanings(flat: &Flat) -> Vec<i8> {
    let mut leanings = vec![0; flat.variables.len()];
    let Some(objective) = &flat.objective else { return leanings };
    let slope = |view: &View| {
        view.var()
            .map(|var| (var.index(), view.at(flat.max(var)).cmp(&view.at(flat.min(var))) as i8))
    };
    if let Some((var, slope)) = slope(&objective.value) {
        leanings[var] = if objective.sense == Sense::Maximize { slope } else { -slope };
    }
    for posted in flat.constraints.iter().rev() {
        let Form::Sum { scales, least, most } = posted.certain_form() else {
            continue;
        };
        let terms = || {
            let terms = scales.iter().zip(&posted.scope);
            terms.filter_map(|(scale, view)| {
                slope(view).map(|(var, slope)| (var, slope * scale.signum() as i8))
            })
        };
        let mut leaning = terms().filter(|&(var, _)| leanings[var] != 0);
        // A sum that only has a limit counts if it has the objective itself: it then gives the prices.
        if let (Some((total, sign)), None) = (leaning.next(), leaning.next())
            && (least == most || Some(Var(total as u32)) == objective.value.var())
        {
            let gain = -leanings[total] * sign;
            terms()
                .filter(|&(var, _)| var != total)
                .for_each(|(var, sign)| leanings[var] = gain * sign);
        }
    }
    leanings
}
