//! The compiled puzzle, for people and for other programs.

use std::fmt::Write as _;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::analyse::lower::{Lowering, flatten_for_cover, lower};

use crate::base::text::printable;
use crate::base::{Diagnostic, Span, Value};
use crate::data::matrix::Matrix;
use crate::model::{Arithmetic, Comparison, Domain, Expr, Model, Node, Role, Sense, Var};

/// A shared expression that is longer than this, in bytes, is written once and given a name.
const LONGEST_REPEATED: usize = 60;

/// So is any expression longer than this, which keeps the output linear in the model.
const LONGEST_NESTED: usize = 2000;

/// The exact-cover matrix, and the ways in which its covers differ from the puzzle's solutions.
pub(crate) fn matrix(
    model: &Model,
    plain: bool,
) -> Result<(Matrix, Vec<&'static str>), Diagnostic> {
    let flat = flatten_for_cover(model, plain);
    let lowered = lower(&flat, Lowering { names: Some(model), ..Lowering::default() })
        .map_err(|obstacle| obstacle.explain(model))?;
    let caveats = [
        (flat.has_helpers(), "the puzzle has helpers, so several covers may be one solution"),
        (
            model.objective.is_some(),
            "a matrix has no objective: its covers are all the solutions, not just the best",
        ),
    ];
    Ok((
        lowered.matrix,
        caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat).collect(),
    ))
}

