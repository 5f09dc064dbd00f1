//! Data files: from text to values, or to a matrix.

mod brackets;
pub mod dlx;
mod error;
mod fields;
mod file;
mod format;
mod graph;
mod grid;
mod json;
mod list;
pub mod matrix;
mod nonogram;
mod param;
mod quoting;
#[cfg(test)]
mod slips;
#[cfg(test)]
mod tests;

pub use error::DataError;
pub use file::{Lines, read_source};
pub use format::FileFormat;
pub(crate) use graph::loop_warning;
pub use graph::read_graph;
pub use grid::{GridBlock, GridEntry, GridReader, GridSpec, read_drawing, read_drawn_entry};
pub use json::{JsonField, JsonLines, JsonObject};
pub use list::read_list;
pub use nonogram::read_nonogram;
pub use param::{ParamType, conform};
