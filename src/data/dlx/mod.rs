//! Knuth's text format for exact-cover matrices.
//!
//! A line that starts with `|` is a comment. The first other line lists the primary items, then `|`
//! and the secondary ones; `u:v|name` asks for between `u` and `v` covers. Each later line is an
//! option, in which `x:c` gives the secondary item `x` the colour `c`.
//! A file may instead hold rows of zeros and ones.

mod ones;
mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;
