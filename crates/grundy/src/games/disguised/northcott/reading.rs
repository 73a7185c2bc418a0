//! Starts and moves of Northcott's game, as people type them.

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::{Board, Colour, Row, Shift, USUAL_WIDTH};
use crate::base::error::{Error, Result};
use crate::base::words::brief;
use crate::games::classic::lowering::unclear;
use crate::syntax::{self, Phrase, Scanner};

pub(super) const HOW_TO_MOVE: &str = "a row and your counter's new column, as in `row 2 to 5`, or how far it goes, as in `row 2 forward 3` or `row 2 back 1`";
const HOW_TO_START: &str = "give each row as (white's column, black's column), as in `northcott (1,5) (3,8)`, or draw \
                            the rows, as in `northcott board W...B/.W.B.`";

pub(super) fn read_start(scanner: &mut Scanner) -> Result<Board> {
    let start = scanner.next_token();
    let (rows, width) = if scanner.keyword("board") { drawn_rows(scanner)? } else { listed_rows(scanner)? };
    if let Some(row) = rows.iter().position(|row| row.white > width || row.black > width) {
        let message = format!("row {} has a counter past the last column, which is {}", row + 1, brief(&width));
        return Err(
            Error::input(scanner.since(start), message).with_hint("after the rows, give a `width` that holds them")
        );
    }
    let _ = scanner.symbol(",");
    let turn = if scanner.keyword("black") { Colour::Black } else { Colour::White };
    let is_named = turn == Colour::Black || scanner.keyword("white");
    if is_named && scanner.keyword("to") && !scanner.keyword("move") && !scanner.keyword("play") {
        return Err(scanner.expected("`move`").with_hint("as in `black to move`"));
    }
    Ok(Board { rows, width, turn })
}

/// Reads `(1,5) (3,8) width 9`.
fn listed_rows(scanner: &mut Scanner) -> Result<(Vec<Row>, BigUint)> {
    let mut rows = Vec::new();
    loop {
        let start = scanner.next_token();
        if !scanner.symbol("(") {
            break;
        }
        let white = syntax::number(scanner, "white's column")?;
        let _ = scanner.symbol(",");
        let black = syntax::number(scanner, "black's column")?;
        if !scanner.symbol(")") {
            return Err(scanner.expected("`)`").with_hint(HOW_TO_START));
        } else if white.is_zero() || black.is_zero() {
            return Err(Error::input(scanner.since(start), "the columns are counted from 1"));
        } else if white == black {
            return Err(Error::input(scanner.since(start), "the two counters of a row cannot share a square"));
        }
        rows.push(Row { white, black });
        let _ = scanner.symbol(",") || scanner.symbol(";");
    }
    if rows.is_empty() {
        return Err(scanner.expected("a row in brackets").with_hint(HOW_TO_START));
    }
    if !scanner.keyword("width") {
        return Ok((rows, USUAL_WIDTH.into()));
    }
    let _ = scanner.symbol("=");
    Ok((rows, syntax::number(scanner, "the number of columns")?))
}

/// Reads `W...B/.W.B.`.
fn drawn_rows(scanner: &mut Scanner) -> Result<(Vec<Row>, BigUint)> {
    let (mut rows, mut width) = (Vec::new(), None);
    loop {
        let start = scanner.next_token();
        let typed = scanner.take_while(|c| !c.is_whitespace() && !"/+,".contains(c));
        // Word processors turn three dots into an ellipsis.
        let cells: String = typed.replace('…', "...").chars().map(syntax::plain).collect();
        let cells = cells.to_uppercase().replace('○', "W").replace('●', "B").replace(['_', '-'], ".");
        let refused = |message: &str| Err(Error::input(scanner.since(start), message).with_hint(HOW_TO_START));
        let (Some(white), Some(black), 2) = (cells.find('W'), cells.find('B'), cells.replace('.', "").len()) else {
            return refused("a row is one W, one B, and a dot for each empty square");
        };
        if *width.get_or_insert(cells.len()) != cells.len() {
            return refused("the rows must have the same length");
        }
        rows.push(Row { white: (white + 1).into(), black: (black + 1).into() });
        if !scanner.symbol("/") {
            return Ok((rows, cells.len().into()));
        }
    }
}

/// What a typed move says. Any part may be left out.
#[derive(Default)]
struct Said {
    row: Option<BigUint>,
    from: Option<BigUint>,
    to: Option<BigUint>,
    is_advance: Option<bool>,
    distance: Option<BigUint>,
    colour: Option<Colour>,
}

