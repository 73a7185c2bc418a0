//! The kernel for finite codes that leave three heaps or more, of any sizes, such as the hexadecimal games.
//!
//! A split of t tokens into k parts is a smallest part a, beside a split of t - a into k - 1. So the xors of the splits
//! of each total are kept as a set, for each number of parts but the largest. For that one, only the values that the
//! other moves miss matter, and only until one is missed here too. Each is looked for alone, and is found within a few
//! tries as a rule, so a heap costs about as much as one that splits in two.

use super::Kernel;
use super::general::mark_pairs;
use super::value_set::{words_for, xor_each};
use crate::base::bits::{self, contains, insert, unite};
use crate::base::error::Result;
use crate::base::job::Work;
use crate::engine::heap::{Code, Table, each_width};

pub(super) struct ManyParts {
    /// For each move: the tokens that it removes, and the parts that it leaves.
    moves: Vec<(usize, usize)>,
    most_parts: usize,
    /// For 2 parts and on, up to one fewer than the most: a set of `words` words for each total that is known.
    xors: Vec<Vec<u64>>,
    words: usize,
    totals: usize,
    /// For each value, the part that last gave it. The same one often serves again.
    lucky_parts: Vec<usize>,
    marks: Vec<u8>,
}

impl ManyParts {
    pub fn new(code: &Code) -> Option<Self> {
        let most_parts = code.most_parts().filter(|&most| most >= 3)?;
        if code.longest_move().is_none() || code.digits().any(|digit| !digit.is_unmarked()) {
            return None;
        }
        let moves =
            code.removals().flat_map(|(taken, digit)| digit.counts().iter().map(move |count| (taken, count.parts)));
        let (xors, lucky_parts, marks) = (vec![Vec::new(); most_parts - 2], vec![0; 64], vec![0; 64]);
        Some(Self { moves: moves.collect(), most_parts, xors, words: 1, totals: 0, lucky_parts, marks })
    }

    fn set(&self, parts: usize, total: usize) -> &[u64] {
        &self.xors[parts - 2][total * self.words..][..self.words]
    }

    /// Makes the sets wide enough for the xors of a value.
    fn widen(&mut self, value: usize, beside: u64, work: &Work) -> Result<()> {
        let words = words_for(value);
        if words <= self.words {
            return Ok(());
        }
        work.afford(beside + self.bytes() * (1 + words / self.words) as u64)?;
        for sets in &mut self.xors {
            let mut wider = bits::empty(64 * words * self.totals)?;
            for (new, old) in wider.chunks_exact_mut(words).zip(sets.chunks_exact(self.words)) {
                new[..old.len()].copy_from_slice(old);
            }
            *sets = wider;
        }
        self.words = words;
        self.marks.resize(64 * words, 0);
        self.lucky_parts.resize(64 * words, 0);
        Ok(())
    }

    /// Finds the sets of the next total. The table must hold every smaller heap.
    fn add_total(&mut self, table: &Table) {
        let (total, words) = (self.totals, self.words);
        each_width!(table, values => mark_pairs(values, total, 1..total / 2 + 1, &mut self.marks));
        for marks in self.marks.as_chunks_mut::<64>().0 {
            // Multiplying gathers the low bit of each of eight bytes into the top byte.
            let eights = marks.as_chunks::<8>().0.iter().map(|&eight| u64::from_le_bytes(eight));
            self.xors[0]
                .push(eights.rfold(0, |word, eight| word << 8 | eight.wrapping_mul(0x0102_0408_1020_4080) >> 56));
            marks.fill(0);
        }
        for parts in 3..self.most_parts {
            let mut set = vec![0; words];
            for smallest in 1..=total / parts {
                let (value, others) = (table.get(smallest) as usize, self.set(parts - 1, total - smallest));
                for (place, word) in set.iter_mut().enumerate() {
                    *word |= xor_each(others[place ^ (value / 64)], value);
                }
            }
            self.xors[parts - 2].extend(set);
        }
        self.totals += 1;
    }

    /// Whether a move into the most parts leaves `value`. It adds its tries to `effort`.
    fn is_left(&mut self, table: &Table, heap: usize, value: usize, effort: &mut u64) -> bool {
        let (sets, bits_in_set, parts) = (&self.xors[self.most_parts - 3], 64 * self.words, self.most_parts);
        let totals = || self.moves.iter().filter(|made| made.1 == parts).filter_map(|made| heap.checked_sub(made.0));
        let gives = |total: usize, part: usize| {
            contains(sets, (total - part) * bits_in_set + (value ^ table.get(part) as usize))
        };
        let lucky = self.lucky_parts[value];
        if totals().any(|total| (1..total).contains(&lucky) && gives(total, lucky)) {
            return true;
        }
        for total in totals() {
            let found = (1..total / parts + 1).find(|&part| gives(total, part));
            *effort += 4 * found.unwrap_or(total / parts) as u64;
            if let Some(part) = found {
                self.lucky_parts[value] = part;
                return true;
            }
        }
        false
    }

    fn next_value(&mut self, table: &Table, work: &mut Work) -> Result<usize> {
        let (heap, mut options) = (table.len(), vec![0; self.words]);
        for &(taken, parts) in self.moves.iter().filter(|&&(taken, _)| taken <= heap) {
            match (parts, heap - taken) {
                (0, 0) => insert(&mut options, 0),
                (1, rest @ 1..) => insert(&mut options, table.get(rest) as usize),
                (2.., rest) if parts < self.most_parts => unite(&mut options, self.set(parts, rest)),
                _ => {}
            }
        }
        let mut next = 0;
        while let Some(value) = bits::first_missing(&options, next..64 * self.words) {
            let mut effort = 20;
            if !self.is_left(table, heap, value, &mut effort) {
                return work.spend(effort).map(|()| value);
            }
            work.spend(effort)?;
            next = value + 1;
        }
        Ok(64 * self.words)
    }
}

impl Kernel for ManyParts {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        while table.len() < len {
            work.progress.done = table.len() as u64;
            while self.totals <= table.len() {
                self.widen(self.totals.checked_sub(1).map_or(0, |heap| table.get(heap)) as usize, table.bytes(), work)?;
                // A list that grows may hold twice what it uses.
                work.afford(table.bytes() + 2 * self.bytes())?;
                work.spend((100 + self.totals * (1 + 4 * self.words * (self.most_parts - 3))) as u64)?;
                self.add_total(table);
            }
            let value = self.next_value(table, work)?;
            table.push(value as u32)?;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        8 * self.words as u64 * (self.xors.len() as u64 * self.totals as u64 + 72)
    }
}
