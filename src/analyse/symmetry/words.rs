//! Says in words what the symmetries are.

use indexmap::IndexSet;
use num_traits::ToPrimitive;

use super::Symmetries;
use super::automorphism::{Group, Permutation};
use crate::base::Value;
use crate::model::{Declaration, Model, Var};

/// The plainest generators are sought among all the elements, if those move this few literals in all.
const MOST_IMAGES: usize = 1 << 14;
/// Otherwise this many of the generators at hand are described.
const MOST_GENERATORS: usize = 256;
const MOST_PHRASES: usize = 6;
const MOST_NAMES: usize = 4;

impl Symmetries {
    /// Phrases for changes that, combined, give every symmetry.
    pub(crate) fn words(&self, model: &Model) -> Vec<String> {
        let (describer, points) = (Describer::new(model, self), self.literals.answers);
        let is_small = |order: usize| order.saturating_mul(points) <= MOST_IMAGES;
        let mut phrases: IndexSet<String> = IndexSet::new();
        let mut is_whole = true;
        if self.group.order.to_usize().is_some_and(|order| order > 1 && is_small(order)) {
            let elements = self.group.elements(points);
            let mut all: Vec<_> = elements.iter().map(|it| (describer.clauses(it), it)).collect();
            all.sort_by_key(|(clauses, _)| (clauses.len(), clauses.iter().map(|it| it.0).max()));
            let mut chosen = Group::trivial();
            let mut reached = chosen.elements(points);
            for (clauses, element) in all {
                if !reached.contains(element) {
                    chosen.generators.push(Permutation::from_images(element));
                    reached = chosen.elements(points);
                    phrases.insert(joined(clauses));
                }
            }
        } else {
            let generators = self.group.generators.iter().rev().take(MOST_GENERATORS);
            phrases.extend(generators.map(|it| joined(describer.clauses(&it.images(points)))));
            is_whole = self.group.generators.len() <= MOST_GENERATORS;
        }
        let twins = self.literals.twin_sets().map(|twins| self.literals.var(twins[0]));
        let twins = describer.names(twins);
        phrases.extend(
            twins.map(|names| format!("exchanging values of {names} that no rule tells apart")),
        );
        if phrases.len() > MOST_PHRASES || !is_whole {
            phrases.truncate(MOST_PHRASES - 1);
            phrases.insert("others".into());
        }
        phrases.into_iter().collect()
    }
}

/// How hard a part of a description is to picture, and its words.
type Clause = (u8, String);

fn joined(clauses: Vec<Clause>) -> String {
    clauses.into_iter().map(|(_, words)| words).collect::<Vec<String>>().join(" while ")
}

struct Describer<'a> {
    model: &'a Model,
    symmetries: &'a Symmetries,
    /// The value of each of the answers' literals, and its centre if it has one.
    values: Vec<(Value, Option<Point>)>,
}

impl<'a> Describer<'a> {
    fn new(model: &'a Model, symmetries: &'a Symmetries) -> Self {
        let value = |literal: u32| {
            let (var, code) = symmetries.literals.meaning(literal);
            let value = model.variables[var.index()].domain.value(code);
            let centre = centre(&value);
            (value, centre)
        };
        let moved = if symmetries.moves_only_twins() { 0 } else { symmetries.literals.answers };
        Self { model, symmetries, values: (0..moved as u32).map(value).collect() }
    }

    /// The names under which these variables were declared, if there are any.
    fn names(&self, vars: impl Iterator<Item = Var>) -> Option<String> {
        let names: IndexSet<&str> = vars.map(|var| &*self.model.declaration_of(var).name).collect();
        let mut quoted: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
        if quoted.len() > MOST_NAMES {
            quoted.splice(MOST_NAMES - 1.., ["others".into()]);
        }
        let last = quoted.pop()?;
        Some(if quoted.is_empty() { last } else { format!("{} and {last}", quoted.join(", ")) })
    }

