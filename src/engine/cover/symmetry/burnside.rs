//! Counting classes without listing them: by Burnside's lemma, their number is the mean, over the
//! group, of the solutions that each symmetry leaves as they are.

use crate::analyse::symmetry::automorphism::Group;
use crate::data::matrix::{Entry, Item, Matrix};

/// For each class of conjugate symmetries, the matrix of the solutions that one of them fixes, and
/// the size of the class.
pub(super) fn terms(matrix: &Matrix, group: &Group) -> Vec<(Matrix, u64)> {
    let options = matrix.option_count();
    let elements = group.elements(options);
    let generators: Vec<_> = group.generators.iter().map(|g| g.images(options)).collect();
    let (mut is_seen, mut terms) = (vec![false; elements.len()], Vec::new());
    for first in 0..elements.len() {
        let (mut waiting, mut size) = (vec![first], 0);
        while let Some(element) = waiting.pop() {
            if std::mem::replace(&mut is_seen[element], true) {
                continue;
            }
            size += 1;
            for generator in &generators {
                let mut conjugate = vec![0; options];
                for (&from, &image) in generator.iter().zip(&elements[element]) {
                    conjugate[from as usize] = generator[image as usize];
                }
                waiting.extend(elements.get_index_of(&conjugate));
            }
        }
        if size > 0 {
            terms.push((fixed_by(matrix, &elements[first]), size));
        }
    }
    terms
}

/// A solution that a symmetry fixes takes each cycle of options whole, or not at all.
fn fixed_by(matrix: &Matrix, images: &[u32]) -> Matrix {
    let mut fixed = Matrix::default();
    for &item in matrix.items() {
        fixed.add_item(item);
    }
    let mut is_seen = vec![false; images.len()];
    for first in 0..images.len() {
        let orbit = std::iter::successors(Some(first), |&option| Some(images[option] as usize));
        let cycle: Vec<usize> =
            orbit.take_while(|&option| !std::mem::replace(&mut is_seen[option], true)).collect();
        let mut entries: Vec<Entry> =
            cycle.iter().flat_map(|&option| matrix.option(option)).copied().collect();
        entries.sort_unstable();
        entries.dedup_by(|a, b| a.item == b.item && a.agrees_with(*b));
        let covers = || entries.chunk_by(|a, b| a.item == b.item);
        if cycle.is_empty()
            || covers().any(|all| all.len() > matrix.item(all[0].item).bounds().1 as usize)
        {
            continue;
        }
        if covers().all(|all| all.len() == 1) {
            fixed.add_option(entries);
            continue;
        }
        // No option can cover an item twice. So these stay apart, each with a stand-in for when it
        // is not taken, and a colour makes them go the same way.
        let tie = fixed.add_item(Item::Secondary);
        for option in cycle {
            let decided = Entry::plain(fixed.add_item(Item::ONCE));
            fixed.add_option(
                matrix.option(option).iter().copied().chain([decided, Entry::coloured(tie, 1)]),
            );
            fixed.add_option([decided, Entry::coloured(tie, 2)]);
        }
    }
    fixed
}
