use puzlang::extend::*;

pub const WORD: Word = Word {
    signature: "no_repeats(xs)",
    doc: "No value stands twice in `xs`.",
    build: |call| {
        call.list(0, Reading::Codes)?;
        Ok(NoRepeats.into())
    },
};

#[derive(Debug)]
struct NoRepeats;

impl Constraint for NoRepeats {
    fn holds(&self, values: &[i64]) -> bool {
        (0..values.len()).all(|at| !values[..at].contains(&values[at]))
    }

    fn form(&self) -> Form<'_> {
        Form::AllDifferent
    }
}

#[test]
fn the_form_agrees_with_holds() {
    check(NoRepeats, &[1..=3, 1..=3, 2..=4]).unwrap();
}
