//! The silver dollar game without the dollar. Paired from the right, the gaps between coins are Nim heaps.

use std::fmt;

use num_bigint::BigUint;

use super::{Classic, Found, Valued, below, lowering, slid, squares, with};
use crate::Rule;
use crate::ask::explain::{Step, StepKind, xor_of};
use crate::base::error::{Error, Flow, Result};
use crate::base::words::brief;
use crate::model::engines::Engines;
use crate::render::picture::{Picture, Touch};
use crate::syntax::{Phrase, Scanner};

struct SilverDollar;

pub(crate) fn rule() -> Rule {
    super::rule(SilverDollar)
}

/// The lowest square that a coin can reach.
fn stop(coins: &[BigUint], coin: usize) -> BigUint {
    coin.checked_sub(1).map_or(BigUint::ZERO, |before| &coins[before] + 1u32)
}

/// The right coin of each pair, with the empty squares before it.
fn gaps(coins: &[BigUint]) -> impl Iterator<Item = (usize, BigUint)> + '_ {
    (1 - coins.len() % 2..coins.len()).step_by(2).map(|coin| (coin, &coins[coin] - stop(coins, coin)))
}

fn value(coins: &[BigUint]) -> BigUint {
    gaps(coins).fold(BigUint::ZERO, |xor, (_, gap)| xor ^ gap)
}

impl fmt::Display for SilverDollar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("silver-dollar")
    }
}

impl Classic for SilverDollar {
    fn describe(&self) -> String {
        "slide a coin to a lower square, without reaching or passing another; squares count from 0".into()
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<BigUint>> {
        squares(rule, scanner)
    }

    fn value(&self, coins: &[BigUint], _: &mut Engines) -> Result<Valued> {
        Ok(Valued::Formula(value(coins)))
    }

    fn options(&self, coins: &[BigUint], found: &mut Found) -> Flow {
        (0..coins.len()).try_for_each(|coin| {
            below(&coins[coin], stop(coins, coin)).try_for_each(|square| found(with(coins, coin, square)))
        })
    }

    fn reaching(&self, coins: &[BigUint], target: &BigUint, _: &mut Engines, found: &mut Found) -> Flow {
        let change = value(coins) ^ target;
        gaps(coins).try_for_each(|(coin, gap)| match &gap ^ &change {
            wanted if wanted < gap => found(with(coins, coin, stop(coins, coin) + wanted)),
            wanted if coin > 0 && stop(coins, coin - 1) + &wanted < coins[coin] => {
                found(with(coins, coin - 1, &coins[coin] - wanted - 1u32))
            }
            _ => Ok(()),
        })
    }

    fn named(&self, from: &[BigUint], to: &[BigUint]) -> (String, String) {
        slid(from, to)
    }

    fn how_to_move(&self) -> &'static str {
        "a coin's square and its new one, as in `9 to 7`"
    }

    fn read_move(&self, coins: &[BigUint], typed: &str) -> Result<Vec<Vec<BigUint>>> {
        lowering(coins, Phrase::on_squares(typed, self.how_to_move())?, self.how_to_move(), |coin, square| match square
            < stop(coins, coin)
        {
            true => Err(Error::illegal(format!("the coin on {} is in the way", brief(&coins[coin - 1])))),
            false => Ok(with(coins, coin, square)),
        })
    }

    fn theorem(&self, coins: &[BigUint], _: &mut Engines) -> Result<Step> {
        Ok(Step::new(StepKind::Theorem, "The gaps are Nim heaps")
            .says(
                "Pair the coins from the right, and any odd one with the end of the strip. If the left coin of a pair moves, \
                 the right one can follow it. So only the empty squares inside each pair count, as Nim heaps.",
            )
            .says(format!("The xor of those gaps is ${}$.", xor_of(gaps(coins).map(|(_, gap)| gap)))))
    }

    fn picture<'a>(&self, coins: &'a [BigUint]) -> Picture<'a> {
        Picture::Squares(coins)
    }

    fn touch(&self, from: &[BigUint], to: &[BigUint]) -> Touch {
        super::slid_between(from, to)
    }
}
