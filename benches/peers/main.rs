//! Times `solve` beside other solvers, and prints Markdown tables. docs/performance.md has the method.

mod answers;
mod bench;
mod counts;
mod cover;
mod hard;
mod pencil;
mod queens;
mod run;
mod search;
mod sudoku;
mod table;
mod tools;

use std::path::Path;
use std::process::ExitCode;

use bench::Bench;

type Suite = fn(&Bench);

const SUITES: &[(&str, Suite)] = &[
    ("cover", cover::run),
    ("queens", queens::run),
    ("sudoku", sudoku::run),
    ("counts", counts::run),
    ("search", search::run),
    ("hard", hard::run),
    ("pencil", pencil::run),
    ("tools", tools::run),
];

fn main() -> ExitCode {
    // Cargo adds `--bench`.
    let mut words: Vec<String> = std::env::args().skip(1).filter(|w| w != "--bench").collect();
    let is_alone = words.extract_if(.., |word| word == "--alone").count() > 0;
    let names: Vec<&str> = SUITES.iter().map(|(name, _)| *name).collect();
    let Some((data, wanted)) = words.split_first().filter(|(data, wanted)| {
        Path::new(data).is_dir() && wanted.iter().all(|word| names.contains(&word.as_str()))
    }) else {
        eprintln!("usage: cargo bench --bench peers -- DATA [--alone] [{}]...", names.join("|"));
        return if words.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    };
    let bench = Bench::new(data.into(), is_alone);
    for (name, run) in SUITES {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            run(&bench);
        }
    }
    if bench.report.finish() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
