//! A puzzle as it was written: its variables, and its rules as expressions over them.

mod build;
mod constraint;
mod evaluate;
mod expr;
mod origin;
mod region;
mod variable;
mod written;

pub use build::Overflow;
pub use constraint::{Constraint, SharedConstraint};
pub use evaluate::Evaluation;
pub use expr::{Arithmetic, Comparison, Expr, Exprs, Node, Support};
pub use origin::{Clue, Context, Frame, Origin, Step};
pub use region::{Board, RegionSum};
pub use variable::{Declaration, Domain, Role, Var, Variable};
pub use written::{ClueSlot, Goal, Model, Objective, Rule, Sense};
