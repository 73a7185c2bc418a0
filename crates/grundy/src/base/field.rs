//! Nimbers as a field.
//!
//! For F = 2^(2^k), the nimbers below F are a field, and F × F = F + F/2. So a nimber below F² is aF + b, and each
//! operation is a few on its halves.

use std::ops::Mul;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use crate::base::nimber::Nimber;

/// The product in 64 bits, for factors below 2^`bits`.
fn small_product(x: u64, y: u64, bits: u32) -> u64 {
    if x <= 1 || y <= 1 {
        return x * y;
    }
    let (half, low) = (bits / 2, u64::MAX >> (64 - bits / 2));
    let ((a, b), (c, d)) = ((x >> half, x & low), (y >> half, y & low));
    let (ac, bd) = (small_product(a, c, half), small_product(b, d, half));
    (small_product(a ^ b, c ^ d, half) ^ bd) << half | bd ^ small_product(ac, 1 << (half - 1), half)
}

pub(crate) fn product_of_words(x: u64, y: u64) -> u64 {
    small_product(x, y, (64 - (x | y).leading_zeros()).next_power_of_two())
}

/// The inverse of a word other than 0. It goes as `inverse` does, without numbers of any size.
pub(crate) fn inverse_of_word(x: u64) -> u64 {
    if x <= 1 {
        return x;
    }
    let half = half_of((64 - x.leading_zeros()).into());
    let (a, b) = (x >> half, x & ((1 << half) - 1));
    let norm = product_of_words(b, a ^ b) ^ product_of_words(product_of_words(a, a), 1 << (half - 1));
    let scale = inverse_of_word(norm);
    product_of_words(a, scale) << half | product_of_words(a ^ b, scale)
}

/// The bits in each half of the least field that holds `bits` of them.
fn half_of(bits: u64) -> u64 {
    bits.next_power_of_two() / 2
}

fn halves(x: &BigUint, half: u64) -> (BigUint, BigUint) {
    (x >> half, x & ((BigUint::one() << half) - 1u32))
}

/// x × F/2, where F = 2^`half`.
fn folded(x: &BigUint, half: u64) -> BigUint {
    product(x, &(BigUint::one() << (half - 1)))
}

fn product(x: &BigUint, y: &BigUint) -> BigUint {
    if let Some((x, y)) = x.to_u64().zip(y.to_u64()) {
        return product_of_words(x, y).into();
    } else if x.is_zero() || y.is_zero() {
        return BigUint::ZERO;
    }
    let half = half_of(x.bits().max(y.bits()));
    let ((a, b), (c, d)) = (halves(x, half), halves(y, half));
    let bd = product(&b, &d);
    (product(&(&a ^ &b), &(&c ^ &d)) ^ &bd) << half | bd ^ folded(&product(&a, &c), half)
}

/// aF + b times its conjugate, aF + a + b, is in the smaller field.
fn inverse(x: &BigUint) -> BigUint {
    if let Some(word) = x.to_u64() {
        return inverse_of_word(word).into();
    }
    let half = half_of(x.bits());
    let (a, b) = halves(x, half);
    let scale = inverse(&(product(&b, &(&a ^ &b)) ^ folded(&product(&a, &a), half)));
    product(&a, &scale) << half | product(&(a ^ b), &scale)
}

/// (aF + b)² = a²F + a²F/2 + b².
fn sqrt(x: &BigUint) -> BigUint {
    if x.bits() <= 1 {
        return x.clone();
    }
    let half = half_of(x.bits());
    let (high, low) = halves(x, half);
    sqrt(&high) << half | sqrt(&(low ^ folded(&high, half)))
}

impl Nimber {
    /// The nimber whose product with this one is 1. Zero has none.
    ///
    /// ```
    /// use grundy::Nimber;
    ///
    /// assert_eq!(Nimber::from(2) * Nimber::from(3), Nimber::from(1));
    /// assert_eq!(Nimber::from(4).inverse(), Some(Nimber::from(15)));
    /// assert_eq!(Nimber::from(6).sqrt(), Nimber::from(4));
    /// ```
    pub fn inverse(&self) -> Option<Self> {
        (!self.is_zero()).then(|| Self(inverse(&self.0)))
    }

    /// The only nimber whose square is this one.
    #[must_use]
    pub fn sqrt(&self) -> Self {
        Self(sqrt(&self.0))
    }
}

/// Nim multiplication. With xor as their sum, nimbers are a field.
impl Mul for &Nimber {
    type Output = Nimber;

    fn mul(self, other: &Nimber) -> Nimber {
        Nimber(product(&self.0, &other.0))
    }
}

impl Mul for Nimber {
    type Output = Nimber;

    fn mul(self, other: Nimber) -> Nimber {
        &self * &other
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::heap::naive::seeded;

    #[test]
    fn small_products_follow_the_definition() {
        let mut table = [[0; 40]; 40];
        for (x, y) in (0..40).flat_map(|x| (0..40).map(move |y| (x, y))) {
            let options =
                (0..x).flat_map(|a| (0..y).map(move |b| (a, b))).map(|(a, b)| table[a][y] ^ table[x][b] ^ table[a][b]);
            table[x][y] = crate::base::nimber::mex(options.collect::<Vec<u64>>()).to_u64().unwrap();
            assert_eq!(Nimber::from(x as u64) * Nimber::from(y as u64), table[x][y].into());
        }
    }

    #[test]
    fn a_fermat_power_squares_to_three_halves_of_itself() {
        for bits in (0..11).map(|power| 1u32 << power) {
            let fermat = Nimber(BigUint::one() << bits);
            assert_eq!((&fermat * &fermat).0, &fermat.0 * 3u32 / 2u32);
            let below = Nimber(&fermat.0 - 1u32);
            assert_eq!((&fermat * &below).0, &fermat.0 * &below.0);
        }
    }

    fn nimber() -> impl Strategy<Value = Nimber> {
        prop::collection::vec(any::<u8>(), 0..45).prop_map(|bytes| Nimber(BigUint::from_bytes_le(&bytes)))
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn the_laws_of_a_field_hold(x in nimber(), y in nimber(), z in nimber()) {
            prop_assert_eq!(&(&x * &y) * &z, &x * &(&z * &y));
            prop_assert_eq!(&x * &(&y ^ &z), (&x * &y) ^ (&x * &z));
            prop_assert_eq!(x.inverse().map(|inverse| &inverse * &x), (!x.is_zero()).then(|| 1.into()));
            prop_assert_eq!(x.sqrt() * x.sqrt(), x);
        }
    }
}
