//! Symmetries that exchange variables and turn their domains around, for counting a solution's
//! whole class at once.
//!
//! A variable has two *sides*: its code counted up from the least, and counted down from the
//! greatest. The model is drawn as a coloured graph on the sides, with each constraint drawn in
//! every way that it can be read, so that the graph's symmetries are symmetries of the model.

mod drawing;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use self::drawing::Drawing;
use crate::constraints::linear::Linear;
use crate::model::{Flat, FlatRole, Posted, Snapshot, Var, View};

/// Each solution is compared with all its images, so a larger group gives way to a subgroup.
const LARGEST_GROUP: u32 = 1024;

/// A group of symmetries. The *leader* of a class of solutions is its least on the sides of `base`.
pub struct Mirrors {
    base: Vec<View>,
    /// For each symmetry, the sides that it takes `base` to.
    images: Vec<Vec<View>>,
}

impl Mirrors {
    /// Finds symmetries of a model without an objective, and adds to it rules that every leader keeps.
    pub fn impose(flat: &mut Flat, mut work: u64) -> Option<Mirrors> {
        let mut uses = vec![0_u32; flat.variables.len()];
        flat.each_use(|var| uses[var.index()] += 1);
        let is_open = |var: &Var| uses[var.index()] > 0 && flat.value(*var).is_none();
        let (mut vars, others): (Vec<Var>, Vec<Var>) =
            flat.vars().filter(is_open).partition(|&var| flat.role(var) == FlatRole::Answer);
        let points = 2 * vars.len();
        vars.extend(others);
        let is_small =
            |&var: &Var| flat.min(var).unsigned_abs().max(flat.max(var).unsigned_abs()) < 1 << 40;
        let graph =
            vars.iter().all(is_small).then(|| Drawing::of(flat, &vars, points)).flatten()?;
        let (mut fixed, mut group) = (Vec::new(), graph.automorphisms(&[], &mut work));
        while group.order > LARGEST_GROUP.into() {
            fixed.push(
                group
                    .generators
                    .iter()
                    .filter_map(|generator| generator.moves().first())
                    .map(|&(point, _)| point)
                    .filter(|&point| (point as usize) < points)
                    .max()?,
            );
            group = graph.automorphisms(&fixed, &mut work);
        }
        let elements = group.elements(points);
        if elements.len() < 2 {
            return None;
        }

        // Each next side is the one that the symmetries which keep the earlier ones move the most.
        let side = |point: u32| side_of(flat, vars[point as usize / 2], point % 2 == 1);
        let (mut base, mut keeping, mut orderings) =
            (Vec::new(), elements.iter().collect::<Vec<_>>(), Vec::new());
        while keeping.len() > 1 {
            let orbit = |point: u32| {
                keeping
                    .iter()
                    .map(|images| images[point as usize])
                    .collect::<IndexSet<u32, FxBuildHasher>>()
            };
            let merit = |&point: &u32| (orbit(point).len(), uses[vars[point as usize / 2].index()]);
            let point = (0..points as u32).step_by(2).rev().max_by_key(merit)?;
            orderings.extend(
                orbit(point)
                    .into_iter()
                    .filter(|&other| other != point)
                    .map(|other| [side(point), side(other)]),
            );
            keeping.retain(|images| images[point as usize] == point);
            base.push(point);
        }
        let rest: Vec<u32> =
            (0..points as u32).step_by(2).filter(|point| !base.contains(point)).collect();
        base.extend(rest);
        let images = elements
            .iter()
            .map(|images| base.iter().map(|&point| side(images[point as usize])).collect())
            .collect();
        let mirrors = Mirrors { base: base.into_iter().map(side).collect(), images };
        for [lesser, greater] in orderings {
            // Not a cut, which could leave a variable of the base in no open clause.
            let (scales, most, scope) = if lesser.var() == greater.var() {
                (vec![1], lesser.max(flat) / 2, vec![lesser])
            } else {
                (vec![1, -1], 0, vec![lesser, greater])
            };
            let constraint = Linear { scales, least: i64::MIN.into(), most: most.into() }.into();
            flat.constraints.push(Posted { constraint, scope, guard: None, rule: 0 });
        }
        Some(mirrors)
    }

    pub fn order(&self) -> usize {
        self.images.len()
    }

    /// The size of a solution's class if it is the leader, and otherwise 0.
    pub fn weight(&self, d: &impl Snapshot) -> u64 {
        let mut keeping = 0;
        for image in &self.images {
            let mut pairs =
                self.base.iter().zip(image).map(|(own, other)| (own.min(d), other.min(d)));
            match pairs.find(|(own, other)| own != other) {
                Some((own, other)) if own > other => return 0,
                Some(_) => {}
                None => keeping += 1,
            }
        }
        self.images.len() as u64 / keeping
    }
}

fn side_of(flat: &Flat, var: Var, is_down: bool) -> View {
    let (scale, offset) = if is_down { (-1, flat.max(var)) } else { (1, -flat.min(var)) };
    View::Affine { var, scale, offset }
}
