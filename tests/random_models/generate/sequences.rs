//! `runs` and `matches`.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Condition, Generator, Number, Structure, phrase, texts, values};

/// The places in a sequence at which a match that starts at a place can end.
type Ends = Rc<dyn Fn(&[i64], usize) -> BTreeSet<usize>>;

fn one_value(text: String, fits: impl Fn(i64) -> bool + 'static) -> (String, Ends) {
    (
        text,
        Rc::new(move |all, at| {
            all.get(at).filter(|it| fits(**it)).map(|_| at + 1).into_iter().collect()
        }),
    )
}

fn then(starts: &BTreeSet<usize>, next: &Ends, all: &[i64]) -> BTreeSet<usize> {
    starts.iter().flat_map(|&at| next(all, at)).collect()
}

impl Generator {
    /// All of the terms, or some in any order and perhaps repeated.
    fn line_of(&mut self, terms: &[Number]) -> Vec<Number> {
        if self.flip() { terms.to_vec() } else { self.several(1, 6, |this| this.one_of(terms)) }
    }

    pub(super) fn on_runs(&mut self) -> Structure {
        let count = self.between(2, 9);
        let keys: Vec<String> = (0..count).map(|key| key.to_string()).collect();
        let on = self.booleans(&count.to_string(), &keys);
        let constraints = self.several(1, 2, |this| {
            let line = this.line_of(&on);
            let lengths =
                this.several(0, (line.len() as i64 + 2) / 3, |this| this.between(1, 3) as usize);
            phrase(format!("runs([{}], {lengths:?})", texts(&line)), move |at| {
                let line = values(&line, at).unwrap();
                let runs = line.split(|&cell| cell == 0).map(<[i64]>::len).filter(|&run| run > 0);
                runs.eq(lengths.iter().copied())
            })
        });
        (on, constraints)
    }

    pub(super) fn on_patterns(&mut self) -> Structure {
        let width = self.between(2, 6) as usize;
        let cells = self.grid_of(1, width, 1, 3);
        let constraints = self.several(1, 2, |this| this.matching(&cells));
        (cells, constraints)
    }

    pub(super) fn matching(&mut self, terms: &[Number]) -> Condition {
        let (line, (pattern, ends)) = (self.line_of(terms), self.pattern(3));
        let is_prefix = self.flip();
        let rest = if is_prefix { " .*" } else { "" };
        phrase(format!("matches([{}], \"{pattern}{rest}\")", texts(&line)), move |at| {
            let ends = ends(&values(&line, at).unwrap(), 0);
            if is_prefix { !ends.is_empty() } else { ends.contains(&line.len()) }
        })
    }

    fn pattern(&mut self, depth: u32) -> (String, Ends) {
        let value = self.between(1, 3);
        if depth == 0 {
            return match self.between(0, 4) {
                0 => one_value(".".into(), |_| true),
                1 => one_value(format!("[^{value}]"), move |own| own != value),
                2 => one_value(format!("[{value}-{}]", value + 1), move |own| {
                    own == value || own == value + 1
                }),
                _ => one_value(value.to_string(), move |own| own == value),
            };
        }
        let below = self.between(0, i64::from(depth) - 1) as u32;
        let ((a, first), (b, second)) = (self.pattern(depth - 1), self.pattern(below));
        match self.between(0, 4) {
            0..=1 => {
                (format!("{a} {b}"), Rc::new(move |all, at| then(&first(all, at), &second, all)))
            }
            2 => {
                (format!("({a} | {b})"), Rc::new(move |all, at| &first(all, at) | &second(all, at)))
            }
            _ => {
                // No sequence here is as long as 9.
                let repeats = [
                    ("*", 0, 9),
                    ("+", 1, 9),
                    ("?", 0, 1),
                    ("{2}", 2, 2),
                    ("{2,}", 2, 9),
                    ("{1,3}", 1, 3),
                ];
                let (mark, least, most) = self.one_of(&repeats);
                let ends = move |all: &[i64], at: usize| {
                    let after = std::iter::successors(Some(BTreeSet::from([at])), |it| {
                        Some(then(it, &first, all))
                    });
                    after.take(most + 1).skip(least).flatten().collect()
                };
                (format!("({a}){mark}"), Rc::new(ends))
            }
        }
    }
}
