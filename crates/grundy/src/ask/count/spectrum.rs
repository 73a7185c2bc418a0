//! The Walsh-Hadamard transform of the values in a range, as the sums of signs that occur and how often.

use std::collections::{BTreeMap, HashMap};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::ask::region::Region;
use crate::ask::solver::Solver;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::ground::Ground;
use crate::base::job::{Patience, Work};
use crate::engine::heap::{KnownValues, ProvedLaw, Run};
use crate::model::rule::Rule;

/// Values without a formula are tallied one by one.
const MOST_VALUES: u64 = 1 << 28;

pub(super) struct Spectrum {
    /// The masks are those of this many bits.
    pub bits: u64,
    pub masks_by_sum: BTreeMap<BigInt, BigInt>,
}

/// A histogram, as weights on the values below some ends.
type Steps = BTreeMap<BigUint, BigInt>;

impl Spectrum {
    pub fn of_range(solver: &mut Solver, rule: &Rule, least: &BigUint, most: &BigUint) -> Result<(Self, Ground)> {
        if rule.variables().len() > 1 {
            let [least, most] = [least, most].map(|end| end.to_u64().unwrap_or(u64::MAX));
            solver.engines.work.begin(Patience::Endless);
            let (spectrum, ground, _) = Self::of_region(solver, rule, &Region::new(rule, least..=most))?;
            return Ok((spectrum, ground));
        }
        solver.begin();
        let known_values = solver.reach(rule, most.clone())?;
        let (end, work) = (most + 1u32, &mut solver.engines.work);
        let mut steps = Steps::new();
        let spectrum =
            if by_formula(&known_values, &end, 1, &mut steps) && by_formula(&known_values, least, -1, &mut steps) {
                Self::of_steps(steps, work)?
            } else if end.bits() < 63 {
                Self::of_counts(tally(&known_values, least, &end, |count| count.to_i64().unwrap_or(0), work)?, work)?
            } else {
                Self::of_counts(tally(&known_values, least, &end, BigInt::from, work)?, work)?
            };
        Ok((spectrum, known_values.ground(most)))
    }

    /// Visits each position, within a question that has begun. Also returns how many there were.
    pub fn of_region(solver: &mut Solver, rule: &Rule, region: &Region) -> Result<(Self, Ground, u64)> {
        let (mut counts, mut positions) = (Vec::new(), 0);
        let ground = solver.each_value(rule, region, &mut |_, value, work| {
            if value >= counts.len() as u64 {
                afford_values::<i64>(Some(value), work)?;
            }
            add(&mut counts, value, 1i64);
            positions += 1;
            Ok(())
        })?;
        Ok((Self::of_counts(counts, &mut solver.engines.work)?, ground, positions))
    }

    pub fn of_counts<T: Signed + Clone + Ord + Into<BigInt>>(mut counts: Vec<T>, work: &mut Work) -> Result<Self> {
        counts.resize(counts.len().next_power_of_two(), T::zero());
        let bits = counts.len().ilog2();
        for half in (0..bits).map(|bit| 1 << bit) {
            work.spend((counts.len() * size_of::<T>()) as u64)?;
            for block in counts.chunks_exact_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (a.clone() + b.clone(), a.clone() - b.clone()));
            }
        }
        counts.sort_unstable();
        let runs = counts.chunk_by(|a, b| a == b).map(|equal| (equal[0].clone().into(), equal.len().into()));
        Ok(Self { bits: bits.into(), masks_by_sum: runs.collect() })
    }

    /// Under a mask whose lowest bit is t, the signs of the values below an end cancel in blocks of 2^(t+1). What is
    /// left is a triangle wave in the end's low bits, with a sign from the mask's higher bits. So masks are counted by
    /// t and by the signs that they give the few ends.
    fn of_steps(mut steps: Steps, work: &mut Work) -> Result<Self> {
        steps.retain(|_, weight| !weight.is_zero());
        let bits = steps.keys().map(BigUint::bits).max().unwrap_or(0);
        let mut masks_by_sum = BTreeMap::from([(
            steps.iter().map(|(end, weight)| weight * BigInt::from(end.clone())).sum(),
            BigInt::one(),
        )]);
        let mut masks_by_signs = HashMap::from([(0u32, BigInt::one())]);
        for bit in (0..bits).rev() {
            work.spend(masks_by_signs.len() as u64 * (2000 + bits))?;
            work.afford(masks_by_sum.len() as u64 * (100 + bits / 2))?;
            let block = BigUint::from(2u32) << bit;
            let wave = |end: &BigUint| BigInt::from(if end.bit(bit) { &block - end % &block } else { end % &block });
            let terms: Vec<BigInt> = steps.iter().map(|(end, weight)| weight * wave(end)).collect();
            let flips = steps.keys().zip(0..).map(|(end, place)| u32::from(end.bit(bit)) << place).sum::<u32>();
            for (signs, masks) in masks_by_signs.clone() {
                let sum = terms
                    .iter()
                    .zip(0..)
                    .map(|(term, place)| if signs >> place & 1 == 1 { -term } else { term.clone() })
                    .sum();
                *masks_by_sum.entry(sum).or_default() += &masks;
                *masks_by_signs.entry(signs ^ flips).or_default() += masks;
            }
        }
        Ok(Self { bits, masks_by_sum })
    }
}

