//! What the language means, a line at a time.

mod common;

use common::solve_with_files;
use puzlang::{Puzzle, Recipe};

fn count(text: &str) -> u64 {
    let puzzle = Puzzle::from_text(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    puzzle.count().unwrap().try_into().unwrap()
}

/// Each line must be true, and its negation false.
fn all_hold(prelude: &str, lines: &str) {
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        assert_eq!(count(&format!("{prelude}\n{line}")), 1, "{line}");
        assert_eq!(count(&format!("{prelude}\nnot ({line})")), 0, "not {line}");
    }
}

#[test]
fn arithmetic_and_precedence() {
    all_hold(
        "",
        "
        -7 / 2 == -4 and -7 % 2 == 1 and 7 % -2 == -1
        -2 ** 2 == -4 and 2 ** 3 ** 2 == 512 and (-1) ** 1000001 == -1
        10 - 3 - 2 == 5 and 2 + 3 * 4 == 14 and 1_000 == 1000
        true + true == 2 and count([1 < 2, 2 < 1]) == 1
        1 < 2 <= 2 < 3
        (false -> false -> false) and (true or false and false)
        (not 1 == 2) and (true <-> 1 < 2)
        (if 1 > 2 then 3 else 4) == 4
        (1..3 ++ [7]) == [1, 2, 3, 7] and (0..<2 * 2) == [0, 1, 2, 3]
        (1, 2) + (3, 4) * 2 == (7, 10) and (5, 7) % 3 == (2, 1) and -(1, 2) == [-1, -2]
        min(3, 1, 2) == 1 and max([3, 1]) == 3 and abs(-4) == 4 and product(1..5) == 120
        5 * 10 ** 11 in 0..10 ** 12 and len(0..10 ** 12) == 10 ** 12 + 1 and 0 not in 1..3
        ",
    );
}

#[test]
fn texts_lists_and_arrays() {
    all_hold(
        "enum Suit { hearts, spades }\nlet ages = {hearts: 3, spades: 5}",
        r#"
        "abc"[1] == "b" and len("héé") == 3 and [c for c in "ab"] == ["a", "b"] and "b" in "abc"
        split("17\3", "\\") == ["17", "3"] and int("17") == 17 and is_number(3) and not is_number("3")
        reverse("abc") == "cba" and "abcd"[1..2] == "bc" and "a" ++ "b" == "ab" and len("{x}") == 3
        text(12) == "12" and ages == {spades: 5, hearts: 3} and ages == [3, 5] and ages != {hearts: 3}
        hearts < spades and Suit == [hearts, spades] and ages[spades] == 5 and 5 in ages
        keys(ages) == Suit and values(ages) == [3, 5] and get(ages, hearts, 0) == 3 and get([1], 4, 9) == 9
        {k: k * k for k in 2..3}[3] == 9 and [k for v at k in ["a", "b"]] == [0, 1]
        [10, 20, 30, 40][1..2] == [20, 30] and [10, 20, 30][[2, 0]] == [30, 10] and [1][[]] == []
        flatten([[1], [], [2, [3]]]) == [1, 2, [3]] and sort([3, 1, 2]) == 1..3 and distinct([2, 1, 2]) == [2, 1]
        zip(1..3, "ab") == [(1, "a"), (2, "b")] and pairs(1..3) == [(1, 2), (1, 3), (2, 3)]
        windows(1..4, 3) == [[1, 2, 3], [2, 3, 4]] and windows([1], 2) == []
        [(a, b) for a in 1..2, b in 1..a] == [(1, 1), (2, 1), (2, 2)]
        [b for a in 1..2, b in [1, 3, 2] while b <= a] == [1, 1]
        [a + b for (a, [b, _]) in [(1, [2, 3])]] == [3]
        count(v == "a" for v in [1, "a"]) == 1
        "#,
    );
}

