//! The `solve` command: arguments, printing and exit codes.

mod arguments;
mod batch;
mod check;
mod closing;
mod compare;
mod doc;
mod estimate;
mod exit;
mod export;
mod forced;
mod generate;
mod hint;
mod manual;
mod matrix;
mod merge;
mod printer;
mod progress;
mod single;
mod terminal;
mod tool;
mod trace;
mod why;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use crate::base::interrupt;
use crate::constraints::Word;
use crate::puzzle::Loaded;
use arguments::{Arguments, Command, Format, Options};
use exit::{Exit, Failure};

/// After Ctrl-C, how long a run has to print what it found. It takes longer only if it is waiting for input.
const GRACE: Duration = Duration::from_secs(2);

/// Runs `solve` on the process's arguments. Puzzles may call `words` besides the bundled constraints.
pub fn main(words: &[Word]) -> ExitCode {
    arguments::EXTRA_WORDS.get_or_init(|| words.to_vec());
    let arguments = Arguments::parse();
    // Without the handler Ctrl-C still ends the process, so failing to set it is no error.
    let _ = ctrlc::set_handler(|| {
        interrupt::request();
        std::thread::sleep(GRACE);
        std::process::exit(Exit::Interrupted as i32);
    });

    let mut out = terminal::stdout();
    let ran = run(&arguments, &mut out);
    let flushed = out.flush();
    ExitCode::from(match ran.and_then(|exit| Ok(flushed.map(|()| exit)?)) {
        Ok(Exit::Stopped) if interrupt::requested() => Exit::Interrupted,
        Ok(exit) => exit,
        Err(failure) => failure.report(),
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
    if options.is_matrix() {
        return matrix::solve(options, out);
    }
    match options.recipe()?.load()? {
        Loaded::One(inputs) => single::solve(&inputs, options, out),
        Loaded::Batch(entries) => batch::solve(*entries, options, out),
    }
}
