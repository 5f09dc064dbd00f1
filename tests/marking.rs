//! Marking a model against a reference, with `solve check --same-as`.

mod common;

use common::{Run, assert_says, folder_with, run_in, solve_with_files, words};
use serde_json::json;

fn mark(submission: &str, reference: &str, options: &str) -> Run {
    let files = [("a.puz", submission), ("b.puz", reference)];
    solve_with_files(&format!("check a.puz --same-as b.puz {options}"), &files)
}

#[test]
fn same_as_proves_without_counting() {
    let dual = "var q[9] in reverse(0..8)\nhelper row[9] in 0..8\nfor c at r in q { row[c] == r }";
    let running = "var x[40] in 0..3\nhelper s[41] in 0..50\ns[0] == 0; s[40] == 50\nfor v at i in x { s[i + 1] - s[i] == v }";
    for (one, other) in [
        ("var q[9] in 0..8\nall_different(q)", dual),
        (
            "var q[12] in 0..30\nall_different(q)",
            "var q[12] in 0..40\nfor (a, b) in pairs(q) { a != b }\nmax(q) <= 30",
        ),
        ("var x[40] in [3, 1, 2, 0]\n2 * sum(x) == 100", running),
        (
            "var x[40] in 0..9\nx[0] % 2 == 0",
            "var x[40] in 0..9\nhelper half in 0..999\nx[0] == 2 * half",
        ),
        (
            "enum C { red, blue }\nvar c[30] in C\nc[0] == red",
            "enum D { blue, red }\nvar c[30] in D\nc[0] != blue",
        ),
    ] {
        let run =
            solve_with_files("check a.puz --same-as b.puz", &[("a.puz", one), ("b.puz", other)]);
        assert_says(&run, 0, "same solutions");
    }
}

#[test]
fn same_as_finds_one_solution_in_very_many() {
    let compare = |other: &str| {
        let files = [("a.puz", "var x[30] in 0..9"), ("b.puz", other)];
        solve_with_files("check a.puz --same-as b.puz --format json", &files)
    };
    let run = compare("var x[30] in 0..9\nhelper h in 0..29\nx[h] != 7");
    assert_eq!((run.code, &run.json()[0]["solution"]["x"]), (1, &json!(vec![7; 30])));
    assert_eq!(compare("var x[30] in 0..10").json()[0]["only_in"], "b.puz");
    assert_says(&compare("var y[30] in 0..9"), 2, "only one of the two puzzles has the var");
    assert_says(&compare("var x[5, 6] in 0..9"), 2, "different shapes");
}

#[test]
fn the_same_best_solution_is_not_enough() {
    let reference = "var x, y in 0..5\nx + y <= 6\nx <= 4\nmaximize 3 * x + 2 * y";
    let other_rules = "var x, y in 0..5\nx <= 4\ny <= 2\nmaximize 3 * x + 2 * y";
    assert_says(&mark(other_rules, reference, ""), 1, "solution of b.puz but not of a.puz");

    let with = |objective: &str| {
        let submission = reference.replace("maximize 3 * x + 2 * y", objective);
        let run = mark(&submission, reference, "--format json");
        (run.code, run.json().remove(0))
    };
    assert_eq!(with("maximize x + 2 * (x + y)"), (0, json!({"same": true})));
    assert_eq!(with(""), (1, json!({"same": false, "senses": [null, "maximize"]})));
    assert_eq!(with("minimize -3 * x - 2 * y").1["senses"], json!(["minimize", "maximize"]));
    assert_eq!(
        with("maximize 3 * x + 2 * y + (x == 1 and y == 2)"),
        (1, json!({"same": false, "solution": {"x": 1, "y": 2}, "objectives": [8, 7]}))
    );
}

