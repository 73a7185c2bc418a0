//! One rule's result. Its fields, in this order, are the survey format: `docs/records.md` describes them.

use std::io::{self, Write};
use std::time::Duration;

use grundy::{ErrorKind, Job, Rule, Solver};
use serde::{Deserialize, Serialize};

use crate::args::SurveyFormat;
use crate::failure::limit_name;
use crate::layout::{printable, shortened};

pub const VERSION: u32 = 1;
pub const HEADER: &str = "rule,status,preperiod,period,saltus,computed_to,theorem,stopped_by,largest,largest_at,mask,\
                          parity,rare_count,last_rare,crc32,error,to,time_limit,version";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub rule: String,
    /// `proved`, `observed`, `unknown` or `failed`.
    pub status: String,
    pub preperiod: Option<String>,
    pub period: Option<String>,
    pub saltus: Option<String>,
    pub computed_to: Option<u64>,
    pub theorem: Option<String>,
    pub stopped_by: Option<String>,
    pub largest: Option<u64>,
    pub largest_at: Option<u64>,
    pub mask: Option<u64>,
    pub parity: Option<u8>,
    pub rare_count: Option<u64>,
    pub last_rare: Option<u64>,
    pub crc32: Option<u32>,
    pub error: Option<String>,
    pub to: Option<u64>,
    pub time_limit: Option<f64>,
    pub version: u32,
}

/// What each game is given.
#[derive(Clone, Copy)]
pub struct Budget {
    pub to: Option<u64>,
    pub time: Option<Duration>,
}

impl Row {
    fn new(rule: String, status: String, budget: Budget) -> Self {
        let time_limit = budget.time.map(|time| time.as_secs_f64());
        Self { rule, status, to: budget.to, time_limit, version: VERSION, ..Self::default() }
    }

    /// The text is anyone's, so a spreadsheet must not take it for a formula.
    pub fn failed(text: &str, kind: ErrorKind, error: String, budget: Budget) -> Self {
        let text = shortened(&printable(text), 200);
        let rule = if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text };
        let stopped_by = Some(limit_name(kind).into());
        Self { error: Some(printable(&error)), stopped_by, ..Self::new(rule, "failed".into(), budget) }
    }

    /// `None` if the work was interrupted.
    pub fn compute(rule: &Rule, budget: Budget, job: &Job) -> Option<Self> {
        let mut solver = Solver::new(job.clone());
        let period = match solver.period_within_limits(rule, budget.to) {
            Ok(period) => period,
            Err(error) if error.kind() == ErrorKind::Interrupted => return None,
            Err(error) => {
                return Some(Self {
                    rule: rule.to_string(),
                    ..Self::failed("", error.kind(), error.to_string(), budget)
                });
            }
        };
        let summary = match (period.computed_to > 0).then(|| solver.summary(rule, period.computed_to)) {
            Some(Err(error)) if error.kind() == ErrorKind::Interrupted => return None,
            summary => summary.and_then(Result::ok),
        };
        let (summary, rare) = (summary.as_ref(), summary.as_ref().and_then(|summary| summary.rare));
        Some(Self {
            preperiod: period.preperiod.as_ref().map(ToString::to_string),
            period: period.period.as_ref().map(ToString::to_string),
            saltus: period.saltus.as_ref().map(ToString::to_string),
            computed_to: Some(period.computed_to),
            theorem: period.theorem.map(String::from),
            stopped_by: period.stopped_by.map(|kind| limit_name(kind).into()),
            largest: summary.map(|summary| summary.largest),
            largest_at: summary.map(|summary| summary.largest_at),
            mask: rare.map(|rare| rare.mask),
            parity: rare.and_then(|rare| rare.parity),
            rare_count: rare.map(|rare| rare.count),
            last_rare: rare.and_then(|rare| rare.last),
            crc32: summary.and_then(|summary| summary.crc32),
            ..Self::new(rule.to_string(), period.status.to_string(), budget)
        })
    }

    /// Whether another try with this budget could find no more.
    pub fn settles(&self, budget: Budget) -> bool {
        let had_the_time = budget.time.is_some_and(|time| self.time_limit >= Some(time.as_secs_f64()));
        self.status == "proved"
            || budget.to.is_some_and(|to| self.computed_to >= Some(to))
            || (self.stopped_by.as_deref() == Some("time") && had_the_time)
    }

    /// Whether it says more than another row on the same rule.
    pub fn outranks(&self, other: &Self) -> bool {
        (self.status == "proved", self.computed_to) > (other.status == "proved", other.computed_to)
    }

    /// In one write, so that a crash can cut only the last line.
    pub fn write(&self, format: SurveyFormat, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        let mut line = Vec::new();
        match format {
            SurveyFormat::Csv => csv::WriterBuilder::new().has_headers(false).from_writer(&mut line).serialize(self)?,
            SurveyFormat::Json => serde_json::to_writer(&mut line, self).map(|()| line.push(b'\n'))?,
        }
        out.write_all(&line)
    }
}

pub fn write_header(format: SurveyFormat, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    if format == SurveyFormat::Csv { writeln!(out, "{HEADER}") } else { Ok(()) }
}
