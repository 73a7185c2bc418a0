//! The period of the values in a region: along one coordinate, or among the positions that a filter keeps.

use std::sync::Arc;

use super::Region;
use crate::ask::period::Period;
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::Patience;
use crate::base::words::series;
use crate::engine::heap::Table;
use crate::model::rule::Rule;
use crate::model::status::Status;

/// A search without an end starts with this many terms, and doubles them.
const FIRST_STAGE: u64 = 256;
/// No theorem can end such a search. It ends after this many terms, if a pattern has held for nearly all of them.
const ENOUGH_TERMS: usize = 1 << 16;

impl Solver {
    /// The least period of the values in a region, which must be a sequence: all its coordinates but one are fixed, or
    /// it has a filter. With a filter, the period and the preperiod count the positions that pass it, from 0.
    ///
    /// A period is proved only for a rule on heaps without a filter, and is then that of all the heaps. Where the free
    /// coordinate ends at `u64::MAX`, the search ends at the job's limit of time or memory, and that is no error.
    ///
    /// ```
    /// let (parser, mut solver) = (grundy::Parser::new(), grundy::Solver::default());
    /// let rule = parser.rule("(x,p) -> (x-s,p) for s in 2,12,14 | (x,0) if p==1 and x>=2")?;
    /// let period = solver.period_in(&rule, &parser.region(&rule, &["p=1"], 0..=400)?)?;
    /// assert_eq!((period.status, period.period), (grundy::Status::Observed, Some(24u32.into())));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn period_in(&mut self, rule: &Rule, region: &Region) -> Result<Period> {
        self.need_normal_play()?;
        region.check(rule)?;
        let is_endless = region.last() == u64::MAX;
        if region.arity() == 1 && region.filter().is_none() && (region.is_whole() || !is_endless) {
            let period = self.period(rule, (!is_endless).then_some(region.last()))?;
            if region.is_whole() || period.status == Status::Proved {
                return Ok(period);
            }
        } else {
            self.engines.work.begin(if is_endless { Patience::WhileHopeful } else { Patience::Endless });
        }
        let mut terms = Arc::new(Table::default());
        match region.sequence_axis() {
            Some(axis) if *region.ranges()[axis].end() == u64::MAX => self.seek_along(rule, region, axis),
            None if region.filter().is_none() || is_endless => Err(not_a_sequence(region)),
            _ => {
                self.add_terms(rule, region, Arc::make_mut(&mut terms))?;
                if terms.len() == 0 {
                    return Err(Error::illegal("no position in the range meets the condition"));
                }
                Ok(Period::of_terms(rule, region, terms))
            }
        }
    }

    fn seek_along(&mut self, rule: &Rule, region: &Region, axis: usize) -> Result<Period> {
        let (first, mut terms) = (*region.ranges()[axis].start(), Arc::new(Table::default()));
        let mut stage = first..=first.saturating_add(FIRST_STAGE - 1);
        loop {
            let end = *stage.end();
            let stopped = self.add_terms(rule, &region.clipped(axis, stage), Arc::make_mut(&mut terms)).err();
            if let Some(error) = &stopped
                && (terms.len() == 0 || !matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory))
            {
                return Err(error.clone());
            }
            // Without a filter, a stage that was cut short still adds its first terms.
            let reached = if region.filter().is_none() { first + terms.len() as u64 - 1 } else { end };
            let mut period = Period::of_terms(rule, &region.clipped(axis, first..=reached), terms.clone());
            period.stopped_by = stopped.map(|error| error.kind());
            let is_settled =
                period.known_values.cycle().is_some_and(|(start, len, _)| 100 * (start + len) <= terms.len() as u64);
            if period.stopped_by.is_some() || (is_settled && terms.len() >= ENOUGH_TERMS) {
                return Ok(period);
            }
            stage = end + 1..=end.saturating_add(end - first + 1);
        }
    }

    fn add_terms(&mut self, rule: &Rule, region: &Region, terms: &mut Table) -> Result<()> {
        let added = self.each_value(rule, region, &mut |_, value, work| {
            // The search or the table has no total that says when to stop hoping.
            work.progress.total = None;
            // A vector that grows may hold twice what it uses.
            work.afford(4 * terms.bytes())?;
            let value = u32::try_from(value)
                .map_err(|_| Error::new(ErrorKind::Size, "a period is sought only among values below 2^32"))?;
            Ok(terms.push(value)?)
        });
        added.map(drop)
    }
}

fn not_a_sequence(region: &Region) -> Error {
    let free = region.free_axes();
    let names = series(free.iter().map(|&axis| &region.names()[axis]), "and");
    let last = &region.names()[free[free.len() - 1]];
    let hint = match region.filter() {
        Some(_) => "give their last number, as in --to 1000".into(),
        None => format!("fix all but one, as in --in {last}=1"),
    };
    Error::illegal(format!("only a sequence has a period, and here the coordinates {names} vary")).with_hint(hint)
}
