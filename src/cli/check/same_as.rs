//! `solve check --same-as`.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::answer;
use crate::base::text::printable;
use crate::cli::arguments::Options;
use crate::cli::exit::{Exit, Failure};
use crate::cli::{terminal, tool};
use crate::compile::CompileOptions;
use crate::render::{JsonTemplate, Painter, Picture, json_line};
use crate::tools::Trouble;
use crate::tools::answer::judge;
use crate::tools::models::best_only;
use crate::tools::same_as::{Difference, difference};

pub fn check(options: &Options, path: &Path, out: &mut dyn Write) -> Result<Exit, Failure> {
    let mut effort = tool::effort(options);
    let own = options.compile(effort.deadline)?;
    let compile = CompileOptions { deadline: effort.deadline, slot: None };
    let other = options.recipe_for(path).load()?.one()?.compile(compile)?;
    other.warnings().iter().for_each(terminal::report);
    let names = [options.puzzle(), path].map(Path::to_string_lossy);

    let compared = (|| {
        let models = [best_only(own.model(), &mut effort)?, best_only(other.model(), &mut effort)?];
        Ok((difference([&models[0], &models[1]], &mut effort)?, models))
    })();
    let (exit, same, word, detail) = match compared {
        Ok((None, _)) => (Exit::Reached, Some(true), "same", "both have the same solutions"),
        Err(Trouble::Stopped) => (Exit::Stopped, None, "stopped", "no difference was found so far"),
        Err(trouble) => return tool::give_up(trouble),
        Ok((Some(Difference { owner, solution, translated }), models)) => {
            let (has, lacks) = (&*models[owner], &*models[1 - owner]);
            let (reason, broken, marked) = match &translated {
                Ok(answer) => {
                    let judgement = judge(lacks, answer, &mut effort);
                    let breaches = answer::breaches(lacks, answer, &judgement);
                    let picture = answer::picture(lacks, answer, &judgement);
                    (
                        format!("where it breaks:\n{breaches}"),
                        answer::breaches_json(lacks, &judgement),
                        picture,
                    )
                }
                Err(var) => {
                    let value = has.variables[var.index()].domain.value(solution[var.index()]);
                    let reason =
                        format!("where `{}` cannot be {}.\n", has.name_of(*var), value.quoted());
                    (reason, json!([]), Painter::new(has).solution_marking(&solution, &[*var]))
                }
            };
            let words = format!(
                "This is a solution of {} but not of {}, {reason}",
                names[owner],
                names[1 - owner]
            );
            let json = || {
                let mut text = Vec::new();
                JsonTemplate::new(has).write(&solution, &mut text);
                let (text, name) =
                    (String::from_utf8_lossy(&text), json_line(&json!(names[owner])));
                format!(
                    r#"{{"same":false,"solution":{text},"only_in":{name},"broken":{}}}"#,
                    json_line(&broken)
                )
            };
            tool::print(options.format, || marked, &printable(&words), json, out)?;
            tool::close(options, &effort, "different", "the two do not have the same solutions");
            return Ok(Exit::No);
        }
    };
    tool::print(options.format, Picture::default, "", || json!({"same": same}).to_string(), out)?;
    tool::close(options, &effort, word, detail);
    Ok(exit)
}
