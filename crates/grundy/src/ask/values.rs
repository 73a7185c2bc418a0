//! The values of a range of heaps, and the P-positions among them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use itertools::Either;

use crate::ask::summary::{Summary, sum_and_top};
use crate::engine::heap::{FoldedTable, KnownValues, Table, TableRule};
use crate::engine::outcome::OutcomeTable;

/// The nim-values of heaps 0 to some last heap.
///
/// Where a formula or a period gives them they are made as they are read, so a long range is cheap. Where they did
/// not fit in memory they are computed again as they are read, so [`iter`](Self::iter) is far faster than
/// [`get`](Self::get).
#[derive(Clone)]
pub struct Values {
    source: Source,
    last: u64,
}

#[derive(Clone)]
enum Source {
    KnownValues(KnownValues, TableRule),
    FoldedTable(Arc<(FoldedTable, Summary)>),
}

impl Values {
    pub(crate) fn new(known_values: KnownValues, table_rule: TableRule, last: u64) -> Self {
        Self { source: Source::KnownValues(known_values, table_rule), last }
    }

    pub(crate) fn of_folded_table(folded_table: FoldedTable, summary: Summary, last: u64) -> Self {
        Self { source: Source::FoldedTable(Arc::new((folded_table, summary))), last }
    }

    /// The value of `heap`, if it is in the range.
    pub fn get(&self, heap: u64) -> Option<u64> {
        match &self.source {
            _ if heap > self.last => None,
            Source::KnownValues(known_values, _) => Some(known_values.at(heap)),
            Source::FoldedTable(folded) => folded.0.values(heap..heap + 1).next(),
        }
    }

    /// The values in order, from heap 0.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        self.iter_from(0)
    }

    pub(crate) fn iter_from(&self, first: u64) -> impl Iterator<Item = u64> + '_ {
        match &self.source {
            Source::KnownValues(known_values, _) => {
                Either::Left((first..self.last + 1).map(|heap| known_values.at(heap)))
            }
            Source::FoldedTable(folded) => Either::Right(folded.0.values(first..self.last + 1)),
        }
    }

    pub(crate) fn largest(&self) -> u64 {
        match &self.source {
            Source::KnownValues(known_values, _) => known_values.at(sum_and_top(known_values, self.last).1),
            Source::FoldedTable(folded) => folded.1.largest,
        }
    }

    /// The values in order, if they are all stored, and at two bytes each.
    pub fn as_slice(&self) -> Option<&[u16]> {
        match &self.source {
            Source::KnownValues(known_values, _) => match &*known_values.table {
                Table::Narrow(values) => values.get(..=usize::try_from(self.last).ok()?),
                Table::Wide(_) => None,
            },
            Source::FoldedTable(_) => None,
        }
    }

    /// Totals over the range.
    pub fn summary(&self) -> Summary {
        match &self.source {
            Source::KnownValues(known_values, table_rule) => {
                Summary::of_facts(known_values, self.last, table_rule.heap_rule())
            }
            Source::FoldedTable(folded) => folded.1.clone(),
        }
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
#[derive(Clone)]
pub struct Losing {
    /// Which heaps lose is read from the outcomes where there are any, and otherwise from the values.
    outcomes: Option<Arc<OutcomeTable>>,
    known_values: KnownValues,
    first: u64,
    last: u64,
    /// The value of a losing heap: 0, or 1 in a misère subtraction game.
    lost: u64,
    /// The heaps that are read one by one.
    head: u64,
    /// After them the pattern of losses repeats, with this period and these runs in each.
    period: u64,
    runs: Vec<Range<u64>>,
}

impl Losing {
    pub(crate) fn new(known_values: KnownValues, last: u64, lost: u64) -> Self {
        let len = last + 1;
        let (head, period, runs) = match (known_values.cycle(), known_values.plateau()) {
            (Some((_, period, _)), Some(plateau)) => {
                (0, period, std::iter::once(lost * plateau..plateau.saturating_mul(lost + 1)).collect())
            }
            (Some((preperiod, period, 0)), _) => {
                let places = (0..period).filter(|place| known_values.at(preperiod + place) == lost);
                (preperiod, period, places.map(|place| place..place + 1).collect())
            }
            // With a saltus, the values leave 0 behind after one period, and 1 after two.
            (Some((preperiod, period, _)), _) => (preperiod + (lost + 1) * period, 1, Vec::new()),
            (None, _) => (len, 1, Vec::new()),
        };
        Self { head: head.min(len), period, runs, outcomes: None, known_values, first: 0, last, lost }
    }

    pub(crate) fn of_outcomes(table: Arc<OutcomeTable>, last: u64) -> Self {
        Self { outcomes: Some(table), ..Self::new(KnownValues::default(), last, 0) }
    }

    /// Leaves out the heaps below `first`, which must not pass the last.
    pub(crate) fn starting_at(self, first: u64) -> Self {
        Self { first, ..self }
    }

    /// Whether a heap in the range loses.
    pub(crate) fn contains(&self, heap: u64) -> bool {
        match &self.outcomes {
            Some(table) => table.loses(&[heap as i64]) == Some(true),
            None => self.known_values.at(heap) == self.lost,
        }
    }

    /// The losing heaps, in rising order.
    pub fn heaps(&self) -> impl Iterator<Item = u64> + '_ {
        let skipped = self.first.saturating_sub(self.head) / self.period * self.period;
        let first_cycle = (!self.runs.is_empty()).then_some(self.head + skipped);
        let starts = std::iter::successors(first_cycle, |start| start.checked_add(self.period));
        let runs = starts.flat_map(move |start| {
            self.runs
                .iter()
                .map(move |run| start.saturating_add(run.start).max(self.first)..start.saturating_add(run.end))
        });
        self.head_heaps().chain(runs.flatten().take_while(|&heap| heap <= self.last))
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.head_heaps().count() as u64 + self.in_runs_below(self.last + 1) - self.in_runs_below(self.first)
    }

    /// How many losing heaps there are from the end of the head to before `end`.
    fn in_runs_below(&self, end: u64) -> u64 {
        let after = end.saturating_sub(self.head);
        let (cycles, left) = (after / self.period, after % self.period);
        self.runs.iter().map(|run| cycles * (run.end - run.start) + left.min(run.end).saturating_sub(run.start)).sum()
    }

    fn head_heaps(&self) -> impl Iterator<Item = u64> + '_ {
        match &self.outcomes {
            Some(table) => Either::Left(table.losing_in_row(&[], self.first..=self.last)),
            None => Either::Right((self.first..self.head).filter(|&heap| self.contains(heap))),
        }
    }
}

impl fmt::Debug for Losing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Losing").field("last", &self.last).finish_non_exhaustive()
    }
}
