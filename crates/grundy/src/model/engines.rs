//! What games compute with, and Sprague and Grundy's theorem on sums.

use std::any::Any;
use std::io;
use std::sync::Arc;

use crate::ask::checkpoint::Writer;
use crate::base::error::{Error, ErrorKind, Flow, Halt, Result};
use crate::base::job::Work;
use crate::engine::heap::{Facts, Recipe, Sequence};
use crate::engine::shelf::Shelf;
use crate::engine::typed::{Program, Search};
use crate::model::term::{Goal, Worth};
use crate::sum::loopy::{self, Infinite, Way};
use crate::sum::misere::Misere;
use crate::{Answer, BigUint, Convention, Ground, Job, Move, Nimber, Outcome, Part, Position};

/// A sample takes this many moves from one component, and ends at this many bytes in all.
const SAMPLE_EACH: usize = 256;
const SAMPLE_BYTES: usize = 2 << 20;

/// What one game keeps between questions, whatever its position.
pub(crate) trait Store: Any + Send {
    fn bytes(&self) -> u64;

    /// Writes its game's name, and then what `games::restore` reads.
    fn save(&self, out: &mut Writer) -> io::Result<()>;
}

pub(crate) struct Engines {
    pub stores: Vec<Box<dyn Store>>,
    sequences: Shelf<Sequence>,
    searches: Shelf<Search>,
    pub misere: Option<Box<Misere>>,
    pub convention: Convention,
    pub work: Work,
}

/// Takes moves until it has enough.
pub(crate) struct Listing {
    pub moves: Vec<Move>,
    most: usize,
    room: u64,
}

impl Listing {
    pub fn new(most: usize, engines: &Engines) -> Self {
        Self { moves: Vec::new(), most, room: engines.work.memory() }
    }

    pub fn add(&mut self, found: Move) -> Flow {
        if self.moves.len() == self.most {
            return Err(Halt::Enough);
        }
        let full = || Error::new(ErrorKind::Memory, "the moves do not fit in memory").with_hint("ask for fewer moves");
        self.room = self.room.checked_sub(found.bytes() as u64).ok_or_else(full)?;
        self.moves.push(found);
        Ok(())
    }
}

impl Engines {
    pub fn new(job: Job) -> Self {
        Self {
            stores: Vec::new(),
            sequences: Shelf::default(),
            searches: Shelf::default(),
            misere: None,
            convention: Convention::Normal,
            work: Work::new(job),
        }
    }

    pub fn sequence<T>(
        &mut self,
        recipe: impl Into<Recipe>,
        task: impl FnOnce(&mut Sequence, &mut Work) -> Result<T>,
    ) -> Result<T> {
        let beside = self.trim_stores() + self.searches.trim(&self.work);
        self.sequences.with(&recipe.into(), beside, &mut self.work, task)
    }

    pub fn kept_sequence(&self, recipe: &Recipe) -> Option<&Sequence> {
        self.sequences.get(recipe)
    }

    pub fn search<T>(
        &mut self,
        program: &Arc<Program>,
        task: impl FnOnce(&mut Search, &mut Work) -> Result<T>,
    ) -> Result<T> {
        let beside = self.trim_stores() + self.sequences.trim(&self.work);
        self.searches.with(program, beside, &mut self.work, task)
    }

    /// Lends out the store of one type, which `new` makes if it is not there. Others may be dropped to make room.
    pub fn stored<S: Store, T>(
        &mut self,
        new: impl FnOnce() -> S,
        task: impl FnOnce(&mut S, &mut Work) -> Result<T>,
    ) -> Result<T> {
        let place = self.stores.iter().position(|store| (&**store as &dyn Any).is::<S>());
        let kept = place.and_then(|place| (self.stores.swap_remove(place) as Box<dyn Any>).downcast::<S>().ok());
        let mut store = kept.unwrap_or_else(|| Box::new(new()));
        self.make_room();
        let result = task(&mut store, &mut self.work);
        self.stores.push(store);
        result
    }

    /// Leaves most of the memory to whatever is not kept here.
    pub fn make_room(&mut self) {
        self.work.held = self.trim_stores() + self.sequences.trim(&self.work) + self.searches.trim(&self.work);
    }

    /// Drops the stores if they crowd the memory and no checkpoint wants them, and returns the bytes that remain.
    fn trim_stores(&mut self) -> u64 {
        let bytes = self.stores.iter().map(|store| store.bytes()).sum();
        if bytes <= self.work.memory() / 4 || self.work.has_pauses() {
            return bytes;
        }
        self.stores.clear();
        0
    }

