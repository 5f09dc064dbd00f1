//! Checks what a constraint says of itself: its form, symmetries, relaxation and automaton.

use super::{Counterexample, Fault, each_assignment};
use crate::constraints::standard::standard;
use crate::model::{Atom, Flat, Inequality, SharedConstraint, Snapshot, Symmetry};

pub(super) fn run(
    constraint: &SharedConstraint,
    flat: &Flat,
    arity: usize,
) -> Result<(), Counterexample> {
    let wrong = |fault: Fault, message: String| Err(Counterexample { fault, message });
    let bounds: Vec<(i64, i64)> =
        flat.vars().take(arity).map(|it| (flat.min(it), flat.max(it))).collect();
    let (form, relaxation) = (constraint.form(), constraint.relaxation(&bounds));
    let (standard, symmetries) = (standard(form), constraint.symmetries(arity).unwrap_or_default());
    if let Some(proper) = standard.as_ref().map(|it| it.form()).filter(|&proper| proper != form) {
        return wrong(Fault::WrongForm, format!("the form {form:?} must be written {proper:?}"));
    }
    if let Some(symmetry) = symmetries.iter().find(|symmetry| !symmetry.fits(arity)) {
        return wrong(
            Fault::WrongSymmetry,
            format!("{symmetry:?} must list each of the {arity} places once"),
        );
    }
    each_assignment(flat, |codes| {
        let values = &codes[..arity];
        let holds = constraint.holds(values);
        let but = |what: String| format!("for {values:?}, `holds` is {holds} but {what}");
        if standard.as_ref().is_some_and(|standard| standard.holds(values) != holds) {
            return wrong(Fault::WrongForm, but(format!("the form {form:?} says otherwise")));
        }
        if constraint.automaton().is_some_and(|automaton| automaton.run(values) != holds) {
            return wrong(Fault::WrongAutomaton, but("the automaton says otherwise".into()));
        }
        if let Some(row) = relaxation.iter().find(|row| holds && !is_met(row, values)) {
            return wrong(Fault::WrongRelaxation, but(format!("that breaks {row:?}")));
        }
        for symmetry in &symmetries {
            if let Some(image) =
                images(symmetry, values).iter().find(|it| constraint.holds(it) != holds)
            {
                return wrong(
                    Fault::WrongSymmetry,
                    but(format!("not for {image:?}, its image under {symmetry:?}")),
                );
            }
        }
        Ok(())
    })
}

fn is_met(row: &Inequality, values: &[i64]) -> bool {
    let term = |&(scale, atom): &(i64, Atom)| {
        i128::from(scale)
            * match atom {
                Atom::Value(place) => i128::from(values[place]),
                Atom::Is(place, value) => i128::from(values[place] == value),
            }
    };
    row.terms.iter().map(term).sum::<i128>() <= row.most.into()
}

/// Enough of the images of some values to generate all of them.
fn images(symmetry: &Symmetry, values: &[i64]) -> Vec<Vec<i64>> {
    let reordered = |order: &[usize]| order.iter().map(|&from| values[from]).collect::<Vec<i64>>();
    let mapped =
        |values: &[i64], map: &dyn Fn(i64) -> i64| values.iter().map(|&it| map(it)).collect();
    match symmetry {
        Symmetry::Reorder(order) => vec![reordered(order)],
        Symmetry::Shift => vec![mapped(values, &|value| value.wrapping_add(1))],
        Symmetry::Reflect(order) => [0_i64, 1]
            .map(|from| mapped(&reordered(order), &|value| from.wrapping_sub(value)))
            .into(),
        Symmetry::AnyOrder => {
            let swapped = |at: usize| {
                [&values[..at - 1], &[values[at], values[at - 1]], &values[at + 1..]].concat()
            };
            (1..values.len()).map(swapped).collect()
        }
        Symmetry::AnyRenaming => {
            let swapped = |a: i64, b: i64| {
                mapped(values, &|it| {
                    if it == a {
                        b
                    } else if it == b {
                        a
                    } else {
                        it
                    }
                })
            };
            values.iter().map(|&value| swapped(value, value.wrapping_add(1))).collect()
        }
    }
}
