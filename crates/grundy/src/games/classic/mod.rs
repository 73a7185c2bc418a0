//! Games on a few numbers, each of which a theorem solves. A game is one file, which implements `Classic`.

pub(crate) mod euclid;
pub(crate) mod fibonacci;
pub(crate) mod moore;
pub(crate) mod silver_dollar;
pub(crate) mod staircase;
#[cfg(test)]
mod tests;
pub(crate) mod welter;
pub(crate) mod wythoff;

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use crate::ask::explain::{Step, Theory};
use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::words::{brief, joined, plural};
use crate::engine::heap::Recipe;
use crate::engine::typed::Program;
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::rule::Game;
use crate::model::term::{Component, Goal, MOST_READINGS, Term, TermMove, Worth, at_most};
use crate::render::picture::{Picture, Touch};
use crate::sum::misere::{Forest, Sum};
use crate::syntax::{self, Amount, Phrase, Scanner};
use crate::{Ground, Rule};

/// A search of this many moves, or fewer, takes a moment, so its value is given unasked.
const QUICK_SEARCH: f64 = 5e7;
/// One of more than this could not end in a day.
const HOPELESS_SEARCH: f64 = 1e14;

/// Receives the numbers after a move.
type Found<'a> = dyn FnMut(Vec<BigUint>) -> Flow + 'a;

/// How a position's value can be had.
enum Valued {
    Formula(BigUint),
    /// A theorem gives only whether the player to move wins. The value takes a search.
    Outcome {
        wins: bool,
    },
}

/// The same game as a typed rule, whose search finds the values that no theorem gives.
struct Searched {
    program: Arc<Program>,
    /// About how many moves the search looks at.
    moves: f64,
}

/// A ruleset. It displays in the notation.
trait Classic: fmt::Display + Send + Sync + 'static {
    fn describe(&self) -> String;

    fn needs_from(&self) -> bool {
        false
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<BigUint>> {
        syntax::heaps(scanner, rule)
    }

    fn written(&self, numbers: &[BigUint]) -> String {
        joined(numbers, " ")
    }

    /// The game as an arrow rule on pairs, if it is one.
    fn arrow(&self) -> Option<&Arc<Program>> {
        None
    }

    fn value(&self, numbers: &[BigUint], engines: &mut Engines) -> Result<Valued>;

    /// Needed only where `value` gives an outcome.
    fn searched(&self, _numbers: &[BigUint]) -> Option<Searched> {
        None
    }

    /// The position of that search which stands for `to`, an option of `from` or `from` itself.
    fn coordinates(&self, _from: &[BigUint], to: &[BigUint]) -> Vec<BigUint> {
        to.into()
    }

    /// Reports every move, lazily.
    fn options(&self, numbers: &[BigUint], found: &mut Found) -> Flow;

    /// Reports the moves that leave `target`. Where `value` gives an outcome, that is always 0.
    fn reaching(&self, numbers: &[BigUint], target: &BigUint, engines: &mut Engines, found: &mut Found) -> Flow;

    /// The name and the words of a move.
    fn named(&self, from: &[BigUint], to: &[BigUint]) -> (String, String);

    fn how_to_move(&self) -> &'static str;

    /// The legal moves that typed text could mean. An error says why there is none.
    fn read_move(&self, numbers: &[BigUint], typed: &str) -> Result<Vec<Vec<BigUint>>>;

    /// The theorem, applied to the position.
    fn theorem(&self, numbers: &[BigUint], engines: &mut Engines) -> Result<Step>;

    fn picture<'a>(&self, numbers: &'a [BigUint]) -> Picture<'a> {
        Picture::Heaps(numbers.into())
    }

    fn touch(&self, from: &[BigUint], to: &[BigUint]) -> Touch {
        Touch::lowering(0, from, to)
    }
}

struct Ruleset(Arc<dyn Classic>);

