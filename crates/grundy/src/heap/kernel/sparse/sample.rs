//! The common heaps that are tried, a block at a time, to show that rare values are options.
//!
//! What the sample misses is found by a scan, so it decides only the speed. The heap that ends a scan
//! joins the sample, and stays until it has cost a fixed multiple of that scan. This keeps the two
//! costs in balance, and keeps longest the witnesses that were hardest to find.

use crate::heap::kernel::cover::{BLOCK, Witness};

/// The chance of a miss falls exponentially with the sample, so the best balance is far from even.
const RENT: f64 = 5.0;
/// A witness stays at least this many rounds, so that the sample cannot swing between them.
const LEAST_ROUNDS: usize = 8;

#[derive(Default)]
pub(super) struct Sample {
    witnesses: Vec<Witness>,
    /// For each witness, the size of the table at which it leaves.
    leaving: Vec<usize>,
}

/// What the scans of one round have found.
pub(super) struct Finds {
    found: Vec<(Witness, usize)>,
    most: usize,
    /// Cycles of scanning that no witness has been charged with.
    debt: f64,
    heaps_per_cycle: f64,
    least_stay: usize,
    /// Where scans begin, so that their finds suit the other threads.
    pub favoured: usize,
    /// All the cycles of scanning.
    pub cycles: usize,
}

impl Sample {
    /// In rising order of heap.
    pub fn witnesses(&self) -> &[Witness] {
        &self.witnesses
    }

    /// Admits the round's finds, and dismisses the witnesses whose time is up.
    pub fn renew(&mut self, finds: &mut Finds, now: usize) {
        finds.found.sort_unstable_by_key(|(witness, _)| witness.heap);
        let room = self.witnesses.len() + finds.found.len();
        let old =
            std::mem::replace(self, Self { witnesses: Vec::with_capacity(room), leaving: Vec::with_capacity(room) });
        let mut found = finds.found.drain(..).peekable();
        for (member, leaves) in old.witnesses.into_iter().zip(old.leaving).filter(|&(_, leaves)| leaves > now) {
            while let Some((find, leaves)) = found.next_if(|(find, _)| find.heap < member.heap) {
                self.push(find, leaves);
            }
            self.push(member, leaves);
        }
        found.for_each(|(find, leaves)| self.push(find, leaves));
        finds.most = 16 + self.witnesses.len() / 4;
    }

    #[inline]
    fn push(&mut self, witness: Witness, leaves: usize) {
        match self.witnesses.last().zip(self.leaving.last_mut()) {
            Some((last, leaving)) if last.heap == witness.heap => *leaving = leaves.max(*leaving),
            _ => {
                self.witnesses.push(witness);
                self.leaving.push(leaves);
            }
        }
    }
}

impl Finds {
    pub fn new(witness_cost: f64, round: usize, favoured: usize) -> Self {
        let heaps_per_cycle = RENT * BLOCK as f64 / witness_cost;
        Self {
            found: Vec::new(),
            most: 16,
            debt: 0.0,
            heaps_per_cycle,
            least_stay: LEAST_ROUNDS * round,
            favoured,
            cycles: 0,
        }
    }

    /// Records a scan at heap `now`, and the witness that ended it if the sample could use it.
    #[inline]
    pub fn record(&mut self, cycles: usize, witness: Option<Witness>, now: usize) {
        self.debt += cycles as f64;
        self.cycles = self.cycles.saturating_add(cycles);
        let stay = (self.debt * self.heaps_per_cycle) as usize;
        if let Some(witness) = witness
            && stay >= self.least_stay
        {
            self.debt = 0.0;
            if self.found.len() < self.most {
                self.found.push((witness, now.saturating_add(stay)));
            }
        }
    }
}
