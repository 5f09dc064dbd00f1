//! Counting a solution's whole class at once, by lex-leader constraints.
//!
//! The *leader* of a class is its least solution, comparing the variables in the order of a base.
//! Constraints that every leader meets prune most of the others, and each leader that is left
//! counts as many times as its class has members.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::automorphism::{Group, Permutation, Work};
use super::encoding::{Encoded, Reach, encode};
use super::literals::Literals;
use crate::constraints::linear::Linear;
use crate::constraints::table::Table;
use crate::model::{Flat, Model, Posted, SharedConstraint, Snapshot, Var, View};

/// Each solution is compared with all its images, so a larger group gives way to a subgroup.
const LARGEST_GROUP: usize = 1024;
/// So does one whose elements, written out, would move more literals than this.
const MOST_IMAGES: usize = 1 << 20;
/// A variable is compared with at most this many others.
const MOST_COMPARED: usize = 32;
/// The work that drawing the model may take, and finding its group.
const WORK: [u64; 2] = [25_000_000, 4_000_000];

pub(crate) struct LexLeader {
    base: Vec<Var>,
    /// For each symmetry, the code that each variable of the base has in a solution's image.
    images: Vec<Vec<View>>,
}

impl LexLeader {
    /// Adds to a model's flat form, which has the same solutions, rules that every leader meets.
    pub(crate) fn impose(
        model: &Model,
        objective: Option<i64>,
        flat: &mut Flat,
        is_halted: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let [drawing, mut work] = WORK.map(|steps| Work::new(steps, is_halted));
        let Encoded { literals, graph, .. } =
            encode(model, objective, Reach::Variables(flat), drawing).ok()?;
        let mut uses = vec![0_u32; flat.variables.len()];
        flat.each_use(|var| uses[var.index()] += 1);
        // A variable in no rule is never given a value when counting, so it must stay as it is.
        let (vars, free): (Vec<Var>, Vec<Var>) =
            literals.answer_vars().partition(|var| uses[var.index()] > 0);
        let mut fixed: Vec<u32> = free.into_iter().flat_map(|var| literals.of(var)).collect();
        let largest = LARGEST_GROUP.min(MOST_IMAGES / literals.answers.max(1));
        let mut group = graph.automorphisms(&fixed, &mut work);
        while group.order > largest.into() {
            let first_moved = group.generators.iter().filter_map(|it| it.moves().first());
            let points = first_moved.map(|&(point, _)| point);
            fixed.push(points.filter(|&point| (point as usize) < literals.answers).max()?);
            group = graph.automorphisms(&fixed, &mut work);
        }
        let images = images(&literals, &vars, group);
        if images.len() < 2 {
            return None;
        }
        let (order, constraints) = order_base(&vars, &images, &uses, flat);
        flat.constraints.extend(constraints);
        let in_order = |image: &Vec<View>| order.iter().map(|&at| image[at].clone()).collect();
        let base = order.iter().map(|&at| vars[at]).collect();
        Some(Self { base, images: images.iter().map(in_order).collect() })
    }

    pub(crate) fn order(&self) -> usize {
        self.images.len()
    }

    /// The size of a solution's class if it is the leader, and otherwise 0.
    pub(crate) fn weight(&self, d: &impl Snapshot) -> u64 {
        let mut keeping = 0;
        for image in &self.images {
            let mut pairs = self.base.iter().zip(image).map(|(&own, it)| (d.min(own), it.min(d)));
            match pairs.find(|(own, other)| own != other) {
                Some((own, other)) if own > other => return 0,
                Some(_) => {}
                None => keeping += 1,
            }
        }
        self.images.len() as u64 / keeping
    }
}

