//! Boards in box-drawing characters.
//!
//! Rows and columns of cells alternate with *lanes* for the borders. A lane with nothing in it is
//! left out, unless the board has borders that stop halfway. A cell is a space, its text flush
//! right, and another space if a lane follows.

mod arms;
mod ink;

use std::borrow::Cow;

use anstyle::Style;
use arms::arms_of;
use ink::{FAINT, LINE, glyph_of, junction, stroke_char, stroke_style};
use unicode_width::UnicodeWidthStr;

pub(super) use ink::{MARK, MARKED};

use super::scene::{Board, Border, Cell, Fill, Glyph, Ruling, STEPS, Strand, Stroke};
use super::styled::Line;
use crate::base::Position;

/// Boards side by side go on below when they pass this many columns.
const PAGE_WIDTH: usize = 100;
const GUTTER: usize = 3;

pub(super) fn draw_beside(boards: &[Board]) -> Vec<Line> {
    if let [only] = boards {
        return Sketch::new(only).lines();
    }
    let (mut page, mut top, mut left) = (Vec::<Line>::new(), 0, 0);
    for board in boards {
        let lines = Sketch::new(board).lines();
        let width = lines.iter().map(Line::width).max().unwrap_or(0);
        if left > 0 && left + width > PAGE_WIDTH {
            (top, left) = (page.len() + 1, 0);
        }
        page.resize_with(page.len().max(top + lines.len()), Line::default);
        for (line, part) in page[top..].iter_mut().zip(&lines) {
            line.pad_to(left);
            line.extend(part);
        }
        left += width + GUTTER;
    }
    page
}

struct Sketch<'a> {
    board: &'a Board,
    texts: Vec<(Cow<'a, str>, Style)>,
    /// For each cell, the links that leave it by each side.
    arms: Vec<[Stroke; 4]>,
    widths: Vec<usize>,
    /// Whether there is a lane above each row and below the last, and likewise for the columns.
    lanes: [Vec<bool>; 2],
    is_spacious: bool,
    /// Whether every border is drawn, which keeps wide clues apart.
    is_ruled: bool,
    /// 1 for light walls, or 2 for heavy ones where cages or lines are light.
    wall_weight: usize,
}

fn at(row: usize, column: usize) -> Position {
    Position::new(row as i32, column as i32)
}

impl<'a> Sketch<'a> {
    fn new(board: &'a Board) -> Self {
        let (height, width) = (board.size.height, board.size.width);
        let texts: Vec<_> = board.cells.iter().map(|cell| glyph_of(cell, board.ruling)).collect();
        let mut widths = vec![1; width];
        for (index, (cell, (text, _))) in board.cells.iter().zip(&texts).enumerate() {
            let note = cell.note.as_ref().map_or(0, |note| note.width().saturating_sub(2));
            widths[index % width] = widths[index % width].max(text.width()).max(note);
        }
        for (width, clues) in widths.iter_mut().zip(&board.margins[1]) {
            *width = clues.iter().map(|clue| clue.width()).fold(*width, usize::max);
        }
        if !board.cells.iter().any(|cell| matches!(cell.glyph, Glyph::Candidates(_))) {
            widths = vec![widths.iter().copied().max().unwrap_or(1); width];
        }

        let has_walls = !board.is_lettered && matches!(board.ruling, Ruling::Squares);
        let borders = |way: usize, lane: usize| {
            (0..[width, height][way]).map(move |along| match way {
                0 => (at(lane, along), 0),
                _ => (at(along, lane), 3),
            })
        };
        let is_inside = |cell| board.cell(cell).is_some_and(|it| it.fill != Fill::Outside);
        let needs_room =
            |it: &Cell| it.note.is_some() || (has_walls && matches!(it.fill, Fill::Piece(_)));
        let mut is_spacious = board.ruling != Ruling::Squares || board.cells.iter().any(needs_room);
        let is_ruled = board.cells.iter().any(|it| matches!(it.glyph, Glyph::Sums { .. }));
        let mut has_cages = false;
        let mut lanes = [vec![false; height + 1], vec![false; width + 1]];
        for (way, lanes) in lanes.iter_mut().enumerate() {
            for (lane, is_open) in lanes.iter_mut().enumerate() {
                let mut has_gap = false;
                for (cell, side) in borders(way, lane) {
                    let border = board.border(cell, side);
                    *is_open |= border.is_wall && has_walls;
                    has_gap |= !border.is_wall && is_inside(cell);
                    has_cages |= border.is_cage;
                    is_spacious |= border.is_cage || border.sign.is_some();
                }
                is_spacious |= *is_open && has_gap;
            }
        }
        is_spacious |= is_ruled;
        if is_spacious {
            lanes.iter_mut().for_each(|lanes| lanes.fill(true));
        }
        let wall_weight = if has_cages || !matches!(board.ruling, Ruling::Squares) { 2 } else { 1 };
        Self {
            board,
            texts,
            arms: arms_of(board),
            widths,
            lanes,
            is_spacious,
            is_ruled,
            wall_weight,
        }
    }

