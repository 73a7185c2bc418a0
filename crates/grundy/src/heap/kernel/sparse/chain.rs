//! The part of the kernel that goes one heap after another, because each needs the last.

use fearless_simd::prelude::*;

use super::classes::Classes;
use super::cover::{BLOCK, Row, Tape, Witness, gather};
use super::sample::Finds;
use super::scan::find_split;
use super::{Tier, split_at_heap};
use crate::heap::kernel::octal::Moves;
use crate::heap::kernel::value_set::{insert, mex, unite};

const COMMON: usize = 0;
const RARE: usize = 1;

/// A set of ranks for each class.
type Options<const WORDS: usize> = [[u64; WORDS]; 2];

pub(super) struct Chain<'a, const WORDS: usize> {
    moves: &'a Moves,
    classes: Classes,
    rows: usize,
    /// The rare heaps below `BLOCK`: how far back the other part is, and the rank.
    small: Vec<(u8, u16)>,
    /// The rare heaps that the marks of this round leave out.
    pub fresh: Vec<Witness>,
    pub finds: Finds,
    /// Where scans begin.
    favoured: usize,
    /// A ring with what the splits of the latest totals give. Only the common ranks are complete.
    splits: Vec<Options<WORDS>>,
    /// For each rank: its value in each class, on even and on odd heaps.
    values_of: Vec<[[u16; 2]; 2]>,
    /// The set that holds just one rank, then as many empty sets, for what a blank xors to.
    singletons: Vec<[u64; WORDS]>,
}

impl<'a, const WORDS: usize> Chain<'a, WORDS> {
    const RANKS: usize = WORDS * 64;

    pub fn new(
        moves: &'a Moves,
        classes: Classes,
        rows: usize,
        rare: &[Witness],
        values: &[u16],
        finds: Finds,
        favoured: usize,
    ) -> Self {
        let mut splits = vec![[[0; WORDS]; 2]; (moves.longest + 1).next_power_of_two()];
        let ring = splits.len();
        for total in values.len() - moves.longest..values.len() {
            mark_exactly(classes, split_at_heap(rare, total).0, values, total, &mut splits[total % ring][COMMON]);
        }
        let both_classes = |rank, heap| [true, false].map(|common| classes.value(rank, common, heap));
        let mut singletons = vec![[0; WORDS]; if WORDS <= 4 { 2 * Self::RANKS } else { 0 }];
        singletons.iter_mut().take(Self::RANKS).enumerate().for_each(|(rank, set)| insert(set, rank));
        Self {
            moves,
            classes,
            rows,
            small: split_at_heap(rare, BLOCK)
                .0
                .iter()
                .map(|rare| ((BLOCK - rare.heap) as u8, rare.rank() as u16))
                .collect(),
            fresh: Vec::new(),
            finds,
            favoured,
            splits,
            values_of: (0..=Self::RANKS as u16).map(|rank| [0, 1].map(|heap| both_classes(rank, heap))).collect(),
            singletons,
        }
    }

