//! Pins that a move names by number.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::base::error::{Error, Result};
use crate::base::words::{brief, joined, series};
use crate::syntax::Typed;

/// Pins that stand side by side, counted from 1.
pub(super) struct Pins {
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
}

pub(super) fn apart(one: &BigUint, other: &BigUint) -> Error {
    Error::illegal(format!("pins {} and {} are not side by side", brief(one), brief(other)))
}

/// The name and the words of the move that knocks down `count` pins.
pub(super) fn named(first: &BigUint, count: usize) -> (String, String) {
    let (noun, pins) = (if count == 1 { "pin" } else { "pins" }, (0..count).map(|after| first + after));
    (format!("{noun} {}", joined(pins.clone(), " ")), format!("knock down {noun} {}", series(pins, "and")))
}
