//! Where a rule came from, in the author's terms.

use std::sync::Arc;

use crate::base::{Span, Value};

/// The calls, loops and labels in force, innermost first. Rules from one place share it.
#[derive(Clone, Debug, Default)]
pub struct Context(Option<Arc<Frame>>);

#[derive(Debug)]
pub(super) struct Frame {
    pub step: Step,
    outer: Context,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// A call of a `def`, at this span.
    Call(Span),
    /// A loop gave the pattern at this span a value.
    Binding(Span, Value),
    /// The text of a `rule`.
    Label(Value),
}

impl Context {
    pub fn then(&self, step: Step) -> Context {
        Context(Some(Arc::new(Frame { step, outer: self.clone() })))
    }

    /// The steps, innermost first.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        std::iter::successors(self.0.as_deref(), |frame| frame.outer.0.as_deref())
            .map(|frame| &frame.step)
    }
}

impl Drop for Frame {
    /// Unlinks in a loop, since deep recursion in a puzzle makes a long chain.
    fn drop(&mut self) {
        let mut outer = self.outer.0.take();
        while let Some(mut frame) = outer.and_then(Arc::into_inner) {
            outer = frame.outer.0.take();
        }
    }
}

/// One clue of a `given`.
#[derive(Clone, Debug)]
pub struct Clue {
    pub key: Value,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub span: Span,
    pub context: Context,
    pub clue: Option<Box<Clue>>,
}

impl Origin {
    /// The text of the innermost `rule` around it.
    pub fn label(&self) -> Option<&str> {
        self.context.steps().find_map(|step| match step {
            Step::Label(text) => text.as_text(),
            _ => None,
        })
    }
}
