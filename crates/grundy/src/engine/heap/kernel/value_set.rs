//! What the kernels need of sets of values, beyond `base::bits`.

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
