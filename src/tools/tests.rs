//! The setters' tools against brute force, on small random puzzles.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::answer::{MOST_CULPRITS, judge};
use super::generate::difficulty::MOST_GRADED;
use super::hint::{Deduction, Difficulty, Ending, Technique, path};
use super::same_as::{Counterexample, Difference};
use super::{Effort, Trouble, forced, same_as, why};
use crate::base::text::with_commas;
use crate::model::{Evaluation, Fact, Model, Snapshot, Var, random};
use crate::{Puzzle, Value};

const ANSWERS: usize = 3;

/// A puzzle in lines, so that a test can change some of them.
#[derive(Clone)]
struct Text {
    domains: Vec<String>,
    rules: Vec<String>,
}

fn domain(rng: &mut Pcg64Mcg) -> String {
    ["0..3", "0..3", "[3, 1, 0, 2]", "[0, 1, 3]", "1..4"].choose(rng).unwrap().to_string()
}

fn rule(rng: &mut Pcg64Mcg, has_helpers: bool) -> String {
    let mut names = vec!["a", "b", "c"];
    names.extend(["g", "h"].into_iter().filter(|_| has_helpers));
    names.shuffle(rng);
    let ([x, y, z], k) = ([names[0], names[1], names[2]], rng.random_range(0..4));
    match rng.random_range(0..13) {
        0 => format!("{x} != {k}"),
        1 => format!("{x} < {y}"),
        2 => format!("{x} + {y} == {z} + {k} - 1"),
        3 => format!("all_different([{x}, {y}, {z}])"),
        4 => format!("{x} == {k} or {y} != {z}"),
        5 => format!("({x} * {y} + {z}) % 2 == {}", k % 2),
        6 => format!("[{x}, {y}][{z} % 2] == {k}"),
        7 => format!("not increasing([{x}, {y}, {z}])"),
        8 => format!("{x} == abs({y} - {z})"),
        9 => format!("2 * {x} + {k} * {y} <= {z} + 3"),
        10 => format!("2 * {x} - 2 * {y} == {k}"),
        11 => format!("{x} + {y} + {z} > 3 * {k}"),
        _ => format!("max({x}, {y}) <= {z} + 1"),
    }
}

impl Text {
    fn random(rng: &mut Pcg64Mcg, most_rules: usize) -> Self {
        let has_helpers = rng.random();
        let domains = (0..5).map(|_| domain(rng)).collect();
        Self {
            domains,
            rules: (0..rng.random_range(1..=most_rules)).map(|_| rule(rng, has_helpers)).collect(),
        }
    }

    fn source(&self) -> String {
        let names = ["var a", "var b", "var c", "helper g", "helper h"];
        let declarations =
            names.iter().zip(&self.domains).map(|(name, it)| format!("{name} in {it}"));
        declarations.chain(self.rules.iter().cloned()).collect::<Vec<_>>().join("\n")
    }

    fn model(&self) -> Model {
        Puzzle::from_text(&self.source()).unwrap().model().clone()
    }
}

fn puzzles(count: u64, most_rules: usize) -> impl Iterator<Item = (Text, Pcg64Mcg)> {
    (0..count)
        .map(Pcg64Mcg::seed_from_u64)
        .map(move |mut rng| (Text::random(&mut rng, most_rules), rng))
}

fn solutions(model: &Model) -> Vec<Vec<i64>> {
    random::solutions(model).into_keys().collect()
}

fn with_rules(model: &Model, rules: impl IntoIterator<Item = usize>) -> Model {
    Model { rules: rules.into_iter().map(|it| model.rules[it].clone()).collect(), ..model.clone() }
}

fn holds(facts: &[Fact], solution: &[i64]) -> bool {
    facts.iter().all(|fact| fact.holds(solution[fact.var.index()]))
}

#[test]
fn a_conflict_has_no_solution_and_no_spare_member() {
    let mut conflicts = 0;
    for (text, _) in puzzles(150, 9) {
        let model = text.model();
        let found = why::conflict(&model, &mut Effort::default()).unwrap();
        assert_eq!(found.is_some(), solutions(&model).is_empty(), "{}", text.source());
        let Some(why::Conflict { rules, is_minimal }) = found else { continue };
        assert!(
            is_minimal && solutions(&with_rules(&model, rules.clone())).is_empty(),
            "{}",
            text.source()
        );
        for &dropped in &rules {
            let rest = with_rules(&model, rules.iter().copied().filter(|&it| it != dropped));
            assert!(!solutions(&rest).is_empty(), "{}", text.source());
        }
        conflicts += 1;
    }
    assert!(conflicts > 30);
}

