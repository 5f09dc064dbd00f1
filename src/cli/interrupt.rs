//! The request to stop that Ctrl-C and SIGTERM make. All of a run's work shares it.

use std::sync::LazyLock;
use std::time::Instant;

use crate::base::{Cancel, Stop};

pub(super) static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);

pub(super) fn requested() -> bool {
    CANCEL.is_cancelled()
}

/// A stop at an interrupt, or at this time.
pub(super) fn or_at(deadline: Option<Instant>) -> Stop {
    Stop { deadline, cancel: CANCEL.clone() }
}