/// For each element of the group, the code of each of `vars` in a solution's image.
fn images(literals: &Literals, vars: &[Var], mut group: Group) -> Vec<Vec<View>> {
    for generator in &mut group.generators {
        let mut images = generator.images(literals.answers);
        literals.carry_twins(&mut images);
        *generator = Permutation::from_images(&images);
    }
    let elements = group.elements(literals.answers);
    let mut views: FxHashMap<(Var, &[u32]), View> = FxHashMap::default();
    let mut images = Vec::new();
    for element in &elements {
        let view = |&var: &Var| {
            let own = literals.of(var);
            let sources = &element[own.start as usize..own.end as usize];
            views.entry((var, sources)).or_insert_with(|| view(literals, own, sources)).clone()
        };
        images.push(vars.iter().map(view).collect());
    }
    images
}

/// The view that has the code of each of `own` when the matching one of `sources` holds.
fn view(literals: &Literals, own: std::ops::Range<u32>, sources: &[u32]) -> View {
    let code = |literal: u32| literals.meaning(literal).1;
    let mut pairs: Vec<(i64, i64)> =
        sources.iter().zip(own).map(|(&s, o)| (code(s), code(o))).collect();
    pairs.sort_unstable();
    let (var, (first, start)) = (literals.var(sources[0]), pairs[0]);
    let affine = |scale: i64| {
        let offset = start.checked_sub(first.checked_mul(scale)?)?;
        let view = View::Affine { var, scale, offset };
        pairs.iter().all(|&(from, to)| view.at(from) == to).then_some(view)
    };
    affine(1).or_else(|| affine(-1)).unwrap_or_else(|| {
        // A hole repeats the entry before it. The table spans the variable's bounds, as they have not narrowed.
        let steps =
            pairs.windows(2).map(|pair| (pair[0].1, pair[1].0.abs_diff(pair[0].0) as usize));
        let entries = steps.flat_map(|(to, times)| std::iter::repeat_n(to, times));
        let table: Arc<[i64]> = entries.chain(pairs.last().map(|last| last.1)).collect();
        View::Table { var, first, table }
    })
}

/// The base, as places in `vars`, and constraints that its leaders meet.
///
/// Each next variable is the one that `keeping` moves the most. Invariant: on every leader, each
/// image in `keeping` agrees with the leader on the base so far, so it is no less on the next.
fn order_base(
    vars: &[Var],
    images: &[Vec<View>],
    uses: &[u32],
    flat: &Flat,
) -> (Vec<usize>, Vec<Posted>) {
    let (mut base, mut constraints) = (Vec::new(), Vec::new());
    let mut post = |constraint: SharedConstraint, scope: Vec<View>| {
        constraints.push(Posted { constraint, scope, guard: None, rule: 0 });
    };
    let (mut rest, mut keeping): (Vec<usize>, Vec<&Vec<View>>) =
        ((0..vars.len()).collect(), images.iter().collect());
    while keeping.len() > 1 {
        let orbit = |at: usize| -> IndexSet<&View, FxBuildHasher> {
            keeping.iter().map(|image| &image[at]).collect()
        };
        let merit = |&(_, &at): &(usize, &usize)| (orbit(at).len(), uses[vars[at].index()]);
        let best = rest.iter().enumerate().rev().max_by_key(merit);
        let Some((place, &at)) = best.filter(|best| merit(best).0 > 1) else { break };
        let var = vars[at];
        let (own, others): (Vec<&View>, Vec<&View>) =
            orbit(at).into_iter().partition(|view| view.var() == Some(var));
        let is_least = |&code: &i64| own.iter().all(|view| code <= view.at(code));
        let codes: Vec<i64> = flat.codes(var).filter(is_least).collect();
        // Not a cut, which could leave a variable of the base in no open clause.
        if (codes.len() as u64) < flat.size(var) {
            post(
                Table::new(codes.iter().map(|&code| vec![code]).collect()).into(),
                vec![var.into()],
            );
        }
        for other in others.into_iter().take(MOST_COMPARED) {
            let at_most = Linear { scales: vec![1, -1], least: -1 << 80, most: 0 };
            post(at_most.into(), vec![var.into(), other.clone()]);
        }
        keeping.retain(|image| {
            image[at].var() == Some(var) && codes.iter().all(|&code| image[at].at(code) == code)
        });
        base.push(rest.remove(place));
    }
    base.extend(rest);
    (base, constraints)
}
