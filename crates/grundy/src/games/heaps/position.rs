//! A list of heaps, and a move in one of them.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use super::numbers::{self, Twins};
use crate::base::error::Flow;
use crate::base::words::series;
use crate::engine::heap::HeapRule;
use crate::games::pins::Pins;
use crate::model::builtin::Receiver;
use crate::model::heaps::{Leave, OfHeaps};
use crate::model::picture::Touch;

/// At least one heap, in the order in which they were given. Empty ones keep their places.
#[derive(Clone)]
pub(crate) struct Heaps {
    pub rule: Arc<HeapRule>,
    pub sizes: Vec<BigUint>,
    twins: Twins,
}

pub(crate) struct HeapMove {
    /// Counted from 0.
    pub place: usize,
    /// The non-empty heaps that it leaves.
    pub parts: Vec<BigUint>,
    /// Whether a player said that the tokens go from the start of the heap, as in `9 to 0 7`.
    pub at_start: bool,
    /// The pins, if a player named them.
    pub pins: Option<Box<Pins>>,
}

impl Heaps {
    pub fn new(rule: &Arc<HeapRule>, mut sizes: Vec<BigUint>) -> Self {
        sizes.shrink_to_fit();
        Self { rule: rule.clone(), sizes, twins: Twins::default() }
    }

    pub fn after(&self, made: &HeapMove) -> Self {
        let (before, after) = (&self.sizes[..made.place], &self.sizes[made.place + 1..]);
        Self::new(&self.rule, [before, made.left(), after].concat())
    }

    /// The same heaps in rising order, without the empty ones.
    pub fn sorted(&self) -> Self {
        let mut sizes: Vec<BigUint> = self.sizes.iter().filter(|size| !size.is_zero()).cloned().collect();
        sizes.sort_unstable();
        sizes.resize(sizes.len().max(1), BigUint::ZERO);
        Self::new(&self.rule, sizes)
    }

    /// Each heap that is not empty, alone, after its place. `noun` is what a heap is called.
    pub fn components(&self, noun: &str) -> Vec<(String, Self)> {
        let filled = self.sizes.iter().zip(1..).filter(|(size, _)| !size.is_zero());
        let place = |place: usize| if self.sizes.len() > 1 { format!("{noun} {place}") } else { String::new() };
        filled.map(|(size, number)| (place(number), Self::new(&self.rule, vec![size.clone()]))).collect()
    }

    /// Which heap a move is in, counted from 1, if another has the same size.
    pub fn heap_of(&self, made: &HeapMove) -> Option<usize> {
        self.twins.heap_of(&self.sizes, made.place)
    }
}

impl HeapMove {
    pub fn new(place: usize, parts: Vec<BigUint>) -> Self {
        Self { place, parts, at_start: false, pins: None }
    }

    /// What stands in the heap's place. A heap that is all taken stays, as 0.
    pub fn left(&self) -> &[BigUint] {
        static EMPTY: [BigUint; 1] = [BigUint::ZERO];
        if self.parts.is_empty() { &EMPTY } else { &self.parts }
    }

    pub fn name(&self, heaps: &Heaps) -> String {
        format!("{} to {}", heaps.sizes[self.place], numbers::written(self.left()))
    }

    pub fn words(&self, heaps: &Heaps) -> String {
        let (heap, parts) = (&heaps.sizes[self.place], &self.parts);
        let taken = heap - parts.iter().sum::<BigUint>();
        match &self.pins {
            Some(pins) => pins.words(),
            None if parts.is_empty() => format!("take all of {heap}"),
            None if taken.is_zero() => format!("split {heap} into {}", series(parts, "and")),
            None => format!("take {taken} from {heap}, leaving {}", series(parts, "and")),
        }
    }

    pub fn touch(&self) -> Touch {
        Touch::Pile { place: self.place, parts: self.parts.clone(), at_start: self.at_start }
    }
}

impl OfHeaps<HeapMove> for Heaps {
    fn rule(&self) -> &Arc<HeapRule> {
        &self.rule
    }

    fn sizes(&self) -> Cow<'_, [BigUint]> {
        self.sizes[..].into()
    }

    fn leaving(&self, choose: &mut dyn FnMut(&BigUint, &mut Leave) -> Flow, found: &mut Receiver<HeapMove>) -> Flow {
        for (place, size) in self.sizes.iter().enumerate() {
            choose(size, &mut |parts| found(HeapMove::new(place, parts)))?;
        }
        Ok(())
    }
}
