//! Values that someone else computed: a b-file, a table, or a bare list.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::cells::{Row, is_numeric, refuse_other_formats, rows};
use super::positions::counts_up;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::{brief, plural, series};
use crate::syntax::parse_number;

/// Headings, in lower case and without spaces or punctuation.
pub(super) const HEAPS: [&str; 12] =
    ["heap", "heaps", "heapsize", "n", "size", "pile", "pilesize", "stones", "position", "x", "i", "index"];
pub(super) const VALUES: [&str; 18] = [
    "value",
    "values",
    "val",
    "g",
    "gn",
    "gx",
    "an",
    "sg",
    "sgn",
    "sgvalue",
    "grundy",
    "grundyvalue",
    "grundynumber",
    "nimber",
    "nimbers",
    "nimvalue",
    "nimvalues",
    "mex",
];

/// The values of some heaps, read from the text of a file.
///
/// The text is an OEIS b-file, a table with a column of heaps and one of values, or a bare list. Text that could be
/// read in two ways is refused.
///
/// ```
/// let listing: grundy::Listing = "n;G(n)\r\n1;1\r\n2;2\r\n".parse()?;
/// assert_eq!(listing.heaps(), 1..=2);
/// assert_eq!("0, 1, 2".parse::<grundy::Listing>()?.starting_at(5)?.heaps(), 5..=7);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// In rising order of heaps. There is at least one.
    entries: Vec<(u64, u64)>,
    is_bare: bool,
    /// Whether it is bare, and nobody has said where it starts.
    start_is_assumed: bool,
}

impl Listing {
    /// The first heap and the last. There may be gaps between.
    pub fn heaps(&self) -> RangeInclusive<u64> {
        self.entries[0].0..=self.entries[self.entries.len() - 1].0
    }

    /// Whether the text named no heaps, so that it was taken to start at 0.
    pub fn is_bare(&self) -> bool {
        self.is_bare
    }

    /// Moves the values along, so that the first is that of heap `first`.
    pub fn starting_at(mut self, first: u64) -> Result<Self> {
        let (from, to) = self.heaps().into_inner();
        if (to - from).saturating_add(first) >= 1 << 53 {
            return Err(Error::new(ErrorKind::Size, "the heaps of a file must be below 2^53"));
        }
        self.entries.iter_mut().for_each(|(heap, _)| *heap = *heap - from + first);
        self.start_is_assumed = false;
        Ok(self)
    }

    pub(super) fn start_is_assumed(&self) -> bool {
        self.start_is_assumed
    }

    /// The same from its second value on, which is then that of heap 0.
    pub(super) fn without_first(&self) -> Result<Self> {
        let entries = self.entries[1.min(self.entries.len() - 1)..].to_vec();
        Self { entries, ..*self }.starting_at(0)
    }

    /// Whether each of several values is above the one before, as in a list of P-positions.
    pub(super) fn only_rises(&self) -> bool {
        self.entries.len() > 4 && self.entries.windows(2).all(|pair| pair[0].1 < pair[1].1)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (u64, u64)> + '_ {
        self.entries.iter().copied()
    }
}

/// A cell with its line. It is empty where its row is short.
pub(super) type Cell<'a> = (usize, &'a str);

impl FromStr for Listing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        refuse_other_formats(text)?;
        let rows = rows(text);
        let (heaps, values) = columns(&rows)?;
        let Some(values) = values else {
            return Err(Error::illegal("there is a column of heaps, but no column of values")
                .with_hint("if they are P-positions, add --losing"));
        };
        let values = numbers(&values, "value")?;
        let Some(cells) = heaps else {
            return Ok(Self { entries: (0..).zip(values).collect(), is_bare: true, start_is_assumed: true });
        };
        let heaps = numbers(&cells, "heap")?;
        let mut order: Vec<usize> = (0..heaps.len()).collect();
        order.sort_by_key(|&place| heaps[place]);
        if let Some(pair) =
            order.windows(2).find(|pair| heaps[pair[0]] == heaps[pair[1]] && values[pair[0]] != values[pair[1]])
        {
            let (heap, [first, second]) = (heaps[pair[0]], [pair[0], pair[1]].map(|place| cells[place].0));
            return Err(Error::illegal(format!("heap {heap} has two values, on lines {first} and {second}"))
                .with_hint(
                    "two columns are read as a heap and its value; write a bare list on one line, or in one column",
                ));
        }
        let mut entries: Vec<(u64, u64)> = order.iter().map(|&place| (heaps[place], values[place])).collect();
        entries.dedup();
        let first = entries[0].0;
        Self { entries, is_bare: false, start_is_assumed: false }.starting_at(first)
    }
}

pub(super) fn is_named(cell: &str, names: &[&str]) -> bool {
    names.contains(&cell.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase().as_str())
}

/// The cells of the heaps and of the values. One of the two may be missing.
type Columns<'a> = (Option<Vec<Cell<'a>>>, Option<Vec<Cell<'a>>>);

