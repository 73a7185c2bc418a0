//! Settles whether one value is the xor of some split of one heap.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use crate::heap::kernel::cover::BLOCK;
use crate::heap::kernel::octal::Moves;

const FIRST_STRETCH: usize = 2048;

/// The smaller part of a split of the next heap whose xor is `value`, and the rough cycles spent.
/// Parts from `favoured` on are tried first.
pub(super) fn find_split(
    level: Level,
    moves: &Moves,
    values: &[u16],
    value: u16,
    favoured: usize,
) -> (Option<usize>, usize) {
    dispatch!(level, simd => scan(simd, moves, values, value, favoured))
}

#[inline(always)]
fn scan<S: Simd>(simd: S, moves: &Moves, values: &[u16], value: u16, favoured: usize) -> (Option<usize>, usize) {
    let heap = values.len();
    let mut early = [favoured..favoured + FIRST_STRETCH, BLOCK..favoured, 1..BLOCK].into_iter();
    let (mut next, mut scanned) = (favoured + FIRST_STRETCH, 0);
    loop {
        let stretch = match early.next() {
            Some(stretch) => stretch,
            None if next > heap / 2 => return (None, cycles::<S>(scanned)),
            None => {
                let start = next;
                next += next / 2;
                start..next
            }
        };
        for &removed in &moves.splits {
            let total = heap - removed;
            let end = stretch.end.min((total - usize::from(!moves.equal_parts)) / 2 + 1);
            if let Some(part) = find_among(simd, values, total, stretch.start..end, value) {
                return (Some(part), cycles::<S>(scanned + part - stretch.start));
            }
            scanned += end.saturating_sub(stretch.start);
        }
    }
}

#[inline(always)]
fn cycles<S: Simd>(scanned: usize) -> usize {
    100 + 3 * scanned / S::u16s::LEN
}

#[inline(always)]
fn find_among<S: Simd>(simd: S, values: &[u16], total: usize, smaller: Range<usize>, value: u16) -> Option<usize> {
    if smaller.is_empty() {
        return None;
    }
    let lanes = S::u16s::LEN;
    let larger = values[total + 1 - smaller.end..=total - smaller.start].rchunks_exact(lanes);
    let wanted = S::u16s::splat(simd, value);
    let mut part = smaller.start;
    for (a, b) in values[smaller.clone()].chunks_exact(lanes).zip(larger) {
        let hits = (S::u16s::from_slice(simd, a) ^ wanted).simd_eq(S::u16s::from_slice(simd, b).reverse());
        if hits.any_true() {
            return Some(part + hits.to_bitmask().trailing_zeros() as usize);
        }
        part += lanes;
    }
    (part..smaller.end).find(|&part| values[part] ^ values[total - part] == value)
}
