//! What a constraint is: a relation over a list of integers.

use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::{
    Automaton, Boxed, Domains, Expr, Exprs, Form, Inequality, Scorer, Setup, Symmetry, View,
};

/// A relation. It knows its constants, but not which unknowns it is applied to.
///
/// `holds` is enough for every engine to run it and to negate it. The rest is for speed.
/// Derive `Debug`: tools that compare models take two constraints that print alike to be the same.
pub trait Constraint: Any + Debug + Send + Sync {
    /// Its definition: whether it holds when its scope has these values.
    fn holds(&self, values: &[i64]) -> bool;

    /// The well-known relation that it is. It then has all that the bundled constraint of that
    /// form has, except what it gives for itself.
    fn form(&self) -> Form<'_> {
        Form::Other
    }

    /// Symmetries that, combined, give all that it has on a scope of this length.
    fn symmetries(&self, _arity: usize) -> Option<Vec<Symmetry>> {
        None
    }

    /// Linear rules that follow from it, on a scope with these bounds.
    fn relaxation(&self, _bounds: &[(i64, i64)]) -> Vec<Inequality> {
        Vec::new()
    }

    /// An automaton that accepts just the values for which it holds.
    fn automaton(&self) -> Option<&dyn Automaton> {
        None
    }

    /// A condition that says the same, to stand in its place. It may call other constraints.
    fn lower(&self, _scope: &[Expr], _exprs: &mut Draft) -> Option<Expr> {
        None
    }

    /// A condition that is true just when this does not hold. Without one, the negation is that
    /// of `lower`, or else is checked by `holds`.
    fn negated(&self, _scope: &[Expr], _exprs: &mut Draft) -> Option<Expr> {
        None
    }

    /// A propagator for this scope, its watches noted in `setup`. Without one, the last open
    /// variable is filtered by `holds`.
    fn propagator<D: Domains>(&self, _scope: &[View], _setup: &mut Setup) -> Option<Boxed<D>>
    where
        Self: Sized,
    {
        None
    }

    /// A scorer for a scope with these bounds. Without one, local search grades what `lower`
    /// gives, or else only asks `holds`.
    fn scorer(&self, _bounds: &[(i64, i64)]) -> Option<Box<dyn Scorer>> {
        None
    }
}

/// A model's expressions, to which more may be added. They are copied when the first is.
#[derive(Debug)]
pub struct Draft<'a>(Cow<'a, Exprs>);

impl<'a> Draft<'a> {
    pub fn new(exprs: &'a Exprs) -> Self {
        Self(Cow::Borrowed(exprs))
    }
}

impl Deref for Draft<'_> {
    type Target = Exprs;

    fn deref(&self) -> &Exprs {
        &self.0
    }
}

impl DerefMut for Draft<'_> {
    fn deref_mut(&mut self) -> &mut Exprs {
        self.0.to_mut()
    }
}

/// Makes the generic `propagator` callable on a trait object, by listing the stores.
trait ForEveryStore: Constraint {
    /// `slot` is an `Option<Boxed<D>>` for one of the stores.
    fn fill(&self, slot: &mut dyn Any, scope: &[View], setup: &mut Setup);
}

impl<C: Constraint> ForEveryStore for C {
    fn fill(&self, slot: &mut dyn Any, scope: &[View], setup: &mut Setup) {
        fill_for::<super::BacktrackStore>(self, slot, scope, setup);
        fill_for::<super::LearnStore>(self, slot, scope, setup);
        fill_for::<super::Recorder>(self, slot, scope, setup);
    }
}

fn fill_for<D: Domains>(
    own: &impl Constraint,
    slot: &mut dyn Any,
    scope: &[View],
    setup: &mut Setup,
) {
    if let Some(slot) = slot.downcast_mut::<Option<Boxed<D>>>() {
        *slot = own.propagator(scope, setup);
    }
}

/// A named constraint of any type. Two are equal when they are the same object.
#[derive(Clone, Debug)]
pub struct SharedConstraint {
    name: &'static str,
    constraint: Arc<dyn ForEveryStore>,
}

impl SharedConstraint {
    pub fn new(constraint: impl Constraint) -> Self {
        Self { name: "", constraint: Arc::new(constraint) }
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// The name by which a `.puz` file calls it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether both are of one Rust type, whatever their constants.
    pub(crate) fn has_type_of(&self, other: &Self) -> bool {
        let type_of = |shared: &Self| (&*shared.constraint as &dyn Any).type_id();
        type_of(self) == type_of(other)
    }

    pub(crate) fn propagator_for<D: Domains>(
        &self,
        scope: &[View],
        setup: &mut Setup,
    ) -> Option<Boxed<D>> {
        let mut slot: Option<Boxed<D>> = None;
        self.constraint.fill(&mut slot, scope, setup);
        slot
    }
}

impl<C: Constraint> From<C> for SharedConstraint {
    fn from(constraint: C) -> Self {
        Self::new(constraint)
    }
}

impl Deref for SharedConstraint {
    type Target = dyn Constraint;

    fn deref(&self) -> &Self::Target {
        &*self.constraint
    }
}

impl PartialEq for SharedConstraint {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.constraint, &other.constraint)
    }
}

impl Eq for SharedConstraint {}

impl Hash for SharedConstraint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.constraint).cast::<()>().hash(state);
    }
}