#[test]
fn grids_graphs_and_shapes() {
    all_hold(
        "let g = grid {\n  1 2 .\n  3 . .\n}\nlet road = graph([(1, 2), (3, 2), (2, 1)])",
        r#"
        height(g) == 2 and width(g) == 3 and len(g) == 3 and g[1, 0] == 3 and (0, 2) not in keys(g)
        rows(g) == [[1, 2], [3]] and columns(g) == [[1, 3], [2], []] and len(cells(g)) == 6
        len(diagonals(cells(3, 3))) == 10 and boxes(cells(2, 4), 2, 2)[1] == [(0, 2), (0, 3), (1, 2), (1, 3)]
        windows(g, 1, 2) == [[1, 2]] and rooms({(0, 0): "a", (0, 1): "b", (1, 0): "a"})["a"] == [(0, 0), (1, 0)]
        neighbours(g, (0, 1)) == [(0, 0), (0, 2), (1, 1)] and neighbours(keys(g), (0, 1)) == [(0, 0)]
        len(king_moves(g, (0, 1))) == 5 and knight_moves(g, (0, 0)) == [(1, 2)] and len(directions) == 4
        ray(g, (0, 0), (0, 1)) == [(0, 1), (0, 2)] and ray(keys(g), (0, 0), (0, 1)) == [(0, 1)]
        len(links(g)) == 7 and len(borders(g)) == 17 and len(links(keys(g))) == 2
        edge((0, 0), (0, 1)) in sides((0, 0)) and degree({e: 2 for e in links(g)}, (0, 1)) == 6
        nodes(road) == 1..3 and len(edges(road)) == 2 and edge(2, 3) == edge(3, 2) and neighbours(road, 2) == [1, 3]
        region({(0, 0): 1, (0, 1): 1, (1, 0): 2, (1, 1): 1}, (0, 0)) == [(0, 0), (0, 1), (1, 1)]
        sum(len(placements(shape, cells(6, 10))) for shape in pentominoes) == 2056 and len(tetrominoes) == 5
        len(placements(g, g)) == 8 and len(placements([(0, 0), (0, 1)], keys(g))) == 2
        len(placements([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 0, 1)], cells(2, 2, 2))) == 12
        "#,
    );
}

#[test]
fn functions_of_unknowns() {
    for (text, solutions) in [
        ("var w in [\"ab\", \"cb\", \"c\"]\nw[1] == \"b\"", 2),
        ("var w in [\"ab\", \"cb\", \"c\"]\nnot (w[1] == \"b\")", 1),
        (
            "def fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\nvar x in 0..10\nfib(x) % 2 == 0",
            4,
        ),
        ("def prime(n) = n > 1 and all(n % d != 0 for d in 2..<n)\nvar x in 0..30\nprime(x)", 10),
        ("var p, q in cells(3, 3)\nq in knight_moves(cells(3, 3), p)", 16),
        ("var p in cells(2, 2)\nvar x[2, 2] in bool\nfor q in neighbours(x, p) { x[q] }", 16),
        ("var r, c in 0..2\nvar x[2, 2] in 0..1\nx[r, c] == 1", 32),
        ("var i in -10 ** 12..10 ** 12\nvar x[3] in 0..1\nx[i] == 1", 12),
        ("var i in 0..10 ** 12\n{5: 1, 10 ** 9: 2, 7: 3}[i] >= 2", 2),
        ("enum C { r, g, b }\nvar x[2] in C\nvar i in 0..1\nx[i] == g and x[0] < x[1]", 2),
        ("enum C { r, g, b }\nvar x[3] in C\nmax(x) == g", 7),
        ("var a, b in 0..2\n(a, b) != (1, 1) and [a, b] != [0, 0]", 7),
        ("var x in [1, \"a\", 2]\nx != \"a\"", 2),
        (
            "var b[1..4, 1..4] in bool\nfor line in rows(b) ++ columns(b) ++ boxes(b, 2, 2) { count(line) == height(b) / 4 }",
            16,
        ),
        ("var x[1..3] in 1..3\nx != [1, 2, 3]", 26),
        ("var x[1..3] in 1..3\nx in [[1, 2, 3], [3, 2, 1]] and sort(x) == x", 1),
        ("var x in 1..3\n{1: x, 5: 2} == {5: 2, 1: 3}", 1),
        ("var x in [1, 2, \"a\"]\nif is_number(x) { x < 2 and abs(x + 1) > 0 }", 2),
        ("var a, b, x in 1..3\nx in a..b", 10),
        ("var x[3] in 1..3\nlen(distinct(x)) == 2", 18),
        ("var x[2, 2] in bool\ncount(p == (1, 1) for p in region(x, (0, 0))) == 1", 6),
        ("var x[2, 2] in bool\nfor p in region(x, (0, 0)) { p[0] == 0 }", 6),
    ] {
        assert_eq!(count(text), solutions, "{text}");
    }
}

