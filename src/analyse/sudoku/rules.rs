//! Reads every rule of a model as candidates of a cell, or as cells that differ.

use rustc_hash::FxHashMap;

use super::{ANY_DIGIT, CELLS, Cells, members};
use crate::analyse::probe::Probe;
use crate::base::Value;
use crate::model::{Comparison, Expr, Form, Model, Node, Support, Var};

/// A domain may be wider than nine values if rules cut it down, but not wider than this.
const WIDEST_DOMAIN: u64 = 64;

/// All that the rules say, by variable.
pub(super) struct Reading {
    pub digits: Vec<Value>,
    pub codes: Vec<[Option<i64>; 9]>,
    pub candidates: [u16; CELLS],
    pub peers: [Cells; CELLS],
}

/// `None` if some rule says anything else.
pub(super) fn read(model: &Model) -> Option<Reading> {
    if model.variables.iter().any(|variable| variable.domain.size() > WIDEST_DOMAIN) {
        return None;
    }
    let (cuts, links): (Vec<Expr>, Vec<Expr>) = (model.conjuncts().map(|(condition, _)| condition))
        .partition(|&rule| matches!(model.exprs.support(rule), Support::None | Support::One(_)));
    let mut probe = Probe::new(model);
    let reading = read_domains(&mut probe, &cuts)?;
    let mut reader = Reader { probe, reading, counted: FxHashMap::default() };
    links.into_iter().try_for_each(|rule| reader.link(rule))?;
    // Nine cells differ if each digit is there at least once, and also if each is at most once.
    for (cells, Counted { at_least_once, at_most_once }) in std::mem::take(&mut reader.counted) {
        (at_least_once == ANY_DIGIT || at_most_once == ANY_DIGIT).then(|| reader.join(cells))?;
    }
    Some(reader.reading)
}

fn read_domains(probe: &mut Probe, cuts: &[Expr]) -> Option<Reading> {
    let Model { variables, exprs, .. } = probe.model;
    let all_codes =
        |var: usize| variables[var].domain.bounds().0..=variables[var].domain.bounds().1;
    let mut left: Vec<Vec<i64>> = (0..CELLS).map(|var| all_codes(var).collect()).collect();
    for &cut in cuts {
        let var = if let Support::One(var) = exprs.support(cut) { var } else { Var(0) };
        left[var.index()].retain(|&code| probe.value(cut, &[(var, code)]) != 0);
    }
    let mut digits: Vec<Value> = Vec::new();
    for (variable, codes) in variables.iter().zip(&left) {
        for value in codes.iter().map(|&code| variable.domain.value(code)) {
            if let Err(place) = digits.binary_search(&value) {
                (digits.len() < 9).then(|| digits.insert(place, value))?;
            }
        }
    }
    let codes: Vec<[Option<i64>; 9]> = (variables.iter())
        .map(|variable| std::array::from_fn(|digit| variable.domain.code(digits.get(digit)?)))
        .collect();
    let candidates = std::array::from_fn(|var| {
        digits_where(&codes[var], |code| left[var].binary_search(&code).is_ok())
    });
    Some(Reading { digits, codes, candidates, peers: [0; CELLS] })
}

fn digits_where(by_digit: &[Option<i64>; 9], holds: impl Fn(i64) -> bool) -> u16 {
    (0..9).filter(|&digit| by_digit[digit].is_some_and(&holds)).map(|digit| 1 << digit).sum()
}

/// The digits whose number among some nine cells is bounded.
#[derive(Default)]
struct Counted {
    at_least_once: u16,
    at_most_once: u16,
}

struct Reader<'a> {
    probe: Probe<'a>,
    reading: Reading,
    counted: FxHashMap<Cells, Counted>,
}

