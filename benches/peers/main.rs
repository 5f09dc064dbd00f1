//! Times `solve` beside other solvers, as whole processes: `cargo bench -- DATA_FOLDER [SUITE]`.
//!
//! Peers are looked for on `PATH`. A peer or a data file that is absent is skipped.

mod cover;
mod general;
mod hard;
mod pencil;
mod queens;
mod sudoku;
mod timing;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use timing::Bench;

type Suite = fn(&Bench);

const SUITES: &[(&str, Suite)] = &[
    // One line for each suite.
    ("cover", cover::run),
    ("general", general::run),
    ("hard", hard::run),
    ("sudoku", sudoku::run),
    ("pencil", pencil::run),
    ("queens", queens::run),
    ("tools", tools::run),
];

fn main() -> ExitCode {
    // Cargo adds `--bench`.
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let data = PathBuf::from(arguments.next().unwrap_or_default());
    let wanted = arguments.next();
    let is_wanted = |name| wanted.as_deref().is_none_or(|wanted| wanted == name);
    let suites: Vec<_> = SUITES.iter().filter(|(name, _)| is_wanted(*name)).collect();
    if suites.is_empty() || !data.is_dir() {
        let names: Vec<&str> = SUITES.iter().map(|(name, _)| *name).collect();
        eprintln!("usage: cargo bench -- DATA_FOLDER [{}]", names.join("|"));
        return if data.as_os_str().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let bench = Bench::new(data);
    for (name, run) in suites {
        println!("\n## {name}");
        run(&bench);
    }
    ExitCode::SUCCESS
}
