//! The kernel for sequences in which the heaps with rare values are few.
//!
//! Every common option comes from a split with a rare part, so the rare heaps give all of them. A
//! sample of common heaps gives nearly all the rare options, and a scan settles any that it misses.
//! The result is exact for any mask and any sample.
//!
//! A witness is handled according to its size, since a small one pairs with a very recent heap:
//!
//! ```text
//! below BLOCK     one total at a time, as the values appear
//! below horizon   a block at a time, just before the block
//! the rest        a round ahead, by the other threads
//! ```

mod chain;
mod classes;
mod sample;
mod scan;

use fearless_simd::Level;
use rayon::prelude::*;

use self::chain::Chain;
pub(crate) use self::classes::Classes;
pub(super) use self::classes::{Census, Plan};
use self::sample::{Finds, Sample};
use super::cover::{BLOCK, Row, Tape, Witness, witness_cost};
use super::octal::Moves;
use super::value_set::words_for;
use super::vector::shuffle_lanes;

/// Heaps in a round on one thread.
const SHORT_ROUND: usize = 8 * BLOCK;
const LONGEST_ROUND: usize = 1 << 14;
/// Rough cycles in a round that is shared, to hide the cost of handing it over.
const SHARED_ROUND: f64 = 2e5;
/// Rough cycles a heap that other threads must take over, to make up for moving its marks between cores.
const WORTH_SHARING: f64 = 70.0;

/// Rough cycles for each heap near `heap`.
pub(super) fn cost(level: Level, plan: &Plan, moves: &Moves, heap: usize) -> f64 {
    let witnesses = plan.rare_heaps as f64 + 128.0 * plan.rows as f64;
    let scans = plan.rare_share * (moves.splits.len() * heap) as f64 / 20.0;
    witnesses * witness_cost(shuffle_lanes(level), plan.rows) / BLOCK as f64 + scans + chain_cost(plan.rows, moves)
}

fn chain_cost(rows: usize, moves: &Moves) -> f64 {
    (30 + 8 * rows + rows.div_ceil(2) * (moves.takes.len() + moves.splits.len())) as f64
}

pub(super) struct Sparse {
    classes: Classes,
    rows: usize,
    /// Words in a set that holds any rank.
    words: usize,
    /// Every rare heap but 0, in rising order.
    rare: Vec<Witness>,
    sample: Sample,
    near_tape: Tape,
    far_tape: Tape,
    /// Rough cycles, and the heaps that they computed, since they were last asked for.
    spent: (f64, usize),
}

/// The witnesses of one tier.
#[derive(Clone, Copy)]
struct Tier<'a> {
    rare: &'a [Witness],
    sample: &'a [Witness],
}

impl Tier<'_> {
    fn reach(self) -> usize {
        self.rare.last().into_iter().chain(self.sample.last()).map(|witness| witness.heap).max().unwrap_or(0)
    }

    /// Marks the block at `start`: its common options in the first half of `marks`, rare ones in the second.
    fn cover(self, level: Level, tape: &Tape, start: usize, marks: &mut [Row]) {
        let (common, rare) = marks.split_at_mut(marks.len() / 2);
        for (witnesses, rows) in [(self.rare, common), (self.sample, rare)] {
            tape.cover(level, start, witnesses, rows);
        }
    }
}

fn split_at_heap(witnesses: &[Witness], heap: usize) -> (&[Witness], &[Witness]) {
    witnesses.split_at(witnesses.partition_point(|witness| witness.heap < heap))
}

impl Sparse {
    pub fn new(plan: &Plan, values: &[u16]) -> Self {
        let classes = plan.classes;
        let rare = values.iter().enumerate().skip(1).filter(|&(heap, &value)| !classes.is_common(value, heap));
        Self {
            classes,
            rows: plan.rows,
            words: words_for(usize::from(plan.largest) / 2),
            rare: rare.map(|(heap, &value)| Witness::new(heap, classes.rank(value))).collect(),
            sample: Sample::default(),
            near_tape: Tape::default(),
            far_tape: Tape::default(),
            spent: (0.0, 0),
        }
    }

    /// Takes up a new plan, and keeps what still holds.
    pub fn follow(&mut self, plan: &Plan, values: &[u16]) {
        if plan.classes == self.classes {
            (self.rows, self.words) = (plan.rows, words_for(usize::from(plan.largest) / 2));
        } else {
            *self = Self::new(plan, values);
        }
    }

    /// Rough cycles for each heap since the last call, if there were enough heaps to tell.
    pub fn recent_cost(&mut self) -> Option<f64> {
        (self.spent.1 >= 4 * SHORT_ROUND)
            .then(|| std::mem::take(&mut self.spent))
            .map(|(cycles, heaps)| cycles / heaps as f64)
    }

