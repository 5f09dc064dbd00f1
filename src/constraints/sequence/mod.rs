//! Constraints on the order of a list's values.

pub(crate) mod matches;
mod nfa;
mod pattern;
pub(crate) mod runs;
mod scanning;
#[cfg(test)]
mod tests;