#[test]
fn a_solution_is_worth_the_best_that_its_helpers_allow() {
    let reference = "var x[12] in 0..40\nall_different(x)\nminimize max(x)";
    let with = |comparison: &str| {
        let rules =
            format!("helper top in 0..99\nfor v in x {{ v {comparison} top }}\nminimize top");
        mark(&reference.replace("minimize max(x)", &rules), reference, "")
    };
    assert_says(&with("<="), 0, "the same objective values");
    assert_says(&with("<"), 1, "a solution of both, but its objective is");

    let sum = "var x[40] in 0..1000\nsum(x) > 9\nmaximize sum(i * v for v at i in x)";
    let total = "helper total in 0..1000000\ntotal == sum(v * i for v at i in x)\nmaximize total";
    let named = sum.replace("maximize sum(i * v for v at i in x)", total);
    assert_says(&mark(&named, sum, ""), 0, "the same objective values");
}

#[test]
fn each_instance_of_a_batch_gets_a_verdict() {
    let reference = "param n = 2\nvar x[n] in 1..n\nall_different(x)";
    let lucky = reference.replace("all_different(x)", "x[0] != x[1]");
    let mark = |submission: &str, sizes: &str, format: &str| {
        let files = [("a.puz", submission), ("b.puz", reference), ("n.jsonl", sizes)];
        solve_with_files(&format!("check a.puz n.jsonl --same-as b.puz --format {format}"), &files)
    };
    let sizes = "{\"n\": 2}\n{\"id\": \"three\", \"n\": 3}\n{\"n\": 2}\n";
    assert_says(&mark(reference, sizes, "text"), 0, "same: 3 puzzles");
    assert_says(&mark(&lucky, sizes, "text"), 1, "puzzle \"three\" at n.jsonl:2: different");
    let lines = mark(&lucky, sizes, "json").json();
    assert_eq!(lines.iter().map(|it| &it["same"]).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!((&lines[1]["id"], &lines[1]["only_in"]), (&json!("three"), &json!("a.puz")));
    assert_says(&mark(&lucky, "{\"n\": 1}\n{\"n\": 2}\n", "text"), 2, "2 puzzles, 1 error");
    assert_eq!(mark(&lucky, "", "text").code, 2);

    let rules = "param clues: grid[2, 2] of 1..2\nvar x[2, 2] in 1..2\n";
    let files = [
        ("a.puz", rules),
        ("b.puz", &format!("{rules}given(x, clues)")),
        ("grids", "....\n1...\n"),
    ];
    let run = solve_with_files("check a.puz grids --same-as b.puz", &files);
    assert_says(&run, 1, "2 puzzles, 1 difference");
}

#[test]
fn a_submission_cannot_load_the_reference() {
    let reference = "var secret, b in 1..4\nsecret + b == 5\n";
    let folder =
        folder_with(&[("reference.puz", reference), ("in/middle.puz", "use \"../reference.puz\"")]);
    let at = |name: &str| folder.path().join(name);
    let mark = |name: &str| {
        run_in(folder.path(), &words(&format!("check {name} --same-as reference.puz")), "")
    };
    std::fs::hard_link(at("reference.puz"), at("in/hard.puz")).unwrap();
    let mut links = vec!["hard.puz"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../reference.puz", at("in/soft.puz")).unwrap();
        links.push("soft.puz");
    }
    let whole = at("reference.puz").display().to_string().replace('\\', "/");
    for path in
        ["../reference.puz", "./../in/../reference.puz", "middle.puz", &whole].iter().chain(&links)
    {
        for more in ["", "var secret in 1..2", "secret + \"x\" > 0"] {
            std::fs::write(at("in/a.puz"), format!("use \"{path}\"\n{more}")).unwrap();
            let run = mark("in/a.puz");
            assert_says(&run, 2, "`in/a.puz` loads `reference.puz`");
            assert!(!run.transcript().contains("secret"), "{}", run.transcript());
        }
    }
    links
        .iter()
        .for_each(|link| assert_says(&mark(&format!("in/{link}")), 2, "loads `reference.puz`"));

    std::fs::write(at("in/a.puz"), reference).unwrap();
    assert_says(&mark("in/a.puz"), 0, "same solutions");
    assert_says(&mark("./reference.puz"), 0, "same solutions");
    let bundled = solve_with_files("check a.puz --same-as queens", &[("a.puz", "use queens")]);
    assert_says(&bundled, 2, "loads `queens`");
}
