//! The `.non` format: `width`, `height`, and the clues under `rows` and `columns`.

use std::sync::Arc;

use super::error::excerpt;
use super::fields::{is_comment, is_space, is_wrapping, place, trim};
use crate::base::limits::LIST_SIZE;
use crate::base::text::counted;
use crate::base::{Diagnostic, Source, Value};

/// The params `row_clues` and `column_clues`, each with its name.
pub fn read_nonogram(source: &Arc<Source>) -> Result<[(&'static str, Value); 2], Diagnostic> {
    LIST_SIZE.check(source.text.lines().count())?;
    let lines = source
        .text
        .lines()
        .map(trim)
        .filter(|line| !is_comment(line) && !is_wrapping(line))
        .collect();
    let file = NonFile { source, lines };
    Ok([
        ("row_clues", file.clues("rows", "height")?),
        ("column_clues", file.clues("columns", "width")?),
    ])
}

struct NonFile<'a> {
    source: &'a Arc<Source>,
    lines: Vec<&'a str>,
}

impl<'a> NonFile<'a> {
    fn error(&self, piece: &str, message: String) -> Diagnostic {
        Diagnostic::error(message).at(place(&self.source.at(0..0), piece))
    }

    /// The index of the line that starts with a keyword, and the rest of that line.
    fn find(&self, keyword: &str) -> Result<Option<(usize, &'a str)>, Diagnostic> {
        let mut found = self.lines.iter().enumerate().filter_map(|(index, line)| {
            let (word, rest) =
                line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
            let rest = rest.trim_matches(|c| is_space(c) || matches!(c, ':' | '"' | ',' | ';'));
            word.eq_ignore_ascii_case(keyword).then_some((index, rest))
        });
        match (found.next(), found.next()) {
            (_, Some((again, _))) => Err(self
                .error(self.lines[again], format!("`{keyword}` stands twice"))
                .help("a .non file holds one puzzle")),
            (first, None) => Ok(first),
        }
    }

    fn clues(&self, heading: &str, size: &str) -> Result<Value, Diagnostic> {
        let (start, after_heading) = self.find(heading)?.ok_or_else(|| {
            format!("`{}` has no line `{heading}` with the clues below it", self.source.name)
        })?;
        let count = self.find(size)?.map_or(after_heading, |(_, count)| count);
        let count = (!count.is_empty()).then(|| {
            count
                .parse::<usize>()
                .map_err(|_| self.error(count, format!("the {size} must be a number")))
        });
        let below = &self.lines[start + 1..];
        let end = below.iter().position(|line| line.starts_with(char::is_alphabetic));
        let mut lines = below[..end.unwrap_or(below.len())].to_vec();
        let used = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
        let filled = lines.iter().filter(|line| !line.is_empty()).count();
        match count.transpose()? {
            Some(count) if filled == count => lines.retain(|line| !line.is_empty()),
            Some(count) if (used..=lines.len()).contains(&count) => lines.truncate(count),
            None if lines.len() <= used + 1 => lines.truncate(used),
            Some(count) => {
                let found = counted(if used > count { used } else { lines.len() }, "line");
                let message =
                    format!("the {size} is {count}, but `{heading}` has {found} of clues");
                return Err(self.error(self.lines[start], message));
            }
            None => {
                let message =
                    format!("the empty lines that end `{heading}` may or may not be clues");
                return Err(self
                    .error(self.lines[start], message)
                    .help(format!("give the `{size}`")));
            }
        }
        lines.iter().map(|line| self.runs(line)).collect::<Result<Vec<_>, _>>().map(Value::list)
    }

    fn runs(&self, line: &str) -> Result<Value, Diagnostic> {
        let mut runs = Vec::new();
        let fields = line.split(|c| is_space(c) || matches!(c, ',' | ';' | '"'));
        for field in fields.filter(|field| !field.is_empty()) {
            let length = field.parse::<u32>().map_err(|_| {
                self.error(field, format!("`{}` is not the length of a run", excerpt(field)))
                    .note("clues are whole numbers; nonograms with colours are not read")
            })?;
            runs.extend((length > 0).then(|| Value::from(i64::from(length))));
        }
        Ok(Value::list(runs))
    }
}
