use num_bigint::BigUint;
use proptest::prelude::*;

use crate::engine::heap::naive::seeded;
use crate::{Counting, ErrorKind, Rule, Solver};

fn count(rule: &str, counting: &Counting) -> [BigUint; 2] {
    let count = Solver::default().count(&rule.parse().unwrap(), counting).unwrap();
    [count.losing, count.winning]
}

/// The losing and the winning lists that go on from `chosen`, each tried in turn.
fn enumerate(values: &[u64], heaps: usize, unordered: bool, distinct: bool, chosen: &mut Vec<usize>) -> [u64; 2] {
    if chosen.len() == heaps {
        return if chosen.iter().fold(0, |xor, &heap| xor ^ values[heap]) == 0 { [1, 0] } else { [0, 1] };
    }
    let mut totals = [0, 0];
    for heap in chosen.last().filter(|_| unordered).map_or(0, |&last| last)..values.len() {
        if !distinct || !chosen.contains(&heap) {
            chosen.push(heap);
            let [losing, winning] = enumerate(values, heaps, unordered, distinct, chosen);
            totals = [totals[0] + losing, totals[1] + winning];
            chosen.pop();
        }
    }
    totals
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn counts_agree_with_enumeration(
        rule in prop::sample::select(&[
            "nim", "lasker", "take 1..6", "take 3..13", "take 4", "kayles", "0.6", "take 1,3,4", "take all but 2,3,7", "take squares",
            "treblecross", "(a,b) -> (a-k,b) for k in 1..a | (a,b-1) | (a-1,b-2)",
        ][..]),
        (heaps, least, more) in (0..5usize, prop_oneof![0..4u64, 0..300u64], 0..18u64),
        (unordered, distinct, proved) in any::<(bool, bool, bool)>(),
        modulus in prop::option::of(prop_oneof![1..50u128, Just(1 << 32), Just(1_000_000_007), Just(6 << 80)]),
    ) {
        let (rule, mut solver): (Rule, _) = (rule.parse().unwrap(), Solver::default());
        let is_pair = rule.variables().len() == 2;
        let range = if is_pair { least % 9..=least % 9 + more % 4 } else { least..=least + more };
        let values: Vec<u64> = if is_pair {
            let grid = Solver::default().grid(&rule, *range.end()).unwrap();
            range.clone().flat_map(|a| range.clone().map(move |b| [a, b])).map(|pair| grid.get(&pair).unwrap()).collect()
        } else {
            Solver::default().values(&rule, *range.end()).unwrap().iter().skip(least as usize).collect()
        };
        if proved && !is_pair {
            solver.period(&rule, Some(200)).unwrap();
        }
        let mut counting = Counting::new(heaps, range);
        counting = if unordered { counting.unordered() } else { counting };
        counting = if distinct { counting.distinct() } else { counting };
        let found = solver.count(&rule, &modulus.into_iter().fold(counting, Counting::modulo)).unwrap();
        let expected = enumerate(&values, heaps, unordered, distinct, &mut Vec::new());
        prop_assert_eq!([found.losing, found.winning], expected.map(|count| BigUint::from(u128::from(count) % modulus.unwrap_or(u128::MAX))));
    }

    #[test]
    fn a_remainder_is_that_of_the_exact_count(heaps in 0..60u32, most in any::<u128>(), modulus in 1..2000u32, kind in 0..4) {
        let mut counting = Counting::new(heaps, 1..=most.max(1));
        counting = if kind % 2 == 1 { counting.unordered() } else { counting };
        counting = if kind / 2 == 1 { counting.distinct() } else { counting };
        prop_assert_eq!(count("take 1,3,4", &counting.clone().modulo(modulus)), count("take 1,3,4", &counting).map(|count| count % modulus));
    }
}

/// The worked examples of Project Euler's problems 310, 509, 409, 306 and 888.
#[test]
fn published_counts() {
    assert_eq!(count("take squares", &Counting::new(3u32, 0u32..=29).unordered())[0], 1160u32.into());
    assert_eq!(count("take divisors(n) if k<n", &Counting::new(3u32, 1u32..=100))[1], 735_494u32.into());
    assert_eq!(count("nim", &Counting::new(3u32, 1u32..=7).distinct())[1], 168u32.into());
    assert_eq!(count("0.07", &Counting::new(1u32, 1u32..=50))[1], 40u32.into());
    assert_eq!(count("4.330300003", &Counting::new(4u32, 1u32..=12).unordered())[0], 204u32.into());
}

#[test]
fn ranges_of_any_size() {
    let (one, huge) = (BigUint::from(1u32), BigUint::from(1u32) << 300u32);
    // Below a power of two, any two Nim heaps have one partner. Two lose only if they are equal.
    assert_eq!(count("nim", &Counting::new(3u32, BigUint::ZERO..=&huge - 1u32))[0], &huge * &huge);
    assert_eq!(count("lasker", &Counting::new(2u32, one.clone()..=&huge * 77u32))[0], &huge * 77u32);
    assert_eq!(
        count("take 1..10^40", &Counting::new(1u32, one.clone()..=huge.clone()))[0],
        &huge / (BigUint::from(10u32).pow(40) + 1u32)
    );
    assert_eq!(count("take 1,3,4", &Counting::new(1u32, one..=&huge * 7u32))[0], &huge * 2u32);
    // Of an even number of heaps of 0 or 1, half lose.
    assert_eq!(count("nim", &Counting::new(huge, 0u32..=1).modulo(3u32)), [2u32.into(), 2u32.into()]);
}

#[test]
fn what_cannot_be_counted_is_refused() {
    let refusal = |rule: &str, counting| Solver::default().count(&rule.parse().unwrap(), &counting).unwrap_err().kind();
    assert_eq!(refusal("nim", Counting::new(1u32, std::ops::RangeInclusive::new(5u32, 4))), ErrorKind::Input);
    assert_eq!(refusal("nim", Counting::new(1u32, 1u32..=4).modulo(0u32)), ErrorKind::Input);
    assert_eq!(refusal("nim", Counting::new(u64::MAX, 1u32..=4)), ErrorKind::Size);
    assert_eq!(refusal("nim", Counting::new(u64::MAX, 1u32..=4).unordered().modulo(7u32)), ErrorKind::Size);
    assert_eq!(refusal("take squares", Counting::new(2u32, 1..=u64::MAX)), ErrorKind::Size);
    assert_eq!(refusal("take all but 2", Counting::new(2u32, 1..=u64::MAX)), ErrorKind::Size);
    assert_eq!(refusal("(a,b) -> (a-1,b)", Counting::new(2u32, 1..=u128::MAX)), ErrorKind::Size);
}
