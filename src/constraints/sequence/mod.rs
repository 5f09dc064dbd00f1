//! Constraints on the order of a list's values.

mod automaton;
pub mod matches;
mod pattern;
pub mod runs;
mod scanning;
#[cfg(test)]
mod tests;
