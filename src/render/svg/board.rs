//! One board in SVG: fills, then rulings and borders, then links, then what stands in the cells.

use svg::Node;
use svg::node::element::Group;
use unicode_width::UnicodeWidthStr;

use super::shapes::{INK, PAPER, Point, Segments, circle, rectangle, text, token};
use crate::base::Position;
use crate::render::scene::{Board, Cell, Fill, Glyph, Ruling, STEPS, Strand, Stroke};

const CELL: f32 = 36.0;
const CAGE_INSET: f32 = 3.5;
/// The room that one clue takes in a margin, and a caption above the board.
const MARGIN_STEP: f32 = 20.0;

const ANSWER: &str = "#1d5fbf";
const MARKED: &str = "#d92b2b";
const FAINT: &str = "#777";
const RULED: &str = "#b5b5b5";
const PIECE_COLOURS: [&str; 12] = [
    "#f7a6a0", "#9fd0f5", "#bfe0a0", "#fbe08e", "#d5b8f0", "#9be0d8", "#f9c28a", "#f8c0dc",
    "#b4baf5", "#dcd9b0", "#8fd6a4", "#d0d0d0",
];

/// The drawing, and its width and height.
pub(super) fn draw(board: &Board) -> (Group, Point) {
    let depth = |way: usize| board.margins[way].iter().map(Vec::len).max().unwrap_or(0) as f32;
    let caption = f32::from(board.caption.is_some());
    let origin = [depth(0) * MARGIN_STEP, (depth(1) + caption) * MARGIN_STEP];
    let has_notes = board.cells.iter().any(|cell| cell.note.is_some() && !cell.is_caged);
    let mut sheet = Sheet { board, origin, has_notes, group: Group::new() };
    sheet.fills();
    sheet.borders();
    sheet.links();
    for (at, cell) in board.size.positions().zip(&board.cells) {
        sheet.contents(at, cell);
    }
    sheet.margins();
    let [right, bottom] =
        sheet.point(Position::new(board.size.height as i32, board.size.width as i32), [0.0, 0.0]);
    let caption_width = board.caption.as_ref().map_or(0.0, |it| 8.5 * it.width() as f32);
    (sheet.group, [right.max(caption_width), bottom])
}

struct Sheet<'a> {
    board: &'a Board,
    origin: Point,
    /// If so, what is written in the cells stands lower, clear of the notes.
    has_notes: bool,
    group: Group,
}

/// The lines of a solution, sorted by how they are drawn.
#[derive(Default)]
struct Strokes {
    /// Plain, then marked.
    single: [Segments; 2],
    thin: [Segments; 2],
    crosses: [Segments; 2],
    marked_gaps: Segments,
}

impl Strokes {
    fn add(&mut self, stroke: Stroke, from: Point, to: Point) {
        let mark = usize::from(stroke.is_marked);
        match stroke.strand {
            Strand::Absent if stroke.is_marked => self.marked_gaps.add(from, to),
            Strand::Absent => {}
            Strand::Single => self.single[mark].add(from, to),
            Strand::Double => {
                let normal = if from[0] == to[0] { [1.0, 0.0] } else { [0.0, 1.0] };
                for by in [-3.5, 3.5] {
                    let shifted = |[x, y]: Point| [x + by * normal[0], y + by * normal[1]];
                    self.thin[mark].add(shifted(from), shifted(to));
                }
            }
            Strand::Crossed => {
                let [x, y] = [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0);
                self.crosses[mark].add([x - 3.0, y - 3.0], [x + 3.0, y + 3.0]);
                self.crosses[mark].add([x - 3.0, y + 3.0], [x + 3.0, y - 3.0]);
            }
        }
    }
}

