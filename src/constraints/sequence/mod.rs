//! Constraints on the order of a list's values.

pub mod matches;
mod nfa;
mod pattern;
pub mod runs;
mod scanning;
#[cfg(test)]
mod tests;
