//! Sums in which play may go on for ever, by the theorem of Smith, and of Fraenkel and Perl.
//!
//! Let x be the xor of all the finite values. With two infinite tokens the sum is drawn. With one, it is won if that
//! token can move to the value x, and otherwise drawn.

use std::collections::BTreeSet;

use crate::base::error::{Flow, Halt, Result};
use crate::model::engines::Engines;
use crate::model::term::{Goal, TermMove, Worth};
use crate::{Move, Nimber, Position};

/// A term whose moves may lead in a circle.
pub(crate) trait Loopy {
    /// The vertex of each. Terms that differ only in their tokens number their vertices alike.
    fn tokens(&self) -> &[u32];

    fn followers(&self, vertex: u32) -> &[u32];

    /// Whether a token can reach a cycle.
    fn can_circle(&self) -> bool;

    /// The xor of its finite tokens, and for up to two infinite ones the finite values that each can move to.
    fn infinite_tokens(&self, engines: &mut Engines) -> Result<(Nimber, Vec<BTreeSet<u32>>)>;

    /// By how much the first move that makes this change raises the counters. A winner must keep them as low as can be.
    fn least_rise(&self, change: &Nimber, engines: &mut Engines) -> Result<i64>;

    /// Reports the moves that meet `way`, with the least rise first.
    fn ways(&self, way: Way, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow;
}

#[derive(Clone, Copy)]
pub(crate) enum Way<'a> {
    /// Change a finite token's value by xor with this nimber.
    Change(&'a Nimber),
    /// Move an infinite token to this value.
    Escape(&'a Nimber),
    /// Keep an infinite token infinite, and with no move to this value.
    Circle(Option<&'a Nimber>),
}

/// A sum that has no finite value.
pub(crate) struct Infinite {
    pub finite: Nimber,
    /// The finite values that the infinite token can move to, if there is only one.
    pub exits: Option<BTreeSet<u32>>,
}

impl Infinite {
    pub fn of(position: &Position, engines: &mut Engines) -> Result<Self> {
        let (mut finite, mut tokens) = (Nimber::default(), Vec::new());
        for term in position.terms() {
            if let Some(loopy) = term.loopy() {
                let (xor, infinite) = loopy.infinite_tokens(engines)?;
                finite ^= &xor;
                tokens.extend(infinite);
            } else if let (Worth::Value(value), _) = term.worth(engines)? {
                finite ^= &value;
            }
        }
        Ok(Self { finite, exits: tokens.pop().filter(|_| tokens.is_empty()) })
    }

    pub fn is_won(&self) -> bool {
        self.exits.iter().flatten().any(|&exit| self.finite == u64::from(exit).into())
    }

    /// A move after which a drawn sum is still drawn.
    pub fn drawing_move(&self, position: &Position, engines: &mut Engines) -> Result<Option<Move>> {
        let mex = self.exits.as_ref().map(|exits| crate::mex(exits.iter().map(|&exit| u64::from(exit))));
        let change = mex.as_ref().map(|mex| mex ^ &self.finite).filter(|change| !change.is_zero());
        // The finite part can fall to the least value that is no exit. At that value, the token can circle.
        let (mut moves, _) = match change {
            Some(change) => engines.list(position, Goal::Change(&change), 1)?,
            None => engines.list(position, Goal::Loop(Way::Circle(mex.as_ref())), 1)?,
        };
        Ok(moves.pop())
    }
}

/// Reports the moves of a position that meet `goal`. The first makes progress, so that a winner who takes it never circles.
pub(crate) fn each_move(
    position: &Position,
    goal: Goal,
    engines: &mut Engines,
    mut found: impl FnMut(Move) -> Flow,
) -> Result<bool> {
    let mut terms = Vec::new();
    for (part, term) in position.terms().enumerate() {
        let rise = match (goal, term.loopy()) {
            (Goal::Change(change), Some(loopy)) => loopy.least_rise(change, engines)?,
            _ => 0,
        };
        terms.push((rise, part, term));
    }
    terms.sort_by_key(|(rise, ..)| *rise);
    Halt::was_enough(terms.into_iter().try_for_each(|(_, part, term)| {
        let found = &mut |edit| found(position.placed(part, edit));
        match goal {
            Goal::Loop(way) => term.loopy().map_or(Ok(()), |loopy| loopy.ways(way, engines, found)),
            _ => term.moves(goal, engines, found),
        }
    }))
}
