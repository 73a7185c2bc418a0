//! A game in progress as the web page draws it: spots on boards, and for each move the spots that make it.
//!
//! A board keeps the layout that it began with, so that nothing jumps when a piece goes. The fields of the
//! description are listed in `web/src/core.ts`.

mod cells;
mod layout;
mod network;
mod piles;
#[cfg(test)]
mod tests;

use serde_json::{Value, json};

use self::cells::Cells;
use self::network::Network;
use self::piles::Piles;
use super::{MOST_PARTS, Picture};
use crate::ask::play::read_edit;
use crate::base::error::{Halt, Result};
use crate::base::words::shortened;
use crate::model::engines::Engines;
use crate::model::term::{Goal, Term, TermMove};
use crate::{Move, Position, Solver};

/// The moves that are offered in one part. Any other can be typed.
const MOST_MOVES: usize = 5000;
const MOST_MOVE_BYTES: usize = 1 << 20;
/// The moves that are offered from a heap too large to draw.
const MOST_OF_A_LARGE_HEAP: usize = 200;

/// For the web page alone. It is not part of the promised API.
#[derive(Clone)]
pub struct Scene {
    position: Position,
    boards: Vec<Board>,
    played: usize,
}

#[derive(Clone)]
enum Board {
    Piles(Piles),
    Cells(Cells),
    Network(Network),
    /// Too large to draw.
    Text,
}

/// One part, drawn.
#[derive(Default)]
struct Drawing {
    /// The fields that its kind has, beside the spots.
    shape: Value,
    spots: Vec<Value>,
    prompt: String,
    ways: Vec<Way>,
}

/// One way to make a listed move by pointing.
struct Way {
    /// Its place in the list.
    edit: usize,
    /// What is typed for it, if the move's own name would put it elsewhere on the board.
    name: Option<String>,
    picks: Vec<usize>,
    /// The spots that change.
    covers: Vec<usize>,
}

impl Way {
    fn new(edit: usize, picks: Vec<usize>, covers: Vec<usize>) -> Self {
        Self { edit, name: None, picks, covers }
    }
}

/// `by` is the move that last changed the spot, counted from 0.
fn spot(look: &str, name: String, line: usize, by: Option<usize>) -> Value {
    json!({ "look": look, "name": name, "line": line, "by": by })
}

impl Board {
    fn new(picture: &Picture) -> Self {
        let piles = || Piles::new(picture).map(Self::Piles);
        let cells = || Cells::new(picture).map(Self::Cells);
        Network::new(picture).map(Self::Network).or_else(piles).or_else(cells).unwrap_or(Self::Text)
    }

    fn follow(&mut self, edit: &TermMove, after: &Picture, index: usize) {
        let followed = match self {
            Self::Piles(piles) => piles.follow(&edit.touch, after, index),
            Self::Cells(cells) => cells.follow(&edit.touch, after, index),
            Self::Network(network) => network.follow(&edit.touch, after, index),
            Self::Text => None,
        };
        if followed.is_none() {
            *self = Self::new(after);
        }
    }

    /// The first moves of its term, and whether they may not be all.
    fn list(&self, term: &dyn Term, engines: &mut Engines) -> Result<(Vec<TermMove>, bool)> {
        let each = match self {
            Self::Text => return Ok((Vec::new(), true)),
            Self::Piles(piles) if piles.has_large_heap() => MOST_OF_A_LARGE_HEAP,
            _ => MOST_MOVES,
        };
        let (mut edits, mut bytes) = (Vec::new(), 0);
        Halt::was_enough(term.moves(Goal::Any { each }, engines, &mut |edit| {
            bytes += edit.name.len() + edit.words.len();
            edits.push(edit);
            if edits.len() < MOST_MOVES && bytes < MOST_MOVE_BYTES { Ok(()) } else { Err(Halt::Enough) }
        }))?;
        let is_cut = edits.len() >= each || bytes >= MOST_MOVE_BYTES;
        Ok((edits, is_cut))
    }

    fn draw(&self, term: &dyn Term, edits: &[TermMove]) -> Result<Drawing> {
        Ok(match self {
            Self::Piles(piles) => piles.draw(edits, term.heaps().is_some()),
            Self::Cells(cells) => cells.draw(edits),
            Self::Network(network) => network.draw(term, edits)?,
            Self::Text => {
                let shape = json!({ "kind": "text", "text": term.picture().lines().join("\n") });
                Drawing { shape, ..Drawing::default() }
            }
        })
    }
}

#[allow(missing_docs)]
impl Scene {
    pub fn new(position: Position) -> Self {
        let boards = position.terms().take(MOST_PARTS).map(|term| Board::new(&term.picture())).collect();
        Self { position, boards, played: 0 }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The scene after a move, which is read as by [`Solver::read_move`].
    pub fn after(&self, solver: &mut Solver, typed: &str) -> Result<(Self, Move)> {
        let (part, edit) = read_edit(solver.begin(), &self.position, typed)?;
        let made = self.position.placed(part, edit.clone());
        let (position, mut boards) = (made.reached()?, self.boards.clone());
        if let Some((board, term)) = boards.get_mut(part).zip(position.terms().nth(part)) {
            board.follow(&edit, &term.picture(), self.played);
        }
        Ok((Self { position, boards, played: self.played + 1 }, made))
    }

    /// No value is computed.
    pub fn describe(&self, solver: &mut Solver) -> Result<Value> {
        let (position, is_over) = (&self.position, solver.moves(&self.position, 1)?.is_empty());
        let mut parts = Vec::new();
        for (part, (term, board)) in position.terms().zip(&self.boards).enumerate() {
            let (edits, is_cut) = if is_over { Default::default() } else { board.list(term, solver.begin())? };
            let Drawing { shape, spots, prompt, ways } = board.draw(term, &edits)?;
            let moves = ways.into_iter().map(|Way { edit, name, picks, covers }| {
                let made = position.placed(part, edits[edit].clone());
                let place = &made.name[..made.name.len() - edits[edit].name.len()];
                let name = name.map_or_else(|| made.name.clone(), |name| format!("{place}{name}"));
                json!({ "name": name, "listed": made.name, "words": made.words, "picks": picks, "covers": covers })
            });
            let rule = term.rule();
            parts.push(json!({
                "rule": shortened(&rule, 200), "words": shortened(rule.describe(), 600), "prompt": prompt,
                "shape": shape, "spots": spots, "moves": Value::from_iter(moves), "partial": is_cut,
            }));
        }
        Ok(json!({
            "position": position.text(), "over": is_over, "advice": position.how_to_move(),
            "parts": parts, "moreParts": position.terms().len() - self.boards.len(),
        }))
    }
}
