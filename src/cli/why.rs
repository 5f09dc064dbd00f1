//! `solve why`.

use std::io::Write;

use clap::Args;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde_json::json;

use super::arguments::Options;
use super::exit::{Exit, Failure};
use super::tool;
use crate::base::text::counted;
use crate::model::Var;
use crate::render::{Painter, Picture, json_line};
use crate::tools::cite::{Citation, and_list, listing};
use crate::tools::counting::counting;
use crate::tools::why::conflict;

#[derive(Debug, Args)]
pub(super) struct Why {
    #[command(flatten)]
    options: Options,
}

impl Why {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        let options = &self.options;
        options.format.among(tool::FORMATS, "solve why")?;
        let mut effort = tool::effort(options);
        let puzzle = options.compile(effort.stop.deadline)?;
        let model = puzzle.model();
        let conflict = match conflict(model, &mut effort) {
            Ok(Some(conflict)) => conflict,
            nothing => {
                let (exit, members, word, detail) = match nothing {
                    Ok(_) => (
                        Exit::No,
                        json!([]),
                        "solved",
                        "the puzzle has a solution, so nothing conflicts",
                    ),
                    Err(_) => (
                        Exit::Stopped,
                        json!(null),
                        "stopped",
                        "before any conflict, minimal or not, was proved",
                    ),
                };
                let json = || json!({"conflict": members}).to_string();
                tool::print(options.format, Picture::default, "", json, out)?;
                tool::close(options, &effort, word, detail);
                return Ok(exit);
            }
        };

        let cited: Vec<Citation> =
            conflict.rules.iter().map(|&it| Citation::new(model, it)).collect();
        let (clues, rules): (Vec<&Citation>, Vec<_>) =
            cited.iter().partition(|it| it.clue.is_some());
        let kinds = rules.iter().map(|it| it.title()).collect::<FxHashSet<_>>().len();
        let places = if kinds < rules.len() {
            format!(" in {}", counted(rules.len(), "place"))
        } else {
            String::new()
        };
        let counts = [(clues.len(), "clue"), (kinds, "rule")];
        let members =
            and_list(counts.iter().filter(|it| it.0 > 0).map(|&(n, noun)| counted(n, noun)))
                + &places;
        let heading = match cited.len() {
            1 => "This can never hold:".to_owned(),
            2 => format!("These cannot both hold ({members}):"),
            _ => format!("These cannot all hold ({members}):"),
        };
        let mut words =
            format!("{heading}\n{}", listing(cited.iter().map(|it| (it, String::new()))));
        // A limit that is reached here costs only the argument.
        let counting = counting(model, &conflict.rules, &[], &effort).ok().flatten();
        counting.iter().for_each(|counting| words += &format!("\n{}", counting.text(model)));

        // A rule over a whole array would mark everything, and so nothing.
        let is_local = |it: &&&Citation| {
            let scope = it.scope();
            scope.first().is_some_and(|&var| {
                scope.len() == 1 || scope.len() < model.declaration_of(var).variables.len()
            })
        };
        let pointed = if clues.iter().any(|it| is_local(&it)) { &clues } else { &rules };
        let marked = pointed.iter().filter(is_local).flat_map(|it| it.scope());
        let marked: Vec<Var> = marked.collect::<IndexSet<Var>>().into_iter().collect();
        let json = || {
            let members: Vec<_> = cited.iter().map(Citation::json).collect();
            let mut object = json!({"conflict": members, "minimal": conflict.is_minimal});
            counting.iter().for_each(|counting| object["counting"] = counting.json(model));
            json_line(&object)
        };
        let picture = || match counting.as_ref().and_then(|counting| counting.board(model)) {
            Some(weights) => Picture::of_value(&weights),
            None => Painter::new(model).puzzle_marking(&marked),
        };
        tool::print(options.format, picture, &words, json, out)?;
        if conflict.is_minimal {
            let detail =
                if cited.len() > 1 { "without any one of these, the others can hold" } else { "" };
            tool::close(options, &effort, "none", detail);
            Ok(Exit::Reached)
        } else {
            tool::close(
                options,
                &effort,
                "stopped",
                "these conflict, but the set may not be minimal",
            );
            Ok(Exit::Stopped)
        }
    }
}
