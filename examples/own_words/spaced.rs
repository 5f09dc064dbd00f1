use puzlang::extend::*;

pub const WORD: Word = Word {
    signature: "spaced(xs, gap)",
    doc: "Each of `xs` is at least `gap` away from the next.",
    build: |call| {
        call.list(0, Reading::Numbers)?;
        let gap = call.constant(1)?.as_int().ok_or("the gap must be a number")?;
        Ok(Spaced { gap: gap.max(0).unsigned_abs() }.into())
    },
};

#[derive(Debug)]
struct Spaced {
    gap: u64,
}

impl Constraint for Spaced {
    fn holds(&self, values: &[i64]) -> bool {
        values.windows(2).all(|pair| pair[0].abs_diff(pair[1]) >= self.gap)
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        setup.watch_all(scope, Event::Fixed);
        Some(Box::new(KeepApart { gap: self.gap, scope: scope.to_vec() }))
    }

    fn symmetries(&self, arity: usize) -> Option<Vec<Symmetry>> {
        let backwards = Symmetry::Reorder((0..arity).rev().collect());
        let upside_down = Symmetry::Reflect((0..arity).collect());
        Some(vec![backwards, upside_down])
    }
}

/// Once a term is fixed, its neighbours lose the values that are too near it.
struct KeepApart {
    gap: u64,
    scope: Vec<View>,
}

impl<D: Domains> Propagator<D> for KeepApart {
    fn propagate(&mut self, d: &mut D, _changed: &[u32]) -> Narrowed {
        for pair in self.scope.windows(2) {
            for (fixed, other) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
                let Some(value) = fixed.value(d) else { continue };
                let is_far = |own: i64| own.abs_diff(value) >= self.gap;
                other.retain(d, is_far, |_, _, reason| reason.equal(fixed, value))?;
            }
        }
        Ok(())
    }
}

#[test]
fn the_propagator_and_its_reasons_agree_with_holds() {
    check(Spaced { gap: 2 }, &[1..=4, 1..=4, 2..=5]).unwrap();
}

#[test]
fn the_propagator_waits_for_a_fixed_term() {
    assert_eq!(strength(Spaced { gap: 2 }, &[1..=4, 1..=4, 2..=5]), Ok(Strength::Weaker));
}
