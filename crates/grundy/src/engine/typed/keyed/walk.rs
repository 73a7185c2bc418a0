//! The depth-first search for one layout. Its stack is its own, since play may be millions of moves long.
//!
//! Each position is expanded once. The options whose values are known are marked at once, and the others wait on a
//! stack until they have been solved in turn.

use std::collections::HashMap;

use super::keys::{Keys, Mover};
use super::table::{KeyTable, LARGEST_CELL};
use crate::base::error::{Error, Result};
use crate::base::job::Work;
use crate::engine::typed::packed::Lane;
use crate::engine::typed::search::{LONGEST_PLAY, cycle, endless};

/// A cell holds 0 for a new position, one of these, or a value plus `KNOWN`. The largest cell stands for any value
/// that is too large for it.
const ABANDONED: u32 = 1;
const OPEN: u32 = 2;
const KNOWN: u32 = 3;

/// An open position. Its key waits just below its options.
struct Frame {
    /// The values below 64 that its options have.
    seen: u64,
    /// Where its options start on the stack of those that wait, and its larger values on theirs.
    waiting: u32,
    larger: u32,
    /// The xor of the parts that are done of the option at the top.
    xor: u32,
}

/// How a walk ended.
pub(super) enum End {
    Value(u32),
    /// It has expanded as many positions as it was allowed.
    Tired,
    /// It met a long position, for which the caller has chosen a new layout.
    Outgrown,
}

/// Says whether to end the walk for a long position. It is given that, and how many positions are stored.
pub(super) type Outgrows<'a> = dyn FnMut(&[i64], usize) -> bool + 'a;

pub(super) struct Walk<W> {
    keys: Keys,
    mover: Mover<W>,
    table: KeyTable<W>,
    /// The values that are too large for a cell.
    large: HashMap<W, u32>,
    frames: Vec<Frame>,
    /// Keys, joined into options by their top bits as in `Options`.
    waiting: Vec<W>,
    larger: Vec<u32>,
    cells: Vec<u32>,
}

