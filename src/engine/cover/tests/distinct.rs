use std::collections::BTreeSet;

use super::*;
use crate::analyse::symmetry::{automorphism::Work, matrix::graph};

fn distinct(matrix: &Matrix, purpose: Purpose) -> (Distinct<'_>, Count) {
    Distinct::new(matrix, Settings::new(purpose, false), &Budget::default()).unwrap()
}

/// The symmetries, and the classes by counting and by listing.
fn figures(matrix: &Matrix) -> (String, Count, usize) {
    let (counter, symmetries) = distinct(matrix, Purpose::Count);
    let listed = listed(&distinct(matrix, Purpose::List).0).len();
    (symmetries.to_string(), counted(&counter), listed)
}

#[test]
fn known_numbers_of_classes() {
    let free = |count: u32| {
        let mut matrix = Matrix::default();
        for _ in 0..count {
            let item = matrix.add_item(Item::Primary { least: 0, most: 1 });
            matrix.add_option([Entry::plain(item)]);
        }
        matrix
    };
    let permutations =
        matrices::of_sets(40, 0, matrices::pairs(20, 20).map(|(a, b)| vec![a, 20 + b]));
    let mut doubled = matrices::queens(8);
    for option in matrices::queens(8).options() {
        doubled.add_option(option.iter().copied());
    }
    for (matrix, symmetries, classes) in [
        (doubled, "147573952589676412928", 12),
        (matrices::queens(8), "8", 12),
        (matrices::queens(6), "8", 1),
        (matrices::soma(), "48", 240),
        (matrices::dominoes(4, 4), "8", 9),
        (matrices::latin_squares(5), "10368000", 2),
        (permutations, "11838024362779855370834883379200000000", 1),
        (free(25), "15511210043330985984000000", 26),
    ] {
        assert_eq!(figures(&matrix), (symmetries.into(), classes.into(), classes));
    }
}

#[test]
fn classes_are_counted_where_they_could_never_be_listed() {
    let matrix = matrices::dominoes(12, 12);
    let (counter, _) = distinct(&matrix, Purpose::Count);
    assert_eq!(counted(&counter).to_string(), "6632560613086062");
}

#[test]
fn exactly_one_solution_of_each_orbit_is_listed() {
    let mut checked = 0;
    for matrix in (0..300).map(|seed| matrices::symmetric(seed, 7, 6)) {
        let rest = links::Links::new(&matrix).residual();
        let Some(solutions) = reference(&rest.matrix) else { continue };
        let group =
            graph(&rest.matrix, &[]).automorphisms(&[], &mut Work::new(u64::MAX, &|| false));
        let (mut unseen, mut orbits) = (BTreeSet::from_iter(solutions), Vec::new());
        while let Some(first) = unseen.pop_first() {
            let (mut orbit, mut next) = (vec![first], 0);
            while next < orbit.len() {
                for generator in &group.generators {
                    let image = sorted(orbit[next].iter().map(|&o| generator.image(o)).collect());
                    assert!(unseen.contains(&image) || orbit.contains(&image), "{matrix:?}");
                    orbit.extend(unseen.take(&image));
                }
                next += 1;
            }
            let whole =
                |chosen: &Vec<u32>| Vec::from_iter(rest.whole_solution(chosen).map(i64::from));
            orbits.push(Vec::from_iter(orbit.iter().map(whole)));
        }
        let listed = listed(&distinct(&matrix, Purpose::List).0);
        let orbit_of = |solution| orbits.iter().position(|orbit| orbit.contains(solution));
        let expected: Vec<_> = (0..orbits.len()).map(Some).collect();
        assert_eq!(sorted(listed.iter().map(orbit_of).collect()), expected, "{matrix:?}");
        let expected = (group.order.to_string(), orbits.len().into(), orbits.len());
        assert_eq!(figures(&matrix), expected, "{matrix:?}");
        checked += usize::from(orbits.iter().any(|orbit| orbit.len() > 1));
    }
    assert!(checked > 50, "{checked}");
}
