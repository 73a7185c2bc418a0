//! Tables of a rule, as long as some effort allows. Effort, and not the clock, sets their size, so that the same
//! question gets the same answer on a busy machine.

use std::time::Duration;

use super::table::{MOST_AXES, Tabulation};
use crate::ask::region::Region;
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::{Patience, Series, Work};
use crate::model::rule::Rule;

/// The time for a guess, unless the job has a limit of its own. The rest of 30 s is for starting and ending.
const USUAL_TIME: Duration = Duration::from_secs(27);
/// A table, its corner, and the tables that are derived from it.
const BYTES_IN_A_CELL: u64 = 128;

/// How large a table to make.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub cells: u64,
    /// In rough CPU cycles.
    pub effort: u64,
    /// Of the question's time, from its start.
    pub percent: u32,
}

/// The positions that a law is about.
#[derive(Clone, Debug)]
pub(super) struct Domain {
    pub region: Region,
    /// The coordinates that are not fixed.
    pub axes: Vec<usize>,
    /// For each of them, the last number that a table may have.
    pub ends: Vec<Option<u64>>,
}

impl Domain {
    /// A coordinate without a range of its own ends at `last`, if anywhere.
    pub fn new(rule: &Rule, region: Option<&Region>, last: Option<u64>) -> Result<Self> {
        let region = region.cloned().unwrap_or_else(|| Region::new(rule, 0..=0));
        region.check(rule)?;
        let axes = region.free_axes();
        if axes.len() > MOST_AXES {
            let error = Error::new(ErrorKind::Size, format!("a law may have at most {MOST_AXES} free coordinates"));
            return Err(error.with_hint("fix some of them"));
        } else if region.ranges().iter().any(|range| *range.start() >= 1 << 53) {
            return Err(Error::new(ErrorKind::Size, "a table must start below 2^53"));
        }
        let end = |&axis: &usize| if region.is_named(axis) { Some(*region.ranges()[axis].end()) } else { last };
        Ok(Self { ends: axes.iter().map(end).collect(), axes, region })
    }

    /// Whether it holds every position of the rule, so that play cannot leave it.
    pub fn is_everything(&self) -> bool {
        self.region.filter().is_none()
            && self.axes.len() == self.region.arity()
            && self.region.ranges().iter().all(|range| *range.start() == 0)
    }

    fn first(&self) -> Vec<i64> {
        self.axes.iter().map(|&axis| *self.region.ranges()[axis].start() as i64).collect()
    }

    /// The sides of the box that reaches `side` along each axis that goes so far.
    fn sides(&self, side: u64) -> Vec<usize> {
        let room = |(first, end): (i64, &Option<u64>)| {
            end.map_or(side, |end| end.saturating_sub(first as u64).saturating_add(1))
        };
        self.first().into_iter().zip(&self.ends).map(|axis| room(axis).min(side) as usize).collect()
    }
}

/// Runs `task` until it has spent `effort`, and takes off what it spent. `None` if it ran out.
pub(super) fn within_effort<C, T>(
    context: &mut C,
    work: fn(&mut C) -> &mut Work,
    effort: &mut u64,
    task: &mut dyn FnMut(&mut C) -> Result<T>,
) -> Result<Option<T>> {
    work(context).allowance = Some((*effort).max(1));
    let result = task(context);
    let left = work(context).allowance.take();
    *effort = left.unwrap_or(*effort);
    match result {
        Err(error) if error.kind() == ErrorKind::Time && left == Some(0) => Ok(None),
        result => result.map(Some),
    }
}

impl Solver {
    /// Runs many questions under one clock.
    pub(super) fn as_one_question<T>(&mut self, task: &mut dyn FnMut(&mut Self) -> Result<T>) -> Result<T> {
        self.engines.work.begin(Patience::Endless);
        self.engines.work.series = Some(Series { usual: USUAL_TIME, percent: 100 });
        let result = task(self);
        self.engines.work.series = None;
        result
    }

