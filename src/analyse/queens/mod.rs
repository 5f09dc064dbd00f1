//! Recognises the queens problem, however it was written.
//!
//! The variables suggest a board ([`layout`]): one to a row, or a boolean to a square. Each rule
//! is then read for what it says about squares ([`reading`]): that some are blocked, that two
//! clash, or that a line needs a queen. The model is the queens problem if every rule says only
//! what queens obey, and the rules together leave nothing out ([`evidence`]).

mod evidence;
mod layout;
mod reading;
mod squares;

use self::layout::Layout;
use crate::model::Model;

/// A model whose solutions are the ways to put `n` queens on the open squares of an `n` by `n` board.
#[derive(Clone, Debug)]
pub struct QueensBoard {
    layout: Layout,
    open: Vec<u64>,
}

impl QueensBoard {
    pub fn recognise(model: &Model) -> Option<Self> {
        if model.objective.is_some() || model.slot.is_some() || model.has_helpers() {
            return None;
        }
        let layout = Layout::of(model)?;
        let open = reading::read_rules(model, &layout)?.open_squares()?;
        Some(Self { layout, open })
    }

    /// For each row, a bit for each column that its queen may take.
    pub fn open(&self) -> &[u64] {
        &self.open
    }

    /// Sets `assignment` to the model's codes for queens in these columns, one for each row.
    pub fn assign(&self, columns: &[u8], assignment: &mut Vec<i64>) {
        self.layout.assign(columns, assignment);
    }
}
