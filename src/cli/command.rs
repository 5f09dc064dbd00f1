//! The command and its tools, as `--help` lists them.

use clap::{Parser, Subcommand};

use super::arguments::Options;
use super::check::Check;
use super::doc::Doc;
use super::export::Export;
use super::forced::Forced;
use super::generate::Generate;
use super::hint::Hint;
use super::merge::Merge;
use super::trace::Trace;
use super::why::Why;

const EXAMPLES: &str = "\
Examples:
  solve puzzles/queens8.puz              one solution, drawn
  solve queens -D n=12 --count           a bundled rule set, with a param
  solve sudoku grids.txt                 a batch: one line for each grid
  solve matrix.dlx --all --format json   every exact cover, as JSON Lines
  solve why mine.puz                     the rules and clues that conflict
  solve doc all_different                the reference for one name

Exit codes: 0 the goal was reached, 1 no solution, 2 error, 3 stopped, 4 not unique.";

/// Solves the puzzle whose rules a .puz file states.
#[derive(Debug, Parser)]
#[command(name = "solve", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
#[command(
    subcommand_help_heading = "Tools",
    subcommand_value_name = "TOOL",
    args_override_self = true
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub options: Options,
}

// Building the options of every tool would be a sixth of a short run.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Compile, warn of likely slips, and show the puzzle as it was read
    Check(Check),
    /// For a puzzle with no solution, name a minimal set of rules and clues that conflict
    Why(Why),
    /// Give the easiest next deduction and its reason, or a whole path and a grade
    Hint(Hint),
    /// Show what all solutions share, and the candidates left elsewhere
    Forced(Forced),
    /// Make new puzzles with one solution and no spare clue
    Generate(Generate),
    /// A table of engines and heuristics on this puzzle
    Compare(Options),
    /// The search step by step, as text or as one HTML page
    Trace(Trace),
    /// The size of the search tree and the number of solutions, by sampling
    Estimate(Options),
    /// The reference for a built-in or a rule set
    Doc(Doc),
    /// Join the JSON output of --shard runs into the whole run's answer
    Merge(Merge),
    /// Print the exact-cover matrix, or the compiled model
    Export(Export),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}