    /// Runs a step that may take only `percent` of the question's time, and `effort`. `None` if it ran out of effort.
    pub(super) fn bounded<T>(
        &mut self,
        percent: u32,
        effort: &mut u64,
        task: &mut dyn FnMut(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let whole = self.engines.work.series;
        self.engines.work.series = whole.map(|series| Series { percent, ..series });
        let result = within_effort(self, |solver| &mut solver.engines.work, effort, task);
        self.engines.work.series = whole;
        result
    }

    /// Grows `table` in stages, as far as the budget and the domain allow. Gives the limit that stopped it, if one did.
    pub(super) fn grow_table(
        &mut self,
        rule: &Rule,
        domain: &Domain,
        table: &mut Tabulation,
        mut budget: Budget,
    ) -> Result<Option<Error>> {
        let (arity, memory) = (domain.axes.len(), self.engines.work.memory());
        let volume =
            |side: u64| domain.sides(side).iter().fold(1u64, |volume, &side| volume.saturating_mul(side as u64));
        let most = budget.cells.min(memory / BYTES_IN_A_CELL);
        let mut side = table.sides.iter().copied().max().unwrap_or(0) as u64;
        loop {
            let mut next = (side + (side / 2 / arity as u64).max(1)).max(if arity == 1 { 24 } else { 4 });
            while volume(next) > most && next > side {
                next -= (next - side).div_ceil(64);
            }
            if next == side || domain.sides(next) == table.sides {
                let is_cramped = most < budget.cells && volume(side + 1) > most;
                return Ok(is_cramped.then(|| self.engines.work.too_little_memory()));
            }
            side = next;
            let mut stage = |solver: &mut Self| solver.table_of(rule, domain, &domain.sides(side), table.is_outcomes);
            match self.bounded(budget.percent, &mut budget.effort, &mut stage) {
                Ok(Some(grown)) => *table = grown,
                Ok(None) => return Ok(None),
                Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory | ErrorKind::Size) => {
                    return Ok(Some(error));
                }
                Err(error) => return Err(error),
            }
        }
    }

    pub(super) fn table_of(
        &mut self,
        rule: &Rule,
        domain: &Domain,
        sides: &[usize],
        is_outcomes: bool,
    ) -> Result<Tabulation> {
        let mut table = Tabulation::empty(&domain.first(), sides, is_outcomes);
        let mut region = domain.region.clone();
        for (place, &axis) in domain.axes.iter().enumerate() {
            region = region.with_range(axis, table.first[place] as u64..=table.last(place) as u64);
        }
        let mut set = |position: &[u64], cell: u64| {
            table.set(domain.axes.iter().map(|&axis| position[axis] as i64), cell as i64);
            Ok(())
        };
        if is_outcomes {
            self.each_outcome(rule, &region, &mut |position, loses, _| set(position, loses.into()))?;
        } else {
            self.each_value(rule, &region, &mut |position, value, _| set(position, value))?;
        }
        Ok(table)
    }
}

/// The numbers in a rule's text, rising, and each once. Products and powers such as `2*10^9` count too. The digits of a
/// code such as `0.137` are no number.
pub(super) fn numbers_in(text: &str) -> Vec<i64> {
    let (mut numbers, mut rest) = (Vec::new(), text);
    // The product that is being read: its earlier factors, and its last.
    let (mut factors, mut last) = (1i64, 1i64);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let end = rest[start..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |len| start + len);
        let (before, number) = (&rest[..start], rest[start..end].parse().unwrap_or(i64::MAX));
        rest = &rest[end..];
        (factors, last) = match before.trim() {
            "*" => (factors.saturating_mul(last), number),
            "^" => (factors, last.saturating_pow(number.min(64) as u32)),
            _ => (1, number),
        };
        if !before.ends_with(char::is_alphabetic) && before != "." {
            numbers.extend([number, factors.saturating_mul(last)]);
        }
    }
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
