//! `solve generate`.

use std::io::Write;
use std::ops::ControlFlow;

use clap::Args;

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::{terminal, tool, watchdog};
use crate::base::text::{counted, with_commas};
use crate::base::{Rectangle, Value};
use crate::render::{Painter, Picture, json_text};
use crate::tools::generate::{CluePattern, Clues, Finish, Generator, Specification};
use crate::tools::hint::Difficulty;
use crate::tools::models::json_of;
use crate::tools::{Effort, Trouble};

#[derive(Debug, Args)]
pub(super) struct Generate {
    /// The grid's height and width, such as 10x10, where the rules leave them open
    #[arg(long, value_name = "HxW", value_parser = size)]
    size: Option<Rectangle>,
    /// The pattern of the clues
    #[arg(long, value_enum, default_value_t, num_args = 0..=1, default_missing_value = "rotate180")]
    symmetry: CluePattern,
    /// The grade that `solve hint --steps` is to give
    #[arg(long, value_enum)]
    difficulty: Option<Difficulty>,
    #[command(flatten)]
    options: Options,
}

fn size(written: &str) -> Result<Rectangle, String> {
    let (height, width) = written.split_once(['x', 'X']).unwrap_or((written, written));
    match (height.parse(), width.parse()) {
        (Ok(height @ 1..), Ok(width @ 1..)) => Ok(Rectangle { height, width }),
        _ => Err("write the height and the width, as in `10x12`".into()),
    }
}

impl Generate {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        let Generate { size, symmetry, difficulty, ref options } = *self;
        options.format.among(tool::FORMATS, "solve generate")?;
        let effort = tool::effort(options);
        let specification =
            Specification { size, symmetry, difficulty, plain: options.plain, seed: options.seed };
        let generator =
            match Generator::new(&options.recipe()?.load()?.one()?, specification, effort) {
                Ok(generator) => generator,
                Err(trouble) => return tool::give_up(trouble),
            };
        generator.start.warnings().iter().for_each(terminal::report);

        let wanted = options.limit.unwrap_or(1);
        let mut press = Press::new(&generator, options.format);
        let (mut printed, mut eased, mut last) = (Ok(()), 0, Finish::Minimal);
        let ran = generator.run(wanted, options.threads(), |puzzle| {
            (eased, last) = (eased + usize::from(puzzle.finish == Finish::Eased), puzzle.finish);
            printed = press.print(&puzzle.clues, out);
            if printed.is_ok() && !terminal::is_closed() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        printed?;
        if options.format == Format::Svg && press.count > 0 {
            write!(out, "{}", press.sheet.svg())?;
        }
        out.flush()?;

        let (fewest, most) = press.clue_counts;
        let range =
            if fewest < most { format!("{} to ", with_commas(fewest)) } else { String::new() };
        let made =
            format!("{} with {range}{}", counted(press.count, "puzzle"), counted(most, "clue"));
        if eased > 0 {
            let note = format!(
                "{} kept spare clues, since minimal ones were too hard",
                counted(eased, "puzzle")
            );
            terminal::status("note", &note);
        }
        let (exit, word, detail) = match ran {
            Ok(()) if press.count as u64 == wanted || terminal::is_closed() => {
                (Exit::Reached, "generated", made)
            }
            Ok(()) => (Exit::Stopped, "stopped", format!("{made}; any more were repeats of these")),
            Err(Trouble::Stopped) if last == Finish::Stopped => {
                let grade = if difficulty.is_some() { ", nor of that difficulty" } else { "" };
                (
                    Exit::Stopped,
                    "stopped",
                    format!("{made}; the last has one solution, but may not be minimal{grade}"),
                )
            }
            Err(Trouble::Stopped) if press.count > 0 => (Exit::Stopped, "stopped", made),
            Err(trouble) => return tool::give_up(trouble),
        };
        terminal::status(word, &detail);
        Ok(exit)
    }
}

/// Prints puzzles as they come, or for SVG gathers them on one sheet.
struct Press<'a> {
    generator: &'a Generator,
    format: Format,
    /// What stands before the clues in JSON.
    opening: String,
    sheet: Picture,
    count: usize,
    /// The fewest and the most.
    clue_counts: (usize, usize),
}

impl<'a> Press<'a> {
    fn new(generator: &'a Generator, format: Format) -> Self {
        let (frame, params) = (&generator.frame, generator.start.model().params.iter());
        let others = params.filter(|(name, _)| frame.is_needed(name));
        let fields: String =
            others.map(|(name, it)| format!("{}:{},", json_text(name), json_of(it))).collect();
        let opening = format!("{{{fields}{}:", json_text(frame.name()));
        Self {
            generator,
            format,
            opening,
            sheet: Picture::default(),
            count: 0,
            clue_counts: (usize::MAX, 0),
        }
    }

    fn print(&mut self, clues: &Clues, out: &mut dyn Write) -> Result<(), Failure> {
        watchdog::has_results();
        let frame = &self.generator.frame;
        match self.format {
            Format::Text => {
                write!(out, "{}{}", if self.count > 0 { "\n" } else { "" }, frame.drawing(clues)?)?
            }
            Format::Json => writeln!(out, "{}{}}}", self.opening, json_of(&frame.grid(clues)))?,
            Format::Svg | Format::Html => {
                let puzzle = frame.compile(clues, &Effort::default())?;
                if self.count > 0 {
                    self.sheet.append(Picture::of_value(&Value::text("")));
                }
                self.sheet.append(Painter::new(puzzle.model()).puzzle_marking(&[]));
            }
        }
        let (given, (fewest, most)) = (clues.iter().flatten().count(), self.clue_counts);
        self.clue_counts = (fewest.min(given), most.max(given));
        self.count += 1;
        // Early puzzles show at once; a flood of them is left to the buffer.
        Ok(if self.count <= 256 { out.flush() } else { Ok(()) }?)
    }
}
