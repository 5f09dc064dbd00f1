//! Tells queens, stars and lamps by the way that the rules keep them apart.

use rustc_hash::FxHashSet;

use super::rules;
use crate::analyse::Probe;
use crate::base::{Position, Rectangle};
use crate::model::{Declaration, Expr, Model, Node, Support, Var};
use crate::render::scene::Token;

/// A larger chessboard is printed as a list.
const MOST_RANKS: usize = 40;

/// The board and the number of its first column, if each value is the column of a queen.
pub(super) fn queens(model: &Model, declaration: &Declaration) -> Option<(Rectangle, i64)> {
    let (first, height) = (declaration.variables.start, declaration.variables.len());
    if !(4..=MOST_RANKS).contains(&height) || declaration.key(Var(first as u32))?.as_int().is_none()
    {
        return None;
    }
    let squares = |var: usize| -> Option<Vec<(i64, i64)>> {
        let domain = &model.variables[var].domain;
        let (min, max) = Some(domain.bounds()).filter(|_| domain.size() <= MOST_RANKS as u64)?;
        (min..=max).map(|code| Some((code, domain.value(code).as_int()?))).collect()
    };
    let rows: Vec<Vec<(i64, i64)>> =
        declaration.variables.clone().map(squares).collect::<Option<_>>()?;
    let columns = || rows.iter().flatten().map(|(_, column)| *column);
    let (least, most) = (columns().min()?, columns().max()?);
    let width =
        Some(most.abs_diff(least)).filter(|it| (3..MOST_RANKS as u64).contains(it))? as usize + 1;

    let mut probe = Probe::new(model);
    let free: Vec<usize> = (0..height).filter(|&row| rows[row].len() > 1).collect();
    let attacks_as_queen = |&other: &usize| {
        let pair = [free[0], other].map(|row| Var((first + row) as u32));
        let clashes = Clashes::between(model, pair);
        let mut has_peace = false;
        let all_attacks_clash = rows[free[0]].iter().all(|&(a, a_column)| {
            rows[other].iter().all(|&(b, b_column)| {
                let clash = clashes.occur(&mut probe, &[(pair[0], a), (pair[1], b)]);
                has_peace |= !clash;
                clash || ![0, (other - free[0]) as u64].contains(&a_column.abs_diff(b_column))
            })
        });
        all_attacks_clash && has_peace
    };
    free.get(1..free.len().min(4))
        .filter(|it| it.len() > 1)?
        .iter()
        .all(attacks_as_queen)
        .then_some((Rectangle { height, width }, least))
}

/// What the rules ask of two variables.
struct Clashes {
    conditions: Vec<Expr>,
    differing: Vec<[Expr; 2]>,
}

impl Clashes {
    fn between(model: &Model, pair: [Var; 2]) -> Self {
        let mut clashes = Self { conditions: Vec::new(), differing: Vec::new() };
        for (condition, _) in model.conjuncts() {
            let term = |var| {
                rules::differing(model, condition)?
                    .iter()
                    .find(|it| rules::variable(model, **it) == Some(var))
            };
            if model.exprs.support(condition) == Support::Two(pair[0], pair[1]) {
                clashes.conditions.push(condition);
            } else if let [Some(a), Some(b)] = pair.map(term) {
                clashes.differing.push([*a, *b]);
            }
        }
        clashes
    }

    fn occur(&self, probe: &mut Probe, codes: &[(Var, i64)]) -> bool {
        self.conditions.iter().any(|&it| probe.value(it, codes) == 0)
            || self.differing.iter().any(|&[a, b]| probe.value(a, codes) == probe.value(b, codes))
    }
}

/// What a true cell holds, going by the distances at which two may not both be true.
pub(super) fn token(model: &Model, declaration: &Declaration, cells: &[Position]) -> Option<Token> {
    let mut probe = Probe::new(model);
    let mut distances = FxHashSet::default();
    for (condition, _) in model.conjuncts().filter(|(it, _)| is_simple(model, *it, 3)) {
        let scope = model.exprs.variables(condition);
        if scope.len() < 2 || !scope.iter().all(|var| declaration.variables.contains(&var.index()))
        {
            continue;
        }
        let mut allows = |on: &[Var]| {
            probe.value(condition, &on.iter().map(|var| (*var, 1)).collect::<Vec<_>>()) != 0
        };
        for other in [scope[1], scope[scope.len() - 1]] {
            if allows(&[]) && allows(&[scope[0]]) && allows(&[other]) && !allows(&[scope[0], other])
            {
                let [a, b] =
                    [scope[0], other].map(|var| cells[var.index() - declaration.variables.start]);
                let [down, across] = [a.row.abs_diff(b.row), a.column.abs_diff(b.column)];
                distances.insert((down.min(across), down.max(across)));
            }
        }
    }
    if distances.contains(&(2, 2)) {
        Some(Token::Queen)
    } else if distances.contains(&(1, 1)) && distances.contains(&(0, 1)) {
        Some(Token::Star)
    } else if distances.iter().any(|&(short, long)| short == 0 && long > 1) {
        Some(Token::Lamp)
    } else {
        distances.contains(&(1, 2)).then_some(Token::BlackDisc)
    }
}

/// Whether it is only sums, comparisons and logic, at most this deep.
fn is_simple(model: &Model, expr: Expr, depth: usize) -> bool {
    match model.exprs.node(expr) {
        Node::Const(_) | Node::Var(_) => true,
        Node::Holds(..) | Node::RegionSum(_) => false,
        node => {
            let mut all_are = depth > 0;
            node.for_each_operand(|it| all_are = all_are && is_simple(model, it, depth - 1));
            all_are
        }
    }
}
