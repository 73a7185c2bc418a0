//! The values of splits into many parts, found by admitting one size of part at a time.

use super::value_set::{words_for, xor_each};
use crate::base::bits::{contains, insert};
use crate::base::error::Result;
use crate::base::job::{Work, reserve};
use crate::engine::heap::{Shape, Table};

/// For each number of parts and each total, the set of xors that such a split can have.
pub(crate) struct Knapsack {
    /// Never `AllEqual`, whose splits are few enough to list.
    shape: Shape,
    /// Whether layer k holds the splits into k parts or more, rather than exactly k.
    or_more: bool,
    /// A layer has a row of `words` for each total below `totals`.
    layers: Vec<Vec<u64>>,
    words: usize,
    totals: usize,
    /// Parts smaller than this are admitted.
    next_part: usize,
}

impl Knapsack {
    pub fn new(shape: Shape, or_more: bool, most_parts: usize) -> Self {
        Self { shape, or_more, layers: vec![Vec::new(); most_parts + 1], words: 1, totals: 0, next_part: 1 }
    }

    pub fn is_for(&self, shape: Shape, or_more: bool) -> bool {
        (self.shape, self.or_more) == (shape, or_more)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes_for(self.totals, self.words)
    }

    fn bytes_for(&self, totals: usize, words: usize) -> u64 {
        (totals as u64 * 8).saturating_mul(self.layers.len() as u64 * words as u64)
    }

    pub fn xors(&self, parts: usize, total: usize) -> &[u64] {
        &self.layers[parts][total * self.words..][..self.words]
    }

    pub fn has(&self, parts: usize, total: usize, xor: usize) -> bool {
        contains(self.xors(parts, total), xor)
    }

    /// Admits every part below `end`, for totals below `totals`. `beside` is the memory otherwise in use.
    pub fn admit(&mut self, table: &Table, end: usize, totals: usize, beside: u64, work: &mut Work) -> Result<()> {
        if totals > self.totals {
            self.restart(totals, self.words, beside, work)?;
        }
        while self.next_part < end {
            let words = words_for(table.get(self.next_part) as usize);
            if words > self.words {
                self.restart(self.totals, words, beside, work)?;
            }
            work.spend(self.bytes() / 4)?;
            self.admit_next(table);
        }
        Ok(())
    }

    fn restart(&mut self, totals: usize, words: usize, beside: u64, work: &Work) -> Result<()> {
        work.afford(self.bytes_for(totals, words).saturating_add(beside))?;
        self.totals = 0;
        for layer in &mut self.layers {
            *layer = Vec::new();
            reserve(layer, totals * words)?;
            layer.resize(totals * words, 0);
        }
        self.layers[0][0] = u64::from(self.shape != Shape::NotAllEqual);
        (self.totals, self.words, self.next_part) = (totals, words, 1);
        Ok(())
    }

    fn admit_next(&mut self, table: &Table) {
        let part = self.next_part;
        let value = table.get(part) as usize;
        self.next_part += 1;
        if part >= self.totals {
            return;
        }
        // A layer that already has the new part passes it on, so the order decides whether parts may repeat.
        if self.shape == Shape::AllDifferent {
            (1..self.layers.len()).rev().for_each(|parts| self.add_to_fewer(parts, part, value));
            self.add_to_any((part..self.totals).rev(), part, value);
        } else {
            if self.shape == Shape::NotAllEqual {
                self.add_to_equal_smaller(table, part, value);
            }
            self.add_to_any(part..self.totals, part, value);
            (1..self.layers.len()).for_each(|parts| self.add_to_fewer(parts, part, value));
        }
    }

    fn add_to_fewer(&mut self, parts: usize, part: usize, value: usize) {
        let rows = if self.or_more { self.totals } else { (parts - 1).saturating_mul(part).saturating_add(1) };
        let (fewer, layer) = self.layers.split_at_mut(parts);
        let from = &fewer[parts - 1];
        let to = layer[0][part * self.words..].iter_mut().take(rows.saturating_mul(self.words));
        for (place, word) in to.enumerate() {
            *word |= xor_each(from[place ^ (value / 64)], value);
        }
    }

    /// With `or_more`, layer 0 holds the splits into any number of parts, and so feeds itself.
    fn add_to_any(&mut self, totals: impl Iterator<Item = usize>, part: usize, value: usize) {
        if !self.or_more {
            return;
        }
        let (any, words) = (&mut self.layers[0], self.words);
        for place in totals.flat_map(|total| total * words..(total + 1) * words) {
            any[place] |= xor_each(any[(place - part * words) ^ (value / 64)], value);
        }
    }

    /// In rising order, parts that are not all equal begin with copies of one size and then a larger one.
    fn add_to_equal_smaller(&mut self, table: &Table, part: usize, value: usize) {
        let most_copies = if self.or_more { usize::MAX } else { self.layers.len() - 2 };
        for smaller in 1..part {
            for copies in 1..=most_copies.min((self.totals - 1 - part) / smaller) {
                let xor = value ^ (copies % 2 * table.get(smaller) as usize);
                let fewest = if self.or_more { 0 } else { copies + 1 };
                for layer in self.layers.iter_mut().take(copies + 2).skip(fewest) {
                    insert(&mut layer[(part + copies * smaller) * self.words..], xor);
                }
            }
        }
    }
}
