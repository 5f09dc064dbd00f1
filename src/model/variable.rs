//! Variables, their domains, and the declarations that name them.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Array, Keys, Rectangle, Span, Value};

/// A variable's number, in order of declaration. An assignment is a slice indexed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u32);

impl Var {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Declared with `var`: part of a solution.
    Answer,
    /// Declared with `helper`: assignments that differ only in these are one solution.
    Helper,
}

/// The values that a variable may take. It is never empty.
///
/// Engines see only *codes*: an interval of integers, in the order that the domain was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Codes 0 and 1.
    Bool,
    /// Each integer is its own code.
    Interval { min: i64, max: i64 },
    /// A value's code is its index.
    Listed(Arc<[Value]>),
}

impl Domain {
    /// The least and the greatest code.
    pub fn bounds(&self) -> (i64, i64) {
        match self {
            Domain::Bool => (0, 1),
            Domain::Interval { min, max } => (*min, *max),
            Domain::Listed(values) => (0, values.len() as i64 - 1),
        }
    }

    /// How many values there are, or `u64::MAX` if more.
    pub fn size(&self) -> u64 {
        let (min, max) = self.bounds();
        max.abs_diff(min).saturating_add(1)
    }

    pub fn value(&self, code: i64) -> Value {
        match self {
            Domain::Bool => (code != 0).into(),
            Domain::Interval { .. } => code.into(),
            Domain::Listed(values) => values[code as usize].clone(),
        }
    }

    pub fn code(&self, value: &Value) -> Option<i64> {
        let (min, max) = self.bounds();
        match self {
            Domain::Listed(values) => values.iter().position(|v| v == value).map(|at| at as i64),
            _ => value.as_int().filter(|code| (min..=max).contains(code)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub domain: Domain,
    pub role: Role,
}

/// One name in a `var` or `helper` statement, and the consecutive variables that it stands for.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub span: Span,
    pub role: Role,
    pub variables: Range<usize>,
    /// `None` for a single variable.
    pub keys: Option<Keys>,
    /// The drawn grid whose cells, or some of them, are the keys.
    pub frame: Option<Rectangle>,
}

impl Declaration {
    /// The key of one of its variables, if it is an array.
    pub fn key(&self, var: Var) -> Option<Value> {
        Some(self.keys.as_ref()?.key(var.index() - self.variables.start))
    }

    /// Puts a value for each of its variables into the declared shape.
    pub fn shaped(&self, mut value_of: impl FnMut(Var) -> Value) -> Value {
        let mut of = |index: usize| value_of(Var(index as u32));
        match &self.keys {
            None => of(self.variables.start),
            Some(keys) => {
                let items = self.variables.clone().map(of).collect();
                Array::new(keys.clone(), items).framed(self.frame).into()
            }
        }
    }
}
