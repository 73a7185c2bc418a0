//! Sets of values as bits: value v is bit v % 64 of word v / 64.

#[inline(always)]
pub(super) fn insert(set: &mut [u64], value: usize) {
    set[value / 64] |= 1 << (value % 64);
}

#[inline(always)]
pub(super) fn contains(set: &[u64], value: usize) -> bool {
    set.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1)
}

#[inline(always)]
pub(super) fn unite(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word |= other;
    }
}

/// The least value that is missing. It has no branches, since which word holds it is hard to predict.
#[inline(always)]
pub(super) fn mex(set: &[u64]) -> usize {
    set.iter().rev().fold(0, |above, word| {
        let ones = word.trailing_ones() as usize;
        ones + (above & (ones / 64).wrapping_neg())
    })
}

/// The words in a set that holds the xor of any values up to `largest`.
pub(super) fn words_for(largest: usize) -> usize {
    (largest / 64 + 1).next_power_of_two()
}

/// Xors each value in a one-word set with the low six bits of `value`.
#[inline(always)]
pub(super) fn xor_each(mut word: u64, value: usize) -> u64 {
    for step in [1, 2, 4, 8, 16, 32] {
        let low = u64::MAX / ((1 << step) + 1);
        let shift = value & step;
        word = (word & low) << shift | (word & !low) >> shift;
    }
    word
}