#[test]
fn the_candidates_are_the_values_of_the_solutions() {
    for (text, _) in puzzles(150, 4) {
        let model = text.model();
        let all = solutions(&model);
        match forced::by_search(&model, &mut Effort::default()) {
            Err(trouble) => assert!(matches!(trouble, Trouble::NoSolution) && all.is_empty()),
            Ok(found) => (0..ANSWERS).for_each(|var| {
                let seen: BTreeSet<i64> = all.iter().map(|it| it[var]).collect();
                assert_eq!(
                    found.codes(Var(var as u32)),
                    Some(Vec::from_iter(seen)),
                    "{}",
                    text.source()
                );
            }),
        }
    }
}

#[test]
fn each_hint_follows_from_its_rules_and_the_earlier_ones() {
    let mut steps = 0;
    for (text, _) in puzzles(500, 6) {
        let model = text.model();
        let all = solutions(&model);
        let Ok(path) = path(&model, &mut Effort::default(), |_| true) else {
            assert!(all.is_empty(), "{}", text.source());
            continue;
        };
        assert_eq!(path.ending, if all.len() == 1 { Ending::Solved } else { Ending::Multiple });
        let mut known = Vec::new();
        for step in &path.steps {
            let allowed = solutions(&with_rules(&model, step.rules.clone()));
            let follows = allowed.iter().all(|it| !holds(&known, it) || holds(&step.facts, it));
            assert!(follows, "{step:?} in\n{}", text.source());
            known.extend(&step.facts);
            steps += 1;
        }
        for var in 0..ANSWERS {
            let shared = Some(all[0][var]).filter(|&code| all.iter().all(|it| it[var] == code));
            assert_eq!(path.known.value(Var(var as u32)), shared, "{}", text.source());
        }
    }
    assert!(steps > 50);
}

#[test]
fn an_answer_breaks_the_rules_that_it_leaves_no_way_to_hold() {
    for (text, mut rng) in puzzles(120, 4) {
        let model = text.model();
        let mut answer = vec![None; model.variables.len()];
        for (code, variable) in answer.iter_mut().zip(&model.variables).take(ANSWERS) {
            let (min, max) = variable.domain.bounds();
            *code = rng.random_bool(0.8).then(|| rng.random_range(min..=max));
        }
        let can_hold = |rules: Vec<usize>, vars: &[Var]| {
            let facts = vars.iter().filter_map(|&var| Some(Fact::equal(var, answer[var.index()]?)));
            let facts: Vec<Fact> = facts.collect();
            solutions(&with_rules(&model, rules)).iter().any(|it| holds(&facts, it))
        };
        let (judgement, all) = (judge(&model, &answer, &mut Effort::default()), [0, 1, 2].map(Var));
        let named: Vec<usize> = judgement.breaches.iter().map(|it| it.rule).collect();
        let every = 0..model.rules.len();
        assert_eq!(judgement.completes, Some(can_hold(every.clone().collect(), &all)));
        if judgement.is_joint {
            assert!(named.len() > 1 && !can_hold(named, &all), "{}", text.source());
            continue;
        }
        assert!(every.filter(|&rule| !can_hold(vec![rule], &all)).eq(named), "{}", text.source());
        assert!(judgement.breaches.iter().all(|it| !can_hold(vec![it.rule], &it.culprits)));
    }
}

#[test]
fn two_models_are_the_same_just_when_their_solutions_are() {
    let values = |model: &Model, codes: &[i64]| -> Vec<Value> {
        (0..ANSWERS).map(|var| model.variables[var].domain.value(codes[var])).collect()
    };
    let mut same = 0;
    for (text, mut rng) in puzzles(200, 2) {
        let mut other = text.clone();
        match rng.random_range(0..4) {
            0 => other.rules.push(rule(&mut rng, true)),
            1 => other.domains[rng.random_range(0..5)] = domain(&mut rng),
            2 => other.domains.iter_mut().for_each(|it| *it = format!("reverse({it})")),
            _ => {
                other.domains.swap(3, 4);
                let renamed = |rule: &String| {
                    let is_end = |c: char| !c.is_alphabetic();
                    let swap = |piece: &str| match piece.trim_end_matches(is_end) {
                        "g" => piece.replace('g', "h"),
                        "h" => piece.replace('h', "g"),
                        _ => piece.to_owned(),
                    };
                    rule.split_inclusive(is_end).map(swap).collect()
                };
                other.rules = text.rules.iter().map(renamed).collect();
            }
        }
        let models = [text.model(), other.model()];
        let sets = models.each_ref().map(|model| {
            solutions(model).iter().map(|it| values(model, it)).collect::<BTreeSet<_>>()
        });
        let sources = format!("{}\n--\n{}", text.source(), other.source());
        for samples in [0, 4] {
            match same_as::difference_after(samples, models.each_ref(), &mut Effort::default())
                .unwrap()
            {
                None => assert_eq!(sets[0], sets[1], "{sources}"),
                Some(Difference::Solution(Counterexample { owner, solution, .. })) => {
                    let found = values(&models[owner], &solution);
                    assert!(
                        sets[owner].contains(&found) && !sets[1 - owner].contains(&found),
                        "{sources}"
                    );
                }
                Some(other) => panic!("{other:?} without an objective"),
            }
        }
        same += usize::from(sets[0] == sets[1]);
    }
    assert!((50..190).contains(&same));
}

