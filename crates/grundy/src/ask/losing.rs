//! The P-positions in a region, as a list or as a sum.

use std::sync::Arc;

use itertools::Either;

use crate::ask::grid::{check_exact, need_tuples, push};
use crate::ask::region::{Formula, MOST_POSITIONS, Region};
use crate::ask::solver::Solver;
use crate::ask::values::Losing;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::{Patience, Work};
use crate::engine::heap::TableRule;
use crate::engine::outcome::{LastOutcomes, OutcomeTable, is_invariant};
use crate::model::answer::Convention;
use crate::model::rule::Rule;

/// The P-positions in a [`Region`], in dictionary order. See [`Solver::losing_in`].
#[derive(Clone, Debug)]
pub struct LosingPositions {
    arity: usize,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    /// Heaps that may be made as they are read.
    Heaps(Losing),
    /// The coordinates of the positions, end to end.
    Stored(Vec<u64>),
}

impl LosingPositions {
    /// How many there are.
    pub fn count(&self) -> u64 {
        match &self.source {
            Source::Heaps(losing) => losing.count(),
            Source::Stored(coordinates) => (coordinates.len() / self.arity) as u64,
        }
    }

    /// The coordinates of each. A heap has one.
    pub fn iter(&self) -> impl Iterator<Item = Vec<u64>> + '_ {
        match &self.source {
            Source::Heaps(losing) => Either::Left(losing.heaps().map(|heap| vec![heap])),
            Source::Stored(coordinates) => Either::Right(coordinates.chunks(self.arity).map(<[u64]>::to_vec)),
        }
    }

    /// The same coordinates end to end, which is faster.
    pub fn coordinates(&self) -> impl Iterator<Item = u64> + '_ {
        match &self.source {
            Source::Heaps(losing) => Either::Left(losing.heaps()),
            Source::Stored(coordinates) => Either::Right(coordinates.iter().copied()),
        }
    }
}

/// The result of [`Solver::sum_over_losing`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LosingSum {
    /// How many P-positions there are.
    pub count: u64,
    /// The sum of the formula's values at them.
    pub sum: i128,
}

impl Solver {
    /// The P-positions in a region, for a rule on heaps or on tuples.
    pub fn losing_in(&mut self, rule: &Rule, region: &Region) -> Result<LosingPositions> {
        region.check(rule)?;
        if region.filter().is_none()
            && let Some(losing) = self.losing_heaps(rule, region)?
        {
            return Ok(LosingPositions { arity: 1, source: Source::Heaps(losing) });
        }
        let mut coordinates = Vec::new();
        self.each_losing(rule, region, &mut |position, work| {
            position.iter().try_for_each(|&coordinate| push(&mut coordinates, coordinate, work))
        })?;
        Ok(LosingPositions { arity: region.arity(), source: Source::Stored(coordinates) })
    }

    /// The P-positions with each coordinate from 0 to `last`, in dictionary order, for a rule on tuples.
    pub fn losing_tuples(&mut self, rule: &Rule, last: u64) -> Result<impl Iterator<Item = Vec<u64>> + Clone + use<>> {
        need_tuples(rule)?;
        let losing = self.losing_in(rule, &Region::new(rule, 0..=last))?;
        let (arity, coordinates): (_, Arc<[u64]>) = (losing.arity, losing.coordinates().collect());
        Ok((0..coordinates.len()).step_by(arity).map(move |first| coordinates[first..first + arity].to_vec()))
    }

