//! What the games on boards and on graphs share.

use std::ops::Range;

use num_traits::ToPrimitive;

use crate::base::error::{Error, ErrorKind, Result};
use crate::syntax::{Phrase, Scanner};

const MOST_CELLS: usize = 1_000_000;

pub(super) fn too_many_cells(span: Range<usize>) -> Error {
    Error::new(ErrorKind::Size, format!("a board may have at most {MOST_CELLS} cells")).at(span)
}

pub(super) fn fit_cells(cells: usize, span: Range<usize>) -> Result<()> {
    if cells <= MOST_CELLS { Ok(()) } else { Err(too_many_cells(span)) }
}

/// Reads the sides of a board that has cells.
pub(super) fn sides(scanner: &mut Scanner) -> Result<(usize, usize)> {
    let start = scanner.next_token();
    let (height, width) = crate::syntax::rectangle(scanner)?;
    fit_cells(height.saturating_mul(width), scanner.since(start))?;
    if height * width == 0 {
        Err(Error::input(scanner.since(start), "a board needs a row and a column"))
    } else {
        Ok((height, width))
    }
}

/// The common length of rows with `/` between them.
pub(super) fn width_of(rows: &str, span: Range<usize>) -> Result<usize> {
    let width = rows.find('/').unwrap_or(rows.len());
    if width == 0 || rows.split('/').any(|row| row.len() != width) {
        return Err(Error::input(span, "the rows must have the same length, and not be empty"));
    }
    fit_cells(rows.len() - rows.len() / (width + 1), span).map(|()| width)
}

/// The cells that a move names, each by its row and then its column. They come back counted from 0.
pub(super) fn named_cells(
    typed: &str,
    how: &str,
    count: usize,
    (height, width): (usize, usize),
) -> Result<Vec<(usize, usize)>> {
    let phrase = Phrase::read(typed, how)?;
    if !phrase.is_places() || phrase.heap.is_some() || phrase.numbers.len() != 2 * count {
        return Err(Error::illegal("a cell is named by its row and its column").with_hint(format!("type {how}")));
    }
    let place = |at: usize, last: usize, noun: &str| {
        let typed = &phrase.numbers[at];
        let missing = || Error::input(typed.span.clone(), format!("the {noun}s are numbered from 1 to {last}"));
        typed.number.to_usize().filter(|place| (1..=last).contains(place)).map(|place| place - 1).ok_or_else(missing)
    };
    (0..count).map(|cell| Ok((place(2 * cell, height, "row")?, place(2 * cell + 1, width, "column")?))).collect()
}
