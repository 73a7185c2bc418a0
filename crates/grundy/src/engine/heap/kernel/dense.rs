//! The kernel for sequences without rare values, where every split must be looked at.
//!
//! After the first thousand splits of a heap, nearly all give a value that is already marked. So a
//! vector of xors is looked up in the bitmap of values still missing, held in registers, and only
//! the few that are not yet marked (the *news*) are marked one by one.
//!
//! A *total* is the tokens that a move leaves in its two heaps together. A *round* is the heaps that are computed
//! between two meetings of the threads.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use rayon::prelude::*;

use super::general::mark_pairs;
use super::octal::Moves;
use super::value_set::{mex, words_for};
use super::vector::{LOW_BITS, load, look_up, shuffle_lanes};
use crate::base::bits::{insert, unite};

/// Heaps in a round.
const ROUND: usize = 128;
/// A split whose smaller part is at least this needs nothing from its own round, nor from the one before.
const NEAR: usize = 2 * ROUND;
/// The most totals that sweep the same stretch of the table together, while it is in the cache.
const GROUP: usize = 8;
/// The most splits between two refreshes of the bitmap.
const STRETCH: usize = 4096;
/// Values that one sweep can look up.
const PAGE: usize = 2048;
/// The table must hold this many heaps, beyond the longest move, before the kernel can start.
pub(super) const LEAST_TABLE: usize = 2 * NEAR;

/// Rough cycles for each split, with vectors, if that beats marking every one.
fn sift_cost(level: Level, largest: usize) -> Option<f64> {
    let values = words_for(largest) * 64;
    let cost = match shuffle_lanes(level)? {
        64 => 0.15 * values.div_ceil(PAGE) as f64,
        lanes => (4 * values.div_ceil(PAGE) + values / 128) as f64 / lanes as f64,
    };
    (cost < 1.5).then_some(cost)
}

/// Rough cycles for each heap near `heap`.
pub(super) fn cost(level: Level, largest: usize, heap: usize) -> f64 {
    let splits = heap as f64 / 2.0;
    splits * sift_cost(level, largest).unwrap_or(1.5) + (2.0 * splits).min(500.0 + 9.0 * largest as f64) + 300.0
}

