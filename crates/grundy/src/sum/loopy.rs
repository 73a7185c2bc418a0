//! Sums in which play may go on for ever, by the theorem of Smith, and of Fraenkel and Perl.
//!
//! Let x be the xor of all the finite values. With two infinite tokens the sum is drawn. With one, it is won if that
//! token can move to the value x, and otherwise drawn.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::base::nimber::{Nimber, mex};
use crate::model::builtin::GameValue;
use crate::model::engines::Engines;
use crate::model::loopy::Way;
use crate::model::moves::Move;
use crate::model::position::Position;
use crate::model::summand::Goal;

/// A sum that has no finite value.
pub(crate) struct Infinite {
    pub finite: Nimber,
    /// The finite values that the infinite token can move to, if there is only one.
    pub exits: Option<BTreeSet<u32>>,
}

impl Infinite {
    pub fn of(position: &Position, engines: &mut Engines) -> Result<Self> {
        let (mut finite, mut tokens) = (Nimber::default(), Vec::new());
        for summand in position.summands().iter() {
            if let Some(loopy) = summand.loopy() {
                let (xor, infinite) = loopy.infinite_tokens(engines)?;
                finite ^= &xor;
                tokens.extend(infinite);
            } else if let (GameValue::Value(value), _) = summand.game_value(engines)? {
                finite ^= &value;
            }
        }
        Ok(Self { finite, exits: tokens.pop().filter(|_| tokens.is_empty()) })
    }

    pub fn is_won(&self) -> bool {
        self.exits.iter().flatten().any(|&exit| self.finite == u64::from(exit).into())
    }

    /// A move after which a drawn sum is still drawn.
    pub fn drawing_move(&self, position: &Position, engines: &mut Engines) -> Result<Option<Move>> {
        let mex = self.exits.as_ref().map(|exits| mex(exits.iter().map(|&exit| u64::from(exit))));
        let change = mex.as_ref().map(|mex| mex ^ &self.finite).filter(|change| !change.is_zero());
        // The finite part can fall to the least value that is no exit. At that value, the token can circle.
        let (mut moves, _) = match change {
            Some(change) => engines.list(position, Goal::Change(&change), 1)?,
            None => engines.list(position, Goal::Loop(Way::Circle(mex.as_ref())), 1)?,
        };
        Ok(moves.pop())
    }
}
