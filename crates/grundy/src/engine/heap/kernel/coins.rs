//! The values of lone heads in a coin-turning game, with heap n for coin n.

use super::{Kernel, for_rule, value_set};
use crate::base::error::{Error, ErrorKind, Halt, Result};
use crate::base::job::{Work, reserve};
use crate::engine::coins::{Sets, Turning};
use crate::engine::heap::{Code, Digit, HeapRule, Shape, Table};

pub(super) fn for_turning(turning: &Turning) -> Box<dyn Kernel> {
    match turning {
        _ if turning.by_formula(1).is_some() => Box::new(ByFormula(turning.clone())),
        Turning::UpTo(most) => Box::new(Lexicode { most: *most, fewest: vec![0], coins: 1 }),
        Turning::Grunt => {
            let code = Code::new(vec![Digit::from_bits(4, Shape::AllDifferent)], Vec::new());
            Box::new(Grunt { kernel: for_rule(&HeapRule::TakeAndBreak(code)), heaps: Table::default() })
        }
        _ => Box::new(ByMex { sets: Sets::new(turning), seen: Vec::new() }),
    }
}

/// Adds the value of the next coin.
fn push(table: &mut Table, value: u64, work: &mut Work) -> Result<()> {
    let coin = table.len();
    work.progress.done = coin as u64;
    let too_large =
        || Error::new(ErrorKind::Size, format!("a table holds values below 2^32, unlike that of coin {coin}"));
    table.push(value.try_into().map_err(|_| too_large())?)?;
    work.spend(20)
}

struct ByFormula(Turning);

impl Kernel for ByFormula {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        for coin in table.len()..len {
            push(table, self.0.by_formula(coin as u64).unwrap_or(0), work)?;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        0
    }
}

/// Turning at most so many coins. The values are the columns of a lexicode's parity checks.
struct Lexicode {
    most: usize,
    /// For each value, the fewest earlier coins whose values xor to it. It is at most 32, by a basis.
    fewest: Vec<u8>,
    /// The next coin that it must count.
    coins: usize,
}

impl Lexicode {
    /// The least value that the other coins of a move cannot make.
    fn next_value(&mut self, beside: u64, work: &mut Work) -> Result<u64> {
        let len = self.fewest.len();
        work.spend(3 * len as u64)?;
        if let Some(value) = self.fewest.iter().position(|&fewest| usize::from(fewest) >= self.most) {
            // In place: a count that was just lowered by this coin cannot be lowered by it again.
            for other in 0..len {
                self.fewest[other] = self.fewest[other].min(self.fewest[other ^ value] + 1);
            }
            return Ok(value as u64);
        }
        if len as u64 <= u32::MAX.into() {
            work.afford(beside + 2 * len as u64)?;
            reserve(&mut self.fewest, 2 * len)?;
            for other in 0..len {
                self.fewest.push(self.fewest[other] + 1);
            }
        }
        Ok(len as u64)
    }
}

impl Kernel for Lexicode {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        if table.len() == 0 && len > 0 {
            table.push(0)?;
        }
        while table.len() < len {
            let value = self.next_value(table.bytes(), work)?;
            let is_new = self.coins >= table.len();
            self.coins += 1;
            if is_new {
                push(table, value, work)?;
            }
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.fewest.len() as u64
    }
}

/// A head at coin n of Grunt is a heap of n - 1 in Grundy's game, which has a far faster kernel.
struct Grunt {
    kernel: Box<dyn Kernel>,
    heaps: Table,
}

impl Kernel for Grunt {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        work.afford(4 * len as u64)?;
        self.heaps.reserve(len)?;
        self.kernel.extend(&mut self.heaps, len, work)?;
        for coin in table.len()..len {
            table.push(coin.checked_sub(1).map_or(0, |heap| self.heaps.get(heap)))?;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.kernel.bytes() + self.heaps.bytes()
    }
}

/// Any rule, by listing the moves from each coin.
struct ByMex {
    sets: Sets,
    /// The values that the moves from one coin leave.
    seen: Vec<u64>,
}

impl Kernel for ByMex {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        let mut largest = table.largest_from(0) as usize;
        for coin in table.len()..len {
            let words = value_set::words_for(largest);
            work.afford(table.bytes() + 8 * words as u64)?;
            work.spend(words as u64)?;
            self.seen.clear();
            reserve(&mut self.seen, words)?;
            self.seen.resize(words, 0);
            if coin > 0 {
                Halt::was_enough(self.sets.each_with_repeats(coin, work, &mut |coins, _| {
                    let left = coins[1..].iter().fold(0, |xor, &other| xor ^ table.get(other));
                    crate::base::bits::insert(&mut self.seen, left as usize);
                    Ok(())
                }))?;
            }
            let value = value_set::mex(&self.seen);
            largest = largest.max(value);
            push(table, value as u64, work)?;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        8 * self.seen.capacity() as u64
    }
}
