//! A puzzle as it was written: its variables, and its rules as expressions over them.

mod backtrack_store;
mod build;
mod builder;
mod checking;
mod conjuncts;
mod constraint;
mod domains;
mod evaluate;
mod expr;
mod fact;
mod flat;
mod form;
mod guarded;
mod interner;
mod learn_store;
mod origin;
mod propagator;
#[cfg(test)]
pub(crate) mod random;
mod reason;
mod recorder;
mod region;
mod scorer;
mod variable;
mod view;
mod written;

pub use backtrack_store::{BacktrackStore, Change, Mark};
pub use build::Overflow;
pub use builder::ModelBuilder;
pub use constraint::{Constraint, Draft, SharedConstraint};
pub use domains::{Cell, Domains, Fail, Narrowed, Snapshot, ones};
pub use evaluate::Evaluation;
pub use expr::{Arithmetic, Comparison, Expr, Exprs, Node, Support};
pub use fact::{Fact, Relation};
pub use flat::{Clauses, Flat, FlatObjective, FlatRole, FlatVariable, Posted};
pub use form::{Atom, Automaton, Form, Inequality, Parts, State, Symmetry};
pub use learn_store::{Cause, Kind, Lazy, LearnStore, Lit, Past, Trail, Usage, change};
pub use origin::{Clue, Context, Frame, Origin, Step};
pub use propagator::{Boxed, Event, Priority, Propagator, Setup, Watch};
pub use reason::Reason;
pub(crate) use recorder::{Because, Inference, Recorder};
pub use region::{Board, RegionSum};
pub use scorer::Scorer;
pub use variable::{Declaration, Domain, Role, Var, Variable};
pub use view::View;
pub use written::{ClueSlot, Goal, Model, Objective, Rule, Sense};
