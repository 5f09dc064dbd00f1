use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Fault, Strength, check, check_views, strength};
use crate::constraints::abs::Abs;
use crate::constraints::all_different::{AllDifferent, MembersDiffer};
use crate::constraints::circuit::{Circuit, OneCycle};
use crate::constraints::count::Count;
use crate::constraints::differences::{Differences, PairTerm};
use crate::constraints::element::Element;
use crate::constraints::equal::Equal;
use crate::constraints::exact_cover::ExactCover;
use crate::constraints::extreme::Extreme;
use crate::constraints::lex_less::LexLess;
use crate::constraints::linear::{Linear, LinearUnequal};
use crate::constraints::ordered::Chain;
use crate::constraints::pairs::Pairs;
use crate::constraints::permutation::Permutation;
use crate::constraints::table::Table;
use crate::model::{
    Arithmetic, Atom, Automaton, Boxed, Comparison, Constraint, Domains, Draft, Event, Expr, Fact,
    Form, Inequality, Narrowed, Propagator, Setup, SharedConstraint, State, Symmetry, Var, View,
};

type Random = Pcg64Mcg;

/// A view of one of the variables, usually its own.
fn random_view(own: usize, domains: &[RangeInclusive<i64>], random: &mut Random) -> View {
    let at = if random.random_ratio(1, 8) {
        random.random_range(0..domains.len())
    } else {
        own % domains.len()
    };
    let (var, domain) = (Var(at as u32), domains[at].clone());
    match random.random_range(0..10) {
        0 => View::Constant(random.random_range(0..3)),
        1 => View::Fact(Fact::equal(var, random.random_range(domain)).is(random.random())),
        2 => View::Affine {
            var,
            scale: *[-1, 2, -3, 40].choose(random).unwrap(),
            offset: random.random_range(0..4),
        },
        3 => View::Table {
            var,
            first: *domain.start(),
            table: domain.map(|_| random.random_range(-1..4)).collect(),
        },
        4 => View::Affine { var, scale: 1, offset: random.random_range(-2..3) },
        _ => var.into(),
    }
}

/// Checks constraints from `make` on plain variables and on views, with narrow domains and a wide one.
fn check_many<C: Into<SharedConstraint>>(
    arities: RangeInclusive<usize>,
    make: impl Fn(usize, &mut Random) -> C,
) {
    for seed in 0..18 {
        let random = &mut Random::seed_from_u64(seed);
        let arity = random.random_range(arities.clone());
        let mut domains: Vec<_> =
            (0..arity).map(|_| random.random_range(-1..=1)..=random.random_range(1..=3)).collect();
        if seed % 6 >= 4 && (1..=3).contains(&arity) {
            domains[random.random_range(0..arity)] = -30..=36;
        }
        let constraint = make(arity, random);
        if seed % 2 == 0 {
            check(constraint, &domains).unwrap();
        } else {
            let scope: Vec<View> =
                (0..arity).map(|own| random_view(own, &domains, random)).collect();
            check_views(constraint, &domains, &scope).unwrap();
        }
    }
}

fn random_scales(arity: usize, random: &mut Random) -> Vec<i64> {
    let choices: &[i64] = if random.random() { &[1, -1] } else { &[1, 1, -1, 2, -3, 5] };
    (0..arity).map(|_| *choices.choose(random).unwrap()).collect()
}

#[test]
fn all_different_agrees_with_its_definition() {
    check_many(1..=5, |_, _| AllDifferent);
    check(AllDifferent, &[1..=5, 1..=5, 1..=5, 1..=5, 1..=5]).unwrap();
    check(AllDifferent, &[1..=2, 1..=3, 1..=3, 0..=70]).unwrap();
    check(MembersDiffer, &[1..=3, 1..=2, 2..=3, 0..=1, 0..=1, 0..=1]).unwrap();
}

#[test]
fn sums_agree_with_their_definitions() {
    for widths in [[0, 0], [0, 100], [100, 0], [1, 1]] {
        check_many(1..=4, |arity, random| {
            let middle = random.random_range(-2..6);
            Linear {
                scales: random_scales(arity, random),
                least: middle - widths[0],
                most: middle + widths[1],
            }
        });
    }
    check_many(1..=4, |arity, random| LinearUnequal {
        scales: random_scales(arity, random),
        value: 2,
    });
}

#[test]
fn long_sums_agree_with_their_definition() {
    for seed in 0..36 {
        let random = &mut Random::seed_from_u64(seed);
        let domains: Vec<_> = (0..9).map(|at| if at < 2 { -1..=1 } else { 0..=1 }).collect();
        let view = |own| {
            if seed % 2 == 0 { Var(own as u32).into() } else { random_view(own, &domains, random) }
        };
        let scope: Vec<View> = (0..9).map(view).collect();
        let size = if seed % 9 == 8 { i64::MAX / 5 } else { 1 };
        let scales = random_scales(9, random).iter().map(|scale| scale * size).collect();
        let [least, most] =
            [[2, 2], [2, 500], [-500, 2]][seed as usize % 3].map(|end| end * i128::from(size));
        check_views(Linear { scales, least, most }, &domains, &scope).unwrap();
    }
}