impl Sheet<'_> {
    fn add(&mut self, node: Option<impl Node>) {
        node.into_iter().for_each(|node| self.group.append(node));
    }

    /// The point that is so far right and down from a cell's top left corner.
    fn point(&self, cell: Position, [x, y]: Point) -> Point {
        [
            self.origin[0] + CELL * cell.column as f32 + x,
            self.origin[1] + CELL * cell.row as f32 + y,
        ]
    }

    fn centre(&self, cell: Position) -> Point {
        self.point(cell, [CELL / 2.0; 2])
    }

    /// The point reached from a cell's centre by going out towards a side, then along it clockwise.
    fn towards(&self, cell: Position, side: usize, out: f32, along: f32) -> Point {
        let ([x, y], (down, right)) = (self.centre(cell), STEPS[side]);
        let (down, right) = (down as f32, right as f32);
        [x + out * right - along * down, y + out * down + along * right]
    }

    fn fills(&mut self) {
        for (at, cell) in self.board.size.positions().zip(&self.board.cells) {
            let colour = match cell.fill {
                Fill::Shaded if cell.is_marked => "#8f1f1f",
                Fill::Shaded => "#3c4350",
                Fill::Block => "#222",
                _ if cell.is_marked => "#ffd0cc",
                Fill::Plain | Fill::Outside => continue,
                Fill::Dark => "#d9d9d9",
                Fill::Piece(colour) => PIECE_COLOURS[colour % PIECE_COLOURS.len()],
            };
            self.group.append(rectangle(self.point(at, [0.0, 0.0]), [CELL; 2], colour));
        }
    }

    fn borders(&mut self) {
        let board = self.board;
        let [mut ruled, mut walls, mut cages, mut signs, mut dots]: [Segments; 5] =
            Default::default();
        let mut strokes = Strokes::default();
        let is_inside = |at| board.cell(at).is_some_and(|cell| cell.fill != Fill::Outside);
        for at in board.size.positions().filter(|&at| is_inside(at)) {
            for (side, (rows, columns)) in STEPS.into_iter().enumerate() {
                let (border, beyond) = (board.border(at, side), at.step(rows, columns));
                if border.is_cage && board.cell(at).is_some_and(|cell| cell.is_caged) {
                    let [from, to] = self.cage_side(at, side);
                    cages.add(from, to);
                }
                if beyond < at && is_inside(beyond) {
                    continue;
                }
                let [from, to] =
                    [-0.5, 0.5].map(|end| self.towards(at, side, CELL / 2.0, end * CELL));
                let fills = [at, beyond].map(|at| board.cell(at).map(|cell| cell.fill));
                match board.ruling {
                    _ if border.is_wall => walls.add(from, to),
                    Ruling::Dots => [from, to].into_iter().for_each(|end| dots.add(end, end)),
                    Ruling::Sea => {}
                    _ if board.is_lettered && matches!(fills[0], Some(Fill::Piece(_))) => {}
                    _ => ruled.add(from, to),
                }
                strokes.add(border.stroke, from, to);
                if let Some(pointed) = border.sign {
                    let out = if pointed == side { 3.5 } else { -3.5 };
                    for along in [-5.0, 5.0] {
                        let tip = self.towards(at, side, CELL / 2.0 + out, 0.0);
                        signs.add(tip, self.towards(at, side, CELL / 2.0 - out, along));
                    }
                }
            }
        }
        self.add(ruled.stroked(RULED, 1.0, "square"));
        self.add(cages.stroked(INK, 0.9, "butt").map(|it| it.set("stroke-dasharray", "3 2")));
        self.add(walls.stroked(INK, 2.5, "square"));
        self.add(dots.stroked(INK, 4.5, "round"));
        self.add(signs.stroked(INK, 2.0, "round"));
        self.strokes(strokes);
    }

    /// The ends of a cage's line inside one side of a cell, which meet those of the next sides.
    fn cage_side(&self, cell: Position, side: usize) -> [Point; 2] {
        [(3, -1.0), (1, 1.0)].map(|(turn, sign)| {
            let end = (side + turn) % 4;
            let next = cell.step(STEPS[end].0, STEPS[end].1);
            let past = match [self.board.border(cell, end), self.board.border(next, side)]
                .map(|it| it.is_cage)
            {
                [true, _] => -CAGE_INSET,
                [false, true] => 0.0,
                [false, false] => CAGE_INSET,
            };
            self.towards(cell, side, CELL / 2.0 - CAGE_INSET, sign * (CELL / 2.0 + past))
        })
    }

    fn strokes(&mut self, strokes: Strokes) {
        let Strokes { single, thin, crosses, marked_gaps } = strokes;
        self.add(
            marked_gaps.stroked(MARKED, 1.5, "butt").map(|it| it.set("stroke-dasharray", "3 3")),
        );
        let single_width = if self.board.ruling == Ruling::Sea { 2.5 } else { 4.0 };
        for (both, plain, width) in
            [(crosses, FAINT, 1.2), (single, ANSWER, single_width), (thin, ANSWER, 2.5)]
        {
            for (segments, colour) in both.into_iter().zip([plain, MARKED]) {
                self.add(segments.stroked(colour, width, "round"));
            }
        }
    }

    fn links(&mut self) {
        let (mut strokes, mut moves) = (Strokes::default(), Segments::default());
        for link in &self.board.links {
            strokes.add(link.stroke, self.centre(link.ends[0]), self.centre(link.ends[1]));
        }
        for link in &self.board.moves {
            moves.add(self.centre(link.ends[0]), self.centre(link.ends[1]));
        }
        self.add(moves.stroked("#a9c6ee", 2.0, "round"));
        self.strokes(strokes);
    }

    fn contents(&mut self, at: Position, cell: &Cell) {
        let centre = self.centre(at);
        let is_dark = matches!(cell.fill, Fill::Shaded | Fill::Block);
        let sunk = if self.has_notes { 3.0 } else { 0.0 };
        let fitted = |content: &str, size: f32, colour| {
            let size = size.min(1.45 * CELL / content.width().max(1) as f32);
            text(content, [centre[0], centre[1] + sunk], size, if is_dark { PAPER } else { colour })
        };
        match &cell.glyph {
            Glyph::Empty => {}
            Glyph::Undecided => self.group.append(fitted("?", 14.0, RULED)),
            Glyph::WipedOut => self.group.append(fitted("×", 22.0, MARKED)),
            Glyph::Clue(clue) => {
                self.group.append(fitted(clue, 20.0, INK).set("font-weight", "bold"))
            }
            Glyph::Answer(answer) => self.group.append(fitted(answer, 20.0, ANSWER)),
            Glyph::Letter(letter) => self.group.append(fitted(letter, 15.0, INK)),
            Glyph::Token(kind) => {
                self.add(is_dark.then(|| circle(centre, 13.0, PAPER)));
                self.group.append(token(*kind, centre));
            }
            Glyph::Island(clue) => {
                self.group.append(circle(centre, 14.0, PAPER));
                self.group.append(fitted(clue, 17.0, INK).set("font-weight", "bold"));
            }
            Glyph::Sums { down, across } => {
                let mut slash = Segments::default();
                slash.add(self.point(at, [0.0, 0.0]), self.point(at, [CELL; 2]));
                self.add(slash.stroked(RULED, 1.0, "butt"));
                for (sum, offset) in [(down, [11.0, 26.0]), (across, [25.0, 10.0])] {
                    self.add(
                        (!sum.is_empty()).then(|| text(sum, self.point(at, offset), 12.0, PAPER)),
                    );
                }
            }
            Glyph::Candidates(candidates) => self.candidates(at, candidates),
        }
        if let Some(note) = &cell.note {
            let (corner, size) = if cell.is_caged { ([2.5, 6.8], 9.0) } else { ([3.0, 7.0], 10.0) };
            let patch = [1.0 + 5.2 * note.width() as f32, 9.5];
            let ground = if cell.is_caged && !cell.is_marked && !is_dark { PAPER } else { "none" };
            self.group.append(rectangle(self.point(at, [2.0, 2.0]), patch, ground));
            self.group.append(
                text(note, self.point(at, corner), size, if is_dark { PAPER } else { INK })
                    .set("text-anchor", "start"),
            );
        }
    }

    /// Pencil marks. A digit always has the same place, as on a telephone.
    fn candidates(&mut self, at: Position, candidates: &[String]) {
        let digit = |it: &String| it.parse::<usize>().ok().filter(|it| (1..=9).contains(it));
        let digits: Option<Vec<usize>> = candidates.iter().map(digit).collect();
        let side = if digits.is_some() { 3 } else { (candidates.len() - 1).isqrt() + 1 };
        let step = (CELL - 6.0) / side as f32;
        for (index, candidate) in candidates.iter().enumerate() {
            let slot = digits.as_ref().map_or(index, |digits| digits[index] - 1);
            let offset = [slot % side, slot / side].map(|it| 3.0 + step * (it as f32 + 0.5));
            let size = (0.95 * step).min(10.0).min(1.7 * step / candidate.width().max(1) as f32);
            self.group.append(text(candidate, self.point(at, offset), size, FAINT));
        }
    }

    fn margins(&mut self) {
        for (way, lines) in self.board.margins.iter().enumerate() {
            for (index, clues) in lines.iter().enumerate() {
                let index = index as i32;
                let (cell, side) =
                    [(Position::new(index, 0), 3), (Position::new(0, index), 0)][way];
                for (depth, clue) in clues.iter().rev().enumerate() {
                    let out = CELL / 2.0 + MARGIN_STEP * (depth as f32 + 0.6);
                    self.group.append(text(clue, self.towards(cell, side, out, 0.0), 15.0, INK));
                }
            }
        }
        if let Some(caption) = &self.board.caption {
            self.group.append(text(caption, [0.0, 7.0], 14.0, INK).set("text-anchor", "start"));
        }
    }
}
