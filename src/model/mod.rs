//! A puzzle as it was written: its variables, and its rules as expressions over them.

mod build;
mod checking;
mod conjuncts;
mod constraint;
mod domains;
mod evaluate;
mod expr;
mod fact;
mod flat;
mod guarded;
mod origin;
mod propagator;
mod reason;
mod recorder;
mod region;
mod scorer;
mod variable;
mod view;
mod written;

pub use build::Overflow;
pub use constraint::{Constraint, Draft, SharedConstraint};
pub use domains::{Cell, Domains, Fail, Narrowed, Snapshot, ones};
pub use evaluate::Evaluation;
pub use expr::{Arithmetic, Comparison, Expr, Exprs, Node, Support};
pub use fact::{Fact, Relation};
pub use flat::{Clauses, Flat, FlatObjective, FlatRole, FlatVariable, Posted};
pub use origin::{Clue, Context, Frame, Origin, Step};
pub use propagator::{Boxed, Event, Priority, Propagator, Setup, Watch};
pub use reason::Reason;
pub(crate) use recorder::Recorder;
pub use region::{Board, RegionSum};
pub use scorer::Scorer;
pub use variable::{Declaration, Domain, Role, Var, Variable};
pub use view::View;
pub use written::{ClueSlot, Goal, Model, Objective, Rule, Sense};
