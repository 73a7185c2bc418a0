//! Positions that are a list of heaps under one rule.

mod reading;
mod theory;

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::ask::explain::Theory;
use crate::base::error::{Flow, Result};
use crate::base::words::{joined, series};
use crate::engine::heap::{Amounts, Code, HeapRule, Recipe};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::rule::Game;
use crate::model::term::{Component, Goal, Leave, OfHeaps, Term, TermMove, Worth, at_most};
use crate::render::picture::{Picture, Touch};
use crate::syntax::{self, Scanner};
use crate::{Ground, Rule};

/// Builds a rule on first use, so that all the terms of a long sum share it.
macro_rules! shared {
    ($build:expr) => {{
        static RULE: std::sync::LazyLock<Result<Rule>> = std::sync::LazyLock::new(|| $build);
        RULE.clone()
    }};
}
pub(crate) use shared;

struct HeapGame {
    name: String,
    rule: Arc<HeapRule>,
    needs_from: bool,
    has_pins: bool,
}

impl HeapGame {
    fn new(name: String, rule: HeapRule) -> Self {
        Self { name, rule: rule.into(), needs_from: false, has_pins: false }
    }
}

/// The rule of a code that is written in this crate.
pub(super) fn coded(code: &str) -> Result<HeapRule> {
    Ok(syntax::code(&mut Scanner::new(code)?)?.into())
}

pub(crate) fn named(name: &str, code: &str) -> Result<Rule> {
    Ok(Rule::new(HeapGame::new(name.into(), coded(code)?)))
}

pub(crate) fn of_pins(name: &str, code: &str) -> Result<Rule> {
    Ok(Rule::new(HeapGame { has_pins: true, ..HeapGame::new(name.into(), coded(code)?) }))
}

pub(crate) fn take_and_break(code: Code) -> Rule {
    Rule::new(HeapGame::new(code.to_string(), code.into()))
}

pub(crate) fn subtraction(amounts: Amounts) -> Rule {
    Rule::new(HeapGame { needs_from: true, ..HeapGame::new(format!("take {amounts}"), HeapRule::Subtraction(amounts)) })
}

impl fmt::Display for HeapGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl Game for HeapGame {
    fn describe(&self) -> String {
        self.rule.describe()
    }

    fn recipe(&self) -> Option<Recipe> {
        Some((&self.rule).into())
    }

    fn needs_from(&self) -> bool {
        self.needs_from
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Box<dyn Term>>> {
        Ok(vec![Box::new(Heaps::read(
            Ruleset { rule: rule.clone(), moves: self.rule.clone(), has_pins: self.has_pins },
            scanner,
        )?)])
    }
}

/// What heaps are played by.
#[derive(Clone)]
pub(super) struct Ruleset {
    pub rule: Rule,
    pub moves: Arc<HeapRule>,
    /// Whether a heap is a row of pins, so that a move may name them.
    pub has_pins: bool,
}

pub(super) struct Heaps {
    game: Ruleset,
    heaps: Vec<BigUint>,
    text: String,
    /// Where the first heap is in the text. The others follow, a space apart.
    first: usize,
}

impl Heaps {
    pub fn read(game: Ruleset, scanner: &mut Scanner) -> Result<Self> {
        syntax::heaps(scanner, &game.rule).map(|heaps| Self::new(game, heaps))
    }

    pub fn new(game: Ruleset, heaps: Vec<BigUint>) -> Self {
        let mut text = format!("{}{}", game.rule, if game.rule.0.needs_from() { " from" } else { "" });
        let first = text.len() + 1;
        for heap in &heaps {
            // Machine integers print several times faster. Writing to a string cannot fail.
            let _ = match heap.to_u64() {
                Some(heap) => write!(text, " {heap}"),
                None => write!(text, " {heap}"),
            };
        }
        Self { game, heaps, text, first }
    }

    fn each(&self) -> impl Iterator<Item = Heap<'_>> {
        let texts = self.text[self.first..].split(' ');
        self.heaps.iter().zip(texts).zip(1..).scan(self.first, |next, ((size, text), place)| {
            let start = std::mem::replace(next, *next + text.len() + 1);
            Some(Heap { place, size, text, span: start..start + text.len() })
        })
    }
}

/// One heap of a term.
#[derive(Clone)]
struct Heap<'a> {
    /// Counted from 1.
    place: usize,
    size: &'a BigUint,
    text: &'a str,
    span: Range<usize>,
}