/// The model with its expressions in the language's notation.
struct Listing {
    /// Each name and what it stands for.
    shared: Vec<(String, String)>,
    /// Each condition and its place.
    rules: Vec<(String, String)>,
    objective: Option<(&'static str, String)>,
}

impl Listing {
    fn of(model: &Model) -> Self {
        let exprs = &model.exprs;
        let roots = || {
            model
                .rules
                .iter()
                .map(|rule| rule.condition)
                .chain(model.objective.iter().map(|objective| objective.value))
        };
        let needed = exprs.needed_by(roots());
        let mut uses = vec![0_u32; exprs.count()];
        needed.iter().for_each(|&expr| {
            exprs.node(expr).for_each_operand(|operand| uses[operand.index()] += 1)
        });

        let (mut texts, mut shared): (Vec<(String, bool)>, _) =
            (vec![Default::default(); exprs.count()], Vec::new());
        for expr in needed {
            let (text, is_atom) = notation(model, exprs.node(expr), &texts);
            let longest =
                [usize::MAX, LONGEST_NESTED, LONGEST_REPEATED][uses[expr.index()].min(2) as usize];
            texts[expr.index()] = if text.len() > longest {
                shared.push((format!("e{}", shared.len() + 1), text));
                (format!("e{}", shared.len()), true)
            } else {
                (text, is_atom)
            };
        }
        let mut places: FxHashMap<Span, String> = FxHashMap::default();
        let rules = model.rules.iter().filter(|rule| rule.condition != Expr::TRUE).map(|rule| {
            let place = places
                .entry(rule.origin.span)
                .or_insert_with(|| model.sources.locate(rule.origin.span).to_string());
            let condition = if rule.condition == Expr::FALSE {
                "false"
            } else {
                &texts[rule.condition.index()].0
            };
            (condition.to_owned(), place.clone())
        });
        let objective = model.objective.as_ref().map(|objective| {
            (
                if objective.sense == Sense::Minimize { "minimize" } else { "maximize" },
                texts[objective.value.index()].0.clone(),
            )
        });
        Self { rules: rules.collect(), shared, objective }
    }
}

/// A node as text, given its operands' texts, and whether it needs no parentheses as an operand.
fn notation(model: &Model, node: &Node, texts: &[(String, bool)]) -> (String, bool) {
    let whole = |expr: &Expr| texts[expr.index()].0.clone();
    let operand = |expr: &Expr| {
        if texts[expr.index()].1 { whole(expr) } else { format!("({})", whole(expr)) }
    };
    let list = |all: &[Expr]| all.iter().map(whole).collect::<Vec<String>>().join(", ");
    let joined =
        |all: &[Expr], word: &str| all.iter().map(operand).collect::<Vec<String>>().join(word);
    let place = |index: &Expr, first: i64| match first {
        0 => whole(index),
        _ => format!(
            "{} {} {}",
            operand(index),
            if first > 0 { '-' } else { '+' },
            first.unsigned_abs()
        ),
    };
    let text = match node {
        Node::Const(value) => return (value.to_string(), *value >= 0),
        Node::Var(var) if matches!(model.variables[var.index()].domain, Domain::Listed(_)) => {
            format!("#{}", model.name_of(*var))
        }
        Node::Var(var) => model.name_of(*var),
        Node::Abs(a) => format!("abs({})", whole(a)),
        Node::Min(all) => format!("min({})", list(all)),
        Node::Max(all) => format!("max({})", list(all)),
        Node::Lookup { index, first, table } => format!("{table:?}[{}]", place(index, *first)),
        Node::Element { index, first, options } => {
            format!("[{}][{}]", list(options), place(index, *first))
        }
        Node::Holds(constraint, scope) => format!("{}({})", constraint.name(), list(scope)),
        Node::RegionSum(sum) => {
            let weighed = sum.weights.iter().enumerate().filter(|(_, weight)| **weight != 0);
            let weights: Vec<String> = weighed
                .map(|(cell, weight)| format!("{}: {weight}", whole(&sum.board.cells[cell])))
                .collect();
            let start = whole(&sum.board.cells[sum.start as usize]);
            match sum.weights.iter().all(|&weight| weight == 1) {
                true => format!("region_size({start})"),
                false => format!("region_sum({start}, {{{}}})", weights.join(", ")),
            }
        }
        Node::Not(a) => return (format!("not {}", operand(a)), false),
        Node::All(all) => return (joined(all, " and "), false),
        Node::Any(all) => return (joined(all, " or "), false),
        Node::Arithmetic(op, a, b) => {
            let sign = match op {
                Arithmetic::Product => " * ",
                Arithmetic::Quotient => " / ",
                Arithmetic::Remainder => " % ",
                Arithmetic::Power => " ** ",
            };
            return (joined(&[*a, *b], sign), false);
        }
        Node::Compare(comparison, a, b) => {
            let sign = match comparison {
                Comparison::Equal => "==",
                Comparison::Unequal => "!=",
                Comparison::Less => "<",
                Comparison::AtMost => "<=",
            };
            let side = |side: &Expr| match model.exprs.node(*side) {
                Node::Linear { .. } | Node::Arithmetic(..) | Node::Const(_) => whole(side),
                _ => operand(side),
            };
            return (format!("{} {sign} {}", side(a), side(b)), false);
        }
        Node::Linear { terms, offset } => {
            let mut text = String::new();
            let parts = terms
                .iter()
                .map(|(scale, term)| (*scale, Some(term)))
                .chain((*offset != 0).then_some((*offset, None)));
            for (scale, term) in parts {
                text += [["", "-"], [" + ", " - "]][usize::from(!text.is_empty())]
                    [usize::from(scale < 0)];
                let _ = match (scale.unsigned_abs(), term) {
                    (size, None) => write!(text, "{size}"),
                    (1, Some(term)) => write!(text, "{}", operand(term)),
                    (size, Some(term)) => write!(text, "{size} * {}", operand(term)),
                };
            }
            return (text, false);
        }
    };
    (text, true)
}

/// Each variable's keyword, name and domain.
fn variables(model: &Model) -> impl Iterator<Item = (&'static str, String, String)> {
    model.variables.iter().zip(0..).map(|(variable, var)| {
        let domain = match &variable.domain {
            Domain::Bool => "bool".into(),
            Domain::Interval { min, max } => format!("{min}..{max}"),
            Domain::Listed(values) => Value::list(values.iter().cloned()).to_string(),
        };
        (
            if variable.role == Role::Answer { "var" } else { "helper" },
            model.name_of(Var(var)),
            domain,
        )
    })
}

/// Writes a line for each variable and each rule. `#x` is the place of `x`'s value in its domain, from 0.
pub(crate) fn write_model(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    let Listing { shared, rules, objective } = Listing::of(model);
    let mut line = |text: String| writeln!(out, "{}", printable(&text));
    variables(model)
        .try_for_each(|(keyword, name, domain)| line(format!("{keyword} {name} in {domain}")))?;
    shared.iter().try_for_each(|(name, text)| line(format!("let {name} = {text}")))?;
    for alike in rules.chunk_by(|a, b| a.1 == b.1) {
        line(format!("# {}", alike[0].1))?;
        alike.iter().try_for_each(|(condition, _)| line(condition.clone()))?;
    }
    objective.iter().try_for_each(|(sense, value)| line(format!("{sense} {value}")))
}

/// The same as one JSON object.
pub(crate) fn model_json(model: &Model) -> serde_json::Value {
    let Listing { shared, rules, objective } = Listing::of(model);
    json!({
        "variables": variables(model).map(|(role, name, domain)| json!({"name": name, "role": role, "domain": domain})).collect::<Vec<_>>(),
        "shared": shared.into_iter().map(|(name, value)| json!({"name": name, "value": value})).collect::<Vec<_>>(),
        "rules": rules.into_iter().map(|(condition, place)| json!({"condition": condition, "place": place})).collect::<Vec<_>>(),
        "objective": objective.map(|(sense, value)| json!({"sense": sense, "value": value})),
    })
}
