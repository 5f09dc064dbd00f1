//! Draws a flat model as a coloured graph over its literals.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::analyse::automorphism::ColouredGraph;
use crate::analyse::lower::Obstacle;
use crate::constraints::all_different::AllDifferent;
use crate::constraints::circuit::{Circuit, OneCycle};
use crate::constraints::count::Count;
use crate::constraints::exact_cover::ExactCover;
use crate::constraints::linear::Linear;
use crate::model::{Fact, Flat, FlatRole, Posted, Snapshot, Var, View};

const MOST_EDGES: u64 = 20_000_000;

/// A constraint with at most this many combinations is drawn as its tuples, whatever its kind.
const MOST_TUPLES: u64 = 5_000;

/// What a vertex means. Only vertices that mean the same may change places.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Meaning {
    Literal {
        is_answer: bool,
    },
    /// From so many to so many of the literals beside it are true.
    Between(u32, u32),
    /// One of the tuples beside it is wholly true, or none of them is.
    Tuples {
        are_allowed: bool,
    },
    Tuple,
    /// The weights beside it whose literals are true add up to within these bounds.
    Sum(i128, i128),
    Weight(i128),
    /// A node of a circuit, with the literals that leave it and those that enter it.
    Node,
    Leaving,
    Entering,
    Circuit,
    /// A constraint known only by its address and its fixed terms, and the value of one place in its scope.
    Opaque(String),
    Place(usize, i64),
}

pub(super) struct Drawn {
    pub graph: ColouredGraph,
    /// The answers' literals are this many, and come first.
    pub points: usize,
    pub answers: Vec<(Var, Vec<i64>, u32)>,
}

struct Drawing<'a> {
    flat: &'a Flat,
    /// Each variable's codes and first literal. A fixed one has no literals.
    literals: Vec<(Vec<i64>, u32)>,
    colours: Vec<u32>,
    palette: FxHashMap<Meaning, u32>,
    edges: Vec<(u32, u32)>,
    /// A constraint that is stated twice must not look different from one stated once.
    bounded: rustc_hash::FxHashSet<(u32, u32, Vec<u32>)>,
}

pub(super) fn draw(flat: &Flat) -> Result<Drawn, Obstacle> {
    let literals = vec![Default::default(); flat.variables.len()];
    let mut drawing = Drawing {
        flat,
        literals,
        colours: Vec::new(),
        palette: FxHashMap::default(),
        edges: Vec::new(),
        bounded: Default::default(),
    };
    let (answers, others): (Vec<Var>, Vec<Var>) = flat
        .vars()
        .filter(|&var| flat.size(var) > 1)
        .partition(|&var| flat.role(var) == FlatRole::Answer);
    let mut points = 0;
    for &var in answers.iter().chain(&others) {
        if flat.size(var).saturating_add(drawing.colours.len() as u64) > MOST_EDGES / 4 {
            return Err(Obstacle::of_variable(flat, var));
        }
        let is_answer = flat.role(var) == FlatRole::Answer;
        drawing.literals[var.index()] = (flat.codes(var).collect(), drawing.colours.len() as u32);
        for _ in 0..flat.size(var) {
            drawing.vertex(Meaning::Literal { is_answer }, []);
        }
        points = if is_answer { drawing.colours.len() } else { points };
    }
    for &var in answers.iter().chain(&others) {
        drawing.between(1, 1, drawing.cases(&var.into()).map(|(literal, _)| literal).collect());
    }
    for (index, clause) in flat.clauses.iter().enumerate() {
        drawing.clause(clause);
        drawing.check_size(flat.clauses.rule(index))?;
    }
    for posted in &flat.constraints {
        drawing.constraint(posted);
        drawing.check_size(posted.rule)?;
    }
    let answers = answers
        .into_iter()
        .map(|var| (var, drawing.literals[var.index()].0.clone(), drawing.literals[var.index()].1))
        .collect();
    Ok(Drawn {
        graph: ColouredGraph::new(drawing.colours, points, &drawing.edges),
        points,
        answers,
    })
}

