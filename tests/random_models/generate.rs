//! Random puzzles, each as text and as a function that says what the text means.
//!
//! The meaning is worked out here from the language reference, with none of the compiler's code.

use std::rc::Rc;

use rand::{RngExt, SeedableRng};

type Meaning<T> = Rc<dyn Fn(&[i64]) -> T>;

/// An operator as it is written, and what it does.
type Operator<T> = (&'static str, fn(T, T) -> bool);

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

fn texts<T>(all: &[Phrase<T>]) -> String {
    all.iter().map(|one| one.text.as_str()).collect::<Vec<_>>().join(", ")
}

fn values(all: &[Number], at: &[i64]) -> Option<Vec<i64>> {
    all.iter().map(|one| (one.value)(at)).collect()
}

fn floor_div(a: i64, b: i64) -> i64 {
    (a as f64 / b as f64).floor() as i64
}

fn differ(all: &[i64]) -> bool {
    (0..all.len()).all(|at| !all[..at].contains(&all[at]))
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
}

pub fn sample(seed: u64) -> Sample {
    let mut generator =
        Generator { random: SeedableRng::seed_from_u64(seed), variables: Vec::new() };
    let mut text = String::new();
    for index in 0..generator.between(2, 6) {
        text += &generator.declare(index as usize);
    }
    let depth = generator.between(1, 3) as u32;
    let rules: Vec<_> = (0..generator.between(1, 4)).map(|_| generator.rule(depth)).collect();
    rules.iter().for_each(|rule| text += &format!("{}\n", rule.text));
    let objective = (generator.between(0, 4) == 0).then(|| (generator.flip(), generator.number(2)));
    if let Some((maximize, value)) = &objective {
        text += &format!("{} {}\n", if *maximize { "maximize" } else { "minimize" }, value.text);
    }
    Sample { text, variables: generator.variables, rules, objective }
}

impl Generator {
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

    fn variable(&mut self) -> Number {
        let var = self.pick(Kind::Number).unwrap();
        phrase(format!("v{var}"), move |at| Some(at[var]))
    }

    fn constant(&mut self) -> Number {
        let value = self.between(-2, 4);
        phrase(format!("({value})"), move |_| Some(value))
    }

    /// A number that depends on a variable, so that being undefined is no error.
    fn unknown(&mut self, depth: u32) -> Number {
        let var = self.variable();
        if depth == 0 || self.flip() {
            return var;
        }
        let other = self.number(depth - 1);
        phrase(format!("({} + {})", var.text, other.text), move |at| {
            Some((var.value)(at)? + (other.value)(at)?)
        })
    }

    /// An open list: its text, and its members if all of them are defined.
    fn list(&mut self, depth: u32) -> Phrase<Option<Vec<i64>>> {
        for (kind, table) in [(Kind::Set, &SETS[..]), (Kind::Sequence, &SEQUENCES[..])] {
            if let Some(var) = self.pick(kind).filter(|_| self.flip()) {
                return phrase(format!("v{var}"), move |at| Some(table[at[var] as usize].to_vec()));
            }
        }
        let items = self.several(1, 4, |this| this.number(depth));
        let (bound, listed) = (self.variable(), texts(&items));
        let passes = {
            let bound = bound.clone();
            move |item: &Number, at: &[i64]| {
                (item.value)(at).filter(|&item| Some(item) <= (bound.value)(at))
            }
        };
        match self.between(0, 3) {
            0 => phrase(format!("[k for k in [{listed}] where k <= {}]", bound.text), move |at| {
                Some(items.iter().filter_map(|item| passes(item, at)).collect())
            }),
            1 => phrase(format!("[k for k in [{listed}] while k <= {}]", bound.text), move |at| {
                Some(items.iter().map_while(|item| passes(item, at)).collect())
            }),
            2 => phrase(format!("(0..min({}, 3))", bound.text), move |at| {
                Some((0..=(bound.value)(at)?.min(3)).collect())
            }),
            _ => phrase(format!("[{listed}]"), move |at| values(&items, at)),
        }
    }

    pub fn number(&mut self, depth: u32) -> Number {
        if depth == 0 {
            return if self.between(0, 3) == 0 { self.constant() } else { self.variable() };
        }
        let a = self.number(depth - 1);
        let binary = |a: Number, sign: &str, b: Number, op: fn(i64, i64) -> Option<i64>| {
            phrase(format!("({} {sign} {})", a.text, b.text), move |at| {
                op((a.value)(at)?, (b.value)(at)?)
            })
        };
        match self.between(0, 21) {
            0..=2 => binary(a, "+", self.number(depth - 1), |a, b| Some(a + b)),
            3..=4 => binary(a, "-", self.number(depth - 1), |a, b| Some(a - b)),
            5 => binary(a, "*", self.number(0), |a, b| Some(a * b)),
            6 => binary(a, "/", self.unknown(depth - 1), |a, b| (b != 0).then(|| floor_div(a, b))),
            7 => binary(a, "%", self.unknown(depth - 1), |a, b| {
                (b != 0).then(|| a - b * floor_div(a, b))
            }),
            8 => {
                let (base, power) = (self.number(0), self.variable());
                phrase(format!("({} ** min({}, 2))", base.text, power.text), move |at| {
                    Some((base.value)(at)?.pow((power.value)(at)?.min(2).try_into().ok()?))
                })
            }
            9 => phrase(format!("abs({})", a.text), move |at| Some((a.value)(at)?.abs())),
            10 => {
                let (all, greatest) =
                    (vec![a, self.number(depth - 1), self.number(0)], self.flip());
                phrase(
                    format!("{}({})", if greatest { "max" } else { "min" }, texts(&all)),
                    move |at| {
                        let all = values(&all, at)?.into_iter();
                        if greatest { all.max() } else { all.min() }
                    },
                )
            }
            11..=12 => {
                let (all, index) =
                    (self.several(1, 4, |this| this.number(depth - 1)), self.unknown(depth - 1));
                phrase(format!("[{}][{}]", texts(&all), index.text), move |at| {
                    (all.get(usize::try_from((index.value)(at)?).ok()?)?.value)(at)
                })
            }
            13 => {
                let (test, b) = (self.condition(depth - 1), self.number(depth - 1));
                phrase(format!("(if {} then {} else {})", test.text, a.text, b.text), move |at| {
                    if (test.value)(at) { (a.value)(at) } else { (b.value)(at) }
                })
            }
            14 => {
                let all = self.several(1, 4, |this| this.condition(depth - 1));
                phrase(format!("count([{}])", texts(&all)), move |at| {
                    Some(all.iter().filter(|one| (one.value)(at)).count() as i64)
                })
            }
            15 => {
                let list = self.list(depth - 1);
                phrase(format!("sum({})", list.text), move |at| {
                    Some((list.value)(at)?.iter().sum())
                })
            }
            16 => {
                let list = self.list(0);
                phrase(format!("len(distinct({}))", list.text), move |at| {
                    Some(
                        (list.value)(at)?
                            .into_iter()
                            .collect::<std::collections::BTreeSet<_>>()
                            .len() as i64,
                    )
                })
            }
            17 => {
                let (row, column, cells) =
                    (self.variable(), self.variable(), self.several(3, 3, |this| this.number(0)));
                let [a, b, c] = [0, 1, 2].map(|cell| &cells[cell].text);
                phrase(
                    format!(
                        "{{(0, 0): {a}, (0, 1): {b}, (1, 1): {c}}}[{}, {}]",
                        row.text, column.text
                    ),
                    move |at| {
                        let key = ((row.value)(at)?, (column.value)(at)?);
                        (cells[[(0, 0), (0, 1), (1, 1)].iter().position(|own| *own == key)?].value)(
                            at,
                        )
                    },
                )
            }
            18 => match self.pick(Kind::Word) {
                Some(var) => phrase(format!("len(v{var})"), move |at| {
                    Some(WORDS[at[var] as usize].len() as i64)
                }),
                None => phrase(format!("(-{})", a.text), move |at| Some(-(a.value)(at)?)),
            },
            19 => {
                let all = self.several(2, 3, |this| this.number(0));
                phrase(format!("sort([{}])[1]", texts(&all)), move |at| {
                    let mut all = values(&all, at)?;
                    all.sort();
                    Some(all[1])
                })
            }
            _ => a,
        }
    }

    fn comparison(&mut self, a: Number, b: Number) -> Condition {
        let tests: [Operator<i64>; 6] = [
            ("==", |a, b| a == b),
            ("!=", |a, b| a != b),
            ("<", |a, b| a < b),
            ("<=", |a, b| a <= b),
            (">", |a, b| a > b),
            (">=", |a, b| a >= b),
        ];
        let (sign, test) = tests[self.between(0, 5) as usize];
        phrase(format!("({} {sign} {})", a.text, b.text), move |at| {
            (a.value)(at).zip((b.value)(at)).is_some_and(|(a, b)| test(a, b))
        })
    }

    fn global(&mut self, depth: u32) -> Condition {
        let all = self.several(2, 4, |this| this.number(depth));
        let (listed, count) = (texts(&all), all.len());
        let others = self.several(count as i64, count as i64, |this| this.number(0));
        let on_both = |text: String, test: fn(Vec<i64>, Vec<i64>) -> bool| {
            let (all, others) = (all.clone(), others.clone());
            phrase(text, move |at| {
                values(&all, at).zip(values(&others, at)).is_some_and(|(a, b)| test(a, b))
            })
        };
        match self.between(0, 9) {
            0..=2 => on_both(format!("all_different([{listed}])"), |all, _| differ(&all)),
            3 => on_both(format!("all_equal([{listed}])"), |all, _| {
                all.iter().all(|one| *one == all[0])
            }),
            4 => {
                on_both(format!("increasing([{listed}])"), |all, _| all.is_sorted_by(|a, b| a < b))
            }
            5 => on_both(format!("lex_less([{listed}], [{}])", texts(&others)), |a, b| a < b),
            6 => {
                on_both(format!("permutation([{listed}], [{}])", texts(&others)), |mut a, mut b| {
                    a.sort();
                    b.sort();
                    a == b
                })
            }
            7 => on_both(format!("circuit([{listed}])"), |next, _| {
                let tour: Vec<_> = std::iter::successors(Some(0), |&at| {
                    next.get(usize::try_from(at).ok()?).copied()
                })
                .take(next.len() + 1)
                .collect();
                tour.len() > next.len() && tour[next.len()] == 0 && differ(&tour[1..])
            }),
            8 => {
                on_both(format!("all_different(zip([{listed}], [{}]))", texts(&others)), |a, b| {
                    differ(&a.iter().zip(b).map(|(a, b)| a * 1000 + b).collect::<Vec<_>>())
                })
            }
            _ => {
                let rows = self.several(1, 12, |this| {
                    this.several(count as i64, count as i64, |this| this.between(-1, 2))
                });
                let inside = self.between(0, 3) > 0;
                phrase(
                    format!("(({listed}) {} {rows:?})", if inside { "in" } else { "not in" }),
                    move |at| values(&all, at).is_some_and(|row| rows.contains(&row) == inside),
                )
            }
        }
    }

    pub fn condition(&mut self, depth: u32) -> Condition {
        let below = depth.saturating_sub(1);
        match self.between(if depth == 0 { 8 } else { 0 }, 19) {
            0..=3 => {
                let (a, b) = (self.condition(below), self.condition(below));
                let joins: [Operator<bool>; 5] = [
                    ("and", |a, b| a && b),
                    ("or", |a, b| a || b),
                    ("->", |a, b| !a || b),
                    ("<->", |a, b| a == b),
                    ("!=", |a, b| a != b),
                ];
                let (word, join) = joins[self.between(0, 4) as usize];
                phrase(format!("({} {word} {})", a.text, b.text), move |at| {
                    join((a.value)(at), (b.value)(at))
                })
            }
            4..=5 => {
                let a = self.condition(below);
                phrase(format!("(not {})", a.text), move |at| !(a.value)(at))
            }
            6 => {
                let list = self.list(0);
                phrase(format!("all_different({})", list.text), move |at| {
                    (list.value)(at).is_some_and(|all| differ(&all))
                })
            }
            7 => {
                let (item, list) = (self.number(below), self.list(0));
                phrase(format!("({} in {})", item.text, list.text), move |at| {
                    (item.value)(at)
                        .zip((list.value)(at))
                        .is_some_and(|(item, list)| list.contains(&item))
                })
            }
            8..=10 => self.global(below),
            11..=12 if let Some(var) = self.pick(Kind::Truth) => {
                phrase(format!("v{var}"), move |at| at[var] == 1)
            }
            13 if let Some((a, b)) = self.pick(Kind::Word).zip(self.pick(Kind::Word)) => {
                let index = self.variable();
                phrase(format!("(v{a}[0] <= v{b}[{}])", index.text), move |at| {
                    let letter = |var: usize, place: i64| {
                        WORDS[at[var] as usize].chars().nth(usize::try_from(place).ok()?)
                    };
                    letter(a, 0)
                        .zip((index.value)(at).and_then(|place| letter(b, place)))
                        .is_some_and(|(a, b)| a <= b)
                })
            }
            14 if let Some((a, b)) = self.pick(Kind::Set).zip(self.pick(Kind::Set)) => {
                phrase(format!("exact_cover([v{a}, v{b}, [2]], 0..2)"), move |at| {
                    let mut held = [SETS[at[a] as usize], SETS[at[b] as usize]].concat();
                    held.sort();
                    held == [0, 1]
                })
            }
            _ => {
                let (a, b) = (self.number(depth), self.number(below));
                self.comparison(a, b)
            }
        }
    }

    /// A line, or a block of them.
    fn rule(&mut self, depth: u32) -> Condition {
        let a = self.condition(depth);
        match self.between(0, 9) {
            0 => {
                let (then, otherwise) =
                    (self.rule(depth - 1 + u32::from(depth == 1)), self.condition(depth - 1));
                phrase(
                    format!("if {} {{ {} }} else {{ {} }}", a.text, then.text, otherwise.text),
                    move |at| {
                        if (a.value)(at) { (then.value)(at) } else { (otherwise.value)(at) }
                    },
                )
            }
            1 => {
                let (list, var) = (self.list(0), self.variable());
                phrase(
                    format!("for item in {} {{ item != {} or {} }}", list.text, var.text, a.text),
                    move |at| {
                        (list.value)(at).is_some_and(|list| {
                            !list.contains(&(var.value)(at).unwrap()) || (a.value)(at)
                        })
                    },
                )
            }
            2..=4 => {
                let b = self.condition(depth - 1);
                phrase(format!("{} or {}", a.text, b.text), move |at| {
                    (a.value)(at) || (b.value)(at)
                })
            }
            _ => a,
        }
    }
}
