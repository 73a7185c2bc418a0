//! Lists the splits of a total whose values have a given xor.

use super::kernel::{Knapsack, equal_splits};
use super::{Count, KnownValues, Shape};
use crate::base::error::{Flow, Result};
use crate::base::job::Work;

/// Knapsacks over a whole table, which rule out most beginnings of a split at once.
#[derive(Default)]
pub(super) struct Sieves(Vec<(Shape, Count, Knapsack)>);

impl Sieves {
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|(.., knapsack)| knapsack.bytes()).sum()
    }

    fn get(&mut self, shape: Shape, count: Count, known_values: &KnownValues, work: &mut Work) -> Result<&Knapsack> {
        // Parts that are not all equal may end in parts that are.
        let shape = if shape == Shape::AllDifferent { shape } else { Shape::Any };
        let place = self.0.iter().position(|sieve| (sieve.0, sieve.1) == (shape, count)).unwrap_or(self.0.len());
        if place == self.0.len() {
            self.0.push((shape, count, Knapsack::new(shape, count.or_more, count.parts)));
        }
        let beside = known_values.table.bytes() + self.bytes() - self.0[place].2.bytes();
        self.0[place].2.admit(&known_values.table, known_values.table.len(), known_values.table.len(), beside, work)?;
        Ok(&self.0[place].2)
    }
}

/// The splits into `count` parts of one shape. The law, if any, has no saltus.
pub(super) struct Partitions<'a> {
    pub known_values: &'a KnownValues,
    pub count: Count,
    pub shape: Shape,
}

impl Partitions<'_> {
    /// Reports each split of `total` whose values xor to `target`, with its parts in rising order.
    pub fn each_worth(
        &self,
        total: u64,
        target: u64,
        sieves: &mut Sieves,
        work: &mut Work,
        found: &mut dyn FnMut(&[u64]) -> Flow,
    ) -> Flow {
        if self.shape == Shape::AllEqual {
            let mut counts: Vec<usize> = equal_splits(self.count, total as usize).collect();
            counts.sort_unstable();
            counts.retain(|&parts| parts as u64 % 2 * self.known_values.at(total / parts as u64) == target);
            return counts.into_iter().try_for_each(|parts| found(&vec![total / parts as u64; parts]));
        }
        if self.count == Count::exactly(2) {
            return self.search(total, target, None, work, found);
        }
        let sieve = sieves.get(self.shape, self.count, self.known_values, work)?;
        if !self.may_split(Some(sieve), self.count.parts, total, target) {
            return Ok(());
        }
        self.search(total, target, Some(sieve), work, found)
    }

    /// Whether `total` can be split into `parts` (or more, if the count is open) that xor to `xor`.
    fn may_split(&self, sieve: Option<&Knapsack>, parts: usize, total: u64, xor: u64) -> bool {
        let Some(sieve) = sieve.filter(|_| parts > 1 || self.count.or_more) else {
            return self.known_values.at(total) == xor;
        };
        // A table that proves a period ends with a whole period of every layer.
        let len = self.known_values.table.len() as u64;
        let total = match self.known_values.cycle() {
            Some((_, period, _)) if total >= len => len - period + (total - len) % period,
            _ => total,
        };
        usize::try_from(xor).is_ok_and(|xor| sieve.has(parts, total as usize, xor))
    }

    /// Depth first over all parts but the largest, with its own stack, since parts may be many.
    fn search(
        &self,
        mut rest: u64,
        mut xor: u64,
        sieve: Option<&Knapsack>,
        work: &mut Work,
        found: &mut dyn FnMut(&[u64]) -> Flow,
    ) -> Flow {
        let (preperiod, period, _) = self.known_values.cycle().unwrap_or((u64::MAX, 0, 0));
        let gap = u64::from(self.shape == Shape::AllDifferent);
        let mut parts: Vec<u64> = Vec::new();
        // For each place, the part at which it began or last led to a split. Moving a period from it
        // to the largest part keeps the xor, so after a whole period without a split there is none.
        let mut fruitful = vec![1];
        let mut next = 1;
        loop {
            work.spend(30)?;
            let after = self.count.parts.saturating_sub(parts.len() + 1).max(1);
            let room = self.count.or_more || parts.len() + 2 <= self.count.parts;
            let barren = next > fruitful[parts.len()].max(preperiod).saturating_add(period);
            if !room || barren || next.saturating_mul(after as u64 + 1) + gap > rest {
                let Some(last) = parts.pop() else { return Ok(()) };
                fruitful.pop();
                (rest, xor, next) = (rest + last, xor ^ self.known_values.at(last), last + 1);
            } else if self.may_split(sieve, after, rest - next, xor ^ self.known_values.at(next)) {
                parts.push(next);
                (rest, xor, next) = (rest - next, xor ^ self.known_values.at(next), next + gap);
                let unequal = self.shape != Shape::NotAllEqual || parts[0] != rest;
                if self.count.allows(parts.len() + 1) && self.known_values.at(rest) == xor && unequal {
                    found(&[&parts[..], &[rest]].concat())?;
                    fruitful.clone_from(&parts);
                }
                fruitful.push(next);
            } else {
                next += 1;
            }
        }
    }
}
