//! The files of surveys and sweeps: a record on each line, in CSV or JSON. `docs/records.md` describes them.

#![allow(missing_docs, reason = "what is public here is hidden, and for our own faces")]

mod reader;

use std::collections::HashMap;

use serde_json::Value;

pub use self::reader::Fields;
use crate::base::error::Result;

/// How records are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// With a header.
    Csv,
    /// One object a line.
    Json,
}

/// One result, as it is stored.
pub trait Record: Clone + Send + Sync {
    /// What messages call a whole file.
    const NOUN: &'static str;
    /// The fields in order, of which the last is `version`.
    const COLUMNS: &'static [&'static str];
    const VERSION: u32;
    /// Whether a template's names and their values come first: as the object `at` in JSON, and as columns in CSV.
    const HAS_NAMES: bool;

    /// Two records with one key answer the same question.
    fn key(&self) -> String;

    /// Whether it says more than another record with its key.
    fn outranks(&self, other: &Self) -> bool;

    fn at(&self) -> &[(String, String)] {
        &[]
    }

    /// One for each column before `version`.
    fn values(&self) -> Vec<Value>;

    /// `None` if these are not the fields of a sound record.
    fn read(fields: &Fields) -> Option<Self>;

    /// With its line feed.
    fn line(&self, format: Format) -> String {
        let mut values = self.values();
        values.push(Self::VERSION.into());
        if format == Format::Csv {
            let at = self.at().iter().map(|(_, value)| as_text(value));
            return csv_line(at.chain(values.iter().map(cell)));
        }
        let mut line = String::from("{");
        if Self::HAS_NAMES {
            let at =
                self.at().iter().map(|(name, value)| format!("{}:{}", Value::from(&**name), number_or_text(value)));
            line += &format!("\"at\":{{{}}},", Vec::from_iter(at).join(","));
        }
        for (column, value) in Self::COLUMNS.iter().zip(values) {
            line.extend(["\"", column, "\":", &value.to_string(), ","]);
        }
        line.pop();
        line + "}\n"
    }

    /// What comes before the first record.
    fn header(format: Format, names: &[String]) -> String {
        match format {
            Format::Csv => csv_line(names.iter().cloned().chain(Self::COLUMNS.iter().map(|&column| column.into()))),
            Format::Json => String::new(),
        }
    }
}

/// Between the items of a list, in one cell.
const LIST_SEPARATOR: &str = " | ";

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(cell)).join(LIST_SEPARATOR),
        _ => value.to_string(),
    }
}

fn csv_line(cells: impl Iterator<Item = String>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any record");
    String::from_utf8(writer.into_inner().expect("memory takes any record")).expect("the cells are text")
}

/// JSON's numbers are exact only up to 2^53.
fn number_or_text(value: &str) -> Value {
    match value.parse::<i64>() {
        Ok(number) if number.unsigned_abs() < 1 << 53 && number.to_string() == value => number.into(),
        _ => value.into(),
    }
}

/// Whether a spreadsheet would take the text for a formula, or would once [`from_text`] had been over it.
fn needs_apostrophe(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<i64>().is_err()
}

/// Anyone's text as a cell that a spreadsheet shows, and does not run.
pub(crate) fn as_text(text: &str) -> String {
    if needs_apostrophe(text) { format!("'{text}") } else { text.into() }
}

/// Undoes [`as_text`].
fn from_text(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_apostrophe(text)).unwrap_or(cell)
}

/// Text on one line, with nothing that a terminal would act on.
pub(crate) fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        _ if c.is_whitespace() => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(shown).collect()
}

/// The best record so far for each question, in the order in which the questions first came.
#[derive(Clone, Debug)]
pub struct Records<R> {
    rows: Vec<R>,
    places: HashMap<String, usize>,
}

impl<R> Default for Records<R> {
    fn default() -> Self {
        Self { rows: Vec::new(), places: HashMap::new() }
    }
}

impl<R: Record> Records<R> {
    pub fn keep(&mut self, row: R) {
        let place = *self.places.entry(row.key()).or_insert(self.rows.len());
        match self.rows.get_mut(place) {
            Some(old) if old.outranks(&row) => {}
            Some(old) => *old = row,
            None => self.rows.push(row),
        }
    }

    pub fn rows(&self) -> &[R] {
        &self.rows
    }

    /// Where in [`Self::rows`] the record with this key is.
    pub fn place(&self, key: &str) -> Option<usize> {
        self.places.get(key).copied()
    }

    pub fn get(&self, key: &str) -> Option<&R> {
        self.place(key).map(|place| &self.rows[place])
    }

    /// Takes in the text of a file, however it has been saved, and gives its format if it has a line.
    pub fn read(&mut self, text: &str) -> Result<Option<Format>> {
        reader::read(text, &mut |row| self.keep(row))
    }
}
