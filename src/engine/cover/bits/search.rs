//! The search loop on bit columns.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::Bits;
use super::cursor::{Cursor, Settled};
use super::pack::{Fork, LANES, Pack, Stack, move_work};
use super::rows::Rows;
use crate::engine::Halt;
use crate::engine::cover::explore::Run;
use crate::engine::cover::memo::{Memo, Recall};
use crate::engine::cover::set::count;

/// Runs `$body` on the state at the top of the first pack.
macro_rules! at_top {
    ($simd:ident, $bits:ident, |$cursor:ident, $stack:ident| $body:expr) => {{
        let Bits { packs, rows, chosen, counted, .. } = &mut *$bits;
        let (pack, $stack) = &mut packs[0];
        let (simd, depth, forced) = ($simd, 0, &mut $stack.forced[..]);
        if *counted {
            let mut $cursor =
                Cursor::<S, true, false> { simd, pack, depth, rows, chosen, forced, passes: 0 };
            $body
        } else {
            let mut $cursor =
                Cursor::<S, false, false> { simd, pack, depth, rows, chosen, forced, passes: 0 };
            $body
        }
    }};
}

#[simd]
pub(super) fn take_at_top<S: Simd>(simd: S, bits: &mut Bits, option: usize) {
    at_top!(simd, bits, |cursor, stack| cursor.take(&mut stack.states, &mut stack.needs, option));
    bits.spent += 30 + 2 * bits.packs[0].0.words as u64;
}

/// Also returns the number of passes.
#[simd]
pub(super) fn settle_at_top<S: Simd>(simd: S, bits: &mut Bits) -> (Settled, u64) {
    let (settled, passes) = at_top!(simd, bits, |cursor, stack| {
        (cursor.settle(&mut stack.states, &mut stack.needs), cursor.passes)
    });
    bits.spent += 50 + passes * bits.packs[0].0.pass_work();
    (settled, passes)
}

pub(super) fn search<S: Simd>(simd: S, bits: &mut Bits, run: &mut Run) -> Result<(), Halt> {
    bits.memo.begin(run.only_counts());
    let mut search =
        Search { rows: &mut bits.rows, memo: &mut bits.memo, chosen: &mut bits.chosen, run };
    match bits.counted {
        true => search_pack::<S, true>(simd, &mut search, &mut bits.packs, 0),
        false => search_pack::<S, false>(simd, &mut search, &mut bits.packs, 0),
    }
}

struct Search<'a, 'b, 'c> {
    rows: &'a mut Rows,
    memo: &'a mut Memo,
    chosen: &'a mut Vec<u32>,
    run: &'a mut Run<'b, 'c>,
}

#[inline(always)]
fn search_pack<S: Simd, const COUNTED: bool>(
    simd: S,
    search: &mut Search,
    packs: &mut [(Pack, Stack)],
    depth: usize,
) -> Result<(), Halt> {
    match packs[0].0.width() {
        2 => walk::<S, COUNTED, true>(simd, search, packs, depth),
        _ => walk::<S, COUNTED, false>(simd, search, packs, depth),
    }
}

