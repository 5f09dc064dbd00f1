//! The `.non` format: `width`, `height`, and the clues under `rows` and `columns`.

use std::sync::Arc;

use super::error::excerpt;
use super::fields::{
    after_comment_mark, error_at, is_comment, is_hollow, is_integer, is_space, is_wrapping, place,
    trim, words,
};
use crate::base::limits::GRID_SIZE;
use crate::base::text::counted;
use crate::base::{Diagnostic, Location, Source, Value};

/// The keywords whose lines are surely no mistyped clues.
const KEYWORDS: &str = "rows columns width height title by author authorid copyright license \
    catalogue id description note color goal solution saved";

/// The params `row_clues` and `column_clues`, each with its name.
pub(crate) fn read_nonogram(
    source: &Arc<Source>,
) -> Result<[(&'static str, Value); 2], Diagnostic> {
    let file = NonFile::new(source)?;
    let [rows, columns] = [file.clues("rows", "height")?, file.clues("columns", "width")?];
    for (own, other) in [(&rows, &columns), (&columns, &rows)] {
        // An empty line that only parts two sections would stand in for a lost clue.
        if let Some(last) = own.empty_end.filter(|_| own.shaded < other.shaded) {
            let message = "this may be a clue with no runs, or a clue may be missing";
            return Err(error_at(&file.place, last, message)
                .note("the rows and the columns shade different numbers of cells")
                .help("write `0` for a line with no runs"));
        }
    }
    Ok([("row_clues", rows.value), ("column_clues", columns.value)])
}

/// A line that starts with a keyword, and the lines up to the next such.
struct Section<'a> {
    line: &'a str,
    keyword: String,
    /// The rest of its first line.
    argument: &'a str,
    below: Vec<&'a str>,
}

impl<'a> Section<'a> {
    fn filled(&self) -> impl Iterator<Item = &'a str> {
        self.below.iter().copied().filter(|line| !is_hollow(line) && !is_comment(line))
    }
}

struct Clues<'a> {
    value: Value,
    shaded: i64,
    /// The last clue, if it is an empty line.
    empty_end: Option<&'a str>,
}

struct NonFile<'a> {
    place: Location,
    sections: Vec<Section<'a>>,
}

impl<'a> NonFile<'a> {
    fn new(source: &'a Arc<Source>) -> Result<Self, Diagnostic> {
        let (place, mut sections, mut size) = (source.at(0..0), Vec::<Section>::new(), 0);
        for line in source.text.lines().map(trim).filter(|line| !is_wrapping(line)) {
            size += 1 + words(line).count();
            GRID_SIZE.check(size).map_err(|why| error_at(&place, line, why))?;
            let (word, rest) =
                line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
            if word.chars().nth(1).is_some() {
                let argument = rest.trim_matches(|c| is_space(c) || ":=\",;".contains(c));
                sections.push(Section {
                    line,
                    keyword: word.to_lowercase(),
                    argument,
                    below: Vec::new(),
                });
            } else if let Some(section) = sections.last_mut() {
                section.below.push(line);
            }
        }
        // Some keywords have a text or a picture below them; under any other, a line would be lost.
        let has_clues = |it: &Section| matches!(&*it.keyword, "rows" | "columns");
        for section in sections.iter().skip_while(|it| !has_clues(it)) {
            let keeps_lines =
                matches!(&*section.keyword, "rows" | "columns" | "goal" | "solution" | "saved");
            if let Some(line) =
                section.filled().find(|it| !keeps_lines && words(it).all(is_integer))
            {
                return Err(error_at(
                    &place,
                    section.line,
                    "this may be a keyword or a mistyped clue",
                )
                .related(self::place(&place, line), "a clue follows it"));
            }
        }
        Ok(Self { place, sections })
    }

    fn named(&self, keyword: &str) -> impl Iterator<Item = (usize, &Section<'a>)> {
        self.sections.iter().enumerate().filter(move |(_, it)| it.keyword == keyword)
    }

