//! What a survey prints: a line for each rule, and the closing table.

use std::io::{self, Write};

use grundy::{BigUint, Status, SurveyRow};

use crate::layout::{DIM, plural, printable, shortened};
use crate::output::Output;

pub const WIDEST_RULE: usize = 60;
const STATUSES: [&str; 4] = ["proved", "observed", "unknown", "failed"];

pub fn write_heading(width: usize, out: &mut Output) -> io::Result<()> {
    let dim = out.style(DIM);
    writeln!(
        out,
        "{dim}{:width$}  {:8} {:>10} {:>10} {:>8} {:>11}{dim:#}",
        "rule", "status", "preperiod", "period", "largest", "computed to"
    )
}

pub fn write_line(row: &SurveyRow, width: usize, out: &mut Output) -> io::Result<()> {
    write!(out, "{:width$}  ", printable(&shortened(&row.rule, WIDEST_RULE)))?;
    if let Some(error) = &row.error {
        return writeln!(out, "failed: {}", printable(error));
    }
    let [preperiod, period] =
        [&row.preperiod, &row.period].map(|number| number.as_ref().map_or("-".into(), BigUint::to_string));
    let [largest, computed_to] =
        [row.largest, row.computed_to].map(|number| number.map_or("-".into(), |number| number.to_string()));
    write!(out, "{:8} {preperiod:>10} {period:>10} {largest:>8} {computed_to:>11}", row.status_name())?;
    row.saltus
        .iter()
        .filter(|&saltus| *saltus != BigUint::ZERO)
        .try_for_each(|saltus| write!(out, "  saltus {saltus}"))?;
    row.stopped_by.iter().try_for_each(|limit| write!(out, "  out of {}", printable(limit)))?;
    writeln!(out)
}

/// The greatest of some number, and the first rule that has it.
#[derive(Default)]
struct Record(Option<(BigUint, String)>);

impl Record {
    fn try_with(&mut self, number: Option<BigUint>, rule: &str) {
        let beats = |new: &BigUint| self.0.as_ref().is_none_or(|(old, _)| new > old);
        if let Some(number) = number.filter(beats) {
            self.0 = Some((number, rule.into()));
        }
    }
}

#[derive(Default)]
pub struct Closing {
    counts: [u64; STATUSES.len()],
    stopped: u64,
    pub skipped: u64,
    pub has_bad_input: bool,
    records: [Record; 3],
}

impl Closing {
    pub fn add(&mut self, row: &SurveyRow) {
        self.counts
            .iter_mut()
            .zip(STATUSES)
            .for_each(|(count, status)| *count += u64::from(row.status_name() == status));
        self.stopped += u64::from(row.stopped_by.is_some() && row.error.is_none());
        self.has_bad_input |= row.stopped_by.as_deref() == Some("input");
        let proved = |number: &Option<BigUint>| number.clone().filter(|_| row.status == Some(Status::Proved));
        let numbers = [proved(&row.period), proved(&row.preperiod), row.largest.map(BigUint::from)];
        self.records.iter_mut().zip(numbers).for_each(|(record, number)| record.try_with(number, &row.rule));
    }

    pub fn len(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn has_failures(&self) -> bool {
        self.counts[3] > 0
    }

    pub fn write(&self, bold: anstyle::Style, out: &mut impl Write) -> io::Result<()> {
        let skipped =
            if self.skipped > 0 { format!(", of which {} were done before", self.skipped) } else { String::new() };
        writeln!(out, "{bold}{}{bold:#}{skipped}:", plural(self.len(), "rule"))?;
        let counts = STATUSES.into_iter().zip(self.counts).chain([("out of budget", self.stopped)]);
        for (label, count) in counts.filter(|&(label, count)| count > 0 || label == "proved") {
            writeln!(out, "  {label:25} {count:>10}")?;
        }
        for (label, record) in
            ["longest proved period", "longest proved preperiod", "largest value"].iter().zip(&self.records)
        {
            let Some((number, rule)) = &record.0 else { continue };
            writeln!(out, "  {label:25} {number:>10}  {}", printable(&shortened(rule, 40)))?;
        }
        Ok(())
    }
}
