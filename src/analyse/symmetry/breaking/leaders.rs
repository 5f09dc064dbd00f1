//! Lex-leader constraints for the symmetries of the rules that also keep the objective.
//!
//! A solution is a row of bits, one for each literal. Of each class the greatest such row meets every
//! constraint here, so any number of them can be cut short or left out.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Found;
use crate::analyse::Probe;
use crate::analyse::symmetry::literals::Literals;
use crate::constraints::lex_less::LexLess;
use crate::model::{Comparison, Expr, Flat, Model, Node, Support, View};

/// Two rows are compared on at most this many literals.
const LONGEST: usize = 64;

impl Found {
    /// Adds to the flat form of the model, and says whether it added anything.
    pub(crate) fn keep_leaders(&self, model: &Model, flat: &mut Flat) -> bool {
        let (literals, mut symmetries) =
            (&self.literals, self.symmetries.iter().collect::<Vec<_>>());
        if let Some(objective) = &model.objective {
            let mut shapes = Shapes::new(model, literals, objective.value);
            let own = shapes.of_objective(&(0..literals.len() as u32).collect::<Vec<u32>>());
            symmetries.retain(|images| own.is_some() && shapes.of_objective(images) == own);
        }
        let (count, rule) = (flat.constraints.len(), model.rules.len().saturating_sub(1) as u32);
        for images in symmetries {
            let fact = |literal: u32| View::from(self.fact(literal, flat));
            // A pair that was compared the other way round is equal by then, and so is a variable's last.
            let is_telling = |&own: &u32| {
                let image = images[own as usize];
                (image > own || image < own && images[image as usize] != own)
                    && literals.siblings(own).end != own + 1
            };
            let places: Vec<u32> =
                (0..literals.answers as u32).filter(is_telling).take(LONGEST).collect();
            let scope = places
                .iter()
                .map(|&own| fact(images[own as usize]))
                .chain(places.iter().map(|&own| fact(own)));
            let scope: Vec<View> = scope.collect();
            if !scope.is_empty() {
                flat.post(LexLess { length: places.len(), allows_equal: true }, scope, rule);
            }
        }
        flat.constraints.len() > count
    }
}

/// An expression, up to the order of operands that have none.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    /// The expression itself if it is known only by name, or else what kind of node it is.
    head: Result<std::mem::Discriminant<Node>, Expr>,
    detail: i64,
    operands: Vec<(i64, usize)>,
    /// For a function of one variable, or those among the terms of a sum: what each literal adds.
    weights: Vec<(u32, i128)>,
}

/// Numbers shapes, so that two expressions with one number have one value.
struct Shapes<'a> {
    model: &'a Model,
    order: Vec<Expr>,
    /// The value at each literal, for each expression over one variable that is needed.
    tables: FxHashMap<Expr, Vec<(u32, i64)>>,
    known: IndexSet<Shape, FxBuildHasher>,
}

impl<'a> Shapes<'a> {
    fn new(model: &'a Model, literals: &Literals, objective: Expr) -> Self {
        let (exprs, mut probe, mut tables) =
            (&model.exprs, Probe::new(model), FxHashMap::default());
        let order = exprs.under([objective]);
        for &expr in &order {
            if let Support::One(var) = exprs.support(expr) {
                let value = |it: u32| (it, probe.value(expr, &[literals.meaning(it)]));
                tables.insert(expr, literals.of(var).map(value).collect());
            }
        }
        Self { model, order, tables, known: IndexSet::default() }
    }

    /// The objective's shape once the literals have moved. `None` if it has a part that is not read.
    fn of_objective(&mut self, images: &[u32]) -> Option<usize> {
        let mut numbers: FxHashMap<Expr, usize> = FxHashMap::default();
        for &expr in &self.order {
            let node = self.model.exprs.node(expr);
            let mut shape = Shape {
                head: Ok(std::mem::discriminant(node)),
                detail: 0,
                operands: vec![],
                weights: vec![],
            };
            let moved = |expr: Expr, scale: i64| {
                let table = self.tables.get(&expr).filter(|table| !table.is_empty())?;
                Some(table.iter().map(move |&(it, value)| {
                    (images[it as usize], i128::from(scale) * i128::from(value))
                }))
            };
            let mut operands = Vec::new();
            node.for_each_operand(|operand| operands.push((operands.len() as i64, operand)));
            match (moved(expr, 1), node) {
                (Some(weights), _) => {
                    (shape.head, shape.weights, operands) =
                        (Err(Expr::FALSE), weights.collect(), vec![])
                }
                // These are the same in every solution.
                _ if matches!(self.model.exprs.support(expr), Support::None | Support::One(_)) => {
                    (shape.head, operands) = (Err(expr), vec![]);
                }
                (_, Node::Linear { terms, offset }) => {
                    (shape.detail, operands) = (*offset, terms.to_vec());
                    operands.retain(|&(scale, term)| {
                        moved(term, scale).map(|it| shape.weights.extend(it)).is_none()
                    });
                }
                (
                    _,
                    Node::Min(_)
                    | Node::Max(_)
                    | Node::All(_)
                    | Node::Any(_)
                    | Node::Abs(_)
                    | Node::Not(_),
                ) => {
                    operands.iter_mut().for_each(|operand| operand.0 = 0);
                }
                (_, Node::Compare(comparison, ..)) => {
                    shape.detail = *comparison as i64;
                    operands[1].0 =
                        matches!(comparison, Comparison::Less | Comparison::AtMost).into();
                }
                (_, Node::Arithmetic(operation, ..)) => shape.detail = *operation as i64,
                (_, Node::Element { first, .. }) => shape.detail = *first,
                (_, Node::RegionSum(_)) => return None,
                _ => shape.head = Err(expr),
            }
            shape.operands =
                operands.into_iter().map(|(key, operand)| (key, numbers[&operand])).collect();
            shape.operands.sort_unstable();
            shape.weights.retain(|&(_, weight)| weight != 0);
            shape.weights.sort_unstable();
            numbers.insert(expr, self.known.insert_full(shape).0);
        }
        numbers.get(self.order.last()?).copied()
    }
}
