//! Totals over a range of heaps, as the published tables give them.

use std::convert::Infallible;
use std::ops::Range;

use serde_json::{Value, json};

use crate::ask::grid::check_exact;
use crate::ask::region::{Fields, Region};
use crate::ask::solver::Solver;
use crate::base::error::{Error, Result};
use crate::base::ground::Ground;
use crate::base::job::{Patience, Work};
use crate::engine::heap::{Classes, HeapRule, KnownValues, LongRun, Tally, best_classes, each_width};
use crate::model::rule::Rule;

/// The most values of a formula that are made one by one, for a histogram and a checksum.
const MOST_MADE: u64 = 1 << 24;

/// Totals over a range of heaps, which starts at heap 0.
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
    /// How many heaps have each value, from 0 to the largest. `None` if a value passes 65,535, or `crc32` is `None`.
    pub histogram: Option<Vec<u64>>,
    /// The CRC-32, as zlib computes it, of the values as 32-bit little-endian numbers. `None` where a formula or a
    /// saltus gives more than 2^24 values that do not repeat.
    pub crc32: Option<u32>,
    /// The division with the fewest rare heaps, for a finite code whose moves leave at most two heaps.
    pub rare: Option<RareHeaps>,
}

/// The heaps whose values have an even number of bits under a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RareHeaps {
    /// It has no bit above the largest value's.
    pub mask: u64,
    /// Where this is some j, heap n counts as n + j more bits.
    pub parity: Option<u8>,
    /// How many there are, with heap 0 if it is one.
    pub count: u64,
    /// The last of them.
    pub last: Option<u64>,
}

/// The totals that any region has, whether of heaps or of tuples.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Totals {
    /// The value of the last position.
    pub last: u64,
    /// The largest value.
    pub largest: u64,
    /// The first position that has it.
    pub largest_at: Vec<u64>,
    /// The ordinary sum of the values.
    pub sum: u128,
    /// Where the values came from.
    pub ground: Ground,
}

impl Totals {
    /// Its fields in JSON.
    pub fn json_fields(&self) -> Fields {
        vec![
            ("last", self.last.into()),
            ("largest", self.largest.into()),
            ("largest_at", position_json(&self.largest_at)),
            ("sum", self.sum.to_string().into()),
            ("ground", self.ground.to_string().into()),
        ]
    }
}

/// A heap as a number, and a tuple as a list.
pub(crate) fn position_json(position: &[u64]) -> Value {
    if let [heap] = position { json!(heap) } else { json!(position) }
}

impl Solver {
    /// Totals over a region, whose values are not kept.
    #[doc(hidden)]
    pub fn totals(&mut self, rule: &Rule, region: &Region) -> Result<Totals> {
        check_exact(region)?;
        self.engines.work.begin(Patience::Endless);
        let mut totals = Totals { last: 0, largest: 0, largest_at: Vec::new(), sum: 0, ground: Ground::Table };
        totals.ground = self.each_value(rule, region, &mut |position, value, _| {
            if value > totals.largest || totals.largest_at.is_empty() {
                totals.largest = value;
                position.clone_into(&mut totals.largest_at);
            }
            totals.last = value;
            totals.sum += u128::from(value);
            Ok(())
        })?;
        if totals.largest_at.is_empty() {
            return Err(Error::illegal("no position in the range meets the condition"));
        }
        Ok(totals)
    }
}

impl RareHeaps {
    /// `heaps` go down from the last that may be rare.
    fn new(classes: Classes, count: u64, mut heaps: impl Iterator<Item = u64>, value: impl Fn(u64) -> u64) -> Self {
        let last = heaps.find(|&heap| !classes.is_common(value(heap) as u16, (heap % 2) as usize));
        Self { mask: classes.mask.into(), parity: classes.parity.map(|parity| parity as u8), count, last }
    }
}

fn histogram(tally: &Tally) -> Option<Vec<u64>> {
    Some(tally.counts()?.iter().map(|[even, odd]| (even + odd) as u64).collect())
}

impl Summary {
    /// The totals that it shares with any region.
    #[doc(hidden)]
    pub fn totals(&self) -> Totals {
        let &Self { last, largest, largest_at, sum, ground, .. } = self;
        Totals { last, largest, largest_at: vec![largest_at], sum, ground }
    }

    /// Its fields in JSON.
    #[doc(hidden)]
    pub fn json_fields(&self) -> Fields {
        let mut fields = self.totals().json_fields();
        fields.extend([
            ("mask", self.rare.map(|rare| rare.mask).into()),
            ("parity", self.rare.and_then(|rare| rare.parity).into()),
            ("rare_count", self.rare.map(|rare| rare.count).into()),
            ("last_rare", self.rare.and_then(|rare| rare.last).into()),
            ("crc32", self.crc32.into()),
            ("histogram", self.histogram.clone().into()),
        ]);
        fields
    }

