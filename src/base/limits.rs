//! Limits on size and nesting. Each is far above real puzzles, and passing one is a quick error.

/// A bound on one quantity, with the name that its error and the docs give it.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub name: &'static str,
    pub most: usize,
    pub unit: &'static str,
}

impl Limit {
    const fn new(name: &'static str, most: usize, unit: &'static str) -> Self {
        Self { name, most, unit }
    }

    /// An error message if `amount` is past the limit.
    #[inline]
    pub fn check(&self, amount: usize) -> Result<(), String> {
        if amount <= self.most { Ok(()) } else { Err(self.message()) }
    }

    #[cold]
    pub fn message(&self) -> String {
        let most = super::text::with_commas(self.most);
        format!("this passes the limit on {}: {most} {}", self.name, self.unit)
    }
}

pub const SOURCE_SIZE: Limit = Limit::new("source size", 4 << 20, "bytes");
pub const FILE_SIZE: Limit = Limit::new("file size", 256 << 20, "bytes");
pub const ENTRY_SIZE: Limit = Limit::new("batch entry size", 16 << 20, "bytes");
pub const GRID_SIZE: Limit = Limit::new("grid size", 4_000_000, "cells");
pub const GRAPH_SIZE: Limit = Limit::new("graph size", 2_000_000, "edges or nodes");
pub const JSON_SIZE: Limit = Limit::new("JSON size", 12_000_000, "values");
pub const MATRIX_SIZE: Limit = Limit::new("matrix size", 40_000_000, "entries");
pub const NESTING: Limit = Limit::new("nesting", 500, "levels");
pub const RECURSION: Limit = Limit::new("recursion", 5_000, "calls within calls");
pub const EXPRESSION_DEPTH: Limit = Limit::new("expression depth", 20_000, "operations deep");
pub const LOOP_WORK: Limit = Limit::new("loop work", 40_000_000, "steps");
pub const LIST_SIZE: Limit = Limit::new("list size", 10_000_000, "items");
pub const VARIABLES: Limit = Limit::new("variables", 4_000_000, "unknowns");
pub const MODEL_SIZE: Limit = Limit::new("model size", 18_000_000, "terms");
pub const LINE_LENGTH: Limit = Limit::new("line length for runs", 20_000, "cells");
pub const PATTERN_SIZE: Limit = Limit::new("pattern size", 100_000, "states and moves");
pub const SYMMETRY_WORK: Limit = Limit::new("symmetry work", 1_000_000_000, "steps");
pub const TEXTBOOK_SIZE: Limit = Limit::new("textbook search", 3_000_000, "values and pairs");

/// Every limit, in the order of the docs.
pub const ALL: &[Limit] = &[
    SOURCE_SIZE,
    FILE_SIZE,
    ENTRY_SIZE,
    GRID_SIZE,
    GRAPH_SIZE,
    JSON_SIZE,
    MATRIX_SIZE,
    NESTING,
    RECURSION,
    EXPRESSION_DEPTH,
    LOOP_WORK,
    LIST_SIZE,
    VARIABLES,
    MODEL_SIZE,
    SYMMETRY_WORK,
    LINE_LENGTH,
    PATTERN_SIZE,
    TEXTBOOK_SIZE,
];
