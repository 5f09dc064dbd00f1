//! Finds arrays of booleans that spell integers: they fall into groups, of each of which one is true.

use crate::model::{Comparison, Expr, Exprs, Model, Node, Var};

/// Fewer booleans than this are as good as an integer, and more make too long a table.
const SIZES: std::ops::RangeInclusive<usize> = 3..=1024;

pub(super) struct Spelling {
    /// Each group's booleans, in order. The first lends its number to the integer.
    pub groups: Vec<Vec<Var>>,
    /// By variable: its group, and the code that it stands for.
    pub places: Vec<Option<(usize, usize)>>,
}

/// If a rule says that at most one of some terms is 1: those, and whether one must be.
pub(super) fn at_most_one(
    exprs: &Exprs,
    condition: Expr,
) -> Option<(impl Iterator<Item = Expr>, bool)> {
    let Node::Compare(comparison, sum, limit) = *exprs.node(condition) else { return None };
    let Node::Linear { terms, offset: 0 } = exprs.node(sum) else { return None };
    let is_one = matches!(
        (comparison, exprs.as_constant(limit)?),
        (Comparison::Equal | Comparison::AtMost, 1) | (Comparison::Less, 2)
    );
    (is_one && terms.iter().all(|term| term.0 == 1))
        .then(|| (terms.iter().map(|term| term.1), comparison == Comparison::Equal))
}

impl Spelling {
    pub(super) fn none(model: &Model) -> Self {
        Self { groups: Vec::new(), places: vec![None; model.variables.len()] }
    }

    pub(super) fn of(model: &Model) -> Self {
        let exprs = &model.exprs;
        let boolean = |term: Expr| match *exprs.node(term) {
            Node::Var(var) if exprs.bounds(term) == (0, 1) => Some(var),
            _ => None,
        };
        let choice = |condition: Expr| {
            let (terms, _) = at_most_one(exprs, condition).filter(|&(_, is_exact)| is_exact)?;
            let mut vars: Vec<Var> = terms.map(boolean).collect::<Option<_>>()?;
            vars.sort_unstable();
            let is_of_one_array =
                model.declaration_of(vars[0]).variables.contains(&vars[vars.len() - 1].index());
            (is_of_one_array && SIZES.contains(&vars.len())).then_some(vars)
        };
        let choices: Vec<Vec<Var>> =
            model.rules.iter().filter_map(|rule| choice(rule.condition)).collect();
        let mut groups = choices.clone();
        // Authors put the value in the last index, so the closest groups are the likeliest to be meant.
        groups.sort_by_key(|vars| (vars[vars.len() - 1].0 - vars[0].0) / (vars.len() as u32 - 1));
        let mut is_taken = vec![false; model.variables.len()];
        groups.retain(|vars| {
            let is_free = !vars.iter().any(|var| is_taken[var.index()]);
            vars.iter().for_each(|var| is_taken[var.index()] |= is_free);
            is_free
        });
        let partly_taken = model.declarations.iter().map(|it| it.variables.clone());
        for variables in partly_taken
            .filter(|variables| is_taken[variables.clone()].contains(&false))
            .collect::<Vec<_>>()
        {
            is_taken[variables].fill(false);
        }
        groups.retain(|vars| is_taken[vars[0].index()]);
        groups.sort_unstable();
        let mut places = vec![None; model.variables.len()];
        for (group, vars) in groups.iter().enumerate() {
            vars.iter()
                .enumerate()
                .for_each(|(code, var)| places[var.index()] = Some((group, code)));
        }
        // Choices that cut across the groups, as the cells of a tiling do, make an exact cover.
        let cuts_across = |vars: &Vec<Var>| {
            let own: Vec<Option<usize>> =
                vars.iter().map(|var| places[var.index()].map(|place| place.0)).collect();
            own.windows(2).any(|pair| pair[0].is_some() && pair[0] == pair[1])
                && own.iter().any(|it| *it != own[0])
        };
        if choices.iter().any(cuts_across) { Self::none(model) } else { Self { groups, places } }
    }

    pub(super) fn integer(&self, group: usize) -> Var {
        self.groups[group][0]
    }
}
