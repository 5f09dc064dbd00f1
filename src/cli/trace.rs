//! `solve trace`.

use std::io::Write;

use clap::Args;

use super::arguments::{Format, Options};
use super::exit::{Exit, Failure};
use super::{interrupt, matrix};
use crate::analyse::lower::{Lowering, flatten_for_cover, lower};

use crate::base::Diagnostic;
use crate::engine::Budget;
use crate::engine::textbook::{Method, Propagation, VarOrder};
use crate::model::Goal;
use crate::render::json_line;
use crate::search::Engine;
use crate::tools::trace::{self, Extent, Subject};

#[derive(Debug, Args)]
pub(super) struct Trace {
    /// Cut the trace after this many steps
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_steps: u32,
    #[command(flatten)]
    options: Options,
}

impl Trace {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Exit, Failure> {
        let options = &self.options;
        if options.format == Format::Svg || matches!(options.engine, Engine::Learn | Engine::Local)
        {
            return Err(Diagnostic::error(
                "`solve trace` shows the `csp` or the `dlx` engine, as text, JSON or HTML",
            )
            .into());
        }
        let (deadline, for_page) = (super::tool::deadline(options), options.format == Format::Html);
        let budget = Budget::new(interrupt::or_at(deadline), options.max_nodes);
        let extent = |goal: Goal| Extent {
            steps: self.max_steps as usize,
            solutions: options.request(goal, None).wanted(),
            for_page,
        };
        let trace = if options.is_matrix() {
            trace::covering(Subject::Matrix(&matrix::read(options)?), extent(Goal::One), &budget)
        } else {
            let puzzle = options.compile(deadline)?;
            let model = puzzle.model();
            let extent = extent(if model.objective.is_some() { Goal::All } else { model.goal });
            if options.engine == Engine::Dlx {
                let flat = flatten_for_cover(model, options.plain);
                let lowered = lower(&flat, Lowering { names: Some(model), ..Lowering::default() });
                let lowered = lowered.map_err(|obstacle| obstacle.explain(model))?;
                trace::covering(Subject::Model(model, &lowered), extent, &budget)
            } else {
                let usual = Method {
                    propagation: Propagation::Forward,
                    var_order: VarOrder::Mrv,
                    ..Method::default()
                };
                trace::backtracking(
                    model,
                    options.textbook().unwrap_or(usual),
                    options.seed,
                    extent,
                    &budget,
                )?
            }
        };
        match options.format {
            Format::Html => write!(out, "{}", trace.html(&options.puzzle().to_string_lossy()))?,
            Format::Json => writeln!(out, "{}", json_line(&trace.json()))?,
            _ => write!(out, "{}", trace.text())?,
        }
        out.flush()?;
        if trace.is_stopped {
            super::terminal::status("stopped", "the search has more steps");
            return Ok(Exit::Stopped);
        }
        if trace.is_cut {
            super::terminal::status(
                "cut",
                "the search has more steps; `--max-steps` sets how many are shown",
            );
        }
        Ok(Exit::Reached)
    }
}
