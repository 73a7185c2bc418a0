//! Staircase Nim. Stair 1 is the floor, and the even stairs are Nim heaps.

use std::fmt;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Classic, Found, Valued, below, changed, unclear};
use crate::Rule;
use crate::ask::explain::{Step, StepKind, xor_of};
use crate::base::error::{Error, Flow, Result};
use crate::base::words::brief;
use crate::model::engines::Engines;
use crate::render::picture::{Picture, Touch};
use crate::syntax::{Amount, Phrase};

struct Staircase;

pub(crate) fn rule() -> Rule {
    super::rule(Staircase)
}

fn even_stairs(stairs: &[BigUint]) -> impl Iterator<Item = &BigUint> {
    stairs.iter().skip(1).step_by(2)
}

fn value(stairs: &[BigUint]) -> BigUint {
    even_stairs(stairs).fold(BigUint::ZERO, |xor, coins| xor ^ coins)
}

/// `place` counts from 0.
fn moved(stairs: &[BigUint], place: usize, coins: &BigUint) -> Vec<BigUint> {
    let mut after = stairs.to_vec();
    after[place] -= coins;
    after[place - 1] += coins;
    after
}

impl fmt::Display for Staircase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("staircase")
    }
}

impl Classic for Staircase {
    fn describe(&self) -> String {
        "move any number of coins from one stair to the one below; stair 1 is the floor".into()
    }

    fn value(&self, stairs: &[BigUint], _: &mut Engines) -> Result<Valued> {
        Ok(Valued::Formula(value(stairs)))
    }

    fn options(&self, stairs: &[BigUint], found: &mut Found) -> Flow {
        (1..stairs.len()).try_for_each(|place| {
            below(&stairs[place], BigUint::ZERO)
                .try_for_each(|rest| found(moved(stairs, place, &(&stairs[place] - rest))))
        })
    }

    fn reaching(&self, stairs: &[BigUint], target: &BigUint, _: &mut Engines, found: &mut Found) -> Flow {
        let change = value(stairs) ^ target;
        (1..stairs.len()).step_by(2).try_for_each(|place| match (&stairs[place], &stairs[place] ^ &change) {
            (coins, wanted) if wanted < *coins => found(moved(stairs, place, &(coins - wanted))),
            (coins, wanted) if stairs.get(place + 1).is_some_and(|above| wanted <= coins + above) => {
                found(moved(stairs, place + 1, &(wanted - coins)))
            }
            _ => Ok(()),
        })
    }

    fn named(&self, from: &[BigUint], to: &[BigUint]) -> (String, String) {
        let lower = changed(from, to);
        let name = format!("{} from stair {}", &to[lower] - &from[lower], lower + 2);
        (name.clone(), format!("move {name} to stair {}", lower + 1))
    }

    fn how_to_move(&self) -> &'static str {
        "how many coins and their stair, as in `2 from stair 3`"
    }

    fn read_move(&self, stairs: &[BigUint], typed: &str) -> Result<Vec<Vec<BigUint>>> {
        let phrase = Phrase::labelled(typed, self.how_to_move(), &[&["stair", "step"]])?;
        let named: Vec<&BigUint> = phrase.groups.iter().flat_map(|(_, numbers)| numbers).collect();
        let (Some(taken), [stair, lower @ ..], []) = (&phrase.taken, &named[..], &phrase.numbers[..]) else {
            return Err(unclear(self.how_to_move()));
        };
        let Some(place) = stair.to_usize().filter(|stair| (2..=stairs.len()).contains(stair)).map(|stair| stair - 1)
        else {
            return Err(Error::illegal(format!(
                "coins move from stairs 2 to {}, and not from stair {}",
                stairs.len(),
                brief(stair)
            )));
        };
        let coins = if let Amount::Exactly(coins) = taken { coins } else { &stairs[place] };
        if lower.iter().copied().chain(&phrase.left).any(|lower| *lower != place.into()) {
            Err(Error::illegal("coins go down by one stair"))
        } else if coins.is_zero() {
            Err(Error::illegal("moving 0 coins is not a move"))
        } else if *coins > stairs[place] {
            Err(Error::illegal(format!("stair {stair} has only {}", brief(&stairs[place]))))
        } else {
            Ok(vec![moved(stairs, place, coins)])
        }
    }

    fn theorem(&self, stairs: &[BigUint], _: &mut Engines) -> Result<Step> {
        Ok(Step::new(StepKind::Theorem, "The even stairs are Nim heaps")
            .says("Coins that come down to an even stair can be moved on at once, so only the even stairs count, as Nim heaps.")
            .says(format!("The xor of the even stairs is ${}$.", xor_of(even_stairs(stairs).cloned()))))
    }

    fn picture<'a>(&self, stairs: &'a [BigUint]) -> Picture<'a> {
        Picture::Labelled(
            stairs
                .iter()
                .enumerate()
                .rev()
                .map(|(place, coins)| (format!("stair {}", place + 1), coins.clone()))
                .collect(),
        )
    }

    fn touch(&self, from: &[BigUint], to: &[BigUint]) -> Touch {
        let upper = changed(from, to) + 1;
        Touch::Piles(vec![(from.len() - 1 - upper, to[upper].clone())])
    }
}
