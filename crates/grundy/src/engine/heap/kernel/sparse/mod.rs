//! The kernel for sequences in which the heaps with rare values are few.
//!
//! A bit mask divides the values in two. A value is *common* if it has an odd number of bits under the mask, and
//! *rare* if not, and a heap is called what its value is. The xor of two values is common only if just one is rare.
//! `cover.rs` defines the other terms.
//!
//! So the splits with a rare part give every common option. The least common value that they miss is the heap's
//! *guess*. A check follows behind, and takes back the guesses after a heap that turns out rare. Only checked values
//! leave the kernel, and they are exact for any mask.
//!
//! A rare heap is handled according to its size, since a small one pairs with a very recent heap:
//!
//! ```text
//! below STEP      one total at a time, as the values appear
//! below BLOCK     a step at a time
//! below horizon   a block at a time
//! the rest        a round ahead, by the other threads, which also check the round before
//! ```

mod chain;
mod check;
mod classes;
mod cover;
mod one_hot;
mod sample;
mod scan;

use fearless_simd::Level;
use rayon::prelude::*;

use self::chain::Chain;
use self::check::{Check, Miss, Report};
pub(super) use self::classes::Plan;
pub(crate) use self::classes::{Census, Classes};
use self::cover::{BLOCK, Probes, Row, STEP, Tape, Witness, probe_cost};
use self::sample::Sample;
use super::octal::Moves;

/// The kernel has room for this many rows of ranks, or values below 3840.
const MOST_ROWS: usize = 120;
/// The most heaps in a round on one thread.
const SHORT_ROUND: usize = 8 * BLOCK;
const LONGEST_ROUND: usize = 1 << 13;
/// Rough cycles in a round that is shared, to hide the cost of handing it over.
const SHARED_ROUND: f64 = 4e5;
/// Rough cycles a heap that other threads must take over, to make up for moving its marks between cores.
const WORTH_SHARING: f64 = 30.0;

/// Rough cycles for each heap near `heap`.
pub(super) fn cost(level: Level, plan: &Plan, moves: &Moves, heap: usize) -> f64 {
    let probes = (plan.rare_heaps as f64 + 64.0 * plan.rows as f64) * plan.rows as f64;
    let guess = probes * probe_cost(level) / BLOCK as f64 + chain_cost(plan.rows, moves);
    // A rare heap takes a whole scan, and wastes a block of guesses.
    let restart = 3.0 * (moves.longest as u64 * plan.rare_heaps) as f64 + BLOCK as f64 * guess;
    guess + plan.rare_share * ((moves.splits.len() * heap) as f64 / 16.0 + restart)
}

/// The most memory that the kernel can take for a table of `len` heaps, unless no rare heap is recent.
pub(super) fn most_bytes(level: Level, plan: &Plan, len: usize) -> u64 {
    if plan.rare_share > 0.0 { Tape::most_bytes(level, plan.rows, len) } else { 0 }
}

fn chain_cost(rows: usize, moves: &Moves) -> f64 {
    (25 + 6 * rows + rows.div_ceil(4) * (moves.takes.len() + moves.splits.len())) as f64
}

/// Why the kernel cannot give the next heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// It has no room for the value.
    TooLarge,
    /// The value depends on heaps that are not kept.
    Untold,
}

/// The rare heaps from `STEP` up.
#[derive(Default)]
struct Tiers {
    small: Probes,
    near: Probes,
    far: Probes,
    horizon: usize,
}

impl Tiers {
    fn push(&mut self, rare: Witness) {
        match rare.distance {
            ..STEP => {}
            STEP..BLOCK => self.small.push(rare),
            distance if distance < self.horizon => self.near.push(rare),
            _ => self.far.push(rare),
        }
    }
}

/// How a stretch of heaps is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    Alone,
    /// In rounds of so many heaps, within a pool of threads.
    Shared(usize),
    /// For heaps that were checked before, so that the guesses stand.
    Again,
}

pub(super) struct Sparse {
    level: Level,
    classes: Classes,
    rows: usize,
    /// Every rare heap but 0, in rising order.
    rare: Vec<Witness>,
    /// The table is whole, or else has this many first heaps, and then, at their own parity, at least as many last.
    kept: usize,
    tiers: Tiers,
    sample: Sample,
    near_tape: Tape,
    far_tape: Tape,
    /// Rough cycles, and the heaps that they computed, since they were last asked for.
    spent: (f64, usize),
}

impl Sparse {
    /// `values` must hold every rare heap so far, and `largest` is the largest value so far.
    pub fn new(level: Level, classes: Classes, values: &[u16], largest: u16) -> Self {
        let rare = values.iter().enumerate().skip(1).filter(|&(heap, &value)| !classes.is_common(value, heap));
        Self {
            level,
            classes,
            rows: classes.rows(largest),
            rare: rare.map(|(distance, &value)| Witness { distance, rank: classes.rank(value) }).collect(),
            kept: usize::MAX,
            tiers: Tiers::default(),
            sample: Sample::new(level),
            near_tape: Tape::default(),
            far_tape: Tape::default(),
            spent: (0.0, 0),
        }
    }

