//! Settles whether one value is an option of one heap.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use crate::engine::heap::kernel::octal::Moves;

const FIRST_STRETCH: usize = 1024;

pub(super) enum ScanResult {
    /// The smaller part is 0 where the move leaves one heap.
    Move {
        removed: usize,
        part: usize,
    },
    Nowhere,
    /// Not among the parts that are kept.
    Untold,
}

/// A look at the options of the heap that comes after `values`.
pub(super) struct Scan<'a> {
    pub moves: &'a Moves,
    pub values: &'a [u16],
    /// A smaller part must be below this.
    pub kept: usize,
}

impl Scan<'_> {
    /// What was found, and the rough cycles spent.
    pub fn find(&self, level: Level, value: u16) -> (ScanResult, usize) {
        dispatch!(level, simd => {
            let (found, scanned) = self.scan(simd, value);
            (found, 150 + 2 * scanned / lanes(simd))
        })
    }

    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, value: u16) -> (ScanResult, usize) {
        let (moves, values, heap) = (self.moves, self.values, self.values.len());
        if let Some(&removed) = moves.takes.iter().find(|&&removed| values[heap - removed] == value) {
            return (ScanResult::Move { removed, part: 0 }, 0);
        }
        let (mut stretch, mut scanned) = (1..FIRST_STRETCH, 0);
        while stretch.start <= (heap / 2).min(self.kept) {
            for &removed in &moves.splits {
                let total = heap - removed;
                let end = stretch.end.min(self.kept).min((total - usize::from(!moves.equal_parts)) / 2 + 1);
                if let Some(part) = find_among(simd, values, total, stretch.start..end, value) {
                    return (ScanResult::Move { removed, part }, scanned + part - stretch.start);
                }
                scanned += end.saturating_sub(stretch.start);
            }
            stretch = stretch.end..stretch.end + stretch.end / 2;
        }
        (if heap / 2 < self.kept { ScanResult::Nowhere } else { ScanResult::Untold }, scanned)
    }
}

#[inline(always)]
fn lanes<S: Simd>(_: S) -> usize {
    S::u16s::LEN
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
