//! The twin that tests hold everything to: written straight from the definitions, with no thought of speed.

use std::collections::BTreeSet;

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Amounts, Code, Count, Digit, HeapRule, Run, Shape};

/// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for others.
pub fn seeded(cases: u32) -> ProptestConfig {
    let given = ProptestConfig::default();
    ProptestConfig {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() { given.cases } else { cases },
        rng_seed: if given.rng_seed == RngSeed::Random { RngSeed::Fixed(1939) } else { given.rng_seed },
        failure_persistence: None,
        max_shrink_iters: 200,
        ..given
    }
}

/// Every SIMD level of the machine. The library's scalar level is left out where there is another: it takes minutes to
/// compile, and SSE2 takes the same branches of the kernels.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2), best.as_sse2().map(Level::Sse2)]
            .into_iter()
            .flatten(),
    );
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// Every way to write `total` as `parts` rising parts of at least `least`, after those in `split`.
fn partitions(total: usize, parts: usize, least: usize, split: &mut Vec<usize>, each: &mut dyn FnMut(&[usize])) {
    let firsts = match parts {
        0 if total == 0 => return each(split),
        0 => return,
        1 => total.max(least)..=total,
        _ => least..=total / parts,
    };
    for first in firsts {
        split.push(first);
        partitions(total - first, parts - 1, first, split, each);
        split.pop();
    }
}

/// Calls `each` with the heaps that every move leaves.
pub fn options(rule: &HeapRule, heap: usize, each: &mut dyn FnMut(&[usize])) {
    for taken in 0..=heap {
        let digit = match rule {
            HeapRule::Subtraction(amounts) => {
                let amount = taken.into();
                let listed = amounts.listed().iter().any(|run| run.least <= amount && amount <= run.most);
                if taken > 0 && listed != amounts.is_all_but() {
                    each(&[heap - taken][..usize::from(taken < heap)]);
                }
                continue;
            }
            HeapRule::TakeAndBreak(code) => match code.head().get(taken) {
                Some(digit) => digit,
                None if code.cycle().is_empty() => return,
                None => &code.cycle()[(taken - code.head().len()) % code.cycle().len()],
            },
        };
        let most = digit.counts().last().map_or(0, |count| if count.or_more { heap } else { count.parts });
        for parts in (0..=most).filter(|&parts| digit.allows(parts)) {
            partitions(heap - taken, parts, 1, &mut Vec::new(), &mut |split| {
                let equal_neighbours = split.windows(2).filter(|pair| pair[0] == pair[1]).count();
                let fits = match digit.shape_of(parts).unwrap_or_default() {
                    Shape::Any => true,
                    Shape::AllDifferent => equal_neighbours == 0,
                    Shape::NotAllEqual => equal_neighbours < parts - 1,
                    Shape::AllEqual => equal_neighbours == parts - 1,
                };
                if fits {
                    each(split);
                }
            });
        }
    }
}

pub fn xor(values: &[u32], heaps: &[usize]) -> u32 {
    heaps.iter().fold(0, |xor, &heap| xor ^ values[heap])
}

pub fn values(rule: &HeapRule, len: usize) -> Vec<u32> {
    let mut values = Vec::new();
    let mut last_seen = Vec::new();
    for heap in 0..len {
        options(rule, heap, &mut |parts| {
            let value = xor(&values, parts) as usize;
            last_seen.resize(last_seen.len().max(value + 1), None);
            last_seen[value] = Some(heap);
        });
        values.push(last_seen.iter().take_while(|&&seen| seen == Some(heap)).count() as u32);
    }
    values
}

pub fn options_worth(rule: &HeapRule, values: &[u32], heap: usize, target: u32) -> BTreeSet<Vec<usize>> {
    let mut found = BTreeSet::new();
    options(rule, heap, &mut |parts| found.extend((xor(values, parts) == target).then(|| parts.to_vec())));
    found
}

pub fn rule(text: &str) -> HeapRule {
    text.parse::<crate::Rule>().unwrap().0.table_rule().unwrap().heap_rule().unwrap().clone()
}

fn code(first: Digit, head: Vec<Digit>, cycle: Vec<Digit>) -> HeapRule {
    let first = Digit::marked(&first.splits().collect::<Vec<_>>());
    Code::new([vec![first], head].concat(), cycle).into()
}

/// Finite codes whose digits are below `radix`, and whose splits all have one of `shapes`.
pub fn finite_code(radix: u32, shapes: &'static [Shape]) -> impl Strategy<Value = HeapRule> {
    let first = prop_oneof![3 => Just(0), 1 => 0..radix];
    (first, prop::collection::vec(0..radix, 1..5), prop::sample::select(shapes)).prop_map(|(first, digits, shape)| {
        code(
            Digit::from_bits(first, shape),
            digits.into_iter().map(|bits| Digit::from_bits(bits, shape)).collect(),
            Vec::new(),
        )
    })
}

/// Codes with every feature of the notation.
pub fn any_code() -> impl Strategy<Value = HeapRule> {
    let digit = || {
        let count = (0..6usize, prop::bool::weighted(0.15)).prop_map(|(parts, or_more)| Count { parts, or_more });
        let shapes = &[Shape::Any, Shape::AllDifferent, Shape::NotAllEqual, Shape::AllEqual][..];
        (prop::collection::vec((count, prop::sample::select(shapes)), 0..3), any::<bool>()).prop_map(
            |(mut marked, is_mixed)| {
                let first = marked.first().map(|&(_, shape)| shape);
                marked.iter_mut().filter(|_| !is_mixed).for_each(|(_, shape)| *shape = first.unwrap_or_default());
                Digit::marked(&marked)
            },
        )
    };
    let digits = || prop::collection::vec(digit(), 0..3);
    (digit(), digits(), digits()).prop_map(|(first, head, cycle)| code(first, head, cycle))
}

/// Finite and all-but sets, of single amounts and of long runs.
pub fn subtraction() -> impl Strategy<Value = HeapRule> {
    let run = (1..40u32, prop_oneof![3 => Just(0), 1 => 0..70u32]);
    (prop::collection::vec(run, 1..5), any::<bool>()).prop_map(|(runs, all_but)| {
        let runs = runs.into_iter().map(|(least, more)| Run { least: least.into(), most: (least + more).into() });
        HeapRule::Subtraction(Amounts::new(runs.collect(), all_but))
    })
}
