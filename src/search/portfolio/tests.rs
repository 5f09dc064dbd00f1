//! The portfolio against brute force, and against itself on more threads.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;
use crate::constraints::all_different::AllDifferent;
use crate::constraints::circuit::Circuit;
use crate::model::{
    Comparison, Domain, Evaluation, Goal, Model, Origin, Role, Rule, Sense, Var, Variable,
};
use crate::model::{Objective, random};
use crate::search::Request;
use crate::search::judge::Judge;

const ALL: [Engine; 4] = [Engine::Learn, Engine::Csp, Engine::Dlx, Engine::Local];

impl Referee for Judge<'_> {
    fn check(&mut self, solution: &[i64]) -> Result<i64, Halt> {
        Ok(Judge::check(self, solution, &mut Evaluation::default()).expect("a solution"))
    }
}

/// Runs rounds of equal turns, so short that members pause and trade even on a tiny model.
fn in_turns(model: &Model, engines: &[Engine], aim: Aim, turn: u64, threads: usize) -> Findings {
    let request = Request { threads, ..Request::new(Goal::One) };
    let spares = if aim == Aim::Optimum { Spares::Drop } else { Spares::Keep };
    let problem = Problem::new(model, &request, spares, None);
    let (mut portfolio, budget) = (Portfolio::new(&problem, engines, aim), Budget::default());
    loop {
        portfolio.seats.iter_mut().for_each(|seat| seat.turn = turn);
        if let ControlFlow::Break(halt) = portfolio.round(&budget, &mut Judge::new(model)) {
            assert_eq!(halt, None);
            return Findings { solutions: portfolio.pool.into_solutions(), ..portfolio.findings };
        }
    }
}

fn objective(model: &Model, solution: &[i64]) -> i64 {
    Judge::new(model).check(solution, &mut Evaluation::default()).expect("a solution")
}

#[test]
fn members_together_find_what_brute_force_does() {
    for seed in 0..400 {
        let mut model = random::model(seed, &[|_| AllDifferent.into(), |_| Circuit.into()]);
        let (expected, turn) = (random::solutions(&model), 1 + seed % 300);
        let values = expected.values().copied();
        let is_maximized = model.objective.as_ref().unwrap().sense == Sense::Maximize;
        let best =
            in_turns(&model, &[Engine::Local, Engine::Csp, Engine::Learn], Aim::Optimum, turn, 1);
        assert_eq!(
            best.solutions.first().map(|solution| objective(&model, solution)),
            if is_maximized { values.max() } else { values.min() },
            "seed {seed}"
        );

        model.objective = None;
        let mut engines = ALL;
        engines.rotate_left(seed as usize % 4);
        // Exact cover would settle so small a model in its first turn.
        let engines: Vec<Engine> =
            engines.into_iter().filter(|&e| e != Engine::Dlx || seed % 3 == 0).collect();
        for wanted in [1, 2, 32] {
            let found = in_turns(&model, &engines, Aim::Solutions(wanted), turn, 1).solutions;
            let answers: BTreeSet<_> =
                found.iter().map(|codes| Judge::new(&model).answers(codes)).collect();
            assert!(answers.iter().all(|answer| expected.contains_key(answer)), "seed {seed}");
            assert_eq!(
                [found.len(), answers.len()],
                [wanted.min(expected.len()); 2],
                "seed {seed}"
            );
        }
    }
}

/// Notes the bounds that it hears.
struct Bounds<'a>(Judge<'a>, Vec<i64>);

impl Referee for Bounds<'_> {
    fn check(&mut self, solution: &[i64]) -> Result<i64, Halt> {
        Referee::check(&mut self.0, solution)
    }

    fn bounded(&mut self, bound: i64) {
        self.1.push(bound);
    }
}

/// The optimum that one approach finds at a stage, with only so little help from learning that it ends.
/// No bound on the way may pass it.
fn optimum_by(model: &Model, approach: Approach, stage: Stage) -> Option<i64> {
    let (request, budget) = (Request::new(Goal::One), Budget::default());
    let problem = Problem::new(model, &request, Spares::Drop, None);
    let mut portfolio = Portfolio::new(&problem, &ALL, Aim::Optimum);
    portfolio.seats = [approach, Approach::Learning].map(Seat::new).into();
    portfolio.advance(stage, 1 << 26, &budget);
    let mut referee = Bounds(Judge::new(model), Vec::new());
    for round in 1.. {
        for seat in &mut portfolio.seats {
            let is_early = !approach.can_prove()
                && seat.approach == approach
                && portfolio.pool.bound().is_none();
            seat.turn = if is_early {
                0
            } else if seat.approach == approach {
                50_000
            } else {
                50 * round
            };
        }
        if let ControlFlow::Break(halt) = portfolio.round(&budget, &mut referee) {
            assert_eq!(halt, None);
            break;
        }
    }
    let best = portfolio.pool.incumbent()?.1;
    let is_maximized = model.objective.as_ref().unwrap().sense == Sense::Maximize;
    assert!(referee.1.iter().all(|&bound| bound == best || (bound > best) == is_maximized));
    Some(best)
}

