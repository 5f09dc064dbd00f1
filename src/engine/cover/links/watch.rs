//! Plain dancing links, shown one node at a time.

use super::{Links, Mark};
use crate::data::matrix::Matrix;
use crate::engine::{Halt, Meter};

/// A node of the search, and the matrix as it stands there.
pub(crate) struct Sight<'a> {
    links: &'a Links<'a>,
    pub depth: usize,
    /// The item that the parent branched on, and the option taken for it if any. The root has none.
    pub choice: Option<(u32, Option<u32>)>,
    /// The item to cover next and its number of branches, or `None` at a solution.
    pub next: Option<(u32, u32)>,
}

impl Sight<'_> {
    pub(crate) fn chosen(&self) -> &[u32] {
        &self.links.chosen
    }

    pub(crate) fn is_live(&self, option: u32) -> bool {
        self.links.is_live(option)
    }

    pub(crate) fn is_covered(&self, item: u32) -> bool {
        let column = &self.links.columns[item as usize];
        !column.is_open && (column.covers > 0 || self.links.matrix.item(item).is_primary())
    }
}

/// Walks the tree that `--plain` searches.
pub(crate) fn watch(
    matrix: &Matrix,
    meter: &mut Meter,
    visit: &mut dyn FnMut(Sight) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let (mut links, mut choice) = (Links::new(matrix), None);
    let mut forks: Vec<(u32, u32, Mark)> = Vec::new();
    loop {
        meter.tick(1)?;
        let next = links.best_item();
        visit(Sight { links: &links, depth: forks.len(), choice, next })?;
        forks.extend(next.map(|(item, untried)| (item, untried, links.mark())));
        while forks.pop_if(|(_, untried, _)| *untried == 0).is_some() {}
        let Some((item, untried, mark)) = forks.last_mut() else { return Ok(()) };
        links.undo(*mark);
        choice = Some((*item, links.options_of(*item).next()));
        (*untried, *mark) = (*untried - 1, links.enter(*item));
    }
}
