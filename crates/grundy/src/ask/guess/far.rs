//! Spot checks far beyond the table.
//!
//! No table reaches such a position, but a law must still agree with the rule there: its value is the least that the
//! law gives to no option, and it loses just when the law lets no option lose. A position that breaks this refutes
//! the law. Passing proves nothing.

use num_bigint::BigUint;

use super::formula::Evaluator;
use super::law::Law;
use super::sieve::{Sieve, at_turn};
use super::source::{numbers_in, within_effort};
use crate::base::error::{Error, ErrorKind, Flow, Halt, Result};
use crate::base::job::Work;
use crate::engine::heap::TableRule;
use crate::engine::typed::{Machine, Progression, Visitor};
use crate::model::answer::Convention;
use crate::model::engines::Engines;
use crate::model::rule::Rule;
use crate::model::summand::Goal;

/// Positions are drawn with one more bit at a time, up to this many, for as long as their moves can be listed.
const MOST_BITS: u32 = 50;
const POSITIONS_AT_A_SCALE: usize = 48;
const EFFORT_AT_A_SCALE: u64 = 30_000_000;
const EFFORT_IN_ALL: u64 = 400_000_000;
const MOST_CALLS: u64 = 5000;
/// A longer line of moves is sieved for its P-positions, with so many tests.
const LONGEST_VISIT: u64 = 256;
const MOST_TESTS: u64 = 4000;

pub(super) enum Verdict {
    /// At this position the law disagrees with itself and the rule.
    Refuted(Vec<u64>),
    /// Many positions passed, up to about this size. It is 0 if none could be checked.
    Passed(u64),
}

struct Checker<'a> {
    rule: &'a Rule,
    machine: Option<Machine>,
    evaluator: Evaluator,
    law: &'a Law,
    engines: &'a mut Engines,
}

/// Checks positions from `side` up.
pub(super) fn check(law: &Law, rule: &Rule, side: u64, engines: &mut Engines) -> Result<Verdict> {
    let machine = match rule.table_rule()? {
        TableRule::Typed(program) => Some(Machine::new(&program)),
        TableRule::Heap(_) if rule.0.follows_table_rule() => None,
        _ => return Ok(Verdict::Passed(0)),
    };
    let evaluator = law.evaluator().hurried(MOST_CALLS);
    let mut checker = Checker { rule, machine, evaluator, law, engines };
    let suspects = suspects(&numbers_in(&rule.to_string()));
    let (mut random, mut reach, mut spent) = (fastrand::Rng::with_seed(side), 0, 0);
    for bits in side.max(1).ilog2() + 1..=MOST_BITS {
        let (mut effort, mut passed) = (EFFORT_AT_A_SCALE, 0);
        let own = Vec::from_iter(suspects.iter().filter(|suspect| suspect.ilog2() + 1 == bits));
        for turn in 0..own.len() + POSITIONS_AT_A_SCALE {
            let mut position = draw(&mut random, law.arity(), bits, turn);
            if let Some(&&suspect) = own.get(turn) {
                position[random.usize(..law.arity())] = suspect;
            }
            match within_effort(&mut checker, |checker| &mut checker.engines.work, &mut effort, &mut |checker| {
                checker.follow(&mut position)
            }) {
                Ok(Some(true)) => passed += 1,
                Ok(Some(false)) => return Ok(Verdict::Refuted(position)),
                Ok(None) => break,
                // The rule or the law may overflow out here, or have too many moves.
                Err(error)
                    if matches!(error.kind(), ErrorKind::Size | ErrorKind::Memory) && passed == 0 && turn > 4 =>
                {
                    break;
                }
                Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Size | ErrorKind::Memory) => {}
                Err(error) => return Err(error),
            }
        }
        spent += EFFORT_AT_A_SCALE - effort;
        reach = if passed >= POSITIONS_AT_A_SCALE / 2 { 1 << bits } else { reach };
        if passed == 0 || spent > EFFORT_IN_ALL {
            break;
        }
    }
    Ok(Verdict::Passed(reach))
}

/// The numbers at which a rule is likeliest to do something new: those in its text, their first multiples and their
/// powers, each with its neighbours.
fn suspects(numbers: &[i64]) -> Vec<u64> {
    let mut suspects = Vec::new();
    for number in numbers.iter().rev().take(16).map(|&number| number as u64).filter(|&number| number > 1) {
        let powers = (2..MOST_BITS).map_while(|exponent| number.checked_pow(exponent));
        for round in (1..=3).filter_map(|factor| number.checked_mul(factor)).chain(powers) {
            suspects.extend([round - 1, round, round.saturating_add(1)]);
        }
    }
    suspects.sort_unstable();
    suspects.dedup();
    suspects
}

/// A position with a coordinate of so many bits. Some end in many equal digits, where laws on digits differ.
fn draw(random: &mut fastrand::Rng, arity: usize, bits: u32, turn: usize) -> Vec<u64> {
    let largest = random.usize(..arity);
    let mut coordinate = |axis: usize| {
        let bits = if axis == largest || random.bool() { bits } else { random.u32(1..=bits) };
        let (number, round) =
            (random.u64(1 << (bits - 1)..1 << bits), [2u64, 3][turn / 3 % 2].pow(random.u32(..=bits * 5 / 8)));
        if turn % 3 == 2 { (number / round * round + random.u64(..3)).saturating_sub(1) } else { number }
    };
    (0..arity).map(&mut coordinate).collect()
}

