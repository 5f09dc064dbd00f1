//! Counting queens, on threads and in shards, and placing many.
//!
//! The peers are `kluevN`, which is EvgenyKluev/N-Queens-Count-Sol built for N queens, and
//! `million-queens`, which is mengxuehu/n-queens-puzzle printing its solution as `[3,0,...]`.

use std::cell::Cell;
use std::collections::HashSet;

use crate::answers::{json_lines, listed, prints};
use crate::bench::Bench;
use crate::run::{Entrant, Output, Time};

const COUNTS: [(usize, &str); 3] = [(16, "14772512"), (17, "95815104"), (18, "666090624")];
const SHARDS: usize = 64;

pub fn run(bench: &Bench) {
    let count = |spelling: &str, threads, (n, all)| {
        let rules = bench.project(&format!("puzzles/{spelling}.puz"));
        bench.solve_on(threads, &format!("-D n={n} --count")).arg(rules).check(prints(all))
    };
    bench.report.table("Counting queens", 20.0, |table| {
        for size @ (n, all) in COUNTS {
            let peer = table.fastest([kluev(bench, n, all)]);
            table.row(&n.to_string(), count("queens8", 1, size), peer.clone());
            for spelling in ["queens_pairwise", "queens_board"].into_iter().filter(|_| n == 17) {
                table.row(&format!("{n}, as {spelling}"), count(spelling, 1, size), peer.clone());
            }
        }
    });
    bench.report.table("Queens on two threads", 20.0, |table| {
        let [one, two] = [1, 2].map(|threads| count("queens8", threads, COUNTS[1]));
        table.race("17", two, [bench.one_thread(one)]);
    });
    in_shards(bench);
    bench.report.table("Placing queens", 10.0, |table| {
        let place = |n| bench.solve(&format!("queens -D n={n} --format json")).check(places(n));
        for n in [8, 100, 30_000] {
            table.row(&n.to_string(), place(n), None);
        }
        let peer = bench.peer("min-conflicts", "million-queens");
        table.race("1000000", place(1_000_000), [peer.map(|run| run.check(places(1_000_000)))]);
    });
}

pub fn kluev(bench: &Bench, n: usize, count: &str) -> Option<Entrant<'static>> {
    let (run, result) = (bench.peer("Kluev", &format!("kluev{n}"))?, format!("Result: {count}\n"));
    Some(run.arg("1").check(move |output| output.stdout.starts_with(&result)))
}

fn places(n: usize) -> impl Fn(&Output) -> bool {
    move |output| {
        let (columns, mut lines) = (listed(output), HashSet::new());
        columns.len() == n
            && columns.into_iter().enumerate().all(|(row, column)| {
                let through = [column, n + row + column, 4 * n + row - column.min(n)];
                column < n && through.into_iter().all(|line| lines.insert(line))
            })
    }
}

/// The shards' counts must add up, so the last is checked against what the others leave.
fn in_shards(bench: &Bench) {
    let ((n, all), total) = (COUNTS[1], Cell::new(0));
    let time = |shard| {
        let options = format!("queens -D n={n} --count --format json --shard {shard}/{SHARDS}");
        let entrant = bench.solve(&options).check(|output| {
            let count = json_lines(&output.stdout).find_map(|line| line["solutions"].as_u64());
            total.update(|total| total + count.unwrap_or(0));
            shard < SHARDS || total.get().to_string() == all
        });
        if let Time::Seconds(seconds) = bench.report.time(&entrant, 10.0) {
            Some(seconds)
        } else {
            None
        }
    };
    if let Some(seconds) = (1..=SHARDS).map(time).collect::<Option<Vec<f64>>>() {
        let mean = seconds.iter().sum::<f64>() / SHARDS as f64;
        let spread = seconds.into_iter().fold(0.0, f64::max) / mean;
        println!(
            "The longest of {SHARDS} shards of {n} queens takes {spread:.1} times the mean.\n"
        );
    }
}
