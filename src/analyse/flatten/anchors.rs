//! Anchors: cells that have a variable for each cell that may be in their region.

use std::sync::Arc;

use super::Flattener;
use crate::constraints::graph::connected::Connected;
use crate::constraints::graph::patch::Patch;
use crate::constraints::graph::{Flood, Network};
use crate::model::{Board, Comparison, Fact, Flat, Relation, View};

/// One set of claims may have this many anchors whose value or size is open.
const MOST_LOOSE: usize = 4;
/// One set of claims may cost about this many variables.
const MOST_VARIABLES: usize = 1 << 20;

pub(super) struct Anchors {
    board: Arc<Board>,
    pub network: Arc<Network>,
    pub cells: Vec<View>,
    /// The most cells that each one's region can have.
    limits: Vec<usize>,
    /// The fewest.
    least: Vec<u32>,
    is_anchor: Vec<bool>,
    /// For an anchor, the cells that may be in its region. For another cell, the anchors that may.
    companions: Vec<Vec<(u32, Fact)>>,
    near: Flood,
    /// Each cell's place in `near`.
    places: Vec<u32>,
}

impl Anchors {
    pub(super) fn limit(&mut self, cell: u32, most: i64) {
        let limit = &mut self.limits[cell as usize];
        *limit = most.clamp(1, *limit as i64) as usize;
    }

    pub(super) fn need(&mut self, cell: u32, least: i64) {
        let needed = &mut self.least[cell as usize];
        *needed = least.clamp((*needed).into(), u32::MAX.into()) as u32;
    }

    pub(super) fn has(&self, cell: u32) -> bool {
        self.is_anchor[cell as usize]
    }

    pub(super) fn companions(&self, cell: u32) -> &[(u32, Fact)] {
        &self.companions[cell as usize]
    }

    /// About how many variables it would take to make these cells anchors, unless too many.
    pub(super) fn cost(&self, cells: &[u32], flat: &Flat) -> Option<usize> {
        let (mut loose, mut variables) = (0, 0);
        for cell in cells.iter().map(|&cell| cell as usize).filter(|&cell| !self.is_anchor[cell]) {
            let limit = self.limits[cell];
            loose +=
                usize::from(limit == self.cells.len() || self.cells[cell].value(flat).is_none());
            variables += self.cells.len().min(2 * limit * limit);
        }
        (loose <= MOST_LOOSE && variables <= MOST_VARIABLES).then_some(variables)
    }

    /// Fills `near` with the cells that are close enough to `anchor`, through cells that may join.
    fn find_near(&mut self, anchor: u32, may_join: impl Fn(&View) -> bool) {
        self.near.clear();
        self.near.add(anchor);
        let mut ring = 0..1;
        for _ in 1..self.limits[anchor as usize] {
            for at in ring.clone() {
                for link in self.network.links(self.near.reached()[at]) {
                    if may_join(&self.cells[link.node as usize]) {
                        self.near.add(link.node);
                    }
                }
            }
            ring = ring.end..self.near.reached().len();
        }
        (0..).zip(self.near.reached()).for_each(|(at, &cell)| self.places[cell as usize] = at);
    }
}

impl Flattener<'_> {
    pub(super) fn anchors(&mut self, board: Arc<Board>) -> Anchors {
        let count = board.cells.len();
        let sides =
            (0..).zip(&board.adjacent).flat_map(|(a, all)| all.iter().map(move |&b| [a, b]));
        Anchors {
            network: Network::new(count, sides.filter(|[a, b]| a < b).collect()).into(),
            cells: board.cells.iter().map(|&cell| self.view(cell)).collect(),
            board,
            limits: vec![count; count],
            least: vec![1; count],
            is_anchor: vec![false; count],
            companions: vec![Vec::new(); count],
            near: Flood::new(count),
            places: vec![0; count],
        }
    }

    /// Makes a cell an anchor: its members are connected, are like it, and take in all such beside them.
    pub(super) fn anchor(&mut self, anchors: &mut Anchors, anchor: u32) {
        if std::mem::replace(&mut anchors.is_anchor[anchor as usize], true) {
            return;
        }
        let value = anchors.cells[anchor as usize].value(&self.flat);
        anchors
            .find_near(anchor, |cell| value.is_none_or(|value| cell.contains(&self.flat, value)));
        let near = anchors.near.reached();
        let others = near[1..].iter().map(|_| Fact::is_true(self.new_variable((0, 1))));
        let members: Vec<Fact> = [Fact::TRUE].into_iter().chain(others).collect();

        let mut sides = Vec::new();
        for ((at, &cell), &member) in (0..).zip(near).zip(&members) {
            let alike = self.alike(anchors, anchor, value, cell);
            self.clause(member, [alike]);
            for link in anchors.network.links(cell) {
                let place = anchors.near.has(link.node).then(|| anchors.places[link.node as usize]);
                let alike = self.alike(anchors, anchor, value, link.node);
                self.clause(
                    member,
                    [!alike, place.map_or(Fact::FALSE, |place| members[place as usize])],
                );
                sides.extend(place.filter(|&place| place > at).map(|place| [at, place]));
            }
            if !anchors.has(cell) {
                anchors.companions[cell as usize].push((anchor, member));
            }
        }
        anchors.companions[anchor as usize] =
            near.iter().copied().zip(members.iter().copied()).collect();

        let network = Arc::new(Network::new(near.len(), sides));
        let scope: Vec<View> = members.into_iter().map(View::from).collect();
        let (least, most) = (anchors.least[anchor as usize], anchors.limits[anchor as usize]);
        // With two cells at most, all that are near enough are beside the anchor.
        if most > 2 && most < near.len() {
            let patch = Patch { network: network.clone(), most: most as u32 };
            self.post(patch, scope.clone(), Fact::TRUE);
        }
        if most > 3 || most >= near.len() {
            self.post(Connected::Rooted(network, least), scope, Fact::TRUE);
        }
    }

    /// That a cell has the anchor's value, which may be known.
    fn alike(&mut self, anchors: &Anchors, anchor: u32, value: Option<i64>, cell: u32) -> Fact {
        let ready =
            value.and_then(|value| anchors.cells[cell as usize].fact(Relation::Equal, value));
        ready.unwrap_or_else(|| {
            let [a, b] = [anchor, cell].map(|cell| anchors.board.cells[cell as usize]);
            let are_equal = self.exprs.compare(Comparison::Equal, a, b);
            self.fact(are_equal)
        })
    }
}
