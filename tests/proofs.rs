//! What a person can prove, `solve` proves: each of these takes a plain search for ever.

mod common;

use common::{Run, assert_says, solve_with_files};
use serde_json::json;

/// A limit on nodes shows that it was reasoning, and not speed, that did it.
fn run(arguments: &str, rules: &str) -> Run {
    solve_with_files(&format!("a.puz --max-nodes 300000 {arguments}"), &[("a.puz", rules)])
}

#[track_caller]
fn assert_optimum(rules: &str, objective: i64) {
    assert_says(&run("", rules), 0, &format!("optimal: the objective is {objective}\n"));
}

#[test]
fn counting_shows_that_there_is_no_solution() {
    for rules in [
        "let board = [p for p in cells(16, 16) where p not in [(0, 0), (15, 15)]]
         var put[placements([(0, 0), (0, 1)], board)] in bool
         exact_cover(put, board)",
        "var sits[16, 15] in bool
         for guest in rows(sits) { any(guest) }
         for chair in columns(sits), (a, b) in pairs(chair) { not (a and b) }",
        "var meets[pairs(1..15)] in bool
         for guest in 1..15 { count(meets[p] for p in pairs(1..15) where guest in p) == 7 }",
    ] {
        assert_says(&run("", rules), 1, "none");
    }
}

#[test]
fn elimination_puts_the_lights_out() {
    let rules = "param n = 30; var press[n, n] in bool
        for p in keys(press) { count(press[[p] ++ neighbours(press, p)]) % 2 == 1 }";
    assert_says(&run("", rules), 0, "solved");
    assert_says(&run("-D n=20 --unique", rules), 0, "unique");
    assert_says(&run("-D n=19 --unique", rules), 4, "multiple");
}

#[test]
fn no_bound_creeps() {
    let wide = "var a, b, c in 0..1_000_000_000_000\n";
    assert_optimum(&format!("{wide}a + 3 <= b; b + 3 <= c; minimize c - a"), 6);
    assert_optimum(
        &format!(
            "{}a * b == 1_000_003 * 1009; a <= b; c == b - a; minimize c",
            wide.replace("1_000_000_000_000", "2_000_000_000")
        ),
        998_994,
    );
    assert_says(&run("", "var a, b in 1..1_000_000_000\na * b < a"), 1, "none");
    let remainders =
        "a % 1009 == 5; a % 1013 == 77; a % 1019 == 300; a % 17 == 3; minimize a + b + c";
    assert_optimum(&format!("{wide}{remainders}"), 11_372_055_585);
    for rules in [
        "max(a, b) < c; c < min(a + 2, b + 1)",
        "(if c > 5 then a + 1 else a + 2) <= b; b <= a",
        "abs(a - b) + a < b",
    ] {
        assert_says(&run("", &format!("{wide}{rules}")), 1, "none");
    }
}

#[test]
fn bounds_prove_an_optimum() {
    let board = "var on[12, 12] in bool\n";
    let apart = |moves| {
        format!(
            "{board}for p in keys(on), q in {moves}(on, p) {{ not (on[p] and on[q]) }}\nmaximize count(on)"
        )
    };
    assert_optimum(&apart("knight_moves"), 72);
    assert_optimum(&apart("king_moves"), 36);
    // The points of a grid, in an order that hides it.
    let tour = "let at = [(i * 7 % 36 / 6, i * 7 % 6) for i in 0..35]
        let way = [[abs(a - c) + abs(b - d) for (c, d) in at] for (a, b) in at]
        var next[36] in 0..35
        circuit(next)
        minimize sum(way[i][next[i]] for i in 0..35)";
    assert_optimum(tour, 36);
}

#[test]
fn a_schedule_has_one_optimum_however_it_is_worded() {
    let tasks = "let d = [30, 50, 20, 70, 40, 60, 10, 80, 90, 30, 20, 40]; var s[12] in 0..600
        minimize max(s[i] + d[i] for i in keys(d))\n";
    for machine in [
        "no_overlap(s, d)",
        "cumulative(s, d, [2 for _ in d], 3)",
        "for (i, j) in pairs(keys(d)) { s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i] }",
        "for t in s { count(s[i] <= t < s[i] + d[i] for i in keys(d)) <= 1 }",
    ] {
        assert_optimum(&format!("{tasks}{machine}"), 540);
    }
}

#[test]
fn booleans_and_orders_are_as_good_as_integers_and_successors() {
    let magic = "var b[7, 7, 1..49] in bool
        for i in 0..6, j in 0..6 { count(b[i, j, v] for v in 1..49) == 1 }
        for v in 1..49 { count(b[i, j, v] for i in 0..6, j in 0..6) == 1 }
        def x(i, j) = sum(v * b[i, j, v] for v in 1..49)
        for i in 0..6 { sum(x(i, j) for j in 0..6) == 175; sum(x(j, i) for j in 0..6) == 175 }";
    assert_says(&run("", magic), 0, "solved");
    let tour = "let at = [(i * 7 % 24 / 6, i * 7 % 6) for i in 0..23]
        let way = [[abs(a - c) + abs(b - d) for (c, d) in at] for (a, b) in at]
        var stop[24] in 0..23
        all_different(stop)
        minimize sum(way[a][b] for (a, b) in windows(stop, 2))";
    assert_optimum(tour, 23);
}

#[test]
fn independent_parts_are_solved_apart() {
    let rules = "var x[12, 5] in 1..7
        for r in rows(x) { all_different(r); (r[0] * r[1] + r[2] * r[3]) % 7 == r[4] }
        maximize sum(x)";
    let one = run("--format json", &rules.replace("12", "1")).json().pop().unwrap();
    assert_optimum(rules, 12 * one["objective"].as_i64().unwrap());
}

#[test]
fn a_stopped_optimisation_says_how_far_it_is() {
    let rules = "var s[40] in [-1, 1]
        minimize sum(sum(s[i] * s[i + k] for i in 0..<40 - k) ** 2 for k in 1..39)";
    let stopped = |format| {
        solve_with_files(&format!("a.puz --max-nodes 5000 --format {format}"), &[("a.puz", rules)])
    };
    let closing = stopped("json").json().pop().unwrap();
    let [best, bound] = ["objective", "bound"].map(|key| closing[key].as_i64().unwrap());
    // The least energy of 40 signs is 108.
    assert!(closing["status"] == json!("stopped") && (0..=108).contains(&bound) && best >= 108);
    assert_says(
        &stopped("text"),
        3,
        &format!("none can be better than {bound}, a gap of {}", best - bound),
    );
    assert!(run("--format json", "var x in 1..3; minimize x").json()[1]["bound"].is_null());
}
