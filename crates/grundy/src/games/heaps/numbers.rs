//! What the games whose positions are lists of numbers share.

use std::fmt::Write;
use std::ops::Range;
use std::sync::OnceLock;

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::repeated;
use crate::base::error::{Flow, Halt, Result};
use crate::model::builtin::Receiver;

/// The numbers, a space apart.
pub(crate) fn written(numbers: &[BigUint]) -> String {
    let mut text = String::new();
    for number in numbers {
        // Machine integers print several times faster. Writing to a string cannot fail.
        let _ = match number.to_u64() {
            Some(number) => write!(text, "{number} "),
            None => write!(text, "{number} "),
        };
    }
    text.pop();
    text
}

/// The bytes of such a text that hold the numbers at `places`, which are counted from 0.
pub(crate) fn span(text: &str, places: Range<usize>) -> Range<usize> {
    let mut lengths = text.as_bytes().split(|&byte| byte == b' ').map(|word| word.len() + 1);
    let start: usize = lengths.by_ref().take(places.start).sum();
    start..start + lengths.take(places.len()).sum::<usize>() - 1
}

/// The bytes that a list of these numbers holds.
pub(crate) fn bytes<'a>(numbers: impl IntoIterator<Item = &'a BigUint>) -> usize {
    numbers.into_iter().map(|number| size_of::<BigUint>() + number.bits().div_ceil(64) as usize * 8).sum()
}

/// The rough cycles for a few sums or xors with a number.
pub(crate) fn effort(number: &BigUint) -> u64 {
    50 + number.bits() / 8
}

pub(crate) fn xor<'a>(numbers: impl IntoIterator<Item = &'a BigUint>) -> BigUint {
    numbers.into_iter().fold(BigUint::ZERO, |xor, number| xor ^ number)
}

/// The numbers below `end`, down to `least`.
pub(crate) fn below(end: &BigUint, least: BigUint) -> impl Iterator<Item = BigUint> + use<> {
    let lower = |number: &BigUint| number.checked_sub(&1u32.into());
    std::iter::successors(lower(end), lower).take_while(move |number| *number >= least)
}

/// The numbers above `start`, up to `most`.
pub(crate) fn above(start: &BigUint, most: BigUint) -> impl Iterator<Item = BigUint> + use<> {
    std::iter::successors(Some(start + 1u32), |number| Some(number + 1u32)).take_while(move |number| *number <= most)
}

/// How many moves `list` reports.
pub(crate) fn counted<M>(list: impl FnOnce(&mut Receiver<M>) -> Flow) -> Result<BigUint> {
    let mut count = 0u64;
    Halt::was_enough(list(&mut |_| {
        count += 1;
        Ok(())
    }))?;
    Ok(count.into())
}

/// Which heaps of a list have the size of another. It is worked out when a move first needs a name.
#[derive(Clone, Default)]
pub(crate) struct Twins(OnceLock<Box<[bool]>>);

impl Twins {
    /// The heap at `place`, counted from 1, if its size alone would not tell which it is.
    pub fn heap_of(&self, sizes: &[BigUint], place: usize) -> Option<usize> {
        let has_twin = self.0.get_or_init(|| {
            let repeated = repeated(sizes.iter());
            sizes.iter().map(|size| repeated.binary_search(&size).is_ok()).collect()
        });
        has_twin[place].then_some(place + 1)
    }
}
