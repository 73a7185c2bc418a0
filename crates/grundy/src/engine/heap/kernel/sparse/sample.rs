//! The common heaps that are tried, a block at a time, to show that rare values are options.
//!
//! What the sample misses is found by a scan, so it decides only the speed. The heap that ends a scan joins the list
//! of its row, and stays until it has cost a fixed multiple of that scan. This keeps the two costs in balance, and
//! keeps longest the witnesses that were hardest to find.

use fearless_simd::Level;

use super::cover::{BLOCK, Probes, Witness};

/// The chance of a miss falls exponentially with the sample, so the best balance is far from even.
const RENT: f64 = 2.5;
/// Heaps between two looks for probes whose time is up.
const SWEEP: usize = 4096;

/// What ended a scan.
pub(super) struct Find {
    pub row: usize,
    pub witness: Witness,
    pub cycles: usize,
}

pub(super) struct Sample {
    pub probes: Probes,
    /// For each probe, the clock at which it leaves.
    leaving: Vec<Vec<u64>>,
    /// The heaps checked.
    clock: u64,
    swept_at: u64,
}

impl Sample {
    pub fn new(level: Level) -> Self {
        Self { probes: Probes::new(level, 0), leaving: Vec::new(), clock: 0, swept_at: 0 }
    }

    pub fn widen(&mut self, rows: usize) {
        self.probes.widen(rows);
        self.leaving.resize(self.probes.lists.len(), Vec::new());
    }

    /// Admits the finds among the last `heaps`, and dismisses the probes whose time is up.
    pub fn renew(&mut self, mut finds: Vec<Find>, heaps: usize, probe_cost: f64) {
        self.clock += heaps as u64;
        finds.sort_unstable_by_key(|find| (find.row, find.witness.distance));
        for same in finds.chunk_by(|a, b| (a.row, a.witness) == (b.row, b.witness)) {
            let (Find { row, witness, .. }, cycles) = (&same[0], same.iter().map(|find| find.cycles).sum::<usize>());
            let list = self.probes.push_in(*row, *witness);
            self.leaving[list].push(self.clock + (RENT * cycles as f64 * BLOCK as f64 / probe_cost) as u64);
        }
        if self.clock < self.swept_at + SWEEP as u64 {
            return;
        }
        self.swept_at = self.clock;
        for (list, leaving) in self.probes.lists.iter_mut().zip(&mut self.leaving) {
            let mut stays = leaving.iter().map(|&leaves| leaves > self.clock);
            list.retain(|_| stays.next() == Some(true));
            leaving.retain(|&leaves| leaves > self.clock);
        }
    }
}
