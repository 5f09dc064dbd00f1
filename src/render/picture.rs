//! A finished picture: boards and lines of text, one below the other.

use super::painter::Stage;
use super::scene::Board;
use super::styled::Line;
use super::{Known, Painter, svg, terminal};
use crate::base::text::printable;
use crate::base::{Array, Data, Keys, Span, Value};
use crate::model::{Declaration, Domain, Model, Role, Var, Variable};

#[derive(Clone, Debug, Default)]
pub(crate) struct Picture {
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
    pub(crate) fn of_value(value: &Value) -> Self {
        match value.as_array().filter(|array| !array.is_list() || array.rectangle().is_some()) {
            Some(array) => Self::of_array(array),
            None => {
                let text = value.to_string();
                let lines = printable(&text).split('\n').map(Line::plain).collect();
                Self { figures: vec![Figure::Text(lines)] }
            }
        }
    }

    /// Draws an array as the solution of a model that declares it. A blank is a cell not known.
    fn of_array(array: &Array) -> Self {
        let (keys, items): (Keys, Vec<Option<&Value>>) = match array.rectangle() {
            Some(size) => {
                (Keys::Grid(size), size.positions().map(|at| array.get(&at.into())).collect())
            }
            None => (array.keys().clone(), array.items().iter().map(Some).collect()),
        };
        let variable = |item: &Option<&Value>| {
            let domain = match item.or(array.items().first()).map(|it| (it, it.data())) {
                None | Some((_, Data::Bool(_))) => Domain::Bool,
                Some((_, &Data::Int(number))) => Domain::Interval { min: number, max: number },
                Some((item, _)) => Domain::Listed([item.clone()].into()),
            };
            Variable { domain, role: Role::Answer }
        };
        let declaration = Declaration {
            name: String::new(),
            span: Span::default(),
            role: Role::Answer,
            variables: 0..items.len(),
            keys: Some(keys),
            frame: None,
        };
        let variables = items.iter().map(variable).collect();
        let model = Model { variables, declarations: vec![declaration], ..Model::default() };
        let known = |var: Var| {
            items[var.index()].map_or(Known::Nothing, |it| Known::Code(it.as_int().unwrap_or(0)))
        };
        Painter::new(&model).picture(Stage::Solved, &known, &[])
    }

    /// Puts another picture below this one.
    pub(crate) fn append(&mut self, other: Picture) {
        self.figures.extend(other.figures);
    }

    /// The picture for a terminal, each line ended. Colour changes no character.
    pub(crate) fn text(&self, coloured: bool) -> String {
        let mut text = String::with_capacity(1024);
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
    pub(crate) fn svg(&self) -> String {
        svg::document(&self.figures)
    }
}

/// A value on one line, with nothing in it that could drive a terminal.
pub(super) fn label(value: &Value) -> String {
    match *value.data() {
        Data::Int(number) => itoa::Buffer::new().format(number).into(),
        _ => one_line(value.to_string()),
    }
}

pub(super) fn one_line(text: String) -> String {
    if !text.contains(char::is_control) {
        return text;
    }
    printable(&text).replace('\n', "\\n").replace('\t', "\\t")
}
