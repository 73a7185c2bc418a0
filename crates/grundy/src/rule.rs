//! Rules: games without a starting position.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::Position;
use crate::error::{Error, Result};
use crate::heap::{Facts, HeapRule};
use crate::notation::{self, Scanner};
use crate::term::Term;

/// A ruleset. It displays in the notation.
pub(crate) trait Game: fmt::Display + Send + Sync {
    fn describe(&self) -> String;

    /// The rule whose nim-sequence gives this game's values.
    fn heap_rule(&self) -> &HeapRule;

    /// Corrects the values of that sequence where this game departs from it.
    fn amend(&self, _facts: &mut Facts) {}

    /// Whether `from` must stand between the game and its start, because the game ends in numbers.
    fn needs_from(&self) -> bool {
        false
    }

    /// Whether a heap is a row of pins, so that a move may name them.
    fn has_pins(&self) -> bool {
        false
    }

    /// Reads a start, up to the next `+`. `rule` is this game.
    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Box<dyn Term>>>;
}

/// The rules of a game, such as `kayles`, `0.137` or `take 1,3,4`.
///
/// ```
/// let rule: grundy::Rule = "take {4, 1, 3}".parse()?;
/// assert_eq!(rule.to_string(), "take 1,3,4");
/// assert_eq!(rule.position("10, 20")?.to_string(), "take 1,3,4 from 10 20");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule(pub(crate) Arc<dyn Game>);

impl Rule {
    pub(crate) fn new(game: impl Game + 'static) -> Self {
        Self(Arc::new(game))
    }

    /// The rules in words, for people.
    pub fn describe(&self) -> String {
        self.0.describe()
    }

    /// Reads a position in which the name of this game is left out, such as bare heaps.
    pub fn position(&self, start: &str) -> Result<Position> {
        notation::start(self, start)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        notation::rule(text)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rule").field(&self.to_string()).finish()
    }
}
