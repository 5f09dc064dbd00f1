//! The textbook's numbers, and the tools that show a search.

mod common;

use std::process::Command;

use common::{solve, solve_with_files, solve_with_input};
use serde_json::json;

const PAIRWISE: &str =
    "var q[8] in 0..<8\nfor (i, j) in pairs(0..<8) { q[i] != q[j]; abs(q[i] - q[j]) != j - i }";

#[test]
fn eight_queens_take_the_textbooks_nodes() {
    for (method, nodes) in [
        ("none --var-order input", 2057),
        ("forward --var-order mrv", 1361),
        ("arc --var-order input", 769),
    ] {
        for puzzle in ["puzzles/queens8.puz", "-"] {
            let run = solve_with_input(
                &format!("{puzzle} --count --stats --format json --propagate {method}"),
                PAIRWISE,
            );
            let closing = run.json().remove(0);
            assert_eq!(
                (&closing["solutions"], &closing["stats"]["nodes"]),
                (&json!(92), &json!(nodes)),
                "{method}"
            );
            if nodes == 2057 {
                assert_eq!(
                    closing["stats"]["depths"],
                    json!([1, 8, 42, 140, 344, 568, 550, 312, 92])
                );
            }
        }
    }
}

#[test]
fn values_are_tried_in_the_order_asked_for() {
    let first = |order: &str| {
        solve_with_input(
            &format!("- --value-order {order}"),
            "var x, y in 1..4\nx == 2 or y == 1\nshow x",
        )
        .stdout
    };
    assert_eq!(["ascending", "descending", "lcv"].map(first), ["1\n", "4\n", "2\n"]);
}

#[test]
fn every_contender_finds_the_same_count() {
    let rows = solve("compare queens -D n=6 --count --format json --timeout 5m").json();
    assert!(rows.len() > 10 && rows.iter().all(|row| row["solutions"] == 4), "{rows:?}");
}

#[test]
fn a_trace_shows_each_node() {
    insta::assert_snapshot!("backtracking", solve("trace queens -D n=4").stdout);
    insta::assert_snapshot!("covering", solve("trace queens -D n=4 --engine dlx").stdout);
    let whole = solve(
        "trace queens --all --propagate forward --var-order mrv --max-steps 5000 --format json",
    )
    .json()
    .remove(0);
    assert_eq!(
        (whole["steps"].as_array().unwrap().len(), &whole["solutions"], &whole["cut"]),
        (1361, &json!(92), &json!(false))
    );
    assert!(solve("trace queens --all --max-steps 10").stdout.contains("cut after 10 steps"));
}

/// The page's document once it has loaded and these keys were pressed, if there is a browser.
fn after_keys(page: &str, keys: &[&str]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let press = format!(
        "<script>for (const key of {keys:?}) document.dispatchEvent(new KeyboardEvent('keydown', {{key}}))</script></body>"
    );
    std::fs::write(folder.path().join("trace.html"), page.replace("</body>", &press)).unwrap();
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let output =
        ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(|browser| {
            Command::new(browser)
                .args([
                    "--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--no-first-run",
                    "--disable-sync",
                ])
                .args([
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--dump-dom",
                ])
                .args(is_root.then_some("--no-sandbox"))
                .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
                .arg(format!("file://{}", folder.path().join("trace.html").display()))
                .output()
                .ok()
        });
    if output.is_none() {
        // Written directly, since the test harness hides `eprintln!` in a test that passes.
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped: no Chromium on PATH\n")
            .unwrap();
    }
    // What is shown stands before the scripts.
    output.map(|output| {
        String::from_utf8_lossy(&output.stdout).split("<script id=").next().unwrap().to_owned()
    })
}

#[test]
fn the_page_steps_with_keys_in_a_browser() {
    let page = solve("trace queens -D n=4 --format html").stdout;
    let Some(shown) = after_keys(&page, &["ArrowRight", "ArrowRight", "ArrowLeft"]) else { return };
    assert!(
        shown.contains("step 1 of")
            && shown.contains("queen[0] = 0")
            && shown.contains("<td class=\"x\">"),
        "{shown}"
    );
    let shown =
        after_keys(&solve("trace queens -D n=4 --engine dlx --format html").stdout, &["s", " "])
            .unwrap();
    assert!(
        shown.contains("Matrix") && shown.contains("Pause") && shown.contains("<circle"),
        "{shown}"
    );

    let files = [("<b>&.puz", "var w in [\"</script><img src=x>&\", \"b\"]")];
    let shown =
        after_keys(&solve_with_files("trace <b>&.puz --format html", &files).stdout, &["End"])
            .unwrap();
    assert!(
        shown.contains("&lt;/script&gt;&lt;img src=x&gt;&amp;")
            && shown.contains("&lt;b&gt;&amp;.puz")
            && !shown.contains("<img"),
        "{shown}"
    );
}

