//! Pictures as SVG, in black on white and fit to print.

mod board;
mod shapes;

use svg::Document;
use svg::node::element::Group;
use unicode_width::UnicodeWidthStr;

use super::picture::Figure;
use shapes::{INK, rectangle, text};

const MARGIN: f32 = 12.0;
const LINE_HEIGHT: f32 = 20.0;
const FONT_SIZE: f32 = 14.0;
/// The advance of a fixed-width font of that size, rounded up.
const CHARACTER_WIDTH: f32 = 8.5;
/// Boards side by side go on below when they pass this width.
const PAGE_WIDTH: f32 = 1100.0;

pub(super) fn document(figures: &[Figure]) -> String {
    let (mut content, mut width, mut top) = (Group::new(), 0_f32, MARGIN);
    for figure in figures {
        match figure {
            Figure::Boards(boards) => {
                let (mut left, mut bottom) = (MARGIN, top);
                for board in boards {
                    let (drawing, [across, down]) = board::draw(board);
                    if left > MARGIN && left + across > PAGE_WIDTH {
                        (left, top) = (MARGIN, bottom);
                    }
                    content =
                        content.add(drawing.set("transform", format!("translate({left} {top})")));
                    (width, bottom) = (width.max(left + across), bottom.max(top + down + MARGIN));
                    left += across + 2.0 * MARGIN;
                }
                top = bottom;
            }
            Figure::Text(lines) => {
                let mut group =
                    Group::new().set("font-family", "monospace").set("text-anchor", "start");
                for line in lines {
                    // Each column is placed by itself, since a font's wide characters may be any width.
                    let mut left = MARGIN;
                    for part in line.as_str().split("  ") {
                        let indent = (part.len() - part.trim_start_matches(' ').len()) as f32;
                        let middle = [left + CHARACTER_WIDTH * indent, top + LINE_HEIGHT / 2.0];
                        if !part.trim().is_empty() {
                            group = group.add(text(part.trim(), middle, FONT_SIZE, INK));
                        }
                        left += CHARACTER_WIDTH * (part.width() + 2) as f32;
                    }
                    width = width.max(MARGIN + CHARACTER_WIDTH * line.width() as f32);
                    top += LINE_HEIGHT;
                }
                content = content.add(group);
                top += MARGIN / 2.0;
            }
        }
    }
    let size = [width + MARGIN, top];
    let document = Document::new()
        .set("viewBox", (0.0, 0.0, size[0], size[1]))
        .set("width", size[0])
        .set("height", size[1])
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("text-anchor", "middle")
        .add(rectangle([0.0, 0.0], size, "#fff"))
        .add(content);
    format!("{document}\n")
}
