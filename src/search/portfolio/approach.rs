//! The kinds of member that a portfolio can have.

use crate::search::Engine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Approach {
    /// Lazy clause generation.
    Learning,
    /// The same, with the linear relaxation at every node.
    Relaxing,
    /// Core-guided search, which raises the bound.
    Cores,
    /// Large-neighbourhood search, which betters the incumbent.
    Neighbourhoods,
    Backtracking,
    Cover,
    Local,
    /// Learning, among the solutions that are their own image under a symmetry.
    Streamlining,
    /// Backtracking, for a solution that meets the bound.
    Aiming,
}

impl Approach {
    /// Those of some engines, for a search that is optimising or not.
    pub(in crate::search) fn all_of(
        engines: &[Engine],
        is_optimising: bool,
        is_plain: bool,
    ) -> Vec<Self> {
        use Approach::*;
        let is_wanted = |approach: &Approach| match approach {
            Relaxing | Streamlining => !is_plain,
            Cores | Neighbourhoods | Aiming => is_optimising && !is_plain,
            _ => true,
        };
        let all = [
            Learning,
            Backtracking,
            Cover,
            Relaxing,
            Cores,
            Local,
            Neighbourhoods,
            Streamlining,
            Aiming,
        ]
        .into_iter();
        all.filter(|approach| engines.contains(&approach.engine())).filter(is_wanted).collect()
    }

    pub(super) fn engine(self) -> Engine {
        match self {
            Approach::Backtracking | Approach::Aiming => Engine::Csp,
            Approach::Cover => Engine::Dlx,
            Approach::Local => Engine::Local,
            _ => Engine::Learn,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Approach::Relaxing => "learn with the LP",
            Approach::Cores => "cores",
            Approach::Neighbourhoods => "neighbourhoods",
            Approach::Streamlining => "symmetric solutions",
            Approach::Aiming => "csp at the bound",
            _ => self.engine().name(),
        }
    }

    /// Whether it can show that there are no more solutions.
    pub(super) fn can_prove(self) -> bool {
        use Approach::*;
        matches!(self, Learning | Relaxing | Cores | Backtracking | Cover)
    }

    /// Whether it can prove anything, given the time. The relaxation and cores may give up.
    pub(super) fn is_steadfast(self) -> bool {
        matches!(self, Approach::Learning | Approach::Backtracking | Approach::Cover)
    }

    /// Whether it searches the model of the latest stage, and so starts again with a much better one.
    pub(super) fn follows_stages(self) -> bool {
        self == Approach::Aiming || self.can_prove() && self != Approach::Cover
    }
}