/// A board of booleans and a few small numbers, under rules of the kinds that the relaxation cuts.
fn random_packing(seed: u64) -> String {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let large = if seed % 5 == 4 { 1_i64 << 55 } else { 20 };
    let rules = [
        "for p in keys(b), q in king_moves(b, p) { not (b[p] and b[q]) }",
        "for p in keys(b) { any(b[neighbours(b, p)]) }",
        "for l in rows(b) ++ columns(b) { count(l) <= 2 }",
        "sum(w * v for (w, v) in zip([#, #, #, #, #, #, #, #, #], values(b))) <= # + # + #",
        "count(b) == x + y",
        "x + 2 <= y or y + 1 <= x",
        "b[x, 1] -> y != 2",
    ];
    let objectives = [
        "count(b)",
        "sum(w * v for (w, v) in zip([#, #, #, #, #, #, #, #, #], values(b))) - [#, #, #][x] + # * y",
        "count(b[p] != b[q] for p in keys(b), q in neighbours(b, p))",
        "max(count(l) for l in rows(b)) + x * y",
    ];
    let rules: Vec<&str> = rules.into_iter().filter(|_| random.random_ratio(1, 3)).collect();
    let sense = ["minimize", "maximize"][random.random_range(0..2)];
    let text = format!(
        "var b[3, 3] in bool; var x, y in 0..2\n{}\n{sense} {}",
        rules.join("\n"),
        objectives[seed as usize % 4]
    );
    text.chars()
        .map(|it| if it == '#' { random.random_range(1..large).to_string() } else { it.into() })
        .collect()
}

#[test]
fn each_approach_finds_the_optimum_that_brute_force_does() {
    use Approach::*;
    let written = (0..60)
        .map(|seed| crate::Puzzle::from_text(&random_packing(seed)).unwrap().model().clone());
    let models =
        written.chain((0..120).map(|seed| random::model(seed, &[|_| AllDifferent.into()])));
    for (at, model) in models.enumerate() {
        let values = random::solutions(&model).into_values();
        let is_maximized = model.objective.as_ref().unwrap().sense == Sense::Maximize;
        let expected = if is_maximized { values.max() } else { values.min() };
        for approach in [Relaxing, Cores, Neighbourhoods, Streamlining, Aiming] {
            let stage = if at % 3 == 0 { Stage::Presolved } else { Stage::Extended };
            assert_eq!(optimum_by(&model, approach, stage), expected, "model {at}, {approach:?}");
        }
    }
}

/// Colours a random graph with `colours` colours, and wants the sum of them small.
fn colouring(seed: u64, nodes: u32, colours: i64) -> Model {
    let mut model = Model::default();
    let variable =
        Variable { domain: Domain::Interval { min: 1, max: colours }, role: Role::Answer };
    model.variables = vec![variable; nodes as usize];
    let vars: Vec<_> = (0..nodes).map(|at| model.exprs.variable(Var(at), (1, colours))).collect();
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    for (a, b) in (0..vars.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if random.random_bool(0.4) {
            let condition = model.exprs.compare(Comparison::Unequal, vars[a], vars[b]);
            model.rules.push(Rule { condition, origin: Origin::default() });
        }
    }
    let value = model.exprs.linear(vars.iter().map(|&var| (1, var)), 0).unwrap();
    model.objective = Some(Objective { sense: Sense::Minimize, value, origin: Origin::default() });
    model
}

#[test]
fn what_members_trade_changes_no_optimum_and_threads_change_nothing() {
    let mut shared = 0;
    for seed in 0..6 {
        let model = colouring(seed, 14, 6);
        let alone = in_turns(&model, &[Engine::Learn], Aim::Optimum, 1 << 30, 1);
        let engines = [Engine::Csp, Engine::Learn, Engine::Local];
        let [one, two, three] = [1, 2, 3].map(|threads| {
            let Findings { engine, solutions, nodes, failures, work, .. } =
                in_turns(&model, &engines, Aim::Optimum, SHORTEST_PARALLEL_TURN, threads);
            (solutions, engine, nodes, failures, work)
        });
        assert_eq!((&one, &one), (&two, &three), "seed {seed}");
        let hurried = in_turns(&model, &engines, Aim::Optimum, 20_000, 1);
        for solutions in [&one.0, &hurried.solutions] {
            assert_eq!(objective(&model, &solutions[0]), objective(&model, &alone.solutions[0]));
        }
        shared += usize::from(one.4.len() >= 3);
    }
    assert!(shared >= 3, "only {shared} needed more than one member");
}

#[test]
fn first_solutions_are_the_same_on_any_number_of_threads() {
    for seed in 0..6 {
        let model = Model { objective: None, ..colouring(seed, 30, 6) };
        let [one, two, three] = [1, 2, 3].map(|threads| {
            let found = in_turns(&model, &ALL, Aim::Solutions(32), SHORTEST_PARALLEL_TURN, threads);
            (found.solutions, found.is_exhausted, found.engine, found.nodes, found.work)
        });
        assert_eq!((&one, &one), (&two, &three), "seed {seed}");
    }
}
