//! Shell completions and the man page, made from the command line's own description.

use std::io::Write;

use clap::CommandFactory;

use super::command::Arguments;
use super::exit::{Exit, Failure};

pub(super) fn completions(
    shell: clap_complete::Shell,
    out: &mut dyn Write,
) -> Result<Exit, Failure> {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "solve", &mut script);
    out.write_all(&script)?;
    Ok(Exit::Reached)
}

pub(super) fn man_page(out: &mut dyn Write) -> Result<Exit, Failure> {
    clap_mangen::Man::new(Arguments::command()).render(out)?;
    Ok(Exit::Reached)
}