    /// Adds up a formula over the P-positions in a region, without listing them.
    ///
    /// ```
    /// use grundy::{Parser, Region, Solver};
    ///
    /// let rule = "take 1..6".parse()?;
    /// let square = Parser::new().formula("n*n", &rule)?;
    /// let total = Solver::default().sum_over_losing(&rule, &Region::new(&rule, 1..=20), &square)?;
    /// assert_eq!((total.count, total.sum), (2, 7 * 7 + 14 * 14));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn sum_over_losing(&mut self, rule: &Rule, region: &Region, term: &Formula) -> Result<LosingSum> {
        region.check(rule)?;
        if term.arity() != region.arity() {
            return Err(Error::illegal("the formula to add up was read for another rule"));
        }
        // At most 10^11 terms of 64 bits cannot overflow.
        let mut total = LosingSum { count: 0, sum: 0 };
        self.each_losing(rule, region, &mut |position, work| {
            total.count += 1;
            total.sum += i128::from(term.at(position, work)?);
            Ok(())
        })?;
        Ok(total)
    }

    /// Begins a question, and visits the P-positions that the region admits.
    fn each_losing(
        &mut self,
        rule: &Rule,
        region: &Region,
        visit: &mut dyn FnMut(&[u64], &mut Work) -> Result<()>,
    ) -> Result<()> {
        if let Some(assumption) = &region.assumption {
            return self.each_assumed_losing(rule, assumption, region, visit);
        } else if let Some(losing) = self.losing_heaps(rule, region)? {
            let work = &mut self.engines.work;
            (work.patience, work.progress.total) = (Patience::Endless, Some(region.last() + 1));
            for heap in losing.heaps() {
                work.progress.done = heap;
                if region.admits(&[heap], work)? {
                    visit(&[heap], work)?;
                }
            }
            return Ok(());
        }
        check_exact(region).or_else(|error| self.check_room(region).and(Err(error)))?;
        self.engines.work.begin(Patience::Endless);
        if let Some(table) = self.outcome_table(rule, region)? {
            let (work, ranges) = (&mut self.engines.work, region.ranges());
            let last = ranges.len() - 1;
            // Only the rows are walked. The table gives the positions of each that lose.
            let mut position = Vec::from_iter(ranges.iter().map(|range| *range.start()));
            loop {
                work.spend(50 + region.side(last) / 64)?;
                for column in table.losing_in_row(&position[..last], ranges[last].clone()) {
                    position[last] = column;
                    if work.spend(20).and(region.admits(&position, work))? {
                        visit(&position, work)?;
                    }
                }
                let Some(axis) = (0..last).rfind(|&axis| position[axis] < *ranges[axis].end()) else { return Ok(()) };
                position[axis] += 1;
                (axis + 1..last).for_each(|later| position[later] = *ranges[later].start());
            }
        }
        self.check_room(region)?;
        self.each_outcome(rule, region, &mut |position, loses, work| {
            if loses {
                visit(position, work)?;
            }
            Ok(())
        })
    }

    /// The outcomes from 0 to the region's far corner, within a question that has begun, if the rule has such a table.
    pub(crate) fn outcome_table(&mut self, rule: &Rule, region: &Region) -> Result<Option<Arc<OutcomeTable>>> {
        let is_misere = self.convention() == Convention::Misere;
        let program = match rule.0.table_rule() {
            _ if region.assumption.is_some() => return Ok(None),
            Some(TableRule::Typed(program)) if rule.0.follows_table_rule() && (rule.0.has_misere() || !is_misere) => {
                program
            }
            _ => return Ok(None),
        };
        let corner = Vec::from_iter(region.ranges().iter().map(|range| i64::try_from(*range.end()).unwrap_or(-1)));
        // Play from a few far positions may meet little of the table, as under `n -> n/2 | n/3`.
        let is_small_part = OutcomeTable::bytes_for(&corner).is_none_or(|bytes| Some(bytes / 100) > region.volume());
        if is_small_part && !is_invariant(&program) {
            return Ok(None);
        }
        self.engines.stored(LastOutcomes::default, |outcomes, work| outcomes.reach(&program, &corner, is_misere, work))
    }

    /// The losing heaps in the region's range, whatever its filter, unless they are better found one by one.
    fn losing_heaps(&mut self, rule: &Rule, region: &Region) -> Result<Option<Losing>> {
        let ([range], None) = (region.ranges(), &region.assumption) else { return Ok(None) };
        let (first, last) = range.clone().into_inner();
        let losing = match self.convention() {
            _ if region.is_whole() => self.losing(rule, last)?,
            _ if matches!(rule.table_rule()?, TableRule::Typed(_)) => return Ok(None),
            Convention::Normal => Losing::new(self.range(rule, last)?, last, 0),
            _ => check_exact(region).and_then(|()| self.misere_losing(rule, last))?,
        };
        let losing = losing.starting_at(first);
        if losing.count() > MOST_POSITIONS {
            let error = Error::new(ErrorKind::Size, "a list may have at most 10^11 entries");
            return Err(error.with_hint("ask for a shorter range, or count them"));
        }
        Ok(Some(losing))
    }
}