/// Searches below the top state of `packs[0]`, which is `depth` packs down.
#[simd]
#[inline(never)]
fn walk<S: Simd, const COUNTED: bool, const TINY: bool>(
    simd: S,
    search: &mut Search,
    packs: &mut [(Pack, Stack)],
    depth: usize,
) -> Result<(), Halt> {
    let Some(((pack, stack), below)) = packs.split_first_mut() else { return Ok(()) };
    let Stack { states, needs, forks, forced } = stack;
    let (rows, chosen, run) = (&mut *search.rows, &mut *search.chosen, &mut *search.run);
    let mut cursor =
        Cursor::<S, COUNTED, TINY> { simd, pack, depth, rows, chosen, forced, passes: 0 };
    let memo = &mut *search.memo;
    let (words, width) = (cursor.words(), cursor.width());
    let (groups, pass_work) = (if COUNTED { pack.groups() } else { 0 }, pack.pass_work());
    let mut counted = cursor.chosen.len();
    forks.clear();
    loop {
        let state = &mut states[forks.len() * width..][..width];
        let need = &mut needs[forks.len() * groups..][..groups];
        let settled = cursor.settle(state, need);
        let (chosen, passes) = (cursor.chosen.len(), std::mem::take(&mut cursor.passes));
        let moves = (chosen - counted) as u64;
        run.spend(moves, moves * move_work(words) + passes * pass_work)?;
        match settled {
            Settled::Dead => run.meter.failures += 1,
            Settled::Solved => run.report(cursor.chosen)?,
            Settled::Fork(lane) => {
                // The top of a lower pack was looked up before it was packed.
                let is_new = !COUNTED && (depth == 0 || !forks.is_empty());
                let recall = if is_new {
                    memo.recall(&state[..words], Some(&pack.options), run)
                } else {
                    Recall::Off
                };
                let is_noted = recall == Recall::Noted;
                if recall == Recall::Known {
                } else if !TINY && !below.is_empty() && is_worth_packing(pack, state) {
                    let (smaller, stack) = &mut below[0];
                    smaller.pack(simd, pack, state, need, stack);
                    cursor.rows.repacked(depth + 1, smaller, state);
                    run.work += 100 + (words * count(&state[words..])) as u64;
                    let mut search = Search { rows: cursor.rows, memo, chosen: cursor.chosen, run };
                    search_pack::<S, COUNTED>(simd, &mut search, below, depth + 1)?;
                    forks.push(Fork { lane: None, untried: 0, word: 0, chosen, is_noted });
                } else {
                    let options = cursor.option_count(state, lane);
                    let spare = if COUNTED { need.as_flattened()[lane] as u32 - 1 } else { 0 };
                    forks.push(Fork {
                        lane: Some(lane),
                        untried: options - spare,
                        word: 0,
                        chosen,
                        is_noted,
                    });
                }
            }
            Settled::Optional => {
                run.report(cursor.chosen)?;
                forks.push(Fork {
                    lane: None,
                    untried: count(&state[..words]) as u32,
                    word: 0,
                    chosen,
                    is_noted: false,
                });
            }
        }

        while let Some(done) = forks.pop_if(|fork| fork.untried == 0) {
            if done.is_noted {
                memo.close(run);
            }
        }
        let level = forks.len();
        let Some(fork) = forks.last_mut() else { return Ok(()) };
        if states.len() < (level + 1) * width || needs.len() < (level + 1) * groups {
            states.resize(states.len().max((level + 1) * width), 0);
            needs.resize(needs.len().max((level + 1) * groups), [0; LANES]);
        }
        let (parent, child) = states[(level - 1) * width..][..2 * width].split_at_mut(width);
        let option = loop {
            let word = if TINY { 0 } else { fork.word };
            let untried = fork.lane.map_or(parent[word], |lane| cursor.held(parent, lane, word));
            if TINY || untried != 0 {
                parent[word] ^= untried & untried.wrapping_neg();
                break 64 * word + untried.trailing_zeros() as usize;
            }
            fork.word += 1;
        };
        fork.untried -= 1;
        child.copy_from_slice(parent);
        if COUNTED {
            needs.copy_within((level - 1) * groups..level * groups, level * groups);
        }
        counted = fork.chosen;
        cursor.chosen.truncate(counted);
        cursor.take(child, &mut needs[level * groups..][..groups], option);
    }
}

#[inline(always)]
fn is_worth_packing(pack: &Pack, state: &[u64]) -> bool {
    let (live, open) = state.split_at(pack.words);
    let (words, groups) = (count(live).div_ceil(64), count(open).div_ceil(LANES));
    words < pack.words && words <= pack.words.div_ceil(3)
        || 3 * words * groups <= pack.words * pack.groups()
}
