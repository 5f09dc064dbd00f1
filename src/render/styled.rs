//! Lines of text with colours.

use std::fmt::Write;
use std::ops::Range;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    text: String,
    /// The stretches that are not plain, in order.
    styles: Vec<(Range<usize>, Style)>,
}

impl Line {
    pub(super) fn plain(text: &str) -> Self {
        Self { text: text.into(), styles: Vec::new() }
    }

    /// An empty line with room for a row of a board.
    pub(super) fn for_cells(count: usize) -> Self {
        Self { text: String::with_capacity(12 * count + 8), styles: Vec::with_capacity(2 * count) }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.bytes().all(|byte| byte == b' ') && self.styles.is_empty()
    }

    pub(super) fn width(&self) -> usize {
        self.text.width()
    }

    #[inline]
    pub(super) fn push(&mut self, text: &str, style: Style) {
        let start = self.text.len();
        self.text.push_str(text);
        self.style_from(start, style);
    }

    #[inline]
    pub(super) fn repeat(&mut self, c: char, count: usize, style: Style) {
        let start = self.text.len();
        (0..count).for_each(|_| self.text.push(c));
        self.style_from(start, style);
    }

    #[inline]
    fn style_from(&mut self, start: usize, style: Style) {
        if !style.is_plain() && start < self.text.len() {
            self.styles.push((start..self.text.len(), style));
        }
    }

    pub(super) fn pad_to(&mut self, width: usize) {
        self.repeat(' ', width.saturating_sub(self.width()), Style::new());
    }

    pub(super) fn extend(&mut self, other: &Line) {
        let by = self.text.len();
        self.text.push_str(&other.text);
        self.styles
            .extend(other.styles.iter().map(|(at, style)| (at.start + by..at.end + by, *style)));
    }

    /// Appends it and a line break, without the spaces at its end that cannot be seen.
    pub(super) fn write(&self, coloured: bool, out: &mut String) {
        let mut written = 0;
        let styles = if coloured { &self.styles[..] } else { &[] };
        for run in styles.chunk_by(|a, b| a.0.end == b.0.start && a.1 == b.1) {
            let (start, end, style) = (run[0].0.start, run[run.len() - 1].0.end, run[0].1);
            let (before, text) = (&self.text[written..start], &self.text[start..end]);
            write!(out, "{before}{style}{text}{style:#}").expect("a string takes any text");
            written = end;
        }
        out.push_str(self.text[written..].trim_end_matches(' '));
        out.push('\n');
    }
}