impl Heap<'_> {
    /// The move that leaves `parts`. `twins` are the sizes that several heaps have.
    fn leaving(&self, parts: &[BigUint], twins: &[&BigUint]) -> TermMove {
        self.leaving_at(parts, twins, false)
    }

    /// The same, where a player has said whether the tokens go from the start of the heap, as in `9 to 0 7`.
    fn leaving_at(&self, parts: &[BigUint], twins: &[&BigUint], at_start: bool) -> TermMove {
        let replacement = if parts.is_empty() { "0".into() } else { joined(parts, " ") };
        let (heap, taken) = (self.text, self.size - parts.iter().sum::<BigUint>());
        TermMove {
            heap: twins.binary_search(&self.size).is_ok().then_some(self.place),
            name: format!("{heap} to {replacement}"),
            words: match parts {
                [] => format!("take all of {heap}"),
                _ if taken.is_zero() => format!("split {heap} into {}", series(parts, "and")),
                _ => format!("take {taken} from {heap}, leaving {}", series(parts, "and")),
            },
            replaced: self.span.clone(),
            replacement,
            touch: Touch::Pile { place: self.place - 1, parts: parts.into(), at_start },
        }
    }
}

impl OfHeaps for Heaps {
    fn rule(&self) -> &Arc<HeapRule> {
        &self.game.moves
    }

    fn sizes(&self) -> Cow<'_, [BigUint]> {
        self.heaps[..].into()
    }

    fn leaving(
        &self,
        choose: &mut dyn FnMut(&BigUint, &mut Leave) -> Flow,
        found: &mut dyn FnMut(TermMove) -> Flow,
    ) -> Flow {
        let mut twins = None;
        self.each().try_for_each(|heap| {
            choose(heap.size, &mut |parts| {
                found(heap.leaving(&parts, twins.get_or_insert_with(|| repeated(self.heaps.iter()))))
            })
        })
    }
}

impl Term for Heaps {
    fn heaps(&self) -> Option<&dyn OfHeaps> {
        Some(self)
    }

    fn rule(&self) -> Rule {
        self.game.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn simplest(&self) -> String {
        let mut heaps: Vec<BigUint> = self.heaps.iter().filter(|heap| !heap.is_zero()).cloned().collect();
        heaps.sort_unstable();
        heaps.resize(heaps.len().max(1), BigUint::ZERO);
        Self::new(self.game.clone(), heaps).text
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)> {
        let largest = self.largest();
        engines.sequence(&self.game.moves, |sequence, work| {
            sequence.reach(&largest, work)?;
            let facts = sequence.facts();
            let sum = self.heaps.iter().fold(BigUint::ZERO, |sum, heap| sum ^ facts.value(heap));
            Ok((Worth::Value(sum.into()), facts.ground(&largest)))
        })
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let rule = &self.game.moves;
        match goal {
            Goal::WinAtOnce | Goal::Win | Goal::Loop(_) => Ok(()),
            Goal::Change(change) => self.moves_to(&|value| value ^ &change.0, engines, found),
            Goal::Any { each } => self.leaving(
                &mut |heap, leave| at_most(each, leave, |leave| rule.options(heap, &mut engines.work, leave)),
                found,
            ),
        }
    }

    fn read_move(&self, typed: &str, engines: &mut Engines) -> Result<Vec<TermMove>> {
        reading::read_move(self, typed, &mut engines.work)
    }

    fn how_to_move(&self) -> &'static str {
        let splits = matches!(&*self.game.moves, HeapRule::TakeAndBreak(code) if code.most_parts().is_none_or(|parts| parts > 1));
        match self.heaps.len() {
            _ if self.game.has_pins => {
                "the pins, as in `pin 3` or `pins 6 7`, or a row and what it becomes, as in `9 to 2 5`"
            }
            _ if splits => "a heap and what it becomes, as in `9 to 7` or `9 to 2 5`",
            1 => "how many to take, as in `2`",
            _ => {
                "how many to take and where, as in `take 3 from heap 2`, or a heap and what it becomes, as in `9 to 6`"
            }
        }
    }

    fn components(&self) -> Vec<Component> {
        let heaps = self.each().filter(|heap| !heap.size.is_zero());
        let noun = if self.game.has_pins { "row" } else { "heap" };
        heaps
            .map(|heap| Component {
                place: if self.heaps.len() > 1 { format!("{noun} {}", heap.place) } else { String::new() },
                term: Box::new(Self::new(self.game.clone(), vec![heap.size.clone()])),
            })
            .collect()
    }

    fn theory(&self, few_moves: bool, engines: &mut Engines) -> Result<Theory> {
        theory::of_heap(self, few_moves, engines)
    }

