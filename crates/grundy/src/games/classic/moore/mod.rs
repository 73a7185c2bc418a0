//! Moore's Nim: a move takes from several heaps at once.

mod columns;
mod theorem;

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::lowering::{self, unclear};
use super::notation::Notation;
use super::searched::{self, OutcomeTheorem, Verdict};
use crate::base::error::{Error, Flow, Result};
use crate::base::ground::Ground;
use crate::base::nimber::Nimber;
use crate::base::words::{brief, joined, plural, series};
use crate::engine::forest::{Forest, Sum};
use crate::games::heaps::numbers::{self, counted};
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::Theory;
use crate::syntax::{self, Phrase, Scanner};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "moore",
    title: "Moore's Nim",
    summary: "take from at most K heaps",
    rules: "Take any positive numbers from at least one heap and at most K. `from` comes before the heaps. A \
                theorem gives the outcome and the winning moves at any size. The value takes a search.",
    examples: &["moore 2 from 3 5 7"],
    aliases: &["moores", "mooresnim", "moorenim"],
    read: read_rule,
};

const HOW_TO_MOVE: &str = "each heap and its new size, as in `heap 1 to 2, heap 3 to 0`, or all the sizes to leave";

/// A generous bound on the moves of a position that is solved in misère play by the theorem.
const MOST_MISERE_MOVES: f64 = 1e7;

struct Moore {
    /// The most heaps in a move, which books call k.
    most: usize,
}

type Heaps = Vec<BigUint>;
/// Each heap that a move lowers, by its place from 0 and in that order, with its new size.
type Lowering = Vec<(usize, BigUint)>;

fn read_rule(scanner: &mut Scanner) -> Result<Rule> {
    let start = scanner.next_token();
    let Some(most @ 1..) = syntax::number(scanner, "the most heaps in a move")?.to_u32() else {
        let error = Error::input(scanner.since(start), "the most heaps in a move must be from 1 to 2^32 - 1");
        return Err(error.with_hint("as in `moore 2 from 3 5 7`"));
    };
    let notation = Notation::new(Moore { most: most as usize }, |_, rule, scanner| syntax::heaps(scanner, rule));
    Ok(Rule::new(Notation { needs_from: true, ..notation }))
}

fn changes(lowering: &Lowering) -> impl Iterator<Item = String> + '_ {
    lowering.iter().map(|(place, size)| format!("heap {} to {size}", place + 1))
}

impl Moore {
    /// The move that leaves these heaps.
    fn leaving(&self, heaps: &Heaps, left: Heaps) -> Result<Vec<Lowering>> {
        let lowering: Lowering = left.into_iter().enumerate().filter(|(place, size)| *size != heaps[*place]).collect();
        if lowering.iter().any(|(place, size)| *size > heaps[*place]) {
            Err(Error::illegal("a heap cannot grow"))
        } else if lowering.is_empty() {
            Err(Error::illegal("a move must take something"))
        } else if lowering.len() > self.most {
            Err(Error::illegal(format!("a move takes from at most {}", plural(self.most, "heap"))))
        } else {
            Ok(vec![lowering])
        }
    }
}

impl Ruleset for Moore {
    type Position = Heaps;
    type Move = Lowering;

    fn name(&self) -> String {
        format!("moore {}", self.most)
    }

    fn describe(&self) -> String {
        format!("take any numbers from at most {}", plural(self.most, "heap"))
    }

    fn moves(&self, heaps: &Heaps, moves: &mut Moves<Lowering>) -> Flow {
        self.options(heaps, &mut |lowering| moves.add(lowering))
    }

    fn play(&self, heaps: &Heaps, lowering: &Lowering) -> Heaps {
        let mut after = heaps.clone();
        for (place, size) in lowering {
            after[*place] = size.clone();
        }
        after
    }

    fn name_position(&self, heaps: &Heaps) -> String {
        numbers::written(heaps)
    }

    fn name_move(&self, _: &Heaps, lowering: &Lowering) -> String {
        joined(changes(lowering), ", ")
    }

    fn describe_move(&self, _: &Heaps, lowering: &Lowering) -> String {
        format!("lower {}", series(changes(lowering), "and"))
    }

    fn heap_bytes(&self, heaps: &Heaps) -> usize {
        numbers::bytes(heaps)
    }
}

impl Builtin for Moore {
    const VERBS: &[(&str, &str)] = &[("lower", "lowered")];

    fn game_value(&self, heaps: &Heaps, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        searched::game_value(self, heaps, engines)
    }

    fn changing(&self, heaps: &Heaps, change: &Nimber, engines: &mut Engines, found: &mut Receiver<Lowering>) -> Flow {
        searched::changing(self, heaps, change, engines, found)
    }

