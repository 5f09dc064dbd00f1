//! Data files: from text to values, or to a matrix.

mod brackets;
pub(crate) mod dlx;
mod error;
mod fields;
mod files;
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
mod text;

pub(crate) use error::DataError;
pub use files::{Disk, Files, Memory};
pub use format::FileFormat;
pub(crate) use graph::loop_warning;
pub(crate) use graph::read_graph;
pub(crate) use grid::{GridBlock, GridEntry, GridReader, GridSpec, read_drawing, read_drawn_entry};
pub(crate) use json::{JsonField, JsonLines, JsonObject};
pub(crate) use list::read_list;
pub(crate) use nonogram::read_nonogram;
pub(crate) use param::{ParamType, conform};
pub(crate) use text::{Lines, read_source};