#[test]
fn two_objectives_are_the_same_just_when_each_solution_is_worth_the_same() {
    const OBJECTIVES: [&str; 7] =
        ["a + b", "b + a + 0 * c", "max(a, b)", "g", "g + h - a", "a * b", "a + b + (c == 3)"];
    let (mut same, mut other_values) = (0, 0);
    for (mut text, mut rng) in puzzles(200, 2) {
        let keyword = *["minimize", "maximize"].choose(&mut rng).unwrap();
        if rng.random() {
            text.rules.push("g >= a and g >= b".into());
        }
        let mut texts = [text.clone(), text];
        if rng.random_bool(0.3) {
            texts[1].domains[rng.random_range(3..5)] = domain(&mut rng);
        }
        for text in &mut texts {
            text.rules.push(format!("{keyword} {}", OBJECTIVES.choose(&mut rng).unwrap()));
        }
        let models = texts.each_ref().map(Text::model);
        let worths = models.each_ref().map(|model| worths(model, keyword == "minimize"));
        let sources = format!("{}\n--\n{}", texts[0].source(), texts[1].source());
        for samples in [0, 4] {
            match same_as::difference_after(samples, models.each_ref(), &mut Effort::default())
                .unwrap()
            {
                None => assert_eq!(worths[0], worths[1], "{sources}"),
                Some(Difference::Value { solution, values }) => {
                    assert_eq!(
                        worths.each_ref().map(|it| it[&solution[..ANSWERS]]),
                        values,
                        "{sources}"
                    );
                    assert_ne!(values[0], values[1], "{sources}");
                    other_values += 1;
                }
                Some(_) => assert!(worths[0].keys().ne(worths[1].keys()), "{sources}"),
            }
        }
        same += usize::from(worths[0] == worths[1] && !worths[0].is_empty());
    }
    assert!(same > 20 && other_values > 100, "{same} {other_values}");
}

/// Each solution, and the best objective that its helpers allow.
fn worths(model: &Model, is_minimized: bool) -> BTreeMap<Vec<i64>, i64> {
    let mut assignments = vec![Vec::new()];
    for (min, max) in model.variables.iter().map(|it| it.domain.bounds()) {
        let longer = |start: Vec<i64>| (min..=max).map(move |code| [&start[..], &[code]].concat());
        assignments = assignments.into_iter().flat_map(longer).collect();
    }
    let (mut worths, mut evaluation) = (BTreeMap::new(), Evaluation::default());
    for assignment in assignments {
        if model.broken_rules(&assignment, &mut evaluation).next().is_none() {
            let value = evaluation.value(model.objective.as_ref().unwrap().value);
            let best = worths.entry(assignment[..ANSWERS].to_vec()).or_insert(value);
            *best = if is_minimized { value.min(*best) } else { value.max(*best) };
        }
    }
    worths
}

#[test]
fn the_figures_in_the_docs_are_those_of_the_code() {
    let docs =
        [include_str!("../../docs/setting.md"), include_str!("../../docs/command.md")].concat();
    let costs: Vec<u32> = (1..100).collect();
    let levels: Vec<&[u32]> =
        costs.chunk_by(|&a, &b| Difficulty::of(a) == Difficulty::of(b)).collect();
    let [easy, middle @ .., fiendish] = &levels[..] else { panic!("too few levels") };
    let middle: String =
        middle.iter().map(|it| format!("{} to {} | ", it[0], it[it.len() - 1])).collect();
    let cost = |method| Deduction { facts: Vec::new(), rules: Vec::new(), method }.cost();
    let doubling = cost(Technique::Search(16)) - cost(Technique::Search(8));
    for figure in [
        format!(
            "more than {} values, of which more than {}",
            with_commas(forced::MOST_ASKED),
            forced::MOST_SPARSE
        ),
        format!("Up to {MOST_GRADED} puzzles"),
        format!("until {} have been named", with_commas(MOST_CULPRITS)),
        format!("| to {} | {middle}from {} |", easy.len(), fiendish[0]),
        format!("contradiction | {} more |", cost(Technique::Contradiction)),
        format!("search | {} more, and {doubling} for each doubling", cost(Technique::Search(1))),
    ] {
        assert!(docs.contains(&figure), "{figure}");
    }
}
