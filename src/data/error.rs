//! What is wrong with a piece of data.

use crate::base::{Diagnostic, Location, Rectangle};

#[derive(Clone, Debug)]
pub struct DataError {
    pub diagnostic: Diagnostic,
    /// For a grid of another size than declared, the size that it seems to have.
    pub seems: Option<Rectangle>,
}

impl DataError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    pub(super) fn wrong_size(seems: Rectangle, declared: Rectangle) -> Self {
        let [found, wanted] = [seems, declared].map(|it| format!("{}x{}", it.height, it.width));
        let error = Self::new(format!("this grid seems to be {found}, but it must be {wanted}"));
        Self { seems: Some(seems), ..error }
    }

    pub(super) fn at(self, location: Location) -> Self {
        Self { diagnostic: self.diagnostic.at(location), ..self }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.help(help), ..self }
    }
}

impl From<Diagnostic> for DataError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, seems: None }
    }
}

impl From<DataError> for Diagnostic {
    fn from(error: DataError) -> Self {
        error.diagnostic
    }
}

/// The start of a text that may be too long to quote whole.
pub(super) fn excerpt(text: impl ToString) -> String {
    const MOST: usize = 40;
    let text = text.to_string();
    text.char_indices()
        .nth(MOST)
        .map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}
