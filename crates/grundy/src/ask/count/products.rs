//! Sums, over all positions, the product of their heaps' signs.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use super::Counting;
use crate::base::error::Result;
use crate::base::job::Work;

pub(super) struct Products {
    heaps: BigInt,
    /// How many sizes a heap may have, negated where unordered heaps may repeat.
    sizes: BigInt,
    modulus: Option<BigInt>,
    method: Method,
}

enum Method {
    /// Ordered heaps that may repeat.
    Power,
    /// `coefficient`, divided by this: K! for unordered heaps. Under a modulus it is the inverse, to multiply by.
    Recurrence(BigInt),
    /// Unordered heaps, where K! has no inverse.
    Binomials(Factorials),
}

impl Products {
    pub fn new(counting: &Counting, sizes: &BigInt, modulus: Option<BigInt>, work: &mut Work) -> Result<Self> {
        let orders = counting.heaps.to_u64().filter(|_| counting.unordered).unwrap_or(0);
        let mut factorial = BigInt::one();
        for factor in 2..=orders {
            work.spend(200 + factorial.bits() / 16)?;
            factorial = modulus.iter().fold(factorial * factor, |product, modulus| product % modulus);
        }
        let method = match &modulus {
            _ if !counting.unordered && !counting.distinct => Method::Power,
            None => Method::Recurrence(factorial),
            Some(modulus) => match factorial.modinv(modulus) {
                Some(inverse) => Method::Recurrence(inverse),
                None => Method::Binomials(Factorials::new(orders, modulus, work)?),
            },
        };
        let sizes = if counting.distinct { sizes.clone() } else { -sizes };
        Ok(Self { heaps: counting.heaps.clone().into(), sizes, modulus, method })
    }

    /// The sum, when the signs of the sizes that a heap may have add up to `signs`.
    pub fn sum(&self, signs: &BigInt, work: &mut Work) -> Result<BigInt> {
        let (Self { heaps, sizes, .. }, steps) = (self, self.heaps.to_u64().unwrap_or(1));
        match (&self.method, &self.modulus) {
            (Method::Power, None) => {
                work.spend(1000 + signs.bits().saturating_mul(steps)).map(|()| Pow::pow(signs, heaps.magnitude()))
            }
            (Method::Power, Some(modulus)) => {
                work.spend(1000 + modulus.bits() * heaps.bits()).map(|()| signs.modpow(heaps, modulus))
            }
            (Method::Recurrence(inverse), Some(modulus)) if modulus.bits() < 62 => {
                let [sizes, signs, modulus] =
                    [sizes % modulus, signs % modulus, modulus.clone()].map(|small| small.to_i128().unwrap_or(1));
                Ok(inverse * coefficient(steps, sizes, signs, Some(&modulus), |_| work.spend(100))?)
            }
            (Method::Recurrence(factor), modulus) => {
                let multiple = coefficient(steps, sizes.clone(), signs.clone(), modulus.as_ref(), |last| {
                    work.spend(500 + last.bits() / 4)
                })?;
                Ok(if modulus.is_some() { multiple * factor } else { multiple / factor })
            }
            (Method::Binomials(factorials), _) => {
                let (pluses, minuses) = (
                    factorials.binomials((sizes + signs) / 2, work)?,
                    factorials.binomials((sizes - signs) / 2, work)?,
                );
                let terms = minuses.iter().zip(pluses.iter().rev()).map(|(minus, plus)| minus * plus);
                Ok(terms.zip([1, -1].into_iter().cycle()).map(|(term, sign)| term * sign).sum())
            }
        }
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

/// Division by factorials modulo any number. The primes that they share with it are counted apart, and what is left
/// has an inverse.
struct Factorials {
    modulus: BigInt,
    primes: Vec<u64>,
    /// For each j, the inverse of j! without those primes.
    inverses: Vec<BigInt>,
}

impl Factorials {
    fn new(last: u64, modulus: &BigInt, work: &mut Work) -> Result<Self> {
        work.afford((last + 1).saturating_mul(3 * (64 + modulus.bits() / 8)))?;
        let (mut primes, mut rest) = (Vec::new(), modulus.clone());
        for factor in 2..=last {
            work.spend(100)?;
            primes.extend((remove(&mut rest, factor) > 0).then_some(factor));
        }
        let unit = |number: u64| {
            let mut unit = BigInt::from(number);
            primes.iter().for_each(|&prime| _ = remove(&mut unit, prime));
            unit
        };
        let product = (1..=last)
            .try_fold(BigInt::one(), |product, number| work.spend(500).map(|()| product * unit(number) % modulus))?;
        let mut inverses = vec![product.modinv(modulus).unwrap_or_default()];
        for number in (1..=last).rev() {
            work.spend(500)?;
            inverses.push(&inverses[inverses.len() - 1] * unit(number) % modulus);
        }
        inverses.reverse();
        Ok(Self { modulus: modulus.clone(), primes, inverses })
    }

    /// The coefficients of (1+x)^top, up to x^last. `top` may be negative.
    fn binomials(&self, top: BigInt, work: &mut Work) -> Result<Vec<BigInt>> {
        let (mut unit, mut exponents, mut binomials) = (BigInt::one(), vec![0; self.primes.len()], vec![BigInt::one()]);
        for (count, inverse) in (0u64..).zip(&self.inverses).skip(1) {
            work.spend(1000 * (1 + self.primes.len() as u64))?;
            let (mut factor, mut divisor) = (&top + 1u32 - count, BigInt::from(count));
            let mut shared = BigInt::one();
            for (exponent, &prime) in exponents.iter_mut().zip(&self.primes).filter(|_| !unit.is_zero()) {
                *exponent = (*exponent + remove(&mut factor, prime)).saturating_sub(remove(&mut divisor, prime));
                shared *= BigInt::from(prime).pow(*exponent);
            }
            unit = unit * factor % &self.modulus;
            binomials.push(&unit * inverse * shared % &self.modulus);
        }
        Ok(binomials)
    }
}

/// Divides out a factor as often as it goes, and says how often. 0 stays as it is.
fn remove(number: &mut BigInt, factor: u64) -> u32 {
    let mut times = 0;
    while !number.is_zero() && (number.magnitude() % factor).is_zero() {
        *number /= factor;
        times += 1;
    }
    times
}
