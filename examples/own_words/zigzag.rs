use puzlang::extend::*;

pub const WORD: Word = Word {
    signature: "zigzag(xs)",
    doc: "The numbers go up, down, up and so on.",
    build: |call| {
        call.list(0, Reading::Numbers)?;
        Ok(Zigzag.into())
    },
};

#[derive(Debug)]
struct Zigzag;

impl Constraint for Zigzag {
    fn holds(&self, values: &[i64]) -> bool {
        let mut steps = values.windows(2).enumerate();
        steps.all(|(at, pair)| if at % 2 == 0 { pair[0] < pair[1] } else { pair[0] > pair[1] })
    }
}