fn rule(game: impl Classic) -> Rule {
    Rule::new(Ruleset(Arc::new(game)))
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Game for Ruleset {
    fn describe(&self) -> String {
        self.0.describe()
    }

    fn recipe(&self) -> Option<Recipe> {
        self.0.arrow().map(Recipe::from)
    }

    fn variables(&self) -> Vec<String> {
        self.0.arrow().map_or(Vec::new(), |program| program.variables.clone())
    }

    fn needs_from(&self) -> bool {
        self.0.needs_from()
    }

    fn read_start(&self, rule: &Rule, scanner: &mut Scanner) -> Result<Vec<Box<dyn Term>>> {
        let numbers = self.0.read_start(rule, scanner)?;
        let opening = format!("{rule} {}", if self.needs_from() { "from " } else { "" });
        let (first, text) = (opening.len(), opening + &self.0.written(&numbers));
        Ok(vec![Box::new(Numbers { rule: rule.clone(), game: self.0.clone(), numbers, text, first })])
    }
}

#[derive(Clone)]
struct Numbers {
    rule: Rule,
    game: Arc<dyn Classic>,
    numbers: Vec<BigUint>,
    text: String,
    /// Where the numbers are in the text.
    first: usize,
}

impl Numbers {
    fn leaving(&self, to: &[BigUint]) -> TermMove {
        let (name, words) = self.game.named(&self.numbers, to);
        let (replacement, touch) = (self.game.written(to), self.game.touch(&self.numbers, to));
        TermMove { heap: None, name, words, replaced: self.first..self.text.len(), replacement, touch }
    }

    fn search(&self) -> Result<Arc<Program>> {
        let searched = self.game.searched(&self.numbers).filter(|searched| searched.moves <= HOPELESS_SEARCH);
        searched.map(|searched| searched.program).ok_or_else(|| {
            let message = format!(
                "a sum needs values, and those near `{}` have no formula and are out of reach",
                brief(&self.text)
            );
            Error::new(ErrorKind::Size, message).with_hint("alone, that part is solved by a theorem")
        })
    }

    fn searched_value(&self, program: &Arc<Program>, to: &[BigUint], engines: &mut Engines) -> Result<BigUint> {
        let position: Vec<i64> =
            self.game.coordinates(&self.numbers, to).iter().filter_map(ToPrimitive::to_i64).collect();
        let value = engines.search(program, |search, work| {
            search.make_room(&position, work);
            search.value(&position, work)
        });
        value.map(BigUint::from)
    }
}

impl Term for Numbers {
    fn rule(&self) -> Rule {
        self.rule.clone()
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn wins_without_value(&self, engines: &mut Engines) -> Result<bool> {
        let wins = matches!(self.game.value(&self.numbers, engines)?, Valued::Outcome { wins: true });
        Ok(wins && self.game.searched(&self.numbers).is_none_or(|searched| searched.moves > QUICK_SEARCH))
    }

    fn worth(&self, engines: &mut Engines) -> Result<(Worth, Ground)> {
        let (value, ground) = match self.game.value(&self.numbers, engines)? {
            Valued::Formula(value) => (value, Ground::Formula),
            Valued::Outcome { wins: false } => (BigUint::ZERO, Ground::Formula),
            Valued::Outcome { wins: true } => {
                (self.searched_value(&self.search()?, &self.numbers, engines)?, Ground::Search)
            }
        };
        Ok((Worth::Value(value.into()), ground))
    }

    fn tree(&self, forest: &mut Forest, engines: &mut Engines) -> Result<Sum> {
        let coordinates: Option<Vec<i64>> =
            self.game.coordinates(&self.numbers, &self.numbers).iter().map(ToPrimitive::to_i64).collect();
        match self.game.arrow().zip(coordinates) {
            Some((program, coordinates)) => forest.of_tuples(program, &coordinates, engines),
            None => forest.of_text(self, engines),
        }
    }

    fn moves(&self, goal: Goal, engines: &mut Engines, found: &mut dyn FnMut(TermMove) -> Flow) -> Flow {
        let (game, numbers, effort) = (&self.game, &self.numbers, 2000 + 10 * self.text.len() as u64);
        let target = match goal {
            Goal::WinAtOnce | Goal::Loop(_) => return Ok(()),
            Goal::Any { each } => {
                return at_most(each, found, |found| {
                    game.options(numbers, &mut |to| {
                        engines.work.spend(effort)?;
                        found(self.leaving(&to))
                    })
                });
            }
            Goal::Win => BigUint::ZERO,
            Goal::Change(change) => match self.worth(engines)? {
                (Worth::Value(value), _) => (&value ^ change).0,
                _ => return Ok(()),
            },
        };
        if target.is_zero() || matches!(game.value(numbers, engines)?, Valued::Formula(_)) {
            return game.reaching(numbers, &target, engines, &mut |to| found(self.leaving(&to)));
        }
        let program = self.search()?;
        game.options(numbers, &mut |to| {
            engines.work.spend(effort)?;
            if self.searched_value(&program, &to, engines)? == target { found(self.leaving(&to)) } else { Ok(()) }
        })
    }

    fn read_move(&self, typed: &str, _: &mut Engines) -> Result<Vec<TermMove>> {
        Ok(self.game.read_move(&self.numbers, typed)?.iter().map(|to| self.leaving(to)).collect())
    }

    fn how_to_move(&self) -> &'static str {
        self.game.how_to_move()
    }

    fn components(&self) -> Vec<Component> {
        vec![Component { place: String::new(), term: Box::new(self.clone()) }]
    }

    fn theory(&self, _: bool, engines: &mut Engines) -> Result<Theory> {
        let settles = !matches!(self.game.value(&self.numbers, engines)?, Valued::Outcome { wins: true });
        Ok(Theory { steps: vec![self.game.theorem(&self.numbers, engines)?], settles })
    }

    fn picture(&self) -> Picture<'_> {
        self.game.picture(&self.numbers)
    }
}

