//! Structure that is recovered from other wordings keeps their solutions.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Flattening, flatten};
use crate::engine::learn::Lister;
use crate::engine::{Budget, Meter, Reached};
use crate::model::random;

/// Each `#` becomes a number from 1 to 3. In most puzzles the flat model must have this constraint.
fn hold_against_brute_force(shape: &str, recovered: &str) {
    let (mut random, mut recoveries) = (Pcg64Mcg::seed_from_u64(0), 0);
    for _ in 0..20 {
        let fill = |letter| {
            if letter == '#' {
                random.random_range(1..=3).to_string()
            } else {
                String::from(letter)
            }
        };
        let text: String = shape.chars().map(fill).collect();
        let puzzle = crate::Puzzle::from_text(&text).unwrap();
        let flat = flatten(puzzle.model(), Flattening::default());
        recoveries += usize::from(
            flat.constraints
                .iter()
                .any(|it| format!("{:?}", &*it.constraint).starts_with(recovered)),
        );
        let (mut lister, mut found, budget) =
            (Lister::new(&flat, &[]), Vec::new(), Budget::default());
        while lister.next(u64::MAX, &mut Meter::new(&budget)) == Ok(Reached::Solution) {
            found.push(lister.assignment()[..flat.written].to_vec());
        }
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter(random::solutions(puzzle.model()).into_keys()), "{text}");
    }
    assert!(recoveries >= 10, "{recoveries} of {shape}");
}

const TASKS: &str = "let d = [#, #, #, #]; let need = [#, #, #, #]; var s[4] in 0..6\n";

#[test]
fn pairs_that_keep_apart_are_a_machine() {
    for pair in [
        "s[i] + d[i] <= s[j] or s[j] + d[j] + i % 2 <= s[i]",
        "not (s[i] < s[j] + d[j] and s[j] < s[i] + d[i])",
    ] {
        hold_against_brute_force(
            &format!("{TASKS}for (i, j) in pairs(0..3) {{ {pair} }}"),
            "Machine",
        );
    }
}

#[test]
fn loads_at_each_time_or_start_are_a_resource() {
    for times in ["0..9", "#..3 + #", "s"] {
        let rule = format!(
            "let room = 2 + #\nfor t in {times} {{ sum(need[i] for i in 0..3 where s[i] <= t < s[i] + d[i]) <= room }}"
        );
        hold_against_brute_force(&format!("{TASKS}{rule}"), "Resource");
    }
}

#[test]
fn rectangles_that_keep_apart_are_a_resource_on_each_axis() {
    let rule = "let w = [#, #, #]; let h = [#, 1, #]\nfor (i, j) in pairs(0..2) {
        x[i] + w[i] <= x[j] or x[j] + w[j] <= x[i] or y[i] + h[i] <= y[j] or y[j] + h[j] <= y[i] }";
    hold_against_brute_force(&format!("var x[3] in 0..3; var y[3] in -1..2\n{rule}"), "Resource");
}

#[test]
fn a_split_into_cases_guards_each() {
    for last in ["op == 3 and x != z", "op == 3 and y == # and x < z"] {
        let cases =
            format!("op == 0 and x + y == z or op == # % 2 + 1 and x * y == z + # or {last}");
        hold_against_brute_force(
            &format!("var op in 0..4; var x, y, z in 0..3\n{cases}"),
            "Product",
        );
    }
    let overlapping = "op == 1 and x + y == z or op == 1 and x * y == z + # or op == # and x > z";
    hold_against_brute_force(
        &format!("var op in 0..4; var x, y, z in 0..3\n{overlapping}"),
        "Product",
    );
}
