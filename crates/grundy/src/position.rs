//! Positions: sums of terms, each in a game of its own.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, Flow, Result};
use crate::solver::Engines;
use crate::{Ground, Nimber, Rule, notation};

/// A position of one game, in its own coordinates. A sum reaches every game through this trait.
pub(crate) trait Term: Send + Sync {
    fn rule(&self) -> Rule;

    /// The term in the notation. It reads back as the same term.
    fn text(&self) -> &str;

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)>;

    /// Reports each move that meets `goal`, lazily, since there may be too many to list.
    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow;
}

/// What a term brings to a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Worth {
    Value(Nimber),
    /// The next player has a move that ends the whole game and wins it.
    WinsAtOnce,
    /// The previous player has made such a move.
    Over,
}

#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    /// Change the term's value by xor with this nimber.
    Change(&'a Nimber),
    WinAtOnce,
}

/// A move, as an edit to its term's text.
pub(crate) struct TermMove {
    /// Which of the term's heaps, counted from 1, where the name alone would not tell.
    pub heap: Option<usize>,
    pub name: String,
    pub words: String,
    pub replaced: Range<usize>,
    pub replacement: String,
}

/// A position: a sum of games, with any mix of rules.
///
/// It is read from the notation, and prints as text that reads back as the same position.
///
/// ```
/// let position: grundy::Position = "Nim(11, 7, 5) + take {1-3} from 1e3".parse()?;
/// assert_eq!(position.to_string(), "nim 11 7 5 + take 1..3 from 1000");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Position {
    terms: Arc<[Box<dyn Term>]>,
    text: Arc<str>,
    notes: Vec<String>,
}

const PLUS: &str = " + ";

impl Position {
    pub(crate) fn new(terms: Vec<Box<dyn Term>>, notes: Vec<String>) -> Self {
        let text = terms.iter().map(|term| term.text()).collect::<Vec<_>>().join(PLUS);
        Self { terms: terms.into(), text: text.into(), notes }
    }

    /// Remarks on text that was valid, but that may have been meant another way.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// Each term, with where its text starts.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (usize, &dyn Term)> {
        self.terms.iter().scan(0, |next, term| {
            let start = std::mem::replace(next, *next + term.text().len() + PLUS.len());
            Some((start, term.as_ref()))
        })
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        notation::position(text)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Position").field(&self.text).finish()
    }
}

/// Positions are equal when they print alike.
impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
