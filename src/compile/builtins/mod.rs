//! The built-in functions and constants. Each is documented where it is defined, and knows nothing of spans.

mod area;
mod around;
mod clues;
mod grids;
mod lines;
mod lists;
mod numbers;
mod shapes;
mod sizes;
mod texts;

use std::sync::LazyLock;

use super::compiler::Compiler;
use super::fault::Outcome;
pub(crate) use super::signature::name_in;
use crate::base::Value;

type Run = fn(&mut Compiler, &[Value]) -> Outcome<Value>;

#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    /// A call with named arguments. Optional ones end in `?`, and `...` stands for any number more.
    pub signature: &'static str,
    pub doc: &'static str,
    pub(super) run: Run,
    /// The arguments that `run` wants as constants. An unknown there is tried value by value.
    pub(super) constants: &'static [usize],
    /// Whether its result for an array is kept, since loops tend to ask again.
    pub(super) is_remembered: bool,
}

impl Builtin {
    const fn new(signature: &'static str, doc: &'static str, run: Run) -> Self {
        Self { signature, doc, run, constants: &[], is_remembered: false }
    }

    const fn on_constants(self, constants: &'static [usize]) -> Self {
        Self { constants, ..self }
    }

    const fn remembered(self) -> Self {
        Self { is_remembered: true, ..self }
    }
}

/// The functions by topic, in the order of the reference.
pub(crate) const TOPICS: &[(&str, &[Builtin])] = &[
    ("Numbers and conditions", numbers::ALL),
    ("Texts", texts::ALL),
    ("Lists and arrays", lists::ALL),
    ("Grids", grids::ALL),
    ("Positions around a cell", around::ALL),
    ("Graphs, and lines on a grid", lines::ALL),
    ("Shapes", shapes::ALL),
    ("Checking clues", clues::ALL),
];

pub(super) static BUILTINS: LazyLock<Vec<Builtin>> =
    LazyLock::new(|| TOPICS.iter().flat_map(|(_, all)| all.iter().copied()).collect());

pub(crate) struct Constant {
    pub name: &'static str,
    pub doc: &'static str,
    pub(super) value: fn() -> Value,
}

pub(crate) const CONSTANTS: &[Constant] = &[
    Constant {
        name: "bool",
        doc: "The list `[false, true]`.",
        value: || Value::list([false.into(), true.into()]),
    },
    Constant {
        name: "directions",
        doc: "The four steps: up, left, right and down.",
        value: around::directions,
    },
    Constant {
        name: "tetrominoes",
        doc: "The five shapes of four cells, keyed by letter.",
        value: shapes::tetrominoes,
    },
    Constant {
        name: "pentominoes",
        doc: "The twelve shapes of five cells, keyed by letter.",
        value: shapes::pentominoes,
    },
];
