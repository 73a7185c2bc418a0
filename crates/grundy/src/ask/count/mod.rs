//! Counts losing positions without listing them.
//!
//! Give each value v the sign (-1)^popcount(v & mask). A position loses when its values xor to 0, which is when the
//! product of its signs is 1 under every mask. Under the other xors those products cancel. So the losing positions
//! are the mean, over all masks, of the sum of the products, and that sum depends only on the sum of the signs.

mod products;
mod spectrum;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use self::products::Products;
use self::spectrum::Spectrum;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::job::Work;
use crate::{Ground, Progress, Rule, Solver};

/// Of an exact count, which is about a million digits.
const MOST_BITS: u64 = 3_400_000;
/// Unordered or distinct heaps take a step each.
const MOST_STEPS: u64 = 1_000_000_000;

/// Which positions to count.
///
/// ```
/// use grundy::{Counting, Solver};
///
/// let counting = Counting::new(3u32, 0u32..=29).unordered();
/// assert_eq!(Solver::default().count(&"take squares".parse()?, &counting)?.losing, 1160u32.into());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Counting {
    heaps: BigUint,
    least: BigUint,
    most: BigUint,
    unordered: bool,
    distinct: bool,
    modulus: Option<BigUint>,
}

impl Counting {
    /// Ordered lists of so many `heaps`, each in `range`. For a rule on tuples, the range bounds each coordinate.
    pub fn new(heaps: impl Into<BigUint>, range: RangeInclusive<impl Into<BigUint>>) -> Self {
        let (least, most) = range.into_inner();
        Self {
            heaps: heaps.into(),
            least: least.into(),
            most: most.into(),
            unordered: false,
            distinct: false,
            modulus: None,
        }
    }

    /// Lists that differ only in their order count as one.
    #[must_use]
    pub fn unordered(self) -> Self {
        Self { unordered: true, ..self }
    }

    /// No two heaps are the same.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    /// Gives the counts modulo any positive number.
    #[must_use]
    pub fn modulo(self, modulus: impl Into<BigUint>) -> Self {
        Self { modulus: Some(modulus.into()), ..self }
    }
}

/// How many positions lose and win for the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The P-positions.
    pub losing: BigUint,
    /// The N-positions.
    pub winning: BigUint,
    /// Where the values came from.
    pub ground: Ground,
}

impl Solver {
    /// Counts positions without listing them. With a formula or a proved period, the range may have any size.
    pub fn count(&mut self, rule: &Rule, counting: &Counting) -> Result<Count> {
        let Counting { heaps, least, most, modulus, .. } = counting;
        rule.recipe()?;
        if least > most {
            return Err(Error::illegal("the range is empty").with_hint("give its least number first"));
        } else if modulus.as_ref().is_some_and(Zero::is_zero) {
            return Err(Error::illegal("the modulus must be at least 1"));
        }
        let sizes = BigInt::from(most + 1u32 - least).pow(rule.variables().len() as u32);
        if counting.distinct && *heaps > *sizes.magnitude() {
            return Ok(Count { losing: BigUint::ZERO, winning: BigUint::ZERO, ground: Ground::Formula });
        }
        check_size(counting, &sizes)?;
        let (spectrum, ground) = Spectrum::of_range(self, rule, least, most)?;
        let (losing, all) = total(counting, &sizes, &spectrum, &mut self.engines.work)?;
        let winning = modulus.as_ref().map_or_else(|| &all - &losing, |modulus| (&all + modulus - &losing) % modulus);
        Ok(Count { losing, winning, ground })
    }
}

fn check_size(counting: &Counting, sizes: &BigInt) -> Result<()> {
    let Counting { heaps, unordered, distinct, modulus, .. } = counting;
    if (*unordered || *distinct) && *heaps > MOST_STEPS.into() {
        return Err(Error::new(ErrorKind::Size, "there may be at most 10^9 unordered or distinct heaps"));
    }
    // Unordered heaps are counted through ordered ones.
    let each = if *unordered && !distinct { sizes.magnitude() + heaps } else { sizes.magnitude() - 1u32 }.bits();
    if modulus.is_none() && heaps * each > MOST_BITS.into() {
        let error = Error::new(ErrorKind::Size, "an exact count may need numbers of at most about a million digits");
        return Err(error.with_hint("ask for it modulo some number"));
    }
    Ok(())
}

/// The losing positions, and all of them.
fn total(counting: &Counting, sizes: &BigInt, spectrum: &Spectrum, work: &mut Work) -> Result<(BigUint, BigUint)> {
    let (modulus, masks) = (counting.modulus.clone().map(BigInt::from), BigInt::one() << spectrum.bits);
    // Modulo an odd number the masks have an inverse. Modulo an even one, the sum needs that many more bits.
    let inverse = modulus.as_ref().and_then(|modulus| masks.modinv(modulus));
    let working = modulus.as_ref().map(|modulus| if inverse.is_some() { modulus.clone() } else { modulus * &masks });
    work.progress = Progress::default();
    let products = Products::new(counting, sizes, working, work)?;
    let mut sum = BigInt::ZERO;
    for (signs, count) in &spectrum.masks_by_sum {
        sum += products.sum(signs, work)? * count;
    }
    let losing = inverse.map_or_else(|| &sum / masks, |inverse| &sum * inverse);
    let reduced = |count: BigInt| modulus.iter().fold(count, |count, modulus| count.mod_floor(modulus)).into_parts().1;
    Ok((reduced(losing), reduced(products.sum(sizes, work)?)))
}
