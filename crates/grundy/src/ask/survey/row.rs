//! One rule's result. Its fields, in this order, are the survey format: `docs/records.md` describes them.

use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use serde_json::Value;

use super::records::{Fields, Record, Records, as_text, printable};
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind};
use crate::base::job::Job;
use crate::base::words::shortened;
use crate::model::rule::Rule;
use crate::model::status::Status;

/// What a [`Survey`](crate::Survey) found for one rule.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SurveyRow {
    /// The rule in the notation, or the text that was no rule.
    pub rule: String,
    /// How well the period is known, or `None` if the rule failed.
    pub status: Option<Status>,
    /// As in [`Period`](crate::Period).
    pub preperiod: Option<BigUint>,
    /// As in [`Period`](crate::Period).
    pub period: Option<BigUint>,
    /// As in [`Period`](crate::Period).
    pub saltus: Option<BigUint>,
    /// The last heap that was computed.
    pub computed_to: Option<u64>,
    /// The theorem that proves the period.
    pub theorem: Option<String>,
    /// The [name](ErrorKind::name) of the limit that was met, or of the kind of failure.
    pub stopped_by: Option<String>,
    /// The largest value that was computed.
    pub largest: Option<u64>,
    /// The first heap that has it.
    pub largest_at: Option<u64>,
    /// As in [`RareHeaps`](crate::RareHeaps).
    pub mask: Option<u64>,
    /// As in [`RareHeaps`](crate::RareHeaps).
    pub parity: Option<u8>,
    /// How many heaps are rare.
    pub rare_count: Option<u64>,
    /// The last rare heap.
    pub last_rare: Option<u64>,
    /// As in [`Summary`](crate::Summary).
    pub crc32: Option<u32>,
    /// Why the rule failed.
    pub error: Option<String>,
    /// The last heap that it was allowed.
    pub to: Option<u64>,
    /// The seconds that it was allowed.
    pub time_limit: Option<f64>,
}

/// What each game is given.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Budget {
    pub to: Option<u64>,
    pub time: Option<Duration>,
}

impl SurveyRow {
    fn new(rule: String, budget: Budget) -> Self {
        Self { rule, to: budget.to, time_limit: budget.time.map(|time| time.as_secs_f64()), ..Self::default() }
    }

    #[doc(hidden)]
    pub fn failed(text: &str, error: &Error, budget: Budget) -> Self {
        Self {
            error: Some(printable(&error.to_string())),
            stopped_by: Some(error.kind().name().into()),
            ..Self::new(as_text(&shortened(printable(text), 200)), budget)
        }
    }

    /// `None` if the work was interrupted.
    #[doc(hidden)]
    pub fn compute(rule: &Rule, to: Option<u64>, job: &Job) -> Option<Self> {
        let (mut solver, budget) = (Solver::new(job.clone()), Budget { to, time: job.time_limit() });
        let period = match solver.period_within_limits(rule, to) {
            Ok(period) => period,
            Err(error) if error.kind() == ErrorKind::Interrupted => return None,
            Err(error) => return Some(Self { rule: rule.to_string(), ..Self::failed("", &error, budget) }),
        };
        let summary = match (period.computed_to > 0).then(|| solver.summary(rule, period.computed_to)) {
            Some(Err(error)) if error.kind() == ErrorKind::Interrupted => return None,
            summary => summary.and_then(Result::ok),
        };
        let (summary, rare) = (summary.as_ref(), summary.as_ref().and_then(|summary| summary.rare));
        Some(Self {
            status: Some(period.status),
            preperiod: period.preperiod.clone(),
            period: period.period.clone(),
            saltus: period.saltus.clone(),
            computed_to: Some(period.computed_to),
            theorem: period.theorem.map(String::from),
            stopped_by: period.stopped_by.map(|kind| kind.name().into()),
            largest: summary.map(|summary| summary.largest),
            largest_at: summary.map(|summary| summary.largest_at),
            mask: rare.map(|rare| rare.mask),
            parity: rare.and_then(|rare| rare.parity),
            rare_count: rare.map(|rare| rare.count),
            last_rare: rare.and_then(|rare| rare.last),
            crc32: summary.and_then(|summary| summary.crc32),
            ..Self::new(rule.to_string(), budget)
        })
    }

    /// `proved`, `observed`, `unknown` or `failed`.
    #[doc(hidden)]
    pub fn status_name(&self) -> String {
        self.status.map_or("failed".into(), |status| status.to_string())
    }

