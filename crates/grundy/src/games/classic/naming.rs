//! What the games share whose move is to name one number.

use num_bigint::BigUint;

use crate::base::error::{Error, Result};
use crate::model::picture::Picture;
use crate::syntax::{Amount, Phrase};

/// The numbers that a picture lists.
const MOST_LISTED: usize = 200;

/// Reads a move such as `11`, `name 11` or `take 6`. `how` is the game's advice on typing one.
pub(super) fn read(typed: &str, how: &str) -> Result<BigUint> {
    let phrase = Phrase::labelled(typed, how, &[&["name", "say", "choose", "pick", "with", "its", "divisors"]])?;
    let mut said: Vec<BigUint> = phrase.numbers.into_iter().map(|typed| typed.number).collect();
    said.extend(phrase.groups.into_iter().flat_map(|(_, numbers)| numbers));
    if let Some(Amount::Exactly(number)) = phrase.taken {
        said.push(number);
    }
    match said.pop() {
        Some(number) if said.is_empty() && phrase.heap.is_none() && phrase.size.is_none() && phrase.left.is_empty() => {
            Ok(number)
        }
        _ => Err(Error::illegal("a move here is one number").with_hint(format!("type {how}"))),
    }
}

/// The numbers that are moves, after `opening`.
pub(super) fn picture(opening: &str, numbers: Vec<usize>) -> Picture<'static> {
    let mut words: Vec<String> = numbers.iter().take(MOST_LISTED).map(|number| format!("{number} ")).collect();
    if numbers.is_empty() {
        words.push("none".into());
    } else if numbers.len() > MOST_LISTED {
        words.push(format!("and {} more, up to {}", numbers.len() - MOST_LISTED, numbers[numbers.len() - 1]));
    }
    Picture::Lines([vec![opening.into()], crate::base::words::wrapped(words, 76)].concat())
}