    pub fn bytes(&self) -> u64 {
        self.near_tape.bytes() + self.far_tape.bytes() + size_of_val(&self.rare[..]) as u64
    }

    /// Extends `values` to `len`, or until the plan's rows are too few.
    /// Returns a value that there must then be room for. `shared` is the round, if there are other threads.
    pub fn run(
        &mut self,
        moves: &Moves,
        values: &mut Vec<u16>,
        len: usize,
        level: Level,
        shared: Option<usize>,
    ) -> Option<usize> {
        match self.words {
            1 => self.run_with::<1>(moves, values, len, level, shared),
            2 => self.run_with::<2>(moves, values, len, level, shared),
            4 => self.run_with::<4>(moves, values, len, level, shared),
            8 => self.run_with::<8>(moves, values, len, level, shared),
            _ => self.run_with::<32>(moves, values, len, level, shared),
        }
    }

    /// The heaps in a round that other threads prepare, if they would have enough to do.
    pub fn shared_round(&self, level: Level, heap: usize) -> Option<usize> {
        let cost = |witnesses: usize| witnesses as f64 * witness_cost(shuffle_lanes(level), self.rows) / BLOCK as f64;
        let sample = self.sample.witnesses().len();
        let round = (SHARED_ROUND / cost(self.rare.len() + sample + 1)) as usize;
        let round = round.clamp(2 * BLOCK, LONGEST_ROUND).next_power_of_two();
        let far = cost(split_at_heap(&self.rare, 2 * round).1.len() + sample);
        (16 * round <= heap && far >= WORTH_SHARING).then_some(round)
    }

    fn run_with<const WORDS: usize>(
        &mut self,
        moves: &Moves,
        values: &mut Vec<u16>,
        len: usize,
        level: Level,
        shared: Option<usize>,
    ) -> Option<usize> {
        let each_witness = witness_cost(shuffle_lanes(level), self.rows);
        let round = shared.unwrap_or(SHORT_ROUND);
        let horizon = shared.map_or(usize::MAX, |round| 2 * round);
        let finds = Finds::new(each_witness, round, shared.map_or(BLOCK, |_| horizon));
        let mut chain = Chain::<WORDS>::new(moves, self.classes, self.rows, level, &self.rare, values, finds);

        let (classes, block_rows) = (self.classes, 2 * self.rows);
        let mut marks: Vec<Row> = vec![[[0; BLOCK]; 2]; round / BLOCK * block_rows];
        let mut next_marks = marks.clone();
        let mut prepared = false;
        while values.len() < len {
            let start = values.len();
            let (near_rare, far_rare) = split_at_heap(split_at_heap(&self.rare, BLOCK).1, horizon);
            let (near_sample, far_sample) = split_at_heap(self.sample.witnesses(), horizon);
            let (near, far) =
                (Tier { rare: near_rare, sample: near_sample }, Tier { rare: far_rare, sample: far_sample });
            if shared.is_some() {
                self.far_tape.catch_up(level, values, far.reach(), |value, heap| classes.ranked(value, heap));
            }
            let far_tape = &self.far_tape;
            let prepare = |start: usize, marks: &mut [Row]| {
                let blocks = len.saturating_sub(start).min(round).div_ceil(BLOCK);
                marks[..blocks * block_rows].par_chunks_mut(block_rows).enumerate().for_each(|(block, marks)| {
                    marks.fill([[0; BLOCK]; 2]);
                    far.cover(level, far_tape, start + block * BLOCK, marks);
                });
            };
            if shared.is_none() {
                marks.fill([[0; BLOCK]; 2]);
            } else if !prepared {
                prepare(start, &mut marks);
            }
            let (near_tape, end) = (&mut self.near_tape, len.min(start + round));
            let known = chain.fresh.len();
            let mut advance = || chain.advance(values, end, near, near_tape, &mut marks);
            let outgrown = match shared {
                Some(_) => rayon::join(advance, || prepare(start + round, &mut next_marks)).0,
                None => advance(),
            };
            let witnesses = self.rare.len() + self.sample.witnesses().len();
            let each_heap = witnesses as f64 * each_witness / BLOCK as f64 + chain_cost(self.rows, moves);
            self.spent.0 += each_heap * (values.len() - start) as f64 + std::mem::take(&mut chain.finds.cycles) as f64;
            self.spent.1 += values.len() - start;
            self.rare.extend(&chain.fresh[known..]);
            // The next round's marks were made without the rare heaps of this one.
            chain.fresh.drain(..if shared.is_some() { known } else { chain.fresh.len() });
            self.sample.renew(&mut chain.finds, values.len());
            if outgrown.is_some() {
                return outgrown;
            }
            std::mem::swap(&mut marks, &mut next_marks);
            prepared = true;
        }
        None
    }
}
