//! Counts the moves to a value without making them. A heap of 10^30 may have nearly as many.

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, One, ToPrimitive, Zero};

use super::numbers::{counted, effort};
use super::position::Heaps;
use crate::base::error::Result;
use crate::base::job::Work;
use crate::engine::heap::{Code, HeapRule, KnownValues, Pattern, ProvedLaw, Run, Shape};
use crate::model::engines::Engines;
use crate::model::heaps::OfHeaps;

/// The number of moves that change the value by xor with `change`.
pub(super) fn changing(heaps: &Heaps, change: &BigUint, engines: &mut Engines) -> Result<BigUint> {
    engines.sequence(&heaps.rule, |sequence, work| {
        sequence.reach(&heaps.largest(), work)?;
        let mut total = BigUint::ZERO;
        for (copies, heap) in heaps.sizes.iter().sorted_unstable().dedup_with_count() {
            work.spend(effort(heap) + effort(change))?;
            let target = sequence.known_values().value(heap) ^ change;
            let count = match by_law(sequence.known_values(), &heaps.rule, heap, &target, work)? {
                Some(count) => count,
                None => counted(|found| sequence.options_worth(&heaps.rule, heap, &target, work, found))?,
            };
            total += count * copies;
        }
        Ok(total)
    })
}

/// `None` where the moves are few, or where no formula counts them.
fn by_law(
    known_values: &KnownValues,
    rule: &HeapRule,
    heap: &BigUint,
    target: &BigUint,
    work: &mut Work,
) -> Result<Option<BigUint>> {
    Ok(match (&known_values.law, rule) {
        (Some(ProvedLaw::Run(run)), _) => Some(in_run(run, heap, target)),
        (Some(ProvedLaw::Lasker), _) => Some(in_laskers_nim(known_values, heap, target)),
        (&Some(ProvedLaw::Periodic(pattern)), HeapRule::TakeAndBreak(code))
            if pattern.saltus == 0
                && code.most_parts() == Some(2)
                && code.longest_move().is_some_and(|longest| *heap > (2 * pattern.end() + longest + 2).into()) =>
        {
            Some(in_period(known_values, pattern, code, heap, target, work)?)
        }
        _ => None,
    })
}

/// Taking a to b, the heaps of value g are those from ga to ga + a - 1 in each cycle of a + b, as far as it goes.
fn in_run(Run { least, most }: &Run, heap: &BigUint, target: &BigUint) -> BigUint {
    let cycle = least + most;
    let first = (target * least).min(cycle.clone());
    let end = (&first + least).min(cycle.clone());
    let below = |bound: Option<BigUint>| {
        let (cycles, rest) = bound.unwrap_or_default().div_rem(&cycle);
        cycles * (&end - &first) + rest.clamp(first.clone(), end.clone()) - &first
    };
    below((heap + 1u32).checked_sub(least)) - below(heap.checked_sub(most))
}

/// The residues of two parts modulo 4 fix the last two bits of their values. Above those bits, the sum and the xor of
/// the values are both known. That fixes the bits that they share, and each bit of the xor may go to either.
fn in_laskers_nim(known_values: &KnownValues, heap: &BigUint, target: &BigUint) -> BigUint {
    let (free, mut ordered) = (target >> 2u32, BigUint::ZERO);
    for residue in 1..=4u64 {
        // The parts are 4i + residue and 4j + other, with `other` from 1 to 4. Their values are 4i + x and 4j + y.
        let Some(rest) = heap.checked_sub(&(residue + 1).into()) else { continue };
        let (x, y) = (known_values.at(residue), known_values.at((&rest % 4u32).to_u64().unwrap_or(0) + 1));
        let Some(twice_shared) = ((rest >> 2u32) + x / 4 + y / 4).checked_sub(&free) else { continue };
        let shared = &twice_shared >> 1u32;
        if target % 4u32 == ((x ^ y) % 4).into() && twice_shared.is_even() && (&shared & &free).is_zero() {
            // A part whose x or y is 4 has a value of 4 or more, and so must get some bit.
            let impossible = if shared.is_zero() { x / 4 + y / 4 } else { 0 };
            ordered += (BigUint::one() << free.count_ones()) - impossible;
        }
    }
    // Lasker's function is its own inverse, so one heap has the target as its value.
    ordered.div_ceil(&2u32.into()) + u32::from(known_values.value(target) < *heap)
}

/// The heap is so large that the larger part of any split is in the period. Past the preperiod, what a split leaves
/// then depends only on the smaller part's place in the period.
fn in_period(
    known_values: &KnownValues,
    pattern: Pattern,
    code: &Code,
    heap: &BigUint,
    target: &BigUint,
    work: &mut Work,
) -> Result<BigUint> {
    let Some(target) = target.to_u64() else { return Ok(BigUint::ZERO) };
    let (first, period) = (pattern.preperiod.max(1) as u64, pattern.period as u64);
    let mut count = BigUint::ZERO;
    for (taken, digit) in code.removals() {
        work.spend(40 * pattern.end() as u64 + 10 * effort(heap))?;
        let rest = heap - taken;
        // A heap that has the same place in the period, and is large enough to lose any smaller part.
        let like = (&rest % period).to_u64().unwrap_or(0) + (2 * first).next_multiple_of(period) + period;
        count += u32::from(digit.allows(1) && known_values.at(like) == target);
        if !digit.allows(2) {
            continue;
        }
        let may_be_equal = matches!(digit.shape(), Shape::Any | Shape::AllEqual);
        count += u32::from(may_be_equal && rest.is_even() && target == 0);
        if digit.shape() == Shape::AllEqual {
            continue;
        }
        let meeting = |parts: std::ops::Range<u64>| {
            parts.filter(|&part| known_values.at(part) ^ known_values.at(like - part) == target).count()
        };
        // The smaller of two unequal parts is below half of the rest.
        let (periods, spare) = (rest.div_ceil(&2u32.into()) - first).div_rem(&period.into());
        count += periods * meeting(first..first + period) + meeting(1..first + spare.to_u64().unwrap_or(0));
    }
    Ok(count)
}
