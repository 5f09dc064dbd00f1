//! The `solve` command: goals, formats, limits and exit codes.

mod common;

use std::io::Read;

use common::{command, folder_with, project, solve, solve_with_files, solve_with_input, words};
use serde_json::json;

#[test]
fn queens_have_their_known_counts_on_every_engine() {
    for engine in ["auto", "csp", "dlx", "learn"] {
        for (n, count) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92, 352]) {
            let run = solve(&format!("puzzles/queens8.puz -D n={n} --count --engine {engine}"));
            assert_eq!(
                (run.stdout, run.code),
                (format!("{count}\n"), i32::from(count == 0)),
                "{engine} {n}"
            );
        }
    }
}

#[test]
fn sorted_solutions_come_in_increasing_order() {
    for engine in ["csp", "dlx", "learn"] {
        let lines =
            solve(&format!("queens -D n=4 --all --sorted --format json --engine {engine}")).stdout;
        let expected = format!(
            "{{\"solution\":{{\"queen\":[1,3,0,2]}}}}\n{{\"solution\":{{\"queen\":[2,0,3,1]}}}}\n\
             {{\"status\":\"solved\",\"solutions\":2,\"engine\":\"{engine}\"}}\n"
        );
        assert_eq!(lines, expected);
        let first =
            solve(&format!("queens -D n=6 --sorted --format json --engine {engine}")).json();
        assert_eq!(first[0], json!({"solution": {"queen": [1, 3, 5, 0, 2, 4]}}));
    }
    assert_eq!(
        solve_with_input("- --all --sorted", "var x in [7, -5, 0]\nshow x").stdout,
        "7\n-5\n0\n"
    );
}

#[test]
fn each_status_has_its_exit_code() {
    for (arguments, status, code) in [
        ("queens", "solved", 0),
        ("queens -D n=1 --unique", "unique", 0),
        ("puzzles/bandwidth.puz", "optimal", 0),
        ("queens -D n=3", "none", 1),
        ("queens -D m=3", "error", 2),
        ("queens --all --engine csp --max-nodes 20", "stopped", 3),
        ("queens -D n=30 --count --timeout 50ms", "stopped", 3),
        ("queens --unique", "multiple", 4),
    ] {
        let run = solve(&format!("{arguments} --format json"));
        assert_eq!(
            (run.json().last().unwrap()["status"].as_str(), run.code),
            (Some(status), code),
            "{arguments}"
        );
    }
}

#[test]
fn a_count_that_was_stopped_is_a_lower_bound() {
    assert!(solve("queens -D n=11 --count --engine csp --max-nodes 300").stdout.starts_with(">="));
    assert_eq!(solve("queens --count -n 5").stdout, ">=5\n");
    assert_eq!(solve("queens -n 5 --format json").json().len(), 6);
    for (options, is_cut) in [
        ("--count -n 5", true),
        ("-n 5", true),
        ("--count --engine csp --max-nodes 30", true),
        ("--count -n 93", false),
        ("--count", false),
        ("--one", false),
    ] {
        let closing = solve(&format!("queens {options} --format json")).json().pop().unwrap();
        assert_eq!(closing.get("complete"), is_cut.then_some(&json!(false)), "{options}");
    }
}

#[test]
fn compare_shows_only_what_was_found() {
    let answers = |options: &str, rules: &str| -> Vec<String> {
        let table = solve_with_input(&format!("compare - {options}"), rules).stdout;
        let rows = table.lines().filter(|row| row.starts_with("csp") || row.starts_with("learn"));
        rows.map(|row| words(row)[2].to_owned()).collect()
    };
    assert_eq!(answers("", "var x[3] in 1..2\nall_different(x)\nminimize sum(x)"), ["-", "-"]);
    assert_eq!(answers("", "var x in 0..2\nminimize x"), ["0", "0"]);
    assert_eq!(answers("--count -n 2", "var x in 0..2"), [">=2", ">=2"]);
}

