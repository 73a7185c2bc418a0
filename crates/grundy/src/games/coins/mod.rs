//! Coin-turning games, and products of two. A position's value is the xor of those of its heads, each taken alone.
//! In a product a head is worth the nim-product of its column's value and its row's.

mod board;
mod catalog;
mod changes;
mod misere;
#[cfg(test)]
pub(super) mod naive;
mod reading;
#[cfg(test)]
mod tests;
mod theory;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;

use self::board::{Board, Turn};
pub(crate) use self::catalog::{ENTRIES, is_bracketed, read_bracketed};
use self::changes::Changes;
use crate::base::error::{Flow, Result};
use crate::base::field::product_of_words;
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::{joined, series};
use crate::engine::coins::{Sets, Turning};
use crate::engine::forest::{Forest, Sum};
use crate::engine::heap::TableRule;
use crate::model::builtin::{Builtin, GameValue, Receiver, at_most};
use crate::model::engines::Engines;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::{AnyRule, Rule};
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::Theory;
use crate::model::summand::Summand;
use crate::syntax::Scanner;

#[derive(Clone)]
struct Coins {
    /// The game along each row, which chooses columns.
    along: Turning,
    /// In a product, the game down each column, which chooses rows.
    down: Option<Turning>,
    /// A product's own name, if it was typed by that.
    name: Option<&'static str>,
}

impl Coins {
    /// A game on one row is its own product with turning one coin.
    fn down(&self) -> &Turning {
        self.down.as_ref().unwrap_or(&Turning::UpTo(1))
    }

    /// Whether the row is just a number in binary. Such a value is too large for a table.
    fn is_binary(&self) -> bool {
        self.along == Turning::Motley && self.down.is_none()
    }

    /// The values of the columns and of the rows, from 0 up to the last with a head.
    fn values(&self, board: &Board, engines: &mut Engines) -> Result<[Vec<u64>; 2]> {
        let mut up_to = |turning: &Turning, last: usize| -> Result<Vec<u64>> {
            let coins = 0..=last as u64;
            // A formula needs no table, but only a table refuses the values of Motley that are too large.
            if *turning != Turning::Motley && turning.by_formula(1).is_some() {
                engines.work.spend(20 * last as u64)?;
                return Ok(coins.filter_map(|coin| turning.by_formula(coin)).collect());
            }
            let known_values = engines.known_values(TableRule::Coins(turning.clone()), last)?;
            Ok(coins.map(|coin| known_values.at(coin)).collect())
        };
        let (column, row) = board.last_with_heads();
        Ok([up_to(&self.along, column)?, up_to(self.down(), row)?])
    }

    /// Reports the moves whose last coin is this head.
    fn moves_from(
        (column, row): (usize, usize),
        [along, down]: &mut [Sets; 2],
        work: &mut Work,
        found: &mut Receiver<Turn>,
    ) -> Flow {
        down.each(row, None, work, &mut |rows, work| {
            along.each(column, None, work, &mut |columns, work| found(Turn::new(columns, rows, work)?))
        })
    }

    fn sets(&self) -> [Sets; 2] {
        [Sets::new(&self.along), Sets::new(self.down())]
    }

    /// A move's coins, or its columns and its rows, with `list` to write the numbers.
    fn lines(&self, turn: &Turn, list: fn(&[usize]) -> String, between: &str) -> String {
        let named = |noun: &str, numbers: &[usize]| {
            format!("{noun}{} {}", if numbers.len() == 1 { "" } else { "s" }, list(numbers))
        };
        match self.down {
            None => named("coin", &turn.columns),
            Some(_) => named("column", &turn.columns) + between + &named("row", &turn.rows),
        }
    }
}

fn head_values<'a>(board: &'a Board, [along, down]: &'a [Vec<u64>; 2]) -> impl Iterator<Item = u64> + 'a {
    board.heads().map(|(column, row)| product_of_words(along[column], down[row]))
}

/// The row as a number in binary, with coin 1 as the lowest digit.
fn binary(board: &Board) -> BigUint {
    let mut number = BigUint::ZERO;
    for (coin, _) in board.heads() {
        number.set_bit(coin as u64 - 1, true);
    }
    number
}

impl fmt::Display for Coins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let factor = |turning: &Turning| match turning {
            Turning::Typed(_) => format!("({turning})"),
            _ => turning.to_string(),
        };
        match (self.name, &self.down) {
            (Some(name), _) => f.write_str(name),
            (None, Some(down)) => write!(f, "{} by {}", factor(&self.along), factor(down)),
            (None, None) => self.along.fmt(f),
        }
    }
}

impl AnyRule for Coins {
    fn describe(&self) -> String {
        Ruleset::describe(self)
    }

    fn table_rule(&self) -> Option<TableRule> {
        Some(match &self.down {
            None => TableRule::Coins(self.along.clone()),
            Some(down) => TableRule::CoinProduct([self.along.clone(), down.clone()]),
        })
    }

    fn variables(&self) -> Vec<String> {
        if self.down.is_some() { vec!["column".into(), "row".into()] } else { vec!["n".into()] }
    }

