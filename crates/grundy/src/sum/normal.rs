//! Normal play, by the theorem of Sprague and Grundy: the value of a sum is the xor of its parts' values.

use num_bigint::BigUint;

use super::loopy::Infinite;
use crate::base::error::{Halt, Result};
use crate::base::nimber::Nimber;
use crate::model::answer::{Answer, Convention, Outcome, Part};
use crate::model::builtin::GameValue;
use crate::model::engines::Engines;
use crate::model::listing::{MoveList, Wanted};
use crate::model::loopy::Way;
use crate::model::position::Position;
use crate::model::summand::Goal;

/// What the parts of a position add up to.
enum Total {
    Value(Nimber),
    /// The position is one part, which a theorem shows to be won without giving its value.
    WonByTheorem,
    WinsAtOnce,
    Over,
    Infinite(Infinite),
}

impl Total {
    /// What a winning move must do. `None` if there is no winning move.
    fn goal(&self) -> Option<Goal<'_>> {
        match self {
            Self::Value(sum) => (!sum.is_zero()).then_some(Goal::Change(sum)),
            Self::WonByTheorem => Some(Goal::Win),
            Self::WinsAtOnce => Some(Goal::WinAtOnce),
            Self::Over => None,
            Self::Infinite(infinite) => infinite.is_won().then_some(Goal::Loop(Way::Escape(&infinite.finite))),
        }
    }
}

impl Engines {
    /// Whether the position is one part, which a theorem shows to be won without giving its value.
    pub fn wins_without_value(&mut self, position: &Position) -> Result<bool> {
        match position.summands() {
            [only] => only.wins_without_value(self),
            _ => Ok(false),
        }
    }
}

fn add_up(position: &Position, engines: &mut Engines) -> Result<(Total, Vec<Part>)> {
    if engines.wins_without_value(position)? {
        let only = &position.summands()[0];
        return Ok((Total::WonByTheorem, vec![Part::new(only, None, only.outcome_ground())]));
    }
    let (mut parts, mut sum, mut others) = (Vec::new(), Nimber::default(), Vec::new());
    for summand in position.summands() {
        engines.work.spend(1000)?;
        let (game_value, ground) = summand.game_value(engines)?;
        if let GameValue::Value(value) = game_value {
            sum ^= &value;
            parts.push(Part::new(summand, Some(value), ground));
        } else {
            others.push(game_value);
            parts.push(Part::new(summand, None, ground));
        }
    }
    let total = if others.contains(&GameValue::Over) {
        Total::Over
    } else if others.contains(&GameValue::WinsAtOnce) {
        Total::WinsAtOnce
    } else if others.contains(&GameValue::Infinite) {
        Total::Infinite(Infinite::of(position, engines)?)
    } else {
        Total::Value(sum)
    };
    Ok((total, parts))
}

/// The answer, and with [`Wanted::Count`] the number of winning moves.
pub(super) fn answer(position: &Position, wanted: Wanted, engines: &mut Engines) -> Result<(Answer, BigUint)> {
    let (total, parts) = add_up(position, engines)?;
    let mut answer = Answer::new(position, Convention::Normal, Outcome::P, parts);
    let mut count = BigUint::ZERO;
    if let Some(goal) = total.goal() {
        answer.outcome = Outcome::N;
        count =
            find_wins(&mut answer, goal, wanted, engines).map_err(|error| error.knowing("the player to move wins"))?;
    }
    match total {
        Total::Value(sum) => answer.value = Some(sum),
        Total::WonByTheorem => {
            answer.unknown_value = true;
            answer.unknown_moves = !position.summands()[0].knows_every_win();
        }
        Total::Infinite(infinite) => {
            answer.infinite_value = true;
            if !infinite.is_won() {
                answer.outcome = Outcome::D;
                answer.drawing_move = infinite.drawing_move(position, engines)?;
            }
        }
        Total::WinsAtOnce | Total::Over => {}
    }
    Ok((answer, count))
}

fn find_wins(answer: &mut Answer, goal: Goal, wanted: Wanted, engines: &mut Engines) -> Result<BigUint> {
    let position = answer.position.clone();
    let summands = position.summands().iter();
    match (wanted, goal) {
        (Wanted::Count, Goal::Change(change)) => {
            return summands.map(|part| part.count_changing(change, engines)).sum();
        }
        (Wanted::Count, Goal::Win) => return summands.map(|part| part.count_wins_by_theorem(engines)).sum(),
        _ => {}
    }
    let mut listing = MoveList::new(wanted, engines);
    answer.more_moves = wanted == Wanted::First(0)
        || Halt::was_enough(engines.each_move(&position, goal, &mut |found| listing.add(found)))?;
    answer.winning_moves = listing.moves;
    Ok(listing.count.into())
}
