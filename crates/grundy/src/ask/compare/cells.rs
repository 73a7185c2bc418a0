//! Splits a file of numbers into rows and cells, as editors and spreadsheets save them.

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

/// A spreadsheet's error, such as `#N/A`, stands for a lost number, and must not pass for a comment.
pub(crate) fn without_comment(line: &str) -> &str {
    let is_error = |rest: &str| {
        ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "###"]
            .iter()
            .any(|error| rest.starts_with(error))
    };
    let comment = line.match_indices('#').find(|&(at, _)| {
        let opens = line[..at].trim_start_matches('"').is_empty() || line[..at].ends_with([' ', '\t']);
        opens && (!is_error(&line[at..]) || (at == 0 && line.starts_with("###")))
    });
    &line[..comment.map_or(line.len(), |(at, _)| at)]
}

/// The rows that hold anything.
pub(super) fn rows(text: &str) -> Vec<Row> {
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..).filter_map(|(line, number)| {
        let line: String = line.chars().map(|c| if c == '\t' { c } else { plain(c) }).collect();
        let line = without_comment(line.trim_matches([' ', '\x1a']));
        // Code fences, the rule of a table, and Excel's note of its separator hold no cells.
        let is_markup = line.starts_with("```")
            || line.to_lowercase().starts_with("sep=")
            || line.chars().all(|c| "-=|:+ \t,;\"[]{}()".contains(c));
        (!is_markup).then(|| (number, line.trim_matches(' ').to_owned()))
    });
    let lines: Vec<(usize, String)> = lines.collect();
    let separator = separator(&lines);
    lines
        .iter()
        .map(|(line, text)| Row { line: *line, cells: split(text, separator), goes_on: text.ends_with(',') })
        .filter(|row| !row.cells.is_empty())
        .collect()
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
