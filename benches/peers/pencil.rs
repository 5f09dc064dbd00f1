//! Pencil puzzles, beside cspuz_core or a specialist.
//!
//! The data is `pencil/SET.jsonl`, with one puzzle's params to a line, its solutions in
//! `pencil/SET.answers.jsonl`, and `pencil/nurikabe_sparse.txt`, a drawn grid.
//!
//! The peers are `ssxcc` and four drivers. `DRIVER GENRE FILE.jsonl` calls its library on each line,
//! and prints what `solve --format json` would: `cspuz-pencil` (semiexp/cspuz_core),
//! `nonogrid-pencil` (tsionyx/nonogrid, with its SAT solver), `iss-pencil`
//! (sigh/Interactive-Sudoku-Solver) and `lalafrog` (CGI-LAB/Nonogram). The last two time themselves.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::answers::{json_lines, numbers};
use crate::bench::{Bench, read};
use crate::run::{Entrant, Output};
use crate::table::Table;

/// Each genre, and the step between the puzzles that are taken from its set.
const GENRES: &[(&str, usize)] = &[
    ("slitherlink", 1),
    ("masyu", 1),
    ("kakuro", 1),
    ("heyawake", 1),
    ("hashi", 1),
    ("star_battle", 1),
    ("akari", 1),
    ("hitori", 1),
    ("nurikabe", 10),
    ("fillomino", 10),
    ("shikaku", 1),
    ("nonogram", 1),
];

pub fn run(bench: &Bench) {
    bench.report.table("Published pencil puzzles", 15.0, |table| {
        GENRES.iter().for_each(|&(genre, step)| published(bench, table, genre, genre, step));
    });
    bench.report.table("Hard killer sudokus", 15.0, |table| {
        published(bench, table, "killer_sudoku", "tarek_all", 2);
        published(bench, table, "killer_sudoku", "extreme_killers", 1);
    });
    bench.report.table("A nurikabe with few clues", 10.0, |table| {
        let Some(drawing) = bench.data("pencil/nurikabe_sparse.txt") else { return };
        let row = |line: &str| line.split_whitespace().map(|cell| cell.parse().ok()).collect();
        let clues: Vec<Vec<Option<u32>>> = read(&drawing).trim_end().lines().map(row).collect();
        let batch = [json!({"clues": clues})];
        race(bench, table, "10x10, nine clues", "nurikabe", &batch, &[]);
    });
    bench.report.table("Tournament nonograms, first solution", 20.0, |table| {
        let Some(set) = sample(bench, "tcga2023", 1) else { return };
        for (work, step, count) in [("the first 100", 1, 100), ("every fiftieth", 50, 20)] {
            let puzzles: Vec<Value> = set.iter().step_by(step).take(count).cloned().collect();
            first_solutions(bench, table, &format!("tcga2023, {work}"), &puzzles);
        }
    });
}

fn first_solutions(bench: &Bench, table: &mut Table, work: &str, puzzles: &[Value]) {
    let file = batch(bench, puzzles);
    let is_right = |output: &Output| {
        let grids: Vec<Value> = solutions(output).into_iter().map(|(grid, _)| grid).collect();
        grids.len() == puzzles.len() && grids.iter().zip(puzzles).all(has_its_runs)
    };
    let ours = bench.solve("nonogram --one --format json").arg(&file).check(is_right);
    let peer = bench.peer("LalaFrogKK", "lalafrog").map(|run| run.arg("nonogram").arg(&file));
    table.race(work, ours, [peer.map(|run| run.self_timed().check(is_right))]);
}

fn sample(bench: &Bench, set: &str, step: usize) -> Option<Vec<Value>> {
    Some(json_lines(&read(&bench.data(&format!("pencil/{set}.jsonl"))?)).step_by(step).collect())
}

fn batch(bench: &Bench, puzzles: &[Value]) -> PathBuf {
    bench.write("batch.jsonl", puzzles.iter().map(|p| p.to_string() + "\n").collect::<String>())
}

fn published(bench: &Bench, table: &mut Table, genre: &str, set: &str, step: usize) {
    let Some(puzzles) = sample(bench, set, step) else { return };
    let Some(answers) = sample(bench, &format!("{set}.answers"), step) else { return };
    race(bench, table, &format!("{set}, {} puzzles", puzzles.len()), genre, &puzzles, &answers);
}