    fn lines(&self) -> Vec<Line> {
        let [beside, above] = &self.board.margins;
        let beside: Vec<String> = beside.iter().map(|clues| clues.join(" ") + " ").collect();
        let indent = beside.iter().map(|clues| clues.width()).max().unwrap_or(0);
        let start = |clues: &str| {
            let mut line = Line::for_cells(self.board.size.width);
            line.repeat(' ', indent - clues.width(), Style::new());
            line.push(clues, Style::new());
            line
        };
        let mut lines: Vec<Line> = self.board.caption.iter().map(|it| Line::plain(it)).collect();
        for depth in (1..=above.iter().map(Vec::len).max().unwrap_or(0)).rev() {
            let mut line = start("");
            for (column, clues) in above.iter().enumerate() {
                let clue = clues.len().checked_sub(depth).map_or("", |index| &clues[index]);
                let lanes = usize::from(self.lanes[1][column]) * if column == 0 { 1 } else { 2 };
                line.repeat(' ', lanes + 1 + self.widths[column] - clue.width(), Style::new());
                line.push(clue, Style::new());
            }
            lines.push(line);
        }
        for row in 0..=self.board.size.height {
            lines.extend(self.lanes[0][row].then(|| self.lane(row, start(""))));
            if row < self.board.size.height {
                lines.push(self.row(row, start(beside.get(row).map_or("", |it| it))));
            }
        }
        lines.drain(..lines.iter().take_while(|line| line.is_blank()).count());
        while lines.pop_if(|line| line.is_blank()).is_some() {}
        lines
    }

    /// 0 for nothing, 1 for a light line and 2 for a heavy one.
    fn weight(&self, cell: Position, side: usize) -> usize {
        let border = self.board.border(cell, side);
        let is_inner = || {
            [cell, cell.step(STEPS[side].0, STEPS[side].1)]
                .iter()
                .all(|it| self.board.cell(*it).is_some())
        };
        match border {
            _ if border.stroke.is_drawn() => 1 + usize::from(border.stroke.is_marked),
            Border { is_wall: true, .. } if !self.board.is_lettered => self.wall_weight,
            _ => (border.is_cage || (self.is_ruled && is_inner())).into(),
        }
    }

    fn arm(&self, cell: Position, side: usize) -> Stroke {
        self.board.size.index_of(cell).map(|index| self.arms[index][side]).unwrap_or_default()
    }

    /// The filling of the space between some cells: theirs, if they all have the same.
    fn ground(&self, cells: &[Position]) -> (char, Style) {
        let fill = |at: &Position| self.board.cell(*at).map_or(Fill::Outside, |cell| cell.fill);
        let is_even = cells.iter().all(|cell| fill(cell) == fill(&cells[0]));
        ink::ground(if is_even { fill(&cells[0]) } else { Fill::Plain })
    }

