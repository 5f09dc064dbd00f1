//! Counting two ways. If some counts together need all that others allow, each of them is exact; if
//! they need more, there is no solution.
//!
//! So a total forces each row's count, and booleans that spell a permutation say so in every row and
//! column. Clauses that forbid pairs are first gathered into cliques, which are counts too.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Gain;
use crate::analyse::clique_cover::clique_cover;
use crate::constraints::count::Count;
use crate::model::{Fact, Flat, Form, Relation, Snapshot, View};

/// So many families of demands are each set against so many families of supplies.
const MOST_DEMANDS: usize = 2;
const MOST_SUPPLIES: usize = 4;

/// From `least` to `most` of some facts are true.
struct Tally {
    /// Different numbers of facts.
    members: Vec<u32>,
    least: usize,
    most: usize,
    rule: u32,
}

#[derive(Default)]
struct Tallies {
    facts: IndexSet<Fact, FxBuildHasher>,
    all: Vec<Tally>,
}

pub(super) fn force_counts(flat: &mut Flat) -> Gain {
    let mut gain = gather_cliques(flat);
    let mut tallies = Tallies::default();
    for (index, clause) in flat.clauses.iter().enumerate() {
        tallies.add(clause.iter().copied(), (1, clause.len()), flat.clauses.rule(index), flat);
    }
    for posted in &flat.constraints {
        if let Form::Count { least, most } = posted.certain_form()
            && let Some(facts) = posted.scope.iter().map(View::as_fact).collect::<Option<Vec<_>>>()
        {
            tallies.add(facts.into_iter(), (least as usize, most as usize), posted.rule, flat);
        }
    }
    let mut demands: Vec<&Tally> = tallies.all.iter().filter(|it| it.least > 0).collect();
    demands.sort_by_key(|it| std::cmp::Reverse(it.least));
    for _ in 0..MOST_DEMANDS {
        let (needing, is_needed) = tallies.take_disjoint(&mut demands);
        let is_other = |it: &&Tally| !needing.iter().any(|&own| std::ptr::eq(own, *it));
        let reach = |it: &Tally| it.members.iter().filter(|&&at| is_needed[at as usize]).count();
        let mut supplies: Vec<&Tally> =
            tallies.all.iter().filter(|it| it.most < reach(it)).collect();
        supplies.retain(|it| {
            it.least == 0 || needing.len() * tallies.all.len() > 1 << 22 || is_other(it)
        });
        supplies.sort_by_cached_key(|it| (it.most << 20) / reach(it));
        for _ in 0..MOST_SUPPLIES {
            let (allowing, is_allowed) = tallies.take_disjoint(&mut supplies);
            let only = |own: &[bool], other: &[bool]| -> Vec<Fact> {
                let facts = tallies.facts.iter().enumerate();
                facts.filter(|&(at, _)| own[at] && !other[at]).map(|(_, &fact)| fact).collect()
            };
            let unlimited = only(&is_needed, &is_allowed);
            let need: usize = needing.iter().map(|it| it.least).sum();
            let supply = unlimited.len() + allowing.iter().map(|it| it.most).sum::<usize>();
            flat.is_refuted |= need > supply;
            if need != supply {
                continue;
            }
            let exact = needing
                .iter()
                .map(|it| (it, it.least))
                .chain(allowing.iter().map(|it| (it, it.most)));
            for (tally, count) in exact.filter(|(it, _)| it.least < it.most) {
                let scope =
                    tally.members.iter().map(|&at| tallies.facts[at as usize].into()).collect();
                flat.post(Count { least: count as u32, most: count as u32 }, scope, tally.rule);
                gain = Gain::Great;
            }
            let unneeded = only(&is_allowed, &is_needed).into_iter().map(|fact| !fact);
            unlimited.into_iter().chain(unneeded).for_each(|fact| flat.cut(fact));
        }
    }
    gain
}

impl Tallies {
    /// Adds a count, unless some of its facts are negative and others are not, or one is repeated.
    fn add(
        &mut self,
        facts: impl Iterator<Item = Fact>,
        limits: (usize, usize),
        rule: u32,
        flat: &Flat,
    ) {
        let (mut open, mut trues) = (Vec::new(), 0);
        for fact in facts {
            match flat.truth(fact) {
                Some(truth) => trues += usize::from(truth),
                None => open.push(flat.canonical(fact)),
            }
        }
        let is_positive =
            |fact: &Fact| matches!(fact.relation, Relation::Equal | Relation::AtLeast);
        let (least, most) =
            (limits.0.saturating_sub(trues), limits.1.saturating_sub(trues).min(open.len()));
        let (least, most) = match open.iter().filter(|it| is_positive(it)).count() {
            _ if least > most => return,
            0 => (open.len() - most, open.len() - least),
            count if count == open.len() => (least, most),
            _ => return,
        };
        let number = |fact: &Fact| self.facts.insert_full(fact.is(is_positive(fact))).0 as u32;
        let mut members: Vec<u32> = open.iter().map(number).collect();
        members.sort_unstable();
        if members.is_sorted_by(|a, b| a < b) {
            self.all.push(Tally { members, least, most, rule });
        }
    }

    /// Takes out each that shares no fact with one taken before it, and says which facts they have.
    fn take_disjoint<'a>(&self, tallies: &mut Vec<&'a Tally>) -> (Vec<&'a Tally>, Vec<bool>) {
        let mut is_taken = vec![false; self.facts.len()];
        let is_apart = |tally: &mut &Tally| {
            let is_apart = tally.members.iter().all(|&at| !is_taken[at as usize]);
            tally.members.iter().for_each(|&at| is_taken[at as usize] |= is_apart);
            is_apart
        };
        (tallies.extract_if(.., is_apart).collect(), is_taken)
    }
}

/// Replaces the clauses of two negative facts by an at-most-one for each clique of them.
fn gather_cliques(flat: &mut Flat) -> Gain {
    let (mut facts, mut edges) = (IndexSet::<Fact, FxBuildHasher>::default(), Vec::new());
    let as_conflict = |clause: &[Fact]| {
        let pair = <[Fact; 2]>::try_from(clause).ok()?.map(|fact| flat.canonical(!fact));
        let is_choice =
            |it: &Fact| it.relation == Relation::Equal || flat.is_boolean(it.var) && it.holds(1);
        (pair[0] != pair[1] && pair.iter().all(is_choice)).then_some(pair)
    };
    let mut rules = Vec::new();
    let mut is_conflict = vec![false; flat.clauses.len()];
    for (index, pair) in
        flat.clauses.iter().enumerate().filter_map(|(at, it)| Some((at, as_conflict(it)?)))
    {
        edges.push(pair.map(|fact| facts.insert_full(fact).0 as u32));
        rules.resize(facts.len(), flat.clauses.rule(index));
        is_conflict[index] = true;
    }
    let cliques = clique_cover(facts.len(), edges.iter().copied());
    if cliques.iter().map(Vec::len).sum::<usize>() >= 3 * edges.len() / 2 {
        return Gain::Nothing;
    }
    let clauses = std::mem::take(&mut flat.clauses);
    for (index, clause) in clauses.iter().enumerate().filter(|(index, _)| !is_conflict[*index]) {
        flat.add_clause(clause.iter().copied(), clauses.rule(index));
    }
    for clique in cliques {
        let (members, rule) =
            (clique.iter().map(|&at| facts[at as usize]), rules[clique[0] as usize]);
        match clique.len() {
            2 => flat.add_clause(members.map(|fact| !fact), rule),
            _ => flat.post(Count { least: 0, most: 1 }, members.map(View::from).collect(), rule),
        }
    }
    Gain::Slight
}
