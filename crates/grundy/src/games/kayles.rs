//! Kayles, as heaps or as a row of pins.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::heaps::{Heaps, Ruleset, coded};
use super::pins::{self, Pins};
use crate::base::error::{Error, Flow, Result};
use crate::base::words::brief;
use crate::engine::heap::{HeapRule, Recipe};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::rule::Game;
use crate::model::term::{Component, Goal, Leave, OfHeaps, Term, TermMove, Worth};
use crate::render::picture::{Picture, Touch};
use crate::syntax::{self, Noun, Phrase, Scanner};
use crate::{BigUint, Ground, Rule};

const PREFIX: &str = "kayles row ";

struct Kayles(Arc<HeapRule>);

pub(crate) fn rule() -> Result<Rule> {
    Ok(Rule::new(Kayles(coded("0.77")?.into())))
}

impl fmt::Display for Kayles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("kayles")
    }
}

impl Game for Kayles {
    fn describe(&self) -> String {
        "knock down one pin, or two side by side".into()
    }

    fn recipe(&self) -> Option<Recipe> {
        Some((&self.0).into())
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Box<dyn Term>>> {
        let game = Ruleset { rule: rule.clone(), moves: self.0.clone(), has_pins: true };
        if scanner.keyword("row") {
            let pin = |c| matches!(c, '0' | '1').then_some(c);
            let pins = syntax::cells(scanner, pin, "a pin is 1 (standing) or 0 (down), as in `kayles row 10111`")?;
            return Ok(vec![Box::new(Row { game, text: format!("{PREFIX}{pins}") })]);
        }
        let typed = scanner.lexeme();
        let like_pins = typed.len() >= 4 && typed.bytes().all(|c| matches!(c, b'0' | b'1'));
        let spelling = format!("for pins standing (1) and down (0), write `{PREFIX}{}`", brief(typed));
        let heaps = match syntax::heaps(scanner, rule) {
            Err(error) if like_pins && typed.starts_with('0') => return Err(error.with_hint(spelling)),
            heaps => heaps?,
        };
        // A round number such as 1000 is far more likely a length.
        if like_pins && heaps.len() == 1 && typed[1..].contains('1') {
            scanner.note(format!("{} is read as the length of one row; {spelling}", brief(typed)));
        }
        Ok(vec![Box::new(Heaps::new(game, heaps))])
    }
}

struct Row {
    game: Ruleset,
    text: String,
}

impl Row {
    fn pins(&self) -> &str {
        &self.text[PREFIX.len()..]
    }

    /// The move that knocks down `down` pins, after the first `before`.
    fn knocking(&self, before: u64, down: u64) -> TermMove {
        let (name, words) = pins::named(&(before + 1).into(), down as usize);
        let start = PREFIX.len() + before as usize;
        let replacement = "0".repeat(down as usize);
        let touch = Touch::along(before as usize..(before + down) as usize);
        TermMove { heap: None, name, words, replaced: start..start + down as usize, replacement, touch }
    }

    /// Each run of standing pins: how many pins are before it, and its length.
    fn runs(&self) -> impl Iterator<Item = (u64, u64)> + '_ {
        self.pins()
            .split('0')
            .scan(0, |next, run| Some((std::mem::replace(next, *next + run.len() as u64 + 1), run.len() as u64)))
    }

    fn longest(&self) -> u64 {
        self.runs().map(|(_, len)| len).max().unwrap_or(0)
    }
}

impl OfHeaps for Row {
    fn rule(&self) -> &Arc<HeapRule> {
        &self.game.moves
    }

