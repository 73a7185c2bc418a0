//! The common heaps that are tried, a block at a time, to show that rare values are options.
//!
//! What the sample misses is found by a scan, so it decides only the speed. The heap that ends a scan
//! joins the sample, and stays until it has cost a fixed multiple of that scan. This keeps the two
//! costs in balance, and keeps longest the witnesses that were hardest to find.

use super::cover::{BLOCK, Witness};

/// The chance of a miss falls exponentially with the sample, so the best balance is far from even.
const RENT: f64 = 6.0;
/// A witness stays at least this many rounds, so that the sample cannot swing between them.
const LEAST_ROUNDS: usize = 8;

#[derive(Default)]
pub(super) struct Sample {
    /// In rising order of heap, each with the table size at which it leaves.
    members: Vec<(Witness, usize)>,
    witnesses: Vec<Witness>,
}

/// What the scans of one round have found.
pub(super) struct Finds {
    found: Vec<(Witness, usize)>,
    most: usize,
    /// Cycles of scanning that no witness has been charged with.
    debt: f64,
    heaps_per_cycle: f64,
    least_stay: usize,
}

impl Sample {
    /// In rising order of heap.
    pub fn witnesses(&self) -> &[Witness] {
        &self.witnesses
    }

    /// Admits the round's finds, and dismisses the witnesses whose time is up.
    pub fn renew(&mut self, finds: &mut Finds, now: usize) {
        let before = self.members.len();
        self.members.retain(|&(_, leaves)| leaves > now);
        if self.members.len() < before || !finds.found.is_empty() {
            self.members.append(&mut finds.found);
            self.members.sort_by_key(|&(witness, leaves)| (witness.heap, std::cmp::Reverse(leaves)));
            self.members.dedup_by_key(|(witness, _)| witness.heap);
            self.witnesses.clear();
            self.witnesses.extend(self.members.iter().map(|&(witness, _)| witness));
        }
        finds.most = 16 + self.members.len() / 4;
    }
}

impl Finds {
    pub fn new(witness_cost: f64, round: usize) -> Self {
        let heaps_per_cycle = RENT * BLOCK as f64 / witness_cost;
        Self { found: Vec::new(), most: 16, debt: 0.0, heaps_per_cycle, least_stay: LEAST_ROUNDS * round }
    }

    /// Records a scan at heap `now`, and the witness that ended it if the sample could use it.
    #[inline]
    pub fn record(&mut self, cycles: usize, witness: Option<Witness>, now: usize) {
        self.debt += cycles as f64;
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
