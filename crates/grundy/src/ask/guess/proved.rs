//! The law of a rule whose period a theorem proves.

use num_bigint::BigInt;

use super::classes::periodic;
use super::finder::{Candidate, with_exceptions};
use super::formula::{Expr, Op};
use super::table::Tabulation;
use crate::ask::solver::Solver;
use crate::base::error::{ErrorKind, Result};
use crate::engine::heap::{self, HeapRule, KnownValues};
use crate::model::answer::Convention;
use crate::model::rule::Rule;

const LONGEST_TABLE: usize = 1 << 24;
const EFFORT: u64 = 3_000_000_000;
/// A formula lists the heaps before the period and one period. This many fit on a command line.
const MOST_LISTED: u64 = 30_000;

pub(super) struct Proof {
    /// `None` if the period is too long to write out.
    pub law: Option<Candidate>,
    pub theorem: &'static str,
    pub computed_to: u64,
}

impl Solver {
    /// Looks for a proof for a short while, with no heap past `last`.
    pub(super) fn proved_law(&mut self, rule: &Rule, last: Option<u64>, is_outcomes: bool) -> Result<Option<Proof>> {
        let table_rule = rule.table_rule()?;
        // By Ferguson's theorem, one heap of a misère subtraction game loses just where its value is 1.
        let lost = match (self.convention(), table_rule.heap_rule()) {
            (Convention::Normal, Some(_)) => 0,
            (Convention::Misere, Some(HeapRule::Subtraction(_))) => 1,
            _ => return Ok(None),
        };
        let limit = last.map_or(LONGEST_TABLE, |last| last.saturating_add(1).try_into().unwrap_or(usize::MAX));
        let mut seek = |solver: &mut Self| {
            solver.engines.sequence(table_rule.clone(), |sequence, work| {
                sequence.glance(limit, work)?;
                Ok(sequence.proof().map(|theorem| (theorem, sequence.known_values().clone())))
            })
        };
        let (theorem, mut known_values) = match self.bounded(25, &mut { EFFORT }, &mut seek) {
            Ok(Some(Some(proved))) => proved,
            Err(error) if error.kind() != ErrorKind::Time => return Err(error),
            _ => return Ok(None),
        };
        rule.0.amend(&mut known_values);
        let computed_to = known_values.table.len().saturating_sub(1) as u64;
        Ok(known_values.law.is_some().then(|| Proof {
            law: law(&known_values, is_outcomes.then_some(lost)),
            theorem,
            computed_to,
        }))
    }
}

/// With `lost`, the condition that a heap has that value.
fn law(known_values: &KnownValues, lost: Option<u64>) -> Option<Candidate> {
    if let Some(heap::ProvedLaw::Run(run)) = &known_values.law {
        let (least, period) = (Expr::from(BigInt::from(run.least.clone())), BigInt::from(&run.least + &run.most));
        let residue = Op::Remainder.of([Expr::Variable(0), period.into()]);
        let value = if least == 1.into() { residue } else { Op::Divide.of([residue, least]) };
        let core = lost.map_or(value.clone(), |lost| value.equals(lost as i64));
        return Some(Candidate { expr: core.clone(), core, words: None });
    }
    let (mut start, mut period, saltus) = known_values.cycle()?;
    if lost.is_some() && saltus > 0 {
        // The values have left 0 and 1 behind after two periods.
        (start, period) = (start + 2 * period, 1);
    }
    if start.saturating_add(period) > MOST_LISTED {
        return None;
    }
    let at = |heap: i64| {
        lost.map_or(known_values.at(heap as u64) as i64, |lost| (known_values.at(heap as u64) == lost).into())
    };
    let (start, period) = (start as i64, period as i64);
    let (core, words) = periodic::formula(&at, start, period, lost.is_some());
    let head = Tabulation::new(&[0], &[start as usize], lost.is_some(), &mut |heap| Some(at(heap[0])));
    let carried_back = |heap: i64| {
        let turns = (start - heap + period - 1) / period;
        at(heap + turns * period) - if lost.is_some() { 0 } else { turns * saltus as i64 }
    };
    let exceptions = Vec::from_iter(head.entries().filter(|(heap, cell)| *cell != carried_back(heap[0])));
    Some(Candidate { expr: with_exceptions(core.clone(), &exceptions, &head), core, words })
}
