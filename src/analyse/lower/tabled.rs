//! The constraints that need options of their own: tuples, or the steps of a running total.

use std::collections::BTreeSet;

use super::{Builder, TooLarge};
use crate::data::matrix::{Entry, Item};
use crate::model::{Form, Posted, Snapshot, Var, View};

/// The most tuples, or steps of a total, that are tried for one constraint.
const MOST_TUPLES: u64 = 2_000_000;

impl Builder<'_> {
    pub(super) fn tabled(&mut self, posted: &Posted) -> Result<(), TooLarge> {
        let Posted { constraint, scope, guard, .. } = posted;
        let guard = guard.map_or(View::Constant(1), View::from);
        match (constraint.form(), &scope[..]) {
            (Form::Table(rows), _) if self.fixed(&guard) == Some(1) => {
                self.rows(scope, rows.iter().map(Vec::as_slice))
            }
            (Form::Sum { scales, least, most }, _) => {
                self.running_total(scales, scope, &guard, least..=most)
            }
            (Form::Count { least, most }, _) => {
                self.running_total(&vec![1; scope.len()], scope, &guard, least.into()..=most.into())
            }
            (Form::Element { first }, [index, options @ .., result]) => {
                let keys = first..first + options.len() as i64;
                self.tuples(&[guard.clone(), index.clone()], |values| {
                    values[0] == 0 || keys.contains(&values[1])
                })?;
                options.iter().zip(keys).try_for_each(|(option, key)| {
                    let scope = [guard.clone(), index.clone(), option.clone(), result.clone()];
                    self.tuples(&scope, |values| {
                        values[0] == 0 || values[1] != key || values[2] == values[3]
                    })
                })
            }
            _ => {
                let guarded: Vec<View> = [guard].into_iter().chain(scope.iter().cloned()).collect();
                self.tuples(&guarded, |values| values[0] == 0 || constraint.holds(&values[1..]))
            }
        }
    }

    /// The item whose colour is a term's value, unless the term is fixed.
    fn carrier(&mut self, view: &View) -> Result<Option<u32>, TooLarge> {
        if self.fixed(view).is_some() || self.carriers.contains_key(view) {
            return Ok(self.carriers.get(view).copied());
        }
        let number = self.items.len();
        let item = self.item(Item::Secondary, || format!("v{number}"));
        self.carriers.insert(view.clone(), item);
        self.paint(view, item).map(|()| Some(item))
    }

    /// An item with one option for each row that the terms can take. The rows must differ.
    fn rows<'r>(
        &mut self,
        scope: &[View],
        rows: impl Iterator<Item = &'r [i64]>,
    ) -> Result<(), TooLarge> {
        let carriers =
            scope.iter().map(|view| self.carrier(view)).collect::<Result<Vec<Option<u32>>, _>>()?;
        let number = self.items.len();
        let item = self.item(Item::ONCE, || format!("t{number}"));
        'rows: for row in rows {
            let mut option = vec![Entry::plain(item)];
            for ((view, carrier), &value) in scope.iter().zip(&carriers).zip(row) {
                let entry = carrier.map(|carrier| {
                    self.colours
                        .get(&(carrier, value))
                        .map(|&colour| Entry::coloured(carrier, colour))
                });
                match entry {
                    None if self.fixed(view) == Some(value) => {}
                    Some(Some(entry)) if option.contains(&entry) => {}
                    Some(Some(entry)) if option.iter().all(|other| other.item != entry.item) => {
                        option.push(entry)
                    }
                    _ => continue 'rows,
                }
            }
            self.spend(option.len() as u64 + 4)?;
            self.extra.push(option);
        }
        Ok(())
    }

    /// Tries every combination of the variables under `scope`, and keeps those that `holds` accepts.
    fn tuples(&mut self, scope: &[View], holds: impl Fn(&[i64]) -> bool) -> Result<(), TooLarge> {
        let vars: Vec<Var> =
            scope.iter().filter_map(View::var).collect::<BTreeSet<Var>>().into_iter().collect();
        let count =
            vars.iter().fold(1, |product: u64, &var| product.saturating_mul(self.flat.size(var)));
        if count > MOST_TUPLES {
            return Err(TooLarge);
        }
        self.spend(count)?;
        let domains: Vec<Vec<i64>> =
            vars.iter().map(|&var| self.flat.codes(var).collect()).collect();
        let places: Vec<Option<usize>> =
            scope.iter().map(|view| vars.binary_search(&view.var()?).ok()).collect();
        let (mut rows, mut codes, mut values) = (Vec::new(), vec![0; vars.len()], Vec::new());
        for mut number in 0..count as usize {
            for (code, domain) in codes.iter_mut().zip(&domains).rev() {
                (*code, number) = (domain[number % domain.len()], number / domain.len());
            }
            values.clear();
            values.extend(
                scope
                    .iter()
                    .zip(&places)
                    .map(|(view, place)| view.at(place.map_or(0, |place| codes[place]))),
            );
            if holds(&values) {
                rows.push(codes.clone());
            }
        }
        self.rows(
            &vars.into_iter().map(View::from).collect::<Vec<View>>(),
            rows.iter().map(Vec::as_slice),
        )
    }

    /// A sum as a chain: an item for each term, whose options colour the totals before and after it.
    fn running_total(
        &mut self,
        scales: &[i64],
        scope: &[View],
        guard: &View,
        allowed: std::ops::RangeInclusive<i128>,
    ) -> Result<(), TooLarge> {
        let is_certain = self.fixed(guard) == Some(1);
        let terms: Vec<Vec<(i64, i128)>> = scales
            .iter()
            .zip(scope)
            .map(|(&scale, view)| {
                let values: BTreeSet<i64> = view.values(self.flat).collect();
                values
                    .into_iter()
                    .map(|value| (value, i128::from(scale) * i128::from(value)))
                    .collect()
            })
            .collect();
        let extremes = |term: &[(i64, i128)]| {
            term.iter().fold((i128::MAX, i128::MIN), |(low, high), &(_, part)| {
                (low.min(part), high.max(part))
            })
        };
        let mut rest = terms
            .iter()
            .map(|term| extremes(term))
            .try_fold((0_i128, 0_i128), |sum, (low, high)| {
                Some((sum.0.checked_add(low)?, sum.1.checked_add(high)?))
            })
            .ok_or(TooLarge)?;

        // A total's colour is its place among the totals that are possible there.
        let (mut totals, mut before): (Vec<i128>, Option<u32>) = (vec![0], None);
        let mut steps: u64 = 0;
        for (view, term) in scope.iter().zip(&terms) {
            steps += (totals.len() * term.len()) as u64;
            if steps > MOST_TUPLES {
                return Err(TooLarge);
            }
            rest = (rest.0 - extremes(term).0, rest.1 - extremes(term).1);
            let can_end_well = |total: &i128| {
                !is_certain
                    || total + rest.0 <= *allowed.end() && total + rest.1 >= *allowed.start()
            };
            let reached =
                totals.iter().flat_map(|total| term.iter().map(move |(_, part)| total + part));
            let next: Vec<i128> =
                reached.filter(can_end_well).collect::<BTreeSet<i128>>().into_iter().collect();
            let moves = totals.iter().enumerate().flat_map(|(from, total)| {
                term.iter()
                    .filter_map(|&(value, part)| {
                        Some((value, next.binary_search(&(total + part)).ok()?))
                    })
                    .map(|(value, to)| (from, value, Some(to)))
                    .collect::<Vec<_>>()
            });
            before = Some(self.step(view, before, moves.collect())?);
            totals = next;
        }
        let endings = totals.iter().enumerate().flat_map(|(from, total)| {
            [(from, 0, None)].into_iter().chain(allowed.contains(total).then_some((from, 1, None)))
        });
        self.step(guard, before, endings.collect()).map(drop)
    }

    /// One link of a chain. Each move is a total before, the term's value, and the total after.
    fn step(
        &mut self,
        view: &View,
        before: Option<u32>,
        moves: Vec<(usize, i64, Option<usize>)>,
    ) -> Result<u32, TooLarge> {
        let (carrier, number) = (self.carrier(view)?, self.items.len());
        let (item, after) = (
            self.item(Item::ONCE, || format!("t{number}")),
            self.item(Item::Secondary, || format!("s{number}")),
        );
        self.spend(8 * moves.len() as u64)?;
        for (from, value, to) in moves {
            let term = match carrier {
                Some(carrier) => self
                    .colours
                    .get(&(carrier, value))
                    .map(|&colour| Some(Entry::coloured(carrier, colour))),
                None => (self.fixed(view) == Some(value)).then_some(None),
            };
            let totals = [before.map(|before| (before, from)), to.map(|to| (after, to))];
            let totals = totals
                .map(|total| total.map(|(item, place)| Entry::coloured(item, place as u32 + 1)));
            self.extra.extend(term.map(|term| {
                [Some(Entry::plain(item)), term].into_iter().chain(totals).flatten().collect()
            }));
        }
        Ok(after)
    }
}
