//! The silver dollar game without the dollar. Paired from the right, the gaps between coins are Nim heaps.

use num_bigint::BigUint;

use super::strip::{OnStrip, Slide, Sliding, stop};
use crate::base::error::{Error, Flow, Result};
use crate::base::job::Work;
use crate::base::words::brief;
use crate::games::heaps::{numbers, shared};
use crate::model::builtin::Receiver;
use crate::model::entry::CatalogEntry;
use crate::model::rule::Rule;
use crate::model::ruleset::Moves;
use crate::model::step::{Step, StepKind, xor_of};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "silver-dollar",
    title: "The silver dollar game",
    summary: "slide a coin down, without passing another",
    rules: "Coins lie on a strip of squares, counted from 0, with at most one on each. Slide one to a lower \
                square, without reaching or passing another. This is the game without the dollar.",
    examples: &["silver-dollar 2 5 9"],
    aliases: &[],
    read: |_| shared!(Ok(Rule::named(OnStrip(&SilverDollar), OnStrip::read_start))),
};

struct SilverDollar;

/// The right coin of each pair, with the empty squares before it.
fn gaps(coins: &[BigUint]) -> impl Iterator<Item = (usize, BigUint)> + '_ {
    (1 - coins.len() % 2..coins.len()).step_by(2).map(|coin| (coin, &coins[coin] - stop(coins, coin)))
}

impl Sliding for SilverDollar {
    fn name(&self) -> &'static str {
        ENTRY.name
    }

    fn describe(&self) -> &'static str {
        "slide a coin to a lower square, without reaching or passing another; squares count from 0"
    }

    fn moves(&self, coins: &[BigUint], moves: &mut Moves<Slide>) -> Flow {
        for coin in 0..coins.len() {
            numbers::below(&coins[coin], stop(coins, coin)).try_for_each(|to| moves.add(Slide { coin, to }))?;
        }
        Ok(())
    }

    fn check(&self, coins: &[BigUint], slide: &Slide) -> Result<()> {
        if slide.to >= stop(coins, slide.coin) {
            return Ok(());
        }
        Err(Error::illegal(format!("the coin on {} is in the way", brief(&coins[slide.coin - 1]))))
    }

    fn value(&self, coins: &[BigUint], _: &mut Work) -> Result<BigUint> {
        Ok(gaps(coins).fold(BigUint::ZERO, |xor, (_, gap)| xor ^ gap))
    }

    /// A gap narrows by its right coin, and widens by its left.
    fn changing(&self, coins: &[BigUint], change: &BigUint, work: &mut Work, found: &mut Receiver<Slide>) -> Flow {
        for (coin, gap) in gaps(coins) {
            let wanted = &gap ^ change;
            work.spend(numbers::effort(&wanted))?;
            if wanted < gap {
                found(Slide { coin, to: stop(coins, coin) + wanted })?;
            } else if wanted > gap && coin > 0 && stop(coins, coin - 1) + &wanted < coins[coin] {
                found(Slide { coin: coin - 1, to: &coins[coin] - wanted - 1u32 })?;
            }
        }
        Ok(())
    }

    fn theorem(&self, coins: &[BigUint], _: &mut Work) -> Result<Step> {
        Ok(Step::new(StepKind::Theorem, "The gaps are Nim heaps")
            .says(
                "Pair the coins from the right, and any odd one with the end of the strip. If the left coin of a pair moves, \
                 the right one can follow it. So only the empty squares inside each pair count, as Nim heaps.",
            )
            .says(format!("The xor of those gaps is ${}$.", xor_of(gaps(coins).map(|(_, gap)| gap)))))
    }
}
