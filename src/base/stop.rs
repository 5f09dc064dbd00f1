//! When work is to stop early: at a time, or when its caller says so.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The standard library's, except in a browser, where it reads the page's clock.
pub(crate) use web_time::Instant;

/// Calls off the work that was given it, or a clone of it, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// By default it never comes.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    pub deadline: Option<Instant>,
    pub cancel: Cancel,
}

impl Stop {
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn has_come(&self) -> bool {
        self.cancel.is_cancelled() || self.is_late()
    }
}