/// The most memory that the kernel takes beside a table of `len` heaps.
pub(super) fn bytes(len: usize) -> u64 {
    5 * len as u64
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
    /// Returns the first value that does, without storing it. More than one thread needs a pool.
    pub fn run(
        &mut self,
        moves: &Moves,
        values: &mut Vec<u16>,
        len: usize,
        largest: usize,
        level: Level,
        threads: usize,
    ) -> Option<usize> {
        let (words, sifts) = (words_for(largest), sift_cost(level, largest).is_some());
        let group = (ROUND / 4 / threads).clamp(1, GROUP);
        // The values of the splits of each total, from `longest` before the round to its end, and in the next round.
        let (mut splits, mut next) = (vec![0; (moves.longest + ROUND) * words], vec![0; ROUND * words]);
        let (mut unfinished, mut is_first) = (values.len() - moves.longest, true);
        while values.len() < len {
            self.catch_up(values);
            let (start, round) = (values.len(), Round { planes: self, values, words, sifts });
            let sweep = |totals: Range<usize>, sets: &mut [u64]| {
                let each =
                    |(place, sets)| dispatch!(level, simd => round.sweep(simd, totals.start + place * group, sets));
                let sets = &mut sets[..totals.len() * words];
                match threads {
                    1 => sets.chunks_mut(group * words).enumerate().for_each(each),
                    _ => sets.par_chunks_mut(group * words).with_max_len(1).enumerate().for_each(each),
                }
            };
            let end = len.min(start + ROUND);
            if std::mem::take(&mut is_first) {
                sweep(unfinished..end, &mut splits);
            }
            let mut finish = || dispatch!(level, simd => round.finish(simd, moves, unfinished..end, &mut splits));
            let mut sweep_next = || sweep(end..len.min(end + ROUND), &mut next);
            let ((new, outgrown), ()) =
                if threads > 1 { rayon::join(finish, sweep_next) } else { (finish(), sweep_next()) };
            values.extend(new);
            if outgrown.is_some() {
                return outgrown;
            }
            splits.drain(..ROUND * words);
            splits.extend(&next);
            unfinished = end;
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
    /// Adds the splits with a small part, and takes the mex, one heap after another. `splits` begins `longest` before
    /// the round. Gives the new values, and then the first that has no room.
    #[inline(always)]
    fn finish<S: Simd>(
        &self,
        simd: S,
        moves: &Moves,
        totals: Range<usize>,
        splits: &mut [u64],
    ) -> (Vec<u16>, Option<usize>) {
        let (words, start, first) = (self.words, self.values.len(), self.values.len() - moves.longest);
        // The first heaps and the last, in which heap `first` has the place `2 * NEAR`.
        let mut ends = [&self.values[..NEAR], &self.values[first - NEAR..]].concat();
        let row = |total: usize| (total - first) * words..(total - first + 1) * words;
        let (mut marks, mut options, mut outgrown) = (vec![0; words * 64], vec![0; words], None);
        for total in totals {
            let place = total - first + 2 * NEAR;
            marks.fill(0);
            mark_pairs(&ends, place, 1..NEAR, &mut marks);
            marks[0] |= u8::from(total % 2 == 0 && moves.equal_parts);
            pack(simd, &marks, &mut options);
            unite(&mut splits[row(total)], &options);
            if total < start {
                continue;
            }
            options.fill(0);
            moves.splits.iter().for_each(|&removed| unite(&mut options, &splits[row(total - removed)]));
            moves.takes.iter().for_each(|&removed| insert(&mut options, ends[place - removed].into()));
            match mex(&options) {
                value if value < words * 64 => ends.push(value as u16),
                value => {
                    outgrown = Some(value);
                    break;
                }
            }
        }
        (ends.split_off(2 * NEAR + moves.longest), outgrown)
    }

    /// Fills `sets`, for the totals from `first`, with their splits into unequal parts of `NEAR` or more.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, first: usize, sets: &mut [u64]) {
        let size = self.words * 64;
        // News is so frequent at first that marking every split is cheaper. The largest parts give the most.
        let end = if self.sifts { (first.div_ceil(2).saturating_sub(size) / 64 * 64).max(NEAR) } else { NEAR };
        let mut marks = vec![0; sets.len() * 64];
        for (total, marks) in (first..).zip(marks.chunks_exact_mut(size)) {
            mark_pairs(self.values, total, end..total.div_ceil(2), marks);
        }
        let (mut news, mut places) = ([0; STRETCH / 8], [0; STRETCH + 8]);
        let (mut smaller, mut stretch) = (NEAR..NEAR, 256);
        while smaller.end < end {
            smaller = smaller.end..end.min(smaller.end + stretch);
            let mut found = 0;
            for (total, marks) in (first..).zip(marks.chunks_exact_mut(size)) {
                let news = &mut news[..smaller.len() / 8];
                for (page, known) in marks.chunks(PAGE).enumerate() {
                    match known.len() / 128 {
                        ..=1 => self.sift::<S, 1>(simd, total, smaller.start, page, known, news),
                        2 => self.sift::<S, 2>(simd, total, smaller.start, page, known, news),
                        4 => self.sift::<S, 4>(simd, total, smaller.start, page, known, news),
                        8 => self.sift::<S, 8>(simd, total, smaller.start, page, known, news),
                        _ => self.sift::<S, 16>(simd, total, smaller.start, page, known, news),
                    }
                }
                let count = list_bits(news, &mut places);
                let (parts, others) = (&self.values[smaller.start..], &self.values[..=total - smaller.start]);
                for place in &mut places[..count] {
                    *place = parts[usize::from(*place)] ^ others[others.len() - 1 - usize::from(*place)];
                }
                places[..count].iter().for_each(|&value| marks[usize::from(value)] = 1);
                found += count;
            }
            // A value comes in bursts, and is news until the stretch ends.
            stretch = match found * self.words / sets.len() {
                ..24 => STRETCH.min(2 * stretch),
                24..72 => stretch,
                _ => (stretch / 2).max(256),
            };
        }
        pack(simd, &marks, sets);
    }

    /// Sets a bit of `news` for each split, from the part `first` on, whose xor lies in `page` and is not `known`.
    /// A page has at most `TABLES` times 128 values, and the first page clears the other bits.
    #[inline(always)]
    fn sift<S: Simd, const TABLES: usize>(
        &self,
        simd: S,
        total: usize,
        first: usize,
        page: usize,
        known: &[u8],
        news: &mut [u8],
    ) {
        let mut missing = [0; PAGE / 8];
        for (bytes, marks) in missing[..16 * TABLES].chunks_exact_mut(8).zip(known.chunks_exact(64)) {
            bytes.copy_from_slice(&u8x64::from_slice(simd, marks).simd_eq(0).to_bitmask().to_le_bytes());
        }
        let lanes = S::u8s::LEN;
        let Dense { forward, backward, .. } = self.planes;
        let start = backward.cells.len() - 1 - (total - first);
        let (smaller, larger) = (first..first + 8 * news.len(), start..start + 8 * news.len());
        let cells =
            forward.cells[smaller.clone()].chunks_exact(lanes).zip(backward.cells[larger.clone()].chunks_exact(lanes));
        let tags = forward.tags[smaller].chunks_exact(lanes).zip(backward.tags[larger].chunks_exact(lanes));
        let page_tag = S::u8s::splat(simd, (page << 3) as u8);
        for ((cells, tags), news) in cells.zip(tags).zip(news.chunks_exact_mut(lanes / 8)) {
            let cell = load(simd, cells.0) ^ load(simd, cells.1);
            let tag = load(simd, tags.0) ^ load(simd, tags.1);
            let bit = look_up(simd, &LOW_BITS, if TABLES < 16 { tag } else { (tag ^ page_tag).min(8) });
            let hits = look_up_cells::<S, TABLES>(simd, &missing, cell) & bit;
            let mut new = hits.simd_ne(0).to_bitmask();
            if TABLES == 16 && page > 0 {
                new |= news.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            }
            news.copy_from_slice(&new.to_le_bytes()[..lanes / 8]);
        }
    }
}

/// Lists the places of the set bits, and counts them. It takes a few from each word whether they are there or not,
/// since a loop on the bits of one word would be mispredicted.
#[inline(always)]
fn list_bits(bits: &[u8], places: &mut [u16; STRETCH + 8]) -> usize {
    let words = bits.as_chunks().0;
    let mut left = (0..).zip(words).fold(0u64, |left, (place, word)| left | u64::from(*word != [0; 8]) << place);
    let mut count = 0;
    while left != 0 {
        let place = left.trailing_zeros() as usize;
        let mut word = u64::from_le_bytes(words[place]);
        let end = count + word.count_ones() as usize;
        while count < end {
            for slot in &mut places[count..count + 4] {
                *slot = (64 * place) as u16 + word.trailing_zeros() as u16;
                word &= word.wrapping_sub(1);
            }
            count += 4;
        }
        (count, left) = (end, left & (left - 1));
    }
    count
}

/// Looks up each lane of `cells`, which are below 16 times `TABLES`, in `table`.
#[inline(always)]
fn look_up_cells<S: Simd, const TABLES: usize>(simd: S, table: &[u8; PAGE / 8], cells: S::u8s) -> S::u8s {
    if S::u8s::LEN == 64 {
        let place = cells & 127;
        let low = load(simd, table).concat_swizzle_dyn(load(simd, &table[64..]), place);
        if TABLES < 16 {
            return low;
        }
        let high = load(simd, &table[128..]).concat_swizzle_dyn(load(simd, &table[192..]), place);
        return cells.simd_lt(128).select(low, high);
    }
    // A tree of blends, each of which reads one bit of the cell, moved to the sign.
    let twice = cells + cells;
    let four_times = twice + twice;
    let (place, tables) = (cells & 15, table.as_chunks::<16>().0);
    macro_rules! tree {
        ($first:expr;) => {
            look_up(simd, &tables[$first], place)
        };
        ($first:expr; $half:literal $sign:expr, $($rest:tt)*) => {
            match tree!($first; $($rest)*) {
                low if TABLES <= $half => low,
                low => $sign.simd_gt(127).select(tree!($first + $half; $($rest)*), low),
            }
        };
    }
    tree!(0; 8 cells, 4 twice, 2 four_times, 1 four_times + four_times,)
}
