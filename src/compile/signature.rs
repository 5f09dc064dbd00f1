//! Reading a signature such as `get(xs, key, default?)`.

use std::ops::RangeInclusive;

/// The name in a signature.
pub(crate) fn name_in(signature: &str) -> &str {
    signature.split('(').next().unwrap_or(signature)
}

/// How many arguments a signature takes.
pub(super) fn arity(signature: &str) -> RangeInclusive<usize> {
    let between = signature[name_in(signature).len()..].trim_matches(['(', ')']);
    let parameters = || between.split(',').map(str::trim).filter(|parameter| !parameter.is_empty());
    let least = parameters().filter(|parameter| !parameter.ends_with(['?', '.'])).count();
    least..=if between.ends_with("...") { usize::MAX } else { parameters().count() }
}