    /// The number of clues, which `height 5` states as well as `rows 5`.
    fn count(&self, heading: &str, size: &str) -> Result<Option<usize>, Diagnostic> {
        let mut count = None;
        let stated = self.named(size).chain(self.named(heading)).map(|(_, it)| it.argument);
        for text in stated.filter(|text| !text.is_empty()) {
            let error = |message: String| error_at(&self.place, text, message);
            let number = text.parse().map_err(|_| error(format!("the {size} must be a number")))?;
            if let Some(other) = count.replace(number).filter(|other| *other != number) {
                return Err(error(format!("the {size} is both {other} and {number}")));
            }
        }
        Ok(count)
    }

    /// The section with the clues, and its index. A `rows 5` with none below it only gives the size.
    fn section(&self, heading: &str) -> Result<(usize, &Section<'a>), Diagnostic> {
        let mut found = self
            .named(heading)
            .filter(|(_, it)| it.argument.is_empty() || it.filled().next().is_some());
        let first = found.next().or_else(|| self.named(heading).last()).ok_or_else(|| {
            format!("`{}` has no line `{heading}` with the clues below it", self.place.source.name)
        })?;
        found.next().map_or(Ok(first), |(_, again)| {
            Err(error_at(&self.place, again.line, format!("`{heading}` stands twice"))
                .help("a .non file holds one puzzle"))
        })
    }

    fn clues(&self, heading: &str, size: &str) -> Result<Clues<'a>, Diagnostic> {
        let ((index, section), count) = (self.section(heading)?, self.count(heading, size)?);
        let doubt = |line, message: &str| {
            error_at(&self.place, line, message).help(format!("give the `{size}`"))
        };
        if count.is_none() {
            let is_clue = |text: &str| text.starts_with(|c: char| c.is_ascii_digit() || c == ',');
            if let Some(line) =
                section.below.iter().find(|it| after_comment_mark(it).is_some_and(is_clue))
            {
                return Err(doubt(line, "this may be a comment or a mistyped clue"));
            }
            if let Some(next) = self.sections.get(index + 1)
                && !KEYWORDS.split(' ').any(|it| it == next.keyword)
                && section.below.last().is_none_or(|line| !line.is_empty())
            {
                return Err(doubt(next.line, "this may be a keyword or a mistyped clue"));
            }
        }
        let mut lines: Vec<&str> =
            section.below.iter().copied().filter(|it| !is_comment(it)).collect();
        let used = lines.iter().rposition(|line| !is_hollow(line)).map_or(0, |last| last + 1);
        match count {
            Some(count) if section.filled().count() == count => {
                lines.retain(|line| !is_hollow(line))
            }
            Some(count) if (used..=lines.len()).contains(&count) => lines.truncate(count),
            None if lines.len() <= used + 1 => lines.truncate(used),
            Some(count) => {
                let found = counted(if used > count { used } else { lines.len() }, "line");
                let message =
                    format!("the {size} is {count}, but `{heading}` has {found} of clues");
                return Err(error_at(&self.place, section.line, message));
            }
            None => {
                let message =
                    format!("the empty lines that end `{heading}` may or may not be clues");
                return Err(doubt(section.line, &message));
            }
        }
        let runs = lines.iter().map(|line| self.runs(line)).collect::<Result<Vec<_>, _>>()?;
        Ok(Clues {
            shaded: runs.iter().flatten().sum(),
            value: Value::list(
                runs.into_iter().map(|it| Value::list(it.into_iter().map(Value::from))),
            ),
            empty_end: lines.last().copied().filter(|line| is_hollow(line)),
        })
    }

    fn runs(&self, line: &str) -> Result<Vec<i64>, Diagnostic> {
        let length = |word: &str| {
            word.parse::<u32>().map(i64::from).map_err(|_| {
                error_at(
                    &self.place,
                    word,
                    format!("`{}` is not the length of a run", excerpt(word)),
                )
                .note("clues are whole numbers; nonograms with colours are not read")
            })
        };
        words(line).map(length).filter(|length| !matches!(length, Ok(0))).collect()
    }
}
