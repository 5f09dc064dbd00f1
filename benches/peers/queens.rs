//! Counting queens beside Kluev's counter, then threads, shards, and local search.
//!
//! The peers are `kluev16`, `kluev17` and `kluev18`: EvgenyKluev/N-Queens-Count-Sol, built for one
//! size each. The data folder holds the graphs in `graphs/bandwidth/`.

use std::path::Path;

use crate::timing::{Bench, Table, Timing};

const SPELLINGS: [&str; 3] = ["queens8", "queens_pairwise", "queens_board"];
const SHARDS: usize = 64;

pub fn run(bench: &Bench) {
    beside_the_peer(bench);
    on_two_threads(bench);
    in_shards(bench);
    one_solution(bench);
    bandwidth(bench);
}

fn count(bench: &Bench, puzzle: impl AsRef<Path>, n: usize, options: &str) -> Timing {
    bench.solve().arg(puzzle.as_ref()).args(&format!("-D n={n} --count {options}")).time()
}

fn beside_the_peer(bench: &Bench) {
    let mut table = Table::new("Counting on one thread");
    for n in 16..=18 {
        let name = format!("kluev{n}");
        let Some(peer) = bench.peer(&name) else { continue };
        let theirs = peer.arg("1").time();
        for spelling in SPELLINGS {
            let ours =
                count(bench, bench.project(&format!("puzzles/{spelling}.puz")), n, "--threads 1");
            assert!(
                theirs.stdout.starts_with(&format!("Result: {}", ours.stdout)),
                "{spelling} {n}"
            );
            table.row(&format!("{spelling}, {n}"), &ours, &name, &theirs);
        }
    }
    table.finish();
}

fn on_two_threads(bench: &Bench) {
    let mut table = Table::new("Counting on two threads");
    for n in 16..=18 {
        let [one, two] =
            ["--threads 1", "--threads 2"].map(|threads| count(bench, "queens", n, threads));
        assert_eq!(one.stdout, two.stdout);
        table.row(&format!("queens, {n}"), &two, "one thread", &one);
    }
    table.finish();
}

fn in_shards(bench: &Bench) {
    let time = |shard| {
        count(bench, "queens", 17, &format!("--threads 1 --shard {shard}/{SHARDS}")).seconds
    };
    let seconds: Vec<f64> = (1..=SHARDS).map(time).collect();
    let mean = seconds.iter().sum::<f64>() / SHARDS as f64;
    let longest = seconds.into_iter().fold(0.0, f64::max);
    println!(
        "\nThe longest of {SHARDS} shards of 17 queens takes {:.1} times the mean.",
        longest / mean
    );
}

fn one_solution(bench: &Bench) {
    println!("\n### One solution\n\n| queens | solve (s) |\n| --- | --- |");
    for n in [8, 30, 100, 1_000, 30_000, 1_000_000] {
        let timing = bench.solve().args(&format!("queens -D n={n} --format json")).time();
        assert!(timing.stdout.contains(r#""status":"solved""#), "{n} queens");
        println!("| {n} | {:.4} |", timing.seconds);
    }
}

fn bandwidth(bench: &Bench) {
    println!("\n### The least bandwidth found in 10 s\n\n| graph | bandwidth |\n| --- | --- |");
    for graph in ["g-gg-100-180", "g-bt-127-126"] {
        let Some(file) = bench.data(&format!("graphs/bandwidth/{graph}.txt")) else { continue };
        let timing =
            bench.solve().arg("bandwidth").arg(file).args("--timeout 10s --format json").time();
        let closing = timing.stdout.lines().last().expect("a closing line");
        let closing: serde_json::Value = serde_json::from_str(closing).expect("JSON");
        println!("| {graph} | {} |", closing["objective"]);
    }
}
