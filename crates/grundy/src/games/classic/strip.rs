//! Games in which coins slide down a strip of squares, counted from 0. They differ only in where a coin may go.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::lowering;
use crate::base::error::{Error, Flow, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::brief;
use crate::games::heaps::numbers;
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::heaps::OfHeaps;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, Theory};
use crate::syntax::{self, Phrase, Scanner};

const HOW_TO_MOVE: &str = "a coin's square and its new one, as in `9 to 7`";

/// The squares of the coins, in rising order.
pub(crate) type Coins = Vec<BigUint>;

/// A move of one coin to a lower square.
#[derive(PartialEq, Eq)]
pub(crate) struct Slide {
    /// Its place among the coins, from 0.
    pub coin: usize,
    pub to: BigUint,
}

/// What one such game has of its own.
pub(crate) trait Sliding: Send + Sync + 'static {
    fn name(&self) -> &'static str;

    fn describe(&self) -> &'static str;

    fn moves(&self, coins: &[BigUint], moves: &mut Moves<Slide>) -> Flow;

    /// Says why the rules forbid a slide.
    fn check(&self, coins: &[BigUint], slide: &Slide) -> Result<()>;

    fn value(&self, coins: &[BigUint], work: &mut Work) -> Result<BigUint>;

    /// Reports the moves that change the value by xor with `change`.
    fn changing(&self, coins: &[BigUint], change: &BigUint, work: &mut Work, found: &mut Receiver<Slide>) -> Flow;

    /// The theorem that gives the value, applied to the position.
    fn theorem(&self, coins: &[BigUint], work: &mut Work) -> Result<Step>;

    /// The coins as heaps, if they may share squares and so are independent.
    fn heaps<'a>(&self, _coins: &'a Coins) -> Option<&'a dyn OfHeaps<Slide>> {
        None
    }
}

pub(crate) struct OnStrip(pub &'static dyn Sliding);

impl OnStrip {
    pub fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Coins> {
        let start = scanner.next_token();
        let mut coins = syntax::heaps(scanner, rule)?;
        coins.sort_unstable();
        match coins.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) if self.0.heaps(&coins).is_none() => {
                let error = Error::input(scanner.since(start), format!("square {} has two coins", brief(&pair[0])));
                Err(error.with_hint("in `nimble`, coins may share a square"))
            }
            _ => Ok(coins),
        }
    }
}

/// The lowest square that a coin can reach without meeting another.
pub(super) fn stop(coins: &[BigUint], coin: usize) -> BigUint {
    if coin == 0 { BigUint::ZERO } else { &coins[coin - 1] + 1u32 }
}

/// How many coins lie below a square.
fn coins_below(coins: &[BigUint], square: &BigUint) -> usize {
    coins.partition_point(|coin| coin < square)
}

impl Ruleset for OnStrip {
    type Position = Coins;
    type Move = Slide;

    fn name(&self) -> String {
        self.0.name().into()
    }

    fn describe(&self) -> String {
        self.0.describe().into()
    }

    fn moves(&self, coins: &Coins, moves: &mut Moves<Slide>) -> Flow {
        self.0.moves(coins, moves)
    }

    fn play(&self, coins: &Coins, slide: &Slide) -> Coins {
        let mut after = coins.clone();
        after[slide.coin] = slide.to.clone();
        after[coins_below(coins, &slide.to)..=slide.coin].rotate_right(1);
        after
    }

    fn name_position(&self, coins: &Coins) -> String {
        numbers::written(coins)
    }

    fn name_move(&self, coins: &Coins, slide: &Slide) -> String {
        format!("{} to {}", coins[slide.coin], slide.to)
    }

    fn describe_move(&self, coins: &Coins, slide: &Slide) -> String {
        let is_alone = coins.get(slide.coin + 1) != Some(&coins[slide.coin]);
        format!("move {} coin on {}", if is_alone { "the" } else { "a" }, self.name_move(coins, slide))
    }

    fn heap_bytes(&self, coins: &Coins) -> usize {
        numbers::bytes(coins)
    }
}

impl Builtin for OnStrip {
    const VERBS: &[(&str, &str)] = &[("move", "moved")];

    fn game_value(&self, coins: &Coins, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        Ok((GameValue::Value(self.0.value(coins, &mut engines.work)?.into()), Ground::Formula))
    }

    fn changing(&self, coins: &Coins, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Slide>) -> Flow {
        self.0.changing(coins, &change.0, &mut engines.work, found)
    }

    fn read_move(&self, coins: &Coins, typed: &str, _: &mut Engines) -> Result<Vec<Slide>> {
        let phrase = Phrase::on_squares(typed, HOW_TO_MOVE)?;
        if let Some(square) = phrase.size.as_ref().filter(|square| coins.binary_search(&square.number).is_err()) {
            return Err(Error::input(square.span.clone(), format!("there is no coin on {}", brief(&square.number))));
        }
        lowering::read(coins, phrase, HOW_TO_MOVE, |coin, to| {
            // Of the coins on one square, the first stands for all.
            let slide = Slide { coin: coins_below(coins, &coins[coin]), to };
            self.0.check(coins, &slide).map(|()| slide)
        })
    }

    fn how_to_move(&self, _: &Coins) -> String {
        HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, coins: &'a Coins) -> Picture<'a> {
        Picture::Squares(coins)
    }

    fn touch(&self, coins: &Coins, slide: &Slide) -> Touch {
        Touch::along([&coins[slide.coin], &slide.to].into_iter().filter_map(ToPrimitive::to_usize))
    }

    fn heaps<'a>(&'a self, coins: &'a Coins) -> Option<&'a dyn OfHeaps<Slide>> {
        self.0.heaps(coins)
    }

    fn placed_components(&self, coins: &Coins) -> Vec<(String, Coins)> {
        if self.0.heaps(coins).is_none() || coins.len() == 1 {
            return vec![(String::new(), coins.clone())];
        }
        let alone = coins.iter().zip(1..).filter(|(square, _)| **square != BigUint::ZERO);
        alone.map(|(square, coin)| (format!("coin {coin}"), vec![square.clone()])).collect()
    }

    fn theory(&self, coins: &Coins, _: bool, engines: &mut Engines) -> Result<Theory> {
        Ok(Theory { steps: vec![self.0.theorem(coins, &mut engines.work)?], settles: true })
    }

    /// The coin goes before those that it passes.
    fn edit(&self, coins: &Coins, start: &str, slide: &Slide) -> Option<(Range<usize>, String)> {
        let changed = numbers::span(start, coins_below(coins, &slide.to)..slide.coin + 1);
        Some(match start[changed.clone()].rsplit_once(' ') {
            Some((passed, _)) => (changed, format!("{} {passed}", slide.to)),
            None => (changed, slide.to.to_string()),
        })
    }

    fn move_bytes(&self, slide: &Slide) -> usize {
        numbers::bytes([&slide.to])
    }
}
