//! Splits a file of numbers into rows and cells, as editors and spreadsheets save them.

use super::listing::{HEAPS, is_named};
use crate::base::error::{Error, Result};
use crate::syntax::lists::without_comment;
use crate::syntax::plain;

pub(super) struct Row {
    /// Counted from 1.
    pub line: usize,
    /// Without quotes or padding, and without empty ones at the end.
    pub cells: Vec<String>,
    /// Whether the line ends with a comma, as a list that goes on does.
    pub goes_on: bool,
}

impl Row {
    /// Whether it starts like a row of numbers, and not like a title or a header.
    pub fn is_data(&self) -> bool {
        self.cells.iter().find(|cell| !cell.is_empty()).is_some_and(|cell| is_numeric(cell))
    }
}

pub(super) fn is_numeric(cell: &str) -> bool {
    let digits = cell.trim_start_matches(['+', '-', '.']);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || " _'.,eE+-".contains(c))
}

/// Says so if the text is in a well-known format that is not read here.
pub(super) fn refuse_other_formats(text: &str) -> Result<()> {
    let start = text.trim_start_matches(|c| plain(c).is_whitespace());
    let first_line = start.lines().next().unwrap_or_default();
    let is_object = start
        .trim_start_matches(['[', ' ', '\r', '\n'])
        .strip_prefix('{')
        .is_some_and(|rest| rest.split([',', '}']).next().is_some_and(|first_item| first_item.contains(':')));
    let (format, hint) = if first_line.chars().skip(1).take(5).eq("NUMPY".chars()) {
        ("a NumPy array", "save it with numpy.savetxt(path, values, fmt='%d'), or pass it to `compare` in Python")
    } else if text.contains('\0') || text.starts_with("PK\x03\x04") || text.starts_with("%PDF") {
        return Err(
            Error::illegal("this is not a text file").with_hint("save a workbook as CSV, and unpack an archive")
        );
    } else if is_object {
        ("a JSON object or a dictionary", "save the list alone, or write CSV")
    } else if first_line.starts_with('<') && first_line.contains('>') {
        ("HTML or XML", "download the file itself, and not the page that shows it")
    } else if text.lines().take(20).any(|line| line.starts_with("%I A") || line.starts_with("%S A")) {
        ("an entry in the OEIS's internal format", "use the sequence's b-file")
    } else {
        return Ok(());
    };
    Err(Error::illegal(format!("this is {format}, which is a format that is not read here")).with_hint(hint))
}

/// A row for each tuple in brackets, as in `(1,2) (3,5)` or `[[1, 2], [3, 5]]`. `None` if there is no such tuple.
pub(super) fn bracketed_rows(text: &str) -> Result<Option<Vec<Row>>> {
    // The line of the last opening bracket, and what has come since.
    let (mut rows, mut open) = (Vec::new(), None::<(usize, String)>);
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        for c in without_comment(line).chars().map(plain).chain([' ']) {
            match (c, &mut open) {
                ('(' | '[' | '{', Some((line, inside))) if inside.contains(|c: char| c.is_ascii_digit()) => {
                    return Err(Error::illegal(format!("line {line}: a bracket is not closed")));
                }
                ('(' | '[' | '{', _) => open = Some((number, String::new())),
                (')' | ']' | '}', Some((line, inside))) => {
                    let separator = [',', ';'].into_iter().find(|&separator| inside.contains(separator));
                    let row = Row { line: *line, cells: split(inside, separator), goes_on: false };
                    // A title may have brackets too, as in `Wythoff (1907)` or `pairs (a, b)`.
                    rows.extend(
                        Some(row).filter(|row| row.cells.len() > 1 && row.cells.iter().any(|cell| is_numeric(cell))),
                    );
                    open = None;
                }
                (_, Some((_, inside))) => inside.push(c),
                _ => {}
            }
        }
    }
    match open {
        Some((line, _)) if !rows.is_empty() => Err(Error::illegal(format!("line {line}: a bracket is not closed"))),
        _ => Ok(Some(rows).filter(|rows| !rows.is_empty())),
    }
}

