//! The reference, made from the documentation that each built-in and rule set carries.

use crate::base::Diagnostic;
use crate::compile::RULE_SETS;
use crate::compile::builtins::{CONSTANTS, TOPICS, name_in};
use crate::constraints::{BUNDLED, Word};

#[derive(Clone, Debug)]
pub struct Entry {
    pub topic: &'static str,
    /// How it is written: a call, or a bare name.
    pub signature: &'static str,
    pub doc: String,
    /// A rule set's own text.
    pub source: Option<&'static str>,
}

impl Entry {
    pub fn name(&self) -> &str {
        name_in(self.signature)
    }
}

/// Every built-in and rule set, by topic, with `extra` among the constraints.
pub fn entries(extra: &[Word]) -> Vec<Entry> {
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

/// The entries with this name.
pub fn find(extra: &[Word], name: &str) -> Result<Vec<Entry>, Diagnostic> {
    let (found, others): (Vec<Entry>, Vec<Entry>) =
        entries(extra).into_iter().partition(|entry| entry.name() == name);
    if found.is_empty() {
        let error = Diagnostic::error(format!("no built-in or rule set is called `{name}`"))
            .suggest(name, others.iter().map(Entry::name));
        return Err(crate::syntax::advice_for_name(name)
            .into_iter()
            .fold(error, Diagnostic::help)
            .note("`solve doc` lists them all; statements such as `var` and `minimize` are in docs/language.md"));
    }
    Ok(found)
}

/// The page `docs/reference.md`.
pub fn markdown() -> String {
    let mut page = String::from(
        "# Built-ins\n\n`solve doc` prints the same, and `solve doc NAME` one entry. An argument that ends in `?` may be left out.\n\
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
