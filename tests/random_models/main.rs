//! Random small puzzles have the same solutions by brute force and on every engine.
//!
//! `SEEDS=5000..9000 cargo test --release --test random_models` tries others.

mod batches;
#[path = "../common/mod.rs"]
mod common;
mod generate;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use generate::{Sample, sample, structured};
use puzlang::search::{Method, Propagation, ValueOrder, VarOrder};
use puzlang::{Engine, Goal, Puzzle, Request, Status};

/// A solution as the place of each answer's value in its domain, which is also what `--sorted` goes by.
type Places = Vec<usize>;

fn seeds() -> Range<u64> {
    let asked = std::env::var("SEEDS").ok().and_then(|range| {
        let (start, end) = range.split_once("..")?;
        Some(start.parse().ok()?..end.parse().ok()?)
    });
    asked.unwrap_or(0..400)
}

/// The solutions in order, only the best if there is an objective, and its best value.
fn brute_force(sample: &Sample) -> (Vec<Places>, Option<i64>) {
    let mut scores: BTreeMap<Places, i64> = BTreeMap::new();
    let sign = if matches!(sample.objective, Some((true, _))) { -1 } else { 1 };
    for mut number in 0..sample.variables.iter().map(|variable| variable.domain.len()).product() {
        let (mut values, mut places) = (Vec::new(), Vec::new());
        for variable in &sample.variables {
            values.push(variable.domain[number % variable.domain.len()]);
            places.extend((!variable.is_helper).then_some(number % variable.domain.len()));
            number /= variable.domain.len();
        }
        let score =
            sample.objective.as_ref().map_or(Some(0), |(_, objective)| (objective.value)(&values));
        if let Some(score) = score.filter(|_| sample.rules.iter().all(|rule| (rule.value)(&values)))
        {
            scores
                .entry(places)
                .and_modify(|best| *best = (sign * score).min(*best))
                .or_insert(sign * score);
        }
    }
    let best = scores.values().copied().min();
    scores.retain(|_, score| Some(*score) == best);
    (
        scores.into_keys().collect(),
        best.filter(|_| sample.objective.is_some()).map(|best| sign * best),
    )
}

fn check(
    sample: &Sample,
    puzzle: &Puzzle,
    request: &Request,
    (expected, best): &(Vec<Places>, Option<i64>),
) -> Result<(), String> {
    let mut found: Vec<Places> = Vec::new();
    let outcome = puzzle.search(request, |solution| {
        let codes =
            puzzle.model().variables.iter().zip(solution.assignment()).zip(&sample.variables);
        let answers = codes.filter(|(_, own)| !own.is_helper);
        found.push(
            answers
                .map(|((variable, code), _)| (code - variable.domain.bounds().0) as usize)
                .collect(),
        );
        ControlFlow::Continue(())
    });
    let outcome = match outcome {
        Err(error) if request.engine == Engine::Dlx && error.message.contains("too large") => {
            return Ok(());
        }
        outcome => outcome.map_err(|error| error.to_string())?,
    };
    let wanted =
        request.wanted().map_or(expected.len(), |wanted| expected.len().min(wanted as usize));
    let status = match (request.goal, expected.len()) {
        (_, 0) => Status::None,
        (Goal::Unique, 1) => Status::Unique,
        (Goal::Unique, _) => Status::Multiple,
        _ if best.is_some() => Status::Optimal,
        _ => Status::Solved,
    };
    if !request.sorted {
        found.sort();
        found.dedup();
    }
    let is_right = match request.goal {
        Goal::Count => true,
        _ if request.sorted => found == expected[..wanted],
        _ => found.len() == wanted && found.iter().all(|one| expected.contains(one)),
    };
    if is_right
        && (outcome.status, outcome.objective, &outcome.solutions)
            == (status, *best, &wanted.into())
    {
        return Ok(());
    }
    Err(format!(
        "expected {} solutions, {status:?}, objective {best:?}; got {outcome:?}",
        expected.len()
    ))
}

/// `settings` says how to search the puzzle of each seed.
fn agrees_with_brute_force(settings: impl Fn(u64) -> Request) {
    let structured = seeds().take(seeds().count() / 4).map(|seed| (seed, structured(seed)));
    for (seed, sample) in seeds().map(|seed| (seed, sample(seed))).chain(structured) {
        let puzzle = Puzzle::from_text(&sample.text)
            .unwrap_or_else(|error| panic!("seed {seed}\n{}{error}", sample.text));
        let expected = brute_force(&sample);
        let base = |goal| Request { goal, threads: 1 + seed as usize % 2, ..settings(seed) };
        let sorted =
            Request { sorted: true, limit: (seed % 3 == 0).then_some(3), ..base(Goal::All) };
        for request in
            [base(Goal::One), base(Goal::Unique), base(Goal::All), base(Goal::Count), sorted]
        {
            if let Err(fault) = check(&sample, &puzzle, &request, &expected) {
                panic!(
                    "seed {seed}, {:?}, sorted {}\n{}{fault}",
                    request.goal, request.sorted, sample.text
                );
            }
        }
    }
}

#[test]
fn most_structured_puzzles_have_solutions_and_rule_some_out() {
    for family in 0..6 {
        let is_telling = |sample: &Sample| {
            let all: usize = sample.variables.iter().map(|it| it.domain.len()).product();
            (1..all).contains(&brute_force(sample).0.len())
        };
        let telling = (0..20).map(|at| structured(6 * at + family)).filter(is_telling).count();
        assert!(telling >= 8, "family {family}: {telling} of 20");
    }
}

fn on(engine: Engine, plain: bool) -> impl Fn(u64) -> Request {
    move |_| Request { engine, plain, ..Request::new(Goal::One) }
}

#[test]
fn auto() {
    agrees_with_brute_force(on(Engine::Auto, false));
}

#[test]
fn csp() {
    agrees_with_brute_force(on(Engine::Csp, false));
}

#[test]
fn csp_plain() {
    agrees_with_brute_force(on(Engine::Csp, true));
}

#[test]
fn dlx() {
    agrees_with_brute_force(on(Engine::Dlx, false));
}

#[test]
fn dlx_plain() {
    agrees_with_brute_force(on(Engine::Dlx, true));
}

#[test]
fn learn() {
    agrees_with_brute_force(on(Engine::Learn, false));
}

#[test]
fn textbook() {
    agrees_with_brute_force(|seed| {
        let seed = seed as usize;
        let method = Method {
            propagation: Propagation::ALL[seed % 3],
            var_order: VarOrder::ALL[seed / 3 % 4],
            value_order: ValueOrder::ALL[seed / 12 % 4],
        };
        Request { textbook: Some(method), ..Request::new(Goal::One) }
    });
}