    fn picture(&self) -> Picture<'_> {
        if self.game.has_pins { Picture::Rows(&self.heaps) } else { Picture::Heaps(self.heaps[..].into()) }
    }
}

/// The items that occur more than once, in rising order.
pub(super) fn repeated<T: Copy + Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut sorted: Vec<T> = items.collect();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a == b).filter(|equal| equal.len() > 1).map(|equal| equal[0]).collect()
}

pub(crate) const ENTRIES: &[CatalogEntry] = &[
    CatalogEntry {
        name: "nim",
        title: "Nim",
        summary: "take any number from one heap",
        rules: "Take any positive number of tokens from one heap. A heap's value is its size, so the player to \
                move loses exactly when the sizes xor to 0.",
        examples: &["nim 11 7 5", "nim 27 18 4"],
        aliases: &[],
        read: |_| shared!(named("nim", "0.[3]")),
    },
    CatalogEntry {
        name: "take",
        title: "Subtraction games",
        summary: "take one of a set of amounts, or all but a set",
        rules: "Take one of the listed amounts from one heap. A range such as 1..6 includes both ends. After \
                `all but`, any positive amount that is not listed may be taken. `from` comes before the heaps. An \
                amount may be a formula in the heap n, or squares, cubes, primes, fibonacci, triangular, powers(b) \
                or divisors(e). After `if` comes a condition on n and the amount k.",
        examples: &[
            "take 1..6 from 31",
            "take 1,3,4 from 10 20",
            "take all but 2,3,7 from 50",
            "take squares from 29 17",
            "take divisors(n) if k<n from 96",
            "take 1..n/2 from 40",
        ],
        aliases: &["subtract", "subtraction"],
        read: crate::syntax::take,
    },
    CatalogEntry {
        name: "dawsons-chess",
        title: "Dawson's Chess",
        summary: "take a token with its neighbours",
        rules: "Take one token from a row together with its neighbours, which may split the row in two. Its \
                code is 0.137.",
        examples: &["dawsons-chess 52"],
        aliases: &["dawsonchess"],
        read: |_| shared!(named("dawsons-chess", "0.137")),
    },
    CatalogEntry {
        name: "dawsons-kayles",
        title: "Dawson's Kayles",
        summary: "knock down two pins side by side",
        rules: "Knock down exactly two pins that stand side by side, which may split a row in two. Its code \
                is 0.07.",
        examples: &["dawsons-kayles 16"],
        aliases: &["dawsonkayles"],
        read: |_| shared!(of_pins("dawsons-kayles", "0.07")),
    },
    CatalogEntry {
        name: "officers",
        title: "Officers",
        summary: "take one token, and leave one or two heaps",
        rules: "Take one token from a heap, and leave the rest as one or two non-empty heaps. Its code is 0.6. \
                No period is known.",
        examples: &["officers 20 9"],
        aliases: &[],
        read: |_| shared!(named("officers", "0.6")),
    },
    CatalogEntry {
        name: "lasker",
        title: "Lasker's Nim",
        summary: "take any number, or split a heap in two",
        rules: "Take any positive number of tokens from one heap, or take none and split it into two non-empty \
                heaps. Its code is 4.[3].",
        examples: &["lasker 1 2 3"],
        aliases: &["laskers", "laskersnim", "laskernim"],
        read: |_| shared!(named("lasker", "4.[3]")),
    },
    CatalogEntry {
        name: "grundys-game",
        title: "Grundy's game",
        summary: "split a heap into two unequal heaps",
        rules: "Split one heap into two non-empty heaps of different sizes. Its code is 4!.0. No period is known.",
        examples: &["grundys-game 13"],
        aliases: &["grundy", "grundys", "grundygame"],
        read: |_| shared!(named("grundys-game", "4!.0")),
    },
    CatalogEntry {
        name: "code",
        title: "Take-and-break codes",
        summary: "octal and hexadecimal games, such as 0.137",
        rules: "Digit j after the point governs removing j tokens from a heap. Its bit i says that the rest may \
                be left as exactly i non-empty heaps: 1 for none, 2 for one, 4 for two, 8 for three. The digit \
                before the point removes nothing. Digits run 0-9 and A-V, and those in brackets repeat for ever. \
                After a digit, ! asks that the parts all differ, ? that they are not all equal, and = that they \
                are equal. {2,3} lists numbers of parts, and {2+} means two or more.",
        examples: &["0.137 52", "0.3F 20", "0.3[37] 12", "4!.0 9", "{2+}=.0 12 15"],
        aliases: &["octal", "hexadecimal", "takeandbreak"],
        read: |scanner| crate::syntax::code(scanner).map(take_and_break),
    },
];
