//! Each item is in exactly one part.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::scorers::Overlap;
use super::{Call, Word};
use crate::base::Value;
use crate::model::{
    Boxed, Cell, Constraint, Domains, Event, Form, Narrowed, Propagator, Reason, Relation, Scorer,
    Setup, SharedConstraint, View,
};

pub(crate) const WORD: Word = Word {
    signature: "exact_cover(parts, items)",
    doc: "Each item is in exactly one part, and no part holds anything else. \
          `parts` are unknowns whose values are lists, or booleans keyed by lists.",
    build,
};

/// The scope has one term for each part: the index of its choice.
#[derive(Debug)]
pub(crate) struct ExactCover {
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

    fn form(&self) -> Form<'_> {
        Form::ExactCover { items: &self.items, parts: &self.parts }
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let mut covering = Covering {
            scope: scope.to_vec(),
            choices: Vec::new(),
            holders: vec![Vec::new(); self.items.len()],
            known: Cell(0),
            left: Cell(0),
        };
        for (part, (choices, view)) in self.parts.iter().zip(scope).enumerate() {
            for (index, held) in choices.iter().enumerate() {
                let (choice, index) = (covering.choices.len() as u32, index as i64);
                if held.as_ref().is_none_or(|held| !held.is_empty()) {
                    setup.track(view, Event::True(Relation::Equal, index), choice);
                    setup.track(view, Event::True(Relation::Unequal, index), choice);
                    held.iter()
                        .flatten()
                        .for_each(|&item| covering.holders[item as usize].push(choice));
                    covering.choices.push(Choice { part, index, held: held.clone() });
                }
            }
            // Only `holds` knows what to make of an index that is no choice.
            let (min, max) = view.bounds(setup.flat);
            if min < 0 || max >= choices.len() as i64 {
                setup.watches.clear();
                return None;
            }
        }
        covering.known = setup.new_cells(vec![0; covering.choices.len().div_ceil(64)]);
        covering.left =
            setup.new_cells(covering.holders.iter().map(|all| all.len() as u64).chain([0]));
        Some(Box::new(covering))
    }

    fn scorer(&self, _bounds: &[(i64, i64)]) -> Option<Box<dyn Scorer>> {
        Some(Box::new(Overlap::new(self)))
    }
}

struct Choice {
    part: usize,
    index: i64,
    held: Option<Box<[u32]>>,
}

/// A chosen part rules out its rivals, and an item's last holder is chosen.
struct Covering {
    scope: Vec<View>,
    choices: Vec<Choice>,
    holders: Vec<Vec<u32>>,
    /// A bit for each choice whose fate has been passed on.
    known: Cell,
    /// How many holders each item has left, and then whether the first run is over.
    left: Cell,
}

impl Covering {
    fn term(&self, choice: u32) -> (&View, i64) {
        let choice = &self.choices[choice as usize];
        (&self.scope[choice.part], choice.index)
    }

    fn choose_last<D: Domains>(&self, d: &mut D, item: usize) -> Narrowed {
        let holders = || self.holders[item].iter().map(|&choice| self.term(choice)).enumerate();
        let last = holders().find(|(_, (view, index))| view.contains(d, *index));
        let why = |_: &D, reason: &mut Reason| {
            let others = holders().filter(|(at, _)| last.is_none_or(|(last, _)| last != *at));
            others.for_each(|(_, (view, index))| reason.unequal(view, index));
        };
        match last {
            Some((_, (view, index))) => view.fix(d, index, why),
            None => Err(d.fail(why)),
        }
    }
}

impl<D: Domains> Propagator<D> for Covering {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        let has_started = self.left.at(self.holders.len());
        if d.cell(has_started) == 0 {
            d.set_cell(has_started, 1);
            for item in (0..self.holders.len()).filter(|&item| self.holders[item].len() < 2) {
                self.choose_last(d, item)?;
            }
        }
        for &choice in changed {
            let (view, index) = self.term(choice);
            let Some(held) = &self.choices[choice as usize].held else {
                view.remove(d, index, |_, _| {})?;
                continue;
            };
            let (known, bit) = (self.known.at(choice as usize / 64), 1 << (choice % 64));
            let is_chosen = view.value(d) == Some(index);
            if d.cell(known) & bit != 0 || !is_chosen && view.contains(d, index) {
                continue;
            }
            d.set_cell(known, d.cell(known) | bit);
            for item in held.iter().map(|&item| item as usize) {
                if is_chosen {
                    for &rival in self.holders[item].iter().filter(|&&rival| rival != choice) {
                        let (other, its_index) = self.term(rival);
                        other.remove(d, its_index, |_, reason| reason.equal(view, index))?;
                    }
                } else {
                    let left = d.cell(self.left.at(item)) - 1;
                    d.set_cell(self.left.at(item), left);
                    if left < 2 {
                        self.choose_last(d, item)?;
                    }
                }
            }
        }
        Ok(())
    }
}