#[test]
fn doc_knows_built_ins_and_rule_sets() {
    assert!(solve("doc all_different").stdout.starts_with("all_different(xs)\n"));
    assert!(solve("doc sudoku").stdout.contains("param clues"));
    assert!(solve("doc").stdout.contains("knight_moves(g, p)"));
    let slip = solve("doc neighbors");
    assert!(slip.code == 2 && slip.stderr.contains("`neighbours`"));
}

#[test]
fn doc_knows_every_keyword() {
    let grammar = include_str!("../grammar/puz.pest");
    let rules = grammar.split('\n').filter(|line| line.contains("_word ") && line.contains("= @{"));
    let words = rules.flat_map(|rule| rule.split('"').skip(1).step_by(2)).filter(|it| *it != "[");
    let words: Vec<&str> =
        words.chain(["and", "or", "true", "false", "grid", "++", "..<"]).collect();
    assert!(words.contains(&"var") && words.contains(&"maximise"));
    for word in words {
        let run = solve(&format!("doc {word}"));
        let forms = run.stdout.lines().next().unwrap_or_default();
        assert!(run.code == 0 && forms.contains(&word.replace("ise", "ize")), "{word}: {run:?}");
    }
    assert!(solve("doc minimize").stdout.contains("The objective"));
    assert_eq!(solve("doc xs").code, 2);
}

/// The SVG of the board at each step of a trace.
fn boards(arguments: &str, puzzle: &str) -> Vec<String> {
    let page = solve_with_input(&format!("trace {arguments} --format html"), puzzle).stdout;
    let data = page.split("application/json\">").nth(1).unwrap().split("</script>").next().unwrap();
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    let line =
        |at: &serde_json::Value| data["lines"][at.as_u64().unwrap() as usize].as_str().unwrap();
    let frames = data["frames"].as_array().unwrap().iter();
    frames.map(|frame| frame[0].as_array().unwrap().iter().map(line).collect()).collect()
}

#[test]
fn a_board_shows_only_what_the_search_set_and_an_empty_domain_as_empty() {
    let count = |boards: &[String], mark: &str| -> Vec<usize> {
        boards.iter().map(|board| board.matches(mark).count()).collect()
    };
    let (crown, wiped_out) = ("M-9 7L", "×");
    let queens = boards("queens -D n=4", "");
    assert_eq!(count(&queens, crown), [0, 1, 2, 2, 3, 1, 2, 3, 4]);
    assert_eq!(count(&queens, wiped_out), [0, 0, 4, 0, 4, 0, 0, 0, 0]);
    let covered = solve("trace queens -D n=4 --engine dlx --format json").json().remove(0);
    let depths = covered["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["depth"].as_u64().unwrap() as usize);
    assert_eq!(count(&boards("queens -D n=4 --engine dlx", ""), crown), depths.collect::<Vec<_>>());

    let digits = boards("-", "var x[1, 3] in 1..2\nall_different(x)");
    let answer_colour = "#1d5fbf";
    assert_eq!(count(&digits, answer_colour)[..3], [0, 1, 2]);
    assert_eq!(count(&digits, wiped_out)[..3], [0, 0, 1]);
}

#[test]
fn a_trace_that_a_limit_cuts_is_stopped() {
    let run = solve("trace queens --all --max-nodes 5");
    assert!(
        run.code == 3 && run.stderr.starts_with("stopped") && run.stdout.contains("queen[0] = 0"),
        "{run:?}"
    );
}

#[test]
fn a_method_is_named_as_its_options_are_spelt() {
    use puzlang::search::{Propagation, ValueOrder, VarOrder};
    for at in 0..4 {
        let [a, b, c] =
            [Propagation::ALL[at % 3].name(), VarOrder::ALL[at].name(), ValueOrder::ALL[at].name()];
        let run = solve(&format!(
            "queens -D n=4 --stats --propagate {a} --var-order {b} --value-order {c}"
        ));
        assert!(run.stderr.contains(&format!("{a}, {b}, {c}")), "{run:?}");
    }
}
