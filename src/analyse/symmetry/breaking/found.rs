//! The symmetries of a model as written, as far as they can be found in a given time.

use crate::analyse::symmetry::automorphism::{Group, Permutation, Work};
use crate::analyse::symmetry::encoding::{Encoded, Reach, encode};
use crate::analyse::symmetry::literals::Literals;
use crate::model::{Fact, Flat, FlatRole, Model};

/// Of a group no larger than this, every element is listed, and not only the generators.
const LARGEST_LISTED: u32 = 64;
const MOST_GENERATORS: usize = 256;

pub(crate) struct Found {
    pub(super) literals: Literals,
    /// Each as the image of every literal.
    pub(super) symmetries: Vec<Vec<u32>>,
    /// Whether they are all of the group but the identity.
    is_listed: bool,
}

impl Found {
    /// The flat form must have the same solutions as the model. It takes about so many steps.
    pub(crate) fn of(
        model: &Model,
        flat: &Flat,
        steps: u64,
        is_halted: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let encoded = encode(model, None, Reach::Variables(flat), Work::new(steps, is_halted));
        let Encoded { literals, graph, .. } = encoded.ok()?;
        let mut group: Group = graph.automorphisms(&[], &mut Work::new(steps / 4, is_halted));
        group.generators.truncate(MOST_GENERATORS);
        for generator in &mut group.generators {
            let mut images = generator.images(literals.len());
            literals.carry_twins(&mut images);
            *generator = Permutation::from_images(&images);
        }
        // The order counts only what is done to the answers.
        let is_listed = group.is_complete
            && group.order <= LARGEST_LISTED.into()
            && literals.len() == literals.answers;
        let symmetries = match is_listed {
            true => group.elements(literals.len()).into_iter().skip(1).collect(),
            false => group.generators.iter().map(|it| it.images(literals.len())).collect(),
        };
        Some(Self { literals, symmetries, is_listed })
    }

    pub(super) fn fact(&self, literal: u32, flat: &Flat) -> Fact {
        let (var, code) = self.literals.meaning(literal);
        flat.canonical(Fact::equal(var, code))
    }

    /// For a small group: the model with a fact for each symmetry, under which a solution is its own
    /// image, and those facts.
    pub(crate) fn streamlined(&self, flat: &Flat) -> Option<(Flat, Vec<Fact>)> {
        (self.is_listed && !self.symmetries.is_empty()).then_some(())?;
        let (mut flat, mut streamliners) = (flat.clone(), Vec::new());
        for (at, images) in self.symmetries.iter().enumerate() {
            let is_inverse =
                |other: &Vec<u32>| (0..).zip(images).all(|(own, &it)| other[it as usize] == own);
            if self.symmetries[..at].iter().any(is_inverse) {
                continue;
            }
            let is_on = Fact::is_true(flat.add_variable(0, 1, FlatRole::Helper));
            for (own, &image) in (0..).zip(images).filter(|&(own, &image)| own != image) {
                flat.add_clause([!is_on, !self.fact(own, &flat), self.fact(image, &flat)], 0);
            }
            streamliners.push(is_on);
        }
        Some((flat, streamliners))
    }
}