/// The cells of a list of P-positions: a bare list, a column of heaps, or the second column of a b-file.
pub(super) fn listed_heaps(rows: &[Row]) -> Result<Vec<Cell<'_>>> {
    let header = rows.iter().take_while(|row| !row.is_data()).find(|row| !named(row, &["heap", "heaps"]).is_empty());
    match (columns(rows)?, header) {
        // Under a header such as `,heap` or `heap,note`, the other column numbers the lines or holds words.
        ((Some(heaps), Some(others)), Some(header))
            if named(header, &VALUES).is_empty() && (counts_up(&others) || is_remarks(&others)) =>
        {
            Ok(heaps)
        }
        ((Some(indices), Some(heaps)), None) if counts_up(&indices) => Ok(heaps),
        ((Some(heaps), None) | (None, Some(heaps)), _) => Ok(heaps),
        _ => Err(Error::illegal("the file has two columns, which are not the number of a P-position and its heap")
            .with_hint("list one P-position on each line; if these are values, leave out --losing")),
    }
}

/// Whether the cells say nothing of values or of outcomes.
fn is_remarks(cells: &[Cell]) -> bool {
    let outcomes = ["n", "w", "win", "wins", "winning", "true", "false", "yes", "no", "first", "second"];
    !cells.iter().any(|(_, cell)| is_numeric(cell) || is_named(cell, &outcomes))
}

/// The rows from the first one of numbers on.
struct Body<'a> {
    rows: &'a [Row],
    /// The columns that hold anything. There is at least one.
    used: Vec<usize>,
}

fn columns(rows: &[Row]) -> Result<Columns<'_>> {
    let Some(start) = rows.iter().position(Row::is_data) else { return labelled_rows(rows) };
    let (above, rows) = rows.split_at(start);
    let filled = rows.iter().flat_map(|row| (0..row.cells.len()).filter(|&place| !row.cells[place].is_empty()));
    let body = Body { rows, used: filled.collect::<BTreeSet<_>>().into_iter().collect() };
    // Other lines above the numbers are titles, or units.
    let is_header = |row: &&Row| match [&HEAPS[..], &VALUES].map(|names| !named(row, names).is_empty()) {
        [true, true] => true,
        [false, false] => false,
        _ => row.cells.len() >= body.width(),
    };
    let header = above.iter().rposition(|row| is_header(&row));
    // A first row that is spoilt must not pass for a title, or it would be lost without a word.
    let is_spoilt = |row: &&Row| {
        let has_number = |cell: &String| is_numeric(cell) || (header.is_some() && cell.split(' ').any(is_numeric));
        // Where spaces separate the cells, a word before the number is a cell of its own.
        let widths = body.width()..=body.width() + usize::from(header.is_some());
        is_lost(&row.cells[0]) || (widths.contains(&row.cells.len()) && row.cells.iter().any(has_number))
    };
    match (above[header.map_or(above.len().saturating_sub(1), |header| header + 1)..].iter().find(is_spoilt), header) {
        (Some(row), _) => Err(Error::illegal(format!("line {}: `{}` is not a number", row.line, brief(&row.cells[0])))),
        (None, Some(header)) => body.under(&above[header]),
        (None, None) => body.by_shape(),
    }
}

fn named(row: &Row, names: &[&str]) -> Vec<usize> {
    (0..row.cells.len()).filter(|&place| is_named(&row.cells[place], names)).collect()
}

impl<'a> Body<'a> {
    fn width(&self) -> usize {
        self.used.last().map_or(0, |last| last + 1)
    }

