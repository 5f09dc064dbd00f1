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
pub mod text;
mod union_find;
mod value;

pub use array::{Array, Keys, Rectangle};
pub use big::big_product;
pub use diagnostic::Diagnostic;
pub use graph::Graph;
pub use lists::Lists;
pub use network::Network;
pub use source::{FileId, Location, Source, Sources, Span};
pub use stop::{Cancel, Instant, Stop};
pub use union_find::UnionFind;
pub use value::{Data, Enumeration, Items, Kind, Name, Position, UnknownId, Value};
