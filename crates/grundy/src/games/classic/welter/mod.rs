//! Welter's game: a coin moves to any lower square that is free.

mod function;

use std::fmt;

use num_bigint::BigUint;

use self::function::Classes;
use super::{Classic, Found, Valued, below, lowering, slid, squares, with};
use crate::Rule;
use crate::ask::explain::{Step, StepKind, number, xor_of};
use crate::base::error::{Error, Flow, Result};
use crate::base::words::brief;
use crate::model::engines::Engines;
use crate::render::picture::{Picture, Touch};
use crate::syntax::{Phrase, Scanner};

struct Welter;

pub(crate) fn rule() -> Rule {
    super::rule(Welter)
}

/// The coins after one has moved, if its new square is free.
fn moved(coins: &[BigUint], coin: usize, square: BigUint) -> Option<Vec<BigUint>> {
    let place = coins.binary_search(&square).err()?;
    let mut after = with(coins, coin, square);
    after[place..=coin].rotate_right(1);
    Some(after)
}

impl fmt::Display for Welter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("welter")
    }
}

impl Classic for Welter {
    fn describe(&self) -> String {
        "move a coin to any lower square that is free; squares count from 0".into()
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<BigUint>> {
        squares(rule, scanner)
    }

    fn value(&self, coins: &[BigUint], engines: &mut Engines) -> Result<Valued> {
        Classes::new(coins).value(&mut engines.work).map(Valued::Formula)
    }

    fn options(&self, coins: &[BigUint], found: &mut Found) -> Flow {
        // Each run of free squares, by the coin above it.
        let stop = |coin: usize| coin.checked_sub(1).map_or(BigUint::ZERO, |before| &coins[before] + 1u32);
        let mut gaps = Vec::new();
        for coin in 0..coins.len() {
            gaps.extend((stop(coin) < coins[coin]).then_some(coin));
            for &above in gaps.iter().rev() {
                below(&coins[above], stop(above))
                    .filter_map(|square| moved(coins, coin, square))
                    .try_for_each(&mut *found)?;
            }
        }
        Ok(())
    }

    fn reaching(&self, coins: &[BigUint], target: &BigUint, engines: &mut Engines, found: &mut Found) -> Flow {
        let classes = Classes::new(coins);
        let change = classes.value(&mut engines.work)? ^ target;
        (0..coins.len()).try_for_each(|coin| {
            let square = classes.square_for(&coins[coin], &change, &mut engines.work)?;
            if square < coins[coin] { moved(coins, coin, square).map_or(Ok(()), &mut *found) } else { Ok(()) }
        })
    }

    fn named(&self, from: &[BigUint], to: &[BigUint]) -> (String, String) {
        slid(from, to)
    }

    fn how_to_move(&self) -> &'static str {
        "a coin's square and its new one, as in `9 to 7`"
    }

    fn read_move(&self, coins: &[BigUint], typed: &str) -> Result<Vec<Vec<BigUint>>> {
        lowering(coins, Phrase::on_squares(typed, self.how_to_move())?, self.how_to_move(), |coin, square| {
            moved(coins, coin, square.clone())
                .ok_or_else(|| Error::illegal(format!("square {} has a coin", brief(square))))
        })
    }

    fn theorem(&self, coins: &[BigUint], engines: &mut Engines) -> Result<Step> {
        let classes = Classes::new(coins);
        let (of_squares, of_pairs) = (classes.xor_of_squares(), classes.xor_of_pairs(&mut engines.work)?);
        Ok(Step::new(StepKind::Theorem, "Welter's function")
            .says("The value is the xor of the squares, and of $d xor (d - 1)$ for the distance $d$ between each two coins.")
            .says(format!(
                "The squares give ${}$, and the distances ${}$. So the value is ${}$.",
                xor_of(coins.iter().cloned()),
                number(&of_pairs),
                xor_of([of_squares, of_pairs.clone()].into_iter())
            )))
    }

    fn picture<'a>(&self, coins: &'a [BigUint]) -> Picture<'a> {
        Picture::Squares(coins)
    }

    fn touch(&self, from: &[BigUint], to: &[BigUint]) -> Touch {
        super::slid_between(from, to)
    }
}
