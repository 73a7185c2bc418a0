//! The answer to a search for a period.

use std::fmt;

use num_bigint::BigUint;

use crate::ErrorKind;
use crate::heap::{Facts, Law, Sequence};

/// How sure a [`Period`] or a [`Quotient`](crate::Quotient) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// A theorem applies, and its whole range was checked.
    Proved,
    /// The pattern holds over the last half of the range, and for three periods. It may fail later.
    Observed,
    /// There is no such pattern in the range.
    Unknown,
    /// A quotient holds up to some heap, and nothing is known of larger ones.
    Partial,
}

impl fmt::Display for Status {
    /// Writes `proved`, `observed`, `unknown` or `partial`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Observed => "observed",
            Self::Unknown => "unknown",
            Self::Partial => "partial",
        })
    }
}

/// The least period of a nim-sequence: G(n + period) = G(n) + saltus for every n from the preperiod on.
///
/// ```
/// let kayles = grundy::period("kayles")?;
/// assert_eq!(kayles.preperiod, Some(71u32.into()));
/// assert_eq!(kayles.exceptions().last(), Some((70, 6)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Period {
    /// How sure the pattern is.
    pub status: Status,
    /// The first heap from which the pattern holds, counting from 0. `None` if the status is unknown.
    pub preperiod: Option<BigUint>,
    /// The least period. `None` if the status is unknown.
    pub period: Option<BigUint>,
    /// What the values rise by in each period. `None` if the status is unknown.
    pub saltus: Option<BigUint>,
    /// The last heap whose value was computed, or 0 where a formula needs none.
    pub computed_to: u64,
    /// The name of the theorem that proves the pattern, for people.
    pub theorem: Option<&'static str>,
    /// Whether a built-in theorem covers this rule and this kind of pattern, so that a long enough table could prove it.
    pub provable: bool,
    /// The limit that ended a search without a last heap.
    pub stopped_by: Option<ErrorKind>,
    /// Its law may be only observed, so it must never answer for a heap past the table.
    facts: Facts,
}

impl Period {
    pub(crate) fn new(sequence: &Sequence, mut facts: Facts, limit: Option<usize>) -> Self {
        let (mut status, mut len) = (Status::Proved, facts.table.len());
        if facts.law.is_none() {
            len = len.min(limit.unwrap_or(len));
            facts.law = sequence.observe(&facts, len).map(Law::Periodic);
            status = if facts.law.is_some() { Status::Observed } else { Status::Unknown };
        }
        let cycle = facts.cycle();
        Self {
            status,
            preperiod: cycle.map(|(preperiod, ..)| preperiod.into()),
            period: match &facts.law {
                Some(Law::Run(run)) => Some(&run.least + &run.most),
                _ => cycle.map(|(_, period, _)| period.into()),
            },
            saltus: cycle.map(|(.., saltus)| saltus.into()),
            computed_to: len.saturating_sub(1) as u64,
            theorem: sequence.proof(),
            provable: sequence.could_prove(cycle.is_some_and(|(.., saltus)| saltus > 0)),
            stopped_by: None,
            facts,
        }
    }

    /// The values of one period, from the preperiod on. It ends early in a period longer than 2^64 - 1.
    pub fn repeating_values(&self) -> impl Iterator<Item = u64> + '_ {
        let (preperiod, period, _) = self.facts.cycle().unwrap_or_default();
        (preperiod..preperiod + period).map(|heap| self.facts.at(heap))
    }

    /// The heaps before the preperiod that break the pattern when it is carried back, each with its value.
    pub fn exceptions(&self) -> impl Iterator<Item = (u64, u64)> + '_ {
        let (preperiod, period, saltus) = self.facts.cycle().unwrap_or_default();
        (0..preperiod).map(|heap| (heap, self.facts.at(heap))).filter(move |&(heap, value)| {
            let cycles = (preperiod - heap).div_ceil(period);
            value.saturating_add(cycles.saturating_mul(saltus)) != self.facts.at(heap + cycles * period)
        })
    }

    pub(crate) fn so_far(&self) -> String {
        match self.facts.cycle() {
            Some((preperiod, period, saltus)) => {
                format!("period {period} with saltus {saltus} is {} from heap {preperiod}", self.status)
            }
            None => "none is observed".into(),
        }
    }
}

impl fmt::Debug for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Period")
            .field("status", &self.status)
            .field("preperiod", &self.preperiod)
            .field("period", &self.period)
            .field("saltus", &self.saltus)
            .field("computed_to", &self.computed_to)
            .finish_non_exhaustive()
    }
}
