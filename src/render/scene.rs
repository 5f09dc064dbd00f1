//! What stands on a board, in terms that the terminal and SVG can both draw.

use crate::base::{Position, Rectangle};

/// The steps up, right, down and left. A cell's sides are numbered in this order.
pub(super) const STEPS: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

/// A rectangle of cells. It starts at `(0, 0)`, or before it if some position is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub corner: Position,
    pub size: Rectangle,
}

impl From<Rectangle> for Area {
    fn from(size: Rectangle) -> Self {
        Self { corner: Position::new(0, 0), size }
    }
}

impl Area {
    /// The least area with all the cells and the frame, unless they are too few to be a board.
    pub(super) fn around(
        cells: impl Iterator<Item = Position>,
        frame: Option<Rectangle>,
    ) -> Option<Self> {
        let frame = frame.unwrap_or(Rectangle { height: 0, width: 0 });
        let (mut rows, mut columns, mut count) = (0..frame.height as i64, 0..frame.width as i64, 0);
        for cell in cells {
            for (span, at) in [(&mut rows, cell.row), (&mut columns, cell.column)] {
                *span = span.start.min(at.into())..span.end.max(i64::from(at) + 1);
            }
            count += 1;
        }
        let [height, width] = [&rows, &columns].map(|span| (span.end - span.start) as usize);
        let corner = Position::new(rows.start as i32, columns.start as i32);
        let most = frame.area().max(10_000 + 64 * count);
        (1..=most)
            .contains(&height.checked_mul(width)?)
            .then_some(Self { corner, size: Rectangle { height, width } })
    }

    /// A position counted from the top left cell.
    pub(super) fn local(self, at: Position) -> Position {
        at.step(-self.corner.row, -self.corner.column)
    }

    pub(super) fn index_of(self, at: Position) -> Option<usize> {
        self.size.index_of(self.local(at))
    }

    pub(super) fn positions(self) -> impl Iterator<Item = Position> + Clone {
        self.size.positions().map(move |at| at.step(self.corner.row, self.corner.column))
    }
}

/// How the empty board is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    Squares,
    /// A dot at each corner, for lines along the borders.
    Dots,
    /// Faint squares, for lines from cell to cell.
    Paths,
    /// Nothing, for bridges between islands.
    Sea,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Fill {
    #[default]
    Plain,
    /// No part of the board, though a clue may stand there.
    Outside,
    /// A chessboard's dark square.
    Dark,
    Shaded,
    /// A cell that the puzzle itself blocks.
    Block,
    /// Part of a piece with this colour.
    Piece(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Queen,
    Star,
    Lamp,
    BlackDisc,
    WhiteDisc,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Glyph {
    #[default]
    Empty,
    /// Not yet known, where an empty cell would mean "known to be empty".
    Undecided,
    /// No value is left for it.
    WipedOut,
    Clue(String),
    Island(String),
    /// The sums of the runs below and to the right.
    Sums {
        down: String,
        across: String,
    },
    Answer(String),
    Letter(String),
    Candidates(Vec<String>),
    Token(Token),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub fill: Fill,
    pub glyph: Glyph,
    /// A small clue in its top left corner.
    pub note: Option<String>,
    pub is_caged: bool,
    pub is_marked: bool,
}

/// What is drawn where a line may run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Strand {
    #[default]
    Absent,
    /// Known to be absent, on a board that is partly known.
    Crossed,
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stroke {
    pub strand: Strand,
    pub is_marked: bool,
}

impl Stroke {
    pub(super) fn is_drawn(self) -> bool {
        matches!(self.strand, Strand::Single | Strand::Double)
    }
}

/// The line between two cells.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Border {
    pub is_wall: bool,
    pub is_cage: bool,
    pub stroke: Stroke,
    /// The side of a cell that a sign on it points to.
    pub sign: Option<usize>,
}

/// A line between the centres of two cells, in one row or column unless it is a tour's move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub ends: [Position; 2],
    pub stroke: Stroke,
}

/// Its positions count from its top left cell.
#[derive(Clone, Debug)]
pub(super) struct Board {
    pub caption: Option<String>,
    pub size: Rectangle,
    pub ruling: Ruling,
    pub cells: Vec<Cell>,
    /// For each corner in reading order, the borders that run right and down from it.
    borders: Vec<[Border; 2]>,
    pub links: Vec<Link>,
    /// The moves of a tour whose cells are numbered.
    pub moves: Vec<Link>,
    /// The clues beside each row, and above each column. Either may be empty.
    pub margins: [Vec<Vec<String>>; 2],
    /// Whether letters alone tell its pieces apart, so that the terminal needs no walls.
    pub is_lettered: bool,
}

impl Board {
    pub(super) fn new(size: Rectangle, ruling: Ruling) -> Self {
        Self {
            caption: None,
            size,
            ruling,
            cells: vec![Cell::default(); size.area()],
            borders: vec![Default::default(); (size.height + 1) * (size.width + 1)],
            links: Vec::new(),
            moves: Vec::new(),
            margins: Default::default(),
            is_lettered: false,
        }
    }

    pub(super) fn cell(&self, at: Position) -> Option<&Cell> {
        self.size.index_of(at).map(|index| &self.cells[index])
    }

    pub(super) fn cell_mut(&mut self, at: Position) -> Option<&mut Cell> {
        self.size.index_of(at).map(|index| &mut self.cells[index])
    }

    fn slot(&self, cell: Position, side: usize) -> Option<(usize, usize)> {
        let corners = Rectangle { height: self.size.height + 1, width: self.size.width + 1 };
        Some((corners.index_of(cell.step((side == 2).into(), (side == 1).into()))?, side % 2))
    }

    /// A side of a cell, which may lie just off the board.
    pub(super) fn border(&self, cell: Position, side: usize) -> Border {
        self.slot(cell, side).map(|(corner, way)| self.borders[corner][way]).unwrap_or_default()
    }

    pub(super) fn edit_border(
        &mut self,
        cell: Position,
        side: usize,
        edit: impl FnOnce(&mut Border),
    ) {
        if let Some((corner, way)) = self.slot(cell, side) {
            edit(&mut self.borders[corner][way]);
        }
    }

    /// Edits each border that has a room on one side and not the same room on the other.
    pub(super) fn outline<T: PartialEq>(
        &mut self,
        rooms: &[Option<T>],
        edit: impl Fn(&mut Border),
    ) {
        let size = self.size;
        let room = |at| size.index_of(at).and_then(|index| rooms[index].as_ref());
        for at in size.positions().filter(|&at| room(at).is_some()) {
            for (side, (rows, columns)) in STEPS.into_iter().enumerate() {
                if room(at) != room(at.step(rows, columns)) {
                    self.edit_border(at, side, &edit);
                }
            }
        }
    }
}
