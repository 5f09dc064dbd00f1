//! What each possible clue says, found by compiling the rules with and without it.
//!
//! Clues *follow from a solution* if each adds a condition of its own to the rules of the blank
//! grid, and changes nothing else. Then a solution's clues are those whose conditions it meets.

use rustc_hash::FxHashSet;

use super::Clues;
use super::open_puzzle::OpenPuzzle;
use crate::base::{Diagnostic, Span, Value};
use crate::compile::CompileError;
use crate::model::{Expr, Model};
use crate::tools::cite::loop_values;
use crate::tools::graft::Graft;
use crate::tools::models::require;
use crate::tools::{Effort, Trouble};

/// Of a range such as `1..9999` only the start is tried: at most this many values, and no further
/// than this many in a row that fit no cell.
const MOST_VALUES: usize = 1024;
const MOST_USELESS: usize = 16;

pub(super) struct Catalogue {
    /// The rules of the blank grid. Its expressions include the conditions of the clues.
    pub model: Model,
    /// By cell, each clue that may stand there and its condition.
    pub clues: Vec<Vec<(Value, Expr)>>,
}

/// A condition that some clues add, and the cell that its origin names.
struct Added {
    condition: Expr,
    cell: Option<usize>,
    span: Span,
}

struct Reader<'a> {
    frame: &'a OpenPuzzle,
    effort: &'a Effort,
    blank: &'a Model,
    graft: Graft,
    own: Vec<Expr>,
    /// The conditions of the blank grid's rules, in order.
    base: Vec<Expr>,
    /// Whether a rule's origin is known to tell which clue it is for.
    trusts_origins: bool,
}

impl Catalogue {
    pub(super) fn new(frame: &OpenPuzzle, blank: &Model, effort: &Effort) -> Result<Self, Trouble> {
        let name = frame.name();
        let Some(values) = frame.spec.values.as_ref().and_then(Value::items) else {
            return Err(Diagnostic::error(format!(
                "nothing says which values a clue in `{name}` may have"
            ))
            .help(format!("list them where it is declared, as in `param {name}: grid of 0..4`"))
            .into());
        };
        let (mut graft, own) = Graft::over(blank);
        let base = graft.copy_rules(blank, &own)?;
        let mut reader = Reader { frame, effort, blank, graft, own, base, trusts_origins: false };
        if let Some(objective) = &blank.objective {
            return Err(
                reader.refuse("an objective picks among the solutions", objective.origin.span)
            );
        }
        let (mut clues, mut useless) = (vec![Vec::new(); frame.size.area()], 0);
        for value in values.iter().take(MOST_VALUES) {
            useless += 1;
            for (cell, condition) in reader.conditions(&value)?.into_iter().enumerate() {
                if condition != Expr::TRUE && condition != Expr::FALSE {
                    clues[cell].push((value.clone(), condition));
                    useless = 0;
                }
            }
            if useless > MOST_USELESS && clues.iter().any(|cell| !cell.is_empty()) {
                break;
            }
        }
        if clues.iter().all(Vec::is_empty) {
            let error = Diagnostic::error(format!("no clue in `{name}` says anything on its own"));
            return Err(advise(error, name));
        }
        let mut model = reader.graft.model;
        reader.base.into_iter().for_each(|condition| require(&mut model, condition));
        Ok(Self { model, clues })
    }
}

fn advise(error: Diagnostic, name: &str) -> Trouble {
    error
        .help(format!("state the clues only with `given(…, {name})` or in a loop `for n at p in {name} {{ … }}`, and let other lines use just the grid's size"))
        .help("or give a finished puzzle as data, and its spare clues are taken out")
        .into()
}