/// Receives the coordinates of the parts that a move leaves, end to end.
type Receive<'a> = &'a mut dyn FnMut(&[u64], &mut Evaluator, &mut Work) -> Flow;

impl Checker<'_> {
    /// Whether the law holds at `position`. P-positions are rare, so if the law has a move to one, that is checked too,
    /// and `position` becomes it.
    fn follow(&mut self, position: &mut Vec<u64>) -> Result<bool> {
        if !self.law.is_condition() {
            return self.has_its_value(position);
        }
        loop {
            let loses = self.evaluator.at(position, &mut self.engines.work)? != 0;
            let (arity, is_misere) = (position.len(), self.engines.convention == Convention::Misere);
            let (mut reply, mut has_moves, mut is_open) = (None, false, false);
            self.options(position, &mut |parts, evaluator, work| {
                has_moves = true;
                // Outcomes do not tell how a sum of several parts ends.
                is_open |= parts.len() > arity;
                if (parts.is_empty() && !is_misere) || (parts.len() == arity && evaluator.at(parts, work)? != 0) {
                    reply = Some(parts.to_vec());
                    return Err(Halt::Enough);
                }
                Ok(())
            })?;
            match reply {
                Some(_) if loses => return Ok(false),
                Some(reply) if !reply.is_empty() => *position = reply,
                Some(_) => return Ok(true),
                None => return Ok(is_open || loses == (has_moves || !is_misere)),
            }
        }
    }

    fn has_its_value(&mut self, position: &[u64]) -> Result<bool> {
        let (value, mut smaller) = (self.evaluator.at(position, &mut self.engines.work)?, Vec::new());
        let repeats = self.options(position, &mut |parts, evaluator, work| {
            let mut option = 0;
            for part in parts.chunks(position.len()) {
                option ^= evaluator.at(part, work)?;
            }
            smaller.extend((0..value).contains(&option).then_some(option));
            if option == value { Err(Halt::Enough) } else { Ok(()) }
        })?;
        smaller.sort_unstable();
        smaller.dedup();
        Ok(!repeats && smaller.len() as i128 == value)
    }

    /// Whether the receiver had enough before the options ran out.
    fn options(&mut self, position: &[u64], receive: Receive) -> Result<bool> {
        let evaluator = &mut self.evaluator;
        if let Some(machine) = &mut self.machine {
            let signed = Vec::from_iter(position.iter().map(|&coordinate| coordinate as i64));
            let mut visit =
                Lending { law: self.law, evaluator, work: &mut self.engines.work, receive, parts: Vec::new() };
            return Halt::was_enough(machine.options(&signed, &mut visit));
        }
        // The listing holds the engines, so its moves are judged after it.
        let start = self.rule.position_of(position.iter().copied().map(BigUint::from))?;
        let (moves, has_more) = self.engines.list(&start, Goal::Any { each: usize::MAX }, 2000)?;
        for made in moves {
            self.engines.work.spend(5000)?;
            let parts = made.play().numbers().unwrap_or_default();
            let parts = Vec::from_iter(parts.iter().filter_map(|part| u64::try_from(part).ok()));
            if Halt::was_enough(receive(&parts, evaluator, &mut self.engines.work))? {
                return Ok(true);
            }
        }
        if has_more { Err(Error::new(ErrorKind::Size, "there are too many moves")) } else { Ok(false) }
    }
}

/// Lends the work and the evaluator to whatever receives the machine's options.
struct Lending<'a, 'r> {
    law: &'a Law,
    evaluator: &'a mut Evaluator,
    work: &'a mut Work,
    receive: Receive<'r>,
    parts: Vec<u64>,
}

impl Visitor for Lending<'_, '_> {
    const XORS: bool = true;

    fn work(&mut self) -> &mut Work {
        self.work
    }

    fn option(&mut self, parts: &[i64]) -> Flow {
        self.parts.clear();
        self.parts.extend(parts.iter().map(|&coordinate| coordinate as u64));
        (self.receive)(&self.parts, self.evaluator, self.work)
    }

    /// Under a condition only the options that lose matter, and that there is some option.
    fn line(&mut self, line: Progression) -> Flow {
        if !self.law.is_condition() || line.count <= LONGEST_VISIT {
            return line.one_by_one(self);
        }
        let mut sieve =
            Sieve { law: self.law, evaluator: self.evaluator, work: self.work, target: 0, tests: MOST_TESTS };
        let (pieces, is_complete) = sieve.pieces(line, LONGEST_VISIT as usize)?;
        if !is_complete {
            return line.one_by_one(self);
        }
        std::iter::once(0).chain(pieces.into_iter().flatten()).try_for_each(|turn| self.option(&at_turn(line, turn)))
    }
}
