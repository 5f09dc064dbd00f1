//! Holds presolve against brute force.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Gain, independent_parts, name_run_starts, presolve};
use crate::analyse::symmetry::breaking::Found;
use crate::analyse::{Flattening, flatten};
use crate::constraints::all_different::AllDifferent;
use crate::constraints::brute_force::{assignments, is_small, linear_model};
use crate::constraints::check::check;
use crate::constraints::congruences::{Congruence, Congruences};
use crate::engine::learn::Lister;
use crate::engine::{Budget, Meter, Reached};
use crate::model::random;
use crate::model::{Flat, Form, Sense};

fn flat_of(text: &str) -> Flat {
    flatten(crate::Puzzle::from_text(text).unwrap().model(), Flattening::default())
}

fn written(flat: &Flat) -> Vec<Vec<i64>> {
    assignments(flat).into_iter().map(|all| all[..flat.written].to_vec()).collect()
}

/// `Some(None)` if there is a solution and no objective.
fn optimum(flat: &Flat) -> Option<Option<i64>> {
    let sign =
        if flat.objective.as_ref().is_some_and(|it| it.sense == Sense::Maximize) { -1 } else { 1 };
    let values = assignments(flat)
        .into_iter()
        .map(|all| flat.objective.as_ref().map(|it| it.value.under(&all)));
    values.min_by_key(|value| value.map(|value| sign * i128::from(value)))
}

fn hold_against_brute_force(flat: &Flat, name: &str) -> Gain {
    let (mut all, mut any) = (flat.clone(), flat.clone());
    let gain = presolve(&mut all, false);
    let solutions = written(flat);
    assert_eq!(written(&all), solutions, "{name}");
    presolve(&mut any, true);
    assert_eq!(optimum(&any), optimum(flat), "{name}");
    assert!(
        written(&any).iter().all(|solution| solutions.binary_search(solution).is_ok()),
        "{name}"
    );
    gain
}

#[test]
fn random_models_keep_their_solutions() {
    for seed in 0..400 {
        hold_against_brute_force(&linear_model(seed), &format!("linear {seed}"));
        let model = random::model(seed, &[|_| AllDifferent.into()]);
        let mut flat = flatten(&model, Flattening::default());
        if is_small(&flat) {
            hold_against_brute_force(&flat, &format!("written {seed}"));
        }
        presolve(&mut flat, false);
        let mut lister = Lister::new(&flat, &[]);
        let is_solved =
            || lister.next(u64::MAX, &mut Meter::new(&Budget::default())) == Ok(Reached::Solution);
        let count = std::iter::repeat_with(is_solved).take_while(|&is_solved| is_solved).count();
        assert_eq!(count, random::solutions(&model).len(), "written {seed}");
    }
}

/// Each `#` of a shape becomes a digit below 4, and each `@` a large number.
fn hold_shapes(declarations: &str, shapes: &[&str], rules: std::ops::Range<usize>) {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let mut gains = 0;
    for _ in 0..120 {
        let lines: Vec<&str> = (0..random.random_range(rules.clone()))
            .map(|_| *shapes.choose(&mut random).unwrap())
            .collect();
        let large = *[100_i64, 1 << 20, 1 << 56].choose(&mut random).unwrap();
        let fill = |letter: char| match letter {
            '#' => random.random_range(0..4).to_string(),
            '@' => random.random_range(large / 4..large).to_string(),
            letter => letter.to_string(),
        };
        let text: String =
            format!("{declarations}\n{}", lines.join("\n")).chars().map(fill).collect();
        gains += usize::from(hold_against_brute_force(&flat_of(&text), &text) > Gain::Nothing);
    }
    assert!(gains > 20, "{gains} of {shapes:?}");
}

#[test]
fn merging_keeps_the_solutions() {
    let shapes = [
        "x[#] == x[#] + #",
        "x[#] == # - x[#]",
        "b[#] == (x[#] > #)",
        "b[#] != b[#]",
        "x[#] * x[#] > #",
        "b[#] or x[#] % 3 == 1",
        "[3, 1, 4, 1][x[#]] <= x[#] + #",
    ];
    hold_shapes("var x[4] in 0..3; var b[4] in bool", &shapes, 2..5);
}

#[test]
fn counting_keeps_the_solutions() {
    let shapes = [
        "count(b) >= # + 2",
        "count(b) <= # + 1",
        "for r in rows(b) { count(r) <= # }",
        "for c in columns(b) { any(c) }",
        "for c in columns(b) { count(c) <= 1 }",
        "for r in rows(b), (p, q) in pairs(r) { not (p and q) }",
        "not b[1, #]",
    ];
    hold_shapes("var b[2, 4] in bool", &shapes, 2..5);
}

#[test]
fn elimination_keeps_the_solutions() {
    let shapes = [
        "(x[#] + # * x[#] + x[#]) % 2 == 1",
        "(x[#] + 2 * x[#] + # * x[#]) % 3 == x[#]",
        "(# * x[#] + x[#] - x[#]) % 5 == #",
        "(100 * x[#] + x[#]) % 7 == #",
    ];
    hold_shapes("var x[4] in -1..3", &shapes, 2..5);
    hold_shapes(
        "var b[4], c[4] in bool",
        &["(b[#] != c[#]) == (b[#] != c[#])", "(b[#] != b[#]) != c[#]"],
        2..6,
    );
    let knapsack =
        "for w in [[@, @, -@, @]] { sum(w[i] * x[i] for i in 0..3) == # * w[0] + # * w[2] + w[3] }";
    hold_shapes("var x[4] in -1..4", &[knapsack, "x[#] + x[#] == x[#] + #"], 1..3);
}

