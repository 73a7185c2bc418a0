//! Schuh's game of divisors: take a number from 1 to n, and with it all its divisors.

mod pieces;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::pieces::{Divisibility, LARGEST_SEARCHED, Set};
use super::naming;
use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::frames::Reader;
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::{brief, joined};
use crate::engine::forest::{Forest, Sum};
use crate::engine::search::Searcher;
use crate::engine::store::Store;
use crate::games::heaps::shared;
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, Theory};
use crate::syntax::{self, Scanner};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "divisor-game",
    title: "The divisor game",
    summary: "take a number with its divisors",
    rules: "The numbers from 1 to N are written down. Take one that is left, together with all its divisors. After \
            `after` come the numbers that have been chosen so far. The first player always wins, but only a search \
            tells how.",
    examples: &["divisor-game 8", "divisor-game 10 after 6"],
    aliases: &["divisorsgame", "schuh", "schuhsgame"],
    read: |_| shared!(Ok(Rule::named(Divisors, |_, rule, scanner| read_start(rule, scanner)))),
};

const HOW_TO_MOVE: &str = "the number to take, as in `6`";
const LARGEST: usize = 1_000_000;
/// Up to this many numbers the value of the opening takes a moment, and is given unasked.
const QUICK: usize = 40;

struct Divisors;

#[derive(Clone)]
struct Numbers {
    last: usize,
    /// The moves so far, in order.
    chosen: Vec<usize>,
}

fn read_start(rule: &Rule, scanner: &mut Scanner) -> Result<Numbers> {
    let start = scanner.next_token();
    let Some(last) = syntax::number(scanner, "the largest number")?.to_usize().filter(|&last| last <= LARGEST) else {
        let error = Error::new(ErrorKind::Size, format!("the numbers may go up to {LARGEST} at most"));
        return Err(error.at(scanner.since(start)));
    };
    if !scanner.keyword("after") {
        scanner.next_token();
        if scanner.peek().is_some_and(|c| c != '+') {
            let hint = "give just the largest number, as in `divisor-game 12`, or `divisor-game 12 after 4 6`";
            return Err(scanner.expected("`after` or the end").with_hint(hint));
        }
        return Ok(Numbers { last, chosen: Vec::new() });
    }
    let (start, mut chosen) = (scanner.next_token(), Vec::new());
    for number in syntax::heaps(scanner, rule)? {
        chosen.push(one_of(last, &number).map_err(|error| error.at(scanner.since(start)))?);
    }
    Ok(Numbers { last, chosen })
}

fn one_of(last: usize, number: &BigUint) -> Result<usize> {
    let missing = || Error::illegal(format!("{} is not one of the numbers from 1 to {last}", brief(number)));
    number.to_usize().filter(|number| (1..=last).contains(number)).ok_or_else(missing)
}

impl Numbers {
    /// In rising order.
    fn left(&self) -> Vec<usize> {
        let mut is_chosen = vec![false; self.last + 1];
        for &number in &self.chosen {
            is_chosen[number] = true;
        }
        let is_left = |&number: &usize| !is_chosen[number..].iter().step_by(number).any(|&is_chosen| is_chosen);
        (1..=self.last).filter(is_left).collect()
    }

    fn set(&self) -> Result<Set> {
        let left = self.left();
        if left.last() > Some(&LARGEST_SEARCHED) {
            let message = format!("a search of the divisor game takes no number above {LARGEST_SEARCHED}");
            return Err(Error::new(ErrorKind::Size, message));
        }
        Ok(left.into_iter().fold(0, |set, number| set | pieces::only(number)))
    }
}

pub(crate) fn restore(input: &mut Reader, work: &mut Work) -> Result<Box<dyn Store>> {
    Searcher::restore(Divisibility::new(), input, work)
}

/// Asks the search about the pieces of a set.
fn ask<T>(
    set: Set,
    engines: &mut Engines,
    question: impl FnOnce(&mut Searcher<Divisibility>, &[Set], &mut Work) -> Result<T>,
) -> Result<T> {
    engines.stored(
        || Searcher::new(Divisibility::new()),
        |search, work| {
            work.spend(5000)?;
            let pieces: Vec<Set> = search.game.pieces(set).collect();
            question(search, &pieces, work)
        },
    )
}

