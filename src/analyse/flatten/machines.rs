//! Disjunctions like `a + 3 <= b or b + 5 <= a`, and the machines that they spell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Flattener;
use crate::analyse::clique_cover::clique_cover;
use crate::constraints::scheduling::no_overlap::Machine;
use crate::model::{Comparison, Expr, Exprs, Fact, Form, Node, Posted, Var, View};

/// For two variables that keep apart: how far the second is above the first if it is, and the rule.
pub(super) type Gaps = FxHashMap<(Var, Var), (i64, u32)>;

/// An expression as a variable, if it has one, plus a constant.
pub(super) fn as_shifted(exprs: &Exprs, expr: Expr) -> Option<(Option<Var>, i128)> {
    match *exprs.node(expr) {
        Node::Const(value) => Some((None, value.into())),
        Node::Var(var) => Some((Some(var), 0)),
        Node::Linear { ref terms, offset } => match terms[..] {
            [(1, term)] => as_shifted(exprs, term).map(|(var, inner)| (var, inner + i128::from(offset))),
            _ => None,
        },
        _ => None,
    }
}

/// That `earlier + gap <= later`, where no variable stands for 0.
#[derive(Clone, Copy)]
pub(super) struct Precedence {
    pub earlier: Option<Var>,
    pub gap: i128,
    pub later: Option<Var>,
}

impl Precedence {
    pub(super) fn of(exprs: &Exprs, condition: Expr, truth: bool) -> Option<Self> {
        let Node::Compare(comparison @ (Comparison::Less | Comparison::AtMost), a, b) = *exprs.node(condition)
        else {
            return None;
        };
        let ((a, p), (b, q)) = (as_shifted(exprs, a)?, as_shifted(exprs, b)?);
        let gap = p - q + i128::from(comparison == Comparison::Less);
        Some(if truth { Self { earlier: a, gap, later: b } } else { Self { earlier: b, gap: 1 - gap, later: a } })
    }
}

impl Flattener<'_> {
    /// Notes a disjunction of two precedences that exclude each other, and returns them.
    pub(super) fn note_gaps(&mut self, condition: Expr, truth: bool) -> Option<[Expr; 2]> {
        let ((Node::Any(parts), true) | (Node::All(parts), false)) = (self.exprs.node(condition), truth) else {
            return None;
        };
        let parts: [Expr; 2] = parts[..].try_into().ok()?;
        let [one, other] = parts.map(|part| Precedence::of(&self.exprs, part, truth));
        let (one, other) = one.zip(other)?;
        let (a, b) = one.earlier.zip(one.later).filter(|(a, b)| a != b)?;
        let gaps = i64::try_from(one.gap).ok().zip(i64::try_from(other.gap).ok())?;
        ((other.earlier, other.later) == (one.later, one.earlier) && gaps.0.min(gaps.1) > 0).then_some(())?;
        self.gaps.extend([((a, b), (gaps.0, self.rule)), ((b, a), (gaps.1, self.rule))]);
        Some(parts)
    }

    /// One boolean says which of the two holds.
    pub(super) fn require_either(&mut self, parts: [Expr; 2], truth: bool) {
        let is_first = Fact::is_true(self.new_variable((0, 1)));
        self.require(parts[0], truth, is_first);
        self.require(parts[1], truth, !is_first);
    }

    /// Adds a machine for each set of three or more variables that keep apart in pairs.
    pub(super) fn add_machines(&mut self) {
        if self.gaps.is_empty() {
            return;
        }
        let starts = |posted: &Posted| {
            let mut vars: Vec<u32> =
                posted.scope[..posted.scope.len() / 2].iter().filter_map(|it| Some(it.var()?.0)).collect();
            vars.sort_unstable();
            vars
        };
        let machines = self.flat.constraints.iter().filter(|it| it.certain_form() == Form::NoOverlap);
        let known: FxHashSet<Vec<u32>> = machines.map(starts).collect();
        let cliques = clique_cover(self.flat.written, self.gaps.keys().map(|(a, b)| [a.0, b.0]));
        // Cliques that share most of their pairs would only say the same again.
        let mut room = self.gaps.len();
        for clique in cliques.into_iter().filter(|clique| clique.len() > 2 && !known.contains(clique)) {
            let Some(left) = room.checked_sub(clique.len() * (clique.len() - 1) / 2) else { break };
            room = left;
            let duration = |&own: &u32| {
                let gaps = clique.iter().filter_map(|&other| self.gaps.get(&(Var(own), Var(other))));
                View::Constant(gaps.map(|gap| gap.0).min().unwrap_or(0))
            };
            let scope = clique.iter().map(|&it| Var(it).into()).chain(clique.iter().map(duration)).collect();
            self.rule = self.gaps[&(Var(clique[0]), Var(clique[1]))].1;
            self.post(Machine, scope, Fact::TRUE);
        }
    }
}
