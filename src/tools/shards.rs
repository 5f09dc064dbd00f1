//! What a shard says about itself, and joining shards into the whole run's answer.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

use super::fingerprint::Fingerprint;
use super::models::json_of;
use crate::base::limits::FILE_SIZE;
use crate::base::{Diagnostic, Location, Source};
use crate::data::matrix::{Item, Matrix};
use crate::data::{Disk, Files, Lines, read_source};
use crate::engine::{Count, Halt};
use crate::model::{Goal, Model, Sense};
use crate::search::{Outcome, Request, Shard, Stats, Status, SymmetryGroup};

/// Each release cuts a search into tasks in its own way.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What the shards of one run have in common.
pub(crate) struct Run {
    fingerprint: Fingerprint,
    sense: Option<Sense>,
}

impl Run {
    pub(crate) fn of_model(model: &Model) -> Self {
        let mut fingerprint = Fingerprint::default();
        model.sources.iter().for_each(|source| fingerprint.text(&source.text));
        for (name, value) in &model.params {
            fingerprint.text(name);
            fingerprint.text(&json_of(value));
        }
        for size in [model.variables.len(), model.rules.len(), model.exprs.size()] {
            fingerprint.number(size as u64);
        }
        Self { fingerprint, sense: model.objective.as_ref().map(|objective| objective.sense) }
    }

    pub(crate) fn of_matrix(matrix: &Matrix) -> Self {
        let pair = |a: u32, b: u32| u64::from(a) << 32 | u64::from(b);
        let mut fingerprint = Fingerprint::default();
        fingerprint.number(matrix.items().len() as u64);
        for item in matrix.items() {
            fingerprint.number(match *item {
                Item::Primary { least, most } => pair(least, most),
                Item::Secondary => pair(1, 0),
            });
        }
        for option in matrix.options() {
            fingerprint.number(option.len() as u64);
            option.iter().for_each(|entry| fingerprint.number(pair(entry.item, entry.colour)));
        }
        Self { fingerprint, sense: None }
    }

    /// The member `shard` of a closing line. `printed` is each task that had solutions, and how many.
    pub(crate) fn stamp(mut self, request: &Request, printed: &[(usize, u64)]) -> Json {
        let Request { goal, limit, engine, plain, distinct, sorted, seed, textbook, shard, .. } =
            request;
        let options = (goal, limit, engine, plain, distinct, sorted, seed, textbook);
        self.fingerprint.text(&format!("{VERSION} {options:?}"));
        json!({
            "part": shard.to_string(),
            "version": VERSION,
            "run": format!("{:016x}", self.fingerprint.finish()),
            "goal": goal.name(),
            "wanted": request.wanted(),
            "maximize": self.sense == Some(Sense::Maximize),
            "tasks": printed,
        })
    }
}

/// A file that can be read twice.
#[derive(Clone)]
enum Input {
    File(PathBuf),
    Held(Arc<Source>),
}

impl Input {
    fn lines(&self) -> Result<Lines, Diagnostic> {
        match self {
            Input::File(path) => Lines::open(&Disk, path),
            Input::Held(source) => Ok(Lines::new(&source.name, Cursor::new(source.text.clone()))),
        }
    }
}

/// One shard's output.
struct Part {
    input: Input,
    /// The solution lines in its file before its own.
    skipped: u64,
    closing: Location,
    shard: Shard,
    stamp: Json,
    engine: String,
    solutions: Count,
    objective: Option<i64>,
    symmetries: Option<SymmetryGroup>,
    tasks: Vec<(u64, u64)>,
}

