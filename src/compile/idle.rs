//! Warnings of loops that never run and of ranges that run backwards, which drop rules unseen.
//!
//! A loop over data may be empty with good reason, so only what the text itself causes is warned of.

use super::compiler::{Compiler, Reach};
use super::program::Reliance;
use crate::base::{Diagnostic, Span, Value};

impl Compiler<'_> {
    /// Notes the ends that the range at `span` has just now.
    #[inline]
    pub(super) fn watch_range(&mut self, span: Span, start: &Value, end: &Value) {
        if self.program.watched_ranges.contains(&span) {
            let is_backwards = start.as_int().zip(end.as_int()).is_some_and(|(a, b)| a > b);
            *self.ranges.entry(span).or_insert(true) &= is_backwards;
        }
    }

    /// Gives the loops that never ran, and that it has not warned of.
    pub(super) fn warn_of_idle_code(&mut self) -> Vec<Span> {
        let backwards: Vec<Span> = self.ranges.iter().filter(|it| *it.1).map(|it| *it.0).collect();
        for &span in &backwards {
            self.warn(span, || {
                Diagnostic::warning("this range is always empty")
                    .label("it starts above its end")
                    .help("a range counts up; to count down, write `reverse(1..9)`")
            });
        }
        let mut unwarned = Vec::new();
        for (span, reach) in std::mem::take(&mut self.loops) {
            let Some(&(header, reliance)) = self.program.loops.get(&span) else { continue };
            let is_inside = |range: &Span| {
                range.file == header.file && header.bytes().contains(&(range.start as usize))
            };
            let cause = match (reach, reliance) {
                (Reach::Body, _) => continue,
                _ if backwards.iter().any(is_inside) => continue,
                (Reach::Nowhere, Reliance::Text) => "there is nothing to loop over",
                (Reach::Filter, Reliance::Text | Reliance::Size) => "nothing passes its conditions",
                _ => {
                    unwarned.push(span);
                    continue;
                }
            };
            self.warn(span, || Diagnostic::warning("this loop never runs").label(cause));
        }
        unwarned
    }
}
