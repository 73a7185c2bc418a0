//! What games compute with, and Sprague and Grundy's theorem on sums.

use std::sync::Arc;

use crate::error::{Error, ErrorKind, Flow, Halt, Result};
use crate::heap::{Facts, Recipe, Sequence};
use crate::job::Work;
use crate::shelf::Shelf;
use crate::term::{Goal, Worth};
use crate::typed::{Program, Search};
use crate::{Answer, BigUint, Ground, Job, Move, Nimber, Outcome, Part, Position};

/// A sample takes this many moves from one component, and ends at this many bytes in all.
const SAMPLE_EACH: usize = 256;
const SAMPLE_BYTES: usize = 2 << 20;

pub(crate) struct Engines {
    sequences: Shelf<Sequence>,
    searches: Shelf<Search>,
    pub work: Work,
}

impl Engines {
    pub fn new(job: Job) -> Self {
        Self { sequences: Shelf::default(), searches: Shelf::default(), work: Work::new(job) }
    }

    pub fn sequence<T>(
        &mut self,
        recipe: impl Into<Recipe>,
        task: impl FnOnce(&mut Sequence, &mut Work) -> Result<T>,
    ) -> Result<T> {
        self.sequences.with(&recipe.into(), self.searches.trim(&self.work), &mut self.work, task)
    }

    pub fn search<T>(
        &mut self,
        program: &Arc<Program>,
        task: impl FnOnce(&mut Search, &mut Work) -> Result<T>,
    ) -> Result<T> {
        self.searches.with(program, self.sequences.trim(&self.work), &mut self.work, task)
    }

    /// What is known of a rule once it reaches `heap`.
    pub fn facts(&mut self, recipe: impl Into<Recipe>, heap: impl Into<BigUint>) -> Result<Facts> {
        self.sequence(recipe, |sequence, work| sequence.reach(&heap.into(), work).map(|()| sequence.facts().clone()))
    }

    pub fn answer(&mut self, position: &Position, most_moves: usize) -> Result<Answer> {
        let (mut parts, unknown_value) = (Vec::new(), self.wins_without_value(position)?);
        let (mut sum, mut wins_at_once, mut over) = (Nimber::default(), false, false);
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
            let value = if let Worth::Value(value) = worth { Some(value) } else { None };
            value.iter().for_each(|value| sum ^= value);
            parts.push(Part { position: term.text().into(), rule: term.rule(), value, ground });
        }
        let goal = match (over, wins_at_once) {
            _ if unknown_value => Some(Goal::Win),
            (true, _) => None,
            (false, true) => Some(Goal::WinAtOnce),
            (false, false) => (!sum.is_zero()).then_some(Goal::Change(&sum)),
        };
        let (winning_moves, more_moves) = match goal {
            Some(goal) if most_moves > 0 => {
                self.list(position, goal, most_moves).map_err(|error| error.knowing("the player to move wins"))?
            }
            _ => (Vec::new(), goal.is_some()),
        };
        let outcome = if goal.is_some() { Outcome::N } else { Outcome::P };
        let value = (!over && !wins_at_once && !unknown_value).then_some(sum);
        Ok(Answer { position: position.clone(), outcome, value, unknown_value, winning_moves, more_moves, parts })
    }

    /// Whether the position is one term, which a theorem shows to be won without giving its value.
    pub fn wins_without_value(&mut self, position: &Position) -> Result<bool> {
        position
            .terms()
            .next()
            .filter(|_| position.terms().len() == 1)
            .map_or(Ok(false), |term| term.wins_without_value(self))
    }

    /// A winning move, if there is one.
    pub fn winning_move(&mut self, position: &Position) -> Result<Option<Move>> {
        Ok(self.answer(position, 1)?.winning_moves.pop())
    }

    /// The first `most` moves that meet `goal`, and whether there are more.
    pub fn list(&mut self, position: &Position, goal: Goal, most: usize) -> Result<(Vec<Move>, bool)> {
        let (mut moves, mut room) = (Vec::new(), self.work.memory());
        let more = self.each_move(position, goal, |found| {
            if moves.len() == most {
                return Err(Halt::Enough);
            }
            let full =
                || Error::new(ErrorKind::Memory, "the moves do not fit in memory").with_hint("ask for fewer moves");
            room = room.checked_sub(found.bytes() as u64).ok_or_else(full)?;
            moves.push(found);
            Ok(())
        })?;
        Ok((moves, more))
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
        }
        let mut terms = position.terms().enumerate();
        Halt::was_enough(
            terms.try_for_each(|(part, term)| term.moves(goal, self, &mut |edit| found(position.placed(part, edit)))),
        )
    }
}
