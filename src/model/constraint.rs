//! What a constraint is: a relation over a list of integers.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

/// A relation. It knows its constants, but not which unknowns it is applied to.
pub trait Constraint: Any + Debug + Send + Sync {
    /// Its definition: whether it holds when its scope has these values.
    fn holds(&self, values: &[i64]) -> bool;
}

/// A named constraint of any type. Two are equal when they are the same object.
#[derive(Clone, Debug)]
pub struct SharedConstraint {
    name: &'static str,
    constraint: Arc<dyn Constraint>,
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

    pub fn downcast<C: Constraint>(&self) -> Option<&C> {
        (&*self.constraint as &dyn Any).downcast_ref()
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
