//! Rare and common values, and the census that finds the mask which tells them apart.

use crate::heap::kernel::octal::Moves;

/// The kernel has room for values below this.
const MOST_VALUES: usize = 4096;

/// A division of values into rare and common, such that a split gives a common option exactly when
/// one of its parts is rare and the other common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Classes {
    /// A value is common if it has an odd number of bits under the mask. Never 0.
    pub mask: u16,
    /// Where the heap's parity counts as one more bit: the parity of what every splitting move removes.
    pub parity: Option<usize>,
}

impl Classes {
    #[inline(always)]
    pub fn is_common(self, value: u16, heap: usize) -> bool {
        // In 16 bits and without branches, so that it vectorises well.
        let (counts, removed) = self.parity.map_or((0, 0), |removed| (1, removed as u16));
        ((value & self.mask).count_ones() as u16 ^ (heap as u16 ^ removed) & counts) % 2 == 1
    }

    /// The bits below the mask's lowest.
    #[inline(always)]
    fn low_bits(self) -> u16 {
        !self.mask & (self.mask - 1)
    }

    /// A value's place within its class: the value without the mask's lowest bit, which the class and
    /// the higher bits decide. Ranks keep the order of values, and xor as they do.
    #[inline(always)]
    pub fn rank(self, value: u16) -> u16 {
        value & self.low_bits() | value >> 1 & !self.low_bits()
    }

    /// A value's rank, and whether it is common.
    #[inline(always)]
    pub fn ranked(self, value: u16, heap: usize) -> (u16, bool) {
        (self.rank(value), self.is_common(value, heap))
    }

    pub fn value(self, rank: u16, common: bool, heap: usize) -> u16 {
        let value = rank & self.low_bits() | (rank & !self.low_bits()) << 1;
        if self.is_common(value, heap) == common { value } else { value | (self.low_bits() + 1) }
    }
}

/// How the kernel should go on.
#[derive(Debug)]
pub(crate) struct Plan {
    pub classes: Classes,
    pub rare_heaps: u64,
    /// The share of rare heaps among recent ones.
    pub rare_share: f64,
    /// No heap has a larger value.
    pub largest: u16,
    /// Vectors track the ranks below 16 times this.
    pub rows: usize,
}

/// How often each value occurs, on even and on odd heaps.
#[derive(Default)]
pub(crate) struct Census {
    all: Vec<[i64; 2]>,
    /// Counts that are halved as the table grows, and so forget old heaps.
    recent: Vec<[i64; 2]>,
    counted: usize,
    halved_at: usize,
    /// A value that the kernel must have room for, though no heap may have it yet.
    expected: usize,
}

impl Census {
    pub fn catch_up(&mut self, values: &[u16]) {
        let new = &values[self.counted..];
        let len = self.all.len().max(usize::from(new.iter().copied().max().unwrap_or(0)) + 1);
        let mut counts = vec![[0; 2]; len];
        for (heap, &value) in (self.counted..).zip(new) {
            counts[usize::from(value)][heap % 2] += 1;
        }
        if values.len() >= self.halved_at + self.halved_at / 4 {
            self.halved_at = values.len();
            self.recent.as_flattened_mut().iter_mut().for_each(|count| *count /= 2);
        }
        for totals in [&mut self.all, &mut self.recent] {
            totals.resize(len, [0; 2]);
            totals.as_flattened_mut().iter_mut().zip(counts.as_flattened()).for_each(|(total, count)| *total += count);
        }
        self.counted = values.len();
    }

    pub fn expect(&mut self, value: usize) {
        self.expected = self.expected.max(value);
    }

    pub fn largest(&self) -> usize {
        self.all.len() - 1
    }

    /// The plan with the fewest rare heaps, if the values are few enough for the kernel.
    pub fn plan(&self, moves: &Moves) -> Option<Plan> {
        let largest = self.largest().max(self.expected).max(1);
        if largest >= MOST_VALUES {
            return None;
        }
        let size = (largest + 1).next_power_of_two();
        let (all, recent) = (spectrum(&self.all, size), spectrum(&self.recent, size));
        let parity = moves.split_parity();
        let choices = (1..size as u16).flat_map(|mask| [None, parity].map(|parity| Classes { mask, parity }));
        let classes = choices.min_by_key(|&classes| rare_count(&all, classes))?;
        let in_use = (0..).zip(&self.recent).filter(|(_, counts)| **counts != [0; 2]).map(|(value, _)| value);
        let top_rank = in_use.chain(0..=self.expected as u16).map(|value| classes.rank(value)).max()?;
        Some(Plan {
            classes,
            rare_heaps: rare_count(&all, classes),
            rare_share: rare_count(&recent, classes) as f64 / (recent[0][0] + recent[0][1]) as f64,
            largest: largest as u16,
            rows: usize::from(top_rank) / 16 + 1,
        })
    }
}

/// The Walsh-Hadamard transform: for each mask, the heaps with even bits under it less those with odd.
fn spectrum(counts: &[[i64; 2]], size: usize) -> Vec<[i64; 2]> {
    let mut sums = counts.to_vec();
    sums.resize(size, [0; 2]);
    for half in (0..size.ilog2()).map(|bit| 2 << bit) {
        for block in sums.as_flattened_mut().chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
    sums
}

fn rare_count(spectrum: &[[i64; 2]], classes: Classes) -> u64 {
    let [even, odd] = spectrum[usize::from(classes.mask)];
    let excess = match classes.parity {
        None => even + odd,
        Some(0) => even - odd,
        Some(_) => odd - even,
    };
    (spectrum[0][0] + spectrum[0][1] + excess) as u64 / 2
}
