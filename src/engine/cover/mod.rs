//! Exact cover, with colours and multiplicities.

mod links;

use crate::data::matrix::Matrix;
use crate::engine::{Budget, Found, Halt, Meter, Tree, Walker};

/// What a search is for, which decides how much preparation is worth its cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// About this many solutions are wanted. More can still be listed.
    First(u64),
    /// All solutions, through [`Walker::list`].
    List,
    /// Their number, through [`Walker::count`] alone.
    Count,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub purpose: Purpose,
    /// Dancing links and nothing else.
    pub plain: bool,
    /// The vector instructions to use. They change the speed, and nothing else.
    pub level: fearless_simd::Level,
}

impl Settings {
    pub fn new(purpose: Purpose, plain: bool) -> Self {
        Self { purpose, plain, level: fearless_simd::Level::new() }
    }
}

/// The search of one matrix. A solution is its options' indices, in increasing order.
pub struct Cover<'a> {
    matrix: &'a Matrix,
}

impl<'a> Cover<'a> {
    pub fn new(matrix: &'a Matrix, _settings: Settings, budget: &Budget) -> Result<Self, Halt> {
        budget.check()?;
        Ok(Self { matrix })
    }

    /// How it searches, in a few words.
    pub fn method(&self) -> String {
        "dancing links".into()
    }
}

impl Tree for Cover<'_> {
    fn tasks(&self) -> usize {
        1
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(links::Links::new(self.matrix))
    }
}

impl Walker for links::Links<'_> {
    fn list(&mut self, _task: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        self.search(meter, found)
    }
}
