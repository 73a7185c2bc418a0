//! Outcomes and winning moves by a quotient, at any size.

use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use super::Quotient;
use super::check::Element;
use crate::base::error::{Flow, Halt};
use crate::base::job::Work;
use crate::engine::heap::HeapRule;
use crate::model::heaps::Leave;
use crate::model::moves::Move;
use crate::model::position::Position;

impl Quotient {
    fn images(&self, position: &Position) -> Vec<Element> {
        let summands = position.summands().iter().filter_map(|summand| summand.heaps());
        summands.flat_map(|heaps| Vec::from_iter(heaps.sizes().iter().map(|heap| self.image(heap)))).collect()
    }

    fn product(&self, position: &Position) -> Element {
        self.images(position).into_iter().fold(0, |product, image| self.monoid.times(product, image))
    }

    pub(crate) fn name_of_all(&self, position: &Position) -> &str {
        self.name(self.product(position))
    }

    pub(crate) fn loses(&self, position: &Position) -> bool {
        self.is_losing(self.product(position))
    }

    pub(crate) fn winning_moves(
        &self,
        position: &Position,
        work: &mut Work,
        found: &mut dyn FnMut(Move) -> Flow,
    ) -> Flow {
        // A monoid has no division, so the products before and after each heap are kept.
        let (mut before, mut after) = (0, vec![0]);
        for &image in self.images(position).iter().skip(1).rev() {
            after.push(self.monoid.times(image, after[after.len() - 1]));
        }
        let mut choose = |heap: &BigUint, leave: &mut Leave| {
            let others = self.monoid.times(before, after.pop().unwrap_or(0));
            before = self.monoid.times(before, self.image(heap));
            self.winning_options(heap, others, work, leave)
        };
        let mut summands =
            position.summands().iter().enumerate().filter_map(|(part, summand)| Some((part, summand.heaps()?)));
        summands.try_for_each(|(part, heaps)| {
            heaps.leaving(&mut choose, &mut |local| found(Move::new(position, part, local)))
        })
    }

    pub(super) fn winning_options(&self, heap: &BigUint, others: Element, work: &mut Work, leave: &mut Leave) -> Flow {
        let (HeapRule::TakeAndBreak(code), Some(_)) = (&*self.rule, self.period) else {
            return self.rule.options(heap, work, &mut |parts| {
                let product = parts.iter().fold(others, |product, part| self.monoid.times(product, self.image(part)));
                if self.is_losing(product) { leave(parts) } else { Ok(()) }
            });
        };
        for (rest, digit) in code.removals().map_while(|(taken, digit)| Some((heap.checked_sub(&taken.into())?, digit)))
        {
            for count in digit.counts() {
                self.splits(&rest, count.parts, others, &mut Vec::new(), work, leave)?;
            }
        }
        Ok(())
    }

    /// Leaves `rest` as so many more heaps, none below the last of `parts`, in each way that loses. Says if there was one.
    fn splits(
        &self,
        rest: &BigUint,
        count: usize,
        product: Element,
        parts: &mut Vec<BigUint>,
        work: &mut Work,
        leave: &mut Leave,
    ) -> Result<bool, Halt> {
        work.spend(200 + rest.bits())?;
        if count < 2 {
            let fits = rest.is_zero() == (count == 0) && self.is_losing(self.monoid.times(product, self.image(rest)));
            let left = parts.iter().chain((count == 1).then_some(rest));
            return if fits { leave(left.cloned().collect()).map(|()| true) } else { Ok(false) };
        }
        let (preperiod, period) = self.claim.period.unwrap_or_default();
        let (mut part, mut any, mut misses) = (parts.last().cloned().unwrap_or(1u32.into()), false, 0);
        // If a whole period of sizes fails, so does every larger one: a period could be moved to the largest part.
        while &part * count <= *rest && misses < period {
            parts.push(part.clone());
            let found = self.splits(
                &(rest - &part),
                count - 1,
                self.monoid.times(product, self.image(&part)),
                parts,
                work,
                leave,
            )?;
            parts.pop();
            misses = if found || part < preperiod.into() { 0 } else { misses + 1 };
            (any, part) = (any | found, part + 1u32);
        }
        Ok(any)
    }
}
