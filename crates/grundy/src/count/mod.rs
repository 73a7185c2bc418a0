//! Counts losing positions without listing them.
//!
//! Give each value v the sign (-1)^popcount(v & mask). A position loses when its values xor to 0, which is when the
//! product of its signs is 1 under every mask. Under the other xors those products cancel. So the losing positions
//! are the mean, over all masks, of the sum of the products, and that sum depends only on the sum of the signs.

mod spectrum;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use self::spectrum::Spectrum;
use crate::error::{Error, ErrorKind, Result};
use crate::job::Work;
use crate::{Ground, Rule, Solver};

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
    let modulus = counting.modulus.clone().map(BigInt::from);
    let mut divisor = Divisor { exact: BigInt::one(), invertible: BigInt::one(), modulus: modulus.as_ref() };
    let orders = counting.heaps.to_u64().filter(|_| counting.unordered).unwrap_or(0);
    (2..=orders).try_for_each(|factor| divisor.multiply(factor, work))?;
    let all = divisor.divide(signed_sum(counting, sizes, sizes, divisor.working().as_ref(), work)?);
    (0..spectrum.bits).try_for_each(|_| divisor.multiply(2, work))?;
    let (working, mut sum) = (divisor.working(), BigInt::ZERO);
    work.progress = crate::Progress::default();
    for (signs, masks) in &spectrum.masks_by_sum {
        sum += signed_sum(counting, sizes, signs, working.as_ref(), work)? * masks;
    }
    Ok((divisor.divide(sum), all))
}

/// A number to divide by. Modulo M, the part that shares primes with M must be divided exactly, so the work is done
/// modulo M times that part. The rest has an inverse.
struct Divisor<'a> {
    exact: BigInt,
    invertible: BigInt,
    modulus: Option<&'a BigInt>,
}

impl Divisor<'_> {
    fn multiply(&mut self, mut factor: u64, work: &mut Work) -> Result<()> {
        work.spend(300 + self.exact.bits() / 16)?;
        let Some(modulus) = self.modulus else {
            self.exact *= factor;
            return Ok(());
        };
        let mut shared = (modulus % factor).to_u64().unwrap_or(0).gcd(&factor);
        while shared > 1 {
            self.exact *= shared;
            factor /= shared;
            shared = shared.gcd(&factor);
        }
        self.invertible = &self.invertible * factor % modulus;
        Ok(())
    }

    fn working(&self) -> Option<BigInt> {
        self.modulus.map(|modulus| modulus * &self.exact)
    }

    fn divide(&self, multiple: BigInt) -> BigUint {
        let quotient = multiple / &self.exact;
        let reduced =
            |modulus: &BigInt| (&quotient * self.invertible.modinv(modulus).unwrap_or_default()).mod_floor(modulus);
        self.modulus.map_or_else(|| quotient.clone(), reduced).into_parts().1
    }
}

/// The sum over all positions of the product of their signs, when the `sizes` heaps have signs that sum to `signs`.
/// For unordered heaps it is K! times that.
fn signed_sum(
    counting: &Counting,
    sizes: &BigInt,
    signs: &BigInt,
    modulus: Option<&BigInt>,
    work: &mut Work,
) -> Result<BigInt> {
    let heaps = &counting.heaps;
    if !counting.unordered && !counting.distinct {
        let words = modulus
            .map_or(signs.bits().saturating_mul(heaps.to_u64().unwrap_or(1)), |modulus| modulus.bits() * heaps.bits())
            / 64;
        work.spend(1000 + 200 * words)?;
        return Ok(match modulus {
            Some(modulus) => signs.modpow(&heaps.clone().into(), modulus),
            None => num_traits::Pow::pow(signs, heaps),
        });
    }
    let (steps, sizes) = (heaps.to_u64().unwrap_or(MOST_STEPS), if counting.distinct { sizes.clone() } else { -sizes });
    match modulus.and_then(|modulus| modulus.to_i128().filter(|&small| small < 1 << 62).zip(Some(modulus))) {
        Some((small, modulus)) => {
            let [sizes, signs] = [&sizes, signs].map(|number| (number % modulus).to_i128().unwrap_or(0));
            coefficient(steps, sizes, signs, Some(&small), |_| work.spend(100)).map(BigInt::from)
        }
        None => coefficient(steps, sizes, signs.clone(), modulus, |last| work.spend(500 + last.bits() / 4)),
    }
}

/// K! times the coefficient of x^K in (1+x)^a (1-x)^b, where a + b = `sizes` and a - b = `signs`. That counts distinct
/// heaps. With the sizes negated it is (1-x)^-a (1+x)^-b, which lets heaps repeat. The recurrence comes from
/// (1 - x^2) f' = (signs - sizes x) f, and has no division.
fn coefficient<T: Integer + Signed + Clone + From<u64>>(
    steps: u64,
    sizes: T,
    signs: T,
    modulus: Option<&T>,
    mut spend: impl FnMut(&T) -> Result<()>,
) -> Result<T> {
    let reduced = |number: T| match modulus {
        Some(modulus) => number % modulus.clone(),
        None => number,
    };
    let (mut before, mut last) = (T::zero(), T::one());
    for step in 0..steps {
        spend(&last)?;
        let weight = reduced(T::from(step) * (sizes.clone() + T::one() - T::from(step)));
        let next = reduced(signs.clone() * last.clone() - weight * before);
        before = std::mem::replace(&mut last, next);
    }
    Ok(last)
}
