//! The plainest store: it writes down every inference with its reason, for the checker to judge.

use super::{Cell, Domains, Fact, Fail, Flat, Narrowed, Reason, Snapshot, Var};

#[derive(Clone, Debug)]
pub enum Because {
    Facts(Reason),
    Token(u32),
}

#[derive(Clone, Debug)]
pub struct Inference {
    /// A failure is the inference of [`Fact::FALSE`].
    pub fact: Fact,
    pub because: Because,
    pub before: Flat,
}

#[derive(Clone, Debug)]
pub struct Recorder {
    /// Only its variables are used.
    pub domains: Flat,
    pub cells: Vec<u64>,
    pub inferences: Vec<Inference>,
    premise: Option<Fact>,
}

impl Recorder {
    pub fn new(flat: &Flat, cells: Vec<u64>) -> Self {
        let domains = Flat { variables: flat.variables.clone(), ..Flat::default() };
        Self { domains, cells, inferences: Vec::new(), premise: None }
    }

    fn infer(&mut self, fact: Fact, because: impl FnOnce(&Self) -> Because) -> Narrowed {
        if !self.is_true(fact) {
            let because = because(self);
            self.inferences.push(Inference { fact, because, before: self.domains.clone() });
            self.domains.cut(fact);
        }
        if self.domains.is_refuted { Err(Fail) } else { Ok(()) }
    }
}

impl Snapshot for Recorder {
    fn min(&self, var: Var) -> i64 {
        self.domains.min(var)
    }

    fn max(&self, var: Var) -> i64 {
        self.domains.max(var)
    }

    fn contains(&self, var: Var, code: i64) -> bool {
        self.domains.contains(var, code)
    }

    fn holes(&self, var: Var) -> Vec<i64> {
        self.domains.holes(var)
    }
}

impl Domains for Recorder {
    const EXPLAINS: bool = true;
    type Past<'a> = Flat;

    fn post(&mut self, fact: Fact, why: impl FnOnce(&Self, &mut Reason)) -> Narrowed {
        self.infer(fact, |d| {
            let mut reason = Reason::default();
            why(d, &mut reason);
            reason.extend(d.premise);
            Because::Facts(reason)
        })
    }

    fn post_lazily(&mut self, fact: Fact, token: u32) -> Narrowed {
        self.infer(fact, |_| Because::Token(token))
    }

    fn fail(&mut self, why: impl FnOnce(&Self, &mut Reason)) -> Fail {
        self.post(Fact::FALSE, why).err().unwrap_or(Fail)
    }

    fn set_premise(&mut self, premise: Option<Fact>) {
        self.premise = premise;
    }

    fn cell(&self, cell: Cell) -> u64 {
        self.cells[cell.0 as usize]
    }

    fn set_cell(&mut self, cell: Cell, word: u64) {
        self.cells[cell.0 as usize] = word;
    }
}
