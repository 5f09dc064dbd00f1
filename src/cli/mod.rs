//! The `solve` command: arguments, printing and exit codes.

mod arguments;
mod batch;
mod check;
mod choices;
mod closing;
mod command;
mod compare;
mod doc;
mod estimate;
mod exit;
mod export;
mod forced;
mod generate;
mod hint;
mod interrupt;
mod manual;
mod matrix;
mod merge;
mod printer;
mod progress;
mod single;
mod terminal;
mod tool;
mod trace;
mod watchdog;
mod why;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::constraints::Word;
use crate::model::Goal;
use crate::puzzle::Loaded;
use arguments::{Format, Options};
use command::{Arguments, Command};
use exit::{Exit, Failure};

/// Runs `solve` on the process's arguments. Puzzles may call `words` besides the bundled constraints.
pub fn main(words: &[Word]) -> ExitCode {
    arguments::EXTRA_WORDS.get_or_init(|| words.to_vec());
    let arguments = Arguments::parse();
    watchdog::start();

    let mut out = terminal::Stdout;
    let ran = run(&arguments, &mut out);
    watchdog::has_results();
    let flushed = out.flush();
    ExitCode::from(match ran
        .and_then(|exit| Ok(flushed.map(|()| exit)?))
        .unwrap_or_else(Failure::report)
    {
        Exit::Stopped => watchdog::stopped(),
        exit => exit,
    } as u8)
}

fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Exit, Failure> {
    match &arguments.command {
        None => solve(&arguments.options, out).inspect_err(|failure| {
            if let (Failure::Invalid(error), Format::Json) = (failure, arguments.options.format) {
                let _ = closing::write_error(error, None, out);
            }
        }),
        Some(Command::Check(check)) => check.run(out),
        Some(Command::Why(why)) => why.run(out),
        Some(Command::Hint(hint)) => hint.run(out),
        Some(Command::Forced(forced)) => forced.run(out),
        Some(Command::Generate(generate)) => generate.run(out),
        Some(Command::Compare(options)) => compare::run(options, out),
        Some(Command::Trace(trace)) => trace.run(out),
        Some(Command::Estimate(options)) => estimate::run(options, out),
        Some(Command::Doc(doc)) => doc.run(out),
        Some(Command::Merge(merge)) => merge.run(out),
        Some(Command::Export(export)) => export.run(out),
        Some(Command::Completions { shell }) => manual::completions(*shell, out),
        Some(Command::Man) => manual::man_page(out),
    }
}

fn solve(options: &Options, out: &mut dyn Write) -> Result<Exit, Failure> {
    options.check()?;
    watchdog::set_last_words(closing::of_nothing(options, Goal::One));
    if options.is_matrix() {
        tool::deadline(options);
        return matrix::solve(options, out);
    }
    match tool::load(options)? {
        (Loaded::One(inputs), deadline) => single::solve(&inputs, deadline, options, out),
        (Loaded::Batch(entries), _) => {
            watchdog::set_last_words(Vec::new());
            batch::solve(*entries, options, out)
        }
    }
}
