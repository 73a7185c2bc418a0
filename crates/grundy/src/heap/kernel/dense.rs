//! The kernel for sequences without rare values, where every split must be looked at.
//!
//! After the first thousand splits of a heap, nearly all give a value that is already marked. So a
//! vector of xors is looked up in the bitmap of values still missing, held in registers, and only
//! the few that are news are marked one by one.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use rayon::prelude::*;

use super::general::mark_pairs;
use super::octal::Moves;
use super::value_set::{insert, mex, unite, words_for};
use super::vector::{load, look_up, shuffle_lanes};

/// Heaps in a round. A split whose smaller part is at least this needs nothing from the round itself.
const ROUND: usize = 128;
/// Totals that sweep the same stretch of the table together, while it is in the cache.
const GROUP: usize = 8;
/// The most splits between two refreshes of the bitmap.
const STRETCH: usize = 2048;
/// Values that one sweep can look up.
const PAGE: usize = 2048;
/// The table must hold this many heaps, beyond the longest move, before the kernel can start.
pub(super) const LEAST_TABLE: usize = 4 * ROUND;

/// Rough cycles for each split, with vectors, if that beats marking every one.
fn sift_cost(level: Level, largest: usize) -> Option<f64> {
    let values = words_for(largest) * 64;
    let cost = match shuffle_lanes(level)? {
        64 => 0.15 * values.div_ceil(PAGE) as f64,
        lanes => (6 + values / 128) as f64 / lanes as f64,
    };
    (cost < 1.0).then_some(cost)
}

/// Rough cycles for each heap near `heap`.
pub(super) fn cost(level: Level, largest: usize, heap: usize) -> f64 {
    let splits = heap as f64 / 2.0;
    splits * sift_cost(level, largest).unwrap_or(1.2) + splits.min(1000.0 + 2.0 * largest as f64) + 200.0
}

/// Values as two planes of bytes, which xor as the values do.
///
/// ```text
/// value   ppppp cccccccc bbb      cell = cccccccc      tag = ppppp bbb
/// ```
#[derive(Default)]
struct Planes {
    cells: Vec<u8>,
    tags: Vec<u8>,
}

impl Planes {
    fn set(&mut self, place: usize, value: u16) {
        self.cells[place] = (value >> 3) as u8;
        self.tags[place] = (value >> 11 << 3 | value & 7) as u8;
    }

    #[inline(always)]
    fn value(cell: u8, tag: u8) -> u16 {
        u16::from(tag >> 3) << 11 | u16::from(cell) << 3 | u16::from(tag & 7)
    }
}

#[derive(Default)]
pub(super) struct Dense {
    forward: Planes,
    /// Heap n is at `capacity - 1 - n`, so that both parts of a split are read upwards.
    backward: Planes,
    filled: usize,
}

impl Dense {
    pub fn bytes(&self) -> u64 {
        4 * self.forward.cells.len() as u64
    }

    /// Extends `values` to `len`, or until the values outgrow `largest`'s number of bits.
    /// Returns the first value that does, without storing it.
    pub fn run(
        &mut self,
        moves: &Moves,
        values: &mut Vec<u16>,
        len: usize,
        largest: usize,
        level: Level,
        threads: bool,
    ) -> Option<usize> {
        let words = words_for(largest);
        let sifts = sift_cost(level, largest).is_some();
        // The values of the splits of each total, from `longest` before the round to its end.
        let kept = moves.longest.next_multiple_of(GROUP) * words;
        let mut splits = vec![0; kept + ROUND * words];
        let mut marks = vec![0; words * 64];
        let mut first = values.len() - kept / words;
        let mut from = 0;
        while values.len() < len {
            let end = len.min(values.len() + ROUND);
            self.catch_up(values);
            let round = Round { planes: self, values, words, sifts };
            let sweep = |(group, sets): (usize, &mut [u64])| {
                dispatch!(level, simd => round.sweep(simd, first + from / words + group * GROUP, sets));
            };
            let fresh = &mut splits[from..(end - first) * words];
            if threads {
                fresh.par_chunks_mut(GROUP * words).enumerate().for_each(sweep);
            } else {
                fresh.chunks_mut(GROUP * words).enumerate().for_each(sweep);
            }
            let totals = first + from / words..end;
            let outgrown =
                dispatch!(level, simd => finish(simd, moves, values, totals, first, &mut splits, &mut marks));
            if outgrown.is_some() {
                return outgrown;
            }
            splits.copy_within(ROUND * words.., 0);
            (first, from) = (first + ROUND, kept);
        }
        None
    }

    fn catch_up(&mut self, values: &[u16]) {
        if values.len() > self.forward.cells.len() {
            let planes = || Planes { cells: vec![0; values.len() * 5 / 4], tags: vec![0; values.len() * 5 / 4] };
            *self = Self { forward: planes(), backward: planes(), filled: 0 };
        }
        let last = self.backward.cells.len() - 1;
        for (heap, &value) in values.iter().enumerate().skip(self.filled) {
            self.forward.set(heap, value);
            self.backward.set(last - heap, value);
        }
        self.filled = values.len();
    }
}

