//! Zeckendorf's theorem: every number is, in just one way, a sum of Fibonacci numbers no two of which are neighbours.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::base::error::Flow;
use crate::base::job::Work;

/// Two Fibonacci numbers side by side, the first of which is above `heap`, and the second the one before it.
fn fibonacci_above(heap: &BigUint) -> (BigUint, BigUint) {
    // Each is about 2^0.694 times the last. F(2k) = F(k)(2F(k+1) - F(k)), and F(2k+1) = F(k)^2 + F(k+1)^2.
    let index = heap.bits() * 1441 / 1000 + 3;
    let (mut this, mut next) = (BigUint::ZERO, BigUint::one());
    for bit in (0..=index.ilog2()).rev() {
        (this, next) = (&this * (&next * 2u32 - &this), &this * &this + &next * &next);
        if index >> bit & 1 == 1 {
            this += &next;
            std::mem::swap(&mut this, &mut next);
        }
    }
    (next, this)
}

/// Reports the terms of that sum, largest first. Each comes with the sum of those after it.
pub(super) fn terms(heap: &BigUint, work: &mut Work, mut each: impl FnMut(&BigUint, &BigUint) -> Flow) -> Flow {
    work.spend(100 * heap.bits())?;
    let ((mut term, mut before), mut rest) = (fibonacci_above(heap), heap.clone());
    while !rest.is_zero() {
        work.spend(20 + term.bits() / 16)?;
        if term <= rest {
            rest -= &term;
            each(&term, &rest)?;
        }
        term -= &before;
        std::mem::swap(&mut term, &mut before);
    }
    Ok(())
}