/// An arrow rule that is written in this crate.
fn arrow(text: &str) -> Result<Arc<Program>> {
    syntax::program(&mut Scanner::new(text)?).map(Arc::new)
}

fn size(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY) + 1.0
}

/// `numbers` with one of them changed.
fn with(numbers: &[BigUint], place: usize, number: BigUint) -> Vec<BigUint> {
    let mut changed = numbers.to_vec();
    changed[place] = number;
    changed
}

/// The first place at which a move changes a number.
fn changed(from: &[BigUint], to: &[BigUint]) -> usize {
    from.iter().zip(to).position(|(from, to)| from != to).unwrap_or(0)
}

/// The numbers below `end`, down to `least`.
fn below(end: &BigUint, least: BigUint) -> impl Iterator<Item = BigUint> + use<> {
    let lower = |number: &BigUint| number.checked_sub(&1u32.into());
    std::iter::successors(lower(end), lower).take_while(move |number| *number >= least)
}

/// Reads exactly two numbers.
fn pair(rule: &Rule, scanner: &mut Scanner) -> Result<Vec<BigUint>> {
    let start = scanner.next_token();
    match syntax::heaps(scanner, rule)? {
        numbers if numbers.len() == 2 => Ok(numbers),
        numbers => Err(Error::input(scanner.since(start), format!("this game has two numbers, not {}", numbers.len()))
            .with_hint(format!("as in `{rule} 10 6`; join several games with `+`"))),
    }
}

/// Reads the squares of coins on a strip, and puts them in rising order.
fn squares(rule: &Rule, scanner: &mut Scanner) -> Result<Vec<BigUint>> {
    let start = scanner.next_token();
    let mut squares = syntax::heaps(scanner, rule)?;
    squares.sort_unstable();
    match squares.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::input(scanner.since(start), format!("square {} has two coins", brief(&pair[0])))),
        None => Ok(squares),
    }
}

/// The square that a coin leaves, and the one that it reaches. `to` is in rising order.
fn slide(from: &[BigUint], to: &[BigUint]) -> [BigUint; 2] {
    let only_in = |a: &[BigUint], b: &[BigUint]| a.iter().find(|square| b.binary_search(square).is_err()).cloned();
    [only_in(from, to), only_in(to, from)].map(Option::unwrap_or_default)
}

/// The name and the words of a move that slides a coin.
fn slid(from: &[BigUint], to: &[BigUint]) -> (String, String) {
    let [left, reached] = slide(from, to);
    (format!("{left} to {reached}"), format!("move the coin on {left} to {reached}"))
}

fn slid_between(from: &[BigUint], to: &[BigUint]) -> Touch {
    Touch::along(slide(from, to).iter().filter_map(ToPrimitive::to_usize))
}

/// The name and the words of a move that takes from one heap.
fn taken(from: &BigUint, to: &BigUint) -> (String, String) {
    (format!("{from} to {to}"), format!("take {} from {from}, leaving {to}", from - to))
}

fn unclear(how: &str) -> Error {
    Error::illegal("it is not clear what each number means").with_hint(format!("type {how}"))
}