impl Reader<'_> {
    fn refuse(&self, why: &str, span: Span) -> Trouble {
        let error = Diagnostic::error("the clues of this puzzle do not follow from a solution");
        advise(error.at(self.blank.sources.locate(span)).label(why), self.frame.name())
    }

    /// By cell, the condition that a clue with this value adds there.
    fn conditions(&mut self, value: &Value) -> Result<Vec<Expr>, Trouble> {
        let area = self.frame.size.area();
        let together = self.added(&vec![Some(value.clone()); area])?;
        let by_origin = together.as_ref().and_then(|added| {
            let mut parts = vec![Vec::new(); area];
            added.iter().try_for_each(|it| it.cell.map(|cell| parts[cell].push(it.condition)))?;
            Some(
                parts.into_iter().map(|all| self.graft.model.exprs.all(all)).collect::<Vec<Expr>>(),
            )
        });
        if let Some(conditions) = by_origin {
            let mut agrees = true;
            for cell in [0, area / 2, area - 1]
                .into_iter()
                .filter(|_| !self.trusts_origins)
                .collect::<Vec<_>>()
            {
                let alone = self.alone(cell, value)?;
                agrees &= self.graft.model.exprs.all(alone) == conditions[cell];
            }
            if agrees {
                self.trusts_origins |=
                    self.graft.model.exprs.as_constant(conditions[area / 2]).is_none();
                return Ok(conditions);
            }
        }
        let alone = (0..area).map(|cell| self.alone(cell, value)).collect::<Result<Vec<_>, _>>()?;
        let separate: FxHashSet<Expr> = alone.iter().flatten().copied().collect();
        if let Some(joint) = together.iter().flatten().find(|it| !separate.contains(&it.condition))
        {
            return Err(self.refuse("this depends on several clues at once", joint.span));
        }
        Ok(alone.into_iter().map(|all| self.graft.model.exprs.all(all)).collect())
    }

    /// The conditions that one clue adds.
    fn alone(&mut self, cell: usize, value: &Value) -> Result<Vec<Expr>, Trouble> {
        let mut clues = self.frame.blank();
        clues[cell] = Some(value.clone());
        let conditions = |added: Vec<Added>| added.iter().map(|it| it.condition).collect();
        Ok(self.added(&clues)?.map_or(vec![Expr::FALSE], conditions))
    }

    /// What some clues add to the blank grid's rules, or `None` if they do not compile.
    fn added(&mut self, clues: &Clues) -> Result<Option<Vec<Added>>, Trouble> {
        let puzzle = match self.frame.compile(clues, self.effort) {
            Ok(puzzle) => puzzle,
            Err(CompileError::Invalid(_)) => return Ok(None),
            Err(CompileError::Stopped) => return Err(Trouble::Stopped),
        };
        let model = puzzle.model();
        if let Some(span) = changed_declaration(self.blank, model) {
            return Err(self.refuse("these unknowns depend on the clues", span));
        }
        let conditions = self.graft.copy_rules(model, &self.own)?;
        let kept: FxHashSet<Expr> = conditions.iter().copied().chain([Expr::TRUE]).collect();
        if let Some(lost) = self.base.iter().position(|it| !kept.contains(it)) {
            let span = self.blank.rules[lost].origin.span;
            return Err(self.refuse("this says something else once there is a clue", span));
        }
        let base: FxHashSet<Expr> = self.base.iter().copied().chain([Expr::TRUE]).collect();
        let new = model.rules.iter().zip(conditions).filter(|(_, it)| !base.contains(it));
        let added = new.map(|(rule, condition)| {
            let at = loop_values(model, rule).0.and_then(|clue| clue.key.as_position());
            let cell = at.and_then(|at| self.frame.size.index_of(at));
            Added { condition, cell, span: rule.origin.span }
        });
        Ok(Some(added.collect()))
    }
}

/// A declaration that two models do not have in the same form.
pub(super) fn changed_declaration(a: &Model, b: &Model) -> Option<Span> {
    lacking(a, b).or_else(|| lacking(b, a))
}

/// The first declaration of `model` that `other` does not have in the same form.
fn lacking(model: &Model, other: &Model) -> Option<Span> {
    let differs = |&(at, declaration): &(usize, &crate::model::Declaration)| {
        other.declarations.get(at).is_none_or(|it| it.variables != declaration.variables)
            || (declaration.variables.clone())
                .any(|var| model.variables[var].domain != other.variables[var].domain)
    };
    model.declarations.iter().enumerate().find(differs).map(|(_, declaration)| declaration.span)
}