#[test]
fn statements_and_layout() {
    for (text, solutions) in [
        ("var a,\n  b in 1..2; a <\n  b", 1),
        ("var x in 1..3\nif x == 1 { false }\nelse if x == 2 { true }\nelse { false }", 1),
        ("var x in 1..3\nx == if true then\n  2\n  else 3", 1),
        ("var x in [\n  1, # one\n  2,\n]\n(x\n  > 1)", 1),
        ("var grid[2] in 1..2\nfor v in grid {\n  v > 1\n}", 1),
        ("var x in 1..9\nfor v in grid {\n  1 2\n} { x != v }", 7),
        ("var show, rule, find, at in 1..2\nshow == rule; find != at", 4),
        ("let sum = 3\nvar x[2] in 1..2\nsum(x) == sum", 2),
        ("var x in 1..4\nbig(x)\ndef big(v) = v > limit\nlet limit = 2", 2),
        ("var x[i in 1..3, j in 1..i where i + j != 4] in bool", 16),
        (
            "var x in 0..9\ndef even(n) { helper h in 0..4; n == 2 * h }\nx > 2 and all(even(x + k) for k in [0, 2])",
            2,
        ),
        ("var x in -3..3\nx <- 1 and x<-2", 1),
        ("var x in 1..4\nlet xs = [1]\nlen(xs) < 2 or x == xs[5]", 4),
        ("\u{feff}var x in 1..3\r\n\tx > 1\u{a0}# two\r\n", 2),
    ] {
        assert_eq!(count(text), solutions, "{text}");
    }
}

