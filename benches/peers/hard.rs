//! A folder of hard problems of many kinds, beside a CP-SAT model of each.
//!
//! The data is `hard/NAME.puz`, whose first line is `# objective: N` or `# status: S`, with any data
//! in `NAME.json`. `NAME__2.puz` is another wording. `hard/peers.py` has the models: see `models.py`.
//! `benches/unseen` is such a folder too. Nothing is tuned on it, so it shows how general the speed is.

use std::path::PathBuf;

use crate::answers::{has_status, prints, proves};
use crate::bench::{Bench, files, read, stem};

pub fn run(bench: &Bench) {
    race(bench, "Hard problems of many kinds", bench.data("hard"));
    race(bench, "Held-out problems", Some(bench.project("benches/unseen")));
}

fn race(bench: &Bench, title: &str, folder: Option<PathBuf>) {
    // Many runs last the whole limit, so it decides how long the benchmark takes.
    let limit = if bench.is_alone { 1.0 } else { 10.0 };
    bench.report.table(title, limit, |table| {
        for file in files(folder, "puz") {
            let (work, rules) = (stem(&file), read(&file));
            let name = work.split("__").next().unwrap_or_default();
            let stated = rules.lines().next().and_then(|line| line.split_once(": "));
            let (kind, answer) = stated.expect("a result on the first line");
            let data = Some(file.with_file_name(format!("{name}.json"))).filter(|f| f.exists());
            let run =
                data.iter().fold(bench.solve("--format json").arg(&file), |run, f| run.arg(f));
            let ours = match kind {
                "# objective" => run.check(proves(answer)),
                _ => run.check(has_status(answer)),
            };
            let peer = bench.cp_sat("suite").map(|run| run.arg(file.with_file_name("peers.py")));
            table.race(&work, ours, [peer.map(|run| run.arg(name).check(prints(answer)))]);
        }
    });
}
