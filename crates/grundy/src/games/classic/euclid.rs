//! Euclid, and Grossman's game, in which both numbers stay positive.
//!
//! From (a, qa + r) the options are (a, ja + r) for j below q, like a Nim heap above the position (a, r). So the
//! value is q - 1 if that is below the value of (a, r), and otherwise q.

use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::notation::{Notation, arrow, pair};
use super::{lowering, searched};
use crate::base::error::{Error, Flow, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::brief;
use crate::engine::forest::{Forest, Sum};
use crate::engine::typed::Program;
use crate::games::heaps::{numbers, shared};
use crate::model::builtin::{Builtin, GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::entry::CatalogEntry;
use crate::model::picture::{Picture, Touch};
use crate::model::rule::Rule;
use crate::model::ruleset::{Moves, Ruleset};
use crate::model::step::{Step, StepKind, StepTable, Theory, number};
use crate::syntax::{Phrase, Scanner};

pub(super) const ENTRY: CatalogEntry = CatalogEntry {
    name: "euclid",
    title: "Euclid",
    summary: "subtract a multiple, until a number is 0",
    rules: "There are two numbers. Take a positive multiple of the smaller from the larger. The game ends when \
                one is 0.",
    examples: &["euclid 25 7"],
    aliases: &["euclids", "euclidsgame"],
    read: |_| shared!(rule(false)),
};

pub(super) const GROSSMAN: CatalogEntry = CatalogEntry {
    name: "grossman",
    title: "Grossman's game",
    summary: "subtract a multiple, and stay positive",
    rules: "As in Euclid, take a positive multiple of the smaller number from the larger. Both must stay \
                positive, so the game ends when they are equal.",
    examples: &["grossman 25 7"],
    aliases: &["grossmans", "grossmansgame"],
    read: |_| shared!(rule(true)),
};

const HOW_TO_MOVE: &str = "the larger number and what it becomes, as in `25 to 11`, or how many to take";
/// The working shows so many steps of a pair that has at most so many bits.
const MOST_STEPS: usize = 12;
const MOST_BITS: u64 = 24;

type Pair = [BigUint; 2];

struct Euclid {
    stays_positive: bool,
    /// The same game as a typed rule.
    program: Arc<Program>,
}

fn rule(stays_positive: bool) -> Result<Rule> {
    let spare = u8::from(stays_positive);
    let program = arrow(&format!(
        "(a,b) -> (a-k*b,b) for k in 1..(a-{spare})/max(b,1) if b>0 | (a,b-k*a) for k in 1..(b-{spare})/max(a,1) if a>0"
    ))?;
    Ok(Rule::new(Notation::on_pairs(Euclid { stays_positive, program: program.clone() }, read_start, &program)))
}

fn read_start(game: &Euclid, rule: &Rule, scanner: &mut Scanner) -> Result<Pair> {
    let start = scanner.next_token();
    let numbers = pair(rule, scanner)?;
    if game.stays_positive && numbers.iter().any(Zero::is_zero) {
        let error = Error::input(scanner.since(start), "in Grossman's game both numbers are positive");
        return Err(error.with_hint("`euclid` ends at 0"));
    }
    Ok(numbers)
}

/// The place of the number that a move lowers.
fn place([a, b]: &Pair) -> usize {
    usize::from(a < b)
}

/// The larger number, and then the smaller.
fn ordered([a, b]: &Pair) -> (&BigUint, &BigUint) {
    (a.max(b), a.min(b))
}

impl Euclid {
    /// `None` if the smaller number is 0 and the rules forbid that.
    ///
    /// A step of Euclid's algorithm with quotient q has the value q - 1 or q. So only a run of equal quotients needs to
    /// be followed, and along it the two values take turns.
    fn value(&self, larger: &BigUint, smaller: &BigUint, work: &mut Work) -> Result<Option<BigUint>> {
        if smaller.is_zero() {
            return Ok((!self.stays_positive).then_some(BigUint::ZERO));
        }
        let (quotient, mut rest) = larger.div_rem(smaller);
        let (mut divisor, mut turns) = (smaller.clone(), false);
        // Whether the last step of the run has the value q - 1.
        let is_lower = loop {
            work.spend(200 + divisor.bits() / 16 + 100 * quotient.bits())?;
            if rest.is_zero() {
                break self.stays_positive;
            }
            let (next_quotient, next_rest) = divisor.div_rem(&rest);
            if next_quotient != quotient {
                break quotient < next_quotient;
            }
            (divisor, rest, turns) = (rest, next_rest, !turns);
        };
        Ok(Some(quotient - u32::from(is_lower != turns)))
    }
}

impl Ruleset for Euclid {
    type Position = Pair;
    /// What the larger number becomes.
    type Move = BigUint;

    fn name(&self) -> String {
        if self.stays_positive { "grossman" } else { "euclid" }.into()
    }

    fn describe(&self) -> String {
        let end = if self.stays_positive { "leaving it positive" } else { "until one is 0" };
        format!("take a multiple of the smaller number from the larger, {end}")
    }

    fn moves(&self, numbers: &Pair, moves: &mut Moves<BigUint>) -> Flow {
        let (larger, smaller) = ordered(numbers);
        let mut rest = larger.clone();
        while !smaller.is_zero() && (rest > *smaller || (rest == *smaller && !self.stays_positive)) {
            rest -= smaller;
            moves.add(rest.clone())?;
        }
        Ok(())
    }

    fn play(&self, numbers: &Pair, rest: &BigUint) -> Pair {
        let mut after = numbers.clone();
        after[place(numbers)] = rest.clone();
        after
    }

    fn name_position(&self, numbers: &Pair) -> String {
        numbers::written(numbers)
    }

    fn name_move(&self, numbers: &Pair, rest: &BigUint) -> String {
        format!("{} to {rest}", ordered(numbers).0)
    }

    fn describe_move(&self, numbers: &Pair, rest: &BigUint) -> String {
        lowering::words(ordered(numbers).0, rest)
    }

    fn heap_bytes(&self, numbers: &Pair) -> usize {
        numbers::bytes(numbers)
    }
}

impl Builtin for Euclid {
    const VERBS: &[(&str, &str)] = &[("take", "took")];

    fn game_value(&self, numbers: &Pair, engines: &mut Engines) -> Result<(GameValue, Ground)> {
        let (larger, smaller) = ordered(numbers);
        let value = self.value(larger, smaller, &mut engines.work)?.unwrap_or_default();
        Ok((GameValue::Value(value.into()), Ground::Formula))
    }

    fn changing(&self, numbers: &Pair, change: &Nimber, engines: &mut Engines, found: &mut Receiver<BigUint>) -> Flow {
        let (larger, smaller) = ordered(numbers);
        if smaller.is_zero() {
            return Ok(());
        }
        let target = self.value(larger, smaller, &mut engines.work)?.unwrap_or_default() ^ &change.0;
        let (quotient, rest) = larger.div_rem(smaller);
        // Above the next step, the options have the values 0, 1, 2 and so on, without that step's own.
        let times = match self.value(smaller, &rest, &mut engines.work)? {
            Some(next) if next == target => BigUint::ZERO,
            Some(next) if next < target => target,
            _ => target + 1u32,
        };
        if times < quotient { found(times * smaller + rest) } else { Ok(()) }
    }

    fn tree(&self, numbers: &Pair, forest: &mut Forest, engines: &mut Engines) -> Result<Option<Sum>> {
        searched::tree(&self.program, numbers, forest, engines)
    }

    fn read_move(&self, numbers: &Pair, typed: &str, _: &mut Engines) -> Result<Vec<BigUint>> {
        let (larger, smaller) = ordered(numbers);
        lowering::read(numbers, Phrase::read(typed, HOW_TO_MOVE)?, HOW_TO_MOVE, |place, rest| {
            let taken = &numbers[place] - &rest;
            if numbers[place] < *larger {
                Err(Error::illegal("a move takes from the larger number"))
            } else if smaller.is_zero() || !taken.is_multiple_of(smaller) {
                Err(Error::illegal(format!("{} is not a multiple of {}", brief(taken), brief(smaller))))
            } else if self.stays_positive && rest.is_zero() {
                Err(Error::illegal("both numbers must stay positive"))
            } else {
                Ok(rest)
            }
        })
    }

    fn how_to_move(&self, _: &Pair) -> String {
        HOW_TO_MOVE.into()
    }

    fn picture<'a>(&'a self, numbers: &'a Pair) -> Picture<'a> {
        Picture::Heaps(numbers.into())
    }

    fn touch(&self, numbers: &Pair, rest: &BigUint) -> Touch {
        Touch::Piles(vec![(place(numbers), rest.clone())])
    }

    fn theory(&self, numbers: &Pair, _: bool, engines: &mut Engines) -> Result<Theory> {
        let (larger, smaller) = ordered(numbers);
        let last = if self.stays_positive { "$q - 1$" } else { "$q$" };
        let title = format!("The quotients of ${}$ and ${}$", number(larger), number(smaller));
        let mut step = Step::new(StepKind::Theorem, title).says(format!(
            "Play follows Euclid's algorithm. A step with quotient $q$ is like a Nim heap of $q$ that stands on the next \
             step. So the last step has value {last}. An earlier one has value $q - 1$ if that is below the next step's \
             value, and otherwise $q$. The position is the first step."
        ));
        let (mut larger, mut smaller, mut columns) = (larger.clone(), smaller.clone(), Vec::new());
        while larger.bits() <= MOST_BITS && columns.len() < MOST_STEPS && !smaller.is_zero() {
            let value = self.value(&larger, &smaller, &mut engines.work)?.unwrap_or_default();
            let (quotient, rest) = larger.div_rem(&smaller);
            columns.push([quotient, value].map(|cell| format!("${cell}$")));
            (larger, smaller) = (smaller, rest);
        }
        if !columns.is_empty() {
            step = step.shows(StepTable::across(["Quotient", "Value"], columns.into_iter()));
        }
        Ok(Theory { steps: vec![step], settles: true })
    }

    fn move_bytes(&self, rest: &BigUint) -> usize {
        numbers::bytes([rest])
    }
}
