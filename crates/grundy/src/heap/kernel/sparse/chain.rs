//! The part of the kernel that goes one heap after another, because each needs the last.
//!
//! It is compiled for the baseline processor on purpose. With AVX-512 at hand, the compiler turns
//! its short loops of lookups into gathers, which are three times slower.

use fearless_simd::Level;

use super::classes::Classes;
use super::sample::Finds;
use super::scan::find_split;
use super::{Tier, split_at_heap};
use crate::heap::kernel::cover::{BLOCK, Row, Tape, Witness, gather};
use crate::heap::kernel::octal::Moves;
use crate::heap::kernel::value_set::{insert, mex, unite};

const COMMON: usize = 0;
const RARE: usize = 1;
/// Sets of up to this many words are built in registers.
const FEW_WORDS: usize = 4;

/// A set of ranks for each class.
type Options<const WORDS: usize> = [[u64; WORDS]; 2];

/// A value's key, at a given heap, is its rank if it is common there, and `RANKS` more if it is rare.
/// So a key is also a place in `Options`, and a rare heap's key stays out of the common set under xor.
pub(super) struct Chain<'a, const WORDS: usize> {
    moves: &'a Moves,
    classes: Classes,
    rows: usize,
    level: Level,
    /// The rare heaps below `BLOCK`: the place of the other part among the last `BLOCK` heaps, and the rank.
    small: Vec<(u8, u16)>,
    /// The rare heaps that the marks of this round leave out.
    pub fresh: Vec<Witness>,
    pub finds: Finds,
    /// A ring with what the splits of the latest totals give. Only the common ranks are complete.
    splits: Vec<Options<WORDS>>,
    /// For each value: its key on even and on odd heaps.
    keys: Vec<[u16; 2]>,
    /// For each rank: its value in each class, on even and on odd heaps.
    values_of: Vec<[[u16; 2]; 2]>,
    /// For each key: the set of its rank if it is common, and otherwise the empty set.
    singletons: Vec<[u64; WORDS]>,
}

impl<'a, const WORDS: usize> Chain<'a, WORDS> {
    const RANKS: usize = WORDS * 64;

    pub fn new(
        moves: &'a Moves,
        classes: Classes,
        rows: usize,
        level: Level,
        rare: &[Witness],
        values: &[u16],
        finds: Finds,
    ) -> Self {
        let key =
            |value, heap| classes.rank(value) + if classes.is_common(value, heap) { 0 } else { Self::RANKS as u16 };
        let both_classes = |rank, heap| [true, false].map(|common| classes.value(rank, common, heap));
        let mut singletons = vec![[0; WORDS]; if WORDS <= FEW_WORDS { 2 * Self::RANKS } else { 0 }];
        singletons.iter_mut().take(Self::RANKS).enumerate().for_each(|(rank, set)| insert(set, rank));
        let small = split_at_heap(rare, BLOCK).0.iter().map(|rare| ((BLOCK - rare.heap) as u8, rare.rank() as u16));
        let ring = (moves.longest + 1).next_power_of_two();
        let mut chain = Self {
            moves,
            classes,
            rows,
            level,
            small: small.collect(),
            fresh: Vec::new(),
            finds,
            splits: vec![[[0; WORDS]; 2]; ring],
            keys: (0..2 * Self::RANKS as u16).map(|value| [0, 1].map(|heap| key(value, heap))).collect(),
            values_of: (0..=Self::RANKS as u16).map(|rank| [0, 1].map(|heap| both_classes(rank, heap))).collect(),
            singletons,
        };
        for total in values.len() - moves.longest..values.len() {
            chain.splits[total % ring][COMMON] = chain.common_splits(split_at_heap(rare, total).0, values, total);
        }
        chain
    }