    /// What is known of a rule once it reaches `heap`.
    pub fn facts(&mut self, recipe: impl Into<Recipe>, heap: impl Into<BigUint>) -> Result<Facts> {
        self.sequence(recipe, |sequence, work| sequence.reach(&heap.into(), work).map(|()| sequence.facts().clone()))
    }

    pub fn answer(&mut self, position: &Position, most_moves: usize) -> Result<Answer> {
        if self.convention == Convention::Misere {
            return self.with_misere(|misere, engines| misere.answer(position, most_moves, engines));
        }
        let (mut parts, unknown_value) = (Vec::new(), self.wins_without_value(position)?);
        let (mut sum, mut wins_at_once, mut over) = (Nimber::default(), false, false);
        let mut is_infinite = false;
        for term in position.terms() {
            if unknown_value {
                parts.push(Part {
                    position: term.text().into(),
                    rule: term.rule(),
                    value: None,
                    ground: Ground::Formula,
                });
                continue;
            }
            let (worth, ground) = term.worth(self)?;
            wins_at_once |= worth == Worth::WinsAtOnce;
            over |= worth == Worth::Over;
            is_infinite |= worth == Worth::Infinite;
            let value = if let Worth::Value(value) = worth { Some(value) } else { None };
            value.iter().for_each(|value| sum ^= value);
            parts.push(Part { position: term.text().into(), rule: term.rule(), value, ground });
        }
        let infinite = (is_infinite && !over && !wins_at_once).then(|| Infinite::of(position, self)).transpose()?;
        let goal = match &infinite {
            _ if unknown_value => Some(Goal::Win),
            _ if over => None,
            _ if wins_at_once => Some(Goal::WinAtOnce),
            Some(infinite) => infinite.is_won().then_some(Goal::Loop(Way::Escape(&infinite.finite))),
            None => (!sum.is_zero()).then_some(Goal::Change(&sum)),
        };
        let (winning_moves, more_moves) = match goal {
            Some(goal) if most_moves > 0 => {
                self.list(position, goal, most_moves).map_err(|error| error.knowing("the player to move wins"))?
            }
            _ => (Vec::new(), goal.is_some()),
        };
        let unknown_moves = unknown_value && !position.terms().all(|term| term.knows_every_win());
        let (outcome, drawing_move) = match (goal, &infinite) {
            (Some(_), _) => (Outcome::N, None),
            (None, None) => (Outcome::P, None),
            (None, Some(infinite)) => (Outcome::D, infinite.drawing_move(position, self)?),
        };
        let value = (!over && !wins_at_once && !unknown_value && !is_infinite).then_some(sum);
        Ok(Answer {
            position: position.clone(),
            convention: Convention::Normal,
            outcome,
            value,
            unknown_value,
            unknown_moves,
            infinite_value: infinite.is_some(),
            drawing_move,
            winning_moves,
            more_moves,
            parts,
        })
    }

    /// Whether the position is one term, which a theorem shows to be won without giving its value.
    pub fn wins_without_value(&mut self, position: &Position) -> Result<bool> {
        position
            .terms()
            .next()
            .filter(|_| position.terms().len() == 1)
            .map_or(Ok(false), |term| term.wins_without_value(self))
    }

    /// The first `most` moves that meet `goal`, and whether there are more.
    pub fn list(&mut self, position: &Position, goal: Goal, most: usize) -> Result<(Vec<Move>, bool)> {
        let mut listing = Listing::new(most, self);
        let more = self.each_move(position, goal, |found| listing.add(found))?;
        Ok((listing.moves, more))
    }

    /// The first `most` of all the moves, and whether there are more.
    pub fn moves(&mut self, position: &Position, most: usize) -> Result<(Vec<Move>, bool)> {
        self.list(position, Goal::Any { each: usize::MAX }, most)
    }

    /// All the moves of a small position, and the first few from each component of a large one.
    pub fn sample(&mut self, position: &Position) -> Result<Vec<Move>> {
        let (mut moves, mut bytes) = (Vec::new(), 0);
        self.each_move(position, Goal::Any { each: SAMPLE_EACH }, |found| {
            bytes += found.bytes();
            moves.push(found);
            if bytes < SAMPLE_BYTES { Ok(()) } else { Err(Halt::Enough) }
        })?;
        Ok(moves)
    }

    /// Returns whether `found` had enough before the moves ran out.
    fn each_move(&mut self, position: &Position, goal: Goal, mut found: impl FnMut(Move) -> Flow) -> Result<bool> {
        if position.has_ended() {
            return Ok(false);
        } else if position.is_loopy() {
            return loopy::each_move(position, goal, self, found);
        }
        let mut terms = position.terms().enumerate();
        Halt::was_enough(
            terms.try_for_each(|(part, term)| term.moves(goal, self, &mut |edit| found(position.placed(part, edit)))),
        )
    }
}
