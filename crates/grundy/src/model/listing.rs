//! Lists the moves of a whole position.

use super::builtin::Receiver;
use super::engines::Engines;
use super::moves::Move;
use super::position::Position;
use super::summand::Goal;
use crate::base::error::{Error, ErrorKind, Flow, Halt, Result};

/// A sample takes this many moves from one component, and ends at this many bytes in all.
const SAMPLE_EACH: usize = 256;
const SAMPLE_BYTES: usize = 2 << 20;

/// What a question wants of the moves that are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    First(usize),
    /// Only how many there are.
    Count,
}

/// Takes moves until it has enough.
pub(crate) struct MoveList {
    pub moves: Vec<Move>,
    pub count: u64,
    wanted: Wanted,
    room: u64,
}

impl MoveList {
    pub fn new(wanted: Wanted, engines: &Engines) -> Self {
        Self { moves: Vec::new(), count: 0, wanted, room: engines.work.memory() }
    }

    pub fn add(&mut self, found: Move) -> Flow {
        self.count += 1;
        match self.wanted {
            Wanted::Count => return Ok(()),
            Wanted::First(most) if self.moves.len() == most => return Err(Halt::Enough),
            Wanted::First(_) => {}
        }
        let full = || Error::new(ErrorKind::Memory, "the moves do not fit in memory").with_hint("ask for fewer moves");
        self.room = self.room.checked_sub(found.bytes() as u64).ok_or_else(full)?;
        self.moves.push(found);
        Ok(())
    }
}

impl Engines {
    /// The first `most` moves that meet `goal`, and whether there are more.
    pub fn list(&mut self, position: &Position, goal: Goal, most: usize) -> Result<(Vec<Move>, bool)> {
        let mut listing = MoveList::new(Wanted::First(most), self);
        let more = Halt::was_enough(self.each_move(position, goal, &mut |found| listing.add(found)))?;
        Ok((listing.moves, more))
    }

    /// The first `most` of all the moves, and whether there are more.
    pub fn moves(&mut self, position: &Position, most: usize) -> Result<(Vec<Move>, bool)> {
        self.list(position, Goal::Any { each: usize::MAX }, most)
    }

    pub fn has_move(&mut self, position: &Position) -> Result<bool> {
        Ok(self.moves(position, 0)?.1)
    }

    /// All the moves of a small position, and the first few from each component of a large one.
    pub fn sample(&mut self, position: &Position) -> Result<Vec<Move>> {
        let (mut moves, mut bytes) = (Vec::new(), 0);
        Halt::was_enough(self.each_move(position, Goal::Any { each: SAMPLE_EACH }, &mut |found| {
            bytes += found.bytes();
            moves.push(found);
            if bytes < SAMPLE_BYTES { Ok(()) } else { Err(Halt::Enough) }
        }))?;
        Ok(moves)
    }

    /// Reports the moves that meet `goal`. Where play can circle the first makes progress, so that a winner who always
    /// takes it brings the game to its end.
    pub fn each_move(&mut self, position: &Position, goal: Goal, found: &mut Receiver<Move>) -> Flow {
        if position.has_ended() {
            return Ok(());
        }
        let mut order = Vec::new();
        for (part, summand) in position.summands().iter().enumerate() {
            let rise = match (goal, summand.loopy()) {
                (Goal::Change(change), Some(loopy)) => loopy.least_rise(change, self)?,
                _ => 0,
            };
            order.push((rise, part));
        }
        order.sort_unstable();
        for (_, part) in order {
            self.work.spend(500)?;
            position.summands()[part].moves(goal, self, &mut |local| found(Move::new(position, part, local)))?;
        }
        if let Goal::Change(change) = goal {
            for (part, summand) in position.summands().iter().enumerate() {
                summand.retreats(change, self, &mut |local| found(Move::new(position, part, local)))?;
            }
        }
        Ok(())
    }
}
