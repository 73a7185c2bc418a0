//! Positions that are heaps under one rule, of which the theorems on misère play make use.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::engines::Engines;
use crate::base::error::Flow;
use crate::engine::heap::HeapRule;

/// Receives the non-empty heaps that a move leaves, in rising order.
pub(crate) type Leave<'a> = dyn FnMut(Vec<BigUint>) -> Flow + 'a;

/// Heaps under one rule, whose moves have the type `M`.
pub(crate) trait OfHeaps<M> {
    fn rule(&self) -> &Arc<HeapRule>;

    fn sizes(&self) -> Cow<'_, [BigUint]>;

    /// Reports the moves that `choose` picks. It is given each of the sizes in turn.
    fn leaving(&self, choose: &mut dyn FnMut(&BigUint, &mut Leave) -> Flow, found: &mut dyn FnMut(M) -> Flow) -> Flow;

    fn largest(&self) -> BigUint {
        self.sizes().iter().max().cloned().unwrap_or_default()
    }

    /// Reports the moves that take a heap from its value to the `target` of that value.
    fn moves_to(
        &self,
        target: &dyn Fn(BigUint) -> BigUint,
        engines: &mut Engines,
        found: &mut dyn FnMut(M) -> Flow,
    ) -> Flow {
        engines.sequence(self.rule(), |sequence, work| {
            sequence.reach(&self.largest(), work)?;
            let mut choose = |heap: &BigUint, leave: &mut Leave| {
                let target = target(sequence.known_values().value(heap));
                sequence.options_worth(self.rule(), heap, &target, work, leave)
            };
            Ok(self.leaving(&mut choose, found))
        })?
    }
}
