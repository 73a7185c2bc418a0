//! Finds the moves that change a board's value in a given way.
//!
//! A move changes the value by the nim-product of two xors: that of its columns' values, and that of its rows'. So the
//! change is first written as such a product in every way that the values allow. Each direction is then asked alone
//! which of its sets have its factor as their xor, and no pair of sets is tried that would fail.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use num_bigint::BigUint;

use super::board::{Board, Turn};
use crate::base::error::{Flow, Halt, Result};
use crate::base::field::{inverse_of_word, product_of_words};
use crate::base::job::Work;
use crate::engine::coins::{Sets, Wanted};
use crate::model::builtin::Receiver;

/// A rule that can aim at one xor is still better tallied if it is asked for many, and has few sets to list.
const FEW_FACTORS: usize = 8;
const MOST_SETS_TALLIED: u64 = 1 << 19;

/// The columns, or the rows.
struct Direction {
    sets: Sets,
    values: Vec<u64>,
    /// For each top, a power of 2 that is above the xor of any coins up to it.
    bounds: Vec<u64>,
    /// The last top whose sets are tallied all at once, and not sought for each xor.
    tallied_to: usize,
    /// For a top, each xor that its sets have, in rising order, with the number of those sets.
    tallies: HashMap<usize, Vec<(u64, u64)>, FixedState>,
    tally_bytes: u64,
}

impl Direction {
    fn new(sets: Sets, values: Vec<u64>) -> Self {
        let (mut bounds, mut bound) = (Vec::new(), 1);
        for value in &values {
            bound = (value + 1).next_power_of_two().max(bound);
            bounds.push(bound);
        }
        Self { sets, values, bounds, tallied_to: 0, tallies: HashMap::default(), tally_bytes: 0 }
    }

    fn bound(&self) -> u64 {
        self.bounds[self.bounds.len() - 1]
    }

    fn each(
        &mut self,
        top: usize,
        xor: u64,
        work: &mut Work,
        found: &mut dyn FnMut(&[usize], &mut Work) -> Flow,
    ) -> Flow {
        self.sets.each(top, Some(Wanted { values: &self.values, xor }), work, found)
    }

    /// How many sets with this top have this xor. The count may stop at `enough`.
    fn count(&mut self, top: usize, xor: u64, enough: u64, work: &mut Work) -> Result<u64> {
        work.spend(50)?;
        if xor >= self.bounds[top] {
            return Ok(0);
        }
        if top <= self.tallied_to && !self.tallies.contains_key(&top) {
            self.tally(top, work)?;
        }
        if let Some(tally) = self.tallies.get(&top) {
            return Ok(tally.binary_search_by_key(&xor, |&(xor, _)| xor).map_or(0, |place| tally[place].1));
        }
        let mut count = 0;
        Halt::was_enough(self.each(top, xor, work, &mut |_, _| {
            count += 1;
            if count < enough { Ok(()) } else { Err(Halt::Enough) }
        }))?;
        Ok(count)
    }

    fn tally(&mut self, top: usize, work: &mut Work) -> Result<()> {
        let most = if self.sets.can_aim() { MOST_SETS_TALLIED } else { u64::MAX };
        let (mut counts, mut listed) = (HashMap::<u64, u64, FixedState>::default(), 0);
        let has_too_many = Halt::was_enough(self.sets.each(top, None, work, &mut |coins, work| {
            *counts.entry(coins.iter().fold(0, |xor, &coin| xor ^ self.values[coin])).or_default() += 1;
            work.afford(self.tally_bytes + 64 * counts.len() as u64)?;
            listed += 1;
            if listed < most { Ok(()) } else { Err(Halt::Enough) }
        }))?;
        if has_too_many {
            self.tallied_to = top / 2;
            return Ok(());
        }
        if self.tally_bytes > work.room() / 8 {
            (self.tallies, self.tally_bytes) = (HashMap::default(), 0);
        }
        let mut tally = Vec::from_iter(counts);
        tally.sort_unstable();
        self.tally_bytes += 100 + size_of_val(&tally[..]) as u64;
        self.tallies.insert(top, tally);
        Ok(())
    }
}

pub(super) struct Changes {
    columns: Direction,
    rows: Direction,
    /// Each xor of columns, in rising order, with the xor of rows by which it makes the change.
    factors: Vec<(u64, u64)>,
}

impl Changes {
    pub fn new(sets: [Sets; 2], values: [Vec<u64>; 2], change: u64, work: &mut Work) -> Result<Self> {
        let ([along, down], [of_columns, of_rows]) = (sets, values);
        let (mut columns, mut rows) = (Direction::new(along, of_columns), Direction::new(down, of_rows));
        let (smaller, larger) = (columns.bound().min(rows.bound()), columns.bound().max(rows.bound()));
        let mut factors = Vec::new();
        // No move keeps the value, so a change of 0 needs no factors.
        for factor in 1..if change == 0 { 1 } else { smaller } {
            work.spend(2000)?;
            let other = product_of_words(change, inverse_of_word(factor));
            if other < larger {
                work.afford(64 * factors.len() as u64)?;
                factors.push(if smaller == columns.bound() { (factor, other) } else { (other, factor) });
            }
        }
        factors.sort_unstable();
        let has_rows = rows.values.len() > 2;
        for direction in [&mut columns, &mut rows] {
            if factors.len() > FEW_FACTORS || (has_rows && !direction.sets.can_aim()) {
                direction.tallied_to = usize::MAX;
            }
        }
        Ok(Self { columns, rows, factors })
    }

    /// The factors that some set of rows with this top can supply, each with the number of such sets.
    fn supplied(&mut self, board: &Board, row: usize, enough: u64, work: &mut Work) -> Result<Vec<(u64, u64, u64)>> {
        work.spend(5 * board.width as u64)?;
        let mut supplied = Vec::new();
        let Some(last) = board.heads_in(row).last() else { return Ok(supplied) };
        for &(of_columns, of_rows) in &self.factors {
            if of_columns >= self.columns.bounds[last] {
                break;
            }
            match self.rows.count(row, of_rows, enough, work)? {
                0 => {}
                count => supplied.push((of_columns, of_rows, count)),
            }
        }
        Ok(supplied)
    }

    pub fn list(mut self, board: &Board, work: &mut Work, found: &mut Receiver<Turn>) -> Flow {
        for row in 1..=board.height() {
            let supplied = self.supplied(board, row, 1, work)?;
            for column in board.heads_in(row) {
                for &(of_columns, of_rows, _) in &supplied {
                    if of_columns >= self.columns.bounds[column] {
                        break;
                    } else if self.columns.count(column, of_columns, 1, work)? == 0 {
                        continue;
                    }
                    self.rows.each(row, of_rows, work, &mut |rows, work| {
                        self.columns
                            .each(column, of_columns, work, &mut |columns, work| found(Turn::new(columns, rows, work)?))
                    })?;
                }
            }
        }
        Ok(())
    }

    /// How many moves `list` would report.
    pub fn count(mut self, board: &Board, work: &mut Work) -> Result<BigUint> {
        let mut count = BigUint::ZERO;
        for row in 1..=board.height() {
            for (of_columns, _, row_sets) in self.supplied(board, row, u64::MAX, work)? {
                // Each set was listed, so far fewer than 2^64 can have been counted.
                let mut column_sets = 0;
                for column in board.heads_in(row) {
                    column_sets += self.columns.count(column, of_columns, u64::MAX, work)?;
                }
                count += u128::from(column_sets) * u128::from(row_sets);
            }
        }
        Ok(count)
    }
}