/// The moves that lower one number as `phrase` says. `check` is given its place and its new value, and makes the move.
fn lowering(
    numbers: &[BigUint],
    mut phrase: Phrase,
    how: &str,
    check: impl Fn(usize, BigUint) -> Result<Vec<BigUint>>,
) -> Result<Vec<Vec<BigUint>>> {
    if phrase.taken.is_none() && phrase.numbers.len() == 1 {
        phrase.taken = phrase.numbers.pop().map(|amount| Amount::Exactly(amount.number));
    }
    if !phrase.numbers.is_empty()
        || phrase.left.len() > 1
        || phrase.noun.is_some()
        || (phrase.taken.is_none() && phrase.left.is_empty())
    {
        return Err(unclear(how));
    }
    let is_meant = |&(place, number): &(usize, &BigUint)| {
        phrase.heap.iter().all(|heap| heap.number == (place + 1).into())
            && phrase.size.iter().all(|size| size.number == *number)
    };
    let lowered = |number: &BigUint| {
        let rest = match &phrase.taken {
            Some(Amount::All) => BigUint::ZERO,
            Some(Amount::Exactly(taken)) => number.checked_sub(taken).ok_or_else(|| {
                Error::illegal(format!("there are only {}, so {} cannot be taken", brief(number), brief(taken)))
            })?,
            None => phrase.left[0].clone(),
        };
        match phrase.left.first() {
            Some(left) if *left != rest => {
                Err(Error::illegal(format!("that leaves {}, not {}", brief(rest), brief(left))))
            }
            _ if rest >= *number => Err(Error::illegal(format!("a move must make {} smaller", brief(number)))),
            _ => Ok(rest),
        }
    };
    let mut refusal =
        (None, Error::illegal(format!("that is not one of this game's {}", plural(numbers.len(), "number"))));
    let mut moves = Vec::new();
    for (place, number) in numbers.iter().enumerate().filter(is_meant) {
        match lowered(number).and_then(|rest| check(place, rest)) {
            _ if moves.len() == MOST_READINGS => break,
            Ok(to) => moves.extend((!moves.contains(&to)).then_some(to)),
            // The largest number comes nearest to allowing the move.
            Err(error) if refusal.0 < Some(number) => refusal = (Some(number), error),
            Err(_) => {}
        }
    }
    if moves.is_empty() { Err(refusal.1) } else { Ok(moves) }
}

pub(crate) const ENTRIES: &[CatalogEntry] = &[
    CatalogEntry {
        name: "wythoff",
        title: "Wythoff's game",
        summary: "take from one heap, or equally from both",
        rules: "There are two heaps. Take any number from one, or the same number from both. A theorem gives the \
                outcome and the winning moves at any size. The value takes a search.",
        examples: &["wythoff 10 6", "wythoff 10 7"],
        aliases: &["wythoffs", "wythoffsgame"],
        read: |_| wythoff::rule(),
    },
    CatalogEntry {
        name: "fibonacci-nim",
        title: "Fibonacci Nim",
        summary: "take at most twice the last move",
        rules: "The first move takes any number from the heap but not all. Each later one takes at most twice as \
                many as the move before. `limit` gives the most that may be taken now. A theorem gives the outcome \
                and the winning moves at any size. The value takes a search.",
        examples: &["fibonacci-nim 48", "fibonacci-nim 40 limit 6"],
        aliases: &[],
        read: |_| fibonacci::rule(),
    },
    CatalogEntry {
        name: "euclid",
        title: "Euclid",
        summary: "subtract a multiple, until a number is 0",
        rules: "There are two numbers. Take a positive multiple of the smaller from the larger. The game ends when \
                one is 0.",
        examples: &["euclid 25 7"],
        aliases: &["euclids", "euclidsgame"],
        read: |_| euclid::rule(false),
    },
    CatalogEntry {
        name: "grossman",
        title: "Grossman's game",
        summary: "subtract a multiple, and stay positive",
        rules: "As in Euclid, take a positive multiple of the smaller number from the larger. Both must stay \
                positive, so the game ends when they are equal.",
        examples: &["grossman 25 7"],
        aliases: &["grossmans", "grossmansgame"],
        read: |_| euclid::rule(true),
    },
    CatalogEntry {
        name: "staircase",
        title: "Staircase Nim",
        summary: "move coins down one stair",
        rules: "Move any number of coins from one stair to the one below. Give the coins on each stair, from the \
                lowest. Stair 1 is the floor, and coins there stay.",
        examples: &["staircase 0 2 1"],
        aliases: &["staircasenim"],
        read: |_| Ok(staircase::rule()),
    },
    CatalogEntry {
        name: "moore",
        title: "Moore's Nim",
        summary: "take from at most K heaps",
        rules: "Take any positive numbers from at least one heap and at most K. `from` comes before the heaps. A \
                theorem gives the outcome and the winning moves at any size. The value takes a search.",
        examples: &["moore 2 from 3 5 7"],
        aliases: &["moores", "mooresnim", "moorenim"],
        read: moore::read,
    },
    CatalogEntry {
        name: "welter",
        title: "Welter's game",
        summary: "move a coin to any lower free square",
        rules: "Coins lie on a strip of squares, counted from 0, with at most one on each. Move one to any lower \
                square that is free. It may pass other coins.",
        examples: &["welter 1 4 9"],
        aliases: &["welters", "weltersgame"],
        read: |_| Ok(welter::rule()),
    },
    CatalogEntry {
        name: "silver-dollar",
        title: "The silver dollar game",
        summary: "slide a coin down, without passing another",
        rules: "Coins lie on a strip of squares, counted from 0, with at most one on each. Slide one to a lower \
                square, without reaching or passing another. This is the game without the dollar.",
        examples: &["silver-dollar 2 5 9"],
        aliases: &[],
        read: |_| Ok(silver_dollar::rule()),
    },
];