#[test]
fn with_an_objective_all_means_the_best() {
    let run = solve_with_input(
        "- --all --sorted --format json",
        "var x, y in 1..3\nx != y\nmaximize x + y",
    );
    let lines = run.json();
    assert_eq!(
        lines[..2],
        [json!({"solution": {"x": 2, "y": 3}}), json!({"solution": {"x": 3, "y": 2}})]
    );
    assert_eq!((&lines[2]["status"], &lines[2]["objective"]), (&json!("optimal"), &json!(5)));
}

#[test]
fn output_is_the_same_at_any_thread_count() {
    for arguments in [
        "queens -D n=10 --all",
        "queens -D n=9 --all --engine csp",
        "queens -D n=10 -n 300 --engine dlx",
    ] {
        let with =
            |threads| solve(&format!("{arguments} --format json --threads {threads}")).stdout;
        assert!(with(1) == with(2) && with(1) == with(5), "{arguments}");
    }
}

#[test]
fn a_batch_goes_on_past_a_bad_entry() {
    let files = [(
        "sizes.jsonl",
        "{\"id\": \"a\", \"n\": 1}\n{\"n\": 3}\n{\"id\": 7, \"n\": \"x\"}\n{\"n\": 4}\n",
    )];
    let run = solve_with_files("queens sizes.jsonl --sorted", &files);
    assert_eq!((run.stdout.as_str(), run.code), ("0 solved\n- none\n- error\n1302 solved\n", 2));
    assert!(run.stderr.contains("sizes.jsonl:3:"), "{}", run.stderr);
    let lines = solve_with_files("queens sizes.jsonl --count --format json", &files).json();
    assert_eq!(
        lines.iter().map(|line| line["id"].clone()).collect::<Vec<_>>(),
        [json!("a"), json!(null), json!(7), json!(null)]
    );
}

#[test]
fn files_fill_params_in_order_or_by_name() {
    let files = [
        ("p.puz", "param words: list\nparam g: graph\nshow \"{words[1]} {len(edges(g))}\""),
        ("words.txt", "one\ntwo\n"),
        ("edges.txt", "1 2\n2 3\n"),
    ];
    for arguments in ["p.puz words.txt edges.txt", "p.puz edges.txt -D words=@words.txt"] {
        assert_eq!(solve_with_files(arguments, &files).stdout, "two 2\n");
    }
    assert_eq!(solve_with_files("p.puz words.txt edges.txt words.txt", &files).code, 2);
}

#[test]
fn an_exported_matrix_has_the_same_solutions() {
    for (puzzle, count) in [
        ("queens -D n=6", "4\n"),
        ("puzzles/map_colouring.puz", "18\n"),
        ("puzzles/zebra.puz", "1\n"),
    ] {
        let matrix = solve(&format!("export --to dlx {puzzle}")).stdout;
        assert_eq!(solve_with_files("m.dlx --count", &[("m.dlx", &matrix)]).stdout, count);
    }
    let files = [("m.dlx", "a b c\na b\nb c\nc\n")];
    assert_eq!(solve_with_files("m.dlx", &files).stdout, "a b\nc\n");
    assert_eq!(
        solve_with_files("m.dlx --format json", &files).json()[0],
        json!({"solution": {"options": [1, 3]}})
    );
}

