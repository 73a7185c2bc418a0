//! Games in which a theorem gives the winner and the winning moves at any size, but not the value. That is found by
//! the search of a typed rule for the same game.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::base::error::{Error, ErrorKind, Flow, Result};
use crate::base::ground::Ground;
use crate::base::job::Work;
use crate::base::nimber::Nimber;
use crate::base::words::brief;
use crate::engine::forest::{Forest, Sum};
use crate::engine::typed::Program;
use crate::model::builtin::{GameValue, Receiver};
use crate::model::engines::Engines;
use crate::model::ruleset::Ruleset;

/// A search of this many moves, or fewer, takes a moment, so its value is given unasked.
const QUICK_SEARCH: f64 = 5e7;
/// One of more than this could not end in a day.
const HOPELESS_SEARCH: f64 = 1e14;

/// What the theorem says of a position.
#[derive(PartialEq, Eq)]
pub(super) enum Verdict {
    /// The position is a special one, whose value and moves to any value have a formula.
    Value(BigUint),
    Wins,
    Loses,
}

pub(super) trait OutcomeTheorem: Ruleset {
    fn verdict(&self, position: &Self::Position, work: &mut Work) -> Result<Verdict>;

    /// Reports the moves that leave the value `target`. That is 0, unless the verdict is a value.
    fn reaching(
        &self,
        at: &Self::Position,
        target: &BigUint,
        work: &mut Work,
        found: &mut Receiver<Self::Move>,
    ) -> Flow;

    /// Reports every move. Unlike [`Ruleset::moves`], it leaves the engines free for whoever receives them.
    fn options(&self, position: &Self::Position, found: &mut Receiver<Self::Move>) -> Flow;

    /// About how many moves a search looks at.
    fn search_size(&self, position: &Self::Position) -> f64;

    /// The rule to search. It is asked for only where that size is finite.
    fn program(&self, position: &Self::Position) -> Result<Arc<Program>>;

    /// The position of that rule which stands for `to`, an option of `from` or `from` itself.
    fn coordinates(&self, from: &Self::Position, to: &Self::Position) -> Vec<BigUint>;

    fn text(&self, position: &Self::Position) -> String {
        format!("{} {}", self.name(), self.name_position(position))
    }
}

/// How many numbers there are from 0 to this one.
pub(super) fn size(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY) + 1.0
}

pub(super) fn wins_without_value<R: OutcomeTheorem>(game: &R, position: &R::Position, work: &mut Work) -> Result<bool> {
    Ok(game.search_size(position) > QUICK_SEARCH && game.verdict(position, work)? == Verdict::Wins)
}

pub(super) fn game_value<R: OutcomeTheorem>(
    game: &R,
    at: &R::Position,
    engines: &mut Engines,
) -> Result<(GameValue, Ground)> {
    let (value, ground) = match game.verdict(at, &mut engines.work)? {
        Verdict::Value(value) => (value, Ground::Formula),
        Verdict::Loses => (BigUint::ZERO, Ground::Formula),
        Verdict::Wins => (search(&in_reach(game, at)?, &game.coordinates(at, at), engines)?, Ground::Search),
    };
    Ok((GameValue::Value(value.into()), ground))
}

/// The value that `change` asks for, and whether the theorem gives the moves that leave it.
pub(super) fn target<R: OutcomeTheorem>(
    game: &R,
    position: &R::Position,
    change: &Nimber,
    engines: &mut Engines,
) -> Result<(BigUint, bool)> {
    let value = match game.verdict(position, &mut engines.work)? {
        Verdict::Value(value) => return Ok((value ^ &change.0, true)),
        Verdict::Loses => BigUint::ZERO,
        Verdict::Wins => search(&in_reach(game, position)?, &game.coordinates(position, position), engines)?,
    };
    let target = value ^ &change.0;
    Ok((target.clone(), target.is_zero()))
}

pub(super) fn changing<R: OutcomeTheorem>(
    game: &R,
    position: &R::Position,
    change: &Nimber,
    engines: &mut Engines,
    found: &mut Receiver<R::Move>,
) -> Flow {
    let (target, by_theorem) = target(game, position, change, engines)?;
    if by_theorem {
        return game.reaching(position, &target, &mut engines.work, found);
    }
    let (program, effort) = (in_reach(game, position)?, 2000 + game.heap_bytes(position) as u64);
    game.options(position, &mut |made| {
        engines.work.spend(effort)?;
        let left = game.coordinates(position, &game.play(position, &made));
        if search(&program, &left, engines)? == target { found(made) } else { Ok(()) }
    })
}

/// The tree of a position of `program`, for misère play, unless a coordinate is too large for a typed rule.
pub(super) fn tree(
    program: &Arc<Program>,
    coordinates: &[BigUint],
    forest: &mut Forest,
    engines: &mut Engines,
) -> Result<Option<Sum>> {
    match coordinates.iter().map(ToPrimitive::to_i64).collect::<Option<Vec<i64>>>() {
        Some(coordinates) => forest.of_tuples(program, &coordinates, engines).map(Some),
        None => Ok(None),
    }
}

fn in_reach<R: OutcomeTheorem>(game: &R, position: &R::Position) -> Result<Arc<Program>> {
    if game.search_size(position) <= HOPELESS_SEARCH {
        return game.program(position);
    }
    let near = brief(game.text(position));
    let message = format!("a sum needs values, and those near `{near}` have no formula and are out of reach");
    Err(Error::new(ErrorKind::Size, message).with_hint("alone, that part is solved by a theorem"))
}

fn search(program: &Arc<Program>, coordinates: &[BigUint], engines: &mut Engines) -> Result<BigUint> {
    let position: Vec<i64> = coordinates.iter().filter_map(ToPrimitive::to_i64).collect();
    engines.work.spend(5000)?;
    engines.search(program, |search, work| {
        search.make_room(&position, work);
        Ok(search.value(&position, work)?.into())
    })
}
