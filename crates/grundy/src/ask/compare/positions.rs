//! Files that list P-positions, or the values of tuples.

use std::cmp::Ordering;

use super::Reference;
use super::cells::{Row, bracketed_rows, is_numeric, refuse_other_formats, rows};
use super::listing::{Cell, Listing, VALUES, is_named, listed_heaps, numbers};
use crate::ask::region::{Region, written};
use crate::base::error::{Error, Result};
use crate::base::words::{brief, joined, plural};

/// How the text of a file is to be read.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FileLayout {
    /// It lists P-positions, and not values.
    pub losing: bool,
    /// It is a table of pairs, written out as one sequence.
    pub antidiagonals: Option<Antidiagonals>,
    /// The heap of the first value, or both coordinates of the first pair.
    pub offset: Option<u64>,
}

/// The direction in which each antidiagonal of a table is read.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Antidiagonals {
    /// (0,0), (0,1), (1,0), (0,2), …, which is the OEIS's usual order.
    Down,
    /// (0,0), (1,0), (0,1), (2,0), …
    Up,
}

/// The values of some tuples, in the order of their file.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct ValueTable {
    pub(super) entries: Vec<(Vec<u64>, u64)>,
    /// Both coordinates of the first pair, if the file is by antidiagonals.
    pub(super) corner: Option<u64>,
    pub(super) is_upward: bool,
}

/// Positions with the same number of coordinates. There is at least one.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct PositionList {
    /// In dictionary order.
    pub(super) positions: Vec<Vec<u64>>,
}

impl Reference {
    /// Reads the text of a file, to compare with the positions in `region`.
    #[doc(hidden)]
    pub fn from_file(text: &str, layout: FileLayout, region: &Region) -> Result<Self> {
        refuse_other_formats(text)?;
        let names = region.names();
        if let Some(direction) = layout.antidiagonals {
            if layout.losing || names.len() != 2 {
                return Err(Error::illegal("only the values of a rule on pairs can be listed by antidiagonals")
                    .with_hint("leave out --antidiagonals"));
            }
            return ValueTable::by_antidiagonals(&text.parse()?, direction, layout.offset).map(Self::Table);
        }
        let (rows, bracketed) =
            (rows(text), if names.len() > 1 && layout.losing { bracketed_rows(text)? } else { None });
        // A sequence of tuples may be listed by its free coordinate alone.
        let is_of_tuples = names.len() > 1
            && (region.sequence_axis().is_none() || bracketed.is_some() || header(&rows, names).is_some());
        if layout.offset.is_some() && (layout.losing || is_of_tuples) {
            return Err(Error::illegal("--offset applies only to a list of values").with_hint("leave it out"));
        }
        match (layout.losing, is_of_tuples) {
            (true, true) => PositionList::of_tuples(&bracketed.unwrap_or(rows), names).map(Self::Losing),
            (true, false) => PositionList::of_heaps(&rows).map(Self::Losing),
            (false, true) => ValueTable::by_columns(&rows, names).map(Self::Table),
            (false, false) => {
                let listing: Listing = text.parse()?;
                layout.offset.into_iter().try_fold(listing, Listing::starting_at).map(Self::Listing)
            }
        }
    }
}

impl ValueTable {
    fn by_antidiagonals(listing: &Listing, direction: Antidiagonals, offset: Option<u64>) -> Result<Self> {
        let first = *listing.heaps().start();
        if let Some((term, _)) = (first..).zip(listing.entries()).find(|&(term, (listed, _))| term != listed) {
            return Err(Error::illegal(format!("term {term} of the table is missing")));
        } else if first > 1 {
            return Err(Error::illegal(format!("the file starts at term {first}, and a table starts at term 0 or 1")));
        }
        // In the OEIS, a table's first term has the number of its first row.
        let (corner, is_upward) = (offset.unwrap_or(first).min(1 << 53), direction == Antidiagonals::Up);
        let steps = (0..).flat_map(|sum: u64| (0..=sum).map(move |step| (step, sum - step)));
        let pairs =
            steps.map(|(a, b)| if is_upward { vec![corner + b, corner + a] } else { vec![corner + a, corner + b] });
        let entries = pairs.zip(listing.entries().map(|(_, value)| value)).collect();
        Ok(Self { entries, corner: Some(corner), is_upward })
    }

    fn by_columns(rows: &[Row], names: &[String]) -> Result<Self> {
        let Some(records) = records(rows, names, true)? else {
            let (own, last) = (plural(names.len(), "coordinate"), &names[names.len() - 1]);
            let table = if names.len() == 2 { "--antidiagonals for a table from the OEIS, " } else { "" };
            return Err(Error::illegal(format!(
                "the rule's positions have {own}, and the file has no columns {},value",
                joined(names, ",")
            ))
            .with_hint(format!(
                "add {table}--losing for a list of P-positions, or --in {last}=N for the values along one line"
            )));
        };
        let entries = records.into_iter().map(|record| (record[..names.len()].to_vec(), record[names.len()]));
        Ok(Self { entries: entries.collect(), corner: None, is_upward: false })
    }
}

impl PositionList {
    fn of_heaps(rows: &[Row]) -> Result<Self> {
        let mut cells = listed_heaps(rows)?;
        // A b-file of sparse P-positions soon passes any table, and what comes after that is not needed.
        let is_far = |(_, cell): &Cell| cell.len() > 15 && cell.bytes().all(|c| c.is_ascii_digit());
        cells.truncate(cells.iter().rposition(|cell| !is_far(cell)).map_or(1, |last| last + 1));
        let heaps = numbers(&cells, "heap")?;
        Self::new(heaps.into_iter().map(|heap| vec![heap]).collect())
    }

