//! Calls that only say which conditions exclude each other, and so need no propagator.

use smallvec::SmallVec;

use super::Flattener;
use super::sums::Sum;
use crate::model::{Comparison, Expr, Fact, Form, SharedConstraint};

impl Flattener<'_> {
    /// Says whether the call was of that kind.
    pub(super) fn require_exclusions(
        &mut self,
        constraint: &SharedConstraint,
        scope: &[Expr],
        guard: Fact,
    ) -> bool {
        match constraint.form() {
            Form::Apart(network) => {
                let facts: Vec<Fact> = scope.iter().map(|&on| self.fact(on)).collect();
                for ends in network.all_ends() {
                    self.clause(guard, ends.map(|end| !facts[end as usize]));
                }
            }
            Form::MembersDiffer => return self.require_one_of_each(scope, guard),
            _ => return false,
        }
        true
    }

    /// `all_different` on an open list of constants: at most one of each is a member.
    fn require_one_of_each(&mut self, scope: &[Expr], guard: Fact) -> bool {
        let (values, is_member) = scope.split_at(scope.len() / 2);
        let items = values
            .iter()
            .zip(is_member)
            .map(|(&value, &is_member)| Some((self.exprs.as_constant(value)?, is_member)));
        let Some(mut items) = items.collect::<Option<SmallVec<[_; 32]>>>() else { return false };
        items.sort_unstable();
        for alike in items.chunk_by(|a, b| a.0 == b.0) {
            match *alike {
                [_] => {}
                [(_, a), (_, b)] => {
                    let either = [!self.fact(a), !self.fact(b)];
                    self.clause(guard, either);
                }
                _ => {
                    let mut sum = Sum::default();
                    alike.iter().for_each(|&(_, is_member)| self.gather(&mut sum, 1, is_member));
                    self.gather(&mut sum, -1, Expr::TRUE);
                    self.require_sum(sum, Comparison::AtMost, guard);
                }
            }
        }
        true
    }
}