    pub fn classes(&self) -> Classes {
        self.classes
    }

    pub fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |rare| rare.distance)
    }

    /// Says that the table has lost, or will lose, heaps after its first `kept`, and that its last ones have moved.
    pub fn fold(&mut self, kept: usize) {
        (self.kept, self.near_tape, self.far_tape) = (kept, Tape::default(), Tape::default());
    }

    /// Rough cycles for each heap since the last call, if there were enough heaps to tell.
    pub fn recent_cost(&mut self) -> Option<f64> {
        (self.spent.1 >= 2 * SHORT_ROUND)
            .then(|| std::mem::take(&mut self.spent))
            .map(|(cycles, heaps)| cycles / heaps as f64)
    }

    /// Rough cycles for each heap while none is rare.
    pub fn steady_cost(&self, moves: &Moves) -> f64 {
        let probes = self.rare.len() * self.rows + self.sample.probes.count();
        probes as f64 * probe_cost(self.level) / BLOCK as f64 + chain_cost(self.rows, moves)
    }

    pub fn bytes(&self) -> u64 {
        let probes = self.rare.len() * (2 + self.rows) + 2 * self.sample.probes.count();
        let tapes = self.near_tape.bytes() + self.far_tape.bytes();
        tapes.max(Tape::most_bytes(self.level, self.rows, self.last_rare())) + 8 * probes as u64
    }

    /// The pace for the heaps from `heap`, with this many threads.
    pub fn pace(&self, moves: &Moves, heap: usize, threads: usize) -> Pace {
        let (whole, each) = (self.steady_cost(moves), self.rows as f64 * probe_cost(self.level) / BLOCK as f64);
        let serial = |round: usize| {
            self.rare.partition_point(|rare| rare.distance < 2 * round) as f64 * each + chain_cost(self.rows, moves)
        };
        // A longer round is handed over less often, but leaves more rare heaps to the one thread that guesses.
        let mut round = ((SHARED_ROUND / whole) as usize).clamp(2 * BLOCK, LONGEST_ROUND).next_power_of_two();
        while round < LONGEST_ROUND && serial(2 * round) * threads as f64 <= 0.5 * whole {
            round *= 2;
        }
        // A rare heap wastes two rounds.
        while round > 2 * BLOCK && heap < self.last_rare() + 8 * round {
            round /= 2;
        }
        let is_worth = threads > 1 && heap >= self.last_rare() + 8 * round && whole - serial(round) >= WORTH_SHARING;
        if is_worth { Pace::Shared(round) } else { Pace::Alone }
    }

    /// Extends `values` towards `len`. It stops short after a rare heap, for the pace to be chosen again.
    pub fn run(&mut self, moves: &Moves, values: &mut Vec<u16>, len: usize, pace: Pace) -> Result<(), Halt> {
        let first = values.len();
        let miss = loop {
            let horizon = if let Pace::Shared(round) = pace { 2 * round } else { usize::MAX };
            if (self.tiers.horizon, self.tiers.near.rows()) != (horizon, self.rows) {
                let [small, near, far] = [(); 3].map(|()| Probes::new(self.level, self.rows));
                self.tiers = Tiers { small, near, far, horizon };
                self.rare.iter().for_each(|&rare| self.tiers.push(rare));
                self.sample.widen(self.rows);
            }
            let miss = match self.rows {
                ..=4 => self.run_with::<1>(moves, values, len, pace),
                5..=8 => self.run_with::<2>(moves, values, len, pace),
                9..=16 => self.run_with::<4>(moves, values, len, pace),
                17..=32 => self.run_with::<8>(moves, values, len, pace),
                33..=MOST_ROWS => self.run_with::<32>(moves, values, len, pace),
                _ => return Err(Halt::TooLarge),
            };
            if miss.is_some() || values.len() >= len {
                break miss;
            }
            self.rows = self.classes.rows(self.classes.value(16 * self.rows as u16, true, 0));
        };
        self.spent.0 += self.steady_cost(moves) * (values.len() - first) as f64;
        let outcome = miss.map_or(Ok(()), |miss| self.take_back(values, miss));
        self.spent.1 += values.len() - first;
        outcome
    }

    fn take_back(&mut self, values: &mut Vec<u16>, Miss { heap, value }: Miss) -> Result<(), Halt> {
        values.truncate(heap);
        self.near_tape.truncate(heap);
        self.far_tape.truncate(heap);
        let value = value.ok_or(Halt::Untold)?;
        let rare = Witness { distance: heap, rank: self.classes.rank(value) };
        values.push(value);
        self.rare.push(rare);
        self.tiers.push(rare);
        Ok(())
    }

    /// Goes on until `len`, a miss, or a rank that needs another row. After a miss, `values` ends with wrong guesses.
    fn run_with<const WORDS: usize>(
        &mut self,
        moves: &Moves,
        values: &mut Vec<u16>,
        len: usize,
        pace: Pace,
    ) -> Option<Miss> {
        let mut chain = Chain::<WORDS>::new(self.level, moves, self.classes, self.rows, &self.rare);
        chain.start(values, &self.rare);
        self.spent.0 += (3 * moves.longest * self.rare.len() + 64 * WORDS * WORDS) as f64;
        match pace {
            Pace::Shared(round) => self.run_shared(&mut chain, moves, values, len, round),
            _ => self.run_alone(&mut chain, moves, values, len, pace == Pace::Alone),
        }
    }

    fn run_alone<const WORDS: usize>(
        &mut self,
        chain: &mut Chain<WORDS>,
        moves: &Moves,
        values: &mut Vec<u16>,
        len: usize,
        checks: bool,
    ) -> Option<Miss> {
        let (level, classes, rows, kept) = (self.level, self.classes, self.rows, self.kept);
        let mut marks = Vec::new();
        while values.len() < len {
            let start = values.len();
            // Where rare heaps still turn up, a short round wastes fewer guesses.
            let round = (start.saturating_sub(self.last_rare()) / 16 / BLOCK * BLOCK).clamp(BLOCK, SHORT_ROUND);
            let count = round.min(len - start);
            let reach = BLOCK.max(self.tiers.near.reach).max(self.sample.probes.reach);
            self.near_tape.hold((level, rows), values, (reach, round), |value, heap| classes.common_rank(value, heap));
            let (Tiers { small, near, .. }, tape) = (&mut self.tiers, &mut self.near_tape);
            [&mut *small, &mut *near, &mut self.sample.probes].into_iter().for_each(|probes| probes.aim(tape));
            marks.clear();
            marks.resize(round / BLOCK * rows, [[0; BLOCK]; 2]);
            values.extend(chain.guess(start, count, [small, near], tape, &mut marks));
            if checks {
                let check = Check { level, moves, classes, values, kept, tape: &self.near_tape, sample: &self.sample };
                let mut report = Report::default();
                for first in (start..values.len()).step_by(BLOCK) {
                    if report.miss.is_none() {
                        report = report.then(check.block(first..values.len().min(first + BLOCK), &mut marks[..rows]));
                    }
                }
                if let Some(miss) = self.learn(report, values.len() - start) {
                    return Some(miss);
                }
            }
            if values.len() < start + count {
                break;
            }
        }
        None
    }

    /// In each turn one thread guesses a round, while the others check the round before and prepare the next.
    fn run_shared<const WORDS: usize>(
        &mut self,
        chain: &mut Chain<WORDS>,
        moves: &Moves,
        values: &mut Vec<u16>,
        mut len: usize,
        round: usize,
    ) -> Option<Miss> {
        let (level, classes, rows, kept) = (self.level, self.classes, self.rows, self.kept);
        let rank = |value, heap| classes.common_rank(value, heap);
        let [mut marks, mut next_marks] = [(); 2].map(|()| vec![[[0; BLOCK]; 2]; round / BLOCK * rows]);
        let (mut checked, mut is_prepared) = (values.len(), false);
        while checked < len {
            let start = values.len();
            let count = if is_prepared { round.min(len - start) } else { 0 };
            let (Tiers { small, near, far, .. }, sample, known) = (&mut self.tiers, &mut self.sample, &values[..]);
            let guess = || {
                self.near_tape.hold((level, rows), known, (BLOCK.max(near.reach), round), rank);
                [&mut *small, &mut *near].into_iter().for_each(|probes| probes.aim(&self.near_tape));
                chain.guess(start, count, [small, near], &mut self.near_tape, &mut marks)
            };
            let help = || {
                let reach = far.reach.max(sample.probes.reach + round);
                self.far_tape.hold((level, rows), known, (reach, 2 * round), rank);
                let (tape, next) = (&self.far_tape, start + count);
                [&mut *far, &mut sample.probes].into_iter().for_each(|probes| probes.aim(tape));
                let check = Check { level, moves, classes, values: known, kept, tape, sample };
                let prepare = || {
                    let blocks = next_marks[..round.min(len - next).div_ceil(BLOCK) * rows].par_chunks_mut(rows);
                    blocks.with_max_len(1).enumerate().for_each(|(block, marks)| {
                        marks.fill([[0; BLOCK]; 2]);
                        tape.cover(level, next + block * BLOCK, far, marks);
                    });
                };
                let blocks = (checked..start).into_par_iter().step_by(BLOCK).with_max_len(2);
                let reports = blocks.map_init(
                    || vec![[[0; BLOCK]; 2]; rows],
                    |marks: &mut Vec<Row>, first| check.block(first..start.min(first + BLOCK), marks),
                );
                rayon::join(|| reports.reduce(Report::default, Report::then), prepare).0
            };
            let (guessed, report) = rayon::join(guess, help);
            if let Some(miss) = self.learn(report, start - checked) {
                return Some(miss);
            } else if guessed.len() < count {
                len = start + guessed.len();
            }
            values.extend(guessed);
            std::mem::swap(&mut marks, &mut next_marks);
            (checked, is_prepared) = (start, true);
        }
        None
    }

    fn learn(&mut self, report: Report, heaps: usize) -> Option<Miss> {
        self.spent.0 += report.cycles as f64;
        self.sample.renew(report.finds, heaps, probe_cost(self.level));
        report.miss
    }
}
