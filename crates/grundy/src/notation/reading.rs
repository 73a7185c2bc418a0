//! The ways into the notation from positions and rules themselves.

use std::str::FromStr;

use num_bigint::BigUint;

use crate::base::error::{Error, Result};
use crate::model::position::Position;
use crate::model::rule::Rule;
use crate::notation;
use crate::syntax::Parser;

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Parser::new().position(text)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Parser::new().rule(text)
    }
}

impl Rule {
    /// Reads a position in which the name of this game is left out, such as bare heaps.
    pub fn position(&self, start: &str) -> Result<Position> {
        notation::start(self, start)
    }

    /// The position that has these heaps or coordinates. It is the inverse of [`Position::numbers`].
    ///
    /// ```
    /// let (nim, kayles): (grundy::Rule, grundy::Rule) = ("nim".parse()?, "kayles".parse()?);
    /// let sum = nim.position_of([5u32, 7])? + kayles.position_of([13u32])?;
    /// assert_eq!(sum.to_string(), "nim 5 7 + kayles 13");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn position_of(&self, numbers: impl IntoIterator<Item = impl Into<BigUint>>) -> Result<Position> {
        let numbers = Vec::from_iter(numbers.into_iter().map(Into::<BigUint>::into));
        // The game's own reader holds every check on a start, so the numbers go through it.
        let position = self.position(&self.0.start_of(&numbers));
        // The span and the hint of an error would be about text that the caller never saw.
        position.map_err(|error| Error::new(error.kind(), error.message()))
    }

    pub(crate) fn heap(&self, size: u64) -> Result<Position> {
        self.position(&self.0.heap(size))
    }
}
