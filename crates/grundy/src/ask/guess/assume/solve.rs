//! Solves a position by an assumed law.

use std::collections::HashSet;
use std::sync::Arc;

use num_bigint::BigUint;

use super::Assumption;
use super::roots::Roots;
use crate::ask::guess::formula::Evaluator;
use crate::ask::guess::law::{Law, Prediction};
use crate::ask::guess::sieve::{Sieve, at_turn};
use crate::ask::guess::source::within_effort;
use crate::ask::guess::views::written;
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Flow, Halt, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::joined;
use crate::engine::heap::TableRule;
use crate::engine::typed::{Machine, Program, Progression, Visitor};
use crate::model::answer::{Answer, Convention, Outcome, Part};
use crate::model::builtin::GameValue;
use crate::model::engines::Engines;
use crate::model::moves::Move;
use crate::model::position::Position;
use crate::model::summand::Goal;

/// For the moves of one heap or tuple.
const EFFORT: u64 = 3_000_000_000;
/// For those of the whole position.
const EFFORT_IN_ALL: u64 = 4 * EFFORT;
/// A longer line of moves is solved for, and not searched.
const LONGEST_SEARCH: u64 = 200_000;
/// Of the sieve on such a line.
const MOST_TESTS: u64 = 200_000;
const MOST_PIECES: usize = 10_000;

/// Looks for the moves after which a law gives 0, or for a condition, after which it holds.
struct Winner<'a> {
    position: &'a Position,
    law: &'a Law,
    evaluator: Evaluator,
    engines: &'a mut Engines,
    /// The xor of the position's values.
    change: Nimber,
    moves: Vec<Move>,
    most: usize,
    effort: u64,
    /// Whether some moves were not looked at.
    is_partial: bool,
}

impl Solver {
    /// Who wins by an assumed law, with up to `most_moves` winning moves. Each part that is played by the law's rule
    /// has the ground [`Ground::Assumed`]. Where there are too many moves to search they are solved for. If that may
    /// have missed some, [`Answer::unknown_moves`] says so.
    pub fn solve_assuming(
        &mut self,
        position: &Position,
        assumption: &Assumption,
        most_moves: usize,
    ) -> Result<Answer> {
        let (convention, name) = (self.convention(), assumption.rule.to_string());
        let law = assumption.law_for(&assumption.rule, convention)?;
        let is_assumed = Vec::from_iter(position.summands().iter().map(|summand| summand.rule().to_string() == name));
        if !is_assumed.contains(&true) {
            return Err(Error::illegal("no part of the position is played by the law's rule"));
        }
        let (engines, evaluator, moves) = (self.begin(), law.evaluator(), Vec::new());
        let (change, effort) = (Nimber::default(), EFFORT_IN_ALL);
        let mut winner =
            Winner { position, law, evaluator, engines, change, moves, most: most_moves, effort, is_partial: false };
        let mut answer = winner.verdict(&is_assumed, convention)?;
        if answer.outcome == Outcome::N {
            let each_part = |(part, &is_assumed): (usize, &bool)| {
                if is_assumed { winner.by_law(part) } else { winner.exactly(part) }
            };
            answer.more_moves =
                most_moves == 0 || Halt::was_enough(is_assumed.iter().enumerate().try_for_each(each_part))?;
            (answer.winning_moves, answer.unknown_moves) = (winner.moves, winner.is_partial);
            let has_ended = convention == Convention::Misere;
            if answer.winning_moves.is_empty() && !answer.more_moves && !answer.unknown_moves && !has_ended {
                return Err(Error::illegal("the law is wrong: by it the player to move wins, but no move does"));
            }
        }
        Ok(answer)
    }
}

