//! A puzzle's files, parsed, with every name bound to its declaration.

mod load;
mod resolve;
mod scope;
mod settings;

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Diagnostic, Sources, Span, Value};
use crate::constraints::Word;
use crate::data::DataError;
use crate::syntax::ast::{
    self, Def, Expression, ExpressionKind, Identifier, ParamKind, Pattern, Statement,
};
pub(crate) use load::{RULE_SETS, rule_set};
use rustc_hash::{FxHashMap, FxHashSet};

/// Everything about a puzzle that does not depend on its params. A batch shares one.
#[derive(Debug, Default)]
pub struct Program {
    pub(super) sources: Sources,
    /// Each stands after the files that it uses, so the puzzle's own is last.
    pub(super) files: Vec<File>,
    /// By identifier number.
    pub(super) bindings: Vec<Binding>,
    pub(super) slots: Vec<Slot>,
    pub(super) defs: Vec<Function>,
    pub(super) params: Vec<Param>,
    /// The file that the `use` statement at each span loads.
    pub(super) uses: FxHashMap<Span, usize>,
    /// For a comprehension, by the span of its item, the outer local slots that all but its first
    /// source read. One that calls a local `def` has no entry.
    pub(super) outer_reads: FxHashMap<Span, Vec<usize>>,
    /// Each loop outside the bundled files, by its first source: its whole header, and what that relies on.
    pub(super) loops: FxHashMap<Span, (Span, Reliance)>,
    /// The ranges outside the bundled files that data cannot excuse for running backwards: `2..0`
    /// and `n..1`, but not `2..n`.
    pub(super) watched_ranges: FxHashSet<Span>,
    pub(super) words: Vec<Word>,
    /// Every enum's members, by spelling.
    pub(super) names: FxHashMap<Box<str>, Value>,
}

#[derive(Debug)]
pub(super) struct File {
    pub statements: Arc<[Statement]>,
    pub is_bundled: bool,
    pub uses: Vec<usize>,
    /// The longest chain of `use`s that leads to it.
    pub depth: usize,
}

/// What an identifier means.
#[derive(Clone, Debug, Default)]
pub(super) enum Binding {
    #[default]
    Unbound,
    Slot(usize),
    Constant(Value),
    Def(usize),
    Builtin(usize),
    Word(usize),
}

/// The place of a declared name's value. A call saves and restores the slots of its `def`.
#[derive(Debug)]
pub(super) struct Slot {
    pub span: Span,
    pub kind: SlotKind,
    /// How many identifiers read it.
    pub readers: usize,
    pub reliance: Reliance,
}

/// What a value may depend on, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reliance {
    /// The text of the rules alone.
    Text,
    /// Params that are integers.
    Size,
    /// Other params, drawings, lists left empty, and whatever goes into or comes out of a `def`.
    Data,
}

#[derive(Debug)]
pub(super) enum SlotKind {
    /// Declared in a block, a loop or a `def`.
    Local,
    Var,
    /// These two are worked out when first needed, since `n = …` may read them from further up.
    Param(usize),
    Let(Arc<(Pattern, Expression)>),
}

#[derive(Debug)]
pub(super) struct Function {
    pub def: Arc<Def>,
    pub slots: Range<usize>,
    pub is_recursive: bool,
}

/// A param, and the expressions that may set it.
#[derive(Debug)]
pub struct Param {
    pub(super) declared: Arc<ast::Param>,
    pub(super) slot: usize,
    /// From `-D`.
    pub(super) define: Option<Expression>,
    /// The outermost `n = …` line.
    pub(super) setting: Option<Arc<Expression>>,
}

impl Param {
    pub fn name(&self) -> &str {
        &self.declared.name.text
    }

    /// Its declared type, or the one that its default plainly has.
    pub fn kind(&self) -> Option<ParamKind> {
        self.declared.kind.or_else(|| match &self.declared.default.as_ref()?.kind {
            ExpressionKind::Drawing(_) => Some(ParamKind::Grid),
            ExpressionKind::List(_) => Some(ParamKind::List),
            ExpressionKind::Call(name, _) if &*name.text == "graph" => Some(ParamKind::Graph),
            ExpressionKind::Literal(value) if value.as_text().is_some() => Some(ParamKind::Text),
            _ => None,
        })
    }

    /// Whether `-D` set it from an expression.
    pub fn is_defined(&self) -> bool {
        self.define.is_some()
    }

    /// Whether the files give it a value, as a default or in a line of its own.
    pub fn is_written(&self) -> bool {
        self.setting.is_some() || self.declared.default.is_some()
    }
}

impl Program {
    /// In order of declaration, those of used files first.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Which of [`Self::params`] has this name.
    pub fn param_named(&self, name: &str) -> Result<usize, Diagnostic> {
        self.params.iter().position(|param| param.name() == name).ok_or_else(|| {
            let names: Vec<&str> = self.params.iter().map(Param::name).collect();
            let known = match names.is_empty() {
                true => "it has no params".to_owned(),
                false => format!("its params are `{}`", names.join("`, `")),
            };
            Diagnostic::error(format!("the puzzle has no param `{name}`"))
                .suggest(name, names)
                .note(known)
        })
    }

    /// An error in a param's data. If a grid has another size and params set the size, it says how to give them.
    pub fn explain(&self, error: DataError, param: &Param) -> Diagnostic {
        let setter = |side: &Expression, found: usize| {
            let ExpressionKind::Name(name) = &side.kind else { return None };
            let Binding::Slot(slot) = *self.binding(name) else { return None };
            matches!(self.slots[slot].kind, SlotKind::Param(_)).then(|| (name.text.clone(), found))
        };
        let settings =
            error.seems.zip(param.declared.size.as_ref()).and_then(|(seems, [height, width])| {
                Some([setter(height, seems.height)?, setter(width, seems.width)?])
            });
        match settings {
            Some([(a, height), (b, width)]) if a != b => {
                error.diagnostic.help(format!("run with `-D {a}={height} -D {b}={width}`"))
            }
            Some([(name, height), (_, width)]) if height == width => {
                error.diagnostic.help(format!(
                    "run with `-D {name}={height}`, or write `{name} = {height}` in the puzzle"
                ))
            }
            _ => error.diagnostic,
        }
    }

    pub(super) fn binding(&self, name: &Identifier) -> &Binding {
        &self.bindings[name.number as usize]
    }
}