#[test]
fn counts_agree_with_their_definition() {
    let facts = [
        Fact::equal(Var(0), 1),
        Fact::equal(Var(0), 2),
        Fact::below(Var(1), 2),
        Fact::is_true(Var(2)),
    ];
    let mut scope = facts.map(View::from).to_vec();
    let table = View::Table { var: Var(1), first: 0, table: [1, 0, 1, 0].into() };
    for extra in [View::Constant(1), table] {
        scope.push(extra);
        for (least, most) in [(0, 0), (0, 1), (1, 1), (2, 3), (3, 6), (5, 5)] {
            check_views(Count { least, most }, &[0..=2, 0..=3, 0..=1], &scope).unwrap();
        }
    }
}

#[test]
fn functions_agree_with_their_definitions() {
    check_many(2..=2, |_, _| Equal);
    check_many(2..=2, |_, _| Abs);
    check_many(2..=4, |_, random| *[Extreme::Least, Extreme::Greatest].choose(random).unwrap());
    check_many(3..=5, |_, random| Element { first: random.random_range(0..2) });
    check(Element { first: 0 }, &[0..=1, 0..=3, 2..=6, 0..=70]).unwrap();
}

#[test]
fn arithmetic_agrees_with_its_definition() {
    for op in [Arithmetic::Product, Arithmetic::Quotient, Arithmetic::Remainder, Arithmetic::Power]
    {
        check_many(3..=3, |_, _| op);
        check(op, &[-9..=9, -4..=4, -8..=9]).unwrap();
        check(op, &[0..=25, 0..=4, 2..=20]).unwrap();
    }
}

#[test]
fn differences_agree_with_their_definition() {
    for seed in 0..12 {
        let random = &mut Random::seed_from_u64(seed);
        let (is_chain, ignores_sign) = (seed % 3 == 0, seed % 2 == 1);
        let pairs = (0..4).flat_map(|high| (0..high).map(move |low| (low, high)));
        let terms = pairs.map(|(low, high)| match is_chain {
            true => PairTerm { ends: [(high, 1), (low, -1)], offset: 0, allowed: !0 << 65 },
            false => {
                let [p, q] = [(); 2].map(|()| if random.random() { 1 } else { -1 });
                let allowed = !(1 << random.random_range(60..70));
                PairTerm { ends: [(high, p), (low, q)], offset: random.random_range(0..2), allowed }
            }
        });
        let differences = Differences { terms: terms.collect(), least: -64, ignores_sign };
        check(differences, &[0..=1, 1..=6, 2..=7, 4..=8]).unwrap();
    }
}

#[test]
fn tables_agree_with_their_definitions() {
    check_many(1..=4, |arity, random| {
        let rows = 0..random.random_range(0..100);
        Table::new(rows.map(|_| (0..arity).map(|_| random.random_range(-1..4)).collect()).collect())
    });
    check_many(2..=2, |_, random| {
        Pairs::new([-1, -1], (0..5).map(|_| random.random_range(0..32)).collect())
    });
    for seed in 0..10 {
        let random = &mut Random::seed_from_u64(seed);
        let mut choice = || {
            random
                .random_ratio(7, 8)
                .then(|| (0..4).filter(|_| random.random_ratio(1, 3)).collect())
        };
        let parts = (0..4).map(|_| (0..3).map(|_| choice()).collect()).collect();
        check(ExactCover { items: (0..4_i64).map(Into::into).collect(), parts }, &vec![0..=2; 4])
            .unwrap();
    }
}

#[test]
fn orders_agree_with_their_definitions() {
    check_many(0..=5, |arity, random| LexLess {
        length: (arity + random.random_range(0..2)) / 2,
        allows_equal: random.random(),
    });
    check_many(0..=3, |_, random| {
        Chain(*[Comparison::Equal, Comparison::Less].choose(random).unwrap())
    });
    check_many(0..=4, |arity, _| Permutation { length: arity / 2 });
    for items in [[1, 2, 3], [1, 1, 3], [0, 2, 4]] {
        let domains: Vec<_> =
            vec![0..=4; 3].into_iter().chain(items.map(|item| item..=item)).collect();
        check(Permutation { length: 3 }, &domains).unwrap();
    }
}

#[test]
fn circuits_agree_with_their_definition() {
    check_many(0..=4, |_, _| OneCycle);
    for nodes in 1..=5 {
        check(Circuit, &vec![0..=nodes - 1; nodes as usize]).unwrap();
    }
}

