//! Puzzles that match no special form, written the natural way, beside tuned models for general solvers.
//!
//! The peers are `fzn-gecode`, with `minizinc` to compile for it, and a `python3` that has `ortools`.

use crate::timing::{Bench, Table, Timing};

const LIMIT: f64 = 60.0;

/// Our puzzle and its options, the MiniZinc model and its settings, and the count.
const COUNTS: &[(&str, &str, &str, &str, u64)] = &[
    ("queens8", "-D n=12", "queens", "n=12;P=val;v=2;mid=true", 14_200),
    ("langford", "-D n=11", "langford", "n=11;P=domain;cl=false", 17_792),
    ("magic_square", "-D n=4", "magic", "n=4;P=val;first=false", 7_040),
    ("costas", "-D n=11", "costas", "n=11;P=val", 4_368),
    ("all_interval", "-D n=12", "allinterval", "n=12;P=domain", 1_328),
];

pub fn run(bench: &Bench) {
    let ours = |puzzle: &str, options: &str| {
        let puzzle = bench.project(&format!("puzzles/{puzzle}.puz"));
        bench.solve().arg(puzzle).args(options).args("--threads 1").limit(LIMIT).time()
    };
    let mut table = Table::new("Counting all solutions");
    for &(puzzle, options, model, settings, count) in COUNTS {
        let Some(theirs) = gecode(bench, model, settings, "-a -s") else { continue };
        assert!(
            theirs.stdout.contains(&format!("solutions={count}\n")),
            "{model}: {}",
            theirs.stderr
        );
        let ours = ours(puzzle, &format!("{options} --count"));
        // Gecode's Langford model leaves out each solution's reversal.
        assert!(
            [count, 2 * count].iter().any(|count| ours.stdout == format!("{count}\n")),
            "{puzzle}"
        );
        table.row(puzzle, &ours, "Gecode", &theirs);
    }
    table.finish();

    let mut table = Table::new("Proving the shortest Golomb ruler");
    for (marks, length) in [(10, 55), (11, 72)] {
        let ours = ours("golomb", &format!("-D n={marks} --format json"));
        assert!(ours.stdout.contains(&format!(r#""objective":{length}"#)), "{}", ours.stdout);
        let peers = [
            ("Gecode", gecode(bench, "golomb", &format!("n={marks};P=bounds"), "")),
            ("CP-SAT", cp_sat(bench, marks)),
        ];
        for (peer, theirs) in peers {
            theirs
                .into_iter()
                .for_each(|theirs| table.row(&format!("{marks} marks"), &ours, peer, &theirs));
        }
    }
    table.finish();
}

/// Compiling the model is not timed, and with no output annotations it prints no values.
fn gecode(bench: &Bench, model: &str, settings: &str, options: &str) -> Option<Timing> {
    let (compiler, gecode) = (bench.peer("minizinc")?, bench.peer("fzn-gecode")?);
    let model = bench.project(&format!("benches/peers/minizinc/{model}.mzn"));
    let flat = compiler
        .args("-c --solver gecode -O- --output-fzn-to-stdout -D")
        .arg(settings)
        .arg(model)
        .time()
        .stdout;
    let silent = flat.lines().map(|line| match line.split_once(":: output_array(") {
        Some((before, after)) => {
            format!("{before}{}\n", after.split_once(')').map_or("", |(_, rest)| rest))
        }
        None => format!("{line}\n"),
    });
    let file = bench.write("model.fzn", silent.collect::<String>());
    Some(gecode.args("-c-d 1 -a-d 1").args(options).arg(file).limit(LIMIT).time())
}

fn cp_sat(bench: &Bench, marks: u32) -> Option<Timing> {
    let script = bench.project("benches/peers/golomb.py");
    let timing = bench.peer("python3")?.arg(script).arg(marks.to_string()).limit(LIMIT).time();
    if !timing.finished {
        return Some(timing);
    }
    let seconds =
        timing.stdout.trim().parse().inspect_err(|_| println!("skipped: CP-SAT did not run"));
    Some(Timing { seconds: seconds.ok()?, ..timing })
}
