//! The answer for a position, as plain data.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::{Convention, Nimber, Position, Rule};

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The next player, who is about to move.
    N,
    /// The previous player: the one who is about to move loses.
    P,
    /// Neither: each can keep the game going for ever, so it is a draw.
    D,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::N => "N",
            Self::P => "P",
            Self::D => "D",
        })
    }
}

/// Where a value came from. Each ground but [`Assumed`](Self::Assumed) is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ground {
    /// A formula for every position of the game.
    Formula,
    /// A proved period.
    Period,
    /// A table computed from the rules.
    Table,
    /// A search of the positions that can be reached.
    Search,
    /// A misère quotient that has passed its check.
    Quotient,
    /// A law that the user asked to assume. It agrees with a table, and is not proved.
    Assumed,
}

impl fmt::Display for Ground {
    /// Writes `formula`, `period`, `table`, `search`, `quotient` or `assumed`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Formula => "formula",
            Self::Period => "period",
            Self::Table => "table",
            Self::Search => "search",
            Self::Quotient => "quotient",
            Self::Assumed => "assumed",
        })
    }
}

/// Who wins a position, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The position that was solved.
    pub position: Position,
    /// The convention that it was solved under.
    pub convention: Convention,
    /// Who wins.
    pub outcome: Outcome,
    /// The nim-value. A position has none in misère play, or where a move ends the whole game, as in Treblecross.
    pub value: Option<Nimber>,
    /// Whether the position has a value that is left out, since a theorem gives only the outcome, as in Wythoff's game.
    pub unknown_value: bool,
    /// Whether that theorem gives only some winning moves, so that there may be others, as on a large Cram board.
    pub unknown_moves: bool,
    /// Whether the value is infinite, since a token is on a digraph where play may go on for ever.
    pub infinite_value: bool,
    /// In a drawn position, a move that keeps the draw.
    pub drawing_move: Option<Move>,
    /// The moves to a P-position, in the order of the position's parts and heaps. On a digraph with cycles the order
    /// differs, so that a player who always takes the first brings the game to its end.
    pub winning_moves: Vec<Move>,
    /// Whether there are more winning moves than were asked for.
    pub more_moves: bool,
    /// The terms of the sum, in order.
    pub parts: Vec<Part>,
}

/// One term of a sum.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The term in the notation.
    pub position: String,
    /// The game that it is played by.
    pub rule: Rule,
    /// Its nim-value, if it has one.
    pub value: Option<Nimber>,
    /// Where the value came from.
    pub ground: Ground,
}

/// A move. It displays as its name, such as `27 to 22`, `pins 6 7` or `part 2: 13 to 5 7`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) name: String,
    pub(crate) words: String,
    /// The length of the place, such as `part 2`, with which the name and the words begin.
    pub(crate) place: usize,
    /// A position may be megabytes long, so its moves share its text and each keeps only an edit.
    pub(crate) from: Arc<str>,
    pub(crate) replaced: Range<usize>,
    pub(crate) replacement: String,
}

impl Move {
    /// The position before the move, in the notation.
    pub fn from(&self) -> &str {
        &self.from
    }

    /// The position after the move, in the notation.
    pub fn to(&self) -> String {
        [&self.from[..self.replaced.start], &self.replacement, &self.from[self.replaced.end..]].concat()
    }

    /// The move in words, for people.
    pub fn describe(&self) -> &str {
        &self.words
    }

    pub(crate) fn reached(&self) -> Result<Position> {
        // The span of an error would be in text that the caller never saw.
        self.to().parse().map_err(|error: Error| Error::new(error.kind(), error.message()))
    }

    pub(crate) fn bytes(&self) -> usize {
        4 * size_of::<Self>() + self.name.len() + self.words.len() + self.replacement.len()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
