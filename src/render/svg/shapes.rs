//! The elements that pictures are made of.

use std::fmt::Write;

use svg::node::element::{Circle, Group, Path, Rectangle, Text};

use crate::render::scene::Token;

pub(super) type Point = [f32; 2];

pub(super) const INK: &str = "#111";
pub(super) const PAPER: &str = "#fff";

fn rounded(number: f32) -> f32 {
    (number * 10.0).round() / 10.0
}

pub(super) fn rectangle([x, y]: Point, [width, height]: Point, fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", fill)
}

pub(super) fn circle([x, y]: Point, radius: f32, fill: &str) -> Circle {
    let circle = Circle::new().set("cx", x).set("cy", y).set("r", radius).set("fill", fill);
    circle.set("stroke", INK).set("stroke-width", 1.5)
}

/// Text whose capitals are centred on the height of the point.
pub(super) fn text(content: &str, [x, y]: Point, size: f32, colour: &str) -> Text {
    // XML has no way to write these two.
    let content = content.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let text = Text::new(content).set("x", rounded(x)).set("y", rounded(y + 0.36 * size));
    text.set("font-size", rounded(size)).set("fill", colour)
}

/// Straight lines that are drawn alike, as one path.
#[derive(Default)]
pub(super) struct Segments(String);

impl Segments {
    pub(super) fn add(&mut self, from: Point, to: Point) {
        let [a, b, c, d] = [from[0], from[1], to[0], to[1]].map(rounded);
        write!(self.0, "M{a} {b}L{c} {d}").expect("a string takes any text");
    }

    pub(super) fn stroked(self, colour: &str, width: f32, cap: &str) -> Option<Path> {
        let path = (!self.0.is_empty()).then(|| Path::new().set("d", self.0))?;
        Some(
            path.set("fill", "none")
                .set("stroke", colour)
                .set("stroke-width", width)
                .set("stroke-linecap", cap),
        )
    }
}

const CROWN: &str = "M-9 7L-13-7L-6 1L-5-10L0 0L5-10L6 1L13-7L9 7ZM-9 9H9V12H-9Z";
const STAR: &str = "M0-12L3.1-3.6L12-3.2L5 2.3L7.4 10.9L0 6L-7.4 10.9L-5 2.3L-12-3.2L-3.1-3.6Z";
const RAYS: &str =
    "M0-10V-14M0 10V14M-10 0H-14M10 0H14M7 7L10 10M-7 7L-10 10M7-7L10-10M-7-7L-10-10";

/// Drawn as outlines, so that no font need have them.
pub(super) fn token(token: Token, [x, y]: Point) -> Group {
    let group = Group::new().set("transform", format!("translate({x} {y})"));
    let path = |data| {
        Path::new()
            .set("d", data)
            .set("fill", INK)
            .set("stroke", INK)
            .set("stroke-linejoin", "round")
    };
    match token {
        Token::Queen => group.add(path(CROWN).set("stroke-width", 1.5)),
        Token::Star => group.add(path(STAR)),
        Token::Lamp => {
            group.add(circle([0.0, 0.0], 7.0, "#ffd84d")).add(path(RAYS).set("stroke-width", 1.5))
        }
        Token::BlackDisc => group.add(circle([0.0, 0.0], 11.0, INK)),
        Token::WhiteDisc => group.add(circle([0.0, 0.0], 11.0, PAPER)),
    }
}
