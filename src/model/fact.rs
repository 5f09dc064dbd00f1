//! Facts: the statements about one variable that propagators post and reasons are made of.

use std::fmt;
use std::ops::Not;

use super::Var;

/// Each relation has its negation beside it, so negating never changes the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Relation {
    Equal,
    Unequal,
    AtLeast,
    Below,
}

impl Relation {
    #[inline]
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Relation::Equal => a == b,
            Relation::Unequal => a != b,
            Relation::AtLeast => a >= b,
            Relation::Below => a < b,
        }
    }
}

impl Not for Relation {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
            Relation::AtLeast => Relation::Below,
            Relation::Below => Relation::AtLeast,
        }
    }
}

/// A variable compared with a value, which may lie outside its domain. `!fact` is its negation.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fact {
    pub var: Var,
    pub relation: Relation,
    pub value: i64,
}

impl Fact {
    /// A flat model has at least one variable, so a store needs no special case for this.
    pub const TRUE: Fact = Fact::at_least(Var(0), i64::MIN);
    pub const FALSE: Fact = Fact::below(Var(0), i64::MIN);

    #[inline]
    pub const fn constant(truth: bool) -> Fact {
        if truth { Fact::TRUE } else { Fact::FALSE }
    }

    #[inline]
    pub const fn equal(var: Var, value: i64) -> Fact {
        Fact { var, relation: Relation::Equal, value }
    }

    #[inline]
    pub const fn unequal(var: Var, value: i64) -> Fact {
        Fact { var, relation: Relation::Unequal, value }
    }

    #[inline]
    pub const fn at_least(var: Var, value: i64) -> Fact {
        Fact { var, relation: Relation::AtLeast, value }
    }

    #[inline]
    pub const fn below(var: Var, value: i64) -> Fact {
        Fact { var, relation: Relation::Below, value }
    }

    #[inline]
    pub const fn at_most(var: Var, value: i64) -> Fact {
        if value == i64::MAX { Fact::TRUE } else { Fact::below(var, value + 1) }
    }

    /// That a boolean variable is true.
    #[inline]
    pub const fn is_true(var: Var) -> Fact {
        Fact::at_least(var, 1)
    }

    /// Whether it holds when its variable has this code.
    #[inline]
    pub fn holds(self, code: i64) -> bool {
        self.relation.holds(code, self.value)
    }

    /// The fact itself, or its negation.
    #[inline]
    pub fn is(self, truth: bool) -> Fact {
        if truth { self } else { !self }
    }

    /// Bit `i` says whether it holds for the code `first + i`.
    #[inline]
    pub fn word(self, first: i64) -> u64 {
        let at = self.value.abs_diff(first);
        let bit = if self.value >= first && at < 64 { 1_u64 << at } else { 0 };
        let below = if self.value < first { 0 } else { bit.wrapping_sub(1) };
        match self.relation {
            Relation::Equal => bit,
            Relation::Unequal => !bit,
            Relation::AtLeast => !below,
            Relation::Below => below,
        }
    }
}

impl Not for Fact {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Fact { relation: !self.relation, ..self }
    }
}

impl fmt::Debug for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = match self.relation {
            _ if *self == Fact::TRUE => return f.write_str("true"),
            _ if *self == Fact::FALSE => return f.write_str("false"),
            Relation::Equal => "==",
            Relation::Unequal => "!=",
            Relation::AtLeast => ">=",
            Relation::Below => "<",
        };
        write!(f, "x{} {sign} {}", self.var.0, self.value)
    }
}
