//! The characters and colours of the terminal's pictures.

use anstyle::{AnsiColor, Color, Style};

use crate::render::scene::{Cell, Fill, Glyph, Ruling, Stroke, Token, Trace};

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
    let both = match (stroke.trace, stroke.is_marked) {
        (Trace::Absent, false) => return None,
        (Trace::Absent, true) => ['┄', '┆'],
        (Trace::Crossed, false) => ['x', 'x'],
        (Trace::Crossed, true) => ['X', 'X'],
        (Trace::Single, false) => ['─', '│'],
        (Trace::Single, true) => ['━', '┃'],
        (Trace::Double, _) => ['═', '║'],
    };
    Some(both[usize::from(is_upright)])
}

pub(super) fn stroke_style(stroke: Stroke) -> Style {
    match stroke {
        Stroke { is_marked: true, .. } => MARKED,
        Stroke { trace: Trace::Crossed, .. } => FAINT,
        _ => LINE,
    }
}

/// The character for the links that pass through an empty cell, if any do.
pub(super) fn crossing(arms: [Stroke; 4]) -> Option<char> {
    if let Some(side) = arms.iter().position(|arm| arm.trace == Trace::Double) {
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

pub(super) fn glyph_of(cell: &Cell, ruling: Ruling) -> (String, Style) {
    let (filling, base) = ground(cell.fill);
    let found = if base.is_plain() { LINE } else { base };
    match &cell.glyph {
        Glyph::Clue(_) if cell.fill == Fill::Shaded => (filling.into(), base),
        Glyph::Clue(text) | Glyph::Island(text) => (text.clone(), base.bold()),
        Glyph::Sums { down, across } => (format!("{down}\\{across}"), base.bold()),
        Glyph::Answer(text) | Glyph::Letter(text) => (text.clone(), found),
        Glyph::Candidates(all) => {
            let is_short = all.iter().all(|it| it.chars().count() == 1);
            (all.join(if is_short { "" } else { "," }), base.dimmed())
        }
        Glyph::Token(token) => {
            let (c, style) = match token {
                Token::Queen => ('Q', base.bold()),
                Token::Star => ('★', found),
                Token::Lamp => ('☼', coloured(AnsiColor::Yellow).bold()),
                Token::BlackDisc => ('●', base),
                Token::WhiteDisc => ('○', base),
            };
            (c.into(), style)
        }
        Glyph::Undecided => ("?".into(), base.dimmed()),
        Glyph::Empty => match (cell.fill, ruling) {
            (Fill::Plain | Fill::Dark, Ruling::Squares | Ruling::Paths) => {
                (".".into(), base.dimmed())
            }
            _ => (filling.into(), base),
        },
    }
}
