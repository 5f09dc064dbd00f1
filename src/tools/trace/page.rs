//! The trace as a page. Users' text reaches it only as JSON data, or inside escaped SVG.

use indexmap::IndexSet;
use serde_json::json;

use super::Trace;
use crate::render::Picture;

/// The table shows at most this much of the domains or of the matrix.
pub(super) const MOST_ROWS: usize = 300;
pub(super) const MOST_COLUMNS: usize = 100;

#[derive(Debug, Default)]
pub(super) struct Panel {
    pub title: &'static str,
    /// A matrix has heads over its columns; domains have none.
    pub heads: Vec<String>,
    pub rows: Vec<(String, Vec<String>)>,
    pub left_out: usize,
}

/// Steps differ little, so each distinct line of a picture or of the table is stored once.
#[derive(Debug, Default)]
pub(super) struct Page {
    pub table: Panel,
    lines: IndexSet<String>,
    /// For each step, the lines of its board and the states of its rows.
    frames: Vec<[Vec<usize>; 2]>,
    bytes: usize,
}

impl Page {
    /// A state has a letter for each cell, or one for the whole row: `o` open, `s` set, `x` ruled out,
    /// `w` wiped out with its whole domain.
    /// If the table has heads, the first state is theirs.
    pub(super) fn add_frame(&mut self, board: &Picture, states: Vec<String>) {
        let svg = if board.text(false).is_empty() { String::new() } else { board.svg() };
        self.bytes += svg.len();
        let frame = [svg.lines().map(str::to_owned).collect(), states];
        self.frames.push(frame.map(|lines: Vec<String>| {
            lines.into_iter().map(|line| self.lines.insert_full(line).0).collect()
        }));
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn html(&self, title: &str, trace: &Trace) -> String {
        let Panel { title: table_title, heads, rows, left_out } = &self.table;
        let data = json!({
            "title": title,
            "summary": trace.summary(),
            "trace": trace.json(),
            "table": {"title": table_title, "heads": heads, "rows": rows, "leftOut": left_out},
            "lines": self.lines.iter().collect::<Vec<&String>>(),
            "frames": self.frames,
        });
        // With no `<` in it, the data cannot end its element.
        let data = crate::render::json_line(&data).replace('<', "\\u003c");
        let page = include_str!("page.html").replace("/* style */", include_str!("page.css"));
        page.replace("/* script */", include_str!("page.js")).replacen("/* data */", &data, 1)
    }
}