#[test]
fn distinct_gives_one_solution_to_a_class_on_every_engine() {
    let magic = "var x[3, 3] in 1..9\nall_different(x)\n\
                 for line in rows(x) ++ columns(x) ++ [d for d in diagonals(x) where len(d) == 3] { sum(line) == 15 }";
    let colourings = "var c[5] in 1..3\nfor i in 0..<5 { c[i] != c[(i + 1) % 5] }";
    for engine in ["auto", "csp", "dlx", "learn"] {
        let closing = solve(&format!("queens --count --distinct --format json --engine {engine}"))
            .json()
            .remove(0);
        assert_eq!(
            (&closing["solutions"], &closing["symmetries"]),
            (&json!(12), &json!(8)),
            "{engine}"
        );
        for text in [magic, colourings] {
            assert_eq!(
                solve_with_input(&format!("- --count --distinct --engine {engine}"), text).stdout,
                "1\n",
                "{engine} {text}"
            );
        }
    }
    assert_eq!(solve("puzzles/soma.puz --count --distinct").stdout, "240\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = command(project(), &["queens", "-D", "n=20", "--all"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let folder = folder_with(&[
        ("a.puz", "param n = 3\nvar x in 1..n"),
        ("b.puz", "param n = 3\nvar x in 1..n\nx != 3"),
        ("answer.json", r#"{"x": 3}"#),
        ("late.jsonl", &("{\"n\": 2}\n".repeat(3000) + "{\"n\": 3}\n")),
        ("bad.jsonl", "{\"n\": 2}\n{\"m\": 2}\n"),
        ("two.dlx", "a\na\na\n"),
    ]);
    for (arguments, code) in [
        ("queens -D n=3 --count", 1),
        ("queens --unique", 4),
        ("two.dlx --unique", 4),
        ("queens --count --engine csp --max-nodes 9", 3),
        ("a.puz bad.jsonl", 2),
        ("check a.puz bad.jsonl", 2),
        ("check a.puz --same-as b.puz", 1),
        ("check a.puz late.jsonl --same-as b.puz", 1),
        ("check b.puz --answer answer.json", 1),
        ("why a.puz", 1),
        ("hint a.puz", 4),
        ("generate sudoku -D size=6 -n 1000000000", 0),
    ] {
        for format in ["text", "json"] {
            let closed = std::io::pipe().unwrap().1;
            let arguments = format!("{arguments} --format {format}");
            let output =
                command(folder.path(), &words(&arguments)).stdout(closed).output().unwrap();
            assert_eq!(output.status.code(), Some(code), "{arguments}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = command(project(), &["queens", "--all"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
}

#[test]
fn users_text_never_reaches_the_terminal_raw() {
    let files = [
        ("p.puz", "param words: list\nvar w in words\nrule \"\u{1b}[2J\" { w != \"\" }"),
        ("shown.puz", "use \"p.puz\"\nshow \"{w}\""),
        ("bad.puz", "use \"p.puz\"\nwords[0] + 1 > 0 # \u{1b}[2J \u{9b}"),
        ("d.json", r#"{"words": ["\u001b[31m<script>&\u009b"]}"#),
    ];
    for tool in ["", "check", "export", "trace", "forced"] {
        for (puzzle, format) in
            [("p.puz", "text"), ("p.puz", "json"), ("shown.puz", "text"), ("bad.puz", "text")]
        {
            let printed =
                solve_with_files(&format!("{tool} {puzzle} d.json --format {format}"), &files)
                    .transcript();
            assert!(
                !printed.contains(['\u{1b}', '\u{9b}']),
                "{tool} {puzzle} {format}: {printed:?}"
            );
        }
    }
    let svg = solve_with_files("p.puz d.json --format svg", &files).stdout;
    assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script>"), "{svg}");
}

#[test]
fn the_defaults_are_those_of_the_docs() {
    let (docs, help) = (include_str!("../docs/command.md"), solve("trace --help").stdout);
    assert!(docs.contains("`--max-steps`, 1,000 by default") && help.contains("[default: 1000]"));
    assert!(docs.contains("random; 0 by default") && help.contains("[default: 0]"));
}

#[test]
fn the_man_page_and_completions_know_the_options() {
    assert!(solve("man").stdout.contains("max\\-nodes"));
    assert!(solve("completions bash").stdout.contains("--max-nodes"));
    assert!(solve("--help").stdout.contains("Examples:"));
}

#[test]
fn a_second_grid_of_another_size_is_no_batch() {
    let files = [("clues.txt", "0 0\n0 0\n"), ("rooms.txt", "aabb\naabb\nccdd\nccdd\n")];
    let run = solve_with_files("heyawake clues.txt rooms.txt", &files);
    assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("2x2"), "{run:?}");
}
