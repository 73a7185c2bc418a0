//! Numbers written in a base, or greedily in the terms of a linear recurrence, as Zeckendorf writes them in
//! Fibonacci numbers.

use super::Op;
use super::arithmetic::{Outcome, Stop, Value};
use crate::base::job::Work;

const MOST_TERMS: usize = 100_000;
const ZERO: Value = Value::Small(0);
const FIBONACCI: [[Value; 2]; 2] = [[Value::Small(1), Value::Small(2)], [Value::Small(1), Value::Small(1)]];

/// The digits as they are written, so that 0 has one.
pub(super) fn digits(number: &Value, base: &Value, work: &mut Work) -> Outcome<Vec<Value>> {
    if number.is_negative() {
        return Err(Stop::Undefined("the digits of a negative number"));
    } else if base.order(&Value::Small(2)).is_lt() {
        return Err(Stop::Undefined("a base below 2"));
    }
    let (mut rest, mut digits) = (number.clone(), Vec::new());
    while rest.is_true() || digits.is_empty() {
        work.spend(30 * rest.words())?;
        digits.push(Op::Remainder.on_two(&rest, base)?);
        rest = Op::Divide.on_two(&rest, base)?;
    }
    digits.reverse();
    Ok(digits)
}

/// The terms up to `number`, and one more. After `first`, each is `weights[0]` times the last, plus `weights[1]`
/// times the one before, and so on.
fn terms_past(number: &Value, first: &[Value], weights: &[Value], work: &mut Work) -> Outcome<Vec<Value>> {
    if weights.len() > first.len() {
        return Err(Stop::Undefined("a recurrence has more weights than first terms"));
    }
    let mut terms: Vec<Value> = Vec::with_capacity(32);
    while terms.last().is_none_or(|last| last.order(number).is_le()) {
        let mut next = first.get(terms.len()).cloned().unwrap_or(ZERO);
        if terms.len() >= first.len() {
            for (weight, term) in weights.iter().zip(terms.iter().rev()) {
                next = Op::Add.on_two(&next, &Op::Multiply.on_two(weight, term)?)?;
            }
        }
        if terms.last().is_some_and(|last| last.order(&next).is_ge()) {
            return Err(Stop::Undefined("the terms of a recurrence do not rise"));
        } else if terms.len() == MOST_TERMS {
            return Err(Stop::Limit("a recurrence passes the limit of 10^5 terms"));
        }
        work.spend(20 * next.words() * (1 + weights.len() as u64))?;
        work.afford(8 * next.words() * terms.len() as u64)?;
        terms.push(next);
    }
    Ok(terms)
}

/// `terms` or one of the `zeckendorf` functions, of a number and perhaps a recurrence.
pub(super) fn apply(op: Op, arguments: &[Value], work: &mut Work) -> Outcome {
    let (number, first, weights) = match arguments {
        [number, first, weights] => (number, first.members()?, weights.members()?),
        [number] => (number, &FIBONACCI[0][..], &FIBONACCI[1][..]),
        _ => return Err(Stop::Undefined("a recurrence needs both its first terms and its weights")),
    };
    number.big()?;
    let mut terms = terms_past(number, first, weights, work)?;
    if op == Op::Terms {
        terms.pop();
        return Ok(terms.into());
    } else if number.is_negative() || terms[0] != Value::Small(1) {
        return Err(Stop::Undefined("a number cannot be written in these terms"));
    }
    // The places of the parts, from the largest down.
    let (mut rest, mut places) = (number.clone(), Vec::new());
    for (place, term) in terms.iter().enumerate().rev() {
        while term.order(&rest).is_le() {
            if places.len() == MOST_TERMS {
                return Err(Stop::Limit("a number passes the limit of 10^5 parts"));
            }
            rest = Op::Subtract.on_two(&rest, term)?;
            places.push(place);
        }
    }
    match op {
        Op::Zeckendorf => Ok(Vec::from_iter(places.iter().rev().map(|&place| terms[place].clone())).into()),
        Op::ZeckendorfZeros => Ok(Value::Small(places.last().map_or(0, |&place| place as i64))),
        _ => places.iter().try_fold(ZERO, |sum, &place| Op::Add.on_two(&sum, &terms[place + 1])),
    }
}
