//! Walking JSON as slices of its text, so that each value knows its place.
//!
//! [`check`] comes first: all else takes its text to be well-formed, and within the limits.

use indexmap::IndexMap;
use serde_json::value::RawValue;

use crate::base::limits::{JSON_SIZE, NESTING};
use crate::base::{Diagnostic, Location};
use crate::data::error::excerpt;
use crate::data::fields::{error_at, place, trim};
use crate::data::text::check_text;

const GAPS: [char; 6] = [' ', '\t', '\n', '\r', ',', ':'];

pub(super) fn check(file: &Location, text: &str) -> Result<(), Diagnostic> {
    check_text(&file.source)?;
    serde_json::from_str::<&RawValue>(text).map_err(|error| malformed(file, text, &error))?;
    let (mut rest, mut depth, mut size) = (text, 0, 0);
    while !rest.is_empty() {
        let token = take_token(&mut rest);
        match token.as_bytes()[0] {
            b'[' | b'{' => (depth, size) = (depth + 1, size + 4),
            b']' | b'}' => depth -= 1,
            b'"' => size += 2,
            _ => size += 1,
        }
        NESTING
            .check(depth)
            .and(JSON_SIZE.check(size))
            .map_err(|why| error_at(file, token, why))?;
    }
    Ok(())
}

/// Takes a bracket, a text, a number or a word.
pub(super) fn take_token<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_start_matches(GAPS);
    let length = match text.as_bytes()[0] {
        b'[' | b'{' | b']' | b'}' => 1,
        b'"' => {
            let mut end = 1;
            while text.as_bytes()[end] != b'"' {
                end += 1 + usize::from(text.as_bytes()[end] == b'\\');
            }
            end + 1
        }
        _ => text.find(|c| GAPS.contains(&c) || c == ']' || c == '}').unwrap_or(text.len()),
    };
    *rest = &text[length..];
    &text[..length]
}

/// Takes the end of a list or an object, if that comes next.
pub(super) fn take_end(rest: &mut &str) -> bool {
    rest.trim_start_matches(GAPS).strip_prefix([']', '}']).map(|after| *rest = after).is_some()
}

pub(super) fn take_value<'a>(rest: &mut &'a str) -> &'a str {
    let (start, mut depth) = (rest.trim_start_matches(GAPS), 0);
    loop {
        match take_token(rest) {
            "[" | "{" => depth += 1,
            "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return &start[..start.len() - rest.len()];
        }
    }
}

/// The items of a list.
pub(super) fn children(list: &str) -> impl Iterator<Item = &str> {
    let mut rest = &list[1..];
    std::iter::from_fn(move || (!take_end(&mut rest)).then(|| take_value(&mut rest))).fuse()
}

/// Takes an object after its `{`: each name, with the text of its key and what `take` makes of its value.
pub(super) fn members<'a, T>(
    near: &Location,
    rest: &mut &'a str,
    mut take: impl FnMut(&mut &'a str) -> Result<T, Diagnostic>,
) -> Result<IndexMap<String, (&'a str, T)>, Diagnostic> {
    let mut members = IndexMap::new();
    while !take_end(rest) {
        let key = take_token(rest);
        if let Some((first, _)) = members.insert(string(near, key)?, (key, take(rest)?)) {
            return Err(error_at(near, key, format!("the key {} stands twice", excerpt(key)))
                .related(place(near, first), "first here"));
        }
    }
    Ok(members)
}

pub(super) fn string(near: &Location, token: &str) -> Result<String, Diagnostic> {
    serde_json::from_str(token).map_err(|error| malformed(near, token, &error))
}

fn malformed(near: &Location, text: &str, error: &serde_json::Error) -> Diagnostic {
    let before: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = text.floor_char_boundary(before + error.column().saturating_sub(1));
    let described = error.to_string();
    let cause = described.split(" at line ").next().unwrap_or_default();
    let cause = if error.is_eof() { "it ends before a bracket or a text is closed" } else { cause };
    let (before, rest) = text.split_at(at);
    let diagnostic = Diagnostic::error(format!("this is not valid JSON: {cause}"))
        .at(place(near, &rest[..rest.ceil_char_boundary(1)]));
    match rest.chars().next() {
        Some('\'' | '“' | '”') => diagnostic.help("JSON texts stand in plain double quotes"),
        Some('/' | '#') => diagnostic.help("JSON has no comments"),
        Some('N' | 'T' | 'F') => diagnostic.help("JSON writes `null`, `true` and `false`"),
        Some(']' | '}') if trim(before).ends_with(',') => {
            diagnostic.help("remove the comma before it")
        }
        Some('{') if trim(before).ends_with('}') => {
            diagnostic.help("several objects go in a .jsonl file, one to a line")
        }
        _ => diagnostic,
    }
}