    fn is_proved(&self) -> bool {
        self.status == Some(Status::Proved)
    }

    /// Whether another try with this budget could find no more.
    fn settles(&self, budget: Budget) -> bool {
        let had_the_time = budget.time.is_some_and(|time| self.time_limit >= Some(time.as_secs_f64()));
        self.is_proved()
            || budget.to.is_some_and(|to| self.computed_to >= Some(to))
            || (self.stopped_by.as_deref() == Some("time") && had_the_time)
    }
}

impl Record for SurveyRow {
    const NOUN: &'static str = "survey";
    #[rustfmt::skip]
    const COLUMNS: &'static [&'static str] = &[
        "rule", "status", "preperiod", "period", "saltus", "computed_to", "theorem", "stopped_by", "largest",
        "largest_at", "mask", "parity", "rare_count", "last_rare", "crc32", "error", "to", "time_limit", "version",
    ];
    const VERSION: u32 = 1;
    const HAS_NAMES: bool = false;

    fn key(&self) -> String {
        self.rule.clone()
    }

    fn outranks(&self, other: &Self) -> bool {
        (self.is_proved(), self.computed_to) > (other.is_proved(), other.computed_to)
    }

    fn values(&self) -> Vec<Value> {
        let decimal = |number: &Option<BigUint>| number.as_ref().map(BigUint::to_string).into();
        vec![
            self.rule.clone().into(),
            self.status_name().into(),
            decimal(&self.preperiod),
            decimal(&self.period),
            decimal(&self.saltus),
            self.computed_to.into(),
            self.theorem.clone().into(),
            self.stopped_by.clone().into(),
            self.largest.into(),
            self.largest_at.into(),
            self.mask.into(),
            self.parity.into(),
            self.rare_count.into(),
            self.last_rare.into(),
            self.crc32.into(),
            self.error.clone().into(),
            self.to.into(),
            self.time_limit.into(),
        ]
    }

    fn read(fields: &Fields) -> Option<Self> {
        let status = match &*fields.text("status")? {
            "proved" => Some(Status::Proved),
            "observed" => Some(Status::Observed),
            "unknown" => Some(Status::Unknown),
            "failed" => None,
            _ => return None,
        };
        // A spreadsheet takes a code for a number: it drops the `.0` of `4.0`, and may write a decimal comma.
        let rule = match fields.text("rule").unwrap_or_default() {
            rule if status.is_none() => rule,
            rule if rule == "0" || rule == "4" => rule + ".0",
            rule if rule.chars().all(|c| c.is_ascii_digit() || c == ',') => rule.replace(',', "."),
            rule => rule,
        };
        let row = Self {
            rule,
            status,
            preperiod: fields.number("preperiod")?,
            period: fields.number("period")?,
            saltus: fields.number("saltus")?,
            computed_to: fields.number("computed_to")?,
            theorem: fields.text("theorem"),
            stopped_by: fields.text("stopped_by"),
            largest: fields.number("largest")?,
            largest_at: fields.number("largest_at")?,
            mask: fields.number("mask")?,
            parity: fields.number("parity")?,
            rare_count: fields.number("rare_count")?,
            last_rare: fields.number("last_rare")?,
            crc32: fields.number("crc32")?,
            error: fields.text("error"),
            to: fields.number("to")?,
            time_limit: fields.number("time_limit")?,
        };
        let has_period = matches!(status, Some(Status::Proved | Status::Observed));
        [&row.preperiod, &row.period, &row.saltus].iter().all(|number| number.is_some() == has_period).then_some(row)
    }
}

impl Records<SurveyRow> {
    /// The rule's result, if another try with this budget could find no more.
    pub fn settled(&self, rule: &str, budget: Budget) -> Option<&SurveyRow> {
        self.get(rule).filter(|row| row.settles(budget))
    }

    /// Codes go digit by digit, and sets amount by amount.
    pub fn sorted(&self) -> impl Iterator<Item = &SurveyRow> {
        self.rows().iter().sorted_by_cached_key(|row| order(&row.rule))
    }
}

fn order(rule: &str) -> (Vec<(usize, String)>, String) {
    let is_code = rule.starts_with(|c: char| c.is_ascii_digit());
    let pieces = rule.chars().chunk_by(|c| c.is_ascii_digit() && !is_code);
    let pieces = pieces.into_iter().map(|(is_number, piece)| (is_number, String::from_iter(piece)));
    (pieces.map(|(is_number, piece)| (if is_number { piece.len() } else { 0 }, piece)).collect(), rule.into())
}
