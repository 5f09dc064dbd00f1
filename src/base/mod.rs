//! What every other layer speaks: values, places in source text, diagnostics and limits.

mod array;
mod big;
mod diagnostic;
mod graph;
pub mod limits;
mod lists;
mod network;
mod source;
mod stop;
pub(crate) mod text;
mod union_find;
mod value;

pub(crate) use array::{Array, Keys, Rectangle};
pub(crate) use big::big_product;
pub use diagnostic::Diagnostic;
pub(crate) use graph::Graph;
pub(crate) use lists::Lists;
pub(crate) use network::Network;
pub(crate) use source::{FileId, Location, Source, Sources, Span};
pub use stop::Cancel;
pub(crate) use stop::{Instant, Stop};
pub(crate) use union_find::UnionFind;
pub use value::Value;
pub(crate) use value::{Data, Enumeration, Items, Kind, Name, Position, UnknownId};