    fn column(&self, place: usize) -> Vec<Cell<'a>> {
        self.rows.iter().map(|row| (row.line, row.cells.get(place).map_or("", String::as_str))).collect()
    }

    fn too_wide(&self, than: &str) -> Error {
        let line = self.rows.iter().find(|row| row.cells.len() == self.width()).map_or(0, |row| row.line);
        Error::illegal(format!("line {line}: it has {}, which is more than {than}", plural(self.width(), "cell")))
            .with_hint("write numbers without separators between their thousands")
    }

    fn under(&self, header: &Row) -> Result<Columns<'a>> {
        // In the order of HEAPS, since a data frame's own index has the weakest claim.
        let (heaps, values) =
            (HEAPS.iter().find_map(|name| named(header, &[name]).first().copied()), named(header, &VALUES));
        let others: Vec<usize> =
            self.used.iter().copied().filter(|place| Some(*place) != heaps && !values.contains(place)).collect();
        match (heaps, &values[..], &others[..]) {
            _ if header.cells.len() < self.width() => Err(self.too_wide("the header")),
            (Some(heaps), &[values], _) | (Some(heaps), [], &[values]) | (None, &[values], &[heaps]) => {
                Ok((Some(self.column(heaps)), Some(self.column(values))))
            }
            (None, &[values], []) => Ok((None, Some(self.column(values)))),
            (Some(heaps), [], []) => Ok((Some(self.column(heaps)), None)),
            _ => {
                let names = header
                    .cells
                    .iter()
                    .filter(|cell| !cell.is_empty())
                    .take(8)
                    .map(|cell| format!("`{}`", brief(cell)));
                let message = format!(
                    "line {}: it is not clear which of {} are the heaps and the values",
                    header.line,
                    series(names, "and")
                );
                Err(Error::illegal(message).with_hint("name one column `heap` and one `value`"))
            }
        }
    }

    fn by_shape(&self) -> Result<Columns<'a>> {
        let rows = self.rows;
        let is_list = rows[..rows.len() - 1].iter().all(|row| row.goes_on && row.cells.len() > 2);
        let counts_up = |cells: &[Cell]| cells.len() > 2 && counts_up(cells);
        let is_on_its_side =
            matches!(rows, [heaps, values] if heaps.cells.len() == values.cells.len() && counts_up(&across(heaps, 0)));
        match self.used[..] {
            [only] => Ok((None, Some(self.column(only)))),
            [heaps, values] if rows.len() > 1 => Ok((Some(self.column(heaps)), Some(self.column(values)))),
            _ if !is_list && 2 * rows.iter().filter(|row| row.cells.len() <= 2).count() > rows.len() => {
                Err(self.too_wide("most lines"))
            }
            _ if !is_list && (is_on_its_side || counts_up(&self.column(self.used[0]))) => {
                Err(Error::illegal("this could be a table or one long list")
                    .with_hint("name one column, or row, `heap` and one `value`"))
            }
            _ => Ok((None, Some(rows.iter().flat_map(|row| across(row, 0)).collect()))),
        }
    }
}

fn is_lost(cell: &str) -> bool {
    cell.starts_with('#') || ["nan", "na", "n/a", "null", "none", "inf", "?"].contains(&cell.to_lowercase().as_str())
}

fn across(row: &Row, skipped: usize) -> Vec<Cell<'_>> {
    row.cells.iter().skip(skipped).map(|cell| (row.line, cell.as_str())).collect()
}

/// A table on its side: a label and the heaps, then a label and the values.
fn labelled_rows(rows: &[Row]) -> Result<Columns<'_>> {
    let row = |names: &[&str]| {
        rows.iter().find(|row| row.cells.len() > 1 && is_named(&row.cells[0], names) && is_numeric(&row.cells[1]))
    };
    match (row(&HEAPS), row(&VALUES)) {
        (Some(heaps), Some(values)) if heaps.cells.len() != values.cells.len() => {
            Err(Error::illegal(format!("lines {} and {} have different numbers of cells", heaps.line, values.line)))
        }
        (heaps, Some(values)) => Ok((heaps.map(|heaps| across(heaps, 1)), Some(across(values, 1)))),
        _ => Err(Error::illegal("the file has no line of numbers")
            .with_hint("write a heap and its value on each line, or the values alone")),
    }
}

/// Whole numbers, with any marks between their thousands or zeros after their point.
pub(super) fn numbers(cells: &[Cell], what: &str) -> Result<Vec<u64>> {
    // 1.000 is a thousand, unless the whole column has three decimals.
    let all_thousands = cells.iter().all(|(_, cell)| cell.ends_with(".000") || cell.ends_with(",000"));
    let number = |&(line, cell): &Cell| {
        let refused = |reason: &str| Error::illegal(format!("line {line}: the {what} `{}` {reason}", brief(cell)));
        if let Ok(number) = cell.parse() {
            return Ok(number);
        } else if cell.is_empty() {
            return Err(Error::illegal(format!("line {line}: a {what} is missing")));
        } else if cell.chars().all(|c| c == '.' || c == '…') {
            return Err(
                refused("stands for numbers that are left out").with_hint("save the whole list, as with to_csv")
            );
        } else if !is_numeric(cell) {
            return Err(refused("is not a number"));
        } else if all_thousands {
            return Err(refused("could have thousands or decimals").with_hint("save the numbers without either"));
        }
        let whole = match cell.rsplit_once(['.', ',']) {
            Some((whole, zeros))
                if zeros.bytes().all(|c| c == b'0')
                    && (zeros.len() != 3 || whole == "0" || whole.len() > 3 && !whole.contains(['.', ','])) =>
            {
                whole
            }
            _ => cell,
        };
        let mut groups = whole.split([',', '.', ' ', '\'']);
        let is_grouped = groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && first != "0")
            && groups.all(|group| group.len() == 3 && group.bytes().all(|c| c.is_ascii_digit()));
        let digits = if is_grouped {
            whole.replace([',', '.', ' ', '\''], "")
        } else {
            whole.replace(',', ".").replace("E+", "e")
        };
        match parse_number(&digits) {
            Ok(number) => u64::try_from(number).map_err(|_| refused("does not fit in 64 bits")),
            Err(_) if cell.starts_with('-') => Err(refused("is negative")),
            Err(_) => Err(refused("is not a whole number")),
        }
    };
    cells.iter().map(number).collect()
}
