//! Matrices for the tests.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::data::matrix::{Entry, Item, Matrix};

/// A matrix of about this size, with or without multiplicities and colours. It has a planted
/// solution more often than not.
pub(super) fn random(seed: u64, items: usize, options: usize) -> Matrix {
    let mut random = Pcg64::seed_from_u64(seed);
    let (counted, colours) = (random.random_bool(0.5), random.random_range(0..5));
    let mut matrix = Matrix::default();
    for _ in 0..random.random_range(items / 2..=items) {
        matrix.add_item(match random.random_range(0..8) {
            0 | 1 => Item::Secondary,
            2 | 3 if counted => {
                let least = random.random_range(0..3);
                Item::Primary { least, most: least + random.random_range(0..3) }
            }
            _ => Item::ONCE,
        });
    }
    let mut unused: Vec<u32> = Vec::new();
    let longest = random.random_range(2..=2 + items / 4);
    for _ in 0..random.random_range(options / 2..=options) {
        if unused.is_empty() {
            unused.extend(0..matrix.items().len() as u32);
            unused.shuffle(&mut random);
        }
        let held = unused
            .split_off(unused.len().saturating_sub(random.random_range(longest / 2..=longest)));
        let mut colour = |item| {
            if matrix.item(item).is_primary() { 0 } else { random.random_range(0..=colours) }
        };
        let entries: Vec<_> =
            held.into_iter().map(|item| Entry::coloured(item, colour(item))).collect();
        matrix.add_option(entries);
    }
    matrix
}

/// A random matrix, closed under a random permutation of like items.
pub(super) fn symmetric(seed: u64, items: usize, options: usize) -> Matrix {
    let (seed_matrix, mut random) =
        (self::random(seed, items, options), Pcg64::seed_from_u64(!seed));
    let mut matrix = Matrix::default();
    let mut like: Vec<u32> =
        seed_matrix.items().iter().map(|&item| matrix.add_item(item)).collect();
    let mut image = like.clone();
    like.sort_by_key(|&item| matrix.item(item));
    for kind in like.chunk_by(|&a, &b| matrix.item(a) == matrix.item(b)) {
        for cycle in kind.chunks(random.random_range(2..=4)) {
            (0..cycle.len())
                .for_each(|at| image[cycle[at] as usize] = cycle[(at + 1) % cycle.len()]);
        }
    }
    for option in seed_matrix.options() {
        let mut turned = option.to_vec();
        loop {
            turned.iter_mut().for_each(|entry| entry.item = image[entry.item as usize]);
            matrix.add_option(turned.iter().copied());
            if turned.iter().all(|entry| option.contains(entry)) {
                break;
            }
        }
    }
    matrix
}

pub(super) fn of_sets(
    primary: u32,
    secondary: u32,
    options: impl IntoIterator<Item = Vec<u32>>,
) -> Matrix {
    let mut matrix = Matrix::default();
    for item in 0..primary + secondary {
        matrix.add_item(if item < primary { Item::ONCE } else { Item::Secondary });
    }
    for option in options {
        matrix.add_option(option.into_iter().map(Entry::plain));
    }
    matrix
}

pub(super) fn pairs(rows: u32, columns: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

pub(super) fn queens(n: u32) -> Matrix {
    of_sets(2 * n, 4 * n, pairs(n, n).map(|(r, c)| vec![r, n + c, 2 * n + r + c, 5 * n + r - c]))
}

pub(super) fn dominoes(height: u32, width: u32) -> Matrix {
    let across = pairs(height, width - 1).map(|(r, c)| vec![r * width + c, r * width + c + 1]);
    let down = pairs(height - 1, width).map(|(r, c)| vec![r * width + c, (r + 1) * width + c]);
    of_sets(height * width, 0, across.chain(down))
}

pub(super) fn latin_squares(n: u32) -> Matrix {
    let option =
        |(cell, v): (u32, u32)| vec![cell, n * n + cell / n * n + v, 2 * n * n + cell % n * n + v];
    of_sets(3 * n * n, 0, pairs(n * n, n).map(option))
}

/// The seven Soma pieces in a cube, each turned but never mirrored.
pub(super) fn soma() -> Matrix {
    let pieces = ["000 100 010", "000 100 200 010", "000 100 200 110", "000 100 110 210"];
    let pieces =
        pieces.into_iter().chain(["000 100 010 101", "000 100 010 011", "000 100 010 001"]);
    let mut options = std::collections::BTreeSet::new();
    for (piece, drawing) in (27..).zip(pieces) {
        let cell = |word: &str| std::array::from_fn(|axis| i32::from(word.as_bytes()[axis] - b'0'));
        let mut cells: Vec<[i32; 3]> = drawing.split(' ').map(cell).collect();
        // Quarter turns about two axes, in a long irregular series, reach all 24 rotations.
        let mut random = Pcg64::seed_from_u64(0);
        for _ in 0..200 {
            let about_z = random.random_bool(0.5);
            cells
                .iter_mut()
                .for_each(|c| *c = if about_z { [-c[1], c[0], c[2]] } else { [c[0], -c[2], c[1]] });
            for at in 0..27 {
                let moved = |c: &[i32; 3]| [c[0] + at / 9, c[1] + at / 3 % 3, c[2] + at % 3];
                let inside =
                    cells.iter().map(moved).filter(|c| c.iter().all(|x| (0..3).contains(x)));
                let mut option: Vec<u32> =
                    inside.map(|[x, y, z]| (9 * x + 3 * y + z) as u32).collect();
                if option.len() == cells.len() {
                    option.sort_unstable();
                    options.insert([option, vec![piece]].concat());
                }
            }
        }
    }
    of_sets(34, 0, options)
}
