//! One row of Kayles, in which each pin keeps its number. Its runs of standing pins are the heaps.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::error::{Error, Flow, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::engine::heap::HeapRule;
use crate::games::heaps::ruleset::HeapGame;
use crate::games::pins::Pins;
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::heaps::{Leave, OfHeaps};
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::summand::Summand;
use crate::syntax::{Noun, Phrase};

const OPENING: &str = "row ";
const HOW_TO_MOVE: &str = "the pins to knock down, as in `pin 3` or `pins 6 7`";

pub(super) struct RowGame {
    pub by_lengths: Arc<HeapGame>,
}

#[derive(Clone)]
pub(super) struct Row {
    pub rule: Arc<HeapRule>,
    /// `1` for standing and `0` for down.
    pub pins: String,
}

/// The pins that a move knocks down, counted from 0.
type Knocked = Range<usize>;

impl Row {
    /// Each run of standing pins, counted from 0. Some are empty.
    fn runs(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        self.pins.split('0').scan(0, |next, run| {
            let start = std::mem::replace(next, *next + run.len() + 1);
            Some(start..start + run.len())
        })
    }

    fn longest(&self) -> usize {
        self.runs().map(|run| run.len()).max().unwrap_or(0)
    }
}

fn moves_in(run: Range<usize>) -> impl Iterator<Item = Knocked> {
    run.clone().flat_map(|pin| [pin..pin + 1, pin..pin + 2]).filter(move |knocked| knocked.end <= run.end)
}

fn numbered(knocked: &Knocked) -> Pins {
    Pins { first: (knocked.start + 1).into(), count: knocked.len() }
}

impl OfHeaps<Knocked> for Row {
    fn rule(&self) -> &Arc<HeapRule> {
        &self.rule
    }

    fn sizes(&self) -> Cow<'_, [BigUint]> {
        self.runs().filter(|run| !run.is_empty()).map(|run| run.len().into()).collect()
    }

    fn largest(&self) -> BigUint {
        self.longest().into()
    }

    fn leaving(&self, choose: &mut dyn FnMut(&BigUint, &mut Leave) -> Flow, found: &mut Receiver<Knocked>) -> Flow {
        for run in self.runs().filter(|run| !run.is_empty()) {
            choose(&run.len().into(), &mut |parts| {
                let mut sides = parts.iter().rev().map(|part| part.to_usize().unwrap_or(0));
                let (larger, smaller) = (sides.next().unwrap_or(0), sides.next().unwrap_or(0));
                // Either part may be the one on the left.
                for (left, right) in [(smaller, larger), (larger, smaller)].into_iter().dedup() {
                    found(run.start + left..run.end - right)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl Ruleset for RowGame {
    type Position = Row;
    type Move = Knocked;

    fn name(&self) -> String {
        self.by_lengths.name()
    }

    fn moves(&self, row: &Row, moves: &mut Moves<Knocked>) -> Flow {
        self.sample(row, usize::MAX, moves.work, moves.found)
    }

    fn play(&self, row: &Row, knocked: &Knocked) -> Row {
        let mut after = row.clone();
        after.pins.replace_range(knocked.clone(), &"0".repeat(knocked.len()));
        after
    }

    fn name_position(&self, row: &Row) -> String {
        [OPENING, &row.pins].concat()
    }

    fn name_move(&self, _: &Row, knocked: &Knocked) -> String {
        numbered(knocked).name()
    }

    fn describe_move(&self, _: &Row, knocked: &Knocked) -> String {
        numbered(knocked).words()
    }

    fn heap_bytes(&self, row: &Row) -> usize {
        row.pins.len()
    }
}

impl Builtin for RowGame {
    const VERBS: &[(&str, &str)] = &[("knock", "knocked")];

    fn game_value(&self, row: &Row, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        let longest = row.largest();
        let (known_values, mut sum) = (engines.known_values(&row.rule, longest.clone())?, 0);
        for run in row.runs() {
            engines.work.spend(30)?;
            sum ^= known_values.at(run.len() as u64);
        }
        Ok((GameValue::Value(sum.into()), known_values.ground(&longest)))
    }

    fn changing(&self, row: &Row, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Knocked>) -> Flow {
        let Some(change) = change.to_u64() else { return Ok(()) };
        let known_values = engines.known_values(&row.rule, row.longest())?;
        let value = |len: usize| known_values.at(len as u64);
        for run in row.runs() {
            let target = value(run.len()) ^ change;
            for knocked in moves_in(run.clone()) {
                engines.work.spend(30)?;
                if value(knocked.start - run.start) ^ value(run.end - knocked.end) == target {
                    found(knocked)?;
                }
            }
        }
        Ok(())
    }

    fn sample(&self, row: &Row, each: usize, work: &mut Work, found: &mut Receiver<Knocked>) -> Flow {
        let mut moves = Moves { work, found };
        row.runs().flat_map(|run| moves_in(run).take(each)).try_for_each(|knocked| moves.add(knocked))
    }

    fn read_move(&self, row: &Row, typed: &str, _: &mut Engines) -> Result<Vec<Knocked>> {
        let phrase = Phrase::read(typed, HOW_TO_MOVE)?;
        if !phrase.is_places() || phrase.heap.is_some() || phrase.noun == Some(Noun::Cell) {
            return Err(Error::illegal("a move here names its pins").with_hint(format!("type {HOW_TO_MOVE}")));
        }
        let Pins { first, count } = Pins::read(&phrase.numbers, &row.pins.len().into())?;
        let start = first.to_usize().unwrap_or(1) - 1;
        let knocked = start..start + count;
        if count > 2 {
            return Err(Error::illegal(format!("{count} pins are too many: at most 2 may be knocked down")));
        } else if let Some(down) = row.pins[knocked.clone()].find('0') {
            return Err(Error::illegal(format!("pin {} is already down", start + down + 1)));
        }
        Ok(vec![knocked])
    }

    fn how_to_move(&self, _: &Row) -> String {
        HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, row: &'a Row) -> Picture<'a> {
        Picture::Pins(&row.pins)
    }

    fn touch(&self, _: &Row, knocked: &Knocked) -> Touch {
        Touch::along(knocked.clone())
    }

    fn heaps<'a>(&'a self, row: &'a Row) -> Option<&'a dyn OfHeaps<Knocked>> {
        Some(row)
    }

    fn foreign_components(&self, row: &Row, rule: &Rule) -> Option<Vec<(String, Summand)>> {
        let place = |run: &Range<usize>| match run.len() {
            1 => format!("pin {}", run.end),
            _ => format!("pins {}-{}", run.start + 1, run.end),
        };
        let runs = row.runs().filter(|run| !run.is_empty());
        Some(runs.map(|run| (place(&run), self.by_lengths.summand(rule, vec![run.len().into()]))).collect())
    }

    fn edit(&self, _: &Row, _: &str, knocked: &Knocked) -> Option<(Range<usize>, String)> {
        Some((OPENING.len() + knocked.start..OPENING.len() + knocked.end, "0".repeat(knocked.len())))
    }
}
