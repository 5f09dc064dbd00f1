//! Each item is in exactly one part.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Call, Word};
use crate::base::Value;
use crate::model::{Constraint, SharedConstraint};

pub const WORD: Word = Word {
    signature: "exact_cover(parts, items)",
    doc: "Each item is in exactly one part, and no part holds anything else. \
          `parts` are unknowns whose values are lists, or booleans keyed by lists.",
    build,
};

/// The scope has one term for each part: the index of its choice.
#[derive(Debug)]
pub struct ExactCover {
    pub items: Vec<Value>,
    /// For each part and choice, the indices of its items in increasing order, or `None` if it
    /// holds something else. A boolean's choices are nothing, and its key.
    pub parts: Vec<Vec<Option<Box<[u32]>>>>,
}

fn build(call: &mut dyn Call) -> Result<SharedConstraint, String> {
    let items = call.constant(1)?;
    let items = items.items().ok_or("`items` must be a list")?;
    crate::base::limits::LIST_SIZE.check(items.len())?;
    let items: IndexSet<Value, FxBuildHasher> = items.iter().collect();
    let covered = |choice: &Value, key: &Value| -> Result<Option<Box<[u32]>>, String> {
        let part = match choice.as_bool() {
            Some(false) => return Ok(Some(Box::default())),
            Some(true) => key,
            None => choice,
        };
        let held = part
            .items()
            .ok_or_else(|| format!("a part is a list of items, not {}", part.quoted()))?;
        let indices = held.iter().map(|item| Some(items.get_index_of(&item)? as u32));
        Ok(indices.collect::<Option<Vec<u32>>>().map(|mut indices| {
            indices.sort_unstable();
            indices.dedup();
            indices.into()
        }))
    };
    let mut parts = Vec::new();
    for (choices, key) in call.choices(0)?.iter().zip(call.keys(0)?) {
        let choices =
            choices.iter().map(|choice| choice.as_ref().map_or(Ok(None), |c| covered(c, &key)));
        parts.push(choices.collect::<Result<_, _>>()?);
    }
    Ok(ExactCover { items: items.into_iter().collect(), parts }.into())
}

impl Constraint for ExactCover {
    fn holds(&self, values: &[i64]) -> bool {
        let mut covers = vec![0_u32; self.items.len()];
        for (choices, &choice) in self.parts.iter().zip(values) {
            let Some(Some(held)) = choices.get(choice as usize) else { return false };
            held.iter().for_each(|&item| covers[item as usize] += 1);
        }
        covers.iter().all(|&count| count == 1)
    }
}