    fn count_changing(&self, heaps: &Heaps, change: &Nimber, engines: &mut Engines) -> Result<BigUint> {
        if self.most > 1 && searched::target(self, heaps, change, engines)?.0.is_zero() {
            return columns::count(heaps, self.most, &mut engines.work);
        }
        counted(|found| self.changing(heaps, change, engines, found))
    }

    fn wins_without_value(&self, heaps: &Heaps, engines: &mut Engines) -> Result<bool> {
        searched::wins_without_value(self, heaps, &mut engines.work)
    }

    fn wins_by_theorem(&self, heaps: &Heaps, engines: &mut Engines, found: &mut Receiver<Lowering>) -> Flow {
        self.reaching(heaps, &BigUint::ZERO, &mut engines.work, found)
    }

    fn count_wins_by_theorem(&self, heaps: &Heaps, engines: &mut Engines) -> Result<BigUint> {
        columns::count(heaps, self.most, &mut engines.work)
    }

    /// In misère play the same positions lose, until no heap is above 1. Then one more than a multiple of k + 1 heaps do.
    fn tree(&self, heaps: &Heaps, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        let tokens = heaps.iter().sum::<BigUint>().to_f64().unwrap_or(f64::INFINITY);
        // Each move will be tried for a win, so where they are too many, the search's refusal stands.
        if !forest.wants_only_outcome || tokens.powf(self.most.min(heaps.len()) as f64) > MOST_MISERE_MOVES {
            return Ok(None);
        }
        let loses = match heaps.iter().all(|heap| heap.bits() <= 1) {
            true => tokens as u64 % (self.most as u64 + 1) == 1,
            false => match self.verdict(heaps, &mut engines.work)? {
                Verdict::Value(value) => value.is_zero(),
                verdict => verdict == Verdict::Loses,
            },
        };
        forest.with_outcome(loses).map(Some)
    }

    fn read_move(&self, heaps: &Heaps, typed: &str, _: &mut Engines) -> Result<Vec<Lowering>> {
        let phrase = Phrase::labelled(typed, HOW_TO_MOVE, &[&["heap", "pile"]])?;
        if phrase.taken.is_some() || phrase.size.is_some() {
            let phrase = Phrase::read(typed, HOW_TO_MOVE)?;
            return lowering::read(heaps, phrase, HOW_TO_MOVE, |place, rest| Ok(vec![(place, rest)]));
        }
        let said: Heaps = phrase.numbers.into_iter().map(|typed| typed.number).collect();
        if phrase.groups.is_empty() {
            // The sizes to leave may stand alone, or after the present ones.
            let (before, left) = if phrase.left.is_empty() { (Vec::new(), said) } else { (said, phrase.left) };
            let is_clear = left.len() == heaps.len() && (before.is_empty() || before == *heaps);
            return if is_clear { self.leaving(heaps, left) } else { Err(unclear(HOW_TO_MOVE)) };
        }
        let mut left = heaps.clone();
        for (_, group) in phrase.groups {
            let ([heap, rest], []) = (&group[..], &said[..]) else { return Err(unclear(HOW_TO_MOVE)) };
            match heap.to_usize().filter(|heap| (1..=heaps.len()).contains(heap)) {
                Some(heap) => left[heap - 1] = rest.clone(),
                None => return Err(Error::illegal(format!("there is no heap {}", brief(heap)))),
            }
        }
        self.leaving(heaps, left)
    }

    fn how_to_move(&self, _: &Heaps) -> String {
        HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, heaps: &'a Heaps) -> Picture<'a> {
        Picture::Heaps(heaps.into())
    }

    fn touch(&self, _: &Heaps, lowering: &Lowering) -> Touch {
        Touch::Piles(lowering.clone())
    }

    fn theory(&self, heaps: &Heaps, _: bool, engines: &mut Engines) -> Result<Theory> {
        self.working(heaps, &mut engines.work)
    }

    /// The heaps that stay keep their text, which is dear to write again if they are huge.
    fn edit(&self, _: &Heaps, start: &str, lowering: &Lowering) -> Option<(Range<usize>, String)> {
        let (first, last) = (lowering.first()?.0, lowering.last()?.0);
        let (changed, mut lowered) = (numbers::span(start, first..last + 1), lowering.iter().peekable());
        let words = start[changed.clone()].split(' ').zip(first..).map(|(word, place)| {
            lowered.next_if(|(next, _)| *next == place).map_or_else(|| word.to_string(), |(_, size)| size.to_string())
        });
        Some((changed, joined(words, " ")))
    }

    fn move_bytes(&self, lowering: &Lowering) -> usize {
        numbers::bytes(lowering.iter().map(|(_, size)| size))
    }
}