impl Divisors {
    fn reaching(&self, numbers: &Numbers, value: u32, engines: &mut Engines, found: &mut Receiver<usize>) -> Flow {
        numbers.set()?;
        for number in numbers.left() {
            let left = self.play(numbers, &number).set()?;
            if ask(left, engines, |search, pieces, work| search.has_value(pieces, value, work))? {
                found(number)?;
            }
        }
        Ok(())
    }
}

impl Ruleset for Divisors {
    type Position = Numbers;
    type Move = usize;

    fn name(&self) -> String {
        ENTRY.name.into()
    }

    fn describe(&self) -> String {
        "take one of the numbers that are left, with all its divisors".into()
    }

    fn moves(&self, numbers: &Numbers, moves: &mut Moves<usize>) -> Flow {
        moves.work.spend(50 * numbers.last as u64)?;
        numbers.left().into_iter().try_for_each(|number| moves.add(number))
    }

    fn play(&self, numbers: &Numbers, &number: &usize) -> Numbers {
        Numbers { last: numbers.last, chosen: [&numbers.chosen[..], &[number]].concat() }
    }

    fn name_position(&self, Numbers { last, chosen }: &Numbers) -> String {
        if chosen.is_empty() { last.to_string() } else { format!("{last} after {}", joined(chosen, " ")) }
    }

    fn name_move(&self, _: &Numbers, number: &usize) -> String {
        number.to_string()
    }

    fn describe_move(&self, _: &Numbers, number: &usize) -> String {
        format!("take {number}{}", if *number > 1 { " with its divisors" } else { "" })
    }

    fn heap_bytes(&self, numbers: &Numbers) -> usize {
        size_of_val(&numbers.chosen[..])
    }
}

impl Builtin for Divisors {
    const VERBS: &[(&str, &str)] = &[("take", "took")];

    fn game_value(&self, numbers: &Numbers, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        let value = ask(numbers.set()?, engines, Searcher::value)?;
        Ok((GameValue::Value(u64::from(value).into()), Ground::Search))
    }

    fn changing(&self, numbers: &Numbers, change: &Nimber, engines: &mut Engines, found: &mut Receiver<usize>) -> Flow {
        match self.small_target(numbers, change, engines)? {
            Some(target) => self.reaching(numbers, target, engines, found),
            None => Ok(()),
        }
    }

    fn wins_without_value(&self, numbers: &Numbers, _: &mut Engines) -> Result<bool> {
        Ok(numbers.chosen.is_empty() && numbers.last > QUICK)
    }

    fn wins_by_theorem(&self, numbers: &Numbers, engines: &mut Engines, found: &mut Receiver<usize>) -> Flow {
        self.reaching(numbers, 0, engines, found)
    }

    fn tree(&self, numbers: &Numbers, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        let game = Divisibility::new();
        forest.of_pieces(ENTRY.name, &game, game.pieces(numbers.set()?).collect(), engines).map(Some)
    }

    fn read_move(&self, numbers: &Numbers, typed: &str, _: &mut Engines) -> Result<Vec<usize>> {
        let number = one_of(numbers.last, &naming::read(typed, HOW_TO_MOVE)?)?;
        match numbers.chosen.iter().find(|chosen| chosen.is_multiple_of(number)) {
            Some(&chosen) if chosen == number => Err(Error::illegal(format!("{number} has been taken"))),
            Some(chosen) => Err(Error::illegal(format!("{number} has been taken, as a divisor of {chosen}"))),
            None => Ok(vec![number]),
        }
    }

    fn how_to_move(&self, _: &Numbers) -> String {
        HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, numbers: &'a Numbers) -> Picture<'a> {
        naming::picture("Left", numbers.left())
    }

    fn touch(&self, numbers: &Numbers, &number: &usize) -> Touch {
        naming::touch(numbers.left(), number)
    }

    fn prompt(&self) -> Option<&'static str> {
        Some("Choose a number: its divisors go with it.")
    }

    fn theory(&self, numbers: &Numbers, _: bool, _: &mut Engines) -> Result<Theory> {
        let step = Step::new(StepKind::Theorem, "The first player wins").says(
            "Every move takes 1. So if taking 1 alone lost to some reply, the first player could make that reply at once, \
             and leave the same numbers. This does not tell the move, which a search finds.",
        );
        let is_opening = numbers.chosen.is_empty() && numbers.last > 0;
        Ok(Theory { steps: Vec::from_iter(is_opening.then_some(step)), settles: false })
    }
}
