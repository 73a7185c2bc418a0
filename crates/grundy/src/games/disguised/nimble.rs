//! Nimble: coins slide down a strip, and may pass each other or share a square. A coin on square n is a Nim heap of n.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::base::error::{Flow, Result};
use crate::base::job::Work;
use crate::engine::heap::HeapRule;
use crate::games::classic::notation::Notation;
use crate::games::classic::strip::{Coins, OnStrip, Slide, Sliding};
use crate::games::heaps::{numbers, shared};
use crate::model::builtin::Receiver;
use crate::model::entry::CatalogEntry;
use crate::model::heaps::{Leave, OfHeaps};
use crate::model::rule::Rule;
use crate::model::ruleset::Moves;
use crate::model::step::{Step, StepKind};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "nimble",
    title: "Nimble",
    summary: "move a coin to any lower square",
    rules: "Coins lie on a strip of squares, counted from 0. Move one to any lower square. It may pass other coins, \
            or join them. Give the square of each coin. A coin on square n is a Nim heap of n.",
    examples: &["nimble 2 5 5 6"],
    aliases: &[],
    read: |_| shared!(Ok(rule())),
};

struct Nimble;

fn rule() -> Rule {
    Rule::new(Notation { table: super::table_of_nim("n"), ..Notation::new(OnStrip(&Nimble), OnStrip::read_start) })
}

/// The first coin on each square, which stands for all that are there, with that square.
fn movers(coins: &[BigUint]) -> impl Iterator<Item = (usize, &BigUint)> {
    coins.iter().enumerate().filter(|&(coin, square)| coin == 0 || coins[coin - 1] != *square)
}

impl Sliding for Nimble {
    fn name(&self) -> &'static str {
        ENTRY.name
    }

    fn describe(&self) -> &'static str {
        "move a coin to any lower square, even one that has coins; squares count from 0"
    }

    fn moves(&self, coins: &[BigUint], moves: &mut Moves<Slide>) -> Flow {
        for (coin, square) in movers(coins) {
            numbers::below(square, BigUint::ZERO).try_for_each(|to| moves.add(Slide { coin, to }))?;
        }
        Ok(())
    }

    fn check(&self, _: &[BigUint], _: &Slide) -> Result<()> {
        Ok(())
    }

    fn value(&self, coins: &[BigUint], _: &mut Work) -> Result<BigUint> {
        Ok(numbers::xor(coins))
    }

    fn changing(&self, coins: &[BigUint], change: &BigUint, work: &mut Work, found: &mut Receiver<Slide>) -> Flow {
        for (coin, square) in movers(coins) {
            let to = square ^ change;
            work.spend(numbers::effort(&to))?;
            if to < *square {
                found(Slide { coin, to })?;
            }
        }
        Ok(())
    }

    fn theorem(&self, _: &[BigUint], _: &mut Work) -> Result<Step> {
        Ok(Step::new(StepKind::Theorem, "Each coin is a Nim heap").says(
            "No coin is ever in another's way, so each is a game of its own. A coin on square $n$ can go to any lower \
             square, as a Nim heap of $n$ can become any smaller heap. So its value is $n$.",
        ))
    }

    fn heaps<'a>(&self, coins: &'a Coins) -> Option<&'a dyn OfHeaps<Slide>> {
        Some(coins)
    }
}

impl OfHeaps<Slide> for Coins {
    fn rule(&self) -> &Arc<HeapRule> {
        super::nim()
    }

    fn sizes(&self) -> Cow<'_, [BigUint]> {
        self.into()
    }

    fn leaving(&self, choose: &mut dyn FnMut(&BigUint, &mut Leave) -> Flow, found: &mut Receiver<Slide>) -> Flow {
        for (coin, square) in movers(self) {
            choose(square, &mut |mut left| found(Slide { coin, to: left.pop().unwrap_or_default() }))?;
        }
        Ok(())
    }
}
