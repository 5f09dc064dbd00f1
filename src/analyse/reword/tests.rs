//! A reworded model has the solutions of the original, with their objectives.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Rewording, reword};
use crate::analyse::{Flattening, flatten};
use crate::engine::learn::Lister;
use crate::engine::{Budget, Meter, Reached};
use crate::model::{Form, Model, Node, random};

fn model_of(text: &str) -> Model {
    crate::Puzzle::from_text(text).unwrap().model().clone()
}

/// Each `#` becomes a digit from 1 to 4, and each `@` a large number.
fn filled(shape: &str, random: &mut Pcg64Mcg) -> String {
    let fill = |letter| match letter {
        '#' => random.random_range(1..=4).to_string(),
        '@' => random.random_range(1..1_i64 << 59).to_string(),
        letter => letter.to_string(),
    };
    shape.chars().map(fill).collect()
}

fn hold_against_brute_force(text: &str) -> Rewording {
    let model = model_of(text);
    let rewording = reword(&model).expect(text);
    let flat = flatten(&rewording.model, Flattening::default());
    let (mut lister, mut found, budget) =
        (Lister::new(&flat, &[]), BTreeMap::new(), Budget::default());
    while lister.next(u64::MAX, &mut Meter::new(&budget)) == Ok(Reached::Solution) {
        let objective = flat.objective.as_ref().map_or(0, |it| it.value.under(lister.assignment()));
        assert!(
            found.insert(rewording.original(lister.assignment()), objective).is_none(),
            "{text}"
        );
    }
    assert_eq!(found, random::solutions(&model), "{text}");
    rewording
}

const CHOICES: &str = "var b[3, 3] in bool; var y in 0..2\nfor r in rows(b) { count(r) == 1 }
    def x(i) = sum(v * b[i, v] for v in 0..2)\n";

#[test]
fn booleans_that_spell_integers_keep_their_solutions() {
    let rules = [
        "for c in columns(b) { count(c) == 1 }",
        "for c in columns(b) { count(c) <= 1 }",
        "count(b[i, 0] for i in 0..2) == 1",
        "for v in 0..2 { not (b[0, v] and b[2, v]) }",
        "for v in 0..1 { b[1, v] -> not b[2, v] }",
        "for v in 0..2 { b[0, v] + b[1, v] == 1 }",
        "any(b[0, v] and b[1, v] for v in 0..2) or y == #",
        "[#, #, #, #][x(0)] + x(1) * y >= # + abs(x(2) - 1)",
        "all_different([x(0), y, max(x(1), x(2))])",
    ];
    let objectives = [
        "sum([#, @, #][v] * b[i, v] for (i, v) in keys(b))",
        "sum([#, #, 0, -#, @][u + v] for u in 0..2, v in 0..2 where b[0, u] and b[1, v]) + y",
        "sum(# * b[1, v] * b[2, v] for v in 0..2) - [y, x(1), #, 0][x(0)]",
    ];
    let mut random = Pcg64Mcg::seed_from_u64(0);
    for round in 0..150 {
        let rules: Vec<&str> = rules.into_iter().filter(|_| random.random_ratio(1, 4)).collect();
        let shape = format!("{CHOICES}{}\nminimize {}", rules.join("\n"), objectives[round % 3]);
        hold_against_brute_force(&filled(&shape, &mut random));
    }
}

#[test]
fn a_permutation_matrix_is_an_all_different() {
    let text = format!("{CHOICES}for c in columns(b) {{ count(c) == 1 }}\nminimize x(0) + y");
    let Model { exprs, rules, objective, .. } = hold_against_brute_force(&text).model;
    let left: Vec<_> =
        rules.iter().filter(|rule| exprs.as_constant(rule.condition).is_none()).collect();
    assert!(
        matches!(left[..], [rule] if matches!(exprs.node(rule.condition), Node::Holds(it, _) if it.form() == Form::AllDifferent))
    );
    assert_eq!(exprs.under([objective.unwrap().value]).len(), 3);
    assert!(reword(&model_of(&format!("{CHOICES}b[0, 0] + b[0, 1] + b[2, 2] == 1"))).is_none());
    assert!(reword(&model_of("var b[3, 3] in bool\ncount(rows(b)[0]) == 1")).is_none());
}

#[test]
fn a_tour_in_order_keeps_its_costs() {
    let start =
        format!("let way = [{}]\nvar s[5] in 1..5\n", ["[#, #, @, #, -#, #]"; 6].join(", "));
    let legs = "sum(way[a][b] for (a, b) in windows(s, 2))";
    let mut random = Pcg64Mcg::seed_from_u64(0);
    for rest in [
        "",
        "+ way[s[4]][s[0]]",
        "+ way[0][s[0]] + way[s[4]][0]",
        "- 2 * s[4] + s[1] * s[3] + s[2]",
    ] {
        for rule in ["all_different(s)", "permutation(s, 1..5); s[0] == #; s[1] < s[3]"] {
            let text = filled(&format!("{start}{rule}\nmaximize {legs} {rest}"), &mut random);
            assert!(hold_against_brute_force(&text).model.variables.len() > 5);
        }
    }
    let other = filled(
        &format!("{start}all_different(s)\nminimize {legs} + 2 * way[s[4]][s[0]]"),
        &mut random,
    );
    assert!(reword(&model_of(&other)).is_none());
}
