//! Positions: sums of parts, each in a game of its own.

use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Add;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::rule::Rule;
use super::summand::Summand;

/// A position: a sum of games, with any mix of rules. It is cheap to clone.
///
/// It is read from the notation, and prints as text that reads back as the same position. It can also be
/// [built from numbers](Rule::position_of), or by a [`Game`](crate::Game) of your own, and `+` adds two.
///
/// ```
/// let position: grundy::Position = "Nim(11, 7, 5) + take {1-3} from 1e3".parse()?;
/// assert_eq!(position.to_string(), "nim 11 7 5 + take 1..3 from 1000");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Position(Arc<Parts>);

struct Parts {
    summands: Vec<Summand>,
    notes: Vec<String>,
    /// The text of a sum, and where each summand's starts. It is written when first asked for.
    text: OnceLock<(String, Vec<usize>)>,
}

const PLUS: &str = " + ";

impl Position {
    pub(crate) fn new(summands: Vec<Summand>, notes: Vec<String>) -> Self {
        Self(Arc::new(Parts { summands, notes, text: OnceLock::new() }))
    }

    /// Remarks on text that was valid, but that may have been meant another way.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The games in the sum, each once, in order.
    pub fn rules(&self) -> Vec<Rule> {
        let mut seen = HashSet::new();
        let rules = self.summands().iter().map(|summand| summand.rule());
        rules.filter(|rule| seen.insert((rule.identity(), rule.to_string()))).cloned().collect()
    }

    /// The parts of the sum, which `+` joins, each as a position of its own.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Self> + '_ {
        self.summands().iter().cloned().map(Self::from)
    }

    /// The heaps or coordinates of every part, in order. `None` if some part is not numbers, as a graph is not.
    ///
    /// ```
    /// let position: grundy::Position = "kayles 13 + nim 5 7".parse()?;
    /// let sizes = Vec::from_iter(position.parts().filter_map(|part| Some(part.numbers()?.len())));
    /// assert_eq!(sizes, [1, 2]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn numbers(&self) -> Option<Vec<BigUint>> {
        let each: Option<Vec<_>> = self.summands().iter().map(|summand| summand.numbers()).collect();
        Some(each?.concat())
    }

    pub(crate) fn summands(&self) -> &[Summand] {
        &self.0.summands
    }

    pub(crate) fn text(&self) -> &str {
        match self.summands() {
            [only] => only.text(),
            _ => &self.written().0,
        }
    }

    /// Where the text of a part starts in that of the whole.
    pub(crate) fn text_start(&self, part: usize) -> usize {
        if part == 0 { 0 } else { self.written().1[part] }
    }

    fn written(&self) -> &(String, Vec<usize>) {
        self.0.text.get_or_init(|| {
            let (mut text, mut starts) = (String::new(), Vec::new());
            for summand in self.summands() {
                text += if starts.is_empty() { "" } else { PLUS };
                starts.push(text.len());
                text += summand.text();
            }
            (text, starts)
        })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.summands().iter().map(|summand| summand.bytes() as u64).sum()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.summands().iter().any(|summand| summand.has_ended())
    }

    pub(crate) fn tracks_turn(&self) -> bool {
        self.summands().iter().any(|summand| summand.tracks_turn())
    }

    pub(crate) fn is_loopy(&self) -> bool {
        self.summands().iter().any(|summand| summand.loopy().is_some())
    }

    /// The name of a place in `part`, which is counted from 0, such as `part 2, heap 1`.
    pub(crate) fn place(&self, part: usize, within: &str) -> String {
        match (self.summands().len(), within) {
            (1, _) => within.into(),
            (_, "") => format!("part {}", part + 1),
            _ => format!("part {}, {within}", part + 1),
        }
    }
}

impl From<Summand> for Position {
    fn from(summand: Summand) -> Self {
        Self::new(vec![summand], Vec::new())
    }
}

/// The sum of two positions: a turn is a move in either.
impl Add for &Position {
    type Output = Position;

    fn add(self, other: Self) -> Position {
        let new_notes = other.notes().iter().filter(|note| !self.notes().contains(note));
        let notes = self.notes().iter().chain(new_notes).cloned().collect();
        Position::new([self.summands(), other.summands()].concat(), notes)
    }
}

impl Add for Position {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        &self + &other
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Position").field(&self.text()).finish()
    }
}

/// Positions are equal when they are of the same games and print alike.
impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.summands() == other.summands()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text().hash(state);
    }
}
