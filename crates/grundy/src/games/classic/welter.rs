//! Welter's game. Bit t of its value is that of the squares' xor, flipped once for each pair of squares that are
//! congruent modulo 2^t.

use std::fmt;

use num_bigint::BigUint;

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

/// What the pairs add to the xor of the squares.
fn of_pairs(coins: &[BigUint], engines: &mut Engines) -> Result<BigUint> {
    let (mut xor, mut classes) = (BigUint::ZERO, vec![Vec::from_iter(coins)]);
    for bit in 0.. {
        classes.retain(|class| class.len() > 1);
        if classes.is_empty() {
            break;
        }
        engines.work.spend(classes.iter().map(|class| 100 + 20 * class.len() as u64).sum())?;
        xor.set_bit(bit, classes.iter().filter(|class| class.len() % 4 >= 2).count() % 2 == 1);
        classes = classes
            .into_iter()
            .flat_map(|class| <[_; 2]>::from(class.into_iter().partition::<Vec<_>, _>(|coin| coin.bit(bit))))
            .collect();
    }
    Ok(xor)
}

fn value(coins: &[BigUint], engines: &mut Engines) -> Result<BigUint> {
    Ok(coins.iter().fold(of_pairs(coins, engines)?, |xor, coin| xor ^ coin))
}

/// The coins after one has moved, if its new square is free.
fn moved(coins: &[BigUint], coin: usize, square: BigUint) -> Option<Vec<BigUint>> {
    let place = coins.binary_search(&square).err()?;
    let mut after = with(coins, coin, square);
    after[place..=coin].rotate_right(1);
    Some(after)
}

/// The only square to which a coin could go to change the value by `change`, bit by bit from the lowest.
fn square_for(coins: &[BigUint], coin: usize, change: &BigUint) -> BigUint {
    let others = || Vec::from_iter(coins[..coin].iter().chain(&coins[coin + 1..]));
    // The other coins that agree so far with the old square, and with the new one.
    let (mut old, mut new, mut square) = (others(), others(), BigUint::ZERO);
    for bit in 0..coins[coins.len() - 1].bits().max(change.bits()) + 2 {
        let is_set = coins[coin].bit(bit) ^ change.bit(bit) ^ ((old.len() + new.len()) % 2 == 1);
        square.set_bit(bit, is_set);
        old.retain(|other| other.bit(bit) == coins[coin].bit(bit));
        new.retain(|other| other.bit(bit) == is_set);
    }
    square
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
        value(coins, engines).map(Valued::Formula)
    }

    fn options(&self, coins: &[BigUint], found: &mut Found) -> Flow {
        // A coin with no free square below it is passed over at once.
        (0..coins.len()).filter(|&coin| coins[coin] > coin.into()).try_for_each(|coin| {
            below(&coins[coin], BigUint::ZERO).filter_map(|square| moved(coins, coin, square)).try_for_each(&mut *found)
        })
    }

    fn reaching(&self, coins: &[BigUint], target: &BigUint, engines: &mut Engines, found: &mut Found) -> Flow {
        let change = value(coins, engines)? ^ target;
        (0..coins.len()).try_for_each(|coin| {
            engines.work.spend(20 * (coins.len() as u64 + coins[coins.len() - 1].bits()))?;
            let square = Some(square_for(coins, coin, &change)).filter(|square| *square < coins[coin]);
            square.and_then(|square| moved(coins, coin, square)).map_or(Ok(()), &mut *found)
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
        let (of_squares, of_pairs) =
            (coins.iter().fold(BigUint::ZERO, |xor, coin| xor ^ coin), of_pairs(coins, engines)?);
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
