//! The values are one of a list of rows: `(a, b, c) in table`.

use rustc_hash::FxHashSet;

use crate::model::{
    Boxed, Cell, Constraint, Domains, Event, Fact, Form, Narrowed, Priority, Propagator, Reason,
    Relation, Setup, Snapshot, View, ones,
};

/// Values between a column's own are removed one by one only from domains smaller than this.
const WIDEST_SIEVED: u64 = 1 << 16;
/// Under an open guard the rows are searched for one that still fits only if they are this few.
const MOST_SEARCHED: usize = 256;

#[derive(Debug)]
pub(crate) struct Table {
    /// In increasing order, without repeats. Some may lie outside the domains.
    rows: Vec<Vec<i64>>,
}

impl Table {
    pub(crate) fn new(mut rows: Vec<Vec<i64>>) -> Self {
        rows.sort_unstable();
        rows.dedup();
        Self { rows }
    }
}

impl Constraint for Table {
    fn holds(&self, values: &[i64]) -> bool {
        self.rows.binary_search_by(|row| row[..].cmp(values)).is_ok()
    }

    fn form(&self) -> Form<'_> {
        Form::Table(&self.rows)
    }

    fn propagator<D: Domains>(&self, scope: &[View], setup: &mut Setup) -> Option<Boxed<D>> {
        (!scope.is_empty()).then(|| Box::new(LiveRows::new(&self.rows, scope, setup)) as Boxed<D>)
    }
}

/// One value of one column.
struct Entry {
    column: usize,
    value: i64,
    /// The rows that have it, as the nonzero words of a bit set.
    rows: Vec<(u32, u64)>,
    /// Where in `rows` a live row was last seen.
    last_seen: usize,
}

/// Keeps the set of rows that still fit, and removes the values that none of them has.
struct LiveRows {
    scope: Vec<View>,
    /// By column, then by value. `starts` has each column's first, and the end.
    entries: Vec<Entry>,
    starts: Vec<usize>,
    /// The entries of each row, one row after another.
    rows: Vec<u32>,
    live: Cell,
    /// A bit for each entry whose rows are dead.
    gone: Cell,
    has_started: Cell,
}

impl LiveRows {
    fn new(rows: &[Vec<i64>], scope: &[View], setup: &mut Setup) -> Self {
        let (mut entries, mut starts) = (Vec::<Entry>::new(), vec![0]);
        let mut entries_of_rows = vec![0; rows.len() * scope.len()];
        for (column, view) in scope.iter().enumerate() {
            setup.track(view, Event::Any, column as u32);
            let mut order: Vec<usize> = (0..rows.len()).collect();
            order.sort_by_key(|&row| rows[row][column]);
            for alike in order.chunk_by(|&a, &b| rows[a][column] == rows[b][column]) {
                alike.iter().for_each(|row| {
                    entries_of_rows[row * scope.len() + column] = entries.len() as u32
                });
                let words = alike.chunk_by(|a, b| a / 64 == b / 64).map(|near| {
                    ((near[0] / 64) as u32, near.iter().fold(0, |word, row| word | 1 << (row % 64)))
                });
                let value = rows[alike[0]][column];
                entries.push(Entry { column, value, rows: words.collect(), last_seen: 0 });
            }
            starts.push(entries.len());
        }
        setup.priority = Priority::Medium;
        Self {
            scope: scope.to_vec(),
            live: setup.new_cells(vec![u64::MAX; rows.len().div_ceil(64)]),
            gone: setup.new_cells(vec![0; entries.len().div_ceil(64)]),
            has_started: setup.new_cells([0]),
            entries,
            starts,
            rows: entries_of_rows,
        }
    }

    /// Removes the values that are in no row at all.
    fn sieve<D: Domains>(&self, d: &mut D) -> Narrowed {
        for (view, ends) in self.scope.iter().zip(self.starts.windows(2)) {
            let entries = &self.entries[ends[0]..ends[1]];
            let (Some(first), Some(last)) = (entries.first(), entries.last()) else {
                return Err(d.fail(|_, _| {}));
            };
            view.set_min(d, first.value, |_, _| {})?;
            view.set_max(d, last.value, |_, _| {})?;
            if view.var().is_none_or(|var| d.max(var).abs_diff(d.min(var)) < WIDEST_SIEVED) {
                let is_listed = |value| entries.binary_search_by_key(&value, |e| e.value).is_ok();
                view.retain(d, is_listed, |_, _, _| {})?;
            }
        }
        Ok(())
    }

