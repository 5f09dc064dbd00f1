//! Random puzzles, each as text and as a function that says what the text means.
//!
//! The meaning is worked out here from the language reference, with none of the compiler's code.

mod conditions;
mod graphs;
mod numbers;
mod regions;
mod sequences;

use std::rc::Rc;

use rand::{RngExt, SeedableRng};

type Meaning<T> = Rc<dyn Fn(&[i64]) -> T>;

/// Some text, and its value for each assignment.
#[derive(Clone)]
pub struct Phrase<T> {
    pub text: String,
    pub value: Meaning<T>,
}

/// `None` is undefined.
pub type Number = Phrase<Option<i64>>;
pub type Condition = Phrase<bool>;

fn phrase<T>(text: String, value: impl Fn(&[i64]) -> T + 'static) -> Phrase<T> {
    Phrase { text, value: Rc::new(value) }
}

fn constant(value: i64) -> Number {
    phrase(format!("({value})"), move |_| Some(value))
}

fn texts<T>(all: &[Phrase<T>]) -> String {
    all.iter().map(|one| one.text.as_str()).collect::<Vec<_>>().join(", ")
}

fn values(all: &[Number], at: &[i64]) -> Option<Vec<i64>> {
    all.iter().map(|one| (one.value)(at)).collect()
}

fn differ(all: &[i64]) -> bool {
    (0..all.len()).all(|at| !all[..at].contains(&all[at]))
}

/// Whether following `next` from 0 visits every index, and comes back.
fn is_tour(next: &[i64]) -> bool {
    let step = |&at: &i64| next.get(usize::try_from(at).ok()?).copied();
    let tour: Vec<_> = std::iter::successors(Some(0), step).take(next.len() + 1).collect();
    tour.len() > next.len() && tour[next.len()] == 0 && differ(&tour[1..])
}

const WORDS: [&str; 5] = ["ab", "b", "cab", "ba", "abc"];
const SETS: [&[i64]; 5] = [&[0, 1], &[], &[1, 2, 3], &[2], &[0, 3]];
const SEQUENCES: [&[i64]; 4] = [&[2, 0], &[1], &[3, 3, 1], &[0, 2]];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Truth,
    /// An index into `WORDS`, `SETS` or `SEQUENCES`.
    Word,
    Set,
    Sequence,
}

pub struct Variable {
    pub kind: Kind,
    pub domain: Vec<i64>,
    pub is_helper: bool,
}

pub struct Sample {
    pub text: String,
    pub variables: Vec<Variable>,
    pub rules: Vec<Condition>,
    /// Whether to maximize, and what.
    pub objective: Option<(bool, Number)>,
}

struct Generator {
    random: rand_pcg::Pcg64,
    variables: Vec<Variable>,
    /// The declarations so far.
    text: String,
}

/// A few single unknowns, under rules of arithmetic, logic and lists.
pub fn sample(seed: u64) -> Sample {
    let mut generator = Generator::new(seed);
    for index in 0..generator.between(2, 6) {
        let line = generator.declare(index as usize);
        generator.text += &line;
    }
    let depth = generator.between(1, 3) as u32;
    let rules: Vec<_> = (0..generator.between(1, 4)).map(|_| generator.rule(depth)).collect();
    let objective = (generator.between(0, 4) == 0).then(|| (generator.flip(), generator.number(2)));
    generator.finish(rules, objective)
}

/// An array of unknowns, under constraints on graphs, regions or sequences.
pub fn structured(seed: u64) -> Sample {
    let mut generator = Generator::new(seed);
    let (terms, constraints) = match seed % 6 {
        0 => generator.on_nodes(),
        1 => generator.on_edges(),
        2 => generator.on_successors(),
        3 => generator.on_regions(),
        4 => generator.on_runs(),
        _ => generator.on_patterns(),
    };
    let mut rules: Vec<_> =
        constraints.into_iter().map(|it| generator.in_context(it, &terms)).collect();
    rules.extend(generator.several(0, 2, |this| this.side_rule(&terms)));
    let objective =
        (generator.between(0, 4) == 0).then(|| (generator.flip(), generator.weighted(&terms)));
    generator.finish(rules, objective)
}

/// A grid `x` of this size with values from 1 to 3, under a few rules.
pub fn grid(seed: u64, height: usize, width: usize) -> Sample {
    let mut generator = Generator::new(seed);
    let cells = generator.grid_of(height, width, 1, 3);
    let mut rules = generator.several(0, 2, |this| this.side_rule(&cells));
    let extra = if generator.flip() {
        generator.region_rule(&cells, width)
    } else {
        generator.matching(&cells)
    };
    rules.push(generator.in_context(extra, &cells));
    generator.finish(rules, None)
}

/// Some terms that other rules may speak of, and the constraints on them.
type Structure = (Vec<Number>, Vec<Condition>);

impl Generator {
    fn new(seed: u64) -> Self {
        Self {
            random: SeedableRng::seed_from_u64(seed),
            variables: Vec::new(),
            text: String::new(),
        }
    }