/// Proves each puzzle unique. A few are not, so all the programs must agree on which, and must
/// give the published answer to the others.
fn race(
    bench: &Bench,
    table: &mut Table,
    work: &str,
    genre: &str,
    puzzles: &[Value],
    answers: &[Value],
) {
    let (file, first_verdicts) = (batch(bench, puzzles), OnceCell::new());
    let agrees = |verdicts: Vec<bool>| {
        verdicts.len() == puzzles.len()
            && 2 * verdicts.iter().filter(|&&is_unique| is_unique).count() > answers.len()
            && *first_verdicts.get_or_init(|| verdicts.clone()) == verdicts
    };
    let is_right = |output: &Output| {
        let found = solutions(output);
        let is_published = |((solution, status), answer): (&(Value, String), &Value)| {
            status == "multiple" || status == "unique" && normal(solution) == normal(answer)
        };
        found.iter().zip(answers).all(is_published)
            && agrees(found.iter().map(|(_, status)| status == "unique").collect())
    };
    let driver = |name, program| Some(bench.peer(name, program)?.arg(genre).arg(&file));
    let peer = match genre {
        "shikaku" => shikaku_by_exact_cover(bench, &file, agrees),
        "nonogram" => driver("nonogrid", "nonogrid-pencil").map(|run| run.check(is_right)),
        "killer_sudoku" => driver("ISS", "iss-pencil").map(|run| run.self_timed().check(is_right)),
        _ => driver("cspuz_core", "cspuz-pencil").map(|run| run.check(is_right)),
    };
    let ours = bench.solve(genre).arg(&file).args("--unique --format json").check(is_right);
    table.race(work, ours, [peer]);
}

/// SSXCC stops at the second solution of each matrix. Making the matrices is not timed.
fn shikaku_by_exact_cover<'a>(
    bench: &Bench,
    batch: &Path,
    agrees: impl Fn(Vec<bool>) -> bool + 'a,
) -> Option<Entrant<'a>> {
    let ssxcc = bench.peer("SSXCC", "ssxcc")?;
    let matrices = bench.script("make_matrices.py")?.arg("shikaku").stdin(batch).stdout();
    let files = matrices.split_terminator("\n\n").enumerate();
    let files = files.map(|(at, text)| bench.write(&format!("{at}.dlx"), format!("{text}\n")));
    let shell = bench.peer("SSXCC", "sh")?.arg("-c").arg(r#"for file; do "$0" t2 <"$file"; done"#);
    Some(files.fold(shell.arg(ssxcc.program), |run, file| run.arg(file)).check(move |output| {
        let totals = output.stderr.lines().filter(|line| line.starts_with("Altogether"));
        agrees(totals.map(|line| numbers(line)[0] == 1).collect())
    }))
}

/// Each puzzle's last solution and its status.
fn solutions(output: &Output) -> Vec<(Value, String)> {
    let (mut found, mut last) = (Vec::new(), Value::Null);
    for mut line in json_lines(&output.stdout) {
        match line["status"].as_str() {
            Some(status) => found.push((last.take(), status.into())),
            None => last = line["solution"].take(),
        }
    }
    found
}

/// A solution as sorted text. A grid's rows keep their numbers, and unused links are left out.
fn normal(solution: &Value) -> Vec<String> {
    let vars = solution.as_object().into_iter().flat_map(|vars| vars.values());
    let entries = vars.flat_map(|var| var.as_array().into_iter().flatten().enumerate());
    let mut lines: Vec<String> = entries
        .filter_map(|(at, entry)| match entry[0].is_array() {
            true => (entry[1] != false && entry[1] != 0).then(|| entry.to_string()),
            false => Some(format!("{at} {entry}")),
        })
        .collect();
    lines.sort();
    lines
}

fn has_its_runs((solution, puzzle): (&Value, &Value)) -> bool {
    let count = |clues: &str| puzzle[clues].as_array().map_or(0, Vec::len);
    let (height, width) = (count("row_clues"), count("column_clues"));
    let is_shaded = |row: usize, column: usize| solution["shaded"][row][column] == true;
    let runs = |line: Vec<bool>| -> Value {
        line.split(|shaded| !shaded).map(<[bool]>::len).filter(|&run| run > 0).collect()
    };
    let rows = (0..height).map(|row| runs((0..width).map(|at| is_shaded(row, at)).collect()));
    let columns = (0..width).map(|at| runs((0..height).map(|row| is_shaded(row, at)).collect()));
    rows.collect::<Value>() == puzzle["row_clues"]
        && columns.collect::<Value>() == puzzle["column_clues"]
}
