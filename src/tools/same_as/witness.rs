//! Rules that hold for some values of their helpers.
//!
//! A *witness* (a Skolem function) gives each helper as an expression over the other model's variables. If the rules
//! hold under it, they hold for some values. So a witness may be any guess: a good one ends the
//! proof at once, and a bad one only costs time.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::{Pairing, clamp};
use super::premises::Premises;
use crate::base::UnionFind;
use crate::model::{Comparison, Expr, Exprs, Model, Node, Overflow, Role, Var};
use crate::tools::graft::Graft;

/// A helper with no equation takes the first value that suits its rules, if it has at most this many.
const MOST_TRIED: u64 = 64;

/// A connected component of the rules, where two are joined if they share a helper.
#[derive(Default)]
pub(super) struct Component {
    conditions: Vec<Expr>,
    /// The helpers in each condition.
    helpers_in: Vec<Vec<Var>>,
    /// Each helper, in order of declaration, and the conditions that it is in.
    helpers: IndexMap<Var, Vec<usize>>,
    pub answers: IndexSet<Var>,
}

/// A model's conditions without helpers, and its components.
pub(super) fn components_of(model: &Model) -> (Vec<Expr>, Vec<Component>) {
    let is_helper = |var: &Var| model.variables[var.index()].role == Role::Helper;
    let mut joined = UnionFind::new(model.variables.len());
    let (mut plain, mut tied) = (Vec::new(), Vec::new());
    for (condition, _) in model.conjuncts() {
        let (helpers, answers): (Vec<Var>, Vec<Var>) =
            model.exprs.variables(condition).into_iter().partition(is_helper);
        for pair in helpers.windows(2) {
            joined.union(pair[0].0, pair[1].0);
        }
        if helpers.is_empty() {
            plain.push(condition)
        } else {
            tied.push((condition, helpers, answers))
        }
    }
    let mut components: IndexMap<u32, Component> = IndexMap::new();
    for (condition, helpers, answers) in tied {
        let component = components.entry(joined.find(helpers[0].0)).or_default();
        helpers.iter().for_each(|&it| {
            component.helpers.entry(it).or_default().push(component.conditions.len())
        });
        component.conditions.push(condition);
        component.helpers_in.push(helpers);
        component.answers.extend(answers);
    }
    components.values_mut().for_each(|component| component.helpers.sort_keys());
    (plain, components.into_values().collect())
}

impl Component {
    /// That its rules hold with the helpers as in an assignment of their own model.
    pub(super) fn under(
        &self,
        assignment: &[i64],
        model: &Model,
        graft: &mut Graft,
        images: &[Expr],
    ) -> Result<Expr, Overflow> {
        let mut images = images.to_vec();
        for helper in self.helpers.keys() {
            images[helper.index()] = graft.model.exprs.constant(assignment[helper.index()]);
        }
        let conditions = graft.copy(&model.exprs, &self.conditions, &images)?;
        Ok(graft.model.exprs.all(conditions))
    }

    /// What is left to prove of its rules with the helpers as they seem to be defined, and with
    /// the helpers as their namesakes. The shorter list comes first.
    pub(super) fn guess(
        &self,
        pairing: &Pairing,
        graft: &mut Graft,
        own: &[Expr],
        images: &[Expr],
        premises: &Premises,
    ) -> Result<Vec<Vec<Expr>>, Overflow> {
        let mut guesser = Guesser { model: pairing.to, graft, images: images.to_vec() };
        // A guess that overflows is only a bad guess.
        let _ = guesser.define_all(self);
        let (mut witnesses, mut ways) = (vec![guesser.images], Vec::new());
        if self.helpers.keys().any(|&helper| pairing.namesake(helper).is_some()) {
            let mut images = images.to_vec();
            for (&helper, namesake) in
                self.helpers.keys().filter_map(|it| Some((it, pairing.namesake(*it)?)))
            {
                images[helper.index()] =
                    pairing.image(&mut graft.model.exprs, own, helper, namesake)?.0;
            }
            witnesses.push(images);
        }
        for images in witnesses {
            let mut conditions = graft.copy(&pairing.to.exprs, &self.conditions, &images)?;
            let exprs = &mut graft.model.exprs;
            for helper in self.helpers.keys() {
                let (min, max) = pairing.to.variables[helper.index()].domain.bounds();
                let (min, max, image) =
                    (exprs.constant(min), exprs.constant(max), images[helper.index()]);
                conditions.extend(
                    [(min, image), (image, max)]
                        .map(|(a, b)| exprs.compare(Comparison::AtMost, a, b)),
                );
            }
            ways.push(premises.doubtful(exprs, conditions));
        }
        ways.sort_by_key(Vec::len);
        Ok(ways)
    }
}

struct Guesser<'a> {
    model: &'a Model,
    graft: &'a mut Graft,
    /// A helper that is not yet defined has its least value.
    images: Vec<Expr>,
}

