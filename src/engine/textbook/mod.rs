//! Backtracking exactly as the textbooks give it, so that its node counts match theirs.
//!
//! It reads the model as written. `all_different` is its pairwise `!=`, and all rules on the same
//! two variables are one constraint ([`network`]). A node is the root, or an assignment that agrees
//! with the earlier ones, counted before it is propagated. Helpers come after the answers, and one
//! completion of them is enough.

mod network;
mod order;
mod propagate;
mod search;

use std::sync::{Mutex, PoisonError};

use super::{Found, Halt, Meter, Tree, Walker};
use crate::base::Diagnostic;
use crate::model::Model;
use network::Network;
pub(crate) use search::Backtracker;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Propagation {
    /// Check a constraint once its variables are set
    #[default]
    None,
    /// Forward checking
    Forward,
    /// Maintain arc consistency
    Arc,
}

impl Propagation {
    pub const ALL: [Self; 3] = [Self::None, Self::Forward, Self::Arc];

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Forward => "forward",
            Self::Arc => "arc",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VarOrder {
    /// As declared
    #[default]
    Input,
    /// Fewest remaining values; ties go to the first declared
    Mrv,
    /// Fewest remaining values; ties go to the one in most constraints with unset variables
    MrvDegree,
    /// Fewest remaining values for the weight of its constraints, which grows as they fail
    Wdeg,
}

impl VarOrder {
    pub const ALL: [Self; 4] = [Self::Input, Self::Mrv, Self::MrvDegree, Self::Wdeg];

    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Mrv => "mrv",
            Self::MrvDegree => "mrv-degree",
            Self::Wdeg => "wdeg",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ValueOrder {
    /// As in the domain
    #[default]
    Ascending,
    /// The other way
    Descending,
    /// Least constraining value: the one that rules out fewest others
    Lcv,
    /// Shuffled by the seed
    Random,
}

impl ValueOrder {
    pub const ALL: [Self; 4] = [Self::Ascending, Self::Descending, Self::Lcv, Self::Random];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::Lcv => "lcv",
            Self::Random => "random",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Method {
    pub propagation: Propagation,
    pub var_order: VarOrder,
    pub value_order: ValueOrder,
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { propagation, var_order, value_order } = self;
        write!(f, "{}, {}, {}", propagation.name(), var_order.name(), value_order.name())
    }
}

/// What the objective must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Beat that of each solution before.
    Improve,
    Equal(i64),
}

pub(crate) struct Textbook<'a> {
    network: Network<'a>,
    method: Method,
    target: Target,
    seed: u64,
    depths: Mutex<Vec<u64>>,
}

impl<'a> Textbook<'a> {
    pub(crate) fn new(
        model: &'a Model,
        method: Method,
        target: Target,
        seed: u64,
    ) -> Result<Self, Diagnostic> {
        Ok(Self { network: Network::new(model)?, method, target, seed, depths: Mutex::default() })
    }

    /// A search that can be watched node by node.
    pub(crate) fn search(&self) -> Backtracker<'_> {
        Backtracker::new(self)
    }

    /// The nodes at each depth in the last walk of the tree.
    pub(crate) fn depths(&self) -> Vec<u64> {
        self.depths.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Tree for Textbook<'_> {
    fn tasks(&self) -> usize {
        1
    }

    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(self)
    }
}

impl Walker for &Textbook<'_> {
    fn list(&mut self, _: usize, meter: &mut Meter, found: &mut Found) -> Result<(), Halt> {
        let mut depths: Vec<u64> = Vec::new();
        let walked = self.search().run(meter, &mut |search, node| {
            depths.resize(depths.len().max(node.depth + 1), 0);
            depths[node.depth] += 1;
            if node.is_solution { found(search.assignment()) } else { Ok(()) }
        });
        *self.depths.lock().unwrap_or_else(PoisonError::into_inner) = depths;
        walked
    }
}
