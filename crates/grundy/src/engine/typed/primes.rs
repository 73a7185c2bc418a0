//! Primes and divisors.

use num_integer::Integer;

/// Numbers below this are factored by a table, which then takes 32 MiB.
const TABLED: usize = 1 << 24;

#[derive(Default)]
pub(super) struct Primes {
    /// Every prime below `sieved`.
    list: Vec<u32>,
    sieved: usize,
    /// A prime factor of each composite number, and 0 for a prime.
    factors: Vec<u16>,
    /// How many numbers past the table were factored. A few large ones do not pay for a table.
    missed: usize,
}

impl Primes {
    pub fn bytes(&self) -> u64 {
        (4 * self.list.len() + 2 * self.factors.len()) as u64
    }

    /// `most` is below 2^30.
    pub fn up_to(&mut self, most: usize) -> &[u32] {
        if most >= self.sieved {
            self.sieved = (most + 1).max(self.sieved + self.sieved / 2);
            let mut composite = vec![false; self.sieved / 2];
            for odd in (3..=self.sieved.isqrt()).step_by(2) {
                if !composite[odd / 2] {
                    composite.iter_mut().skip(odd * odd / 2).step_by(odd).for_each(|cell| *cell = true);
                }
            }
            let odd = (1..composite.len()).filter(|&half| !composite[half]).map(|half| 2 * half as u32 + 1);
            self.list = std::iter::once(2).chain(odd).collect();
        }
        &self.list[..self.list.partition_point(|&prime| prime as usize <= most)]
    }

    /// Appends the positive divisors of `number`, in no order. 0 has none.
    pub fn divisors(&mut self, mut number: u64, divisors: &mut Vec<u64>) {
        let start = divisors.len();
        divisors.extend((number > 0).then_some(1));
        self.expect(number);
        while number > 1 {
            let (prime, count) = (self.prime_factor(number), divisors.len() - start);
            while number.is_multiple_of(prime) {
                number /= prime;
                (0..count).for_each(|_| divisors.push(divisors[divisors.len() - count] * prime));
            }
        }
    }

    /// Appends the prime factors of a positive number, with repeats, in rising order.
    pub fn factors(&mut self, mut number: u64, factors: &mut Vec<i64>) {
        let start = factors.len();
        self.expect(number);
        while number > 1 {
            let prime = self.prime_factor(number);
            factors.push(prime as i64);
            number /= prime;
        }
        factors[start..].sort_unstable();
    }

    /// Extends the table to a number that is about to be factored, once that pays.
    fn expect(&mut self, number: u64) {
        if number >= self.factors.len() as u64 && number < TABLED as u64 {
            self.missed += 1;
            if self.missed as u64 > number / 256 {
                self.tabulate((2 * number as usize + 2).min(TABLED));
            }
        }
    }

    fn tabulate(&mut self, len: usize) {
        (self.factors, self.missed) = (vec![0; len], 0);
        for prime in 2..=len.isqrt() {
            if self.factors[prime] == 0 {
                self.factors.iter_mut().skip(prime * prime).step_by(prime).for_each(|factor| *factor = prime as u16);
            }
        }
    }

    fn prime_factor(&self, mut number: u64) -> u64 {
        match usize::try_from(number).ok().and_then(|number| self.factors.get(number)) {
            Some(0) => return number,
            Some(&factor) => return factor.into(),
            None => {}
        }
        if let Some(small) = (2..64).find(|&small| number.is_multiple_of(small)) {
            return small;
        }
        while !primal_check::miller_rabin(number) {
            number = proper_factor(number);
        }
        number
    }
}

/// Pollard's rho method, for an odd composite number.
fn proper_factor(number: u64) -> u64 {
    let attempts = (1..).map(|shift| {
        let next = |x: u64| ((u128::from(x) * u128::from(x) + shift) % u128::from(number)) as u64;
        let (mut slow, mut fast) = (2u64, next(2));
        while slow.abs_diff(fast).gcd(&number) == 1 {
            (slow, fast) = (next(slow), next(next(fast)));
        }
        slow.abs_diff(fast).gcd(&number)
    });
    attempts.into_iter().find(|&factor| factor < number).unwrap_or(number)
}
