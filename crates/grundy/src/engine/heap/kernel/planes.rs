//! Subtraction games with few amounts, 64 heaps at a time.
//!
//! Each value has a plane, with a bit for each heap that has it. The heaps of value v are the P-positions of the same
//! game among the heaps that no smaller value has taken. Shifts of the plane give those that an earlier word rules
//! out, and a table settles the rest, eight heaps to a lookup.

use super::Kernel;
use crate::base::error::Result;
use crate::base::job::Work;
use crate::engine::heap::{Table, each_width};

/// No value is larger than the number of amounts.
pub(super) const MOST_AMOUNTS: usize = 63;
const WORDS_BETWEEN_LOOKS: usize = 1 << 10;

/// What becomes of eight heaps in a row, of which some are open to a value.
#[derive(Clone, Copy)]
struct Choice {
    /// A bit for each heap that takes it.
    bits: u64,
    /// A byte of 1 for each.
    bytes: u64,
    /// The heaps within a word of the first that have a move to one of them.
    barred: u64,
}

pub(super) struct Planes {
    /// In rising order.
    amounts: Vec<usize>,
    choices: Box<[Choice; 256]>,
    /// For each word of heaps from `first`, that word of every plane.
    words: Vec<u64>,
    first: usize,
    /// The places before heap 0. They make a word start where the table was taken up, so that no given value is made
    /// again: it may rest on heaps from before the table.
    padding: Option<usize>,
    /// The planes that have a heap.
    used: usize,
}

impl Planes {
    pub fn new(amounts: Vec<usize>) -> Self {
        let near = amounts.iter().filter(|&&amount| amount < 64).fold(0u64, |near, amount| near | 1 << amount);
        let choose = |open: usize| {
            (0..8).fold(Choice { bits: 0, bytes: 0, barred: 0 }, |Choice { bits, bytes, barred }, heap| {
                let takes = (open as u64 & !barred) >> heap & 1;
                Choice {
                    bits: bits | takes << heap,
                    bytes: bytes | takes << (8 * heap),
                    barred: barred | (takes * near) << heap,
                }
            })
        };
        Self {
            amounts,
            choices: Box::new(std::array::from_fn(choose)),
            words: Vec::new(),
            first: 0,
            padding: None,
            used: 1,
        }
    }

    /// Makes the planes end at `word`, and reach back as far as a move.
    fn catch_up(&mut self, table: &Table, padding: usize, word: usize) {
        let (planes, reach) = (self.amounts.len() + 1, self.amounts.last().map_or(0, |longest| longest / 64 + 1));
        let (needed, end) = (word.saturating_sub(reach), self.first + self.words.len() / planes);
        if end >= word {
            self.words.truncate((word - self.first) * planes);
            let stale = (needed - self.first).saturating_sub(1);
            if stale > reach {
                self.words.drain(..stale * planes);
                self.first += stale;
            }
            return;
        }
        (self.words, self.first) = (vec![0; (word - needed) * planes], needed);
        for place in padding.max(64 * needed)..64 * word {
            let value = (table.get(place - padding) as usize).min(planes - 1);
            self.words[(place / 64 - needed) * planes + value] |= 1 << (place % 64);
            self.used = self.used.max(value + 1);
        }
    }

    /// Adds the next word to the planes, and gives its values.
    fn next_word(&mut self) -> [u8; 64] {
        let planes = self.amounts.len() + 1;
        let (start, mut barred) = (self.words.len(), [0; MOST_AMOUNTS + 1]);
        self.words.resize(start + planes, 0);
        let word = start / planes;
        for &amount in self.amounts.iter().take_while(|&&amount| amount / 64 <= word) {
            let (later, shift) = (start - amount / 64 * planes, amount % 64);
            let earlier =
                later.checked_sub(planes).map_or(&[0; MOST_AMOUNTS + 1][..], |earlier| &self.words[earlier..]);
            for ((barred, &later), &earlier) in barred[..self.used].iter_mut().zip(&self.words[later..]).zip(earlier) {
                *barred |= later << shift | earlier >> 1 >> (63 - shift);
            }
        }
        let (new, mut values) = (&mut self.words[start..], [[0; 8]; 8]);
        for (eighth, values) in values.iter_mut().enumerate() {
            let (mut free, mut bytes, mut value) = (0xff, 0, 0);
            // Past the planes that are needed, so that the loop's length is easy to predict.
            while value < self.used || free != 0 {
                let choice = &self.choices[usize::from((free & !barred[value]) as u8)];
                barred[value] = (barred[value] | choice.barred) >> 8;
                new[value] |= choice.bits << (8 * eighth);
                (free, bytes, value) = (free & !choice.bits, bytes + choice.bytes * value as u64, value + 1);
            }
            (self.used, *values) = (value, u64::to_le_bytes(bytes));
        }
        std::array::from_fn(|heap| values[heap / 8][heap % 8])
    }
}

fn append<T: From<u8>>(values: &mut Vec<T>, new: &[u8]) {
    values.extend(new.iter().map(|&value| T::from(value)));
}

impl Kernel for Planes {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        let padding = *self.padding.get_or_insert(table.len().next_multiple_of(64) - table.len());
        let end = len.saturating_add(padding);
        while table.len() < len {
            let first = (table.len() + padding) / 64;
            let words = first..end.div_ceil(64).min(first + WORDS_BETWEEN_LOOKS);
            work.progress.done = table.len() as u64;
            work.spend((words.len() * (100 + self.used * (30 + self.amounts.len()))) as u64)?;
            work.afford(len.min(64 * words.end) as u64 * table.bytes_per_heap() + self.bytes())?;
            self.catch_up(table, padding, words.start);
            for word in words {
                let new = &self.next_word()[table.len() + padding - 64 * word..(end - 64 * word).min(64)];
                each_width!(table, values => append(values, new));
            }
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        8 * self.words.len() as u64
    }
}