    /// Extends `values` to `end`. `marks` has, for each block, what the witnesses beyond `near` give.
    /// Returns the first value past the rows, if it is next to be tried.
    pub fn advance(
        &mut self,
        values: &mut Vec<u16>,
        end: usize,
        near: Tier,
        tape: &mut Tape,
        marks: &mut [Row],
    ) -> Option<usize> {
        let mut sets = [[[0; BLOCK]; WORDS]; 2];
        // The keys of the last block and of this one. The slack lets a byte index it without a check.
        let mut recent = [0; BLOCK + 256];
        for (recent, heap) in recent[BLOCK..2 * BLOCK].iter_mut().zip(values.len() - BLOCK..) {
            *recent = self.key(values[heap], heap) as u16;
        }
        for (start, marks) in (values.len()..end).step_by(BLOCK).zip(marks.chunks_exact_mut(2 * self.rows)) {
            if near.reach() > 0 {
                tape.catch_up(self.level, values, near.reach(), |value, heap| self.classes.ranked(value, heap));
                near.cover(self.level, tape, start, marks);
            }
            gather(self.level, &marks[..self.rows], &mut sets[COMMON]);
            gather(self.level, &marks[self.rows..], &mut sets[RARE]);
            recent.copy_within(BLOCK..2 * BLOCK, 0);
            for lane in 0..BLOCK.min(end - start) {
                let heap = start + lane;
                let mut splits = [COMMON, RARE].map(|class| std::array::from_fn(|word| sets[class][word][lane]));
                unite(&mut splits[COMMON], &self.small_splits(&recent[lane..lane + 256]));
                if !self.fresh.is_empty() {
                    unite(&mut splits[COMMON], &self.common_splits(&self.fresh, values, heap));
                }
                let options = self.options(splits, values);
                let rank = mex(&options[COMMON]);
                if rank >= 16 * self.rows {
                    return Some(self.values_of[16 * self.rows][heap % 2][COMMON].into());
                }
                let (mut value, mut key) = (self.values_of[rank][heap % 2][COMMON], rank);
                if self.values_of[mex(&options[RARE])][heap % 2][RARE] < value
                    && let Some(rare) = self.missing_rare(values, options[RARE], value)
                {
                    (value, key) = (rare, self.key(rare, heap));
                    self.fresh.push(Witness::new(heap, self.classes.rank(rare)));
                }
                recent[BLOCK + lane] = key as u16;
                values.push(value);
            }
        }
        None
    }

    #[inline(always)]
    fn key(&self, value: u16, heap: usize) -> usize {
        self.keys[usize::from(value)][heap % 2].into()
    }

    /// The ranks of those `keys` that are common.
    #[inline(always)]
    fn common_set(&self, keys: impl Iterator<Item = usize>) -> [u64; WORDS] {
        let mut sets = [[0; WORDS]; 2];
        if WORDS <= FEW_WORDS {
            let singletons = &self.singletons[..2 * Self::RANKS];
            keys.for_each(|key| unite(&mut sets[COMMON], &singletons[key % (2 * Self::RANKS)]));
        } else {
            keys.for_each(|key| insert(sets.as_flattened_mut(), key % (2 * Self::RANKS)));
        }
        sets[COMMON]
    }

    /// What the splits with a small rare part give. `recent` begins `BLOCK` heaps before the total.
    #[inline(always)]
    fn small_splits(&self, recent: &[u16]) -> [u64; WORDS] {
        self.common_set(self.small.iter().map(|&(place, rank)| usize::from(recent[usize::from(place)] ^ rank)))
    }

    /// What the splits of `total` into one of `rare` and a common heap give.
    #[inline(never)]
    fn common_splits(&self, rare: &[Witness], values: &[u16], total: usize) -> [u64; WORDS] {
        self.common_set(rare.iter().map(|rare| rare.rank() ^ self.key(values[total - rare.heap], total - rare.heap)))
    }

    /// Stores what the splits of the next total give, and returns the known options of that heap.
    #[inline(always)]
    fn options(&mut self, splits: Options<WORDS>, values: &[u16]) -> Options<WORDS> {
        let (heap, ring) = (values.len(), self.splits.len() - 1);
        self.splits[heap & ring] = splits;
        let mut options = [[0; WORDS]; 2];
        for &removed in &self.moves.splits {
            unite(options.as_flattened_mut(), self.splits[(heap - removed) & ring].as_flattened());
        }
        for &removed in &self.moves.takes {
            let key = self.key(values[heap - removed], heap);
            if WORDS <= FEW_WORDS {
                unite(&mut options[COMMON], &self.singletons[key]);
                unite(&mut options[RARE], &self.singletons[key ^ Self::RANKS]);
            } else {
                insert(options.as_flattened_mut(), key);
            }
        }
        options
    }

    /// The least rare value below `candidate` that is not an option of the next heap.
    #[inline(never)]
    fn missing_rare(&mut self, values: &[u16], mut known: [u64; WORDS], candidate: u16) -> Option<u16> {
        let heap = values.len();
        loop {
            let rank = mex(&known);
            let value = self.values_of[rank][heap % 2][RARE];
            if value > candidate {
                return None;
            }
            let (part, cycles) = find_split(self.level, self.moves, values, value, self.finds.favoured);
            let usable = part
                .map(|part| (part, self.key(values[part], part)))
                .filter(|&(part, key)| part >= BLOCK && key < Self::RANKS);
            self.finds.record(cycles, usable.map(|(part, rank)| Witness::new(part, rank as u16)), heap);
            if part.is_none() {
                return Some(value);
            }
            insert(&mut known, rank);
        }
    }
}
