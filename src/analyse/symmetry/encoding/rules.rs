//! Takes the rules apart, and draws each piece as directly as it can be.

use rustc_hash::FxHashSet;

use super::Encoder;
use super::circuit::{Gate, Kind};
use crate::analyse::symmetry::Unsettled;
use crate::base::Span;
use crate::model::{Comparison, Expr, Form, Node, Support, Var};

/// A rule is drawn as its tuples if it allows, or forbids, at most this many.
const MOST_TUPLES: usize = 1 << 12;

impl Encoder<'_> {
    /// The pieces that speak of literals directly go first, so that all their conflicts are known.
    pub(super) fn require_rules(&mut self, rules: Vec<(Expr, Span)>) -> Result<(), Unsettled> {
        let mut waiting: Vec<(Expr, bool, Span)> =
            rules.into_iter().rev().map(|(condition, span)| (condition, true, span)).collect();
        let (mut seen, mut later) = (FxHashSet::default(), Vec::new());
        while let Some((condition, truth, span)) = waiting.pop() {
            self.span = span;
            self.spend(10)?;
            if !seen.insert((condition, truth)) {
                continue;
            }
            match (self.exprs.node(condition), truth) {
                (&Node::Not(inner), _) => waiting.push((inner, !truth, span)),
                (Node::All(parts), true) | (Node::Any(parts), false) => {
                    waiting.extend(parts.iter().map(|&part| (part, truth, span)));
                }
                _ => match self.rewritten(condition) {
                    Some(same) => waiting.push((same, truth, span)),
                    None if self.require_directly(condition, truth)? => {}
                    None => later.push((condition, truth, span)),
                },
            }
        }
        std::mem::swap(&mut self.known, &mut self.conflicts);
        for (condition, truth, span) in later {
            self.span = span;
            let is_done = truth && self.require_counts(condition)?
                || self.require_tuples(condition, truth)?
                || self.require_sum(condition, truth)?;
            if !is_done {
                let gate = self.rails(condition)?[usize::from(truth)];
                self.ask(gate, true);
            }
        }
        self.spend(0)
    }

    /// Draws a piece if it needs no gates between it and the literals, and says whether it did.
    fn require_directly(&mut self, condition: Expr, truth: bool) -> Result<bool, Unsettled> {
        if self.is_unary(condition) {
            let gate = self.rails(condition)?[usize::from(!truth)];
            self.ask(gate, false);
            return Ok(true);
        }
        let node = self.exprs.node(condition).clone();
        let mut operands = Vec::new();
        node.for_each_operand(|operand| operands.push(operand));
        let are_unary = operands.iter().all(|&operand| self.is_unary(operand));
        if truth && are_unary && self.require_counts(condition)? {
            return Ok(true);
        }
        if let Support::Two(a, b) = self.support(condition)
            && self.combinations(&[a, b]) <= self.most_tabulated
        {
            let mut supported = FxHashSet::default();
            self.tabulate(condition, &[a, b], &mut |encoder, pair, value| {
                match (value != 0) == truth {
                    true => supported.extend(pair),
                    false => encoder.conflicts.add(&[pair[0].min(pair[1]), pair[0].max(pair[1])]),
                }
                true
            })?;
            self.note_unsupported(&[a, b], &supported);
            return Ok(true);
        }
        match node {
            Node::All(_) | Node::Any(_) if are_unary => {
                let mut gates = Vec::new();
                for operand in operands {
                    let cases = self.term(operand)?;
                    gates.extend(cases.iter().filter(|it| (it.0 != 0) == truth).map(|it| it.1));
                }
                let is_sure = |&gate: &Gate| {
                    self.circuit.is_literal(gate) && self.literals.siblings(gate).len() == 1
                };
                if !gates.iter().any(is_sure) {
                    self.require_clause(gates);
                }
                Ok(true)
            }
            Node::Compare(_, a, b) if self.is_separable(a) && self.is_separable(b) => {
                self.require_sum(condition, truth)
            }
            _ => Ok(false),
        }
    }

    /// Draws a small piece by the combinations that it allows or forbids, whichever are fewer.
    fn require_tuples(&mut self, condition: Expr, truth: bool) -> Result<bool, Unsettled> {
        let under = self.exprs.under([condition]);
        self.spend(10 * under.len() as u64)?;
        let mut vars: Vec<Var> = Vec::new();
        for &expr in &under {
            match self.exprs.node(expr) {
                &Node::Var(var) if !self.literals.of(var).is_empty() => vars.push(var),
                // On a small board these would have symmetries by chance, which a larger one lacks.
                Node::RegionSum(_) => return Ok(false),
                Node::Holds(constraint, scope) => {
                    let is_plain = matches!(constraint.form(), Form::Other | Form::Table(_))
                        && constraint.automaton().is_none()
                        && constraint.symmetries(scope.len()).is_none();
                    if !is_plain || self.rewritten(expr).is_some() {
                        return Ok(false);
                    }
                }
                _ => {}
            }
        }
        if self.combinations(&vars) > self.most_tabulated {
            return Ok(false);
        }
        let mut sides: [Vec<Vec<Gate>>; 2] = Default::default();
        let mut supported = FxHashSet::default();
        let is_whole = self.tabulate(condition, &vars, &mut |_, tuple, value| {
            supported.extend(tuple.iter().filter(|_| (value != 0) == truth));
            let side = &mut sides[usize::from((value != 0) == truth)];
            side.extend((side.len() <= MOST_TUPLES).then(|| tuple.to_vec()));
            sides.iter().any(|side| side.len() <= MOST_TUPLES)
        })?;
        if !is_whole {
            return Ok(false);
        }
        self.note_unsupported(&vars, &supported);
        let [forbidden, allowed] = sides;
        if forbidden.len() <= allowed.len() {
            forbidden.into_iter().for_each(|tuple| self.forbid_together(tuple));
        } else {
            let tuples: Vec<Gate> = allowed.into_iter().map(|it| self.circuit.and(it)).collect();
            self.require_clause(tuples);
        }
        Ok(true)
    }

    fn note_unsupported(&mut self, vars: &[Var], supported: &FxHashSet<Gate>) {
        let all = vars.iter().flat_map(|&var| self.literals.of(var));
        self.unsupported.extend(all.filter(|literal| !supported.contains(literal)));
    }

    /// The two sides of `a != b`, if each is a function of one variable.
    pub(super) fn as_differing(&mut self, condition: Expr) -> Option<[Expr; 2]> {
        let &Node::Compare(Comparison::Unequal, a, b) = self.exprs.node(condition) else {
            return None;
        };
        (self.is_unary(a) && self.is_unary(b)).then_some([a, b])
    }

    /// Asks that a gate has this truth.
    pub(super) fn ask(&mut self, gate: Gate, truth: bool) {
        let (kind, inputs) = self.circuit.parts(gate);
        match (kind, truth, inputs.to_vec()) {
            (Some(Kind::And), true, inputs) | (Some(Kind::Or), false, inputs) => {
                inputs.into_iter().for_each(|input| self.ask(input, truth));
            }
            (Some(Kind::Not), _, inputs) => self.ask(inputs[0], !truth),
            (None, true, _) => {
                let others = self.literals.siblings(gate).filter(|&other| other != gate);
                self.circuit.asked[0].extend(others);
            }
            _ => _ = self.circuit.asked[usize::from(truth)].insert(gate),
        }
    }

    /// A clause that only rules out one combination is drawn as that, unless it is on booleans.
    pub(super) fn require_clause(&mut self, mut gates: Vec<Gate>) {
        gates.retain(|&gate| gate != self.circuit.constant(false));
        gates.sort_unstable();
        gates.dedup();
        let literals = &self.literals;
        let missing = |own: &[Gate]| {
            let all = literals.siblings(own[0]);
            (all.len() == own.len() + 1)
                .then(|| all.clone().find(|it| own.binary_search(it).is_err()))?
        };
        let is_plain = gates.iter().all(|&gate| self.circuit.is_literal(gate));
        let by_var = || gates.chunk_by(|&a, &b| literals.var(a) == literals.var(b));
        let tuple: Option<Vec<Gate>> = is_plain.then(|| by_var().map(missing).collect()).flatten();
        let (gate, truth) = match tuple.filter(|tuple| tuple.len() < gates.len()) {
            Some(tuple) => (self.circuit.and(tuple), false),
            None => (self.circuit.or(gates), true),
        };
        self.ask(gate, truth);
    }

    fn forbid_together(&mut self, tuple: Vec<Gate>) {
        let others = |own: Gate| self.literals.siblings(own).filter(move |&other| other != own);
        if tuple.iter().all(|&own| others(own).take(2).count() == 1) {
            self.require_clause(tuple.into_iter().flat_map(others).collect());
        } else {
            let gate = self.circuit.and(tuple);
            self.ask(gate, false);
        }
    }

    /// Whether the known conflicts keep any two of these gates from being true together.
    pub(super) fn are_exclusive(&mut self, gates: &[Gate]) -> Result<bool, Unsettled> {
        for (at, gate) in gates.iter().enumerate() {
            self.spend(10 * at as u64)?;
            let needs = |gate: Gate| match self.circuit.parts(gate) {
                (Some(Kind::And), inputs) => {
                    inputs.iter().copied().filter(|&it| self.circuit.is_literal(it)).collect()
                }
                (None, _) => vec![gate],
                _ => Vec::new(),
            };
            let own = needs(*gate);
            let excludes =
                |&other: &Gate| needs(other).iter().any(|&it| self.conflicts_with(it, &own));
            if !gates[..at].iter().all(excludes) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a literal is known to conflict with one of some others.
    pub(super) fn conflicts_with(&self, literal: Gate, others: &[Gate]) -> bool {
        let own = self.literals.siblings(literal);
        let conflicts = |other: Gate| own.contains(&other) || self.known.contains(literal, other);
        others.iter().any(|&other| other != literal && conflicts(other))
    }
}
