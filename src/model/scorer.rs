//! How far a constraint is from holding, kept up to date for local search.

/// Follows the values of a constraint's scope as they change one at a time.
///
/// It starts with no values. A place is an index into the scope.
pub trait Scorer: Send {
    /// An empty place gets a value.
    fn add(&mut self, place: usize, value: i64);

    /// A place loses the value that it had.
    fn remove(&mut self, place: usize, value: i64);

    /// With every place filled: zero if the constraint holds, and more the further it is from that.
    fn violation(&mut self) -> u32;

    /// False if [`Self::violation`] reads the whole scope, so that the search counts that work.
    fn is_incremental(&self) -> bool {
        true
    }

    /// Whether giving an empty place this value is sure to break the constraint. It guides the
    /// first assignment.
    fn would_break(&self, _place: usize, _value: i64) -> bool {
        false
    }

    /// A place to blame for the violation, picked by a random number. `None` blames them all.
    fn culprit(&mut self, _random: u32) -> Option<usize> {
        None
    }
}
