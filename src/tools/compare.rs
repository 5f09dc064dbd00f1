//! Runs engines and heuristics on one puzzle, side by side.

use std::ops::ControlFlow;
use std::time::Duration;

use crate::base::{Diagnostic, Instant};
use crate::engine::textbook::{Method, Propagation, ValueOrder, VarOrder};
use crate::model::{Goal, Model};
use crate::search::{self, Engine, Found, Outcome, Request};

const HEURISTICS: [(Propagation, VarOrder, ValueOrder); 9] = [
    (Propagation::None, VarOrder::Input, ValueOrder::Ascending),
    (Propagation::None, VarOrder::Mrv, ValueOrder::Ascending),
    (Propagation::Forward, VarOrder::Input, ValueOrder::Ascending),
    (Propagation::Forward, VarOrder::Mrv, ValueOrder::Ascending),
    (Propagation::Forward, VarOrder::MrvDegree, ValueOrder::Ascending),
    (Propagation::Forward, VarOrder::Mrv, ValueOrder::Lcv),
    (Propagation::Arc, VarOrder::Input, ValueOrder::Ascending),
    (Propagation::Arc, VarOrder::Mrv, ValueOrder::Ascending),
    (Propagation::Arc, VarOrder::Wdeg, ValueOrder::Ascending),
];

/// Each way to search that suits the goal: its name, and its request.
pub(crate) fn contenders(base: &Request) -> Vec<(String, Request)> {
    let asked = base.textbook;
    let base = Request { textbook: None, ..base.clone() };
    let mut methods: Vec<Method> = HEURISTICS
        .map(|(propagation, var_order, value_order)| Method { propagation, var_order, value_order })
        .into();
    methods.extend(asked.filter(|asked| !methods.contains(asked)));
    let engines = [
        (Engine::Csp, false),
        (Engine::Dlx, true),
        (Engine::Dlx, false),
        (Engine::Learn, false),
        (Engine::Local, false),
        (Engine::Auto, false),
    ];
    let engines = engines
        .into_iter()
        .filter(|&(engine, _)| engine != Engine::Local || base.goal == Goal::One)
        .map(|(engine, plain)| {
            (
                format!("{}{}", engine.name(), if plain { ", plain" } else { "" }),
                Request { engine, plain: plain || base.plain, ..base.clone() },
            )
        });
    let textbook = methods.into_iter().map(|method| {
        (
            format!("textbook: {method}"),
            Request { engine: Engine::Csp, textbook: Some(method), ..base.clone() },
        )
    });
    textbook.chain(engines).collect()
}

/// Runs one contender for at most `limit`.
pub(crate) fn run(model: &Model, request: Request, limit: Duration) -> Result<Outcome, Diagnostic> {
    let request = Request { deadline: Instant::now().checked_add(limit), ..request };
    search::solve(model, &request, &|_, _| (), &mut |_: Found| ControlFlow::Continue(()))
}