impl Reader<'_> {
    /// Takes in a rule about several cells.
    fn link(&mut self, rule: Expr) -> Option<()> {
        let exprs = &self.probe.model.exprs;
        let read = match exprs.node(rule) {
            Node::Holds(constraint, scope) => match constraint.form() {
                Form::AllDifferent => self.differing(scope).map(|(cells, _)| self.join(cells)),
                Form::Permutation { length } => self.permutation(scope.split_at(length)),
                _ => None,
            },
            &Node::Compare(Comparison::Unequal, a, b) if exprs.as_constant(b).is_none() => {
                self.differing(&[a, b]).map(|(cells, _)| self.join(cells))
            }
            Node::Any(conditions) => self.count(conditions, |count| count > 0),
            &Node::Compare(comparison, a, b) => {
                match (exprs.as_constant(a), exprs.as_constant(b)) {
                    (_, Some(bound)) => self.sum(a, |sum| comparison.holds(sum, bound)),
                    (Some(bound), _) => self.sum(b, |sum| comparison.holds(bound, sum)),
                    _ => None,
                }
            }
            _ => None,
        };
        read.or_else(|| self.pair(rule))
    }

    fn join(&mut self, cells: Cells) {
        members(cells).for_each(|var| self.reading.peers[var] |= cells & !(1 << var));
    }

    /// The variable of a term that has only one, and the term's value at each of its digits.
    fn term(&mut self, term: Expr) -> Option<(usize, [Option<i64>; 9])> {
        let exprs = &self.probe.model.exprs;
        let Support::One(var) = exprs.support(term) else { return None };
        let codes = self.reading.codes[var.index()];
        Some((var.index(), codes.map(|code| Some(self.probe.value(term, &[(var, code?)])))))
    }

    /// The cells of some terms that are equal just when their digits are, and each digit's value.
    fn differing(&mut self, terms: &[Expr]) -> Option<(Cells, [Option<i64>; 9])> {
        let (mut cells, mut shared): (Cells, _) = (0, [None; 9]);
        for &term in terms {
            let (var, values) = self.term(term)?;
            cells |= 1 << var;
            for (shared, value) in shared.iter_mut().zip(values) {
                if value.is_some_and(|value| *shared.get_or_insert(value) != value) {
                    return None;
                }
            }
        }
        let repeats = (1..9).any(|at| shared[at].is_some() && shared[..at].contains(&shared[at]));
        (!repeats && cells.count_ones() as usize == terms.len()).then_some((cells, shared))
    }

    /// Nine cells that rearrange the values of the nine digits.
    fn permutation(&mut self, (first, second): (&[Expr], &[Expr])) -> Option<()> {
        let exprs = &self.probe.model.exprs;
        let known = |list: &[Expr]| -> Option<Vec<i64>> {
            list.iter().map(|&item| exprs.as_constant(item)).collect()
        };
        let (terms, items) =
            known(second).map(|it| (first, it)).or(known(first).map(|it| (second, it)))?;
        let (cells, values) = self.differing(terms)?;
        let has_all = values.iter().all(|value| value.is_some_and(|value| items.contains(&value)));
        (terms.len() == 9 && items.len() == 9 && has_all).then(|| self.join(cells))
    }

    /// Any rule about two cells that holds just when their digits differ.
    fn pair(&mut self, rule: Expr) -> Option<()> {
        let exprs = &self.probe.model.exprs;
        let Support::Two(a, b) = exprs.support(rule) else { return None };
        let codes = |var: Var| {
            let by_digit = self.reading.codes[var.index()].into_iter().enumerate();
            by_digit.filter_map(move |(digit, code)| Some((digit, (var, code?))))
        };
        for (digit, first) in codes(a) {
            for (other_digit, second) in codes(b) {
                if (self.probe.value(rule, &[first, second]) != 0) != (digit != other_digit) {
                    return None;
                }
            }
        }
        self.join(1 << a.index() | 1 << b.index());
        Some(())
    }

    fn sum(&mut self, sum: Expr, allows: impl Fn(i64) -> bool) -> Option<()> {
        let Node::Linear { terms, offset: 0 } = self.probe.model.exprs.node(sum) else {
            return None;
        };
        let unscaled = terms.iter().map(|&(scale, term)| (scale == 1).then_some(term));
        self.count(&unscaled.collect::<Option<Vec<Expr>>>()?, allows)
    }

    /// A rule on how many of nine cells hold one digit, which allows 1.
    fn count(&mut self, conditions: &[Expr], allows: impl Fn(i64) -> bool) -> Option<()> {
        (conditions.len() == 9 && allows(1)).then_some(())?;
        let (mut cells, mut digit): (Cells, u16) = (0, 0);
        for &condition in conditions {
            let (var, values) = self.term(condition)?;
            let is_true = digits_where(&values, |value| value == 1);
            (is_true != 0 && is_true == digits_where(&values, |value| value != 0)).then_some(())?;
            cells |= 1 << var;
            digit |= is_true;
        }
        (cells.count_ones() == 9 && digit.is_power_of_two()).then_some(())?;
        let counted = self.counted.entry(cells).or_default();
        counted.at_least_once |= if allows(0) { 0 } else { digit };
        counted.at_most_once |= if (2..=9).any(allows) { 0 } else { digit };
        Some(())
    }
}
