//! The step for when propagation proves nothing more: a fact whose opposite fails in every case.

use super::{Deduction, Technique};
use crate::engine::Halt;
use crate::engine::learn::Session;
use crate::model::{Fact, Flat, Model};
use crate::tools::Effort;
use crate::tools::counting::counting;
use crate::tools::effort::Verdict;
use crate::tools::models::{is_given, only};
use crate::tools::mus::Deletion;
use crate::tools::nearby::{NEARBY, Neighbourhoods};

/// How many nodes a fact is worth before the next is tried.
const SCREENING_NODES: u64 = 200;

/// A proof of one of the facts, with few rules. They all hold in every solution.
pub(super) fn easiest(
    model: &Model,
    flat: &Flat,
    known: &[Fact],
    facts: &[Fact],
    layout: &Neighbourhoods,
    effort: &mut Effort,
) -> Result<Deduction, Halt> {
    let mut session = Session::new(flat, known);
    let denying = |fact: Fact, rules: &[usize]| {
        let mut assumptions = only(&flat.selectors, rules, layout.narrowest_first());
        assumptions.push(!fact);
        assumptions
    };
    let used = |session: &Session, rules: &[usize]| -> Vec<usize> {
        session.core().iter().filter_map(|&at| rules.get(at).copied()).collect()
    };
    let mut proofs = Vec::new();
    for &fact in facts {
        let mut rules = layout.by_distance(fact.var);
        rules.truncate(NEARBY);
        if let Verdict::Refuted =
            effort.attempt(&mut session, &denying(fact, &rules), SCREENING_NODES)?
        {
            proofs.push((fact, used(&session, &rules)));
        }
    }
    for &fact in facts.iter().filter(|_| proofs.is_empty()) {
        let written = known.iter().copied().filter(|known| known.var.index() < flat.written);
        let (premises, all): (Vec<Fact>, Vec<usize>) =
            (written.chain([!fact]).collect(), (0..model.rules.len()).collect());
        if let Some(mut counting) = counting(model, &all, &premises, effort)? {
            counting.rules.retain(|&rule| !is_given(model, rule));
            return Ok(Deduction {
                facts: vec![fact],
                rules: counting.rules,
                method: Technique::Counting,
            });
        }
    }
    let (fact, rules) = match proofs.into_iter().min_by_key(|(_, rules)| rules.len()) {
        Some(proof) => proof,
        None => {
            let rules = layout.by_distance(facts[0].var);
            let rival = effort.solve(&mut session, &denying(facts[0], &rules))?;
            assert!(rival.is_none(), "a hint must hold in every solution");
            (facts[0], used(&session, &rules))
        }
    };

    let deletion = Deletion {
        background: &[!fact],
        members: &layout.narrowest_first().iter().map(|&it| flat.selectors[it]).collect::<Vec<_>>(),
        are_selectors: true,
        variables: flat.variables.len(),
        rounds: 1,
    };
    let member = |rule: &usize| layout.narrowest_first().iter().position(|it| it == rule);
    let mut kept: Vec<usize> = rules.iter().filter_map(member).collect();
    deletion.run(&mut kept, &mut session, effort)?;
    let rules: Vec<usize> = kept.into_iter().map(|at| layout.narrowest_first()[at]).collect();

    // What was learnt on the way would hide how many cases there are.
    let mut session = Session::new(flat, known);
    effort.solve(&mut session, &denying(fact, &rules))?;
    Ok(Deduction { facts: vec![fact], rules, method: Technique::Search(session.conflicts() + 1) })
}
