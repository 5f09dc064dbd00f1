//! Conditions, and the lines and blocks that state them.

use super::{
    Condition, Generator, Kind, Number, SETS, WORDS, differ, is_tour, phrase, texts, values,
};

/// An operator as it is written, and what it does.
type Operator<T> = (&'static str, fn(T, T) -> bool);

impl Generator {
    pub(super) fn comparison(&mut self, a: Number, b: Number) -> Condition {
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
            7 => on_both(format!("circuit([{listed}])"), |next, _| is_tour(&next)),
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

    pub(super) fn condition(&mut self, depth: u32) -> Condition {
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
    pub(super) fn rule(&mut self, depth: u32) -> Condition {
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
