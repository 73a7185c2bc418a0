//! The pairs of heaps that a move in Rims can leave with a given value.
//!
//! If a xor b = t, then a + b = t + 2s, where s holds the bits that a and b share. So a pair is any s that has no bit
//! of t and is small enough, with any way to deal the bits of t between the two heaps.

use num_bigint::BigUint;
use num_traits::{CheckedSub, One, Zero};

use crate::base::error::Flow;

/// The most that the shared bits may come to, if the heap can reach this value at all.
fn most_shared(heap: &BigUint, value: &BigUint) -> Option<BigUint> {
    heap.checked_sub(&(value + 1u32)).map(|spare| spare >> 1)
}

/// Reports each pair with this value and fewer tokens than `heap`, with the smaller heap first. The first pair is the
/// move of Nim, whose smaller heap is empty.
pub(super) fn each(heap: &BigUint, value: &BigUint, found: &mut dyn FnMut([BigUint; 2]) -> Flow) -> Flow {
    let Some(most) = most_shared(heap, value) else { return Ok(()) };
    // The highest bit of the value goes to the larger heap.
    let mut free = value.clone();
    free.set_bit(value.bits().saturating_sub(1), false);
    let mut shared = BigUint::ZERO;
    while shared <= most {
        let mut dealt = BigUint::ZERO;
        loop {
            found([&shared | &dealt, &shared | (value ^ &dealt)])?;
            if dealt == free {
                break;
            }
            // The next subset of the free bits, in rising order.
            dealt = &free ^ (((&free ^ &dealt) - 1u32) & &free);
        }
        // Adding 1 carries straight through the bits of the value.
        shared = (((shared | value) + 1u32) | value) ^ value;
    }
    Ok(())
}

/// How many pairs `each` reports.
pub(super) fn count(heap: &BigUint, value: &BigUint) -> BigUint {
    let Some(most) = most_shared(heap, value) else { return BigUint::ZERO };
    // The largest s is `most` without its highest bit of the value, and with every free bit below that one. Closing
    // up the places of the value's bits gives its rank.
    let clash = (&most & value).bits();
    let mut rank = BigUint::ZERO;
    for (place, bit) in (0..most.bits()).filter(|&bit| !value.bit(bit)).enumerate() {
        if bit < clash || most.bit(bit) {
            rank.set_bit(place as u64, true);
        }
    }
    (rank + BigUint::one()) << if value.is_zero() { 0 } else { value.count_ones() - 1 }
}
