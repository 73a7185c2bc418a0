//! Subtraction games whose amounts are many and far apart, such as the squares.
//!
//! Taking k from each of 64 heaps in a row leaves 64 heaps in a row, so vectors mark them at once. Only the amounts
//! that land in the block itself go one by one.

mod marks;

use self::marks::{BLOCK, Row, Tape, amount_cost, gather};
use super::Kernel;
use super::vector::shuffle_lanes;
use crate::base::error::Result;
use crate::base::job::Work;
use crate::engine::heap::{Table, each_width};
use crate::engine::typed::Marks;

/// A tape holds values below this.
const MOST_VALUES: u32 = 2048;

#[derive(Default)]
pub(super) struct Scattered {
    /// In rising order.
    amounts: Vec<usize>,
    /// The largest value among the first `seen` heaps.
    largest: u32,
    seen: usize,
    marks: Marks,
    tape: Tape,
    rows: Vec<Row>,
    sets: Vec<[u64; BLOCK]>,
}

impl Scattered {
    /// `amounts` rise, and must be all of those that the next heaps can take.
    pub fn take(&mut self, amounts: Vec<usize>) {
        self.amounts = amounts;
    }

    /// Adds the amounts outside `covered` to what the vectors marked.
    fn finish_block(&mut self, values: &mut Vec<u16>, end: usize, covered: [usize; 2], work: &Work) {
        // With room for values that rise by one at each heap.
        self.sets.clear();
        self.sets.resize(self.rows.len().div_ceil(4) + 2, [0; BLOCK]);
        gather(work.level(), &self.rows, &mut self.sets);
        for (lane, heap) in (values.len()..end).enumerate() {
            let late = self.amounts[covered[1]..].iter().take_while(|&&amount| amount <= heap);
            for amount in self.amounts[..covered[0]].iter().chain(late) {
                let value = values[heap - amount];
                self.sets[usize::from(value / 64)][lane] |= 1 << (value % 64);
            }
            let full = self.sets.iter().take_while(|words| words[lane] == u64::MAX).count();
            let value = 64 * full as u32 + self.sets[full][lane].trailing_ones();
            values.push(value as u16);
        }
    }

    fn push_plainly(&mut self, table: &mut Table) -> Result<()> {
        fn mark<T: Copy + Into<u32>>(marks: &mut Marks, values: &[T], amounts: &[usize]) {
            marks.extend(amounts.iter().map(|&amount| values[values.len() - amount].into()));
        }
        let amounts = &self.amounts[..self.amounts.partition_point(|&amount| amount <= table.len())];
        self.marks.fit(self.largest);
        self.marks.clear();
        each_width!(&*table, values => mark(&mut self.marks, values, amounts));
        let value = self.marks.mex_from(0);
        self.largest = self.largest.max(value);
        table.push(value)
    }
}

impl Kernel for Scattered {
    fn bytes(&self) -> u64 {
        8 * self.amounts.len() as u64 + self.tape.bytes() + self.marks.bytes()
    }

    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        let lanes = shuffle_lanes(work.level());
        while table.len() < len {
            (self.largest, self.seen) = (self.largest.max(table.largest_from(self.seen)), table.len());
            let (start, rows) = (table.len(), self.largest as usize / 16 + 1);
            let end = len.min(start + BLOCK);
            let [near, within] =
                [BLOCK - 1, start.max(BLOCK - 1)].map(|most| self.amounts.partition_point(|&amount| amount <= most));
            let (by_vectors, plainly) = (amount_cost(lanes, rows), amount_cost(None, rows));
            work.progress.done = start as u64;
            work.afford(table.bytes() + 4 * BLOCK as u64 + self.bytes())?;
            work.spend(((within - near) as f64 * by_vectors.min(plainly)) as u64 + (BLOCK * (20 + 2 * near)) as u64)?;
            match table {
                Table::Narrow(values) if self.largest < MOST_VALUES && by_vectors < plainly && near < within => {
                    self.tape.catch_up(values, self.amounts[self.amounts.len() - 1]);
                    self.rows.clear();
                    self.rows.resize(rows, [[0; BLOCK]; 2]);
                    self.tape.cover(work.level(), start, &self.amounts[near..within], &mut self.rows);
                    self.finish_block(values, end, [near, within], work);
                }
                _ => (start..end).try_for_each(|_| self.push_plainly(table))?,
            }
        }
        Ok(())
    }
}
