//! Indices that pick different constants from one list differ. That is how an inverse is written.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Gain;
use crate::constraints::all_different::AllDifferent;
use crate::model::{Flat, Form, Posted, View};

/// The constant that is picked, and the constraint that picks it.
type Picker<'a> = (i64, &'a Posted);

pub(super) fn separate_indices(flat: &mut Flat) -> Gain {
    let mut pickers: IndexMap<(i64, &[View]), Vec<Picker>, FxBuildHasher> = IndexMap::default();
    for posted in &flat.constraints {
        if let (Form::Element { first }, [_, options @ .., result]) =
            (posted.certain_form(), &posted.scope[..])
            && let Some(value) = result.value(flat)
        {
            pickers.entry((first, options)).or_default().push((value, posted));
        }
    }
    let indices = |mut all: Vec<Picker>| {
        all.sort_by_key(|&(value, _)| value);
        all.dedup_by_key(|&mut (value, _)| value);
        (
            all.iter().map(|(_, posted)| posted.scope[0].clone()).collect::<Vec<View>>(),
            all[0].1.rule,
        )
    };
    let found: Vec<(Vec<View>, u32)> =
        pickers.into_values().map(indices).filter(|it| it.0.len() > 2).collect();
    let gain = if found.is_empty() { Gain::Nothing } else { Gain::Great };
    found.into_iter().for_each(|(scope, rule)| flat.post(AllDifferent, scope, rule));
    gain
}
