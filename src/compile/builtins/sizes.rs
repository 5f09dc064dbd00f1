//! Sizes that built-ins are given, and room for what they make.

use crate::base::Value;
use crate::compile::compiler::{Compiler, OVERHEAD};
use crate::compile::fault::{Fault, Outcome};

/// Accounts for `count` tuples or lists of `each` items, which cost more than bare items do.
pub(super) fn reserve_groups(compiler: &mut Compiler, count: usize, each: usize) -> Outcome<()> {
    compiler.reserve(count.saturating_mul(each))?;
    compiler.spend(count.saturating_mul(OVERHEAD))
}

/// A size that must be at least 1.
pub(super) fn size(compiler: &Compiler, value: &Value) -> Outcome<usize> {
    let size = compiler.integer(value)?;
    usize::try_from(size)
        .ok()
        .filter(|&size| size > 0)
        .ok_or_else(|| Fault::undefined(format!("a size is at least 1, not {size}")))
}
