//! Heaps as a ruleset. The values, and the moves to a value, come from the rule's nim-sequence.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;

use super::position::{HeapMove, Heaps};
use super::{count, numbers, reading, theory};
use crate::base::error::{Flow, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::engine::heap::HeapRule;
use crate::model::builtin::{Builtin, GameValue, Receiver, at_most};
use crate::model::engines::Engines;
use crate::model::heaps::OfHeaps;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::Theory;
use crate::model::summand::Summand;

pub(crate) struct HeapGame {
    pub name: String,
    pub rule: Arc<HeapRule>,
    /// Whether a heap is a row of pins, so that a move may name them.
    pub has_pins: bool,
    /// Whether `from` stands before the heaps, because the name ends in a number.
    pub needs_from: bool,
}

impl HeapGame {
    pub fn new(name: String, rule: Arc<HeapRule>) -> Self {
        Self { name, rule, has_pins: false, needs_from: false }
    }

    /// `rule` is this game, as the notation knows it.
    pub fn summand(self: &Arc<Self>, rule: &Rule, sizes: Vec<BigUint>) -> Summand {
        Summand::new(rule, self, Heaps::new(&self.rule, sizes))
    }
}

impl Ruleset for HeapGame {
    type Position = Heaps;
    type Move = HeapMove;

    fn name(&self) -> String {
        self.name.clone()
    }

    fn moves(&self, heaps: &Heaps, moves: &mut Moves<HeapMove>) -> Flow {
        self.sample(heaps, usize::MAX, moves.work, moves.found)
    }

    fn play(&self, heaps: &Heaps, made: &HeapMove) -> Heaps {
        heaps.after(made)
    }

    fn name_position(&self, heaps: &Heaps) -> String {
        numbers::written(&heaps.sizes)
    }

    fn name_move(&self, heaps: &Heaps, made: &HeapMove) -> String {
        made.name(heaps)
    }

    fn describe_move(&self, heaps: &Heaps, made: &HeapMove) -> String {
        made.words(heaps)
    }

    fn heap_bytes(&self, heaps: &Heaps) -> usize {
        numbers::bytes(&heaps.sizes)
    }
}

impl Builtin for HeapGame {
    const VERBS: &[(&str, &str)] = &[("take", "took"), ("split", "split"), ("knock", "knocked")];

    fn game_value(&self, heaps: &Heaps, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        let largest = heaps.largest();
        engines.sequence(&self.rule, |sequence, work| {
            sequence.reach(&largest, work)?;
            let (known_values, mut sum) = (sequence.known_values(), BigUint::ZERO);
            for size in &heaps.sizes {
                work.spend(numbers::effort(size))?;
                sum ^= known_values.value(size);
            }
            Ok((GameValue::Value(sum.into()), known_values.ground(&largest)))
        })
    }

    fn changing(&self, heaps: &Heaps, change: &Nimber, engines: &mut Engines, found: &mut Receiver<HeapMove>) -> Flow {
        heaps.moves_to(&|value| value ^ &change.0, engines, found)
    }

    fn count_changing(&self, heaps: &Heaps, change: &Nimber, engines: &mut Engines) -> Result<BigUint> {
        count::changing(heaps, &change.0, engines)
    }

    fn sample(&self, heaps: &Heaps, each: usize, work: &mut Work, found: &mut Receiver<HeapMove>) -> Flow {
        heaps.leaving(&mut |size, leave| at_most(each, leave, |leave| self.rule.options(size, work, leave)), found)
    }

    fn read_move(&self, heaps: &Heaps, typed: &str, engines: &mut Engines) -> Result<Vec<HeapMove>> {
        reading::read_move(self, heaps, typed, &mut engines.work)
    }

    fn how_to_move(&self, heaps: &Heaps) -> String {
        let splits =
            matches!(&*self.rule, HeapRule::TakeAndBreak(code) if code.most_parts().is_none_or(|parts| parts > 1));
        let how = if self.has_pins {
            "the pins, as in `pin 3` or `pins 6 7`, or a row and what it becomes, as in `9 to 2 5`"
        } else if splits {
            "a heap and what it becomes, as in `9 to 7` or `9 to 2 5`"
        } else if heaps.sizes.len() == 1 {
            "how many to take, as in `2`"
        } else {
            "how many to take and where, as in `take 3 from heap 2`, or a heap and what it becomes, as in `9 to 6`"
        };
        how.into()
    }

    fn picture<'a>(&'a self, heaps: &'a Heaps) -> Picture<'a> {
        if self.has_pins { Picture::Rows(&heaps.sizes) } else { Picture::Heaps(heaps.sizes()) }
    }

    fn touch(&self, _: &Heaps, made: &HeapMove) -> Touch {
        made.touch()
    }

    fn heap_of(&self, heaps: &Heaps, made: &HeapMove) -> Option<usize> {
        heaps.heap_of(made)
    }

    fn heaps<'a>(&'a self, heaps: &'a Heaps) -> Option<&'a dyn OfHeaps<HeapMove>> {
        Some(heaps)
    }

    fn simplest(&self, heaps: &Heaps) -> Option<Heaps> {
        Some(heaps.sorted())
    }

    fn placed_components(&self, heaps: &Heaps) -> Vec<(String, Heaps)> {
        heaps.components(if self.has_pins { "row" } else { "heap" })
    }

    fn theory(&self, heap: &Heaps, few_moves: bool, engines: &mut Engines) -> Result<Theory> {
        theory::of_heap(self, &heap.sizes[0], few_moves, engines)
    }

    fn edit(&self, _: &Heaps, start: &str, made: &HeapMove) -> Option<(Range<usize>, String)> {
        Some((numbers::span(start, made.place..made.place + 1), numbers::written(made.left())))
    }

    fn move_bytes(&self, made: &HeapMove) -> usize {
        numbers::bytes(&made.parts)
    }
}
