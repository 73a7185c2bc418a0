//! The best result so far for each rule, and the reader of survey files, however they have been saved.

use std::collections::HashMap;

use itertools::Itertools;

use super::row::{Budget, HEADER, Row, VERSION};
use crate::args::SurveyFormat;
use crate::lines;

#[derive(Clone, Default)]
pub struct Rows(HashMap<String, Row>);

impl Rows {
    pub fn keep(&mut self, row: Row) {
        if !self.0.get(&row.rule).is_some_and(|old| old.outranks(&row)) {
            self.0.insert(row.rule.clone(), row);
        }
    }

    /// The rule's result, if another try with this budget could find no more.
    pub fn settled(&self, rule: &str, budget: Budget) -> Option<&Row> {
        self.0.get(rule).filter(|row| row.settles(budget))
    }

    pub fn in_order(&self) -> impl Iterator<Item = &Row> {
        self.0.values().sorted_by_cached_key(|row| order(&row.rule))
    }

    /// Takes in a file, and gives its format if it has a line.
    pub fn read(&mut self, bytes: Vec<u8>) -> Result<Option<SurveyFormat>, String> {
        let text = lines::decode(bytes);
        let lines = text
            .split_inclusive(['\n', '\r'])
            .scan(1, |number, line| Some((std::mem::replace(number, *number + u64::from(line.ends_with('\n'))), line)));
        let (mut delimiter, mut format) = (None, None);
        for (number, whole) in lines {
            let line = whole.trim_start_matches('\u{feff}').trim_matches([' ', '\r', '\n', '\x1a', '\0']);
            if line.trim_matches([',', ';', '\t']).is_empty() {
                continue;
            }
            // Shards that were joined have a header each.
            let header = [b',', b';', b'\t'].into_iter().find(|&delimiter| is_header(line, delimiter));
            format.get_or_insert(if header.is_some() { SurveyFormat::Csv } else { SurveyFormat::Json });
            delimiter = header.or(delimiter);
            let row = match delimiter {
                _ if header.is_some() => continue,
                Some(delimiter) if !line.starts_with('{') => from_csv(line, delimiter),
                _ => serde_json::from_str(line).ok(),
            };
            let is_cut = !whole.ends_with(['\n', '\r']) && (delimiter.is_some() || is_start_of_row(line));
            match row {
                Some(row) if row.version == VERSION && is_sound(&row) => self.keep(row),
                Some(Row { version, .. }) if version != VERSION => {
                    return Err(format!("line {number} has version {version}, which this grundy does not know"));
                }
                // A crash or a full disk cut it short, and it will be computed again.
                _ if is_cut => {}
                _ if line.contains("computed_to") && !line.starts_with('{') => {
                    return Err(format!("the columns on line {number} are not a survey's own, in their order"));
                }
                _ => return Err(format!("line {number} is not a result of a grundy survey")),
            }
        }
        Ok(format)
    }
}

fn cells(line: &str, delimiter: u8) -> Option<csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).delimiter(delimiter).trim(csv::Trim::All).buffer_capacity(256);
    reader.from_reader(line.as_bytes()).records().next()?.ok()
}

/// A spreadsheet may add empty columns.
fn is_header(line: &str, delimiter: u8) -> bool {
    let names = |cells: csv::StringRecord| cells.iter().join(",").trim_end_matches(',').eq_ignore_ascii_case(HEADER);
    line.get(..10).is_some_and(|start| start.to_lowercase().contains("rule"))
        && cells(line, delimiter).is_some_and(names)
}

fn from_csv(line: &str, delimiter: u8) -> Option<Row> {
    let (cells, columns) = (cells(line, delimiter)?, HEADER.split(',').count());
    if cells.iter().skip(columns).any(|cell| !cell.is_empty()) {
        return None;
    }
    // A spreadsheet takes a code for a number: it drops the `.0` of `4.0`, and may write a decimal comma.
    let mended = cells.iter().take(columns).enumerate().map(|(column, cell)| match cell {
        "0" | "4" if column == 0 && cells.get(1) != Some("failed") => format!("{cell}.0"),
        _ if cell.chars().all(|c| c.is_ascii_digit() || c == ',') => cell.replace(',', "."),
        _ if column > 0 => cell.strip_suffix(".0").unwrap_or(cell).into(),
        _ => cell.into(),
    });
    mended.collect::<csv::StringRecord>().deserialize(None).ok()
}

fn is_start_of_row(line: &str) -> bool {
    const START: &str = "{\"rule\":";
    line.starts_with(START) || START.starts_with(line)
}

/// A spreadsheet writes a long number as `3.28226E+11`, which has lost its digits.
fn is_sound(row: &Row) -> bool {
    let numbers = [&row.preperiod, &row.period, &row.saltus];
    let is_whole = |number: &String| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    match &*row.status {
        "proved" | "observed" => numbers.iter().all(|number| number.as_ref().is_some_and(is_whole)),
        "unknown" | "failed" => numbers.iter().all(|number| number.is_none()),
        _ => false,
    }
}

/// Codes go digit by digit, and sets amount by amount.
fn order(rule: &str) -> (Vec<(usize, String)>, String) {
    let is_code = rule.starts_with(|c: char| c.is_ascii_digit());
    let pieces = rule.chars().chunk_by(|c| c.is_ascii_digit() && !is_code);
    let pieces = pieces.into_iter().map(|(is_number, piece)| (is_number, String::from_iter(piece)));
    (pieces.map(|(is_number, piece)| (if is_number { piece.len() } else { 0 }, piece)).collect(), rule.into())
}