    fn heap(&self, size: u64) -> String {
        "T".repeat(size.saturating_sub(1) as usize) + if size == 0 { "T" } else { "H" }
    }

    fn needs_from(&self) -> bool {
        let ends_in_a_number = matches!(self.down.as_ref().unwrap_or(&self.along), Turning::UpTo(1 | 4..));
        ends_in_a_number || [&self.along, self.down()].iter().any(|turning| matches!(turning, Turning::Typed(_)))
    }

    fn read(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Summand>> {
        Ok(vec![Summand::new(rule, &Arc::new(self.clone()), Board::read(scanner, self.down.is_some())?)])
    }
}

impl Ruleset for Coins {
    type Position = Board;
    type Move = Turn;

    fn name(&self) -> String {
        self.to_string()
    }

    fn describe(&self) -> String {
        match &self.down {
            None => format!("turn {}, the rightmost from heads to tails", self.along.describe("coin")),
            Some(down) => format!(
                "choose {}, and {}, and turn the coins where they cross, the last from heads to tails",
                self.along.describe("column"),
                down.describe("row")
            ),
        }
    }

    fn moves(&self, board: &Board, moves: &mut Moves<Turn>) -> Flow {
        self.sample(board, usize::MAX, moves.work, moves.found)
    }

    fn play(&self, board: &Board, turn: &Turn) -> Board {
        board.after(turn)
    }

    fn name_position(&self, board: &Board) -> String {
        board.text().into()
    }

    fn name_move(&self, _: &Board, turn: &Turn) -> String {
        self.lines(turn, |numbers| joined(numbers, " "), " ")
    }

    fn describe_move(&self, _: &Board, turn: &Turn) -> String {
        format!("turn {}", self.lines(turn, |numbers| series(numbers, "and"), " in "))
    }

    fn heap_bytes(&self, board: &Board) -> usize {
        board.text().len()
    }
}

impl Builtin for Coins {
    const VERBS: &[(&str, &str)] = &[("turn", "turned")];

    fn game_value(&self, board: &Board, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        if self.is_binary() {
            return Ok((GameValue::Value(Nimber(binary(board))), Ground::Formula));
        }
        let (values, mut xor) = (self.values(board, engines)?, 0);
        for value in head_values(board, &values) {
            engines.work.spend(200)?;
            xor ^= value;
        }
        let is_formula = [&self.along, self.down()].iter().all(|turning| turning.by_formula(1).is_some());
        Ok((GameValue::Value(xor.into()), if is_formula { Ground::Formula } else { Ground::Table }))
    }

    fn changing(&self, board: &Board, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Turn>) -> Flow {
        if self.is_binary() {
            let digits = change.0.bits();
            if digits == 0 || !binary(board).bit(digits - 1) {
                return Ok(());
            }
            let coins = Vec::from_iter((1..=digits as usize).rev().filter(|&coin| change.0.bit(coin as u64 - 1)));
            return found(Turn::new(&coins, &[1], &mut engines.work)?);
        }
        let Some(change) = change.to_u64() else { return Ok(()) };
        let values = self.values(board, engines)?;
        Changes::new(self.sets(), values, change, &mut engines.work)?.list(board, &mut engines.work, found)
    }

    fn count_changing(&self, board: &Board, change: &Nimber, engines: &mut Engines) -> Result<BigUint> {
        if self.is_binary() {
            return Ok(u8::from(!change.is_zero() && binary(board).bit(change.0.bits() - 1)).into());
        }
        let Some(change) = change.to_u64() else { return Ok(BigUint::ZERO) };
        let values = self.values(board, engines)?;
        Changes::new(self.sets(), values, change, &mut engines.work)?.count(board, &mut engines.work)
    }

    fn sample(&self, board: &Board, each: usize, work: &mut Work, found: &mut Receiver<Turn>) -> Flow {
        let mut sets = self.sets();
        for head in board.heads() {
            work.spend(100)?;
            at_most(each, found, |found| Self::moves_from(head, &mut sets, work, found))?;
        }
        Ok(())
    }

    fn tree(&self, board: &Board, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        misere::tree(self, board, forest, engines)
    }

    fn read_move(&self, board: &Board, typed: &str, engines: &mut Engines) -> Result<Vec<Turn>> {
        Ok(vec![reading::turn(self, board, typed, &mut engines.work)?])
    }

    fn how_to_move(&self, _: &Board) -> String {
        reading::how_to_move(self)
    }

    fn theory(&self, board: &Board, _: bool, engines: &mut Engines) -> Result<Theory> {
        theory::of(self, board, engines)
    }

    fn picture<'a>(&'a self, board: &'a Board) -> Picture<'a> {
        Picture::Coins(board.text())
    }

    fn touch(&self, _: &Board, turn: &Turn) -> Touch {
        Touch::Cells(turn.coins().map(|(column, row)| [row - 1, column - 1]).collect())
    }

    fn edit(&self, board: &Board, _: &str, turn: &Turn) -> Option<(Range<usize>, String)> {
        Some(board.edit(turn))
    }

    fn move_bytes(&self, turn: &Turn) -> usize {
        size_of_val(&turn.columns[..]) + size_of_val(&turn.rows[..])
    }
}