#[test]
fn sums_over_a_pick_keep_the_solutions() {
    let shapes = [
        "x[i] >= x[#] + [#, #, #, #][i]",
        "x[j] + j <= # + x[i]",
        "i == 0 or x[i] - i != #",
        "i == # or x[i] + [#, 0, 1, #][i] == x[#]",
    ];
    hold_shapes("var i, j in 0..3; var x[4] in 0..1", &shapes, 1..3);
}

#[test]
fn run_starts_keep_the_solutions() {
    for lengths in ["[1]", "[6]", "[2, 1]", "[1, 1, 1]", "[1, 2, 1]", "[3, 2]"] {
        let flat = flat_of(&format!("var b[6] in bool\nruns(b, {lengths})"));
        let mut named = flat.clone();
        name_run_starts(&mut named);
        assert_eq!(written(&named), written(&flat), "{lengths}");
        named.constraints.clear();
        assert_eq!(written(&named), written(&flat), "{lengths}, by the clauses alone");
    }
}

#[test]
fn congruences_agree_with_their_definition() {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    for prime in [2, 2, 2, 3, 3, 5, 4_294_967_291] {
        let row = |pivot: u32| {
            let free =
                (2..5).map(|at| (at, random.random_range(0..prime))).filter(|term| term.1 != 0);
            Congruence {
                terms: [(pivot, 1)].into_iter().chain(free).collect(),
                constant: random.random_range(0..2),
            }
        };
        let rows = [0, 1].map(row).to_vec();
        check(Congruences { prime, rows }, &[-1..=2, 0..=2, 0..=1, 0..=1, -1..=1]).unwrap();
    }
    let rows = vec![Congruence { terms: vec![(0, 1), (1, 3)], constant: 2 }];
    check(Congruences { prime: 7, rows }, &[-200..=100, 0..=2]).unwrap();
}

#[test]
fn it_proves_what_counting_and_parity_do() {
    for text in [
        "var s[9, 8] in bool\nfor g in rows(s) { any(g) }\nfor c in columns(s), (a, b) in pairs(c) { not (a and b) }",
        "var s[pairs(1..9)] in bool\nfor g in 1..9 { count(s[p] for p in pairs(1..9) where g in p) == 3 }",
        "var x, y in 1..1000000\nx * x - 7 * y * y == -1",
        "var x, y, z in 0..1000000000\nx + y == 2 * z + 1\nx - y == 4",
    ] {
        let mut flat = flat_of(text);
        presolve(&mut flat, false);
        assert!(flat.is_refuted, "{text}");
    }
}

#[test]
fn an_inverse_is_a_permutation() {
    let mut flat = flat_of("var a[4], b[4] in 0..3\nfor i in 0..3 { b[a[i]] == i }");
    assert_eq!(hold_against_brute_force(&flat, "inverse"), Gain::Great);
    presolve(&mut flat, false);
    assert!(flat.constraints.iter().any(|posted| posted.certain_form() == Form::AllDifferent));
}

#[test]
fn parts_are_apart_only_if_nothing_but_the_objective_joins_them() {
    let rows = "var b[3, 8] in bool\nfor r in rows(b) { count(r) <= 3 }\n";
    let sizes = |rest: &str| {
        independent_parts(&flat_of(&format!("{rows}{rest}")))
            .iter()
            .map(Vec::len)
            .collect::<Vec<_>>()
    };
    assert_eq!(sizes("maximize count(b)"), [8, 8, 8]);
    assert_eq!(sizes("b[0, 0] != b[1, 0]\nmaximize count(b)"), [8, 16]);
    assert_eq!(sizes("count(b) != 7\nmaximize count(b)"), [0; 0]);
    assert_eq!(sizes("maximize max(count(r) for r in rows(b))"), [0; 0]);
}

#[test]
fn leaders_keep_the_optimum() {
    let rules = [
        "for r in rows(x) { sum(r) <= 3 }",
        "for c in columns(x) { all_different(c) }",
        "for (a, b) in windows(values(x), 2) { a + b != 2 }",
        "count(v == 1 for v in x) >= 2",
    ];
    let objectives = [
        "sum(x)",
        "x[0, 0] - x[1, 1]",
        "max(sum(r) for r in rows(x))",
        "count(c[0] < c[1] for c in columns(x))",
        "count(v == 2 for v in x)",
        "x[0, 1] * x[1, 2] + [2, 0, 1][x[0, 0]]",
    ];
    let mut broken = 0;
    for (set, objective) in (1..16).flat_map(|set| objectives.map(|it| (set, it))) {
        let rules: Vec<&str> = (0..4).filter(|at| set >> at & 1 == 1).map(|at| rules[at]).collect();
        let text = format!(
            "var x[2, 3] in 0..2\n{}\n{} {objective}",
            rules.join("\n"),
            ["minimize", "maximize"][set % 2]
        );
        let (puzzle, flat) = (crate::Puzzle::from_text(&text).unwrap(), flat_of(&text));
        let mut leaders = flat.clone();
        let found = Found::of(puzzle.model(), &flat, 1 << 24, &|| false).unwrap();
        broken += usize::from(found.keep_leaders(puzzle.model(), &mut leaders));
        assert_eq!(optimum(&leaders), optimum(&flat), "{text}");
    }
    assert!(broken > 20, "{broken}");
}
