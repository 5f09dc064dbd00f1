//! Counts from rules that are written the natural way, beside tuned models or a specialist.
//!
//! The peers are `fzn-gecode`, with `minizinc` to compile for it, `kluev12`, `ssxcc`, and
//! `ggcount` (kunisura/GGCount).

use crate::answers::prints;
use crate::bench::Bench;
use crate::cover::{knuth, matrix};
use crate::queens::kluev;
use crate::run::{Entrant, Run};

/// Our puzzle, its size and count, and the MiniZinc model with its settings and count.
/// Only the model of Langford pairs breaks a symmetry: it leaves out reversals.
const COUNTS: &[(&str, usize, &str, &str, &str, u64)] = &[
    ("queens8", 12, "14200", "queens", "P=val;v=2;mid=true", 14_200),
    ("langford", 11, "35584", "langford", "P=domain;cl=false", 17_792),
    ("magic_square", 4, "7040", "magic", "P=val;first=false", 7_040),
    ("costas", 11, "4368", "costas", "P=val", 4_368),
    ("all_interval", 12, "1328", "allinterval", "P=domain", 1_328),
];

const PATHS: &str = "
param n
var line[links(cells(n, n))] in bool
single_path(line, (0, 0), (n - 1, n - 1))
";

pub fn run(bench: &Bench) {
    let ours = |puzzle: &str, n, count, options| {
        let rules = bench.project(&format!("puzzles/{puzzle}.puz"));
        bench.solve(&format!("-D n={n} --count {options}")).arg(rules).check(prints(count))
    };
    let mut gecode_times = Vec::new();
    bench.report.table("Counting from rules, with symmetry", 10.0, |table| {
        for &(puzzle, n, count, model, settings, their_count) in COUNTS {
            let total = format!("solutions={their_count}\n");
            let gecode = gecode(bench, model, &format!("n={n};{settings}"), Goal::Count)
                .map(|run| run.check(move |output| output.stdout.contains(&total)));
            let gecode = table.fastest([gecode]);
            let peer = table.fastest([specialist(bench, puzzle, n, count)]).or(gecode.clone());
            table.row(&format!("{puzzle}, {n}"), ours(puzzle, n, count, ""), peer);
            gecode_times.push(gecode);
        }
    });
    bench.report.table("The same counts with `--plain`", 10.0, |table| {
        for (&(puzzle, n, count, ..), gecode) in COUNTS.iter().zip(gecode_times) {
            table.row(&format!("{puzzle}, {n}"), ours(puzzle, n, count, "--plain"), gecode);
        }
    });
    let rules = bench.write("paths.puz", PATHS);
    bench.report.table("Counting paths across a grid", 8.0, |table| {
        for (n, count) in [(5, "8512"), (6, "1262816")] {
            let ours = bench.solve(&format!("-D n={n} --count")).arg(&rules).check(prints(count));
            let peer = bench.peer("GGCount", "ggcount").map(|run| run.arg((n - 1).to_string()));
            table.race(
                &format!("{n}x{n} points"),
                ours,
                [peer.map(|run| run.check(prints(count)))],
            );
        }
    });
}

fn specialist(bench: &Bench, puzzle: &str, n: usize, count: &str) -> Option<Entrant<'static>> {
    match puzzle {
        "queens8" => kluev(bench, n, count),
        "langford" => knuth(bench, "ssxcc", &matrix(bench, &format!("langford{n}"))?, count),
        _ => None,
    }
}

pub enum Goal {
    Count,
    Optimum,
}

/// Gecode on a model in `minizinc/`. Compiling the model is not timed.
pub fn gecode(bench: &Bench, model: &str, settings: &str, goal: Goal) -> Option<Run> {
    let (compiler, gecode) = (bench.peer("", "minizinc")?, bench.peer("Gecode", "fzn-gecode")?);
    let model = bench.project(&format!("benches/peers/minizinc/{model}.mzn"));
    let compiler = compiler.args("-c --solver gecode -O- --no-output-ozn --output-fzn-to-stdout");
    let flat = compiler.arg("-D").arg(settings).arg(model).stdout();
    let (flat, options) = match goal {
        // With no output annotations, it spends no time on printing values.
        Goal::Count => (flat.replace("output_array(", "unprinted("), "-a -s"),
        Goal::Optimum => (flat, ""),
    };
    Some(gecode.args("-c-d 1 -a-d 1").args(options).arg(bench.write("model.fzn", flat)))
}
