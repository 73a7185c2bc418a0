//! Typed moves that make one number of a position smaller.

use num_bigint::BigUint;
use num_traits::CheckedSub;

use crate::base::error::{Error, Result};
use crate::base::words::{brief, plural};
use crate::model::builtin::MOST_READINGS;
use crate::syntax::{Amount, Phrase};

/// `how` is the game's advice on typing a move.
pub(crate) fn unclear(how: &str) -> Error {
    Error::illegal("it is not clear what each number means").with_hint(format!("type {how}"))
}

/// The moves that lower one number as `phrase` says. `make` is given its place and its new value, and makes the move
/// or says why the rules forbid it.
pub(crate) fn read<M: PartialEq>(
    numbers: &[BigUint],
    mut phrase: Phrase,
    how: &str,
    make: impl Fn(usize, BigUint) -> Result<M>,
) -> Result<Vec<M>> {
    if phrase.taken.is_none() && phrase.numbers.len() == 1 {
        phrase.taken = phrase.numbers.pop().map(|amount| Amount::Exactly(amount.number));
    }
    let says_nothing = phrase.taken.is_none() && phrase.left.is_empty();
    if says_nothing || !phrase.numbers.is_empty() || phrase.left.len() > 1 || phrase.noun.is_some() {
        return Err(unclear(how));
    }
    let mut refusal = Error::illegal(format!("that is not one of this game's {}", plural(numbers.len(), "number")));
    let (mut moves, mut refused) = (Vec::new(), None);
    for (place, number) in numbers.iter().enumerate() {
        let is_meant = phrase.heap.as_ref().is_none_or(|heap| heap.number == (place + 1).into())
            && phrase.size.as_ref().is_none_or(|size| size.number == *number);
        if !is_meant || moves.len() == MOST_READINGS {
            continue;
        }
        match lowered(number, &phrase).and_then(|rest| make(place, rest)) {
            Ok(made) if !moves.contains(&made) => moves.push(made),
            // The largest number comes nearest to allowing the move.
            Err(error) if refused < Some(number) => (refused, refusal) = (Some(number), error),
            _ => {}
        }
    }
    if moves.is_empty() { Err(refusal) } else { Ok(moves) }
}

/// What a number becomes, by a phrase that says what is taken, or what is left, or both.
fn lowered(number: &BigUint, phrase: &Phrase) -> Result<BigUint> {
    let rest = match &phrase.taken {
        Some(Amount::All) => BigUint::ZERO,
        Some(Amount::Exactly(taken)) => number.checked_sub(taken).ok_or_else(|| {
            Error::illegal(format!("there are only {}, so {} cannot be taken", brief(number), brief(taken)))
        })?,
        None => phrase.left[0].clone(),
    };
    match phrase.left.first() {
        Some(left) if *left != rest => Err(Error::illegal(format!("that leaves {}, not {}", brief(rest), brief(left)))),
        _ if rest >= *number => Err(Error::illegal(format!("a move must make {} smaller", brief(number)))),
        _ => Ok(rest),
    }
}

/// The words of a move that takes from one number.
pub(crate) fn words(from: &BigUint, to: &BigUint) -> String {
    format!("take {} from {from}, leaving {to}", from - to)
}
