//! Disjunctions like `a + 3 <= b or b + 5 <= a`, and the machines that they spell.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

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
            [(1, term)] => {
                as_shifted(exprs, term).map(|(var, inner)| (var, inner + i128::from(offset)))
            }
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
        let Node::Compare(comparison @ (Comparison::Less | Comparison::AtMost), a, b) =
            *exprs.node(condition)
        else {
            return None;
        };
        let ((a, p), (b, q)) = (as_shifted(exprs, a)?, as_shifted(exprs, b)?);
        let gap = p - q + i128::from(comparison == Comparison::Less);
        Some(if truth {
            Self { earlier: a, gap, later: b }
        } else {
            Self { earlier: b, gap: 1 - gap, later: a }
        })
    }

    /// If the other puts the same two variables the other way round: those, and the gap after each.
    pub(super) fn exclusive_with(self, other: Self) -> Option<([Var; 2], [i64; 2])> {
        let (a, b) = self.earlier.zip(self.later).filter(|(a, b)| a != b)?;
        let gaps = [i64::try_from(self.gap).ok()?, i64::try_from(other.gap).ok()?];
        let is_exclusive =
            (other.earlier, other.later) == (self.later, self.earlier) && gaps[0].min(gaps[1]) > 0;
        is_exclusive.then_some(([a, b], gaps))
    }
}

/// A condition, and the truth that it is to have.
pub(super) type Way = (Expr, bool);

/// The ways in which a condition can have this truth, if there are at most four.
fn few_ways(exprs: &Exprs, whole: Way) -> Option<SmallVec<[Way; 4]>> {
    let (mut ways, mut at) = (SmallVec::from_elem(whole, 1), 0);
    while let Some(&(condition, truth)) = ways.get(at) {
        match (exprs.node(condition), truth) {
            (&Node::Not(inner), _) => ways[at] = (inner, !truth),
            (Node::Any(parts), true) | (Node::All(parts), false) => {
                (ways.len() + parts.len() <= 5).then_some(())?;
                ways.remove(at);
                ways.insert_many(at, parts.iter().map(|&part| (part, truth)));
            }
            _ => at += 1,
        }
    }
    Some(ways)
}

/// Cliques of three or more among some arcs, which go both ways. Those that share most of their pairs
/// would only say the same again, so together they have no more pairs than there are arcs.
pub(super) fn large_cliques(nodes: usize, arcs: Vec<[u32; 2]>) -> impl Iterator<Item = Vec<u32>> {
    let mut room = arcs.len();
    clique_cover(nodes, arcs.into_iter()).into_iter().filter(|clique| clique.len() > 2).map_while(
        move |clique| {
            room = room.checked_sub(clique.len() * (clique.len() - 1) / 2)?;
            Some(clique)
        },
    )
}

impl Flattener<'_> {
    /// Notes a disjunction of two precedences that exclude each other, and returns them.
    pub(super) fn note_gaps(&mut self, condition: Expr, truth: bool) -> Option<[Way; 2]> {
        let parts = few_ways(&self.exprs, (condition, truth))?;
        if let Ok(sides) = <[Way; 4]>::try_from(&parts[..]) {
            self.packing.note(&self.exprs, sides, self.rule);
        }
        let parts: [Way; 2] = parts[..].try_into().ok()?;
        let [one, other] = parts.map(|(part, truth)| Precedence::of(&self.exprs, part, truth));
        let ([a, b], gaps) = one?.exclusive_with(other?)?;
        self.gaps.extend([((a, b), (gaps[0], self.rule)), ((b, a), (gaps[1], self.rule))]);
        Some(parts)
    }

    /// One boolean says which of the two holds.
    pub(super) fn require_either(&mut self, [first, second]: [Way; 2]) {
        let is_first = Fact::is_true(self.new_variable((0, 1)));
        self.require(first.0, first.1, is_first);
        self.require(second.0, second.1, !is_first);
    }

    /// Adds a machine for each set of three or more variables that keep apart in pairs.
    pub(super) fn add_machines(&mut self) {
        if self.gaps.is_empty() {
            return;
        }
        let starts = |posted: &Posted| {
            let mut vars: Vec<u32> = posted.scope[..posted.scope.len() / 2]
                .iter()
                .filter_map(|it| Some(it.var()?.0))
                .collect();
            vars.sort_unstable();
            vars
        };
        let machines =
            self.flat.constraints.iter().filter(|it| it.certain_form() == Form::NoOverlap);
        let known: FxHashSet<Vec<u32>> = machines.map(starts).collect();
        let pairs = self.gaps.keys().map(|(a, b)| [a.0, b.0]).collect();
        for clique in
            large_cliques(self.flat.written, pairs).filter(|clique| !known.contains(clique))
        {
            let duration = |&own: &u32| {
                let gaps =
                    clique.iter().filter_map(|&other| self.gaps.get(&(Var(own), Var(other))));
                View::Constant(gaps.map(|gap| gap.0).min().unwrap_or(0))
            };
            let scope = clique
                .iter()
                .map(|&it| Var(it).into())
                .chain(clique.iter().map(duration))
                .collect();
            self.rule = self.gaps[&(Var(clique[0]), Var(clique[1]))].1;
            self.post(Machine, scope, Fact::TRUE);
        }
    }
}
