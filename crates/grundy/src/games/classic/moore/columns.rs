//! Moore's theorem. Write the heaps in binary: a position is P when the ones in each column are a multiple of k + 1,
//! where k is the most heaps that a move takes from.
//!
//! A move to a P-position is built from the highest column down. A heap is *lowered* in the column where it first
//! loses a one, and from then on its digits are free. By the proof of the theorem, every way to settle one column can
//! be completed, so no search is wasted.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::binomial;

use super::Lowering;
use crate::base::error::{Flow, Result};
use crate::base::job::Work;
use crate::games::heaps::numbers;
use crate::model::builtin::Receiver;

/// The number of ones in each column, from the lowest.
pub(super) fn ones(heaps: &[BigUint], work: &mut Work) -> Result<Vec<usize>> {
    let mut ones = vec![0; heaps.iter().map(BigUint::bits).max().unwrap_or(0) as usize];
    for heap in heaps {
        work.spend(10 + 10 * heap.bits())?;
        for column in 0..heap.bits() {
            ones[column as usize] += usize::from(heap.bit(column));
        }
    }
    Ok(ones)
}

/// Reports every move to a P-position. Only the move being built is kept, since the choices that led to it can be
/// read back from its digits.
pub(super) fn winning_moves(heaps: &[BigUint], most: usize, work: &mut Work, found: &mut Receiver<Lowering>) -> Flow {
    let mut draft = Draft { heaps, most, ones: ones(heaps, work)?, lowered: Vec::new() };
    let columns = draft.ones.len() as u64;
    // The columns below this one are still to be settled.
    let mut column = columns;
    loop {
        let mut choice = None;
        if column > 0 {
            column -= 1;
            choice = draft.first_choice(column, 0);
            column += u64::from(choice.is_none());
        } else if !draft.lowered.is_empty() {
            let mut changes: Vec<_> = draft.lowered.iter().map(|heap| (heap.place, heap.size.clone())).collect();
            changes.sort_unstable();
            found(changes)?;
        }
        // Go back to the lowest column that can be settled in another way.
        let choice = loop {
            work.spend(100 + 30 * draft.lowered.len() as u64)?;
            match choice {
                Some(choice) => break choice,
                None if column == columns => return Ok(()),
                None => {
                    let undone = draft.undo(column);
                    choice = draft.next_choice(column, undone);
                    column += u64::from(choice.is_none());
                }
            }
        };
        draft.settle(column, &choice, work)?;
    }
}

/// How many moves `winning_moves` reports. Huge heaps have very many, but all that a column needs to know of those above
/// it is which heaps are lowered.
pub(super) fn count(heaps: &[BigUint], most: usize, work: &mut Work) -> Result<BigUint> {
    let columns = heaps.iter().map(BigUint::bits).max().unwrap_or(0);
    // For each set of places, the ways to settle the columns so far that lower just those heaps.
    let mut ways = BTreeMap::from([(Vec::new(), BigUint::from(1u32))]);
    let mut held = 0;
    for column in (0..columns).rev() {
        let (mut next, mut bytes) = (BTreeMap::<Vec<usize>, BigUint>::new(), 0);
        for (lowered, count) in ways {
            work.spend(20 * heaps.len() as u64)?;
            let is_whole = |place: &usize| heaps[*place].bit(column) && lowered.binary_search(place).is_err();
            let whole = (0..heaps.len()).filter(is_whole).collect_vec();
            for losing in 0..=whole.len().min(most - lowered.len()) {
                let getting = lacking(whole.len() - losing, most);
                if getting > lowered.len() {
                    continue;
                }
                let count = &count * binomial(BigUint::from(lowered.len()), getting.into());
                for losers in whole.iter().combinations(losing) {
                    let places = lowered.iter().merge(losers).copied().collect_vec();
                    let size = 100 + size_of_val(&places[..]) + numbers::bytes([&count]);
                    *next.entry(places).or_insert_with(|| {
                        bytes += size as u64;
                        BigUint::ZERO
                    }) += &count;
                    work.spend(500 + size as u64)?;
                    work.afford(held + bytes)?;
                }
            }
        }
        (ways, held) = (next, bytes);
    }
    ways.remove(&Vec::new());
    Ok(ways.into_values().sum())
}

