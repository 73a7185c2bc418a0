//! A user's own game, which a search gives all that a built-in game has from its theorems.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::builtin::{Builtin, GameValue, MOST_READINGS, Receiver};
use super::engines::Engines;
use super::moves::Move;
use super::picture::Picture;
use super::position::Position;
use super::rule::Rule;
use super::ruleset::{Moves, Ruleset};
use super::search::BySearch;
use super::summand::Summand;
use crate::base::error::{Error, Flow, Result};
use crate::base::ground::Ground;
use crate::base::nimber::Nimber;
use crate::base::words::{brief, series};
use crate::engine::forest::{Forest, Sum};

/// The legal moves that a refusal names.
const MOST_NAMED: usize = 5;

/// A [`Ruleset`] of your own, ready to make positions. A clone is the same game, and shares a solver's memory of it.
///
/// Its positions print with the game's name, but the notation cannot read them back.
pub struct Game<R: Ruleset> {
    ruleset: Arc<Searched<R>>,
    rule: Rule,
}

impl<R: Ruleset<Position: Eq + Hash>> Game<R> {
    /// A new game, which is distinct from every other, whatever its name.
    pub fn new(ruleset: R) -> Self {
        static GAMES: AtomicU64 = AtomicU64::new(0);
        let identity = 1 + GAMES.fetch_add(1, Ordering::Relaxed);
        let rule = Rule::from_code(ruleset.name(), ruleset.describe(), identity);
        Self { ruleset: Arc::new(Searched { ruleset, key: format!("game {identity}") }), rule }
    }

    /// The ruleset that it was made from.
    pub fn ruleset(&self) -> &R {
        &self.ruleset.ruleset
    }

    /// A position, which adds to any other with `+`, and which a [`Solver`](crate::Solver) takes.
    pub fn position(&self, position: R::Position) -> Position {
        Position::new(vec![Summand::new(&self.rule, &self.ruleset, position)], Vec::new())
    }

    /// The parts of a sum that are in this game, in order.
    pub fn parts<'a>(&self, sum: &'a Position) -> impl Iterator<Item = &'a R::Position> + use<'a, R> {
        let identity = self.rule.identity();
        let own = sum.summands().iter().filter(move |summand| summand.rule().identity() == identity);
        own.filter_map(|summand| summand.position().downcast_ref())
    }

    /// The ruleset's own form of a move, if that is in this game.
    pub fn own_move<'a>(&self, made: &'a Move) -> Option<&'a R::Move> {
        let is_own = made.origin().summands()[made.part()].rule().identity() == self.rule.identity();
        if is_own { made.local().made().downcast_ref() } else { None }
    }
}

impl<R: Ruleset> Clone for Game<R> {
    fn clone(&self) -> Self {
        Self { ruleset: self.ruleset.clone(), rule: self.rule.clone() }
    }
}

impl<R: Ruleset> fmt::Debug for Game<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.rule.to_string()).finish()
    }
}

struct Searched<R> {
    ruleset: R,
    key: String,
}

impl<R> Searched<R> {
    fn search(&self) -> BySearch<'_, R> {
        BySearch { ruleset: &self.ruleset, key: &self.key }
    }
}

impl<R: Ruleset> Ruleset for Searched<R> {
    type Position = R::Position;
    type Move = R::Move;

    fn name(&self) -> String {
        self.ruleset.name()
    }

    fn moves(&self, position: &R::Position, moves: &mut Moves<R::Move>) -> Flow {
        self.ruleset.moves(position, moves)
    }

    fn play(&self, position: &R::Position, made: &R::Move) -> R::Position {
        self.ruleset.play(position, made)
    }

    fn name_position(&self, position: &R::Position) -> String {
        self.ruleset.name_position(position)
    }

    fn name_move(&self, position: &R::Position, made: &R::Move) -> String {
        self.ruleset.name_move(position, made)
    }

    fn describe_move(&self, position: &R::Position, made: &R::Move) -> String {
        self.ruleset.describe_move(position, made)
    }

    fn components(&self, position: &R::Position) -> Vec<R::Position> {
        self.ruleset.components(position)
    }

    fn heap_bytes(&self, position: &R::Position) -> usize {
        self.ruleset.heap_bytes(position)
    }
}

impl<R: Ruleset<Position: Eq + Hash>> Builtin for Searched<R> {
    const VERBS: &[(&str, &str)] =
        &[("play", "played"), ("move", "moved"), ("take", "took"), ("put", "put"), ("split", "split")];

    fn game_value(&self, position: &R::Position, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        self.search().game_value(position, engines)
    }

    fn changing(
        &self,
        position: &R::Position,
        change: &Nimber,
        engines: &mut Engines,
        found: &mut Receiver<R::Move>,
    ) -> Flow {
        self.search().changing(position, change, engines, found)
    }

    fn tree(&self, position: &R::Position, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        self.search().tree(position, forest, engines)
    }

    /// A move goes by its name or its words. Failing that, spaces and letter case make no difference, and the position
    /// that it leaves will do.
    fn read_move(&self, position: &R::Position, typed: &str, engines: &mut Engines) -> Result<Vec<R::Move>> {
        let loose = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
        let (mut exact, mut near, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for made in self.search().all_moves(position, &mut engines.work)? {
            engines.work.spend(2000)?;
            let (name, words) = (self.name_move(position, &made), self.describe_move(position, &made));
            let left = self.name_position(&self.play(position, &made));
            if [&name, &words].iter().any(|text| *text == typed.trim()) {
                exact.push(made);
            } else if [&name, &words, &left].iter().any(|text| loose(text) == loose(typed)) {
                near.push(made);
            } else if names.len() < MOST_NAMED {
                names.push(format!("`{}`", brief(name)));
            }
        }
        let mut readings = if exact.is_empty() { near } else { exact };
        readings.truncate(MOST_READINGS);
        let error = Error::illegal(format!("`{}` is not a move here", brief(typed.trim())));
        match (readings.is_empty(), names.is_empty()) {
            (false, _) => Ok(readings),
            (true, true) => Err(error),
            (true, false) => Err(error.with_hint(format!("try {}", series(names, "or")))),
        }
    }

    fn how_to_move(&self, _: &R::Position) -> String {
        "the name of a move, or the position that it leaves".into()
    }

    fn picture<'a>(&'a self, position: &'a R::Position) -> Picture<'a> {
        Picture::Lines(self.ruleset.draw(position).lines().map(String::from).collect())
    }
}
