//! What the games share whose move is to name one number.

use num_bigint::BigUint;

use crate::base::error::{Error, Result};
use crate::base::words::wrapped;
use crate::model::picture::{Picture, TileRow, Touch};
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

/// The numbers that are moves, which `name` calls something. A few are tiles to point at.
pub(super) fn picture(name: &str, numbers: Vec<usize>) -> Picture<'static> {
    let mut words: Vec<String> = numbers.iter().take(MOST_LISTED).map(usize::to_string).collect();
    if numbers.len() <= MOST_LISTED {
        return Picture::Tiles(vec![TileRow { name: name.into(), tiles: words, is_word: false }]);
    }
    words.push(format!("and {} more, up to {}", numbers.len() - MOST_LISTED, numbers[numbers.len() - 1]));
    let lines = wrapped(words.into_iter().map(|word| word + " "), 76);
    Picture::Lines([vec![format!("{name}:")], lines].concat())
}

/// The tile of a number, among the rising ones of the picture.
pub(super) fn touch(numbers: impl IntoIterator<Item = usize>, number: usize) -> Touch {
    Touch::along(numbers.into_iter().take(MOST_LISTED).position(|tile| tile == number))
}
