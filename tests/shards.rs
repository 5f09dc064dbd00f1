//! Splitting a search, joining it again, and estimating it.

mod common;

use common::{Run, assert_says, project, solve, solve_with_files};
use serde_json::json;

fn shards(arguments: &str, parts: usize) -> Vec<String> {
    (1..=parts)
        .map(|part| solve(&format!("{arguments} --format json --shard {part}/{parts}")).stdout)
        .collect()
}

fn merge(outputs: &[String]) -> Run {
    let names: Vec<String> = (0..outputs.len()).map(|index| format!("{index}.json")).collect();
    let files: Vec<(&str, &str)> =
        names.iter().zip(outputs).map(|(name, text)| (&name[..], &text[..])).collect();
    solve_with_files(&format!("merge --format json {}", names.join(" ")), &files)
}

#[test]
fn merged_shards_are_the_whole_run() {
    for arguments in [
        "queens -D n=11 --count",
        "queens -D n=10 --all",
        "queens -D n=9 --all --engine csp",
        "queens -D n=9 -n 50 --sorted --engine csp",
        "queens -D n=10 --all --engine dlx",
        "queens -D n=9 --count --distinct",
        "queens -D n=3 --count",
        "puzzles/zebra.puz --engine csp",
    ] {
        let (mut outputs, whole) =
            (shards(arguments, 5), solve(&format!("{arguments} --format json")));
        outputs.reverse();
        for merged in [merge(&outputs), merge(&[outputs.concat()])] {
            assert_eq!(
                (merged.stdout, merged.code),
                (whole.stdout.clone(), whole.code),
                "{arguments}"
            );
        }
    }
}

#[test]
fn merged_shards_give_the_optimum() {
    for goal in ["--one", "--count"] {
        let closing = |run: Run| {
            ["status", "objective", "solutions"].map(|key| run.json().last().unwrap()[key].clone())
        };
        let arguments = format!("puzzles/bandwidth.puz {goal}");
        assert_eq!(
            closing(merge(&shards(&arguments, 3))),
            closing(solve(&format!("{arguments} --format json")))
        );
    }
}

#[test]
fn a_missing_repeated_stopped_or_foreign_shard_is_refused() {
    let good = shards("queens --all --engine csp", 3);
    let with_last = |last: String| merge(&[good[0].clone(), good[1].clone(), last]);
    for (run, cause) in [
        (merge(&good[..2]), "missing: 3/3"),
        (with_last(good[1].clone()), "twice"),
        (with_last(shards("queens --all --engine csp --timeout 0", 3).remove(2)), "did not finish"),
        (with_last(good[0].lines().next().unwrap().to_owned()), "did not finish"),
        (with_last(String::new()), "did not finish"),
        (with_last(shards("queens -D n=7 --all --engine csp", 3).remove(2)), "another run"),
        (with_last(shards("queens --count --engine csp", 3).remove(2)), "another run"),
        (with_last(solve("queens --format json").stdout), "not the output of a shard"),
    ] {
        assert!(
            run.code == 2 && run.stderr.contains(cause) && run.stdout.is_empty(),
            "{cause}: {run:?}"
        );
    }
}

#[test]
fn the_estimate_of_a_short_search_is_exact() {
    let estimate =
        solve("estimate queens --engine csp --format json --timeout 5m").json().remove(0);
    let whole = solve("queens --engine csp --count --stats --format json").json().remove(0);
    assert_eq!(
        (&estimate["solutions"], &estimate["nodes"]),
        (&whole["solutions"], &whole["stats"]["nodes"])
    );
}

#[test]
fn a_huge_search_is_estimated_from_random_paths() {
    // Every path through a tree of permutations is alike, so one probe is enough.
    let estimate = solve(
        "estimate puzzles/permutations.puz -D n=22 --all --engine csp --format json --timeout 2s",
    )
    .json()
    .remove(0);
    let truth: f64 = (1..=22).map(f64::from).product();
    assert!((estimate["solutions"].as_f64().unwrap() / truth - 1.0).abs() < 0.01, "{estimate}");
}

fn stored(name: &str) -> Vec<String> {
    let path = |part| project().join(format!("tests/shards/{name}-{part}.json"));
    [1, 2].map(|part| std::fs::read_to_string(path(part)).unwrap()).into()
}

#[test]
fn the_shards_of_the_first_release_merge_but_only_with_each_other() {
    let closing = |name| merge(&stored(name)).json().pop().unwrap();
    assert_eq!(closing("count"), json!({"status": "solved", "solutions": 2680, "engine": "csp"}));
    assert_eq!(
        (&closing("distinct")["solutions"], &closing("distinct")["symmetries"]),
        (&json!(12), &json!(8))
    );
    assert_eq!(
        (&closing("best")["status"], &closing("best")["objective"]),
        (&json!("optimal"), &json!(11))
    );
    let listing = "queens -D n=8 -n 9 --sorted --engine csp --format json";
    assert_eq!(merge(&stored("listing")).stdout, solve(listing).stdout);

    let new = shards("queens -D n=11 --count --engine csp", 2).remove(1);
    assert_says(&merge(&[stored("count").remove(0), new]), 2, "another version");
}

#[test]
fn a_shard_names_its_run_by_the_contents_alone() {
    let run_of = |name: &str, text: &str| {
        let arguments = format!("{name} --count --format json --shard 1/2");
        solve_with_files(&arguments, &[(name, text)]).json()[0]["shard"]["run"].clone()
    };
    assert_eq!(run_of("a.puz", "var x in 1..3"), run_of("b.puz", "var x in 1..3"));
    assert_ne!(run_of("a.puz", "var x in 1..3"), run_of("a.puz", "var x in 1..4"));
    assert_ne!(run_of("a.dlx", "a b\na b\na\n"), run_of("a.dlx", "a b\na\na b\n"));
}
