//! Rules: games without a starting position.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::engine::heap::{Facts, Recipe};
use crate::model::term::Term;
use crate::notation;
use crate::syntax::Scanner;
use crate::{Parser, Position};

/// A ruleset. It displays in the notation.
pub(crate) trait Game: fmt::Display + Send + Sync {
    fn describe(&self) -> String;

    /// `None` where positions are neither single numbers nor tuples of one length.
    fn recipe(&self) -> Option<Recipe>;

    /// The names of a position's coordinates.
    fn variables(&self) -> Vec<String> {
        vec!["n".into()]
    }

    /// The syntax tree, if the rule was typed.
    #[cfg(test)]
    fn program(&self) -> Option<Arc<crate::engine::typed::Program>> {
        None
    }

    /// Corrects the values of the recipe where this game departs from it.
    fn amend(&self, _facts: &mut Facts) {}

    /// Whether `amend` changes nothing.
    fn follows_recipe(&self) -> bool {
        true
    }

    /// Whether play ends only for want of a move.
    fn has_misere(&self) -> bool {
        true
    }

    /// The start that is one heap of this size.
    fn heap(&self, size: u64) -> String {
        size.to_string()
    }

    /// Whether `from` must stand between the game and its start, because the game ends in numbers.
    fn needs_from(&self) -> bool {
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
pub struct Rule(pub(crate) Arc<dyn Game>, Vec<String>);

impl Rule {
    pub(crate) fn new(game: impl Game + 'static) -> Self {
        Self(Arc::new(game), Vec::new())
    }

    pub(crate) fn with_notes(self, notes: Vec<String>) -> Self {
        Self(self.0, notes)
    }

    /// The recipe, for a question on a range of positions.
    pub(crate) fn recipe(&self) -> Result<Recipe> {
        self.0.recipe().ok_or_else(|| {
            Error::illegal(format!("`{self}` has no table, since its positions are not single numbers or pairs"))
                .with_hint("solve one position at a time")
        })
    }

    /// The same, for a question on single heaps that messages call `asked`.
    pub(crate) fn on_heaps(&self, asked: &str) -> Result<Recipe> {
        match self.variables().len() {
            0 | 1 => self.recipe(),
            count => Err(Error::illegal(format!(
                "only a rule on single heaps has {asked}, and this one's positions have {count} coordinates"
            ))
            .with_hint("ask for its table of values, or its losing positions")),
        }
    }

    pub(crate) fn heap(&self, size: u64) -> Result<Position> {
        self.position(&self.0.heap(size))
    }

    /// Remarks on text that was valid, but that may have been meant another way.
    pub fn notes(&self) -> &[String] {
        &self.1
    }

    /// The names of a position's coordinates. A heap has one, which is `n` unless the rule names it.
    /// A game without a table of values, such as Welter's, has none.
    pub fn variables(&self) -> Vec<String> {
        self.0.variables()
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
        Parser::new().rule(text)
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
