//! Pins that a move names by number.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::base::error::{Error, Result};
use crate::base::words::{brief, joined, series};
use crate::syntax::Typed;

/// Pins that stand side by side, counted from 1.
pub(crate) struct Pins {
    pub first: BigUint,
    pub count: usize,
}

impl Pins {
    /// `typed` holds at least one number, in any order.
    pub fn read(typed: &[Typed], last: &BigUint) -> Result<Self> {
        if let Some(pin) = typed.iter().find(|pin| pin.number.is_zero() || pin.number > *last) {
            let message =
                format!("there is no pin {}: they are numbered from 1 to {}", brief(&pin.number), brief(last));
            return Err(Error::input(pin.span.clone(), message));
        }
        let mut pins: Vec<&BigUint> = typed.iter().map(|pin| &pin.number).collect();
        pins.sort_unstable();
        match pins.windows(2).find(|pair| pair[0] + 1u32 != *pair[1]) {
            Some([a, b]) if a == b => Err(Error::illegal(format!("pin {} is named twice", brief(a)))),
            Some(pair) => Err(apart(pair[0], pair[1])),
            None => Ok(Self { first: pins[0].clone(), count: pins.len() }),
        }
    }

    /// The name of the move that knocks them down.
    pub fn name(&self) -> String {
        format!("{} {}", self.noun(), joined(self.numbers(), " "))
    }

    pub fn words(&self) -> String {
        format!("knock down {} {}", self.noun(), series(self.numbers(), "and"))
    }

    fn noun(&self) -> &'static str {
        if self.count == 1 { "pin" } else { "pins" }
    }

    fn numbers(&self) -> impl Iterator<Item = BigUint> + '_ {
        (0..self.count).map(|after| &self.first + after)
    }
}

pub(super) fn apart(one: &BigUint, other: &BigUint) -> Error {
    Error::illegal(format!("pins {} and {} are not side by side", brief(one), brief(other)))
}
