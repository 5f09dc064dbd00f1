//! Gathers lines into grids of no declared size. Empty lines separate them.

use std::collections::VecDeque;
use std::mem::take;

use super::form::Form;
use super::title::{self, RowShape};
use super::{Entry, Legend, line};
use crate::base::Location;
use crate::base::limits::ENTRY_SIZE;
use crate::data::DataError;
use crate::data::fields::{
    Separator, has_word, is_comment, is_glued_comment, is_hollow, place, trim,
};

/// The one grid on these lines, if there is any. No line is skipped as a title.
pub(super) fn read_one(lines: Vec<Location>, legend: &Legend) -> Option<Entry> {
    let lines: Vec<&Location> = lines.iter().collect();
    Form::of(&lines, legend, false)?.read(&lines, legend)
}

#[derive(Default)]
pub(super) struct Gatherer {
    paragraph: Vec<Location>,
    /// The paragraphs of words since the last grid, which wait to be held against the next one.
    headings: Vec<Location>,
    last_form: Option<Form>,
    /// What those lines cost to keep, in bytes. Past the limit the rest of the paragraph is dropped.
    weight: usize,
}

impl Gatherer {
    pub(super) fn push(&mut self, line: &Location, legend: &Legend, out: &mut VecDeque<Entry>) {
        if line::is_empty(line.text()) {
            return self.end_paragraph(legend, out);
        }
        if self.weight <= ENTRY_SIZE.most {
            self.weight += line.text().len() + size_of::<Location>();
            self.paragraph.push(line.clone());
            if let Err(why) = ENTRY_SIZE.check(self.weight) {
                let first = take(self).paragraph.swap_remove(0);
                self.weight = usize::MAX;
                out.push_back(Err(DataError::new(why)
                    .at(first)
                    .help("empty lines separate grids of no declared size")));
            }
        }
    }

    pub(super) fn finish(&mut self, legend: &Legend, out: &mut VecDeque<Entry>) {
        self.end_paragraph(legend, out);
        if self.last_form.is_some() {
            return self.check_headings(None, legend, out);
        }
        // With no grid to go by, the words themselves are one, or say why they are not.
        let lines = take(&mut self.headings);
        if !lines.iter().all(|it| title::is_remark(it.text())) {
            self.read(&lines.iter().collect::<Vec<_>>(), legend, out);
        }
    }

    fn end_paragraph(&mut self, legend: &Legend, out: &mut VecDeque<Entry>) {
        let paragraph = take(&mut self.paragraph);
        let lines: Vec<&Location> = paragraph.iter().collect();
        if is_heading(&lines, legend) {
            self.headings.extend(paragraph);
        } else {
            self.read(&lines, legend, out);
        }
        if self.headings.is_empty() {
            self.weight = 0;
        }
    }

    /// Gives an error if a line among the headings could be a row of the grid above or below.
    fn check_headings(&mut self, next: Option<&Form>, legend: &Legend, out: &mut VecDeque<Entry>) {
        let could_be_row = |line: &Location| {
            let mut forms = self.last_form.iter().chain(next);
            (!title::is_remark(line.text()) || is_glued_comment(line.text()))
                && !is_hollow(line.text())
                && !line::is_ruler(trim(line.text()))
                && forms.any(|form| !form.is_title(line, legend).unwrap_or(false))
        };
        out.extend(take(&mut self.headings).into_iter().find(could_be_row).map(|line| {
            Err(DataError::new("this may be a title, or a row of a grid")
                .at(place(&line, trim(line.text())))
                .help("start a title with `// `; an empty line ends a grid"))
        }));
    }

    fn read(&mut self, lines: &[&Location], legend: &Legend, out: &mut VecDeque<Entry>) {
        let Some(form) = Form::of(lines, legend, true) else { return };
        self.check_headings(Some(&form), legend, out);
        match grids(lines, &form, legend) {
            Ok(grids) => out.extend(grids.iter().filter_map(|rows| form.read(rows, legend))),
            Err(error) => out.push_back(Err(error)),
        }
        self.last_form = Some(form);
    }
}

/// The lines of each grid in a paragraph. A title stands above a grid, and a comment anywhere.
fn grids<'a>(
    lines: &[&'a Location],
    form: &Form,
    legend: &Legend,
) -> Result<Vec<Vec<&'a Location>>, DataError> {
    let is_title = |line: &&'a Location| Ok((*line, form.is_title(line, legend)?));
    let rows = lines.iter().filter(|line| form.is_row(line.text()));
    let sorted = rows.map(is_title).collect::<Result<Vec<_>, DataError>>()?;
    let parts = sorted.split(|(_, is_title)| *is_title).filter(|part| !part.is_empty());
    let parts: Vec<Vec<&Location>> =
        parts.map(|part| part.iter().map(|(line, _)| *line).collect()).collect();
    let is_titled = sorted.first().is_some_and(|(_, is_title)| *is_title);
    let is_batch = is_titled
        && parts.len() > 1
        && parts.iter().all(|it| it.len() == parts[0].len() && it.len() > 1);

    // Among the rows, words may be a garbled row; and so may one word below them.
    let last_row = sorted.iter().rposition(|(_, is_title)| !is_title).unwrap_or(0);
    let is_doubtful = |&(at, &(line, is_title)): &(usize, &(&Location, bool))| {
        let text = trim(line.text());
        is_title && !is_comment(text) && if at < last_row { !is_batch } else { !text.contains(' ') }
    };
    if let Some((_, (line, _))) =
        sorted.iter().enumerate().skip_while(|(_, it)| it.1).find(is_doubtful)
    {
        return Err(DataError::new("this may be a mistyped row, or a title")
            .at(place(line, trim(line.text())))
            .help("put an empty line above a title, or start it with `// `"));
    }
    Ok(if is_batch { parts } else { vec![parts.concat()] })
}

/// Whether a paragraph is all words, and by its own look no grid of them.
fn is_heading(lines: &[&Location], legend: &Legend) -> bool {
    let texts = lines.iter().map(|line| trim(line.text()));
    let texts: Vec<&str> = texts.filter(|it| !line::is_ruler(it) && !is_hollow(it)).collect();
    let length = |text: &str| Separator::of(text).split(text).len();
    let plain: Vec<&str> = texts.iter().copied().filter(|it| !title::is_remark(it)).collect();
    let is_table = plain.windows(2).any(|pair| length(pair[0]) == length(pair[1]));
    let is_words = |text: &&str| {
        let (separator, width) = (Separator::of(text), length(text));
        let is_cell = |cell: &str| cell.is_empty() || legend.allows(cell);
        let strays = separator.split(text).iter().filter(|it| !is_cell(it)).count();
        let is_phrase = 2 * strays > width && title::is_in_words(text);
        match legend.takes_any_letter() {
            true => is_phrase || (!is_table && has_word(text) && !text.contains("..")),
            false => {
                is_phrase
                    || title::is_prose(text)
                    || RowShape { separator, width, is_cell: &is_cell }.is_title(text)
            }
        }
    };
    !texts.is_empty() && plain.iter().all(is_words)
}