fn is_solution(line: &Location) -> bool {
    line.text().trim_start().starts_with(r#"{"solution":"#)
}

impl Part {
    fn read(
        input: &Input,
        closing: Location,
        solution_lines: std::ops::Range<u64>,
    ) -> Result<Self, Diagnostic> {
        let error = |message: &str| Diagnostic::error(message).at(closing.clone());
        let foreign = || {
            error("this is not the output of a shard")
                .help("run each with `--shard I/N --format json`")
        };
        let members: FxHashMap<&str, &RawValue> =
            serde_json::from_str(closing.text()).map_err(|_| foreign())?;
        let raw = |name: &str| members.get(name).map(|value| value.get());
        if matches!(raw("status"), Some(r#""stopped""# | r#""error""#)) {
            return Err(error("this shard did not finish").help("run it again, without a limit"));
        }
        let part = (|| {
            let stamp: Json = serde_json::from_str(raw("shard")?).ok()?;
            Some(Self {
                input: input.clone(),
                skipped: solution_lines.start,
                closing: closing.clone(),
                shard: stamp["part"].as_str()?.parse().ok()?,
                engine: serde_json::from_str(raw("engine")?).ok()?,
                solutions: raw("solutions")?.parse().ok()?,
                objective: raw("objective").and_then(|number| number.parse().ok()),
                symmetries: raw("symmetries").and_then(|order| {
                    let words =
                        raw("symmetry_words").and_then(|words| serde_json::from_str(words).ok());
                    Some(SymmetryGroup {
                        order: order.parse().ok()?,
                        words: words.unwrap_or_default(),
                    })
                }),
                tasks: serde_json::from_value(stamp["tasks"].clone()).ok()?,
                stamp,
            })
        })();
        let part = part.ok_or_else(foreign)?;
        let stated = part.tasks.iter().fold(0_u64, |sum, (_, lines)| sum.saturating_add(*lines));
        if stated != solution_lines.end - solution_lines.start {
            return Err(error(&format!(
                "this shard printed {stated} solutions, but {} stand above it",
                solution_lines.count()
            )));
        }
        Ok(part)
    }
}

/// Every shard of one run.
pub(crate) struct Shards(Vec<Part>);

impl Shards {
    /// Reads files that each hold the output of one or more shards.
    pub(crate) fn read(paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut parts = Vec::new();
        for path in paths {
            Self::read_file(path, &mut parts)?;
        }
        let Some(first) = parts.first() else {
            return Err(Diagnostic::error("there are no shards to merge"));
        };
        let other = |part: &&Part| {
            ["version", "run"].iter().any(|key| part.stamp[key] != first.stamp[key])
                || part.shard.parts != first.shard.parts
        };
        if let Some(foreign) = parts.iter().find(other) {
            let cause = match foreign.stamp["version"] == first.stamp["version"] {
                true => "its puzzle, data, options or number of parts differ",
                false => {
                    "another version of `solve` made it, and versions split a search differently"
                }
            };
            return Err(Diagnostic::error(format!("this shard is from another run: {cause}"))
                .at(foreign.closing.clone())
                .related(first.closing.clone(), "from this one"));
        }
        parts.sort_by_key(|part| part.shard.index);
        if let Some(pair) = parts.windows(2).find(|pair| pair[0].shard == pair[1].shard) {
            let error = Diagnostic::error(format!("shard {} is here twice", pair[1].shard));
            return Err(error
                .at(pair[1].closing.clone())
                .related(pair[0].closing.clone(), "and here"));
        }
        let all = parts[0].shard.parts;
        let missing = (1..=all)
            .filter(|index| parts.binary_search_by_key(index, |part| part.shard.index).is_err());
        let named: Vec<String> = missing.take(20).map(|index| format!("{index}/{all}")).collect();
        if !named.is_empty() {
            let more = if all - parts.len() > named.len() { ", …" } else { "" };
            return Err(Diagnostic::error(format!(
                "{} of the {all} shards missing: {}{more}",
                all - parts.len(),
                named.join(", ")
            )));
        }
        Ok(Self(parts))
    }

    fn read_file(path: &Path, parts: &mut Vec<Part>) -> Result<(), Diagnostic> {
        let input = if Disk.resolve(path).is_some() {
            Input::File(path.to_owned())
        } else {
            Input::Held(read_source(&Disk, path, FILE_SIZE)?)
        };
        let (mut lines, mut solutions, before) = (input.lines()?, 0..0, parts.len());
        while let Some(line) = lines.next_line()? {
            if is_solution(&line) {
                solutions.end += 1;
            } else if !line.text().trim().is_empty() {
                parts.push(Part::read(&input, line, solutions.clone())?);
                solutions.start = solutions.end;
            }
        }
        if !solutions.is_empty() || parts.len() == before {
            return Err(Diagnostic::error(format!(
                "`{}` has no closing line: its shard did not finish",
                path.display()
            ))
            .help("run it again"));
        }
        Ok(())
    }

    pub(crate) fn goal(&self) -> Goal {
        self.0[0].stamp["goal"].as_str().and_then(Goal::named).unwrap_or(Goal::All)
    }

    /// The engine that the shards name.
    pub(crate) fn engine(&self) -> &str {
        &self.0[0].engine
    }

    /// Passes on the whole run's solution lines in its own order, and gives its outcome.
    ///
    /// Each task belongs to one shard, and each shard printed its tasks in order. So sorting the
    /// stretches by task reads every file from front to back.
    pub(crate) fn merge<E: From<Diagnostic>>(
        &self,
        mut print: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<Outcome, E> {
        let stamp = &self.0[0].stamp;
        let objectives = self.0.iter().filter_map(|part| part.objective);
        let objective = if stamp["maximize"] == true { objectives.max() } else { objectives.min() };
        let parts: Vec<&Part> = self.0.iter().filter(|part| part.objective == objective).collect();
        let (wanted, total) =
            (stamp["wanted"].as_u64(), parts.iter().map(|part| &part.solutions).sum::<Count>());

        let mut stretches: Vec<(u64, usize, u64)> = parts
            .iter()
            .enumerate()
            .flat_map(|(index, part)| {
                part.tasks.iter().map(move |&(task, lines)| (task, index, lines))
            })
            .collect();
        stretches.sort_unstable();
        let mut readers: Vec<Option<Lines>> = parts.iter().map(|_| None).collect();
        let owners =
            stretches.into_iter().flat_map(|(_, index, lines)| (0..lines).map(move |_| index));
        for index in owners.take(wanted.and_then(|it| it.try_into().ok()).unwrap_or(usize::MAX)) {
            let skipped = if readers[index].is_none() { parts[index].skipped } else { 0 };
            let lines = match &mut readers[index] {
                Some(lines) => lines,
                unopened => unopened.insert(parts[index].input.lines()?),
            };
            let mut solutions = std::iter::from_fn(|| lines.next_line().transpose())
                .filter(|line| line.as_ref().map_or(true, is_solution));
            let changed = || Diagnostic::error("a shard's file changed while it was being read");
            print(solutions.nth(skipped as usize).ok_or_else(changed)??.text())?;
        }

        let halt = wanted.filter(|&wanted| total >= wanted.into()).map(|_| Halt::Enough);
        let solutions = wanted.map_or(total.clone(), |wanted| total.min(wanted.into()));
        let status = Status::of(self.goal(), &solutions, halt, objective.is_some());
        Ok(Outcome {
            status,
            solutions,
            halt,
            objective,
            bound: None,
            symmetries: parts[0].symmetries.clone(),
            stats: Stats::default(),
        })
    }
}
