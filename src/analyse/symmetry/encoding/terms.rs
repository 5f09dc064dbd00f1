//! Expressions as gates: one for each way in which an expression can get a value.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Encoder;
use super::circuit::{Gate, Kind};
use crate::analyse::deeper;
use crate::analyse::symmetry::Unsettled;
use crate::model::{Arithmetic, Comparison, Expr, Node, Support, Var};

/// The cases of an expression, each a value and a gate. In a solution exactly one gate is true.
pub(super) type Term = Rc<[(i64, Gate)]>;

/// A function of two variables with at most this many combinations has a case for each.
const MOST_PAIRS: u64 = 1 << 12;
/// An equality has, if it has at most this many, since then its being false may be as simple.
const MOST_PAIRS_COMPARED: u64 = 16;
/// What a case costs, in steps of work.
const CASE_COST: u64 = 32;

/// Hears of a combination of literals and an expression's value for it, and says whether to go on.
type Visit<'v, 'a> = dyn FnMut(&mut Encoder<'a>, &[Gate], i64) -> bool + 'v;

impl<'a> Encoder<'a> {
    pub(super) fn term(&mut self, expr: Expr) -> Result<Term, Unsettled> {
        if let Some(term) = self.terms.get(&expr) {
            return Ok(term.clone());
        }
        let term: Term = deeper(|| self.cases(expr))?.into();
        self.spend(CASE_COST * term.len() as u64)?;
        self.terms.insert(expr, term.clone());
        Ok(term)
    }

    /// One case for each value, in increasing order.
    pub(super) fn values(&mut self, expr: Expr) -> Result<Vec<(i64, Gate)>, Unsettled> {
        let mut cases = self.term(expr)?.to_vec();
        self.spend(CASE_COST * cases.len() as u64)?;
        cases.sort_unstable();
        Ok(match cases[..] {
            [(first, _), .., (last, _)] | [(first @ last, _)] if first == last => {
                vec![(first, self.circuit.constant(true))]
            }
            _ => {
                let alike = cases.chunk_by(|a, b| a.0 == b.0);
                alike.map(|all| (all[0].0, self.circuit.or(all.iter().map(|it| it.1)))).collect()
            }
        })
    }

    /// The gates for a condition's being false, and true.
    pub(super) fn rails(&mut self, condition: Expr) -> Result<[Gate; 2], Unsettled> {
        let mut rails = [self.circuit.constant(false); 2];
        for (value, gate) in self.values(condition)? {
            rails[usize::from(value != 0)] = gate;
        }
        Ok(rails)
    }

    pub(super) fn combinations(&self, vars: &[Var]) -> u64 {
        vars.iter().map(|&var| self.literals.of(var).len() as u64).fold(1, u64::saturating_mul)
    }

    /// Visits each combination of the variables under `expr` that has no known conflict. Says
    /// whether it came to the end.
    pub(super) fn tabulate(
        &mut self,
        expr: Expr,
        vars: &[Var],
        visit: &mut Visit<'_, 'a>,
    ) -> Result<bool, Unsettled> {
        let order = self.exprs.under([expr]);
        self.spend(10 * order.len() as u64)?;
        let mut chosen: Vec<Gate> = Vec::new();
        // The literals that are yet to be tried for each variable in `chosen`, and for the next.
        let mut untried = vec![vars.first().map_or(0..0, |&var| self.literals.of(var))];
        loop {
            if chosen.len() == vars.len() {
                self.spend(2 * order.len() as u64)?;
                self.evaluation.run_only(&self.exprs, &order, &self.assignment);
                if !visit(self, &chosen, self.evaluation.value(expr)) {
                    return Ok(false);
                }
            }
            let literal = loop {
                let Some(literals) = untried.last_mut() else { return Ok(true) };
                match literals.find(|&literal| !self.conflicts_with(literal, &chosen)) {
                    Some(literal) => break literal,
                    None => _ = (untried.pop(), chosen.pop()),
                }
            };
            let (var, code) = self.literals.meaning(literal);
            self.assignment[var.index()] = code;
            chosen.push(literal);
            untried.push(vars.get(chosen.len()).map_or(0..0, |&var| self.literals.of(var)));
        }
    }

    fn cases(&mut self, expr: Expr) -> Result<Vec<(i64, Gate)>, Unsettled> {
        let node = self.exprs.node(expr).clone();
        let most_pairs = match node {
            Node::Compare(Comparison::Equal | Comparison::Unequal, ..) => MOST_PAIRS_COMPARED,
            _ => MOST_PAIRS.min(self.most_tabulated),
        };
        let vars = match self.support(expr) {
            Support::None => Some(Vec::new()),
            Support::One(var) => Some(vec![var]),
            Support::Two(a, b) => (self.combinations(&[a, b]) <= most_pairs).then(|| vec![a, b]),
            Support::Many => None,
        };
        let mut cases = Vec::new();
        if let Some(vars) = vars {
            self.tabulate(expr, &vars, &mut |encoder, literals, value| {
                cases.push((value, encoder.circuit.and(literals.iter().copied())));
                true
            })?;
            return Ok(cases);
        }
        let mapped = |term: Term, map: &dyn Fn(i64) -> Option<i64>| -> Vec<(i64, Gate)> {
            term.iter().filter_map(|&(value, gate)| Some((map(value)?, gate))).collect()
        };
        let rails = match node {
            Node::Const(_) | Node::Var(_) => unreachable!("these have at most one variable"),
            Node::Linear { .. } => return self.sum_cases(expr),
            Node::Abs(inner) => return Ok(mapped(self.term(inner)?, &i64::checked_abs)),
            Node::Not(inner) => return Ok(mapped(self.term(inner)?, &|value| Some(1 - value))),
            Node::Lookup { index, first, table } => {
                let entry = |at: i64| table.get(usize::try_from(at - first).ok()?).copied();
                return Ok(mapped(self.term(index)?, &entry));
            }
            Node::Element { index, first, options } => {
                for (at, picks) in self.values(index)? {
                    let Some(&option) = options.get((at - first) as usize) else { continue };
                    for (value, gate) in self.values(option)? {
                        cases.push((value, self.circuit.and([picks, gate])));
                    }
                }
                return Ok(cases);
            }
            Node::Arithmetic(operation, a, b) => {
                let factors = self.operands(expr)?;
                return match operation == Arithmetic::Product && factors.len() > 2 {
                    true => self.product_cases(&factors),
                    false => {
                        self.combined(&[a, b], &|values| operation.apply(values[0], values[1]))
                    }
                };
            }
            Node::Min(_) | Node::Max(_) => {
                return self.extreme_cases(expr, matches!(node, Node::Max(_)));
            }
            Node::RegionSum(sum) => return self.region_cases(&sum, self.exprs.bounds(expr)),
            Node::All(_) | Node::Any(_) => {
                let parts = self.operands(expr)?.into_iter().map(|part| self.rails(part));
                let parts = parts.collect::<Result<Vec<[Gate; 2]>, _>>()?;
                [0, 1].map(|truth| match (truth == 1) == matches!(node, Node::All(_)) {
                    true => self.circuit.and(parts.iter().map(|rails| rails[truth])),
                    false => self.circuit.or(parts.iter().map(|rails| rails[truth])),
                })
            }
            Node::Compare(comparison, a, b) => self.comparison(comparison, a, b)?,
            Node::Holds(constraint, scope) => match self.rewritten(expr) {
                Some(same) => self.rails(same)?,
                None => {
                    let holds = self.call(&constraint, scope)?;
                    [self.circuit.not(holds), holds]
                }
            },
        };
        Ok((0..).zip(rails).filter(|&(_, gate)| gate != self.circuit.constant(false)).collect())
    }

    /// The operands of an associative operation, however it is bracketed.
    fn operands(&mut self, expr: Expr) -> Result<Vec<Expr>, Unsettled> {
        let (mut operands, mut waiting) = (Vec::new(), vec![expr]);
        while let Some(next) = waiting.pop() {
            self.spend(10)?;
            let is_same = match (self.exprs.node(expr), self.exprs.node(next)) {
                (Node::Arithmetic(a, ..), Node::Arithmetic(b, ..)) => {
                    [*a, *b] == [Arithmetic::Product; 2]
                }
                (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
            };
            match is_same && !self.is_unary(next) {
                true => self.exprs.node(next).for_each_operand(|operand| waiting.push(operand)),
                false => operands.push(next),
            }
        }
        Ok(operands)
    }

    /// A case for each combination of the operands' values.
    pub(super) fn combined(
        &mut self,
        operands: &[Expr],
        apply: &dyn Fn(&[i64]) -> Option<i64>,
    ) -> Result<Vec<(i64, Gate)>, Unsettled> {
        let terms = self.all_values(operands)?;
        let count = terms.iter().map(|term| term.len() as u64).fold(1, u64::saturating_mul);
        self.spend(count.saturating_mul(CASE_COST))?;
        let (mut cases, mut values, mut gates) = (Vec::new(), Vec::new(), Vec::new());
        for mut number in 0..count as usize {
            for term in &terms {
                values.push(term[number % term.len()].0);
                gates.push(term[number % term.len()].1);
                number /= term.len();
            }
            cases.extend(
                apply(&values).map(|value| (value, self.circuit.and(gates.iter().copied()))),
            );
            values.clear();
            gates.clear();
            self.spend(0)?;
        }
        Ok(cases)
    }

    pub(super) fn all_values(
        &mut self,
        exprs: &[Expr],
    ) -> Result<Vec<Vec<(i64, Gate)>>, Unsettled> {
        exprs.iter().map(|&expr| self.values(expr)).collect()
    }

    fn product_cases(&mut self, factors: &[Expr]) -> Result<Vec<(i64, Gate)>, Unsettled> {
        let (mut weights, mut products) = (BTreeMap::<Gate, i128>::new(), BTreeSet::from([1_i64]));
        for term in self.all_values(factors)? {
            self.spend(2 * CASE_COST * (term.len() * products.len()) as u64)?;
            // One factor that is 0 may follow others whose product does not fit.
            let times =
                |so_far: i64| term.iter().map(move |(value, _)| so_far.saturating_mul(*value));
            products = products.into_iter().flat_map(times).collect();
            for (value, gate) in term {
                let weight = weights.entry(gate).or_insert(1);
                *weight = weight.saturating_mul(value.into());
            }
        }
        let product = self.circuit.weighted(Kind::Product, &Vec::from_iter(weights));
        let case = |value: i64| {
            (value, self.circuit.gate(Kind::Within(value.into(), value.into()), [product]))
        };
        Ok(products.into_iter().map(case).collect())
    }

    /// Goes through the values from the best: the result is the first that some operand has.
    fn extreme_cases(&mut self, expr: Expr, is_max: bool) -> Result<Vec<(i64, Gate)>, Unsettled> {
        let operands = self.operands(expr)?;
        // Taking `!value` reverses the order.
        let rank = |value: i64| if is_max { !value } else { value };
        let terms = self.all_values(&operands)?;
        let worst = terms.iter().filter_map(|term| term.iter().map(|it| rank(it.0)).max()).min();
        let mut all: Vec<(i64, Gate)> = terms.concat();
        all.sort_unstable_by_key(|&(value, _)| rank(value));
        let (mut cases, mut has_better) = (Vec::new(), self.circuit.constant(false));
        for alike in all.chunk_by(|a, b| a.0 == b.0) {
            let (value, lacks_better) = (alike[0].0, self.circuit.not(has_better));
            if Some(rank(value)) == worst {
                cases.push((value, lacks_better));
                break;
            }
            has_better = self.circuit.or(alike.iter().map(|it| it.1).chain([has_better]));
            cases.push((value, self.circuit.and([has_better, lacks_better])));
        }
        Ok(cases)
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        a: Expr,
        b: Expr,
    ) -> Result<[Gate; 2], Unsettled> {
        if !self.is_matched(comparison, a, b) {
            return self.sum_rails(comparison, a, b);
        }
        let (own, others) = (self.values(a)?, BTreeMap::from_iter(self.values(b)?));
        let both = own.into_iter().filter_map(|(value, gate)| Some([gate, *others.get(&value)?]));
        let matches: Vec<Gate> = both.map(|both| self.circuit.and(both)).collect();
        let equal = self.circuit.or(matches);
        let unequal = self.circuit.not(equal);
        Ok(if comparison == Comparison::Equal { [unequal, equal] } else { [equal, unequal] })
    }

    /// Whether a comparison only asks if two values match, which any renaming of them would keep.
    pub(super) fn is_matched(&mut self, comparison: Comparison, a: Expr, b: Expr) -> bool {
        let mut is_sum = |side: Expr| {
            matches!(self.exprs.node(side), Node::Linear { .. }) && !self.is_unary(side)
        };
        matches!(comparison, Comparison::Equal | Comparison::Unequal) && !is_sum(a) && !is_sum(b)
    }
}