impl<W: Lane> Walk<W> {
    pub fn new(keys: Keys, work: &mut Work) -> Result<Self> {
        let (mover, table, large) = (Mover::new(&keys, work)?, KeyTable::new(), HashMap::new());
        Ok(Self {
            keys,
            mover,
            table,
            large,
            frames: Vec::new(),
            waiting: Vec::new(),
            larger: Vec::new(),
            cells: Vec::new(),
        })
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn bytes(&self) -> u64 {
        let stacks = size_of::<Frame>() * self.frames.len() + size_of::<W>() * self.waiting.len();
        let others = 4 * (self.larger.len() + self.cells.len()) + 64 * self.large.len();
        self.keys.bytes() + self.mover.bytes() + self.table.bytes() + (stacks + others) as u64
    }

    /// Reports each flat position that is solved, with its value.
    pub fn each_solved(&self, found: &mut dyn FnMut(&[i64], u32) -> Result<()>) -> Result<()> {
        let mut position = Vec::new();
        for (key, cell) in self.table.entries().filter(|&(_, cell)| cell >= KNOWN) {
            self.keys.position(key, &mut position);
            found(&position, self.value_of(key, cell))?;
        }
        Ok(())
    }

    /// Stores a value that is known from elsewhere.
    pub fn learn(&mut self, position: &[i64], value: u32, work: &mut Work) -> Result<()> {
        let key = self.keys.key(position)?;
        self.make_room(work)?;
        self.store(key, value);
        work.spend(300 + 10 * position.len() as u64)
    }

    #[inline(always)]
    fn value_of(&self, key: W, cell: u32) -> u32 {
        if cell < LARGEST_CELL { cell - KNOWN } else { self.large[&key] }
    }

    #[inline(always)]
    fn store(&mut self, key: W, value: u32) {
        let cell = value.saturating_add(KNOWN).min(LARGEST_CELL);
        if cell == LARGEST_CELL {
            self.large.insert(key, value);
        }
        self.table.set(self.table.find(key).0, key, cell);
    }

    #[inline(always)]
    fn make_room(&mut self, work: &Work) -> Result<()> {
        if self.table.is_full() {
            work.afford(self.bytes() + 2 * self.table.bytes())?;
            self.table.grow()?;
        }
        Ok(())
    }

    /// Solves a position, unless that takes more than `allowance` expansions. What was learned is kept.
    pub fn solve(
        &mut self,
        position: &[i64],
        allowance: &mut u64,
        outgrows: &mut Outgrows,
        work: &mut Work,
    ) -> Result<End> {
        let root = self.keys.key(position)?;
        if let (_, cell @ KNOWN..) = self.table.find(root) {
            return Ok(End::Value(self.value_of(root, cell)));
        }
        self.waiting.push(root);
        let end = self.run_at_best_level(allowance, outgrows, work);
        let depth = self.frames.len();
        for frame in std::mem::take(&mut self.frames) {
            let key = self.waiting[frame.waiting as usize - 1] & !W::TOP;
            self.table.set(self.table.find(key).0, key, ABANDONED);
        }
        self.waiting.clear();
        self.waiting.shrink_to(1 << 12);
        self.larger = Vec::new();
        match end {
            Err(error) if self.len() > depth + 1 => {
                Err(error.knowing(format!("{} positions are solved", self.len() - depth)))
            }
            end => end,
        }
    }

    fn run_at_best_level(&mut self, allowance: &mut u64, outgrows: &mut Outgrows, work: &mut Work) -> Result<End> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = work.level().as_avx2() {
            return fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || self.run(allowance, outgrows, work),
            );
        }
        self.run(allowance, outgrows, work)
    }

    #[inline(always)]
    fn run(&mut self, allowance: &mut u64, outgrows: &mut Outgrows, work: &mut Work) -> Result<End> {
        loop {
            // The position at the top gets its value, either since its options are done or from the table.
            let is_done = self.frames.last().is_some_and(|frame| frame.waiting as usize == self.waiting.len());
            let top = self.waiting[self.waiting.len() - 1];
            let key = top & !W::TOP;
            let value = if is_done {
                let value = self.close();
                self.store(key, value);
                value
            } else {
                self.make_room(work)?;
                match self.table.find(key) {
                    (_, cell @ KNOWN..) => self.value_of(key, cell),
                    (_, OPEN) => return Err(self.cycle(key)),
                    _ if *allowance == 0 => return Ok(End::Tired),
                    _ if Keys::is_long(key) && self.is_outgrown(key, outgrows) => return Ok(End::Outgrown),
                    (place, _) => {
                        *allowance -= 1;
                        self.table.set(place, key, OPEN);
                        self.open(key, work)?;
                        continue;
                    }
                }
            };
            self.waiting.pop();
            let Some(frame) = self.frames.last_mut() else { return Ok(End::Value(value)) };
            frame.xor ^= value;
            if top == key {
                match std::mem::take(&mut frame.xor) {
                    small @ ..64 => frame.seen |= 1 << small,
                    larger => self.larger.push(larger),
                }
            }
        }
    }

    #[inline(never)]
    fn is_outgrown(&self, key: W, outgrows: &mut Outgrows) -> bool {
        let mut position = Vec::new();
        self.keys.position(key, &mut position);
        outgrows(&position, self.len())
    }

    #[inline(always)]
    fn open(&mut self, key: W, work: &mut Work) -> Result<()> {
        let start = self.waiting.len();
        self.frames.push(Frame { seen: 0, waiting: start as u32, larger: self.larger.len() as u32, xor: 0 });
        if !self.mover.try_packed(key, work)? {
            let beside = self.bytes() - self.keys.bytes();
            self.mover.interpret(key, &mut self.keys, beside, work)?;
        }
        if self.table.len().is_multiple_of(256) || self.mover.options.keys.len() > 256 {
            self.check_limits(key, work)?;
        }
        let options = &self.mover.options;
        self.cells.resize(self.cells.len().max(options.keys.len()), 0);
        for (cell, &key) in self.cells.iter_mut().zip(&options.keys) {
            *cell = self.table.glance(key & !W::TOP).wrapping_sub(KNOWN);
        }
        let mut seen = u64::from(options.has_empty);
        if options.has_split {
            let mut values = &self.cells[..];
            for parts in options.moves() {
                let own = values.split_off(..parts.len()).unwrap_or_default();
                match own.iter().all(|&value| value < 64) {
                    true => seen |= 1 << own.iter().fold(0, |xor, value| xor ^ value),
                    false => self.waiting.extend_from_slice(parts),
                }
            }
        } else {
            self.waiting.extend_from_slice(&options.keys);
            let (waiting, mut len) = (&mut self.waiting[start..], 0);
            for (&key, &value) in options.keys.iter().zip(&self.cells) {
                seen |= u64::from(value < 64) << (value % 64);
                waiting[len] = key;
                len += usize::from(value >= 64);
            }
            // With the smallest first, most of the others need nothing new, and the stack stays low.
            if len > 1 && waiting[0] < waiting[len - 1] {
                waiting[..len].reverse();
            }
            self.waiting.truncate(start + len);
        }
        if let Some(frame) = self.frames.last_mut() {
            frame.seen = seen;
        }
        Ok(())
    }

    #[inline(never)]
    fn check_limits(&self, key: W, work: &mut Work) -> Result<()> {
        work.searched(self.len());
        if self.frames.len() > LONGEST_PLAY {
            return Err(endless(&self.keys.written(key)));
        } else if self.waiting.len().max(self.larger.len()) > i32::MAX as usize {
            return Err(work.too_little_memory());
        }
        work.afford(self.bytes() + (2 * size_of::<W>() * self.mover.options.keys.len()) as u64)
    }

    /// Takes the mex of the options of the innermost open position.
    #[inline(always)]
    fn close(&mut self) -> u32 {
        let Some(frame) = self.frames.pop() else { return 0 };
        let mut mex = frame.seen.trailing_ones();
        if mex == 64 {
            // No value past their count can matter.
            let larger = &self.larger[frame.larger as usize..];
            let mut is_seen = vec![false; larger.len() + 1];
            for &value in larger.iter().filter(|&&value| (value as usize - 64) < larger.len()) {
                is_seen[value as usize - 64] = true;
            }
            mex += is_seen.iter().take_while(|&&is_seen| is_seen).count() as u32;
        }
        self.larger.truncate(frame.larger as usize);
        mex
    }

    #[cold]
    fn cycle(&self, again: W) -> Error {
        let open = self.frames.iter().map(|frame| self.waiting[frame.waiting as usize - 1] & !W::TOP);
        let keys = Vec::from_iter(open.skip_while(|&key| key != again).chain([again]));
        cycle(keys.len(), &|place| self.keys.written(keys[place]))
    }
}