    /// What one symmetry does to the variables, and then to their values.
    fn clauses(&self, images: &[u32]) -> Vec<Clause> {
        let (literals, mut images) = (&self.symmetries.literals, images.to_vec());
        literals.carry_twins(&mut images);
        let image = |literal: u32| images[literal as usize];
        let target = |var: Var| literals.var(image(literals.of(var).start));
        let is_astray =
            |&literal: &u32| literals.var(image(literal)) != target(literals.var(literal));
        if (0..images.len() as u32).any(|literal| is_astray(&literal)) {
            return vec![self.mixing(&images)];
        }

        let (model, vars) =
            (self.model, || literals.answer_vars().filter(|&var| literals.of(var).len() > 1));
        let leaves =
            |&var: &Var| !model.declaration_of(var).variables.contains(&target(var).index());
        let names = self.names(vars().filter(leaves));
        let mut clauses = Vec::from_iter(names.map(|names| (1, format!("exchanging {names}"))));
        let moves: Vec<(Var, Var)> =
            vars().filter(|var| !leaves(var)).map(|var| (var, target(var))).collect();
        let declaration = |(var, _): &(Var, Var)| model.declaration_of(*var);
        for moves in moves.chunk_by(|a, b| declaration(a).variables == declaration(b).variables) {
            clauses.extend(rearranging(declaration(&moves[0]), moves));
        }

        let values = |var: Var| {
            literals
                .of(var)
                .map(|own| (&self.values[own as usize], &self.values[image(own) as usize]))
        };
        let changed: Vec<Var> =
            vars().filter(|&var| values(var).any(|(a, b)| a.1 != b.1 || a.0 != b.0)).collect();
        let Some(names) = self.names(changed.iter().copied()) else { return clauses };
        let is_reversed = |&var: &Var| literals.of(var).map(image).rev().is_sorted();
        if is_isometry(changed.iter().flat_map(|&var| values(var)).map(|(a, b)| a.1.zip(b.1))) {
            // Where the keys are positions too, they turn with the board.
            clauses.retain(|(_, words)| !words.starts_with("turning"));
            clauses.push((0, format!("turning or reflecting the board of {names}")));
        } else if changed.iter().all(is_reversed) {
            clauses.push((1, format!("reversing the values of {names}")));
        } else {
            clauses.push((2, format!("renaming the values of {names}")));
        }
        clauses
    }

    /// A symmetry that deals the values of one variable out among several.
    fn mixing(&self, images: &[u32]) -> Clause {
        let literals = &self.symmetries.literals;
        let moves = (0..).zip(images).map(|(from, &to)| (from, to));
        let strays: Vec<(u32, u32)> =
            moves.filter(|&(a, b)| literals.var(a) != literals.var(b)).collect();
        let declaration = self.model.declaration_of(literals.var(strays[0].0));
        let is_inside =
            |&(_, to): &(u32, u32)| declaration.variables.contains(&literals.var(to).index());
        if 2 * strays.len() >= images.len() && strays.iter().all(is_inside) {
            return (3, format!("exchanging the keys of `{}` with its values", declaration.name));
        }
        let [from, to] = <[u32; 2]>::from(strays[0]).map(|literal| {
            format!(
                "`{} = {}`",
                self.model.name_of(literals.var(literal)),
                self.values[literal as usize].0.quoted()
            )
        });
        (4, format!("trading choices, such as {from} for {to}"))
    }
}

/// What these moves do within one array, if anything.
fn rearranging(array: &Declaration, moves: &[(Var, Var)]) -> Option<Clause> {
    moves.iter().find(|(from, to)| from != to)?;
    let keys = || moves.iter().filter_map(|&(from, to)| array.key(from).zip(array.key(to)));
    let positions = || keys().map(|(from, to)| from.as_position().zip(to.as_position()));
    let (difficulty, how) = if is_isometry(keys().map(|(from, to)| centre(&from).zip(centre(&to))))
    {
        (0, "turning or reflecting")
    } else if positions().all(|pair| pair.is_some_and(|(a, b)| a.column == b.column)) {
        (1, "exchanging rows of")
    } else if positions().all(|pair| pair.is_some_and(|(a, b)| a.row == b.row)) {
        (1, "exchanging columns of")
    } else if moves.len() > 3 && moves.iter().map(|(_, to)| to).rev().is_sorted() {
        (0, "reversing")
    } else {
        (2, "reordering")
    };
    Some((difficulty, format!("{how} `{}`", array.name)))
}

type Point = [f64; 3];

/// The centre of a position in the plane or in space, or of an edge or a list of positions.
fn centre(value: &Value) -> Option<Point> {
    let items: Vec<Value> = match value.as_edge() {
        Some(ends) => ends.to_vec(),
        None => value.sequence().filter(|items| items.len() <= 1024)?.iter().collect(),
    };
    let mut sum = [0.0; 3];
    if value.is_tuple() && (2..=3).contains(&items.len()) && items[0].as_int().is_some() {
        for (sum, item) in sum.iter_mut().zip(&items) {
            *sum = item.as_int()? as f64;
        }
        return Some(sum);
    }
    for item in &items {
        sum.iter_mut().zip(centre(item)?).for_each(|(sum, own)| *sum += own / items.len() as f64);
    }
    Some(sum)
}

/// Whether these are moves of positions, which all keep their distances from a few of them.
fn is_isometry(moves: impl Iterator<Item = Option<(Point, Point)>>) -> bool {
    let Some(moves) = moves.collect::<Option<Vec<(Point, Point)>>>() else { return false };
    let distance =
        |a: Point, b: Point| (0..3).map(|at| (a[at] - b[at]) * (a[at] - b[at])).sum::<f64>();
    moves.iter().step_by(moves.len().div_ceil(7).max(1)).all(|&(from, to)| {
        moves.iter().all(|&(a, b)| (distance(from, a) - distance(to, b)).abs() < 1e-6)
    })
}