    /// What runs along a cell's top (side 0) or left (side 3), and what stands in the middle of it.
    fn border(&self, cell: Position, side: usize) -> [(char, Style); 2] {
        let (border, arm) = (self.board.border(cell, side), self.arm(cell, side));
        let is_upright = side == 3;
        let along = match self.weight(cell, side) {
            _ if border.stroke.strand != Strand::Crossed
                && let Some(c) = stroke_char(border.stroke, is_upright) =>
            {
                (c, stroke_style(border.stroke))
            }
            0 => self.ground(&[cell, cell.step(STEPS[side].0, STEPS[side].1)]),
            weight if is_upright => (junction([weight, 0, weight, 0]), Style::new()),
            weight => (junction([0, weight, 0, weight]), Style::new()),
        };
        let middle = match (stroke_char(arm, !is_upright), border.sign) {
            (Some(c), _) => (c, stroke_style(arm)),
            (_, Some(side)) => (['^', '>', 'v', '<'][side], Style::new().bold()),
            _ if let Some(c) = stroke_char(border.stroke, is_upright) => {
                (c, stroke_style(border.stroke))
            }
            _ => along,
        };
        [along, middle]
    }

    /// The lane above a row.
    fn lane(&self, row: usize, mut line: Line) -> Line {
        for column in 0..=self.board.size.width {
            let cell = at(row, column);
            if self.lanes[1][column] {
                let (c, style) = self.corner(cell);
                line.repeat(c, 1, style);
            }
            let Some(&width) = self.widths.get(column) else { break };
            let trail = usize::from(self.lanes[1][column + 1]);
            let [(along, style), (middle, middle_style)] = self.border(cell, 0);
            if let Some(note) = self.board.cell(cell).and_then(|it| it.note.as_ref()) {
                line.push(note, Style::new().bold());
                line.repeat(along, 1 + width + trail - note.width(), style);
            } else {
                line.repeat(along, width, style);
                line.repeat(middle, 1, middle_style);
                line.repeat(along, trail, style);
            }
        }
        line
    }

    /// The top left corner of a cell.
    fn corner(&self, cell: Position) -> (char, Style) {
        let [above, before] = [cell.step(-1, 0), cell.step(0, -1)];
        let arms = [(above, 3), (cell, 0), (cell, 3), (before, 0)];
        let borders = arms.map(|(at, side)| self.board.border(at, side));
        match junction(arms.map(|(at, side)| self.weight(at, side))) {
            ' ' if self.board.ruling == Ruling::Dots => ('·', FAINT),
            ' ' => self.ground(&[cell, above, before, cell.step(-1, -1)]),
            c => {
                (c, if borders.iter().any(|it| it.stroke.is_drawn()) { LINE } else { Style::new() })
            }
        }
    }

    fn row(&self, row: usize, mut line: Line) -> Line {
        for column in 0..=self.board.size.width {
            if self.lanes[1][column] {
                let [_, (c, style)] = self.border(at(row, column), 3);
                line.repeat(c, 1, style);
            }
            if let Some(cell) = self.board.cell(at(row, column)) {
                self.cell(at(row, column), cell, &mut line);
            }
        }
        line
    }

    fn cell(&self, position: Position, cell: &Cell, line: &mut Line) {
        let column = position.column as usize;
        let index = position.row as usize * self.board.size.width + column;
        let (arms, ground) = (self.arms[index], ink::ground(cell.fill));
        let beside = |arm: Stroke| match stroke_char(arm, false) {
            Some(c) if arm.strand != Strand::Crossed => (c, stroke_style(arm)),
            _ => ground,
        };
        let (text, style) = &self.texts[index];
        let crossing = (matches!(cell.glyph, Glyph::Empty) && !self.board.links.is_empty())
            .then(|| ink::crossing(arms))
            .flatten();
        let lead = 1 + self.widths[column] - if crossing.is_some() { 1 } else { text.width() };
        let (c, lead_style) = beside(arms[3]);
        line.repeat(c, lead - usize::from(cell.is_marked), lead_style);
        line.repeat(MARK, cell.is_marked.into(), MARKED);
        match crossing {
            Some(c) => line.repeat(c, 1, LINE),
            None => line.push(
                text,
                if cell.is_marked && cell.fill != Fill::Shaded { MARKED } else { *style },
            ),
        }
        if self.lanes[1][column + 1] {
            let (c, style) = if self.is_spacious { beside(arms[1]) } else { (' ', Style::new()) };
            line.repeat(c, 1, style);
        }
    }
}
