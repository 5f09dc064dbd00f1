//! A list matches a regular expression over values.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::nfa::Nfa;
use super::pattern::{self, Atom, Class};
use super::scanning::Scanning;
use crate::base::{Value, limits};
use crate::constraints::{Call, Word};
use crate::model::{Automaton, Boxed, Constraint, Domains, Setup, SharedConstraint, State, View};

pub(crate) const WORD: Word = Word {
    signature: "matches(xs, pattern)",
    doc: "All of `xs` matches a regular expression over values, such as \"1 2* [3-5]+\". \
          Spaces separate values: integers, names and texts, with quotes around one like '#'. \
          `.` is any value, `[1 3-5]` one of some, and `[^1]` any other. `|` gives a choice, \
          `( )` a group, and `*`, `+`, `?`, `{3}`, `{2,}` and `{2,5}` a repeat.",
    build: |call| {
        let pattern = call.constant(1)?;
        let pattern = pattern.as_text().ok_or("the pattern must be a text")?;
        build(call, pattern)
    },
};

/// The scope has the index of each item's choice.
#[derive(Debug)]
pub(crate) struct Matches {
    nfa: Nfa,
    /// For each item and choice, its row of `takes`.
    rows: Vec<Vec<u32>>,
    /// For each value, whether each class takes it.
    takes: Vec<Vec<bool>>,
}

fn build(call: &mut dyn Call, pattern: &str) -> Result<SharedConstraint, String> {
    Ok(Matches::new(pattern, call.choices(0)?)?.into())
}

impl Matches {
    pub(crate) fn new(pattern: &str, choices: Vec<Vec<Option<Value>>>) -> Result<Self, String> {
        let (pattern, classes) = pattern::parse(pattern)?;
        let nfa = Nfa::new(&pattern)?;
        limits::MODEL_SIZE.check(nfa.states().saturating_mul(choices.len()))?;
        let mut values: IndexSet<Option<Value>, FxBuildHasher> = IndexSet::default();
        let rows: Vec<Vec<u32>> = choices
            .into_iter()
            .map(|item| item.into_iter().map(|value| values.insert_full(value).0 as u32).collect())
            .collect();
        let atoms: usize = classes.iter().map(|class| 1 + class.atoms.len()).sum();
        limits::MODEL_SIZE.check(atoms.max(nfa.states()).saturating_mul(values.len()))?;
        if rows.iter().any(|item| item.len() > 1) {
            check_spelling(&classes, &values.iter().flatten().collect::<Vec<_>>())?;
        }
        let takes = |value: &Option<Value>| {
            classes.iter().map(|class| value.as_ref().is_some_and(|v| class.takes(v))).collect()
        };
        let takes = values.iter().map(takes).collect();
        Ok(Self { nfa, rows, takes })
    }
}

/// A misspelt name, or values run together, would quietly match nothing.
fn check_spelling(classes: &[Class], values: &[&Value]) -> Result<(), String> {
    let is_value = |atom: &Atom| values.iter().any(|value| atom.takes(value));
    for atom in classes.iter().flat_map(|class| &class.atoms).filter(|atom| !is_value(atom)) {
        let digit = |c: char| c.to_digit(10).map(|d| Atom::Numbers(d.into()..=d.into()));
        let word = match atom {
            Atom::Word(word) => word.clone(),
            Atom::Numbers(range) if range.start() == range.end() => {
                let digits = range.start().to_string();
                if !digits.chars().all(|c| digit(c).is_some_and(|digit| is_value(&digit))) {
                    continue;
                }
                digits
            }
            _ => continue,
        };
        return Err(format!(
            "the pattern has `{word}`, which no item can be (spaces separate its values)"
        ));
    }
    Ok(())
}

/// The subset construction: a state lists the states that the pattern's own automaton may be in.
impl Automaton for Matches {
    fn start(&self) -> State {
        State::from_slice(&[0])
    }

    fn next(&self, states: &State, place: usize, choice: i64) -> Option<State> {
        let takes = &self.takes[*self.rows[place].get(choice as usize)? as usize];
        let next = states.iter().flat_map(|&state| &self.nfa.next[state as usize]);
        let next = next.filter(|&&to| takes[self.nfa.class[to as usize]]);
        let mut states: State = next.map(|&to| to.into()).collect();
        states.sort_unstable();
        states.dedup();
        Some(states).filter(|states| !states.is_empty())
    }

    fn accepts(&self, states: &State) -> bool {
        self.nfa.accepting.iter().any(|&state| states.binary_search(&state.into()).is_ok())
    }
}

impl Constraint for Matches {
    fn holds(&self, values: &[i64]) -> bool {
        self.run(values)
    }

    fn automaton(&self) -> Option<&dyn Automaton> {
        Some(self)
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        let rows = self.rows.iter().map(Vec::as_slice);
        Some(Box::new(Scanning::new(&self.nfa, &self.takes, rows, scope, setup)))
    }
}
