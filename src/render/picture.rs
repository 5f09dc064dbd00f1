//! A finished picture: boards and lines of text, one below the other.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::scene::Board;
use super::{Painter, svg, terminal};
use crate::base::text::printable;
use crate::base::{Array, Data, Span, Value};
use crate::model::{Declaration, Domain, Model, Role, Variable};

#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub(super) figures: Vec<Figure>,
}

#[derive(Clone, Debug)]
pub(super) enum Figure {
    /// Side by side.
    Boards(Vec<Board>),
    Text(Vec<Line>),
}

impl Picture {
    /// A value as `show` prints it: a text as it is, and an array by its shape.
    pub fn of_value(value: &Value) -> Self {
        match value.as_array().filter(|array| !array.is_list() || array.rectangle().is_some()) {
            Some(array) => Self::of_array(array),
            None => {
                let text = value.to_string();
                let lines = printable(&text).split('\n').map(Line::plain).collect();
                Self { figures: vec![Figure::Text(lines)] }
            }
        }
    }

    /// Draws an array as the only solution of a model that declares it.
    fn of_array(array: &Array) -> Self {
        let (variables, codes): (Vec<Variable>, Vec<i64>) = (array.items().iter())
            .map(|item| match *item.data() {
                Data::Bool(truth) => (Domain::Bool, truth.into()),
                Data::Int(number) => (Domain::Interval { min: number, max: number }, number),
                _ => (Domain::Listed([item.clone()].into()), 0),
            })
            .map(|(domain, code)| (Variable { domain, role: Role::Answer }, code))
            .unzip();
        let declaration = Declaration {
            name: String::new(),
            span: Span::default(),
            role: Role::Answer,
            variables: 0..variables.len(),
            keys: Some(array.keys().clone()),
            frame: array.rectangle(),
        };
        let model = Model { variables, declarations: vec![declaration], ..Model::default() };
        Painter::new(&model).solution(&codes)
    }

    /// Puts another picture below this one.
    pub fn append(&mut self, other: Picture) {
        self.figures.extend(other.figures);
    }

    /// The picture for a terminal, each line ended. Colour changes no character.
    pub fn text(&self, coloured: bool) -> String {
        let mut text = String::new();
        let mut write =
            |lines: &[Line]| lines.iter().for_each(|line| line.write(coloured, &mut text));
        for figure in &self.figures {
            match figure {
                Figure::Boards(boards) => write(&terminal::draw_beside(boards)),
                Figure::Text(lines) => write(lines),
            }
        }
        text
    }

    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        svg::document(&self.figures)
    }
}

/// A value on one line, with nothing in it that could drive a terminal.
pub(super) fn label(value: &impl ToString) -> String {
    let text = value.to_string();
    if !text.contains(char::is_control) {
        return text;
    }
    printable(&text).replace('\n', "\\n").replace('\t', "\\t")
}

/// A line of styled text.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    text: String,
    /// Where each style ends.
    styles: Vec<(usize, Style)>,
}

impl Line {
    pub fn plain(text: &str) -> Self {
        let mut line = Self::default();
        line.push(text, Style::new());
        line
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn width(&self) -> usize {
        self.text.width()
    }

    pub fn push(&mut self, text: &str, style: Style) {
        self.text.push_str(text);
        self.restyle_end(style);
    }

    pub fn repeat(&mut self, c: char, count: usize, style: Style) {
        self.text.extend(std::iter::repeat_n(c, count));
        self.restyle_end(style);
    }

    fn restyle_end(&mut self, style: Style) {
        match self.styles.last_mut() {
            Some((end, _)) if *end == self.text.len() => {}
            Some((end, last)) if *last == style => *end = self.text.len(),
            _ => self.styles.push((self.text.len(), style)),
        }
    }

    pub fn pad_to(&mut self, width: usize) {
        self.repeat(' ', width.saturating_sub(self.width()), Style::new());
    }

    pub fn extend(&mut self, other: &Line) {
        other.runs().for_each(|(text, style)| self.push(text, style));
    }

    /// Drops the plain spaces at its end.
    pub fn trim(mut self) -> Self {
        let is_bare =
            |(text, style): &(&str, Style)| style.get_bg_color().is_none() || text.is_empty();
        let kept = self.runs().zip(&self.styles).filter(|(run, _)| !is_bare(run)).last();
        let length =
            self.text.trim_end_matches(' ').len().max(kept.map_or(0, |(_, (end, _))| *end));
        self.text.truncate(length);
        self.styles.iter_mut().for_each(|(end, _)| *end = length.min(*end));
        self
    }

    fn runs(&self) -> impl Iterator<Item = (&str, Style)> {
        let starts = [0].into_iter().chain(self.styles.iter().map(|(end, _)| *end));
        starts.zip(&self.styles).map(|(start, &(end, style))| (&self.text[start..end], style))
    }

    fn write(&self, coloured: bool, out: &mut String) {
        if coloured {
            for (text, style) in self.runs().filter(|(text, _)| !text.is_empty()) {
                write!(out, "{style}{text}{style:#}").expect("a string takes any text");
            }
        } else {
            out.push_str(self.text.trim_end_matches(' '));
        }
        out.push('\n');
    }
}