/// `x < y`, with a slip of one's choice.
#[derive(Clone, Copy, Debug)]
struct Less(Option<Fault>);

impl Constraint for Less {
    fn holds(&self, values: &[i64]) -> bool {
        values[0] < values[1]
    }

    fn negated(&self, scope: &[Expr], exprs: &mut Draft) -> Option<Expr> {
        let comparison =
            if self.0 == Some(Fault::WrongRewrite) { Comparison::Less } else { Comparison::AtMost };
        Some(exprs.compare(comparison, scope[1], scope[0]))
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        setup.watch_all(
            scope,
            if self.0 == Some(Fault::MissedViolation) { Event::Min } else { Event::Max },
        );
        Some(Box::new((*self, scope.to_vec())))
    }
}

impl<D: Domains> Propagator<D> for (Less, Vec<View>) {
    fn propagate(&mut self, d: &mut D, _: &[u32]) -> Narrowed {
        let (x, y) = (&self.1[0], &self.1[1]);
        let (max, slip) = (y.max(d), |fault| i64::from(self.0.0 == Some(fault)));
        x.set_max(d, max - 1 - slip(Fault::LostSolution), |_, reason| {
            reason.at_most(y, max + slip(Fault::WeakReason) - slip(Fault::UntrueReason));
        })
    }
}

#[test]
fn each_kind_of_slip_is_caught() {
    let domains = [0..=4, 0..=4];
    check(Less(None), &domains).unwrap();
    for fault in [
        Fault::LostSolution,
        Fault::MissedViolation,
        Fault::WeakReason,
        Fault::UntrueReason,
        Fault::WrongRewrite,
    ] {
        assert_eq!(check(Less(Some(fault)), &domains).unwrap_err().fault, fault);
    }
    assert_eq!(check(Less(None), &[0..=i64::MAX, 0..=1]).unwrap_err().fault, Fault::BadDomains);
}

#[test]
fn the_case_reported_is_as_small_as_can_be() {
    assert_eq!(
        check(Less(Some(Fault::LostSolution)), &[0..=4, 0..=4]).unwrap_err().to_string(),
        "with x0 in [0], x1 in [1]:\nthe propagator concludes x0 < 0, but [0, 1] is a solution\nin Less(Some(LostSolution))"
    );
}

/// `x0 < x1`, which says one wrong thing of itself.
#[derive(Debug)]
struct Boasting(Fault);

impl Automaton for Boasting {
    fn start(&self) -> State {
        State::new()
    }

    fn next(&self, state: &State, _place: usize, value: i64) -> Option<State> {
        state.iter().all(|&last| last <= value).then(|| State::from_slice(&[value]))
    }

    fn accepts(&self, _state: &State) -> bool {
        true
    }
}

impl Constraint for Boasting {
    fn holds(&self, values: &[i64]) -> bool {
        values[0] < values[1]
    }

    fn form(&self) -> Form<'_> {
        if self.0 == Fault::WrongForm { Form::AllDifferent } else { Form::Chain(Comparison::Less) }
    }

    fn symmetries(&self, _arity: usize) -> Option<Vec<Symmetry>> {
        let order = if self.0 == Fault::WrongSymmetry { vec![0, 1] } else { vec![1, 0] };
        Some(vec![Symmetry::Shift, Symmetry::Reflect(order)])
    }

    fn relaxation(&self, _bounds: &[(i64, i64)]) -> Vec<Inequality> {
        let most = if self.0 == Fault::WrongRelaxation { -2 } else { -1 };
        vec![Inequality { terms: vec![(1, Atom::Value(0)), (-1, Atom::Value(1))], most }]
    }

    fn automaton(&self) -> Option<&dyn Automaton> {
        (self.0 == Fault::WrongAutomaton).then_some(self)
    }
}

#[test]
fn each_wrong_description_is_caught() {
    use Fault::*;
    for fault in [WrongForm, WrongSymmetry, WrongRelaxation, WrongAutomaton] {
        assert_eq!(check(Boasting(fault), &[1..=3, 1..=3]).unwrap_err().fault, fault);
    }
    check(Boasting(BadDomains), &[1..=3, 1..=3]).unwrap();
}

#[test]
fn strength_tells_domain_from_bounds_consistency() {
    let domains = [0..=4, 0..=4, 0..=4, 0..=4];
    let rows = (0..5).map(|n| vec![n, 4 - n, n % 2, n / 2]).collect();
    assert_eq!(strength(Table::new(rows), &domains), Ok(Strength::Domain));
    let sum = Linear { scales: vec![1; 4], least: 9, most: 9 };
    assert_eq!(strength(sum, &domains), Ok(Strength::Bounds));
    assert_eq!(strength(Boasting(Fault::BadDomains), &domains[..2]), Ok(Strength::Weaker));
}