#[test]
fn the_outermost_setting_of_a_param_wins() {
    let files = [
        ("lib/rules.puz", "param n = 1\nlet rows = 5\nvar x in 1..n\nfind all"),
        ("lib/middle.puz", "n = 2\nuse \"rules.puz\"\nfind one"),
        (
            "top.puz",
            "use \"lib/middle.puz\"\nuse \"lib/rules.puz\"\nlet k = len(rows(cells(3, 1)))\nn = k\nfind count",
        ),
        ("data.json", r#"{"n": 4}"#),
    ];
    for (arguments, count) in [
        ("lib/rules.puz --count", "1\n"),
        ("lib/middle.puz --count", "2\n"),
        ("top.puz", "3\n"),
        ("top.puz data.json", "4\n"),
        ("top.puz data.json -D n=2+3", "5\n"),
    ] {
        assert_eq!(solve_with_files(arguments, &files).stdout, count, "{arguments}");
    }
}

#[test]
fn a_text_in_data_that_spells_a_name_is_that_name() {
    let files = [
        (
            "p.puz",
            "enum Pet { cat, dog }\nparam ages\nparam pets: list\nvar pet in pets\nages[pet] > 2\nshow \"{pet}!\"",
        ),
        ("d.json", r#"{"ages": {"cat": 1, "dog": 3}, "pets": ["cat", "dog"]}"#),
    ];
    assert_eq!(solve_with_files("p.puz d.json --all", &files).stdout, "dog!\n");
}

#[test]
fn an_index_that_can_miss_is_warned_of_once() {
    let puzzle = Puzzle::from_text("var i[3] in 0..3\nfor v in i { [5, 6, 7][v] > 5 }").unwrap();
    assert_eq!(puzzle.warnings().len(), 1);
    assert!(Puzzle::from_text("var i in [0, 2]\n[5, 6, 7][i] > 5").unwrap().warnings().is_empty());
}

#[test]
fn deep_nesting_is_an_error_and_a_long_sum_is_not() {
    for text in [
        "(".repeat(100_000),
        "-".repeat(100_000) + "1",
        "true -> ".repeat(50_000) + "true",
        "[1]".repeat(50_000),
    ] {
        let error = Recipe::text(&text).compile().unwrap_err().to_string();
        assert!(error.contains("limit on nesting") && error.len() < 2000, "{error}");
    }
    assert_eq!(count(&format!("var x in 1..3\n{}x == 10001", "x + ".repeat(10_000))), 1);
}

#[test]
fn a_pattern_keeps_its_braces_in_a_show() {
    let text = "var x[3] in 0..0\nshow \"{matches(x, \"0{3}\")} {matches(x, \"0{2,}\")} {3}\"";
    assert_eq!(solve_with_files("p.puz", &[("p.puz", text)]).stdout, "true true 3\n");
}

#[test]
fn what_the_domains_decide_stays_an_unknown() {
    let prelude = "var x[3] in 0..3\ndef big(v) { v > 5 }\nlet none = [v for v in x where v > 5]";
    for undefined in [
        "min(none)",
        "max(v for v in x while v < 0)",
        "min(none ++ none) + 1",
        "max(a + b for (a, b) in pairs(none))",
        "min(flatten([none]))",
        "min(distinct(none))",
        "min(v for v in none)",
        "min([5, 6][[k for k in 0..1 where x[k] > 5]])",
        "min(if x[1] > 5 then [1] else [])",
        "1 / len(none)",
        "1 / (len([v for v in x where v >= 0]) - 3)",
        "1 / sum(1 for v in none)",
        "1 % count(v > 5 for v in x)",
        "1 / (product(none) - 1)",
        "1 / (x[1] > 5)",
        "1 / (x[1] in 7..9)",
        "1 / (x[1] > 5 and true)",
        "1 / any(v > 5 for v in x)",
        "1 / (3 in none)",
        "1 / big(x[1])",
        "1 / (if x[1] > 5 then 1 else 0)",
        "2 ** (len(none) - 1)",
        "[1, 1][if x[1] < 5 then 2 else 0]",
        "{(0, 0): 1}[if x[1] < 5 then (7, 7) else (0, 0)]",
    ] {
        assert_eq!(count(&format!("{prelude}\n{undefined} == 1 or x[0] == 0")), 16, "{undefined}");
        assert_eq!(count(&format!("{prelude}\nnot ({undefined} != 1)")), 64, "{undefined}");
    }
    for constant in [
        "min([])",
        "min(k for k in 1..3 where k > 5)",
        "1 / (x == [])",
        "1 / (len([not x[0] > 5]) == 2)",
    ] {
        assert!(Puzzle::from_text(&format!("{prelude}\n{constant} == 1")).is_err(), "{constant}");
    }
    assert_eq!(count("var x[2] in 0..3\n[v for v in x where v >= 0] == [1, 2]"), 1);
}

#[test]
fn code_that_never_runs_is_warned_of_unless_the_input_may_be_why() {
    let warnings = |line: &str| -> Vec<String> {
        let text = format!(
            "param n = 3\nparam clues: list = [1]\nparam on = false\nlet extra = []\nvar x[n] in 1..3\n{line}"
        );
        Puzzle::from_text(&text).unwrap().warnings().iter().map(|it| it.message.clone()).collect()
    };
    for line in [
        "for i in 2..0 { x[i] == 1 }",
        "for i in n - 1..0 { x[i] == 1 }",
        "all(x[i] == 1 for i in 2..0)",
        "sum(x[i] for i in 2..<0) < 4",
        "all_different(x[2..0])",
        "def f(xs) { for i in len(xs) - 1..0 { xs[i] == 1 } }\nf(x)",
    ] {
        assert_eq!(warnings(line), ["this range is always empty"], "{line}");
    }
    for line in [
        "for i in 0..<0 { x[i] == 1 }",
        "for i in 0..<n, j in 0..<i where i < j { x[i] != x[j] }",
        "for v in x where v > 5 { v == 1 }",
        "all(x[i] == 1 for i in 0..2 where i > 2)",
    ] {
        assert_eq!(warnings(line), ["this loop never runs"], "{line}");
    }
    for line in [
        "for i in 5..n { x[i] == 1 }",
        "for i in 0..2 { for j in i + 1..2 { x[i] != x[j] } }",
        "for c in clues where c == 2 { x[0] == c }",
        "for (a, b) in pairs(clues) { x[a] < x[b] }",
        "for i in 0..2 where on { x[i] == 1 }",
        "for c in extra { x[0] != c }",
        "def rises(xs) { for (a, b) in pairs(xs) { a < b } }\nrises([x[0]])",
    ] {
        assert_eq!(warnings(line), [""; 0], "{line}");
    }
}

#[cfg(unix)]
#[test]
fn no_message_quotes_a_file_that_is_no_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, text) in [
        ("notes.txt", "marks: 71 64 90"),
        ("direct.puz", "use \"notes.txt\""),
        ("through.puz", "use \"link.puz\""),
        ("chained.puz", "use \"direct.puz\""),
        ("rules.puz", "var x in 1..1"),
        ("fine.puz", "use \"alias.puz\""),
    ] {
        std::fs::write(path(name), text).unwrap();
    }
    for (link, target) in
        [("link.puz", "notes.txt"), ("twice.puz", "link.puz"), ("alias.puz", "rules.puz")]
    {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    for name in ["direct.puz", "through.puz", "chained.puz", "link.puz", "twice.puz"] {
        let run = common::run_in(folder.path(), &["check", name], "");
        assert!(
            run.code == 2 && run.stderr.contains("`.puz`") && !run.transcript().contains("71 64"),
            "{run:?}"
        );
    }
    assert_eq!(common::run_in(folder.path(), &["fine.puz"], "").stdout, "x = 1\n");
}

#[test]
fn a_long_list_is_filtered_anew_just_when_its_inputs_differ() {
    all_hold(
        "let xs = [k for k in 0..<300]\ndef twice(k) = 2 * k\ndef sized(s) = [x for x in xs where x < len(s)]",
        r#"
        [len(sized(s)) for s in ["a", "bc", "d", [1, 2, 3]]] == [1, 2, 1, 3]
        [sum(x + k for x in xs where x < 2) for k in [1, 2, 1]] == [3, 5, 3]
        [len([x for x in xs where x < twice(k)]) for k in [1, 2, 1]] == [2, 4, 2]
        [len([x for x in xs where any(x == j + k for j in 0..k)]) for k in [0, 1]] == [1, 2]
        [[text(k) for x in xs where x < 1] for k in [1, true]] == [["1"], ["true"]]
        [len([x for x in xs where k > 0 and x < 6 / k]) for k in [0, 2, 0]] == [0, 3, 0]
        [len([x for x in ys where x < 9]) for ys in [xs, [x + 5 for x in xs]]] == [9, 4]
        "#,
    );
    let rows = "let rows = [[text(k / 20), text(k % 20)] for k in 0..<300]";
    let words = "let words = [text(k) for k in 100..399]";
    for (text, solutions) in [
        (
            format!(
                "{rows}\nvar a, b, c in [\"19\", \"0\", \"3\"]\nvar d in [\"3\", \"19\"]\n(a, b) in rows; (b, c) in rows; (d, a) in rows"
            ),
            12,
        ),
        (
            format!(
                "{words}\nvar w[s in 1..2] in [v for v in words where len(v) == 3]\nw[1][0] == w[2][2]; w[2][0] == w[1][2]; w[1][1] == \"7\""
            ),
            90,
        ),
    ] {
        assert_eq!(count(&text), solutions, "{text}");
    }
}

#[test]
fn help_fits_the_habit() {
    let cases = include_str!("errors/habits.txt").lines().filter(|line| !line.starts_with('#'));
    for (line, help) in cases.map(|case| case.split_once("  ⟶  ").unwrap()) {
        let text = format!("var x, y in 1..9\nvar xs[4] in 1..9\nvar a, b in bool\n{line}\n");
        let error = Recipe::text(&text).compile().expect_err(line).to_string();
        let helps: Vec<&str> = error.lines().filter(|it| it.contains("help:")).collect();
        assert!(
            helps.first().is_some_and(|it| it.contains(help)),
            "{line}: no `{help}` in\n{error}"
        );
    }
}

#[test]
fn a_list_for_a_clue_gives_candidates() {
    assert_eq!(count("var x[3] in 1..9\ngiven(x, {0: [1, 5, 7], 1: 2, 2: [3, 4]})"), 6);
}

#[test]
fn an_error_far_along_a_line_keeps_its_column() {
    let error =
        Recipe::text(&format!("{}oops", "true; ".repeat(2000))).compile().unwrap_err().to_string();
    assert!(error.contains(":1:12001") && error.contains("oops") && error.len() < 1000, "{error}");
}
