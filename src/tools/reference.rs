//! The reference, made from the documentation that each built-in and rule set carries.

use crate::base::Diagnostic;
use crate::compile::RULE_SETS;
use crate::compile::builtins::{CONSTANTS, TOPICS, name_in};
use crate::constraints::{BUNDLED, Word};
use crate::syntax::{advice_for_function, advice_for_value, is_keyword};

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub topic: &'static str,
    /// How it is written: a call, a bare name, or forms between backticks.
    pub signature: &'static str,
    pub doc: String,
    /// A rule set's own text.
    pub source: Option<&'static str>,
}

impl Entry {
    pub(crate) fn name(&self) -> &str {
        name_in(self.signature.trim_start_matches('`').split([' ', '`']).next().unwrap_or_default())
    }
}

/// Every built-in and rule set, by topic, with `extra` among the constraints.
pub(crate) fn entries(extra: &[Word]) -> Vec<Entry> {
    let entry =
        |topic, signature, doc: &str| Entry { topic, signature, doc: doc.to_owned(), source: None };
    let words =
        BUNDLED.iter().chain(extra).map(|word| entry("Constraints", word.signature, word.doc));
    let functions = TOPICS.iter().flat_map(|(topic, all)| {
        all.iter().map(|builtin| entry(topic, builtin.signature, builtin.doc))
    });
    let constants =
        CONSTANTS.iter().map(|constant| entry("Constants", constant.name, constant.doc));
    let rule_sets = RULE_SETS.iter().map(|(name, source)| {
        let opening: Vec<&str> =
            source.lines().map_while(|line| line.strip_prefix('#')).map(str::trim).collect();
        Entry { source: Some(source), ..entry("Rule sets", name, &opening.join(" ")) }
    });
    words.chain(functions).chain(constants).chain(rule_sets).collect()
}

/// The tables in this page are the documentation of the keywords and operators.
const LANGUAGE: &str = include_str!("../../docs/language.md");

/// An entry for each row of the tables of statements, values and operators.
pub(crate) fn language() -> Vec<Entry> {
    let sections = LANGUAGE.split("\n## ").filter_map(|section| section.split_once('\n'));
    let rows = sections.flat_map(|(topic, text)| {
        text.lines().filter_map(move |line| {
            let (forms, meaning) =
                line.strip_prefix('|')?.strip_suffix(" |")?.rsplit_once(" | ")?;
            let signature = forms[forms.find('`')?..].trim();
            Some(Entry { topic, signature, doc: without_links(meaning), source: None })
        })
    });
    rows.collect()
}

fn without_links(text: &str) -> String {
    let Some((before, after)) = text.split_once("](") else { return text.to_owned() };
    let (start, words) = before.rsplit_once('[').unwrap_or(("", before));
    format!("{start}{words}{}", without_links(after.split_once(')').map_or("", |(_, rest)| rest)))
}

/// The rows whose forms start with a keyword or an operator, or else those that hold it.
fn rows_about(word: &str) -> Vec<Entry> {
    let word = word.replace("imise", "imize");
    let rows_where = |places: usize| {
        let has_word = |form: &str| form.split(' ').take(places).any(|own| own == word);
        let is_about = |row: &Entry| row.signature.split('`').skip(1).step_by(2).any(has_word);
        language().into_iter().filter(is_about).collect::<Vec<Entry>>()
    };
    Some(rows_where(1)).filter(|rows| !rows.is_empty()).unwrap_or_else(|| rows_where(usize::MAX))
}

/// The entries with this name, or for this keyword or operator.
pub(crate) fn find(extra: &[Word], name: &str) -> Result<Vec<Entry>, Diagnostic> {
    let (mut found, others): (Vec<Entry>, Vec<Entry>) =
        entries(extra).into_iter().partition(|entry| entry.name() == name);
    // The other words in a form only stand for something.
    if found.is_empty() && (is_keyword(name) || !name.contains(char::is_alphanumeric)) {
        found = rows_about(name);
    }
    if !found.is_empty() {
        return Ok(found);
    }
    let error = Diagnostic::error(format!("no keyword, built-in or rule set is called `{name}`"));
    let rows = language();
    let keywords = rows.iter().map(Entry::name).filter(|word| is_keyword(word));
    let error = match advice_for_function(name).or(advice_for_value(name)) {
        Some(advice) => error.help(advice),
        None => error.suggest(name, others.iter().map(Entry::name).chain(keywords)),
    };
    Err(error.note("`solve doc` lists them all"))
}

/// The page `docs/reference.md`.
pub fn markdown() -> String {
    let mut page = String::from(
        "# Built-ins\n\n`solve doc` prints the same after [the language](language.md), and `solve doc NAME` one entry. An argument that ends in `?` may be left out.\n\
         This page is made from the source: `INSTA_UPDATE=always cargo test --test docs` writes it anew.\n",
    );
    for topic in entries(&[]).chunk_by(|a, b| a.topic == b.topic) {
        page += &format!("\n## {}\n\n| name | meaning |\n| --- | --- |\n", topic[0].topic);
        page.extend(topic.iter().map(|entry| {
            format!(
                "| `{}` | {} |\n",
                entry.signature,
                entry.doc.replace('|', "\\|").replace('\n', " ")
            )
        }));
    }
    page
}