    fn of_tuples(rows: &[Row], names: &[String]) -> Result<Self> {
        Self::new(records(rows, names, false)?.ok_or_else(|| {
            let (own, example) = (plural(names.len(), "coordinate"), joined(1..=names.len(), ","));
            Error::illegal(format!("the rule's positions have {own}, and the file's lines do not"))
                .with_hint(format!("write one position on each line, or each in brackets, as in ({example})"))
        })?)
    }

    fn new(mut positions: Vec<Vec<u64>>) -> Result<Self> {
        // A line that was pasted twice is harmless, but a list of values has repeats all over.
        let is_in_order = positions.is_sorted();
        positions.sort_unstable();
        let repeated = positions.windows(2).find(|pair| pair[0] == pair[1]);
        if let Some(pair) = repeated.filter(|pair| pair[0].len() == 1 && !is_in_order) {
            let error = Error::illegal(format!("the file lists {} more than once", written(&pair[0])));
            return Err(error.with_hint("if it lists values and not P-positions, leave out --losing"));
        }
        positions.dedup();
        Ok(Self { positions })
    }

    pub(super) fn arity(&self) -> usize {
        self.positions[0].len()
    }

    pub(super) fn contains(&self, position: &[u64]) -> bool {
        self.positions.binary_search_by(|listed| listed[..].cmp(position)).is_ok()
    }

    /// How each coordinate stands to the next where they differ, if that is the same all through the list.
    pub(super) fn order(&self) -> Option<Ordering> {
        let pairs = self.positions.iter().flat_map(|position| position.windows(2));
        let mut orders = pairs.map(|pair| pair[0].cmp(&pair[1])).filter(|order| order.is_ne());
        let first = orders.next()?;
        orders.all(|order| order == first).then_some(first)
    }
}

/// The row above the numbers that names every coordinate, and the column of each.
fn header<'a>(rows: &'a [Row], names: &[String]) -> Option<(&'a Row, Vec<usize>)> {
    rows.iter().take_while(|row| !row.is_data()).find_map(|row| {
        let column = |name: &String| {
            let exact = row.cells.iter().position(|cell| cell == name);
            exact.or_else(|| row.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)))
        };
        Some((row, names.iter().map(column).collect::<Option<_>>()?))
    })
}

/// The coordinates on each line, and then its value if that is `with_value`. `None` if the file has other columns.
fn records(rows: &[Row], names: &[String], with_value: bool) -> Result<Option<Vec<Vec<u64>>>> {
    let Some(start) = rows.iter().position(Row::is_data) else {
        return Err(Error::illegal("the file has no line of numbers"));
    };
    let (above, body) = rows.split_at(start);
    let column = |place: usize| -> Vec<Cell> {
        body.iter().map(|row| (row.line, row.cells.get(place).map_or("", String::as_str))).collect()
    };
    let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    // A first row that is spoilt must not pass for a title, or it would be lost without a word.
    if let Some(row) =
        above.last().filter(|row| row.cells.len() == width && row.cells.iter().any(|cell| is_numeric(cell)))
    {
        return Err(Error::illegal(format!("line {}: `{}` is not a number", row.line, brief(&row.cells[0]))));
    }
    let is_used = |place: &usize| body.iter().any(|row| row.cells.get(*place).is_some_and(|cell| !cell.is_empty()));
    // One line may be a whole sequence, which is far wider than any record.
    let mut used: Vec<usize> = (0..width).filter(is_used).take(64).collect();
    let wanted = names.len() + usize::from(with_value);
    let names_values = above.last().is_some_and(|row| row.cells.iter().any(|cell| is_named(cell, &VALUES)));
    if let Some((row, mut columns)) = header(rows, names) {
        if row.cells.len() < width {
            let line = body.iter().find(|row| row.cells.len() == width).map_or(0, |row| row.line);
            return Err(Error::illegal(format!("line {line}: it has more cells than the header")));
        }
        used.retain(|place| !columns.contains(place));
        let values = used.iter().find(|&&place| is_named(&row.cells[place], &VALUES));
        match (with_value, values, &used[..]) {
            (false, Some(_), _) => return Err(has_values()),
            (true, Some(&place), _) | (true, None, &[place]) => columns.push(place),
            _ => {}
        }
        used = columns;
    } else if names_values && !with_value {
        return Err(has_values());
    } else if used.len() == wanted + 1 && counts_up(&column(used[0])) {
        // The first column numbers the lines.
        used.remove(0);
    }
    if used.len() != wanted {
        return Ok(None);
    }
    let what = |place: usize| if place < names.len() { "coordinate" } else { "value" };
    let columns = used.iter().enumerate().map(|(place, &used)| numbers(&column(used), what(place)));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    Ok(Some((0..body.len()).map(|row| columns.iter().map(|column| column[row]).collect()).collect()))
}

fn has_values() -> Error {
    Error::illegal("the file has a column of values, so it is no list of P-positions").with_hint("leave out --losing")
}

/// Whether the cells number their lines, as the first column of a b-file does.
pub(super) fn counts_up(cells: &[Cell]) -> bool {
    numbers(cells, "index").is_ok_and(|indices| indices.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])))
}