impl Guesser<'_> {
    fn copy(&mut self, exprs: &[Expr]) -> Result<Vec<Expr>, Overflow> {
        self.graft.copy(&self.model.exprs, exprs, &self.images)
    }

    fn exprs(&mut self) -> &mut Exprs {
        &mut self.graft.model.exprs
    }

    /// Follows equations wherever one has a single helper left, and else takes the next declared.
    fn define_all(&mut self, component: &Component) -> Result<(), Overflow> {
        let mut undefined: Vec<usize> = component.helpers_in.iter().map(Vec::len).collect();
        let mut ready: Vec<usize> = (0..undefined.len()).filter(|&it| undefined[it] == 1).collect();
        let mut defined: FxHashSet<Var> = FxHashSet::default();
        let mut indexed = self.indexed(component)?;
        // Sums have a meaning for values past the domains, and stay sums if they are let pass.
        let exprs = &self.model.exprs;
        let is_sum = |expr: Expr| {
            matches!(
                exprs.node(expr),
                Node::Const(_) | Node::Var(_) | Node::Linear { .. } | Node::Compare(..)
            )
        };
        let is_linear = exprs.under(component.conditions.iter().copied()).into_iter().all(is_sum)
            && component.conditions.iter().all(|&it| matches!(exprs.node(it), Node::Compare(..)));
        let mut declared = component.helpers.keys().copied();
        loop {
            let is_open = |helper: &Var| !defined.contains(helper);
            let (helper, image) = if let Some(at) = ready.pop() {
                let Some(helper) = component.helpers_in[at].iter().copied().find(is_open) else {
                    continue;
                };
                let Some(image) = self.solve(component.conditions[at], helper)? else { continue };
                (helper, image)
            } else if let Some(helper) = declared.find(is_open) {
                let own = component.helpers[&helper].iter().filter(|&&it| undefined[it] == 1);
                let own: Vec<Expr> = own.map(|&it| component.conditions[it]).collect();
                match indexed.remove(&helper) {
                    Some(image) => (helper, image),
                    None => (helper, self.first_that_suits(helper, &own)?),
                }
            } else {
                return Ok(());
            };
            let bounds = self.model.variables[helper.index()].domain.bounds();
            self.images[helper.index()] =
                if is_linear { image } else { clamp(self.exprs(), image, bounds) };
            defined.insert(helper);
            for &at in &component.helpers[&helper] {
                undefined[at] -= 1;
                ready.extend((undefined[at] == 1).then_some(at));
            }
        }
    }

    /// The value that makes an equation hold, if the helper is a plain term of it.
    fn solve(&mut self, equation: Expr, helper: Var) -> Result<Option<Expr>, Overflow> {
        let exprs = &self.model.exprs;
        let Node::Compare(Comparison::Equal, left, right) = *exprs.node(equation) else {
            return Ok(None);
        };
        let is_helper = |term: Expr| *exprs.node(term) == Node::Var(helper);
        let scale = |side: Expr| match exprs.node(side) {
            Node::Linear { terms, .. } => {
                terms.iter().find(|it| is_helper(it.1)).map_or(0, |it| it.0)
            }
            _ => i64::from(is_helper(side)),
        };
        let Some(sign @ (1 | -1)) = scale(left).checked_sub(scale(right)) else { return Ok(None) };
        let (sides, least) = (self.copy(&[left, right])?, self.images[helper.index()]);
        self.exprs().linear([(1, least), (-sign, sides[0]), (sign, sides[1])], 0).map(Some)
    }

    fn first_that_suits(&mut self, helper: Var, conditions: &[Expr]) -> Result<Expr, Overflow> {
        let domain = &self.model.variables[helper.index()].domain;
        let ((min, max), mut image) = (domain.bounds(), self.images[helper.index()]);
        if domain.size() <= MOST_TRIED {
            for code in (min..=max).rev() {
                let code = self.exprs().constant(code);
                self.images[helper.index()] = code;
                let conditions = self.copy(conditions)?;
                let suits = self.exprs().all(conditions);
                image = self.exprs().if_then_else(suits, code, image);
            }
        }
        Ok(image)
    }

    /// What equations such as `inverse[x] == i` say of the helpers that an unknown picks among.
    fn indexed(&mut self, component: &Component) -> Result<FxHashMap<Var, Expr>, Overflow> {
        let (exprs, mut images) = (&self.model.exprs, FxHashMap::default());
        for &condition in &component.conditions {
            let Node::Compare(Comparison::Equal, a, b) = *exprs.node(condition) else { continue };
            for (picked, value) in [(a, b), (b, a)] {
                let Node::Element { index, first, options } = exprs.node(picked) else { continue };
                let copies = self.copy(&[*index, value])?;
                for (at, &option) in (*first..).zip(options) {
                    if let Node::Var(helper) = *exprs.node(option)
                        && component.helpers.contains_key(&helper)
                    {
                        let at = self.exprs().constant(at);
                        let is_picked = self.exprs().compare(Comparison::Equal, copies[0], at);
                        let image = images.entry(helper).or_insert(self.images[helper.index()]);
                        *image = self.exprs().if_then_else(is_picked, copies[1], *image);
                    }
                }
            }
        }
        Ok(images)
    }
}