/// Adds the splits with a small part, and takes the mex, one heap after another.
#[inline(always)]
fn finish<S: Simd>(
    simd: S,
    moves: &Moves,
    values: &mut Vec<u16>,
    totals: Range<usize>,
    first: usize,
    splits: &mut [u64],
    marks: &mut [u8],
) -> Option<usize> {
    let words = marks.len() / 64;
    let row = |total: usize| (total - first) * words..(total - first + 1) * words;
    let mut options = vec![0; words];
    for total in totals {
        marks.fill(0);
        mark_pairs(values, total, 1..ROUND, marks);
        marks[0] |= u8::from(total % 2 == 0 && moves.equal_parts);
        pack(simd, marks, &mut options);
        unite(&mut splits[row(total)], &options);
        if total < values.len() {
            continue;
        }
        options.fill(0);
        for &removed in &moves.splits {
            unite(&mut options, &splits[row(total - removed)]);
        }
        for &removed in &moves.takes {
            insert(&mut options, values[total - removed].into());
        }
        match mex(&options) {
            value if value < words * 64 => values.push(value as u16),
            value => return Some(value),
        }
    }
    None
}

#[inline(always)]
fn pack<S: Simd>(simd: S, marks: &[u8], set: &mut [u64]) {
    for (word, marks) in set.iter_mut().zip(marks.chunks_exact(64)) {
        *word = u8x64::from_slice(simd, marks).simd_eq(1).to_bitmask();
    }
}

/// What the threads of a round read.
struct Round<'a> {
    planes: &'a Dense,
    values: &'a [u16],
    words: usize,
    sifts: bool,
}

impl Round<'_> {
    /// Fills `sets`, for the totals from `first`, with their splits into unequal parts of `ROUND` or more.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, first: usize, sets: &mut [u64]) {
        let size = self.words * 64;
        let mut marks = vec![0; sets.len() * 64];
        let mut news = ([0; STRETCH + 64], [0; STRETCH + 64]);
        let mut joined = [0; STRETCH + 64];
        let end = if self.sifts { first.div_ceil(2) / 64 * 64 } else { ROUND };
        let mut smaller = ROUND..ROUND;
        while smaller.end < end {
            // News is frequent at first, so the first stretches are short.
            smaller = smaller.end..end.min(smaller.end + smaller.end.clamp(256, STRETCH));
            for (total, marks) in (first..).zip(marks.chunks_exact_mut(size)) {
                for page in 0..size.div_ceil(PAGE) {
                    let known = &marks[page * PAGE..size.min((page + 1) * PAGE)];

                    let count = self.sift(simd, total, smaller.clone(), page, known, &mut news);
                    // In two loops, so that the first can use vectors.
                    for ((value, &cell), &tag) in
                        joined.iter_mut().zip(&news.0).zip(&news.1).take(count.next_multiple_of(64))
                    {
                        *value = Planes::value(cell, tag);
                    }
                    joined[..count].iter().for_each(|&value| marks[usize::from(value)] = 1);
                }
            }
        }
        for (total, marks) in (first..).zip(marks.chunks_exact_mut(size)) {
            mark_pairs(self.values, total, end..total.div_ceil(2), marks);
        }
        pack(simd, &marks, sets);
    }

    /// Lists the xors that lie in `page` and are not `known`, as cells and tags, and counts them.
    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        simd: S,
        total: usize,
        smaller: Range<usize>,
        page: usize,
        known: &[u8],
        news: &mut ([u8; STRETCH + 64], [u8; STRETCH + 64]),
    ) -> usize {
        let mut missing = [0; PAGE / 8];
        for (bytes, marks) in missing.chunks_exact_mut(8).zip(known.chunks_exact(64)) {
            bytes.copy_from_slice(&u8x64::from_slice(simd, marks).simd_eq(0).to_bitmask().to_le_bytes());
        }
        let lanes = S::u8s::LEN;
        let Dense { forward, backward, .. } = self.planes;
        let start = backward.cells.len() - 1 - (total - smaller.start);
        let larger = start..start + smaller.len();
        let cells =
            forward.cells[smaller.clone()].chunks_exact(lanes).zip(backward.cells[larger.clone()].chunks_exact(lanes));
        let tags = forward.tags[smaller].chunks_exact(lanes).zip(backward.tags[larger].chunks_exact(lanes));
        let page_tag = S::u8s::splat(simd, (page << 3) as u8);
        let zero = S::u8s::splat(simd, 0);
        let mut count = 0;
        for (cells, tags) in cells.zip(tags) {
            let cell = load(simd, cells.0) ^ load(simd, cells.1);
            let tag = load(simd, tags.0) ^ load(simd, tags.1);
            let bit = look_up(simd, &super::vector::LOW_BITS, (tag ^ page_tag).min(8));
            let new = (look_up_cells(simd, &missing, known.len() / 8, cell) & bit).simd_ne(zero);
            cell.compress(new).store_slice(&mut news.0[count..count + lanes]);
            tag.compress(new).store_slice(&mut news.1[count..count + lanes]);
            count += new.to_bitmask().count_ones() as usize;
        }
        count
    }
}

/// Looks up each lane of `cells` in `table`, of which only the first `len` bytes can be other than 0.
#[inline(always)]
fn look_up_cells<S: Simd>(simd: S, table: &[u8; PAGE / 8], len: usize, cells: S::u8s) -> S::u8s {
    if S::u8s::LEN == 64 {
        let place = cells & 127;
        let low = load(simd, table).concat_swizzle_dyn(load(simd, &table[64..]), place);
        let high = load(simd, &table[128..]).concat_swizzle_dyn(load(simd, &table[192..]), place);
        return cells.simd_lt(128).select(low, high);
    }
    let (row, place) = (cells & 0xf0, cells & 15);
    let (zero, step) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 16));
    let (mut found, mut this_row) = (zero, zero);
    for bytes in &table.as_chunks().0[..len.div_ceil(16)] {
        found |= row.simd_eq(this_row).select(look_up(simd, bytes, place), zero);
        this_row += step;
    }
    found
}
