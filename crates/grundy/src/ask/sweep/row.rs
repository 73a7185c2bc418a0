//! One position's result. Its fields, in this order, are the sweep format: `docs/records.md` describes them.

use std::time::Duration;

use num_bigint::BigUint;
use serde_json::Value;

use crate::ask::survey::records::{Fields, Record, as_text, printable};
use crate::ask::template::Instance;
use crate::base::error::Error;
use crate::base::nimber::Nimber;
use crate::base::words::shortened;
use crate::model::answer::{Convention, Outcome};

/// In characters. A file's graph is written out in its position, and may be megabytes long.
const LONGEST_POSITION: usize = 1000;

/// What a [`Sweep`](crate::Sweep) found for one position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepRow {
    /// Each name of the template, with its value.
    pub at: Vec<(String, String)>,
    /// The position in the notation, or the text that was no position. One of over 1,000 characters is cut in the
    /// middle, and followed by its CRC-32.
    pub position: String,
    /// The convention that it was solved under.
    pub convention: Convention,
    /// Who wins, unless the position failed.
    pub outcome: Option<Outcome>,
    /// The nim-value, as in an [`Answer`](crate::Answer).
    pub value: Option<Nimber>,
    /// Remarks on text that was valid, but that may have been meant another way.
    pub notes: Vec<String>,
    /// The [name](crate::ErrorKind::name) of the kind of failure.
    pub stopped_by: Option<String>,
    /// Why the position failed.
    pub error: Option<String>,
    /// The seconds that it was allowed.
    pub time_limit: Option<f64>,
}

impl SweepRow {
    /// A row that has no answer yet.
    pub(super) fn new(instance: &Instance, position: &str, convention: Convention, time: Option<Duration>) -> Self {
        let mut shown = as_text(printable(&shortened(position, LONGEST_POSITION)).trim());
        if position.chars().nth(LONGEST_POSITION).is_some() {
            shown += &format!(" (CRC-32 {:08x})", crc32fast::hash(position.as_bytes()));
        }
        Self {
            at: instance.at().map(|(name, value)| (name.into(), printable(value))).collect(),
            position: shown,
            convention,
            outcome: None,
            value: None,
            notes: Vec::new(),
            stopped_by: None,
            error: None,
            time_limit: time.map(|time| time.as_secs_f64()),
        }
    }

    pub(super) fn failing(self, error: &Error) -> Self {
        Self {
            stopped_by: Some(error.kind().name().into()),
            error: Some(as_text(&printable(&error.to_string()))),
            ..self
        }
    }

    /// Whether another try, with so many seconds, could find no more.
    pub(super) fn settles(&self, seconds: Option<f64>) -> bool {
        let had_the_time = seconds.is_some() && self.time_limit >= seconds;
        self.outcome.is_some() || (self.stopped_by.as_deref() == Some("time") && had_the_time)
    }
}

impl Record for SweepRow {
    const NOUN: &'static str = "sweep";
    const COLUMNS: &'static [&'static str] =
        &["position", "convention", "outcome", "value", "notes", "stopped_by", "error", "time_limit", "version"];
    const VERSION: u32 = 1;
    const HAS_NAMES: bool = true;

    fn key(&self) -> String {
        // JSON does not keep the order of the names.
        let mut at = Vec::from_iter(self.at.iter().map(|(name, value)| format!("{name}={value}\n")));
        at.sort();
        format!("{}{}\n{}", at.concat(), self.convention, self.position)
    }

    fn outranks(&self, other: &Self) -> bool {
        self.outcome.is_some() && other.outcome.is_none()
    }

    fn at(&self) -> &[(String, String)] {
        &self.at
    }

    fn values(&self) -> Vec<Value> {
        vec![
            self.position.clone().into(),
            self.convention.to_string().into(),
            self.outcome.map(|outcome| outcome.to_string()).into(),
            self.value.as_ref().map(Nimber::to_string).into(),
            self.notes.clone().into(),
            self.stopped_by.clone().into(),
            self.error.clone().into(),
            self.time_limit.into(),
        ]
    }

    fn read(fields: &Fields) -> Option<Self> {
        let convention = fields.text("convention")?;
        let outcome = match fields.text("outcome").as_deref() {
            Some("N") => Some(Outcome::N),
            Some("P") => Some(Outcome::P),
            Some("D") => Some(Outcome::D),
            Some(_) => return None,
            None => None,
        };
        let row = Self {
            at: fields.at.clone(),
            position: fields.text("position").unwrap_or_default(),
            convention: [Convention::Normal, Convention::Misere].into_iter().find(|it| it.to_string() == convention)?,
            outcome,
            value: fields.number::<BigUint>("value")?.map(Nimber::from),
            notes: fields.list("notes"),
            stopped_by: fields.text("stopped_by"),
            error: fields.text("error"),
            time_limit: fields.number("time_limit")?,
        };
        let wanted = row.value.as_ref().map(|value| if value.is_zero() { Outcome::P } else { Outcome::N });
        (outcome.is_some() != row.error.is_some() && (wanted.is_none() || wanted == outcome)).then_some(row)
    }
}
