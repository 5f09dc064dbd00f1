//! The runs of true values have given lengths.

use super::nfa::Nfa;
use super::scanning::Scanning;
use crate::base::limits;
use crate::constraints::{Call, Reading, Word};
use crate::model::{
    Automaton, Boxed, Constraint, Domains, Form, Setup, SharedConstraint, State, View,
};

pub(crate) const WORD: Word = Word {
    signature: "runs(xs, lengths)",
    doc: "The runs of true in `xs` have these lengths, in order. `[]` and `[0]` mean none.",
    build,
};

/// The scope is the conditions. Each length is positive.
#[derive(Debug)]
pub(crate) struct Runs {
    pub lengths: Vec<usize>,
}

fn build(call: &mut dyn Call) -> Result<SharedConstraint, String> {
    let cells = call.list(0, Reading::Conditions)?;
    limits::LINE_LENGTH.check(cells)?;
    let lengths = call.constant(1)?;
    let items = lengths.items().ok_or_else(|| {
        format!("`lengths` must be a list, such as [3, 1], not {}", lengths.quoted())
    })?;
    limits::LIST_SIZE.check(items.len())?;
    if items.len() == 1 && items.get(0).as_int() == Some(0) {
        return Ok(Runs { lengths: Vec::new() }.into());
    }
    let lengths = items.iter().map(|item| {
        let length = item.as_int().and_then(|n| usize::try_from(n).ok()).filter(|&n| n > 0);
        length.ok_or_else(|| format!("a run's length is at least 1, not {}", item.quoted()))
    });
    Ok(Runs { lengths: lengths.collect::<Result<_, _>>()? }.into())
}

/// A state is how many runs are over, and how long the next is so far.
impl Automaton for Runs {
    fn start(&self) -> State {
        State::from_slice(&[0, 0])
    }

    fn next(&self, state: &State, _place: usize, value: i64) -> Option<State> {
        let (done, so_far) = (state[0], state[1]);
        let length = self.lengths.get(done as usize).map_or(0, |&length| length as i64);
        let next = match (value, so_far) {
            (0, 0) => [done, 0],
            (0, _) if so_far == length => [done + 1, 0],
            (1.., _) if so_far < length => [done, so_far + 1],
            _ => return None,
        };
        Some(State::from_slice(&next))
    }

    fn accepts(&self, state: &State) -> bool {
        self.next(state, 0, 0).is_some_and(|state| state[0] as usize == self.lengths.len())
    }
}

impl Constraint for Runs {
    fn holds(&self, values: &[i64]) -> bool {
        let found = values.split(|&value| value == 0).map(<[i64]>::len).filter(|&len| len > 0);
        found.eq(self.lengths.iter().copied())
    }

    fn form(&self) -> Form<'_> {
        Form::Runs(&self.lengths)
    }

    fn automaton(&self) -> Option<&dyn Automaton> {
        Some(self)
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        // Runs that cannot fit stand for any others that cannot, however long.
        let shaded = self.lengths.iter().fold(0_usize, |sum, &length| sum.saturating_add(length));
        let too_long = [scope.len() + 1];
        let lengths = if shaded > scope.len() { &too_long } else { &self.lengths[..] };
        let takes = [vec![true, false], vec![false, true]];
        let rows = scope.iter().map(|_| &[0, 1][..]);
        Some(Box::new(Scanning::new(&Nfa::of_runs(lengths), &takes, rows, scope, setup)))
    }
}