/// The ones that a column with so many lacks, to be a multiple of `most` + 1.
fn lacking(ones: usize, most: usize) -> usize {
    ((ones as u64).next_multiple_of(most as u64 + 1) - ones as u64) as usize
}

/// A move whose higher columns are settled.
struct Draft<'a> {
    heaps: &'a [BigUint],
    most: usize,
    ones: Vec<usize>,
    /// In the order in which they were lowered.
    lowered: Vec<Lowered>,
}

struct Lowered {
    place: usize,
    /// Where it lost a one, and its rank among the whole heaps that had a one there.
    column: u64,
    rank: usize,
    /// Its new size, with zeros in the columns that are not settled.
    size: BigUint,
}

/// One way to settle a column. Each list rises.
struct Choice {
    /// The whole heaps that lose their one, by rank among those that have it.
    losers: Vec<usize>,
    /// The lowered heaps that get a one, by their order.
    getters: Vec<usize>,
}

impl Draft<'_> {
    /// The ones that whole heaps have in a column.
    fn whole_ones(&self, column: u64) -> usize {
        self.ones[column as usize] - self.lowered.iter().filter(|heap| self.heaps[heap.place].bit(column)).count()
    }

    /// The first choice that lowers at least `fewest` more heaps.
    fn first_choice(&self, column: u64, fewest: usize) -> Option<Choice> {
        let ones = self.whole_ones(column);
        for losing in fewest..=ones.min(self.most - self.lowered.len()) {
            let getting = lacking(ones - losing, self.most);
            if getting <= self.lowered.len() {
                return Some(Choice { losers: (0..losing).collect(), getters: (0..getting).collect() });
            }
        }
        None
    }

    fn next_choice(&self, column: u64, mut choice: Choice) -> Option<Choice> {
        if next_subset(&mut choice.getters, self.lowered.len()) {
            return Some(choice);
        }
        if next_subset(&mut choice.losers, self.whole_ones(column)) {
            return Some(Choice { getters: (0..choice.getters.len()).collect(), ..choice });
        }
        self.first_choice(column, choice.losers.len() + 1)
    }

    fn settle(&mut self, column: u64, choice: &Choice, work: &mut Work) -> Result<()> {
        for &getter in &choice.getters {
            self.lowered[getter].size.set_bit(column, true);
        }
        if choice.losers.is_empty() {
            return Ok(());
        }
        work.spend(10 * self.heaps.len() as u64)?;
        let mut has_one: Vec<bool> = self.heaps.iter().map(|heap| heap.bit(column)).collect();
        for heap in &self.lowered {
            has_one[heap.place] = false;
        }
        let places: Vec<usize> = (0..self.heaps.len()).filter(|&place| has_one[place]).collect();
        for &rank in &choice.losers {
            let size = (&self.heaps[places[rank]] >> (column + 1)) << (column + 1);
            self.lowered.push(Lowered { place: places[rank], column, rank, size });
        }
        Ok(())
    }

    /// Takes back the choice in the lowest settled column.
    fn undo(&mut self, column: u64) -> Choice {
        let earlier = self.lowered.partition_point(|heap| heap.column > column);
        let losers = self.lowered.drain(earlier..).map(|heap| heap.rank).collect();
        let getters: Vec<usize> = (0..earlier).filter(|&order| self.lowered[order].size.bit(column)).collect();
        for &getter in &getters {
            self.lowered[getter].size.set_bit(column, false);
        }
        Choice { losers, getters }
    }
}

/// Steps to the next subset of `0..len` of the same size, in dictionary order. It is false after the last.
fn next_subset(members: &mut [usize], len: usize) -> bool {
    let count = members.len();
    let Some(rising) = (0..count).rfind(|&at| members[at] < len - count + at) else { return false };
    members[rising] += 1;
    for at in rising + 1..count {
        members[at] = members[at - 1] + 1;
    }
    true
}