impl Winner<'_> {
    fn verdict(&mut self, is_assumed: &[bool], convention: Convention) -> Result<Answer> {
        let (mut parts, mut outcome) = (Vec::new(), None);
        for (summand, &is_assumed) in self.position.summands().iter().zip(is_assumed) {
            let numbers = if is_assumed { summand.numbers() } else { None };
            let is_one = numbers.as_ref().is_some_and(|numbers| numbers.len() == self.law.arity());
            if self.law.is_condition() && (self.position.summands().len() > 1 || !is_one) {
                return Err(super::no_sum());
            }
            let (value, ground) = match numbers {
                Some(numbers) if self.law.is_condition() => {
                    let loses = self.evaluator.at_large(&numbers, &mut self.engines.work)?.bits() > 0;
                    outcome = Some(if loses { Outcome::P } else { Outcome::N });
                    ((loses && convention == Convention::Normal).then(Nimber::default), Ground::Assumed)
                }
                Some(numbers) => (Some(self.value(&numbers)?), Ground::Assumed),
                None => match summand.game_value(self.engines)? {
                    (GameValue::Value(value), ground) if !is_assumed => (Some(value), ground),
                    _ => {
                        return Err(Error::illegal(
                            "a law can be assumed only where each part is numbers or has a nim-value",
                        ));
                    }
                },
            };
            if let Some(value) = &value {
                self.change ^= value;
            }
            parts.push(Part::new(summand, value, ground));
        }
        let has_value = parts.iter().all(|part| part.value.is_some());
        let outcome = outcome.unwrap_or(if self.change.is_zero() { Outcome::P } else { Outcome::N });
        let mut answer = Answer::new(self.position, convention, outcome, parts);
        answer.value = has_value.then(|| self.change.clone());
        answer.unknown_value = !has_value && convention == Convention::Normal;
        Ok(answer)
    }

    /// The xor of the values of positions that are end to end.
    fn value(&mut self, numbers: &[BigUint]) -> Result<Nimber> {
        let mut sum = Nimber::default();
        for position in numbers.chunks(self.law.arity()) {
            if let Prediction::Value(value) = self.law.predict(&mut self.evaluator, position, &mut self.engines.work)? {
                sum ^= &value;
            }
        }
        Ok(sum)
    }

    fn add(&mut self, found: impl IntoIterator<Item = Move>) -> Flow {
        for made in found {
            if self.moves.len() == self.most {
                return Err(Halt::Enough);
            }
            self.engines.work.afford((self.moves.len() * made.bytes()) as u64)?;
            self.moves.push(made);
        }
        Ok(())
    }

    /// The first `most` moves of one part that meet a goal.
    fn listed(&mut self, part: usize, goal: Goal, most: usize) -> Result<(Vec<Move>, bool)> {
        let (position, mut moves) = (self.position, Vec::new());
        let most = most.min((self.engines.work.room() / 1024) as usize);
        let has_more = Halt::was_enough(position.summands()[part].moves(goal, self.engines, &mut |local| {
            moves.push(Move::new(position, part, local));
            if moves.len() <= most { Ok(()) } else { Err(Halt::Enough) }
        }))?;
        Ok((moves, has_more))
    }

    fn exactly(&mut self, part: usize) -> Flow {
        let (moves, _) = self.listed(part, Goal::Change(&self.change.clone()), self.most)?;
        self.add(moves)
    }

    /// Runs a search that may not end. If it does not, some moves are unknown.
    fn attempt<T>(&mut self, task: &mut dyn FnMut(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let mut effort = self.effort.min(EFFORT);
        let had = effort;
        let result =
            if had == 0 { Ok(None) } else { within_effort(self, |winner| &mut winner.engines.work, &mut effort, task) };
        self.effort -= had - effort;
        result.or_else(
            |error| if matches!(error.kind(), ErrorKind::Size | ErrorKind::Memory) { Ok(None) } else { Err(error) },
        )
    }

    fn by_law(&mut self, part: usize) -> Flow {
        let Some((program, coordinates)) = numbers_of(self.position, part) else { return self.in_named_game(part) };
        let (mut machine, position) = (Machine::new(&program), self.position);
        for (place, from) in coordinates.chunks(self.law.arity()).enumerate() {
            let own = Vec::from_iter(from.iter().map(|&coordinate| BigUint::from(coordinate as u64)));
            let mut target = if self.law.is_condition() { Nimber::from(1) } else { self.value(&own)? };
            target ^= &self.change;
            let Ok(target) = i128::try_from(&target.0) else {
                self.is_partial = true;
                continue;
            };
            let mut options = Vec::new();
            let ended = self.attempt(&mut |winner| {
                let is_misere = winner.engines.convention == Convention::Misere;
                let Winner { law, evaluator, engines, is_partial, .. } = winner;
                let (room, seen) = (winner.most - winner.moves.len(), HashSet::new());
                let mut visitor = Options {
                    law,
                    evaluator,
                    work: &mut engines.work,
                    target,
                    is_misere,
                    options: &mut options,
                    seen,
                    room,
                    is_partial,
                };
                Halt::was_enough(machine.options(from, &mut visitor))
            })?;
            self.is_partial |= ended.is_none();
            for parts in options {
                let made = typed_move(position, part, place, &parts, self.law.arity(), self.engines)?;
                self.add(made)?;
            }
        }
        Ok(())
    }

    /// A named game has its own way to its winning moves, if it can get there. Otherwise its first moves are searched.
    fn in_named_game(&mut self, part: usize) -> Flow {
        let alone = Position::from(self.position.summands()[part].clone());
        let own = if self.law.is_condition() { None } else { Some(self.value(&alone.numbers().unwrap_or_default())?) };
        let exact = self.attempt(&mut |winner| match &own {
            None => winner
                .engines
                .answer(winner.position, winner.most.saturating_add(1))
                .map(|answer| (answer.outcome == Outcome::N).then_some((answer.winning_moves, answer.unknown_moves))),
            Some(own) if alone.summands()[0].game_value(winner.engines)?.0 != GameValue::Value(own.clone()) => Ok(None),
            Some(_) => Ok(Some((winner.listed(part, Goal::Change(&winner.change.clone()), winner.most)?.0, false))),
        })?;
        match exact {
            Some(Some((moves, is_partial))) => {
                self.is_partial |= is_partial;
                return self.add(moves);
            }
            Some(None) => {
                return Err(Error::illegal("the law is wrong: the rules give this position another value").into());
            }
            None => {}
        }
        let (moves, has_more) = self.listed(part, Goal::Any { each: usize::MAX }, LONGEST_SEARCH as usize)?;
        self.is_partial |= has_more;
        for made in moves {
            let left = made.local().play().numbers().unwrap_or_default();
            let wins = match &own {
                Some(own) => self.value(&left)?.0 == &own.0 ^ &self.change.0,
                None if left.len() == self.law.arity() => {
                    self.evaluator.at_large(&left, &mut self.engines.work)?.bits() > 0
                }
                None => {
                    self.is_partial = true;
                    false
                }
            };
            self.add(wins.then_some(made))?;
        }
        Ok(())
    }
}