    /// Moves a wide view's bounds over the gaps that `sieve` has left.
    fn skip_gaps<D: Domains>(&self, d: &mut D, column: usize) -> Narrowed {
        let view = &self.scope[column];
        let entries = &self.entries[self.starts[column]..self.starts[column + 1]];
        let (min, max) = view.bounds(d);
        if let Err(at) = entries.binary_search_by_key(&min, |entry| entry.value) {
            view.set_min(d, entries[at].value, |_, reason| reason.at_least(view, min))?;
        }
        if let Err(at) = entries.binary_search_by_key(&max, |entry| entry.value) {
            view.set_max(d, entries[at - 1].value, |_, reason| reason.at_most(view, max))?;
        }
        Ok(())
    }

    /// The entries among these whose rows are not known to be dead.
    fn remaining<D: Domains>(&self, d: &D, word: usize, (start, end): (usize, usize)) -> u64 {
        let from = |at: usize| u64::MAX.unbounded_shl(at.saturating_sub(64 * word) as u32);
        from(start) & !from(end) & !d.cell(self.gone.at(word))
    }

    /// Adds an absent value from each of these rows. Says whether each has one.
    fn explain_dead(
        &self,
        d: &impl Snapshot,
        rows: impl Iterator<Item = usize>,
        except: Option<usize>,
        reason: &mut Reason,
    ) -> bool {
        let mut absent = FxHashSet::default();
        for row in rows {
            let row = &self.rows[row * self.scope.len()..][..self.scope.len()];
            if row.iter().any(|entry| absent.contains(entry)) {
                continue;
            }
            let entries = row.iter().map(|&at| (at, &self.entries[at as usize]));
            let mut others = entries.filter(|(_, entry)| Some(entry.column) != except);
            let Some((at, entry)) =
                others.find(|(_, e)| !self.scope[e.column].contains(d, e.value))
            else {
                return false;
            };
            absent.insert(at);
            reason.unequal(&self.scope[entry.column], entry.value);
        }
        true
    }
}

impl<D: Domains> Propagator<D> for LiveRows {
    fn propagate(&mut self, d: &mut D, changed: &[u32]) -> Narrowed {
        if d.cell(self.has_started) == 0 {
            d.set_cell(self.has_started, 1);
            self.sieve(d)?;
        }
        let mut has_lost_rows = false;
        for column in changed.iter().map(|&column| column as usize) {
            self.skip_gaps(d, column)?;
            let (view, ends) =
                (&self.scope[column], (self.starts[column], self.starts[column + 1]));
            for word in ends.0 / 64..ends.1.div_ceil(64) {
                for bit in ones(self.remaining(d, word, ends)) {
                    let entry = &self.entries[64 * word + bit];
                    if !view.contains(d, entry.value) {
                        d.set_cell(self.gone.at(word), d.cell(self.gone.at(word)) | 1 << bit);
                        for &(at, rows) in &entry.rows {
                            let live = d.cell(self.live.at(at as usize));
                            if live & rows != 0 {
                                d.set_cell(self.live.at(at as usize), live & !rows);
                                has_lost_rows = true;
                            }
                        }
                    }
                }
            }
        }
        for word in (0..self.entries.len().div_ceil(64)).filter(|_| has_lost_rows) {
            for bit in ones(self.remaining(d, word, (0, self.entries.len()))) {
                let entry = &mut self.entries[64 * word + bit];
                let is_live =
                    |&(at, rows): &(u32, u64)| d.cell(self.live.at(at as usize)) & rows != 0;
                if is_live(&entry.rows[entry.last_seen]) {
                    continue;
                }
                if let Some(at) = entry.rows.iter().position(is_live) {
                    entry.last_seen = at;
                    continue;
                }
                d.set_cell(self.gone.at(word), d.cell(self.gone.at(word)) | 1 << bit);
                let token = (64 * word + bit) as u32;
                self.scope[entry.column].post_lazily(d, Relation::Unequal, entry.value, token)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, token: u32, _: Fact, then: &D::Past<'_>, reason: &mut Reason) {
        let entry = &self.entries[token as usize];
        let rows = entry
            .rows
            .iter()
            .flat_map(|&(at, rows)| ones(rows).map(move |bit| 64 * at as usize + bit));
        self.explain_dead(then, rows, Some(entry.column), reason);
    }

    fn is_refuted(&mut self, d: &D, reason: &mut Reason) -> bool {
        let rows = self.rows.len() / self.scope.len();
        let fits = |&entry: &u32| {
            let entry = &self.entries[entry as usize];
            self.scope[entry.column].contains(d, entry.value)
        };
        rows <= MOST_SEARCHED
            && !self.rows.chunks(self.scope.len()).any(|row| row.iter().all(fits))
            && (!D::EXPLAINS || self.explain_dead(d, 0..rows, None, reason))
    }
}
