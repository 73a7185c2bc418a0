//! Reads records as grundy wrote them, and as editors and spreadsheets save them again.

use std::str::FromStr;

use serde_json::{Map, Value};

use super::{Format, LIST_SEPARATOR, Record, cell, from_text};
use crate::base::error::{Error, ErrorKind, Result};

/// The fields of one line, as text. An empty one has no value.
pub struct Fields {
    pub(crate) at: Vec<(String, String)>,
    columns: &'static [&'static str],
    cells: Vec<String>,
}

impl Fields {
    pub(crate) fn text(&self, column: &str) -> Option<String> {
        let place = self.columns.iter().position(|known| *known == column)?;
        Some(self.cells[place].clone()).filter(|cell| !cell.is_empty())
    }

    pub(crate) fn list(&self, column: &str) -> Vec<String> {
        self.text(column).map_or(Vec::new(), |text| text.split(LIST_SEPARATOR).map(String::from).collect())
    }

    /// `Some(None)` for an empty field, and `None` for one that is no such number. A data frame writes a whole number
    /// as `12.0`, and a spreadsheet may write a decimal comma.
    pub(crate) fn number<T: FromStr>(&self, column: &str) -> Option<Option<T>> {
        let Some(text) = self.text(column) else { return Some(None) };
        let text = text.replace(',', ".");
        // A longer number has been through a float, and may have been rounded.
        let whole = text.strip_suffix(".0").filter(|digits| digits.len() <= 15);
        whole.unwrap_or(&text).parse().ok().map(Some)
    }
}

/// What the last header said.
struct Header {
    delimiter: u8,
    names: Vec<String>,
}

pub(super) fn read<R: Record>(text: &str, keep: &mut dyn FnMut(R)) -> Result<Option<Format>> {
    let (mut header, mut format) = (None, None);
    let mut next_number = 1;
    for whole in text.split_inclusive(['\n', '\r']) {
        let number = next_number;
        next_number += u64::from(whole.ends_with('\n'));
        let line = whole.trim_start_matches('\u{feff}').trim_matches([' ', '\r', '\n', '\x1a', '\0']);
        if line.trim_matches([',', ';', '\t']).is_empty() {
            continue;
        }
        // Shards that were joined have a header each.
        if let Some(found) = read_header::<R>(line) {
            format.get_or_insert(Format::Csv);
            header = Some(found);
            continue;
        }
        format.get_or_insert(Format::Json);
        let object = line.starts_with('{').then(|| serde_json::from_str::<Map<String, Value>>(line).ok()).flatten();
        let (version, fields) = match (object, &header) {
            (Some(object), _) => (object.get("version").and_then(Value::as_u64), from_json::<R>(object)),
            (None, Some(header)) => {
                let fields = from_csv::<R>(line, header);
                (fields.as_ref().and_then(|fields| fields.number("version")?), fields)
            }
            (None, None) => (None, None),
        };
        let is_cut = !whole.ends_with(['\n', '\r']) && (header.is_some() || is_start_of_object::<R>(line));
        let reason = match (version, fields.as_ref().and_then(R::read)) {
            (Some(version), _) if version != u64::from(R::VERSION) => {
                format!("line {number} has version {version}, which this grundy does not know")
            }
            (Some(_), Some(row)) => {
                keep(row);
                continue;
            }
            // A crash or a full disk cut it short, and it will be computed again.
            _ if is_cut => continue,
            _ if line.contains("stopped_by") && !line.starts_with('{') => {
                format!("the columns on line {number} are not a {}'s own, in their order", R::NOUN)
            }
            _ => format!("line {number} is not a result of a grundy {}", R::NOUN),
        };
        return Err(Error::new(ErrorKind::Io, reason));
    }
    Ok(format)
}

/// The cells of a line, without the empty ones that a spreadsheet may add at its end.
fn cells(line: &str, delimiter: u8) -> Vec<String> {
    // A reader is dear to make, and few lines need one.
    let mut cells: Vec<String> = if line.contains('"') {
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).delimiter(delimiter).buffer_capacity(256);
        let record = reader.from_reader(line.as_bytes()).records().next().and_then(|record| record.ok());
        record.iter().flatten().map(|cell| cell.trim().into()).collect()
    } else {
        line.split(char::from(delimiter)).map(|cell| cell.trim().into()).collect()
    };
    while cells.last().is_some_and(String::is_empty) {
        cells.pop();
    }
    cells
}

fn read_header<R: Record>(line: &str) -> Option<Header> {
    if !line.trim_end_matches(|c: char| !c.is_alphanumeric()).ends_with(['n', 'N']) {
        return None;
    }
    [b',', b';', b'\t'].into_iter().find_map(|delimiter| {
        let mut names = cells(line, delimiter);
        let columns = names.split_off(names.len().checked_sub(R::COLUMNS.len())?);
        let is_ours = columns.iter().zip(R::COLUMNS).all(|(found, column)| found.eq_ignore_ascii_case(column));
        (is_ours && (R::HAS_NAMES || names.is_empty())).then_some(Header { delimiter, names })
    })
}

fn from_csv<R: Record>(line: &str, header: &Header) -> Option<Fields> {
    let mut values = cells(line, header.delimiter);
    if values.len() != header.names.len() + R::COLUMNS.len() {
        return None;
    }
    let cells = values.split_off(header.names.len());
    let at = header.names.iter().cloned().zip(values.iter().map(|value| from_text(value).into()));
    Some(Fields { at: at.collect(), columns: R::COLUMNS, cells })
}

fn from_json<R: Record>(mut object: Map<String, Value>) -> Option<Fields> {
    let at = match R::HAS_NAMES {
        true => object.remove("at")?.as_object()?.iter().map(|(name, value)| (name.clone(), cell(value))).collect(),
        false => Vec::new(),
    };
    let cells = R::COLUMNS.iter().map(|&column| cell(&object.remove(column).unwrap_or_default())).collect();
    // A field that the user added would be lost when the file is next written.
    object.is_empty().then_some(Fields { at, columns: R::COLUMNS, cells })
}

fn is_start_of_object<R: Record>(line: &str) -> bool {
    let start = format!("{{\"{}\":", if R::HAS_NAMES { "at" } else { R::COLUMNS[0] });
    line.starts_with(&start) || start.starts_with(line)
}
