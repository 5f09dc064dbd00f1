//! Numbers, and lists of them.

use super::{Generator, Kind, Number, Phrase, SEQUENCES, SETS, WORDS, phrase, texts, values};

fn floor_div(a: i64, b: i64) -> i64 {
    (a as f64 / b as f64).floor() as i64
}

impl Generator {
    pub(super) fn variable(&mut self) -> Number {
        let var = self.pick(Kind::Number).unwrap();
        phrase(format!("v{var}"), move |at| Some(at[var]))
    }

    pub(super) fn constant(&mut self) -> Number {
        super::constant(self.between(-2, 4))
    }

    /// A number that depends on a variable, so that being undefined is no error.
    pub(super) fn unknown(&mut self, depth: u32) -> Number {
        let var = self.variable();
        if depth == 0 || self.flip() {
            return var;
        }
        let other = self.number(depth - 1);
        // The domains often decide these, and they must stay unknowns even so.
        match self.between(0, 5) {
            0 => {
                let test = self.comparison(var, other);
                return phrase(format!("count([{}])", test.text), move |at| {
                    Some((test.value)(at).into())
                });
            }
            1 => {
                let (test, a, b) = (self.comparison(var, other), self.constant(), self.constant());
                return phrase(
                    format!("(if {} then {} else {})", test.text, a.text, b.text),
                    move |at| {
                        if (test.value)(at) { (a.value)(at) } else { (b.value)(at) }
                    },
                );
            }
            2 => {
                let bound = self.between(-3, 4);
                return phrase(
                    format!("len([k for k in [{}] where k > {bound}])", var.text),
                    move |at| Some(((var.value)(at)? > bound).into()),
                );
            }
            _ => {}
        }
        phrase(format!("({} + {})", var.text, other.text), move |at| {
            Some((var.value)(at)? + (other.value)(at)?)
        })
    }

    /// An open list: its text, and its members if all of them are defined.
    pub(super) fn list(&mut self, depth: u32) -> Phrase<Option<Vec<i64>>> {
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

    pub(super) fn number(&mut self, depth: u32) -> Number {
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
            20 => {
                let (list, greatest) = (self.list(depth - 1), self.flip());
                phrase(
                    format!("{}({})", if greatest { "max" } else { "min" }, list.text),
                    move |at| {
                        let all = (list.value)(at)?.into_iter();
                        if greatest { all.max() } else { all.min() }
                    },
                )
            }
            _ => a,
        }
    }
}