/// The rows that hold anything.
pub(super) fn rows(text: &str) -> Vec<Row> {
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..).filter_map(|(line, number)| {
        let line: String = line.chars().map(|c| if c == '\t' { c } else { plain(c) }).collect();
        let line = without_comment(line.trim_matches([' ', '\x1a']));
        // Code fences, the rule of a table, and Excel's note of its separator hold no cells.
        let is_markup = line.starts_with("```")
            || line.to_lowercase().starts_with("sep=")
            || is_pandas_footer(line)
            || line.chars().all(|c| "-=|:+ \t,;\"[]{}()".contains(c));
        (!is_markup).then(|| (number, line.trim_matches(' ').to_owned()))
    });
    let lines: Vec<(usize, String)> = lines.collect();
    let separator = separator(&lines);
    let mut rows: Vec<Row> = lines
        .iter()
        .map(|(line, text)| Row { line: *line, cells: split(text, separator), goes_on: text.ends_with(',') })
        .filter(|row| !row.cells.is_empty())
        .collect();
    if let Some(place) = pandas_header(&rows) {
        rows.remove(place);
    }
    rows
}

/// A printed Series ends with a line such as `Name: g, dtype: int64`.
fn is_pandas_footer(line: &str) -> bool {
    ["dtype: ", "Name: ", "Length: "].iter().any(|start| line.starts_with(start)) && line.contains("dtype: ")
}

/// The place of a header such as `,0` or `n,0,1`: pandas numbers the columns that have no name, after its index.
fn pandas_header(rows: &[Row]) -> Option<usize> {
    let place = rows.iter().position(|row| row.cells.iter().any(|cell| is_numeric(cell)))?;
    let (header, next) = (&rows[place].cells, &rows.get(place + 1)?.cells);
    let index = header.iter().position(|cell| is_numeric(cell))?.checked_sub(1)?;
    let is_numbered =
        header[index + 1..].iter().zip(0..).all(|(cell, number)| cell.parse::<f64>() == Ok(f64::from(number)));
    let is_index = header[index].is_empty() || is_named(&header[index], &HEAPS);
    // Under a header, `,0` is a row that has lost a number.
    let has_header = rows[..place].iter().any(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1);
    (is_numbered && is_index && !has_header && next.len() == header.len() && is_numeric(&next[index])).then_some(place)
}

/// The separator that the lines of numbers use, or `None` for spaces.
fn separator(lines: &[(usize, String)]) -> Option<char> {
    let of_numbers =
        |line: &&str| line.trim_start_matches(|c| "\"[{(|,; \t".contains(c)).starts_with(|c: char| c.is_ascii_digit());
    let mut bare: Vec<&str> = lines.iter().map(|(_, line)| line.as_str()).filter(of_numbers).collect();
    if bare.is_empty() {
        bare = lines.iter().map(|(_, line)| line.as_str()).collect();
    }
    let count = |separator: char| {
        bare.iter().filter(|line| line.split('"').step_by(2).any(|outside| outside.contains(separator))).count()
    };
    // A file may mix tabs and spaces, and a column alone may have commas between its thousands.
    let is_grouped = |line: &&str| {
        line.split(',').skip(1).all(|group| group.len() == 3 && group.bytes().all(|c| c.is_ascii_digit()))
    };
    let has_thousands = 2 * count(',') < bare.len() && bare.iter().all(is_grouped);
    let fits = |&separator: &char| match separator {
        '\t' => 2 * count('\t') > bare.len() && !bare.iter().any(|line| !line.contains('\t') && line.contains(' ')),
        ',' => count(',') > 0 && !has_thousands,
        _ => count(separator) > 0,
    };
    [';', '|', '\t', ',', ':'].into_iter().find(fits)
}

fn split(line: &str, separator: Option<char>) -> Vec<String> {
    // A list as a program prints it.
    let line = line.trim_start_matches(['[', '{', '(', '|']).trim_end_matches([',', ' ']);
    let line = if line.contains(['[', '{', '(']) { line } else { line.trim_end_matches([']', '}', ')']) };
    let mut quoted = false;
    let cells = line.split(|c: char| {
        quoted ^= c == '"';
        !quoted && separator.map_or(c.is_whitespace(), |separator| c == separator)
    });
    let cells = cells.map(|cell| cell.trim().trim_start_matches('=').trim_matches(['"', '\'']).trim());
    let mut cells: Vec<String> =
        cells.filter(|cell| separator.is_some() || !cell.is_empty()).map(String::from).collect();
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells
}
