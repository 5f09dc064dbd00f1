//! The faces of a network that is drawn on a grid.

use super::Network;
use crate::base::Position;

/// The dual of a network whose nodes stand at these places: a node for each face, the outer one
/// first, and an edge across each edge. `None` unless every edge is one step along a row or
/// column, and the network fills a fair share of the rectangle around it.
pub(super) fn faces(network: &Network, places: &[Position]) -> Option<Network> {
    let span = |along: fn(&Position) -> i32| {
        let (least, most) = (places.iter().map(along).min()?, places.iter().map(along).max()?);
        Some((least, least.abs_diff(most) as usize + 2))
    };
    // The squares between the nodes, with a margin of one all round.
    let ((top, height), (left, width)) = (span(|at| at.row)?, span(|at| at.column)?);
    let squares = height.checked_mul(width).filter(|&area| area <= 8 * places.len())?;
    let mut is_walled = vec![[false; 2]; squares];
    let mut between = Vec::with_capacity(network.edges());
    for edge in 0..network.edges() as u32 {
        let [a, b] = network.ends(edge).map(|end| places[end as usize]);
        let (a, b) = (a.min(b), a.max(b));
        let is_across =
            [a.step(1, 0), a.step(0, 1)].iter().position(|&next| next == b && a != b)?;
        let square =
            (a.row.abs_diff(top) as usize + 1) * width + a.column.abs_diff(left) as usize + 1;
        is_walled[square][is_across] = true;
        between.push([square, square - [1, width][is_across]]);
    }

    // A square opens to the left and upward wherever there is no edge.
    let mut gaps = Vec::new();
    for (square, [has_left, has_top]) in (0..).zip(is_walled) {
        gaps.extend((!has_left && square % width as u32 > 0).then(|| [square, square - 1]));
        gaps.extend((!has_top && square >= width as u32).then(|| [square, square - width as u32]));
    }
    let gaps = Network::new(squares, gaps);
    let (mut face_of, mut count) = (vec![u32::MAX; squares], 0);
    let mut flood = super::Flood::new(squares);
    for square in 0..squares {
        if face_of[square] == u32::MAX {
            flood.fill(&gaps, square as u32, |_| true);
            flood.reached().iter().for_each(|&square| face_of[square as usize] = count);
            count += 1;
        }
    }
    let across = between.into_iter().map(|squares| squares.map(|square| face_of[square]));
    Some(Network::new(count as usize, across.collect()))
}
