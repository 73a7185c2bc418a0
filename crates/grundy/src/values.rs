//! The values of a range of heaps, their totals, and the P-positions among them.

use std::fmt;
use std::ops::Range;

use crate::Ground;
use crate::heap::{Facts, each_width};

/// The nim-values of heaps 0 to some last heap.
///
/// Where a formula or a period gives them they are made as they are read, so a long range is cheap.
#[derive(Clone)]
pub struct Values {
    facts: Facts,
    last: u64,
}

/// Totals over a range of heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The value of the last heap.
    pub last: u64,
    /// The largest value.
    pub largest: u64,
    /// The first heap that has the largest value.
    pub largest_at: u64,
    /// The ordinary sum of the values.
    pub sum: u128,
    /// Where the values came from.
    pub ground: Ground,
}

impl Values {
    pub(crate) fn new(facts: Facts, last: u64) -> Self {
        Self { facts, last }
    }

    /// The value of `heap`, if it is in the range.
    pub fn get(&self, heap: u64) -> Option<u64> {
        (heap <= self.last).then(|| self.facts.at(heap))
    }

    /// The values in order, from heap 0.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        (0..self.last + 1).map(|heap| self.facts.at(heap))
    }

    /// Totals over the range.
    pub fn summary(&self) -> Summary {
        let len = self.last + 1;
        let (sum, largest_at) =
            match self.facts.cycle().filter(|&(preperiod, period, _)| len > preperiod.saturating_add(period)) {
                None => self.totals(0..len),
                Some((preperiod, period, saltus)) => {
                    let (cycles, left) = ((len - preperiod) / period, (len - preperiod) % period);
                    let (head, head_top) = self.totals(0..preperiod + period);
                    let (cycle, cycle_top) = self.totals(preperiod..preperiod + period);
                    let (tail, tail_top) = self.totals(preperiod..preperiod + left);
                    let whole = u128::from(cycles);
                    let rises = u128::from(period) * (whole * (whole - 1) / 2) + u128::from(left) * whole;
                    let tops =
                        [head_top, cycle_top + (cycles - 1) * period, (tail_top + cycles * period).min(self.last)];
                    let top = tops.into_iter().rev().max_by_key(|&heap| self.facts.at(heap));
                    (head + cycle * (whole - 1) + tail + rises * u128::from(saltus), top.unwrap_or(0))
                }
            };
        let ground = self.facts.ground(&self.last.into());
        Summary { last: self.facts.at(self.last), largest: self.facts.at(largest_at), largest_at, sum, ground }
    }

    /// The sum, and the first heap with the largest value, for heaps before the end of the first period.
    fn totals(&self, heaps: Range<u64>) -> (u128, u64) {
        if let Some(plateau) = self.facts.plateau() {
            // The range starts at 0, and its values climb by one at each plateau.
            let (steps, left) = (u128::from(heaps.end / plateau), u128::from(heaps.end % plateau));
            let sum = u128::from(plateau) * (steps * steps.saturating_sub(1) / 2) + left * steps;
            return (sum, heaps.end.saturating_sub(1) / plateau * plateau);
        }
        if heaps.end > self.facts.table.len() as u64 {
            let top = heaps.clone().rev().max_by_key(|&heap| self.facts.at(heap)).unwrap_or(heaps.start);
            return (heaps.map(|heap| u128::from(self.facts.at(heap))).sum(), top);
        }
        each_width!(&*self.facts.table, values => {
            let values = &values[heaps.start as usize..heaps.end as usize];
            let sums = values.chunks(1 << 16).map(|chunk| chunk.iter().map(|&value| u64::from(value)).sum::<u64>());
            let largest = values.iter().copied().max();
            let top = values.iter().position(|&value| Some(value) == largest).unwrap_or(0);
            (sums.map(u128::from).sum(), heaps.start + top as u64)
        })
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Values").field("last", &self.last).finish_non_exhaustive()
    }
}

/// The P-positions among heaps 0 to some last heap.
///
/// ```
/// let losing = grundy::Solver::default().losing(&"take 1..6".parse()?, 31)?;
/// assert!(losing.heaps().eq([0, 7, 14, 21, 28]));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Losing {
    values: Values,
    /// The value of a losing heap: 0, or 1 in a misère subtraction game.
    lost: u64,
    /// The heaps that are read one by one.
    head: u64,
    /// After them the pattern of losses repeats, with this period and these runs in each.
    period: u64,
    runs: Vec<Range<u64>>,
}

impl Losing {
    pub(crate) fn new(values: Values, lost: u64) -> Self {
        let (facts, len) = (&values.facts, values.last + 1);
        let (head, period, runs) = match (facts.cycle(), facts.plateau()) {
            (Some((_, period, _)), Some(plateau)) => {
                (0, period, std::iter::once(lost * plateau..plateau.saturating_mul(lost + 1)).collect())
            }
            (Some((preperiod, period, 0)), _) => {
                let places = (0..period).filter(|place| facts.at(preperiod + place) == lost);
                (preperiod, period, places.map(|place| place..place + 1).collect())
            }
            // With a saltus, the values leave 0 behind after one period, and 1 after two.
            (Some((preperiod, period, _)), _) => (preperiod + (lost + 1) * period, 1, Vec::new()),
            (None, _) => (len, 1, Vec::new()),
        };
        Self { head: head.min(len), period, runs, values, lost }
    }

    /// The losing heaps, in rising order.
    pub fn heaps(&self) -> impl Iterator<Item = u64> + '_ {
        let first = (!self.runs.is_empty()).then_some(self.head);
        let starts = std::iter::successors(first, |start| start.checked_add(self.period));
        let runs = starts.flat_map(|start| {
            self.runs.iter().map(move |run| start.saturating_add(run.start)..start.saturating_add(run.end))
        });
        self.head_heaps().chain(runs.flatten().take_while(|&heap| heap <= self.values.last))
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        let after = self.values.last + 1 - self.head;
        let (cycles, left) = (after / self.period, after % self.period);
        let in_runs =
            self.runs.iter().map(|run| cycles * (run.end - run.start) + left.min(run.end).saturating_sub(run.start));
        self.head_heaps().count() as u64 + in_runs.sum::<u64>()
    }

    fn head_heaps(&self) -> impl Iterator<Item = u64> + '_ {
        (0..self.head).filter(|&heap| self.values.facts.at(heap) == self.lost)
    }
}
