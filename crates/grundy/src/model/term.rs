//! The trait through which sums, play and explanations reach every game.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::ask::explain::Theory;
use crate::base::error::{Flow, Halt, Result};
use crate::engine::heap::HeapRule;
use crate::model::engines::Engines;
use crate::render::picture::{Picture, Touch};
use crate::sum::loopy::{Loopy, Way};
use crate::sum::misere::{Forest, Sum};
use crate::{BigUint, Ground, Nimber, Rule};

/// Enough to show that text could mean several moves.
pub(crate) const MOST_READINGS: usize = 4;

/// A position of one game, in its own coordinates.
pub(crate) trait Term: Send + Sync {
    fn rule(&self) -> Rule;

    /// The term in the notation. It reads back as the same term.
    fn text(&self) -> &str;

    /// The text without its rule, such as `5 7`.
    fn start(&self) -> &str {
        let start = self.text().strip_prefix(&self.rule().to_string()).unwrap_or(self.text()).trim_start();
        start.strip_prefix("from ").or(start.strip_prefix("row ")).unwrap_or(start)
    }

    /// The whole text, but alike for terms that differ only in the order of their components.
    fn simplest(&self) -> String {
        self.text().into()
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)>;

    /// Whether a theorem says that the player to move wins, while the value is out of easy reach. Alone, such a
    /// term is not asked for its worth.
    fn wins_without_value(&self, _engines: &mut Engines) -> Result<bool> {
        Ok(false)
    }

    /// Whether that theorem gives every winning move, and not just one.
    fn knows_every_win(&self) -> bool {
        true
    }

    /// Whether a move here has ended the whole game, so that no term of the sum has a move.
    fn has_ended(&self) -> bool {
        false
    }

    fn loopy(&self) -> Option<&dyn Loopy> {
        None
    }

    fn heaps(&self) -> Option<&dyn OfHeaps> {
        None
    }

    /// Whether each move takes from one heap, and the same amounts from every heap that has them.
    fn is_subtraction(&self) -> bool {
        self.heaps().is_some_and(|heaps| heaps.rule().is_subtraction())
    }

    /// Its game tree, for misère play. A game needs its own way here only for speed.
    fn tree(&self, forest: &mut Forest, engines: &mut Engines) -> Result<Sum> {
        match self.heaps() {
            Some(heaps) => forest.of_heaps(heaps.rule(), &heaps.sizes(), engines),
            None => forest.of_text(self, engines),
        }
    }

    /// Reports each move that meets `goal`, lazily, since there may be too many to list.
    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow;

    /// The moves that typed text could mean: at least one, and at most a few. The name of a move, and its
    /// words, mean that move alone. An error gives the reason why there is none.
    fn read_move(&self, typed: &str, engines: &mut Engines) -> Result<Vec<TermMove>>;

    /// The ways to type a move, to follow "type", with examples in backticks.
    fn how_to_move(&self) -> &'static str;

    /// The independent pieces, whose values xor to the term's. Empty ones are left out.
    fn components(&self) -> Vec<Component>;

    /// What theorems say of a component. `few_moves` says that a table of its moves would be short.
    fn theory(&self, _few_moves: bool, _engines: &mut Engines) -> Result<Theory> {
        Ok(Theory::default())
    }

    fn picture(&self) -> Picture<'_>;
}

/// Receives the non-empty heaps that a move leaves, in rising order.
pub(crate) type Leave<'a> = dyn FnMut(Vec<BigUint>) -> Flow + 'a;

/// A term that is heaps under one rule.
pub(crate) trait OfHeaps {
    fn rule(&self) -> &Arc<HeapRule>;

    fn sizes(&self) -> Cow<'_, [BigUint]>;

    /// Reports the moves that `choose` picks. It is given each of the sizes in turn.
    fn leaving(
        &self,
        choose: &mut dyn FnMut(&BigUint, &mut Leave) -> Flow,
        found: &mut dyn FnMut(TermMove) -> Flow,
    ) -> Flow;

    fn largest(&self) -> BigUint {
        self.sizes().iter().max().cloned().unwrap_or_default()
    }

    /// Reports the moves that take a heap from its value to the `target` of that value.
    fn moves_to(
        &self,
        target: &dyn Fn(BigUint) -> BigUint,
        engines: &mut Engines,
        found: &mut dyn FnMut(TermMove) -> Flow,
    ) -> Flow {
        engines.sequence(self.rule(), |sequence, work| {
            sequence.reach(&self.largest(), work)?;
            let mut choose = |heap: &BigUint, leave: &mut Leave| {
                let target = target(sequence.facts().value(heap));
                sequence.options_worth(self.rule(), heap, &target, work, leave)
            };
            Ok(self.leaving(&mut choose, found))
        })?
    }
}

/// What a term brings to a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Worth {
    Value(Nimber),
    /// The next player has a move that ends the whole game and wins it.
    WinsAtOnce,
    /// The previous player has made such a move.
    Over,
    /// Play may go on for ever.
    Infinite,
}

#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    /// Change the term's value by xor with this nimber.
    Change(&'a Nimber),
    WinAtOnce,
    /// Reach a P-position, in a term that wins without a value.
    Win,
    /// A move of an infinite token. Only a [`Loopy`] term is asked.
    Loop(Way<'a>),
    /// Any move, but at most `each` from one component. No value is computed.
    Any {
        each: usize,
    },
}

/// A move, as an edit to its term's text.
#[derive(Clone)]
pub(crate) struct TermMove {
    /// Which of the term's heaps, counted from 1, where the name alone would not tell.
    pub heap: Option<usize>,
    pub name: String,
    pub words: String,
    pub replaced: Range<usize>,
    pub replacement: String,
    pub touch: Touch,
}

pub(crate) struct Component {
    /// Where it is in its term, such as `heap 2`. Empty if it is all of the term.
    pub place: String,
    /// The component as a term of its own.
    pub term: Box<dyn Term>,
}

/// Passes on at most `most` of the moves that `list` reports. Running out of those ends only this listing.
pub(crate) fn at_most<M>(
    mut most: usize,
    found: &mut dyn FnMut(M) -> Flow,
    list: impl FnOnce(&mut dyn FnMut(M) -> Flow) -> Flow,
) -> Flow {
    let mut outer = Ok(());
    Halt::was_enough(list(&mut |made| {
        (most, outer) = (most - 1, found(made));
        if most > 0 && outer.is_ok() { Ok(()) } else { Err(Halt::Enough) }
    }))?;
    outer
}