/// The words of a move. `said` knows them by their places here.
const LABELS: [&[&str]; 7] = [
    &["row"],
    &["column", "col", "square"],
    &["advance", "forward", "forwards", "ahead"],
    &["retreat", "back", "backward", "backwards"],
    &["white"],
    &["black"],
    &["by", "squares", "columns"],
];

/// `None` if it is not clear what each number means.
fn said(phrase: Phrase) -> Option<Said> {
    // Columns are in the order of the move: where the counter is, if that is said, and then where it goes.
    let (mut said, mut columns) = (Said::default(), Vec::new());
    let mut bare = phrase.numbers.into_iter().map(|typed| typed.number).collect::<Vec<_>>();
    let mut distances = Vec::new();
    for (label, numbers) in phrase.groups {
        let mut numbers = numbers.into_iter();
        match label {
            0 if said.row.is_none() => said.row = Some(numbers.next()?),
            0 => return None,
            2 | 3 if said.is_advance.replace(label == 2) == Some(label != 2) => return None,
            4 => said.colour = Some(Colour::White),
            5 => said.colour = Some(Colour::Black),
            _ => {}
        }
        if matches!(label, 2 | 3 | 6) { distances.extend(numbers) } else { columns.extend(numbers) }
    }
    // Two numbers alone are a cell, and one before a direction is a distance.
    if said.row.is_none() && bare.len() == 2 {
        columns.extend(bare.pop());
        said.row = bare.pop();
    } else if said.is_advance.is_some() {
        distances.append(&mut bare);
    }
    let mut columns: Vec<BigUint> =
        phrase.size.map(|size| size.number).into_iter().chain(columns).chain(phrase.left).collect();
    said.distance = distances.pop();
    if said.distance.is_none() || columns.len() == 2 {
        said.to = columns.pop();
    }
    said.from = columns.pop();
    let is_all_used = bare.is_empty() && columns.is_empty() && distances.is_empty();
    (is_all_used && phrase.taken.is_none() && phrase.heap.is_none() && phrase.noun.is_none()).then_some(said)
}

pub(super) fn read_move(board: &Board, typed: &str) -> Result<Shift> {
    let said = said(Phrase::labelled(typed, HOW_TO_MOVE, &LABELS)?).ok_or_else(|| unclear(HOW_TO_MOVE))?;
    let (rows, turn) = (board.rows.len(), board.turn);
    let row = match &said.row {
        None if rows == 1 => 0,
        None => return Err(Error::illegal("that does not say which row").with_hint(format!("type {HOW_TO_MOVE}"))),
        Some(row) => match row.to_usize().filter(|row| (1..=rows).contains(row)) {
            Some(row) => row - 1,
            None => return Err(Error::illegal(format!("the rows are numbered from 1 to {rows}"))),
        },
    };
    let (own, other) = board.counters(row);
    if said.colour == Some(turn.other()) {
        return Err(Error::illegal(format!("it is {turn}'s turn")));
    } else if said.from.as_ref().is_some_and(|from| from != own) {
        return Err(Error::illegal(format!("it is {turn}'s turn, and that counter is on column {}", brief(own))));
    }
    let reached = match (&said.distance, said.is_advance) {
        (Some(distance), Some(is_advance)) if is_advance == (own < other) => Some(own + distance),
        (Some(distance), Some(_)) => Some(own.checked_sub(distance).unwrap_or_default()),
        (Some(_), None) => return Err(unclear(HOW_TO_MOVE)),
        (None, _) => None,
    };
    let shift = match (reached, said.to) {
        (Some(reached), Some(to)) if reached != to => return Err(unclear(HOW_TO_MOVE)),
        (Some(to), _) | (None, Some(to)) => Shift { row, to },
        (None, None) => return Err(unclear(HOW_TO_MOVE)),
    };
    let reason = if shift.to == *own {
        format!("the {turn} counter is on column {} already", brief(own))
    } else if shift.to == *other || (shift.to < *other) != (own < other) {
        format!("the {} counter on column {} is in the way", turn.other(), brief(other))
    } else if shift.to.is_zero() || shift.to > board.width {
        format!("that is off the board, whose columns run from 1 to {}", brief(&board.width))
    } else if said.is_advance == Some(!board.is_advance(&shift)) {
        format!("column {} is the other way", brief(&shift.to))
    } else {
        return Ok(shift);
    };
    Err(Error::illegal(reason))
}
