//! Finds the grid in the graph of which variables differ.

use super::{CELLS, Cells, members};

/// The 27 houses, in increasing order of their bits.
///
/// Two cells that share just one house have its other seven cells as their only common peers.
fn houses(peers: &[Cells; CELLS]) -> Option<Vec<Cells>> {
    let mut houses = Vec::new();
    for a in 0..CELLS {
        let spans = members(peers[a]).map(|b| peers[a] & peers[b] | 1 << a | 1 << b);
        houses.extend(spans.filter(|span| span.count_ones() == 9));
    }
    houses.sort_unstable();
    houses.dedup();
    (houses.len() == 27).then_some(houses)
}

/// The variable for each cell in reading order, such that the peers are exactly a sudoku's.
/// Variables that were declared in reading order stay in it.
pub(super) fn arrange(peers: &[Cells; CELLS]) -> Option<[usize; CELLS]> {
    let houses = houses(peers)?;
    let through = |var: usize| houses.iter().copied().filter(move |house| house >> var & 1 != 0);
    let cross = |a: Cells, b: Cells| (a & b).count_ones() == 1;
    let top = through(0).find(|&a| through(0).any(|b| cross(a, b)))?;
    let left = through(0).find(|&house| cross(top, house))?;
    // The lines across `line`, those of each box together.
    let across = |line: Cells| -> Option<Vec<Cells>> {
        let triad = |var| through(var).map(|house| house & line).find(|it| it.count_ones() == 3);
        let mut along: Vec<usize> = members(line).collect();
        along.sort_by_key(|&var| triad(var).map(Cells::trailing_zeros));
        along.into_iter().map(|var| through(var).find(|&house| cross(house, line))).collect()
    };
    let (rows, columns) = (across(left)?, across(top)?);

    let mut order = [0; CELLS];
    for (cell, var) in order.iter_mut().enumerate() {
        *var = members(rows[cell / 9] & columns[cell % 9]).next()?;
    }
    let set_of = |cells: &mut dyn Iterator<Item = usize>| -> Cells {
        cells.fold(0, |set, cell| set | 1 << order[cell])
    };
    let has_its_peers = |cell: usize| {
        let (row, column) = (cell / 9, cell % 9);
        let corner = row / 3 * 27 + column / 3 * 3;
        let in_houses = |i: usize| [row * 9 + i, i * 9 + column, corner + i / 3 * 9 + i % 3];
        peers[order[cell]] == set_of(&mut (0..9).flat_map(in_houses).filter(|&it| it != cell))
    };
    let uses_all = set_of(&mut (0..CELLS)).count_ones() as usize == CELLS;
    (uses_all && (0..CELLS).all(has_its_peers)).then_some(order)
}
