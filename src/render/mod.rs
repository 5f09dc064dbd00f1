//! Solutions as JSON, as lines of a batch, and as pictures for the terminal and in SVG.
//!
//! A picture is made in three steps. `composition` reads the model once, and decides which variables share
//! a board and what the rules and params add to it. The [`Painter`] fills in what is known of the
//! variables, giving a `scene`. `terminal` and `svg` each draw that scene.

mod composition;
mod json;
mod layers;
mod line;
mod painter;
mod picture;
mod pieces;
mod scene;
mod styled;
mod svg;
mod table;
mod terminal;
#[cfg(test)]
mod tests;

pub(crate) use json::{JsonTemplate, json_line, json_text, write_json};
pub(crate) use line::LineTemplate;
pub(crate) use painter::{Known, Painter};
pub(crate) use picture::Picture;
