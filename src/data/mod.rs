//! Data files: from text to values, or to a matrix.

pub mod dlx;
pub mod matrix;
