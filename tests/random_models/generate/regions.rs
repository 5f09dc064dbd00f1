//! Sizes of regions, sums over them, and what they hold.

use super::graphs::{grid_edges, reached};
use super::{Condition, Generator, Number, Structure, constant, phrase};

impl Generator {
    pub(super) fn on_regions(&mut self) -> Structure {
        let (height, width, max) =
            self.one_of(&[(1, 5, 3), (2, 2, 4), (2, 3, 3), (3, 3, 2), (2, 4, 2)]);
        let cells = self.grid_of(height, width, 1, max);
        let rules = self.several(1, 3, |this| this.region_rule(&cells, width));
        (cells, rules)
    }

    /// A rule on the grid `x`, whose cells are the first variables.
    pub(super) fn region_rule(&mut self, cells: &[Number], width: usize) -> Condition {
        let (count, edges) = (cells.len(), grid_edges(cells.len() / width, width));
        let around = move |start: usize, at: &[i64]| {
            let alike: Vec<_> = edges.iter().copied().filter(|&(a, b)| at[a] == at[b]).collect();
            reached(start, &alike)
        };
        let position = |cell: usize| format!("({}, {})", cell / width, cell % width);
        let (start, other) = (self.below(count), self.below(count));
        let region = format!("region(x, {})", position(start));
        let number = match self.between(0, 7) {
            0 => {
                return phrase("all(len(region(x, p)) == v for v at p in x)".into(), move |at| {
                    (0..count).all(|cell| around(cell, at).len() as i64 == at[cell])
                });
            }
            1 => {
                return phrase(format!("{} in {region}", position(other)), move |at| {
                    around(start, at).contains(&other)
                });
            }
            2 => {
                return phrase(
                    format!("all(p[1] != {} for p in {region})", other % width),
                    move |at| around(start, at).iter().all(|cell| cell % width != other % width),
                );
            }
            3 => phrase(format!("sum(p[1] - p[0] for p in {region})"), move |at| {
                Some(
                    around(start, at)
                        .iter()
                        .map(|cell| (cell % width) as i64 - (cell / width) as i64)
                        .sum(),
                )
            }),
            4 => phrase(format!("sum(x[p] for p in {region} where p[1] > 0)"), move |at| {
                Some(
                    around(start, at)
                        .iter()
                        .filter(|&cell| cell % width > 0)
                        .map(|&cell| at[cell])
                        .sum(),
                )
            }),
            _ => phrase(format!("len({region})"), move |at| Some(around(start, at).len() as i64)),
        };
        let bound = if self.flip() { self.one_of(cells) } else { constant(self.between(1, 4)) };
        self.comparison(number, bound)
    }
}
