//! The place where a parse failed, as tokens.

use std::ops::Range;

use super::Rule;

/// What is wrong, and what to write instead.
pub(super) type Advice = (&'static str, &'static str);

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub rule: Rule,
    pub text: &'a str,
    pub bytes: Range<usize>,
}

/// The place where parsing stopped.
pub(super) struct Stop<'a> {
    /// The tokens of its statement before it.
    pub before: &'a [Token<'a>],
    /// It, and all that follows.
    pub after: &'a [Token<'a>],
    pub expected: &'a [Rule],
    /// The innermost bracket that is open there.
    pub within: Option<&'a str>,
}

impl<'a> Stop<'a> {
    /// The first token of its statement.
    pub(super) fn first(&self) -> &'a Token<'a> {
        self.before.first().unwrap_or(&self.after[0])
    }

    pub(super) fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    /// Whether its statement has this word before it.
    pub(super) fn has(&self, word: &str) -> bool {
        self.before.iter().any(|token| token.text == word)
    }
}
