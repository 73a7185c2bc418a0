//! Reads a move, which names its coins, or in a product its columns and its rows.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Coins;
use super::board::{Board, Turn};
use crate::base::error::{Error, Result};
use crate::base::job::Work;
use crate::base::words::brief;
use crate::engine::coins::{Sets, Turning};
use crate::syntax::Phrase;

const LABELS: &[&[&str]] = &[&["column", "columns"], &["row", "rows"]];

/// Its example is a set of coins that the game allows, unless the rule was typed.
pub(super) fn how_to_move(game: &Coins) -> String {
    let example = |turning: &Turning, noun: &str, usual: &str| match turning {
        Turning::UpTo(1) => format!("{noun} 3"),
        Turning::Twins => format!("{noun}s 1 3"),
        Turning::Triplets | Turning::Turnips => format!("{noun}s 1 3 5"),
        Turning::Grunt => format!("{noun}s 1 2 4 5"),
        _ => usual.into(),
    };
    match &game.down {
        None => format!("the coins to turn, as in `{}`", example(&game.along, "coin", "coin 3` or `coins 4 5")),
        Some(down) => format!(
            "the columns and the rows of the coins to turn, as in `{} {}`",
            example(&game.along, "column", "columns 2 3"),
            example(down, "row", "row 1")
        ),
    }
}

pub(super) fn turn(game: &Coins, board: &Board, typed: &str, work: &mut Work) -> Result<Turn> {
    let how = how_to_move(game);
    let phrase = Phrase::labelled(typed, &how, if game.down.is_some() { LABELS } else { &[] })?;
    if phrase.heap.is_some() || phrase.noun.is_some() || phrase.is_places() == game.down.is_some() {
        return Err(Error::illegal("a move here names its coins").with_hint(format!("type {how}")));
    }
    let labelled = |label: usize| {
        let groups = phrase.groups.iter().filter(|group| group.0 == label);
        Vec::from_iter(groups.flat_map(|group| &group.1))
    };
    let (columns, rows) = match &game.down {
        None => {
            let numbers = Vec::from_iter(phrase.numbers.iter().map(|typed| &typed.number));
            (chosen(&numbers, "coin", board.width, &game.along, work)?, vec![1])
        }
        Some(down) => (
            chosen(&labelled(0), "column", board.width, &game.along, work)?,
            chosen(&labelled(1), "row", board.height(), down, work)?,
        ),
    };
    let turn = Turn::new(&columns, &rows, work)?;
    if !board.is_head(turn.last()) {
        return Err(Error::illegal("the last coin that a move turns must be a head"));
    }
    Ok(turn)
}

/// The coins of one direction that a move names, in falling order.
fn chosen(numbers: &[&BigUint], noun: &str, last: usize, turning: &Turning, work: &mut Work) -> Result<Vec<usize>> {
    let mut coins = Vec::new();
    for number in numbers {
        let missing =
            || Error::illegal(format!("there is no {noun} {}: they are numbered from 1 to {last}", brief(number)));
        coins.push(number.to_usize().filter(|coin| (1..=last).contains(coin)).ok_or_else(missing)?);
    }
    coins.sort_unstable_by(|a, b| b.cmp(a));
    if coins.is_empty() {
        Err(Error::illegal(format!("the move names no {noun}")))
    } else if coins.windows(2).any(|pair| pair[0] == pair[1]) {
        Err(Error::illegal(format!("a {noun} is named twice")))
    } else if !Sets::new(turning).allows(&coins, work)? {
        Err(Error::illegal(format!("a move has {}", turning.describe(noun))))
    } else {
        Ok(coins)
    }
}
