//! The theorems on sums, for each convention.

pub(crate) mod loopy;
pub(crate) mod misere;
mod normal;

use num_bigint::BigUint;

use crate::base::error::Result;
use crate::model::answer::{Answer, Convention};
use crate::model::engines::Engines;
use crate::model::listing::Wanted;
use crate::model::position::Position;

impl Engines {
    /// Who wins, with up to `most_moves` winning moves.
    pub fn answer(&mut self, position: &Position, most_moves: usize) -> Result<Answer> {
        Ok(self.judge(position, Wanted::First(most_moves))?.0)
    }

    /// The answer, and with [`Wanted::Count`] the number of winning moves. Every question on a position comes here.
    pub fn judge(&mut self, position: &Position, wanted: Wanted) -> Result<(Answer, BigUint)> {
        self.hold(position.bytes())?;
        match self.convention {
            Convention::Normal => normal::answer(position, wanted, self),
            Convention::Misere => self.with_misere(|misere, engines| misere.answer(position, wanted, engines)),
        }
    }
}
