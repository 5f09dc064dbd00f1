//! Every tool keeps its limits: on wide domains, on very many unknowns, and when it is signalled.
//!
//! Each run has 2 GB of address space. Nothing here is timed, but for a deadline that catches a hang.

#![cfg(target_os = "linux")]

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command};

use common::{Run, assert_says, command, folder_with, project, words};

const TOOLS: [&str; 16] = [
    "a.puz",
    "a.puz --unique",
    "a.puz --count",
    "a.puz two.jsonl",
    "why a.puz",
    "hint a.puz --steps",
    "forced a.puz",
    "check a.puz",
    "check a.puz --answer empty.json",
    "check a.puz --same-as b.puz",
    "check a.puz two.jsonl --same-as b.puz",
    "generate a.puz",
    "trace a.puz",
    "estimate a.puz",
    "export a.puz",
    "export a.puz --to dlx",
];

const WIDE: &str = "var x, y in 0..1000000000\n";

fn capped(folder: &Path, arguments: &str) -> Run {
    let line = r#"ulimit -v 2097152 && exec timeout -s KILL 120 "$@""#;
    let mut shell = Command::new("sh");
    shell.args(["-c", line, "sh", env!("CARGO_BIN_EXE_solve")]).args(words(arguments));
    Run::of(shell.current_dir(folder).output().unwrap())
}

fn run_capped(arguments: &str, rules: &str) -> Run {
    capped(folder_with(&[("a.puz", rules)]).path(), arguments)
}

/// Each tool ends in one of the ways that the docs give, and its JSON is whole.
fn assert_every_tool_ends(rules: &str) {
    let rules = format!(
        "param clues: grid[1, 1] of 0..1 = grid {{\n.\n}}\nvar c[1, 1] in 0..1\ngiven(c, clues)\n{rules}"
    );
    let files = [
        ("a.puz", &rules[..]),
        ("b.puz", &rules),
        ("two.jsonl", "{}\n{}\n"),
        ("empty.json", r#"{"c": [[0]]}"#),
    ];
    let folder = folder_with(&files);
    let compare = ("compare a.puz", "20ms");
    for (tool, limit) in TOOLS.map(|tool| (tool, "300ms")).into_iter().chain([compare]) {
        let run = capped(folder.path(), &format!("{tool} --timeout {limit} --format json"));
        // On a quick machine `generate` has time to find that no solution is the only one.
        let refusals =
            ["limit", "too many", "cannot", "no solution that was tried is the only one"];
        let is_refused = refusals.iter().any(|words| run.stderr.contains(words));
        assert!(
            matches!(run.code, 0 | 1 | 3 | 4) || run.code == 2 && is_refused,
            "{tool}: {} {}",
            run.code,
            run.stderr
        );
        if !tool.contains("dlx") {
            run.json();
        }
    }
}

#[test]
fn every_tool_ends_on_bounds_that_creep() {
    assert_every_tool_ends(&format!("{WIDE}var b in bool\nx < y\nb -> y < x\nnot b -> y + 1 < x"));
}

#[test]
fn every_tool_ends_on_a_wide_product() {
    assert_every_tool_ends(&format!("{WIDE}x * y == 999999937 * 999999929\nx > 1"));
}

#[test]
fn every_tool_ends_on_very_many_unknowns() {
    assert_every_tool_ends("var x[20000] in 0..<20000\nall_different(x)");
}

#[test]
fn why_finds_a_cycle_on_a_wide_domain() {
    let run = run_capped("why a.puz --format json", &format!("{WIDE}x < y\nx + y > 5\ny < x"));
    let conflict = run.json().remove(0);
    let lines: Vec<_> =
        conflict["conflict"].as_array().unwrap().iter().map(|it| &it["line"]).collect();
    assert!(lines == [2, 4] && conflict["minimal"] == true, "{conflict}");
}

#[test]
fn check_does_not_try_to_factor() {
    let run = run_capped("check a.puz", "var a, b in 2..1000000\na < b\na * b == 600851475067");
    assert_says(&run, 0, "ok: 2 unknowns, 2 rules");
}

/// Signals a run once `is_ready` has seen it get far enough.
fn signalled(arguments: &str, signal: &str, is_ready: impl FnOnce(&mut Child)) -> Run {
    let mut child = command(project(), &words(arguments)).spawn().unwrap();
    is_ready(&mut child);
    let _still_open = child.stdin.take();
    Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
    Run::of(child.wait_with_output().unwrap())
}

#[test]
fn a_signal_prints_the_best_solution() {
    let ruler = "var m[16] in 0..400\nincreasing(m)\nall_different(b - a for (a, b) in pairs(m))\nminimize m[15]";
    for (signal, code) in [("-INT", 130), ("-TERM", 143)] {
        let run = signalled("- --format json", signal, |child| {
            child.stdin.take().unwrap().write_all(ruler.as_bytes()).unwrap();
            BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        });
        let [best, closing] = &run.json()[..] else { panic!("{}", run.transcript()) };
        assert_eq!((run.code, closing["status"].as_str()), (code, Some("stopped")));
        assert_eq!(best["solution"]["m"][15], closing["objective"]);
    }
}

#[test]
fn a_signal_ends_whatever_is_printing() {
    for (arguments, last) in [
        ("queens -D n=20 --all --format json", r#""status":"stopped""#),
        ("generate sudoku -D size=6 -n 1000000 --format json", r#""clues":"#),
        ("compare queens -D n=30 --count --timeout 1h", "stopped"),
    ] {
        let run = signalled(arguments, "-TERM", |child| {
            child.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
        });
        let is_whole =
            run.stdout.ends_with('\n') && run.stdout.lines().last().unwrap().contains(last);
        assert!(run.code == 143 && is_whole, "{arguments}: {} {}", run.code, run.stderr);
    }
}

#[test]
fn a_signal_ends_a_run_that_waits_for_input() {
    let run = signalled("- --count", "-TERM", |child| {
        // More than a pipe holds, so the run has begun to read by the time that this returns.
        child.stdin.as_mut().unwrap().write_all(&[b'\n'; 1 << 20]).unwrap();
    });
    assert_eq!((run.code, &run.stdout[..]), (143, ">=0\n"));
}
