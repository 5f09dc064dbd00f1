//! The plainest store: it writes down every inference with its reason, for the checker to judge.

use super::{Cell, Domains, Fact, Fail, Flat, Narrowed, Reason, Snapshot, Var};

#[derive(Clone, Debug)]
pub(crate) enum Because {
    Facts(Reason),
    Token(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Inference {
    /// A failure is the inference of [`Fact::FALSE`].
    pub fact: Fact,
    pub because: Because,
    pub before: Flat,
}

#[derive(Clone, Debug)]
pub(crate) struct Recorder {
    /// Only its variables are used.
    pub domains: Flat,
    pub cells: Vec<u64>,
    pub inferences: Vec<Inference>,
    premise: Option<Fact>,
}

impl Recorder {
    pub(crate) fn new(flat: &Flat, cells: Vec<u64>) -> Self {
        let domains = Flat { variables: flat.variables.clone(), ..Flat::default() };
        Self { domains, cells, inferences: Vec::new(), premise: None }
    }

    /// A fact that is true already has no reason.
    #[inline(never)]
    fn infer(&mut self, fact: Fact, because: Option<Because>) -> Narrowed {
        if let Some(mut because) = because {
            if let Because::Facts(reason) = &mut because {
                reason.extend(self.premise);
            }
            self.inferences.push(Inference { fact, because, before: self.domains.clone() });
            self.domains.cut(fact);
        }
        if self.domains.is_refuted { Err(Fail) } else { Ok(()) }
    }
}

/// Every propagator is compiled for this store too, so nothing here is inlined into them.
impl Snapshot for Recorder {
    #[inline(never)]
    fn is_true(&self, fact: Fact) -> bool {
        self.domains.is_true(fact)
    }

    #[inline(never)]
    fn word(&self, var: Var, first: i64) -> u64 {
        self.domains.word(var, first)
    }

    #[inline(never)]
    fn min(&self, var: Var) -> i64 {
        self.domains.min(var)
    }

    #[inline(never)]
    fn max(&self, var: Var) -> i64 {
        self.domains.max(var)
    }

    #[inline(never)]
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
        let because = (!self.is_true(fact)).then(|| {
            let mut reason = Reason::default();
            why(self, &mut reason);
            Because::Facts(reason)
        });
        self.infer(fact, because)
    }

    fn post_lazily(&mut self, fact: Fact, token: u32) -> Narrowed {
        self.infer(fact, (!self.is_true(fact)).then_some(Because::Token(token)))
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