impl Drawing<'_> {
    fn check_size(&self, rule: u32) -> Result<(), Obstacle> {
        if self.edges.len() as u64 <= MOST_EDGES { Ok(()) } else { Err(Obstacle::Rule(rule)) }
    }

    fn vertex(&mut self, meaning: Meaning, beside: impl IntoIterator<Item = u32>) -> u32 {
        let (vertex, fresh) = (self.colours.len() as u32, self.palette.len() as u32);
        self.colours.push(*self.palette.entry(meaning).or_insert(fresh));
        self.edges.extend(beside.into_iter().map(|other| (vertex, other)));
        vertex
    }

    /// A term's literals, and its value under each. A fixed term has none.
    fn cases<'v>(&'v self, view: &'v View) -> impl Iterator<Item = (u32, i64)> + 'v {
        let literals = view.var().map(|var| &self.literals[var.index()]).into_iter();
        literals.flat_map(|(codes, first)| {
            (*first..).zip(codes).map(|(literal, &code)| (literal, view.at(code)))
        })
    }

    fn fixed(&self, view: &View) -> Option<i64> {
        self.cases(view).next().is_none().then(|| view.min(self.flat))
    }

    fn between(&mut self, least: u32, most: u32, mut literals: Vec<u32>) {
        literals.sort_unstable();
        if literals.windows(2).any(|pair| pair[0] == pair[1]) {
            let weights =
                literals.chunk_by(|a, b| a == b).map(|alike| (alike[0], alike.len() as i128));
            self.sum(weights.collect(), least.into(), most.into());
        } else if (least > 0 || literals.len() > most as usize)
            && self.bounded.insert((least, most, literals.clone()))
        {
            self.vertex(Meaning::Between(least, most), literals);
        }
    }

    fn sum(&mut self, weights: Vec<(u32, i128)>, least: i128, most: i128) -> u32 {
        let weights: Vec<u32> = weights
            .into_iter()
            .map(|(literal, weight)| self.vertex(Meaning::Weight(weight), [literal]))
            .collect();
        self.vertex(Meaning::Sum(least, most), weights)
    }

    fn true_cases(&self, scope: &[View]) -> Vec<u32> {
        scope
            .iter()
            .flat_map(|view| self.cases(view))
            .filter(|&(_, value)| value != 0)
            .map(|(literal, _)| literal)
            .collect()
    }

    fn clause(&mut self, facts: &[Fact]) {
        if !facts.iter().any(|&fact| self.flat.is_true(fact)) {
            let mut literals =
                self.true_cases(&facts.iter().map(|&fact| View::from(fact)).collect::<Vec<View>>());
            literals.sort_unstable();
            literals.dedup();
            self.between(1, u32::MAX, literals);
        }
    }

    fn constraint(&mut self, posted: &Posted) {
        let Posted { constraint, scope, guard, .. } = posted;
        let is_certain = match guard.map_or(Some(true), |guard| self.flat.truth(guard)) {
            Some(false) => return,
            truth => truth.is_some(),
        };
        if is_certain && constraint.downcast::<AllDifferent>().is_some() {
            let values = self.by_key(scope, |_, value| vec![value]);
            let least = u32::from(values.len() <= scope.len());
            return self.each_once(values.into_values(), least);
        }
        if let Some(cover) = constraint.downcast::<ExactCover>().filter(|_| is_certain) {
            let held = |part: usize, choice: i64| {
                cover.parts[part].get(choice as usize).and_then(Option::as_deref)
            };
            let mut items = self.by_key(scope, |part, choice| {
                held(part, choice)
                    .map_or(vec![-1], |items| items.iter().map(|&item| item.into()).collect())
            });
            items.remove(&-1).into_iter().for_each(|(strays, _)| self.between(0, 0, strays));
            return self.each_once(items.into_values(), 1);
        }
        if let Some(&Count { least, most }) = constraint.downcast().filter(|_| is_certain) {
            let taken = scope.iter().filter(|view| self.fixed(view) == Some(1)).count() as u32;
            return self.between(
                least.saturating_sub(taken),
                most.saturating_sub(taken),
                self.true_cases(scope),
            );
        }
        if let Some(linear) = constraint.downcast::<Linear>().filter(|_| is_certain) {
            return self.linear(linear, scope);
        }
        let is_circuit = constraint.downcast::<Circuit>().is_some()
            || constraint.downcast::<OneCycle>().is_some();
        let mut vars: Vec<Var> = scope
            .iter()
            .filter_map(View::var)
            .chain(guard.map(|guard| guard.var))
            .filter(|&var| self.flat.size(var) > 1)
            .collect();
        vars.sort_unstable();
        vars.dedup();
        if is_certain && is_circuit && scope.iter().all(|view| self.fixed(view).is_none()) {
            self.circuit(scope);
        } else if vars
            .iter()
            .fold(1, |product: u64, &var| product.saturating_mul(self.flat.size(var)))
            <= MOST_TUPLES
        {
            self.tuples(posted, &vars);
        } else {
            let guard = guard.map_or(View::Constant(1), View::from);
            let fixed: Vec<Option<i64>> =
                scope.iter().chain([&guard]).map(|view| self.fixed(view)).collect();
            let cases = scope
                .iter()
                .chain([&guard])
                .enumerate()
                .flat_map(|(place, view)| self.cases(view).map(move |case| (place, case)));
            let places: Vec<u32> = cases
                .collect::<Vec<_>>()
                .into_iter()
                .map(|(place, (literal, value))| {
                    self.vertex(Meaning::Place(place, value), [literal])
                })
                .collect();
            self.vertex(Meaning::Opaque(format!("{:p} {fixed:?}", &**constraint)), places);
        }
    }

    /// For each key that a term's value gives, the literals that give it and how many fixed terms do.
    fn by_key(
        &self,
        scope: &[View],
        keys: impl Fn(usize, i64) -> Vec<i64>,
    ) -> BTreeMap<i64, (Vec<u32>, u32)> {
        let mut holders: BTreeMap<i64, (Vec<u32>, u32)> = BTreeMap::new();
        for (place, view) in scope.iter().enumerate() {
            self.fixed(view)
                .into_iter()
                .flat_map(|value| keys(place, value))
                .for_each(|key| holders.entry(key).or_default().1 += 1);
            for (literal, value) in self.cases(view) {
                keys(place, value)
                    .into_iter()
                    .for_each(|key| holders.entry(key).or_default().0.push(literal));
            }
        }
        holders
    }

    fn each_once(&mut self, holders: impl Iterator<Item = (Vec<u32>, u32)>, least: u32) {
        holders.for_each(|(literals, taken)| {
            self.between(least.saturating_sub(taken), 1_u32.saturating_sub(taken), literals)
        });
    }

    /// Weights are doubled and centred on each variable's middle, and the sum is drawn with both
    /// signs. So neither a shift of the values nor turning them upside down hides a symmetry.
    fn linear(&mut self, linear: &Linear, scope: &[View]) {
        let (mut centre, mut by_variable): (i128, BTreeMap<Option<Var>, BTreeMap<u32, i128>>) =
            Default::default();
        for (&scale, view) in linear.scales.iter().zip(scope) {
            centre += self.fixed(view).map_or(0, |value| 2 * i128::from(scale) * i128::from(value));
            for (literal, value) in self.cases(view) {
                *by_variable.entry(view.var()).or_default().entry(literal).or_default() +=
                    i128::from(scale) * i128::from(value);
            }
        }
        let (mut weights, mut reach) = (Vec::new(), 0);
        for own in by_variable.values() {
            let (low, high) = own.values().fold((i128::MAX, i128::MIN), |(low, high), &weight| {
                (low.min(weight), high.max(weight))
            });
            weights.extend(own.iter().map(|(&literal, weight)| (literal, 2 * weight - low - high)));
            (centre, reach) = (centre + low + high, reach + high - low);
        }
        let (least, most) =
            ((2 * linear.least - centre).max(-reach), (2 * linear.most - centre).min(reach));
        self.sum(
            weights.iter().map(|&(literal, weight)| (literal, -weight)).collect(),
            -most,
            -least,
        );
        self.sum(weights, least, most);
    }

    fn circuit(&mut self, next: &[View]) {
        let mut entering = self.by_key(next, |_, value| vec![value]);
        let nodes: Vec<u32> = (0..)
            .zip(next)
            .map(|(node, view)| {
                let leaving: Vec<u32> = self.cases(view).map(|(literal, _)| literal).collect();
                let ends = [
                    self.vertex(Meaning::Leaving, leaving),
                    self.vertex(Meaning::Entering, entering.remove(&node).unwrap_or_default().0),
                ];
                self.vertex(Meaning::Node, ends)
            })
            .collect();
        self.vertex(Meaning::Circuit, nodes);
    }

    fn tuples(&mut self, posted: &Posted, vars: &[Var]) {
        let mut sides: [Vec<Vec<u32>>; 2] = Default::default();
        for mut number in 0..vars.iter().map(|&var| self.flat.size(var) as usize).product() {
            let chosen: Vec<(u32, i64)> = vars
                .iter()
                .map(|var| {
                    let (codes, first) = &self.literals[var.index()];
                    let at = number % codes.len();
                    number /= codes.len();
                    (first + at as u32, codes[at])
                })
                .collect();
            let value = |view: &View| {
                view.at(view.var().map_or(0, |var| {
                    vars.binary_search(&var).map_or(self.flat.min(var), |at| chosen[at].1)
                }))
            };
            let values: Vec<i64> = posted.scope.iter().map(value).collect();
            let holds = posted.guard.is_some_and(|guard| value(&guard.into()) == 0)
                || posted.constraint.holds(&values);
            sides[usize::from(holds)]
                .push(chosen.into_iter().map(|(literal, _)| literal).collect());
        }
        let [forbidden, allowed] = sides;
        if vars.len() == 2 {
            // Pair by pair, so that it does not matter how the rules were grouped.
            return forbidden.into_iter().for_each(|pair| self.between(0, 1, pair));
        }
        let are_allowed = allowed.len() < forbidden.len();
        let tuples: Vec<u32> = if are_allowed { allowed } else { forbidden }
            .into_iter()
            .map(|tuple| self.vertex(Meaning::Tuple, tuple))
            .collect();
        self.vertex(Meaning::Tuples { are_allowed }, tuples);
    }
}
