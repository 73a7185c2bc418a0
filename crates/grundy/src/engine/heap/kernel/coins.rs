//! The values of lone heads in a coin-turning game, with heap n for coin n.

use super::Kernel;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::{Work, reserve};
use crate::engine::heap::Table;
use crate::games::coins::Turning;

pub(super) struct Coins {
    turning: Turning,
    /// For each value, the fewest earlier coins whose values xor to it. It is at most 32, by a basis.
    fewest: Vec<u8>,
    /// The coins that it counts.
    coins: usize,
}

impl Coins {
    pub fn new(turning: Turning) -> Self {
        Self { turning, fewest: vec![0], coins: 0 }
    }

    /// The least value that the other coins of a move cannot make. These are the columns of a lexicode.
    fn next_value(&mut self, most: usize, beside: u64, work: &mut Work) -> Result<u64> {
        let len = self.fewest.len();
        work.spend(3 * len as u64)?;
        if let Some(value) = self.fewest.iter().position(|&fewest| usize::from(fewest) >= most) {
            // In place: a count that was just lowered by this coin cannot be lowered by it again.
            (0..len).for_each(|other| self.fewest[other] = self.fewest[other].min(self.fewest[other ^ value] + 1));
            return Ok(value as u64);
        }
        if len as u64 <= u32::MAX.into() {
            work.afford(beside + 2 * len as u64)?;
            reserve(&mut self.fewest, 2 * len)?;
            (0..len).for_each(|other| self.fewest.push(self.fewest[other] + 1));
        }
        Ok(len as u64)
    }
}

impl Kernel for Coins {
    fn extend(&mut self, table: &mut Table, len: usize, work: &mut Work) -> Result<()> {
        for coin in self.coins..len {
            work.progress.done = coin as u64;
            work.spend(20)?;
            let value = match (self.turning.by_formula(coin as u64), self.turning) {
                (None, Turning::UpTo(most)) => self.next_value(most, table.bytes(), work)?,
                (value, _) => value.unwrap_or(0),
            };
            let value = value.try_into().map_err(|_| Error::new(ErrorKind::Size, "a table holds values below 2^32"))?;
            if coin == table.len() {
                table.push(value)?;
            }
            self.coins += 1;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.fewest.len() as u64
    }
}