    /// Extends `values` to `end`. `marks` has, for each block, what the witnesses beyond `near` give.
    /// Returns the value that was next to be tried, if its rank is past the rows.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        values: &mut Vec<u16>,
        end: usize,
        near: Tier,
        tape: &mut Tape,
        marks: &mut [Row],
    ) -> Option<usize> {
        let mut sets = [[[0; BLOCK]; WORDS]; 2];
        // The ranks of the last block and of this one. A rare heap is a blank, past every rank.
        let mut recent = [0; 256 + BLOCK];
        for (recent, heap) in recent[BLOCK..2 * BLOCK].iter_mut().zip(values.len() - BLOCK..) {
            let common = self.classes.is_common(values[heap], heap);
            *recent = if common { self.classes.rank(values[heap]) } else { Self::RANKS as u16 };
        }
        for (start, marks) in (values.len()..end).step_by(BLOCK).zip(marks.chunks_exact_mut(2 * self.rows)) {
            if near.reach() > 0 {
                tape.catch_up(values, near.reach(), self.classes);
                near.cover(simd, tape, start, marks);
            }
            gather(&marks[..self.rows], &mut sets[COMMON]);
            gather(&marks[self.rows..], &mut sets[RARE]);
            recent.copy_within(BLOCK..2 * BLOCK, 0);
            let outgrown = simd.vectorize(
                #[inline(always)]
                || self.block(simd, values, BLOCK.min(end - start), &sets, &mut recent),
            );
            if outgrown.is_some() {
                return outgrown;
            }
        }
        None
    }

    #[inline(always)]
    fn block<S: Simd>(
        &mut self,
        simd: S,
        values: &mut Vec<u16>,
        lanes: usize,
        sets: &[[[u64; BLOCK]; WORDS]; 2],
        recent: &mut [u16; 256 + BLOCK],
    ) -> Option<usize> {
        let (classes, ring) = (self.classes, self.splits.len() - 1);
        for lane in 0..lanes.min(BLOCK) {
            let heap = values.len();
            let mut splits: Options<WORDS> = [[0; WORDS]; 2];
            self.mark_small(&recent[lane..lane + 256], &mut splits[COMMON]);
            for class in [COMMON, RARE] {
                for word in 0..WORDS {
                    splits[class][word] |= sets[class][word][lane];
                }
            }
            if !self.fresh.is_empty() {
                let mut fresh = [0; WORDS];
                mark_exactly(classes, &self.fresh, values, heap, &mut fresh);
                unite(&mut splits[COMMON], &fresh);
            }
            self.splits[heap & ring] = splits;

            let mut options: Options<WORDS> = [[0; WORDS]; 2];
            for &removed in &self.moves.splits {
                unite(options.as_flattened_mut(), self.splits[(heap - removed) & ring].as_flattened());
            }
            for &removed in &self.moves.takes {
                let value = values[heap - removed];
                let (rank, common) = (usize::from(classes.rank(value)), classes.is_common(value, heap));
                if WORDS <= 4 {
                    unite(&mut options[COMMON], &self.singletons[rank + if common { 0 } else { Self::RANKS }]);
                    unite(&mut options[RARE], &self.singletons[rank + if common { Self::RANKS } else { 0 }]);
                } else {
                    insert(&mut options[usize::from(!common)], rank);
                }
            }

            let rank = mex(&options[COMMON]);
            let mut value = self.values_of[rank][heap % 2][COMMON];
            if rank >= 16 * self.rows {
                return Some(self.values_of[16 * self.rows][heap % 2][COMMON].into());
            }
            recent[BLOCK + lane] = rank as u16;
            if self.values_of[mex(&options[RARE])][heap % 2][RARE] < value {
                let rare = simd.vectorize(
                    #[inline(always)]
                    || self.missing_rare(simd, values, options[RARE], value),
                );
                if let Some(rare) = rare {
                    (value, recent[BLOCK + lane]) = (rare, Self::RANKS as u16);
                    self.fresh.push(Witness::new(heap, classes.rank(rare)));
                }
            }
            values.push(value);
        }
        None
    }

    /// Marks the splits with a small rare part. `recent` begins `BLOCK` heaps before the total.
    #[inline(always)]
    fn mark_small(&self, recent: &[u16], common: &mut [u64; WORDS]) {
        let ranks =
            self.small.iter().map(|&(place, rank)| usize::from(recent[usize::from(place)] ^ rank) % (2 * Self::RANKS));
        if WORDS <= 4 {
            let singletons = &self.singletons[..2 * Self::RANKS];
            ranks.for_each(|rank| unite(common, &singletons[rank]));
        } else {
            let mut with_blanks = [[0; WORDS]; 2];
            ranks.for_each(|rank| insert(with_blanks.as_flattened_mut(), rank));
            *common = with_blanks[0];
        }
    }

    /// The least rare value below `candidate` that is not an option of the next heap.
    #[inline(always)]
    fn missing_rare<S: Simd>(
        &mut self,
        simd: S,
        values: &[u16],
        mut known: [u64; WORDS],
        candidate: u16,
    ) -> Option<u16> {
        let heap = values.len();
        loop {
            let rank = mex(&known);
            let value = self.values_of[rank][heap % 2][RARE];
            if value > candidate {
                return None;
            }
            let (part, cycles) = find_split(simd, self.moves, values, value, self.favoured);
            let Some(part) = part else { return Some(value) };
            let usable = part >= BLOCK && self.classes.is_common(values[part], part);
            self.finds.record(cycles, usable.then(|| Witness::new(part, self.classes.rank(values[part]))), heap);
            insert(&mut known, rank);
        }
    }
}

/// Marks the rank of each split of `total` into one of `rare` and a common heap.
#[inline(always)]
fn mark_exactly(classes: Classes, rare: &[Witness], values: &[u16], total: usize, common: &mut [u64]) {
    for witness in rare {
        let other = total - witness.heap;
        let rank = witness.rank() ^ usize::from(classes.rank(values[other]));
        common[rank / 64] |= u64::from(classes.is_common(values[other], other)) << (rank % 64);
    }
}
