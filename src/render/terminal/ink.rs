//! The characters and colours of the terminal's pictures.

use std::borrow::Cow;

use anstyle::{AnsiColor, Color, Style};

use crate::render::scene::{Cell, Fill, Glyph, Ruling, Strand, Stroke, Token};

const fn coloured(colour: AnsiColor) -> Style {
    Style::new().fg_color(Some(Color::Ansi(colour)))
}

pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const LINE: Style = coloured(AnsiColor::Cyan);
pub(in crate::render) const MARKED: Style = coloured(AnsiColor::Red).bold();
/// Stands before what is marked.
pub(in crate::render) const MARK: char = '*';

/// Light backgrounds from the 256-colour palette.
const PIECE_COLOURS: [u8; 12] = [210, 117, 150, 222, 183, 116, 215, 218, 147, 187, 114, 250];

/// Indexed by the weights of the arms up, right, down and left, as a number in base 3.
const JUNCTIONS: &str =
    " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";

/// The character with arms of these weights: 0 for none, 1 for light and 2 for heavy.
pub(super) fn junction(weights: [usize; 4]) -> char {
    let index = weights.iter().fold(0, |index, weight| 3 * index + weight);
    // After the space, each takes three bytes.
    JUNCTIONS[(3 * index).saturating_sub(2)..].chars().next().unwrap_or(' ')
}

pub(super) fn stroke_char(stroke: Stroke, is_upright: bool) -> Option<char> {
    let both = match (stroke.strand, stroke.is_marked) {
        (Strand::Absent, false) => return None,
        (Strand::Absent, true) => ['┄', '┆'],
        (Strand::Crossed, false) => ['x', 'x'],
        (Strand::Crossed, true) => ['X', 'X'],
        (Strand::Single, false) => ['─', '│'],
        (Strand::Single, true) => ['━', '┃'],
        (Strand::Double, _) => ['═', '║'],
    };
    Some(both[usize::from(is_upright)])
}

pub(super) fn stroke_style(stroke: Stroke) -> Style {
    match stroke {
        Stroke { is_marked: true, .. } => MARKED,
        Stroke { strand: Strand::Crossed, .. } => FAINT,
        _ => LINE,
    }
}

/// The character for the links that pass through an empty cell, if any do.
pub(super) fn crossing(arms: [Stroke; 4]) -> Option<char> {
    if let Some(side) = arms.iter().position(|arm| arm.strand == Strand::Double) {
        return stroke_char(arms[side], side % 2 == 0);
    }
    let weight = |arm: Stroke| usize::from(arm.is_drawn()) * (1 + usize::from(arm.is_marked));
    Some(junction(arms.map(weight))).filter(|c| *c != ' ')
}

/// What fills a cell around its text.
pub(super) fn ground(fill: Fill) -> (char, Style) {
    let black_on =
        |colour: u8| Style::new().fg_color(Some(16.into())).bg_color(Some(colour.into()));
    match fill {
        Fill::Plain | Fill::Outside => (' ', Style::new()),
        Fill::Dark => (' ', black_on(250)),
        Fill::Shaded => ('█', Style::new()),
        Fill::Block => ('▒', Style::new()),
        Fill::Piece(colour) => (' ', black_on(PIECE_COLOURS[colour % PIECE_COLOURS.len()])),
    }
}

pub(super) fn glyph_of(cell: &Cell, ruling: Ruling) -> (Cow<'_, str>, Style) {
    let base = ground(cell.fill).1;
    let found = if base.is_plain() { LINE } else { base };
    let (text, style) = match (&cell.glyph, cell.fill) {
        (Glyph::Empty | Glyph::Clue(_), Fill::Shaded) => ("█", base),
        (Glyph::Empty, Fill::Block) => ("▒", base),
        (Glyph::Empty, Fill::Plain | Fill::Dark)
            if matches!(ruling, Ruling::Squares | Ruling::Paths) =>
        {
            (".", base.dimmed())
        }
        (Glyph::Empty, _) => (" ", base),
        (Glyph::WipedOut, _) => ("×", MARKED),
        (Glyph::Undecided, _) => ("?", base.dimmed()),
        (Glyph::Clue(text) | Glyph::Island(text), _) => (text.as_str(), base.bold()),
        (Glyph::Answer(text) | Glyph::Letter(text), _) => (text.as_str(), found),
        (Glyph::Token(Token::Queen), _) => ("Q", base.bold()),
        (Glyph::Token(Token::Star), _) => ("★", found),
        (Glyph::Token(Token::Lamp), _) => ("☼", coloured(AnsiColor::Yellow).bold()),
        (Glyph::Token(Token::BlackDisc), _) => ("●", base),
        (Glyph::Token(Token::WhiteDisc), _) => ("○", base),
        (Glyph::Sums { down, across }, _) => {
            return (format!("{down}\\{across}").into(), base.bold());
        }
        (Glyph::Candidates(all), _) => {
            let is_short = all.iter().all(|it| it.chars().count() == 1);
            return (all.join(if is_short { "" } else { "," }).into(), base.dimmed());
        }
    };
    (text.into(), style)
}