    fn sizes(&self) -> Cow<'_, [BigUint]> {
        self.runs().map(|(_, len)| len.into()).collect()
    }

    fn leaving(
        &self,
        choose: &mut dyn FnMut(&BigUint, &mut Leave) -> Flow,
        found: &mut dyn FnMut(TermMove) -> Flow,
    ) -> Flow {
        self.runs().try_for_each(|(before, len)| {
            choose(&len.into(), &mut |parts| {
                // Either part may be the one on the left.
                let mut sides = parts.iter().rev().map(|part| part.to_u64().unwrap_or(0));
                let (larger, smaller) = (sides.next().unwrap_or(0), sides.next().unwrap_or(0));
                let mut lefts = [smaller, larger].into_iter().dedup();
                lefts.try_for_each(|left| found(self.knocking(before + left, len - smaller - larger)))
            })
        })
    }
}

impl Term for Row {
    fn heaps(&self) -> Option<&dyn OfHeaps> {
        Some(self)
    }

    fn rule(&self) -> Rule {
        self.game.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)> {
        let facts = engines.facts(&self.game.moves, self.longest())?;
        let sum = self.runs().fold(0, |sum, (_, len)| sum ^ facts.at(len));
        Ok((Worth::Value(sum.into()), facts.ground(&self.longest().into())))
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let (wanted, each) = match goal {
            Goal::WinAtOnce | Goal::Win | Goal::Loop(_) => return Ok(()),
            Goal::Change(change) => {
                (Some((engines.facts(&self.game.moves, self.longest())?, change.to_u64())), usize::MAX)
            }
            Goal::Any { each } => (None, each),
        };
        self.runs().try_for_each(|(before, len)| {
            let moves = (0..len).flat_map(|left| [(left, 1), (left, 2)]).filter(|(left, down)| left + down <= len);
            let meets = |&(left, down): &(u64, u64)| {
                wanted.as_ref().is_none_or(|(facts, change)| {
                    *change == Some(facts.at(len) ^ facts.at(left) ^ facts.at(len - left - down))
                })
            };
            moves.filter(meets).take(each).try_for_each(|(left, down)| found(self.knocking(before + left, down)))
        })
    }

    fn read_move(&self, typed: &str, _: &mut Engines) -> Result<Vec<TermMove>> {
        let phrase = Phrase::read(typed, self.how_to_move())?;
        if !phrase.is_places() || phrase.heap.is_some() || phrase.noun == Some(Noun::Cell) {
            return Err(Error::illegal("a move here names its pins").with_hint(format!("type {}", self.how_to_move())));
        }
        let Pins { first, count } = Pins::read(&phrase.numbers, &self.pins().len().into())?;
        let before = first.to_usize().unwrap_or(1) - 1;
        if count > 2 {
            return Err(Error::illegal(format!("{count} pins are too many: at most 2 may be knocked down")));
        } else if let Some(down) = self.pins()[before..before + count].find('0') {
            return Err(Error::illegal(format!("pin {} is already down", before + down + 1)));
        }
        Ok(vec![self.knocking(before as u64, count as u64)])
    }

    fn how_to_move(&self) -> &'static str {
        "the pins to knock down, as in `pin 3` or `pins 6 7`"
    }

    fn components(&self) -> Vec<Component> {
        let runs = self.runs().filter(|&(_, len)| len > 0);
        runs.map(|(before, len)| Component {
            place: if len == 1 {
                format!("pin {}", before + 1)
            } else {
                format!("pins {}-{}", before + 1, before + len)
            },
            term: Box::new(Heaps::new(self.game.clone(), vec![len.into()])),
        })
        .collect()
    }

    fn picture(&self) -> Picture<'_> {
        Picture::Pins(self.pins())
    }
}

pub(crate) const ENTRIES: &[CatalogEntry] = &[CatalogEntry {
    name: "kayles",
    title: "Kayles",
    summary: "knock down one pin, or two side by side",
    rules: "Knock down one pin, or two that stand side by side, which may split a row in two. Give the \
                lengths of the rows, or after `row` the pins themselves: 1 for standing and 0 for down. Pins \
                are counted from 1. Its code is 0.77.",
    examples: &["kayles 1 11", "kayles row 1011111111111"],
    aliases: &[],
    read: |_| super::heaps::shared!(rule()),
}];
