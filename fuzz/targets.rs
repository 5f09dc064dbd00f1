//! What each fuzz target does with its bytes. An error is fine, so long as it prints; a panic is a finding.
//!
//! This is a module of the library when it is fuzzed or tested, so that it reaches the insides.

use std::io::Cursor;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::base::{Diagnostic, Rectangle, Source, Sources, Stop, Value};
use crate::compile::{CompileError, CompileOptions};
use crate::data::{
    self, GridBlock, GridEntry, GridReader, GridSpec, JsonLines, JsonObject, ParamType,
};
use crate::render::{JsonTemplate, Painter};
use crate::search::{Found, solve_matrix};
use crate::{Engine, Goal, Recipe, Request, Status};

fn source(bytes: &[u8]) -> Arc<Source> {
    Source::new("fuzz", String::from_utf8_lossy(bytes))
}

fn printed<T>(result: Result<T, impl Into<Diagnostic>>) -> Option<T> {
    result.map_err(|error| error.into().to_string()).ok()
}

fn soon() -> Option<Instant> {
    Some(Instant::now() + Duration::from_millis(30))
}

pub fn parser(bytes: &[u8]) {
    let source = source(bytes);
    printed(crate::syntax::Reader::default().file(&source, Sources::default().add(source.clone())));
}

/// Compiles, draws, and has two engines count: they must agree, and each solution must pass the check.
pub fn compiler(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let inputs = Recipe::text(&text)
        .files(data::Memory::default())
        .load()
        .and_then(|loaded| Ok(loaded.one()?));
    let puzzle = match inputs.and_then(|inputs| {
        inputs.compile(CompileOptions {
            stop: Stop { deadline: soon(), ..Stop::default() },
            slot: None,
        })
    }) {
        Ok(puzzle) if puzzle.model().exprs.size() < 2000 => puzzle,
        other => return drop(other.map_err(|error: CompileError| error.to_string())),
    };
    let model = puzzle.model();
    let painter = Painter::new(model);
    painter.puzzle().text(false);
    let counts = [Engine::Csp, Engine::Learn].map(|engine| {
        let request =
            Request { engine, limit: Some(20), deadline: soon(), ..Request::new(Goal::All) };
        let mut is_first = true;
        let outcome = puzzle.search(&request, |solution| {
            if std::mem::take(&mut is_first) {
                painter.solution(solution.assignment()).svg();
                JsonTemplate::new(model).write(solution.assignment(), &mut Vec::new());
                let _ = puzzle.compiled().shows.evaluate(model, solution.assignment());
            }
            ControlFlow::Continue(())
        });
        Some(outcome.unwrap())
            .filter(|outcome| outcome.status != Status::Stopped)
            .map(|outcome| (outcome.solutions, outcome.objective))
    });
    assert!(counts[0] == counts[1] || counts.contains(&None), "{counts:?}");
}

fn specs() -> [GridSpec; 7] {
    let square = |side| Some(Rectangle { height: side, width: side });
    let spec =
        |size, last: Option<i64>| GridSpec { size, values: last.map(|last| Value::range(1, last)) };
    [
        spec(None, None),
        spec(None, Some(12)),
        spec(square(2), None),
        spec(square(4), Some(4)),
        spec(square(9), Some(9)),
        spec(square(10), Some(10)),
        GridSpec { size: None, values: Some(Value::list(["#", "w", "("].map(Value::text))) },
    ]
}

pub fn grid(bytes: &[u8]) {
    for spec in specs() {
        let reader = || GridReader::new("fuzz", Cursor::new(bytes.to_vec()), &spec);
        // A block has no room for candidates.
        let plain = |entry: &GridEntry| !entry.has_candidates();
        let grids: Vec<Option<Value>> =
            reader().map(|entry| printed(entry).filter(plain).map(|entry| entry.value)).collect();
        if spec.has_codes() {
            // The fast way must read what the plain way does.
            let (mut reader, mut block, mut entries) = (reader(), GridBlock::default(), 0);
            while reader.read_block(&mut block, 3) {
                for (at, codes) in
                    block.codes.chunks(block.codes.len() / block.lines.len()).enumerate()
                {
                    let is_good = block.errors.iter().all(|(bad, _)| *bad != at);
                    assert_eq!(is_good.then(|| spec.grid_of(codes)), grids[entries]);
                    entries += 1;
                }
            }
            assert_eq!(entries, grids.len());
        }
    }
}

/// Graphs, lists, nonograms and JSON.
pub fn readers(bytes: &[u8]) {
    printed(data::read_graph(&source(bytes)));
    for head in ["%%MatrixMarket matrix coordinate real\n", "p edge 9 1\n", "source,target\n"] {
        printed(data::read_graph(&source(&[head.as_bytes(), bytes].concat())));
    }
    printed(data::read_nonogram(&source(&[b"columns\n1\nrows", bytes].concat())));
    printed(data::read_list(&source(bytes)));
    printed(data::read_nonogram(&source(bytes)));
    let types = [ParamType::Any, ParamType::Int, ParamType::List, ParamType::Graph]
        .into_iter()
        .chain(specs().map(ParamType::Grid));
    let lines = JsonLines::from(data::Lines::new("fuzz", Cursor::new(bytes.to_vec())));
    for object in lines.chain([JsonObject::parse(&source(bytes))]).filter_map(printed) {
        for field in object.fields {
            types.clone().for_each(|wanted| drop(printed(field.value(&wanted))));
        }
    }
}

/// Reads a matrix; the plain engine and the tuned one must agree on its count.
pub fn dlx(bytes: &[u8]) {
    let Some((matrix, _)) = printed(data::dlx::read(&source(bytes))) else { return };
    data::dlx::write(&matrix, &mut Vec::new()).unwrap();
    let counts = [false, true].map(|plain| {
        let request = Request { plain, deadline: soon(), ..Request::new(Goal::Count) };
        let outcome =
            solve_matrix(&matrix, &request, &|_, _| (), &mut |_: Found| ControlFlow::Continue(()))
                .unwrap();
        (outcome.status != Status::Stopped).then_some(outcome.solutions)
    });
    assert!(counts[0] == counts[1] || counts.contains(&None), "{counts:?}");
}

#[test]
fn each_target_takes_each_kind_of_file() {
    for text in ["var x in 1..3\nx > 1", "1.\n.2\n", "1 2\n2 3\n", "{\"a\": [1]}", "a b\na\nb\n"] {
        for target in [parser, compiler, grid, readers, dlx] {
            assert!(std::panic::catch_unwind(|| target(text.as_bytes())).is_ok(), "{text}");
        }
    }
}
