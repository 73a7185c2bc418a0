//! Positions: sums of terms, each in a game of its own.

use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::model::term::{Term, TermMove};
use crate::{Move, Parser, Rule};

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
    /// Each with where its text starts.
    terms: Arc<[(usize, Box<dyn Term>)]>,
    text: Arc<str>,
    notes: Vec<String>,
}

const PLUS: &str = " + ";

impl Position {
    pub(crate) fn new(terms: Vec<Box<dyn Term>>, notes: Vec<String>) -> Self {
        let text = terms.iter().map(|term| term.text()).collect::<Vec<_>>().join(PLUS);
        let terms = terms.into_iter().scan(0, |next, term| {
            let start = std::mem::replace(next, *next + term.text().len() + PLUS.len());
            Some((start, term))
        });
        Self { terms: terms.collect(), text: text.into(), notes }
    }

    /// Remarks on text that was valid, but that may have been meant another way.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The games in the sum, each once, in order.
    pub fn rules(&self) -> Vec<Rule> {
        let mut seen = HashSet::new();
        self.terms().map(Term::rule).filter(|rule| seen.insert(rule.to_string())).collect()
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn terms(&self) -> impl ExactSizeIterator<Item = &dyn Term> {
        self.terms.iter().map(|(_, term)| term.as_ref())
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.terms().any(Term::has_ended)
    }

    pub(crate) fn is_loopy(&self) -> bool {
        self.terms().any(|term| term.loopy().is_some())
    }

    /// The name of a place in term `part`, counted from 0, such as `part 2, heap 1`.
    pub(crate) fn place(&self, part: usize, within: &str) -> String {
        match (self.terms.len(), within) {
            (1, _) => within.into(),
            (_, "") => format!("part {}", part + 1),
            _ => format!("part {}, {within}", part + 1),
        }
    }

    /// Turns a move in one term into a move in the whole position.
    pub(crate) fn placed(&self, part: usize, edit: TermMove) -> Move {
        let place = self.place(part, &edit.heap.map(|heap| format!("heap {heap}")).unwrap_or_default());
        let placed = |text: String| if place.is_empty() { text } else { format!("{place}: {text}") };
        let start = self.terms[part].0;
        Move {
            name: placed(edit.name),
            words: placed(edit.words),
            place: place.len(),
            from: self.text.clone(),
            replaced: start + edit.replaced.start..start + edit.replaced.end,
            replacement: edit.replacement,
        }
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Parser::new().position(text)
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
