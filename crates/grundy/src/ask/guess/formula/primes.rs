//! The arithmetic functions, on numbers of any size.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::Op;
use super::arithmetic::{Outcome, Stop, Value};
use crate::base::job::Work;

const LAST_TRIAL_DIVISOR: i64 = 1 << 10;
/// Enough to split off a prime of about 12 digits.
const MOST_RHO_STEPS: u64 = 1 << 22;
const MOST_DIVISORS: usize = 1_000_000;
const LAST_PRIME_COUNT: i64 = 1_000_000_000_000;
const MOST_BITS: u64 = 1 << 12;
/// Miller and Rabin's test with these bases is exact below 3·10^24, and no number is known to deceive it by chance.
const BASES: [u32; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

pub(super) fn is_prime(number: &Value, work: &mut Work) -> Outcome<bool> {
    if let Some(small) = number.small() {
        work.spend(300)?;
        return Ok(small > 1 && primal_check::miller_rabin(small as u64));
    }
    let Some(number) = number.big()?.to_biguint() else { return Ok(false) };
    if number.bits() > MOST_BITS {
        return Err(Stop::Limit("a number to factor passes the limit of 2^12 bits"));
    }
    let minus_one = &number - 1u32;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    for base in BASES {
        work.spend(number.bits().pow(2) * 8)?;
        let mut power = BigUint::from(base).modpow(&(&minus_one >> twos), &number);
        let mut passes = power.is_one();
        for _ in 0..twos {
            passes |= power == minus_one;
            power = &power * &power % &number;
        }
        if !passes {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The primes of a number, with repeats, rising.
pub(super) fn factors(number: &Value, work: &mut Work) -> Outcome<Vec<Value>> {
    if number.order(&Value::Small(1)).is_lt() {
        return Err(Stop::Undefined("the factors of a number below 1"));
    }
    let (mut rest, mut primes, mut trial) = (number.clone(), Vec::new(), 2);
    while trial < LAST_TRIAL_DIVISOR && rest.small().is_none_or(|rest| trial * trial <= rest) {
        work.spend(15 * rest.words())?;
        if Op::Remainder.on_two(&rest, &Value::Small(trial))?.is_true() {
            trial += 1 + trial % 2;
        } else {
            rest = Op::Divide.on_two(&rest, &Value::Small(trial))?;
            primes.push(Value::Small(trial));
        }
    }
    let mut unsplit = vec![rest];
    while let Some(part) = unsplit.pop() {
        if part == Value::Small(1) {
            continue;
        } else if part.small().is_some_and(|part| part < trial * trial) || is_prime(&part, work)? {
            primes.push(part);
        } else {
            let whole = part.big()?.into_parts().1;
            let divisor = some_divisor(&whole, work)?;
            unsplit.extend([(&whole / &divisor).into(), divisor.into()]);
        }
    }
    primes.sort_by(Value::order);
    Ok(primes)
}

/// A proper divisor of a composite number, by Pollard's rho method.
fn some_divisor(number: &BigUint, work: &mut Work) -> Outcome<BigUint> {
    let (mut increment, mut slow, mut fast) = (1u32, BigUint::from(2u32), BigUint::from(2u32));
    // The differences are multiplied up, since a gcd costs far more than a product.
    let (mut product, mut batch) = (BigUint::one(), 64);
    for step in 1..MOST_RHO_STEPS {
        work.spend(1000 + number.bits() * 4)?;
        let next = |x: &BigUint| (x * x + increment) % number;
        (slow, fast) = (next(&slow), next(&next(&fast)));
        product = product * (&slow + number - &fast) % number;
        if step % batch == 0 {
            let divisor = product.gcd(number);
            if divisor == *number {
                // Every prime came round in one batch, so start again in smaller ones.
                (increment, batch, product) = (increment + 1, (batch / 4).max(1), BigUint::one());
                fast.clone_from(&slow);
            } else if !divisor.is_one() {
                return Ok(divisor);
            }
        }
    }
    Err(Stop::Limit("a number is too hard to factor"))
}

/// How often each of a number's primes divides it.
pub(super) fn exponents(number: &Value, work: &mut Work) -> Outcome<Vec<Value>> {
    Ok(factors(number, work)?.chunk_by(|a, b| a == b).map(|equal| Value::Small(equal.len() as i64)).collect())
}

/// The positive divisors, rising. As in a rule, 0 has none.
pub(super) fn divisors(number: &Value, work: &mut Work) -> Outcome<Vec<Value>> {
    if !number.is_true() {
        return Ok(Vec::new());
    }
    let mut divisors = vec![Value::Small(1)];
    for equal in factors(&Op::Abs.on_one(number)?, work)?.chunk_by(|a, b| a == b) {
        let count = divisors.len() * equal.len();
        if divisors.len() + count > MOST_DIVISORS {
            return Err(Stop::Limit("a list passes the limit of 10^6 members"));
        }
        work.spend(100 * count as u64 * number.words())?;
        work.afford(16 * count as u64 * number.words())?;
        for place in 0..count {
            divisors.push(Op::Multiply.on_two(&divisors[place], &equal[0])?);
        }
    }
    divisors.sort_by(Value::order);
    Ok(divisors)
}

/// How many primes are at most `number`, by Legendre's sieve on the numbers `number / k`.
pub(super) fn prime_count(number: &Value, work: &mut Work) -> Outcome<i64> {
    let Some(number) = number.big()?.max(1.into()).to_i64().filter(|&number| number <= LAST_PRIME_COUNT) else {
        return Err(Stop::Limit("primes are counted only up to the limit of 10^12"));
    };
    let root = number.isqrt();
    work.afford(16 * root as u64)?;
    // How many of 2..=k, and of 2..=number/k, are not yet sieved out.
    let mut low = Vec::from_iter((0..=root).map(|k| k - 1));
    let mut high = Vec::from_iter((0..=root).map(|k| number / k.max(1) - 1));
    for prime in 2..=root {
        let smaller = low[prime as usize - 1];
        if low[prime as usize] == smaller {
            continue;
        }
        let last = root.min(number / (prime * prime));
        work.spend(40 * last as u64)?;
        for k in 1..=last {
            let multiple = k * prime;
            let left = if multiple <= root { high[multiple as usize] } else { low[(number / multiple) as usize] };
            high[k as usize] -= left - smaller;
        }
        for k in (prime * prime..=root).rev() {
            low[k as usize] -= low[(k / prime) as usize] - smaller;
        }
    }
    Ok(high[1])
}