fn numbers_of(position: &Position, part: usize) -> Option<(Arc<Program>, Vec<i64>)> {
    let summand = &position.summands()[part];
    let Ok(TableRule::Typed(program)) = summand.rule().table_rule() else { return None };
    // A named game has moves of its own, which only its table shares with the program.
    if summand.rule().to_string() != program.to_string() {
        return None;
    }
    Some((program, summand.numbers()?.iter().map(|number| number.try_into().ok()).collect::<Option<_>>()?))
}

fn typed_move(
    position: &Position,
    part: usize,
    place: usize,
    parts: &[i64],
    arity: usize,
    engines: &mut Engines,
) -> Result<Option<Move>> {
    let left = joined(parts.chunks(arity).map(written), " ");
    let text = format!("heap {} to {}", place + 1, if parts.is_empty() { "nothing" } else { &left });
    Ok(position.summands()[part].read_move(&text, engines)?.pop().map(|local| Move::new(position, part, local)))
}

/// Keeps the options of one heap or tuple at which the law gives the target.
struct Options<'a> {
    law: &'a Law,
    evaluator: &'a mut Evaluator,
    work: &'a mut Work,
    target: i128,
    is_misere: bool,
    options: &'a mut Vec<Vec<i64>>,
    /// The same, each with its parts in order.
    seen: HashSet<Vec<Vec<i64>>>,
    /// One more than this shows that there are more.
    room: usize,
    is_partial: &'a mut bool,
}

impl Visitor for Options<'_> {
    fn work(&mut self) -> &mut Work {
        self.work
    }

    fn option(&mut self, parts: &[i64]) -> Flow {
        let (arity, mut value) = (self.law.arity(), 0);
        for part in parts.chunks(arity) {
            value ^= self.evaluator.at(&Vec::from_iter(part.iter().map(|&coordinate| coordinate as u64)), self.work)?;
        }
        let wins = match parts.len() / arity {
            _ if !self.law.is_condition() => value == self.target,
            0 => !self.is_misere,
            1 => value != 0,
            // Outcomes do not tell how a sum of several parts ends.
            _ => {
                *self.is_partial = true;
                false
            }
        };
        if wins {
            let mut sorted = Vec::from_iter(parts.chunks(arity).map(Vec::from));
            sorted.sort_unstable();
            self.options.extend(self.seen.insert(sorted).then(|| parts.to_vec()));
            self.work.afford(self.options.len() as u64 * (200 + 16 * parts.len() as u64))?;
        }
        if self.options.len() > self.room { Err(Halt::Enough) } else { Ok(()) }
    }

    fn line(&mut self, line: Progression) -> Flow {
        if line.count <= LONGEST_SEARCH {
            return line.one_by_one(self);
        }
        let (law, target) = (self.law, self.target);
        let mut sieve = Sieve { law, evaluator: self.evaluator, work: self.work, target, tests: MOST_TESTS };
        let (pieces, is_complete) = sieve.pieces(line, MOST_PIECES)?;
        pieces.into_iter().flatten().try_for_each(|turn| self.option(&at_turn(line, turn)))?;
        if is_complete {
            return Ok(());
        }
        *self.is_partial = true;
        let mut roots = Roots { law: self.law, evaluator: self.evaluator, work: self.work, target: self.target };
        for turn in roots.candidates(line)? {
            self.option(&at_turn(line, turn as u64))?;
        }
        Ok(())
    }
}