    fn finish(self, rules: Vec<Condition>, objective: Option<(bool, Number)>) -> Sample {
        let mut text = self.text;
        rules.iter().for_each(|rule| text += &format!("{}\n", rule.text));
        if let Some((maximize, value)) = &objective {
            text +=
                &format!("{} {}\n", if *maximize { "maximize" } else { "minimize" }, value.text);
        }
        Sample { text, variables: self.variables, rules, objective }
    }

    /// Adds a variable that the text declares, and gives its value.
    fn add(&mut self, written: String, kind: Kind, domain: Vec<i64>) -> Number {
        let var = self.variables.len();
        self.variables.push(Variable { kind, domain, is_helper: false });
        phrase(written, move |at| Some(at[var]))
    }

    fn grid_of(&mut self, height: usize, width: usize, min: i64, max: i64) -> Vec<Number> {
        self.text += &format!("var x[{height}, {width}] in {min}..{max}\n");
        let name = |cell: usize| format!("x[{}, {}]", cell / width, cell % width);
        (0..height * width)
            .map(|cell| self.add(name(cell), Kind::Number, (min..=max).collect()))
            .collect()
    }

    /// Declares the booleans `on`, with these keys, which the text `listed` gives.
    fn booleans(&mut self, listed: &str, keys: &[String]) -> Vec<Number> {
        self.text += &format!("var on[{listed}] in bool\n");
        keys.iter().map(|key| self.add(format!("on[{key}]"), Kind::Truth, vec![0, 1])).collect()
    }

    /// A constraint as a line, negated, or tied to something else.
    fn in_context(&mut self, constraint: Condition, terms: &[Number]) -> Condition {
        let (other, holds) = (self.side_rule(terms), constraint.value.clone());
        let [own, beside] = [&constraint.text, &other.text];
        match self.between(0, 7) {
            0 => phrase(format!("not ({own})"), move |at| !holds(at)),
            1 => phrase(format!("({own}) or {beside}"), move |at| holds(at) || (other.value)(at)),
            2 => phrase(format!("({own}) <-> {beside}"), move |at| holds(at) == (other.value)(at)),
            _ => constraint,
        }
    }

    fn side_rule(&mut self, terms: &[Number]) -> Condition {
        let (a, b) = match self.between(0, 2) {
            0 => (self.one_of(terms), self.one_of(terms)),
            1 => (self.one_of(terms), constant(1)),
            _ => (self.weighted(terms), constant(self.between(1, terms.len() as i64))),
        };
        self.comparison(a, b)
    }

    fn weighted(&mut self, terms: &[Number]) -> Number {
        let (least, most) = if self.flip() { (1, 1) } else { (-1, 2) };
        let parts: Vec<_> =
            terms.iter().map(|term| (self.between(least, most), term.clone())).collect();
        let written: Vec<_> =
            parts.iter().map(|(weight, term)| format!("{weight} * {}", term.text)).collect();
        phrase(format!("({})", written.join(" + ")), move |at| {
            parts.iter().map(|(weight, term)| Some(weight * (term.value)(at)?)).sum()
        })
    }

    fn below(&mut self, count: usize) -> usize {
        self.between(0, count as i64 - 1) as usize
    }

    fn one_of<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())].clone()
    }

    fn between(&mut self, min: i64, max: i64) -> i64 {
        self.random.random_range(min..=max)
    }

    fn flip(&mut self) -> bool {
        self.between(0, 1) == 1
    }

    fn several<T>(&mut self, min: i64, max: i64, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.between(min, max)).map(|_| make(self)).collect()
    }

    fn declare(&mut self, index: usize) -> String {
        let all = |count: usize| (0..count as i64).collect::<Vec<_>>();
        let (kind, domain, written) = match self.between(if index == 0 { 5 } else { 0 }, 13) {
            0..=1 => (Kind::Truth, all(2), "bool".to_owned()),
            2 => (Kind::Word, all(WORDS.len()), format!("{WORDS:?}")),
            3 => (Kind::Set, all(SETS.len()), format!("{SETS:?}")),
            4 => (Kind::Sequence, all(SEQUENCES.len()), format!("{SEQUENCES:?}")),
            5..=6 => {
                let mut listed = self.several(1, 4, |this| {
                    [-70, -2, 0, 1, 2, 3, 5, 64, 200][this.between(0, 8) as usize]
                });
                let written = format!("{listed:?}");
                listed = (0..listed.len())
                    .filter(|&at| !listed[..at].contains(&listed[at]))
                    .map(|at| listed[at])
                    .collect();
                (Kind::Number, listed, written)
            }
            _ => {
                let min = self.between(-2, 1);
                let max = min + self.between(1, 4);
                (Kind::Number, (min..=max).collect(), format!("{min}..{max}"))
            }
        };
        let is_helper = self.between(0, 6) == 0;
        self.variables.push(Variable { kind, domain, is_helper });
        format!("{} v{index} in {written}\n", if is_helper { "helper" } else { "var" })
    }

    fn pick(&mut self, kind: Kind) -> Option<usize> {
        let fitting: Vec<_> =
            (0..self.variables.len()).filter(|&at| self.variables[at].kind == kind).collect();
        (!fitting.is_empty()).then(|| fitting[self.between(0, fitting.len() as i64 - 1) as usize])
    }
}
