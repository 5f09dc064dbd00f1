//! Orders of the items that are worth a trial.
//!
//! Apart from the order as given, they are greedy: each grows the swept part of the matrix from one
//! item, by its own idea of the best neighbour to take next.

use crate::data::matrix::{Item, Matrix};

/// A greedy order is given up if it would compare more items, or pairs of entries, than this.
const MOST_STEPS: usize = 1 << 25;

/// Each primary item's place in a frontier search.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct ItemOrder(Vec<u32>);

impl ItemOrder {
    /// The item in whose layer an option belongs, after its place. An item that is covered exactly
    /// once is preferred, since it makes one layer for all its options.
    pub(crate) fn pivot(&self, matrix: &Matrix, option: usize) -> (u32, u32) {
        let key = |item: u32| (rank(matrix.item(item)), self.0[item as usize], item);
        let (_, place, item) =
            matrix.option(option).iter().map(|e| key(e.item)).min().unwrap_or_default();
        (place, item)
    }
}

fn rank(item: Item) -> u8 {
    match item {
        Item::ONCE => 0,
        Item::Primary { least: 1.., .. } => 1,
        Item::Primary { .. } => 2,
        Item::Secondary => 3,
    }
}

/// What a greedy order knows of an item that it might take next.
#[derive(Clone, Copy)]
struct Prospect {
    /// The items that it would add to the state.
    growth: u32,
    /// Its options that are in no layer yet.
    options: u32,
    /// When it joined the state.
    age: u32,
    neighbours: u32,
    item: u32,
}

type Preference = fn(&Prospect) -> [u32; 3];

const PREFERENCES: &[Preference] = &[
    |p| [p.growth, p.neighbours, p.age],
    |p| [p.options, p.growth, p.age],
    |p| [p.growth, p.options, p.age],
    |p| [p.growth, p.age, p.item],
    |p| [p.growth, p.item, 0],
];

struct Graph<'a> {
    matrix: &'a Matrix,
    /// For each item, the options of which it could be the pivot, and the items that they hold.
    options: Vec<Vec<u32>>,
    reaches: Vec<Vec<u32>>,
    reached_by: Vec<Vec<u32>>,
}

/// The candidates, the cheapest to make first. Every option must hold a primary item.
pub(crate) fn orders(matrix: &Matrix) -> impl Iterator<Item = ItemOrder> {
    let items = matrix.items().len();
    let pairs: usize = matrix.options().map(|option| option.len().pow(2)).sum();
    let greedy = if pairs <= MOST_STEPS { PREFERENCES } else { &[] };
    let mut graph = None;
    let grown = move |&prefers| graph.get_or_insert_with(|| Graph::new(matrix)).grown(prefers);
    [ItemOrder((0..items as u32).collect())].into_iter().chain(greedy.iter().map_while(grown))
}

impl<'a> Graph<'a> {
    fn new(matrix: &'a Matrix) -> Self {
        let items = matrix.items().len();
        let mut options = vec![Vec::new(); items];
        for (option, entries) in (0..).zip(matrix.options()) {
            let best = entries.iter().map(|entry| rank(matrix.item(entry.item))).min();
            for entry in entries.iter().filter(|entry| Some(rank(matrix.item(entry.item))) == best)
            {
                options[entry.item as usize].push(option);
            }
        }
        let (mut reaches, mut reached_by) = (vec![Vec::new(); items], vec![Vec::new(); items]);
        let mut seen = vec![usize::MAX; items];
        for item in 0..items {
            for entry in options[item].iter().flat_map(|&option| matrix.option(option as usize)) {
                if std::mem::replace(&mut seen[entry.item as usize], item) != item {
                    reaches[item].push(entry.item);
                    reached_by[entry.item as usize].push(item as u32);
                }
            }
        }
        Self { matrix, options, reaches, reached_by }
    }

    fn grown(&self, prefers: Preference) -> Option<ItemOrder> {
        let prospect = |item: usize| {
            let (growth, options) =
                (self.reaches[item].len() as u32, self.options[item].len() as u32);
            Prospect { growth, options, age: u32::MAX, neighbours: growth, item: item as u32 }
        };
        let mut prospects: Vec<Prospect> = (0..self.options.len()).map(prospect).collect();
        let mut is_placed = vec![false; self.matrix.option_count()];
        let mut places = vec![u32::MAX; prospects.len()];
        // The items that share something with the swept part. Others come only when none is left.
        let (mut near, mut steps) = (Vec::<u32>::new(), 0);
        for place in 0.. {
            near.retain(|&item| prospects[item as usize].options > 0);
            steps += if near.is_empty() { prospects.len() } else { near.len() };
            if steps > MOST_STEPS {
                return None;
            }
            let nearest = near
                .iter()
                .map(|&item| &prospects[item as usize])
                .min_by_key(|p| (prefers(p), p.item));
            let any = || prospects.iter().filter(|p| p.options > 0).min_by_key(|p| prefers(p));
            let Some(item) = nearest.or_else(any).map(|p| p.item as usize) else { break };
            places[item] = place;
            for &option in &self.options[item] {
                if !std::mem::replace(&mut is_placed[option as usize], true) {
                    let own = rank(self.matrix.item(item as u32));
                    let entries = self.matrix.option(option as usize).iter();
                    for entry in entries.filter(|entry| rank(self.matrix.item(entry.item)) == own) {
                        prospects[entry.item as usize].options -= 1;
                    }
                }
            }
            for &other in &self.reaches[item] {
                if prospects[other as usize].age == u32::MAX {
                    prospects[other as usize].age = place;
                    for &neighbour in &self.reached_by[other as usize] {
                        let prospect = &mut prospects[neighbour as usize];
                        near.extend((prospect.growth == prospect.neighbours).then_some(neighbour));
                        prospect.growth -= 1;
                    }
                }
            }
        }
        Some(ItemOrder(places))
    }
}