    pub(crate) fn of_facts(known_values: &KnownValues, last: u64, rule: Option<&HeapRule>) -> Self {
        let (sum, largest_at) = sum_and_top(known_values, last);
        let tally = tally(known_values, last + 1);
        let best =
            rule.zip(tally.as_ref().and_then(Tally::counts)).and_then(|(rule, counts)| best_classes(rule, counts));
        // Classes repeat after two periods at most.
        let (preperiod, period, _) = known_values.cycle().unwrap_or((last + 1, 0, 0));
        let heaps =
            (0..preperiod.min(last + 1)).chain(preperiod.max(last.saturating_sub(period.saturating_mul(2)))..last + 1);
        Self {
            last: known_values.at(last),
            largest: known_values.at(largest_at),
            largest_at,
            sum,
            ground: known_values.ground(&last.into()),
            histogram: tally.as_ref().and_then(histogram),
            crc32: tally.map(|tally| tally.crc32),
            rare: best
                .map(|(classes, count)| RareHeaps::new(classes, count, heaps.rev(), |heap| known_values.at(heap))),
        }
    }

    /// `last` is past the run's prefix.
    pub(crate) fn of_run(run: &LongRun, last: u64, work: &mut Work) -> Result<Self> {
        let folded_table = &run.folded_table;
        let tally = work.unpaused(|work| folded_table.tally_to(last + 1, work))?;
        let histogram = histogram(&tally);
        let value = |heap: u64| u64::from(folded_table.prefix[heap as usize]);
        let rare = folded_table.classes().map(|classes| {
            let heaps = || (0..folded_table.depth()).rev();
            let count = heaps().filter(|&heap| !classes.is_common(value(heap) as u16, heap as usize)).count();
            RareHeaps::new(classes.within(tally.largest as u16), count as u64, heaps(), value)
        });
        Ok(Self {
            last: run.value(last),
            largest: tally.largest.into(),
            largest_at: tally.largest_at,
            sum: (0..).zip(histogram.iter().flatten()).map(|(value, &count)| value * u128::from(count)).sum(),
            ground: if run.proof().is_some_and(|proof| proof.len <= last) { Ground::Period } else { Ground::Table },
            histogram,
            crc32: Some(tally.crc32),
            rare,
        })
    }
}

fn tally(known_values: &KnownValues, len: u64) -> Option<Tally> {
    let stretch = |start: u64, end: u64| {
        let mut tally = Tally::default();
        if end <= known_values.table.len() as u64 {
            each_width!(&*known_values.table, values => tally.add(&values[start as usize..end as usize]));
        } else {
            for first in (start..end).step_by(1 << 12) {
                tally
                    .add(&Vec::from_iter((first..end.min(first + (1 << 12))).map(|heap| known_values.at(heap) as u32)));
            }
        }
        tally
    };
    let most = MOST_MADE.max(known_values.table.len() as u64);
    match known_values.cycle() {
        Some((preperiod, period, 0)) if preperiod.saturating_add(period) <= most.min(len) => {
            let mut tally = stretch(0, preperiod);
            let cycle = |start, end| Ok::<_, Infallible>(stretch(preperiod + start, preperiod + end));
            let Ok(()) = tally.join_cycles(len - preperiod, period, cycle);
            Some(tally)
        }
        _ => (len <= most).then(|| stretch(0, len)),
    }
}

/// The sum of heaps 0 to `last`, and the first with the largest value.
pub(super) fn sum_and_top(known_values: &KnownValues, last: u64) -> (u128, u64) {
    let len = last + 1;
    let cycle = known_values.cycle().filter(|&(preperiod, period, _)| len > preperiod.saturating_add(period));
    let Some((preperiod, period, saltus)) = cycle else { return totals(known_values, 0..len) };
    let (cycles, left) = ((len - preperiod) / period, (len - preperiod) % period);
    let (head, head_top) = totals(known_values, 0..preperiod + period);
    let (cycle, cycle_top) = totals(known_values, preperiod..preperiod + period);
    let (tail, tail_top) = totals(known_values, preperiod..preperiod + left);
    let whole = u128::from(cycles);
    let rises = u128::from(period) * (whole * (whole - 1) / 2) + u128::from(left) * whole;
    let tops = [head_top, cycle_top + (cycles - 1) * period, (tail_top + cycles * period).min(last)];
    let top = tops.into_iter().rev().max_by_key(|&heap| known_values.at(heap));
    (head + cycle * (whole - 1) + tail + rises * u128::from(saltus), top.unwrap_or(0))
}

/// The same, for heaps before the end of the first period.
fn totals(known_values: &KnownValues, heaps: Range<u64>) -> (u128, u64) {
    if let Some(plateau) = known_values.plateau() {
        // The range starts at 0, and its values climb by one at each plateau.
        let (steps, left) = (u128::from(heaps.end / plateau), u128::from(heaps.end % plateau));
        let sum = u128::from(plateau) * (steps * steps.saturating_sub(1) / 2) + left * steps;
        return (sum, heaps.end.saturating_sub(1) / plateau * plateau);
    }
    if heaps.end > known_values.table.len() as u64 {
        let top = heaps.clone().rev().max_by_key(|&heap| known_values.at(heap)).unwrap_or(heaps.start);
        return (heaps.map(|heap| u128::from(known_values.at(heap))).sum(), top);
    }
    each_width!(&*known_values.table, values => {
        let values = &values[heaps.start as usize..heaps.end as usize];
        let sums = values.chunks(1 << 16).map(|chunk| chunk.iter().map(|&value| u64::from(value)).sum::<u64>());
        let largest = values.iter().copied().max();
        let top = values.iter().position(|&value| Some(value) == largest).unwrap_or(0);
        (sums.map(u128::from).sum(), heaps.start + top as u64)
    })
}