/// Adds `sign` times the histogram of the heaps below `end`, if a formula gives it.
fn by_formula(known_values: &KnownValues, end: &BigUint, sign: i32, steps: &mut Steps) -> bool {
    let mut step = |below: BigUint, weight: BigInt| *steps.entry(below).or_default() += weight * sign;
    match &known_values.law {
        // Only 4k + 3 and 4k + 4 trade values, so only an end between them matters.
        Some(ProvedLaw::Lasker) if !end.is_zero() && end.is_multiple_of(&4u32.into()) => {
            [(end - 1u32, 1), (end.clone(), -1), (end + 1u32, 1)]
                .into_iter()
                .for_each(|(below, weight)| step(below, weight.into()));
        }
        Some(ProvedLaw::Nim | ProvedLaw::Lasker) => step(end.clone(), BigInt::one()),
        Some(ProvedLaw::Run(Run { least, most })) => {
            let (cycles, rest) = end.div_rem(&(least + most));
            for (heaps, times) in [(least + most, cycles), (rest, BigUint::one())] {
                let (value, left) = heaps.div_rem(least);
                step(&value + 1u32, (&times * &left).into());
                step(value, (times * (least - left)).into());
            }
        }
        Some(ProvedLaw::Periodic(_)) | None => return false,
    }
    true
}

/// Passes `largest` on, if there is room to tally the values up to it.
fn afford_values<T>(largest: Option<u64>, work: &Work) -> Result<u64> {
    match largest.filter(|&largest| largest < MOST_VALUES) {
        Some(largest) => work.afford(4 * size_of::<T>() as u64 * largest).map(|()| largest),
        None => Err(Error::new(ErrorKind::Size, "values that are tallied one by one can be counted only below 2^28")),
    }
}

fn add<T: Signed + Clone>(counts: &mut Vec<T>, value: u64, count: T) {
    let value = value as usize;
    counts.resize(counts.len().max(value + 1), T::zero());
    counts[value] = counts[value].clone() + count;
}

/// How many of the heaps from `least` to before `end` have each value.
fn tally<T: Signed + Clone>(
    known_values: &KnownValues,
    least: &BigUint,
    end: &BigUint,
    count: impl Fn(BigUint) -> T,
    work: &mut Work,
) -> Result<Vec<T>> {
    let (preperiod, period, saltus) = known_values.cycle().unwrap_or((known_values.table.len() as u64, 0, 0));
    let [first, last] = [least, end].map(|heap| heap.to_u64().unwrap_or(u64::MAX).min(preperiod));
    let mut counts = Vec::new();
    for heap in first..last {
        work.spend(10)?;
        add(&mut counts, known_values.at(heap), T::one());
    }
    for heap in preperiod..preperiod + period {
        // The numbers of periods after which this heap's like is in the range.
        let [from, to] = [least, end]
            .map(|bound| (bound + (period - 1)).max((heap + period - 1).into()) - heap)
            .map(|span| span / period);
        work.spend(1000)?;
        if saltus == 0 {
            add(&mut counts, known_values.at(heap), count(to - from));
            continue;
        }
        let highest = afford_values::<T>((&to * saltus).to_u64(), work)?;
        let rises = from.to_u64().unwrap_or(0) * saltus..highest;
        work.spend(5 * (rises.end - rises.start) / saltus)?;
        rises.step_by(saltus as usize).for_each(|rise| add(&mut counts, known_values.at(heap) + rise, T::one()));
    }
    Ok(counts)
}
